//! Entry points, with what each uses.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use spirv::{BuiltIn, Decoration, Op};
use spvx_analysis::calls;
use spvx_analysis::footprint::Footprints;
use spvx_analysis::references::{Budget, Doubt, References};
use spvx_analysis::samplers::{self, Purpose};
use spvx_ir::{Function, TypeDef, Value};

use super::data::data;
use super::{Annotation, Count, EntryPointId, Source, VariableId, constants};
use crate::Stage;

data! {
    /// One of the shaders in a module.
    pub struct EntryPoint {
        /// Its handle.
        id: EntryPointId,
        /// Its name.
        name: String => &str,
        /// Its stage.
        stage: Stage,
        /// Its execution modes.
        execution_modes: Vec<Annotation> => &[Annotation],
        /// From the `WorkgroupSize` built-in, or else from the execution mode.
        workgroup_size: Option<[Count; 3]>,
        /// Whether the module has that built-in, which overrides the execution mode.
        has_workgroup_size_built_in: bool,
        /// The variables that it lists, whether or not it uses them.
        interface: Vec<VariableId> => &[VariableId],
        /// The variables that it uses statically: an instruction that it reaches names them.
        uses: Vec<VariableId> => &[VariableId],
        /// Which separate image it samples with which sampler, in the order of first use.
        sampler_pairs: Vec<SamplerPair> => &[SamplerPair],
    }

    /// A separate image and the sampler that it is used with.
    #[derive(Copy, Eq, Hash)]
    pub struct SamplerPair {
        /// The image, or the array of images.
        image: VariableId,
        /// The sampler, or the array of samplers.
        sampler: VariableId,
        /// Which element of an array of samplers, if that is a constant.
        sampler_element: Option<u32>,
        /// Whether it compares depth. A pair that is used in both ways is listed twice.
        is_comparison: bool,
    }
}

pub(super) fn has_workgroup_size_built_in(source: &Source<'_>) -> bool {
    const DECORATION: [u32; 2] = [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
    source.instructions().any(|raw| raw.is(Op::Decorate) && raw.operands.get(1..) == Some(&DECORATION))
}

pub(super) fn describe(
    source: &Source<'_>,
    id: EntryPointId,
    references: &References,
    footprints: &Footprints,
    has_workgroup_size_built_in: bool,
    budget: &mut Budget<'_>,
) -> EntryPoint {
    let (module, entry) = (source.module, &source.module.entry_points[id.0]);
    let modes = entry.modes.iter().filter_map(|mode| source.annotation(module.binary.instruction(mode.offset).ok()?));
    let functions = calls::reached(module, entry.function);
    budget.spend(functions.iter().map(|&function| 1 + module.uncommon(function).len()).sum());
    let uses = references.variables(source.function_id(entry), Doubt::Count, budget);
    EntryPoint {
        id,
        name: module.text(entry.name).into(),
        stage: Stage::from_ir(entry.stage),
        execution_modes: modes.collect(),
        workgroup_size: entry.workgroup_size.map(|size| size.map(|value| constants::count(module, value))),
        has_workgroup_size_built_in,
        interface: source.interface(entry).map(VariableId).collect(),
        uses: uses.into_iter().map(VariableId).collect(),
        sampler_pairs: sampler_pairs(module, &functions, footprints),
    }
}

fn sampler_pairs(module: &spvx_ir::Module, functions: &[Function], footprints: &Footprints) -> Vec<SamplerPair> {
    // A handle that went through a local variable or a phi may stand for several variables.
    let variables = |handle: Value, samplers: bool| {
        let suits = move |&variable: &Value| match module.types.get(module.types.innermost(module.pointee(variable))) {
            TypeDef::Sampler => samplers,
            TypeDef::Image(_) | TypeDef::SampledImage(_) => !samplers,
            _ => true,
        };
        footprints.origins(handle).filter(suits).filter_map(|variable| module.result_id(variable)).map(VariableId)
    };
    let mut found = IndexSet::<SamplerPair, FxBuildHasher>::default();
    for pair in samplers::pairs(module, functions) {
        let Some(used) = pair.sampler else { continue };
        let (sampler_element, is_comparison) = (used.element, pair.purpose == Purpose::Compare);
        for image in variables(pair.image, false) {
            let pair = |sampler| SamplerPair { image, sampler, sampler_element, is_comparison };
            found.extend(variables(used.variable, true).map(pair));
        }
    }
    found.into_iter().collect()
}
