//! `cellsweep top`.

use std::path::PathBuf;

use cellsweep::frontend::{aligned, counted, printable, shown_json, shown_path};
use cellsweep::text::{csv_header, csv_lines};
use cellsweep::{Folder, Ranking, Record, Result, RunOptions};
use clap::Args;
use serde_json::Value as Json;

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, ScoreFlag, whole};

#[derive(Args)]
#[command(mut_args(ParameterFlags::as_filter))]
#[command(
    after_help = "A formula is arithmetic over columns: \"0.7*calm_index + 0.3*breadth_index - strain_penalty/100000\".\n\
                        A column of the cells or ticks table, such as cells.reactions, ranks the rows of that table.\n\
                        A parameter's flag keeps the runs that have one of its values."
)]
pub(super) struct TopArgs {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Ranks by these columns or formulas in turn: highest first, unless a column is better low; :min or :max after one decides
    /// [default: total_score; for levels won, alive_ticks, total_score; with --score, final]
    #[arg(long, value_name = "COLUMN|FORMULA", allow_hyphen_values = true)]
    by: Vec<String>,
    #[command(flatten)]
    score: ScoreFlag,
    /// Puts the lowest first
    #[arg(long, visible_alias = "asc")]
    ascending: bool,
    /// Lists the rows that no other beats in all of these columns or formulas, instead of ranking
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true, conflicts_with = "by")]
    pareto: Vec<String>,
    /// Keeps the rows for which this holds: stable, "not broad", "max_swap<=2", run_id=1,2,3, won_tick=null,
    /// "swaps/reactions > 2"; may be repeated
    #[arg(
        long = "where",
        visible_alias = "filter",
        alias = "keep",
        value_name = "CONDITION",
        allow_hyphen_values = true
    )]
    conditions: Vec<String>,
    /// Rows to list [default: 10; all with --csv, or the whole Pareto front]
    #[arg(long, value_name = "N", value_parser = whole(0..=u32::MAX))]
    count: Option<u32>,
    /// Saves each run listed as a game file, with a map beside it
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,
    /// Replaces files that cellsweep exported there before
    #[arg(long, requires = "export")]
    overwrite: bool,
    /// Prints each whole row as JSON
    #[arg(long)]
    json: bool,
    /// Prints the whole rows as CSV for a spreadsheet, below a line of their columns' names
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
}

impl TopArgs {
    fn ranking(&self) -> Result<Ranking> {
        let mut ranking =
            if self.pareto.is_empty() { Ranking::new().by(&self.by) } else { Ranking::new().pareto(&self.pareto) };
        // Here the seed takes a list, as any other column does.
        let seeds = self.parameters.text_of("seed").map(|seeds| format!("seed={seeds}"));
        for condition in self.conditions.iter().chain(&seeds) {
            ranking = ranking.filter(condition);
        }
        if let Some(count) = self.count {
            ranking = ranking.count(count as usize);
        }
        if let Some(folder) = &self.export {
            ranking = ranking.export(folder);
        }
        let ranking =
            ranking.score(self.score.read()?).overwrite(self.overwrite).all(self.csv && self.export.is_none());
        Ok(ranking.ascending(self.ascending).matching(self.parameters.without("seed").choices()?))
    }
}

pub(super) fn main(arguments: TopArgs, options: &RunOptions) -> Result<Status> {
    let ranking = arguments.ranking()?;
    let folder = Folder::open(&arguments.folder, options)?;
    let keys = if arguments.csv { ranking.all_columns(&folder) } else { ranking.key_columns(&folder) }?;
    // It waits for the first rows, so that nothing is printed before an error.
    let mut header = arguments.csv.then(|| csv_header(&keys));
    let count = ranking.for_each_page(&folder, |rows| {
        console::print(if arguments.json {
            rows.into_iter().map(console::json_line).collect()
        } else if arguments.csv {
            header.take().unwrap_or_default() + &csv_lines(rows.iter().map(|row| values(row, &keys)))
        } else {
            let names = keys.iter().map(|key| printable(key).into()).collect();
            aligned([names].into_iter().chain(rows.iter().map(|row| values(row, &keys).map(shown_json).collect())))
        })
    })?;
    if let Some(header) = header {
        console::print(header)?;
    }
    if count == 0 {
        console::note("No row matches.");
    } else if let Some(export) = &arguments.export {
        console::note(format_args!(
            "Saved {} in {}. The .txt file beside each has its map and its score.",
            counted(count, "scenario"),
            shown_path(export)
        ));
    }
    Ok(Status::Done)
}

fn values<'a>(row: &'a Record, keys: &'a [String]) -> impl Iterator<Item = &'a Json> {
    keys.iter().map(|key| row.get(key).unwrap_or(&Json::Null))
}
