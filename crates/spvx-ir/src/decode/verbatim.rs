//! The instructions and the types that spvx has no row for.
//!
//! What the grammar describes is kept *verbatim*, so that a target which can spell out SPIR-V can still write it. The
//! rest is *unknown*. Either is refused only if an entry point reaches it.

use rspirv::grammar::INSTRUCTION_TABLE;

use super::Decoder;
use super::ids::Def;
use crate::types::ExtensionType;
use crate::{Effects, Error, Flags, Op, OperandKind, Path, RawInstruction, Result, Traits, Type, TypeDef, Value};

impl Decoder<'_> {
    /// Keeps the result of an instruction that spvx does not know, so that what uses it can still be decoded.
    pub(super) fn unknown(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        self.clear_operands();
        let is_fresh = |id: u32| id != 0 && id < self.module.binary.bound() && self.ids.get(id).def == Def::Undefined;
        let (has_type, has_result) = match INSTRUCTION_TABLE.lookup_opcode(raw.opcode.into()) {
            Some(row) => {
                let has = |kind| row.operands.iter().any(|operand| operand.kind == kind);
                (has(OperandKind::IdResultType), has(OperandKind::IdResult))
            }
            // The grammar lacks this opcode, so its first operands have to show whether it has a type and a result.
            None => match *raw.operands {
                [ty, id, ..] if self.ty(raw, ty).is_ok() && is_fresh(id) => (true, true),
                [id, ..] => (false, self.function.is_none() && self.module.value_count() > 0 && is_fresh(id)),
                [] => (false, false),
            },
        };
        if self.function.is_some() {
            let args = self.verbatim_operands(raw).filter(|_| has_type == has_result);
            let op = if args.is_some() { Op::Verbatim } else { Op::Unknown };
            self.args.extend(args.into_iter().flatten());
            if has_type { self.expression(raw, op) } else { self.statement(raw, op) }?;
        } else if has_type {
            let value = self.define_value(raw, raw.word(1)?, Op::Unknown, self.ty(raw, raw.word(0)?)?)?;
            self.module[value].flags |= Flags::SPECIALIZED;
        } else if has_result {
            let ty = self.other_type(raw);
            self.module.traits |= self.module.types.traits(ty);
            self.ids.define(raw, raw.word(0)?, Def::Type(ty))?;
        }
        Ok(())
    }

    /// The values that `raw` takes, if those and single words are all that it takes, and if it gives no reference.
    fn verbatim_operands(&self, raw: RawInstruction<'_>) -> Option<Path> {
        raw.name()?;
        let result = raw.result_type().map_or(Ok(Type::VOID), |id| self.ty(raw, id)).ok()?;
        (!self.module.types.traits(result).intersects(Traits::REFERENCE)).then_some(())?;
        let mut args = Path::new();
        for operand in raw.own_operands() {
            match operand.id().map(|id| self.ids.get(id).def) {
                Some(Def::Value(value)) if self.module.ty(value) != Type::VOID => args.push(value),
                None if operand.kind != OperandKind::LiteralString && operand.words.len() == 1 => {}
                _ => return None,
            }
        }
        Some(args)
    }

    /// The type that `raw` declares, for which spvx has no definition.
    pub(super) fn other_type(&mut self, raw: RawInstruction<'_>) -> Type {
        let def = self.verbatim_type(raw).map(|def| self.module.types.add_extension(def));
        self.module.types.intern(def.unwrap_or(TypeDef::Unknown(raw.offset)))
    }

    /// A type is kept verbatim if it is opaque, and is made of at most one scalar, of constants and of literals.
    fn verbatim_type(&self, raw: RawInstruction<'_>) -> Option<ExtensionType> {
        use spirv::Op::*;
        let op = raw.op().filter(|op| {
            !matches!(op, TypeInt | TypeFloat | TypeVector | TypeVectorIdEXT | TypeMatrix | TypePointer | TypeTensorARM)
                && !matches!(op, TypeUntypedPointerKHR | TypeBufferEXT | TypeOpaque)
                && (*op != TypeImage || raw.operands.get(2) == Some(&(spirv::Dim::DimTileImageDataEXT as u32)))
        })?;
        let mut def =
            ExtensionType { op, component: Type::VOID, parameters: Vec::new(), verbatim_at: Some(raw.offset) };
        for (position, id) in raw.own_operands().enumerate().filter_map(|(at, own)| Some((at, own.id()?))) {
            match self.ids.get(id).def {
                Def::Type(ty) if position == 0 && ty.is_scalar() => def.component = ty,
                Def::Value(value) if self.module.bits(value).is_some() => def.parameters.push(value),
                _ => return None,
            }
        }
        raw.name().is_some_and(|name| name.starts_with("Type")).then_some(def)
    }

    /// Handles an instruction that has failed its check. Unless it may work on unusual types, the module is invalid.
    #[cold]
    pub(super) fn excuse(&mut self, value: Value, message: String) -> Result<()> {
        if self.is_on_long_vectors(value) {
            self.wrap_long_operation(value);
            return Ok(());
        }
        let (module, op) = (&self.module, self.module.op(value));
        let traits = module.args(value).iter().chain([&value]).map(|&own| module.types.traits(module.ty(own)));
        let is_unusual =
            traits.collect::<Traits>().intersects(Traits::UNKNOWN | Traits::COOPERATIVE | Traits::VERBATIM)
                || (op.is_atomic() && module.ty(value).is_vector())
                || (op == Op::ImageTexelPointer && module.pointee(value).is_vector());
        if op.has(Effects::CONTROL) || !(self.has_untyped_pointers || is_unusual) {
            return Err(Error::invalid(module[value].offset, message));
        }
        let is_own_instruction = is_unusual
            && !module.is_unplaced(value)
            && !matches!(op, Op::Load | Op::Store | Op::Call | Op::Phi | Op::CopyObject);
        let raw = self.binary.instruction(module[value].offset)?;
        match self.verbatim_operands(raw).filter(|_| is_own_instruction) {
            Some(args) => self.module.redefine(value, Op::Verbatim, &args, &[]),
            None => self.module.redefine(value, Op::Unknown, &[], &[]),
        }
        Ok(())
    }

    /// Ends a block whose last instruction is not known, and so may be a terminator that a newer extension adds.
    pub(super) fn close_after_unknown(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        if self.block.is_some() && self.body.last().is_some_and(|&last| self.module.op(last) == Op::Unknown) {
            self.clear_operands();
            self.statement(raw, Op::Unreachable)?;
        }
        Ok(())
    }
}
