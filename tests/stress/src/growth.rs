//! Compares the time and the memory that some work takes on two sizes of a module.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use spvx::{Approximation, Binding, BindingMap, BindingRule, CrossOption, Edits, Module, Options, Translation};
use spvx_stress::repeat::{self, Layout};
use spvx_stress::{memory_allowance, read_modules, shapes};

use crate::profile::callgrind;

#[derive(clap::Args)]
pub struct Arguments {
    /// Comma-separated: targets, cross, link, link-all, check, reflect, inspect, repair, entry-points, bindings, map-entries, rules, edit, variant, or all
    /// [default: glsl450, hlsl60, and what the shape is made to strain]
    #[arg(long, value_delimiter = ',')]
    work: Vec<String>,
    /// Only the shapes whose names contain this
    #[arg(long, default_value = "")]
    only: String,
    /// The smaller size of each shape
    #[arg(long, default_value_t = 1500)]
    size: usize,
    /// How many pairs of runs the median is taken from
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// In place of the time, counts the processor's instructions in one run, with Valgrind's Callgrind
    #[arg(long)]
    instructions: bool,
    /// In place of the built-in shapes, repeats the entry function's body of each module in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "folders")]
    repeat: Option<PathBuf>,
    /// Also writes the modules to this folder, for a profiler
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// A folder of small modules and one of large ones, in the same order [default: the built-in shapes]
    #[arg(num_args = 2)]
    folders: Vec<PathBuf>,
}

/// What `--work all` stands for: each subcommand, and a target of each kind.
const ALL_WORK: &str =
    "reflect,inspect,repair,check,link,cross,vulkan,glsl450,glsl330,glsl120,essl300,essl100,hlsl60,hlsl50,hlsl30";

pub fn run(Arguments { work, only, size, runs, instructions, repeat, keep, folders }: &Arguments) -> Result<()> {
    let (meter, runs) = if *instructions { (count_instructions as Meter, 1) } else { (time as Meter, *runs) };
    let [amount, ratio] = if *instructions { ["large: M", "count"] } else { ["large: ms", "time"] };
    println!(
        "{:>10} {:>8} {:>8} {:>10} {:>10}  work, module, outcome",
        amount, ratio, "memory", "large: MB", "allowed"
    );
    let compare_all = |name: &str, modules: [&[u8]; 2], strained: &[&str]| {
        keep.iter().try_for_each(|folder| write_pair(folder, name, modules))?;
        let usual = ["glsl450", "hlsl60"].iter().chain(strained).copied().filter(|_| work.is_empty());
        work.iter()
            .flat_map(|work| if work == "all" { ALL_WORK } else { work }.split(','))
            .chain(usual)
            .try_for_each(|work| compare(work, name, modules, meter, runs.into()))
    };
    if let [small, large] = &folders[..] {
        let mut pairs = read_modules(small)?.into_iter().zip(read_modules(large)?);
        return pairs.try_for_each(|((_, small), (name, large))| compare_all(&name, [&small, &large], &[]));
    }
    if let Some(folder) = repeat {
        for (path, bytes) in &read_modules(folder)? {
            let Some(body_size) = repeat::body_size(bytes) else { continue };
            let copies = size.div_ceil(body_size) as u32;
            for layout in Layout::ALL {
                let name = format!("{}-{layout:?}", stem(path)).to_lowercase();
                if name.contains(only)
                    && let [Some(small), Some(large)] = [copies, 10 * copies].map(|n| repeat::body(bytes, n, layout))
                {
                    compare_all(&name, [&small, &large], &[])?;
                }
            }
        }
        return Ok(());
    }
    let mut chosen = shapes::ALL.iter().filter(|shape| shape.name.contains(only));
    chosen
        .try_for_each(|shape| compare_all(shape.name, [&shape.module(*size), &shape.module(10 * size)], shape.strains))
}

fn stem(path: &str) -> std::path::Display<'_> {
    Path::new(Path::new(path).file_stem().unwrap_or_default()).display()
}

fn write_pair(folder: &Path, name: &str, [small, large]: [&[u8]; 2]) -> Result<()> {
    for (size, bytes) in [("small", small), ("large", large)] {
        fs::create_dir_all(folder.join(size))?;
        fs::write(folder.join(size).join(format!("{}.spv", name.replace('/', "-"))), bytes)?;
    }
    Ok(())
}

struct Cost {
    /// Milliseconds, or millions of instructions.
    effort: f64,
    memory: f64,
    outcome: String,
}

type Meter = fn(&str, &[u8]) -> Result<Cost>;

fn time(work: &str, bytes: &[u8]) -> Result<Cost> {
    run_once(&mut Command::new(std::env::current_exe()?), work, bytes)
}

fn count_instructions(work: &str, bytes: &[u8]) -> Result<Cost> {
    let profile = tempfile::NamedTempFile::new()?;
    let cost = run_once(&mut callgrind(profile.path())?, work, bytes)?;
    let text = fs::read_to_string(profile)?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals: ")).context("the profile has no total")?;
    Ok(Cost { effort: total.parse::<f64>()? / 1e6, ..cost })
}

/// Each run is a process of its own, since the allocator would otherwise hand warm pages to a small module and new ones
/// to a large one.
fn run_once(this_program: &mut Command, work: &str, bytes: &[u8]) -> Result<Cost> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes)?;
    this_program.args(["once", work]).arg(file.path()).stderr(Stdio::inherit());
    let output =
        this_program.output().with_context(|| format!("cannot start {}", this_program.get_program().display()));
    let text = String::from_utf8(output?.stdout)?;
    let [time, memory, outcome] = text.split_whitespace().collect::<Vec<_>>()[..] else { bail!("{work} has crashed") };
    Ok(Cost { effort: time.parse::<f64>()? * 1e3, memory: memory.parse()?, outcome: outcome.into() })
}

/// Prints the median pair of runs. The two sizes take turns, so that a busy moment of the machine slows both.
fn compare(work: &str, name: &str, [small, large]: [&[u8]; 2], meter: Meter, runs: usize) -> Result<()> {
    let allowed = memory_allowance(large.len()) as f64;
    let mut pairs = (0..runs).map(|_| Ok((meter(work, small)?, meter(work, large)?))).collect::<Result<Vec<_>>>()?;
    let ratio = |(small, large): &(Cost, Cost)| large.effort / small.effort;
    pairs.sort_by(|one, other| ratio(one).total_cmp(&ratio(other)));
    let median @ (small, large) = &pairs[runs / 2];
    // A refusal takes other work than a translation, so such a ratio says nothing about growth.
    let change = if small.outcome == large.outcome { String::new() } else { format!(" (small: {})", small.outcome) };
    println!(
        "{:>10.2} {:>7.1}x {:>7.1}x {:>10.1} {:>10.1}  {work}, {name}, {}{change}",
        large.effort,
        ratio(median),
        large.memory / small.memory,
        large.memory / 1e6,
        allowed / 1e6,
        large.outcome
    );
    Ok(())
}

/// Reads all of a translation, as an engine does.
pub fn read(translation: Translation) {
    black_box((translation.source(), translation.diagnostics(), translation.manifest()));
}

pub fn perform(work: &str, bytes: &[u8]) -> Result<(), spvx::Error> {
    let for_target = |target: &str| Options::new(target.parse().expect("the work is a target"));
    let options = |target: &str| for_target(target).with_entry_point("main").with_allowed(Approximation::All);
    let with_map = |map| spvx::translate(bytes, &options("hlsl60").with_binding_map(map)).map(read);
    let module = || Module::parse(bytes);
    match work {
        "reflect" => module()?.reflect().map(drop),
        "inspect" => module()?.inspect(&for_target("glsl450")).map(|found| drop((found.to_text(), found.to_html("")))),
        "link" => {
            let module = module()?;
            let link = |target| spvx::link(module.entry_points().take(1), &options(target)).map(drop);
            link("hlsl60").and(link("glsl330"))
        }
        "link-all" => spvx::link(module()?.entry_points(), &options("hlsl60")).map(drop),
        "check" => module()?.check(&options("hlsl50")).map(drop),
        "repair" => spvx::repair(bytes, &spvx::RepairOptions::new().with_reorder(true)).map(drop),
        "cross" => spvx::translate(bytes, &options("glsl450").with_cross_option(CrossOption::Interface)).map(read),
        "entry-points" => {
            let module = module()?;
            let mut all = module.entry_points().map(|entry| for_target("glsl450").with_entry_point(entry.name()));
            all.try_for_each(|options| module.translate(&options).map(read))
        }
        "bindings" => {
            let map = BindingMap::from_resources(spvx::translate(bytes, &options("hlsl60"))?.manifest().resources());
            with_map(map)
        }
        "map-entries" => {
            let entries = (0..bytes.len() as u32 / 100).map(|slot| Binding::descriptor(7, slot, slot));
            with_map(entries.fold(BindingMap::new(), BindingMap::with_binding))
        }
        "rules" => {
            let sets = 0..bytes.len() as u32 / 100;
            with_map(sets.fold(BindingMap::new(), |map, set| map.with_rule(BindingRule::shift(1).for_set(set))))
        }
        "edit" => {
            let (module, mut edits) = (module()?, Edits::new());
            for constant in module.reflect()?.specialization_constants() {
                edits.fix_constant(constant.id(), constant.default());
            }
            module.edit(&edits)?.translate(&options("glsl450")).map(read)
        }
        "variant" => {
            let module = module()?;
            let all = module.reflect()?;
            let values: Vec<_> =
                all.specialization_constants().iter().map(|own| (own.spec_id(), own.default())).collect();
            module.translate_variant(&options("glsl450"), &values).map(read)
        }
        target => spvx::translate(bytes, &options(target)).map(read),
    }
}
