//! Helpers for multithreaded code.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Locks a mutex even if it is poisoned. The panic that poisoned it is reported where its thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the number of cores that this process may use.
pub fn cores() -> usize {
    // Cached, because the standard library reads several files to find out.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
