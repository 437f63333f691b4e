//! Rewrites a module into what one target can express. Internal to `spvx`: nothing here is stable.
//!
//! The rewrites are chosen by a [`Profile`], and none writes text. A pass that has nothing to do in a module does not
//! walk it.

mod aggregates;
mod bindings;
mod buffers;
mod builder;
mod discard;
mod exits;
mod handles;
mod images;
mod indexing;
mod linearize;
mod narrow;
mod operations;
mod parameters;
mod profile;
mod program;
mod quirks;
mod short_circuit;
mod specialize;
mod stage_io;
mod variable_pointers;
mod variables;

use spvx_analysis::calls::CallGraph;
use spvx_ir::{EntryPoint, Error, Module, Result, Stage};

use crate::builder::Builder;
pub use crate::builder::opposite;
pub use crate::profile::{Abilities, Api, Profile, SlotClass, SlotLimits};
pub use crate::program::{BufferForm, Program, Resource, Supplied};
pub use crate::quirks::{has_low_precision, has_out_argument, is_float_control};

/// Afterwards every function that the entry point reaches is structured, and has only what the target can print.
pub fn lower(module: &mut Module, entry: EntryPoint, profile: &Profile) -> Result<Program> {
    if !matches!(entry.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return Err(Error::unsupported(
            entry.offset,
            "spvx translates only vertex, fragment and compute shaders so far",
        ));
    }
    let calls = CallGraph::compute(module, entry.function)?;
    let b = &mut Builder::new(module, profile, entry, calls);
    if let Some(mode) = b.entry.modes.iter().find(|mode| is_float_control(mode.mode)) {
        b.origin = mode.offset;
        b.warn(
            "float-controls",
            "source cannot ask for a way of rounding or of treating special floats, so the compiler's holds",
        );
    }
    let pairs = handles::find_pairs(b);

    b.run("linearize", linearize::run)?;
    // From here on, every pointer leads to a known variable or to a parameter that nothing aliases.
    b.run("variable pointers", variable_pointers::run)?;
    b.run("specialize", specialize::run)?;
    b.run("parameters", parameters::run)?;

    let interface = b.run("variables", variables::run)?;
    b.run("resource indices", indexing::run)?;
    b.run("handles", |b| handles::run(b, &pairs))?;
    b.run("buffers", |b| buffers::run(b, &interface))?;
    b.run("discard", discard::run)?;
    // The passes above may ask for built-ins.
    b.run("stage I/O", |b| stage_io::run(b, &interface))?;

    // The passes above emit arithmetic freely, and these two make it legal.
    b.run("narrow types", narrow::run)?;
    b.run("operations", operations::run)?;
    b.update_calls()?;

    b.run("short circuits", short_circuit::run)?;
    b.run("exits", exits::run)?;
    bindings::assign(b)?;
    Ok(b.finish())
}
