//! Emits structured control flow.

use spirv::{MemorySemantics, Scope};
use spvx_ir::{Flags, Op, Result, Type, Value};

use super::{Cursor, Step};

impl Cursor<'_> {
    /// Reserves `count` new labels, and gives the first.
    pub fn new_labels(&mut self, count: u32) -> u32 {
        self.labels += count;
        self.labels - count
    }

    pub fn open(&mut self, op: Op, args: &[Value]) -> u32 {
        let label = self.new_labels(1);
        self.statement(op, args, &[label]);
        label
    }

    pub fn mark(&mut self, op: Op) {
        self.statement(op, &[], &[]);
    }

    pub fn when<T>(&mut self, condition: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        self.open(Op::If, &[condition]);
        let result = body(self);
        self.mark(Op::End);
        result
    }

    /// A `for` loop from 0 up to `count`.
    pub fn repeat<T>(&mut self, count: Value, body: impl FnOnce(&mut Self, Value) -> T) -> T {
        let label = self.new_labels(1);
        let (counter, index) = self.begin_repeat(count, label);
        let result = body(self, index);
        self.end_repeat(counter);
        result
    }

    /// Starts a loop from 0 up to `count`. Gives the counter variable, and its value in the current trip.
    pub fn begin_repeat(&mut self, count: Value, label: u32) -> (Value, Value) {
        let zero = self.zero(self.ty(count));
        let counter = self.spill(zero);
        self.module[counter].name = self.add_name("i");
        self.module[counter].flags |= Flags::LOOP_INDEX;
        self.statement(Op::Loop, &[], &[label]);
        let index = self.load(counter);
        let less = if self.ty(count).is_signed() { Op::SLessThan } else { Op::ULessThan };
        let goes_on = self.compare(less, index, count);
        self.statement(Op::While, &[goes_on], &[label]);
        (counter, index)
    }

    pub fn end_repeat(&mut self, counter: Value) {
        self.mark(Op::Continuing);
        let index = self.load(counter);
        let next = self.binary(Op::IAdd, index, 1);
        self.store(counter, next);
        self.mark(Op::End);
    }

    /// Emits a loop in which the invocations of the workgroup share out the indices below `count`.
    pub fn share_out(
        &mut self,
        invocation: Value,
        count: Value,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let (stride, counter) = (self.workgroup_invocations(), self.spill(invocation));
        self.module[counter].name = self.add_name("i");
        let label = self.open(Op::Loop, &[]);
        let index = self.load(counter);
        let goes_on = self.compare(Op::ULessThan, index, count);
        self.statement(Op::While, &[goes_on], &[label]);
        body(self, index)?;
        self.mark(Op::Continuing);
        let index = self.load(counter);
        let next = self.binary(Op::IAdd, index, stride);
        self.store(counter, next);
        self.mark(Op::End);
        Ok(())
    }

    /// Opens a loop that ends after four billion trips at the latest, for a compiler that rejects an endless one.
    pub fn open_finite_loop(&mut self, label: u32) {
        let zero = self.uint(0);
        let trips = self.spill(zero);
        self.statement(Op::Loop, &[], &[label]);
        let count = self.load(trips);
        let goes_on = self.compare(Op::INotEqual, count, -1);
        self.statement(Op::While, &[goes_on], &[label]);
        let next = self.binary(Op::IAdd, count, 1);
        self.store(trips, next);
    }

    /// Has the first invocation of the workgroup store each value in its variable.
    pub fn store_in_first_invocation(&mut self, stores: &[(Value, Value)]) {
        let invocation = self.builtin_input(spirv::BuiltIn::LocalInvocationIndex, Type::UINT);
        let is_first = self.compare(Op::IEqual, invocation, 0);
        self.when(is_first, |c| stores.iter().for_each(|&(variable, value)| c.store(variable, value)));
    }

    /// Emits a barrier at which the workgroup waits, and that orders its memory.
    pub fn wait_for_workgroup(&mut self) {
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        self.statement(Op::Barrier, &[], &[Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]);
    }

    /// Leaves the innermost loop if `condition` holds.
    pub fn break_if(&mut self, condition: Value) {
        let mut depth = 0;
        let is_open_loop = |&&inst: &&Value| {
            depth += i32::from(self.op(inst) == Op::End) - i32::from(self.op(inst).opens_construct());
            depth < 0 && self.op(inst) == Op::Loop
        };
        let label = self.literal(*self.out.iter().rev().find(is_open_loop).expect("a loop is open"), 0);
        self.when(condition, |c| c.statement(Op::Exit, &[], &[label]));
    }

    /// Emits a switch on `selector`, with the code from `arm` for each of `cases`, and gives the step that replaces the
    /// instruction in hand with the chosen arm's result. The last case is written as the default.
    pub fn dispatch(
        &mut self,
        selector: Value,
        cases: &[u32],
        result: Type,
        mut arm: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Step> {
        let variable = (result != Type::VOID).then(|| self.temporary(result));
        let label = self.open(Op::Switch, &[selector]);
        for (position, &case) in cases.iter().enumerate() {
            if position + 1 == cases.len() {
                self.statement(Op::Case, &[], &[1]);
            } else {
                let constant = self.splat_bits(self.ty(selector), case.into());
                self.statement(Op::Case, &[constant], &[0]);
            }
            let value = arm(self, case)?;
            if let Some(variable) = variable {
                self.store(variable, value);
            }
            self.statement(Op::Exit, &[], &[label]);
            self.check_growth()?;
        }
        self.mark(Op::End);
        Ok(variable.map_or(Step::Remove, |variable| Step::Replace(self.load(variable))))
    }
}
