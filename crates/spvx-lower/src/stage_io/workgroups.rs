//! The built-ins that place an invocation in its workgroup, where Direct3D has none with the same meaning.

use spirv::{BuiltIn, ExecutionMode, MemorySemantics, Scope, StorageClass};
use spvx_ir::{Length, Op, Scalar, Type, Value};

use crate::builder::Builder;

const UINT3: Type = Type::vector(Scalar::U32, 3);
/// Enough for a bit for each of the 1,024 invocations that a workgroup can have.
const MAX_WORDS: u32 = 32;

/// Direct3D makes quads of four consecutive invocations only in a workgroup of one dimension. So with linear derivative
/// groups the workgroup is declared so, and the module's own ids are worked out from the index.
pub fn is_declared_flat(module: &spvx_ir::Module, entry: &spvx_ir::EntryPoint) -> bool {
    let is_flat = |sizes: [Value; 3]| sizes[1..].iter().all(|&size| module.bits(module.resolve(size)) == Some(1));
    entry.has_mode(ExecutionMode::DerivativeGroupLinearKHR) && !entry.workgroup_size.is_none_or(is_flat)
}

fn sizes(b: &mut Builder<'_>) -> spvx_ir::Path {
    b.entry.workgroup_size.into_iter().flatten().map(|size| b.convert(b.resolve(size), Scalar::U32)).collect()
}

impl Builder<'_> {
    /// How many invocations a workgroup has, as a `uint`.
    pub(super) fn workgroup_invocations(&mut self) -> Value {
        let product = sizes(self).into_iter().reduce(|product, size| self.binary(Op::IMul, product, size));
        product.unwrap_or_else(|| self.uint(1))
    }
}

/// `LocalInvocationId` or `GlobalInvocationId`, in a workgroup that is declared flat.
pub(super) fn invocation_id(b: &mut Builder<'_>, builtin: BuiltIn) -> Value {
    let (index, sizes) = (b.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT), sizes(b));
    let (x, row) = (b.binary(Op::UMod, index, sizes[0]), b.binary(Op::UDiv, index, sizes[0]));
    let (y, z) = (b.binary(Op::UMod, row, sizes[1]), b.binary(Op::UDiv, row, sizes[1]));
    let local = b.vector(&[x, y, z]);
    if builtin == BuiltIn::LocalInvocationId {
        return local;
    }
    let (group, size) = (b.builtin_input(BuiltIn::WorkgroupId, UINT3), b.vector(&sizes));
    let first = b.binary(Op::IMul, group, size);
    b.binary(Op::IAdd, first, local)
}

/// `SubgroupId` or `NumSubgroups`. Direct3D does not say which invocations share a wave, so each wave sets the bit of its
/// first invocation in workgroup memory, and the bits are counted. All invocations have to get here together.
pub(super) fn count_subgroups(b: &mut Builder<'_>, builtin: BuiltIn) -> Value {
    let barrier = |b: &mut Builder<'_>| {
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        b.statement(Op::Barrier, &[], &[Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]);
    };
    let known = |size: Value| b.index(b.resolve(size));
    let fixed =
        b.entry.workgroup_size.and_then(|all| all.into_iter().try_fold(1, |n: u32, size| n.checked_mul(known(size)?)));
    let length = fixed.map_or(MAX_WORDS, |invocations| invocations.div_ceil(32).clamp(1, MAX_WORDS));
    let ty = b.types.array(Type::UINT, Length::Fixed(length));
    let leaders = b.new_variable("wave_leaders", StorageClass::Workgroup, ty);

    let index = b.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
    let clears = b.compare(Op::ULessThan, index, i64::from(length));
    b.when(clears, |b| {
        let (word, zero) = (b.chain(leaders, &[index]), b.uint(0));
        b.store(word, zero);
    });
    barrier(b);
    let leader = b.emit_with(Op::GroupUMin, Type::UINT, &[index], &[spirv::GroupOperation::Reduce as u32]);
    let (own_word, place, one) =
        (b.binary(Op::ShiftRightLogical, leader, 5), b.binary(Op::BitwiseAnd, leader, 31), b.uint(1));
    let (bit, word) = (b.binary(Op::ShiftLeftLogical, one, place), b.chain(leaders, &[own_word]));
    b.emit_with(Op::AtomicOr, Type::UINT, &[word, bit], &[0]);
    barrier(b);

    let bits_in = |b: &mut Builder<'_>, position: Value, mask: Option<Value>| {
        let word = b.chain(leaders, &[position]);
        let bits = b.load(word);
        let bits = mask.map_or(bits, |mask| b.binary(Op::BitwiseAnd, bits, mask));
        b.unary(Op::BitCount, bits)
    };
    let (start, whole_words) = if builtin == BuiltIn::SubgroupId {
        let below = b.binary(Op::ISub, bit, 1);
        (bits_in(b, own_word, Some(below)), own_word)
    } else {
        let all = b.workgroup_invocations();
        let padded = b.binary(Op::IAdd, all, 31);
        (b.uint(0), b.binary(Op::ShiftRightLogical, padded, 5))
    };
    let count = b.spill(start);
    b.repeat(whole_words, |b, position| {
        let (so_far, more) = (b.load(count), bits_in(b, position, None));
        let sum = b.binary(Op::IAdd, so_far, more);
        b.store(count, sum);
    });
    b.load(count)
}
