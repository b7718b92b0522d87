//! Who may make which runs.

use std::time::{Duration, SystemTime};

use super::liveness::{Liveness, PATIENCE, WriterId};
use super::lock::FolderLock;
use super::runs::touches;
use super::work_kind::WorkKind;
use super::writer::Writer;
use super::{Folder, Runs, WriteAccess, shown_runs, work};
use crate::support::text::shown_path;
use crate::support::{Error, Result};

/// For whoever waits for a claim to end.
pub(crate) const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

pub(super) struct Claim {
    pub runs: Runs,
    pub liveness: Liveness,
    writer: Option<WriterId>,
}

pub(super) fn claims(work: &std::path::Path, now: SystemTime) -> Result<Vec<Claim>> {
    let claim = |entry: work::WorkFile| match &entry.kind {
        WorkKind::Claim(runs) => {
            Some(Claim { runs: runs.clone(), liveness: entry.liveness(work, now), writer: entry.writer })
        }
        _ => None,
    };
    Ok(work::entries(work)?.into_iter().filter_map(claim).collect())
}

/// The runs on which processes are at work.
pub(crate) fn claimed_runs(folder: &Folder) -> Result<Vec<Runs>> {
    let claims = claims(&folder.work(), SystemTime::now())?.into_iter();
    Ok(claims.filter(|claim| claim.liveness.may_be_working()).map(|claim| claim.runs).collect())
}

/// Takes the folder's lock at a time when nobody works on `runs`. A claim whose writer cannot be asked is watched, until
/// that either shows a sign of life or has been silent for too long.
pub(super) fn lock_with_runs_free<'a>(
    writer: &'a Writer,
    runs: &[Runs],
    access: &WriteAccess,
) -> Result<FolderLock<'a>> {
    let folder = shown_path(writer.work.parent().unwrap_or(&writer.work));
    let mut watched: Option<Claim> = None;
    loop {
        let lock = FolderLock::take(writer, &access.options.stop)?;
        let in_the_way = |claim: &Claim| touches(runs, &claim.runs) && claim.liveness.may_be_working();
        let Some(claim) = claims(&writer.work, writer.now())?.into_iter().find(in_the_way) else { return Ok(lock) };
        drop(lock);
        let shown = shown_runs(&claim.runs);
        let has_stirred =
            watched.as_ref().is_some_and(|was| was.writer == claim.writer && was.liveness != claim.liveness);
        if claim.liveness == Liveness::Alive || has_stirred {
            return Err(Error::Failed(format!("another process is working on runs {shown} in {folder}")));
        }
        if watched.replace(claim).is_none() {
            let seconds = PATIENCE.as_secs();
            access.options.warn(format_args!(
                "a process had runs {shown} in {folder}; waiting up to {seconds} s to see if it still lives"
            ));
        }
        access.options.stop.check()?;
        std::thread::sleep(BETWEEN_LOOKS);
    }
}

/// Removes what dead writers left. A silent writer may only be suspended, so it keeps its files unless it has claimed
/// some of `runs`. Parts that are ready are not removed.
pub(super) fn clear_away_abandoned(lock: &FolderLock<'_>, runs: &[Runs]) -> Result<()> {
    let work = &lock.writer.work;
    let now = lock.writer.now();
    let mut kept = claims(work, now)?;
    kept.retain(|claim| {
        claim.liveness.may_be_working() || (claim.liveness == Liveness::Silent && !touches(runs, &claim.runs))
    });
    work::remove_where(work, |entry| {
        let is_kept =
            kept.iter().any(|claim| claim.writer == entry.writer) || entry.liveness(work, now).may_be_working();
        !is_kept && !matches!(entry.kind, WorkKind::Ready(_))
    })
}
