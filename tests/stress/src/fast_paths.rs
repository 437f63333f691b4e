//! Compares the fast paths of decoding and lowering with the general code. Only debug builds can turn them off.

use std::sync::Arc;

use fastrand::Rng;
use spvx::reflect::ConstantValue;
use spvx_glsl::Version;
use spvx_ir::{Binary, Limits, Module, Result, Suspicion};
use spvx_lower::target::Options;

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Glsl(Version),
    Hlsl(u8),
}

pub const TARGETS: [Target; 7] = [
    Target::Glsl(Version::Vulkan),
    Target::Glsl(Version::Desktop(330)),
    Target::Glsl(Version::Es(310)),
    Target::Glsl(Version::Es(100)),
    Target::Hlsl(68),
    Target::Hlsl(50),
    Target::Hlsl(30),
];

/// The source of the first entry point, if there is one and its slots can be assigned.
fn translate(binary: Binary, target: Target) -> Result<Option<String>> {
    let module = &mut Module::decode(&Arc::new(binary))?;
    let Some(entry) = module.entry_points.first().cloned() else { return Ok(None) };
    let (options, buffers) = (&Options::default(), &mut Default::default());
    let mut program = match target {
        Target::Glsl(version) => spvx_glsl::lower(module, entry, version, options, None)?,
        Target::Hlsl(model) => spvx_hlsl::lower(module, entry, model, options, None)?,
    };
    if spvx_lower::slots::assign(&mut [&mut program], &Default::default()).is_err() {
        return Ok(None);
    }
    let output = match target {
        Target::Glsl(version) => spvx_glsl::print(module, program, version, options, buffers)?,
        Target::Hlsl(model) => spvx_hlsl::print(module, program, model, options, buffers)?,
    };
    Ok(Some(output.source))
}

/// Both ways have to give the same source, or both to refuse. Of several faults, they may name different ones.
pub fn difference(bytes: &[u8], target: Target) -> Option<String> {
    let read = || Binary::from_bytes(bytes, Limits::DEFAULT).ok();
    let suspicion = Module::decode(&Arc::new(read()?)).map_or(Suspicion::Any, |module| module.suspicion);
    let repair = (suspicion != Suspicion::Any).then(|| spvx::repair(bytes, &spvx::RepairOptions::new()).ok()).flatten();
    let is_ruled_out = |change: &&spvx::Change| suspicion == Suspicion::None || change.code() != "interface-list";
    if let Some(change) = repair.iter().flat_map(|repair| repair.changes()).find(is_ruled_out) {
        return Some(format!("the decoder rules such a fault out, but {change}"));
    }
    if let Some(difference) = difference_of_copies(bytes, target) {
        return Some(difference);
    }
    let [fast, slow] = [read()?, read()?.without_fast_paths()].map(|binary| translate(binary, target));
    let differs = fast.as_ref().ok() != slow.as_ref().ok();
    let show =
        |result: Result<Option<String>>| result.map_or_else(|error| error.to_string(), Option::unwrap_or_default);
    differs.then(|| format!("on {target:?}, the fast paths give\n{}\nand the general code\n{}", show(fast), show(slow)))
}

/// A parsed module copies an entry point out, and fixes its constants in place. That has to give the source that
/// decoding it again gives.
fn difference_of_copies(bytes: &[u8], target: Target) -> Option<String> {
    let module = spvx::Module::parse(bytes).ok()?;
    let all = module.reflect().ok()?;
    let (mut edits, mut values) = (spvx::Edits::new(), Vec::new());
    // A variant has one value for each id, which constants of different types cannot share. Some other ids stay open too.
    let constants = all.specialization_constants();
    let is_mixed = |id, scalar| constants.iter().any(|other| other.spec_id() == id && other.scalar() != scalar);
    for constant in constants.iter().filter(|own| own.spec_id() % 3 != 2 && !is_mixed(own.spec_id(), own.scalar())) {
        // Another value than the default shows where the default has stayed.
        let value = match constant.default() {
            ConstantValue::Bool(default) => ConstantValue::Bool(!default),
            ConstantValue::Int(default) => ConstantValue::Int(default ^ 2),
            ConstantValue::Uint(default) => ConstantValue::Uint(default ^ 2),
            ConstantValue::Float(default) => ConstantValue::Float(0.5 - default / 2.0),
            other => other,
        };
        edits.fix_constant(constant.id(), value);
        values.push((constant.spec_id(), value));
    }
    let target = match target {
        Target::Glsl(Version::Desktop(number)) => format!("glsl{number}"),
        Target::Glsl(Version::Es(number) | Version::Web(number)) => format!("essl{number}"),
        Target::Glsl(Version::Vulkan) => "vulkan".into(),
        Target::Hlsl(model) => format!("hlsl{model}"),
    };
    let source = |result: std::result::Result<spvx::Translation, _>| result.ok().map(spvx::Translation::into_source);
    module.entry_points().take(4).find_map(|entry| {
        let options = spvx::Options::new(target.parse().expect("it is a target"));
        let options = options.with_entry_point(entry.name()).with_stage(entry.stage());
        let excerpt =
            (module.entry_points().len() > 1).then(|| [module.translate(&options), spvx::translate(bytes, &options)]);
        // An edit has to suit every entry point, and a variant only its own.
        let edited = (!values.is_empty()).then(|| module.edit(&edits)).filter(|own| own.is_ok() || excerpt.is_none());
        let variant = edited.map(|edited| {
            [module.translate_variant(&options, &values), edited.and_then(|own| own.translate(&options))]
        });
        let [fast, slow] = excerpt.into_iter().chain(variant).map(|pair| pair.map(source)).find(|[a, b]| a != b)?;
        let [fast, slow] = [fast, slow].map(Option::unwrap_or_default);
        Some(format!("on {target}, a copy of {entry} gives\n{fast}\nand decoding it again\n{slow}"))
    })
}

pub fn check(bytes: &[u8], random: &mut Rng) {
    if let Some(difference) = difference(bytes, TARGETS[random.usize(..TARGETS.len())]) {
        panic!("{difference}");
    }
}
