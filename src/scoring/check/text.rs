//! The check of a score, in words.

use std::fmt;

use super::boards::{LARGER_SIDE, MORE_TICKS, SIDE, TICKS};
use super::outcome::ScoreCheck;
use crate::support::text::{counted, grouped, indented_table, listed, shown_number};
use crate::support::{ShellCommand, Spelled, Spelling};

impl fmt::Display for ScoreCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Spelling::Flags)
    }
}

impl Spelled for ScoreCheck {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        writeln!(f, "{}", self.verdict())?;
        let sections = [
            ("1. Degenerate boards", self.passed_boards, self.boards_text()),
            ("2. Search for exploits", self.passed_search, self.searches_text(spelling)),
            ("3. Size and length", self.passed_growth, self.growth_text()),
        ];
        for (title, passed, text) in sections {
            write!(f, "\n{title}: {}\n{text}", if passed { "passed" } else { "FAILED" })?;
        }
        if let Some(statistics) = &self.statistics {
            write!(f, "\n4. {statistics}")?;
        }
        if let Some(exploit) = &self.exploit {
            let which = if self.passed_search { exploit.spec().title() } else { "from the search".into() };
            let together = exploit.measures().map_or(0, |measures| measures.most_reacting_together);
            let cells = counted(exploit.summary().cells, "cell");
            write!(
                f,
                "\nThe exploit, {which}, with {together} of its {cells} reacting in one trading group:\n{}",
                exploit.map()
            )?;
        }
        self.command.as_ref().map_or(Ok(()), |command| writeln!(f, "It is saved. To run it: {command}"))
    }
}

impl ScoreCheck {
    fn verdict(&self) -> String {
        let faults = [
            (self.passed_boards, "it rewards degenerate boards"),
            (self.passed_search, "a search can game it"),
            (self.passed_growth, "it grows with a board's size or a run's length"),
        ];
        let faults: Vec<_> = faults.into_iter().filter(|(passed, _)| !passed).map(|(_, fault)| fault).collect();
        match faults.len() {
            0 => format!("{} passes all three checks.", self.score),
            failed => {
                let how_many = ["one of the", "two of the", "all"][failed - 1];
                format!("{} fails {how_many} three checks: {}.", self.score, faults.join("; "))
            }
        }
    }

    fn boards_text(&self) -> String {
        let last_working = self.boards.iter().rposition(|board| board.is_working).unwrap_or(0);
        let too_high = self.boards[..last_working].iter().filter(|board| !board.is_working);
        let sentence = if self.passed_boards {
            "Each degenerate board scores less than each working one.".to_owned()
        } else {
            let names = listed(too_high.map(|board| board.name.clone()), 9);
            format!("These score at least as much as {}, which works: {names}.", self.boards[last_working].name)
        };
        let rows = self.boards.iter().map(|board| {
            let kind = if board.is_working { "working" } else { "degenerate" };
            vec![board.name.clone(), shown_number(board.value), kind.to_owned(), board.description.to_owned()]
        });
        format!("  {sentence}\n{}", indented_table(&["board", "score", "kind", ""], rows))
    }

    fn searches_text(&self, spelling: Spelling) -> String {
        let tried = counted(self.searches.iter().map(|search| search.evaluations).sum::<u64>(), "board");
        let sentence = match self.searches.iter().filter(|search| search.is_exploit).count() {
            0 => {
                format!(
                    "Of {tried}, the best are no exploits: where they score, most cells react in one trading group."
                )
            }
            gamed => format!(
                "Of {tried}, the best under {gamed} of the {} has at most half of its cells reacting in one trading group.",
                counted(self.searches.len(), "setting")
            ),
        };
        let rows = self.searches.iter().map(|search| {
            let working = format!("{} of {}", search.working_cells, search.cells);
            let setting = match spelling {
                Spelling::Keywords => ShellCommand::new("search").flags(search.setting).arguments(),
                Spelling::Flags | Spelling::Methods => search.setting.to_owned(),
            };
            vec![shown_number(search.value), working, setting]
        });
        format!("  {sentence}\n{}", indented_table(&["best", "together", "setting"], rows))
    }

    fn growth_text(&self) -> String {
        let grows = [0, 1].map(|way| self.growth.iter().any(|growth| growth.grows()[way]));
        let sentence = match grows {
            [false, false] => "It grows by less than half on a larger board, and in a longer run.",
            [true, false] => "It grows by half or more on a larger board. Divide what it counts by cells.",
            [false, true] => "It grows by half or more in a longer run. Divide what it counts by ticks.",
            [true, true] => {
                "It grows by half or more on a larger board, and in a longer run. Divide what it counts by cells and by ticks."
            }
        };
        let headings = [
            "board".to_owned(),
            format!("{SIDE} × {SIDE}, {TICKS} ticks"),
            format!("{LARGER_SIDE} × {LARGER_SIDE}"),
            format!("{} ticks", grouped(MORE_TICKS)),
        ];
        let rows = self.growth.iter().map(|growth| {
            [growth.board.clone()]
                .into_iter()
                .chain([growth.value, growth.larger, growth.longer].map(shown_number))
                .collect()
        });
        format!("  {sentence}\n{}", indented_table(&headings.each_ref().map(String::as_str), rows))
    }
}
