//! Builds a composite from its parts, or takes one apart. A long array gets a loop, so its length costs nothing.

use smallvec::SmallVec;
use spvx_ir::{Length, Op, Result, Type, TypeDef, Value};

use super::Cursor;
use crate::target::Workarounds;

const MAX_UNROLLED: u32 = 16;

enum Parts {
    Each(u32),
    Loop(Value),
}

impl Cursor<'_> {
    fn parts(&mut self, ty: Type) -> Result<Parts> {
        self.check_growth()?;
        match (self.types.get(ty), self.types.part_count(ty)) {
            (TypeDef::Array { length: Length::Specialized(count), .. }, _) => Ok(Parts::Loop(self.resolve(count))),
            (TypeDef::Array { .. }, Some(count)) if count > MAX_UNROLLED => Ok(Parts::Loop(self.int(count))),
            (_, Some(count)) => Ok(Parts::Each(count)),
            (_, None) => Err(self.unsupported("an array with no length cannot be copied")),
        }
    }

    /// Builds a value of type `ty`, calling `part` for the part at each index.
    pub fn assemble(&mut self, ty: Type, part: &mut dyn FnMut(&mut Self, Value) -> Result<Value>) -> Result<Value> {
        match self.parts(ty)? {
            Parts::Each(count) => {
                let mut parts = SmallVec::<[Value; 8]>::new();
                for index in 0..count {
                    let index = self.int(index);
                    parts.push(part(self, index)?);
                }
                Ok(self.emit(Op::CompositeConstruct, ty, &parts))
            }
            Parts::Loop(count) => {
                let array = self.temporary(ty);
                self.repeat(count, |c, index| {
                    let (value, element) = (part(c, index)?, c.chain(array, &[index]));
                    c.store(element, value);
                    Ok(())
                })?;
                Ok(self.load(array))
            }
        }
    }

    /// Calls `part` with each index of `value` and the part at that index.
    pub fn disassemble(
        &mut self,
        value: Value,
        part: &mut dyn FnMut(&mut Self, Value, Value) -> Result<()>,
    ) -> Result<()> {
        let ty = self.ty(value);
        match self.parts(ty)? {
            Parts::Each(count) => (0..count).try_for_each(|index| {
                let (index, value) = (self.int(index), self.extract(value, index));
                part(self, index, value)
            }),
            Parts::Loop(count) => {
                let source = self.indexable(value);
                self.repeat(count, |c, index| {
                    let value = c.part_of(source, index);
                    part(c, index, value)
                })
            }
        }
    }

    /// The number of parts that `ty` has, as a value.
    pub fn count_of(&mut self, ty: Type) -> Result<Value> {
        Ok(match self.parts(ty)? {
            Parts::Each(count) => self.int(count),
            Parts::Loop(count) => count,
        })
    }

    /// Gives a source that `part_of` can index at run time: a variable that holds `value`, or `value` itself if it is
    /// null or undefined.
    pub fn indexable(&mut self, value: Value) -> Value {
        if matches!(self.op(value), Op::Null | Op::Undef) { value } else { self.spill(value) }
    }

    pub fn part_of(&mut self, source: Value, index: Value) -> Value {
        if !self.is_pointer(source) {
            return self.zero(self.part_type(self.ty(source), index));
        }
        let element = self.chain(source, &[index]);
        self.load(element)
    }

    /// Whether the target can assign a value of this type as a whole.
    #[inline]
    pub fn can_copy(&self, ty: Type) -> bool {
        ty.is_numeric() || !self.types.traits(ty).intersects(self.target.unassignable())
    }

    /// Copies from one place to another, in pieces that the target can assign.
    pub fn copy_memory(&mut self, target: Value, source: Value) -> Result<()> {
        let ty = self.pointee(source);
        if self.can_copy(ty) {
            let value = self.load(source);
            self.store(target, value);
            return Ok(());
        }
        let copy_part = |c: &mut Self, index: Value| {
            let (target, source) = (c.chain(target, &[index]), c.chain(source, &[index]));
            c.copy_memory(target, source)
        };
        // Mesa takes assignments in rising order for a copy of the whole array, which it may then get wrong.
        if self.avoids(Workarounds::MESA_STALE_COPIES) && self.types.is_array(ty) {
            return self.each_index_backwards(ty, &copy_part);
        }
        match self.parts(ty)? {
            Parts::Loop(count) => self.repeat(count, copy_part),
            Parts::Each(count) => (0..count).try_for_each(|index| {
                let index = self.int(index);
                copy_part(self, index)
            }),
        }
    }

    /// Calls `part` with each index of `ty`, from the last to the first.
    pub fn each_index_backwards(&mut self, ty: Type, part: &dyn Fn(&mut Self, Value) -> Result<()>) -> Result<()> {
        match self.parts(ty)? {
            Parts::Each(count) => (0..count).rev().try_for_each(|index| {
                let index = self.int(index);
                part(self, index)
            }),
            Parts::Loop(count) => self.repeat(count, |c, trip| {
                let last = match c.index(count) {
                    Some(count) => c.int(count - 1),
                    None => c.binary(Op::ISub, count, 1),
                };
                let index = c.binary(Op::ISub, last, trip);
                part(c, index)
            }),
        }
    }

    /// Converts `value` to `ty`, a type that has the same parts in another layout.
    pub fn copy_logical(&mut self, value: Value, ty: Type) -> Result<Value> {
        if self.ty(value) == ty {
            return Ok(value);
        }
        let source = matches!(self.parts(ty)?, Parts::Loop(_)).then(|| self.indexable(value));
        self.assemble(ty, &mut |c, index| {
            let part = match source {
                Some(source) => c.part_of(source, index),
                None => c.extract(value, c.index(index).unwrap_or(0)),
            };
            c.copy_logical(part, c.part_type(ty, index))
        })
    }
}
