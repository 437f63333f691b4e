//! Names and decorations. They come before what they describe, so each id collects them in a list.

use spirv::Op as Spv;

use super::Decoder;
use super::ids::Def;
use crate::{Attributes, Decoration, Member, Name, RawInstruction, Result};

#[derive(Clone, Copy)]
pub(super) struct Annotation {
    content: Content,
    /// One more than the index of the id's previous annotation, or 0.
    previous: u32,
}

#[derive(Clone, Copy)]
enum Content {
    /// An index into `Module::decorations`.
    Decoration(u32),
    MemberName(u32, Name),
}

/// Whether `kind` places something by a number, so that a default for a missing one would give a wrong interface.
fn needs_value(kind: spirv::Decoration) -> bool {
    use spirv::Decoration::*;
    matches!(kind, DescriptorSet | Binding | Location | Component | Index | InputAttachmentIndex | BuiltIn | SpecId)
        || matches!(kind, Offset | ArrayStride | MatrixStride | XfbBuffer | XfbStride | Stream)
}

impl Decoder<'_> {
    /// Decodes `OpName` or `OpMemberName`.
    #[inline]
    pub(super) fn read_name(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let target = raw.word(0)?;
        if raw.is(Spv::Name) {
            self.ids.slot(raw, target)?.name = self.name(raw, 1)?;
            return Ok(());
        }
        let content = Content::MemberName(raw.word(1)?, self.name(raw, 2)?);
        self.annotate(raw, target, content)
    }

    #[inline(always)]
    pub(super) fn read_decoration(&mut self, raw: RawInstruction<'_>, is_of_member: bool) -> Result<()> {
        let (target, member, kind_at) =
            (raw.word(0)?, is_of_member.then_some(raw.word(1)?), 1 + usize::from(is_of_member));
        // An unknown decoration is skipped. It is assumed to go with an unknown instruction, which is refused.
        let Some(kind) = spirv::Decoration::from_u32(raw.word(kind_at)?) else { return Ok(()) };
        let value = match raw.operands.get(kind_at + 1) {
            None if !needs_value(kind) => 0,
            _ => raw.word(kind_at + 1)?,
        };
        self.decorate(raw, Decoration { target, member, kind, value, offset: raw.offset + kind_at as u32 + 2 })
    }

    /// Decodes an instruction that declares or applies a decoration group.
    #[cold]
    pub(super) fn read_group(&mut self, op: Spv, raw: RawInstruction<'_>) -> Result<()> {
        let ([group], targets) = raw.split()?;
        match op {
            Spv::DecorationGroup => self.ids.define(raw, group, Def::Other),
            Spv::GroupDecorate => targets.iter().try_for_each(|&id| self.apply_group(raw, group, id, None)),
            _ => targets
                .as_chunks()
                .0
                .iter()
                .try_for_each(|&[id, member]| self.apply_group(raw, group, id, Some(member))),
        }
    }

    pub(super) fn name(&mut self, raw: RawInstruction<'_>, index: usize) -> Result<Name> {
        Ok(self.names.read(raw, index)?.0)
    }

    #[inline(always)]
    fn annotate(&mut self, raw: RawInstruction<'_>, target: u32, content: Content) -> Result<()> {
        let slot = self.ids.slot(raw, target)?;
        self.annotations.push(Annotation { content, previous: slot.annotations });
        slot.annotations = self.annotations.len() as u32;
        Ok(())
    }

    #[inline(always)]
    fn decorate(&mut self, raw: RawInstruction<'_>, decoration: Decoration) -> Result<()> {
        let index = self.module.decorations.len();
        self.module.decorations.push(decoration);
        self.annotate(raw, decoration.target, Content::Decoration(index as u32))
    }

    fn apply_group(&mut self, raw: RawInstruction<'_>, group: u32, target: u32, member: Option<u32>) -> Result<()> {
        let decorations: Vec<_> = self.decorations(group).collect();
        if self.module.decorations.len() + decorations.len() > self.binary.max_shared() {
            return Err(self.binary.too_much_growth(raw.offset));
        }
        decorations
            .into_iter()
            .try_for_each(|decoration| self.decorate(raw, Decoration { target, member, ..decoration }))
    }

    fn contents(&self, id: u32) -> impl Iterator<Item = Content> {
        let at = |position: u32| position.checked_sub(1).map(|index| self.annotations[index as usize]);
        std::iter::successors(at(self.ids.get(id).annotations), move |last| at(last.previous))
            .map(|found| found.content)
    }

    pub(super) fn decorations(&self, id: u32) -> impl Iterator<Item = Decoration> {
        self.contents(id).filter_map(|content| match content {
            Content::Decoration(index) => Some(self.module.decorations[index as usize]),
            Content::MemberName(..) => None,
        })
    }

    pub(super) fn attributes(&self, id: u32) -> Attributes {
        let mut attributes = Attributes::default();
        for content in self.contents(id) {
            if let Content::Decoration(index) = content
                && let decoration @ Decoration { member: None, .. } = self.module.decorations[index as usize]
            {
                attributes.apply(decoration, index);
            }
        }
        attributes
    }

    pub(super) fn qualifiers(&self, id: u32) -> crate::Qualifiers {
        let own = self.decorations(id).filter(|decoration| decoration.member.is_none());
        own.map(|decoration| crate::attributes::qualifier(decoration.kind, decoration.value)).collect()
    }

    /// Gives the members of struct `id` their names and decorations.
    pub(super) fn annotate_members(&self, id: u32, members: &mut [Member]) {
        for content in self.contents(id) {
            match content {
                Content::MemberName(index, name) => {
                    if let Some(member) = members.get_mut(index as usize) {
                        (member.name, member.original_name) = (name, name);
                    }
                }
                Content::Decoration(index) => {
                    let decoration = self.module.decorations[index as usize];
                    if let Some(member) = decoration.member.and_then(|index| members.get_mut(index as usize)) {
                        member.attributes.apply(decoration, index);
                    }
                }
            }
        }
    }
}
