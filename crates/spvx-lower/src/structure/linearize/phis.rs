//! Gives each phi a variable, and lists the stores to it that each edge has to make.

use std::mem;

use spvx_analysis::cfg::Cfg;
use spvx_ir::{Block, Flags, Function, FunctionDef, Merge, Name, Op, Sorting, Type, Value};

use crate::rewrite::Cursor;

#[derive(Clone, Copy)]
pub(super) struct PhiCopy {
    pub from: Block,
    pub to: Block,
    /// The predecessor that the phi names for `value`. It differs from `from` on an edge that has been threaded.
    pub source: Block,
    pub phi: Value,
    pub value: Value,
}

/// A number that orders edges by their start and then by their end. Its top bit is 0, since a module has fewer blocks
/// than words.
pub(super) fn edge_key(from: Block, to: Block) -> u64 {
    u64::from(from.as_u32()) << 32 | u64::from(to.as_u32())
}

/// The part of `copies`, which are sorted by edge, that one edge makes.
pub(super) fn of_edge(copies: &[PhiCopy], from: Block, to: Block) -> &[PhiCopy] {
    let key = edge_key(from, to);
    let rest = &copies[copies.partition_point(|copy| edge_key(copy.from, copy.to) < key)..];
    &rest[..rest.iter().take_while(|copy| edge_key(copy.from, copy.to) == key).count()]
}

/// The phis of the blocks that are reached and have at least `edges` predecessors.
pub(super) fn find(c: &Cursor<'_>, def: &FunctionDef, cfg: &Cfg, edges: usize) -> Vec<(Block, Value)> {
    let blocks = cfg.order().iter().filter(|&&block| c.ops.contains(Op::Phi) && cfg.predecessors(block).len() >= edges);
    let of = |&block: &Block| def.block(block).iter().map(move |&inst| (block, inst));
    blocks.flat_map(of).filter(|&(_, inst)| c.op(inst) == Op::Phi).collect()
}

/// The copies for `phis`, sorted by edge.
pub(super) fn copies(c: &Cursor<'_>, def: &FunctionDef, phis: &[(Block, Value)]) -> Vec<PhiCopy> {
    let mut copies = Vec::new();
    for &(to, phi) in phis {
        // A phi that keeps its own value needs no store. Nor does an undefined one, except before a loop, where the
        // store is what keeps the variable's declaration outside it.
        let is_header = matches!(def.blocks[to].merge, Merge::Loop { .. });
        let changes = |&(value, _): &(Value, Block)| value != phi && (is_header || c.op(value) != Op::Undef);
        copies.extend(c.incoming(phi).filter(changes).map(|(value, from)| PhiCopy {
            from,
            to,
            source: from,
            phi,
            value,
        }));
    }
    // A counter's step is stored last, so that the other copies can still read its old value.
    let steps = |copy: &PhiCopy| match (c.op(copy.value), c.args(copy.value)) {
        (Op::IAdd | Op::ISub, &[first, amount]) => first == copy.phi && c.is_unplaced(amount),
        _ => false,
    };
    copies.order_by_number(|copy| edge_key(copy.from, copy.to) << 1 | u64::from(steps(copy)));
    copies
}

/// Makes each phi a load of a new variable.
pub(super) fn make_variables(c: &mut Cursor<'_>, function: Function, phis: &[(Block, Value)]) {
    for &(_, phi) in phis {
        // `short-circuits` deals with the phi of a plain `&&` or `||`.
        let is_short_circuit = c.ty(phi) == Type::BOOL && !c.args(phi).iter().any(|&arg| c.is_unplaced(arg));
        let is_struct = c.types.is_struct(c.ty(phi));
        let def = &mut c.module.functions[function];
        def.is_generated |= !is_short_circuit;
        def.has_struct_variables |= is_struct;
        c.origin = c[phi].offset;
        let variable = c.temporary(c.ty(phi));
        c.redefine(variable, Op::Local, &[], &[function.as_u32()]);
        c[variable].name = mem::replace(&mut c[phi].name, Name::NONE);
        let precision = c[phi].flags & Flags::RELAXED_PRECISION;
        c[variable].flags |= precision;
        c.redefine(phi, Op::Load, &[variable], &[]);
    }
}
