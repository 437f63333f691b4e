//! The decorations that only the grammar knows, which a target has to spell out or to refuse.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Decoration as Kind;

use crate::{Attributes, Decoration, Module};

/// Whether `kind` belongs to an extension, and is neither a hint nor something that [`Attributes`] has a field for.
pub(crate) fn is_extra(kind: Kind) -> bool {
    use Kind::*;
    let is_hint = matches!(
        kind,
        NoUnsignedWrap | RestrictPointer | AliasedPointer | CounterBuffer | UserSemantic | UserTypeGOOGLE
    );
    // The instructions that need these bring them back.
    let is_implied = matches!(
        kind,
        WeightTextureQCOM | BlockMatchTextureQCOM | BlockMatchSamplerQCOM | ArrayStrideIdEXT | OffsetIdEXT
    );
    kind as u32 >= 4096 && !is_hint && !is_implied && crate::attributes::qualifier(kind, 0).is_empty()
}

/// The extra decorations of each variable and member.
pub struct Extras<'m> {
    module: &'m Module,
    by_target: FxHashMap<(u32, Option<u32>), SmallVec<[Decoration; 1]>>,
}

impl<'m> Extras<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut by_target = FxHashMap::<_, SmallVec<_>>::default();
        for &decoration in module.decorations.iter().filter(|own| is_extra(own.kind)) {
            by_target.entry((decoration.target, decoration.member)).or_default().push(decoration);
        }
        Self { module, by_target }
    }

    pub fn of(&self, attributes: &Attributes) -> &[Decoration] {
        let one = self.module.extra_of(attributes);
        one.and_then(|one| self.by_target.get(&(one.target, one.member))).map_or(&[], |all| all)
    }
}

impl Module {
    /// One of the extra decorations among `attributes`, if there are any.
    pub fn extra_of(&self, attributes: &Attributes) -> Option<Decoration> {
        attributes.extra.map(|index| self.decorations[index as usize])
    }
}
