//! What each id stands for.

use rustc_hash::FxHashMap;

use super::Decoder;
use crate::list::List;
use crate::{Binary, Block, Error, Flags, Function, Inst, Name, Op, Qualifiers, RawInstruction, Result, Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Def {
    #[default]
    Undefined,
    Type(Type),
    Value(Value),
    Function(Function),
    /// A block. Labels are numbered through the whole module, so that one from another function can be refused.
    Label(u32),
    /// An `OpString`, by its word offset.
    String(u32),
    Set(InstructionSet),
    /// Defined, and of no use as an operand.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InstructionSet {
    Glsl,
    Amd(crate::op::AmdSet),
    DebugPrintf,
    DebugInfo,
    NonSemantic,
    Unknown,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub def: Def,
    pub name: Name,
    /// One more than the index of the id's latest annotation, or 0.
    pub annotations: u32,
}

/// The slot of each id. The header's bound cannot be trusted, so `dense` has at most one slot for each word of the
/// module, and higher ids go in `sparse`.
pub(super) struct Ids {
    pub dense: Vec<Slot>,
    sparse: FxHashMap<u32, Slot>,
    bound: u32,
    limit: u32,
    /// How many values have been used and not defined.
    pub pending: usize,
    /// Whether something other than a number was used before its definition.
    pub may_have_cycle: bool,
}

impl Ids {
    pub fn new(binary: &Binary, buffer: &mut Vec<Slot>) -> Self {
        let count = (binary.bound().min(binary.limits.id_bound) as usize).min(binary.words().len());
        let mut dense = super::emptied(buffer, count);
        dense.resize(count, Slot::default());
        Self {
            dense,
            sparse: FxHashMap::default(),
            bound: binary.bound(),
            limit: binary.limits.id_bound,
            pending: 0,
            may_have_cycle: false,
        }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &Slot {
        self.dense.get(id as usize).unwrap_or_else(|| self.get_sparse(id))
    }

    #[cold]
    fn get_sparse(&self, id: u32) -> &Slot {
        self.sparse.get(&id).unwrap_or(&Slot { def: Def::Undefined, name: Name::NONE, annotations: 0 })
    }

    #[inline(always)]
    pub fn slot(&mut self, raw: RawInstruction<'_>, id: u32) -> Result<&mut Slot> {
        if id != 0 && (id as usize) < self.dense.len() {
            Ok(&mut self.dense[id as usize])
        } else {
            self.sparse_slot(raw, id)
        }
    }

    #[cold]
    fn sparse_slot(&mut self, raw: RawInstruction<'_>, id: u32) -> Result<&mut Slot> {
        if id == 0 || id >= self.bound {
            return Err(bad_id(raw, id, "is outside the module's id bound"));
        }
        if id >= self.limit {
            return Err(crate::Limits::refusal(
                raw.offset,
                &format!("the module uses the id %{id}"),
                "id-bound",
                self.limit,
            ));
        }
        Ok(self.sparse.entry(id).or_default())
    }

    #[inline]
    pub fn define(&mut self, raw: RawInstruction<'_>, id: u32, def: Def) -> Result<()> {
        let slot = self.slot(raw, id)?;
        if slot.def != Def::Undefined {
            return Err(bad_id(raw, id, DEFINED_TWICE));
        }
        slot.def = def;
        Ok(())
    }
}

pub(super) const DEFINED_TWICE: &str = "is defined twice, or was used as something else";

#[cold]
pub(super) fn bad_id(raw: RawInstruction<'_>, id: u32, fault: &str) -> Error {
    Error::invalid(raw.offset, format!("%{id} {fault}"))
}

impl Decoder<'_> {
    #[inline(always)]
    pub(super) fn ty(&self, raw: RawInstruction<'_>, id: u32) -> Result<Type> {
        match self.ids.get(id).def {
            Def::Type(ty) => Ok(ty),
            _ => Err(bad_id(raw, id, "is not a type")),
        }
    }

    /// The value that `id` names. Inside a function, an id that is not defined yet gets a `Pending` value.
    #[inline(always)]
    pub(super) fn value(&mut self, raw: RawInstruction<'_>, id: u32) -> Result<Value> {
        match self.ids.get(id).def {
            Def::Value(value) => {
                self.vicinity.note_operand(value);
                Ok(value)
            }
            def => self.forward_value(raw, id, def),
        }
    }

    #[cold]
    fn forward_value(&mut self, raw: RawInstruction<'_>, id: u32, def: Def) -> Result<Value> {
        if def != Def::Undefined || self.function.is_none() {
            return Err(bad_id(raw, id, "is not a value"));
        }
        let value = self.module.add(Inst::new(Op::Pending, Type::VOID, raw.offset), &[], &[id]);
        self.ids.define(raw, id, Def::Value(value))?;
        self.ids.pending += 1;
        self.vicinity.note_result(&self.module, value);
        Ok(value)
    }

    /// A constant, a specialisation constant or a global variable that is already defined.
    pub(super) fn global_value(&self, raw: RawInstruction<'_>, id: u32) -> Result<Value> {
        match self.ids.get(id).def {
            Def::Value(value)
                if self.module.is_unplaced(value)
                    && !matches!(self.module.op(value), Op::Pending | Op::Local | Op::Parameter) =>
            {
                Ok(value)
            }
            _ => Err(bad_id(raw, id, "is not a constant or a global variable")),
        }
    }

    /// The value of an integer constant that an instruction takes as a scope, memory semantics or a payload's location.
    pub(super) fn constant_word(&self, raw: RawInstruction<'_>, id: u32) -> Result<u32> {
        let bits = self.module.default_bits(self.global_value(raw, id)?);
        bits.map(|bits| bits as u32).ok_or_else(|| bad_id(raw, id, "is not an integer constant"))
    }

    pub(super) fn block(&mut self, raw: RawInstruction<'_>, id: u32) -> Result<Block> {
        let def = self.ids.get(id).def;
        let Some(function) = &mut self.function else { return Err(bad_id(raw, id, "is not a label")) };
        match def {
            Def::Label(number) if number >= function.first_label => Ok(Block::from_u32(number - function.first_label)),
            Def::Undefined => {
                let block = function.def.blocks.push(crate::BlockDef { offset: raw.offset, ..Default::default() });
                self.ids.define(raw, id, Def::Label(function.first_label + block.as_u32()))?;
                Ok(block)
            }
            _ => Err(bad_id(raw, id, "is not a label of this function")),
        }
    }

    /// Defines `id` as an instruction whose operands have been pushed to `self.args` and `self.literals`.
    pub(super) fn define_value(&mut self, raw: RawInstruction<'_>, id: u32, op: Op, ty: Type) -> Result<Value> {
        let inst = self.with_operands(Inst::new(op, ty, raw.offset));
        self.define_as(raw, id, inst)
    }

    #[inline(always)]
    pub(super) fn with_operands(&mut self, inst: Inst) -> Inst {
        Inst {
            args: List::new(&self.args, &mut self.module.args),
            literals: List::new(&self.literals, &mut self.module.literals),
            ..inst
        }
    }

    #[inline(always)]
    pub(super) fn define_as(&mut self, raw: RawInstruction<'_>, id: u32, inst: Inst) -> Result<Value> {
        let slot = self.ids.slot(raw, id)?;
        if !matches!(slot.def, Def::Undefined) {
            let name = slot.name;
            return self.define_pending(raw, id, Inst { name, ..inst });
        }
        slot.def = Def::Value(self.module.next_value());
        let slot = *slot;
        Ok(self.add_described(id, slot, inst))
    }

    /// Adds an instruction with the name and the decorations of `id`.
    #[inline(always)]
    pub(super) fn add_described(&mut self, id: u32, slot: Slot, inst: Inst) -> Value {
        let value = self.add(Inst { name: slot.name, ..inst });
        if slot.annotations != 0 {
            self.decorate_value(id, value);
        }
        value
    }

    /// Puts `inst` in place of the `Pending` value that an earlier use of `id` made.
    #[cold]
    fn define_pending(&mut self, raw: RawInstruction<'_>, id: u32, inst: Inst) -> Result<Value> {
        let value = match self.ids.get(id).def {
            Def::Value(value) if self.module.op(value) == Op::Pending => value,
            _ => return Err(bad_id(raw, id, DEFINED_TWICE)),
        };
        self.module[value] = inst;
        self.module.uncommon.push(value);
        self.vicinity.is_notable = true;
        self.module.ops.insert(inst.op);
        self.ids.pending -= 1;
        self.ids.may_have_cycle |= !inst.ty.is_numeric();
        self.decorate_value(id, value);
        Ok(value)
    }

    pub(super) fn decorate_value(&mut self, id: u32, value: Value) {
        let qualifiers = self.qualifiers(id);
        if qualifiers.is_empty() {
            return;
        }
        self.vicinity.is_notable |= qualifiers.contains(Qualifiers::NON_UNIFORM);
        let converts = matches!(self.module.op(value), Op::FConvert | Op::ConvertSToF | Op::ConvertUToF);
        if qualifiers.contains(Qualifiers::SATURATED) && converts {
            // GLSL reads an integer by its type, so the operation has to agree with that.
            let source = self.module.args(value).first().map_or(Type::VOID, |&source| self.module.ty(source));
            let is_by_type = !source.is_int() || source.is_signed() == (self.module.op(value) == Op::ConvertSToF);
            let op = if is_by_type { Op::SaturatedConvert } else { Op::Unknown };
            self.module[value].op = op;
            self.module.ops.insert(op);
        }
        for (qualifier, flag) in [
            (Qualifiers::RELAXED_PRECISION, Flags::RELAXED_PRECISION),
            (Qualifiers::NO_CONTRACTION, Flags::PRECISE),
            (Qualifiers::NON_UNIFORM, Flags::NON_UNIFORM),
            (Qualifiers::NO_SIGNED_WRAP, Flags::NO_SIGNED_WRAP),
            (Qualifiers::ROUND_TO_ZERO, Flags::ROUND_TO_ZERO),
        ] {
            if qualifiers.contains(qualifier) && (flag != Flags::PRECISE || self.module.ty(value).scalar().is_float()) {
                self.module[value].flags |= flag;
            }
        }
    }

    #[inline]
    pub(super) fn clear_operands(&mut self) {
        self.args.clear();
        self.literals.clear();
    }

    #[inline(always)]
    pub(super) fn values(&mut self, raw: RawInstruction<'_>, ids: &[u32]) -> Result<List<Value>> {
        Ok(match *ids {
            [a] => List::of([self.value(raw, a)?]),
            [a, b] => List::of([self.value(raw, a)?, self.value(raw, b)?]),
            [a, b, c] => List::of([self.value(raw, a)?, self.value(raw, b)?, self.value(raw, c)?]),
            _ => {
                self.args.clear();
                self.push_values(raw, ids)?;
                List::new(&self.args, &mut self.module.args)
            }
        })
    }

    pub(super) fn push_values(&mut self, raw: RawInstruction<'_>, ids: &[u32]) -> Result<()> {
        for &id in ids {
            let value = self.value(raw, id)?;
            self.args.push(value);
        }
        Ok(())
    }
}
