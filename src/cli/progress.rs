//! Progress on standard error: a bar in a terminal, else a line now and then.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cellsweep::Progress;
use cellsweep::frontend::{counted, grouped, shown_time};
use indicatif::{ProgressBar, ProgressStyle};

use super::console;

const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub(super) struct ProgressLine {
    bar: Option<ProgressBar>,
    started: Instant,
    last_line: Mutex<Instant>,
}

impl ProgressLine {
    /// For work whose size is known.
    pub(super) fn bar() -> Self {
        Self::new("{bar:24} {wide_msg}")
    }

    /// For work that only has messages to show.
    pub(super) fn spinner() -> Self {
        Self::new("{spinner} {wide_msg}")
    }

    fn new(template: &str) -> Self {
        let style = if std::io::stderr().is_terminal() { ProgressStyle::with_template(template).ok() } else { None };
        let bar = style.map(|style| ProgressBar::new(0).with_style(style));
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

    pub(super) fn show_runs(&self, done: u64, done_before: u64, total: u64) {
        self.show_count("run", done, done_before, total);
    }

    /// A listener that shows how many runs are done, and calls each a `noun`.
    pub(super) fn counting(self: &Arc<Self>, noun: &'static str) -> impl Fn(&Progress) + use<> {
        let line = self.clone();
        move |progress| {
            if let Progress::Runs { done, done_before, total, .. } = *progress {
                line.show_count(noun, done, done_before, total);
            }
        }
    }

    /// `noun` is what is counted.
    pub(super) fn show_count(&self, noun: &str, done: u64, done_before: u64, total: u64) {
        if let Some(bar) = &self.bar {
            bar.set_length(total);
            bar.set_position(done);
        }
        self.show(|| {
            let made = done - done_before;
            let left = Duration::try_from_secs_f64((total - done) as f64 / self.rate(made));
            let left = left.map_or_else(|_| "time unknown".to_owned(), |left| format!("{} left", shown_time(left)));
            format!("{} of {}, {}, {left}", grouped(done), counted(total, noun), self.shown_rate(made))
        });
    }

    /// Takes the bar off the terminal while `print` prints.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Takes the bar off the terminal for good, so that results can be printed.
    pub(super) fn clear(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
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

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.clear();
    }
}
