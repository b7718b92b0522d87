use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{Formula, Score, read_conditions};
use crate::sim::engine::tests::strategies::config;
use crate::store::tables::{ColumnType, Scalar};
use crate::support::ErrorKind;

fn value(formula: &str) -> Json {
    let row = json!({
        "swaps": 7, "reactions": 2, "calm_index": 0.5, "stable": true, "won_tick": null, "rocks": 0, "total_score": 30,
        "name": "a.json", "cells.swaps": 3, "seed": 9_007_199_254_740_993i64,
    });
    Formula::parse(formula).unwrap().value_in(row.as_object().unwrap()).into()
}

fn mistake(formula: &str) -> String {
    Formula::parse(formula).unwrap_err().to_string()
}

#[test]
fn arithmetic_follows_the_usual_order_and_division_is_real() {
    for (formula, expected) in [
        ("swaps/reactions", 3.5),
        ("swaps - reactions - 1", 4.0),
        ("swaps/reactions/2", 1.75),
        ("1 + swaps*reactions", 15.0),
        ("(1 + swaps)*reactions", 16.0),
        ("-reactions^2", -4.0),
        ("reactions^3^2", 512.0),
        ("reactions**-1", 0.5),
        ("swaps - -reactions", 9.0),
        ("1e-1*1_000 + .5*calm_index + 2E+0", 102.25),
        ("10*stable + (swaps > 6) + (swaps = 6)", 11.0),
        ("max(swaps, 9, reactions) - MIN(1,reactions) + abs(-swaps) + sqrt(8*reactions) + ln(stable)", 19.0),
        ("cells.swaps/runs.reactions", 1.5),
        ("round(calm_index) + 10*round(-swaps/2) + 100*round(5*calm_index) + round(calm_index - 1e-16)", 261.0),
        ("floor(swaps/2) + 10*ceil(swaps/2) + 100*floor(-calm_index) + ceil(-calm_index)", -57.0),
        ("exp(rocks) + round(1000*exp(stable))", 2719.0),
        ("clamp(swaps, 0, 5) + 10*clamp(swaps, 8, 9) + 100*clamp(swaps, 0, 9)", 785.0),
        ("if(stable, swaps, 1/rocks) + if(swaps < reactions, won_tick, 10)", 17.0),
    ] {
        assert_eq!(value(formula), expected, "{formula}");
    }
}

#[test]
fn what_has_no_finite_value_is_null() {
    for formula in [
        "swaps/rocks",
        "rocks/rocks",
        "1/(1/rocks)",
        "0*won_tick",
        "max(won_tick, 1)",
        "ln(rocks)",
        "swaps^999",
        "won_tick<1",
    ] {
        assert_eq!(value(formula), Json::Null, "{formula}");
    }
    assert_eq!(
        ["swaps/rocks is null", "won_tick != null", "won", "swaps IS NOT NULL"].map(value),
        [true, false, false, true]
    );
}

#[test]
fn conditions_and_coalesce_treat_null_as_sql_does() {
    for (formula, expected) in [
        ("not stable", json!(false)),
        ("!won and stable", json!(true)),
        ("stable or won and swaps > 9", json!(true)),
        ("not swaps > 9 AND not (stable or won)", json!(false)),
        ("stable or won_tick > 1", json!(true)),
        ("won and won_tick > 1", json!(false)),
        ("stable and won_tick > 1", json!(null)),
        ("not won_tick > 1", json!(null)),
        ("coalesce(won_tick, 1/rocks, swaps, 9)", json!(7.0)),
    ] {
        assert_eq!(value(formula), expected, "{formula}");
    }
}

#[test]
fn a_column_on_its_own_keeps_its_type_and_a_hyphen_may_be_part_of_a_name() {
    assert_eq!(
        [value("name"), value("seed"), value(" Total-Score ")],
        [json!("a.json"), json!(9_007_199_254_740_993i64), json!(30)]
    );
    assert_eq!(["total-score-swaps", "swaps-reactions", "swaps-total-score/3"].map(value), [23.0, 5.0, -3.0]);
}

#[test]
fn a_mistake_is_pointed_at() {
    assert_eq!(
        mistake("0.7*calm_idx + 1"),
        "unknown column \"calm_idx\" (did you mean \"calm_index\"?)\n  0.7*calm_idx + 1\n      ^^^^^^^^"
    );
    for (formula, message, column) in [
        ("swaps +", "found the end", 7),
        ("swaps + * 2", "found \"*\"", 8),
        ("2*(swaps + 1", "never closed", 2),
        ("swaps)", "closes nothing", 5),
        ("2 swaps", "expected +, -, * or /", 2),
        ("2swaps", "to multiply", 0),
        ("swaps/1,000", "comma", 7),
        ("1 + name", "holds text", 4),
        ("1 + log(swaps)", "unknown function", 4),
        ("max(swaps)", "two or more", 0),
        ("1 < swaps < 3", "two sides", 10),
        ("stable and swaps", "true or false", 7),
        ("1 + 2", "names no column", 0),
        ("", "found the end", 0),
        ("swaps\x1b", "\\u{1b}", 5),
    ] {
        let error = mistake(formula);
        assert!(error.contains(message) && !error.contains('\x1b'), "{error}");
        assert_eq!(error.lines().last().unwrap().find('^'), Some(2 + column), "{error}");
    }
}

#[test]
fn a_formula_that_would_overflow_the_stack_is_refused() {
    for formula in [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "not ".repeat(100_000),
        "won or ".repeat(100_000),
        "swaps+".repeat(100_000),
        "swaps^".repeat(100_000),
    ] {
        let error = mistake(&formula);
        assert!(error.starts_with("a formula can have") && error.len() < 400, "{error}");
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn any_text_gives_a_formula_or_an_error(text in "(swaps|won|max|not | or |is|null|1e|[-+*/^(),.<=! 0-9é×\n]){0,12}") {
        match Formula::parse(&text) {
            Ok(formula) => prop_assert!(!formula.fields.is_empty()),
            Err(error) => prop_assert!(error.to_string().ends_with('^')),
        }
    }
}

/// Whether all conditions hold in one row.
fn holds(conditions: &str) -> bool {
    let row = json!({
        "run_id": 12, "max_swap": 2, "swaps": 7, "calm_index": 0.5, "stable": true, "broad": false, "won_tick": null,
        "rng": "xoshiro", "name": "salt and pepper (it's 2).json", "cells.needs": "B,C", "seed": -9_007_199_254_740_993i64,
    });
    let conditions = read_conditions(&[conditions.to_owned()], &Score::default())
        .unwrap_or_else(|error| panic!("{conditions}: {error}"));
    conditions.iter().all(|condition| condition.value_in(row.as_object().unwrap()) == Scalar::Bool(true))
}

#[test]
fn text_and_lists_go_with_any_other_part_of_a_formula() {
    for (conditions, expected) in [
        ("stable and rng='xoshiro'", true),
        ("stable and rng = \"dotnet\"", false),
        ("rng=dotnet or stable", true),
        ("(rng=Xoshiro) and not broad", true),
        ("rng != 'dotnet' and(swaps > 7)", false),
        ("'xoshiro' = rng", true),
        ("rng in ('dotnet', xoshiro)", true),
        ("rng not in (xoshiro)", false),
        ("not max_swap in (1, 3..9)", true),
        ("run_id in (1, 10..1000:2) and swaps/2 in (3.5, 4)", true),
        ("max_swap=1,2 and stable", true),
        ("max_swap=1,3 or broad", false),
        ("2 * (cells.needs in ('B,C')) + (name < 'z') = 3", true),
        ("won_tick in (3)", false),
        ("won_tick not in (3)", false),
        ("won_tick in (3, null)", true),
        ("seed = -9007199254740993", true),
        ("(seed = -9007199254740992)", false),
    ] {
        assert_eq!(holds(conditions), expected, "{conditions}");
    }
}

#[test]
fn a_condition_takes_values_as_a_flag_does() {
    for (conditions, expected) in [
        ("stable, !broad, not broad, stable=true, broad is false", true),
        ("run_id=1,2,10..20,max_swap<=2,calm_index>0.4", true),
        ("run_id!=1,12", false),
        ("run_id = '12', max_swap is not 3, max_swap<>3", true),
        ("run_id=12, 2*swaps > 14", false),
        ("won_tick=null,5", true),
        ("name=a.json,salt and pepper (it's 2).json,stable", true),
        ("name=a.json,stable", false),
        ("rng=xoshiro,min(swaps,9)>6", true),
        ("cells.needs='B,C',rng is xoshiro", true),
        ("swaps > 8-2, swaps = max_swap + 5", true),
    ] {
        assert_eq!(holds(conditions), expected, "{conditions}");
    }
}

#[test]
fn a_mistake_in_a_list_or_a_text_is_named() {
    for (conditions, cause) in [
        ("rng in ()", "expected a value"),
        ("rng in xoshiro", "a list of values"),
        ("rng in (xoshiro", "never closed"),
        ("rng in (xoshiro, dotnot)", "did you mean \"dotnet\""),
        ("swaps in (1,000)", "write 1000"),
        ("swaps in (1, two)", "expected a number"),
        ("swaps + 1 = 'a'", "only be compared with text"),
        ("name", "holds text"),
        ("stable,", "found the end"),
    ] {
        let error = read_conditions(&[conditions.to_owned()], &Score::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{conditions}: {error}");
    }
}

proptest! {
    #![proptest_config(config(1_000))]

    #[test]
    fn any_text_gives_conditions_or_an_error(text in "(swaps|rng|name|stable|calm_index| in | is | and |not |null|\\.\\.|[-(),'\"<=! 0-9é]){0,12}") {
        match read_conditions(&[text], &Score::default()) {
            Ok(conditions) => prop_assert!(conditions.iter().all(|condition| condition.kind() == ColumnType::Bool)),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Invalid),
        }
    }
}

#[test]
fn a_function_says_what_it_takes_and_a_null_condition_decides_nothing() {
    assert!(mistake("round(swaps, 2)").starts_with("round takes one value"));
    assert!(mistake("clamp(swaps, 2)").starts_with("clamp takes a value, its lowest and its highest"));
    for formula in ["if(swaps, 1, 2)", "if(stable, 1)"] {
        assert!(mistake(formula).starts_with("if takes a condition"));
    }
    for formula in ["if(won_tick > 3, 1, 2)", "exp(1000*swaps)", "clamp(won_tick, 0, 1)"] {
        assert_eq!(value(formula), Json::Null, "{formula}");
    }
}
