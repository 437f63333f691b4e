//! Gives each member of a local struct a variable of its own, if the struct is only ever built and taken apart.
//!
//! ```text
//! before:  Range r = Range(0, 4);  while (r.start < r.end) { Range next = r;  next.start++;  r = next; }
//! after:   uint start = 0, end = 4;  while (start < end) { start++; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Flags, Function, Name, Op, Path, Qualifiers, Result, Value};

use super::accesses::is_plain;
use super::{Workspace, forwarding};
use crate::rewrite::{Cursor, Step};

/// How many levels of nested structs are split.
const MAX_LEVELS: usize = 3;
const MAX_MEMBERS: usize = 32;
/// How many insertions are searched for the one that gives a member.
const MAX_INSERTIONS: usize = 64;

pub(super) fn run(c: &mut Cursor<'_>, function: Function, space: &mut Workspace) -> Result<()> {
    for _ in 0..if c.module.functions[function].has_struct_variables { MAX_LEVELS } else { 0 } {
        let variables = find_splittable(c, function);
        if variables.is_empty() {
            break;
        }
        let members = variables.into_iter().map(|variable| (variable, member_variables(c, variable))).collect();
        let concerns =
            |c: &Cursor<'_>, inst| matches!(c.op(inst), Op::Load | Op::Store | Op::AccessChain | Op::CompositeExtract);
        c.rewrite_where(function, &concerns, |c, inst| Ok(visit(c, inst, &members)))?;
        forwarding::run(c, function, space)?;
    }
    Ok(())
}

fn is_candidate(c: &Cursor<'_>, variable: Value) -> bool {
    c.op(variable) == Op::Local
        && (1..=MAX_MEMBERS).contains(&c.types.members(c.pointee(variable)).len())
        && is_plain(c, variable)
}

/// Whether `value` is a struct that would be held in separate members: a candidate's value, or an insertion.
fn is_loose(c: &Cursor<'_>, value: Value) -> bool {
    match c.op(value) {
        Op::Load => is_candidate(c, c.arg(value, 0)),
        op => op == Op::CompositeInsert && c.types.is_struct(c.ty(value)),
    }
}

/// A variable stays whole if some use needs it so, and then so do all that it is copied from or to.
fn find_splittable(c: &Cursor<'_>, function: Function) -> Vec<Value> {
    let (mut variables, mut whole) = (Vec::new(), Vec::new());
    let mut links = FxHashMap::<Value, Path>::default();
    let mut link = |target: Value, source: Value, whole: &mut Vec<Value>| {
        if is_loose(c, source) || is_candidate(c, source) {
            links.entry(target).or_default().push(source);
            links.entry(source).or_default().push(target);
        } else if !(c.op(source) == Op::CompositeConstruct || c.op(source).is_constant()) {
            whole.push(target);
        }
    };
    for &inst in &c.module.functions[function].body {
        match (c.op(inst), c.args(inst)) {
            (Op::CompositeExtract, _) => {}
            (op, _) if (op == Op::Load || op.is_arithmetic()) && c.ty(inst).is_numeric() => {}
            (Op::AccessChain, args) => variables.extend(Some(args[0]).filter(|&base| is_candidate(c, base))),
            (Op::Load, &[variable]) if is_candidate(c, variable) => link(inst, variable, &mut whole),
            (Op::Store, &[variable, value]) if is_candidate(c, variable) => {
                variables.push(variable);
                link(variable, value, &mut whole);
            }
            (Op::CompositeInsert, &[part, base]) if is_loose(c, inst) => {
                link(inst, base, &mut whole);
                whole.extend(is_loose(c, part).then_some(part));
            }
            (_, args) => {
                let composites = args.iter().filter(|&&arg| !c.ty(arg).is_numeric());
                whole.extend(composites.filter(|&&arg| is_loose(c, arg) || is_candidate(c, arg)));
            }
        }
    }
    let mut kept = FxHashSet::default();
    while let Some(value) = whole.pop() {
        if kept.insert(value) {
            whole.extend(links.get(&value).into_iter().flatten());
        }
    }
    variables.retain(|&variable| kept.insert(variable));
    variables
}

fn member_variables(c: &mut Cursor<'_>, whole: Value) -> Path {
    c.origin = c[whole].offset;
    // DXC gathers a stage's inputs in a struct of its own making.
    let is_made_up = c.text(c[whole].name).starts_with("param.var.");
    let (name, flags) = (if is_made_up { Name::NONE } else { c[whole].name }, c[whole].flags);
    let members = c.types.members(c.pointee(whole)).to_vec();
    let declare = |member: spvx_ir::Member| {
        let variable = c.temporary(member.ty);
        // A name would keep the variable from being forwarded.
        c[variable].name = if name == Name::NONE { name } else { c.join_names(name, member.name) };
        c[variable].flags = flags;
        c[variable].flags.set(Flags::RELAXED_PRECISION, member.attributes.has(Qualifiers::RELAXED_PRECISION));
        variable
    };
    members.into_iter().map(declare).collect()
}

fn visit(c: &mut Cursor<'_>, inst: Value, members: &FxHashMap<Value, Path>) -> Step {
    let first = c.arg(inst, 0);
    match (c.op(inst), members.get(&first)) {
        (Op::Load, Some(parts)) => {
            let values: Path = parts.iter().map(|&part| c.load(part)).collect();
            Step::Replace(c.emit(Op::CompositeConstruct, c.ty(inst), &values))
        }
        (Op::Store, Some(parts)) => {
            for (index, &part) in (0..).zip(parts) {
                let value = member(c, c.arg(inst, 1), index);
                c.store(part, value);
            }
            Step::Remove
        }
        (Op::AccessChain, Some(parts)) => {
            let (index, rest) = (c.index(c.arg(inst, 1)).unwrap_or(0), Path::from(&c.args(inst)[2..]));
            Step::Replace(c.chain(parts[index as usize], &rest))
        }
        (Op::CompositeExtract, _)
            if c.types.is_struct(c.ty(first))
                && matches!(c.op(first), Op::CompositeConstruct | Op::CompositeInsert) =>
        {
            let (part, rest) = (member(c, first, c.literal(inst, 0)), c.literals(inst)[1..].to_vec());
            Step::Replace(if rest.is_empty() {
                part
            } else {
                c.emit_with(Op::CompositeExtract, c.ty(inst), &[part], &rest)
            })
        }
        _ => Step::Keep,
    }
}

/// The member of `value` at `index`, taken from what `value` was built of.
fn member(c: &mut Cursor<'_>, mut value: Value, index: u32) -> Value {
    let ty = c.types.members(c.ty(value))[index as usize].ty;
    let mut deeper = Path::new();
    for _ in 0..MAX_INSERTIONS {
        if c.op(value) != Op::CompositeInsert || c.literals(value) == [index] {
            break;
        }
        deeper.extend((c.literal(value, 0) == index).then_some(value));
        value = c.arg(value, 1);
    }
    let part = match c.op(value) {
        Op::CompositeInsert if c.literals(value) == [index] => c.arg(value, 0),
        Op::CompositeConstruct | Op::ConstantComposite => c.arg(value, index as usize),
        op @ (Op::Null | Op::Undef) => c.unplaced(op, ty, Name::NONE),
        _ => c.extract(value, index),
    };
    deeper.into_iter().rfold(part, |part, insertion| {
        let path = c.literals(insertion)[1..].to_vec();
        c.emit_with(Op::CompositeInsert, ty, &[c.arg(insertion, 0), part], &path)
    })
}
