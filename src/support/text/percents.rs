//! Percentages. A share that is not quite none or all never shows as either.

/// "12.5%", or "-" of none.
pub fn percent(part: u64, whole: u64) -> String {
    Percents::default().of(part, whole)
}

/// "12.5%" for 0.125.
pub(crate) fn shown_share(share: f64) -> String {
    Percents::default().show(share)
}

/// One precision for many percentages, such as those of a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Percents {
    pub decimals: usize,
}

impl Default for Percents {
    fn default() -> Self {
        Self { decimals: 1 }
    }
}

impl Percents {
    /// The smallest share that it tells from none.
    pub(crate) fn step(self) -> f64 {
        0.1f64.powi(self.decimals as i32 + 2)
    }

    pub(crate) fn show(self, share: f64) -> String {
        let half_step = self.step() / 2.0;
        let (sign, shown) = match share {
            _ if 0.0 < share && share < half_step => ("<", self.step()),
            _ if 1.0 - half_step <= share && share < 1.0 => (">", 1.0 - self.step()),
            _ => ("", share),
        };
        format!("{sign}{:.1$}%", 100.0 * shown, self.decimals)
    }

    pub(crate) fn of(self, part: u64, whole: u64) -> String {
        if whole == 0 { "-".to_owned() } else { self.show(part as f64 / whole as f64) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_no_run() {
        let shares = [0.0, 0.0001, 0.13, 0.9999, 1.0];
        assert_eq!(shares.map(|share| Percents::default().show(share)), ["0.0%", "<0.1%", "13.0%", ">99.9%", "100.0%"]);
        assert_eq!(shares.map(|share| Percents { decimals: 2 }.show(share))[1..4], ["0.01%", "13.00%", "99.99%"]);
    }
}
