//! In a helper lane of a pixel shader, and after `discard`, an atomic writes nothing and returns anything. So a loop that
//! waits for a compare-exchange to succeed might never end there, and such lanes have to skip it.

use spirv::BuiltIn;
use spvx_ir::{Effects, Op, Result, Stage, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

impl Builder<'_> {
    /// Whether this lane's atomics take effect, if the target leaves that in doubt.
    pub(crate) fn is_live_lane(&mut self) -> Option<Value> {
        if !self.is_direct3d() || self.entry.stage != Stage::Fragment {
            return None;
        }
        let is_helper = if self.can(Abilities::HELPER_LANE_TEST) {
            self.emit(Op::IsHelperInvocationEXT, Type::BOOL, &[])
        } else {
            let flag = self.helper_flag.unwrap_or_else(|| self.new_state("is_helper", Type::BOOL));
            self.helper_flag = Some(flag);
            self.load(flag)
        };
        Some(self.not(is_helper))
    }
}

/// Keeps the flag of [`Builder::is_live_lane`] up to date.
pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let Some(flag) = b.helper_flag else { return Ok(()) };
    b.rewrite_all_where(&|b, inst| b.op(inst).has(Effects::DISCARD), |b, _| {
        b.raise(flag);
        Ok(Step::Keep)
    })?;
    b.prologue(|b| {
        let coverage = b.builtin_input(BuiltIn::SampleMask, Type::UINT);
        let is_uncovered = b.compare(Op::IEqual, coverage, 0);
        b.store(flag, is_uncovered);
        Ok(())
    })?;
    b.summarize_calls()
}
