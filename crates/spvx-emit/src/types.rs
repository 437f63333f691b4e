//! Types, and the declarators that hold them.

use crate::{Dialect, Precedence, Printer, Symbol};
use spvx_ir::{Flags, Length, Type, TypeDef, Value};

impl<D: Dialect> Printer<'_, D> {
    /// Writes a type without its array dimensions.
    #[inline]
    pub fn base_type(&mut self, ty: Type) {
        if ty.is_numeric() {
            return D::numeric_type(self, ty);
        }
        let ty = self.module.types.innermost(ty);
        match self.module.types.get(ty) {
            TypeDef::Numeric => D::numeric_type(self, ty),
            TypeDef::Void => self.put("void"),
            TypeDef::Extension(_) => D::extension_type(self, ty),
            TypeDef::Struct(_) => {
                let name = self.struct_name(ty);
                self.symbol(name);
            }
            _ => self.refuse("the target cannot keep a value of this type in a variable", None),
        }
    }

    #[inline]
    pub fn dimensions(&mut self, ty: Type) {
        for length in self.module.types.lengths(ty) {
            self.put("[");
            match length {
                Length::Fixed(count) => self.number(count),
                Length::Specialized(count) if self.module.ty(count).bits() != 32 => {
                    self.call("int", &[self.module.resolve(count)])
                }
                Length::Specialized(count) => self.expression(self.module.resolve(count), Precedence::Any),
                Length::Runtime => {}
            }
            self.put("]");
        }
    }

    /// Writes a type with its array dimensions, as in `float[3]`.
    pub fn type_name(&mut self, ty: Type) {
        self.base_type(ty);
        self.dimensions(ty);
    }

    /// Writes what gives a declaration of type `ty` its precision, such as `mediump `, if it needs anything.
    #[inline]
    pub fn precision(&mut self, ty: Type, is_relaxed: bool) {
        let word =
            self.dialect.precision(if ty.is_numeric() { ty } else { self.module.types.innermost(ty) }, is_relaxed);
        if !word.is_empty() {
            self.put(word);
        }
    }

    /// Writes the declarator of a value or a variable, with its precision.
    #[inline]
    pub fn declarator_of(&mut self, value: Value, ty: Type) {
        self.precision(ty, self.module.has(value, Flags::RELAXED_PRECISION));
        self.declarator(ty, self.symbol_of(value));
    }

    /// Writes a type and a name, as in `float name[3]`.
    #[inline]
    pub fn declarator(&mut self, ty: Type, name: Symbol) {
        self.base_type(ty);
        self.out.push(b' ');
        self.symbol(name);
        if !ty.is_numeric() {
            self.dimensions(ty);
        }
    }
}
