//! A board as an SVG image of its own, with a caption.

use askama::Template;
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::explain::{Labels, Viewport};
use crate::report::parts::BoardPicture;
use crate::sweep::input::RunSpec;

/// The most cells and rocks in an image, together.
const MAX_SHAPES: usize = 10_000;
/// The most lines of a caption. They are enough for a level's 26 resources.
const MAX_LINES: usize = 12;
const LINE_CHARACTERS: usize = 64;

/// All in pixels. A tile is smaller where the board would else be larger than the longest side.
const TILE: u64 = 36;
const MAX_SIDE: u64 = 620;
const MARGIN: u64 = 8;
const LINE_HEIGHT: u64 = 18;
const CHARACTER_WIDTH: u64 = 8;

/// The colours that `board.css` takes from a page. An image has its own background, so they suit any notebook.
const COLOURS: &str = ".cellsweep { --panel: #f0eee8; --rock: #8d8a82; max-width: 100%; height: auto; }\n";

#[derive(Template)]
#[template(path = "picture.svg")]
struct Picture {
    style: String,
    width: u64,
    height: u64,
    board: BoardPicture,
    board_width: u64,
    board_height: u64,
    /// Each line, with the height of its base.
    caption: Vec<(u64, String)>,
}

impl RunSpec {
    /// The board before its run, as an SVG image. `None` if it would show more than 10,000 cells and rocks.
    pub fn to_svg(&self) -> Option<String> {
        let view = Viewport::of(&self.scenario);
        if self.scenario.cells.len() + view.rocks(&self.scenario).count() > MAX_SHAPES {
            return None;
        }
        let [columns, rows] = view.place(view.last).map(|last| last + 1);
        let longest_side = (TILE * columns.max(rows)).min(MAX_SIDE);
        let [board_width, board_height] =
            [columns, rows].map(|tiles| (tiles * longest_side).div_ceil(columns.max(rows)));
        let lines = self.caption();
        let text_width = lines.iter().map(|line| CHARACTER_WIDTH * line.chars().count() as u64).max().unwrap_or(0);
        let picture = Picture {
            style: COLOURS.to_owned() + &only_within_the_image(include_str!("../templates/styles/board.css")),
            width: board_width.max(text_width) + 2 * MARGIN,
            height: board_height + LINE_HEIGHT * lines.len() as u64 + 2 * MARGIN,
            board: BoardPicture::plain(&self.scenario, view),
            board_width,
            board_height,
            caption: (1..).map(|line| MARGIN + board_height + LINE_HEIGHT * line).zip(lines).collect(),
        };
        // A name can have these two code points, but XML cannot.
        Some(picture.render().ok()?.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"))
    }

    fn caption(&self) -> Vec<String> {
        let key = "A cell shows its product; * and + are white and red mycos.";
        let has_myco = self.scenario.cells.iter().any(|cell| cell.kind.is_myco());
        let key = if has_myco { key } else { "A cell shows its product." };
        let paragraphs = [self.heading(), key.to_owned()].into_iter().chain(Labels::new(&self.scenario).legend());
        let mut lines: Vec<_> = paragraphs.flat_map(|paragraph| wrapped(&paragraph)).collect();
        if lines.len() > MAX_LINES {
            lines.splice(MAX_LINES - 1.., ["…".to_owned()]);
        }
        lines
    }
}

/// Breaks lines after commas.
fn wrapped(paragraph: &str) -> Vec<String> {
    let after_commas = WordSeparator::Custom(|line| Box::new(line.split_inclusive(", ").map(Word::from)));
    let options = Options::new(LINE_CHARACTERS).word_separator(after_commas).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(paragraph, options.break_words(false)).into_iter().map(String::from).collect()
}

/// Notebooks can put an image's text into their own page, whose classes it must not style. `css` has one rule a line.
fn only_within_the_image(css: &str) -> String {
    let within = |(selectors, declarations): (&str, &str)| {
        let selectors: Vec<_> =
            selectors.split(',').map(|selector| format!(".cellsweep {}", selector.trim())).collect();
        format!("{} {{{declarations}\n", selectors.join(", "))
    };
    css.lines().filter_map(|rule| rule.split_once('{')).map(within).collect()
}
