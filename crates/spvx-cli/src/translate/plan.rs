//! Pairs each module with its translations and their outputs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use spvx::{Stage, Target};

use super::Arguments;
use crate::entry_flags::EntryFlags;
use crate::input::{Input, without_spv};
use crate::messages::{Failure, guarded, misuse};
use crate::output::{Claims, Output, Seal};
use crate::search::{Found, Search};

/// The most characters that are kept of an entry point's name, so that a file's name is not too long.
const MAX_NAME_CHARACTERS: usize = 100;

/// All that is made of one module.
pub struct Job<'a> {
    pub input: &'a Input,
    pub parts: Vec<Part>,
}

/// One entry point for one target.
pub struct Part {
    pub target: Target,
    pub entry: EntryFlags,
    pub source: Output,
    pub manifest: Option<Output>,
}

/// One job for each module, or what is wrong with the command line.
pub fn plan<'a>(arguments: &Arguments, search: &'a Search) -> Result<Vec<Job<'a>>, Failure> {
    let modules = &search.modules;
    let plurals = [
        (search.has_folder && !modules.is_empty(), "a folder's modules"),
        (modules.len() > 1, "several inputs"),
        (arguments.targets.is_plural(), "several targets"),
        (arguments.all_entry_points, "several entry points"),
    ];
    match plurals.iter().find(|(is_given, _)| *is_given) {
        Some((_, what)) if arguments.out_dir.is_none() => return Err(misuse(&format!("{what} need --out-dir"))),
        Some((_, what)) if arguments.manifest.is_some() => {
            return Err(misuse(&format!("--manifest describes one translation, but there are {what}")));
        }
        _ => {}
    }
    let jobs: Vec<_> = modules.par_iter().map(|module| job(arguments, module)).collect();
    let jobs = jobs.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut claims =
        Claims::new(jobs.iter().map(|job| job.input)).with_binding_map(arguments.translation.port.binding_map());
    for (job, part) in jobs.iter().flat_map(|job| job.parts.iter().map(move |part| (job, part))) {
        claims.claim(&part.source, &format!("the translation of {}", job.input))?;
        part.manifest.iter().try_for_each(|output| claims.claim(output, "the manifest"))?;
    }
    Ok(jobs)
}

fn job<'a>(arguments: &Arguments, module: &'a Found) -> Result<Job<'a>, Failure> {
    let mut parts = Vec::new();
    for (entry, infix) in entry_points(arguments, &module.input) {
        for target in arguments.targets.iter() {
            let source = match &arguments.out_dir {
                Some(folder) => {
                    let folder = arguments.targets.folder(folder, target);
                    let name = output_name(&module.name, &format!("{infix}{}", target.file_extension()));
                    let nameless = || misuse(&format!("{} has no file name for --out-dir to use", module.input));
                    Output::picked(&folder.join(name.ok_or_else(nameless)?), Seal::Source)
                }
                None => Output::or_stdout(arguments.output.as_deref()),
            };
            let manifest = arguments.manifest.as_deref().map(Output::new);
            parts.push(Part { target, entry: entry.clone(), source, manifest });
        }
    }
    Ok(Job { input: &module.input, parts })
}

/// The flags that choose each entry point to translate, with the part of its file's name that tells it from the others.
fn entry_points(arguments: &Arguments, input: &Input) -> Vec<(EntryFlags, String)> {
    let list = || {
        let module = input.read_module(arguments.limits.get())?;
        let mut taken = HashSet::new();
        let all = module.entry_points().map(|entry| (entry, infix(entry.name(), entry.stage(), &mut taken)));
        let chosen = all.filter(|(entry, _)| module.entry_points().len() > 1 && arguments.entry.admits(entry));
        Ok(chosen.map(|(entry, infix)| (EntryFlags::choosing(&entry), infix)).collect::<Vec<_>>())
    };
    // A pipe cannot be read twice. Whatever fails here fails again, and is reported, when the job runs.
    let can_list = arguments.all_entry_points && input.path().is_some_and(Path::is_file);
    let listed = can_list.then(|| guarded(input, list).ok()).flatten().filter(|listed| !listed.is_empty());
    listed.unwrap_or_else(|| vec![(arguments.entry.clone(), String::new())])
}

/// The `NAME.STAGE.` in an entry point's file name. It is safe in a path, and unique even where case is ignored.
fn infix(name: &str, stage: Stage, taken: &mut HashSet<String>) -> String {
    let plain = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let name: String = name.chars().take(MAX_NAME_CHARACTERS).map(plain).collect();
    let infix = format!("{name}.{stage}.");
    let infix =
        if taken.contains(&infix.to_lowercase()) { format!("{name}-{}.{stage}.", taken.len() + 1) } else { infix };
    taken.insert(infix.to_lowercase());
    infix
}

/// `name` with `extension` in place of `.spv`. No other extension is dropped, so `sky.vert` and `sky.frag` stay apart.
fn output_name(name: &Path, extension: &str) -> Option<PathBuf> {
    Some(name.with_file_name(without_spv(name)?).with_added_extension(extension))
}
