//! Where two arms store the same thing and then jump to the same place of a loop, FXC drops the second store. So from
//! the second such arm on, the jump moves into an `if` of its own. Test: `fxc-drops-twin-store-before-break.comp`.
//!
//! ```text
//! before:  if (c) { a[0] = x; break; }  if (d) { a[0] = x; break; }
//! after:   if (c) { a[0] = x; break; }  [branch] if (d) { a[0] = x; }  if (d) { break; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{ControlHint, Op, Result, Value};

use super::breaks::may_store_to_memory;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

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

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_TWIN_JUMPS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let by_end = find_twins(c);
    let jumps: FxHashSet<Value> = by_end.values().flat_map(|open| &open.twins).map(|twin| twin.jump).collect();
    c.rewrite_all_where(&|_, inst| jumps.contains(&inst) || by_end.contains_key(&inst), |c, inst| {
        if let Some(Open { marker, twins, .. }) = by_end.get(&inst) {
            // If FXC flattened the `If`, the two stores would meet, and it would keep only the later one.
            c.set_control_hint(*marker, ControlHint::Keep);
            c.out.push(inst);
            for twin in twins {
                let condition = if twin.is_in_else { c.not(c.arg(*marker, 0)) } else { c.arg(*marker, 0) };
                c.when(condition, |c| c.out.push(twin.jump));
            }
        }
        Ok(Step::Remove)
    })
}

/// Each `If` whose jumps have to move out of it, by its `End`.
fn find_twins(c: &Cursor<'_>) -> FxHashMap<Value, Open> {
    let (mut found, mut open) = (FxHashMap::default(), Vec::<Open>::new());
    let (mut loops, mut seen, mut previous) = (FxHashSet::default(), FxHashSet::default(), None::<Value>);
    let mut has_else = FxHashSet::default();
    for inst in c.instructions() {
        let op = c.op(inst);
        if let (Op::Else | Op::End, Some(own), Some(jump)) = (op, open.last_mut(), previous) {
            let leads_to_loop = matches!(c.op(jump), Op::Exit | Op::Continue) && loops.contains(&c.literal(jump, 0));
            let follows_store = c.op(own.marker) == Op::If && std::mem::take(&mut own.stores);
            if leads_to_loop && follows_store && !seen.insert((c.op(jump), c.literal(jump, 0))) {
                own.twins.push(Twin { jump, is_in_else: has_else.contains(&own.marker) });
            }
        }
        match op {
            _ if op.opens_construct() => {
                loops.extend((op == Op::Loop).then(|| c.literal(inst, 0)));
                open.push(Open { marker: inst, stores: false, twins: Vec::new() });
            }
            Op::Else => has_else.extend(open.last().map(|own| own.marker)),
            Op::End => found.extend(open.pop().filter(|own| !own.twins.is_empty()).map(|own| (inst, own))),
            _ if !open.is_empty() && may_store_to_memory(c, inst) => open.iter_mut().for_each(|own| own.stores = true),
            _ => {}
        }
        previous = Some(inst);
    }
    found
}
