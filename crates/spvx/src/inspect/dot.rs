//! An inspection as Graphviz DOT. Nodes are named by number, and text from the module stands only in quoted labels.

use std::fmt::{self, Display, Formatter};

use super::{Function, Inspection, Section};

/// The most lines in one node, since Graphviz refuses a string of more than 16 KiB.
const MAX_NOTE_LINES: usize = 48;

pub(super) struct Dot<'a>(pub &'a Inspection);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph module {{")?;
        writeln!(f, "  graph [fontname=monospace, labeljust=l]")?;
        writeln!(f, "  node [fontname=monospace, fontsize=10, shape=box]")?;
        writeln!(f, "  edge [fontname=monospace, fontsize=9]")?;
        for (number, function) in self.0.functions.iter().enumerate() {
            writeln!(f, "  subgraph cluster_f{number} {{\n    label={}", label([&function.name]))?;
            self.control_flow(f, &format!("f{number}"), function)?;
            for (index, section) in function.sections.iter().enumerate().filter(|(_, found)| !found.lines.is_empty()) {
                self::section(f, &format!("f{number}s{index}"), section)?;
            }
            writeln!(f, "  }}")?;
        }
        writeln!(f, "}}")
    }
}

impl Dot<'_> {
    fn control_flow(&self, f: &mut Formatter<'_>, prefix: &str, function: &Function) -> fmt::Result {
        writeln!(f, "    subgraph cluster_{prefix}b {{\n      label=\"Control flow\"")?;
        for (from, block) in function.blocks.iter().enumerate() {
            let style = if block.is_reachable { "" } else { ", style=dashed" };
            let text = label([&block.name].into_iter().chain(&self.0.excerpt(block)));
            writeln!(f, "      {prefix}b{from} [label={text}{style}]")?;
            for edge in &block.edges {
                let style = if edge.is_declared { ", style=dashed, color=gray50, fontcolor=gray50" } else { "" };
                writeln!(f, "      {prefix}b{from} -> {prefix}b{} [label={}{style}]", edge.to, label([&edge.label]))?;
            }
        }
        writeln!(f, "    }}")
    }
}

fn section(f: &mut Formatter<'_>, prefix: &str, section: &Section) -> fmt::Result {
    writeln!(f, "    subgraph cluster_{prefix} {{\n      label=\"{}\"", section.title)?;
    if section.is_graph {
        let mut ancestors = Vec::new();
        for (index, (depth, text)) in section.lines.iter().enumerate() {
            writeln!(f, "      {prefix}n{index} [label={}, style=rounded]", label([text]))?;
            ancestors.truncate(*depth);
            ancestors.last().map_or(Ok(()), |parent| writeln!(f, "      {prefix}n{parent} -> {prefix}n{index}"))?;
            ancestors.push(index);
        }
    } else {
        let lines: Vec<String> = section.to_string().lines().map(String::from).collect();
        for (index, page) in lines.chunks(MAX_NOTE_LINES).enumerate() {
            writeln!(f, "      {prefix}n{index} [label={}, shape=note]", label(page))?;
            index
                .checked_sub(1)
                .map_or(Ok(()), |previous| writeln!(f, "      {prefix}n{previous} -> {prefix}n{index}"))?;
        }
    }
    writeln!(f, "    }}")
}

/// A quoted label of left-aligned lines. Graphviz reads both backslashes and HTML entities there, so both are escaped.
fn label<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let escaped = |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;") + "\\l";
    format!("\"{}\"", lines.into_iter().filter(|line| !line.is_empty()).map(escaped).collect::<String>())
}
