//! A scenario that a sweep takes as one of its levels.

use std::sync::Arc;

use crate::sim::model::Scenario;
use crate::support::Result;

/// A named scenario, with the text of which a sweep's folder keeps a copy.
#[derive(Debug)]
pub(crate) struct Level {
    pub name: Arc<str>,
    pub scenario: Scenario,
    pub text: String,
    /// The [`digest`] of `text`.
    pub digest: u64,
}

/// 64-bit FNV-1a. Folders name their copies by it, so it may never change.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl Level {
    /// Its text is cellsweep's own JSON, so a file that is only formatted anew is still the same level.
    pub(crate) fn new(name: &str, scenario: Scenario) -> Self {
        Self::with_text(name, scenario.to_json(), scenario)
    }

    /// The level that has this very text.
    pub(crate) fn parse(name: &str, text: String) -> Result<Self> {
        Scenario::from_json(&text).map(|scenario| Self::with_text(name, text, scenario))
    }

    fn with_text(name: &str, text: String, scenario: Scenario) -> Self {
        Self { name: name.into(), digest: digest(text.as_bytes()), scenario, text }
    }

    /// What tells it from other levels.
    pub(crate) fn identity(&self) -> (&str, u64) {
        (&self.name, self.digest)
    }
}
