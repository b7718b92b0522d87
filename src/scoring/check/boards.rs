//! The built-in boards: some that no score should reward, and some that every score should.

use crate::sim::model::{CellSpec, Role, Rules, Scenario, SlotSpec, SourceSpec};
use crate::sim::parameters::{Choices, Preset};
use crate::support::{Result, RunOptions};
use crate::sweep::input::{Input, RunSpec};

pub(super) const SIDE: u32 = 6;
pub(super) const TICKS: u32 = 100;
/// The regular boards are run again with such a side, and for so many ticks.
pub(super) const LARGER_SIDE: u32 = 3 * SIDE;
pub(super) const MORE_TICKS: u32 = 10 * TICKS;
/// Of the `stocked` boards of the usual size, this one is healthy, and all its cells react.
const MARKET_SEED: i64 = 3;

type Place = (u32, u32);

/// A board, and what happens on it.
pub(super) type DescribedBoard = (RunSpec, &'static str);

pub(super) fn degenerate() -> Result<Vec<DescribedBoard>> {
    let full = |cell: &dyn Fn(Place) -> CellSpec| places(SIDE).map(cell).collect::<Vec<_>>();
    let pair = |(x, y): Place| trader((x, y), &[(x ^ 1, y)]);
    let in_a_loop = |(x, y): Place| trader((x, y), &[(x ^ 1, y), (x, y ^ 1)]);
    let idle = |place| cell_at(place).slot(SlotSpec::new("A", Role::AcceptOnly).quantity(5));
    let stocked = |cell: CellSpec, quantity, capacity| {
        let need = |resource| SlotSpec::new(resource, Role::Need).quantity(quantity).capacity(capacity);
        ["B", "C", "D"].into_iter().map(need).fold(cell, CellSpec::slot)
    };
    let without_source = |place| cell_at(place).slot(SlotSpec::new("A", Role::SourceOutput));
    let hermit = cell_at((0, 0)).slot(SlotSpec::new("A", Role::Need).quantity(5)).source(SourceSpec::new("A", 1));
    let boards = [
        ("one pair", vec![pair((0, 0)), pair((1, 0))], "two cells trade with each other"),
        ("separate pairs", full(&pair), "each cell trades with just one other"),
        ("separate loops", full(&in_a_loop), "each four cells keep to themselves"),
        (
            "a padded loop",
            full(&|(x, y)| if x < 2 && y < 2 { in_a_loop((x, y)) } else { idle((x, y)) }),
            "four cells work, and the others do nothing",
        ),
        ("a hermit", vec![hermit], "one cell makes what it needs"),
        (
            "hoarders",
            full(&|place| stocked(cell_at(place).produces("A", 1), 800, 1_000)),
            "all live off their stock, and never trade",
        ),
        ("inert cells", full(&idle), "none needs or does anything"),
        (
            "frozen cells",
            full(&|place| stocked(without_source(place), 10, 100)),
            "stock goes round, and none produces or reacts",
        ),
        ("dead loops", full(&|place| pair(place).needs("A")), "pairs swap, but lack a need and never react"),
    ];
    boards.into_iter().map(|(name, cells, what)| Ok((board(name, SIDE, TICKS, cells)?, what))).collect()
}

pub(super) fn working(options: &RunOptions) -> Result<Vec<DescribedBoard>> {
    Ok(vec![
        (ring(SIDE, TICKS)?, "all cells trade in one loop"),
        (lattice(SIDE, TICKS)?, "each cell trades with up to three others"),
        (market(options)?, "a random board, on which all trade and react"),
    ])
}

pub(super) fn ring(side: u32, ticks: u32) -> Result<RunSpec> {
    board("a ring", side, ticks, ring_cells(side))
}

/// Its sources give too little, in bursts. So it has the strain, the repairs and the ignitions that the plain ring lacks.
pub(super) fn pulsing_ring(side: u32, ticks: u32) -> Result<RunSpec> {
    let mut cells = ring_cells(side);
    for cell in &mut cells {
        (cell.sources[0].rate, cell.sources[0].interval, cell.slots[0].quantity) = (24, 10, 24);
    }
    board("a pulsing ring", side, ticks, cells)
}

/// The loop goes up and down the columns, and back along the top row. The side must be even.
fn ring_cells(side: u32) -> Vec<CellSpec> {
    let column = |x: u32| (1..side).map(move |y| (x, if x.is_multiple_of(2) { y } else { side - y }));
    let path: Vec<Place> = (0..side).flat_map(column).chain((0..side).rev().map(|x| (x, 0))).collect();
    let cell = |at: usize| trader(path[at], &[path[(at + 1) % path.len()], path[(at + path.len() - 1) % path.len()]]);
    (0..path.len()).map(cell).collect()
}

/// Each cell trades to the left and to the right, and by turns up or down, as the joints in a brick wall go.
pub(super) fn lattice(side: u32, ticks: u32) -> Result<RunSpec> {
    let cell = |(x, y): Place| {
        let across = if (x + y).is_multiple_of(2) { y + 1 } else { y.wrapping_sub(1) };
        let partners = [(x.wrapping_sub(1), y), (x + 1, y), (x, across)];
        trader((x, y), &partners.into_iter().filter(|&(x, y)| x < side && y < side).collect::<Vec<_>>())
    };
    board("a lattice", side, ticks, places(side).map(cell).collect())
}

fn market(options: &RunOptions) -> Result<RunSpec> {
    let parameters = Choices::new().preset(Preset::Stocked).size([SIDE]).ticks([TICKS]).parameters()?;
    Ok(Input::Seed(parameters, MARKET_SEED).load(options)?.named("a market"))
}

fn places(side: u32) -> impl Iterator<Item = Place> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

fn cell_at((x, y): Place) -> CellSpec {
    CellSpec::new(format!("c{x}-{y}"), x, y)
}

/// It has a product of its own, and makes just enough for its reaction and for each of its `partners`, whose products it needs.
fn trader(place: Place, partners: &[Place]) -> CellSpec {
    let product = |(x, y): Place| format!("P{x}-{y}");
    let cell = cell_at(place).produces(&product(place), partners.len() as u32 + 1);
    partners.iter().fold(cell, |cell, &partner| cell.needs(&product(partner)))
}

fn board(name: &str, side: u32, ticks: u32, cells: Vec<CellSpec>) -> Result<RunSpec> {
    let mut builder = Scenario::builder(side, side).rules(Rules { max_swap: 1, ..Rules::default() });
    *builder.cells_mut() = cells;
    RunSpec::new(name, builder.build()?, ticks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::engine::tests::cases::cases;
    use crate::store::tables::Table;
    use crate::sweep::run_list::{RunList, RunResult};

    fn run(specs: impl IntoIterator<Item = RunSpec>) -> Vec<RunResult> {
        RunList::new(specs).tables([Table::Measures]).collect(&RunOptions::new()).unwrap()
    }

    fn cells_together(run: &RunResult) -> i64 {
        run.measures().unwrap().most_reacting_together as i64
    }

    #[test]
    fn all_cells_work_together_on_the_working_boards_and_at_most_four_on_the_others() {
        let regular = [ring, lattice, pulsing_ring].map(|board| board(LARGER_SIDE, TICKS).unwrap());
        for run in run(working(&RunOptions::new()).unwrap().into_iter().map(|(spec, _)| spec).chain(regular)) {
            assert_eq!(cells_together(&run), run.summary().cells, "{}", run.spec().title());
        }
        let runs = run(degenerate().unwrap().into_iter().map(|(spec, _)| spec));
        assert_eq!(runs.iter().map(cells_together).collect::<Vec<_>>(), [2, 2, 4, 4, 1, 1, 0, 0, 0]);

        // Each kind that the game has run is among them.
        for case in cases("degenerate") {
            let is_alike = |run: &RunResult| {
                let run = serde_json::json!(run);
                ["largest_group", "reacting_cells", "calm_index", "autonomy"]
                    .iter()
                    .all(|&key| run[key] == case.json["measures"][key])
            };
            assert!(runs.iter().any(is_alike), "{}", case.name);
        }
    }
}
