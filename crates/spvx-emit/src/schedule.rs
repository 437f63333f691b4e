//! Decides which values are written inside the expression that uses them, and where the others are declared.
//!
//! One backward walk does it, since every use comes after its definition. When the walk meets a value it knows the
//! statements that its uses have ended up in, and the next write to each piece of memory. A value is inlined if
//! evaluating it there gives the same result. What nothing uses is dropped on the way.

use smallvec::SmallVec;
use spvx_analysis::calls::{Behaviour, CallGraph};
use spvx_analysis::scope::{Placement, Scopes};
use spvx_ir::{Effects, Flags, Inst, Memory, Module, Name, Op, OpSet, OrFault, Sorting, Traits, Value};
use spvx_lower::interface::Program;

use crate::{Dialect, Form};

/// How deeply values are inlined into each other. Compilers parse expressions by recursion, and the printer recurses
/// too.
const MAX_DEPTH: u8 = 24;
/// How many later writes are looked at before a load is simply given a name.
const MAX_WRITES_CHECKED: usize = 8;
/// How far ahead the use of a list in braces is looked for.
const MAX_LIST_DISTANCE: usize = 256;
const NEVER: u32 = u32::MAX;
/// The operations whose operands after the first may go unevaluated.
const SKIPPING: &[Op] = &[Op::Select, Op::LogicalAnd, Op::LogicalOr, Op::AndThen, Op::OrElse];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Dead,
    Inline,
    /// Written where it stands, for its effect.
    Statement,
    /// Declared where it stands, or for a variable, where it is first stored to.
    Declared,
    /// Assigned where it stands, and declared earlier.
    Hoisted,
}

bitflags::bitflags! {
    /// How a value is used.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Manner: u8 {
        const USED = 1 << 0;
        const USED_AGAIN = 1 << 1;
        /// Its use may go unevaluated, as on one side of `?:`.
        const CONDITIONAL = 1 << 2;
        /// It is part of an argument that a call writes through, so it must outlast that call.
        const OUTLASTS_USE = 1 << 3;
        /// It is part of the operand of an `AtUse`, and so is evaluated again at each use.
        const AT_USE = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// The positions of the first and the last statement that uses the value. For an instruction that opens a
    /// construct, `first` is the position of its `Else` or `Continuing` if it has one, and `last` is that of its `End`.
    pub first: u32,
    pub last: u32,
    /// For a variable, one more than the index in `Schedule::writes` of its next write, or 0 if there is none.
    next_write: u32,
    depth: u8,
    manner: Manner,
    pub role: Role,
}

impl Plan {
    const UNUSED: Self =
        Self { first: NEVER, last: 0, next_write: 0, depth: 0, manner: Manner::empty(), role: Role::Dead };

    /// How a statement uses its operands.
    #[inline(always)]
    fn of_statement(position: u32) -> Self {
        Self { first: position, last: position, manner: Manner::USED, ..Self::UNUSED }
    }

    #[inline(always)]
    fn is_used(self) -> bool {
        self.manner.contains(Manner::USED)
    }

    /// Whether the value has just one use, with no control flow in between, and would not nest too deeply there.
    #[inline(always)]
    fn is_near(&self, next_control: u32) -> bool {
        !self.manner.contains(Manner::USED_AGAIN) && self.last <= next_control && self.depth < MAX_DEPTH
    }

    /// Has the value written inside its uses, if it has any. Gives how it then uses its own operands.
    #[inline(always)]
    fn inline(&mut self) -> Option<Self> {
        self.is_used().then(|| {
            self.role = Role::Inline;
            let Self { first, last, depth, manner, .. } = *self;
            Self { first, last, depth: depth.min(MAX_DEPTH) + 1, manner, ..Self::UNUSED }
        })
    }

    #[inline(always)]
    fn add_use(&mut self, first: u32, user: Self) {
        (self.first, self.last, self.depth) =
            (self.first.min(first), self.last.max(user.last), self.depth.max(user.depth));
        self.manner |= user.manner | Manner::from_bits_retain((self.manner & Manner::USED).bits() << 1);
    }
}

/// An instruction that the walk has come to, with all of its uses.
#[derive(Clone, Copy)]
struct Site {
    inst: Value,
    position: u32,
    plan: Plan,
    form: Form,
    /// Whether the IR requires it to be evaluated inside its use, so that there is nothing to decide.
    is_at_use: bool,
}

impl Site {
    #[inline(always)]
    fn is_near(self, next: &Next) -> bool {
        self.plan.is_near(next.control)
    }

    #[inline(always)]
    fn needs_no_name(self, module: &Module, body: &[Value], next: &Next) -> bool {
        module[self.inst].name == Name::NONE
            || (self.is_near(next) && is_stored_under_its_name(module, body[self.plan.last as usize], self.inst))
    }
}

/// The position of the next instruction of each kind.
#[derive(Clone, Copy)]
struct Next {
    control: u32,
    statement: u32,
    write: u32,
    /// The next call that writes private memory, or that discards.
    private_write: u32,
    /// The next write of shared memory, fence or discard.
    shared_write: u32,
    /// How many right sides of short circuits the walk is inside.
    right_sides: u32,
}

#[derive(Default)]
pub(crate) struct Schedule {
    plans: Vec<Plan>,
    scopes: Scopes,
    /// A linked list of writes for each variable. An entry is a write's position, and one more than the index of the
    /// same variable's next write, or 0.
    writes: Vec<(u32, u32)>,
    variables: Vec<Value>,
    /// Each value that is declared on its own, with the position to declare it before. The last position comes first.
    pub declarations: Vec<(u32, Value)>,
}

impl Schedule {
    pub fn reset(mut self, module: &Module) -> Self {
        self.plans.clear();
        self.plans.resize(module.value_count(), Plan::UNUSED);
        self.declarations.clear();
        self
    }

    #[inline]
    pub fn plan(&self, value: Value) -> &Plan {
        &self.plans[value.as_u32() as usize]
    }

    #[inline]
    fn plan_mut(&mut self, value: Value) -> &mut Plan {
        &mut self.plans[value.as_u32() as usize]
    }

    pub fn compute(&mut self, dialect: &impl Dialect, module: &Module, program: &Program, body: &[Value]) {
        self.scopes.compute(module, body);
        self.writes.clear();
        self.writes.reserve(body.len() / 3 + 16);
        self.variables.reserve(64);
        let mut next = Next {
            control: NEVER,
            statement: NEVER,
            write: NEVER,
            private_write: NEVER,
            shared_write: NEVER,
            right_sides: 0,
        };
        let mut ends = SmallVec::new();
        let mut rest = body;
        while let Some((&inst, earlier)) = self.place_common(dialect, module, rest, &mut next).split_last() {
            let (op, plan) = (module.op(inst), *self.plan(inst));
            let form = if op == Op::Pin { Form::Variable } else { dialect.form(module, inst) };
            let is_at_use = next.right_sides > 0
                || op == Op::AtUse
                || plan.manner.contains(Manner::AT_USE)
                || (op == Op::Load && module.types.traits(module.ty(inst)).intersects(program.unassignable));
            let site = Site { inst, position: earlier.len() as u32, plan, form, is_at_use };
            next.right_sides += u32::from(matches!(op, Op::AndThen | Op::OrElse));
            next.right_sides -= u32::from(op == Op::RightSide);
            self.place(module, &program.calls, body, site, &mut next, &mut ends);
            rest = earlier;
        }
        self.place_variables(module, body);
    }

    /// The fast path of `place`. It places instructions from the end of `code` while they are stores, or unnamed
    /// numbers that plainly move to their one use, as nearly all are. Gives the code that is left.
    #[inline(never)]
    fn place_common<'a>(
        &mut self,
        dialect: &impl Dialect,
        module: &Module,
        mut code: &'a [Value],
        next: &mut Next,
    ) -> &'a [Value] {
        if next.right_sides > 0 {
            return code;
        }
        const PLAIN: OpSet = OpSet::pure().without(&[Op::AccessChain, Op::Call, Op::Pin, Op::AtUse]).without(SKIPPING);
        let control = next.control;
        while let Some((&inst, earlier)) = code.split_last() {
            let (def, position) = (&module[inst], earlier.len() as u32);
            let (plan, is_expression) = (self.plan_mut(inst), || dialect.form(module, inst) == Form::Expression);
            if const { &PLAIN.table() }.contains(def.op) {
                if plan.is_used() && !(moves_plainly(def, plan, control) && is_expression()) {
                    break;
                }
                if let Some(user) = plan.inline() {
                    module.args(inst).iter().for_each(|&arg| self.use_number(arg, user));
                }
            } else if def.op == Op::Load {
                let pointer = module.arg(inst, 0);
                let is_unwritten =
                    || is_before(*plan, plan.last, next.write) || module.memory(pointer) == Memory::Constant;
                if !(moves_plainly(def, plan, control) && is_unwritten() && is_expression()) {
                    break;
                }
                if let Some(user) = plan.inline() {
                    self.use_operand(module, pointer, position, user);
                }
            } else if def.op == Op::AccessChain {
                if let Some(user) = plan.inline() {
                    let [base, indices @ ..] = module.args(inst) else { break };
                    self.use_operand(module, *base, position, user);
                    indices.iter().for_each(|&index| self.use_number(index, user));
                }
            } else if matches!(def.op, Op::Store | Op::StoreLanes) {
                plan.role = Role::Statement;
                next.statement = position;
                self.note_store(module, inst, position, next);
                self.use_operand(module, module.arg(inst, 0), position, Plan::of_statement(position));
                self.use_number(module.arg(inst, 1), Plan::of_statement(position));
            } else {
                break;
            }
            code = earlier;
        }
        code
    }

    #[inline(never)]
    fn place(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        body: &[Value],
        site: Site,
        next: &mut Next,
        ends: &mut SmallVec<[(u32, u32); 16]>,
    ) {
        let (Site { inst, position, plan, .. }, op) = (site, module.op(site.inst));
        let role = match op {
            _ if op.has(Effects::CONTROL) => {
                match op {
                    Op::End => ends.push((position, position)),
                    Op::Else | Op::Continuing => ends.last_mut().into_iter().for_each(|end| end.0 = position),
                    _ if op.opens_construct() => {
                        (self.plan_mut(inst).first, self.plan_mut(inst).last) = ends.pop().or_fault(module)
                    }
                    _ => {}
                }
                next.control = position;
                Role::Statement
            }
            Op::Load if !module.has(inst, Flags::VOLATILE) => {
                if plan.is_used() {
                    self.decide(module, site, |this| this.can_forward(module, body, site, next))
                } else {
                    Role::Dead
                }
            }
            _ if op.effects().is_empty() && op != Op::Call && !plan.is_used() => Role::Dead,
            _ if op.effects().is_empty() && op != Op::Call => {
                let is_listed = site.form == Form::Initializer && self.can_be_listed(module, body, site);
                let site = Site { form: if is_listed { Form::Expression } else { site.form }, ..site };
                self.decide(module, site, |_| can_move(module, body, site, next))
            }
            _ => self.decide_effect(module, calls, body, site, next),
        };
        self.plan_mut(inst).role = role;
        let user = match role {
            Role::Dead => return,
            Role::Inline => Plan { depth: plan.depth.saturating_add(1), ..plan },
            _ => {
                next.statement = position;
                Plan::of_statement(position)
            }
        };
        for (index, &arg) in module.args(inst).iter().enumerate() {
            let mut manner = user.manner;
            if index > 0 && SKIPPING.contains(&op) {
                manner |= Manner::CONDITIONAL;
            }
            if op == Op::AtUse {
                manner |= Manner::AT_USE;
            }
            if op == Op::Call && module.op(arg) == Op::AccessChain {
                manner |= Manner::OUTLASTS_USE;
            }
            self.use_operand(module, arg, position, Plan { manner, ..user });
        }
    }

    #[inline(always)]
    fn use_operand(&mut self, module: &Module, operand: Value, position: u32, user: Plan) {
        let plan = &mut self.plans[operand.as_u32() as usize];
        match module.op(operand) {
            // A global's uses do not decide where it is declared.
            Op::Global => {}
            Op::Local => {
                if !plan.is_used() {
                    self.variables.push(operand);
                }
                // The use counts from `position`, even if the instruction is inlined later on. Otherwise the trace of
                // the variable's state could miss the read.
                plan.add_use(position, user);
            }
            _ => plan.add_use(user.first, user),
        }
    }

    /// A quicker `use_operand`, for an operand that is known not to be a variable.
    #[inline(always)]
    fn use_number(&mut self, operand: Value, user: Plan) {
        match self.plan_mut(operand) {
            plan if plan.is_used() => plan.add_use(user.first, user),
            plan => (plan.first, plan.last, plan.depth, plan.manner) = (user.first, user.last, user.depth, user.manner),
        }
    }

    /// The role of a value that is used. `can_move` says whether evaluating it at its uses gives the same result.
    #[inline(always)]
    fn decide(&mut self, module: &Module, site: Site, can_move: impl FnOnce(&Self) -> bool) -> Role {
        let Inst { ty, flags, .. } = module[site.inst];
        let is_reference = !ty.is_numeric()
            && !module.types.is_aggregate(ty)
            && (module.is_pointer(site.inst)
                || !module.types.traits(ty).intersects(Traits::COOPERATIVE | Traits::VERBATIM));
        let moves = is_reference
            || site.is_at_use
            || (site.form == Form::Expression && !flags.contains(Flags::PRECISE) && can_move(self));
        if moves { Role::Inline } else { self.named(site.inst, site.position, site.plan.last.max(site.position)) }
    }

    /// Whether the last use of a list in braces is one that can take it as it is: a store, or a list around it.
    #[cold]
    fn can_be_listed(&self, module: &Module, body: &[Value], site: Site) -> bool {
        let later = body[site.position as usize + 1..=site.plan.last as usize].iter().take(MAX_LIST_DISTANCE);
        let mut users =
            later.filter(|&&inst| self.plan(inst).role != Role::Dead && module.args(inst).contains(&site.inst));
        users.next().is_some_and(|&user| match module.op(user) {
            Op::Store => module.op(module.arg(user, 0)) != Op::Words,
            // DXC's SPIR-V output gets a nested list wrong if it has a struct.
            op => op == Op::CompositeConstruct && module.types.innermost(module.ty(user)).is_numeric(),
        })
    }

    /// The role of a call, or of another instruction that has an effect or depends on one.
    fn decide_effect(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        body: &[Value],
        site: Site,
        next: &mut Next,
    ) -> Role {
        let (Site { inst, position, plan, form, .. }, later) = (site, *next);
        let (op, behaviour) = (module.op(inst), calls.of_instruction(module, inst));
        let writes = self.note_writes(module, inst, position, behaviour, next);
        if !plan.is_used() && (form != Form::Assignment || !writes) {
            let can_stand_alone =
                op.has(Effects::WRITE | Effects::OUTPUTS | Effects::FENCE | Effects::DISCARD) || op == Op::Call;
            return match (writes, can_stand_alone) {
                (true, true) => Role::Statement,
                (true, false) => self.named(inst, position, position),
                (false, _) => Role::Dead,
            };
        }
        self.decide(module, site, |_| {
            site.is_near(&later)
                && site.needs_no_name(module, body, &later)
                && match op {
                    _ if writes => {
                        plan.depth == 0
                            && plan.last == later.statement
                            && takes_effect_first(module, body[plan.last as usize], inst)
                    }
                    _ if behaviour.contains(Behaviour::LANES) && plan.manner.contains(Manner::CONDITIONAL) => false,
                    _ if op == Op::Call || op.is_ray_query() => is_before(plan, plan.last, later.write),
                    _ => is_before(plan, plan.last, later.shared_write),
                }
        })
    }

    fn named(&mut self, inst: Value, position: u32, last: u32) -> Role {
        match self.scopes.place_value(position, last) {
            Placement::AtFirstUse => Role::Declared,
            Placement::Before(statement) => {
                self.declarations.push((statement, inst));
                Role::Hoisted
            }
        }
    }

    #[inline(always)]
    fn note_write(&mut self, module: &Module, pointer: Value, position: u32) {
        let root = module.root(pointer);
        let later = std::mem::replace(&mut self.plans[root.as_u32() as usize].next_write, self.writes.len() as u32 + 1);
        self.writes.push((position, later));
        // The global is listed so that `place_variables` forgets its writes at the end of the function.
        if later == 0 && module.op(root) == Op::Global {
            self.variables.push(root);
        }
    }

    #[inline(always)]
    fn note_store(&mut self, module: &Module, store: Value, position: u32, next: &mut Next) {
        let pointer = module.arg(store, 0);
        self.note_write(module, pointer, position);
        next.write = position;
        if !matches!(module.memory(pointer), Memory::Local | Memory::Private) {
            next.shared_write = position;
        }
    }

    /// Records what `inst` writes, and says whether it has any effect.
    fn note_writes(
        &mut self,
        module: &Module,
        inst: Value,
        position: u32,
        behaviour: Behaviour,
        next: &mut Next,
    ) -> bool {
        let (op, args) = (module.op(inst), module.args(inst));
        let mut has_effect = !behaviour.is_pure();
        for (index, &pointer) in args.iter().enumerate() {
            let is_written = match op {
                Op::Call => module.has(module.functions[module.callee(inst)].parameters[index], Flags::COPY_OUT),
                _ if op.has(Effects::OUTPUTS) => module.is_pointer(pointer),
                _ => index == 0 && op.has(Effects::WRITE),
            };
            if is_written {
                self.note_write(module, pointer, position);
                has_effect = true;
            }
        }
        if op == Op::Call && behaviour.intersects(Behaviour::WRITES_PRIVATE | Behaviour::KILLS | Behaviour::DEMOTES) {
            next.private_write = position;
        }
        if behaviour.intersects(Behaviour::WRITES_SHARED | Behaviour::KILLS | Behaviour::DEMOTES) {
            next.shared_write = position;
        }
        if has_effect {
            next.write = position;
        }
        has_effect
    }

    /// Whether a load may be repeated at each of its uses, because its memory still holds the same value there.
    #[inline(always)]
    fn can_forward(&self, module: &Module, body: &[Value], site: Site, next: &Next) -> bool {
        let (Site { inst: load, position, plan, .. }, is_near) = (site, site.is_near(next));
        let pointer = module.arg(load, 0);
        let memory = module.memory(pointer);
        if !is_near && (memory == Memory::Shared || !is_fixed(module, pointer))
            || module[load].name != Name::NONE && plan.manner.contains(Manner::USED_AGAIN)
        {
            return false;
        }
        let until = if is_near { plan.last } else { self.scopes.live_until(position, plan.last) };
        let own_writes_spare_it = || {
            let at = |index: u32| index.checked_sub(1).map(|index| self.writes[index as usize]);
            let first = at(self.plan(module.root(pointer)).next_write);
            if first.is_none_or(|(write, _)| is_before(plan, until, write)) {
                return true;
            }
            let mut writes = std::iter::successors(first, |&(_, later)| at(later))
                .take_while(|&(write, _)| !is_before(plan, until, write));
            writes
                .by_ref()
                .take(MAX_WRITES_CHECKED)
                .all(|(write, _)| self.scopes.passes_again(module, body, position, write, plan.last))
                && writes.next().is_none()
        };
        match memory {
            Memory::Constant => true,
            Memory::Shared => is_before(plan, until, next.shared_write),
            Memory::Private => is_before(plan, until, next.private_write) && own_writes_spare_it(),
            Memory::Local => own_writes_spare_it(),
        }
    }

    fn place_variables(&mut self, module: &Module, body: &[Value]) {
        for index in 0..self.variables.len() {
            let variable = self.variables[index];
            let plan = std::mem::replace(self.plan_mut(variable), Plan::UNUSED);
            if module.op(variable) != Op::Local {
                continue;
            }
            let role = match self.scopes.place_variable(
                module,
                body,
                variable,
                (plan.first, plan.last),
                module.op(body[plan.first as usize]) == Op::Store
                    && module.arg(body[plan.first as usize], 0) == variable,
            ) {
                Placement::AtFirstUse => Role::Declared,
                Placement::Before(statement) => {
                    self.declarations.push((statement, variable));
                    Role::Hoisted
                }
            };
            *self.plan_mut(variable) = Plan { role, ..plan };
        }
        self.variables.clear();
        self.declarations.order_by_number(|&(at, value)| !(u64::from(at) << 32 | u64::from(value.as_u32())));
    }
}

/// Whether `inst` is an unnamed number with one use nearby, and no flag that could keep it in place.
#[inline(always)]
fn moves_plainly(inst: &Inst, plan: &Plan, next_control: u32) -> bool {
    (inst.flags - Flags::RELAXED_PRECISION).is_empty()
        && inst.name == Name::NONE
        && inst.ty.is_numeric()
        && plan.is_near(next_control)
}

/// Whether a value that depends on nothing but its operands may be written inside its uses.
#[inline(always)]
fn can_move(module: &Module, body: &[Value], site: Site, next: &Next) -> bool {
    let Site { inst, plan, .. } = site;
    site.needs_no_name(module, body, next)
        && match module.op(inst) {
            // Repeating these costs nothing: their operand then has several uses, and gets a name itself.
            Op::CompositeExtract | Op::Swizzle => true,
            Op::Bitcast
                if module.ty(inst).is_int() && module.ty(module.arg(inst, 0)).is_int() && plan.depth < MAX_DEPTH =>
            {
                true
            }
            // The right side moves with the operator, and may hold loads, so it must not move past a write.
            Op::AndThen | Op::OrElse => site.is_near(next) && is_before(plan, plan.last, next.write),
            _ => site.is_near(next),
        }
}

/// Whether a use at `last` sees memory as it was before the write at `write`.
#[inline]
fn is_before(plan: Plan, last: u32, write: u32) -> bool {
    last < write || (last == write && !plan.manner.contains(Manner::OUTLASTS_USE))
}

/// Whether a pointer has only constant indices, so that it is cheap to repeat.
#[inline]
fn is_fixed(module: &Module, mut pointer: Value) -> bool {
    while matches!(module.op(pointer), Op::AccessChain | Op::Words) {
        if !module.args(pointer)[1..].iter().all(|&index| module.op(index) == Op::Constant) {
            return false;
        }
        pointer = module.arg(pointer, 0);
    }
    true
}

/// Whether `statement` evaluates nothing but `value`, so that the value's effects keep their order.
fn takes_effect_first(module: &Module, statement: Value, value: Value) -> bool {
    match (module.op(statement), module.args(statement)) {
        (Op::Store, &[pointer, stored]) => {
            stored == value && is_fixed(module, pointer) && module.op(pointer) != Op::Words
        }
        (Op::ReturnValue | Op::If | Op::Switch, _) => true,
        _ => false,
    }
}

/// Whether `statement` stores `value` in a variable of the same name. Slang names each new value of a variable after
/// the variable, and such a name is not worth a declaration.
fn is_stored_under_its_name(module: &Module, statement: Value, value: Value) -> bool {
    let (Op::Store, &[variable, stored]) = (module.op(statement), module.args(statement)) else { return false };
    stored == value && module.text(module[variable].name) == module.text(module[value].name)
}
