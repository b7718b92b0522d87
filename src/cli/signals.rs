//! Ctrl-C, SIGTERM and a hang-up, which every command takes in the same way: it saves what it has, and then dies of the signal.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use cellsweep::frontend::{GRACE, unless_saving};
use cellsweep::{Result, Stop};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit_status::INTERRUPTED;

/// How long a command has, beyond [`GRACE`], to save and say what it has.
const TIME_TO_WIND_UP: Duration = Duration::from_millis(500);
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub(super) struct Signals {
    /// Any of the signals requests it.
    pub stop: Stop,
    /// The number of the last one, or 0.
    received: Arc<AtomicUsize>,
}

impl Signals {
    pub(super) fn listen() -> Result<Self> {
        let flag = Arc::default();
        let received = Arc::default();
        for signal in stopping_signals() {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
            signal_hook::flag::register(signal, Arc::clone(&flag))?;
        }
        // A limit on file size then fails the write, like a full disk, instead of killing the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let signals = Self { stop: Stop::from(flag), received };
        let watched = signals.clone();
        std::thread::Builder::new().spawn(move || watched.die_if_stuck())?;
        Ok(signals)
    }

    /// A shell only ends its loop or script if the command has died of the signal, and not if that exits with some status.
    pub(super) fn die_if_received(&self) {
        let signal = self.received.load(Ordering::SeqCst) as c_int;
        if signal != 0 {
            #[cfg(unix)]
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(INTERRUPTED.into());
        }
    }

    /// A command can be stuck where it cannot see the stop, as in a write to a full pipe. Folders are safe to kill at any
    /// point, so the process then just ends. It prints nothing, as standard error may be what is stuck.
    fn die_if_stuck(&self) {
        while !self.stop.is_requested() {
            std::thread::sleep(BETWEEN_LOOKS);
        }
        std::thread::sleep(GRACE + TIME_TO_WIND_UP);
        loop {
            unless_saving(&self.stop, || self.die_if_received());
            std::thread::sleep(TIME_TO_WIND_UP / 2);
        }
    }
}

/// Those that the process was started to ignore, as by `nohup`, stay ignored. Only Linux tells safe code which those are, so
/// elsewhere a hang-up is left as it is.
fn stopping_signals() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM];
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    if let Some(ignored) = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        #[cfg(unix)]
        signals.push(signal_hook::consts::SIGHUP);
        signals.retain(|signal| ignored >> (signal - 1) & 1 == 0);
    }
    signals
}
