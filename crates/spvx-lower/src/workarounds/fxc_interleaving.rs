//! FXC merges stores to neighbouring words of a byte-address buffer. Where the stores alternate between several runs of
//! words, and the buffer is also read, it may lose one of them. That takes five returns to an earlier run, so a memory
//! barrier stands before every fourth. Test: `fxc-drops-interleaved-store.comp`.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

const SAFE_RETURNS: u32 = 3;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::ORDERED_LOADS) || !b.ops.contains(Op::Words) {
        return Ok(());
    }
    let accesses = |b: &Builder<'_>, inst: Value, op: Op| b.op(inst) == op && b.op(b.arg(inst, 0)) == Op::Words;
    let loads = b.instructions().filter(|&inst| accesses(b, inst, Op::Load));
    let read: FxHashSet<Value> = loads.map(|load| b.root(b.arg(load, 0))).collect();
    // Each end is a buffer with the offset after a store to it.
    let (mut ends, mut latest, mut returns) = (FxHashSet::default(), None, 0);
    let concerns = |b: &Builder<'_>, inst| accesses(b, inst, Op::Store) && read.contains(&b.root(b.arg(inst, 0)));
    b.rewrite_all_where(&concerns, |b, store| {
        let start = (b.root(b.arg(store, 0)), constant_offset(b, b.arg(b.arg(store, 0), 1)));
        returns += u32::from(ends.remove(&start) && latest != Some(start));
        if returns > SAFE_RETURNS {
            b.order_buffer_accesses();
            ends.clear();
            returns = 0;
        }
        latest = Some((start.0, start.1.wrapping_add(4 * b.ty(b.arg(store, 1)).lanes())));
        ends.extend(latest);
        Ok(Step::Keep)
    })
}

/// The constant part of an address. The rest is taken to be the same in all.
fn constant_offset(b: &Builder<'_>, address: Value) -> u32 {
    let constant = if b.op(address) == Op::IAdd { b.arg(address, 1) } else { address };
    b.index(constant).unwrap_or(0)
}
