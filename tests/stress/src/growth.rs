//! Compares the time and the memory that some work takes on two sizes of a module.

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use spvx::{Approximation, BindingMap, BindingRule, CrossOption, Edits, Module, Options, Translation};
use spvx_stress::{memory_allowance, read_modules, shapes};

#[derive(clap::Args)]
pub struct Arguments {
    /// Comma-separated: targets, cross, link, link-all, check, reflect, inspect, repair, entry-points, bindings, rules, edit or variant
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
    /// A folder of small modules and one of large ones, in the same order [default: the built-in shapes]
    #[arg(num_args = 2)]
    folders: Vec<PathBuf>,
}

pub fn run(Arguments { work, only, size, runs, folders }: &Arguments) -> Result<()> {
    println!(
        "{:>10} {:>8} {:>8} {:>10} {:>10}  work, module, outcome",
        "large: ms", "time", "memory", "large: MB", "allowed"
    );
    let compare_all = |name: &str, modules: [&[u8]; 2], strained: &[&str]| {
        let usual = ["glsl450", "hlsl60"].iter().chain(strained).copied().filter(|_| work.is_empty());
        work.iter().map(String::as_str).chain(usual).try_for_each(|work| compare(work, name, modules, (*runs).into()))
    };
    if let [small, large] = &folders[..] {
        let mut pairs = read_modules(small)?.into_iter().zip(read_modules(large)?);
        return pairs.try_for_each(|((_, small), (name, large))| compare_all(&name, [&small, &large], &[]));
    }
    let mut chosen = shapes::ALL.iter().filter(|shape| shape.name.contains(only));
    chosen
        .try_for_each(|shape| compare_all(shape.name, [&shape.module(*size), &shape.module(10 * size)], shape.strains))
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
fn compare(work: &str, name: &str, [small, large]: [&[u8]; 2], runs: usize) -> Result<()> {
    let pair = |_| Ok((measure(work, small)?, measure(work, large)?));
    let mut pairs = (0..runs).map(pair).collect::<Result<Vec<_>>>()?;
    pairs.sort_by(|(small_a, a), (small_b, b)| (a.0 / small_a.0).total_cmp(&(b.0 / small_b.0)));
    let ((small_time, small_memory, _), (time, memory, outcome)) = pairs.swap_remove(runs / 2);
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
            with_map(BindingMap::from_resources(spvx::translate(bytes, &options("hlsl60"))?.manifest().resources()))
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
