//! The HLSL dialect, for FXC up to shader model 5.1 and for DXC above. Internal to `spvx`: nothing here is stable.
//!
//! Every matrix is written as its transpose, so that `m[i]` stays a column of the SPIR-V matrix: C columns of R become
//! `floatCxR`, `mul` takes its operands in the other order, and column-major becomes `row_major`.

mod calls;
mod constant_registers;
mod device;
mod entry;
mod features;
mod images;
mod limits;
mod operations;
mod payloads;
mod profile;
mod rays;
mod resources;
pub mod root_signature;
mod semantics;
mod signature;
mod support;
mod synchronization;
mod system_values;
mod types;
mod waves;
mod wrappers;

use spirv::{ExecutionMode, StorageClass};
use spvx_emit::{Dialect, Form, Output, Precedence, Symbol};
use spvx_ir::{
    ControlHint, EntryPoint, Function, Global, Member, Module, Op, Qualifiers, Result, Scalar, SourceLocation, Type,
    Value,
};
use spvx_lower::BackEnd;
use spvx_lower::interface::Program;
use spvx_lower::rewrite::Observer;
use spvx_lower::target::Options;

pub use crate::device::feature_level;
pub use crate::entry::profile;
use crate::features::Feature;
pub use crate::features::manual_section;
pub use crate::types::type_name;

/// Rewrites what `entry` reaches for a shader model. `model` is the model's number times ten.
pub fn lower(
    module: &mut Module,
    entry: EntryPoint,
    model: u8,
    options: &Options,
    observer: Option<&mut Observer<'_>>,
) -> Result<Program> {
    if let Some(feature) = entry::describe(entry.stage).2.filter(|feature| !feature.is_in(model)) {
        return Err(feature.refusal(entry.offset));
    }
    let back_end = BackEnd { profile: profile::of(model, options), wrap_entry: Some(wrappers::wrap_entry) };
    spvx_lower::lower(module, entry, &back_end, options, observer)
}

pub fn print(
    module: &Module,
    program: Program,
    model: u8,
    options: &Options,
    buffers: &mut spvx_emit::Buffers,
) -> Result<Output> {
    spvx_emit::print(module, program, options, Hlsl { model, ..Hlsl::default() }, buffers)
}

#[derive(Default)]
struct Hlsl {
    model: u8,
    support: Vec<support::Function>,
    signature: Vec<signature::Element>,
    payloads: Vec<payloads::Payload>,
    /// A bit for each feature that the source has needed so far.
    required: u128,
    has_16_bit_types: bool,
    /// Whether `spvx_stride` has to be declared. `GetDimensions` gives a structured buffer's length only together with
    /// its stride, which goes in that variable.
    asks_for_strides: bool,
}

type Printer<'m> = spvx_emit::Printer<'m, Hlsl>;

fn is_fxc(model: u8) -> bool {
    model < 60
}

impl Hlsl {
    fn is_fxc(&self) -> bool {
        is_fxc(self.model)
    }
}

impl Dialect for Hlsl {
    const CONSTANT: &str = "static const ";

    const ZEROES_VARIABLES: bool = true;
    const UNTYPED_LITERALS: bool = true;
    const CONVERTS_SIGNS: bool = true;
    const COPIES_QUERIES: bool = true;

    fn vocabulary() -> &'static spvx_words::Vocabulary {
        &spvx_words::HLSL
    }

    #[inline(always)]
    fn form(&self, module: &Module, value: Value) -> Form {
        match module.op(value) {
            Op::Store if module.op(module.arg(value, 0)) == Op::Words => Form::Statement,
            Op::CompositeConstruct if !module.ty(value).is_numeric() => Form::Initializer,
            Op::AtomicExchange | Op::AtomicCompareExchange | Op::ImageSparse => Form::Assignment,
            op if spvx_lower::target::has_out_argument(op) => Form::Assignment,
            op if op.is_atomic() => Form::Statement,
            _ => Form::Expression,
        }
    }

    #[inline]
    fn numeric_type(p: &mut Printer<'_>, ty: Type) {
        types::numeric(p, ty);
    }

    fn has_unsigned(&self) -> bool {
        Feature::TrueIntegers.is_in(self.model)
    }

    fn extension_type(p: &mut Printer<'_>, ty: Type) {
        types::extension(p, ty);
    }

    #[inline]
    fn precision(&self, _: Type, _: bool) -> &'static str {
        ""
    }

    fn storage(p: &mut Printer<'_>, global: &Global) {
        p.put(if global.class == StorageClass::Workgroup { "groupshared " } else { "static " });
    }

    fn line_directive(p: &mut Printer<'_>, location: SourceLocation<'_>) {
        p.number(location.line);
        p.file_name(location.file);
    }

    fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
        types::literal(p, scalar, bits, outer);
    }

    fn filled(p: &mut Printer<'_>, ty: Type, scalar: Option<Value>, outer: Precedence) {
        types::filled(p, ty, scalar, outer);
    }

    fn aggregate(p: &mut Printer<'_>, _: Type, parts: impl FnOnce(&mut Printer<'_>)) {
        p.put("{ ");
        parts(p);
        p.put(" }");
    }

    fn operation(p: &mut Printer<'_>, value: Value, result: Option<Symbol>, outer: Precedence) {
        operations::write(p, value, result, outer);
    }

    fn member_qualifiers(&self, module: &Module, member: &Member) -> &'static str {
        match member.attributes.offset.filter(|_| module.types.innermost(member.ty).is_matrix()) {
            None => "",
            Some(_) if member.attributes.has(Qualifiers::ROW_MAJOR) => "column_major ",
            Some(_) => "row_major ",
        }
    }

    fn use_precise(_: &mut Printer<'_>) {}

    fn non_uniform(p: &mut Printer<'_>) -> Option<&'static str> {
        features::require(p, Feature::ResourceIndices);
        Some("NonUniformResourceIndex")
    }

    fn attribute(p: &mut Printer<'_>, construct: Value) -> Option<&'static str> {
        p.module.control_hint(construct).map(|hint| match (hint, p.module.op(construct)) {
            (ControlHint::Keep, Op::If) => "[branch]",
            (ControlHint::Keep, _) => "[loop]",
            (ControlHint::KeepUnexamined, _) => "[loop] [fastopt]",
            (ControlHint::Unroll, Op::If) => "[flatten]",
            (ControlHint::Unroll, _) => "[unroll]",
        })
    }

    fn name_interface(p: &mut Printer<'_>) {
        entry::reserve_name(p);
        signature::name(p);
        resources::name(p);
    }

    fn begin_entry(p: &mut Printer<'_>, function: Function) {
        entry::begin(p, function);
    }

    fn end_entry(p: &mut Printer<'_>, function: Function) {
        entry::end(p, function);
    }

    fn declare_interface(p: &mut Printer<'_>) {
        limits::check_interface(p);
        constant_registers::assign(p);
        resources::declare(p);
        signature::declare(p);
        entry::declare_vertices(p);
        payloads::declare(p);
    }

    fn has_constant_ids(&self) -> bool {
        false
    }

    fn constant_id(_: &mut Printer<'_>, _: u32) {}

    fn declare_support(p: &mut Printer<'_>) {
        support::declare(p);
    }

    fn preamble(p: &mut Printer<'_>) -> Vec<&'static str> {
        p.header_lines();
        device::finish(p);
        let has_unbounded = p.dialect.is_fxc() && p.program.resources.iter().any(|resource| resource.count == 0);
        let modes = &p.program.entry;
        let keeps_subnormals = modes.has_mode(ExecutionMode::DenormPreserve);
        let flags = [
            (modes.has_mode(ExecutionMode::SignedZeroInfNanPreserve), if p.dialect.is_fxc() { "/Gis" } else { "-Gis" }),
            (keeps_subnormals, "-denorm"),
            (keeps_subnormals, "preserve"),
            (p.dialect.has_16_bit_types, "-enable-16bit-types"),
            (has_unbounded, "/enable_unbounded_descriptor_tables"),
        ];
        flags.into_iter().filter(|&(is_needed, _)| is_needed).map(|(_, flag)| flag).collect()
    }
}
