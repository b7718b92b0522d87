//! How an operation is carried out, and how it keeps its caller informed.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::error::with_advice;
use super::threads::Threads;
use super::{Engine, EngineChoice, POLL, Progress, Remedy, Result, Simd, Stop, refuse, threads};

type Listener<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// How any operation is carried out: on which engine and threads, until when, and who hears of it. None of this changes
/// a result.
///
/// ```
/// use cellsweep::{ErrorKind, Progress, RunOptions, Stop, Sweep};
///
/// // Gives up on a very long sweep as soon as some of it is done.
/// let stop = Stop::new();
/// let options = RunOptions::new().threads(1).stop(&stop).on_progress(move |progress| {
///     if matches!(progress, Progress::Runs { done: 1.., .. }) {
///         stop.request();
///     }
/// });
/// let outcome = Sweep::new(1_000_000_000).ticks([1]).stream(&options, |_, _| Ok(()));
/// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Stopped);
/// ```
#[derive(Clone, Default)]
#[must_use]
#[non_exhaustive]
pub struct RunOptions {
    engine: Engine,
    simd: Option<Simd>,
    threads: Threads,
    pub(crate) stop: Stop,
    on_progress: Listener<Progress>,
    on_warning: Listener<Warning>,
}

impl RunOptions {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = threads::MAX_THREADS;

    /// The fastest engine on all cores, with nobody listening.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the instructions of the fast engines, instead of the widest that the processor has.
    ///
    /// # Errors
    /// If the processor lacks them.
    pub fn simd(self, simd: Simd) -> Result<Self> {
        if !simd.is_available() {
            refuse!("this processor lacks {}; its widest back end is {}", simd.name(), Simd::widest().name());
        }
        Ok(Self { simd: Some(simd), ..self })
    }

    /// Uses so many threads, from 1 to [`MAX_THREADS`](Self::MAX_THREADS).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::new(threads), ..self }
    }

    /// Ends the work early once `stop` is requested.
    pub fn stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Tells `listener` how the work is going. It may be called on any thread, and should return quickly.
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(listener)), ..self }
    }

    /// Tells `listener` of each warning, as it arises. Without one, warnings are dropped.
    pub fn on_warning(self, listener: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(listener)), ..self }
    }

    /// The engine and back end to run on.
    pub(crate) fn engine_choice(&self) -> EngineChoice {
        EngineChoice { engine: self.engine, backend: self.simd.unwrap_or_else(Simd::widest) }
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.count()
    }

    /// A pool of [`thread_count`](Self::thread_count) threads.
    pub(crate) fn pool(&self) -> Result<Arc<ThreadPool>> {
        self.threads.pool()
    }

    /// Does `work` for each item on all threads, and returns the results in order. `init` makes what a thread reuses from one item to
    /// the next. A single item takes no pool.
    pub(crate) fn map_in_parallel<T: Send, S, R: Send>(
        &self,
        items: Vec<T>,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T) -> R + Sync,
    ) -> Result<Vec<R>> {
        if items.len() <= 1 {
            return Ok(items.into_iter().map(|item| work(&mut init(), item)).collect());
        }
        Ok(self.pool()?.install(|| items.into_par_iter().with_max_len(1).map_init(&init, &work).collect()))
    }

    /// The same options, under a stop that also comes after the time limit.
    pub(crate) fn within(&self, time_limit: Option<Duration>) -> Self {
        Self { stop: self.stop.within(time_limit), ..self.clone() }
    }

    /// The same options, for work that has to be finished after their stop.
    pub(crate) fn with_grace(&self) -> Self {
        Self { stop: self.stop.with_grace(), ..self.clone() }
    }

    /// Does `work`, and meanwhile calls `heartbeat` on another thread, if anyone listens to progress.
    pub(crate) fn with_heartbeat<T>(&self, heartbeat: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
        if self.on_progress.is_none() {
            return work();
        }
        std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    heartbeat();
                }
            });
            work()
        })
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(listener) = &self.on_progress {
            listener(&progress);
        }
    }

    pub(crate) fn warn(&self, message: impl fmt::Display) {
        self.advise(message, None);
    }

    /// Warns, and names what would help.
    pub(crate) fn advise(&self, message: impl fmt::Display, remedy: Option<Remedy>) {
        let warning = Warning { message: message.to_string(), remedy };
        if let Some(listener) = &self.on_warning {
            listener(&warning);
        }
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("RunOptions");
        fields.field("engine", &self.engine).field("simd", &self.simd).field("threads", &self.threads.count());
        fields.field("stop", &self.stop).finish_non_exhaustive()
    }
}

/// Something that the user should know, although the work goes on. It displays as text that is safe in a terminal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// What is amiss.
    pub message: String,
    /// What would help, if that is known.
    pub remedy: Option<Remedy>,
}

impl Warning {
    /// The message, with its remedy in a front end's own words.
    pub fn describe(&self, word_remedy: impl FnOnce(&Remedy) -> String) -> String {
        self.remedy
            .as_ref()
            .map_or_else(|| self.message.clone(), |remedy| with_advice(&self.message, &word_remedy(remedy)))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Remedy::to_string))
    }
}
