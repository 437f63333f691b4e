//! The real compilers that judge spvx's output.

mod command;
pub mod direct3d;
pub mod glslang;
pub mod spirv_tools;
mod wine_host;

use anyhow::{Result, bail};

/// A target's language, and so its compiler.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    VulkanGlsl,
    OpenGl { es: bool },
    Hlsl { model: u32 },
}

impl Language {
    pub fn of(target: &str) -> Result<Self> {
        Ok(match target.split_at_checked(4) {
            _ if target == "vulkan" => Self::VulkanGlsl,
            Some(("glsl", _)) => Self::OpenGl { es: false },
            Some(("essl", _)) => Self::OpenGl { es: true },
            Some(("hlsl", model)) => Self::Hlsl { model: model.parse()? },
            _ => bail!("the harness has no compiler for `{target}`"),
        })
    }

    /// Fails, with the compiler's log, unless `source` is valid.
    pub fn check(self, source: &str, stage: &str) -> Result<()> {
        match self {
            Self::VulkanGlsl => glslang::to_spirv(source, stage, glslang::TRANSLATION_SPIRV).map(drop),
            Self::OpenGl { .. } => glslang::check_opengl(source, stage),
            Self::Hlsl { model } => direct3d::check(source, stage, model),
        }
    }
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
