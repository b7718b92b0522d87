//! Writes a definition, with the keys of the game's newest.

use serde_json::{Value as Json, json};

use super::produced_resource;
use crate::levels::files::map;
use crate::levels::files::map::needs;
use crate::levels::proven::ProvenLevel;
use crate::sim::TEST_TICKS;
use crate::sim::model::{Cell, Scenario};
use crate::store::safe_write::checksum;
use crate::support::text::printable_json;

/// In the text under `difficulty`, this comes between the figure and the method.
const SIGNATURE: &str = " bits by cellsweep's model; ";
/// And this between the method and the checksums.
const CHECKSUMS: &str = "; checksums";

/// How a level came about, as far as its definition tells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// 0 for a level without one.
    pub number: u32,
    pub seed: i64,
    /// The rest of what it depends on, in words.
    pub method: String,
    /// Which of the candidates it is, from 0, and how many were drawn.
    pub candidate: u32,
    pub candidates: u32,
    /// The changes to its needs that were tried.
    pub repairs: u32,
}

impl Provenance {
    /// Whether `content` is a definition of cellsweep's that tells of another seed or method.
    pub(crate) fn is_denied_by(&self, content: &[u8]) -> bool {
        let definition = serde_json::from_slice(content).unwrap_or_default();
        remarks_in(&definition)
            .is_some_and(|(method, _)| method != self.method || definition["generationSeed"] != self.seed)
    }
}

/// The text under `difficulty` in a definition of cellsweep's: its method, and its checksums.
fn remarks_in(definition: &Json) -> Option<(&str, &str)> {
    definition.get("difficulty")?.as_str()?.split_once(SIGNATURE)?.1.split_once(CHECKSUMS)
}

/// The text of a definition's file. It has the checksums of `own_files`, and last its own. Nothing reads those, but a seed
/// keeps its level's files to the byte.
pub(crate) fn definition(level: &ProvenLevel, provenance: &Provenance, own_files: &[&[u8]]) -> String {
    let checksums: String = own_files.iter().map(|content| format!(" {}", checksum(content))).collect();
    let mut definition = unsigned(level, provenance, &checksums);
    let own = checksum(laid_out(&definition).as_bytes());
    definition["difficulty"] = format!("{} {own}", definition["difficulty"].as_str().unwrap_or_default()).into();
    laid_out(&definition)
}

/// The definition without its own checksum.
fn unsigned(level: &ProvenLevel, provenance: &Provenance, checksums: &str) -> Json {
    let ProvenLevel { start, solution, long_run, difficulty, .. } = level;
    let Provenance { number, method, .. } = provenance;
    let defined = |cell: &Cell| {
        json!({
            "id": cell.id,
            "kind": cell.kind.name(),
            "producedResource": produced_resource(start, cell).unwrap_or_default(),
            "needs": needs(start, cell),
        })
    };
    let win_duration = solution.rules.win_duration;
    json!({
        "levelNumber": number,
        "mode": "Puzzle",
        "difficulty": format!("Level {number}: {difficulty:.1}{SIGNATURE}{method}{CHECKSUMS}{checksums}"),
        "generationSeed": provenance.seed,
        "resources": start.resources,
        "cells": start.cells.iter().map(defined).collect::<Json>(),
        "startingLayout": layout(start),
        "solutionLayout": layout(solution),
        "solverSummary": {
            "won": long_run.won_tick.is_some(),
            "acceptedNearWin": false,
            "needAttempt": provenance.repairs + 1,
            "candidateIndex": provenance.candidate,
            "candidateCount": provenance.candidates,
            "ticksPerCandidate": TEST_TICKS,
            "glowingCells": long_run.glowing_cells,
            "totalSwaps": long_run.swaps,
            "totalReactions": long_run.reactions,
            "activeCellsInLastWindow": long_run.active_cells,
            "strainPenalty": long_run.strain_penalty,
            "finalScore": long_run.total_score,
            "adjacentPairs": long_run.touching_pairs,
            "winDurationTicks": win_duration,
            "requiredAliveTicksAtEnd": win_duration,
            "finalSustainedTicks": long_run.sustained_ticks,
            "stableAtEnd": long_run.sustained_ticks >= win_duration.into(),
        },
    })
}

fn layout(layout: &Scenario) -> Json {
    let place = |cell: &Cell| json!({ "cellId": cell.id, "x": cell.tile.x, "y": cell.tile.y });
    json!({
        "width": layout.width,
        "height": layout.height,
        "cells": layout.cells.iter().map(place).collect::<Json>(),
        "rocks": layout.rocks.iter().map(|rock| json!({ "x": rock.x, "y": rock.y })).collect::<Json>(),
        "ascii": map(layout).trim_end_matches('\n'),
    })
}

fn laid_out(definition: &Json) -> String {
    format!("{}\n", printable_json(&format!("{definition:#}")))
}
