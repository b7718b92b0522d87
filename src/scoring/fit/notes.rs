//! What someone has to know to trust a fit.

use super::boards::RatedBoards;
use super::outcome::ScoreFit;
use crate::formula::Formula;
use crate::scoring::statistics::{ALIKE, rank_correlations};
use crate::store::tables::Better;
use crate::support::text::{counted, listed, printable};
use crate::support::{Result, Stop};

/// With fewer boards for each term, the weights follow chance.
pub(super) const BOARDS_PER_TERM: usize = 5;
/// Below this agreement on boards that were held out, the terms miss what the ranking is about.
const POOR_AGREEMENT: f64 = 0.7;

/// `unexplained` has, by board, the pairs of it that the score gets wrong.
pub(super) fn notes_on(
    fit: &ScoreFit,
    boards: &RatedBoards,
    terms: &[Formula],
    unexplained: &[u64],
) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if fit.has_too_few_boards {
        notes.push(format!(
            "These are too few boards for {}, so the weights are unsure. Rank at least {}, or give fewer terms.",
            counted(terms.len(), "term"),
            BOARDS_PER_TERM * terms.len()
        ));
    } else if fit.held_out_agreement < POOR_AGREEMENT {
        notes.push("That is poor: your order goes by something that these terms do not measure.".to_owned());
    }

    let columns: Vec<Vec<_>> = (0..terms.len()).map(|term| boards.column(term).map(Some).collect()).collect();
    let correlations = rank_correlations(&columns, &Stop::default())?;
    let name = |term: usize| printable(&terms[term].key()).into_owned();
    let mut alike = Vec::new();
    for (at, term) in terms.iter().enumerate() {
        if correlations[at][at].is_none() {
            notes.push(format!("{} is the same on all boards, so they say nothing of its weight.", name(at)));
        } else if fit.weights[at].weight == 0.0 && term.better() == Some(Better::Low) {
            notes
                .push(format!("No weight is negative; to count {0} against a board, give -{0} as the term.", name(at)));
        }
        let is_alike = |&other: &usize| correlations[at][other].is_some_and(|correlation| correlation >= ALIKE);
        alike.extend((0..at).filter(is_alike).map(|other| format!("{} and {}", name(other), name(at))));
    }
    if !alike.is_empty() {
        notes.push(format!(
            "These go together on your boards, so either could have the other's weight: {}.",
            listed(alike, 10)
        ));
    }

    let mut pairs = vec![0; unexplained.len()];
    for ranking in &boards.rankings {
        for &board in ranking {
            pairs[board] += ranking.len() as u64 - 1;
        }
    }
    // Far more of its pairs are wrong than of the others'.
    let is_misplaced = |&board: &usize| {
        unexplained[board] >= 5 && unexplained[board] as f64 / pairs[board] as f64 >= 0.1 + 2.0 * (1.0 - fit.agreement)
    };
    let misplaced = listed((0..pairs.len()).filter(is_misplaced).map(|board| boards.names[board].clone()), 10);
    if !misplaced.is_empty() {
        notes.push(format!("Look again at these, which it puts far from where you do: {misplaced}."));
    }
    Ok(notes)
}
