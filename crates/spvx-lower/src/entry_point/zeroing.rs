//! On request, gives zero to each local variable that may be read before it is assigned.
//!
//! ```text
//! before:  uint x;  if (c) x = a;  b = x;
//! after:   uint x = 0u;  if (c) x = a;  b = x;
//! ```

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use spvx_analysis::scope::{Placement, Scopes};
use spvx_ir::{Op, Result, Traits, Value};

use crate::rewrite::Cursor;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let mut scopes = Scopes::default();
    for index in 0..if c.target.options.zeroed_variables { c.functions.len() } else { 0 } {
        let function = c.functions[index];
        let body = &c.module.functions[function].body;
        scopes.compute(c, body);
        let mut uses = IndexMap::<Value, (u32, u32), FxBuildHasher>::default();
        for (position, &inst) in (0..).zip(body) {
            for variable in c.args(inst).iter().map(|&arg| c.root(arg)).filter(|&root| c.op(root) == Op::Local) {
                uses.entry(variable).or_insert((position, position)).1 = position;
            }
        }
        uses.retain(|&variable, &mut (first, last)| {
            let is_assigned = c.op(body[first as usize]) == Op::Store
                && c.arg(body[first as usize], 0) == variable
                && scopes.place_value(first, last) == Placement::AtFirstUse;
            !is_assigned && !c.types.traits(c.ty(variable)).contains(Traits::QUERY)
        });
        c.zero_at_start(function, uses.into_keys())?;
    }
    Ok(())
}
