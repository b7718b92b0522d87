//! Reasons why no design can be stable. Each is certain; finding none proves nothing.

use super::space::DesignSpace;
use crate::sim::model::PRODUCT_CAPACITY;
use crate::sim::parameters::Recipe;
use crate::sim::{min_active, strain_allowance};
use crate::support::text::counted;

impl DesignSpace {
    /// Says why no design in this space can be stable, if it finds a reason.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let Recipe { cells, source_rate, source_interval, start_stock, .. } = self.parameters.recipe;
        let ticks = self.parameters.ticks;
        if ticks == 0 {
            return Some("a run of no ticks has no swaps".into());
        }
        if i64::from(cells) < min_active(cells.into()) {
            return Some(format!(
                "broad takes at least {} active cells, and there are only {cells}",
                min_active(cells.into())
            ));
        }
        if self.grid.open.iter().all(|&tile| self.grid.around(tile).is_empty()) {
            return Some("no two free tiles touch, so nothing can be swapped".into());
        }
        if self.is_uniform() && source_rate > PRODUCT_CAPACITY && source_interval <= ticks {
            return Some(format!(
                "source_rate {source_rate} is above a product's capacity of {PRODUCT_CAPACITY}, so every cell overflows and is strained"
            ));
        }
        let starts_empty = start_stock == 0 || !self.parameters.rules.is_as_loaded();
        if !self.is_uniform() || !starts_empty {
            return None;
        }
        let reason = self.why_tick_one_strains()?;
        Some(format!("strain is forced in tick 1, where every need starts empty: {reason}"))
    }

    /// Says why too many cells must be strained in tick 1, if they must. It assumes a uniform space with no starting
    /// stock.
    fn why_tick_one_strains(&self) -> Option<String> {
        let Recipe { cells, needs, source_rate, source_interval, need_capacity, .. } = self.parameters.recipe;
        let rules = self.parameters.rules;
        // A cell keeps 1 of its product back, and a swap never brings it more units than it sends.
        let spare = source_rate - 1;
        // In the first round only products can be sent, so all offers have the same amount.
        let amount = spare.min(rules.max_swap).min(rules.need_desired).min(need_capacity);
        let roomy = self.grid.open.iter().filter(|&&tile| self.grid.around(tile).len() >= needs as usize).count();
        let calm = cells - strain_allowance(cells);
        let all_needs = counted(needs, "need");
        if source_interval > 1 {
            Some(format!(
                "with source_interval {source_interval} nothing is produced yet. Try source_interval 1, or start_stock 10"
            ))
        } else if spare < needs {
            Some(format!(
                "at source_rate {source_rate} a cell has {spare} to spare for its {all_needs}. Try source_rate {}",
                needs + 1
            ))
        } else if rules.swap_rounds == 1 && u64::from(needs) * u64::from(amount) > spare.into() {
            Some(format!(
                "every swap moves {amount} of a cell's {spare} spare units, which leaves too few for its {all_needs}. Try max_swap 1"
            ))
        } else {
            let tiles = counted(roomy, "tile");
            (roomy < calm as usize).then(|| format!("a cell takes a neighbour for each of its {all_needs}, and only {tiles} can have that many, where {calm} must"))
        }
    }
}
