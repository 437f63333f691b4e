//! Makes a module from vkd3d meet the stages around it as its bytecode would on Direct3D.

use anyhow::{Result, anyhow};
use rspirv::binary::Assemble;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::dr::load_words;
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::container::{self, INPUTS, OUTPUTS};

/// vkd3d gives a varying the location of its register, but the semantic is what counts.
pub fn adapt(words: &[u32], bytecode: &[u8]) -> Result<Vec<u32>> {
    let mut module =
        load_words(without_second_branches(words)).map_err(|state| anyhow!("cannot read vkd3d's module: {state}"))?;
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

/// vkd3d 1.2 ends a block twice if a `break` is the last instruction of a loop.
fn without_second_branches(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(5);
    let (mut kept, mut follows_branch) = (header.to_vec(), false);
    while let Some(&first) = rest.first() {
        let (instruction, is_branch) = (&rest[..(first >> 16) as usize], first & 0xffff == Op::Branch as u32);
        if !(is_branch && follows_branch) {
            kept.extend(instruction);
        }
        (rest, follows_branch) = (&rest[instruction.len()..], is_branch);
    }
    kept
}
