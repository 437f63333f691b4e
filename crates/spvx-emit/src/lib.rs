//! What GLSL and HLSL share: inlining decisions, names, literals, statements and precedence. Internal to `spvx`.
//!
//! A lowered module is printed once, into one buffer: function bodies first, then the declarations that they turned
//! out to need. Whatever differs between the languages goes through [`Dialect`], which has no default methods, so
//! that neither language can leak into the other.

mod barrier;
mod compact;
mod control;
mod declarations;
mod expressions;
mod host;
mod literals;
mod names;
mod printer;
mod schedule;
mod statements;
mod structs;
mod text;
mod types;
mod uniforms;
mod wishes;

use spvx_ir::{Function, Global, Member, Module, Result, Scalar, SourceLocation, Type, Value};
use spvx_lower::interface::Program;
use spvx_lower::target::Options;

pub use crate::barrier::Barrier;
pub use crate::expressions::{Precedence, comparison, shared_function};
pub use crate::host::{INDEX_ATTRIBUTES, Port};
pub use crate::names::{Namer, Scope, Symbol};
pub use crate::printer::{Buffers, Printer, needs_no_source};
use crate::text::Text;
pub use crate::uniforms::{PlainUniform, registers_of_number};
pub use crate::wishes::port_wish;

pub type Span = std::ops::Range<usize>;

#[derive(Clone, Debug)]
pub struct Output {
    pub source: String,
    pub program: Program,
    /// The name that a host binds each of the program's resources by.
    pub resource_names: Vec<Span>,
    /// The id and the name of each specialisation constant.
    pub constants: Vec<(u32, Span)>,
    /// The inputs and outputs that a host or another stage may have to know by name.
    pub ports: Vec<Port>,
    pub uniforms: Vec<PlainUniform>,
    /// The text that the spans in the other fields refer to.
    pub names: String,
    /// GLSL extensions, or flags for an HLSL compiler.
    pub extensions: Vec<&'static str>,
    /// What a Direct3D device has to have beyond its shader model.
    pub optional_features: Vec<&'static str>,
}

/// How a dialect writes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Expression,
    /// An expression whose result has to be put in a variable before it is used.
    Variable,
    /// Only as a statement, which assigns the result if that is used.
    Statement,
    /// Only as a statement, which needs a variable for the result even if that is not used.
    Assignment,
    /// A list in braces, which can only initialise a declaration.
    Initializer,
}

pub trait Dialect: Sized {
    /// What stands before a constant at module scope.
    const CONSTANT: &str;
    /// Whether a variable that is declared without a value gets zero.
    const ZEROES_VARIABLES: bool;
    /// Whether a signed literal takes its type from the other operands, and so needs a cast where they give it none.
    const UNTYPED_LITERALS: bool;
    /// Whether an assignment converts between signed and unsigned integers by itself.
    const CONVERTS_SIGNS: bool;
    /// Whether a parameter that is a ray query needs a direction, like any other.
    const COPIES_QUERIES: bool;

    fn vocabulary() -> &'static spvx_words::Vocabulary;
    fn form(&self, module: &Module, value: Value) -> Form;

    /// Whether the target has unsigned integers. If not, they are written as signed ones, with no casts between the
    /// two.
    fn has_unsigned(&self) -> bool;

    fn numeric_type(p: &mut Printer<'_, Self>, ty: Type);
    /// Writes the name of an [`spvx_ir::ExtensionType`].
    fn extension_type(p: &mut Printer<'_, Self>, ty: Type);
    /// What stands before `ty` in a declaration, to give it full or relaxed precision.
    fn precision(&self, ty: Type, is_relaxed: bool) -> &'static str;
    /// What stands before a module-scope variable that is neither a resource nor a port.
    fn storage(p: &mut Printer<'_, Self>, global: &Global);
    /// What follows `#line`.
    fn line_directive(p: &mut Printer<'_, Self>, location: SourceLocation<'_>);
    fn literal(p: &mut Printer<'_, Self>, scalar: Scalar, bits: u64, outer: Precedence);
    /// Writes a value of type `ty`: a vector with `scalar` in every lane, or with no `scalar`, a composite of zeros.
    fn filled(p: &mut Printer<'_, Self>, ty: Type, scalar: Option<Value>, outer: Precedence);
    /// Writes a struct or an array as the value of a declaration. `parts` writes the list of its parts.
    fn aggregate(p: &mut Printer<'_, Self>, ty: Type, parts: impl FnOnce(&mut Printer<'_, Self>));
    /// Writes an operation that the languages do not write alike. `result` is the variable to assign, where the
    /// operation's [`Form`] is a statement that has a result.
    fn operation(p: &mut Printer<'_, Self>, value: Value, result: Option<Symbol>, outer: Precedence);
    /// What stands before the type of a struct's member.
    fn member_qualifiers(&self, module: &Module, member: &Member) -> &'static str;
    /// Called before anything is written that needs `precise`.
    fn use_precise(p: &mut Printer<'_, Self>);
    /// The function that marks an index as differing between lanes, if the target needs one.
    fn non_uniform(p: &mut Printer<'_, Self>) -> Option<&'static str>;
    /// What stands on the line before an `If`, `Switch`, `Loop` or `Once`.
    fn attribute(p: &mut Printer<'_, Self>, construct: Value) -> Option<&'static str>;

    /// Names the resources and the ports, and fills in [`Printer::resource_names`].
    fn name_interface(p: &mut Printer<'_, Self>);
    /// Writes an entry function up to its first statement. `end_entry` writes what follows its last.
    fn begin_entry(p: &mut Printer<'_, Self>, function: Function);
    fn end_entry(p: &mut Printer<'_, Self>, function: Function);
    fn declare_interface(p: &mut Printer<'_, Self>);
    /// Whether the target has ids for specialisation constants, which `constant_id` writes. If not, macros set them.
    fn has_constant_ids(&self) -> bool;
    fn constant_id(p: &mut Printer<'_, Self>, id: u32);
    /// Writes the support functions that the dialect's own operations have called.
    fn declare_support(p: &mut Printer<'_, Self>);
    /// Writes the first lines of the source, and gives the extensions or compiler flags that it needs. It is called
    /// last.
    fn preamble(p: &mut Printer<'_, Self>) -> Vec<&'static str>;
}

pub fn print<D: Dialect>(
    module: &Module,
    mut program: Program,
    options: &Options,
    dialect: D,
    buffers: &mut Buffers,
) -> Result<Output> {
    let mut p = Printer::new(module, &program, options, dialect, buffers);
    p.name_exports();
    D::name_interface(&mut p);
    if options.neighbours.is_some() {
        p.name_shared_types();
    }
    p.name_globals();

    // Sections are written in the reverse of their final order, since each may add to those that stand before it.
    let functions = p.section(Printer::functions);
    let support = p.section(D::declare_support);
    let variables = p.section(Printer::variables);
    let interface = p.section(D::declare_interface);
    let (ports, uniforms) = (std::mem::take(&mut p.ports), p.plain_uniforms());
    let constants = p.section(Printer::constants);
    let structs = p.section(Printer::structs);
    let (specialization, named_constants) = p.specialization_constants();
    let mut extensions = Vec::new();
    let preamble = p.section(|p| extensions = D::preamble(p));

    let resource_names = p.resource_names.iter().copied().map(Symbol::span).collect();
    let names = p.finish(buffers)?;
    module.check_invariants()?;
    let approximations = std::mem::take(&mut p.approximations);
    let optional_features = std::mem::take(&mut p.optional_features);
    let registers = std::mem::take(&mut p.uniform_uses.registers);
    drop(p);
    for resource in program.resources.iter_mut().filter(|resource| resource.form.is_none()) {
        resource.constant_register = registers.get(&(resource.variable, None)).copied();
    }
    program.remarks.extend(approximations);
    let source = assemble(
        &mut buffers.out,
        [preamble, specialization, structs, constants, interface, variables, support, functions],
        options.compact,
    );
    Ok(Output {
        source,
        program,
        resource_names,
        ports,
        uniforms,
        constants: named_constants,
        names,
        extensions,
        optional_features,
    })
}

/// Puts the sections of `out` in order, with an empty line between them. The last one starts the buffer, and ends a line.
fn assemble(out: &mut Text, sections: [Span; 8], is_compact: bool) -> String {
    debug_assert!(sections[7].start == 0 && (sections[7].is_empty() || out.as_bytes()[sections[7].end - 1] == b'\n'));
    let text = out.get(0..out.len());
    let section = |span: &Span| text[span.clone()].trim_end_matches('\n');
    let functions = section(&sections[7]);
    let is_moved = functions.len() >= spvx_ir::LARGE_BUFFER && !is_compact;
    let mut source = String::with_capacity(text.len() + 8 - if is_moved { functions.len() } else { 0 });
    for (index, span) in sections[..8 - usize::from(is_moved)].iter().enumerate().filter(|(_, span)| !span.is_empty()) {
        let section = section(span);
        // The preamble is not compacted, since it holds the caller's own header lines.
        if is_compact && index > 0 {
            compact::append(&mut source, section);
        } else if !section.is_empty() {
            source.extend((!source.is_empty()).then_some('\n'));
            source.push_str(section);
            source.push('\n');
        }
    }
    if is_moved {
        let length = functions.len() + 1;
        source.push_str(if source.is_empty() { "" } else { "\n" });
        return std::mem::take(out).into_source(source, length);
    }
    source.extend(is_compact.then_some('\n'));
    source
}
