//! [`Report`]: tells what its input is, draws the page for that, and saves it.

use std::path::{Path, PathBuf};

use super::folder::folder_page;
use super::levels::levels_page;
use super::scenario::scenario_page;
use crate::formula::{FINAL, Order, Score};
use crate::levels::check::{CheckLevels, LevelCheck};
use crate::sim::engine::Runner;
use crate::sim::sources::LevelFile;
use crate::store::folder::{Folder, Purpose};
use crate::store::safe_write::{Guard, Target};
use crate::support::text::shown_path;
use crate::support::{Result, RunOptions, refuse};
use crate::sweep::input::{FolderFilter, Input, files};
use crate::sweep::{MemoryTables, Results};

/// Draws a folder of results, a folder of levels, or one run, as an HTML page that works offline.
///
/// For a level that is not won, it looks for a solution: beside its file, and then in a search of up to three seconds.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Report {
    source: ReportInput,
    effects_of: Option<String>,
    mark: Option<f64>,
    score: Score,
    overwrites: bool,
}

#[derive(Clone, Debug)]
enum ReportInput {
    Input(Box<Input>),
    Tables(MemoryTables),
}

impl Report {
    /// A page about this input.
    pub fn new(input: impl Into<Input>) -> Self {
        Self::of(ReportInput::Input(input.into().into()))
    }

    /// A page about results in memory. It lacks the commands that take a folder.
    pub fn of_tables(tables: MemoryTables) -> Self {
        Self::of(ReportInput::Tables(tables))
    }

    fn of(source: ReportInput) -> Self {
        Self { source, effects_of: None, mark: None, score: Score::default(), overwrites: false }
    }

    /// On the page of a sweep, shows the [effects](crate::Effects::of) on this column or formula, instead of on `stable`, or for
    /// levels on `won`.
    pub fn effects_of(self, formula: impl Into<String>) -> Self {
        Self { effects_of: Some(formula.into()), ..self }
    }

    /// On the page of a sweep, marks [where the mean passes](crate::Effects::crossing) this. For a share, the default is 0.5.
    pub fn crossing(self, mark: f64) -> Self {
        Self { mark: Some(mark), ..self }
    }

    /// Shows the terms of this score, which also count as columns. The page of a folder then ranks by `final`, and unless told
    /// otherwise shows the effects on that.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Lets [`write`](Self::write) replace a file that is not an unchanged page of cellsweep's, which is kept with `.kept` added
    /// to its name. Such a page is always replaced.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Draws the page.
    ///
    /// # Errors
    /// If the input cannot be loaded, is too large to draw, or the work is stopped.
    pub fn to_html(&self, options: &RunOptions) -> Result<String> {
        let of = self.order()?;
        self.draw(Subject::of(&self.source, options)?, of, options)
    }

    /// Draws the page, and writes it to a file in one step.
    ///
    /// # Errors
    /// If it cannot be drawn, or the file may not or cannot be written, which is checked first.
    pub fn write(&self, file: impl AsRef<Path>, options: &RunOptions) -> Result<()> {
        self.written_html(file.as_ref(), options).map(drop)
    }

    /// The same, but it also returns the page.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    #[doc(hidden)]
    pub fn written_html(&self, file: &Path, options: &RunOptions) -> Result<String> {
        let subject = Subject::of(&self.source, options)?;
        let inputs = self.files_read(&subject, options)?.into_iter().chain(self.score.file().map(Path::to_owned));
        let guard = Guard::new(inputs, self.overwrites, options);
        let target = Target::page(file);
        guard.check(target, None)?;
        let page = self.draw(subject, self.order()?, options)?;
        guard.write(target, page.as_bytes())?;
        Ok(page)
    }

    fn order(&self) -> Result<Option<Order>> {
        self.effects_of.as_ref().map(|of| Order::parse(of, false, &self.score)).transpose()
    }

    fn draw(&self, subject: Subject<'_>, of: Option<Order>, options: &RunOptions) -> Result<String> {
        let is_sweep = match &subject {
            Subject::Folder(folder) => folder.purpose() == Purpose::Sweep,
            Subject::Tables(tables) => tables.sweep().is_some(),
            Subject::Levels(..) | Subject::Run(_) => false,
        };
        if (of.is_some() || self.mark.is_some()) && !is_sweep {
            refuse!("only the page of a whole sweep shows effects, and so takes a column for them or a crossing");
        }
        let by_score = self.score.final_term().map(|_| Order::parse(FINAL, false, &self.score)).transpose()?;
        let of_results = |results: Results<'_>| {
            self.score.check_tables_in(&results)?;
            folder_page(&results, of.as_ref().or(by_score.as_ref()), self.mark, &self.score)
        };
        let page = match subject {
            Subject::Folder(folder) => of_results(Results::in_folder(&folder)?)?,
            Subject::Tables(tables) => of_results(Results::in_memory(tables, options))?,
            Subject::Levels(..) if by_score.is_some() => {
                refuse!(
                    "the page of a folder of levels shows no score; draw one of them, or run them all into a folder and draw that"
                )
            }
            Subject::Levels(path, _) => levels_page(path, &check_levels(path, options)?, &mut Runner::of(options))?,
            Subject::Run(input) => scenario_page(&input.load(options)?, &self.score, options)?,
        };
        options.stop.check()?;
        Ok(page)
    }

    /// The files that the page may not replace.
    fn files_read(&self, subject: &Subject<'_>, options: &RunOptions) -> Result<Vec<PathBuf>> {
        let mut files = match subject {
            Subject::Levels(_, files) => files.clone(),
            Subject::Folder(folder) => return folder.files(),
            Subject::Tables(_) => Vec::new(),
            Subject::Run(input) => input.files(options)?,
        };
        let beside = |file: &PathBuf| [LevelFile::Solution, LevelFile::Definition].map(|other| other.beside(file));
        files.extend(files.iter().flat_map(beside).filter(|file| file.is_file()).collect::<Vec<_>>());
        Ok(files)
    }
}

/// What a page is about.
enum Subject<'a> {
    Folder(Box<Folder>),
    Tables(&'a MemoryTables),
    /// A folder of the user's own, with its scenario files.
    Levels(&'a Path, Vec<PathBuf>),
    Run(&'a Input),
}

impl<'a> Subject<'a> {
    fn of(source: &'a ReportInput, options: &RunOptions) -> Result<Self> {
        let input = match source {
            ReportInput::Tables(tables) => return Ok(Self::Tables(tables)),
            ReportInput::Input(input) => &**input,
        };
        let Input::Folder(path) = input else { return Ok(Self::Run(input)) };
        if !path.is_dir() || Folder::is_at(path)? {
            return Folder::open(path, options).map(|folder| Self::Folder(folder.into()));
        }
        let files =
            files::expand(std::slice::from_ref(path), FolderFilter::Scenarios).into_iter().map(|file| file.path);
        match files.filter(|file| file.is_file()).collect::<Vec<_>>() {
            files if files.is_empty() => {
                refuse!(
                    "{} has no plan.json, so it holds no results; nor has it any level's .json file",
                    shown_path(path)
                )
            }
            files => Ok(Self::Levels(path, files)),
        }
    }
}

fn check_levels(folder: &Path, options: &RunOptions) -> Result<Vec<LevelCheck>> {
    let checks = CheckLevels::new([folder]).collect(options)?;
    let mut layouts = checks.iter().flat_map(|check| check.start.iter().chain(&check.solution)).peekable();
    if layouts.peek().is_some() && !layouts.any(|layout| layout.has_win_check()) {
        refuse!(
            "{} holds no level, as none of its scenarios has a win condition; draw one of them, or run them all into a folder and draw that",
            shown_path(folder)
        );
    }
    Ok(checks)
}
