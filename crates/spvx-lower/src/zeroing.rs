//! On request, gives zero to each local variable that may be read before it is assigned.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use spvx_analysis::scope::{Placement, Scopes};
use spvx_ir::{Flags, Op, Result, Traits, Value};

use crate::builder::Builder;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let mut scopes = Scopes::default();
    for index in 0..if b.options.zeroed_variables { b.functions.len() } else { 0 } {
        let function = b.functions[index];
        let body = &b.module.functions[function].body;
        scopes.compute(b, body);
        let mut uses = IndexMap::<Value, (u32, u32), FxBuildHasher>::default();
        for (position, &inst) in (0..).zip(body) {
            for variable in b.args(inst).iter().map(|&arg| b.root(arg)).filter(|&root| b.op(root) == Op::Local) {
                uses.entry(variable).or_insert((position, position)).1 = position;
            }
        }
        uses.retain(|&variable, &mut (first, last)| {
            let is_assigned = b.op(body[first as usize]) == Op::Store
                && b.arg(body[first as usize], 0) == variable
                && scopes.place_value(first, last) == Placement::AtFirstUse;
            !is_assigned && !b.types.traits(b.ty(variable)).contains(Traits::QUERY)
        });
        let stores = b.aside(|b| {
            for &variable in uses.keys() {
                b[variable].flags.remove(Flags::TEMPORARY);
                let zero = b.zero(b.pointee(variable));
                b.store(variable, zero);
            }
            Ok(())
        })?;
        b.module.functions[function].body.splice(..0, stores);
    }
    Ok(())
}
