//! Compares the types of two modules.

use rustc_hash::FxHashSet;
use spvx_ir::{Length, Member, Module, Op, Qualifiers, Type, TypeDef};

pub(crate) struct Shapes<'a> {
    left: &'a Module,
    right: &'a Module,
    /// The pairs of structs that have been found the same.
    known: FxHashSet<(Type, Type)>,
}

impl<'a> Shapes<'a> {
    pub fn new(left: &'a Module, right: &'a Module) -> Self {
        Self { left, right, known: FxHashSet::default() }
    }

    /// Whether a type of the left module and one of the right are declared and laid out alike, but for names and
    /// precision.
    pub fn are_same(&mut self, left: Type, right: Type) -> bool {
        match (self.left.types.get(left), self.right.types.get(right)) {
            (TypeDef::Numeric, TypeDef::Numeric) => left == right,
            (
                TypeDef::Array { element, length, stride },
                TypeDef::Array { element: other_element, length: other_length, stride: other_stride },
            ) => {
                stride == other_stride
                    && self.same_length(length, other_length)
                    && self.are_same(element, other_element)
            }
            (TypeDef::Struct(_), TypeDef::Struct(_)) => self.same_struct(left, right),
            (own @ (TypeDef::Image(_) | TypeDef::SampledImage(_) | TypeDef::Sampler), other) => own == other,
            _ => false,
        }
    }

    fn same_length(&self, left: Length, right: Length) -> bool {
        let (Length::Specialized(left), Length::Specialized(right)) = (left, right) else { return left == right };
        let (left, right) = (self.left.resolve(left), self.right.resolve(right));
        // The literals are the default and the id.
        (self.left.op(left), self.right.op(right)) == (Op::SpecConstant, Op::SpecConstant)
            && self.left.literals(left) == self.right.literals(right)
    }

    fn same_struct(&mut self, left: Type, right: Type) -> bool {
        let (own, other) = (self.left.types.members(left), self.right.types.members(right));
        let layout = |member: &Member| {
            (member.attributes.offset, member.attributes.stride, member.attributes.has(Qualifiers::ROW_MAJOR))
        };
        let is_same = self.known.contains(&(left, right))
            || (own.len() == other.len()
                && own.iter().zip(other).all(|(a, b)| layout(a) == layout(b) && self.are_same(a.ty, b.ty)));
        self.known.extend(is_same.then_some((left, right)));
        is_same
    }
}
