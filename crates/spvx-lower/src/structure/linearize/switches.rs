//! Emits a switch, or a chain of `If`s where the target cannot take that switch.

use super::{Linearizer, Open};
use crate::target::{Capabilities, Workarounds};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_ir::{Block, Op, Result, Scalar, Type, Value};

pub(super) struct OpenSwitch {
    selector: Value,
    default: Block,
    cases: FxHashMap<Block, SmallVec<[u64; 2]>>,
    /// `Some` if the switch is written as a chain of `If`s. Inside is the condition of the case in hand, once one has
    /// begun.
    pub chain: Option<Option<Value>>,
    table: Value,
}

impl Linearizer<'_, '_> {
    pub(super) fn begin_switch(&mut self, header: Block, label: u32, falls_through: bool) -> Result<()> {
        let table = self.def.terminator(header);
        let mut selector = self.branch_operand(header)?;
        let ty = self.c.ty(selector);
        let default = self.c.targets(table).next().unwrap_or(header);
        let mut cases = FxHashMap::<Block, SmallVec<[u64; 2]>>::default();
        for (number, target) in self.c.cases(table).filter(|&(_, target)| target != default) {
            cases.entry(target).or_default().push(number & ty.scalar().mask());
        }
        if ty.bits() < 32 {
            selector = self.c.emit(Op::UConvert, Type::of(Scalar::U32), &[selector]);
        }
        let is_misjudged = self.c.avoids(Workarounds::FXC_ODD_SWITCHES)
            && (cases.len() < 2 || cases.values().flatten().any(|number| number >> 31 != 0));
        let is_chain =
            ty.bits() == 64 || is_misjudged || (falls_through && !self.c.can(Capabilities::SWITCH_FALLTHROUGH));
        if is_chain {
            self.labelled(Op::Once, label);
        } else {
            self.c.statement(Op::Switch, &[selector], &[self.first_label + label]);
        }
        self.switches.push(OpenSwitch { selector, default, cases, chain: is_chain.then_some(None), table });
        self.open.push(Open::Switch);
        Ok(())
    }

    pub(super) fn begin_case(&mut self, target: Block) {
        let (c, Some(switch)) = (&mut *self.c, self.switches.last_mut()) else { return };
        c.origin = c[switch.table].offset;
        let (ty, is_default) = (c.ty(switch.selector), target == switch.default);
        let own = switch.cases.get(&target).into_iter().flatten().copied();
        let Some(previous) = switch.chain else {
            let constants: SmallVec<[Value; 4]> = own.map(|number| c.splat_bits(ty, number)).collect();
            c.statement(Op::Case, &constants, &[is_default.into()]);
            return;
        };
        // A case runs if it matches, or if the case before it ran and did not jump away.
        let falls_in = c.out.last().is_some_and(|&last| !c.op(last).is_jump());
        if previous.is_some() {
            c.mark(Op::End);
        }
        let (numbers, test, join): (Vec<u64>, _, _) = if is_default {
            let others = c.cases(switch.table).filter(|&(_, other)| other != target);
            (
                others.map(|(number, _)| number & c.ty(c.arg(switch.table, 0)).scalar().mask()).collect(),
                Op::INotEqual,
                Op::LogicalAnd,
            )
        } else {
            (own.collect(), Op::IEqual, Op::LogicalOr)
        };
        let mut matches = None;
        for number in numbers {
            let one = c.compare(test, switch.selector, number as i64);
            matches = Some(matches.map_or(one, |others| c.binary(join, others, one)));
        }
        let matches = matches.unwrap_or_else(|| c.splat_bits(Type::BOOL, 1));
        let condition =
            previous.filter(|_| falls_in).map_or(matches, |previous| c.binary(Op::LogicalOr, previous, matches));
        c.open(Op::If, &[condition]);
        switch.chain = Some(Some(condition));
    }
}
