//! Emulates subgroups of the size that an option chooses. A subgroup of one invocation needs nothing. Larger ones are runs
//! of a workgroup's invocations, which exchange values through its memory, and so have to be in step.
//!
//! ```text
//! before:  y = subgroupShuffle(x, 2);
//! after:   exchange[index] = x;  barrier();  y = exchange[index - lane + 2];  barrier();
//! ```

use spirv::{BuiltIn, GroupOperation, Scope, StorageClass};
use spvx_analysis::dependence::Dependence;
use spvx_analysis::uniformity::{self, Extent};
use spvx_ir::{Length, Op, Path, Result, Scalar, Type, Value};

use crate::rewrite::subgroups::{self, BALLOT};
use crate::rewrite::{Cursor, Step};

struct Emulation {
    size: u32,
    /// A word of workgroup memory for each invocation. It is declared on first use.
    exchange: Option<Value>,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let Some(size) = c.target.options.subgroup_size else { return Ok(()) };
    if !size.is_power_of_two() {
        return Err(c.unsupported(format!("`--subgroup-size` is {size}, which is no power of two")));
    }
    if size > 1 {
        check_in_step(c)?;
    }
    let mut this = Emulation { size, exchange: None };
    let concerns = |c: &Cursor<'_>, inst| c.op(inst).is_subgroup() || c.op(inst) == Op::Barrier;
    c.rewrite_all_where(&concerns, |c, inst| c.until_legal(inst, &concerns, &mut |c, inst| this.visit(c, inst)))?;

    let builtin_of =
        |c: &Cursor<'_>, pointer| c.global(c.root(pointer))?.attributes.builtin.filter(|&own| is_emulated(own));
    let reads = |c: &Cursor<'_>, inst| c.op(inst) == Op::Load && builtin_of(c, c.arg(inst, 0)).is_some();
    c.rewrite_all_where(&reads, |c, inst| {
        c.until_legal(inst, &reads, &mut |c, inst| {
            let Some(builtin) = builtin_of(c, c.arg(inst, 0)) else { return Ok(Step::Keep) };
            let (mut value, place) = (this.builtin(c, builtin)?, c.place(c.arg(inst, 0)));
            if c.ty(value).is_vector() && c.pointee(place.root).bits() == 64 {
                value = c.resize(value, 2);
            }
            let whole = c.bitcast(value, c.pointee(place.root));
            let lane = place.path.first().map(|&lane| c.emit(Op::VectorExtractDynamic, c.ty(inst), &[whole, lane]));
            Ok(Step::Replace(lane.unwrap_or(whole)))
        })
    })?;
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::AccessChain && builtin_of(c, inst).is_some(), |_, _| {
        Ok(Step::Remove)
    })?;
    c.interface.ports = c.interface.ports.iter().copied().filter(|&port| builtin_of(c, port).is_none()).collect();
    c.summarize_calls()
}

fn is_emulated(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(builtin, SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups)
        || (SubgroupEqMask..=SubgroupLtMask).contains(&builtin)
}

/// Whether `inst` needs what other invocations have, or waits for them.
fn communicates(c: &Cursor<'_>, inst: Value) -> bool {
    use Op::*;
    match c.op(inst) {
        Barrier => c.literal(inst, 0) == Scope::Subgroup as u32,
        GroupInverseBallot | GroupBallotBitExtract | GroupBallotBitCount | GroupBallotFindLsb | GroupBallotFindMsb => {
            false
        }
        op => op.is_subgroup(),
    }
}

fn check_in_step(c: &mut Cursor<'_>) -> Result<()> {
    c.summarize_calls()?;
    let is_constant = |value| {
        c.global(value)
            .is_some_and(|own| matches!(own.attributes.builtin, Some(BuiltIn::SubgroupSize | BuiltIn::NumSubgroups)))
    };
    let is_source = |value| !is_constant(value) && uniformity::is_source(c, value, Extent::Workgroup);
    let varying = uniformity::varying(c, &c.calls, &Dependence::compute(c, &c.calls), is_source);
    let is_astray =
        |&inst: &Value| communicates(c, inst) && (!c.entry.stage.has_workgroups() || varying.controls(inst));
    let Some(inst) = c.instructions().find(is_astray) else { return Ok(()) };
    c.origin = c[inst].offset;
    let error = c.unsupported("an emulated subgroup works only where all the invocations of a workgroup get together");
    Err(error.with_help("`--subgroup-size 1` works anywhere"))
}

impl Emulation {
    fn builtin(&self, c: &mut Cursor<'_>, builtin: BuiltIn) -> Result<Value> {
        let size = i64::from(self.size);
        let index = |c: &mut Cursor<'_>| c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        Ok(match builtin {
            BuiltIn::SubgroupSize => c.uint(self.size),
            BuiltIn::SubgroupLocalInvocationId if size == 1 => c.uint(0),
            BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupId | BuiltIn::NumSubgroups
                if !c.entry.stage.has_workgroups() =>
            {
                return Err(c.unsupported("outside a workgroup, an emulated subgroup has one invocation"));
            }
            BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupId => {
                let index = index(c);
                c.binary(if builtin == BuiltIn::SubgroupId { Op::UDiv } else { Op::UMod }, index, size)
            }
            BuiltIn::NumSubgroups => {
                let invocations = c.workgroup_invocations();
                let raised = c.binary(Op::IAdd, invocations, size - 1);
                c.binary(Op::UDiv, raised, size)
            }
            _ => c.subgroup_mask(builtin),
        })
    }

    fn visit(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let (op, ty) = (c.op(inst), c.ty(inst));
        if op == Op::Barrier {
            let wider = if self.size == 1 { Scope::Invocation } else { Scope::Workgroup } as u32;
            let mut literals = c.literals(inst).to_vec();
            for (scope, new) in literals.iter_mut().zip([wider, Scope::Workgroup as u32]) {
                *scope = if *scope == Scope::Subgroup as u32 { new } else { *scope };
            }
            let is_idle = self.size == 1 && c.literals(inst)[..2].iter().all(|&scope| scope >= Scope::Subgroup as u32);
            c.redefine(inst, op, &[], &literals);
            return Ok(if is_idle { Step::Remove } else { Step::Keep });
        }
        if self.size < 4
            && matches!(op, Op::GroupQuadBroadcast | Op::GroupQuadSwap | Op::GroupQuadAll | Op::GroupQuadAny)
        {
            return Err(c.unsupported("a quad needs a `--subgroup-size` of at least 4"));
        }
        (1..c.args(inst).len()).for_each(|index| c.args_mut(inst)[index] = c.convert(c.arg(inst, index), Scalar::U32));
        let args = Path::from(c.args(inst));
        Ok(Step::Replace(match op {
            Op::GroupElect => {
                let lane = c.own_lane();
                c.compare(Op::IEqual, lane, 0)
            }
            Op::GroupAll | Op::GroupAny | Op::GroupBroadcastFirst if self.size == 1 => args[0],
            Op::GroupBroadcastFirst => {
                let first = c.uint(0);
                c.emit(Op::GroupShuffle, ty, &[args[0], first])
            }
            Op::GroupShuffle | Op::GroupBroadcast if self.size == 1 => args[0],
            Op::GroupShuffle | Op::GroupBroadcast => {
                self.each_lane(c, args[0], |this, c, ty| Ok(this.read(c, args[1], ty)))?
            }
            Op::GroupBallot => self.ballot(c, args[0], |_, theirs| theirs)?,
            Op::GroupPartition => {
                let mut peers = c.splat_bits(BALLOT, u64::MAX);
                for own in c.lanes(args[0]) {
                    let same = self.ballot(c, own, |c, theirs| subgroups::are_equal(c, own, theirs))?;
                    peers = c.binary(Op::BitwiseAnd, peers, same);
                }
                let alone = c.subgroup_mask(BuiltIn::SubgroupEqMask);
                c.binary(Op::BitwiseOr, peers, alone)
            }
            _ if op.is_subgroup_arithmetic() => self.combine(c, inst)?,
            _ => subgroups::from_shuffles(c, inst)
                .or_else(|| subgroups::from_ballots(c, inst, true))
                .ok_or_else(|| c.unsupported("an emulated subgroup lacks this operation"))?,
        }))
    }

    /// Shows one lane of `value` at a time to the other invocations, while `gather` makes that lane of the result.
    fn each_lane(
        &mut self,
        c: &mut Cursor<'_>,
        value: Value,
        mut gather: impl FnMut(&Self, &mut Cursor<'_>, Type) -> Result<Value>,
    ) -> Result<Value> {
        let mut results = Path::new();
        for lane in c.lanes(value) {
            let words = to_words(c, lane);
            let index = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
            let (exchange, words) = (self.exchange(c)?, c.resize(words, 2));
            let own = c.chain(exchange, &[index]);
            c.store(own, words);
            c.wait_for_workgroup();
            results.push(gather(self, c, c.ty(lane))?);
            c.wait_for_workgroup();
        }
        Ok(c.vector(&results))
    }

    fn exchange(&mut self, c: &mut Cursor<'_>) -> Result<Value> {
        if let Some(known) = self.exchange {
            return Ok(known);
        }
        // Specialisation may raise a size as far as any device goes.
        let sizes = c.entry.workgroup_size.into_iter().flatten().map(|size| c.bits(c.resolve(size)).unwrap_or(1024));
        let count = sizes.fold(1, u64::saturating_mul).min(1024) as u32;
        let ty = c.types.array(Type::UINT.with_lanes(2), Length::Fixed(count.next_multiple_of(self.size)));
        Ok(*self.exchange.insert(c.new_variable("subgroup_exchange", StorageClass::Workgroup, ty)))
    }

    /// What the invocation at `lane` of this subgroup has shown.
    fn read(&self, c: &mut Cursor<'_>, lane: Value, ty: Type) -> Value {
        let (first, within) = (self.first_invocation(c), c.binary(Op::BitwiseAnd, lane, i64::from(self.size - 1)));
        let index = c.binary(Op::IAdd, first, within);
        let words = c.part_of(self.exchange.expect("a value has been shown"), index);
        from_words(c, words, ty)
    }

    fn first_invocation(&self, c: &mut Cursor<'_>) -> Value {
        let index = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        c.binary(Op::BitwiseAnd, index, -i64::from(self.size))
    }

    /// Folds what the subgroup's invocations have shown into `start`. `step` takes the total, a lane, and its value.
    fn fold(
        &self,
        c: &mut Cursor<'_>,
        ty: Type,
        start: Value,
        mut step: impl FnMut(&mut Cursor<'_>, Value, Value, Value) -> Value,
    ) -> Value {
        // The last subgroup of a workgroup may not be full.
        let (invocations, first, total) = (c.workgroup_invocations(), self.first_invocation(c), c.spill(start));
        let left = c.binary(Op::ISub, invocations, first);
        let count = c.binary(Op::UMin, left, i64::from(self.size));
        c.repeat(count, |c, lane| {
            let (so_far, theirs) = (c.load(total), self.read(c, lane, ty));
            let next = step(c, so_far, lane, theirs);
            c.store(total, next);
        });
        c.load(total)
    }

    /// The ballot of what `votes` makes of each invocation's `value`, which is a scalar.
    fn ballot(
        &mut self,
        c: &mut Cursor<'_>,
        value: Value,
        votes: impl Fn(&mut Cursor<'_>, Value) -> Value,
    ) -> Result<Value> {
        let (none, one) = (c.splat_bits(BALLOT, 0), c.uint(1));
        if self.size == 1 {
            let (yes, first) = (votes(c, value), c.resize(one, 4));
            return Ok(c.select(yes, first, none));
        }
        self.each_lane(c, value, |this, c, ty| {
            Ok(this.fold(c, ty, none, |c, so_far, lane, theirs| {
                let (next, yes) = (c.binary(Op::IAdd, lane, 1), votes(c, theirs));
                let (below, until) = (c.lanes_below(lane), c.lanes_below(next));
                let bit = c.binary(Op::BitwiseXor, below, until);
                let marked = c.binary(Op::BitwiseOr, so_far, bit);
                c.select(yes, marked, so_far)
            }))
        })
    }

    fn combine(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Value> {
        let (value, ty) = (c.arg(inst, 0), c.ty(inst));
        let operation = GroupOperation::from_u32(c.literal(inst, 0)).unwrap_or(GroupOperation::Reduce);
        let (combine, identity) = subgroups::monoid(c.op(inst), ty);
        if self.size == 1 {
            let is_exclusive =
                matches!(operation, GroupOperation::ExclusiveScan | GroupOperation::PartitionedExclusiveScanEXT);
            return Ok(if is_exclusive { c.operand(ty, identity) } else { value });
        }
        let (identity, own) = (c.operand(ty.component(), identity), c.own_lane());
        self.each_lane(c, value, |this, c, _| {
            Ok(this.fold(c, ty.component(), identity, |c, so_far, lane, theirs| {
                let combined = c.binary(combine, so_far, theirs);
                let mut counts = subgroups::includes(c, inst, operation, own, lane);
                if operation > GroupOperation::ClusteredReduce {
                    let is_peer = subgroups::has_bit(c, c.arg(inst, 1), lane);
                    counts = c.binary(Op::LogicalAnd, counts, is_peer);
                }
                if operation == GroupOperation::Reduce { combined } else { c.select(counts, combined, so_far) }
            }))
        })
    }
}

/// The bits of a scalar, as one word or two.
fn to_words(c: &mut Cursor<'_>, value: Value) -> Value {
    let ty = c.ty(value);
    if ty.is_bool() {
        let one = c.uint(1);
        return c.select(value, one, 0);
    }
    if ty.bits() == 64 {
        return c.bitcast(value, Type::UINT.with_lanes(2));
    }
    let bits = c.bitcast(value, Type::of(Scalar::int(ty.bits(), false)));
    c.convert(bits, Scalar::U32)
}

fn from_words(c: &mut Cursor<'_>, words: Value, ty: Type) -> Value {
    if ty.bits() == 64 {
        return c.bitcast(words, ty);
    }
    let word = c.extract(words, 0);
    if ty.is_bool() {
        return c.compare(Op::INotEqual, word, 0);
    }
    let bits = c.convert(word, Scalar::int(ty.bits(), false));
    c.bitcast(bits, ty)
}
