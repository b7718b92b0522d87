//! Planting: drawing a level around a layout that is meant to win.

use super::curve::Style;
use super::needs::draw_needs;
use super::products::draw_products;
use super::recipe::usual_settings;
use super::shape::Shape;
use super::size::Size;
use crate::sim::model::{CellKind, CellSpec, Scenario, Tile, TileGrid};
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::Result;

/// Draws a level in its solution's layout, with the settings of the game's levels and mycos without hints. It is not run.
pub(super) fn plant(size: Size, style: Style, random: &mut Xoshiro) -> Result<Scenario> {
    let [width, height] = size.grid();
    let grid = TileGrid::new(width, height, &[])?;
    let shape = Shape::draw(size, &grid, random);
    let links = shape.draw_links(random);
    let products = draw_products(&shape, &links, size.resources as usize, style, random);
    let resources = draw_needs(&shape, &links, &products, style, random);

    let settings = usual_settings();
    let names: Vec<_> = ('A'..='Z').take(size.resources as usize).map(String::from).collect();
    // Cells are listed and numbered as in the game: the producers by their product, and then the mycos.
    let mut order: Vec<_> = (0..size.cells()).collect();
    order.sort_by_key(|&cell| (shape.is_myco[cell], products[cell]));
    let alike = order.chunk_by(|&a, &b| products[a] == products[b]);
    let cells = alike.flat_map(|cells| cells.iter().zip(1..)).map(|(&cell, number)| {
        let Tile { x, y } = Tile::numbered(shape.tiles[cell], width);
        let mut own = resources[cell].iter().map(|&resource| &names[usize::from(resource)]);
        let Some(product) = own.next() else {
            return CellSpec::new(format!("red-myco-{number:03}"), x, y).kind(CellKind::RedMyco);
        };
        let producer = CellSpec::new(format!("cell-{}-{number:03}", product.to_lowercase()), x, y);
        own.fold(producer.produces(product, settings.recipe.source_rate), |cell, need| cell.needs(need))
    });
    let cells: Vec<_> = cells.collect();

    let mut rocks = grid.empty_tiles(&shape.tiles);
    random.shuffle(&mut rocks);
    rocks.truncate(size.rocks as usize);
    rocks.sort_unstable();

    let builder = Scenario::builder(width, height)
        .resources(&names)
        .rules(settings.rules)
        .require_cells(cells.iter().map(|cell| &cell.id))
        .require_resources(&names);
    let rocks = rocks.into_iter().map(|tile| Tile::numbered(tile, width));
    let builder = rocks.fold(builder, |builder, Tile { x, y }| builder.rock(x, y));
    cells.into_iter().fold(builder, |builder, cell| builder.cell(cell)).build()
}
