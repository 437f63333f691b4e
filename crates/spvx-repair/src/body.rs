//! The blocks of each function, as ranges of words with the edges between them.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use spirv::Op;
use spvx_ir::{Block, Definitions, Error, RawInstruction, Result};

pub(crate) struct Body<'a> {
    pub function: u32,
    /// The blocks, in the module's order.
    pub blocks: PrimaryMap<Block, RawBlock<'a>>,
}

pub(crate) struct RawBlock<'a> {
    pub label: u32,
    /// The block's words up to and including its terminator, with any `OpLine` that stands before its label.
    pub words: Range<u32>,
    pub merge_instruction: Option<RawInstruction<'a>>,
    pub terminator: RawInstruction<'a>,
    pub merge: Option<Block>,
    pub continuing: Option<Block>,
    /// The blocks that it branches to, in operand order and with repeats.
    pub targets: Vec<Block>,
}

impl RawBlock<'_> {
    /// Its targets, then its continue target, then its merge block.
    pub fn structural_successors(&self) -> impl Iterator<Item = Block> {
        self.targets.iter().copied().chain(self.continuing).chain(self.merge)
    }
}

pub(crate) fn read<'a>(definitions: &Definitions<'a>) -> Result<Vec<Body<'a>>> {
    let mut bodies = Vec::new();
    let mut open: Option<(u32, Body<'a>)> = None;
    for raw in definitions.binary().instructions() {
        let raw = raw?;
        match (raw.op(), &mut open) {
            (Some(Op::Function), None) => {
                open = Some((raw.offset, Body { function: raw.word(1)?, blocks: PrimaryMap::new() }));
            }
            (Some(Op::FunctionEnd), _) => {
                bodies.extend(open.take().map(|(_, body)| connect(definitions, body)).transpose()?);
            }
            (_, Some((_, body))) => body.append(raw)?,
            (_, None) => {}
        }
    }
    open.map_or(Ok(bodies), |(offset, _)| Err(Error::invalid(offset, "the function has no end")))
}

impl<'a> Body<'a> {
    fn append(&mut self, raw: RawInstruction<'a>) -> Result<()> {
        match (raw.op(), self.blocks.last_mut()) {
            (Some(Op::Label), previous) => {
                let start = previous.map_or(raw.offset, |(_, previous)| previous.words.end);
                self.blocks.push(RawBlock {
                    label: raw.word(0)?,
                    words: start..raw.end(),
                    merge_instruction: None,
                    terminator: raw,
                    merge: None,
                    continuing: None,
                    targets: Vec::new(),
                });
            }
            (Some(Op::Line | Op::NoLine), _) | (_, None) => {}
            (Some(Op::SelectionMerge | Op::LoopMerge), Some((_, block))) => {
                (block.merge_instruction, block.words.end) = (Some(raw), raw.end());
            }
            (_, Some((_, block))) => {
                block.words.end = raw.end();
                if first_target(block.terminator).is_none() {
                    block.terminator = raw;
                }
            }
        }
        Ok(())
    }
}

/// How many of a branch's ids come before its labels, or `None` if `raw` is no branch.
fn first_target(raw: RawInstruction<'_>) -> Option<usize> {
    match raw.op()? {
        Op::Branch => Some(0),
        Op::BranchConditional | Op::Switch => Some(1),
        _ => None,
    }
}

fn connect<'a>(definitions: &Definitions<'a>, mut body: Body<'a>) -> Result<Body<'a>> {
    let by_label: FxHashMap<u32, Block> = body.blocks.iter().map(|(block, raw)| (raw.label, block)).collect();
    let find = |raw: RawInstruction<'_>, label: u32| {
        let missing = || Error::invalid(raw.offset, format!("%{label} is not a label of this function"));
        by_label.get(&label).copied().ok_or_else(missing)
    };
    for block in body.blocks.values_mut() {
        if let Some(raw) = block.merge_instruction {
            block.merge = Some(find(raw, raw.word(0)?)?);
            block.continuing = raw.is(Op::LoopMerge).then(|| find(raw, raw.word(1)?)).transpose()?;
        }
        if let Some(first) = first_target(block.terminator) {
            let labels = definitions.references(block.terminator).skip(first);
            block.targets = labels.map(|label| find(block.terminator, label)).collect::<Result<_>>()?;
        }
    }
    Ok(body)
}
