//! What a barrier asks for, in the terms that both languages have.

use spirv::{MemorySemantics, Scope};
use spvx_ir::{Module, Value};

#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Which invocations wait for each other, if any do.
    pub waits: Option<Scope>,
    /// Which invocations have to see the memory accesses in order.
    pub scope: Scope,
    pub workgroup_memory: bool,
    pub buffers: bool,
    pub images: bool,
}

impl Barrier {
    pub fn of(module: &Module, barrier: Value) -> Self {
        let literals = module.literals(barrier);
        let scope = |word: u32| Scope::from_u32(word).unwrap_or(Scope::Device);
        let semantics = MemorySemantics::from_bits_retain(literals[2]);
        Self {
            waits: Some(scope(literals[0])).filter(|&scope| scope != Scope::Invocation),
            scope: scope(literals[1]),
            workgroup_memory: semantics.contains(MemorySemantics::WORKGROUP_MEMORY),
            buffers: semantics.contains(MemorySemantics::UNIFORM_MEMORY),
            images: semantics.contains(MemorySemantics::IMAGE_MEMORY),
        }
    }
}
