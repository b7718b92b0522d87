//! `--score FILE`. Tests in `tests/tools` hold its view in DuckDB to the same values.

use serde_json::{Value as Json, json};

use super::Desk;

const SWEEP: &str = "sweep --preset stocked --size 4 --ticks 40 --max-swap 1,8 --count 20";
/// The terms are in no alphabetical order.
const SCORE: &str = "\
[notes]
by = 'the designers'
[score]
weight = 0.25
z_circuit = 'breadth_index * sustained_index'
Good = 'z_circuit > 0.3 and swaps > 0'
strain = 'strain_penalty'
final = 'round(1000 * if(good, z_circuit, weight * z_circuit)) - strain/1e4'
";

fn desk_with_a_sweep() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", SCORE);
    desk.run(&format!("{SWEEP} --tables measures --out x"));
    desk
}

fn assert_has_the_terms(row: &Json) {
    let number = |column: &str| row[column].as_f64().unwrap();
    let circuit = number("breadth_index") * number("sustained_index");
    let score =
        (1000.0 * if circuit > 0.3 { circuit } else { 0.25 * circuit }).round() - number("strain_penalty") / 1e4;
    let expected = json!([0.25, circuit, circuit > 0.3, row["strain_penalty"], score]);
    assert_eq!(json!(["weight", "z_circuit", "Good", "strain", "final"].map(|term| &row[term])), expected);
}

#[test]
fn the_names_are_columns_in_top_and_final_is_the_default() {
    let desk = desk_with_a_sweep();
    let rows = desk.json("top x --score s.toml --count 100");
    assert!(rows.len() == 40 && rows.is_sorted_by(|a, b| a["final"].as_f64() >= b["final"].as_f64()));
    rows.iter().for_each(assert_has_the_terms);
    let good = rows.iter().filter(|row| row["Good"] == true).count();
    assert!((1..40).contains(&good));
    for condition in ["good", "max_swap=1,8,GOOD", "rng=xoshiro,good", "has_swaps=good", "z_circuit>0.3"] {
        assert_eq!(
            desk.json(&format!("top x --score s.toml --count 100 --where {condition}")).len(),
            good,
            "{condition}"
        );
    }
    let least_strain = rows.iter().map(|row| row["strain"].as_i64()).min().unwrap();
    assert_eq!(desk.json("top x --score s.toml --by strain")[0]["strain"].as_i64(), least_strain);
    assert_eq!(desk.json("top x --score s.toml --by 2*final")[0]["2*final"], 2.0 * rows[0]["final"].as_f64().unwrap());
    desk.run("top x --score s.toml --csv").prints("quality_index,weight,z_circuit,Good,strain,final");
    desk.exits(2, "top x --score s.toml --by z_circut").says("did you mean \"z_circuit\"");
    desk.exits(2, "top x --score s.toml --by weight").says("weight is the same in every row");
}

#[test]
fn the_other_commands_take_them_too() {
    let desk = desk_with_a_sweep();
    for row in desk.json("run data/finds --ticks 30 --score s.toml") {
        assert_has_the_terms(&row);
    }
    desk.run("run data/finds --ticks 30 --score s.toml").prints("z_circuit  Good").prints("final  quality_index");
    desk.run("run --preset stocked --ticks 30 --score s.toml").prints("Your score\n  weight");

    let finals: Vec<_> =
        desk.json("top x --score s.toml --count 100").iter().map(|row| row["final"].as_f64().unwrap()).collect();
    let effects = &desk.json("effects x --score s.toml")[0];
    assert!(
        effects["of"] == "final"
            && (effects["mean"]["value"].as_f64().unwrap() - finals.iter().sum::<f64>() / 40.0).abs() < 1e-9
    );
    assert_eq!(desk.json("effects x --score s.toml --of good --where good")[0]["mean"]["value"], 1.0);

    let search = "search --preset stocked --size 4 --ticks 40 --evaluations 2000 --score s.toml";
    let found = &desk.json(&format!("{search} --out found"))[0];
    assert_has_the_terms(found);
    assert!(
        found["final"].as_f64() > desk.json(&format!("{search} --minimize final --out worst"))[0]["final"].as_f64()
    );
    assert_eq!(desk.parse("found/plan.json")["plan"]["score"]["strain"], "strain_penalty");

    for subject in ["x", "found", "x --run-id 3"] {
        desk.run(&format!("report {subject} --score s.toml --out page.html"));
        assert!(desk.read("page.html").contains("z_circuit &#62; 0.3 and swaps"), "{subject}");
    }
    desk.run("report x --score s.toml --out page.html");
    assert!(desk.read("page.html").contains(&format!("Your score {:.3}", finals[0])));
    desk.exits(2, "report x --score s.toml --out s.toml --overwrite").says("input");
}

#[test]
fn a_score_that_could_have_no_value_is_refused() {
    let desk = Desk::new();
    desk.write("s.toml", SCORE);
    desk.run(&format!("{SWEEP} --out plain"));
    for command in ["top --by swaps", "effects", "views", "report --out page.html"] {
        desk.exits(2, &format!("{command} plain --score s.toml")).says("breadth_index is in the measures table");
    }
    desk.write("r.toml", "[score]\nfinal = 'resilience'");
    desk.exits(2, "run --score r.toml --no-resilience").says("takes resilience");
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let desk = Desk::new();
    let doubling: String = (1..40).map(|at| format!("t{at} = 't{0} + t{0}'\n", at - 1)).collect();
    let long: String = (1..20).map(|at| format!("t{at} = 't{}{}'\n", at - 1, "+1".repeat(100))).collect();
    let many: String = (0..300).map(|at| format!("t{at} = 1\n")).collect();
    for (terms, message) in [
        ("a = 'swaps'", "no term is named final"),
        ("final = 'later'\nlater = 'swaps'", "final uses later, but a term can only use those above it"),
        ("final = 'final + swaps'", "can only use those above it"),
        ("final = 'swaps +'", "s.toml: final: expected a number"),
        ("final = swaps", "line 2, column 9: not valid TOML"),
        ("final = ['swaps']", "expected a formula in quotes"),
        ("final = 3", "names no column"),
        ("final = 'name'", "holds text"),
        ("final = 'cells.swaps'", "not a result of a whole run"),
        ("swaps = '1'", "swaps is a column already"),
        ("won = 'swaps'", "won is a word of cellsweep's"),
        ("a = '1'\nA = '2'", "A is another term"),
        ("my-term = '1'", "cannot name a term"),
        (&format!("t0 = 'swaps'\n{doubling}"), "written out, the terms in a formula can have"),
        (&format!("t0 = 'swaps'\n{long}"), "written out, the terms in a formula can have"),
        (&many, "limit of 200 terms"),
    ] {
        desk.write("s.toml", format!("[score]\n{terms}"));
        desk.exits(2, "run --score s.toml").says(message);
    }
    desk.write("s.toml", "final = 'swaps'");
    desk.exits(2, "run --score s.toml").says("no table [score]");
    desk.exits(2, "score check missing.toml").says("missing.toml: cannot be opened");
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_values() {
    let desk = Desk::new();
    let utf16 = format!("\u{FEFF}{SCORE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{FEFF}{SCORE}").replace('\n', "\r\n").into_bytes(), SCORE.replace('\n', "\r").into(), utf16]
    {
        desk.write("s.toml", bytes);
        assert_has_the_terms(&desk.json("run --preset stocked --ticks 20 --score s.toml")[0]);
    }
}
