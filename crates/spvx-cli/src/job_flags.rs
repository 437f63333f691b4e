//! The flag that says how many threads may work.

use std::num::NonZeroUsize;
use std::{io, thread};

use crate::messages::{Failure, cannot};

/// The stack size of each worker thread: as much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct JobFlags {
    /// Use at most N threads, and not one for each core
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobFlags {
    /// Sets up the threads that parallel iterators run on, for that many `pieces` of work if their number is known. The
    /// calling thread is one of them.
    pub fn start_threads(&self, pieces: Option<usize>) -> Result<(), Failure> {
        // More threads than cores would only wait.
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = self.jobs.unwrap_or(cores).min(cores).get().min(pieces.unwrap_or(usize::MAX)).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).use_current_thread();
        pool.build_global().map_err(io::Error::other).map_err(cannot("start", "the threads"))
    }
}
