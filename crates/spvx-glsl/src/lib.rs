//! The GLSL dialect: Vulkan GLSL, desktop GLSL and GLSL ES. Internal to `spvx`: nothing here is stable.

mod builtins;
mod descriptor_names;
mod features;
mod images;
mod intrinsics;
mod layout;
mod manual;
mod modes;
mod operations;
mod portability;
mod ports;
mod profile;
mod rays;
mod resources;
mod spirv_intrinsics;
mod subgroups;
mod target;
mod types;
mod webgl;

use spirv::StorageClass;
use spvx_emit::{Dialect, Form, Output, Precedence, Symbol};
use spvx_ir::{
    ControlHint, EntryPoint, Global, Member, Module, Op, Result, Scalar, Sorting, SourceLocation, Type, Value,
};
use spvx_lower::BackEnd;
use spvx_lower::interface::Program;
use spvx_lower::rewrite::Observer;
use spvx_lower::target::{Options, Policies, Precision, Subgroups};

use crate::features::Feature;
pub use crate::features::is_known_extension;
pub use crate::manual::manual_section;
pub use crate::target::Version;
use crate::target::{is_available, require};

pub fn lower(
    module: &mut Module,
    entry: EntryPoint,
    version: Version,
    options: &Options,
    observer: Option<&mut Observer<'_>>,
) -> Result<Program> {
    let stage = modes::stage_feature(module, &entry);
    if let Some(feature) = stage.filter(|&feature| !version.has(feature, options)) {
        return Err(target::refusal(version, feature, entry.offset));
    }
    let back_end = BackEnd { profile: profile::of(module, version, options), wrap_entry: None };
    debug_assert!(!back_end.profile.needs_hlsl_feature(), "a build for GLSL alone would lack a pass");
    let mut program = spvx_lower::lower(module, entry, &back_end, options, observer)?;
    descriptor_names::qualify(module, &mut program, version, options);
    if version.is_web() {
        webgl::fit(module, &mut program, version);
    }
    Ok(program)
}

pub fn print(
    module: &Module,
    mut program: Program,
    version: Version,
    options: &Options,
    buffers: &mut spvx_emit::Buffers,
) -> Result<Output> {
    portability::check(module, &mut program, version, options);
    let dialect = Glsl {
        version,
        has_unsigned: version.has_in_core(Feature::TrueIntegers),
        stage: modes::stage_feature(module, &program.entry),
        has_result_arguments: module
            .traits
            .intersects(spvx_ir::Traits::COOPERATIVE | spvx_ir::Traits::OPAQUE | spvx_ir::Traits::QUERY)
            || module.ops.contains(Op::SaturatedConvert),
        subgroups: profile::subgroups(version, options),
        default_precisions: [options.float_precision, options.int_precision],
        extensions: Vec::new(),
        intrinsics: Default::default(),
    };
    spvx_emit::print(module, program, options, dialect, buffers)
}

/// The pieces of the name that `version` has for a scalar, vector or matrix type.
pub fn type_name(ty: Type, version: Version) -> [&'static str; 3] {
    types::spelling(ty, version.has_in_core(Feature::TrueIntegers))
}

struct Glsl {
    version: Version,
    has_unsigned: bool,
    /// The feature that the entry point's stage needs, if any.
    stage: Option<Feature>,
    /// Whether the module has types whose built-in functions may give their result through an argument.
    has_result_arguments: bool,
    subgroups: Subgroups,
    /// The default precision of floats, and that of integers.
    default_precisions: [Precision; 2],
    extensions: Vec<&'static str>,
    intrinsics: spirv_intrinsics::Intrinsics,
}

type Printer<'m> = spvx_emit::Printer<'m, Glsl>;

impl Glsl {
    fn has_nv_rays(&self) -> bool {
        self.stage == Some(Feature::RayTracingNv)
    }

    /// The feature that an input or an output for each primitive needs.
    fn mesh_feature(&self, module: &Module) -> Feature {
        let is_nv = self.stage == Some(Feature::MeshNv)
            || (self.stage.is_none() && module.binary.declares(spirv::Capability::MeshShadingNV));
        if is_nv { Feature::MeshNv } else { Feature::Mesh }
    }

    fn is_vulkan(&self) -> bool {
        self.version == Version::Vulkan
    }
}

fn precision_word(precision: Precision) -> &'static str {
    if precision == Precision::High { "highp " } else { "mediump " }
}

impl Dialect for Glsl {
    const CONSTANT: &str = "const ";

    const ZEROES_VARIABLES: bool = false;
    const UNTYPED_LITERALS: bool = false;
    const CONVERTS_SIGNS: bool = false;
    const COPIES_QUERIES: bool = false;

    fn vocabulary() -> &'static spvx_words::Vocabulary {
        &spvx_words::GLSL
    }

    #[inline(always)]
    fn form(&self, module: &Module, value: Value) -> Form {
        // An operation takes its precision from its operands, so a result of low precision goes in a `highp` variable.
        if self.version.is_es() && spvx_lower::target::has_low_precision(module, value, !self.has_unsigned) {
            return Form::Variable;
        }
        if self.has_result_arguments && intrinsics::has_result_argument(module.op(value)) {
            Form::Assignment
        } else {
            Form::Expression
        }
    }

    #[inline]
    fn numeric_type(p: &mut Printer<'_>, ty: Type) {
        types::numeric(p, ty);
    }

    #[inline]
    fn has_unsigned(&self) -> bool {
        self.has_unsigned
    }

    fn extension_type(p: &mut Printer<'_>, ty: Type) {
        types::extension(p, ty);
    }

    #[inline]
    fn precision(&self, ty: Type, is_relaxed: bool) -> &'static str {
        // A relaxed integer has 16 bits, and `mediump` promises only 11 in ES 1.00.
        let wanted =
            if is_relaxed && (self.has_unsigned || !ty.is_int()) { Precision::Medium } else { Precision::High };
        let differs =
            self.version.is_es() && ty.bits() != 0 && wanted != self.default_precisions[usize::from(ty.is_int())];
        if differs { precision_word(wanted) } else { "" }
    }

    fn storage(p: &mut Printer<'_>, global: &Global) {
        match global.class {
            StorageClass::Workgroup => p.put("shared "),
            StorageClass::TaskPayloadWorkgroupEXT => p.put("taskPayloadSharedEXT "),
            StorageClass::Private | StorageClass::Input | StorageClass::Output => {}
            _ if rays::storage(p, global) => {}
            _ => spirv_intrinsics::storage(p, global),
        }
    }

    fn line_directive(p: &mut Printer<'_>, location: SourceLocation<'_>) {
        // Before 330, `#line` gives the number of the directive's own line, and not that of the next.
        p.number(location.line - u32::from(matches!(p.dialect.version, Version::Desktop(..330))));
        if is_available(p, Feature::FileNames) {
            require(p, Feature::FileNames);
            p.file_name(location.file);
        }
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

    fn operation(p: &mut Printer<'_>, value: Value, result: Option<Symbol>, outer: Precedence) {
        operations::write(p, value, result, outer);
    }

    fn member_qualifiers(&self, _: &Module, _: &Member) -> &'static str {
        ""
    }

    fn use_precise(p: &mut Printer<'_>) {
        require(p, Feature::Precise);
    }

    fn non_uniform(p: &mut Printer<'_>) -> Option<&'static str> {
        let is_vulkan = p.dialect.is_vulkan();
        require(p, if is_vulkan { Feature::NonUniform } else { Feature::NonUniformSamplers });
        is_vulkan.then_some("nonuniformEXT")
    }

    fn attribute(p: &mut Printer<'_>, construct: Value) -> Option<&'static str> {
        let hint = p.module.control_hint(construct)?;
        require(p, Feature::ControlHints);
        Some(match (hint, p.module.op(construct)) {
            (ControlHint::Keep, Op::If) => "[[dont_flatten]]",
            (ControlHint::Keep | ControlHint::KeepUnexamined, _) => "[[dont_unroll]]",
            (ControlHint::Unroll, Op::If) => "[[flatten]]",
            (ControlHint::Unroll, _) => "[[unroll]]",
        })
    }

    fn name_interface(p: &mut Printer<'_>) {
        p.dialect.stage.inspect(|&feature| require(p, feature));
        ports::name(p);
        modes::name_workgroup_size(p);
        resources::name(p);
    }

    fn begin_entry(p: &mut Printer<'_>, _: spvx_ir::Function) {
        p.put("void main()");
        modes::entry_attributes(p);
        p.open_brace();
    }

    fn end_entry(_: &mut Printer<'_>, _: spvx_ir::Function) {}

    fn declare_interface(p: &mut Printer<'_>) {
        let paragraph = p.begin_paragraph();
        if !p.dialect.is_vulkan() {
            modes::workgroup_size(p);
        }
        modes::declare(p);
        p.end_paragraph(paragraph);
        resources::declare(p);
        ports::declare(p);
    }

    fn has_constant_ids(&self) -> bool {
        self.is_vulkan()
    }

    fn constant_id(p: &mut Printer<'_>, id: u32) {
        p.put("layout(constant_id = ");
        p.number(id);
        p.put(") ");
    }

    fn declare_support(p: &mut Printer<'_>) {
        spirv_intrinsics::declare_instructions(p);
    }

    fn preamble(p: &mut Printer<'_>) -> Vec<&'static str> {
        if p.program.has_nested_arrays {
            require(p, Feature::NestedInterfaceArrays);
        }
        // The extension that has these is used only where an option lists it.
        if is_available(p, Feature::BitOperators) {
            require(p, Feature::BitOperators);
        }
        p.put("#version ");
        match p.dialect.version {
            Version::Vulkan => p.put("460"),
            Version::Desktop(number) | Version::Es(number) | Version::Web(number) => p.number(number),
        }
        p.put(if matches!(p.dialect.version, Version::Es(300..) | Version::Web(300)) { " es\n" } else { "\n" });
        let mut extensions = std::mem::take(&mut p.dialect.extensions);
        extensions.order();
        for extension in &extensions {
            p.put("#extension ");
            p.put(extension);
            // glslang does not know `GL_EXT_draw_buffers`, and wants `GL_ARB_shader_texture_lod` where the
            // specification does not, so neither is required. A compiler that lacks one still rejects its use.
            let is_optional = matches!(*extension, "GL_EXT_draw_buffers" | "GL_ARB_shader_texture_lod")
                || (p.options.follows(Policies::DRIVER_BASES) && *extension == "GL_ARB_shader_draw_parameters");
            p.put(if is_optional { " : enable\n" } else { " : require\n" });
        }
        spirv_intrinsics::declare_needs(p);
        p.header_lines();
        if p.dialect.version.is_es() {
            for (precision, ty) in p.dialect.default_precisions.into_iter().zip(["float;\n", "int;\n"]) {
                p.put("precision ");
                p.put(precision_word(precision));
                p.put(ty);
            }
        }
        if p.dialect.is_vulkan() {
            // A specialisation constant may be written as `gl_WorkGroupSize`, which can be used only after this layout.
            modes::workgroup_size(p);
        }
        extensions
    }
}
