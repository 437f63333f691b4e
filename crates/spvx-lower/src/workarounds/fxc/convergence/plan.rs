//! Decides which constructs have to be made uniform, and which instructions only the active invocations may run.

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_analysis::dependence::{Affected, Dependence};
use spvx_analysis::uniformity::{self, Extent, waits_for_workgroup};
use spvx_ir::{Effects, Memory, Op, Value};

use crate::rewrite::Cursor;

/// How often the plan is made again, before everything in the entry function is taken to vary.
const MAX_ROUNDS: usize = 8;

/// What FXC takes to vary. `more` are further sources.
pub(super) fn varying(c: &Cursor<'_>, dependence: &Dependence, more: &FxHashSet<Value>) -> Affected {
    let with = |is_contended: &dyn Fn(Value) -> bool| {
        uniformity::varying(c, &c.calls, dependence, |value| match uniformity::workgroup_variable(c, value) {
            _ if more.contains(&value) => true,
            Some(variable) if c.op(value) == Op::Load => is_contended(variable),
            _ => uniformity::is_source(c, value, Extent::Workgroup),
        })
    };
    let hopeful = with(&|_| false);
    let contended = uniformity::contended_variables(c, &c.calls, |pointer| !hopeful.contains(pointer));
    if contended.is_empty() { hopeful } else { with(&|variable| contended.contains(&variable)) }
}

/// What becomes of an instruction of the entry function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Every invocation runs it as it is. So do they all enter a construct, whose contents have roles of their own.
    Common,
    /// It opens a construct with a barrier inside, which every invocation has to go through.
    Flattened,
    /// It starts a piece with no barrier, which runs up to `end`. If `is_guarded`, inactive invocations pass it by.
    Piece { end: usize, is_guarded: bool },
}

pub(super) struct Plan {
    /// The role of each instruction that is not inside a piece.
    pub roles: FxHashMap<usize, Role>,
    /// The positions of the jumps that only make an invocation inactive.
    pub deferred: FxHashSet<usize>,
    /// The constructs that have a barrier inside, by label.
    pub waiting: FxHashSet<u32>,
}

struct Shape {
    /// The position of each construct's `End`, by its label.
    ends: FxHashMap<u32, usize>,
    waiting: FxHashSet<u32>,
    /// The position after the last barrier and the constructs around it.
    tail: usize,
}

impl Shape {
    fn of(c: &Cursor<'_>, body: &[Value]) -> Self {
        let (mut this, mut open) =
            (Self { ends: FxHashMap::default(), waiting: FxHashSet::default(), tail: 0 }, Vec::new());
        for (position, &inst) in body.iter().enumerate() {
            let closed = (c.op(inst) == Op::End).then(|| open.pop()).flatten();
            this.ends.extend(closed.map(|label| (label, position)));
            if waits_for_workgroup(c, inst) || closed.is_some_and(|label| this.waiting.contains(&label)) {
                this.waiting.extend(open.last());
                this.tail = position + 1;
            }
            open.extend(c.op(inst).opens_construct().then(|| c.literal(inst, 0)));
        }
        this
    }
}

/// An invocation that has returned can go on with the others through whatever is uniform, so such a `return` makes
/// nothing vary. But what it passes by does, which may in turn make it pass by more.
pub(super) fn make(c: &Cursor<'_>, body: &[Value], strictly_varying: &Affected) -> Plan {
    let (shape, dependence) = (Shape::of(c, body), Dependence::past_returns(c, &c.calls, c.entry.function));
    let callees = c.functions.iter().filter(|&&function| function != c.entry.function);
    let called = callees.flat_map(|&function| &c.module.functions[function].body);
    let mut passed_by: FxHashSet<Value> = called.copied().filter(|&inst| strictly_varying.controls(inst)).collect();
    for round in 0.. {
        let varying = varying(c, &dependence, &passed_by);
        let plan = draft(c, body, &shape, &varying);
        let guarded = plan.roles.iter().filter_map(|(&start, &role)| match role {
            Role::Piece { end, is_guarded: true } if start < shape.tail => Some(&body[start..=end]),
            _ => None,
        });
        let unforeseen: Vec<Value> = guarded.flatten().copied().filter(|&inst| !varying.contains(inst)).collect();
        if unforeseen.is_empty() {
            return plan;
        }
        passed_by.extend(if round < MAX_ROUNDS { &unforeseen } else { body });
    }
    unreachable!("once everything varies, nothing is unforeseen")
}

fn draft(c: &Cursor<'_>, body: &[Value], shape: &Shape, varying: &Affected) -> Plan {
    let mut plan = Plan { roles: FxHashMap::default(), deferred: FxHashSet::default(), waiting: shape.waiting.clone() };
    // Some invocations may be inactive before the position `masked_until`.
    let (mut position, mut masked_until) = (0, 0);
    while let Some(&inst) = body.get(position) {
        let (op, is_masked) = (c.op(inst), position < masked_until);
        let label = op.opens_construct().then(|| c.literal(inst, 0));
        let end = label.map_or(position, |label| shape.ends[&label]);
        let role = match label {
            Some(label) if shape.waiting.contains(&label) && varying.contains(inst) => Role::Flattened,
            Some(label) if shape.waiting.contains(&label) => Role::Common,
            _ if waits_for_workgroup(c, inst) || matches!(op, Op::Else | Op::Case | Op::Continuing | Op::End) => {
                Role::Common
            }
            _ if position < shape.tail && !varying.contains(inst) && is_harmless(c, inst) => Role::Common,
            _ => Role::Piece { end, is_guarded: is_masked },
        };
        plan.roles.insert(position, role);
        if role == Role::Flattened {
            masked_until = masked_until.max(end);
        }
        if let Role::Piece { .. } = role {
            for (at, &jump) in (position..).zip(&body[position..=end]).filter(|&(_, &jump)| varying.contains(jump)) {
                let lands = match c.op(jump) {
                    Op::Return if at < shape.tail => body.len(),
                    Op::Exit | Op::Continue | Op::While if shape.waiting.contains(&c.literal(jump, 0)) => {
                        shape.ends[&c.literal(jump, 0)]
                    }
                    _ => continue,
                };
                plan.deferred.insert(at);
                masked_until = masked_until.max(lands);
            }
            position = end;
        }
        position += 1;
    }
    plan
}

/// Whether an invocation that has returned may run `inst` all the same, if that does not vary.
fn is_harmless(c: &Cursor<'_>, inst: Value) -> bool {
    match c.op(inst) {
        Op::Load | Op::Store => c.memory(c.arg(inst, 0)) != Memory::Shared || is_read_only(c, inst),
        Op::Call => c.calls.behaviour(c.callee(inst)).is_empty(),
        Op::Loop | Op::Switch | Op::Once => false,
        op => (op.effects() - Effects::CONTROL).is_empty(),
    }
}

fn is_read_only(c: &Cursor<'_>, access: Value) -> bool {
    c.op(access) == Op::Load && !uniformity::is_source(c, access, Extent::Workgroup)
}
