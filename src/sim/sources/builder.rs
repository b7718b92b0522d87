//! Scenarios that a program puts together.

use foldhash::HashSet;

use super::json::{Built, check_built};
use crate::sim::model::{CellSpec, Rules, Scenario, Tile};
use crate::sim::parameters::check_rules;
use crate::support::Result;

/// Puts a [`Scenario`] together. Nothing is checked until [`build`](Self::build), which refuses what the game would.
///
/// With a win condition it runs [in play](Rules::in_play), unless it is told to run [as loaded](Self::as_loaded).
///
/// ```
/// use cellsweep::{CellSpec, Rules, Scenario};
///
/// let market = Scenario::builder(2, 1)
///     .cell(CellSpec::new("mill", 0, 0).produces("Grain", 2).needs("Salt"))
///     .cell(CellSpec::new("pan", 1, 0).produces("Salt", 2).needs("Grain"))
///     .rules(Rules::default().win_duration(3))
///     .require_cells(["mill", "pan"])
///     .build()?;
///
/// assert_eq!(market.resources(), ["Grain", "Salt"]);
/// assert_eq!(market.run(10).won_tick, Some(3));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct ScenarioBuilder {
    width: u32,
    height: u32,
    /// `None` if they are to be taken from the cells.
    resources: Option<Vec<String>>,
    rocks: Vec<Tile>,
    cells: Vec<CellSpec>,
    rules: Rules,
    is_as_loaded: bool,
    ticks: u32,
    required_cells: Vec<String>,
    required_resources: Vec<String>,
}

fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

impl Scenario {
    /// Starts a scenario on an empty grid, with the default rules.
    pub fn builder(width: u32, height: u32) -> ScenarioBuilder {
        ScenarioBuilder {
            width,
            height,
            resources: None,
            rocks: Vec::new(),
            cells: Vec::new(),
            rules: Rules::default(),
            is_as_loaded: false,
            ticks: Self::DEFAULT_TICKS,
            required_cells: Vec::new(),
            required_resources: Vec::new(),
        }
    }

    /// A builder that holds this scenario, for making a changed copy.
    pub fn to_builder(&self) -> ScenarioBuilder {
        let builder = Self::builder(self.width, self.height).resources(&self.resources).rules(self.rules);
        let builder = builder.require_cells(self.required_cells()).require_resources(self.required_resources());
        let builder = builder.as_loaded(self.has_win_check() && self.rules.is_as_loaded());
        ScenarioBuilder { rocks: self.rocks.clone(), cells: self.cells().collect(), ticks: self.ticks, ..builder }
    }

    /// The same board under other rules.
    ///
    /// # Errors
    /// If one of the rules' numbers is out of range.
    pub fn with_rules(self, rules: Rules) -> Result<Self> {
        check_rules(rules)?;
        Ok(Self { rules, ..self })
    }
}

impl ScenarioBuilder {
    /// Lists the resources, whose order breaks ties. Without this, they are listed as the cells first name them.
    pub fn resources(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { resources: Some(strings(names)), ..self }
    }

    /// Adds a rock in column `x` and row `y`.
    pub fn rock(mut self, x: u32, y: u32) -> Self {
        self.rocks.push(Tile { x, y });
        self
    }

    /// Adds a cell.
    pub fn cell(mut self, cell: CellSpec) -> Self {
        self.cells.push(cell);
        self
    }

    /// The cells so far, to move, change or remove some.
    pub fn cells_mut(&mut self) -> &mut Vec<CellSpec> {
        &mut self.cells
    }

    /// Sets the rules.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Has a level start with its stock and its hints, as it does before the first move.
    pub fn as_loaded(self, is_as_loaded: bool) -> Self {
        Self { is_as_loaded, rules: if is_as_loaded { self.rules.as_loaded() } else { self.rules }, ..self }
    }

    /// Sets the cells that a win requires, by id. With none, there is no win check.
    pub fn require_cells(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { required_cells: strings(ids), ..self }
    }

    /// Sets the resources that must flow for a win.
    pub fn require_resources(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { required_resources: strings(names), ..self }
    }

    /// Checks the scenario, and returns it.
    ///
    /// # Errors
    /// If the game would refuse it, or it is over one of the limits. The message names the cell at fault.
    pub fn build(&self) -> Result<Scenario> {
        check_rules(self.rules)?;
        check_built(Built {
            width: self.width,
            height: self.height,
            resources: self.resource_names(),
            rocks: &self.rocks,
            cells: &self.cells,
            rules: self.rules_of_its_run(),
            ticks: self.ticks,
            required_cells: &self.required_cells,
            required_resources: &self.required_resources,
        })
    }

    /// A level gets a move, and the event buffer of play unless one has been chosen.
    fn rules_of_its_run(&self) -> Rules {
        if self.required_cells.is_empty() || self.is_as_loaded || !self.rules.is_as_loaded() {
            return self.rules;
        }
        let defaults = [Rules::GENERATED.event_capacity, Rules::FROM_FILE.event_capacity];
        if defaults.contains(&self.rules.event_capacity) { self.rules.in_play() } else { self.rules.moves(1) }
    }

    fn resource_names(&self) -> Vec<&str> {
        if let Some(names) = &self.resources {
            return names.iter().map(String::as_str).collect();
        }
        let mut seen = HashSet::default();
        let slots = self.cells.iter().flat_map(|cell| &cell.slots);
        slots.map(|slot| slot.resource.as_str()).filter(|&name| seen.insert(name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::{config, scenario};
    use crate::sim::model::{CellKind, Role, SlotSpec, SourceSpec};

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn a_scenario_is_rebuilt_as_it_was(scenario in scenario()) {
            prop_assert_eq!(scenario.to_builder().build()?, scenario);
        }
    }

    #[test]
    fn a_level_is_built_in_play_unless_it_is_to_run_as_loaded() {
        let board = Scenario::builder(1, 1).cell(CellSpec::new("mill", 0, 0).produces("Grain", 2));
        let level = board.clone().require_cells(["mill"]);
        for (builder, expected) in [
            (board, (0, 262_144)),
            (level.clone(), (1, 65_536)),
            (level.clone().rules(Rules::default().event_capacity(9)), (1, 9)),
            (level.clone().as_loaded(true), (0, 262_144)),
            (level.build().unwrap().to_builder().as_loaded(true), (0, 4_096)),
        ] {
            let rules = builder.build().unwrap().rules();
            assert_eq!((rules.moves, rules.event_capacity), expected);
        }
    }

    #[test]
    fn each_refusal_names_its_cause_and_no_line() {
        let mill = || CellSpec::new("mill", 0, 0).produces("Grain", 2);
        let salt = || SlotSpec::new("Salt", Role::Need);
        let with = |cell| Scenario::builder(2, 1).cell(cell);
        for (builder, message) in [
            (Scenario::builder(2, 1).resources(["Grain"]), "\"cells\" is missing or empty"),
            (Scenario::builder(0, 1).cell(mill()), "width is 0; expected 1 to 2,147,483,647"),
            (with(mill()).cell(mill()), "repeated cell id \"mill\""),
            (with(mill()).rock(0, 0), "cell \"mill\": its tile (0, 0) is taken by a rock"),
            (with(CellSpec::new("far", u32::MAX, 0).needs("Salt")), "cell \"far\": x is 4,294,967,295"),
            (with(mill().slot(salt().capacity(0))), "cell \"mill\": capacity is 0"),
            (with(mill().slot(salt().quantity(101))), "cell \"mill\": \"quantity\" is 101"),
            (with(mill().source(SourceSpec::new("Grain", 1).interval(0))), "cell \"mill\": interval is 0"),
            (with(mill().kind(CellKind::RedMyco)), "cell \"mill\": a myco cannot have a source"),
            (with(mill()).resources(["Salt"]), "cell \"mill\": unknown resource \"Grain\""),
            (with(mill()).require_cells(["mil"]), "unknown required cell \"mil\" (did you mean \"mill\"?)"),
            (with(mill()).rules(Rules::default().max_swap(0)), "max_swap: expected a whole number from 1"),
            (with(mill()).resources((0..20_000).map(|number| number.to_string())), "there are 20,000 resources"),
        ] {
            let found = builder.build().unwrap_err().to_string();
            assert!(found.starts_with(message), "{found}");
        }
    }
}
