//! Bit casts and packing. The low lane always has the low bits.

use spvx_ir::{Op, Path, Scalar, Type, Value};

use super::operands;
use crate::builder::Builder;

pub(super) fn bitcast(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (source, ty) = (b.arg(inst, 0), b.ty(inst));
    let from = b.ty(source);
    if from.lanes() != ty.lanes() {
        return regroup(b, inst);
    }
    match b.op(source) {
        _ if from == ty => Some(source),
        op if op.is_constant() => {
            let lanes: Path = (0..ty.lanes())
                .map(|lane| b.splat_bits(ty.component(), b.lane_bits(source, lane).unwrap_or(0)))
                .collect();
            Some(b.vector(&lanes))
        }
        Op::Bitcast if b[source].name == spvx_ir::Name::NONE && ty.bits() == 32 => {
            Some(b.bitcast(b.arg(source, 0), ty))
        }
        // Not every target with doubles has 64-bit integers, so doubles are cast through their words.
        _ if ty.scalar() == Scalar::F64 || from.scalar() == Scalar::F64 => {
            let through_words = |b: &mut Builder<'_>, lane| {
                let words = b.bitcast(lane, Type::UINT.with_lanes(2));
                b.bitcast(words, ty.component())
            };
            let lanes: Path = b.lanes(source).into_iter().map(|lane| through_words(b, lane)).collect();
            Some(b.vector(&lanes))
        }
        _ => None,
    }
}

/// A bit cast that changes the number of lanes.
pub(crate) fn regroup(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (source, ty) = (b.arg(inst, 0), b.ty(inst));
    let from = b.ty(source);
    if from.lanes() == ty.lanes() {
        return None;
    }
    let (narrow, wide) = if from.bits() < ty.bits() { (from, ty) } else { (ty, from) };
    let (piece, whole) = (narrow.with_sign(false).scalar(), wide.with_sign(false).scalar());
    let (ratio, words) = (wide.bits() / narrow.bits(), Type::UINT.with_lanes(2));
    let is_double = wide.scalar() == Scalar::F64;
    let lanes = b.lanes(source);
    let mut parts = Path::new();
    if wide == ty {
        for group in lanes.chunks(ratio as usize) {
            parts.push(if is_double {
                let group = b.vector(group);
                let group = b.bitcast(group, words);
                b.emit(Op::PackDouble2x32, ty.component(), &[group])
            } else {
                let pieces = (0..).zip(group).map(|(position, &lane)| {
                    let bits = b.with_sign(lane, false);
                    let bits = b.convert(bits, whole);
                    if position == 0 {
                        bits
                    } else {
                        b.binary(Op::ShiftLeftLogical, bits, position * i64::from(piece.bits()))
                    }
                });
                let pieces: Path = pieces.collect();
                pieces[1..].iter().fold(pieces[0], |all, &bits| b.binary(Op::BitwiseOr, all, bits))
            });
        }
    } else if is_double {
        for lane in lanes {
            let pair = b.emit(Op::UnpackDouble2x32, words, &[lane]);
            parts.push(b.bitcast(pair, Type::vector(piece, ratio)));
        }
    } else {
        for lane in lanes {
            let bits = b.with_sign(lane, false);
            for position in 0..ratio {
                let moved = if position == 0 {
                    bits
                } else {
                    b.binary(Op::ShiftRightLogical, bits, i64::from(position * piece.bits()))
                };
                parts.push(b.convert(moved, piece));
            }
        }
    }
    let regrouped = b.vector(&parts);
    Some(b.bitcast(regrouped, ty))
}

/// How far each of `lanes` equal fields lies from the low end of a word.
fn field_offsets(b: &mut Builder<'_>, lanes: u32, reversed: bool) -> Value {
    let offset = |lane: u32| (if reversed { lanes - 1 - lane } else { lane }) * 32 / lanes;
    let offsets: Path = (0..lanes).map(|lane| b.uint(offset(lane))).collect();
    b.vector(&offsets)
}

fn join_fields(b: &mut Builder<'_>, fields: Value) -> Value {
    let offsets = field_offsets(b, b.ty(fields).lanes(), false);
    let moved = b.binary(Op::ShiftLeftLogical, fields, offsets);
    let lanes = b.lanes(moved);
    lanes[1..].iter().fold(lanes[0], |all, &lane| b.binary(Op::BitwiseOr, all, lane))
}

/// The fields of a word, each extended by its sign or with zeros.
fn split_fields(b: &mut Builder<'_>, word: Value, lanes: u32, signed: bool) -> Value {
    let (copies, offsets) = (b.splat(word, lanes), field_offsets(b, lanes, true));
    let at_top = b.binary(Op::ShiftLeftLogical, copies, offsets);
    let at_top = b.with_sign(at_top, signed);
    b.binary(if signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical }, at_top, i64::from(32 - 32 / lanes))
}

pub(super) fn emulate(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let signed = matches!(op, Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16);
    let scale = |lanes: u32| f64::from((1u32 << (32 / lanes - u32::from(signed))) - 1);
    let (lowest, pair) = (if signed { -1.0 } else { 0.0 }, Type::FLOAT.with_lanes(2));
    let pack = |b: &mut Builder<'_>, name| {
        b.support(name, ["value"], operands(b, inst), |b, [value]| {
            let lanes = b.ty(value).lanes();
            let clamped = b.ternary(Op::FClamp, value, lowest, 1.0);
            let scaled = b.binary(Op::FMul, clamped, scale(lanes));
            let rounded = b.unary(Op::RoundEven, scaled);
            let fields = b.convert(rounded, Scalar::int(32, signed));
            let fields = b.with_sign(fields, false);
            let fields = if signed { b.binary(Op::BitwiseAnd, fields, (1i64 << (32 / lanes)) - 1) } else { fields };
            join_fields(b, fields)
        })
    };
    let unpack = |b: &mut Builder<'_>, name| {
        b.support(name, ["word"], operands(b, inst), |b, [word]| {
            let fields = split_fields(b, word, ty.lanes(), signed);
            let numbers = b.convert(fields, Scalar::F32);
            let value = b.binary(Op::FDiv, numbers, scale(ty.lanes()));
            if signed { b.binary(Op::FMax, value, lowest) } else { value }
        })
    };
    Some(match op {
        Op::PackSnorm4x8 | Op::PackSnorm2x16 => pack(b, "pack_snorm"),
        Op::PackUnorm4x8 | Op::PackUnorm2x16 => pack(b, "pack_unorm"),
        Op::UnpackSnorm4x8 => unpack(b, "unpack_snorm4x8"),
        Op::UnpackSnorm2x16 => unpack(b, "unpack_snorm2x16"),
        Op::UnpackUnorm4x8 => unpack(b, "unpack_unorm4x8"),
        Op::UnpackUnorm2x16 => unpack(b, "unpack_unorm2x16"),
        Op::PackHalf2x16 => b.support("pack_half2x16", ["value"], operands(b, inst), |b, [value]| {
            let fields = b.emit(Op::HalfBits, Type::UINT.with_lanes(2), &[value]);
            join_fields(b, fields)
        }),
        Op::UnpackHalf2x16 => b.support("unpack_half2x16", ["word"], operands(b, inst), |b, [word]| {
            let fields = split_fields(b, word, 2, false);
            b.emit(Op::HalfValue, pair, &[fields])
        }),
        Op::HalfBits | Op::HalfValue => {
            let convert = |b: &mut Builder<'_>, lane: Value| {
                if op == Op::HalfBits {
                    let padded = b.resize(lane, 2);
                    return b.emit(Op::PackHalf2x16, Type::UINT, &[padded]);
                }
                let both = b.emit(Op::UnpackHalf2x16, pair, &[lane]);
                b.extract(both, 0)
            };
            let lanes: Path = b.lanes(b.arg(inst, 0)).into_iter().map(|lane| convert(b, lane)).collect();
            b.vector(&lanes)
        }
        Op::QuantizeToF16 => b.support("quantize_to_half", ["x"], operands(b, inst), |b, [x]| {
            let bits = b.emit(Op::HalfBits, ty.with_scalar(Scalar::U32), &[x]);
            let (magnitude, sign) = (b.unary(Op::FAbs, x), b.binary(Op::BitwiseAnd, bits, 0x8000));
            let (is_tiny, is_huge) = (
                b.compare(Op::FOrdLessThan, magnitude, 2f64.powi(-14)),
                b.compare(Op::FOrdGreaterThanEqual, magnitude, 65520.0),
            );
            let infinity = b.binary(Op::BitwiseOr, sign, 0x7C00);
            let bits = b.select(is_huge, infinity, bits);
            let bits = b.select(is_tiny, sign, bits);
            b.emit(Op::HalfValue, ty, &[bits])
        }),
        _ => return None,
    })
}
