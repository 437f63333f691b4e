//! Makes a module from vkd3d meet the stages around it as its bytecode would on Direct3D.

use anyhow::{Result, anyhow};
use rspirv::binary::Assemble;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::dr::load_words;
use rspirv::spirv::{Decoration, StorageClass};

use super::container::{self, INPUTS, OUTPUTS};

/// vkd3d gives a varying the location of its register, but the semantic is what counts.
pub fn adapt(words: &[u32], bytecode: &[u8]) -> Result<Vec<u32>> {
    let mut module = load_words(words).map_err(|state| anyhow!("cannot read vkd3d's module: {state}"))?;
    let (inputs, outputs) = (container::signature(bytecode, INPUTS)?, container::signature(bytecode, OUTPUTS)?);
    for annotation in &mut module.annotations {
        let [IdRef(id), Operand::Decoration(Decoration::Location), LiteralBit32(location)] =
            &mut annotation.operands[..]
        else {
            continue;
        };
        let variable = module.types_global_values.iter().find(|declared| declared.result_id == Some(*id));
        let is_input = variable.is_some_and(|own| own.operands[0] == Operand::StorageClass(StorageClass::Input));
        let element = if is_input { &inputs } else { &outputs }.iter().find(|element| element.register == *location);
        if let Some(index) = element.and_then(|element| element.semantic.strip_prefix("TEXCOORD")) {
            *location = index.parse()?;
        }
    }
    Ok(module.assemble())
}
