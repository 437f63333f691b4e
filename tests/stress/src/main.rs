//! Runs that are too long, or too dependent on the machine, for the tests. `docs/performance.md` has their results.

mod growth;
mod profile;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, panic, thread};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use cpu_time::ThreadTime;
use fastrand::Rng;
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use spvx::Module;
use spvx_stress::{STACK_BYTES, damage, exercise, on_small_stack, read_modules, shapes};

use crate::growth::perform;

#[global_allocator]
static MEMORY: PeakMemAlloc<std::alloc::System> = PeakMemAlloc::system();

const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_MEMORY: usize = 1 << 30;
const FINDINGS: &str = "target/findings";

#[derive(Parser)]
#[command(bin_name = "cargo xtask stress", about = None)]
enum Run {
    /// Prints the seconds and the bytes that some work on one module takes, and its outcome
    #[command(hide = true)]
    Once { work: String, module: PathBuf },
    /// Damages modules and puts each through everything, within 5 s and 1 GiB
    Damage {
        #[arg(long, default_value_t = 0)]
        first_seed: u64,
        #[arg(long, default_value_t = 100_000)]
        count: u64,
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Compares the time and the memory that two sizes of each shape take
    Growth(growth::Arguments),
    /// Lists the functions in which the first entry points of some modules spend their instructions
    Profile(profile::Arguments),
}

fn main() -> Result<()> {
    match Run::parse() {
        Run::Once { work, module } => {
            let (bytes, smallest) = (fs::read(module)?, shapes::module("chain", 1));
            let measure = || {
                drop(perform(&work, &smallest));
                cost(|| counted_work(&work, &bytes))
            };
            let (outcome, time, memory) = on_small_stack(measure).expect("nothing panics");
            println!(
                "{} {memory} {}",
                time.as_secs_f64(),
                outcome.map_or_else(|error| error.diagnostic().code().to_owned(), |()| "done".into())
            );
            Ok(())
        }
        Run::Damage { first_seed, count, folders } => {
            let modules = folders.iter().map(|folder| read_modules(folder)).collect::<Result<Vec<_>, _>>()?.concat();
            ensure!(!modules.is_empty(), "the folders have no module");
            run_damaged(modules, first_seed..first_seed + count)
        }
        Run::Growth(arguments) => growth::run(&arguments),
        Run::Profile(arguments) => profile::run(&arguments),
    }
}

/// Callgrind finds this by its name.
#[inline(never)]
fn counted_work(work: &str, bytes: &[u8]) -> Result<(), spvx::Error> {
    std::hint::black_box(perform(work, bytes))
}

/// The processor's time and the most memory that `work` takes, beyond what was in use before. On a busy machine, the
/// clock on the wall would count the waits, which a short run escapes and a long one does not.
fn cost<T>(work: impl FnOnce() -> T) -> (T, Duration, usize) {
    MEMORY.reset_peak_memory();
    let start = ThreadTime::now();
    (work(), start.elapsed(), MEMORY.get_peak_memory())
}

fn run_damaged(modules: Vec<(String, Vec<u8>)>, seeds: std::ops::Range<u64>) -> Result<()> {
    let (to_worker, inputs) = mpsc::channel::<(Vec<u8>, Rng)>();
    let (to_watcher, costs) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        for (bytes, mut random) in inputs {
            let work = panic::AssertUnwindSafe(|| exercise::everything(&bytes, &mut random));
            let _ = to_watcher.send(cost(|| panic::catch_unwind(work).is_ok()));
        }
    })?;
    fs::create_dir_all(FINDINGS)?;
    let (mut findings, mut decoded, mut slowest, mut largest) = (0, 0, Duration::ZERO, 0);
    for seed in seeds.clone() {
        let ((name, original), mut random) = (&modules[(seed % modules.len() as u64) as usize], Rng::with_seed(seed));
        let bytes = damage::any(original, &mut random);
        // Written first, so that it is there after an abort.
        let path = Path::new(FINDINGS).join(format!("{seed}.spv"));
        fs::write(&path, &bytes)?;
        to_worker.send((bytes.clone(), random))?;
        let Ok((is_fine, time, memory)) = costs.recv_timeout(MAX_TIME) else {
            bail!("{} hangs, from {name}", path.display())
        };
        (slowest, largest) = (slowest.max(time), largest.max(memory));
        if is_fine && memory <= MAX_MEMORY {
            decoded += u64::from(Module::parse(&bytes).is_ok());
            fs::remove_file(path)?;
        } else {
            findings += 1;
            eprintln!("{} fails, from {name}", path.display());
        }
    }
    println!(
        "{} damaged modules, {decoded} of them decoded; at most {slowest:.2?} and {} MB",
        seeds.count(),
        largest / 1_000_000
    );
    ensure!(findings == 0, "{findings} of them fail");
    Ok(())
}
