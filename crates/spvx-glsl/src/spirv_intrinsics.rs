//! What Vulkan GLSL can say only by its number in SPIR-V, through `GL_EXT_spirv_intrinsics`.

use spirv::{Capability, ExecutionMode};
use spvx_ir::Value;

use crate::features::Feature;
use crate::target::require;
use crate::{Printer, types};

const FUSED: &str = "spvx_fused_multiply_add";

fn begin(p: &mut Printer<'_>, qualifier: &str, extension: &str, capability: Capability) {
    require(p, Feature::SpirvIntrinsics);
    p.put_all(&[qualifier, "(extensions = [\"", extension, "\"], capabilities = ["]);
    p.number(capability as u32);
    p.put("], ");
}

pub(crate) fn declare_modes(p: &mut Printer<'_>) {
    for mode in &p.program.entry.modes {
        let capability = match mode.mode {
            ExecutionMode::DenormPreserve => Capability::DenormPreserve,
            ExecutionMode::DenormFlushToZero => Capability::DenormFlushToZero,
            ExecutionMode::SignedZeroInfNanPreserve => Capability::SignedZeroInfNanPreserve,
            ExecutionMode::RoundingModeRTE => Capability::RoundingModeRTE,
            ExecutionMode::RoundingModeRTZ => Capability::RoundingModeRTZ,
            _ => continue,
        };
        p.origin = mode.offset;
        begin(p, "spirv_execution_mode", "SPV_KHR_float_controls", capability);
        p.list([mode.mode as u32].into_iter().chain(mode.literals.iter().copied()), Printer::number);
        p.put(");\n");
    }
}

pub(crate) fn fused_multiply_add(p: &mut Printer<'_>, value: Value) {
    let ty = p.module.ty(value);
    if !p.dialect.fused_types.contains(&ty) {
        p.dialect.fused_types.push(ty);
    }
    p.call(FUSED, p.module.args(value));
}

pub(crate) fn declare_instructions(p: &mut Printer<'_>) {
    let paragraph = p.begin_paragraph();
    for ty in std::mem::take(&mut p.dialect.fused_types) {
        begin(p, "spirv_instruction", "SPV_KHR_fma", Capability::FMAKHR);
        p.put("id = ");
        p.number(spirv::Op::FmaKHR as u32);
        p.put(")\n");
        types::numeric(p, ty);
        p.put_all(&[" ", FUSED, "("]);
        p.list([" a", " b", " c"], |p, name| {
            types::numeric(p, ty);
            p.put(name);
        });
        p.put(");\n");
    }
    p.end_paragraph(paragraph);
}
