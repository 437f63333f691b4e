//! Says what a file is, if it is not binary SPIR-V.

use crate::Error;

/// How many bytes are searched for signs of another format: enough to get past a licence at the top of a source file.
const MAX_EXAMINED: usize = 1 << 14;

#[cold]
pub(crate) fn refusal(bytes: &[u8]) -> Error {
    let (message, help) = identify(&bytes[..bytes.len().min(MAX_EXAMINED)]);
    Error::invalid(0, message).with_help(help)
}

fn identify(bytes: &[u8]) -> (&'static str, &'static str) {
    let magic = [spirv::MAGIC_NUMBER.to_le_bytes(), spirv::MAGIC_NUMBER.to_be_bytes()];
    // Dropping zeros and bytes outside ASCII makes UTF-16 text searchable too.
    let text: String =
        bytes.iter().filter(|&&byte| byte != 0 && byte.is_ascii()).map(|&byte| char::from(byte)).collect();
    let is_text = text.chars().all(|c| !c.is_control() || c.is_whitespace());
    let has = |marks: &[&str]| is_text && marks.iter().any(|mark| text.contains(mark));
    match bytes {
        [] => ("the input is empty", "the step that should have written it may have failed"),
        _ if magic.iter().any(|magic| magic.starts_with(bytes)) => {
            ("the module is truncated inside its header", "copy or compile it again")
        }
        [b'D', b'X', b'B', b'C', ..] | [b'D', b'X', b'I', b'L', ..] => {
            ("the input is a DXBC or DXIL container, not SPIR-V", "compile the HLSL with `dxc -spirv`")
        }
        _ if has(&["version https://git-lfs."]) => {
            ("the input is a Git LFS pointer, not the file that it stands for", "fetch the file with `git lfs pull`")
        }
        _ if has(&["OpCapability", "OpMemoryModel", "OpEntryPoint", "; SPIR-V"]) => {
            ("the input is SPIR-V assembly text, not a binary module", "assemble it with `spirv-as`")
        }
        _ if has(&["0x07230203"]) => {
            ("the input is SPIR-V written out as numbers, not a binary module", "have the compiler write a binary file")
        }
        _ if has(&["__kernel", "kernel void"]) => (
            "the input is the source of an OpenCL kernel, not a SPIR-V shader",
            "spvx translates shaders, in binary SPIR-V",
        ),
        _ if has(&["#version"]) => GLSL,
        _ if has(&["SV_", "cbuffer", "numthreads", "register(", "float2", "float3", "float4"]) => {
            ("the input is HLSL source, not SPIR-V", "compile it first, with `dxc -spirv`")
        }
        _ if has(&["gl_", "layout", "uniform ", "vec4 ", "void main"]) => GLSL,
        _ => (
            "the input does not start with SPIR-V's magic number",
            "spvx reads binary SPIR-V: compile shader source first, or assemble with spirv-as",
        ),
    }
}

const GLSL: (&str, &str) = ("the input is GLSL source, not SPIR-V", "compile it first, with `glslang -V` or `glslc`");
