//! Direct3D reads normalised texels from an unordered-access view only if the declaration says that they are normalised.
//! A storage image of floats that has no format might hold either kind.

use spirv::ImageFormat;
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{Qualifiers, ResourceKind, Result};

use crate::Resource;
use crate::builder::Builder;

pub(crate) fn run(b: &mut Builder<'_>, interface: &Interface) -> Result<()> {
    if !b.is_direct3d() || b.options.image_format.is_some() {
        return Ok(());
    }
    for index in 0..b.resources.len() {
        let Resource { variable, kind: ResourceKind::StorageImage, .. } = b.resources[index] else { continue };
        let image = b.types.image(b.types.innermost(b.pointee(variable)));
        let usage = interface.usage(b.global_index(variable).unwrap_or(usize::MAX));
        let is_ambiguous = image.is_some_and(|image| image.format == ImageFormat::Unknown && image.texel.is_float());
        let is_read_only = b.declaration(variable).attributes.has(Qualifiers::NON_WRITABLE);
        if !is_ambiguous || !usage.has(Access::READ) || (is_read_only && b.is_read_only_view(variable)) {
            continue;
        }
        b.origin = b[variable].offset;
        // A host that was written against SPIRV-Cross binds the kind of view that it gets from there.
        if is_read_only && !b.options.follows_cross() {
            b.note("read-only-view", "this image has no format and is only read, so it is a shader resource view");
            b.read_only_views.push(variable);
        } else {
            b.approximate(
                "image-format",
                "Direct3D has to know whether the texels of this image are normalised, and it has no format",
                "declare its format in the shader, or give `--image-format`",
            );
        }
    }
    Ok(())
}
