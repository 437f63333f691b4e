//! What the analyses make of a module, for a person who wonders why the output looks as it does.
//!
//! Everything is first worded as lines of plain text, which each format then escapes in its own way.

mod dot;
#[cfg(feature = "html")]
mod drawing;
mod functions;
#[cfg(feature = "html")]
mod html;
mod loops;
mod text;
pub(crate) mod trace;

use std::fmt::{self, Display, Write};
use std::ops::Range;

use spvx_analysis::calls::CallGraph;
use spvx_ir::{Disassembler, Sorting};

use crate::text::printable;
use crate::{Error, Options, Target, back_end, entry_point};

/// The most entry points that are translated for one inspection, since each needs its own copy of the module.
const MAX_TRANSLATIONS: usize = 64;

/// The disassembly of a module and, for each function, its control flow graph, dominator tree, region tree, loop
/// variables, lookup tables and sampler pairs. The formats are for people, and may change in any release.
///
/// ```
/// # let bytes = std::fs::read("samples/lighting.frag.spv")?;
/// let inspection = spvx::Module::parse(&bytes)?.inspect(&spvx::Options::new("vulkan".parse()?))?;
/// assert!(inspection.to_text().contains("OpLoopMerge") && inspection.to_dot().starts_with("digraph"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inspection {
    listing: Vec<Instruction>,
    functions: Vec<Function>,
    translations: Vec<Translated>,
}

#[derive(Clone, Debug)]
struct Instruction {
    offset: u32,
    text: String,
}

#[derive(Clone, Debug)]
struct Function {
    name: String,
    blocks: Vec<Block>,
    sections: Vec<Section>,
}

#[derive(Clone, Debug)]
struct Block {
    name: String,
    /// Its part of the listing, from its label on.
    lines: Range<usize>,
    is_reachable: bool,
    edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
struct Edge {
    to: usize,
    label: String,
    /// Whether the edge leads to a merge block or a continue target, and is not itself a branch.
    is_declared: bool,
}

#[derive(Clone, Debug)]
struct Section {
    title: &'static str,
    /// Whether it is a tree whose siblings have no order, so that Graphviz can draw it.
    is_graph: bool,
    /// The depth and the text of each line. A tree is in preorder.
    lines: Vec<(usize, String)>,
}

#[derive(Clone, Debug)]
struct Translated {
    title: String,
    /// The source, or the report of why there is none.
    text: String,
}

impl Inspection {
    /// As plain text.
    pub fn to_text(&self) -> String {
        written(text::Text(self))
    }

    /// As a graph for Graphviz, with a cluster for each function.
    pub fn to_dot(&self) -> String {
        written(dot::Dot(self))
    }

    /// As one page that needs no other file, with each graph drawn beside the translated source.
    #[cfg(feature = "html")]
    pub fn to_html(&self, title: &str) -> String {
        written(html::Page { inspection: self, title: &printable(title) })
    }

    /// What to show of a block in a graph.
    fn excerpt(&self, block: &Block) -> Vec<String> {
        const MAX_LINES: usize = 9;
        let lines = &self.listing[block.lines.start + 1..block.lines.end];
        let short = |line: &Instruction| shortened(&line.text, 56);
        if lines.len() <= MAX_LINES {
            return lines.iter().map(short).collect();
        }
        let (first, last) = (&lines[..MAX_LINES - 4], &lines[lines.len() - 3..]);
        let gap = format!("... {} more", lines.len() - first.len() - last.len());
        first.iter().map(short).chain([gap]).chain(last.iter().map(short)).collect()
    }
}

/// Like `to_string`, but the text grows by small steps. It is many times the module's size, so doubling its buffer would
/// decide the peak of memory.
fn written(document: impl Display) -> String {
    struct Buffer(String);

    impl Write for Buffer {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.capacity() - self.0.len() < text.len() {
                self.0.reserve_exact(text.len() + self.0.len() / 8);
            }
            self.0.write_str(text)
        }
    }

    let mut buffer = Buffer(String::new());
    write!(buffer, "{document}").expect("writing to a string cannot fail");
    buffer.0
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

pub(crate) fn inspect(module: &spvx_ir::Module, options: &Options) -> Result<Inspection, Error> {
    let is_chosen = options.entry_point.is_some() || options.stage.is_some();
    let entries: Vec<_> = if is_chosen {
        vec![entry_point::find(module, options.entry_point.as_deref(), options.stage)?]
    } else {
        entry_point::all(module).collect()
    };
    let names = &Disassembler::new(&module.binary);
    let (mut translations, mut graphs, mut loops) = (Vec::new(), Vec::new(), loops::Loops::default());
    for (position, entry) in entries.iter().enumerate() {
        let declared = &module.entry_points[entry.id().0];

        let title = format!("{entry} for {}", options.target);
        if position >= MAX_TRANSLATIONS {
            translations.push(Translated { title, text: "Not shown among so many: choose it by name.\n".into() });
            continue;
        }
        graphs.extend(CallGraph::compute(module, declared.function).ok());
        let mut translate = |options: &Options| {
            let mut lowered = module.clone();
            let result = back_end::run(&mut lowered, declared.clone(), options, &mut Default::default());
            result.inspect(|_| loops.add(&lowered, names))
        };
        let text = match translate(options) {
            Ok(translation) => translation.into_source(),
            Err(error) => {
                // The loops can still be found by translating for the target that refuses least.
                let _ = Target::broadest().map(|target| translate(&Options::new(target)));
                back_end::advise(error, module, declared, options).diagnostic().render("module")
            }
        };
        translations.push(Translated { title, text });
    }

    let instruction = |raw| Instruction { text: printable(&names.line(raw)), offset: raw.offset };
    let listing: Vec<_> = module.binary.instructions().flatten().map(instruction).collect();
    let mut shown: Vec<_> = match graphs.first() {
        Some(calls) if is_chosen => calls.order().into(),
        _ => module.functions.keys().collect(),
    };
    shown.order_by(|&function| module.functions[function].offset);
    let functions = functions::describe(module, names, &listing, &shown, &graphs, &loops);
    Ok(Inspection { listing, functions, translations })
}
