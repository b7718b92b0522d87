//! Progress on standard error: a bar in a terminal, else a line now and then.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::console;
use crate::text::grouped;

const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    pub started: Instant,
    last_line: Mutex<Instant>,
}

impl Progress {
    /// With no `total`, it only shows messages.
    pub(super) fn new(total: Option<u64>) -> Self {
        let template = if total.is_some() { "{bar:24} {wide_msg}" } else { "{spinner} {wide_msg}" };
        let style = ProgressStyle::with_template(template).ok().filter(|_| std::io::stderr().is_terminal());
        let bar = style.map(|style| ProgressBar::new(total.unwrap_or(0)).with_style(style));
        Self { bar, started: Instant::now(), last_line: Mutex::new(Instant::now()) }
    }

    pub(super) fn show(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            bar.set_message(message());
            bar.tick();
        } else if let Some(mut last_line) =
            self.last_line.lock().ok().filter(|last_line| last_line.elapsed() >= BETWEEN_LINES)
        {
            *last_line = Instant::now();
            console::note(message());
        }
    }

    /// `earlier` runs were there at the start, and `done` have been made since.
    pub(super) fn show_runs(&self, earlier: u64, done: u64, total: u64) {
        self.bar.iter().for_each(|bar| bar.set_position(earlier + done));
        self.show(|| {
            let left = Duration::try_from_secs_f64((total - earlier - done) as f64 / self.rate(done));
            let left = left.map_or_else(|_| "time unknown".to_owned(), |left| format!("{} left", HumanDuration(left)));
            format!("{} of {} runs, {}, {left}", grouped(earlier + done), grouped(total), self.shown_rate(done))
        });
    }

    /// Takes the bar off the terminal for good, so that results can be printed.
    pub(super) fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    fn rate(&self, done: u64) -> f64 {
        done as f64 / self.started.elapsed().as_secs_f64()
    }

    pub(super) fn shown_rate(&self, done: u64) -> String {
        match self.rate(done) {
            rate if rate < 10.0 => format!("{rate:.2} a second"),
            rate => format!("{} a second", grouped(rate as u64)),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
