//! Settles what the entry point means on this target: its variables, their first values, its modes and its coordinates.
//!
//! **Leaves** every module-scope variable that is used in one of the interface's lists, and no initialiser that a
//! declaration cannot carry.

mod builtin_types;
mod coordinates;
mod counters;
mod float_controls;
mod fused;
mod ignored_nan;
mod initializers;
mod library;
mod modes;
mod nv_meshes;
mod stages;
mod subgroups;
mod tables;
mod tessellation_modes;
mod variables;
mod zeroing;

use rustc_hash::FxHashSet;
use spirv::StorageClass;
use spvx_analysis::interface::Interface as Usage;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Breach, Cursor, ensure};

pub(crate) use self::library::check_library;
pub(crate) use self::variables::find_static_use;

/// Gives how the shader uses each of its variables.
pub(crate) fn run(c: &mut Cursor<'_>, static_use: &Usage) -> Result<Usage> {
    stages::check(c)?;
    builtin_types::check(c)?;
    c.pass("tessellation-modes", tessellation_modes::run)?;
    c.pass("modes", modes::run)?;
    c.pass("nv-meshes", nv_meshes::run)?;
    c.pass("atomic-counters", counters::run)?;
    c.pass("ignored-nan", ignored_nan::run)?;
    c.pass("zeroing", zeroing::run)?;
    c.pass("tables", tables::run)?;
    let usage = c.pass("variables", |c| variables::run(c, static_use))?;
    c.pass("subgroups", subgroups::run)?;
    c.pass("float-controls", float_controls::run)?;
    c.pass("fused", fused::run)?;
    c.pass("coordinates", coordinates::run)?;
    c.end_phase("entry-point", leaves)?;
    Ok(usage)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    let interface = &c.interface;
    let resources = interface.resources.iter().map(|resource| resource.variable);
    let attachments = interface.attachments.iter().map(|&(_, variable)| variable);
    let listed: FxHashSet<Value> =
        resources.chain(attachments).chain(interface.ports.iter().chain(&interface.variables).copied()).collect();
    for global in c.instructions().flat_map(|inst| c.args(inst)).filter_map(|&arg| c.global(arg)) {
        ensure(listed.contains(&global.value), global.value, "it is used, but the interface does not list it")?;
        let is_declarable = global.initializer.is_none_or(|first| {
            c.op(first) == Op::Undef || !matches!(global.class, StorageClass::Output | StorageClass::Workgroup)
        });
        ensure(is_declarable, global.value, "its declaration cannot carry its initialiser")?;
    }
    Ok(())
}
