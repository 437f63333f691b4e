//! Stage inputs and outputs.
//!
//! A struct is split into a variable for each member. A variable that the target cannot declare as it is becomes a
//! private *shadow*, which a wrapper around the entry function copies from and to ports that it can declare. In HLSL
//! that is every variable, since ports exist only in the signature of `main`.

mod builtins;
mod interpolation;
mod shadows;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_analysis::interface::Interface;
use spvx_analysis::layout::location_count;
use spvx_ir::{Attributes, Name, Op, Qualifiers, Result, Value};

use crate::builder::{Builder, Step};

/// The variables that stand for the members of each struct.
type Members = FxHashMap<Value, SmallVec<[Option<Value>; 4]>>;

pub(crate) fn run(b: &mut Builder<'_>, interface: &Interface) -> Result<()> {
    let mut members = Members::default();
    if b.ports.iter().any(|&port| b.types.is_struct(b.pointee(port))) {
        for port in std::mem::replace(&mut b.ports, Vec::with_capacity(16)) {
            let usage = interface.usage(b.global_index(port).unwrap_or(usize::MAX));
            split(b, port, &|member| usage.uses_part(member), &mut members)?;
        }
        b.rewrite_all(|b, inst| b.until_legal(inst, &mut |b, inst| redirect(b, inst, &members)))?;
    }
    builtins::compute_at_loads(b)?;
    interpolation::take_whole_vectors(b)?;
    shadows::run(b)
}

fn split(b: &mut Builder<'_>, port: Value, is_used: &dyn Fn(u32) -> bool, members: &mut Members) -> Result<()> {
    let global = *b.declaration(port);
    b.origin = b[port].offset;
    b.check_growth()?;
    if !b.types.is_struct(global.ty) {
        b.ports.push(port);
        return Ok(());
    }
    let mut location = global.attributes.location;
    let mut parts = SmallVec::new();
    for index in 0..b.types.members(global.ty).len() {
        let member = b.types.members(global.ty)[index];
        let qualifiers = member.attributes.qualifiers | global.attributes.qualifiers;
        let mut attributes = Attributes { qualifiers, offset: None, ..member.attributes };
        let mut name = member.name;
        if attributes.builtin.is_none() {
            attributes.location = attributes.location.or(location);
            location = attributes.location.map(|first| first.saturating_add(location_count(b, member.ty)));
            let outer = b[port].name;
            name = if name == Name::NONE { outer } else { b.join_names(outer, name) };
        }
        let part = (attributes.builtin.is_none() || is_used(index as u32))
            .then(|| b.new_global(name, global.class, member.ty, attributes));
        if let Some(part) = part {
            split(b, part, &|_| true, members)?;
        }
        parts.push(part);
    }
    members.insert(port, parts);
    Ok(())
}

#[inline]
fn redirect(b: &mut Builder<'_>, inst: Value, members: &Members) -> Result<Step> {
    let op = b.op(inst);
    if !matches!(op, Op::AccessChain | Op::Load | Op::Store) || b.op(b.arg(inst, 0)) != Op::Global {
        return Ok(Step::Keep);
    }
    let Some(parts) = members.get(&b.arg(inst, 0)) else { return Ok(Step::Keep) };
    let part = |b: &Builder<'_>, index: Value| {
        b.index(index).and_then(|index| parts[index as usize]).expect("a member that is named has a variable")
    };
    match op {
        Op::AccessChain => {
            let rest: spvx_ir::Path = b.args(inst)[2..].into();
            Ok(Step::Replace(b.chain(part(b, b.arg(inst, 1)), &rest)))
        }
        Op::Load => b.assemble(b.ty(inst), &mut |b, index| Ok(b.load(part(b, index)))).map(Step::Replace),
        _ => {
            let mut store = |b: &mut Builder<'_>, index, value| {
                b.store(part(b, index), value);
                Ok(())
            };
            b.disassemble(b.arg(inst, 1), &mut store).map(|()| Step::Remove)
        }
    }
}

/// A port that only lowering knows of.
fn new_port(
    b: &mut Builder<'_>,
    name: Name,
    class: StorageClass,
    ty: spvx_ir::Type,
    mut attributes: Attributes,
) -> Value {
    attributes.qualifiers.remove(Qualifiers::RELAXED_PRECISION);
    let port = b.new_global(name, class, ty, attributes);
    b.ports.push(port);
    port
}
