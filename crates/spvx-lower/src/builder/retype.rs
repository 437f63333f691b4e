//! Replaces a kind of type everywhere. The pass that asks for it then rewrites the instructions that notice.

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Path, Result, Traits, Type, TypeDef, Value};

use super::Builder;

pub(crate) struct Retyper<F> {
    /// Types with none of these stay as they are.
    traits: Traits,
    /// Gets each type that is neither a struct nor a logical pointer, with its parts already replaced.
    change: F,
    known: FxHashMap<Type, Type>,
}

impl Builder<'_> {
    /// Repeats an access chain, a load or a store for a variable whose numbers have become others of the same size.
    pub fn access_retyped(&mut self, inst: Value) -> Result<Value> {
        let args: Path = self.args(inst).into();
        Ok(match self.op(inst) {
            Op::AccessChain => self.chain(args[0], &args[1..]),
            Op::Load => {
                let stored = self.load(args[0]);
                self.bitcast_parts(stored, self.ty(inst))?
            }
            op => {
                let stored = self.bitcast_parts(args[1], self.pointee(args[0]))?;
                self.statement(op, &[args[0], stored], &[])
            }
        })
    }

    fn bitcast_parts(&mut self, value: Value, ty: Type) -> Result<Value> {
        if ty.is_numeric() {
            return Ok(self.bitcast(value, ty));
        }
        let source = self.indexable(value);
        self.assemble(ty, &mut |b, index| {
            let part = b.part_of(source, index);
            b.bitcast_parts(part, b.part_type(ty, index))
        })
    }
}

/// The type that each value had.
pub(crate) struct Originals(Vec<Type>);

impl Originals {
    /// Void for a value that is newer.
    pub fn of(&self, value: Value) -> Type {
        self.0.get(value.as_u32() as usize).copied().unwrap_or(Type::VOID)
    }
}

impl<F: Fn(&mut Builder<'_>, Type) -> Type> Retyper<F> {
    pub fn new(traits: Traits, change: F) -> Self {
        Self { traits, change, known: FxHashMap::default() }
    }

    /// Changes every value but for those that `is_exempt`, and every function's result.
    pub fn apply(&mut self, b: &mut Builder<'_>, is_exempt: impl Fn(&Builder<'_>, Value) -> bool) -> Originals {
        let originals = Originals(b.values().map(|value| b.ty(value)).collect());
        for value in b.values() {
            if !is_exempt(b, value) {
                b[value].ty = self.map(b, b.ty(value));
            }
        }
        for index in 0..b.globals.len() {
            b.globals[index].ty = b.pointee(b.globals[index].value);
        }
        for function in b.module.functions.keys() {
            b.module.functions[function].result = self.map(b, b.module.functions[function].result);
        }
        originals
    }

    pub fn map(&mut self, b: &mut Builder<'_>, ty: Type) -> Type {
        if !b.types.traits(ty).intersects(self.traits) {
            return ty;
        }
        if let Some(&new) = self.known.get(&ty) {
            return new;
        }
        let new = match b.types.get(ty) {
            TypeDef::Array { element, length, stride } => {
                let element = self.map(b, element);
                let array = b.types.intern(TypeDef::Array { element, length, stride });
                (self.change)(b, array)
            }
            TypeDef::Pointer { class, pointee } => {
                let pointee = self.map(b, pointee);
                b.types.pointer(class, pointee)
            }
            _ if let Some(def) = b.types.struct_def(ty).cloned() => {
                let mut members = b.types.members(ty).to_vec();
                members.iter_mut().for_each(|member| member.ty = self.map(b, member.ty));
                b.types.add_struct(def.name, def.qualifiers, def.offset, &members)
            }
            _ => (self.change)(b, ty),
        };
        *self.known.entry(ty).or_insert(new)
    }
}
