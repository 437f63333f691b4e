//! Counts calls to the system allocator, from Rust and C++ alike, by standing in front of glibc's `malloc`.
//!
//! Counting has a run of its own. In the timed runs, all that is left of it is a branch that is never taken.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

static COUNTING: AtomicBool = AtomicBool::new(false);
static COUNT: AtomicU64 = AtomicU64::new(0);

/// The allocations and reallocations that `work` makes, or `None` without glibc.
pub fn count<T>(work: impl FnOnce() -> T) -> Option<u64> {
    COUNTING.store(true, Relaxed);
    work();
    COUNTING.store(false, Relaxed);
    cfg!(all(target_os = "linux", target_env = "gnu")).then_some(COUNT.swap(0, Relaxed))
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_void;

    use super::{COUNT, COUNTING, Relaxed};

    macro_rules! interpose {
        ($name:ident($($parameter:ident: $ty:ty),*) => $original:ident) => {
            unsafe extern "C" {
                fn $original($($parameter: $ty),*) -> *mut c_void;
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($parameter: $ty),*) -> *mut c_void {
                if COUNTING.load(Relaxed) {
                    COUNT.fetch_add(1, Relaxed);
                }
                // SAFETY: the caller keeps the contract, which is the original's.
                unsafe { $original($($parameter),*) }
            }
        };
    }

    interpose!(malloc(size: usize) => __libc_malloc);
    interpose!(calloc(count: usize, size: usize) => __libc_calloc);
    interpose!(realloc(block: *mut c_void, size: usize) => __libc_realloc);
}
