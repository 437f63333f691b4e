//! Replaces a kind of type everywhere. The calling pass then rewrites the instructions that the change affects.

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Path, Result, Traits, Type, TypeDef, Value};

use super::Cursor;

pub(crate) struct Retyper<F> {
    /// The traits of the types to replace. A type with none of them stays as it is.
    traits: Traits,
    /// Gives the replacement for a type whose parts are already replaced. It is never called for a struct or a logical
    /// pointer.
    change: F,
    known: FxHashMap<Type, Type>,
}

impl Cursor<'_> {
    /// Emits an access chain, a load or a store again, with bit casts, after the scalars of its variable have been
    /// given another type of the same size.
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
        self.assemble(ty, &mut |c, index| {
            let part = c.part_of(source, index);
            c.bitcast_parts(part, c.part_type(ty, index))
        })
    }
}

/// The type that each value had before [`Retyper::apply`].
pub(crate) struct Originals(Vec<Type>);

impl Originals {
    /// The original type of `value`, or void if the value was made after the retyping.
    pub fn of(&self, value: Value) -> Type {
        self.0.get(value.as_u32() as usize).copied().unwrap_or(Type::VOID)
    }
}

impl<F: Fn(&mut Cursor<'_>, Type) -> Type> Retyper<F> {
    pub fn new(traits: Traits, change: F) -> Self {
        Self { traits, change, known: FxHashMap::default() }
    }

    /// Retypes every function's result, and every value for which `is_exempt` is false.
    pub fn apply(&mut self, c: &mut Cursor<'_>, is_exempt: impl Fn(&Cursor<'_>, Value) -> bool) -> Originals {
        let originals = Originals(c.values().map(|value| c.ty(value)).collect());
        for value in c.values() {
            if !is_exempt(c, value) {
                c[value].ty = self.map(c, c.ty(value));
            }
        }
        for index in 0..c.globals.len() {
            c.globals[index].ty = c.pointee(c.globals[index].value);
        }
        for function in c.module.functions.keys() {
            c.module.functions[function].result = self.map(c, c.module.functions[function].result);
        }
        originals
    }

    pub fn map(&mut self, c: &mut Cursor<'_>, ty: Type) -> Type {
        if !c.types.traits(ty).intersects(self.traits) {
            return ty;
        }
        if let Some(&new) = self.known.get(&ty) {
            return new;
        }
        let new = match c.types.get(ty) {
            TypeDef::Array { element, length, stride } => {
                let element = self.map(c, element);
                let array = c.types.intern(TypeDef::Array { element, length, stride });
                (self.change)(c, array)
            }
            TypeDef::Pointer { class, pointee } => {
                let pointee = self.map(c, pointee);
                c.types.pointer(class, pointee)
            }
            _ if let Some(def) = c.types.struct_def(ty).cloned() => {
                let mut members = c.types.members(ty).to_vec();
                members.iter_mut().for_each(|member| member.ty = self.map(c, member.ty));
                c.types.add_struct(def.name, def.qualifiers, def.offset, &members)
            }
            _ => (self.change)(c, ty),
        };
        *self.known.entry(ty).or_insert(new)
    }
}
