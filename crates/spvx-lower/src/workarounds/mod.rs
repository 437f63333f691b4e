//! Rewrites code that is right, but that a compiler would reject or miscompile. [`Workarounds`] lists the faults.
//!
//! A workaround runs as late as it can, so that no other pass brings the bad form back. One that emits what an earlier
//! phase has to lower, or that depends on what a later one would hide, runs between those phases.
//!
//! **Leaves** no negated ordering of floats for FXC, and in shader model 3 no boolean variable in a shader that has a
//! loop. Each function comes after those that it calls.

mod aliased_loads;
mod arms;
mod assumptions;
mod barrier;
mod dxc;
mod endless_loops;
mod fxc;
mod late_breaks;
mod own_variables;
mod stale_copies;
mod sunk_loads;
mod unreached;
mod wide_products;

use rustc_hash::FxHashSet;
use spvx_analysis::interface::Interface as Usage;
use spvx_ir::{Op, Result};

use crate::rewrite::{Breach, Cursor, ensure};
use crate::target::Workarounds;

pub(crate) fn before_resources(c: &mut Cursor<'_>, usage: &Usage) -> Result<()> {
    c.pass("gradient-sources", |c| fxc::gradient_sources::run(c, usage))?;
    c.pass("convergence", fxc::convergence::run)?;
    c.pass("races", fxc::races::run)
}

/// Runs once the blocks that alias each other in workgroup memory have become one variable.
pub(crate) fn before_stage_io(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("aliased-loads", aliased_loads::run)?;
    c.pass("unwritten", fxc::unwritten::run)
}

pub(crate) fn before_legalize(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("unreached", unreached::run)?;
    c.pass("stale-copies", stale_copies::run)?;
    c.pass("small-loops", fxc::small_loops::run)?;
    c.pass("fractions", fxc::fractions::run)?;
    c.pass("normalized-texels", fxc::normalized_texels::run)?;
    c.pass("folded-indices", dxc::folded_indices::run)?;
    c.pass("merged-interpolations", dxc::interpolations::run)?;
    c.pass("shifted-divisors", dxc::shifted_divisors::run)
}

/// Runs the workarounds that may emit statements, which cannot stand in the right side of a short circuit.
pub(crate) fn before_simplify(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("wide-products", wide_products::run)?;
    c.pass("pairs", fxc::pairs::run)?;
    c.pass("shifted-fields", fxc::shifted_fields::run)?;
    c.pass("signed-sums", fxc::signed_sums::run)?;
    c.pass("folding", fxc::folding::run)
}

/// Runs the workarounds that emit statements and jumps, which `control` has to see before it decides what fits in a
/// loop's header.
pub(crate) fn before_control(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("true-conditions", fxc::true_conditions::run)?;
    c.pass("certain-jumps", fxc::certain_jumps::run)?;
    c.pass("dropped-waits", fxc::dropped_waits::run)?;
    c.pass("array-copies", fxc::array_copies::run)?;
    c.pass("late-arrays", fxc::late_arrays::run)?;
    c.pass("overwrites", fxc::overwrites::run)?;
    c.pass("store-runs", fxc::store_runs::run)?;
    c.pass("load-order", fxc::load_order::run)?;
    c.pass("dropped-barriers", fxc::dropped_barriers::run)
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("deep-loops", fxc::deep_loops::run)?;
    c.pass("breaks", fxc::breaks::run)?;
    let mut fingerprints = fxc::fingerprints::Fingerprints::default();
    c.pass("selected-bits", |c| fxc::selected_bits::run(c, &mut fingerprints))?;
    c.pass("self-comparisons", |c| fxc::self_comparisons::run(c, &mut fingerprints))?;
    c.pass("comparisons", |c| fxc::comparisons::run(c, &mut fingerprints))?;
    drop(fingerprints);
    c.pass("negated-sides", fxc::negated_sides::run)?;
    c.pass("shifted-masks", fxc::shifted_masks::run)?;
    c.pass("found-elements", fxc::found_elements::run)?;
    c.pass("lost-zeros", fxc::lost_zeros::run)?;
    c.pass("booleans", fxc::booleans::run)?;
    c.pass("conditions", fxc::conditions::run)?;
    c.pass("late-breaks", late_breaks::run)?;
    c.pass("sunk-loads", sunk_loads::run)?;
    c.end_phase("workarounds", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    let has_loop = c.instructions().any(|inst| c.op(inst) == Op::Loop);
    for inst in c.instructions() {
        let is_negated = c.op(inst) == Op::LogicalNot && fxc::comparisons::is_float_order(c, c.arg(inst, 0));
        let is_misread = c.avoids(Workarounds::FXC_COMPARISONS) && !c.avoids(Workarounds::FXC_NO_NAN);
        ensure(!(is_negated && is_misread), inst, "it negates an ordering of floats")?;
        let stores_boolean = has_loop && c.op(inst) == Op::Store && c.ty(c.arg(inst, 1)).is_bool();
        ensure(!(stores_boolean && c.avoids(Workarounds::FXC_LOOP_BOOLEANS)), inst, "it stores a boolean")?;
    }
    let mut earlier = FxHashSet::default();
    for &function in &c.functions {
        for &call in c.module.functions[function].body.iter().filter(|&&inst| c.op(inst) == Op::Call) {
            ensure(earlier.contains(&c.callee(call)), call, "it calls a function that comes later")?;
        }
        earlier.insert(function);
    }
    Ok(())
}
