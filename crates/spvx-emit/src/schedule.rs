//! Decides which values are written inside the expression that uses them, and where the others are declared.
//!
//! One backward walk does it, since every use comes after its definition. When the walk meets a value it knows the
//! statements that its uses have ended up in, and the next write to each piece of memory. A value is inlined if
//! evaluating it there gives the same result. What nothing uses is dropped on the way.

use smallvec::SmallVec;
use spvx_analysis::calls::{Behaviour, CallGraph};
use spvx_analysis::scope::{Placement, Scopes};
use spvx_ir::{Effects, Flags, Memory, Module, Name, Op, Value};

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
    /// It may not be evaluated, as on one side of `?:`.
    is_conditional: bool,
    /// It is part of an argument that a call writes through, so it must outlast that call.
    outlasts_use: bool,
    /// For a variable: the first statement that uses it assigns all of it, and does not read it.
    is_assigned_first: bool,
    pub role: Role,
}

/// How a statement uses an operand.
#[derive(Clone, Copy)]
struct Use {
    first: u32,
    last: u32,
    count: u8,
    depth: u8,
    is_conditional: bool,
    outlasts_use: bool,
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

pub(crate) struct Schedule {
    plans: Vec<Plan>,
    scopes: Scopes,
    /// A position, and one more than the index of the same variable's next write.
    writes: SmallVec<[(u32, u32); 32]>,
    variables: SmallVec<[Value; 32]>,
    /// What to declare before each position, sorted with the last first.
    pub declarations: Vec<(u32, Value)>,
}

impl Schedule {
    pub fn new(module: &Module) -> Self {
        let plans = vec![Plan::default(); module.value_count()];
        Self {
            plans,
            scopes: Scopes::default(),
            writes: SmallVec::new(),
            variables: SmallVec::new(),
            declarations: Vec::new(),
        }
    }

    #[inline]
    pub fn plan(&self, value: Value) -> &Plan {
        &self.plans[value.as_u32() as usize]
    }

    #[inline]
    fn plan_mut(&mut self, value: Value) -> &mut Plan {
        &mut self.plans[value.as_u32() as usize]
    }

    pub fn compute(&mut self, dialect: &impl Dialect, module: &Module, calls: &CallGraph, body: &[Value]) {
        self.scopes.compute(module, body);
        self.writes.clear();
        self.writes.reserve(body.len() / 4);
        let mut next =
            Next { control: NEVER, statement: NEVER, write: NEVER, private_write: NEVER, shared_write: NEVER };
        let mut ends = SmallVec::<[(u32, u32); 16]>::new();
        for (position, &inst) in (0..body.len() as u32).zip(body).rev() {
            let op = module.op(inst);
            let plan = *self.plan(inst);
            if plan.uses == 0 && op.effects().is_empty() && op != Op::Call {
                continue;
            }
            let role = if op.has(Effects::CONTROL) {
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
                self.decide(module, calls, body, position, dialect.form(module, inst), &mut next)
            };
            self.plan_mut(inst).role = role;
            let mut used =
                Use { first: position, last: position, count: 1, depth: 0, is_conditional: false, outlasts_use: false };
            match role {
                Role::Dead => continue,
                Role::Inline => {
                    let Plan { first, last, uses, depth, is_conditional, outlasts_use, .. } = plan;
                    used =
                        Use { first, last, count: uses, depth: depth.saturating_add(1), is_conditional, outlasts_use };
                }
                _ => next.statement = position,
            }
            self.use_operands(module, inst, position, used);
        }
        self.place_variables(module, body);
    }

    #[inline]
    fn use_operands(&mut self, module: &Module, inst: Value, position: u32, used: Use) {
        let op = module.op(inst);
        let guards = matches!(op, Op::Select | Op::LogicalAnd | Op::LogicalOr);
        for (index, &arg) in module.args(inst).iter().enumerate() {
            let plan = &mut self.plans[arg.as_u32() as usize];
            // A variable has to exist where it is read in the IR too, for its state to be traced rightly.
            let is_variable = module.op(arg) == Op::Local;
            let first = if is_variable { position } else { used.first };
            if plan.uses == 0 {
                (plan.first, plan.last) = (first, used.last);
                if is_variable {
                    self.variables.push(arg);
                }
            }
            (plan.first, plan.last) = (plan.first.min(first), plan.last.max(used.last));
            plan.uses = (plan.uses + used.count).min(2);
            plan.depth = plan.depth.max(used.depth);
            plan.is_conditional |= used.is_conditional || (guards && index > 0);
            plan.outlasts_use |= used.outlasts_use || (op == Op::Call && module.op(arg) == Op::AccessChain);
            plan.is_assigned_first = op == Op::Store && index == 0;
        }
    }

    #[inline]
    fn decide(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        body: &[Value],
        position: u32,
        form: Form,
        next: &mut Next,
    ) -> Role {
        let inst = body[position as usize];
        let (op, flags) = (module.op(inst), module[inst].flags);
        let is_plain = op.effects().is_empty() && op != Op::Call;
        let behaviour = if is_plain || (op == Op::Load && !flags.contains(Flags::VOLATILE)) {
            Behaviour::empty()
        } else {
            calls.of_instruction(module, inst)
        };
        let later = *next;
        let writes = (!behaviour.is_empty() || !(is_plain || op == Op::Load))
            && self.note_writes(module, inst, position, behaviour, next);
        let next = &later;
        let plan = *self.plan(inst);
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
        let ty = module.ty(inst);
        let is_reference = !ty.is_numeric() && !module.types.is_aggregate(ty) && module.types.cooperative(ty).is_none();
        if is_reference || flags.contains(Flags::GUARDED) {
            return Role::Inline;
        }
        let is_near = plan.uses == 1 && plan.last <= next.control && plan.depth < MAX_DEPTH;
        let is_unnamed = module[inst].name == Name::NONE
            || (is_near && is_stored_under_its_name(module, body[plan.last as usize], inst));
        let moves = form == Form::Expression
            && !flags.contains(Flags::PRECISE)
            && match op {
                _ if writes => {
                    is_near
                        && is_unnamed
                        && plan.depth == 0
                        && plan.last == next.statement
                        && takes_effect_first(module, body[plan.last as usize], inst)
                }
                Op::Load => self.can_forward(module, body, position, plan, is_near, next),
                // Repeating these costs nothing: their operand is then used twice, and gets a name itself.
                Op::CompositeExtract | Op::Swizzle => is_unnamed,
                Op::Bitcast
                    if module.ty(inst).is_int()
                        && module.ty(module.arg(inst, 0)).is_int()
                        && plan.depth < MAX_DEPTH =>
                {
                    is_unnamed
                }
                _ if !is_near || !is_unnamed => false,
                _ if flags.contains(Flags::SHORT_CIRCUIT) => is_before(plan, plan.last, next.write),
                _ if is_plain => true,
                _ if behaviour.contains(Behaviour::LANES) && plan.is_conditional => false,
                _ if op == Op::Call || op.is_ray_query() => is_before(plan, plan.last, next.write),
                _ => is_before(plan, plan.last, next.shared_write),
            };
        if moves { Role::Inline } else { self.named(inst, position, plan.last.max(position)) }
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

    /// Records what `inst` writes, and says whether it has any effect.
    #[inline]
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
                let root = module.root(pointer);
                let later = self.plan(root).next_write;
                self.writes.push((position, later));
                self.plan_mut(root).next_write = self.writes.len() as u32;
                // A global's writes are forgotten at the end of each function.
                if later == 0 && module.op(root) == Op::Global {
                    self.variables.push(root);
                }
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
    #[inline]
    fn can_forward(
        &self,
        module: &Module,
        body: &[Value],
        position: u32,
        plan: Plan,
        is_near: bool,
        next: &Next,
    ) -> bool {
        let load = body[position as usize];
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
            let mut writes =
                std::iter::successors(at(self.plan(module.root(pointer)).next_write), |&(_, later)| at(later))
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
                plan.is_assigned_first,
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

/// Whether a use at `last` sees memory as it was before the write at `write`.
#[inline]
fn is_before(plan: Plan, last: u32, write: u32) -> bool {
    last < write || (last == write && !plan.outlasts_use)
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
