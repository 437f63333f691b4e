//! The memory that decoding needs, which can be kept from one module to the next.

use std::mem::take;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;

use super::annotations::Annotation;
use super::ids::Slot;
use crate::names::Names;
use crate::{Binary, Decoration, Global, Inst, Module, OpSet, Traits, Types, Value};

#[derive(Default)]
pub struct Buffers {
    pub(super) slots: Vec<Slot>,
    pub(super) annotations: Vec<Annotation>,
    pub(super) body: Vec<Value>,
    pub(super) names: Names,
    decorations: Vec<Decoration>,
    types: Types,
    globals: Vec<Global>,
    insts: Vec<Inst>,
    args: Vec<Value>,
    literals: Vec<u32>,
    uncommon: Vec<Value>,
}

/// Takes `buffer`, empty and with room for `capacity` items.
pub(super) fn emptied<T>(buffer: &mut Vec<T>, capacity: usize) -> Vec<T> {
    if buffer.capacity() < capacity {
        return Vec::with_capacity(capacity);
    }
    buffer.clear();
    take(buffer)
}

impl Buffers {
    /// An empty module for `binary`. Its pools have room for what decoding and lowering usually add, so that they
    /// seldom have to grow.
    pub(super) fn empty_module(&mut self, binary: Arc<Binary>) -> Module {
        let words = binary.words().len();
        self.types.reset((words / 128 + 16).min(256));
        Module {
            binary,
            decorations: emptied(&mut self.decorations, words / 64 + 32),
            types: take(&mut self.types),
            globals: emptied(&mut self.globals, (words / 128 + 24).min(256)),
            functions: PrimaryMap::with_capacity(4),
            entry_points: Vec::with_capacity(1),
            specialized: Vec::new(),
            ops: OpSet::default(),
            traits: Traits::empty(),
            shares_outputs: false,
            has_control_wishes: false,
            has_common_heap_stride: false,
            suspicion: crate::Suspicion::Any,
            defaults: Default::default(),
            insts: emptied(&mut self.insts, words / 4 + 96),
            shared_values: 0,
            args: emptied(&mut self.args, words / 32 + 32),
            // Few small modules have a list that needs this pool.
            literals: emptied(&mut self.literals, words.saturating_sub(1024) / 10),
            uncommon: emptied(&mut self.uncommon, words / 16 + 16),
            names: Names::default(),
            first_fault: Default::default(),
        }
    }

    /// Keeps the memory of a module that is no longer needed.
    pub fn recycle(&mut self, module: Module) {
        Module {
            decorations: self.decorations,
            types: self.types,
            globals: self.globals,
            insts: self.insts,
            args: self.args,
            literals: self.literals,
            uncommon: self.uncommon,
            names: self.names,
            ..
        } = module;
    }
}
