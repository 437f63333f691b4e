//! An inspection as plain text.

use std::fmt::{self, Display, Formatter};

use super::{Function, Inspection, Instruction, Section};

/// Deeper lines give their depth as a number, so that the text grows no faster than the function.
const MAX_INDENT: usize = 24;

pub(super) struct Text<'a>(pub &'a Inspection);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Disassembly, with word offsets")?;
        self.0.listing.iter().try_for_each(|instruction| writeln!(f, "{instruction}"))?;
        for function in &self.0.functions {
            writeln!(f, "\nFunction {}", function.name)?;
            for section in [&control_flow(function)].into_iter().chain(&function.sections) {
                write!(f, "  {}\n{section:4}", section.title)?;
            }
        }
        self.0.translations.iter().try_for_each(|found| write!(f, "\nTranslation of {}\n{}", found.title, found.text))
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.text.split_once(" = ").filter(|_| self.text.starts_with('%')) {
            Some((result, rest)) => write!(f, "{:>6}  {result:>20} = {rest}", self.offset),
            None => write!(f, "{:>6}  {:22} {}", self.offset, "", self.text),
        }
    }
}

/// Writes the section's lines, indented by the formatter's width.
impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let margin = f.width().unwrap_or(0);
        if self.lines.is_empty() {
            return writeln!(f, "{:margin$}none", "");
        }
        self.lines.iter().try_for_each(|(depth, text)| {
            let number = if *depth > MAX_INDENT { format!("({depth}) ") } else { String::new() };
            writeln!(f, "{:1$}{number}{text}", "", margin + 2 * MAX_INDENT.min(*depth))
        })
    }
}

pub(super) fn control_flow(function: &Function) -> Section {
    let line = |block: &super::Block| {
        let mut text = block.name.clone() + if block.is_reachable { "" } else { " (unreachable)" };
        for (position, edge) in block.edges.iter().enumerate() {
            let (to, label) = (&function.blocks[edge.to].name, &edge.label);
            text += &match (edge.is_declared, if position == 0 { " -> " } else { ", " }) {
                (true, _) => format!("; {label} {to}"),
                (false, lead) if label.is_empty() => format!("{lead}{to}"),
                (false, lead) => format!("{lead}{to} ({label})"),
            };
        }
        (0, text)
    };
    Section { title: "Control flow", is_graph: false, lines: function.blocks.iter().map(line).collect() }
}
