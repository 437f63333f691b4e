//! The instructions inside a block, other than control flow.

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use spirv::{GroupOperation, ImageOperands, MemoryAccess, Op as Spv, Scope};

use super::Decoder;
use super::ids::{Def, InstructionSet, bad_id};
use crate::list::List;
use crate::op::{AmdSet, Tail};
use crate::{Error, Flags, ImageAccess, Inst, Op, RawInstruction, Result, Rule};

impl Decoder<'_> {
    /// Decodes an instruction whose operands are in the order that the operation table gives.
    #[inline(never)]
    pub(super) fn regular(&mut self, op: Op, raw: RawInstruction<'_>) -> Result<()> {
        if op.result() != Rule::Nothing {
            return self.regular_expression(raw, op, raw.split::<2>()?.1);
        }
        self.clear_operands();
        self.regular_operands(raw, op, raw.operands)?;
        self.statement(raw, op)?;
        self.clear_operands();
        if op.ends_invocation() { self.statement(raw, Op::Unreachable).map(drop) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn regular_expression(&mut self, raw: RawInstruction<'_>, op: Op, words: &[u32]) -> Result<()> {
        let (([ty, id], _), (ids, literals)) = (raw.split()?, split_operands(raw, op, words)?);
        let (args, literals) = (self.values(raw, ids)?, List::new(literals, &mut self.module.literals));
        let ty = self.ty(raw, ty)?;
        // A chain with no index becomes a copy, so that no run of access chains is longer than a type is deep.
        let is_copy = op == Op::AccessChain && ids.len() == 1 && self.module.ty(args.get(0, &[])) == ty;
        let op = if is_copy { Op::CopyObject } else { op };
        let value = self.define_as(raw, id, Inst { args, literals, ..Inst::new(op, ty, raw.offset) })?;
        self.append_to_block(raw, value).map(drop)
    }

    pub(super) fn regular_operands(&mut self, raw: RawInstruction<'_>, op: Op, words: &[u32]) -> Result<()> {
        let (ids, literals) = split_operands(raw, op, words)?;
        self.literals.extend_from_slice(literals);
        self.push_values(raw, ids)
    }

    pub(super) fn load(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([ty, id, pointer], access) = raw.split()?;
        let (args, flags) = (List::of([self.value(raw, pointer)?]), access_flags(access));
        let value =
            self.define_as(raw, id, Inst { args, flags, ..Inst::new(Op::Load, self.ty(raw, ty)?, raw.offset) })?;
        self.append_to_block(raw, value).map(drop)
    }

    pub(super) fn store(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([pointer, stored], access) = raw.split()?;
        let (args, flags) = (List::of([self.value(raw, pointer)?, self.value(raw, stored)?]), access_flags(access));
        let value = self.add(Inst { args, flags, ..Inst::new(Op::Store, crate::Type::VOID, raw.offset) });
        self.append_to_block(raw, value).map(drop)
    }

    pub(super) fn rearranged(&mut self, spv: Spv, raw: RawInstruction<'_>) -> Result<()> {
        match spv {
            Spv::CopyMemory => self.copy_memory(raw),
            Spv::InBoundsAccessChain => self.regular(Op::AccessChain, raw),
            Spv::InBoundsPtrAccessChain => self.regular(Op::PtrAccessChain, raw),
            Spv::TerminateInvocation => self.regular(Op::Kill, raw),
            Spv::IgnoreIntersectionNV => self.statement(raw, Op::IgnoreIntersectionKHR).map(drop),
            Spv::TerminateRayNV => self.statement(raw, Op::TerminateRayKHR).map(drop),
            Spv::TraceNV => self.with_payload_location(Op::TraceRayKHR, raw),
            Spv::ExecuteCallableNV => self.with_payload_location(Op::ExecuteCallableKHR, raw),
            Spv::CooperativeMatrixLengthKHR | Spv::CooperativeMatrixLengthNV => {
                self.push_undefined(raw, raw.word(2)?)?;
                self.expression(raw, Op::CooperativeMatrixLength).map(drop)
            }
            Spv::AssumeTrueKHR | Spv::LifetimeStart | Spv::LifetimeStop => Ok(()),
            Spv::ExpectKHR => {
                self.push_values(raw, &[raw.word(2)?])?;
                self.expression(raw, Op::CopyObject).map(drop)
            }
            Spv::CompositeConstructReplicateEXT => {
                let ty = self.ty(raw, raw.word(0)?)?;
                if self.is_long_vector(ty) {
                    self.push_values(raw, &[raw.word(2)?])?;
                    return self.expression(raw, Op::Splat).map(drop);
                }
                if self.module.types.part_count(ty).is_none() && self.module.types.cooperative(ty).is_none() {
                    return self.unknown(raw);
                }
                self.push_values(raw, &[raw.word(2)?])?;
                self.replicate(raw, ty)?;
                self.expression(raw, Op::CompositeConstruct).map(drop)
            }
            Spv::ExtInstWithForwardRefsKHR => self.extended_instruction(raw),
            Spv::ControlBarrier | Spv::MemoryBarrier => {
                if spv == Spv::MemoryBarrier {
                    self.literals.push(Scope::Invocation as u32);
                }
                for index in 0..3 - self.literals.len() {
                    self.literals.push(self.constant_word(raw, raw.word(index)?)?);
                }
                self.statement(raw, Op::Barrier).map(drop)
            }
            _ => match (image_op(dense(spv)), atomic_op(spv), subgroup_op(spv)) {
                (Some(op), _, _) => self.image_access(dense(spv), op, raw),
                (_, Some(op), _) => self.atomic(op, raw),
                (_, _, Some(op)) => self.subgroup(op, raw),
                _ => self.unknown(raw),
            },
        }
    }

    pub(super) fn push_undefined(&mut self, raw: RawInstruction<'_>, ty: u32) -> Result<()> {
        let undefined = Inst::new(Op::Undef, self.ty(raw, ty)?, raw.offset);
        let undefined = self.add(undefined);
        self.args.push(undefined);
        Ok(())
    }

    fn with_payload_location(&mut self, op: Op, raw: RawInstruction<'_>) -> Result<()> {
        let (&id, operands) = raw.operands.split_last().ok_or_else(|| raw.too_short())?;
        let class = if op == Op::TraceRayKHR {
            spirv::StorageClass::RayPayloadKHR
        } else {
            spirv::StorageClass::CallableDataKHR
        };
        let found = self.payloads.get(&(class, self.constant_word(raw, id)?));
        let Some(&payload) = found else { return self.unknown(raw) };
        self.push_values(raw, operands)?;
        self.args.push(payload);
        self.statement(raw, op).map(drop)
    }

    fn copy_memory(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([target, source], access) = raw.split()?;
        let (target, source) = (self.value(raw, target)?, self.value(raw, source)?);
        let pointers = [self.operand_type(raw, target)?, self.operand_type(raw, source)?];
        let Some(ty) = pointers.into_iter().find_map(|pointer| self.module.types.pointee(pointer)) else {
            return self.unknown(raw);
        };
        let load = self.add(Inst { args: List::of([source]), ..Inst::new(Op::Load, ty, raw.offset) });
        self.append_to_block(raw, load)?;
        self.vicinity.is_notable = true;
        self.args.extend([target, load]);
        let store = self.statement(raw, Op::Store)?;
        for value in [load, store] {
            self.module[value].flags |= access_flags(access);
        }
        Ok(())
    }

    pub(super) fn import(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        // Nearly every module imports GLSL.std.450, so that name is compared without building a string.
        if raw.operands.get(1..) == Some(&[*b"GLSL", *b".std", *b".450", [0; 4]].map(u32::from_le_bytes)) {
            return self.ids.define(raw, raw.word(0)?, Def::Set(InstructionSet::Glsl));
        }
        let set = match &*raw.string(1)?.0 {
            "GLSL.std.450" => InstructionSet::Glsl,
            "SPV_AMD_gcn_shader" => InstructionSet::Amd(AmdSet::Gcn),
            "SPV_AMD_shader_ballot" => InstructionSet::Amd(AmdSet::Ballot),
            "SPV_AMD_shader_explicit_vertex_parameter" => InstructionSet::Amd(AmdSet::Vertex),
            "SPV_AMD_shader_trinary_minmax" => InstructionSet::Amd(AmdSet::Trinary),
            "NonSemantic.DebugPrintf" => InstructionSet::DebugPrintf,
            "NonSemantic.Shader.DebugInfo.100" => InstructionSet::DebugInfo,
            "DebugInfo" | "OpenCL.DebugInfo.100" => InstructionSet::NonSemantic,
            name if name.starts_with("NonSemantic.") => InstructionSet::NonSemantic,
            _ => InstructionSet::Unknown,
        };
        self.ids.define(raw, raw.word(0)?, Def::Set(set))
    }

    pub(super) fn extended_instruction(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([_, id, set_id, number], operands) = raw.split()?;
        let Def::Set(set) = self.ids.get(set_id).def else {
            return Err(bad_id(raw, set_id, "is not an instruction set"));
        };
        let op = if let InstructionSet::Amd(set) = set { Op::from_amd(set, number) } else { Op::from_glsl(number) };
        match (set, op) {
            (InstructionSet::DebugInfo, _) => self.debug_instruction(raw, id, number, operands),
            (InstructionSet::NonSemantic, _) => self.ids.define(raw, id, Def::Other),
            (InstructionSet::Glsl | InstructionSet::Amd(_), Some(op)) => self.regular_expression(raw, op, operands),
            (InstructionSet::DebugPrintf, _) => {
                let format = raw.word(4)?;
                let Def::String(offset) = self.ids.get(format).def else {
                    return Err(bad_id(raw, format, "is not a string"));
                };
                let binary = std::sync::Arc::clone(&self.module.binary);
                let format = self.name(binary.instruction(offset)?, 1)?;
                self.literals.push(format.as_u32());
                self.push_values(raw, &operands[1..])?;
                self.statement(raw, Op::DebugPrintf).map(drop)
            }
            _ => self.unknown(raw),
        }
    }

    fn image_access(&mut self, spv: Spv, op: Op, raw: RawInstruction<'_>) -> Result<()> {
        let first = if op == Op::ImageWrite { 0 } else { 2 };
        let mut words = raw.operands.iter().copied().skip(first);
        let mut next = |this: &mut Self| this.value(raw, words.next().ok_or_else(|| raw.too_short())?);
        let mut access = ImageAccess::new(next(self)?, next(self)?);
        let mut mask_at = first + 3;
        match spv {
            Spv::ImageWrite => access.texel = Some(next(self)?),
            Spv::ImageGather => access.component = Some(next(self)?),
            Spv::ImageSampleDrefImplicitLod
            | Spv::ImageSampleDrefExplicitLod
            | Spv::ImageSampleProjDrefImplicitLod
            | Spv::ImageSampleProjDrefExplicitLod
            | Spv::ImageDrefGather => access.reference = Some(next(self)?),
            _ => mask_at -= 1,
        }
        access.sparse = raw.opcode != spv as u16;
        access.projective = (Spv::ImageSampleProjImplicitLod..=Spv::ImageSampleProjDrefExplicitLod).contains(&spv);
        let mask = ImageOperands::from_bits_retain(raw.operands.get(mask_at).copied().unwrap_or(0));

        let mut at = mask_at;
        for (bits, operand) in [
            (ImageOperands::BIAS, &mut access.bias),
            (ImageOperands::LOD, &mut access.level),
            (ImageOperands::GRAD, &mut access.gradient_x),
            (ImageOperands::GRAD, &mut access.gradient_y),
            (ImageOperands::CONST_OFFSET | ImageOperands::OFFSET, &mut access.offset),
            (ImageOperands::CONST_OFFSETS, &mut access.offsets),
            (ImageOperands::SAMPLE, &mut access.sample),
            (ImageOperands::MIN_LOD, &mut access.min_level),
        ] {
            if mask.intersects(bits) {
                at += 1;
                *operand = Some(self.value(raw, raw.word(at)?)?);
            }
        }
        if mask.contains(ImageOperands::OFFSETS) {
            let scopes = mask & (ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE);
            access.offsets = Some(self.value(raw, raw.word(at + 1 + scopes.bits().count_ones() as usize)?)?);
        }
        let (args, present) = access.encode();
        self.args.extend(args);
        self.literals.push(present);
        let value = if op == Op::ImageWrite { self.statement(raw, op) } else { self.expression(raw, op) }?;
        let flags = &mut self.module[value].flags;
        flags.set(Flags::VOLATILE, mask.contains(ImageOperands::VOLATILE_TEXEL));
        flags.set(
            Flags::COHERENT,
            mask.intersects(
                ImageOperands::MAKE_TEXEL_AVAILABLE
                    | ImageOperands::MAKE_TEXEL_VISIBLE
                    | ImageOperands::NON_PRIVATE_TEXEL,
            ),
        );
        Ok(())
    }

    fn atomic(&mut self, op: Op, raw: RawInstruction<'_>) -> Result<()> {
        let first = if op == Op::AtomicStore { 0 } else { 2 };
        self.push_values(raw, &[raw.word(first)?])?;
        self.literals.push(self.constant_word(raw, raw.word(first + 2)?)?);
        match op {
            Op::AtomicCompareExchange => self.push_values(raw, &[raw.word(first + 5)?, raw.word(first + 4)?]),
            _ => self.push_values(raw, &raw.operands[first + 3..]),
        }?;
        if op == Op::AtomicStore { self.statement(raw, op) } else { self.expression(raw, op) }.map(drop)
    }

    fn subgroup(&mut self, op: Op, raw: RawInstruction<'_>) -> Result<()> {
        let (_, mut operands) = raw.split::<2>()?;
        let is_scope = |operand: &rspirv::grammar::LogicalOperand| operand.kind == OperandKind::IdScope;
        if INSTRUCTION_TABLE.lookup_opcode(raw.opcode.into()).is_some_and(|row| row.operands.iter().any(is_scope)) {
            let ([_, _, scope], rest) = raw.split()?;
            if self.constant_word(raw, scope)? != Scope::Subgroup as u32 {
                return self.unknown(raw);
            }
            operands = rest;
        }
        if op.is_subgroup_arithmetic() || op == Op::GroupBallotBitCount {
            let (&operation, rest) = operands.split_first().ok_or_else(|| raw.too_short())?;
            if GroupOperation::from_u32(operation).is_none() {
                return self.unknown(raw);
            }
            if rest.len() != 1 + usize::from(operation >= GroupOperation::ClusteredReduce as u32) {
                return Err(Error::invalid(
                    raw.offset,
                    "a cluster size or a partition goes with an operation on such, and only with that",
                ));
            }
            self.literals.push(operation);
            operands = rest;
        }
        self.push_values(raw, operands)?;
        self.expression(raw, op).map(drop)
    }
}

/// The ids and the literals among the `words` of a regular instruction.
#[inline(always)]
fn split_operands<'a>(raw: RawInstruction<'_>, op: Op, words: &'a [u32]) -> Result<(&'a [u32], &'a [u32])> {
    let split = words.split_at_checked(op.operands().len()).ok_or_else(|| raw.too_short())?;
    Ok(if op.tail() == Tail::Literals { split } else { (words, &[]) })
}

#[inline]
fn access_flags(operands: &[u32]) -> Flags {
    let Some(&mask) = operands.first() else { return Flags::empty() };
    let (mask, mut flags) = (MemoryAccess::from_bits_retain(mask), Flags::empty());
    let shared =
        MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE | MemoryAccess::NON_PRIVATE_POINTER;
    flags.set(Flags::VOLATILE, mask.contains(MemoryAccess::VOLATILE));
    flags.set(Flags::COHERENT, mask.intersects(shared));
    flags
}

/// The instruction that does the same without reporting residency.
fn dense(spv: Spv) -> Spv {
    match spv {
        Spv::ImageSparseSampleImplicitLod => Spv::ImageSampleImplicitLod,
        Spv::ImageSparseSampleExplicitLod => Spv::ImageSampleExplicitLod,
        Spv::ImageSparseSampleDrefImplicitLod => Spv::ImageSampleDrefImplicitLod,
        Spv::ImageSparseSampleDrefExplicitLod => Spv::ImageSampleDrefExplicitLod,
        Spv::ImageSparseGather => Spv::ImageGather,
        Spv::ImageSparseDrefGather => Spv::ImageDrefGather,
        Spv::ImageSparseFetch => Spv::ImageFetch,
        Spv::ImageSparseRead => Spv::ImageRead,
        _ => spv,
    }
}

fn image_op(spv: Spv) -> Option<Op> {
    Some(match spv {
        Spv::ImageSampleImplicitLod
        | Spv::ImageSampleDrefImplicitLod
        | Spv::ImageSampleProjImplicitLod
        | Spv::ImageSampleProjDrefImplicitLod => Op::ImageSampleImplicit,
        Spv::ImageSampleExplicitLod
        | Spv::ImageSampleDrefExplicitLod
        | Spv::ImageSampleProjExplicitLod
        | Spv::ImageSampleProjDrefExplicitLod => Op::ImageSampleExplicit,
        Spv::ImageGather | Spv::ImageDrefGather => Op::ImageGather,
        Spv::ImageFetch => Op::ImageFetch,
        Spv::ImageRead => Op::ImageRead,
        Spv::ImageWrite => Op::ImageWrite,
        _ => return None,
    })
}

fn atomic_op(spv: Spv) -> Option<Op> {
    Some(match spv {
        Spv::AtomicLoad => Op::AtomicLoad,
        Spv::AtomicStore => Op::AtomicStore,
        Spv::AtomicExchange => Op::AtomicExchange,
        Spv::AtomicCompareExchange | Spv::AtomicCompareExchangeWeak => Op::AtomicCompareExchange,
        Spv::AtomicIIncrement => Op::AtomicIIncrement,
        Spv::AtomicIDecrement => Op::AtomicIDecrement,
        Spv::AtomicIAdd => Op::AtomicIAdd,
        Spv::AtomicISub => Op::AtomicISub,
        Spv::AtomicSMin => Op::AtomicSMin,
        Spv::AtomicUMin => Op::AtomicUMin,
        Spv::AtomicSMax => Op::AtomicSMax,
        Spv::AtomicUMax => Op::AtomicUMax,
        Spv::AtomicAnd => Op::AtomicAnd,
        Spv::AtomicOr => Op::AtomicOr,
        Spv::AtomicXor => Op::AtomicXor,
        Spv::AtomicFAddEXT => Op::AtomicFAdd,
        Spv::AtomicFMinEXT => Op::AtomicFMin,
        Spv::AtomicFMaxEXT => Op::AtomicFMax,
        _ => return None,
    })
}

fn subgroup_op(spv: Spv) -> Option<Op> {
    Some(match spv {
        Spv::GroupNonUniformElect => Op::GroupElect,
        Spv::GroupNonUniformAll | Spv::SubgroupAllKHR | Spv::GroupAll => Op::GroupAll,
        Spv::GroupNonUniformAny | Spv::SubgroupAnyKHR | Spv::GroupAny => Op::GroupAny,
        Spv::GroupNonUniformAllEqual | Spv::SubgroupAllEqualKHR => Op::GroupAllEqual,
        Spv::GroupNonUniformBroadcast | Spv::SubgroupReadInvocationKHR | Spv::GroupBroadcast => Op::GroupBroadcast,
        Spv::GroupNonUniformBroadcastFirst | Spv::SubgroupFirstInvocationKHR => Op::GroupBroadcastFirst,
        Spv::GroupNonUniformBallot | Spv::SubgroupBallotKHR => Op::GroupBallot,
        Spv::GroupNonUniformPartitionEXT => Op::GroupPartition,
        Spv::GroupNonUniformInverseBallot => Op::GroupInverseBallot,
        Spv::GroupNonUniformBallotBitExtract => Op::GroupBallotBitExtract,
        Spv::GroupNonUniformBallotBitCount => Op::GroupBallotBitCount,
        Spv::GroupNonUniformBallotFindLSB => Op::GroupBallotFindLsb,
        Spv::GroupNonUniformBallotFindMSB => Op::GroupBallotFindMsb,
        Spv::GroupNonUniformShuffle => Op::GroupShuffle,
        Spv::GroupNonUniformShuffleXor => Op::GroupShuffleXor,
        Spv::GroupNonUniformShuffleUp => Op::GroupShuffleUp,
        Spv::GroupNonUniformShuffleDown => Op::GroupShuffleDown,
        Spv::GroupNonUniformQuadBroadcast => Op::GroupQuadBroadcast,
        Spv::GroupNonUniformRotateKHR => Op::GroupRotate,
        Spv::GroupNonUniformQuadAllKHR => Op::GroupQuadAll,
        Spv::GroupNonUniformQuadAnyKHR => Op::GroupQuadAny,
        Spv::GroupNonUniformQuadSwap => Op::GroupQuadSwap,
        Spv::GroupNonUniformIAdd | Spv::GroupIAdd | Spv::GroupIAddNonUniformAMD => Op::GroupIAdd,
        Spv::GroupNonUniformFAdd | Spv::GroupFAdd | Spv::GroupFAddNonUniformAMD => Op::GroupFAdd,
        Spv::GroupNonUniformIMul => Op::GroupIMul,
        Spv::GroupNonUniformFMul => Op::GroupFMul,
        Spv::GroupNonUniformSMin | Spv::GroupSMin | Spv::GroupSMinNonUniformAMD => Op::GroupSMin,
        Spv::GroupNonUniformUMin | Spv::GroupUMin | Spv::GroupUMinNonUniformAMD => Op::GroupUMin,
        Spv::GroupNonUniformFMin | Spv::GroupFMin | Spv::GroupFMinNonUniformAMD => Op::GroupFMin,
        Spv::GroupNonUniformSMax | Spv::GroupSMax | Spv::GroupSMaxNonUniformAMD => Op::GroupSMax,
        Spv::GroupNonUniformUMax | Spv::GroupUMax | Spv::GroupUMaxNonUniformAMD => Op::GroupUMax,
        Spv::GroupNonUniformFMax | Spv::GroupFMax | Spv::GroupFMaxNonUniformAMD => Op::GroupFMax,
        Spv::GroupNonUniformBitwiseAnd | Spv::GroupNonUniformLogicalAnd => Op::GroupAnd,
        Spv::GroupNonUniformBitwiseOr | Spv::GroupNonUniformLogicalOr => Op::GroupOr,
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor => Op::GroupXor,
        _ => return None,
    })
}
