//! Turns OpenGL's atomic counters into words of a storage buffer, which every target with atomics has. Counters that
//! share a binding share the buffer, and keep their offsets.
//!
//! ```text
//! before:  layout(binding = 1, offset = 4) uniform atomic_uint hits;   atomicCounterIncrement(hits)
//! after:   layout(binding = 1) buffer Counters { uint counters[]; };   atomicAdd(counters[1], 1u)
//! ```

use rustc_hash::FxHashMap;
use spirv::{MemorySemantics as Semantics, StorageClass};
use spvx_ir::{Attributes, Error, Length, Member, Name, Op, Qualifiers, Result, Scalar, Type, TypeDef, Value};

use crate::rewrite::{Cursor, Step};

pub(super) const MISUSE: &str = "an atomic counter is an unsigned integer that only atomic instructions can use";

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.globals.iter().all(|global| global.class != StorageClass::AtomicCounter) {
        return Ok(());
    }
    let mut buffers = FxHashMap::default();
    c.rewrite_all(|c, inst| {
        let (op, args) = (c.op(inst), spvx_ir::Path::from(c.args(inst)));
        let counter = args
            .first()
            .and_then(|&first| c.global(c.root(first)))
            .filter(|own| own.class == StorageClass::AtomicCounter);
        match counter.copied() {
            Some(_) if op == Op::AccessChain => return Ok(Step::Remove),
            Some(counter) if op.is_atomic() && c.pointee(args[0]) == Type::UINT => {
                let Attributes { set, binding, offset, .. } = counter.attributes;
                let buffer = *buffers.entry((set, binding)).or_insert_with(|| declare(c, counter.value));
                let path = [c.int(0), word_of(c, args[0], offset.unwrap_or(0) / 4)?];
                c.args_mut(inst)[0] = c.chain(buffer, &path);
            }
            Some(_) => return Err(Error::invalid(c.origin, MISUSE)),
            None => {}
        }
        if op == Op::Barrier || op.is_atomic() {
            order_buffers_too(c, inst);
        }
        Ok(Step::Keep)
    })
}

fn declare(c: &mut Cursor<'_>, counter: Value) -> Value {
    let words = c.types.intern(TypeDef::Array { element: Type::UINT, length: Length::Runtime, stride: 4 });
    let (name, mut member) = (c.add_name("Counters"), Member::new(words, c.add_name("counters")));
    member.attributes.offset = Some(0);
    let block = c.module.types.add_struct(name, Qualifiers::BLOCK, c.origin, &[member]);
    let Attributes { set, binding, .. } = c.declaration(counter).attributes;
    let attributes = Attributes { set, binding, qualifiers: Qualifiers::COHERENT, ..Attributes::default() };
    let buffer = c.new_global(Name::NONE, StorageClass::StorageBuffer, block, attributes);
    c[buffer].offset = c[counter].offset;
    buffer
}

/// The index of the word that `pointer` names, in a counter or an array of counters that starts at word `first`.
fn word_of(c: &mut Cursor<'_>, pointer: Value, first: u32) -> Result<Value> {
    let place = c.place(pointer);
    let (mut ty, mut element) = (c.pointee(place.root), None);
    for index in place.path {
        let index = c.convert(index, Scalar::I32);
        element = Some(match element {
            None => index,
            Some(row) => {
                let count = c.count_of(ty)?;
                let count = c.convert(count, Scalar::I32);
                let start = c.binary(Op::IMul, row, count);
                c.binary(Op::IAdd, start, index)
            }
        });
        ty = c.part_type(ty, index);
    }
    Ok(match element {
        Some(element) if first != 0 => c.binary(Op::IAdd, element, i64::from(first)),
        _ => element.unwrap_or_else(|| c.int(first)),
    })
}

/// Makes a barrier or an atomic that orders counters order the buffer that now holds them.
fn order_buffers_too(c: &mut Cursor<'_>, inst: Value) {
    let (args, mut literals) = (spvx_ir::Path::from(c.args(inst)), c.literals(inst).to_vec());
    if let Some(semantics) = literals.last_mut().filter(|own| **own & Semantics::ATOMIC_COUNTER_MEMORY.bits() != 0) {
        *semantics |= Semantics::UNIFORM_MEMORY.bits();
        let op = c.op(inst);
        c.redefine(inst, op, &args, &literals);
    }
}
