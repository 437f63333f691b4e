//! A texel of a `unorm` or `snorm` image keeps that modifier in FXC, which rejects it in a comparison or a selection
//! (X3085). A variable makes it a plain float. Test: `normalized-image-load-in-expression.comp`.
//!
//! ```text
//! before:  mask[at] > 0.5
//! after:   float texel = mask[at];  texel > 0.5
//! ```

use spirv::ImageFormat::{R11fG11fB10f, R16f, R32f, Rg16f, Rg32f, Rgba16f, Rgba32f};
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_NORMALIZED_TEXELS) || !c.ops.contains(Op::ImageRead) {
        return Ok(());
    }
    let may_be_normalized = |c: &Cursor<'_>, inst: Value| {
        let image = (c.op(inst) == Op::ImageRead).then(|| c.types.image(c.ty(c.arg(inst, 0)))).flatten();
        image.is_some_and(|image| {
            image.texel.is_float()
                && !matches!(image.format, R32f | Rg32f | Rgba32f | R16f | Rg16f | Rgba16f | R11fG11fB10f)
        })
    };
    c.rewrite_all_where(&may_be_normalized, |c, inst| {
        let texel = c.reissue(inst, c.ty(inst));
        Ok(Step::Replace(c.unary(Op::Pin, texel)))
    })
}
