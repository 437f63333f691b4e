//! Valid or nearly valid modules that are large in one way each, to show that no cost grows faster than the module.

use spvx_testkit::Assembly;

pub struct Shape {
    pub name: &'static str,
    /// The kinds of work, besides a translation, that it is made to strain.
    pub strains: &'static [&'static str],
    build: fn(usize) -> Parts,
}

/// The sections of a fragment shader that has an `%input` to start from and an `%output` to end in.
#[derive(Default)]
struct Parts {
    stage: Stage,
    imports: String,
    interface: String,
    entry_points: String,
    decorations: String,
    globals: String,
    functions: String,
    locals: String,
    /// It may use `%x`, a `%float`, and `%test`, a `%bool`.
    code: String,
}

#[derive(Default)]
enum Stage {
    #[default]
    Fragment,
    /// `%input` and `%output` are in workgroup memory.
    Compute,
    /// `%input` is private, and `%output` belongs to the patch.
    TessellationControl,
}

impl Shape {
    pub fn module(&self, size: usize) -> Vec<u8> {
        let Parts { stage, imports, interface, entry_points, decorations, globals, functions, locals, code } =
            (self.build)(size);
        let (capability, model, mode, input, output, locations) = match stage {
            Stage::Fragment => {
                let locations = "OpDecorate %input Location 0\nOpDecorate %output Location 0";
                ("Shader", "Fragment", "OriginUpperLeft", "Input", "Output", locations)
            }
            Stage::Compute => ("Shader", "GLCompute", "LocalSize 64 1 1", "Workgroup", "Workgroup", ""),
            Stage::TessellationControl => {
                let locations = "OpDecorate %output Patch\nOpDecorate %output Location 0";
                ("Tessellation", "TessellationControl", "OutputVertices 3", "Private", "Output", locations)
            }
        };
        Assembly::new(&format!(
            r#"OpCapability {capability}
            {imports}
            OpMemoryModel Logical GLSL450
            OpEntryPoint {model} %main "main" %input %output {interface}
            {entry_points}
            OpExecutionMode %main {mode}
            {locations}
            {decorations}
            %void = OpTypeVoid
            %bool = OpTypeBool
            %int = OpTypeInt 32 1
            %float = OpTypeFloat 32
            %vec4 = OpTypeVector %float 4
            %procedure = OpTypeFunction %void
            %in = OpTypePointer {input} %float
            %out = OpTypePointer {output} %float
            %local = OpTypePointer Function %float
            %zero = OpConstant %int 0
            %two = OpConstant %int 2
            %one = OpConstant %float 1.0
            %input = OpVariable %in {input}
            %output = OpVariable %out {output}
            {globals}
            {functions}
            %main = OpFunction %void 0 %procedure
            %start = OpLabel
            {locals}
            %x = OpLoad %float %input
            %test = OpFOrdLessThan %bool %x %one
            %index = OpConvertFToS %int %x
            {code}
            OpReturn
            OpFunctionEnd"#
        ))
        .bytes()
    }
}

pub fn module(shape: &str, size: usize) -> Vec<u8> {
    ALL.iter().find(|found| found.name == shape).expect("a shape has that name").module(size)
}

/// `text` for each number below `count`, with `#` for that number and `@` for the next.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|index| text.replace('#', &index.to_string()).replace('@', &(index + 1).to_string())).collect()
}

/// The same backwards.
fn each_back(count: usize, text: &str) -> String {
    (0..count).rev().map(|index| text.replace('#', &index.to_string()).replace('@', &(index + 1).to_string())).collect()
}

/// `%t0` is a float, and each type up to `%t` holds the one before it twice.
fn doubling_types(depth: usize) -> String {
    format!("%t0 = OpTypeStruct %float\n{}%t = OpTypeStruct %t{depth}\n", each(depth, "%t@ = OpTypeStruct %t# %t#\n"))
}

fn doubling_offsets(depth: usize) -> String {
    let members = |level: usize| {
        format!(
            "OpMemberDecorate %t{level} 0 Offset 0\nOpMemberDecorate %t{level} 1 Offset {}\n",
            20u32 << level.min(26)
        )
    };
    format!(
        "OpMemberDecorate %t0 0 Offset 0\nOpMemberDecorate %t 0 Offset 0\n{}",
        (1..=depth).map(members).collect::<String>()
    )
}

const TESSELLATION_MODES: &str =
    "OpExecutionMode %main Quads\nOpExecutionMode %main SpacingEqual\nOpExecutionMode %main VertexOrderCw";

fn with_code(code: String) -> Parts {
    Parts { code, ..Parts::default() }
}

macro_rules! shapes {
    ($($name:literal $(for $($work:literal)+)? => $build:expr,)*) => {
        pub const ALL: &[Shape] = &[$(Shape { name: $name, strains: &[$($($work),+)?], build: $build },)*];
    };
}

shapes! {
    "chain" => |n| with_code(format!("%v0 = OpFNegate %float %x\n{}OpStore %output %v{n}", each(n, "%v@ = OpFAdd %float %v# %x\n"))),
    "copies" => |n| with_code(format!("%v0 = OpFNegate %float %x\n{}OpStore %output %v{n}", each(n, "%v@ = OpCopyObject %float %v#\n"))),
    "pointer-copies" => |n| with_code(format!("%p0 = OpCopyObject %out %output\n{}", each(n, "%p@ = OpAccessChain %out %p#\nOpStore %p@ %x\n"))),
    "swizzles" => |n| with_code(format!(
        "%v0 = OpCompositeConstruct %vec4 %x %one %x %one\n{}%y = OpDot %float %v{n} %v0\nOpStore %output %y",
        each(n, "%v@ = OpVectorShuffle %vec4 %v# %v0 1 2 3 4\n")
    )),
    "ifs" => |n| with_code(each(n, "OpSelectionMerge %m# 0\nOpBranchConditional %test %a# %m#\n%a# = OpLabel\nOpStore %output %x\nOpBranch %m#\n%m# = OpLabel\n")),
    "nested-ifs" => |n| with_code(format!(
        "{}{}",
        each(n / 10, "OpSelectionMerge %m# 0\nOpBranchConditional %test %a# %m#\n%a# = OpLabel\n"),
        each_back(n / 10, "OpStore %output %x\nOpBranch %m#\n%m# = OpLabel\n")
    )),
    "nested-loops" => |n| with_code(format!(
        "{}{}",
        each(n / 20, "OpBranch %h#\n%h# = OpLabel\nOpLoopMerge %m# %c# 0\nOpBranchConditional %test %b# %m#\n%b# = OpLabel\n"),
        each_back(n / 20, "OpStore %output %x\nOpBranch %c#\n%c# = OpLabel\nOpBranch %h#\n%m# = OpLabel\n")
    )),
    "loops" for "hlsl50" "hlsl30" "essl100" => |n| with_code(each(n, "OpBranch %e#\n%e# = OpLabel\nOpBranch %h#\n%h# = OpLabel\n%i# = OpPhi %int %zero %e# %j# %c#\n%t# = OpSLessThan %bool %i# %two\nOpLoopMerge %m# %c# 0\nOpBranchConditional %t# %c# %m#\n%c# = OpLabel\nOpStore %output %x\n%j# = OpIAdd %int %i# %two\nOpBranch %h#\n%m# = OpLabel\n")),
    "breaks" => |n| with_code(format!(
        "OpBranch %h\n%h = OpLabel\nOpLoopMerge %m %c 0\nOpBranch %b0\n{}%b{n} = OpLabel\nOpBranch %c\n%c = OpLabel\nOpBranch %h\n%m = OpLabel",
        each(n, "%b# = OpLabel\nOpStore %output %x\nOpBranchConditional %test %m %b@\n")
    )),
    "barriers" for "hlsl50" => |n| Parts {
        stage: Stage::Compute,
        globals: "%workgroup = OpConstant %int 264".into(),
        code: each(n / 2, "OpBranch %h#\n%h# = OpLabel\n%v# = OpLoad %float %input\n%t# = OpFOrdLessThan %bool %v# %one\nOpLoopMerge %m# %c# 0\nOpBranchConditional %t# %c# %m#\n%c# = OpLabel\nOpStore %input %x\nOpControlBarrier %two %two %workgroup\nOpBranch %h#\n%m# = OpLabel\n"),
        ..Parts::default()
    },
    "hull-barriers" => |n| Parts {
        stage: Stage::TessellationControl,
        entry_points: TESSELLATION_MODES.into(),
        globals: "%invocation = OpConstant %int 4".into(),
        locals: each(n / 4, "%l# = OpVariable %local Function\n"),
        code: each(n / 4, "%v# = OpLoad %float %output\nOpStore %l# %v#\nOpControlBarrier %two %invocation %zero\n")
            + &each(n / 4, "%w# = OpLoad %float %l#\n%s# = OpFAdd %float %v# %w#\nOpStore %l# %s#\nOpStore %output %s#\nOpControlBarrier %two %invocation %zero\n"),
        ..Parts::default()
    },
    "hull-calls" => |n| Parts {
        stage: Stage::TessellationControl,
        entry_points: TESSELLATION_MODES.into(),
        globals: format!("%invocation = OpConstant %int 4\n{}", each(n / 4, "%g# = OpVariable %in Private %one\n")),
        functions: each(n / 4, "%f# = OpFunction %void 0 %procedure\n%b# = OpLabel\n%v# = OpLoad %float %g#\nOpStore %output %v#\n%w# = OpFAdd %float %v# %v#\nOpStore %g# %w#\nOpReturn\nOpFunctionEnd\n"),
        code: each(n / 4, "%r# = OpFunctionCall %void %f#\nOpControlBarrier %two %invocation %zero\n"),
        ..Parts::default()
    },
    "shared-floats" for "hlsl50" => |n| Parts {
        stage: Stage::Compute,
        code: each(n, "%v# = OpLoad %float %input\n%w# = OpAtomicExchange %float %output %two %zero %v#\n"),
        ..Parts::default()
    },
    "switch-continues" => |n| with_code(format!(
        "OpBranch %head\n%head = OpLabel\nOpLoopMerge %after %next 0\nOpBranch %body\n%body = OpLabel\n{}OpBranch %next\n%next = OpLabel\nOpBranchConditional %test %head %after\n%after = OpLabel\n",
        each(n, "OpSelectionMerge %m# 0\nOpSwitch %index %d# 1 %c#\n%c# = OpLabel\nOpBranch %next\n%d# = OpLabel\nOpStore %output %x\nOpBranch %m#\n%m# = OpLabel\n")
    )),
    "cases" => |n| with_code(format!(
        "OpSelectionMerge %m 0\nOpSwitch %index %m {}\n{}%m = OpLabel\n%y = OpPhi %float %x %start {}\nOpStore %output %y",
        each(n, "# %c# "), each(n, "%c# = OpLabel\n%v# = OpFAdd %float %x %one\nOpBranch %m\n"), each(n, "%v# %c# ")
    )),
    "fall-through" => |n| with_code(format!(
        "OpSelectionMerge %c{n} 0\nOpSwitch %index %c{n} {}\n{}%c{n} = OpLabel",
        each(n, "# %c# "), each(n, "%c# = OpLabel\nOpStore %output %x\nOpBranch %c@\n")
    )),
    "phis" => |n| with_code(format!(
        "OpBranch %h\n%h = OpLabel\n%p{n} = OpPhi %float %x %start %p0 %h\n{}OpStore %output %p0\nOpLoopMerge %m %h 0\nOpBranchConditional %test %h %m\n%m = OpLabel",
        each(n, "%p# = OpPhi %float %x %start %p@ %h\n")
    )),
    "locals" => |n| Parts {
        locals: each(n, "%l# = OpVariable %local Function\n"),
        decorations: each(n, "OpName %l# \"same\"\n"),
        code: format!(
            "OpBranch %h\n%h = OpLabel\n{}{}OpLoopMerge %m %h 0\nOpBranchConditional %test %h %m\n%m = OpLabel",
            each(n, "%v# = OpLoad %float %l#\nOpStore %output %v#\n"), each(n, "OpStore %l# %x\n")
        ),
        ..Parts::default()
    },
    "calls" => |n| Parts {
        functions: format!(
            "%f{n} = OpFunction %void 0 %procedure\n%last = OpLabel\nOpStore %output %one\nOpReturn\nOpFunctionEnd\n{}",
            each(n, "%f# = OpFunction %void 0 %procedure\n%b# = OpLabel\n%r# = OpFunctionCall %void %f@\n%s# = OpFunctionCall %void %f@\nOpReturn\nOpFunctionEnd\n")
        ),
        code: "%r = OpFunctionCall %void %f0".into(),
        ..Parts::default()
    },
    "misordered-blocks" for "repair" => |n| Parts {
        functions: each(n / 2, "%f# = OpFunction %void 0 %procedure\n%a# = OpLabel\nOpBranch %b#\n%c# = OpLabel\nOpReturn\n%b# = OpLabel\nOpBranch %c#\nOpFunctionEnd\n"),
        code: each(n / 2, "%r# = OpFunctionCall %void %f#\n"),
        ..Parts::default()
    },
    "parameters" => |n| Parts {
        globals: format!("%takes = OpTypeFunction %void {}", each(n, "%local ")),
        functions: format!("%f = OpFunction %void 0 %takes\n{}%b = OpLabel\n{}OpReturn\nOpFunctionEnd", each(n, "%p# = OpFunctionParameter %local\n"), each(n, "OpStore %p# %one\n")),
        locals: each(n, "%l# = OpVariable %local Function\n"),
        code: format!("%r = OpFunctionCall %void %f {}", each(n, "%l# ")),
        ..Parts::default()
    },
    "entry-points" => |n| Parts {
        entry_points: each(n, "OpEntryPoint Fragment %main \"e#\" %input %output\n") ,
        code: each(n, "OpStore %output %x\n"),
        ..Parts::default()
    },
    "shared-variables" => |n| Parts {
        entry_points: each(n, "OpEntryPoint Fragment %main \"e#\" %input\n"),
        globals: format!("%private = OpTypePointer Private %float\n{}", each(n, "%g# = OpVariable %private Private\n")),
        code: each(n, "OpStore %g# %x\n") + "OpStore %output %x",
        ..Parts::default()
    },
    "kernels" for "entry-points" "link-all" "reflect" "repair" => |n| Parts {
        entry_points: each(n, "OpEntryPoint Fragment %f# \"e#\" %input %output\n") + &each(n, "OpExecutionMode %f# OriginUpperLeft\n"),
        functions: each(n, "%f# = OpFunction %void 0 %procedure\n%b# = OpLabel\n%v# = OpLoad %float %input\nOpStore %output %v#\nOpReturn\nOpFunctionEnd\n"),
        ..Parts::default()
    },
    "printfs" => |n| Parts {
        imports: "%debug = OpExtInstImport \"NonSemantic.DebugPrintf\"".into(),
        decorations: each(n, "%s# = OpString \"#:%f\"\n"),
        code: each(n, "%r# = OpExtInst %void %debug 1 %s# %x\n"),
        ..Parts::default()
    },
    "samplers" for "cross" => |n| Parts {
        decorations: each(n + 1, "OpDecorate %g# DescriptorSet 1\nOpDecorate %g# Binding #\n"),
        globals: format!(
            "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%sampled = OpTypeSampledImage %image\n%sampler = OpTypeSampler\n%origin = OpConstantNull %vec4\n%to_image = OpTypePointer UniformConstant %image\n%to_sampler = OpTypePointer UniformConstant %sampler\n%g{n} = OpVariable %to_image UniformConstant\n{}",
            each(n, "%g# = OpVariable %to_sampler UniformConstant\n")
        ),
        code: format!("%i = OpLoad %image %g{n}\n{}", each(n, "%s# = OpLoad %sampler %g#\n%p# = OpSampledImage %sampled %i %s#\n%t# = OpImageSampleImplicitLod %vec4 %p# %origin\n%v# = OpCompositeExtract %float %t# 0\nOpStore %output %v#\n")),
        ..Parts::default()
    },
    "pairs" for "cross" => |n| {
        let side = n.isqrt();
        let sample = "%s$_# = OpLoad %sampler %g#\n%p$_# = OpSampledImage %sampled %i$ %s$_#\n%t$_# = OpImageSampleImplicitLod %vec4 %p$_# %origin\n%v$_# = OpCompositeExtract %float %t$_# 0\nOpStore %output %v$_#\n";
        Parts {
            decorations: each(side, "OpDecorate %g# DescriptorSet 1\nOpDecorate %g# Binding #\nOpDecorate %h# DescriptorSet 2\nOpDecorate %h# Binding #\n"),
            globals: format!(
                "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%sampled = OpTypeSampledImage %image\n%sampler = OpTypeSampler\n%origin = OpConstantNull %vec4\n%to_image = OpTypePointer UniformConstant %image\n%to_sampler = OpTypePointer UniformConstant %sampler\n{}",
                each(side, "%g# = OpVariable %to_sampler UniformConstant\n%h# = OpVariable %to_image UniformConstant\n")
            ),
            code: each(side, &format!("%i# = OpLoad %image %h#\n{}", each(side, sample).replace('$', "#"))),
            ..Parts::default()
        }
    },
    "constants" for "edit" "variant" => |n| Parts {
        decorations: each(n, "OpDecorate %k# SpecId #\n"),
        globals: each(n, "%k# = OpSpecConstant %float 1.0\n"),
        code: each(n, "OpStore %output %k#\n"),
        ..Parts::default()
    },
    "privates" => |n| Parts {
        globals: format!("%private = OpTypePointer Private %float\n{}", each(n, "%g# = OpVariable %private Private %one\n")),
        code: each(n, "%v# = OpLoad %float %g#\nOpStore %output %v#\n"),
        ..Parts::default()
    },
    "wide-copies" for "reflect" "glsl120" => |n| Parts {
        globals: format!(
            "%wide = OpTypeStruct {}\n%private = OpTypePointer Private %wide\n%a = OpVariable %private Private\n%b = OpVariable %private Private\n%list = OpTypeArray %float %two\n%to_list = OpTypePointer Private %list\n%to_float = OpTypePointer Private %float\n%c = OpVariable %to_list Private",
            each(n, "%float ")
        ),
        code: format!("%at = OpAccessChain %to_float %c %index\nOpStore %at %x\n%y = OpLoad %float %at\nOpStore %output %y\n{}", each(n, "%v# = OpLoad %wide %a\nOpStore %b %v#\n")),
        ..Parts::default()
    },
    "inputs" => |n| Parts {
        interface: each(n, "%g# "),
        decorations: each(n, "OpDecorate %g# Location @\n"),
        globals: each(n, "%g# = OpVariable %in Input\n"),
        code: each(n, "%v# = OpLoad %float %g#\nOpStore %output %v#\n"),
        ..Parts::default()
    },
    "textures" for "cross" "bindings" "link" "check" => |n| Parts {
        decorations: each(n, "OpDecorate %g# DescriptorSet 1\nOpDecorate %g# Binding #\n"),
        globals: format!(
            "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%sampled = OpTypeSampledImage %image\n%uniform = OpTypePointer UniformConstant %sampled\n%origin = OpConstantNull %vec4\n{}",
            each(n, "%g# = OpVariable %uniform UniformConstant\n")
        ),
        code: each(n, "%s# = OpLoad %sampled %g#\n%t# = OpImageSampleImplicitLod %vec4 %s# %origin\n%v# = OpCompositeExtract %float %t# 0\nOpStore %output %v#\n"),
        ..Parts::default()
    },
    "texture-arrays" for "link" "hlsl50" => |n| Parts {
        decorations: each(n / 2, "OpDecorate %g# DescriptorSet 1\nOpDecorate %g# Binding #\n"),
        globals: format!(
            "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%array = OpTypeRuntimeArray %image\n%all = OpTypePointer UniformConstant %array\n%element = OpTypePointer UniformConstant %image\n%ivec2 = OpTypeVector %int 2\n%origin = OpConstantNull %ivec2\n{}",
            each(n / 2, "%g# = OpVariable %all UniformConstant\n")
        ),
        code: each(n / 2, "%p# = OpAccessChain %element %g# %index\n%s# = OpLoad %image %p#\n%t# = OpImageFetch %vec4 %s# %origin\n%v# = OpCompositeExtract %float %t# 0\nOpStore %output %v#\n"),
        ..Parts::default()
    },
    "buffers" for "bindings" "map-entries" "rules" "link" "essl100" => |n| buffers(n, 0),
    "moved-buffers" => |n| buffers(n, 1),
    "gradient-sources" for "hlsl50" "essl300" => |n| Parts {
        code: each(n / 2, "%p# = OpAccessChain %part %g# %zero\n%v# = OpLoad %float %p#\n%d# = OpDPdx %float %v#\nOpStore %output %d#\n"),
        ..buffers(n / 2, 0)
    },
    "uniform-buffers" for "bindings" => |n| uniform_buffers(n, "#"),
    "aliased-buffers" for "bindings" => |n| uniform_buffers(n, "0"),
    "shared-blocks" => |n| Parts {
        decorations: format!(
            "OpDecorate %block Block\n{}{}",
            (0..n).map(|index| format!("OpMemberDecorate %block {index} Offset {}\n", 4 * index)).collect::<String>(),
            each(n / 10, "OpDecorate %g# DescriptorSet 0\nOpDecorate %g# Binding #\n")
        ),
        globals: format!("%block = OpTypeStruct {}\n%whole = OpTypePointer Uniform %block\n%part = OpTypePointer Uniform %float\n{}", each(n, "%float "), each(n / 10, "%g# = OpVariable %whole Uniform\n")),
        code: each(n / 10, "%p# = OpAccessChain %part %g# %zero\n%v# = OpLoad %float %p#\nOpStore %output %v#\n"),
        ..Parts::default()
    },
    "specialization" => |n| Parts {
        decorations: each(n, "OpDecorate %k# SpecId 7\n"),
        globals: format!("%s0 = OpSpecConstantOp %int IAdd %two %two\n{}", each(n, "%k# = OpSpecConstant %int 3\n%s@ = OpSpecConstantOp %int IAdd %s# %k#\n")),
        code: format!("%y = OpConvertSToF %float %s{n}\nOpStore %output %y"),
        ..Parts::default()
    },
    "groups" => |n| Parts {
        decorations: format!("{}%group = OpDecorationGroup\nOpGroupDecorate %group {}", each(n, "OpDecorate %group RelaxedPrecision\n"), each(n, "%x ")),
        ..Parts::default()
    },
    "deep-types" => |n| Parts {
        globals: format!("%t0 = OpTypeStruct %float\n{}%holder = OpTypePointer Function %t{1}\n%null = OpConstantNull %t{1}", each(n.min(254), "%t@ = OpTypeStruct %t#\n"), n.min(254)),
        locals: "%l = OpVariable %holder Function %null".into(),
        code: format!("%p = OpAccessChain %local %l {}\n{}", each(n.min(254) + 1, "%zero "), each(n, "%v# = OpLoad %float %p\nOpStore %output %v#\n")),
        ..Parts::default()
    },
    "doubling-constant" => |n| Parts {
        globals: format!("{}%holder = OpTypePointer Private %t\n%null = OpConstantNull %t\n%g = OpVariable %holder Private", doubling_types(n.min(200))),
        code: "OpStore %g %null".into(),
        ..Parts::default()
    },
    "doubling-buffer" => |n| Parts {
        decorations: format!("OpDecorate %t Block\nOpDecorate %g DescriptorSet 0\nOpDecorate %g Binding 0\n{}", doubling_offsets(n.min(200))),
        globals: format!("{}%whole = OpTypePointer Uniform %t\n%g = OpVariable %whole Uniform\n%holder = OpTypePointer Function %t", doubling_types(n.min(200))),
        locals: "%l = OpVariable %holder Function".into(),
        code: "%v = OpLoad %t %g\nOpStore %l %v".into(),
        ..Parts::default()
    },
    "doubling-input" => |n| Parts {
        interface: "%g".into(),
        decorations: "OpDecorate %g Location 1".into(),
        globals: format!("{}%whole = OpTypePointer Input %t\n%g = OpVariable %whole Input", doubling_types(n.min(200))),
        ..Parts::default()
    },
    "modes" => |n| Parts {
        entry_points: each(n, "OpEntryPoint Fragment %main \"e#\" %input %output\n") + &each(n, "OpExecutionMode %main DepthReplacing\n"),
        ..Parts::default()
    },
    "deep-buffer" => |n| Parts {
        decorations: format!("OpDecorate %t{} Block\nOpDecorate %g DescriptorSet 0\nOpDecorate %g Binding 0\n{}", n.min(254), each(n.min(254) + 1, "OpMemberDecorate %t# 0 Offset 4\n")),
        globals: format!("%t0 = OpTypeStruct %float\n{}%whole = OpTypePointer Uniform %t{1}\n%g = OpVariable %whole Uniform", each(n.min(254), "%t@ = OpTypeStruct %t#\n"), n.min(254)),
        code: format!("%v = OpLoad %t{} %g\n%y = OpCompositeExtract %float %v {}\nOpStore %output %y", n.min(254), each(n.min(254) + 1, "0 ")),
        ..Parts::default()
    },
    "deep-arrays" => |n| Parts {
        decorations: format!("OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %g DescriptorSet 0\nOpDecorate %g Binding 0\nOpDecorate %t0 ArrayStride 16\n{}", each(n.min(254), "OpDecorate %t@ ArrayStride 32\n")),
        globals: format!("%count = OpConstant %int 1\n%t0 = OpTypeArray %float %count\n{}%block = OpTypeStruct %t{1}\n%whole = OpTypePointer Uniform %block\n%g = OpVariable %whole Uniform", each(n.min(254), "%t@ = OpTypeArray %t# %count\n"), n.min(254)),
        code: format!("%v = OpLoad %block %g\n%y = OpCompositeExtract %float %v {}\nOpStore %output %y", each(n.min(254) + 2, "0 ")),
        ..Parts::default()
    },
    "null-array" => |n| Parts {
        globals: format!("%count = OpConstant %int {n}\n%array = OpTypeArray %float %count\n%null = OpConstantNull %array\n%takes = OpTypeFunction %void %array"),
        functions: "%f = OpFunction %void 0 %takes\n%p = OpFunctionParameter %array\n%b = OpLabel\n%y = OpCompositeExtract %float %p 0\nOpStore %output %y\nOpReturn\nOpFunctionEnd".into(),
        code: "%r = OpFunctionCall %void %f %null".into(),
        ..Parts::default()
    },
    "huge-array" => |n| Parts {
        globals: "%count = OpConstant %int 2000000000\n%array = OpTypeArray %vec4 %count\n%holder = OpTypePointer Private %array\n%null = OpConstantNull %array\n%g = OpVariable %holder Private %null".into(),
        code: each(n, "%v# = OpCompositeInsert %array %x %null # 0\nOpStore %g %v#\n"),
        ..Parts::default()
    },
}

/// Storage buffers, each at a binding of its own.
fn buffers(n: usize, set: u32) -> Parts {
    Parts {
        decorations: format!(
            "OpDecorate %block BufferBlock\nOpMemberDecorate %block 0 Offset 0\n{}",
            each(n, &format!("OpDecorate %g# DescriptorSet {set}\nOpDecorate %g# Binding #\n"))
        ),
        globals: format!(
            "%block = OpTypeStruct %float\n%whole = OpTypePointer Uniform %block\n%part = OpTypePointer Uniform %float\n{}",
            each(n, "%g# = OpVariable %whole Uniform\n")
        ),
        code: each(n, "%p# = OpAccessChain %part %g# %zero\nOpStore %p# %x\n"),
        ..Parts::default()
    }
}

/// Uniform buffers, at bindings that are written as for [`each`].
fn uniform_buffers(n: usize, binding: &str) -> Parts {
    Parts {
        decorations: format!(
            "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n{}",
            each(n, &format!("OpDecorate %g# DescriptorSet 0\nOpDecorate %g# Binding {binding}\n"))
        ),
        code: each(n, "%p# = OpAccessChain %part %g# %zero\n%v# = OpLoad %float %p#\nOpStore %output %v#\n"),
        ..buffers(n, 0)
    }
}
