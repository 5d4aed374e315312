//! Small helps for work on several threads.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Locks a mutex even if a thread panicked in it: that panic is reported where the thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The number of cores that this process may use.
pub fn cores() -> usize {
    // Finding out reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
