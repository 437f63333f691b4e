//! Emits arithmetic, conversions and vectors, working out the result types.

use spvx_ir::{Flags, Name, Op, Scalar, Type, Value};

use super::{Cursor, Operand};
use crate::target::opposite;

impl Cursor<'_> {
    pub fn unary(&mut self, op: Op, value: Value) -> Value {
        self.emit(op, self.ty(value), &[value])
    }

    /// Emits an operation whose result has the type of `left`.
    pub fn binary(&mut self, op: Op, left: Value, right: impl Into<Operand>) -> Value {
        let ty = self.ty(left);
        let right = self.operand(ty, right);
        self.emit(op, ty, &[left, right])
    }

    pub fn ternary(&mut self, op: Op, first: Value, second: impl Into<Operand>, third: impl Into<Operand>) -> Value {
        let ty = self.ty(first);
        let args = [first, self.operand(ty, second), self.operand(ty, third)];
        self.emit(op, ty, &args)
    }

    pub fn compare(&mut self, op: Op, left: Value, right: impl Into<Operand>) -> Value {
        let ty = self.ty(left);
        let right = self.operand(ty, right);
        self.emit(op, ty.with_scalar(Scalar::Bool), &[left, right])
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: impl Into<Operand>) -> Value {
        let ty = self.ty(accept);
        let reject = self.operand(ty, reject);
        self.emit(Op::Select, ty, &[condition, accept, reject])
    }

    /// The opposite of a condition, as a person would write it.
    pub fn not(&mut self, condition: Value) -> Value {
        match (self.op(condition), opposite(self.op(condition))) {
            (Op::LogicalNot, _) => self.arg(condition, 0),
            (_, Some(op)) if self.module[condition].name == Name::NONE => {
                self.compare(op, self.arg(condition, 0), self.arg(condition, 1))
            }
            _ => self.unary(Op::LogicalNot, condition),
        }
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    pub fn with_sign(&mut self, value: Value, signed: bool) -> Value {
        self.bitcast(value, self.ty(value).with_sign(signed))
    }

    /// Converts each lane. Integers are read, and written, by the signedness of their types.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let (from, ty) = (self.ty(value).scalar(), self.ty(value).with_scalar(to));
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, true) => Op::FConvert,
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (false, false) if from.bits() == to.bits() => Op::Bitcast,
            (false, false) if from.is_signed() => Op::SConvert,
            (false, false) => Op::UConvert,
        };
        self.emit(op, ty, &[value])
    }

    /// Gives `value`, halved and doubled precisely, which hides from FXC how it was computed.
    pub fn opaque_float(&mut self, value: Value) -> Value {
        self.support("opaque", ["x"], [value], |c, [x]| {
            c.inherited = Flags::PRECISE;
            let half = c.binary(Op::FMul, x, 0.5);
            c.binary(Op::FMul, half, 2.0)
        })
    }

    /// The part of `composite` at `index`. A scalar gives itself.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        match self.types.part(self.ty(composite), index) {
            Some(ty) => self.emit_with(Op::CompositeExtract, ty, &[composite], &[index]),
            None => composite,
        }
    }

    /// The lanes of a scalar or a vector.
    pub fn lanes(&mut self, value: Value) -> smallvec::SmallVec<[Value; 4]> {
        (0..self.ty(value).lanes()).map(|lane| self.extract(value, lane)).collect()
    }

    /// Applies `each` to one lane of every operand at a time.
    pub fn by_lane<const N: usize>(
        &mut self,
        operands: [Value; N],
        mut each: impl FnMut(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        let count = self.ty(operands[0]).lanes();
        let lane = |lane: u32| {
            let scalars = operands.map(|operand| self.extract(operand, lane));
            each(self, scalars)
        };
        let lanes: spvx_ir::Path = (0..count).map(lane).collect();
        self.vector(&lanes)
    }

    /// One scalar or vector with all the lanes of `parts`.
    pub fn vector(&mut self, parts: &[Value]) -> Value {
        let lanes = parts.iter().map(|&part| self.ty(part).lanes()).sum();
        match *parts {
            [only] => only,
            _ => self.emit(Op::CompositeConstruct, self.ty(parts[0]).with_lanes(lanes), parts),
        }
    }

    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.vector(&[scalar; 4][..lanes as usize])
    }

    /// Cuts `value` down to `lanes` lanes, or pads it with zeros.
    pub fn resize(&mut self, value: Value, lanes: u32) -> Value {
        let ty = self.ty(value);
        if ty.lanes() == lanes {
            return value;
        }
        if lanes < ty.lanes() {
            let op = if lanes == 1 { Op::CompositeExtract } else { Op::Swizzle };
            return self.emit_with(op, ty.with_lanes(lanes), &[value], &[0, 1, 2][..lanes as usize]);
        }
        let mut parts = self.lanes(value);
        parts.resize(lanes as usize, self.zero(ty.component()));
        self.vector(&parts)
    }

    /// Converts a texel, or the answer to a query, to the type that the module asks for.
    pub fn conform_texel(&mut self, result: Value, ty: Type) -> Value {
        let result = self.fill_channels(result, ty.lanes());
        self.convert(result, ty.scalar())
    }

    /// Resizes a texel to `lanes` channels. A missing colour channel is 0, and a missing alpha is 1.
    pub fn fill_channels(&mut self, texel: Value, lanes: u32) -> Value {
        let ty = self.ty(texel);
        if lanes < 4 || ty.lanes() == 4 {
            return self.resize(texel, lanes);
        }
        let alpha = if ty.is_float() { self.operand(ty.component(), 1.0) } else { self.operand(ty.component(), 1) };
        let colour = self.resize(texel, 3);
        self.vector(&[colour, alpha])
    }
}
