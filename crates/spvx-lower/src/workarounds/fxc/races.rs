//! FXC rejects a varying value that every invocation stores to one address (X3694, X3695), although the values may well
//! be equal. A condition that always holds, and that FXC cannot fold, hides the store. Tests: `stores-to-one-address.comp` and
//! `copies-to-one-address.comp`.
//!
//! ```text
//! before:  total = total + 1;
//! after:   if ((index * index + index & 1) == 0) total = total + 1;
//! ```

use rustc_hash::FxHashSet;
use spirv::BuiltIn;
use spvx_analysis::dependence::Dependence;
use spvx_analysis::uniformity::{self, Extent};
use spvx_ir::{Memory, Op, ResourceKind, Result, Stage, Type, Value};

use crate::interface::Resource;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_alone = (0..3).all(|axis| has_one_invocation(c, axis));
    if !c.avoids(Workarounds::FXC_COMMON_STORES) || c.entry.stage != Stage::Compute || is_alone {
        return Ok(());
    }
    c.summarize_calls()?;
    let (dependence, views) = (Dependence::compute(c, &c.calls), buffers_in_views(c));
    let varying = uniformity::varying(c, &c.calls, &dependence, |value| is_source(c, value));
    // What a read-only buffer gives counts as varying in the stored value, but not in a condition around the store.
    let reads_view = |value| c.op(value) == Op::Load && views.contains(&c.root(c.arg(value, 0)));
    let loaded = uniformity::varying(c, &c.calls, &dependence, reads_view);
    let races = |c: &Cursor<'_>, inst: Value| {
        let (address, value) = match (c.op(inst), c.args(inst)) {
            (Op::Store, &[pointer, value]) if c.memory(pointer) == Memory::Shared => (pointer, value),
            (Op::ImageWrite, &[_, coordinate, texel, ..]) => (coordinate, texel),
            _ => return false,
        };
        (varying.contains(value) || loaded.contains(value)) && !varying.contains(address) && !varying.controls(inst)
    };
    c.rewrite_all_where(&races, |c, inst| {
        // The sum of a number and its square is even.
        let index = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        let square = c.binary(Op::IMul, index, index);
        let sum = c.binary(Op::IAdd, square, index);
        let bit = c.binary(Op::BitwiseAnd, sum, 1);
        let always = c.compare(Op::IEqual, bit, 0);
        c.when(always, |c| c.out.push(inst));
        Ok(Step::Remove)
    })
}

/// The buffers that will not be constant buffers.
fn buffers_in_views(c: &Cursor<'_>) -> FxHashSet<Value> {
    let is_view = |own: &&Resource| own.kind == ResourceKind::StorageBuffer || c.outgrows_uniform_buffer(own);
    c.interface.resources.iter().filter(is_view).map(|own| own.variable).collect()
}

fn has_one_invocation(c: &Cursor<'_>, axis: u32) -> bool {
    c.entry.workgroup_size.and_then(|sizes| c.bits(c.resolve(*sizes.get(axis as usize)?))) == Some(1)
}

/// FXC knows that the local id is zero on an axis that has one invocation. So it is each use of the id that counts as a
/// source here, and not the variable.
fn is_source(c: &Cursor<'_>, value: Value) -> bool {
    let is_variable =
        |value| c.global(value).is_some_and(|own| own.attributes.builtin == Some(BuiltIn::LocalInvocationId));
    let is_id = |value| is_variable(value) || (c.op(value) == Op::Load && is_variable(c.arg(value, 0)));
    match (c.op(value), c.args(value)) {
        _ if is_id(value) => false,
        (Op::AccessChain, &[id, axis]) if is_id(id) => !c.index(axis).is_some_and(|axis| has_one_invocation(c, axis)),
        (Op::CompositeExtract, &[id]) if is_id(id) => !has_one_invocation(c, c.literal(value, 0)),
        (_, args) => args.iter().any(|&arg| is_id(arg)) || uniformity::is_source(c, value, Extent::Workgroup),
    }
}
