//! Rows as CSV, in which text stays text for a spreadsheet.

use serde_json::Value as Json;

use super::{escape_where, steers};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The first line of CSV. It starts with a byte-order mark, without which Excel does not read the rest as UTF-8.
pub fn csv_header(names: &[String]) -> String {
    let names: Vec<_> = names.iter().map(|name| Json::from(name.as_str())).collect();
    format!("\u{FEFF}{}", csv_lines([&names]))
}

/// Lines of CSV, with an empty field for a null.
///
/// Text that a spreadsheet would take for a formula, a number, a date, or true or false gets an apostrophe in front.
/// Characters that would steer a terminal are spelled out, but for tabs and line feeds.
pub fn csv_lines<'a>(rows: impl IntoIterator<Item = impl IntoIterator<Item = &'a Json>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(field)).expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}

fn field(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => {
            let text = escape_where(text, |c| steers(c) && !"\t\n".contains(c), |c| c.escape_default().to_string());
            if would_be_converted(&text) { format!("'{text}") } else { text.into_owned() }
        }
        other => other.to_string(),
    }
}

fn would_be_converted(text: &str) -> bool {
    let bare = text.trim();
    let is_formula = text.starts_with(['\t', '\n']) || bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number_or_date = bare.contains(|c: char| c.is_ascii_digit())
        && bare.chars().all(|c| c.is_ascii_alphanumeric() || ".,:/-+%$€£() ".contains(c))
        && bare.split(|c: char| !c.is_ascii_alphabetic()).all(is_of_a_number_or_date);
    is_formula || is_number_or_date || ["true", "false"].iter().any(|word| bare.eq_ignore_ascii_case(word))
}

/// For the letters between digits and signs: none, an exponent, a month, or the half of a day.
fn is_of_a_number_or_date(letters: &str) -> bool {
    let word = letters.to_ascii_lowercase();
    ["", "e", "am", "pm"].contains(&word.as_str())
        || (word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let line = |row: Json| csv_lines([row.as_array().unwrap()]);
        assert_eq!(
            line(json!([-3, 0.1, true, null, "a.json", "E", "B,C", "é\"\n"])),
            "-3,0.1,true,,a.json,E,\"B,C\",\"é\"\"\n\"\n"
        );
        assert_eq!(
            line(json!(["mar-1", "Dec 25", "SEPT2", "1 March 2020", "5 pm", "(5)", "market-1", "may", "level-1"])),
            "'mar-1,'Dec 25,'SEPT2,'1 March 2020,'5 pm,'(5),market-1,may,level-1\n"
        );
        assert_eq!(
            line(json!(["=1+1", " +a", "-a", "@a", "\ta", "007", "1e5", "3-4", "TRUE", "\r=a\x1b"])),
            "'=1+1,' +a,'-a,'@a,'\ta,'007,'1e5,'3-4,'TRUE,\\r=a\\u{1b}\n"
        );
    }
}
