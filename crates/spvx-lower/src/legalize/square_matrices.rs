//! Holds a matrix that is not square in the least square one that fits it, with zeros in the rest.
//!
//! ```text
//! before:  mat2x4(a, b) * v
//! after:   mat4(a, b, vec4(0), vec4(0)) * vec4(v, 0, 0)
//! ```

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use spvx_ir::{Flags, Op, OrFault, Path, Result, Traits, Type, Value};

use crate::rewrite::{Cursor, Originals, Retyper, Step};
use crate::target::Capabilities;

fn square(ty: Type) -> Type {
    let size = ty.lanes().max(ty.columns());
    if ty.is_matrix() { Type::matrix(ty.with_lanes(size), size) } else { ty }
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::NON_SQUARE_MATRICES) || !c.traits.contains(Traits::NON_SQUARE_MATRIX) {
        return Ok(());
    }
    let originals = Retyper::new(Traits::NON_SQUARE_MATRIX, |_: &mut Cursor<'_>, ty| square(ty)).apply(c, |_, _| false);
    for value in c.values() {
        if c.op(value) == Op::ConstantComposite && originals.of(value) != c.ty(value) && c.ty(value).is_matrix() {
            pad_constant(c, value);
        }
    }
    c.rewrite_all(visit)?;
    clear_padding(c, &originals)
}

/// A variable that is assigned piece by piece starts at zero, since nothing else would write its padding.
fn clear_padding(c: &mut Cursor<'_>, originals: &Originals) -> Result<()> {
    let clear = |c: &mut Cursor<'_>, variables: &[Value]| {
        for &variable in variables {
            c[variable].flags.remove(Flags::TEMPORARY);
            let zero = c.zero(c.pointee(variable));
            c.store(variable, zero);
        }
        Ok(())
    };
    let mut globals = IndexSet::<Value, FxBuildHasher>::default();
    for function in c.functions.clone() {
        let body = &c.module.functions[function].body;
        let stores = body.iter().filter(|&&inst| matches!(c.op(inst), Op::Store | Op::StoreLanes));
        let pieces = stores.map(|&store| c.arg(store, 0)).filter(|&piece| c.pointee(piece).columns() == 1);
        // A callee may assign its parameter in pieces.
        let arguments = body.iter().filter(|&&inst| c.op(inst) == Op::Call).flat_map(|&call| c.args(call)).copied();
        let roots = pieces.chain(arguments.filter(|&arg| c.is_pointer(arg))).map(|pointer| c.root(pointer));
        let mut padded: IndexSet<Value, FxBuildHasher> = roots
            .filter(|&root| {
                c.types
                    .traits(c.types.pointee(originals.of(root)).unwrap_or_default())
                    .contains(Traits::NON_SQUARE_MATRIX)
            })
            .collect();
        let is_unset = |variable: &Value| {
            c.global(*variable)
                .is_some_and(|global| global.initializer.is_none() && global.class != spirv::StorageClass::Workgroup)
                && c.interface.variables.contains(variable)
        };
        globals.extend(padded.iter().copied().filter(is_unset));
        padded.retain(|&variable| c.op(variable) == Op::Local);
        let stores = c.aside(|c| clear(c, &Vec::from_iter(padded)))?;
        c.module.functions[function].body.splice(..0, stores);
    }
    c.prologue(|c| clear(c, &Vec::from_iter(globals))).map(drop)
}

fn pad_constant(c: &mut Cursor<'_>, matrix: Value) {
    let ty = c.ty(matrix);
    let column = |index: u32| {
        let old = c.args(matrix).get(index as usize).copied();
        let lane = |lane| c.splat_bits(ty.component(), old.and_then(|old| c.lane_bits(old, lane)).unwrap_or(0));
        let lanes: Path = (0..ty.lanes()).map(lane).collect();
        c.constant_composite(ty.column(), &lanes)
    };
    let columns: Path = (0..ty.columns()).map(column).collect();
    c.redefine(matrix, Op::ConstantComposite, &columns, &[]);
}

/// A vector or a square matrix, cut or padded to `size`.
fn resized(c: &mut Cursor<'_>, value: Value, size: u32) -> Value {
    let ty = c.ty(value);
    if !ty.is_matrix() || ty.lanes() == size {
        return if ty.is_vector() { c.resize(value, size) } else { value };
    }
    let columns: Path = (0..ty.columns().min(size)).map(|index| c.extract(value, index)).collect();
    from_columns(c, Type::matrix(ty.with_lanes(size), size), &columns)
}

fn from_columns(c: &mut Cursor<'_>, ty: Type, given: &[Value]) -> Value {
    let mut columns: Path = given.iter().map(|&column| c.resize(column, ty.lanes())).collect();
    columns.resize(ty.columns() as usize, c.zero(ty.column()));
    c.emit(Op::CompositeConstruct, ty, &columns)
}

fn visit(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let (op, ty, args) = (c.op(inst), c.ty(inst), Path::from(c.args(inst)));
    let part_at = |c: &Cursor<'_>, whole: Value| {
        c.literals(inst).iter().fold(c.ty(whole), |ty, &index| c.types.part(ty, index).or_fault(c))
    };
    let padded = match op {
        Op::AccessChain => return Ok(Step::Replace(c.chain(args[0], &args[1..]))),
        Op::Load if c.pointee(args[0]) != ty => c.load(args[0]),
        Op::CompositeExtract if part_at(c, args[0]) != ty => c.reissue(inst, part_at(c, args[0])),
        Op::CompositeConstruct if ty.is_matrix() => from_columns(c, ty, &args),
        Op::Store | Op::CompositeInsert => {
            let (position, place) = if op == Op::Store { (1, c.pointee(args[0])) } else { (0, part_at(c, args[1])) };
            c.args_mut(inst)[position] = resized(c, args[position], place.lanes());
            return Ok(Step::Keep);
        }
        Op::MatrixTimesVector | Op::VectorTimesMatrix | Op::MatrixTimesMatrix | Op::OuterProduct => {
            let size = args.iter().fold(ty.lanes(), |size, &arg| size.max(c.ty(arg).lanes()));
            let args: Path = args.iter().map(|&arg| resized(c, arg, size)).collect();
            c.emit(
                op,
                if ty.is_matrix() { Type::matrix(ty.with_lanes(size), size) } else { ty.with_lanes(size) },
                &args,
            )
        }
        Op::Call => {
            let parameters = &c.module.functions[c.callee(inst)].parameters;
            if args.iter().zip(parameters).any(|(&arg, &parameter)| c.is_pointer(arg) && c.ty(arg) != c.ty(parameter)) {
                return Err(
                    c.unsupported("the target cannot pass a column of a matrix that is not square by reference")
                );
            }
            return Ok(Step::Keep);
        }
        _ => return Ok(Step::Keep),
    };
    Ok(Step::Replace(resized(c, padded, ty.lanes())))
}
