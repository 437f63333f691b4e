//! The blocks in workgroup memory all lie at its start, and so alias each other. They become views of one array of
//! words.

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_analysis::layout::{MatrixLayout, declared_size};
use spvx_ir::{Length, Member, Name, Qualifiers, Result, Traits, Type, Value};

use super::Buffer;
use super::raw::Words;
use crate::rewrite::Cursor;

pub(super) fn merge_blocks(c: &mut Cursor<'_>, buffers: &mut FxHashMap<Value, Buffer>) -> Result<()> {
    if !c.entry.stage.has_workgroups() {
        return Ok(());
    }
    let is_block = |c: &Cursor<'_>, variable: Value| {
        c.global(variable).is_some_and(|global| {
            let def = c.types.struct_def(c.types.innermost(global.ty));
            global.class == StorageClass::Workgroup && def.is_some_and(|def| def.qualifiers.contains(Qualifiers::BLOCK))
        })
    };
    if c.interface.variables.iter().filter(|&&variable| is_block(c, variable)).nth(1).is_none() {
        return Ok(());
    }
    let (blocks, others): (Vec<_>, _) = c.interface.variables.iter().partition(|&&variable| is_block(c, variable));
    let mut bytes = 4;
    for &block in &blocks {
        c.origin = c[block].offset;
        if c.types.is_array(c.pointee(block)) || c.types.traits(c.pointee(block)).contains(Traits::SPECIALIZED) {
            let message = "blocks that alias each other in workgroup memory have to be single, and of a fixed size";
            return Err(c.unsupported(message).with_help("`--constant` fixes a length"));
        }
        bytes = declared_size(c, c.pointee(block), MatrixLayout::default()).clamp(bytes, 1 << 31);
    }
    c.interface.variables = others;
    let words = c.types.array(Type::UINT, Length::Fixed(bytes.div_ceil(4) as u32));
    let member = Member::new(words, c.add_name("words"));
    let memory = c.module.types.add_struct(Name::NONE, Qualifiers::empty(), c.origin, &[member]);
    let variable = c.new_variable("workgroup_memory", StorageClass::Workgroup, memory);
    buffers.extend(
        blocks
            .into_iter()
            .map(|block| (block, Buffer { variable, logical: c.pointee(block), words: Some(Words::Single) })),
    );
    Ok(())
}
