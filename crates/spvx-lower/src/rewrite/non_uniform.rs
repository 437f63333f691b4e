//! Marks the indices into arrays of resources that may differ between invocations, where no decoration says so.

use spvx_analysis::dependence::Dependence;
use spvx_analysis::uniformity::{self, Extent};
use spvx_ir::{Flags, Op, Value};

use super::Cursor;

impl Cursor<'_> {
    /// Marks each such index that is not the same throughout the draw or the dispatch.
    pub fn mark_varying_indices(&mut self) {
        let is_array =
            |global: &spvx_ir::Global| self.types.is_array(global.ty) && self.resource_kind(global).is_some();
        if !self.globals.iter().any(is_array) {
            return;
        }
        let may_vary = |index: Value| !self.is_unplaced(index) || self.op(index) == Op::Parameter;
        let index_of = |inst: Value| match (self.op(inst), self.args(inst)) {
            (Op::AccessChain, &[base, index, ..]) if may_vary(index) && is_array(self.global(base)?) => Some(index),
            _ => None,
        };
        let indices: Vec<Value> = self.instructions().filter_map(index_of).collect();
        if indices.is_empty() {
            return;
        }
        let is_source = |value| uniformity::is_source(self, value, Extent::Draw);
        let varying = uniformity::varying(self, &self.calls, &Dependence::compute(self, &self.calls), is_source);
        for index in indices.into_iter().filter(|&index| varying.contains(index)) {
            self[index].flags |= Flags::NON_UNIFORM;
        }
    }
}
