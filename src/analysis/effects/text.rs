//! The effects of a sweep's parameters, as tables for the terminal and for pages.

use std::fmt;

use textwrap::{Options, WordSplitter};

use super::labelled::LABEL;
use super::{EffectsOutcome, Estimate, ParameterEffect, SeedDifferences};
use crate::support::text::{aligned, counted, grouped, printable, shown_json, shown_share};
use crate::support::{Spelled, Spelling};
use crate::sweep::plan::shown_axis;

const INTERACTIONS_SHOWN: usize = 5;
/// The most lines for one parameter. Only levels can be more.
const VALUES_SHOWN: usize = 50;
const LINE_WIDTH: usize = 100;

/// How to show the numbers of one analysis, so that all have the same decimals.
#[derive(Clone, Copy)]
pub(crate) struct NumberFormat {
    is_share: bool,
    pub decimals: usize,
}

impl NumberFormat {
    /// For the largest of the pooled values, a mean has four digits. A share has one decimal, or as many as two digits take.
    pub(crate) fn of(outcome: &EffectsOutcome) -> Self {
        let pooled = outcome.parameters.iter().flat_map(|parameter| &parameter.values).map(|value| value.mean);
        let largest = pooled.chain([outcome.mean]).flatten().map(|mean| mean.value.abs()).fold(0.0, f64::max);
        let magnitude = if largest > 0.0 { largest.log10().floor() } else { 0.0 };
        let decimals = if outcome.is_share { (-magnitude - 1.0).max(1.0) } else { (3.0 - magnitude).max(0.0) };
        Self { is_share: outcome.is_share, decimals: decimals as usize }
    }

    /// A share is in percent, without the sign.
    fn bare(self, number: f64) -> String {
        let number = if self.is_share { 100.0 * number } else { number };
        match self.decimals {
            0 if number.abs() < 1e18 => grouped(number.round() as i64),
            decimals @ 1..=12 => format!("{number:.decimals$}"),
            _ => format!("{number:.3e}"),
        }
    }

    pub(crate) fn value(self, number: f64) -> String {
        self.bare(number) + if self.is_share { "%" } else { "" }
    }

    /// "12.5 to 14.0%", or a dash if there is none.
    pub(crate) fn interval(self, estimate: Estimate) -> String {
        estimate.interval.map_or("-".to_owned(), |[low, high]| format!("{} to {}", self.bare(low), self.value(high)))
    }

    fn signed(self, number: f64) -> String {
        format!("{}{}", if number > 0.0 { "+" } else { "" }, self.bare(number))
    }

    fn mean_cells(self, mean: Option<Estimate>) -> [String; 2] {
        mean.map_or_else(|| ["-".to_owned(), String::new()], |mean| [self.value(mean.value), self.interval(mean)])
    }

    /// A difference of shares is in percentage points.
    fn effect_cells(self, effect: Option<Estimate>) -> [String; 2] {
        let interval = |[low, high]: [f64; 2]| format!("{} to {}", self.signed(low), self.signed(high));
        let cells = effect.map(|effect| [self.signed(effect.value), effect.interval.map_or("-".to_owned(), interval)]);
        cells.unwrap_or_default()
    }
}

/// A share of the variance. Only one that is none at all shows as 0.
fn shown_variance(share: Option<f64>) -> String {
    match share {
        None => "-".to_owned(),
        Some(0.0) => "0%".to_owned(),
        Some(share) => shown_share(share),
    }
}

/// One line of the shares of the variance.
pub(crate) struct VarianceLine {
    pub name: String,
    pub share: Option<f64>,
    /// Why it has no share, if there is more to say than that.
    pub remark: Option<String>,
}

impl VarianceLine {
    fn new(name: impl Into<String>, share: f64) -> Self {
        Self { name: name.into(), share: Some(share), remark: None }
    }

    fn of_parameter(parameter: &ParameterEffect) -> Self {
        let remark = match &parameter.moves_with[..] {
            [] => parameter.is_too_small_to_tell.then(|| "too small to tell".to_owned()),
            others => Some(format!("moves with {}", others.join(", "))),
        };
        Self { name: shown_axis(parameter.name).to_owned(), share: parameter.share, remark }
    }
}

/// Leaves out the columns that have nothing to show below their heading, such as the intervals where no seed plays a part.
fn without_empty_columns(mut table: Vec<Vec<String>>) -> Vec<Vec<String>> {
    for at in (1..table.first().map_or(0, Vec::len)).rev() {
        if table[1..].iter().all(|line| line.get(at).is_none_or(|cell| ["", "-"].contains(&cell.as_str()))) {
            for line in table.iter_mut().filter(|line| at < line.len()) {
                line.remove(at);
            }
        }
    }
    table
}

/// Each table starts with a line of headings.
impl EffectsOutcome {
    /// Why to try the first combination on fresh seeds.
    pub(crate) fn flattered(&self) -> String {
        format!("The {} of many has had luck with its seeds too. To try it on fresh ones:", self.superlative)
    }

    /// The column or formula, or a `stand_in` for one that is long.
    pub(super) fn short_name(&self, stand_in: &str) -> String {
        printable(if self.of.chars().count() <= 24 { &self.of } else { stand_in }).into()
    }

    fn mean_heading(&self) -> String {
        self.short_name(if self.is_share { "share" } else { "mean" })
    }

    /// "stable: 26.4% of 3,000 runs (95% interval 24.1 to 28.7%)."
    pub(crate) fn headline(&self) -> String {
        let condition = self.condition.as_ref().map(|condition| format!(" where {condition}")).unwrap_or_default();
        let of = printable(&format!("{}{condition}", self.of)).into_owned();
        let Some(mean) = self.mean else { return format!("No run has a value of {of}.") };
        let format = NumberFormat::of(self);
        let value = format.value(mean.value);
        let runs = counted(self.runs, "run");
        let mean_text =
            if self.is_share { format!("{value} of {runs}") } else { format!("a mean of {value} over {runs}") };
        let interval = mean
            .interval
            .filter(|[low, high]| low < high)
            .map(|_| format!(" (95% interval {})", format.interval(mean)))
            .unwrap_or_default();
        format!("{of}: {mean_text}{interval}.")
    }

    /// The parameters, the strongest interactions and the rest, with their shares of the variance. Empty if there is none.
    pub(crate) fn variance_lines(&self) -> Vec<VarianceLine> {
        let pairs = self.interactions.iter().take(INTERACTIONS_SHOWN);
        let pairs = pairs.map(|pair| VarianceLine::new(pair.parameters.map(shown_axis).join(" × "), pair.share));
        let mut lines: Vec<_> = self.parameters.iter().map(VarianceLine::of_parameter).chain(pairs).collect();
        let explained: f64 = lines.iter().filter_map(|line| line.share).sum();
        if lines.is_empty() || (explained + self.seed_share == 0.0 && self.best.is_empty()) {
            return Vec::new();
        }
        let mut rest = vec![("other effects of parameters", 1.0 - explained - self.seed_share)];
        match self.seed_alone_share {
            Some(alone) => rest.extend([("the seed alone", alone), ("the seed × parameters", self.seed_share - alone)]),
            None if self.parameters.iter().any(|parameter| parameter.name == LABEL) => {
                rest.push(("all else", self.seed_share))
            }
            None => rest.push(("the seed, alone or with parameters", self.seed_share)),
        }
        lines.extend(
            rest.into_iter().filter(|&(_, share)| share > 1e-6).map(|(name, share)| VarianceLine::new(name, share)),
        );
        lines
    }

    pub(crate) fn parameter_table(&self, parameter: &ParameterEffect) -> Vec<Vec<String>> {
        let format = NumberFormat::of(self);
        let base = parameter.values.iter().find(|value| value.mean.is_some()).unwrap_or(&parameter.values[0]);
        let points = if self.is_share { "points " } else { "" };
        let against = format!("{points}above {}", base.label());
        let headings = vec![
            shown_axis(parameter.name).into(),
            self.mean_heading(),
            "95% interval".into(),
            against,
            "95% interval".into(),
        ];
        let lines = parameter.values.iter().take(VALUES_SHOWN).map(|value| {
            [&[value.label()][..], &format.mean_cells(value.mean), &format.effect_cells(value.effect)].concat()
        });
        let more = parameter.values.get(VALUES_SHOWN..).filter(|more| !more.is_empty());
        let more = more.map(|more| vec![format!("and {} more", more.len())]);
        without_empty_columns([headings].into_iter().chain(lines).chain(more).collect())
    }

    /// Empty if there are none.
    pub(crate) fn best_table(&self) -> Vec<Vec<String>> {
        let format = NumberFormat::of(self);
        let results = [self.mean_heading(), "95% interval".into(), "runs".into()];
        let headings = self
            .best
            .first()
            .map(|first| first.parameters.keys().map(|name| shown_axis(name).to_owned()).chain(results).collect());
        let lines = self.best.iter().map(|best| {
            let results = format.mean_cells(Some(best.mean)).into_iter().chain([grouped(best.runs)]);
            best.parameters.values().map(shown_json).chain(results).collect()
        });
        without_empty_columns(headings.into_iter().chain(lines).collect())
    }
}

impl fmt::Display for EffectsOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Spelling::Flags)
    }
}

impl Spelled for EffectsOutcome {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        for note in &self.notes {
            writeln!(f, "{}", wrapped(note))?;
        }
        let indented =
            |lines: Vec<Vec<String>>| aligned(lines.into_iter().map(|line| [vec![String::new()], line].concat()));
        let variance = self.variance_lines();
        if !variance.is_empty() {
            let lines = variance
                .into_iter()
                .map(|line| vec![line.name, shown_variance(line.share), line.remark.unwrap_or_default()]);
            write!(f, "\nShare of the variance:\n{}", indented(lines.collect()))?;
            writeln!(f, "\nEach value, pooled over the other parameters:")?;
            let tables: Vec<_> =
                self.parameters.iter().map(|parameter| indented(self.parameter_table(parameter))).collect();
            f.write_str(&tables.join("\n"))?;
        }
        if let Some(crossings) = &self.crossings {
            let lines = crossings.lines().into_iter().map(|line| format!("  {line}\n"));
            write!(f, "\n{}:\n{}", crossings.title(self), String::from_iter(lines))?;
            if let Some(advice) = crossings.advice() {
                writeln!(f, "{}", wrapped(&advice))?;
            }
            if let Some(command) = &crossings.settling_command {
                writeln!(f, "  {}", command.spelled(spelling))?;
            }
        }
        if let Some(why) = &self.why_seeds_differ {
            write!(f, "\nWhy seeds differ:\n{}", indented(why.table(self)))?;
            let legend =
                if why.features.is_empty() { String::new() } else { format!(" {}", SeedDifferences::legend(self)) };
            writeln!(f, "{}", wrapped(&format!("{}{legend}", why.summary)))?;
            if let Some(command) = &why.command {
                writeln!(f, "  {}", command.spelled(spelling))?;
            }
        }
        if !self.best.is_empty() {
            let title = match (self.superlative, self.minimizes) {
                ("best", true) => "Best combinations, lowest first",
                ("best", false) => "Best combinations",
                (_, true) => "Lowest combinations",
                (_, false) => "Highest combinations",
            };
            write!(f, "\n{title}:\n{}", indented(self.best_table()))?;
        }
        if let Some(note) = &self.pooling_note {
            writeln!(f, "\n{}", wrapped(note))?;
        }
        if let Some(command) = &self.confirming_command {
            writeln!(f, "\n{}\n  {}", self.flattered(), command.spelled(spelling))?;
        }
        Ok(())
    }
}

fn wrapped(sentence: &str) -> String {
    textwrap::fill(sentence, Options::new(LINE_WIDTH).break_words(false).word_splitter(WordSplitter::NoHyphenation))
}
