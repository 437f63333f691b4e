//! Where two arms store the same thing and then jump to the same place of a loop, FXC drops the second store. So from the
//! second such arm on, the jump moves into an `if` of its own. Test: `fxc-drops-twin-store-before-break.comp`.
//!
//! ```text
//! if (c) { a[0] = x; break; }    =>    [branch] if (c) { a[0] = x; }  if (c) { break; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{ControlHint, Op, Result, Value};

use super::fxc_breaks::may_store_to_memory;
use crate::Abilities;
use crate::builder::{Builder, Step};

/// A jump at the end of an arm.
#[derive(Clone, Copy)]
struct Twin {
    jump: Value,
    is_in_else: bool,
}

struct Open {
    marker: Value,
    /// Whether the arm in hand stores to memory.
    stores: bool,
    twins: Vec<Twin>,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::STORES_BEFORE_BREAKS) || b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    let by_end = find_twins(b);
    let jumps: FxHashSet<Value> = by_end.values().flat_map(|open| &open.twins).map(|twin| twin.jump).collect();
    b.rewrite_all_where(&|_, inst| jumps.contains(&inst) || by_end.contains_key(&inst), |b, inst| {
        if let Some(Open { marker, twins, .. }) = by_end.get(&inst) {
            // Flattened, the two stores would meet, and FXC would keep only the later one.
            b.set_control_hint(*marker, ControlHint::Keep);
            b.out.push(inst);
            for twin in twins {
                let condition = if twin.is_in_else { b.not(b.arg(*marker, 0)) } else { b.arg(*marker, 0) };
                b.when(condition, |b| b.out.push(twin.jump));
            }
        }
        Ok(Step::Remove)
    })
}

/// Each `If` that has jumps to give up, by its `End`.
fn find_twins(b: &Builder<'_>) -> FxHashMap<Value, Open> {
    let (mut found, mut open) = (FxHashMap::default(), Vec::<Open>::new());
    let (mut loops, mut seen, mut previous) = (FxHashSet::default(), FxHashSet::default(), None::<Value>);
    let mut has_else = FxHashSet::default();
    for inst in b.instructions() {
        let op = b.op(inst);
        if let (Op::Else | Op::End, Some(own), Some(jump)) = (op, open.last_mut(), previous) {
            let leads_to_loop = matches!(b.op(jump), Op::Exit | Op::Continue) && loops.contains(&b.literal(jump, 0));
            let follows_store = b.op(own.marker) == Op::If && std::mem::take(&mut own.stores);
            if leads_to_loop && follows_store && !seen.insert((b.op(jump), b.literal(jump, 0))) {
                own.twins.push(Twin { jump, is_in_else: has_else.contains(&own.marker) });
            }
        }
        match op {
            _ if op.opens_construct() => {
                loops.extend((op == Op::Loop).then(|| b.literal(inst, 0)));
                open.push(Open { marker: inst, stores: false, twins: Vec::new() });
            }
            Op::Else => has_else.extend(open.last().map(|own| own.marker)),
            Op::End => found.extend(open.pop().filter(|own| !own.twins.is_empty()).map(|own| (inst, own))),
            _ if !open.is_empty() && may_store_to_memory(b, inst) => open.iter_mut().for_each(|own| own.stores = true),
            _ => {}
        }
        previous = Some(inst);
    }
    found
}
