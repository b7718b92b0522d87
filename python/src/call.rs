//! Runs an operation on a thread of its own. The caller's thread waits without the GIL, and takes it only for moments, to
//! see to signals, warnings and progress. So no thread of the library ever needs the GIL.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cellsweep::frontend::{counted, grouped, shown_time};
use cellsweep::{Progress, Result, RunOptions, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{OrRaise, in_keywords};
use crate::keywords::Keywords;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How long work may go on without any progress being shown.
const SILENCE: Duration = Duration::from_secs(1);
/// That of a process's main thread, on which the command does the same work.
const STACK_BYTES: usize = 8 << 20;

/// The `Call` of `_call.py`, which has the keywords, and is told of warnings and progress.
#[derive(FromPyObject)]
pub(crate) struct Call<'py>(Bound<'py, PyAny>);

/// What the working thread tells the waiting one.
enum News<T> {
    Warning(String),
    /// `None` after a panic.
    End(Option<Result<T>>),
}

/// The latest progress that the work has reported.
type LatestProgress = Arc<Mutex<Option<Progress>>>;

impl<'py> Call<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// Does `work`. `noun` is what its progress counts.
    ///
    /// An exception, from a signal or from showing something, stops the work, and is raised once that has saved what it
    /// has. A second signal does not wait for that.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        noun: &str,
        work: impl FnOnce(Keywords, &RunOptions) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let mut keywords = Keywords(self.0.getattr("keywords")?.extract()?);
        let stop = Stop::new();
        let latest = LatestProgress::default();
        let (sender, mut receiver) = mpsc::channel();
        let options = keywords.run_options().or_raise()?.stop(&stop);
        let options = options.on_progress({
            let latest = latest.clone();
            move |progress| drop(latest.lock().map(|mut latest| latest.replace(progress.clone())))
        });
        // Sending only fails once nobody waits any more.
        let options = options.on_warning({
            let sender = sender.clone();
            move |warning| drop(sender.send(News::Warning(warning.describe(in_keywords))))
        });
        let work = move || sender.send(News::End(catch_unwind(AssertUnwindSafe(|| work(keywords, &options))).ok()));
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;

        let started = Instant::now();
        loop {
            let news = self.next_news(&mut receiver);
            let shown = self.show(&latest, noun, started.elapsed());
            let attended = match news {
                Some(News::End(result)) => return shown.and_then(|()| result.ok_or_else(bug)?.or_raise()),
                Some(News::Warning(message)) => shown.and_then(|()| self.0.call_method1("warn", (message,)).map(drop)),
                None => shown,
            };
            if let Err(exception) = attended.and_then(|()| self.py().check_signals()) {
                stop.request();
                while !matches!(self.next_news(&mut receiver), Some(News::End(_))) {
                    self.py().check_signals()?;
                }
                return Err(exception);
            }
        }
    }

    /// `None` if there is none for a moment.
    fn next_news<T: Send>(&self, receiver: &mut Receiver<News<T>>) -> Option<News<T>> {
        self.py().detach(move || receiver.recv_timeout(BETWEEN_LOOKS).ok())
    }

    fn show(&self, latest: &LatestProgress, noun: &str, elapsed: Duration) -> PyResult<()> {
        let progress = latest.lock().ok().and_then(|latest| latest.clone());
        // A single run reports nothing until it ends, but should not look stuck.
        let only_the_time = || (elapsed >= SILENCE).then(|| (format!("working, {} s", elapsed.as_secs()), 0, None));
        let fields = progress.and_then(|progress| described(&progress, noun, elapsed)).or_else(only_the_time);
        if let Some(fields) = fields {
            self.0.call_method1("show", fields)?;
        }
        Ok(())
    }
}

fn bug() -> PyErr {
    PyRuntimeError::new_err("the work ended without a result; this is a bug in cellsweep")
}

/// The fields of Python's `Progress`: a line of text, how much is done, and of how much if that is known.
fn described(progress: &Progress, noun: &str, elapsed: Duration) -> Option<(String, u64, Option<u64>)> {
    let count = |noun, done: u64, done_before: u64, total: u64| {
        let left = elapsed.as_secs_f64() * (total - done) as f64 / (done - done_before) as f64;
        let left = Duration::try_from_secs_f64(left).map(|left| format!(", {} left", shown_time(left)));
        (format!("{} of {}{}", grouped(done), counted(total, noun), left.unwrap_or_default()), done, Some(total))
    };
    match *progress {
        Progress::Runs { done, done_before, total, .. } => Some(count(noun, done, done_before, total)),
        Progress::Reading { done, total, .. } => Some(count("row", done, 0, total)),
        Progress::Search(ref search) => Some((search.to_string(), search.evaluations, None)),
        Progress::Solve(ref solve) => Some((solve.to_string(), solve.evaluations, None)),
        _ => None,
    }
}
