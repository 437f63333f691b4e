//! The check on a Vulkan translation that no driver here can run: compiled again, it uses the features of the original.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rspirv::spirv::{Decoration, Op};

use crate::compilers::glslang;
use crate::reflect::instructions;
use crate::stage::Stage;

/// Extensions number their instructions and enumerants from here up.
const FIRST_OF_EXTENSIONS: u32 = 4096;

pub fn check(original: &[u32], source: &str, stage: Stage, spirv_version: &str) -> Result<()> {
    let kept = features(&glslang::to_spirv(source, stage, spirv_version)?);
    let lost: Vec<_> = features(original).into_iter().filter(|feature| !kept.contains(feature)).collect();
    ensure!(lost.is_empty(), "the translation has lost {lost:?}");
    Ok(())
}

/// Every capability, and whatever the module has of extensions.
fn features(module: &[u32]) -> BTreeSet<(&'static str, u32)> {
    let feature = |words: &[u32]| match words[0] & 0xffff {
        opcode if opcode == Op::Capability as u32 => Some(("capability", words[1])),
        opcode if opcode == Op::ExecutionMode as u32 && words[2] >= FIRST_OF_EXTENSIONS => Some(("mode", words[2])),
        opcode if opcode == Op::Decorate as u32 && words[2] >= FIRST_OF_EXTENSIONS => Some(("decoration", words[2])),
        opcode if opcode == Op::Decorate as u32 && words[2] == Decoration::BuiltIn as u32 => {
            (words[3] >= FIRST_OF_EXTENSIONS).then_some(("built-in", words[3]))
        }
        opcode if opcode == Op::Variable as u32 && words[3] >= FIRST_OF_EXTENSIONS => Some(("storage class", words[3])),
        opcode => (opcode >= FIRST_OF_EXTENSIONS).then_some(("opcode", opcode)),
    };
    instructions(module).filter_map(feature).collect()
}
