//! Names and decorations.

use spirv::{Decoration, Op};
use spvx_analysis::references::is_variable;
use spvx_ir::{OperandKind, RawInstruction, parameters, parse_enumerant, string_words};

use super::{Editor, Edits, Item, Map, Outcome, foreign_handle, refuse};
use crate::reflect::{Operand, Subject};

/// Groups of decorations that exclude each other: setting one removes the others of its group.
const OPPOSITES: [&[Decoration]; 4] = {
    use Decoration::*;
    [&[RowMajor, ColMajor], &[Block, BufferBlock], &[Flat, NoPerspective], &[Centroid, Sample]]
};

#[derive(Default)]
pub(super) struct Changes {
    names: Map<Subject, Vec<u32>>,
    /// All the decorations that each changed subject is to have. Each is the instruction that would put it on an id,
    /// even for a member, and the words from the decoration's number on.
    decorations: Map<Subject, Vec<(Op, Vec<u32>)>>,
}

impl Editor<'_> {
    pub(super) fn annotate(&mut self, edits: &Edits) -> Outcome {
        for (&item, name) in &edits.names {
            self.annotations.names.insert(self.subject(item)?, text_words(name)?);
        }
        for ((item, name), operands) in &edits.decorations {
            let subject = self.subject(*item)?;
            let Ok(kind) = name.parse::<Decoration>() else { return refuse(format!("`{name}` is no decoration")) };
            let Some(operands) = operands else {
                self.retain_decorations(subject, |found| found != kind as u32);
                continue;
            };
            if let Some(suited) = misplaced(kind, *item) {
                return refuse(format!("only {suited} can be decorated with `{name}`"));
            }
            let group = OPPOSITES.into_iter().find(|group| group.contains(&kind)).unwrap_or_default();
            let op = match parameters(OperandKind::Decoration, kind as u32).first() {
                Some(OperandKind::LiteralString) => Op::DecorateString,
                Some(OperandKind::IdRef | OperandKind::IdScope) => Op::DecorateId,
                _ => Op::Decorate,
            };
            let stays = |found: u32| group.iter().chain([&kind]).all(|&other| other as u32 != found);
            let words = encode(OperandKind::Decoration, kind as u32, name, operands)?;
            self.retain_decorations(subject, stays).push((op, words));
        }
        Ok(())
    }

    pub(super) fn subject(&self, item: Item) -> Outcome<Subject> {
        let subject = match item {
            Item::Variable(id) => (id.0, None),
            Item::Type(id) => (id.0, None),
            Item::Member(id) => (id.parent.0, Some(id.index)),
            Item::Constant(id) => (id.0, None),
        };
        let is_kind = |raw: RawInstruction<'_>, prefix| raw.name().is_some_and(|name| name.starts_with(prefix));
        let suits = |raw: RawInstruction<'_>| match item {
            Item::Variable(_) => {
                is_variable(raw) && raw.word(2).is_ok_and(|class| class != spirv::StorageClass::Function as u32)
            }
            Item::Type(_) => is_kind(raw, "Type"),
            Item::Member(id) => raw.is(Op::TypeStruct) && (id.index as usize) < raw.operands.len() - 1,
            Item::Constant(_) => is_kind(raw, "SpecConstant") || is_kind(raw, "Constant"),
        };
        if self.source.definitions.get(subject.0).is_some_and(suits) { Ok(subject) } else { foreign_handle() }
    }

    /// Keeps only the decorations of `subject` whose numbers pass `keep`, and gives their list.
    pub(super) fn retain_decorations(
        &mut self,
        subject: Subject,
        keep: impl Fn(u32) -> bool,
    ) -> &mut Vec<(Op, Vec<u32>)> {
        let source = self.source;
        let of_an_id = |&raw: &RawInstruction<'_>| {
            let op = match raw.op()? {
                Op::MemberDecorate => Op::Decorate,
                Op::MemberDecorateString => Op::DecorateString,
                op => op,
            };
            Some((op, raw.operands[source.enumerant_index(raw)?..].to_vec()))
        };
        let declared = || source.decorations(subject).iter().filter_map(of_an_id).collect();
        let decorations = self.annotations.decorations.entry(subject).or_insert_with(declared);
        decorations.retain(|(_, words)| keep(words[0]));
        decorations
    }

    /// Replaces what the module says of each changed subject, directly or through a group.
    pub(super) fn write_annotations(&mut self) -> Outcome {
        let Changes { names, decorations } = &self.annotations;
        for raw in self.source.instructions() {
            let is_replaced = match (raw.op(), raw.operands) {
                (Some(Op::Name), &[id, ..]) => names.contains_key(&(id, None)),
                (Some(Op::MemberName), &[id, index, ..]) => names.contains_key(&(id, Some(index))),
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, ..]) => {
                    decorations.contains_key(&(id, None))
                }
                (Some(Op::MemberDecorate | Op::MemberDecorateString), &[id, index, ..]) => {
                    decorations.contains_key(&(id, Some(index)))
                }
                (Some(op @ (Op::GroupDecorate | Op::GroupMemberDecorate)), [group, targets @ ..]) => {
                    let targets = targets.chunks(if op == Op::GroupDecorate { 1 } else { 2 });
                    let others =
                        targets.filter(|target| !decorations.contains_key(&(target[0], target.get(1).copied())));
                    let operands: Vec<u32> = [group].into_iter().chain(others.flatten()).copied().collect();
                    self.patch.replace(raw, op, &operands)?;
                    false
                }
                _ => false,
            };
            if is_replaced {
                self.patch.remove(raw);
            }
        }
        // Names and decorations can share one place, since decoding asks only that they come before what they describe.
        let place = self.after_entry_points();
        for (&(id, member), name) in names {
            let op = if member.is_some() { Op::MemberName } else { Op::Name };
            self.patch.insert(place, op, &[&[id], member.as_slice(), name].concat())?;
        }
        for (&(id, member), all) in decorations {
            for (op, words) in all {
                let op = match (member, *op) {
                    (None, op) => op,
                    (Some(_), Op::DecorateString) => Op::MemberDecorateString,
                    (Some(_), _) => Op::MemberDecorate,
                };
                self.patch.insert(place, op, &[&[id], member.as_slice(), words].concat())?;
            }
        }
        Ok(())
    }
}

/// If `kind` cannot decorate `item`, the words for what it can decorate.
fn misplaced(kind: Decoration, item: Item) -> Option<&'static str> {
    use Decoration::*;
    let (suits, suited) = match kind {
        DescriptorSet | Binding | Index | InputAttachmentIndex => (matches!(item, Item::Variable(_)), "a variable"),
        RowMajor | ColMajor | MatrixStride => (matches!(item, Item::Member(_)), "a member"),
        Block | BufferBlock | ArrayStride => (matches!(item, Item::Type(_)), "a type"),
        SpecId => (matches!(item, Item::Constant(_)), "a specialisation constant"),
        _ => (matches!(item, Item::Variable(_) | Item::Member(_)), "a variable or a member"),
    };
    (!suits).then_some(suited)
}

pub(super) fn text_words(text: &str) -> Outcome<Vec<u32>> {
    if text.contains('\0') { refuse(format!("`{text}` holds a zero character")) } else { Ok(string_words(text)) }
}

/// The words of a decoration or an execution mode, from its own number on.
pub(super) fn encode(kind: OperandKind, number: u32, name: &str, operands: &[Operand]) -> Outcome<Vec<u32>> {
    let expected = parameters(kind, number);
    if operands.len() != expected.len() {
        let plural = if expected.len() == 1 { "" } else { "s" };
        return refuse(format!("`{name}` takes {} operand{plural}, not {}", expected.len(), operands.len()));
    }
    let mut words = vec![number];
    for (kind, operand) in expected.into_iter().zip(operands) {
        match (kind, operand) {
            (OperandKind::LiteralString, Operand::Text(text)) => words.extend(text_words(text)?),
            (OperandKind::IdRef | OperandKind::IdScope, &Operand::Id { id }) => words.push(id),
            (_, Operand::Text(text)) if let Some(word) = parse_enumerant(kind, text) => words.push(word),
            (OperandKind::LiteralInteger | OperandKind::FPFastMathMode, &Operand::Number(word)) => words.push(word),
            _ => return refuse(format!("`{name}` takes an operand of the kind {kind:?}, which `{operand}` is not")),
        }
    }
    Ok(words)
}
