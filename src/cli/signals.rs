//! Ctrl-C and SIGTERM, which every command takes in the same way.

use std::sync::Arc;
use std::time::Duration;

use cellsweep::{Result, Stop, unless_saving};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::INTERRUPTED;

/// How long a command has, beyond [`Stop::GRACE`], to save and say what it has.
const TIME_TO_WIND_UP: Duration = Duration::from_millis(500);
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// Returns the stop that the signals request from now on.
pub(super) fn listen() -> Result<Stop> {
    let flag = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    let stop = Stop::from(flag);
    // A limit on file size then fails the write, like a full disk, instead of killing the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    let watched = stop.clone();
    std::thread::Builder::new().spawn(move || exit_if_stuck(&watched))?;
    Ok(stop)
}

/// A command can be stuck where it cannot see the stop, as in a write to a full pipe. Folders are safe to kill at any
/// point, so the process then just ends. It prints nothing, as standard error may be what is stuck.
fn exit_if_stuck(stop: &Stop) {
    while !stop.is_requested() {
        std::thread::sleep(BETWEEN_LOOKS);
    }
    std::thread::sleep(Stop::GRACE + TIME_TO_WIND_UP);
    loop {
        unless_saving(|| std::process::exit(INTERRUPTED.into()));
        std::thread::sleep(TIME_TO_WIND_UP / 2);
    }
}
