//! Declares images, samplers and buffers as the target has them, and rewrites each access to match.
//!
//! **Leaves** a `BufferForm` on every buffer, and only images that the target can declare. An image is never a value of
//! its own: each access loads its handle straight from a resource.

mod arrays;
mod attachments;
mod buffers;
mod cube_faces;
mod handles;
mod image_formats;
mod images;
mod indexing;
mod integer_sampling;
mod ordered_views;
mod sampling;
mod shared_floats;
mod texel_rows;

use spvx_analysis::interface::Interface as Usage;
use spvx_analysis::samplers::Pairs;
use spvx_ir::{Op, Result, Traits, TypeDef};

pub(crate) use self::handles::find_sampler_pairs;
use crate::interface::Resource;
use crate::rewrite::{Breach, Census, Cursor, ensure};
use crate::target::{Capabilities, Samplers};

pub(crate) fn run(c: &mut Cursor<'_>, census: Census, usage: &Usage, pairs: &Pairs) -> Result<()> {
    c.pass("image-formats", |c| image_formats::run(c, usage))?;
    c.pass("arrays", |c| arrays::run(c, usage, pairs))?;
    c.pass("indexing", |c| indexing::run(c, census))?;
    c.pass("handles", |c| handles::run(c, pairs))?;
    c.pass("buffers", |c| buffers::run(c, usage))?;
    c.pass("shared-floats", shared_floats::run)?;
    c.pass("ordered-views", ordered_views::run)?;
    c.end_phase("resources", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    for &Resource { variable, kind, form, .. } in &c.interface.resources {
        ensure(form.is_some() || !kind.is_buffer(), variable, "it is a buffer with no form")?;
        let element = c.types.innermost(c.pointee(variable));
        let is_declarable = match (c.types.get(element), c.target.profile.samplers) {
            (TypeDef::Sampler, Samplers::Combined) | (TypeDef::SampledImage(_), Samplers::Separate) => false,
            _ => c.types.image(element).is_none_or(|image| images::target_image(c, image) == image),
        };
        ensure(is_declarable, variable, "the target cannot declare this image or sampler")?;
    }
    for inst in c.instructions() {
        let is_handle = !c.is_pointer(inst) && c.types.traits(c.ty(inst)).contains(Traits::HANDLE);
        let is_loaded = matches!(c.op(inst), Op::Load | Op::SampledImage);
        ensure(!is_handle || is_loaded, inst, "it is a handle that does not come straight from a resource")?;
        let is_interlock = c.op(inst) == Op::BeginInvocationInterlockEXT;
        ensure(!is_interlock || c.can(Capabilities::INTERLOCKS), inst, "the target has no interlock")?;
    }
    Ok(())
}
