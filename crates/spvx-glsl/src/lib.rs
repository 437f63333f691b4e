//! The GLSL dialect: Vulkan GLSL, desktop GLSL and GLSL ES. Internal to `spvx`: nothing here is stable.

mod builtins;
mod features;
mod images;
mod interface;
mod operations;
mod profile;
mod subgroups;
mod types;
mod words;

use spvx_emit::{Dialect, Form, Output, Precedence, Symbol, Vocabulary};
use spvx_ir::{EntryPoint, Error, Member, Module, Result, Scalar, Type, Value};

use crate::features::{Feature, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    Vulkan,
    Desktop(u16),
    Es(u16),
}

pub fn translate(module: &mut Module, entry: EntryPoint, version: Version) -> Result<Output> {
    if matches!(version, Version::Desktop(..450) | Version::Es(..310)) {
        return Err(Error::unsupported(entry.offset, "spvx cannot write this version of GLSL yet")
            .with_help("needs glsl450 or essl310, or later"));
    }
    let program = spvx_lower::lower(module, entry, &profile::of(version))?;
    spvx_emit::print(
        module,
        program,
        Glsl { version, extensions: Vec::new(), block_names: Vec::new(), is_in_entry: false },
    )
}

struct Glsl {
    version: Version,
    extensions: Vec<&'static str>,
    /// Parallel to the program's resources.
    block_names: Vec<Symbol>,
    is_in_entry: bool,
}

type Printer<'m> = spvx_emit::Printer<'m, Glsl>;

impl Glsl {
    fn is_es(&self) -> bool {
        matches!(self.version, Version::Es(_))
    }

    fn is_vulkan(&self) -> bool {
        self.version == Version::Vulkan
    }
}

impl Dialect for Glsl {
    const CONSTANT: &str = "const ";
    const PRIVATE: &str = "";
    const WORKGROUP: &str = "shared ";
    const NON_UNIFORM: &str = "nonuniformEXT";
    const ZEROES_VARIABLES: bool = false;
    const UNTYPED_LITERALS: bool = false;
    const CONVERTS_SIGNS: bool = false;

    fn vocabulary() -> &'static Vocabulary {
        &words::VOCABULARY
    }

    #[inline]
    fn form(&self, module: &Module, value: Value) -> Form {
        // An operation takes its precision from its operands, and a variable makes that `highp`.
        if self.is_es() && spvx_lower::has_low_precision(module, value) { Form::Variable } else { Form::Expression }
    }

    #[inline]
    fn numeric_type(p: &mut Printer<'_>, ty: Type) {
        types::numeric(p, ty);
    }

    fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
        types::literal(p, scalar, bits, outer);
    }

    fn filled(p: &mut Printer<'_>, ty: Type, scalar: Option<Value>, _: Precedence) {
        types::filled(p, ty, scalar);
    }

    fn aggregate(p: &mut Printer<'_>, ty: Type, parts: impl FnOnce(&mut Printer<'_>)) {
        if p.module.types.traits(ty).contains(spvx_ir::Traits::SPECIALIZED) && p.dialect.is_vulkan() {
            p.refuse("GLSL cannot construct an array whose length is a specialisation constant", None);
        }
        p.type_name(ty);
        p.put("(");
        parts(p);
        p.put(")");
    }

    fn operation(p: &mut Printer<'_>, value: Value, _: Option<Symbol>, outer: Precedence) {
        operations::write(p, value, outer);
    }

    fn member_qualifiers(&self, _: &Module, _: &Member) -> &'static str {
        ""
    }

    fn use_precise(p: &mut Printer<'_>) {
        require(p, Feature::Precise);
    }

    fn use_non_uniform(p: &mut Printer<'_>) {
        require(p, Feature::NonUniform);
    }

    fn attribute(_: &Printer<'_>, _: Value) -> Option<&'static str> {
        None
    }

    fn name_interface(p: &mut Printer<'_>) -> Vec<Symbol> {
        interface::name(p)
    }

    fn begin_entry(p: &mut Printer<'_>) {
        p.dialect.is_in_entry = true;
        p.put("void main()");
        p.open_brace();
    }

    fn end_entry(_: &mut Printer<'_>) {}

    fn declare_interface(p: &mut Printer<'_>) {
        interface::declare(p);
    }

    fn has_constant_ids(&self) -> bool {
        self.is_vulkan()
    }

    fn constant_id(p: &mut Printer<'_>, id: u32) {
        p.put("layout(constant_id = ");
        p.number(id);
        p.put(") ");
    }

    fn declare_support(_: &mut Printer<'_>) {}

    fn preamble(p: &mut Printer<'_>) -> Vec<&'static str> {
        p.put("#version ");
        match p.dialect.version {
            Version::Vulkan => p.put("460"),
            Version::Desktop(number) | Version::Es(number) => p.number(number),
        }
        p.put(if p.dialect.is_es() { " es\n" } else { "\n" });
        let mut extensions = std::mem::take(&mut p.dialect.extensions);
        extensions.sort_unstable();
        for extension in &extensions {
            p.put("#extension ");
            p.put(extension);
            p.put(" : require\n");
        }
        if p.dialect.is_es() {
            p.put("precision highp float;\nprecision highp int;\n");
        }
        if p.dialect.is_vulkan() {
            // `gl_WorkGroupSize` may stand for a specialisation constant, and only after its layout.
            interface::workgroup_size(p);
        }
        extensions
    }
}
