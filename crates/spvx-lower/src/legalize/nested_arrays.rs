//! Flattens arrays of arrays into one dimension. Stage variables have been dealt with already.
//!
//! ```text
//! before:  float grid[2][3];  grid[i][j]
//! after:   float grid[6];     grid[i * 3 + j]
//! ```

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spvx_ir::{Length, Op, OrFault, Path, Result, Scalar, Traits, Type, TypeDef, Value};

use crate::rewrite::{Cursor, Originals, Retyper, Step};

/// Merges the two outer dimensions of `ty`, whose element has been flattened already.
fn flatten(c: &mut Cursor<'_>, ty: Type) -> Type {
    let TypeDef::Array { element: row, length: rows, .. } = c.types.get(ty) else { return ty };
    let TypeDef::Array { element, length: Length::Fixed(columns), stride } = c.types.get(row) else { return ty };
    let length = match rows {
        Length::Fixed(rows) => Length::Fixed(rows.saturating_mul(columns)),
        Length::Runtime => Length::Runtime,
        Length::Specialized(_) => return ty,
    };
    c.types.intern(TypeDef::Array { element, length, stride })
}

/// How many elements an array had in all its dimensions, or 1 for another type.
fn size(c: &Cursor<'_>, ty: Type) -> u32 {
    c.types.lengths(ty).fold(1, |size, length| size.saturating_mul(c.default_length(length).unwrap_or(1)))
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.target.keeps_nested_arrays() || !c.traits.contains(Traits::NESTED_ARRAY) {
        return Ok(());
    }
    let ports: FxHashSet<Value> = c.interface.ports.iter().copied().collect();
    let is_port = |c: &Cursor<'_>, value: Value| c.is_pointer(value) && ports.contains(&c.root(value));
    let originals = Retyper::new(Traits::NESTED_ARRAY, flatten).apply(c, is_port);
    let is_nested = |c: &Cursor<'_>, value: Value| c.types.traits(originals.of(value)).contains(Traits::NESTED_ARRAY);
    for value in c.values() {
        if c.op(value) == Op::ConstantComposite && c.types.lengths(originals.of(value)).count() > 1 {
            let parts = elements(c, value)?;
            c.redefine(value, Op::ConstantComposite, &parts, &[]);
        }
    }
    let has_open_length = |c: &Cursor<'_>, value| c.types.traits(originals.of(value)).contains(Traits::SPECIALIZED);
    c.rewrite_specialized(|c, inst| {
        // An array whose length is a specialisation constant is refused below, if a function uses it.
        if c.args(inst).iter().chain([&inst]).any(|&value| is_nested(c, value) && !has_open_length(c, value)) {
            rewrite_composite(c, inst, &originals)?;
        }
        Ok(Step::Keep)
    })?;
    c.rewrite_all(|c, inst| {
        let Some(&touched) =
            c.args(inst).iter().chain([&inst]).find(|&&value| is_nested(c, c.root(value)) && !is_port(c, value))
        else {
            return Ok(Step::Keep);
        };
        if has_open_length(c, c.root(touched)) {
            return Err(
                c.unsupported("an array of arrays cannot be flattened if a length is a specialisation constant")
            );
        }
        match c.op(inst) {
            Op::AccessChain => Ok(Step::Remove),
            Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert => {
                rewrite_composite(c, inst, &originals).map(|()| Step::Keep)
            }
            _ => through_pointers(c, inst, &originals, &|c, pointer| {
                is_nested(c, c.root(pointer)) && !is_port(c, pointer)
            }),
        }
    })
}

/// Rewrites an instruction that builds a value or picks a part of one, and leaves any other alone.
fn rewrite_composite(c: &mut Cursor<'_>, inst: Value, originals: &Originals) -> Result<()> {
    match c.op(inst) {
        Op::CompositeConstruct if c.types.lengths(originals.of(inst)).count() > 1 => {
            let parts = elements(c, inst)?;
            c.redefine(inst, Op::CompositeConstruct, &parts, &[]);
        }
        Op::CompositeExtract | Op::CompositeInsert => select_part(c, inst, originals),
        _ => {}
    }
    Ok(())
}

/// The elements of the rows that `composite` lists.
fn elements(c: &mut Cursor<'_>, composite: Value) -> Result<Vec<Value>> {
    c.binary.check_constant_size(size(c, c.ty(composite)).into(), c[composite].offset)?;
    let mut all = Vec::new();
    for row in Path::from(c.args(composite)) {
        let element = c.types.innermost(c.ty(row));
        for index in 0..size(c, c.ty(row)) {
            all.push(match c.op(row) {
                Op::ConstantComposite => c.arg(row, index as usize),
                Op::Null | Op::Undef => c.zero(element),
                _ => c.extract(row, index),
            });
        }
    }
    Ok(all)
}

fn select_part(c: &mut Cursor<'_>, inst: Value, originals: &Originals) {
    let (op, args) = (c.op(inst), Path::from(c.args(inst)));
    let (mut ty, mut path, mut start) = (originals.of(args[args.len() - 1]), SmallVec::<[u32; 4]>::new(), None);
    for &index in c.literals(inst) {
        let part = c.types.part(ty, index).or_fault(c);
        let flat = start.take().unwrap_or(0) + index * if c.types.is_array(ty) { size(c, part) } else { 1 };
        if c.types.is_array(ty) && c.types.is_array(part) {
            start = Some(flat)
        } else {
            path.push(flat)
        }
        ty = part;
    }
    let Some(start) = start else { return c.redefine(inst, op, &args, &path) };
    let at = |index: u32| [&path[..], &[start + index]].concat();
    if op == Op::CompositeExtract {
        let element = c.types.innermost(c.ty(inst));
        let parts: Vec<_> = (0..size(c, ty)).map(|index| c.emit_with(op, element, &args, &at(index))).collect();
        return c.redefine(inst, Op::CompositeConstruct, &parts, &[]);
    }
    let whole = (0..size(c, ty)).fold(args[1], |whole, index| {
        let element = c.extract(args[0], index);
        c.emit_with(op, c.ty(whole), &[element, whole], &at(index))
    });
    c.redefine(inst, Op::CopyObject, &[whole], &[]);
}

/// Rebuilds `pointer` for the flattened variable. If it pointed at a row, gives a pointer to the whole array, and the
/// index at which the row starts.
fn locate(c: &mut Cursor<'_>, pointer: Value, originals: &Originals) -> Result<(Value, Option<Value>)> {
    let place = c.place(pointer);
    let (mut ty, mut path, mut start) = (c.types.pointee(originals.of(place.root)).or_fault(c), Path::new(), None);
    for mut index in place.path {
        let part = c.part_type(ty, index);
        let is_row = c.types.is_array(ty) && c.types.is_array(part);
        if is_row && matches!(c.types.get(part), TypeDef::Array { length: Length::Runtime, .. }) {
            return Err(c.unsupported("an array of arrays cannot be flattened if its rows have no length"));
        }
        if is_row || start.is_some() {
            index = c.convert(index, Scalar::I32);
        }
        if is_row {
            index = c.binary(Op::IMul, index, i64::from(size(c, part)));
        }
        index = start.take().map_or(index, |start| c.binary(Op::IAdd, start, index));
        if is_row {
            start = Some(index)
        } else {
            path.push(index)
        }
        ty = part;
    }
    Ok((c.chain(place.root, &path), start))
}

/// Rewrites the operands of `inst` that point into flattened arrays. A row is copied into a variable of its own before
/// the instruction, and back if it may have been written.
fn through_pointers(
    c: &mut Cursor<'_>,
    inst: Value,
    originals: &Originals,
    is_flat: &dyn Fn(&Cursor<'_>, Value) -> bool,
) -> Result<Step> {
    let mut rows = Vec::new();
    for position in 0..c.args(inst).len() {
        let old = c.arg(inst, position);
        if c.op(old) == Op::AccessChain && is_flat(c, old) {
            let (array, start) = locate(c, old, originals)?;
            let row = start.map(|start| (array, start, c.temporary(c.pointee(old))));
            c.args_mut(inst)[position] = row.map_or(array, |(_, _, variable)| variable);
            rows.extend(row);
        }
    }
    let copy = |c: &mut Cursor<'_>, inwards: bool| {
        rows.iter().try_for_each(|&(array, start, variable)| {
            let count = c.count_of(c.pointee(variable))?;
            c.repeat(count, |c, index| {
                let flat = c.binary(Op::IAdd, start, index);
                let (outer, inner) = (c.chain(array, &[flat]), c.chain(variable, &[index]));
                if inwards { c.copy_memory(inner, outer) } else { c.copy_memory(outer, inner) }
            })
        })
    };
    if c.op(inst) != Op::Store {
        copy(c, true)?;
    }
    c.out.push(inst);
    if c.op(inst) != Op::Load {
        copy(c, false)?;
    }
    Ok(Step::Remove)
}
