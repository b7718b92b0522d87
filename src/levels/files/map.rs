//! A layout as the game's map: a token for each tile, and a legend.

use std::collections::BTreeMap;

use crate::sim::model::{Cell, CellKind, Role, Scenario, Tile};
use crate::support::text::printable;

/// The game's own suffixes end at Z. The small letters keep the tokens of larger levels at two characters.
const SUFFIXES: &str = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The text of a map's file. It has a token for every tile, so the grid must be one that cells can be moved on.
pub(crate) fn map(layout: &Scenario) -> String {
    let tokens = tokens(layout);
    let mut tiles: BTreeMap<_, _> = layout.rocks.iter().map(|&rock| (rock, "##")).collect();
    tiles.extend(tokens.iter().map(|(token, cell)| (cell.tile, token.as_str())));
    let width = tiles.values().map(|token| token.len()).max().unwrap_or(2);

    let mut text = String::new();
    for y in 0..layout.height {
        let token = |x| format!("{:width$} ", tiles.get(&Tile { x, y }).unwrap_or(&".."));
        text += (0..layout.width).map(token).collect::<String>().trim_end();
        text += "\n";
    }
    text += "\nLegend:\n";
    text.extend(tokens.iter().map(|(token, cell)| format!("{token}: {}\n", printable(&description(layout, cell)))));
    text
}

/// Each cell with its token, in the order of the tokens. Once the suffixes run out, a cell gets its number instead.
fn tokens(layout: &Scenario) -> Vec<(String, &Cell)> {
    let mut cells: Vec<_> = layout.cells.iter().map(|cell| (marker(layout, cell), cell)).collect();
    cells.sort_by_key(|&(marker, cell)| (marker, &cell.id));
    let alike = cells.chunk_by(|a, b| a.0 == b.0).flat_map(|cells| cells.iter().enumerate());
    let suffix = |at: usize| SUFFIXES.get(at..=at).map_or_else(|| (at + 1).to_string(), str::to_owned);
    alike.map(|(at, &(marker, cell))| (format!("{marker}{}", suffix(at)), cell)).collect()
}

/// The name of a standard cell's product, if it has one.
fn product<'a>(layout: &'a Scenario, cell: &Cell) -> Option<&'a str> {
    if cell.kind.is_myco() {
        return None;
    }
    cell.product().map(|resource| layout.resource_name(resource))
}

/// The names of a cell's needs, or of a myco's hints.
pub(super) fn needs<'a>(layout: &'a Scenario, cell: &Cell) -> Vec<&'a str> {
    let needs = cell.slots.iter().filter(|slot| slot.role == Role::Need || cell.kind.is_myco());
    needs.map(|slot| layout.resource_name(slot.resource)).collect()
}

fn marker(layout: &Scenario, cell: &Cell) -> char {
    let letter = product(layout, cell).and_then(|name| name.chars().next()).filter(char::is_ascii_alphabetic);
    match cell.kind {
        CellKind::RedMyco => '*',
        CellKind::WhiteMyco => '0',
        CellKind::Standard => letter.map_or('?', |letter| letter.to_ascii_uppercase()),
    }
}

fn description(layout: &Scenario, cell: &Cell) -> String {
    let role = match cell.kind {
        CellKind::RedMyco => "red-myco".to_owned(),
        CellKind::WhiteMyco => "white-myco".to_owned(),
        CellKind::Standard => format!("produces {}", product(layout, cell).unwrap_or("nothing")),
    };
    let needs = needs(layout, cell);
    format!("{}; {role}; needs {}", cell.id, if needs.is_empty() { "nothing".to_owned() } else { needs.join(",") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::model::CellSpec;

    #[test]
    fn suffixes_follow_the_ids_and_any_cell_has_a_token() {
        let cells = [
            CellSpec::new("b", 0, 0).produces("A", 1).needs("salt").needs("B"),
            CellSpec::new("a", 1, 0).produces("A", 1).needs("B"),
            CellSpec::new("pan\n", 2, 0).produces("salt", 1),
            CellSpec::new("eater", 0, 1).needs("A"),
            CellSpec::new("red", 1, 1).kind(CellKind::RedMyco).needs("B").needs("A"),
            CellSpec::new("white", 2, 1).kind(CellKind::WhiteMyco),
        ];
        let level = cells.into_iter().fold(Scenario::builder(4, 2).rock(3, 1), |level, cell| level.cell(cell));
        let expected = "\
A2 A1 S1 ..
?1 *1 01 ##

Legend:
*1: red; red-myco; needs B,A
01: white; white-myco; needs nothing
?1: eater; produces nothing; needs A
A1: a; produces A; needs B
A2: b; produces A; needs salt,B
S1: pan\\n; produces salt; needs nothing
";
        assert_eq!(map(&level.build().unwrap()), expected);
    }

    /// Level 200 has 40 mycos, and the game's suffixes end after 35.
    #[test]
    fn tokens_stay_distinct_when_the_suffixes_run_out() {
        let first_row = |mycos: u32| {
            let myco = |x| CellSpec::new(format!("{x:03}"), x, 0).kind(CellKind::RedMyco);
            let level =
                (0..mycos).fold(Scenario::builder(mycos + 1, 1).resources(["A"]), |level, x| level.cell(myco(x)));
            map(&level.build().unwrap()).lines().next().unwrap().to_owned()
        };
        assert!(
            first_row(37).ends_with(
                "*8 *9 *A *B *C *D *E *F *G *H *I *J *K *L *M *N *O *P *Q *R *S *T *U *V *W *X *Y *Z *a *b .."
            )
        );
        assert!(first_row(63).ends_with("*y  *z  *62 *63 .."));
    }
}
