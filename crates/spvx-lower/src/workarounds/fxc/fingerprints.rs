//! Which values FXC may find to be the same, once it has followed copies and taken vectors apart.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spvx_ir::{Effects, Flags, Op, Value};

use crate::rewrite::Cursor;

/// A hash for each lane of each value. Two lanes with one hash may be the same number to FXC. A variable has the hashes
/// of what was last stored in it.
pub(super) struct Fingerprints(Vec<Option<[u64; 4]>>);

/// The bit of a hash that says that FXC may know the number.
pub(super) const CONSTANT: u64 = 1;

impl Fingerprints {
    pub fn new(c: &Cursor<'_>) -> Self {
        Self(vec![None; c.value_count()])
    }

    pub fn of(&self, c: &Cursor<'_>, value: Value, lane: u32) -> u64 {
        let lane = if c.ty(value).is_scalar() { 0 } else { lane };
        match self.0[value.as_u32() as usize] {
            Some(lanes) => lanes[lane as usize % 4],
            None if let Some(bits) = c.lane_bits(value, lane) => FxBuildHasher.hash_one(bits) | CONSTANT,
            None => FxBuildHasher.hash_one((value, lane)) & !CONSTANT | u64::from(c.has(value, Flags::SPECIALIZED)),
        }
    }

    pub fn record(&mut self, c: &Cursor<'_>, inst: Value) {
        let (op, args) = (c.op(inst), c.args(inst));
        let lane = |lane: u32| match op {
            Op::Store => self.of(c, args[1], lane),
            Op::Load | Op::Bitcast | Op::Splat => self.of(c, args[0], lane),
            Op::Select | Op::LogicalAnd | Op::LogicalOr | Op::AndThen | Op::OrElse | Op::FMin | Op::FMax
                if let [.., left, right] = *args
                    && self.of(c, left, lane) == self.of(c, right, lane) =>
            {
                self.of(c, left, lane)
            }
            Op::CompositeExtract | Op::Swizzle if c.ty(args[0]).is_vector() => {
                self.of(c, args[0], c.literals(inst).get(lane as usize).copied().unwrap_or(0))
            }
            Op::CompositeConstruct if c.ty(inst).is_vector() => {
                let mut lanes = args.iter().flat_map(|&part| (0..c.ty(part).lanes()).map(move |lane| (part, lane)));
                lanes.nth(lane as usize).map_or(0, |(part, lane)| self.of(c, part, lane))
            }
            _ => args.iter().fold(FxBuildHasher.hash_one((op, c.literals(inst))) | CONSTANT, |all, &arg| {
                let own = self.of(c, arg, lane);
                FxBuildHasher.hash_one((all, own)) & !CONSTANT | (all & own & CONSTANT)
            }),
        };
        let subject = match op {
            Op::Store if c.is_unplaced(args[0]) => args[0],
            _ if op.has(Effects::CONTROL | Effects::WRITE) => return,
            _ => inst,
        };
        self.0[subject.as_u32() as usize] = Some([0, 1, 2, 3].map(lane));
    }
}
