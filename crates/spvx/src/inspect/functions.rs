//! Runs the analyses on each function, and words what they find.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spvx_analysis::calls::CallGraph;
use spvx_analysis::cfg::Cfg;
use spvx_analysis::dominators::Dominators;
use spvx_analysis::samplers::{self, Pair, Purpose};
use spvx_analysis::structure::{Node, Regions};
use spvx_analysis::tables;
use spvx_ir::{Block, Disassembler, FunctionDef, Merge, Module, Op, Sorting, Value};

use super::loops::Loops;
use super::{Edge, Function, Instruction, Section};
use crate::text::list;

const MAX_CASES_LISTED: usize = 4;

pub(super) fn describe(
    module: &Module,
    names: &Disassembler<'_>,
    listing: &[Instruction],
    functions: &[spvx_ir::Function],
    graphs: &[CallGraph],
    loops: &Loops,
) -> Vec<Function> {
    let tables: FxHashMap<Value, _> = tables::find(module, functions).into_iter().collect();
    let by_entry: FxHashMap<_, _> = graphs.iter().filter_map(|calls| Some((*calls.order().last()?, calls))).collect();
    let describe = |function: &spvx_ir::Function| {
        let def = &module.functions[*function];
        let this = Describer { module, names, def };
        if def.blocks.is_empty() {
            return Function { name: this.name(def.offset), blocks: Vec::new(), sections: Vec::new() };
        }
        let cfg = Cfg::compute(module, def);
        let dominators = Dominators::compute(&cfg);
        let pairs = match by_entry.get(function) {
            Some(calls) => samplers::pairs(module, calls.order()),
            None => def.body.iter().filter_map(|&inst| Pair::of(module, inst)).collect(),
        };
        let outline = |title, lines| Section { title, is_graph: false, lines };
        let flat = |title, lines: Vec<String>| outline(title, lines.into_iter().map(|line| (0, line)).collect());
        let sections = vec![
            Section { title: "Dominator tree", is_graph: true, lines: this.dominator_tree(&cfg, &dominators) },
            outline("Region tree", this.region_tree(&cfg, &dominators)),
            flat("Loop variables", loops.of(def)),
            flat("Lookup tables", this.tables(&tables)),
            flat("Sampler pairs", pairs.iter().map(|pair| this.pair(pair)).collect()),
        ];
        Function { name: this.name(def.offset), blocks: this.blocks(listing, &dominators), sections }
    };
    functions.iter().map(describe).collect()
}

struct Describer<'a> {
    module: &'a Module,
    names: &'a Disassembler<'a>,
    def: &'a FunctionDef,
}

impl Describer<'_> {
    /// The name of the result of the instruction at `offset`.
    fn name(&self, offset: u32) -> String {
        let id = self.module.binary.instruction(offset).ok().and_then(|raw| raw.result());
        id.map_or_else(|| format!("the value at word {offset}"), |id| self.names.id(id))
    }

    fn value(&self, value: Value) -> String {
        self.name(self.module[value].offset)
    }

    fn block(&self, block: Block) -> String {
        self.name(self.def.blocks[block].offset)
    }

    /// The function's blocks with their edges, in the module's order.
    fn blocks(&self, listing: &[Instruction], dominators: &Dominators) -> Vec<super::Block> {
        let mut order = Vec::from_iter(self.def.blocks.keys());
        order.order_by(|&block| self.def.blocks[block].offset);
        let order = IndexSet::<Block, FxBuildHasher>::from_iter(order);
        let line = |offset: u32| listing.partition_point(|instruction| instruction.offset < offset);
        let describe = |&block: &Block| {
            let declared = match self.def.blocks[block].merge {
                Merge::None => vec![],
                Merge::Selection(merge) => vec![(merge, "merge".into())],
                Merge::Loop { merge, continuing } => vec![(merge, "merge".into()), (continuing, "continue".into())],
            };
            let edge = |is_declared| {
                let order = &order;
                move |(to, label): (Block, String)| Some(Edge { to: order.get_index_of(&to)?, label, is_declared })
            };
            let branches = self.branches(block).into_iter().filter_map(edge(false));
            super::Block {
                name: self.block(block),
                lines: line(self.def.blocks[block].offset)..line(self.module[self.def.terminator(block)].offset) + 1,
                is_reachable: dominators.is_reachable(block),
                edges: branches.chain(declared.into_iter().filter_map(edge(true))).collect(),
            }
        };
        order.iter().map(describe).collect()
    }

    /// Each target of a block's branch once, with the outcomes or case values that lead there.
    fn branches(&self, block: Block) -> IndexMap<Block, String, FxBuildHasher> {
        let (module, branch) = (self.module, self.def.terminator(block));
        let reasons: Vec<String> = match module.op(branch) {
            Op::BranchConditional => vec!["true".into(), "false".into()],
            Op::BranchTable => {
                let scalar = module.ty(module.arg(branch, 0)).scalar();
                let number = |(bits, _)| {
                    if scalar.is_signed() { scalar.sign_extend(bits).to_string() } else { bits.to_string() }
                };
                std::iter::once("default".into()).chain(module.cases(branch).map(number)).collect()
            }
            Op::Branch => vec![String::new()],
            _ => vec![],
        };
        let mut by_target = IndexMap::<Block, Vec<String>, FxBuildHasher>::default();
        module.targets(branch).zip(reasons).for_each(|(to, reason)| by_target.entry(to).or_default().push(reason));
        by_target.into_iter().map(|(to, reasons)| (to, list(reasons.into_iter(), MAX_CASES_LISTED))).collect()
    }

    fn dominator_tree(&self, cfg: &Cfg, dominators: &Dominators) -> Vec<(usize, String)> {
        let mut children = FxHashMap::<Option<Block>, Vec<Block>>::default();
        cfg.order()
            .iter()
            .rev()
            .for_each(|&block| children.entry(dominators.immediate(block)).or_default().push(block));
        let (mut lines, mut pending) = (Vec::new(), vec![(0, Block::default())]);
        while let Some((depth, block)) = pending.pop() {
            lines.push((depth, self.block(block)));
            pending.extend(children.remove(&Some(block)).into_iter().flatten().map(|child| (depth + 1, child)));
        }
        lines
    }

    fn region_tree(&self, cfg: &Cfg, dominators: &Dominators) -> Vec<(usize, String)> {
        let regions = match Regions::compute(self.module, self.def, cfg, dominators) {
            Ok(regions) => regions,
            Err(error) => return vec![(0, format!("there is none: {error}"))],
        };
        let operand = |header: Block| self.value(self.module.arg(self.def.terminator(header), 0));
        let (mut lines, mut constructs) = (Vec::new(), FxHashMap::default());
        // `open` holds the depth of the line around each open construct, and `depth` is that of the next line.
        let (mut open, mut depth) = (Vec::new(), 0);
        for &node in &regions.nodes {
            let (label, name, text) = match node {
                Node::If { header, label, negated } => {
                    let text = format!("if {}{}", if negated { "not " } else { "" }, operand(header));
                    (label, format!("the if of {}", self.block(header)), text)
                }
                Node::Loop { header, label } => {
                    (label, format!("loop {}", self.block(header)), format!("loop {}", self.block(header)))
                }
                Node::Switch { header, label, .. } => {
                    (label, format!("the switch of {}", self.block(header)), format!("switch {}", operand(header)))
                }
                Node::Once(label) if regions.is_exited(label) => {
                    (label, format!("once #{label}"), format!("once #{label}"))
                }
                Node::Once(_) => {
                    open.push(depth);
                    continue;
                }
                Node::End => {
                    depth = open.pop().unwrap_or(0);
                    continue;
                }
                Node::Else | Node::Continuing | Node::Case(_) => {
                    let level = open.last().copied().unwrap_or(0);
                    let (level, text) = match node {
                        Node::Case(target) => (level + 1, format!("case {}", self.block(target))),
                        _ => (level, if node == Node::Else { "else" } else { "continuing" }.into()),
                    };
                    lines.push((level, text));
                    depth = level + 1;
                    continue;
                }
                _ => {
                    lines.extend(self.leaf(node, cfg, &constructs).map(|text| (depth, text)));
                    continue;
                }
            };
            constructs.insert(label, name);
            lines.push((depth, text));
            open.push(depth);
            depth += 1;
        }
        lines
    }

    fn leaf(&self, node: Node, cfg: &Cfg, constructs: &FxHashMap<u32, String>) -> Option<String> {
        Some(match node {
            Node::Code(block) if cfg.successors(block).is_empty() => {
                let exit = self.module.binary.instruction(self.module[self.def.terminator(block)].offset).ok()?;
                format!("block {}, Op{}", self.block(block), exit.name()?)
            }
            Node::Code(block) => format!("block {}", self.block(block)),
            Node::Copies { from, to } if self.module.op(self.def.block(to)[0]) == Op::Phi => {
                format!("set the phis of {} as from {}", self.block(to), self.block(from))
            }
            Node::Exit(label) => format!("leave {}", constructs.get(&label)?),
            Node::Continue(label) => format!("continue {}", constructs.get(&label)?),
            _ => return None,
        })
    }

    /// A line for each of the lookup tables that the function uses.
    fn tables(&self, tables: &FxHashMap<Value, tables::Contents>) -> Vec<String> {
        let args = self.def.body.iter().flat_map(|&inst| self.module.args(inst));
        let named: IndexSet<_, FxBuildHasher> = args.filter(|arg| tables.contains_key(arg)).collect();
        let describe = |&variable: &Value| match &tables[&variable] {
            &tables::Contents::Whole(constant) => {
                format!(
                    "{}: {} elements, always {}",
                    self.value(variable),
                    self.module.args(constant).len(),
                    self.value(constant)
                )
            }
            tables::Contents::Elements(all) => {
                format!("{}: {} elements, each stored once", self.value(variable), all.len())
            }
        };
        named.into_iter().map(describe).collect()
    }

    fn pair(&self, pair: &Pair) -> String {
        let sampler = pair.sampler.map(|sampler| {
            let element = sampler.element.map(|index| format!("[{index}]")).unwrap_or_default();
            format!(" with {}{element}", self.value(sampler.variable))
        });
        let purpose = match pair.purpose {
            Purpose::Sample => "sampled",
            Purpose::Compare => "compared",
            Purpose::Fetch => "fetched",
            Purpose::Query => "queried",
        };
        format!("{}{}: {purpose}", self.value(pair.image), sampler.unwrap_or_default())
    }
}
