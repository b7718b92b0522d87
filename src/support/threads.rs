//! Thread pools, and locks between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Error, Result};

pub(crate) const MAX_THREADS: usize = 1_024;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}

/// How many threads it takes to encode the rows of so many workers.
pub(crate) fn encoders_for(workers: usize) -> usize {
    workers.div_ceil(8)
}

pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::system(format_args!("cannot start {threads} threads"), cause))
}

/// Takes the lock even if a thread has panicked with it, as that panic is reported where the thread is joined.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
