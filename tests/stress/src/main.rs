//! Runs that are too long, or too dependent on the machine, for the tests. `docs/performance.md` has their results.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, panic, thread};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use fastrand::Rng;
use peak_alloc::PeakAlloc;
use spvx::{Module, Options};
use spvx_stress::{STACK_BYTES, damage, exercise, memory_allowance, on_small_stack, read_modules, shapes};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_MEMORY: usize = 1 << 30;
const RUNS: usize = 15;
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
    Growth {
        /// Comma-separated: targets, reflect, inspect, link or repair
        #[arg(long, value_delimiter = ',', default_value = "glsl450,hlsl60")]
        work: Vec<String>,
        /// Only the shapes whose names contain this
        #[arg(long, default_value = "")]
        only: String,
        /// A folder of small modules and one of large ones, in the same order [default: the built-in shapes]
        #[arg(num_args = 2)]
        folders: Vec<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Run::parse() {
        Run::Once { work, module } => {
            let (bytes, smallest) = (fs::read(module)?, shapes::module("chain", 1));
            let measure = || {
                drop(perform(&work, &smallest));
                cost(|| perform(&work, &bytes))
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
        Run::Growth { work, only, folders } => {
            let built_in = |size| {
                shapes::ALL
                    .iter()
                    .filter(|shape| shape.name.contains(&only))
                    .map(|shape| (shape.name.to_owned(), shape.module(size)))
                    .collect()
            };
            let (small, large) = match &folders[..] {
                [small, large] => (read_modules(small)?, read_modules(large)?),
                _ => (built_in(1500), built_in(15_000)),
            };
            println!(
                "{:>10} {:>8} {:>8} {:>10} {:>10}  work, module, outcome",
                "large: ms", "time", "memory", "large: MB", "allowed"
            );
            for ((_, small), (name, large)) in small.iter().zip(&large) {
                work.iter().try_for_each(|work| compare(work, name, small, large))?;
            }
            Ok(())
        }
    }
}

/// The time and the most memory that `work` takes, beyond what was in use before.
fn cost<T>(work: impl FnOnce() -> T) -> (T, Duration, usize) {
    MEMORY.reset_peak_usage();
    let (before, start) = (MEMORY.current_usage(), Instant::now());
    (work(), start.elapsed(), MEMORY.peak_usage().saturating_sub(before))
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

/// The time, the memory and the outcome. Each run is a process of its own, since the allocator would otherwise hand
/// warm pages to a small module and new ones to a large one.
fn measure(work: &str, bytes: &[u8]) -> Result<(f64, f64, String)> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes)?;
    let output = Command::new(std::env::current_exe()?)
        .args(["once", work])
        .arg(file.path())
        .stderr(Stdio::inherit())
        .output()?;
    let text = String::from_utf8(output.stdout)?;
    let [time, memory, outcome] = text.split_whitespace().collect::<Vec<_>>()[..] else { bail!("{work} has crashed") };
    Ok((time.parse()?, memory.parse()?, outcome.into()))
}

/// Prints the median pair of runs. The two sizes take turns, so that a busy moment of the machine slows both.
fn compare(work: &str, name: &str, small: &[u8], large: &[u8]) -> Result<()> {
    let pair = |_| Ok((measure(work, small)?, measure(work, large)?));
    let mut pairs = (0..RUNS).map(pair).collect::<Result<Vec<_>>>()?;
    pairs.sort_by(|(small_a, a), (small_b, b)| (a.0 / small_a.0).total_cmp(&(b.0 / small_b.0)));
    let ((small_time, small_memory, _), (time, memory, outcome)) = pairs.swap_remove(RUNS / 2);
    println!(
        "{:>10.2} {:>7.1}x {:>7.1}x {:>10.1} {:>10.1}  {work}, {name}, {outcome}",
        time * 1e3,
        time / small_time,
        memory / small_memory,
        memory / 1e6,
        memory_allowance(large.len()) as f64 / 1e6
    );
    Ok(())
}

fn perform(work: &str, bytes: &[u8]) -> Result<(), spvx::Error> {
    let options = |target: &str| Options::new(target.parse().expect("the work is a target")).with_entry_point("main");
    match work {
        "reflect" => Module::parse(bytes)?.reflect().map(drop),
        "inspect" => Module::parse(bytes)?
            .inspect(&Options::new("glsl450".parse().expect("it is a target")))
            .map(|found| drop((found.to_text(), found.to_html("")))),
        "link" => spvx::link(Module::parse(bytes)?.entry_points().take(1), &options("glsl330")).map(drop),
        "repair" => spvx::repair(bytes, &spvx::RepairOptions::new().with_reorder(true)).map(drop),
        target => spvx::translate(bytes, &options(target)).map(drop),
    }
}
