mod saving;

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::Difficulty;
use super::curve::Style;
use super::plant::plant;
use super::repair::repair;
use super::routes::Routes;
use super::size::{Size, SizeChoices};
use crate::levels::WinTest;
use crate::sim::WinGoal;
use crate::sim::engine::Runner;
use crate::sim::engine::tests::strategies::config;
use crate::sim::model::{Adjacency, CellKind, CellSpec, Role, Scenario};
use crate::sim::sources::Xoshiro;
use crate::support::RunOptions;

const DESIGNERS_TEST: WinTest = WinTest { goal: WinGoal::DESIGNERS_TEST, ..WinTest::PLAY };

fn routes(level: &Scenario) -> Routes {
    Routes::of(level, &Adjacency::of(level))
}

fn size_and_grid(number: u32) -> ([u32; 4], [u32; 2]) {
    let size = SizeChoices::default().size_of(number).unwrap();
    ([size.producers, size.mycos, size.rocks, size.resources], size.grid())
}

#[test]
fn sizes_go_on_from_the_shipped_levels_to_the_planned_one() {
    assert_eq!(size_and_grid(1), ([4, 0, 1, 4], [5, 4]));
    assert_eq!(size_and_grid(45), ([75, 15, 30, 26], [13, 13]));
    assert_eq!(size_and_grid(200), ([203, 40, 81, 26], [20, 20]));
    let chosen = SizeChoices { producers: Some(12), mycos: Some(0), ..SizeChoices::default() };
    assert_eq!(chosen.size_of(200).unwrap(), Size { producers: 12, mycos: 0, rocks: 4, resources: 10 });
}

/// Between 33 and 42, and at 43, the game's levels stray a little from the straight lines.
#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/"]
fn game_files_have_the_sizes_of_made_levels() {
    let folder = std::env::var("CELLSWEEP_GAME_DATA").unwrap();
    for number in (1..=33).chain([42, 44]) {
        let level = Scenario::read(format!("{folder}/game-files/levels/level-{number:03}.json")).unwrap();
        let mycos = level.cells.iter().filter(|cell| cell.kind.is_myco()).count();
        let counts = [level.cells.len() - mycos, mycos, level.rocks.len(), level.resources.len()];
        assert_eq!(size_and_grid(number), (counts.map(|count| count as u32), [level.width, level.height]), "{number}");
    }
}

#[test]
fn a_route_leads_through_mycos_and_cells_with_the_same_need() {
    let row = [
        CellSpec::new("a", 0, 0).produces("A", 1).needs("B").needs("C"),
        CellSpec::new("b", 1, 0).produces("B", 1).needs("A"),
        CellSpec::new("myco", 2, 0).kind(CellKind::RedMyco).needs("C"),
        CellSpec::new("c", 3, 0).produces("C", 1).needs("A").needs("B"),
    ];
    let level = row.into_iter().fold(Scenario::builder(4, 1), |level, cell| level.cell(cell)).build().unwrap();
    // No C gets past b, which has no slot for it.
    assert_eq!(routes(&level), Routes { next_door: 2, relayed: 2, cut_off: vec![[0, 2]] });
}

#[test]
fn more_relay_brings_more_needs_from_afar() {
    let relayed = |relay| {
        let style = Style { relay, ..Difficulty::Normal.style(0.5) };
        routes(&plant(Size::usual(100), style, &mut Xoshiro::new(1)).unwrap()).relayed
    };
    let [low, middle, high] = [0.0, 0.5, 1.0].map(relayed);
    assert!(30 < low && low + 30 < middle && middle + 30 < high, "{low} {middle} {high} of 300");
}

#[test]
fn repair_mends_a_cell_that_needs_what_is_nowhere_near() {
    let runner = &mut Runner::of(&RunOptions::new());
    let mut level = Scenario::read("data/levels/plain-20-solution.json").unwrap();
    let adjacency = Adjacency::of(&level);
    let near: BTreeSet<_> = adjacency
        .neighbours(0)
        .chain([0])
        .flat_map(|cell| &level.cells[cell].slots)
        .map(|slot| slot.resource)
        .collect();
    level.cells[0].slots[1].resource = (0..).find(|resource| !near.contains(resource)).unwrap();
    assert!(!DESIGNERS_TEST.is_passed_by(&level, runner).unwrap());

    let (mended, changes) = repair(&level, 21, &mut Xoshiro::new(1), runner).unwrap().unwrap();
    assert!(changes > 0 && DESIGNERS_TEST.is_passed_by(&mended, runner).unwrap() && routes(&mended).cut_off.is_empty());
    assert_eq!((mended.tiles(), mended.rules), (level.tiles(), level.rules));
}

/// With a short glow, a myco can be dark and have an empty slot. That is no need which a repair could change.
#[test]
fn repair_changes_only_the_needs_of_producers() {
    let runner = &mut Runner::of(&RunOptions::new());
    let mut mended = 0;
    for seed in 0..12 {
        let random = &mut Xoshiro::new(seed);
        let mut level = plant(Size::usual(25), Difficulty::Normal.style(0.5), random).unwrap();
        level.rules.glow_ttl = 5;
        let products =
            |level: &Scenario| level.cells.iter().map(|cell| (cell.product(), cell.slots.len())).collect::<Vec<_>>();
        if let Some((repaired, _)) = repair(&level, 63, random, runner).unwrap() {
            assert!(products(&repaired) == products(&level) && DESIGNERS_TEST.is_passed_by(&repaired, runner).unwrap());
            mended += 1;
        }
    }
    assert!(mended > 0);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_planted_level_has_its_size_and_is_compact(
        producers in 4..60u32,
        [mycos, rocks, resources] in any::<[u32; 3]>(),
        difficulty in proptest::sample::select(Difficulty::ALL),
        seed in any::<i64>(),
    ) {
        let resources = 4 + resources % (producers.min(26) - 3);
        let size = Size { producers, mycos: mycos % (producers + 1), rocks: rocks % 100, resources };
        let random = &mut Xoshiro::new(seed);
        let level = plant(size, difficulty.style(random.fraction()), random)?;

        let standard: Vec<_> = level.cells.iter().filter(|cell| !cell.kind.is_myco()).collect();
        prop_assert_eq!([standard.len(), level.cells.len(), level.rocks.len()], [producers as usize, size.cells(), size.rocks as usize]);
        prop_assert!(standard.iter().all(|cell| cell.resources(Role::Need).count() == 3));
        prop_assert_eq!(standard.iter().map(|cell| cell.product()).collect::<BTreeSet<_>>().len(), resources as usize);

        let [first, last] = level.corners_of_cells();
        let [width, height] = [last.x - first.x + 1, last.y - first.y + 1];
        prop_assert!(width.max(height) <= 2 * width.min(height) && width * height < 2 * size.cells() as u32);
    }
}
