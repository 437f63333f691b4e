//! DXC crashes when a non-uniform index into an array of constant buffers turns out to be a constant. It folds `min`
//! only after the step that crashes, so each such index passes through one. Test: `array-after-unbounded.frag`.
//!
//! ```text
//! before:  data[NonUniformResourceIndex(i)]
//! after:   data[NonUniformResourceIndex(min(i, 0x7fffffff))]
//! ```

use spvx_ir::{Flags, Op, ResourceKind, Result, Scalar, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::DXC_FOLDED_NON_UNIFORM)
        || !c.interface.resources.iter().any(|resource| is_buffer_array(c, resource.variable))
    {
        return Ok(());
    }
    let is_exposed = |c: &Cursor<'_>, inst: Value| match (c.op(inst), c.args(inst)) {
        (Op::AccessChain, &[base, index, ..]) => c.has(index, Flags::NON_UNIFORM) && is_buffer_array(c, base),
        _ => false,
    };
    c.rewrite_all_where(&is_exposed, |c, chain| {
        let index = c.convert(c.arg(chain, 1), Scalar::U32);
        let hidden = c.binary(Op::UMin, index, i64::from(i32::MAX));
        c[hidden].flags |= Flags::NON_UNIFORM;
        c.args_mut(chain)[1] = hidden;
        Ok(Step::Keep)
    })
}

fn is_buffer_array(c: &Cursor<'_>, variable: Value) -> bool {
    c.global(variable).is_some_and(|global| {
        c.types.is_array(global.ty) && c.resource_kind(global) == Some(ResourceKind::UniformBuffer)
    })
}
