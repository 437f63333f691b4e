//! Pairs each input with its outputs, and refuses a command line that would lose a file.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::arguments;
use crate::input::Input;
use crate::output::Output;
use crate::translate::Arguments;

pub struct Job {
    pub input: Input,
    pub source: Output,
    pub manifest: Option<Output>,
}

/// One job for each input, or what is wrong with the command line.
pub fn plan(arguments: &Arguments) -> Result<Vec<Job>, String> {
    if arguments.inputs.len() > 1 && arguments.out_dir.is_none() {
        return Err("several inputs need --out-dir".into());
    }
    if arguments.inputs.len() > 1 && arguments.manifest.is_some() {
        return Err("--manifest describes one translation, but there are several inputs".into());
    }
    let jobs = arguments.inputs.iter().map(|path| job(arguments, Input::new(path))).collect::<Result<Vec<_>, _>>()?;
    check_overwrites(&jobs)?;
    for output in jobs.iter().flat_map(|job| [&job.source].into_iter().chain(&job.manifest)) {
        keep_map(arguments.port.bindings.as_deref(), output);
    }
    Ok(jobs)
}

/// For a command that reads one file and writes one. Exits if that would lose the input.
pub fn only_output(input: &Input, path: Option<&Path>) -> Output {
    let output = path.map_or(Output::Stdout, Output::new);
    keep_inputs(std::slice::from_ref(input), &output);
    output
}

/// Exits if writing `output` would lose an input.
pub fn keep_inputs(inputs: &[Input], output: &Output) {
    if let Some(input) = inputs.iter().find(|input| input.path().is_some_and(|path| is_file(output, path))) {
        arguments::conflict(format!("the output would overwrite the input {input}"));
    }
}

/// Exits if writing `output` would lose the binding map. An earlier manifest is there to be replaced.
pub fn keep_map(map: Option<&Path>, output: &Output) {
    let is_manifest = |path: &Path| {
        let json = std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        json.is_some_and(|json| json.get("resources").is_some())
    };
    if let Some(path) = map.filter(|path| is_file(output, path) && !is_manifest(path)) {
        arguments::conflict(format!("the output would overwrite the binding map {}", path.display()));
    }
}

fn is_file(output: &Output, path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| *output == Output::File(path))
}

fn job(arguments: &Arguments, input: Input) -> Result<Job, String> {
    let source = match (&arguments.out_dir, &arguments.output) {
        (Some(folder), _) => {
            let name = input.path().and_then(|path| output_name(path, arguments.flags.target.file_extension()));
            Output::new(&folder.join(name.ok_or_else(|| format!("{input} has no file name for --out-dir to use"))?))
        }
        (None, Some(path)) => Output::new(path),
        (None, None) => Output::Stdout,
    };
    Ok(Job { input, source, manifest: arguments.manifest.as_deref().map(Output::new) })
}

/// Only `.spv` is dropped, so that `sky.vert` and `sky.frag` stay apart.
fn output_name(input: &Path, extension: &str) -> Option<PathBuf> {
    Some(Path::new(without_spv(input)?).with_added_extension(extension))
}

pub fn without_spv(input: &Path) -> Option<&OsStr> {
    let is_spv = input.extension().is_some_and(|found| found.eq_ignore_ascii_case("spv"));
    if is_spv { input.file_stem() } else { input.file_name() }
}

fn check_overwrites(jobs: &[Job]) -> Result<(), String> {
    let inputs: HashSet<_> = jobs.iter().filter_map(|job| job.input.path()?.canonicalize().ok()).collect();
    let mut writers = HashMap::new();
    for job in jobs {
        let source = (&job.source, format!("the translation of {}", job.input));
        let manifest = job.manifest.as_ref().map(|output| (output, "the manifest".to_owned()));
        for (output, writer) in std::iter::once(source).chain(manifest) {
            match output {
                Output::Stream(_) => continue,
                Output::File(path) if inputs.contains(path) => {
                    return Err(format!("{writer} would overwrite the input {output}"));
                }
                Output::File(_) | Output::Stdout => {}
            }
            if let Some(earlier) = writers.insert(output, writer.clone()) {
                return Err(format!("{earlier} and {writer} would both go to {output}"));
            }
        }
    }
    Ok(())
}
