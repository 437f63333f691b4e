//! Lets the entry function use the ports of its signature by itself, so that few shadows and no wrapper are left.
//!
//! ```text
//! before:  static float3 v, o;  void fragment_main() { o = v; }  main(input) { v = input.v.xyz;  fragment_main(); .. }
//! after:   main(input) { output.o.xyz = input.v.xyz; }
//! ```

use smallvec::SmallVec;
use spirv::BuiltIn;
use spvx_analysis::interface::Interface as Usage;
use spvx_ir::{Global, Op, Qualifiers, Result, Value};

use super::copies::Copies;
use super::leaves::Leaf;
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Policies, Workarounds};

/// Copies in and out within the entry function, with `copy_out` for the outputs, and takes the shadows that this makes
/// needless off `shadows`. Gives false, and changes nothing, if an early `return` would skip a copy or trouble FXC.
pub(super) fn run(
    c: &mut Cursor<'_>,
    shadows: &mut SmallVec<[Global; 16]>,
    inputs: &mut Copies,
    outputs: &mut Copies,
    copy_out: fn(&mut Cursor<'_>, &Copies) -> Result<()>,
) -> Result<bool> {
    let entry = c.entry.function;
    let others: SmallVec<[_; 8]> = c.functions.iter().copied().filter(|&function| function != entry).collect();
    let elsewhere = Usage::compute(c, &others);
    let is_own = |c: &Cursor<'_>, shadow| c.global_index(shadow).is_some_and(|index| !elsewhere.usage(index).is_used());
    let is_direct = |leaf: &Leaf| is_own(c, leaf.shadow) && can_stand_in(c, leaf);
    let returns_early = || c.module.functions[entry].body.iter().rev().skip(1).any(|&inst| c.op(inst) == Op::Return);
    if (!outputs.leaves.iter().all(is_direct) && returns_early())
        || (c.avoids(Workarounds::FXC_NESTED_RETURNS) && ends_deep_inside(c))
    {
        return Ok(false);
    }
    let mut direct = SmallVec::<[(Value, Value); 16]>::new();
    for copies in [&mut *inputs, &mut *outputs] {
        direct.extend(copies.leaves.extract_if(.., |leaf| is_direct(leaf)).map(|leaf| (leaf.shadow, leaf.port)));
    }
    shadows.retain(|shadow| !direct.iter().any(|&(replaced, _)| replaced == shadow.value));
    // This has to be asked before `take_place` gives the handles other meanings.
    let has_wider_port = direct.iter().any(|&(shadow, port)| c.pointee(shadow) != c.pointee(port));
    let mut replacements = SmallVec::<[(Value, Value); 16]>::new();
    for &(shadow, port) in &direct {
        let mut others = inputs.leaves.iter().chain(&outputs.leaves).map(|leaf| leaf.port);
        let is_shared = direct.iter().filter(|other| other.1 == port).count() > 1 || others.any(|other| other == port);
        if is_shared { replacements.push((shadow, port)) } else { take_place(c, shadow, port) }
    }

    c.origin = c.entry.offset;
    c.prologue(|c| inputs.copy_all(c))?;
    if !outputs.leaves.is_empty() {
        let ending = c.aside(|c| copy_out(c, outputs))?;
        let body = &c.module.functions[entry].body;
        let end = body.len() - usize::from(body.last().is_some_and(|&last| c.op(last) == Op::Return));
        c.module.functions[entry].body.splice(end..end, ending);
    }
    // The workarounds recognise an array of inputs by its declaration, and the range analysis any input.
    let can_be_local = |c: &Cursor<'_>, shadow: &Global| {
        is_own(c, shadow.value)
            && shadow.ty.is_numeric()
            && !shadow.ty.is_matrix()
            && c.can(Capabilities::TRUE_INTEGERS)
    };
    shadows.retain(|shadow| {
        let local = can_be_local(c, shadow).then(|| local_for(c, shadow));
        replacements.extend(local.map(|local| (shadow.value, local)));
        local.is_none()
    });
    if has_wider_port || !replacements.is_empty() {
        replacements.into_iter().for_each(|(shadow, replacement)| c.replace(shadow, replacement));
        c.rewrite_where(entry, &is_too_narrow, |c, access| Ok(widen(c, access)))?;
    }
    Ok(true)
}

/// Gives `port` the handle that `shadow` had, so that no instruction which names the shadow has to change.
fn take_place(c: &mut Cursor<'_>, shadow: Value, port: Value) {
    c.swap_globals(shadow, port);
    c.interface.ports.iter_mut().filter(|listed| **listed == port).for_each(|listed| *listed = shadow);
}

/// Whether the entry function returns or discards in what is or may become a loop, or discards in nested constructs. FXC
/// fails on some such code if the function has a result. Tests: `fxc-rejects-discard-in-loop.frag`,
/// `fxc-nested-discards.frag` and `fxc-returns-from-one-trip-loop.frag`.
fn ends_deep_inside(c: &Cursor<'_>) -> bool {
    let mut open = SmallVec::<[Op; 16]>::new();
    let mut loops = 0;
    c.module.functions[c.entry.function].body.iter().any(|&inst| {
        let op = c.op(inst);
        if op.opens_construct() {
            open.push(op);
            loops += u32::from(op != Op::If);
        } else if op == Op::End {
            loops -= u32::from(open.pop() != Some(Op::If));
        }
        (matches!(op, Op::Kill | Op::Return) && loops > 0) || (op == Op::Kill && open.len() > 1)
    })
}

/// Whether the leaf is all of its shadow, and its port differs from that at most by further lanes.
fn can_stand_in(c: &Cursor<'_>, leaf: &Leaf) -> bool {
    let port = c.pointee(leaf.port);
    let is_shifted = c.follows(Policies::MODEL3_PORTS) && leaf.attributes.builtin == Some(BuiltIn::Position);
    c.pointee(leaf.shadow) == leaf.ty
        && port.is_numeric()
        && port.component() == leaf.ty.component()
        && port.lanes() >= leaf.ty.lanes()
        && leaf.attributes.component == 0
        && !leaf.attributes.has(Qualifiers::ARRAYED)
        && !is_shifted
}

/// A local variable with the same type of pointer as `shadow`, so that access chains into it stay as they are.
fn local_for(c: &mut Cursor<'_>, shadow: &Global) -> Value {
    let name = super::shadows::name_of(c, shadow);
    let local = c.unplaced(Op::Local, c.ty(shadow.value), name);
    c[local].flags = c[shadow.value].flags;
    local
}

/// Whether `inst` loads or stores fewer lanes than the port that it now names.
#[inline(always)]
fn is_too_narrow(c: &Cursor<'_>, inst: Value) -> bool {
    match c.op(inst) {
        Op::Load => c.pointee(c.arg(inst, 0)) != c.ty(inst),
        Op::Store => c.pointee(c.arg(inst, 0)) != c.ty(c.arg(inst, 1)),
        _ => false,
    }
}

fn widen(c: &mut Cursor<'_>, access: Value) -> Step {
    let port = c.arg(access, 0);
    if c.op(access) == Op::Load {
        let whole = c.load(port);
        return Step::Replace(c.resize(whole, c.ty(access).lanes()));
    }
    let value = c.arg(access, 1);
    c.statement(Op::StoreLanes, &[port, value], &[0, 1, 2, 3][..c.ty(value).lanes() as usize]);
    Step::Remove
}
