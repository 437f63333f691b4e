//! Structured bodies, written as one block with markers between its instructions.
//!
//! `If %condition`, `Switch %selector`, `Loop` and `Once` open a construct. `Else`, `Continuing`, `Case %constant` and
//! `Default` divide one, and `End` closes it. `Exit %construct`, `Continue %construct`, `While %construct %condition`
//! and `Return` jump.

use spvx_ir::{Inst, Op, Type};

use crate::Fixture;
use crate::syntax::parse;

pub(crate) fn marker(word: &str) -> Option<Op> {
    Some(match word {
        "If" => Op::If,
        "Switch" => Op::Switch,
        "Loop" => Op::Loop,
        "Once" => Op::Once,
        "Else" => Op::Else,
        "Continuing" => Op::Continuing,
        "Case" | "Default" => Op::Case,
        "End" => Op::End,
        "Exit" => Op::Exit,
        "Continue" => Op::Continue,
        "While" => Op::While,
        "Return" => Op::Return,
        _ => return None,
    })
}

/// Puts the markers of `text` into the bodies that were decoded from it. A construct's label is its word offset.
pub(crate) fn insert_markers(fixture: &mut Fixture, text: &str) {
    for (statement, offset) in parse(text).iter().zip(fixture.assembly.starts.clone()) {
        let Some(op) = marker(statement.word) else { continue };
        let (literal, operands) = match (op, &statement.operands[..]) {
            (Op::Exit | Op::Continue | Op::While, [construct, rest @ ..]) => (Some(fixture.offset(construct)), rest),
            (Op::Case, constants) => (Some((statement.word == "Default").into()), constants),
            (_, operands) => (op.opens_construct().then_some(offset), operands),
        };
        let args: Vec<_> = operands.iter().map(|name| fixture.value(name)).collect();
        let module = &mut fixture.module;
        let inst = module.add(Inst::new(op, Type::VOID, offset), &args, literal.as_slice());
        let earlier = module.functions.iter().filter(|(_, def)| def.offset < offset);
        let (function, def) = earlier.max_by_key(|(_, def)| def.offset).expect("a marker stands in a function");
        let position = def.body.partition_point(|&other| module[other].offset < offset);
        module.functions[function].body.insert(position, inst);
        module.functions[function].blocks.clear();
    }
}
