//! Words the loops that translation found. They exist only in structured functions, so they are read from what
//! lowering left, and traced back by their word offsets.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use spvx_analysis::loops::{self, Loop};
use spvx_ir::{Disassembler, FunctionDef, Module, Op, Value};

#[derive(Default)]
pub(super) struct Loops {
    /// The word offsets of the functions that have been lowered.
    functions: FxHashSet<u32>,
    /// The description of each loop, by the word offsets of its function and of its header.
    lines: BTreeMap<(u32, u32), String>,
}

impl Loops {
    pub fn add(&mut self, lowered: &Module, names: &Disassembler<'_>) {
        for def in lowered.functions.values().filter(|def| def.blocks.is_empty()) {
            self.functions.insert(def.offset);
            for shape in loops::find(lowered, &def.body) {
                let offset = lowered[def.body[shape.start]].offset;
                // The loops that lowering makes itself have no label in the module, and are left out.
                let label = lowered.binary.instruction(offset).ok().filter(|raw| raw.is(spirv::Op::Label));
                if let Some(header) = label.and_then(|raw| raw.result()) {
                    let line = format!("loop {}: {}", names.id(header), describe(lowered, names, &shape));
                    self.lines.insert((def.offset, offset), line);
                }
            }
        }
    }

    pub fn of(&self, def: &FunctionDef) -> Vec<String> {
        let has_loops = def.blocks.values().any(|block| matches!(block.merge, spvx_ir::Merge::Loop { .. }));
        if has_loops && !self.functions.contains(&def.offset) {
            return vec!["not known, since no translation has this function".into()];
        }
        self.lines.range((def.offset, 0)..=(def.offset, u32::MAX)).map(|(_, line)| line.clone()).collect()
    }
}

fn describe(lowered: &Module, names: &Disassembler<'_>, shape: &Loop) -> String {
    let Some(counter) = shape.counter else { return "no counter".into() };
    let name = |value: Value| {
        let raw = lowered.binary.instruction(lowered[value].offset).ok();
        raw.and_then(|raw| raw.result()).map_or_else(|| "a temporary".into(), |id| names.id(id))
    };
    let sign = if matches!(lowered.op(counter.step), Op::ISub | Op::FSub) { "-=" } else { "+=" };
    let amount = lowered.arg(counter.step, 1);
    let (scalar, bits) = (lowered.ty(amount).scalar(), lowered.bits(amount).unwrap_or(0));
    let amount = if scalar.is_float() {
        format!("{:?}", scalar.float_value(bits) as f32)
    } else {
        scalar.sign_extend(bits).to_string()
    };
    let bound = if counter.is_bounded { ", cannot overflow" } else { "" };
    format!("counter {} {sign} {amount}{bound}", name(counter.variable))
}
