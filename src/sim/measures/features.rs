//! What can be told of a board without running it. `docs/tables.md` has the definitions.

use crate::sim::model::{Adjacency, BoardForm, CellOutline, CompactBoard, SLOTS, Scenario, TouchingPairs};
use crate::support::UnionFind;

/// A board as it is before any myco chooses: a row of the `boards` table.
///
/// A *trading edge* has a myco, or two cells with at least two resources in common. A ratio with 0 below the line is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoardFeatures {
    /// 1 if all resources have the same number of producers, down to 1 / resources if only one has any.
    pub product_evenness: f64,
    /// The lowest, over the resources that reactions use up, of units produced a tick / cells whose reaction uses one.
    pub least_supply: f64,
    /// The share of the standard cells' needs that are a product of a touching cell.
    pub needs_next_door: f64,
    /// The share of the edges on which each cell needs a product of the other.
    pub reciprocal_edges: f64,
    /// The share of the edges that are trading edges.
    pub trading_edges: f64,
    /// Cells without a trading edge.
    pub lone_cells: i64,
    /// Cells in the largest set that trading edges connect.
    pub largest_component: i64,
}

/// Cells that have a resource as a product, cells whose reaction uses it up, and what is produced of it in a tick.
#[derive(Clone, Copy, Default)]
struct ResourceUse {
    producers: u32,
    users: u32,
    supply: f64,
}

/// Works out the features of one board after another, and keeps its memory between them.
#[derive(Default)]
pub(crate) struct FeatureFinder {
    cells: Vec<CellOutline>,
    edges: Vec<[u32; 2]>,
    /// By resource, and then a spare one for the slots that cells lack.
    resources: Vec<ResourceUse>,
    pairs: TouchingPairs,
    groups: UnionFind,
    /// By cell: a bit for each need that is met next door, and the size of the group that goes by it.
    needs_met: Vec<u16>,
    sizes: Vec<u32>,
}

impl Scenario {
    /// What can be told of its board without running it.
    pub fn features(&self) -> BoardFeatures {
        let mut finder = FeatureFinder { edges: Adjacency::of(self).edges, ..FeatureFinder::default() };
        finder.cells.extend(self.cells.iter().map(CellOutline::from));
        finder.resources.resize(self.resources.len() + 1, ResourceUse::default());
        // Whole units are summed before they are divided, so that the order of the cells cannot change a rounding.
        let mut units = std::collections::BTreeMap::<_, u64>::new();
        for cell in &self.cells {
            for source in &cell.sources {
                *units.entry((cell.slots[source.slot].resource, source.interval)).or_default() +=
                    u64::from(source.rate);
            }
        }
        for ((resource, interval), units) in units {
            finder.resources[usize::from(resource)].supply += units as f64 / f64::from(interval);
        }
        finder.finish()
    }
}

impl FeatureFinder {
    pub(crate) fn of_compact(&mut self, form: &BoardForm, board: &CompactBoard) -> BoardFeatures {
        self.cells.clear();
        self.cells.extend(board.cells.iter().map(CellOutline::from));
        self.pairs.find(form, board);
        self.edges.clear();
        self.edges.extend(self.pairs.all.iter().map(|pair| pair.cells));
        self.resources.clear();
        self.resources.resize(form.resources as usize + 1, ResourceUse::default());
        for cell in &board.cells {
            self.resources[usize::from(cell.resources[0])].supply += f64::from(cell.rate);
        }
        for resource in &mut self.resources {
            resource.supply /= f64::from(form.template.source_interval);
        }
        self.finish()
    }

    /// Takes the cells, the edges and the supply.
    fn finish(&mut self) -> BoardFeatures {
        let Self { cells, edges, resources, groups, needs_met, sizes, .. } = self;
        let spare = resources.len() - 1;
        for cell in cells.iter() {
            for slot in 0..SLOTS {
                let resource = &mut resources[spare.min(cell.resources[slot].into())];
                resource.producers += u32::from(cell.products >> slot & 1);
                resource.users += u32::from(cell.used_up >> slot & 1);
            }
        }

        groups.reset(cells.len());
        needs_met.clear();
        needs_met.resize(cells.len(), 0);
        let [mut reciprocal, mut trading] = [0; 2];
        for [first, second] in edges.iter().map(|ends| ends.map(|cell| cell as usize)) {
            let pair = cells[first].beside(&cells[second]);
            needs_met[first] |= pair.needs_met[0];
            needs_met[second] |= pair.needs_met[1];
            reciprocal += u32::from(!pair.needs_met.contains(&0));
            if pair.can_trade {
                trading += 1;
                groups.join(first, second);
            }
        }
        sizes.clear();
        sizes.resize(cells.len(), 0);
        for cell in 0..cells.len() {
            sizes[groups.find(cell)] += 1;
        }

        let producers = || resources.iter().map(|resource| f64::from(resource.producers));
        let used = resources.iter().filter(|resource| resource.users > 0);
        let [met, needs] = [
            needs_met.iter().map(|needs| needs.count_ones()).sum::<u32>(),
            cells.iter().map(|cell| cell.needs.count_ones()).sum(),
        ];
        BoardFeatures {
            product_evenness: ratio(
                producers().sum::<f64>().powi(2),
                spare as f64 * producers().map(|count| count * count).sum::<f64>(),
            ),
            least_supply: used
                .map(|resource| resource.supply / f64::from(resource.users))
                .reduce(f64::min)
                .unwrap_or(0.0),
            needs_next_door: ratio(met.into(), needs.into()),
            reciprocal_edges: ratio(reciprocal.into(), edges.len() as f64),
            trading_edges: ratio(trading.into(), edges.len() as f64),
            lone_cells: sizes.iter().filter(|&&size| size == 1).count() as i64,
            largest_component: sizes.iter().copied().max().unwrap_or(0).into(),
        }
    }
}

fn ratio(above: f64, below: f64) -> f64 {
    if below == 0.0 { 0.0 } else { above / below }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::{config, parameters};
    use crate::sim::model::{CellKind, CellSpec, Role, SlotSpec, SourceSpec};

    /// The mill and the pan need each other, the store only shares Salt with the pan, and the myco touches just the store.
    #[test]
    fn a_board_with_every_role_has_the_features_that_its_cells_give_by_hand() {
        let mill = CellSpec::new("mill", 0, 0).produces("Grain", 2).needs("Salt").needs("Iron");
        let pan = CellSpec::new("pan", 1, 0)
            .produces("Salt", 3)
            .needs("Grain")
            .source(SourceSpec::new("Salt", 1).interval(4));
        let store = CellSpec::new("store", 2, 0).produces("Iron", 1).slot(SlotSpec::new("Salt", Role::Catalyst));
        let myco = CellSpec::new("myco", 3, 0).kind(CellKind::RedMyco).needs("Iron");
        let far =
            CellSpec::new("far", 5, 0).produces("Iron", 9).needs("Grain").slot(SlotSpec::new("Salt", Role::AcceptOnly));
        let builder = Scenario::builder(6, 1).resources(["Grain", "Salt", "Iron", "Wood"]);
        let board = [mill, pan, store, myco, far].into_iter().fold(builder, |board, cell| board.cell(cell));
        let expected = BoardFeatures {
            product_evenness: 16.0 / (4.0 * 6.0),
            least_supply: 2.0 / 3.0,
            needs_next_door: 2.0 / 4.0,
            reciprocal_edges: 1.0 / 3.0,
            trading_edges: 2.0 / 3.0,
            lone_cells: 1,
            largest_component: 2,
        };
        assert_eq!(board.build().unwrap().features(), expected);
    }

    #[test]
    fn a_lone_myco_has_only_zeros_and_itself() {
        let board =
            Scenario::builder(1, 1).resources(["A"]).cell(CellSpec::new("myco", 0, 0).kind(CellKind::WhiteMyco));
        let BoardFeatures {
            product_evenness,
            least_supply,
            needs_next_door,
            trading_edges,
            lone_cells,
            largest_component,
            ..
        } = board.build().unwrap().features();
        assert_eq!([product_evenness, least_supply, needs_next_door, trading_edges], [0.0; 4]);
        assert_eq!([lone_cells, largest_component], [1, 1]);
    }

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn a_compact_board_has_the_features_of_its_scenario(boards in [(parameters(), any::<i64>()), (parameters(), any::<i64>())]) {
            let mut finder = FeatureFinder::default();
            for (parameters, seed) in boards {
                let scenario = Scenario::generate(&parameters, seed)?;
                let (form, board) = scenario.to_compact().unwrap();
                prop_assert_eq!(finder.of_compact(&form, &board), scenario.features());
            }
        }
    }
}
