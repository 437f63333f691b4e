//! Makes a module from DXC meet the stages around it as its source would on Direct3D.

use anyhow::{Context, Result, anyhow};
use rspirv::binary::Assemble;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::dr::{Instruction, load_words};
use rspirv::spirv::{Decoration, ExecutionMode, Op};

use crate::reflect::Reflection;

/// DXC numbers varyings in the order of declaration, but names each after its semantic, which is what counts. A domain
/// shader gets the modes of the `tessellator`, which Direct3D takes from the hull shader.
pub fn adapt(words: &[u32], dual_source: bool, tessellator: &[ExecutionMode]) -> Result<Vec<u32>> {
    let reflection = Reflection::new(words)?;
    let mut module = load_words(words).map_err(|state| anyhow!("cannot read DXC's module: {state}"))?;
    let mut second_source = None;
    for annotation in &mut module.annotations {
        let [IdRef(id), Operand::Decoration(Decoration::Location), LiteralBit32(location)] =
            &mut annotation.operands[..]
        else {
            continue;
        };
        let name = reflection.name(*id).to_ascii_uppercase();
        if let Some((_, index)) = name.split_once(".VAR.TEXCOORD") {
            *location =
                if index.is_empty() { 0 } else { index.parse().with_context(|| format!("{name} is no TEXCOORDn"))? };
        } else if dual_source && name == "OUT.VAR.SV_TARGET1" {
            *location = 0;
            second_source = Some(vec![IdRef(*id), Operand::Decoration(Decoration::Index), LiteralBit32(1)]);
        }
    }
    module.annotations.extend(second_source.map(|operands| Instruction::new(Op::Decorate, None, None, operands)));
    let main = module.entry_points[0].operands[1].clone();
    let declare =
        |&mode| Instruction::new(Op::ExecutionMode, None, None, vec![main.clone(), Operand::ExecutionMode(mode)]);
    module.execution_modes.extend(tessellator.iter().map(declare));
    Ok(module.assemble())
}
