//! Gives a fragment shader the samples and the coverage that it has on Vulkan.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::dependence::Dependence;
use spvx_ir::{Effects, Global, Memory, Op, Qualifiers, Result, Type, Value};

use crate::builder::{Builder, Step};

/// More than any device has.
const MAX_SAMPLES: i64 = 255;

fn inputs<'a>(b: &'a Builder<'_>) -> impl Iterator<Item = &'a Global> {
    b.ports.iter().filter_map(|&port| b.global(port)).filter(|port| port.class == StorageClass::Input)
}

fn asks_for_sample(input: &Global) -> bool {
    matches!(input.attributes.builtin, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
}

/// A shader that mentions the sample's number or position runs for each sample. A compiler drops a load whose value has
/// no effect, and with it that rate, so such a value gets a use: a `discard` that never happens.
pub(super) fn keep_sample_rate(b: &mut Builder<'_>) -> Result<()> {
    if !inputs(b).any(asks_for_sample) {
        return Ok(());
    }
    b.summarize_calls()?;
    let has_effect = |&inst: &Value| match b.op(inst) {
        op if op.has(Effects::WRITE) => {
            let target = b.arg(inst, 0);
            b.memory(target) == Memory::Shared || b.types.storage_class(b.ty(target)) == Some(StorageClass::Output)
        }
        op => op.has(Effects::DISCARD),
    };
    let dependence = Dependence::compute(b, &b.calls);
    let is_used = dependence
        .behind(b.instructions().filter(has_effect))
        .any(|value| b.global(value).is_some_and(asks_for_sample));
    if !is_used {
        b.prologue(|b| {
            let sample = b.builtin_input(BuiltIn::SampleId, Type::INT);
            let never = b.compare(Op::SGreaterThan, sample, MAX_SAMPLES);
            b.when(never, |b| b.mark(Op::Kill));
            Ok(())
        })?;
        b.summarize_calls()?;
    }
    Ok(())
}

/// `SV_Coverage` is that of the whole pixel, before the depth and stencil tests.
pub(super) fn conform_coverage(b: &mut Builder<'_>) -> Result<()> {
    let is_mask = |input: &&Global| input.attributes.builtin == Some(BuiltIn::SampleMask);
    let Some(mask) = inputs(b).find(is_mask).map(|input| input.value) else { return Ok(()) };
    if b.entry.has_mode(ExecutionMode::PostDepthCoverage) {
        b.origin = b[mask].offset;
        let message = "Direct3D's coverage includes the samples that fail the depth or the stencil test";
        b.approximate("post-depth-coverage", message, "use vulkan, or glsl420 or later");
    }
    if !inputs(b).any(|input| asks_for_sample(input) || input.attributes.has(Qualifiers::SAMPLE)) {
        return Ok(());
    }
    let reads_mask = |b: &Builder<'_>, inst| b.op(inst) == Op::Load && b.root(b.arg(inst, 0)) == mask;
    b.rewrite_all_where(&reads_mask, |b, inst| {
        let (of_pixel, one) = (b.reissue(inst, b.ty(inst)), b.operand(b.ty(inst), 1));
        let sample = b.builtin_input(BuiltIn::SampleId, Type::INT);
        let own = b.binary(Op::ShiftLeftLogical, one, sample);
        Ok(Step::Replace(b.binary(Op::BitwiseAnd, of_pixel, own)))
    })
}
