//! A ranking as a text file: a board on each line, best first, and an empty line before another ranking.

use std::path::Path;

use crate::sim::parameters::Choices;
use crate::store::folder::Folder;
use crate::store::safe_write::is_lasting_file;
use crate::support::text::{counted, shown_path};
use crate::support::{Remedy, Result, limits, number, refuse, text_file};
use crate::sweep::input::{Input, RunSpec};

/// A board of a ranking.
#[derive(Clone, Debug)]
pub(super) struct RankedBoard {
    /// Where an error is to be looked for, as in `ranking.txt: line 3`.
    pub place: String,
    /// What the file calls it, if it is in one.
    pub name: Option<String>,
    pub input: Input,
}

/// The lines are `run_id`s of the folder if there is one, and else paths.
pub(super) fn read_rankings(path: &Path, folder: Option<&Folder>) -> Result<Vec<Vec<RankedBoard>>> {
    let file = shown_path(path);
    let bytes = text_file::read_file(path, limits::SCORE_FILE_BYTES).map_err(|error| error.within(&file))?;
    let text = text_file::with_line_feeds(&text_file::decode(&bytes));
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !is_remark(line));
    // Spreadsheets and file browsers put quotes around what they copy.
    let lines: Vec<_> = lines.map(|(line, number)| (line.trim_matches('"'), number)).collect();
    check_count(lines.iter().filter(|(line, _)| !line.is_empty()).count()).map_err(|error| error.within(&file))?;

    let mut read_run = folder.map(Folder::run_specs).transpose()?;
    let mut input_of = |line: &str| match &mut read_run {
        Some(read_run) => read_run(number::whole(line, 0..=u64::MAX)?).map(RunSpec::into),
        None => file_named(line, path),
    };
    let mut rankings = Vec::new();
    for lines in lines.split(|(line, _)| line.is_empty()).filter(|lines| !lines.is_empty()) {
        let mut ranking = Vec::new();
        for &(line, number) in lines {
            let place = format!("{file}: line {number}");
            let input = input_of(line).map_err(|error| error.within(&place))?;
            let name = if folder.is_some() { format!("run {line}") } else { line.to_owned() };
            ranking.push(RankedBoard { place, name: Some(name), input });
        }
        rankings.push(ranking);
    }
    Ok(rankings)
}

pub(super) fn check_count(boards: usize) -> Result<()> {
    if boards > limits::RANKED_BOARDS {
        refuse!("the rankings have more than the limit of {}", counted(limits::RANKED_BOARDS, "board"));
    }
    Ok(())
}

/// A comment, or the heading that a query's result has.
fn is_remark(line: &str) -> bool {
    line.starts_with('#') || line.trim_matches('"') == "run_id"
}

/// A path starts from the ranking's folder. One that leads to no file from there starts from the working folder.
fn file_named(line: &str, ranking: &Path) -> Result<Input> {
    let beside = ranking.parent().filter(|_| is_lasting_file(ranking)).map(|folder| folder.join(line));
    let path = beside.filter(|path| path.exists()).unwrap_or_else(|| line.into());
    if !path.exists() && line.bytes().all(|byte| byte.is_ascii_digit()) {
        refuse!(Remedy::NameResults => "{line} is no file");
    }
    Ok(Input::File(path, Choices::new()))
}
