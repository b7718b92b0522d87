//! What a check has found, in words.

use std::fmt;

use super::VerifyOutcome;
use crate::support::text::{counted, grouped};
use crate::support::{Spelled, Spelling};

const DIFFERENCES_SHOWN: usize = 20;

impl Spelled for VerifyOutcome {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        for damage in &self.damaged {
            writeln!(f, "{damage}")?;
        }
        for difference in self.differences.iter().take(DIFFERENCES_SHOWN) {
            writeln!(f, "{difference}")?;
        }
        if self.differences.len() > DIFFERENCES_SHOWN {
            let list = if spelling == Spelling::Flags { "--json" } else { ".differences" };
            writeln!(f, "There are more differences, which {list} lists.")?;
        }
        let made =
            format!("Made {} of {} again on the reference engine", grouped(self.checked), counted(self.rows, "run"));
        match self.differing {
            _ if self.checked == 0 => writeln!(f, "There is no row to check.")?,
            0 => writeln!(f, "{made}: no row differs.")?,
            differing => writeln!(f, "{made}: the rows of {} differ.", counted(differing, "run"))?,
        }
        if !self.outdated_columns.is_empty() {
            writeln!(f, "Not compared, as the folder's measures are older: {}.", self.outdated_columns.join(", "))?;
        }
        if !self.damaged.is_empty() {
            writeln!(f, "Not checked: the rows that depend on {}.", counted(self.damaged.len(), "damaged file"))?;
        }
        Ok(())
    }
}
