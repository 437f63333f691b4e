//! Checks that the format of each storage image is known where the target needs it, and fits what an option gives.
//!
//! Direct3D reads normalised texels from an unordered-access view only if the declaration says that they are
//! normalised. A storage image of floats that has no format might hold either kind.
//!
//! If such an image is only read, it becomes a shader resource view, which needs no such declaration. Otherwise
//! `--image-format` has to say which kind it holds.
//!
//! ```text
//! before:  readonly uniform image2D picture;
//! after:   Texture2D<float4> picture;
//! ```

use spirv::ImageFormat;
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{ImageType, OrFault, Qualifiers, ResourceKind, Result, Scalar};

use crate::interface::Resource;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Policies};

pub(super) fn run(c: &mut Cursor<'_>, interface: &Interface) -> Result<()> {
    if !c.target.options.storage_formats.is_empty() {
        c.interface.resources.clone().iter().try_for_each(|resource| check_given(c, resource))?;
    }
    if c.can(Capabilities::FORMATLESS_READS) {
        return Ok(());
    }
    for index in 0..c.interface.resources.len() {
        let Resource { variable, kind: ResourceKind::StorageImage, .. } = c.interface.resources[index] else {
            continue;
        };
        let image = c.types.image(c.types.innermost(c.pointee(variable)));
        let image = image.map(|image| as_given(c, &c.interface.resources[index], image));
        let usage = interface.usage(c.global_index(variable).or_fault(c));
        let is_ambiguous = image.is_some_and(|image| image.format == ImageFormat::Unknown && image.texel.is_float());
        let is_read_only = c.declaration(variable).attributes.has(Qualifiers::NON_WRITABLE);
        if !is_ambiguous || !usage.has(Access::READ) || (is_read_only && c.is_read_only_view(variable)) {
            continue;
        }
        c.origin = c[variable].offset;
        if is_read_only && !c.follows(Policies::DECLARED_VIEWS) {
            c.note("read-only-view", "this image has no format and is only read, so it is a shader resource view");
            c.interface.read_only_views.insert(variable);
        } else if c.target.options.image_format.is_none() {
            c.approximate(
                "image-format",
                "Direct3D has to know whether the texels of this image are normalised, and it has no format",
                "declare its format in the shader, or give `--storage-format` or `--image-format`",
            );
        }
    }
    Ok(())
}

/// `image` with the format that an option gives `resource`, if that is a storage image.
pub(super) fn as_given(c: &Cursor<'_>, resource: &Resource, image: ImageType) -> ImageType {
    let given = c.target.options.for_descriptor(&c.target.options.storage_formats, resource.descriptor);
    ImageType { format: given.filter(|_| resource.kind == ResourceKind::StorageImage).unwrap_or(image.format), ..image }
}

fn check_given(c: &mut Cursor<'_>, resource: &Resource) -> Result<()> {
    let Some(image) = c.types.image(c.types.innermost(c.pointee(resource.variable))) else { return Ok(()) };
    let given = as_given(c, resource, image);
    let Some(name) = given.format_name().filter(|_| given != image) else { return Ok(()) };
    let texel = if name.ends_with("ui") {
        Scalar::U32
    } else if name.ends_with('i') {
        Scalar::I32
    } else {
        Scalar::F32
    };
    if (texel.is_float(), texel.is_signed()) != (image.texel.is_float(), image.texel.is_signed())
        || image.texel.bits() == 64
    {
        c.origin = c[resource.variable].offset;
        return Err(
            c.unsupported(format!("`--storage-format` gives this image {name}, which has another kind of texel"))
        );
    }
    Ok(())
}
