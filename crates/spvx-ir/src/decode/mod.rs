//! Decodes a module in one pass over its words, then checks the types of what it found.
//!
//! A value, block or function gets its handle when it is first mentioned, so forward references and blocks in any
//! order need no second pass. Module-scope definitions may not refer forward, which keeps them free of cycles.

mod annotations;
mod buffers;
mod debug_names;
mod entry_points;
mod forward;
mod functions;
mod globals;
mod heap_bytes;
mod ids;
mod long_vectors;
mod operations;
mod plain;
mod soundness;
mod types;
mod untyped;
mod verbatim;
mod vicinity;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv::Op as Spv;

pub use self::buffers::Buffers;
use self::buffers::emptied;
use self::functions::OpenFunction;
use self::ids::{Def, Ids};
pub use self::soundness::Suspicion;
use crate::check::{check, is_plainly_typed};
use crate::names::Names;
use crate::{Binary, Error, Inst, Module, Op, RawInstruction, Result, Type, Value};

impl Module {
    pub fn decode(binary: &Arc<Binary>) -> Result<Self> {
        Self::decode_in(binary, &mut Buffers::default())
    }

    pub fn decode_in(binary: &Arc<Binary>, buffers: &mut Buffers) -> Result<Self> {
        let words = binary.words().len();
        let mut decoder = Decoder {
            module: buffers.empty_module(Arc::clone(binary)),
            binary,
            definitions: None,
            ids: Ids::new(binary, &mut buffers.slots),
            names: Names::reusing(std::mem::take(&mut buffers.names), words),
            annotations: emptied(&mut buffers.annotations, words / 32 + 40),
            function: None,
            body: emptied(&mut buffers.body, words / 4),
            block: None,
            declared_size: 0,
            vicinity: vicinity::Vicinity::new(),
            deferred: smallvec::SmallVec::new(),
            workgroup_size: None,
            has_types: false,
            has_untyped_pointers: false,
            payloads: FxHashMap::default(),
            heap_buffers: FxHashMap::default(),
            heap_arrays: FxHashMap::default(),
            heap_bytes: Default::default(),
            heap_strides: FxHashMap::default(),
            args: Default::default(),
            literals: Default::default(),
        };
        let Range { start: mut offset, end } = binary.code();

        while offset < end {
            if decoder.function.is_none() {
                offset = decoder.global_instructions(offset..end)?;
                continue;
            }
            let raw = binary.instruction(offset)?;
            offset = raw.end();
            decoder.function_instruction(raw)?;
            if decoder.block.is_some() && binary.has_fast_paths() {
                offset = decoder.plain_instructions(offset);
            }
        }
        decoder.finish()?;
        decoder.module.suspicion = soundness::suspicion(&decoder.module);
        // For a large module, a lower peak of memory matters more than the time to allocate again.
        if 4 * words < crate::LARGE_BUFFER {
            (buffers.slots, buffers.annotations, buffers.body) = (decoder.ids.dense, decoder.annotations, decoder.body);
        } else {
            decoder.module.insts.shrink_to(decoder.module.value_count() * 5 / 4);
            decoder.module.decorations.shrink_to_fit();
        }
        decoder.module.names = decoder.names.finish();
        Ok(decoder.module)
    }
}

struct Decoder<'a> {
    module: Module,
    binary: &'a Binary,
    /// The instruction that defines each id. It is built only if an operand's type is needed before its definition.
    definitions: Option<crate::Definitions<'a>>,
    ids: Ids,
    names: Names<Vec<u8>>,
    annotations: Vec<annotations::Annotation>,
    function: Option<OpenFunction>,
    /// The open function's instructions so far, and the block of it that has no terminator yet.
    body: Vec<Value>,
    block: Option<crate::Block>,
    /// How many struct members the global variables have in all, which the growth limit bounds.
    declared_size: usize,
    vicinity: vicinity::Vicinity,
    /// Entry points and execution modes, which name ids that come later.
    deferred: smallvec::SmallVec<[RawInstruction<'a>; 4]>,
    /// The constant that is decorated as the `WorkgroupSize` built-in.
    workgroup_size: Option<Value>,
    has_types: bool,
    has_untyped_pointers: bool,
    /// The variables that hold a ray payload or callable data, by storage class and location. An incoming variable is
    /// listed under the matching outgoing class.
    payloads: FxHashMap<(spirv::StorageClass, u32), Value>,
    /// The buffer in a descriptor heap that each id stands for, while its type is still unknown.
    heap_buffers: FxHashMap<u32, untyped::HeapBuffer>,
    /// For each heap that has been used, the id of the stride that all its arrays share, if they share one.
    heap_strides: FxHashMap<Value, Option<u32>>,
    /// The array variables made for descriptor heaps, by type, storage class, qualifiers and stride.
    heap_arrays: FxHashMap<(Type, spirv::StorageClass, u32, u32), Value>,
    heap_bytes: heap_bytes::HeapBytes,
    // Scratch space for the instruction in hand.
    args: smallvec::SmallVec<[Value; 8]>,
    literals: smallvec::SmallVec<[u32; 8]>,
}

impl<'a> Decoder<'a> {
    /// Decodes the instructions at `offsets`, until one begins a function. Gives the offset at which it stopped.
    #[inline(never)]
    fn global_instructions(&mut self, offsets: Range<u32>) -> Result<u32> {
        let (binary, mut offset) = (self.binary, offsets.start);
        let mut rest = &binary.words()[offset as usize..];
        while offset < offsets.end && self.function.is_none() {
            let raw = RawInstruction::take(&mut rest, offset).ok_or_else(|| binary.broken_instruction(offset))?;
            offset = raw.end();
            // These are half of the instructions outside functions.
            if raw.is(Spv::Decorate) || raw.is(Spv::MemberDecorate) {
                self.read_decoration(raw, raw.is(Spv::MemberDecorate))?;
            } else if raw.is(Spv::Name) || raw.is(Spv::MemberName) {
                self.read_name(raw)?;
            } else {
                self.global_instruction(raw)?;
            }
        }
        Ok(offset)
    }

    #[inline(always)]
    fn global_instruction(&mut self, raw: RawInstruction<'a>) -> Result<()> {
        let Some(op) = raw.op() else { return self.unknown(raw) };
        match op {
            Spv::Capability if raw.word(0)? == spirv::Capability::Kernel as u32 => {
                Err(Error::unsupported(raw.offset, "the module is an OpenCL kernel, not a shader"))
            }
            Spv::Nop
            | Spv::Capability
            | Spv::Extension
            | Spv::MemoryModel
            | Spv::Source
            | Spv::SourceContinued
            | Spv::SourceExtension
            | Spv::ModuleProcessed
            | Spv::Line
            | Spv::NoLine => Ok(()),
            Spv::String => self.ids.define(raw, raw.word(0)?, Def::String(raw.offset)),
            Spv::ExtInstImport => self.import(raw),
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => self.extended_instruction(raw),
            Spv::EntryPoint | Spv::ExecutionMode | Spv::ExecutionModeId => {
                self.deferred.push(raw);
                Ok(())
            }
            Spv::DecorateId | Spv::DecorateString => self.read_decoration(raw, false),
            Spv::MemberDecorateIdEXT | Spv::MemberDecorateString => self.read_decoration(raw, true),
            Spv::DecorationGroup | Spv::GroupDecorate | Spv::GroupMemberDecorate => self.read_group(op, raw),
            Spv::TypeVoid
            | Spv::TypeBool
            | Spv::TypeInt
            | Spv::TypeFloat
            | Spv::TypeVector
            | Spv::TypeMatrix
            | Spv::TypeImage
            | Spv::TypeSampler
            | Spv::TypeSampledImage
            | Spv::TypeArray
            | Spv::TypeRuntimeArray
            | Spv::TypeStruct
            | Spv::TypePointer
            | Spv::TypeForwardPointer
            | Spv::TypeAccelerationStructureKHR
            | Spv::TypeRayQueryKHR
            | Spv::TypeHitObjectNV
            | Spv::TypeHitObjectEXT
            | Spv::TypeCooperativeMatrixKHR
            | Spv::TypeCooperativeMatrixNV
            | Spv::TypeVectorIdEXT
            | Spv::TypeTensorARM
            | Spv::TypeFunction => {
                self.has_types = true;
                self.type_declaration(op, raw)
            }
            Spv::Undef
            | Spv::ConstantNull
            | Spv::ConstantTrue
            | Spv::ConstantFalse
            | Spv::Constant
            | Spv::ConstantComposite
            | Spv::ConstantCompositeReplicateEXT
            | Spv::SpecConstantTrue
            | Spv::SpecConstantFalse
            | Spv::SpecConstant
            | Spv::SpecConstantComposite
            | Spv::SpecConstantCompositeReplicateEXT
            | Spv::SpecConstantOp => self.constant(op, raw),
            Spv::Variable | Spv::UntypedVariableKHR => self.global_variable(raw),
            Spv::Function => self.begin_function(raw),
            Spv::Label | Spv::FunctionEnd | Spv::Load | Spv::Store | Spv::Return => {
                Err(Error::invalid(raw.offset, "the instruction stands outside any function"))
            }
            _ => self.unknown(raw),
        }
    }

    fn finish(&mut self) -> Result<()> {
        let last_offset = || self.binary.instructions().flatten().last().map_or(0, |last| last.offset);
        if self.function.is_some() {
            return Err(Error::invalid(last_offset(), "the module is truncated inside a function"));
        }
        if self.module.functions.is_empty() && (!self.deferred.is_empty() || !self.has_types) {
            return Err(Error::invalid(last_offset(), "the module is truncated before its first function"));
        }
        if let Some(function) = self.module.functions.values().find(|function| function.result == functions::UNDEFINED)
        {
            return Err(Error::invalid(
                function.offset,
                "the function that is called is not defined, so the module may be truncated",
            ));
        }
        if self.ids.pending > 0
            && let Some(value) = self.module.values().find(|&value| self.module.op(value) == Op::Pending)
        {
            let id = self.module.literal(value, 0);
            return Err(Error::invalid(self.module[value].offset, format!("%{id} is used but never defined")));
        }
        for index in 0..self.module.uncommon.len() {
            self.check(self.module.uncommon[index])?;
        }
        if self.ids.may_have_cycle {
            self.check_cycles()?;
        }
        self.entry_points()
    }

    #[inline]
    fn check(&mut self, value: Value) -> Result<()> {
        check(&self.module, value).or_else(|message| self.excuse(value, message))
    }

    /// Adds an instruction to the module, and checks its types now or lists it to be checked later.
    #[inline(always)]
    fn add(&mut self, inst: Inst) -> Value {
        let value = self.module.push(inst);
        let (args, literals) = (self.module.args(value), self.module.literals(value));
        let may_skip_table = self.binary.has_fast_paths() && inst.flags.is_empty();
        if !(may_skip_table && is_plainly_typed(&self.module, inst.op, inst.ty, args, literals)) {
            self.defer(value);
        }
        value
    }

    /// Lists `value` to be checked against the operation table at the end, when every operand is defined.
    #[inline(never)]
    fn defer(&mut self, value: Value) {
        self.module.uncommon.push(value);
        self.vicinity.note_result(&self.module, value);
    }
}
