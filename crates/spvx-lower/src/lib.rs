//! Rewrites a module into what one target can express. Internal to `spvx`: nothing here is stable.
//!
//! The rewrites are chosen by a [`Profile`], and none writes text. A pass that has nothing to do in a module does not
//! walk it.

mod aggregates;
mod attachments;
mod bindings;
mod buffers;
mod builder;
mod coordinates;
mod cross;
mod discard;
mod entry_only;
mod exits;
mod float_controls;
mod fused;
mod gradient_sources;
mod handle_variables;
mod handles;
mod helper_lanes;
mod image_formats;
mod images;
mod indexing;
mod integer_sampling;
mod legacy;
mod linearize;
mod narrow;
mod neighbours;
mod operations;
mod options;
mod ordered_views;
mod parameters;
mod precise;
mod precision;
mod profile;
mod program;
mod quirks;
mod remarks;
mod shared_floats;
mod short_circuit;
mod specialize;
mod stage_io;
mod variable_pointers;
mod variables;
mod workarounds;
mod zeroing;

use spvx_analysis::calls::CallGraph;
use spvx_ir::{EntryPoint, Module, Result, Stage};

pub use crate::bindings::{BindingMap, Entry, ImageShape, Limit, Owner, Pairing, Rule, SlotError, Slots, assign_slots};
use crate::builder::Builder;
pub use crate::builder::opposite;
pub use crate::coordinates::Fixups;
pub use crate::cross::Cross;
pub use crate::images::SPARSE_KINDS;
pub use crate::neighbours::{Neighbours, PointLocations};
pub use crate::options::{AddressMode, Attachment, Options, PixelLocal, Precision, TexelKind, Topology, UniformBlocks};
pub use crate::profile::{Abilities, Api, Profile, SlotClass, SlotLimits, Subgroups};
pub use crate::program::{BufferForm, Capture, HostFacts, Program, Resource, Supplied};
pub use crate::quirks::{has_low_precision, has_out_argument, is_float_control, is_tessellation_mode};
pub use crate::remarks::{Remark, RemarkKind};
pub use crate::stage_io::{PACKED_VARYINGS, has_vertex_dimension, is_declared_flat};

/// Afterwards every function that the entry point reaches is structured, and has only what the target can print.
/// [`assign_slots`] comes next.
pub fn lower(module: &mut Module, entry: EntryPoint, profile: &Profile, options: &Options) -> Result<Program> {
    module.check_type_sizes()?;
    // On Direct3D, the outputs of the other two are private until they are copied out.
    module.shares_outputs = entry.stage == Stage::Mesh
        || (profile.api != Api::Direct3D && matches!(entry.stage, Stage::TessellationControl | Stage::Geometry));
    let calls = CallGraph::of_entry(module, entry.function)?;
    let adjusted = cross::profile(profile, options);
    let b = &mut Builder::new(module, adjusted.as_ref().unwrap_or(profile), options, entry, calls);
    stage_io::tessellation::adopt_modes(b);
    let pairs = handles::find_pairs(b);
    b.run("linearize", linearize::run)?;
    b.run("cross", cross::rewrites::run)?;
    b.run("addresses", buffers::addresses::run)?;
    b.run("inline", entry_only::inline)?;
    b.run("handle variables", handle_variables::run)?;

    // From here on, every pointer leads to a known variable or to a parameter that nothing aliases.
    b.run("variable pointers", variable_pointers::run)?;
    b.run("specialize", specialize::run)?;
    b.run("parameters", parameters::run)?;
    b.run("array parameters", legacy::array_parameters::run)?;
    b.run("zeroing", zeroing::run)?;
    let interface = b.run("variables", variables::run)?;
    if options.follows_cross() {
        cross::names::run(b);
    }
    b.run("float controls", float_controls::run)?;
    b.run("fused operations", fused::run)?;
    b.run("image formats", |b| image_formats::run(b, &interface))?;
    b.run("gradient sources", |b| gradient_sources::run(b, &interface))?;
    b.run("coordinates", coordinates::run)?;
    b.run("resource indices", indexing::run)?;
    b.run("handles", |b| handles::run(b, &pairs))?;
    b.run("buffers", |b| buffers::run(b, &interface))?;
    b.run("shared floats", shared_floats::run)?;
    b.run("ordered views", ordered_views::run)?;
    b.run("discard", discard::run)?;
    // The passes above may ask for built-ins.
    b.run("stage I/O", stage_io::run)?;

    // The passes above use types and arithmetic freely, and these make them legal.
    b.run("narrow types", narrow::run)?;
    b.run("nested arrays", legacy::nested_arrays::run)?;
    b.run("square matrices", legacy::matrices::run)?;
    b.run("integer ranges", legacy::integers::run)?;
    b.run("shifted divisors", workarounds::dxc_shifts::run)?;
    b.run("precise", precise::run)?;
    b.run("operations", operations::run)?;
    b.run("pairs", workarounds::fxc_pairs::run)?;
    b.run("helper lanes", helper_lanes::run)?;
    b.update_calls()?;
    b.run("precision", precision::run)?;

    b.run("constant expressions", workarounds::fxc_folding::run)?;
    b.run("short circuits", short_circuit::run)?;
    b.run("overwrites", workarounds::fxc_overwrites::run)?;
    b.run("interleaved stores", workarounds::fxc_interleaving::run)?;
    b.run("load order", buffers::load_order::run)?;
    b.run("switches", legacy::switches::run)?;
    b.run("entry only", entry_only::run)?;
    b.run("long loops", legacy::long_loops::run)?;
    b.run("predication", legacy::predication::run)?;
    b.run("single trips", workarounds::fxc_single_trips::run)?;
    b.run("exits", exits::run)?;
    b.run("stores before breaks", workarounds::fxc_breaks::run)?;
    b.run("twin jumps", workarounds::fxc_twin_jumps::run)?;
    b.run("comparisons", workarounds::fxc_comparisons::run)?;
    b.run("counted loops", legacy::loops::run)?;
    b.run("constant indices", legacy::indices::run)?;
    b.run("booleans", workarounds::fxc_booleans::run)?;

    let slots = bindings::describe(b);
    Ok(b.finish(slots))
}
