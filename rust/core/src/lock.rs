use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, also after a panic: losing a user's voxels over one would be worse.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
