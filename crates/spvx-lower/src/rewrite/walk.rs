//! The walk that rewrites a body.

use std::mem;

use spvx_ir::{Flags, Function, Inst, Name, Op, Result, Value, ValueRange};

use super::Cursor;

/// What becomes of the instruction that a pass has looked at. What the pass emitted comes before it.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Keep,
    Remove,
    Replace(Value),
}

/// The ranges of values in which the current pass has replaced some with aliases. An operand outside these ranges needs
/// no resolving. Both ranges are empty between passes.
#[derive(Clone, Copy, Default)]
pub(super) struct Aliases {
    all: ValueRange,
    /// The part of `all` that a later function may use too, and that so outlasts the body in hand.
    lasting: ValueRange,
}

// Over a hundred passes share one copy of the walk, so it takes their parts by reference.
type Find<'a, Cursor> = dyn Fn(&mut Cursor, &[Value]) -> Option<usize> + 'a;
type Visit<'a, Cursor> = dyn FnMut(&mut Cursor, Value) -> Result<Step> + 'a;

impl Cursor<'_> {
    /// Rewrites every function, including those that are added on the way.
    #[inline]
    pub fn rewrite_all(&mut self, mut visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        self.walk_all(&Self::find_any, &mut visit)
    }

    /// Like `rewrite_all`, but visits only the instructions for which `concerns` is true. Skipping is several times
    /// quicker than visiting.
    #[inline]
    pub fn rewrite_all_where(
        &mut self,
        concerns: &impl Fn(&Self, Value) -> bool,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<()> {
        self.walk_all(&|c, code| c.find_concern(code, concerns), &mut visit)
    }

    /// Shows `visit` each instruction of a body, with its operands up to date.
    #[inline]
    pub fn rewrite(
        &mut self,
        function: Function,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<()> {
        self.walk_body(function, &Self::find_any, &mut visit)
    }

    #[inline]
    pub fn rewrite_where(
        &mut self,
        function: Function,
        concerns: &impl Fn(&Self, Value) -> bool,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<()> {
        self.walk_body(function, &|c, code| c.find_concern(code, concerns), &mut visit)
    }

    #[inline]
    pub fn rewrite_list(
        &mut self,
        list: Vec<Value>,
        concerns: &impl Fn(&Self, Value) -> bool,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<Vec<Value>> {
        self.walk(list, &|c, code| c.find_concern(code, concerns), &mut visit)
    }

    #[inline(never)]
    fn walk_all(&mut self, find: &Find<'_, Self>, visit: &mut Visit<'_, Self>) -> Result<()> {
        let mut index = 0;
        while let Some(&function) = self.functions.get(index) {
            self.walk_body(function, find, visit)?;
            index += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn walk_body(&mut self, function: Function, find: &Find<'_, Self>, visit: &mut Visit<'_, Self>) -> Result<()> {
        let body = mem::take(&mut self.module.functions[function].body);
        self.module.functions[function].body = self.walk(body, find, visit)?;
        Ok(())
    }

    #[inline(never)]
    fn walk(&mut self, list: Vec<Value>, find: &Find<'_, Self>, visit: &mut Visit<'_, Self>) -> Result<Vec<Value>> {
        // The instructions that are skipped are copied to the new body in one piece.
        let (mut kept, mut position) = (0, 0);
        self.out.clear();
        while let Some(passed) = find(self, &list[position..]) {
            let inst = list[position + passed];
            position += passed + 1;
            if kept == 0 {
                self.make_room(list.len());
            }
            (self.position, self.origin) = (position - 1, self.module[inst].offset);
            match list[kept..self.position] {
                [] => {}
                [only] => self.out.push(only),
                ref several => self.out.extend_from_slice(several),
            }
            kept = position;
            let step = visit(self, inst)?;
            self.apply(inst, step);
        }
        self.aliases.all = self.aliases.lasting;
        if kept == 0 {
            return Ok(list);
        }
        self.out.extend_from_slice(&list[kept..]);
        self.check_growth()?;
        Ok(mem::replace(&mut self.out, list))
    }

    /// Makes `out`, which is empty, large enough for a rewritten body of about this length.
    fn make_room(&mut self, length: usize) {
        if self.out.capacity() < length + length / 16 {
            self.out = Vec::with_capacity(length + length / 4 + 8);
        }
    }

    /// The position of the first instruction of `code` for which `concerns` is true. Resolves the aliases among the
    /// operands of each instruction up to there.
    #[inline(never)]
    fn find_concern(&mut self, code: &[Value], concerns: &impl Fn(&Self, Value) -> bool) -> Option<usize> {
        let (aliases, mut position) = (self.aliases.all, 0);
        loop {
            // The search itself changes nothing, so the compiler can keep the module's tables in registers.
            let mut uses_alias = false;
            position += code[position..].iter().position(|&inst| {
                uses_alias = !aliases.is_empty() && self.uses_alias_in(inst, aliases);
                uses_alias || concerns(self, inst)
            })?;
            if !uses_alias {
                return Some(position);
            }
            self.module.resolve_args(code[position]);
        }
    }

    fn find_any(&mut self, code: &[Value]) -> Option<usize> {
        self.find_concern(code, &|_, _| true)
    }

    /// Rewrites the operations on specialisation constants as if they were a function's body.
    pub fn rewrite_specialized(&mut self, mut visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        if !self.specialized.is_empty() {
            self.inherited = Flags::SPECIALIZED;
            let list = mem::take(&mut self.module.specialized);
            self.module.specialized = self.walk(list, &Self::find_any, &mut visit)?;
            self.inherited = Flags::empty();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn step(&mut self, inst: Value, visit: &mut impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        if !self.aliases.all.is_empty() {
            self.module.resolve_args(inst);
        }
        self.origin = self.module[inst].offset;
        let step = visit(self, inst)?;
        self.apply(inst, step);
        Ok(())
    }

    #[inline(always)]
    fn apply(&mut self, inst: Value, step: Step) {
        match step {
            Step::Keep => self.out.push(inst),
            Step::Remove => {}
            Step::Replace(new) => self.replace_in_body(inst, new),
        }
    }

    fn replace_in_body(&mut self, old: Value, new: Value) {
        let lasting = self.aliases.lasting;
        let is_local = !self.is_unplaced(old);
        self.replace(old, new);
        if is_local {
            self.aliases.lasting = lasting;
        }
    }

    /// Makes `new` stand for `old`, and gives it the name and the flags that still apply.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.aliases = Aliases { all: self.aliases.all.with(old), lasting: self.aliases.lasting.with(old) };
        self.hand_down(old, new);
        self.module.redefine(old, Op::Alias, &[new], &[]);
    }

    /// Runs `rule` on `inst`. If the last instruction that it emits is the replacement, `inst` is overwritten with that
    /// instruction, so that no operand has to change. The emitted value is freed for the next instruction, so the rule
    /// must not remember it.
    #[inline(always)]
    pub fn in_place(&mut self, inst: Value, rule: impl FnOnce(&mut Self) -> Result<Step>) -> Result<Step> {
        let known = self.value_count();
        match rule(self)? {
            Step::Replace(new)
                if new.as_u32() as usize >= known && self.out.last() == Some(&new) && !self.is_unplaced(new) =>
            {
                self.hand_down(inst, new);
                self.module[inst] = self.module[new];
                self.module.remove_if_last(new);
                self.out.pop();
                self.out.push(inst);
                Ok(Step::Remove)
            }
            step => Ok(step),
        }
    }

    #[inline]
    fn hand_down(&mut self, old: Value, new: Value) {
        let Inst { name, flags, .. } = self.module[old];
        let is_unplaced = self.op(new).has(spvx_ir::Effects::UNPLACED);
        let inst = &mut self.module[new];
        if !is_unplaced || inst.op == Op::Parameter {
            inst.flags |= flags & Flags::NON_UNIFORM;
        }
        // Only the last instruction that a rule has emitted inherits relaxed precision. The steps before it keep full
        // precision.
        if !is_unplaced && new > old && self.out.last() == Some(&new) && inst.op != Op::Load && inst.op != Op::Bitcast {
            inst.flags |= flags & Flags::RELAXED_PRECISION;
        }
        if !is_unplaced && inst.name == Name::NONE {
            inst.name = name;
        }
    }

    /// Calls `visit` on `inst`, and then on whatever `visit` emits, until it emits nothing more. `visit` must leave
    /// legal code alone, or this never ends.
    #[inline(always)]
    pub fn until_legal(
        &mut self,
        inst: Value,
        concerns: &impl Fn(&Self, Value) -> bool,
        visit: &mut impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<Step> {
        let start = self.out.len();
        let step = visit(self, inst)?;
        if self.out.len() <= start {
            return Ok(step);
        }
        self.apply(inst, step);
        self.revisit(start, &|c, code| c.find_concern(code, concerns), visit).map(|()| Step::Remove)
    }

    #[inline(never)]
    fn revisit(&mut self, start: usize, find: &Find<'_, Self>, visit: &mut Visit<'_, Self>) -> Result<()> {
        let mut pending = mem::take(&mut self.pending);
        let mut emitted = Some(start);
        loop {
            if let Some(start) = emitted {
                self.check_growth()?;
                let out = mem::take(&mut self.out);
                let found = find(self, &out[start..]);
                self.out = out;
                if let Some(passed) = found {
                    while self.out.len() > start + passed {
                        pending.extend(self.out.pop());
                    }
                }
            }
            let Some(next) = pending.pop() else {
                self.pending = pending;
                return Ok(());
            };
            let start = self.out.len();
            let step = if find(self, &[next]).is_some() { visit(self, next)? } else { Step::Keep };
            emitted = (self.out.len() > start).then_some(start);
            self.apply(next, step);
        }
    }
}
