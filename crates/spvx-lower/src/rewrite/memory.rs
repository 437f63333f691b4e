//! What an instruction does to memory, and what kind of memory a buffer will be.

use spvx_analysis::calls::Behaviour;
use spvx_analysis::layout::{MatrixLayout, declared_size};
use spvx_ir::{Effects, Memory, Op, ResourceKind, Traits, Value};

use super::Cursor;
use crate::interface::Resource;

impl Cursor<'_> {
    /// Whether `resource` is a uniform buffer that is larger than the target's can be.
    pub fn outgrows_uniform_buffer(&self, resource: &Resource) -> bool {
        let limit = self.target.profile.max_uniform_bytes;
        let size =
            || declared_size(self, self.types.innermost(self.pointee(resource.variable)), MatrixLayout::default());
        resource.kind == ResourceKind::UniformBuffer && limit != u64::MAX && size() > limit
    }

    /// Whether `inst` itself writes memory that other invocations can see, or emits geometry. A barrier does neither.
    pub fn writes_shared(&self, inst: Value) -> bool {
        match self.op(inst) {
            Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => true,
            op => op.has(Effects::WRITE) && self.memory(self.arg(inst, 0)) == Memory::Shared,
        }
    }

    /// Whether `inst` may write anything that a compiler does not hold in plain registers.
    pub fn may_store_to_memory(&self, inst: Value) -> bool {
        if self.op(inst) == Op::Call {
            let (behaviour, own) =
                (self.calls.behaviour(self.callee(inst)), Behaviour::WRITES_PRIVATE | Behaviour::WRITES_ARGUMENTS);
            return behaviour.contains(Behaviour::WRITES_SHARED)
                || (self.traits.contains(Traits::OWN_ARRAY) && behaviour.intersects(own));
        }
        let is_register = |&target: &Value| {
            self.is_pointer(target)
                && matches!(self.memory(target), Memory::Local | Memory::Private)
                && !self.types.traits(self.pointee(self.root(target))).contains(Traits::ARRAY)
        };
        self.op(inst).has(Effects::WRITE) && !self.args(inst).first().is_some_and(is_register)
    }
}
