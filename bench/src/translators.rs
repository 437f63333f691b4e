//! The work that is timed: options, parsing, printing and what a host binds by, for a module's first entry point.
//!
//! Each translator reads the bytes in place and leaves its text where it wrote it.

use std::hint::black_box;

use anyhow::{Context, Result};
use naga::back;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::GlslVersion;
use spirv_cross2::compile::hlsl::HlslShaderModel;
use spirv_cross2::targets::{Glsl, Hlsl};
use spirv_cross2::{Compiler, Module};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Glsl450,
    Hlsl60,
    /// It runs the workarounds for FXC, which the other two skip.
    Hlsl50,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Glsl450, Self::Hlsl60, Self::Hlsl50];

    pub fn name(self) -> &'static str {
        match self {
            Self::Glsl450 => "glsl450",
            Self::Hlsl60 => "hlsl60",
            Self::Hlsl50 => "hlsl50",
        }
    }

    pub fn options(self) -> spvx::Options {
        spvx::Options::new(self.name().parse().expect("it is a target"))
    }
}

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
    words: Vec<u32>,
    entry: String,
    stage: spvx::Stage,
}

impl Input {
    pub fn new(name: String, bytes: &[u8]) -> Result<Self> {
        let module = spvx::Module::parse(bytes)?;
        let entry = module.entry_points().next().context("it has no entry point")?;
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(Self { name, bytes: bytes.into(), words, entry: entry.name().into(), stage: entry.stage() })
    }

    pub fn options(&self, target: Target) -> spvx::Options {
        target.options().with_entry_point(self.entry.as_str()).with_stage(self.stage)
    }
}

pub struct Translator {
    pub name: &'static str,
    pub translate: fn(&Input, Target) -> Result<()>,
}

/// spvx, then its peers.
pub const TRANSLATORS: [Translator; 3] = [
    Translator { name: "spvx", translate: with_spvx },
    Translator { name: "SPIRV-Cross", translate: with_spirv_cross },
    Translator { name: "naga", translate: with_naga },
];

fn with_spvx(input: &Input, target: Target) -> Result<()> {
    read(&spvx::translate(&input.bytes, &input.options(target))?);
    Ok(())
}

pub fn read(translation: &spvx::Translation) {
    black_box((translation.source(), translation.diagnostics(), translation.manifest()));
}

fn with_spirv_cross(input: &Input, target: Target) -> Result<()> {
    let module = Module::from_words(&input.words);
    match target {
        Target::Glsl450 => {
            let mut options = Glsl::options();
            options.version = GlslVersion::Glsl450;
            let mut compiler = Compiler::<Glsl>::new(module)?;
            let dummy_sampler = compiler.create_dummy_sampler_for_combined_images()?;
            compiler.build_combined_image_samplers(dummy_sampler)?;
            black_box(compiler.shader_resources()?.all_resources()?);
            black_box(compiler.compile(&options)?);
        }
        Target::Hlsl60 | Target::Hlsl50 => {
            let mut options = Hlsl::options();
            options.shader_model = if target == Target::Hlsl50 {
                HlslShaderModel::ShaderModel5_0
            } else {
                HlslShaderModel::ShaderModel6_0
            };
            // It refuses `PointSize` otherwise; spvx drops it with a warning.
            options.point_size_compat = true;
            let compiler = Compiler::<Hlsl>::new(module)?;
            black_box(compiler.shader_resources()?.all_resources()?);
            black_box(compiler.compile(&options)?);
        }
    }
    Ok(())
}

/// The guards that naga adds for WGSL's sake are off, since the others write none.
fn with_naga(input: &Input, target: Target) -> Result<()> {
    let options =
        naga::front::spv::Options { adjust_coordinate_space: false, strict_capabilities: false, ..Default::default() };
    let module = naga::front::spv::Frontend::new(input.words.iter().copied(), &options).parse()?;
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
    let entry = module.entry_points.first().context("no entry point")?;
    let (stage, name) = (entry.stage, entry.name.clone());
    let (module, info) =
        back::pipeline_constants::process_overrides(&module, &info, Some((stage, &name)), &Default::default())?;
    let mut source = String::new();
    match target {
        Target::Glsl450 => {
            let options = back::glsl::Options {
                version: back::glsl::Version::Desktop(450),
                writer_flags: back::glsl::WriterFlags::empty(),
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            };
            let pipeline = back::glsl::PipelineOptions { shader_stage: stage, entry_point: name, multiview: None };
            back::glsl::Writer::new(&mut source, &module, &info, &options, &pipeline, Default::default())?.write()?;
        }
        Target::Hlsl60 | Target::Hlsl50 => {
            let options = back::hlsl::Options {
                shader_model: if target == Target::Hlsl50 {
                    back::hlsl::ShaderModel::V5_0
                } else {
                    back::hlsl::ShaderModel::V6_0
                },
                immediates_target: Some(Default::default()),
                zero_initialize_workgroup_memory: false,
                restrict_indexing: false,
                force_loop_bounding: false,
                ..Default::default()
            };
            let pipeline = back::hlsl::PipelineOptions { entry_point: Some((stage, name)), ..Default::default() };
            let reflection = back::hlsl::Writer::new(&mut source, &options, &pipeline).write(&module, &info, None)?;
            // An entry point that could not be written is reported here, not as an error.
            reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
        }
    }
    black_box(source);
    Ok(())
}
