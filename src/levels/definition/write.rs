//! Writes a definition, with the keys of the game's newest.

use serde_json::{Value as Json, json};

use crate::levels::map::{map, needs, product};
use crate::levels::play::TEST_TICKS;
use crate::levels::proven::ProvenLevel;
use crate::model::{Cell, Scenario};
use crate::text::printable_json;

/// In the text under `difficulty`, this stands between the figure and the method.
const SIGNATURE: &str = " bits by cellsweep's model; ";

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
    /// Whether a definition of cellsweep's tells of this seed and method. `None` for anything else.
    pub(crate) fn is_told_by(&self, content: &[u8]) -> Option<bool> {
        let definition: Json = serde_json::from_slice(content).ok()?;
        Some(method_in(&definition)? == self.method && definition["generationSeed"] == self.seed)
    }
}

fn method_in(definition: &Json) -> Option<&str> {
    Some(definition.get("difficulty")?.as_str()?.split_once(SIGNATURE)?.1)
}

/// The text of a definition's file.
pub(crate) fn definition(level: &ProvenLevel, provenance: &Provenance) -> String {
    let ProvenLevel { start, solution, long_run, difficulty, .. } = level;
    let Provenance { number, method, .. } = provenance;
    let defined = |cell: &Cell| {
        json!({
            "id": cell.id,
            "kind": cell.kind.name(),
            "producedResource": product(start, cell).unwrap_or_default(),
            "needs": needs(start, cell),
        })
    };
    let win_duration = solution.rules.win_duration;
    laid_out(&json!({
        "levelNumber": number,
        "mode": "Puzzle",
        "difficulty": format!("Level {number}: {difficulty:.1}{SIGNATURE}{method}"),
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
    }))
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

/// Whether `content` is signed and laid out as [`definition`] does it.
pub(crate) fn is_own_definition(content: &[u8]) -> bool {
    serde_json::from_slice(content)
        .is_ok_and(|definition| method_in(&definition).is_some() && laid_out(&definition).as_bytes() == content)
}

/// The texts of the two maps' files, if `content` is a definition of cellsweep's.
pub(crate) fn maps_in(content: &[u8]) -> Vec<String> {
    let definition = serde_json::from_slice(content).ok().filter(|definition| method_in(definition).is_some());
    let map = |layout: &str| Some(format!("{}\n", definition.as_ref()?[layout]["ascii"].as_str()?));
    ["startingLayout", "solutionLayout"].into_iter().filter_map(map).collect()
}
