//! The part of a sweep's page that shows what its parameters do.

use super::findings::{best_sentence, strongest_sentence};
use super::heat_map::{HeatCell, HeatLine, HeatMap};
use crate::analysis::effects::{
    Analysis, Crossing, EffectsOutcome, NumberFormat, PairCell, ParameterEffect, SeedDifferences, Selection,
    ValueEffect, VarianceLine, position_of, usual_outcomes,
};
use crate::formula::{Order, Score};
use crate::report::parts::{CrossingPlace, PointChart, Titles, Unit, estimates};
use crate::support::text::{Percents, counted, printable};
use crate::support::{Error, Remedy, Result, ShellCommand, whole_path};
use crate::sweep::Results;
use crate::sweep::plan::{LEVEL_AXIS, Numbering};

const BEST_SHOWN: usize = 5;
const USUAL_MARK: f64 = 0.5;
const MAX_PAIRS: usize = 10;

pub(super) struct EffectsSection {
    /// The column or formula that it is mainly about.
    pub of: String,
    /// The precision that its shares need, and that the rest of the page takes too.
    pub percents: Percents,
    pub headline: String,
    pub notes: Vec<String>,
    /// Whether the runs depend on their seeds, and so have intervals.
    pub uses_seeds: bool,
    pub has_several_combinations: bool,
    /// "best", "highest" or "lowest".
    pub superlative: &'static str,
    /// Sentences on the setting that matters most, and on the best combination.
    pub strongest: Option<String>,
    pub best_sentence: Option<String>,
    /// The best combinations. This and each other table starts with its headings.
    pub best: Vec<Vec<String>>,
    /// Why to try the best one on fresh seeds, and the command that does.
    pub confirming: Option<(String, ShellCommand)>,
    pub shares: Vec<VarianceShare>,
    pub crossings: Option<CrossingsPart>,
    pub seeds: Option<SeedsPart>,
    pub charts: Vec<EffectChart>,
    /// Each with its title.
    pub heat_maps: Vec<(String, HeatMap)>,
}

/// Where the mean passes a mark.
pub(super) struct CrossingsPart {
    pub title: String,
    pub lines: Vec<String>,
    pub advice: Option<String>,
    pub command: Option<ShellCommand>,
}

/// Why seeds differ.
pub(super) struct SeedsPart {
    /// The column or formula in which they do.
    pub of: String,
    pub why: SeedDifferences,
    pub legend: String,
    pub table: Vec<Vec<String>>,
}

pub(super) struct VarianceShare {
    pub name: String,
    pub text: String,
    /// In percent.
    pub width: f64,
}

/// What one parameter does to one column or formula.
pub(super) struct EffectChart {
    pub chart: PointChart,
    pub table: Vec<Vec<String>>,
}

impl EffectsSection {
    /// It is about `of`, or else about the wins of levels and the stability of other boards. Beside that it has the living ticks
    /// or the score, which take its place where it is the same in every run, if the rows that were kept can tell them.
    pub(super) fn new(
        results: &Results<'_>,
        numbering: &Numbering,
        of: Option<&Order>,
        mark: Option<f64>,
    ) -> Result<Self> {
        let usual = usual_outcomes(numbering.plan.has_win_check());
        let [first, second] = usual.map(|outcome| Order::parse(outcome, false, &Score::default()));
        let [first, second] = [first?, second?];
        let of = of.unwrap_or(&first);
        let selection = Selection::all(numbering).for_formula(numbering, &of.formula)?;
        let of_second = Selection::all(numbering).for_formula(numbering, &second.formula)?;
        let mut analyses = vec![Analysis::read(results, numbering, &selection, of)?];
        if of.formula.key() != second.formula.key() {
            match Analysis::read(results, numbering, &of_second, &second) {
                Err(Error::Refused { remedy: Remedy::AskAboutKept(_), .. }) => {}
                analysis => analyses.push(analysis?),
            }
        }
        let mut outcomes: Vec<_> = analyses.iter().map(|analysis| analysis.outcome(BEST_SHOWN)).collect();
        let folder = results.folder().map(|folder| whole_path(&folder.path));
        if mark.is_some() || outcomes[0].is_share {
            let crossings = analyses[0].crossings(&outcomes[0], mark.unwrap_or(USUAL_MARK), folder.as_deref())?;
            let has_any = crossings.parameters.iter().any(|parameter| !parameter.crossings.is_empty());
            outcomes[0].crossings = (has_any || mark.is_some()).then_some(crossings);
        }
        let leading = outcomes.iter().position(varies).unwrap_or(0);
        let outcome = &outcomes[leading];
        let percents = if outcomes[0].is_share { percents_of(&outcomes[0]) } else { Percents::default() };

        // Of the other, only charts are shown, so only what is said of it by name is needed.
        let is_needed =
            |of: &EffectsOutcome, note: &str| of.of == outcome.of || (varies(of) && note.contains(&*printable(&of.of)));
        let notes = outcomes.iter().flat_map(|of| of.notes.iter().filter(move |note| is_needed(of, note)));
        let share = |VarianceLine { name, share, remark }| VarianceShare {
            name,
            text: share.map(|share| percents.show(share)).or(remark).unwrap_or_else(|| "-".to_owned()),
            width: 100.0 * share.unwrap_or(0.0),
        };
        let charts =
            parameters(outcome).flat_map(|parameter| outcomes.iter().filter_map(|of| chart(of, parameter.name)));
        let about = outcomes.iter().position(|outcome| outcome.seed_share > 0.0).unwrap_or(0);
        let seeds = analyses[about].seed_differences(&outcomes[about], folder.as_deref())?.map(|why| SeedsPart {
            of: printable(&outcomes[about].of).into(),
            legend: SeedDifferences::legend(&outcomes[about]),
            table: why.table(&outcomes[about]),
            why,
        });
        // A single run's yes or no ties with many others.
        let has_best = !outcome.is_share || numbering.plan.uses_seeds();
        let confirming =
            outcome.best.first().and_then(|best| analyses[leading].confirming_command(best.combination as usize));
        Ok(Self {
            of: printable(&outcome.of).into(),
            percents,
            uses_seeds: numbering.plan.uses_seeds(),
            has_several_combinations: numbering.combinations() > 1,
            headline: outcomes[0].headline(),
            notes: notes.chain(&outcome.pooling_note).cloned().collect(),
            superlative: outcome.superlative,
            strongest: strongest_sentence(outcome),
            best_sentence: if has_best { best_sentence(outcome) } else { None },
            best: if has_best { outcome.best_table() } else { Vec::new() },
            confirming: confirming.map(|command| (outcome.flattered(), command.out_of_its_own("fresh".as_ref()))),
            shares: outcome.variance_lines().into_iter().map(share).collect(),
            crossings: outcomes[0].crossings.as_ref().map(|crossings| CrossingsPart {
                title: crossings.title(&outcomes[0]),
                lines: crossings.lines(),
                advice: crossings.advice(),
                command: crossings.settling_command.clone(),
            }),
            seeds,
            charts: charts.collect(),
            heat_maps: heat_maps(&analyses[leading], outcome, numbering)?,
        })
    }
}

/// Those that can be charted. The levels have no order, and the chart of a parameter that moves with another would be of both.
fn parameters(outcome: &EffectsOutcome) -> impl Iterator<Item = &ParameterEffect> + Clone {
    outcome.parameters.iter().filter(|parameter| parameter.name != LEVEL_AXIS && parameter.moves_with.is_empty())
}

fn percents_of(outcome: &EffectsOutcome) -> Percents {
    Percents { decimals: NumberFormat::of(outcome).decimals }
}

fn title_and_unit(outcome: &EffectsOutcome) -> (String, Unit) {
    let share = Unit::Share(percents_of(outcome));
    match (printable(&outcome.of), outcome.is_share) {
        (of, true) if of == "stable" => ("Stable share".to_owned(), share),
        (of, true) if of == "won" => ("Share of wins".to_owned(), share),
        (of, true) => (format!("Share of {of}"), share),
        (of, false) => (format!("Mean {of}"), Unit::Number),
    }
}

/// Whether any runs differ. If none do, a chart would be blank or flat, and a note says so instead.
fn varies(outcome: &EffectsOutcome) -> bool {
    !outcome.best.is_empty()
}

/// `None` if there is nothing to see.
fn chart(outcome: &EffectsOutcome, name: &str) -> Option<EffectChart> {
    if !varies(outcome) {
        return None;
    }
    let parameter = outcome.parameters.iter().find(|parameter| parameter.name == name)?;
    let (what, unit) = title_and_unit(outcome);
    let points: Vec<_> = parameter.values.iter().map(|value| (value.label(), value.mean)).collect();
    let titles = Titles { chart: format!("{what} by {name}"), across: parameter.name, up: "" };
    let chart = estimates(titles, unit, &points, crossing_marks(outcome, parameter));
    Some(EffectChart { chart, table: outcome.parameter_table(parameter) })
}

fn crossing_marks(outcome: &EffectsOutcome, parameter: &ParameterEffect) -> Vec<CrossingPlace> {
    let Some(all) = &outcome.crossings else { return Vec::new() };
    let middle = |value: &ValueEffect| {
        Some(position_of(&value.value)?.midpoint(position_of(value.up_to.as_ref().unwrap_or(&value.value))?))
    };
    let middles: Vec<_> = parameter.values.iter().filter_map(middle).collect();
    // A chart has its values evenly spaced, whatever they are.
    let place = |position: f64| {
        let next = middles.partition_point(|&middle| middle < position).clamp(1, middles.len() - 1);
        (next - 1) as f64 + (position - middles[next - 1]) / (middles[next] - middles[next - 1])
    };
    let crossings = all.parameters.iter().filter(|own| own.name == parameter.name).flat_map(|own| &own.crossings);
    let mark = |crossing: &Crossing| CrossingPlace {
        height: all.mark,
        at: place(crossing.at),
        reach: crossing.interval.map(|end| place(end.unwrap_or(crossing.at))),
        text: format!("{}: it {}", all.shown_mark(outcome), crossing.to_text()),
    };
    crossings.map(mark).collect()
}

/// The strongest interactions come first, and then the pairs that matter most apart.
fn heat_maps(
    analysis: &Analysis<'_>,
    outcome: &EffectsOutcome,
    numbering: &Numbering,
) -> Result<Vec<(String, HeatMap)>> {
    let named = |name| parameters(outcome).find(|parameter| parameter.name == name);
    let swept: Vec<_> = numbering.plan.lists.swept().filter_map(|(parameter, _)| named(parameter.name)).collect();
    let mut pairs: Vec<_> = swept
        .iter()
        .enumerate()
        .flat_map(|(at, &first)| swept[at + 1..].iter().map(move |&second| [first, second]))
        .collect();
    let names = |pair: &[&ParameterEffect; 2]| pair.map(|parameter| parameter.name);
    let shares = |pair: &[&ParameterEffect; 2]| pair.iter().filter_map(|parameter| parameter.share).sum::<f64>();
    pairs.sort_by(|a, b| shares(b).total_cmp(&shares(a)));
    pairs.sort_by_key(|pair| outcome.interactions.iter().take_while(|other| other.parameters != names(pair)).count());
    pairs.truncate(if varies(outcome) { MAX_PAIRS } else { 0 });
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let tables = analysis.tables(&pairs.iter().map(names).collect::<Vec<_>>())?;
    Ok(pairs.into_iter().zip(tables).map(|(pair, cells)| heat_map(outcome, pair, &cells)).collect())
}

fn heat_map(outcome: &EffectsOutcome, [rows, columns]: [&ParameterEffect; 2], cells: &[PairCell]) -> (String, HeatMap) {
    let format = NumberFormat::of(outcome);
    let values = cells.iter().filter_map(|cell| cell.mean).map(|mean| mean.value);
    let (low, high) =
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
    let shown = |cell: &PairCell| {
        let Some(mean) = cell.mean else { return HeatCell::without_runs() };
        let interval = mean.interval.map(|_| format!("{}, ", format.interval(mean))).unwrap_or_default();
        let note = format!("{interval}from {}", counted(cell.runs, "run"));
        HeatCell::new(format.value(mean.value), (mean.value - low) / (high - low), note)
    };
    let lines = rows.values.iter().zip(cells.chunks(columns.values.len()));
    let map = HeatMap {
        rows: rows.name.to_owned(),
        columns: columns.name.to_owned(),
        labels: columns.values.iter().map(|value| value.label()).collect(),
        lines: lines
            .map(|(row, cells)| HeatLine { label: row.label(), cells: cells.iter().map(shown).collect() })
            .collect(),
        key: [low, high].map(|end| format.value(end)),
        frame_key: None,
    };
    (format!("{} by {} and {}", title_and_unit(outcome).0, rows.name, columns.name), map)
}
