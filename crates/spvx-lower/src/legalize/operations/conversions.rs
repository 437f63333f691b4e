//! Bit casts and packing. The low lane always has the low bits.

use spvx_ir::{Op, OrFault, Path, Scalar, Type, Value};

use super::operands;
use crate::rewrite::Cursor;

pub(super) fn bitcast(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (source, ty) = (c.arg(inst, 0), c.ty(inst));
    let from = c.ty(source);
    if from.lanes() != ty.lanes() {
        return regroup(c, inst);
    }
    match c.op(source) {
        _ if from == ty => Some(source),
        op if op.is_constant() => {
            let lanes: Path = (0..ty.lanes())
                .map(|lane| c.splat_bits(ty.component(), c.lane_bits(source, lane).or_fault(c)))
                .collect();
            Some(c.vector(&lanes))
        }
        Op::Bitcast if c[source].name == spvx_ir::Name::NONE && ty.bits() == 32 => {
            Some(c.bitcast(c.arg(source, 0), ty))
        }
        // Not every target with doubles has 64-bit integers, so doubles are cast through their words.
        _ if ty.scalar() == Scalar::F64 || from.scalar() == Scalar::F64 => {
            let through_words = |c: &mut Cursor<'_>, lane| {
                let words = c.bitcast(lane, Type::UINT.with_lanes(2));
                c.bitcast(words, ty.component())
            };
            let lanes: Path = c.lanes(source).into_iter().map(|lane| through_words(c, lane)).collect();
            Some(c.vector(&lanes))
        }
        _ => None,
    }
}

/// A bit cast that changes the number of lanes.
pub(crate) fn regroup(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (source, ty) = (c.arg(inst, 0), c.ty(inst));
    let from = c.ty(source);
    if from.lanes() == ty.lanes() {
        return None;
    }
    let (narrow, wide) = if from.bits() < ty.bits() { (from, ty) } else { (ty, from) };
    let (piece, whole) = (narrow.with_sign(false).scalar(), wide.with_sign(false).scalar());
    let (ratio, words) = (wide.bits() / narrow.bits(), Type::UINT.with_lanes(2));
    let is_double = wide.scalar() == Scalar::F64;
    let lanes = c.lanes(source);
    let mut parts = Path::new();
    if wide == ty {
        for group in lanes.chunks(ratio as usize) {
            parts.push(if is_double {
                let group = c.vector(group);
                let group = c.bitcast(group, words);
                c.emit(Op::PackDouble2x32, ty.component(), &[group])
            } else {
                let pieces = (0..).zip(group).map(|(position, &lane)| {
                    let bits = c.with_sign(lane, false);
                    let bits = c.convert(bits, whole);
                    if position == 0 {
                        bits
                    } else {
                        c.binary(Op::ShiftLeftLogical, bits, position * i64::from(piece.bits()))
                    }
                });
                let pieces: Path = pieces.collect();
                pieces[1..].iter().fold(pieces[0], |all, &bits| c.binary(Op::BitwiseOr, all, bits))
            });
        }
    } else if is_double {
        for lane in lanes {
            let pair = c.emit(Op::UnpackDouble2x32, words, &[lane]);
            parts.push(c.bitcast(pair, Type::vector(piece, ratio)));
        }
    } else {
        for lane in lanes {
            let bits = c.with_sign(lane, false);
            for position in 0..ratio {
                let moved = if position == 0 {
                    bits
                } else {
                    c.binary(Op::ShiftRightLogical, bits, i64::from(position * piece.bits()))
                };
                parts.push(c.convert(moved, piece));
            }
        }
    }
    let regrouped = c.vector(&parts);
    Some(c.bitcast(regrouped, ty))
}

/// How far each of `lanes` equal fields lies from the low end of a word.
fn field_offsets(c: &mut Cursor<'_>, lanes: u32, reversed: bool) -> Value {
    let offset = |lane: u32| (if reversed { lanes - 1 - lane } else { lane }) * 32 / lanes;
    let offsets: Path = (0..lanes).map(|lane| c.uint(offset(lane))).collect();
    c.vector(&offsets)
}

fn join_fields(c: &mut Cursor<'_>, fields: Value) -> Value {
    let offsets = field_offsets(c, c.ty(fields).lanes(), false);
    let moved = c.binary(Op::ShiftLeftLogical, fields, offsets);
    let lanes = c.lanes(moved);
    lanes[1..].iter().fold(lanes[0], |all, &lane| c.binary(Op::BitwiseOr, all, lane))
}

/// The fields of a word, each extended by its sign or with zeros.
fn split_fields(c: &mut Cursor<'_>, word: Value, lanes: u32, signed: bool) -> Value {
    let (copies, offsets) = (c.splat(word, lanes), field_offsets(c, lanes, true));
    let at_top = c.binary(Op::ShiftLeftLogical, copies, offsets);
    let at_top = c.with_sign(at_top, signed);
    c.binary(if signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical }, at_top, i64::from(32 - 32 / lanes))
}

pub(super) fn emulate(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    let signed = matches!(op, Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16);
    let scale = |lanes: u32| f64::from((1u32 << (32 / lanes - u32::from(signed))) - 1);
    let (lowest, pair) = (if signed { -1.0 } else { 0.0 }, Type::FLOAT.with_lanes(2));
    let pack = |c: &mut Cursor<'_>, name| {
        c.support(name, ["value"], operands(c, inst), |c, [value]| {
            let lanes = c.ty(value).lanes();
            let clamped = c.ternary(Op::FClamp, value, lowest, 1.0);
            let scaled = c.binary(Op::FMul, clamped, scale(lanes));
            let rounded = c.unary(Op::RoundEven, scaled);
            let fields = c.convert(rounded, Scalar::int(32, signed));
            let fields = c.with_sign(fields, false);
            let fields = if signed { c.binary(Op::BitwiseAnd, fields, (1i64 << (32 / lanes)) - 1) } else { fields };
            join_fields(c, fields)
        })
    };
    let unpack = |c: &mut Cursor<'_>, name| {
        c.support(name, ["word"], operands(c, inst), |c, [word]| {
            let fields = split_fields(c, word, ty.lanes(), signed);
            let numbers = c.convert(fields, Scalar::F32);
            let value = c.binary(Op::FDiv, numbers, scale(ty.lanes()));
            if signed { c.binary(Op::FMax, value, lowest) } else { value }
        })
    };
    Some(match op {
        Op::PackSnorm4x8 | Op::PackSnorm2x16 => pack(c, "pack_snorm"),
        Op::PackUnorm4x8 | Op::PackUnorm2x16 => pack(c, "pack_unorm"),
        Op::UnpackSnorm4x8 => unpack(c, "unpack_snorm4x8"),
        Op::UnpackSnorm2x16 => unpack(c, "unpack_snorm2x16"),
        Op::UnpackUnorm4x8 => unpack(c, "unpack_unorm4x8"),
        Op::UnpackUnorm2x16 => unpack(c, "unpack_unorm2x16"),
        Op::PackHalf2x16 => c.support("pack_half2x16", ["value"], operands(c, inst), |c, [value]| {
            let fields = c.emit(Op::HalfBits, Type::UINT.with_lanes(2), &[value]);
            join_fields(c, fields)
        }),
        Op::UnpackHalf2x16 => c.support("unpack_half2x16", ["word"], operands(c, inst), |c, [word]| {
            let fields = split_fields(c, word, 2, false);
            c.emit(Op::HalfValue, pair, &[fields])
        }),
        Op::HalfBits | Op::HalfValue => {
            let convert = |c: &mut Cursor<'_>, lane: Value| {
                if op == Op::HalfBits {
                    let padded = c.resize(lane, 2);
                    return c.emit(Op::PackHalf2x16, Type::UINT, &[padded]);
                }
                let both = c.emit(Op::UnpackHalf2x16, pair, &[lane]);
                c.extract(both, 0)
            };
            let lanes: Path = c.lanes(c.arg(inst, 0)).into_iter().map(|lane| convert(c, lane)).collect();
            c.vector(&lanes)
        }
        Op::QuantizeToF16 => c.support("quantize_to_half", ["x"], operands(c, inst), |c, [x]| {
            let bits = c.emit(Op::HalfBits, ty.with_scalar(Scalar::U32), &[x]);
            let (magnitude, sign) = (c.unary(Op::FAbs, x), c.binary(Op::BitwiseAnd, bits, 0x8000));
            let (is_tiny, is_huge) = (
                c.compare(Op::FOrdLessThan, magnitude, 2f64.powi(-14)),
                c.compare(Op::FOrdGreaterThanEqual, magnitude, 65520.0),
            );
            let infinity = c.binary(Op::BitwiseOr, sign, 0x7C00);
            let bits = c.select(is_huge, infinity, bits);
            let bits = c.select(is_tiny, sign, bits);
            c.emit(Op::HalfValue, ty, &[bits])
        }),
        _ => return None,
    })
}
