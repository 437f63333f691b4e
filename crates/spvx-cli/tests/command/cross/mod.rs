//! `spvx cross`.

mod flags;
mod interface;
mod reflection;

use std::fs;

use spvx_testkit::Assembly;

use crate::{Folder, Run};

/// A vertex shader whose names are missing, reserved or illegal, with an input and resources that it does not use.
const AWKWARD: &str = r#"
    OpCapability Shader  OpCapability Float16  OpCapability ClipDistance  OpCapability CullDistance
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %given %spare %passed %clip %cull  OpSource ESSL 310
    OpName %given "input"  OpName %spare "spare"  OpName %passed "out.var.passed"  OpName %image "image"
    OpName %Shared "data"  OpName %first "data"  OpName %second "second"  OpMemberName %Shared 0 "filter"
    OpName %items "items"  OpName %words "words"  OpName %idle "_idle"
    OpDecorate %given Location 0  OpDecorate %spare Location 1  OpDecorate %passed Location 0
    OpDecorate %clip BuiltIn ClipDistance  OpDecorate %cull BuiltIn CullDistance
    OpDecorateString %given UserSemantic "NORMAL"  OpDecorateString %passed UserSemantic "COLOR1"
    OpDecorateString %items UserTypeGOOGLE "rwstructuredbuffer:<float>"
    OpDecorate %Shared Block  OpMemberDecorate %Shared 0 Offset 0
    OpDecorate %Counts Block  OpMemberDecorate %Counts 0 Offset 0
    OpDecorate %Items BufferBlock  OpMemberDecorate %Items 0 Offset 0  OpDecorate %floats ArrayStride 4
    OpDecorate %first Binding 0  OpDecorate %second Binding 1  OpDecorate %counts Binding 2  OpDecorate %items Binding 3
    OpDecorate %words Binding 4  OpDecorate %image Binding 5  OpDecorate %idle Binding 6  OpDecorate %pushed Binding 7
    %void = OpTypeVoid  %procedure = OpTypeFunction %void  %bool = OpTypeBool  %int = OpTypeInt 32 1
    %float = OpTypeFloat 32  %half = OpTypeFloat 16  %vec4 = OpTypeVector %float 4  %ivec2 = OpTypeVector %int 2
    %0 = OpConstant %int 0  %1 = OpConstant %int 1  %origin = OpConstantNull %ivec2  %distances = OpTypeArray %float %1
    %Shared = OpTypeStruct %float  %Counts = OpTypeStruct %int  %floats = OpTypeRuntimeArray %float
    %Items = OpTypeStruct %floats  %Image = OpTypeImage %float 2D 0 0 0 2 R32f
    %Texture = OpTypeImage %float 2D 0 0 0 1 Unknown  %Combined = OpTypeSampledImage %Texture
    %in = OpTypePointer Input %float  %out = OpTypePointer Output %float  %to_float = OpTypePointer Uniform %float
    %to_distances = OpTypePointer Output %distances  %to_shared = OpTypePointer Uniform %Shared
    %to_counts = OpTypePointer Uniform %Counts  %to_items = OpTypePointer Uniform %Items
    %to_image = OpTypePointer UniformConstant %Image  %to_combined = OpTypePointer UniformConstant %Combined
    %given = OpVariable %in Input  %spare = OpVariable %in Input  %passed = OpVariable %out Output
    %clip = OpVariable %to_distances Output  %cull = OpVariable %to_distances Output
    %first = OpVariable %to_shared Uniform  %second = OpVariable %to_shared Uniform
    %counts = OpVariable %to_counts Uniform  %items = OpVariable %to_items Uniform  %words = OpVariable %to_items Uniform
    %image = OpVariable %to_image UniformConstant  %idle = OpVariable %to_combined UniformConstant
    %to_pushed = OpTypePointer PushConstant %Counts  %pushed = OpVariable %to_pushed PushConstant
    %main = OpFunction %void None %procedure  %start = OpLabel
    %x = OpLoad %float %given  %member = OpAccessChain %to_float %first %0  %y = OpLoad %float %member
    %handle = OpLoad %Image %image  %texel = OpImageRead %vec4 %handle %origin  %z = OpCompositeExtract %float %texel 0
    %short = OpFConvert %half %z  %long = OpFConvert %float %short
    %below = OpFUnordLessThan %bool %x %y  %result = OpSelect %float %below %long %y  OpStore %passed %result
    %near = OpAccessChain %out %clip %0  OpStore %near %x  %far = OpAccessChain %out %cull %0  OpStore %far %x
    OpReturn  OpFunctionEnd"#;

fn awkward() -> Assembly {
    Assembly::new(AWKWARD).with_minor_version(3)
}

/// `shader` is `awkward`, or one of the project's test shaders.
fn run(shader: &str, flags: &str) -> Run {
    let folder = Folder::new();
    fs::write(
        folder.path("m.spv"),
        if shader == "awkward" { awkward().bytes() } else { spvx_testkit::shaders::module(shader) },
    )
    .unwrap();
    folder.run(&format!("cross m.spv {flags}"))
}

#[track_caller]
fn source(shader: &str, flags: &str) -> String {
    let run = run(shader, flags);
    assert_eq!(run.status, 0, "{shader} {flags}\n{}", run.stderr);
    run.stdout
}

#[track_caller]
fn assert_has(shader: &str, flags: &str, pieces: &[&str]) {
    let source = source(shader, flags);
    for piece in pieces {
        assert!(source.contains(piece), "{shader} {flags} lacks `{piece}`\n{source}");
    }
}
