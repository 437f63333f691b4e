//! Decides which values are written inside the expression that uses them, and where the others are declared.
//!
//! One backward walk does it, since every use comes after its definition. When the walk meets a value it knows the
//! statements that its uses have ended up in, and the next write to each piece of memory. A value is inlined if
//! evaluating it there gives the same result. What nothing uses is dropped on the way.

use smallvec::SmallVec;
use spvx_analysis::calls::{Behaviour, CallGraph};
use spvx_analysis::scope::{Placement, Scopes};
use spvx_ir::{Effects, Flags, Inst, Memory, Module, Name, Op, Value};

use crate::{Dialect, Form};

/// Compilers parse expressions by recursion, as does the printer.
const MAX_DEPTH: u8 = 24;
/// How many later writes are looked at before a load is simply given a name.
const MAX_WRITES_CHECKED: usize = 8;
const NEVER: u32 = u32::MAX;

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
        /// It may not be evaluated, as on one side of `?:`.
        const CONDITIONAL = 1 << 0;
        /// It is part of an argument that a call writes through, so it must outlast that call.
        const OUTLASTS_USE = 1 << 1;
        /// For a variable: the first statement that uses it assigns all of it, and does not read it.
        const ASSIGNED_FIRST = 1 << 2;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plan {
    /// The positions of the first and the last statement that uses it. For the marker of a construct: the position of
    /// its last divider, or else of its end, and that of its end.
    pub first: u32,
    pub last: u32,
    /// For a variable: one more than the index of its next write, or 0.
    next_write: u32,
    /// How often it is used, up to 2.
    uses: u8,
    depth: u8,
    manner: Manner,
    pub role: Role,
}

/// How a statement uses an operand.
#[derive(Clone, Copy)]
struct Use {
    first: u32,
    last: u32,
    count: u8,
    depth: u8,
    manner: Manner,
}

impl Use {
    #[inline(always)]
    fn at(position: u32) -> Self {
        Self { first: position, last: position, count: 1, depth: 0, manner: Manner::empty() }
    }

    /// By a value that is written out at its own uses.
    #[inline(always)]
    fn through(plan: Plan) -> Self {
        Self {
            first: plan.first,
            last: plan.last,
            count: plan.uses,
            depth: plan.depth.saturating_add(1),
            manner: plan.manner,
        }
    }
}

/// An instruction that the walk has come to, with all of its uses.
#[derive(Clone, Copy)]
struct Site {
    inst: Value,
    position: u32,
    plan: Plan,
    form: Form,
}

impl Site {
    /// Whether it has one use, in the same stretch of straight code.
    #[inline(always)]
    fn is_near(self, next: &Next) -> bool {
        self.plan.uses == 1 && self.plan.last <= next.control && self.plan.depth < MAX_DEPTH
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
    /// A call that writes private memory.
    private_write: u32,
    /// Also a fence or a discard.
    shared_write: u32,
}

#[derive(Default)]
pub(crate) struct Schedule {
    plans: Vec<Plan>,
    scopes: Scopes,
    /// A position, and one more than the index of the same variable's next write.
    writes: Vec<(u32, u32)>,
    variables: Vec<Value>,
    /// What to declare before each position, sorted with the last first.
    pub declarations: Vec<(u32, Value)>,
}

impl Schedule {
    pub fn reset(mut self, module: &Module) -> Self {
        self.plans.clear();
        self.plans.resize(module.value_count(), Plan::default());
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

    #[inline(never)]
    pub fn compute(&mut self, dialect: &impl Dialect, module: &Module, calls: &CallGraph, body: &[Value]) {
        self.scopes.compute(module, body);
        self.writes.clear();
        self.writes.reserve(body.len() / 3 + 16);
        self.variables.reserve(32);
        let mut next =
            Next { control: NEVER, statement: NEVER, write: NEVER, private_write: NEVER, shared_write: NEVER };
        let mut ends = SmallVec::<[(u32, u32); 16]>::new();
        for (position, &inst) in (0..body.len() as u32).zip(body).rev() {
            let (op, plan) = (module.op(inst), *self.plan(inst));
            let is_plain = op.effects().is_empty() && op != Op::Call;
            let is_load = op == Op::Load && !module.has(inst, Flags::VOLATILE);
            let role = if is_plain || is_load {
                if plan.uses == 0 {
                    continue;
                }
                let site = Site { inst, position, plan, form: dialect.form(module, inst) };
                self.decide(module, site, |this| {
                    if is_load {
                        this.can_forward(module, body, site, &next)
                    } else {
                        can_move(module, body, site, &next)
                    }
                })
            } else if op == Op::Store {
                self.note_store(module, inst, position, &mut next);
                Role::Statement
            } else if op.has(Effects::CONTROL) {
                match op {
                    Op::End => ends.push((position, position)),
                    Op::Else | Op::Continuing => ends.last_mut().into_iter().for_each(|end| end.0 = position),
                    _ if op.opens_construct() => {
                        (self.plan_mut(inst).first, self.plan_mut(inst).last) = ends.pop().unwrap_or_default()
                    }
                    _ => {}
                }
                next.control = position;
                Role::Statement
            } else {
                self.decide_effect(
                    module,
                    calls,
                    body,
                    Site { inst, position, plan, form: dialect.form(module, inst) },
                    &mut next,
                )
            };
            self.plan_mut(inst).role = role;
            let used = match role {
                Role::Dead => continue,
                Role::Inline => Use::through(plan),
                _ => {
                    next.statement = position;
                    Use::at(position)
                }
            };
            self.use_operands(module, inst, position, used);
        }
        self.place_variables(module, body);
    }

    #[inline(always)]
    fn use_operands(&mut self, module: &Module, inst: Value, position: u32, used: Use) {
        let op = module.op(inst);
        for (index, &arg) in module.args(inst).iter().enumerate() {
            let (plan, kind) = (&mut self.plans[arg.as_u32() as usize], module.op(arg));
            if kind == Op::Local {
                if plan.uses == 0 {
                    plan.uses = 1;
                    self.variables.push(arg);
                }
                // A variable has to exist where it is read in the IR too, for its state to be traced rightly.
                (plan.first, plan.last) = (position, plan.last.max(used.last));
                plan.manner = if op == Op::Store && index == 0 { Manner::ASSIGNED_FIRST } else { Manner::empty() };
            } else if !kind.has(Effects::FLOATING) {
                let manner = match op {
                    Op::Select | Op::LogicalAnd | Op::LogicalOr if index > 0 => used.manner | Manner::CONDITIONAL,
                    Op::Call if kind == Op::AccessChain => used.manner | Manner::OUTLASTS_USE,
                    _ => used.manner,
                };
                if plan.uses == 0 {
                    (plan.first, plan.last, plan.uses, plan.depth, plan.manner) =
                        (used.first, used.last, used.count, used.depth, manner);
                } else {
                    (plan.first, plan.last, plan.uses) = (plan.first.min(used.first), plan.last.max(used.last), 2);
                    (plan.depth, plan.manner) = (plan.depth.max(used.depth), plan.manner | manner);
                }
            }
        }
    }

    /// The role of a value that is used. `can_move` says whether it gives the same at its uses.
    #[inline(always)]
    fn decide(&mut self, module: &Module, site: Site, can_move: impl FnOnce(&Self) -> bool) -> Role {
        let Inst { ty, flags, .. } = module[site.inst];
        let is_reference = !ty.is_numeric() && !module.types.is_aggregate(ty) && module.types.cooperative(ty).is_none();
        let moves = is_reference
            || flags.contains(Flags::GUARDED)
            || (site.form == Form::Expression && !flags.contains(Flags::PRECISE) && can_move(self));
        if moves { Role::Inline } else { self.named(site.inst, site.position, site.plan.last.max(site.position)) }
    }

    /// For a call, and whatever else has an effect or depends on one.
    #[inline(never)]
    fn decide_effect(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        body: &[Value],
        site: Site,
        next: &mut Next,
    ) -> Role {
        let (Site { inst, position, plan, form }, later) = (site, *next);
        let (op, behaviour) = (module.op(inst), calls.of_instruction(module, inst));
        let writes = self.note_writes(module, inst, position, behaviour, next);
        if plan.uses == 0 && (form != Form::Assignment || !writes) {
            return match (
                writes,
                op.has(Effects::WRITE | Effects::OUTPUTS | Effects::FENCE | Effects::DISCARD) || op == Op::Call,
            ) {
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
        // A global's writes are forgotten at the end of each function.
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

    /// Whether the memory still holds the same at every use.
    #[inline(always)]
    fn can_forward(&self, module: &Module, body: &[Value], site: Site, next: &Next) -> bool {
        let (Site { inst: load, position, plan, .. }, is_near) = (site, site.is_near(next));
        let pointer = module.arg(load, 0);
        let memory = module.memory(pointer);
        if !is_near && (memory == Memory::Shared || !is_fixed(module, pointer))
            || module[load].name != Name::NONE && plan.uses > 1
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
            let plan = std::mem::take(self.plan_mut(variable));
            if module.op(variable) != Op::Local {
                continue;
            }
            let role = match self.scopes.place_variable(
                module,
                body,
                variable,
                (plan.first, plan.last),
                plan.manner.contains(Manner::ASSIGNED_FIRST),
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
        self.declarations.sort_unstable_by(|a, b| b.cmp(a));
    }
}

/// For a value that depends on nothing but its operands.
#[inline(always)]
fn can_move(module: &Module, body: &[Value], site: Site, next: &Next) -> bool {
    let Site { inst, plan, .. } = site;
    site.needs_no_name(module, body, next)
        && match module.op(inst) {
            // Repeating these costs nothing: their operand is then used twice, and gets a name itself.
            Op::CompositeExtract | Op::Swizzle => true,
            Op::Bitcast
                if module.ty(inst).is_int() && module.ty(module.arg(inst, 0)).is_int() && plan.depth < MAX_DEPTH =>
            {
                true
            }
            _ => {
                site.is_near(next)
                    && (!module.has(inst, Flags::SHORT_CIRCUIT) || is_before(plan, plan.last, next.write))
            }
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

/// Slang names each new value of a variable like the variable.
fn is_stored_under_its_name(module: &Module, statement: Value, value: Value) -> bool {
    let (Op::Store, &[variable, stored]) = (module.op(statement), module.args(statement)) else { return false };
    stored == value && module.text(module[variable].name) == module.text(module[value].name)
}
