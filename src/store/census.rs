//! The census of some of a folder's runs, such as a shard's.

use super::folder::{Folder, Part, Runs, common, joined};
use super::tables::{Census, CensusRow, Table};
use crate::sim::Flag;
use crate::support::Result;

impl Folder {
    /// Counts `ranges` among the `parts`, and returns which runs that covers. A merged part can reach beyond a range. It is
    /// then counted from its rows, or else, if it lacks rows for some runs, as a whole.
    pub(crate) fn census_within(&self, parts: &[Part], ranges: &[Runs]) -> Result<(Vec<Runs>, Vec<CensusRow>)> {
        let mut covered = ranges.to_vec();
        let mut census = Vec::new();
        for part in parts {
            let Some(runs) = ranges.iter().find(|runs| !common(runs, &part.runs).is_empty()) else { continue };
            if common(runs, &part.runs) == part.runs || part.rows < part.runs.end - part.runs.start {
                covered.push(part.runs.clone());
                census.extend(self.census(std::slice::from_ref(part))?);
            } else {
                self.count_rows(part, runs, &mut census)?;
            }
        }
        Ok((joined(covered), CensusRow::by_combination(census)))
    }

    fn count_rows(&self, part: &Part, runs: &Runs, census: &mut Vec<CensusRow>) -> Result<()> {
        const NUMBERS: [&str; 4] = ["run_id", "combination", "total_score", "won_tick"];
        let mut rows = self.cursor(
            part,
            Table::Runs,
            Table::Runs.defs_named(&[&NUMBERS[..], &Flag::ALL.map(Flag::name)].concat()),
            None,
        )?;
        while rows.advance()? {
            let value = |column| rows.get(column).as_i64().unwrap_or(0);
            let [run_id, combination, score, won_tick] = std::array::from_fn(value);
            if runs.contains(&(run_id as u64)) {
                let mut counts = Census::default();
                counts.count_flags(Some((std::array::from_fn(|flag| value(NUMBERS.len() + flag) == 1), score)), true);
                counts.won = u64::from(won_tick > 0);
                let row = CensusRow {
                    combination: combination as u32,
                    name: None,
                    parameters: None,
                    first_run_id: run_id,
                    census: counts,
                };
                CensusRow::append(census, [row]);
            }
        }
        Ok(())
    }
}
