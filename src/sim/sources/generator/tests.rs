use proptest::prelude::*;

use super::*;
use crate::sim::engine::tests::strategies::{config, parameters};
use crate::sim::model::{Adjacency, CellKind, Tile};
use crate::sim::parameters::{Placement, Products, RockPattern, parameters_from_text};
use crate::support::UnionFind;

fn board(recipe: Recipe, seed: i64) -> CompactBoard {
    recipe.check().unwrap();
    CompactBoard::generate(&recipe, seed, &Stop::default()).unwrap()
}

fn scenario(recipe: Recipe, seed: i64) -> Scenario {
    Scenario::generate(&Parameters { recipe, ..Parameters::default() }, seed).unwrap()
}

fn producers(board: &CompactBoard, resources: u32) -> Vec<usize> {
    let count = |resource| board.cells.iter().filter(|cell| u32::from(cell.resources[0]) == resource).count();
    (0..resources).map(count).collect()
}

/// The sizes of the groups of tiles that hang together, largest first.
fn groups(tiles: &[u32], width: u32) -> Vec<usize> {
    let mut groups = UnionFind::new(tiles.len());
    for (first, a) in tiles.iter().map(|&tile| Tile::numbered(tile, width)).enumerate() {
        for (second, b) in tiles.iter().map(|&tile| Tile::numbered(tile, width)).enumerate() {
            if a.x.abs_diff(b.x) + a.y.abs_diff(b.y) == 1 {
                groups.join(first, second);
            }
        }
    }
    groups.partition(0..tiles.len()).iter().map(Vec::len).collect()
}

fn tiles(board: &CompactBoard) -> Vec<u32> {
    board.cells.iter().map(|cell| cell.tile).collect()
}

/// A seed keeps its board for good. The values come from a separate implementation of the written rules.
#[test]
fn xoshiro_boards_are_pinned() {
    let small = board(Recipe::default().width(3).height(3).cells(3).rocks(2), 1);
    let cells: Vec<_> = small.cells.iter().map(|compact| (compact.tile, compact.resources)).collect();
    assert_eq!((small.rocks, cells), (vec![8, 1], vec![(3, [0, 4, 3, 1]), (2, [0, 1, 4, 5]), (6, [1, 3, 4, 5])]));
    let defaults = [
        ("mycos", "0"),
        ("white_mycos", "0%"),
        ("min_needs", "3"),
        ("rate_spread", "0"),
        ("products", "random"),
        ("product_skew", "0"),
        ("placement", "scattered"),
        ("rock_pattern", "scattered"),
    ];
    assert_eq!(parameters_from_text(None, &defaults).unwrap(), Parameters::default());
    for (seed, checksum) in [(1, 0xdfad900c), (-7, 0x4ec4464d), (i64::MAX, 0x27a97151)] {
        let CompactBoard { rocks, cells } = board(Recipe::default(), seed);
        assert!(cells.iter().all(|cell| cell.rate == 2));
        let cells = cells.iter().flat_map(|compact| [compact.tile].into_iter().chain(compact.resources.map(u32::from)));
        let bytes: Vec<_> = rocks.into_iter().chain(cells).map(|number| number as u8).collect();
        assert_eq!(crc32fast::hash(&bytes), checksum, "seed {seed}");
    }
}

/// The checksums are of the boards as they were first released, under both sources of random numbers.
#[test]
fn the_boards_of_each_further_parameter_are_pinned() {
    let pinned: [(&[(&str, &str)], u32); 11] = [
        (&[("mycos", "5")], 0x813ee106),
        (&[("white_mycos", "7%")], 0xf9c93ab2),
        (&[("min_needs", "1"), ("source_rate", "4")], 0xfbb9cbc2),
        (&[("rate_spread", "2")], 0xde95c1d4),
        (&[("products", "even")], 0x7f5e03d5),
        (&[("product_skew", "30")], 0x2624b09a),
        (&[("products", "even"), ("product_skew", "30")], 0xe8ff3e54),
        (&[("placement", "clump")], 0x6345e571),
        (&[("placement", "clump"), ("rocks", "130")], 0x7b2197c5),
        (&[("rock_pattern", "clumps")], 0xcd3f9793),
        (&[("rock_pattern", "walls")], 0x15829599),
    ];
    let checksum = |values: &[(&str, &str)]| {
        let mut text = String::new();
        for (rng, seed) in [("xoshiro", 1), ("xoshiro", i64::MIN), ("dotnet", -7)] {
            let parameters = parameters_from_text(None, &[values, &[("rng", rng)]].concat()).unwrap();
            let board = Scenario::generate(&parameters, seed).unwrap();
            text.extend(board.rocks.iter().map(Tile::to_string));
            for cell in &board.cells {
                let resources: Vec<_> = cell.slots.iter().map(|slot| slot.resource).collect();
                let rates: Vec<_> = cell.sources.iter().map(|source| source.rate).collect();
                text += &format!("{} {} {resources:?} {rates:?}", cell.tile, cell.kind.name());
            }
        }
        crc32fast::hash(text.as_bytes())
    };
    assert_eq!(pinned.map(|(values, _)| checksum(values)), pinned.map(|(_, checksum)| checksum));
}

#[test]
fn mycos_replace_cells_and_fewer_are_among_more() {
    for seed in 0..20 {
        let [none, five, mixed] = [(0, 0), (5, 0), (10, 3)]
            .map(|(red, white)| scenario(Recipe::default().mycos(red).white_mycos(white), seed));
        let count = |board: &Scenario, kind| board.cells.iter().filter(|cell| cell.kind == kind).count();
        assert_eq!(
            [&five, &mixed].map(|board| CellKind::ALL.map(|kind| count(board, kind))),
            [[95, 0, 5], [87, 3, 10]]
        );
        for ((plain, fewer), more) in none.cells.iter().zip(&five.cells).zip(&mixed.cells) {
            assert!(fewer == plain || (fewer == more && fewer.kind == CellKind::RedMyco));
            assert!(more == plain || (more.slots.is_empty() && more.sources.is_empty()));
            assert_eq!((&more.id, more.tile), (&plain.id, plain.tile));
        }
        assert_eq!(Scenario::from_json(mixed.to_json()).unwrap().cells, mixed.cells);
    }
}

#[test]
fn needs_and_rates_are_spread_evenly_and_change_nothing_else() {
    let recipe = Recipe::default().source_rate(6);
    let [mut by_needs, mut by_offset] = [[0; 5]; 2];
    for seed in 0..60 {
        let [plain, two, one, spread] =
            [recipe, recipe.min_needs(2), recipe.min_needs(1), recipe.min_needs(1).rate_spread(2)]
                .map(|recipe| board(recipe, seed));
        for cell in 0..100 {
            let [plain, two, one, spread] = [&plain, &two, &one, &spread].map(|board| board.cells[cell]);
            let needs = one.need_count();
            assert!(needs <= two.need_count() && two.need_count() >= 2);
            assert_eq!(
                (one.tile, &one.resources[..=needs], one.rate),
                (plain.tile, &plain.resources[..=needs], 3 + needs as u32)
            );
            assert_eq!(CompactCell { rate: one.rate, ..spread }, one);
            by_needs[needs] += 1;
            by_offset[(spread.rate + 2 - one.rate) as usize] += 1;
        }
    }
    assert!(by_needs[1..=3].iter().all(|count| (1_880..2_120).contains(count)), "{by_needs:?}");
    assert!(by_offset.iter().all(|count| (1_100..1_300).contains(count)), "{by_offset:?}");
    let rates =
        board(Recipe::default().source_rate(1).min_needs(1).rate_spread(1), 1).cells.into_iter().map(|cell| cell.rate);
    assert_eq!((rates.clone().min(), rates.max()), (Some(1), Some(2)));
}

#[test]
fn each_resource_is_a_product_less_often_by_the_skew() {
    let recipe = Recipe::default().resources(4).product_skew(50);
    let mut counts = [0; 4];
    for seed in 0..150 {
        for (sum, count) in counts.iter_mut().zip(producers(&board(recipe, seed), 4)) {
            *sum += count;
        }
    }
    assert!(
        counts.iter().zip([8_000, 4_000, 2_000, 1_000]).all(|(count, share)| count.abs_diff(share) < 150),
        "{counts:?}"
    );
    assert_eq!(producers(&board(recipe.product_skew(100), 1), 4), [100, 0, 0, 0]);
    assert_eq!(producers(&board(recipe.products(Products::Even), 1), 4), [53, 27, 13, 7]);
}

#[test]
fn rocks_form_clumps_or_straight_walls() {
    for seed in 0..50 {
        let clumps = board(Recipe::default().rock_pattern(RockPattern::Clumps), seed);
        assert!(groups(&clumps.rocks, 16).iter().all(|&size| size >= 2));
        let wall = board(Recipe::default().rock_pattern(RockPattern::Walls).rocks(8), seed);
        let is_shared = |part: fn(&u32) -> u32| wall.rocks.iter().all(|rock| part(rock) == part(&wall.rocks[0]));
        assert!(groups(&wall.rocks, 16) == [8] && (is_shared(|tile| tile % 16) || is_shared(|tile| tile / 16)));
    }
}

#[test]
fn a_clump_has_more_neighbours_than_scattered_cells() {
    let edges = |placement| Adjacency::of(&scenario(Recipe::default().placement(placement), 1)).edges.len();
    assert!(edges(Placement::Clump) > 3 * edges(Placement::Scattered) / 2);
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn even_products_change_as_few_cells_as_can_be(parameters in parameters(), seed in any::<i64>()) {
        let recipe = parameters.recipe.product_skew(0);
        let [random, even] = [Products::Random, Products::Even].map(|products| board(recipe.products(products), seed));
        let [mut before, mut after] = [&random, &even].map(|board| producers(board, recipe.resources));
        before.sort_unstable();
        after.sort_unstable();
        prop_assert!(after[after.len() - 1] - after[0] <= 1);
        let fewest: usize = before.iter().zip(after).map(|(before, after)| before.saturating_sub(after)).sum();
        prop_assert_eq!(random.cells.iter().zip(&even.cells).filter(|(before, after)| before != after).count(), fewest);
        prop_assert_eq!(tiles(&random), tiles(&even));
    }

    #[test]
    fn patterns_move_only_what_is_in_the_way(
        (width, height, fill) in (1..12u32, 1..12u32, [0..100u32, 0..100u32]),
        pattern in proptest::sample::select(&[RockPattern::Scattered, RockPattern::Clumps, RockPattern::Walls]),
        seed in any::<i64>(),
    ) {
        let rocks = width * height * fill[0] / 100;
        let cells = (width * height - rocks) * fill[1] / 100 + 1;
        let recipe = Recipe { width, height, rocks, cells, ..Recipe::default() };
        let [plain, walled] = [recipe, recipe.rock_pattern(pattern)].map(|recipe| board(recipe, seed));
        let clump = board(recipe.rock_pattern(pattern).placement(Placement::Clump), seed);
        prop_assert_eq!(&clump.rocks, &walled.rocks);
        for ((plain, moved), gathered) in plain.cells.iter().zip(&walled.cells).zip(&clump.cells) {
            prop_assert!(moved.tile == plain.tile || walled.rocks.contains(&plain.tile));
            prop_assert!(gathered.tile == moved.tile || !tiles(&clump).contains(&moved.tile));
            prop_assert_eq!([moved.resources, gathered.resources], [plain.resources; 2]);
        }
        let mut taken = [clump.rocks.clone(), tiles(&clump)].concat();
        taken.sort_unstable();
        taken.dedup();
        prop_assert_eq!(taken.len() as u32, rocks + cells);

        // The cells fill the largest parts of the grid, one after the other.
        let free: Vec<_> = (0..width * height).filter(|tile| !clump.rocks.contains(tile)).collect();
        let mut left = cells as usize;
        let mut filled = groups(&free, width);
        for size in &mut filled {
            *size = left.min(*size);
            left -= *size;
        }
        filled.retain(|&size| size > 0);
        prop_assert_eq!(groups(&tiles(&clump), width), filled);
    }
}
