//! The pool of threads, and locks between threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Error, Result};

pub(crate) const MAX_THREADS: usize = 1_024;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}

/// A number of threads, whose pool is made when it is first needed. Clones share that.
#[derive(Clone, Debug, Default)]
pub(super) struct Threads {
    /// `None` for all cores.
    count: Option<usize>,
    pool: Arc<Mutex<Option<Arc<ThreadPool>>>>,
}

impl Threads {
    pub(super) fn new(count: usize) -> Self {
        Self { count: Some(count.clamp(1, MAX_THREADS)), ..Self::default() }
    }

    pub(super) fn count(&self) -> usize {
        self.count.unwrap_or_else(all_cores)
    }

    /// The pool, for the caller alone. While other work has it, this makes another, as that work may keep all its threads for
    /// minutes, or be waiting for the caller.
    pub(super) fn pool(&self) -> Result<Arc<ThreadPool>> {
        let mut pool = locked(&self.pool);
        if let Some(idle) = pool.as_ref().filter(|pool| Arc::strong_count(pool) == 1) {
            return Ok(idle.clone());
        }
        let count = self.count();
        let built = ThreadPoolBuilder::new().num_threads(count).build();
        let built = built.map_err(|cause| Error::system(format_args!("cannot start {count} threads"), cause))?;
        Ok(pool.insert(built.into()).clone())
    }
}

/// Takes the lock even if a thread has panicked with it, as that panic is reported where the thread is joined.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_is_used_again_but_never_by_two_at_once() {
        let threads = Threads::new(1);
        let thread_of = |pool: &ThreadPool| pool.install(|| std::thread::current().id());
        let first = thread_of(&threads.pool().unwrap());
        let held = threads.clone().pool().unwrap();
        assert_eq!(thread_of(&held), first);
        assert_ne!(thread_of(&threads.pool().unwrap()), first);
    }
}
