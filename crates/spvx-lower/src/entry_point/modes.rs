//! Drops the execution modes that cannot matter to this shader, so that no target is refused for lacking them. Refuses
//! derivatives in a workgroup that does not say how it is divided into quads.
//!
//! ```text
//! before:  mode MaximallyReconvergesKHR    (and no subgroup operation)
//! after:   (no mode)
//! ```

use spirv::ExecutionMode::{self, *};
use spvx_ir::{Effects, Error, Op, Result};

use crate::rewrite::Cursor;
use crate::target::Capabilities;

/// These only allow a device to test depth and stencil early.
const HINTS: [ExecutionMode; 7] = [
    EarlyAndLateFragmentTestsAMD,
    StencilRefUnchangedFrontAMD,
    StencilRefGreaterFrontAMD,
    StencilRefLessFrontAMD,
    StencilRefUnchangedBackAMD,
    StencilRefGreaterBackAMD,
    StencilRefLessBackAMD,
];

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_plain = |mode| matches!(mode, OriginUpperLeft | LocalSize);
    if c.entry.modes.iter().all(|mode| is_plain(mode.mode)) && !c.entry.stage.has_workgroups() {
        return Ok(());
    }
    let derives = c.calls.behaviour(c.entry.function).contains(spvx_analysis::calls::Behaviour::DERIVATIVES);
    if derives && c.entry.stage.has_workgroups() {
        check_quads(c)?;
    }
    if c.can(Capabilities::SPIRV_INTRINSICS) {
        return Ok(());
    }
    let reaches = |is_wanted: fn(Op) -> bool| c.instructions().any(|inst| is_wanted(c.op(inst)));
    let mut modes = c.entry.modes.clone();
    modes.retain(|mode| match mode.mode {
        MaximallyReconvergesKHR | SubgroupUniformControlFlowKHR => {
            reaches(|op| op.has(Effects::LANES) && !op.has(Effects::DERIVATIVE) && op != Op::Barrier)
        }
        DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => derives || reaches(Op::is_subgroup),
        other => !HINTS.contains(&other),
    });
    c.entry.modes = modes;
    Ok(())
}

fn check_quads(c: &Cursor<'_>) -> Result<()> {
    let size = |axis: usize| c.entry.workgroup_size.and_then(|sizes| c.default_bits(sizes[axis])).unwrap_or(1);
    let is_divided =
        match c.entry.modes.iter().find(|mode| matches!(mode.mode, DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR))
        {
            None => false,
            Some(_) if c.can(Capabilities::SPECIALIZATION) && !c.specialized.is_empty() => true,
            Some(mode) if mode.mode == DerivativeGroupQuadsKHR => size(0) % 2 == 0 && size(1) % 2 == 0,
            Some(_) => (0..3).map(size).fold(1, u64::wrapping_mul) % 4 == 0,
        };
    let Some(derivative) = c.instructions().find(|&inst| !is_divided && c.op(inst).has(Effects::DERIVATIVE)) else {
        return Ok(());
    };
    let error =
        Error::unsupported(c[derivative].offset, "the workgroup is not divided into quads, which a derivative needs");
    Err(error.with_help("it needs a `DerivativeGroup` mode, and a size to match: see `--set-mode` and `--constant`"))
}
