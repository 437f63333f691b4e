//! FXC drops a store to an array or to shared memory that stands before the first exit of a loop, if another exit follows.
//! Such a loop gets a first exit at its head, which is never taken. Tests: `fxc-drops-array-store-before-break.comp` and
//! `fxc-drops-buffer-store-before-exit.comp`.

use rustc_hash::FxHashSet;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Memory, Op, Result, Traits, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// What has been seen of an open construct that `break` can leave.
struct Open {
    marker: Value,
    stores_before_exit: bool,
    exits: u32,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::STORES_BEFORE_BREAKS) || b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    let endangered = endangered_loops(b);
    b.rewrite_all_where(&|_, inst| endangered.contains(&inst), |b, start| {
        let zero = b.uint(0);
        let counter = b.spill(zero);
        b[counter].name = b.add_name("trip");
        b.out.push(start);
        let trip = b.load(counter);
        let goes_on = b.compare(Op::INotEqual, trip, -1);
        b.statement(Op::While, &[goes_on], &[b.literal(start, 0)]);
        let trip = b.load(counter);
        let next = b.binary(Op::IAdd, trip, 1);
        b.store(counter, next);
        Ok(Step::Remove)
    })
}

/// Whether `inst` may write anything that FXC does not hold in plain registers.
pub(super) fn may_store_to_memory(b: &Builder<'_>, inst: Value) -> bool {
    if b.op(inst) == Op::Call {
        let (behaviour, own) =
            (b.calls.behaviour(b.callee(inst)), Behaviour::WRITES_PRIVATE | Behaviour::WRITES_ARGUMENTS);
        return behaviour.contains(Behaviour::WRITES_SHARED)
            || (b.traits.contains(Traits::OWN_ARRAY) && behaviour.intersects(own));
    }
    let is_register = |&target: &Value| {
        b.is_pointer(target)
            && matches!(b.memory(target), Memory::Local | Memory::Private)
            && !b.types.traits(b.pointee(b.root(target))).contains(Traits::ARRAY)
    };
    b.op(inst).has(Effects::WRITE) && !b.args(inst).first().is_some_and(is_register)
}

fn endangered_loops(b: &Builder<'_>) -> FxHashSet<Value> {
    let (mut found, mut open, mut is_loop) = (FxHashSet::default(), Vec::<Open>::new(), Vec::new());
    for inst in b.instructions() {
        match b.op(inst) {
            op if op.opens_construct() => {
                is_loop.push(op == Op::Loop);
                open.extend((op == Op::Loop).then_some(Open { marker: inst, stores_before_exit: false, exits: 0 }));
            }
            Op::End if is_loop.pop() == Some(true) => {
                found.extend(open.pop().filter(|own| own.stores_before_exit && own.exits > 1).map(|own| own.marker));
            }
            Op::Exit | Op::While => {
                let left = open.last_mut().filter(|own| b.literal(own.marker, 0) == b.literal(inst, 0));
                left.into_iter().for_each(|own| own.exits += 1);
            }
            Op::Return | Op::ReturnValue => open.iter_mut().for_each(|own| own.exits += 1),
            _ if !open.is_empty() && may_store_to_memory(b, inst) => {
                open.iter_mut().for_each(|own| own.stores_before_exit |= own.exits == 0);
            }
            _ => {}
        }
    }
    found
}
