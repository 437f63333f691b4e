//! Khronos's reference GLSL compiler.

use anyhow::{Context, Result, anyhow, bail};
use glslang::error::GlslangError;
use glslang::{
    Compiler, CompilerOptions, Shader, ShaderInput, ShaderMessage, ShaderSource, ShaderStage, SpirvVersion, Target,
    VulkanVersion,
};

use crate::stage::Stage;

/// The SPIR-V version that translations and partner stages are compiled to.
pub const TRANSLATION_SPIRV: &str = "1.5";

pub fn to_spirv(source: &str, stage: Stage, spirv_version: &str) -> Result<Vec<u32>> {
    let (version, spirv_version) = match spirv_version {
        "1.0" => (VulkanVersion::Vulkan1_0, SpirvVersion::SPIRV1_0),
        "1.3" => (VulkanVersion::Vulkan1_1, SpirvVersion::SPIRV1_3),
        "1.4" => (VulkanVersion::Vulkan1_2, SpirvVersion::SPIRV1_4),
        "1.5" => (VulkanVersion::Vulkan1_2, SpirvVersion::SPIRV1_5),
        "1.6" => (VulkanVersion::Vulkan1_3, SpirvVersion::SPIRV1_6),
        other => bail!("no version of Vulkan has SPIR-V {other} as its own"),
    };
    let messages = ShaderMessage::SPV_RULES | ShaderMessage::VULKAN_RULES;
    parse(source, stage, Target::Vulkan { version, spirv_version }, messages)?.compile().map_err(rejection)
}

pub fn check_opengl(source: &str, stage: Stage) -> Result<()> {
    let shader = parse(source, stage, Target::None(None), ShaderMessage::DEFAULT)?;
    let mut program = compiler()?.create_program();
    program.add_shader(&shader);
    program.link().map_err(rejection)
}

fn compiler() -> Result<&'static Compiler> {
    Compiler::acquire().context("glslang did not start")
}

fn parse(source: &str, stage: Stage, target: Target, messages: ShaderMessage) -> Result<Shader<'static>> {
    let stage = match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Control => ShaderStage::TesselationControl,
        Stage::Evaluation => ShaderStage::TesselationEvaluation,
        Stage::Geometry => ShaderStage::Geometry,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        Stage::Task => ShaderStage::Task,
        Stage::Mesh => ShaderStage::Mesh,
        Stage::RayGeneration => ShaderStage::RayGeneration,
        Stage::Intersection => ShaderStage::Intersect,
        Stage::AnyHit => ShaderStage::AnyHit,
        Stage::ClosestHit => ShaderStage::ClosestHit,
        Stage::Miss => ShaderStage::Miss,
        Stage::Callable => ShaderStage::Callable,
    };
    let source = ShaderSource::from(source);
    let options = CompilerOptions { target, messages, ..CompilerOptions::default() };
    let input = ShaderInput::new(&source, stage, &options, None::<&[(&str, Option<&str>)]>, None)?;
    compiler()?.create_shader(input).map_err(rejection)
}

fn rejection(error: GlslangError) -> anyhow::Error {
    match error {
        GlslangError::ParseError(log) | GlslangError::LinkError(log) => anyhow!("glslang: {}", log.log.trim_end()),
        other => other.into(),
    }
}
