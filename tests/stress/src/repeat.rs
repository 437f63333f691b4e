//! Makes a large module of any small one, so that each pass that has a test shader can be tried at any size.

use std::collections::HashMap;

use spirv::{Decoration, Op};
use spvx_ir::{Binary, Definitions, Limits, OperandKind, RawInstruction};

/// The word of the header that holds the bound on ids.
const BOUND: usize = 3;
const UNUSED_SPEC_ID: u32 = 2000;

/// Where the copies of a body stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each goes on to the next at its last return, and has local variables of its own.
    Row,
    /// The same, with one set of local variables for all.
    Shared,
    /// A row inside a loop.
    Loop,
    /// Each in a function of its own.
    Calls,
}

impl Layout {
    pub const ALL: [Self; 4] = [Self::Row, Self::Shared, Self::Loop, Self::Calls];
}

type Code<'a> = &'a [RawInstruction<'a>];

/// The module with `copies` of its first entry function's body, unless it is malformed or that body never returns.
pub fn body(bytes: &[u8], copies: u32, layout: Layout) -> Option<Vec<u8>> {
    let binary = Binary::from_bytes(bytes, Limits::DEFAULT).ok()?;
    let all = binary.instructions().collect::<Result<Vec<_>, _>>().ok()?;
    let (header, body) = entry_function(&all)?;
    let renumbered = body.iter().filter(|raw| layout != Layout::Shared || !raw.is(Op::Variable));
    let ranks: HashMap<u32, u32> = renumbered.filter_map(RawInstruction::result).zip(0..).collect();
    let functions = all.iter().find(|raw| raw.is(Op::Function))?.offset as usize;
    let mut writer = Writer {
        definitions: Definitions::new(&binary),
        words: binary.words()[..functions].to_vec(),
        bound: binary.bound() + copies * ranks.len() as u32,
        ranks,
    };
    let goes_round = if layout == Layout::Loop { Some(writer.unknown_condition(&all)?) } else { None };
    writer.words.extend(&binary.words()[functions..body[0].offset as usize]);
    match layout {
        Layout::Calls => writer.calls(header, body, copies)?,
        _ => writer.row(body, copies, if layout == Layout::Shared { 1 } else { copies }, goes_round)?,
    }
    writer.words.extend(&binary.words()[body.last()?.end() as usize..]);
    writer.words[BOUND] = writer.bound;
    Some(writer.words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// How many instructions [`body`] repeats.
pub fn body_size(bytes: &[u8]) -> Option<usize> {
    let binary = Binary::from_bytes(bytes, Limits::DEFAULT).ok()?;
    let all = binary.instructions().collect::<Result<Vec<_>, _>>().ok()?;
    entry_function(&all).map(|(_, body)| body.len())
}

/// The `OpFunction` of the first entry point, and its blocks.
fn entry_function(all: Code<'_>) -> Option<(RawInstruction<'_>, Code<'_>)> {
    let entry = all.iter().find(|raw| raw.is(Op::EntryPoint))?.word(1).ok()?;
    let header = all.iter().position(|raw| raw.result() == Some(entry))?;
    let rest = &all[header + all[header..].iter().position(|raw| raw.is(Op::Label))?..];
    Some((all[header], &rest[..rest.iter().position(|raw| raw.is(Op::FunctionEnd))?]))
}

struct Writer<'a> {
    definitions: Definitions<'a>,
    words: Vec<u32>,
    bound: u32,
    /// Numbers the ids that each copy has its own of.
    ranks: HashMap<u32, u32>,
}

impl Writer<'_> {
    /// The first copy keeps the module's ids, and so its names and decorations.
    fn id_in(&self, copy: u32, id: u32) -> u32 {
        let renumbered = |rank: &u32| self.definitions.binary().bound() + (copy - 1) * self.ranks.len() as u32 + rank;
        self.ranks.get(&id).filter(|_| copy > 0).map_or(id, renumbered)
    }

    fn new_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn add(&mut self, op: Op, operands: &[u32]) {
        self.words.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.words.extend(operands);
    }

    fn add_copy(&mut self, copy: u32, raw: RawInstruction<'_>) {
        let first_operand = self.words.len() + 1;
        self.words.extend(&self.definitions.binary().words()[raw.offset as usize..raw.end() as usize]);
        for operand in self.definitions.operands(raw) {
            if operand.id().is_some() || operand.kind == OperandKind::IdResult {
                self.words[first_operand + operand.index] = self.id_in(copy, operand.words[0]);
            }
        }
    }

    fn unknown_condition(&mut self, all: Code<'_>) -> Option<u32> {
        let boolean =
            all.iter().find(|raw| raw.is(Op::TypeBool)).and_then(RawInstruction::result).unwrap_or_else(|| {
                let boolean = self.new_id();
                self.add(Op::TypeBool, &[boolean]);
                boolean
            });
        let condition = self.new_id();
        self.add(Op::SpecConstantFalse, &[boolean, condition]);
        let types = all.iter().find(|raw| raw.name().is_some_and(|name| name.starts_with("Type")))?.offset as usize;
        let decoration = [4 << 16 | Op::Decorate as u32, condition, Decoration::SpecId as u32, UNUSED_SPEC_ID];
        self.words.splice(types..types, decoration);
        Some(condition)
    }

    fn row(&mut self, body: Code<'_>, copies: u32, sets_of_variables: u32, goes_round: Option<u32>) -> Option<()> {
        let (variables, code): (Vec<_>, Vec<_>) = body.iter().copied().partition(|raw| raw.is(Op::Variable));
        let (label, last_return) = (body[0].result()?, code.iter().rposition(|raw| raw.is(Op::Return))?);
        let [start, header, end, merge] = [(); 4].map(|()| self.new_id());
        self.add(Op::Label, &[start]);
        for copy in 0..sets_of_variables {
            variables.iter().for_each(|&raw| self.add_copy(copy, raw));
        }
        if goes_round.is_some() {
            self.add(Op::Branch, &[header]);
            self.add(Op::Label, &[header]);
            self.add(Op::LoopMerge, &[merge, end, 0]);
        }
        self.add(Op::Branch, &[label]);
        for copy in 0..copies {
            code[..last_return].iter().for_each(|&raw| self.add_copy(copy, raw));
            self.add(Op::Branch, &[if copy + 1 < copies { self.id_in(copy + 1, label) } else { end }]);
            code[last_return + 1..].iter().for_each(|&raw| self.add_copy(copy, raw));
        }
        self.add(Op::Label, &[end]);
        if let Some(condition) = goes_round {
            self.add(Op::BranchConditional, &[condition, header, merge]);
            self.add(Op::Label, &[merge]);
        }
        self.add(Op::Return, &[]);
        Some(())
    }

    /// Leaves the last function open.
    fn calls(&mut self, header: RawInstruction<'_>, body: Code<'_>, copies: u32) -> Option<()> {
        let ([void, _, control, ty], _) = header.split().ok()?;
        let (start, functions) = (self.new_id(), Vec::from_iter((0..copies).map(|_| self.new_id())));
        self.add(Op::Label, &[start]);
        for &function in &functions {
            let result = self.new_id();
            self.add(Op::FunctionCall, &[void, result, function]);
        }
        self.add(Op::Return, &[]);
        for (copy, function) in (0..).zip(functions) {
            self.add(Op::FunctionEnd, &[]);
            self.add(Op::Function, &[void, function, control, ty]);
            body.iter().for_each(|&raw| self.add_copy(copy, raw));
        }
        Some(())
    }
}
