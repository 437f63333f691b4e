//! The built-ins that place an invocation in its workgroup, where Direct3D has none with the same meaning.

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Length, Op, Scalar, Type, Value};

use crate::rewrite::Cursor;

const UINT3: Type = Type::vector(Scalar::U32, 3);
/// Enough words to hold a bit for each of the 1,024 invocations that a workgroup can have.
const MAX_WORDS: u32 = 32;

/// Computes `LocalInvocationId` or `GlobalInvocationId`, in a workgroup that is declared with one dimension.
pub(super) fn invocation_id(c: &mut Cursor<'_>, builtin: BuiltIn) -> Value {
    let (index, sizes) = (c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT), c.workgroup_sizes());
    let (x, row) = (c.binary(Op::UMod, index, sizes[0]), c.binary(Op::UDiv, index, sizes[0]));
    let (y, z) = (c.binary(Op::UMod, row, sizes[1]), c.binary(Op::UDiv, row, sizes[1]));
    let local = c.vector(&[x, y, z]);
    if builtin == BuiltIn::LocalInvocationId {
        return local;
    }
    let (group, size) = (c.builtin_input(BuiltIn::WorkgroupId, UINT3), c.vector(&sizes));
    let first = c.binary(Op::IMul, group, size);
    c.binary(Op::IAdd, first, local)
}

/// Computes `SubgroupId` or `NumSubgroups`. Direct3D does not say which invocations share a wave, so each wave sets the
/// bit of its first invocation in workgroup memory, and the bits are counted. All invocations have to get here
/// together.
pub(super) fn count_subgroups(c: &mut Cursor<'_>, builtin: BuiltIn) -> Value {
    let known = |size: Value| c.index(c.resolve(size));
    let fixed =
        c.entry.workgroup_size.and_then(|all| all.into_iter().try_fold(1, |n: u32, size| n.checked_mul(known(size)?)));
    let length = fixed.map_or(MAX_WORDS, |invocations| invocations.div_ceil(32).clamp(1, MAX_WORDS));
    let ty = c.types.array(Type::UINT, Length::Fixed(length));
    let leaders = c.new_variable("wave_leaders", StorageClass::Workgroup, ty);

    let index = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
    let clears = c.compare(Op::ULessThan, index, i64::from(length));
    c.when(clears, |c| {
        let (word, zero) = (c.chain(leaders, &[index]), c.uint(0));
        c.store(word, zero);
    });
    c.wait_for_workgroup();
    let leader = c.emit_with(Op::GroupUMin, Type::UINT, &[index], &[spirv::GroupOperation::Reduce as u32]);
    let (own_word, place, one) =
        (c.binary(Op::ShiftRightLogical, leader, 5), c.binary(Op::BitwiseAnd, leader, 31), c.uint(1));
    let (bit, word) = (c.binary(Op::ShiftLeftLogical, one, place), c.chain(leaders, &[own_word]));
    c.emit_with(Op::AtomicOr, Type::UINT, &[word, bit], &[0]);
    c.wait_for_workgroup();

    let bits_in = |c: &mut Cursor<'_>, position: Value, mask: Option<Value>| {
        let word = c.chain(leaders, &[position]);
        let bits = c.load(word);
        let bits = mask.map_or(bits, |mask| c.binary(Op::BitwiseAnd, bits, mask));
        c.unary(Op::BitCount, bits)
    };
    let (start, whole_words) = if builtin == BuiltIn::SubgroupId {
        let below = c.binary(Op::ISub, bit, 1);
        (bits_in(c, own_word, Some(below)), own_word)
    } else {
        let all = c.workgroup_invocations();
        let padded = c.binary(Op::IAdd, all, 31);
        (c.uint(0), c.binary(Op::ShiftRightLogical, padded, 5))
    };
    let count = c.spill(start);
    c.repeat(whole_words, |c, position| {
        let (so_far, more) = (c.load(count), bits_in(c, position, None));
        let sum = c.binary(Op::IAdd, so_far, more);
        c.store(count, sum);
    });
    c.load(count)
}
