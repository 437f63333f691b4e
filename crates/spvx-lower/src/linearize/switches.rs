//! A switch, or the chain of `If`s that stands for one which the target cannot take.

use super::{Linearizer, Open};
use crate::Abilities;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_ir::{Block, Op, Result, Scalar, Type, Value};

pub(super) struct OpenSwitch {
    selector: Value,
    default: Block,
    cases: FxHashMap<Block, SmallVec<[u64; 2]>>,
    /// As a chain of `If`s: the condition of the case in hand.
    pub chain: Option<Option<Value>>,
    table: Value,
}

impl Linearizer<'_, '_> {
    pub(super) fn begin_switch(&mut self, header: Block, label: u32, falls_through: bool) -> Result<()> {
        let table = self.def.terminator(header);
        let mut selector = self.branch_operand(header)?;
        let ty = self.b.ty(selector);
        let default = self.b.targets(table).next().unwrap_or(header);
        let mut cases = FxHashMap::<Block, SmallVec<[u64; 2]>>::default();
        for (number, target) in self.b.cases(table).filter(|&(_, target)| target != default) {
            cases.entry(target).or_default().push(number & ty.scalar().mask());
        }
        if ty.bits() < 32 {
            selector = self.b.emit(Op::UConvert, Type::of(Scalar::U32), &[selector]);
        }
        // FXC miscompiles a switch with one case, and drops a case with the top bit set if it knows the selector's range.
        let is_misjudged = !self.b.can(Abilities::LENIENT)
            && (cases.len() < 2 || cases.values().flatten().any(|number| number >> 31 != 0));
        let is_chain = ty.bits() == 64 || is_misjudged || (falls_through && !self.b.can(Abilities::SWITCH_FALLTHROUGH));
        if is_chain {
            self.labelled(Op::Once, label);
        } else {
            self.b.statement(Op::Switch, &[selector], &[self.first_label + label]);
        }
        self.switches.push(OpenSwitch { selector, default, cases, chain: is_chain.then_some(None), table });
        self.open.push(Open::Switch);
        Ok(())
    }

    pub(super) fn begin_case(&mut self, target: Block) {
        let (b, Some(switch)) = (&mut *self.b, self.switches.last_mut()) else { return };
        b.origin = b[switch.table].offset;
        let (ty, is_default) = (b.ty(switch.selector), target == switch.default);
        let own = switch.cases.get(&target).into_iter().flatten().copied();
        let Some(previous) = switch.chain else {
            let constants: SmallVec<[Value; 4]> = own.map(|number| b.splat_bits(ty, number)).collect();
            b.statement(Op::Case, &constants, &[is_default.into()]);
            return;
        };
        // A case runs if it matches, or if the case before it ran and did not jump away.
        let falls_in = b.out.last().is_some_and(|&last| !b.op(last).is_jump());
        if previous.is_some() {
            b.mark(Op::End);
        }
        let (numbers, test, join): (Vec<u64>, _, _) = if is_default {
            let others = b.cases(switch.table).filter(|&(_, other)| other != target);
            (
                others.map(|(number, _)| number & b.ty(b.arg(switch.table, 0)).scalar().mask()).collect(),
                Op::INotEqual,
                Op::LogicalAnd,
            )
        } else {
            (own.collect(), Op::IEqual, Op::LogicalOr)
        };
        let mut matches = None;
        for number in numbers {
            let one = b.compare(test, switch.selector, number as i64);
            matches = Some(matches.map_or(one, |others| b.binary(join, others, one)));
        }
        let matches = matches.unwrap_or_else(|| b.splat_bits(Type::BOOL, 1));
        let condition =
            previous.filter(|_| falls_in).map_or(matches, |previous| b.binary(Op::LogicalOr, previous, matches));
        b.open(Op::If, &[condition]);
        switch.chain = Some(Some(condition));
    }
}
