//! Flattens arrays of arrays into one dimension. Stage variables have been dealt with already.

use smallvec::SmallVec;
use spvx_ir::{Length, Op, Path, Result, Scalar, Traits, Type, TypeDef, Value};

use crate::Abilities;
use crate::builder::{Builder, Originals, Retyper, Step};

/// An array whose element is flat already.
fn flatten(b: &mut Builder<'_>, ty: Type) -> Type {
    let TypeDef::Array { element: row, length: rows, .. } = b.types.get(ty) else { return ty };
    let TypeDef::Array { element, length: Length::Fixed(columns), stride } = b.types.get(row) else { return ty };
    let length = match rows {
        Length::Fixed(rows) => Length::Fixed(rows.saturating_mul(columns)),
        Length::Runtime => Length::Runtime,
        Length::Specialized(_) => return ty,
    };
    b.types.intern(TypeDef::Array { element, length, stride })
}

/// How many elements an array had in all its dimensions, or 1 for another type.
fn size(b: &Builder<'_>, ty: Type) -> u32 {
    b.types.lengths(ty).fold(1, |size, length| size.saturating_mul(b.default_length(length).unwrap_or(1)))
}

impl Builder<'_> {
    pub fn keeps_nested_arrays(&self) -> bool {
        self.can(Abilities::NESTED_ARRAYS) && !self.options.flattened_arrays
    }
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.keeps_nested_arrays() || !b.traits.contains(Traits::NESTED_ARRAY) {
        return Ok(());
    }
    let is_port = |b: &Builder<'_>, value: Value| b.is_pointer(value) && b.ports.contains(&b.root(value));
    let originals = Retyper::new(Traits::NESTED_ARRAY, flatten).apply(b, is_port);
    let is_nested = |b: &Builder<'_>, value: Value| b.types.traits(originals.of(value)).contains(Traits::NESTED_ARRAY);
    for value in b.values() {
        if b.op(value) == Op::ConstantComposite && b.types.lengths(originals.of(value)).count() > 1 {
            let parts = elements(b, value)?;
            b.redefine(value, Op::ConstantComposite, &parts, &[]);
        }
    }
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        let Some(&touched) =
            b.args(inst).iter().chain([&inst]).find(|&&value| is_nested(b, b.root(value)) && !is_port(b, value))
        else {
            return Ok(Step::Keep);
        };
        if b.types.traits(originals.of(b.root(touched))).contains(Traits::SPECIALIZED) {
            return Err(
                b.unsupported("an array of arrays cannot be flattened if a length is a specialisation constant")
            );
        }
        match op {
            Op::AccessChain => return Ok(Step::Remove),
            Op::CompositeConstruct if b.types.lengths(originals.of(inst)).count() > 1 => {
                let parts = elements(b, inst)?;
                b.redefine(inst, op, &parts, &[]);
            }
            Op::CompositeExtract | Op::CompositeInsert => select_part(b, inst, &originals),
            _ => {
                return through_pointers(b, inst, &originals, &|b, pointer| {
                    is_nested(b, b.root(pointer)) && !is_port(b, pointer)
                });
            }
        }
        Ok(Step::Keep)
    })
}

/// The elements of the rows that `composite` lists.
fn elements(b: &mut Builder<'_>, composite: Value) -> Result<Vec<Value>> {
    b.binary.check_constant_size(size(b, b.ty(composite)).into(), b[composite].offset)?;
    let mut all = Vec::new();
    for row in Path::from(b.args(composite)) {
        let element = b.types.innermost(b.ty(row));
        for index in 0..size(b, b.ty(row)) {
            all.push(match b.op(row) {
                Op::ConstantComposite => b.arg(row, index as usize),
                Op::Null | Op::Undef => b.zero(element),
                _ => b.extract(row, index),
            });
        }
    }
    Ok(all)
}

fn select_part(b: &mut Builder<'_>, inst: Value, originals: &Originals) {
    let (op, args) = (b.op(inst), Path::from(b.args(inst)));
    let (mut ty, mut path, mut start) = (originals.of(args[args.len() - 1]), SmallVec::<[u32; 4]>::new(), None);
    for &index in b.literals(inst) {
        let part = b.types.part(ty, index).unwrap_or(Type::VOID);
        let flat = start.take().unwrap_or(0) + index * if b.types.is_array(ty) { size(b, part) } else { 1 };
        if b.types.is_array(ty) && b.types.is_array(part) {
            start = Some(flat)
        } else {
            path.push(flat)
        }
        ty = part;
    }
    let Some(start) = start else { return b.redefine(inst, op, &args, &path) };
    let at = |index: u32| [&path[..], &[start + index]].concat();
    if op == Op::CompositeExtract {
        let element = b.types.innermost(b.ty(inst));
        let parts: Vec<_> = (0..size(b, ty)).map(|index| b.emit_with(op, element, &args, &at(index))).collect();
        return b.redefine(inst, Op::CompositeConstruct, &parts, &[]);
    }
    let whole = (0..size(b, ty)).fold(args[1], |whole, index| {
        let element = b.extract(args[0], index);
        b.emit_with(op, b.ty(whole), &[element, whole], &at(index))
    });
    b.redefine(inst, Op::CopyObject, &[whole], &[]);
}

/// The pointer into flat memory, and where a row starts in it if that is what `pointer` pointed at.
fn locate(b: &mut Builder<'_>, pointer: Value, originals: &Originals) -> (Value, Option<Value>) {
    let place = b.place(pointer);
    let (mut ty, mut path, mut start) =
        (b.types.pointee(originals.of(place.root)).unwrap_or(Type::VOID), Path::new(), None);
    for mut index in place.path {
        let part = b.part_type(ty, index);
        let is_row = b.types.is_array(ty) && b.types.is_array(part);
        if is_row || start.is_some() {
            index = b.convert(index, Scalar::I32);
        }
        if is_row {
            index = b.binary(Op::IMul, index, i64::from(size(b, part)));
        }
        index = start.take().map_or(index, |start| b.binary(Op::IAdd, start, index));
        if is_row {
            start = Some(index)
        } else {
            path.push(index)
        }
        ty = part;
    }
    (b.chain(place.root, &path), start)
}

/// A row is copied into a variable of its own before the instruction, and back if it may have been written.
fn through_pointers(
    b: &mut Builder<'_>,
    inst: Value,
    originals: &Originals,
    is_flat: &dyn Fn(&Builder<'_>, Value) -> bool,
) -> Result<Step> {
    let mut rows = Vec::new();
    for position in 0..b.args(inst).len() {
        let old = b.arg(inst, position);
        if b.op(old) == Op::AccessChain && is_flat(b, old) {
            let (array, start) = locate(b, old, originals);
            let row = start.map(|start| (array, start, b.temporary(b.pointee(old))));
            b.args_mut(inst)[position] = row.map_or(array, |(_, _, variable)| variable);
            rows.extend(row);
        }
    }
    let copy = |b: &mut Builder<'_>, inwards: bool| {
        rows.iter().try_for_each(|&(array, start, variable)| {
            let count = b.count_of(b.pointee(variable))?;
            b.repeat(count, |b, index| {
                let flat = b.binary(Op::IAdd, start, index);
                let (outer, inner) = (b.chain(array, &[flat]), b.chain(variable, &[index]));
                if inwards { b.copy_memory(inner, outer) } else { b.copy_memory(outer, inner) }
            })
        })
    };
    if b.op(inst) != Op::Store {
        copy(b, true)?;
    }
    b.out.push(inst);
    if b.op(inst) != Op::Load {
        copy(b, false)?;
    }
    Ok(Step::Remove)
}
