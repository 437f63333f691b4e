//! The types of physical buffer pointers, and the alignment that the shader expects of each.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, MemoryAccess, Op};
use spvx_ir::{Function, OperandKind, RawInstruction};

use super::data::data;
use super::types::Table;
use super::{Source, Type, TypeId, TypeKind, Variable};

data! {
    /// A type of pointer that the shader gets as an address, and not merely as a part of what another points at.
    pub struct BufferPointer {
        /// The type of the pointer.
        ty: TypeId,
        /// What it points at.
        pointee: TypeId,
        /// The largest alignment in bytes that an access through it declares, if there is any access.
        alignment: Option<u32>,
    }
}

/// The pointer types that `variables` hold and that `functions` make. With `None`, every function counts.
pub(super) fn describe(
    source: &Source<'_>,
    functions: Option<&[Function]>,
    types: &Table,
    variables: &[Variable],
) -> Vec<BufferPointer> {
    let pointee = |ty: TypeId| match types.get(ty).map(Type::kind) {
        Some(&TypeKind::Pointer { pointee, is_physical: true, .. }) => Some(pointee),
        _ => None,
    };
    let starts =
        functions.map(|all| all.iter().map(|&one| source.module.functions[one].offset).collect::<FxHashSet<_>>());
    // The type of the address that each physical pointer was derived from.
    let mut bases = FxHashMap::<u32, TypeId>::default();
    let mut alignments = BTreeMap::<TypeId, Option<u32>>::new();
    let mut is_counted = false;
    for raw in source.instructions() {
        if raw.is(Op::Function) {
            is_counted = starts.as_ref().is_none_or(|starts| starts.contains(&raw.offset));
        }
        if !is_counted {
            continue;
        }
        let mut raise = |ty: TypeId, alignment| {
            let known = alignments.entry(ty).or_default();
            *known = (*known).max(alignment);
        };
        if let (Some(ty), Some(id)) = (raw.result_type().map(TypeId).filter(|&ty| pointee(ty).is_some()), raw.result())
        {
            let is_part = matches!(
                raw.op(),
                Some(Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::CopyObject)
            );
            let base = raw.operands.get(2).filter(|_| is_part).and_then(|base| bases.get(base)).copied().unwrap_or(ty);
            bases.insert(id, base);
            raise(base, source.number((id, None), Decoration::Alignment));
        }
        if let Some(alignment) = declared_alignment(source, raw) {
            // A store accesses only its first operand: the second may be a pointer that is merely being stored.
            let accessed = source.definitions.references(raw).take(if raw.is(Op::Store) { 1 } else { usize::MAX });
            accessed.filter_map(|id| bases.get(&id)).for_each(|&base| raise(base, Some(alignment)));
        }
    }
    let roots = variables.iter().map(|variable| variable.ty).chain(alignments.keys().copied());
    let pointer =
        |ty| Some(BufferPointer { ty, pointee: pointee(ty)?, alignment: *alignments.get(&ty).unwrap_or(&None) });
    types.reached_from(roots).into_iter().filter_map(pointer).collect()
}

fn declared_alignment<'a>(source: &Source<'a>, raw: RawInstruction<'a>) -> Option<u32> {
    let mask = source.definitions.operands(raw).find(|operand| operand.kind == OperandKind::MemoryAccess)?;
    raw.operands.get(mask.index + 1).copied().filter(|_| mask.words[0] & MemoryAccess::ALIGNED.bits() != 0)
}
