//! Makes a job of a scene and a shader. A translation is bound as its manifest says, as a real host would bind it.

mod direct3d;
mod opengl;

use anyhow::{Result, bail};
use spvx::ResourceKind;

use crate::compilers::{Language, glslang, to_bytes};
use crate::job::{Binding, Element, Job, Memory, Pipeline, Spirv, View, Work};
use crate::scene::{Dialect, Scene};

/// The job for the original module, or for one that has the same descriptors.
pub fn module(scene: &Scene, words: Vec<u32>, entry: &str) -> Result<Job> {
    Ok(Binder { bindings: scene.bindings(), ..Binder::new(scene) }.finish(vulkan_pipeline(scene, words, entry)?))
}

pub fn translation(scene: &Scene, language: Language, source: &str, manifest: &[spvx::Resource]) -> Result<Job> {
    match language {
        Language::VulkanGlsl => {
            module(scene, glslang::to_spirv(source, scene.stage.name(), glslang::TRANSLATION_SPIRV)?, "main")
        }
        Language::OpenGl { es } => opengl::job(scene, source, es, manifest),
        Language::Hlsl { model } => direct3d::job(scene, source, model, manifest),
    }
}

fn vulkan_pipeline(scene: &Scene, words: Vec<u32>, entry: &str) -> Result<Pipeline> {
    let mut stages = vec![Spirv { stage: scene.stage, entry: entry.into(), words }];
    if let Some((stage, source)) = scene.partner.as_ref().map(|partner| partner.source(Dialect::Vulkan)) {
        let words = glslang::to_spirv(&source, stage.name(), glslang::TRANSLATION_SPIRV)?;
        stages.push(Spirv { stage, entry: "main".into(), words });
    }
    Ok(Pipeline::Vulkan(stages))
}

/// A job in the making.
struct Binder<'scene> {
    scene: &'scene Scene,
    memories: Vec<Memory>,
    bindings: Vec<Binding>,
}

impl<'scene> Binder<'scene> {
    fn new(scene: &'scene Scene) -> Self {
        Self {
            scene,
            memories: scene.regions.iter().map(|region| region.memory.clone()).collect(),
            bindings: Vec::new(),
        }
    }

    /// What the host binds to `resource`: the scene's own data, or values that the target has no built-in for.
    fn elements(&mut self, resource: &spvx::Resource) -> Result<Vec<Element>> {
        let values = match (resource.kind(), &self.scene.work) {
            (ResourceKind::WorkgroupCount, &Work::Dispatch([x, y, z])) => [x, y, z, 0],
            (ResourceKind::DrawParameters, Work::Draw(draw)) => {
                [draw.base_vertex.cast_unsigned(), draw.base_instance, 0, 0]
            }
            (ResourceKind::PushConstants, _) => return Ok(self.scene.resource(None)?.elements.clone()),
            (kind, _) => match resource.descriptor() {
                Some(descriptor) => return Ok(self.scene.resource(Some(descriptor.into()))?.elements.clone()),
                None => bail!("the manifest gives the {kind:?} `{}` no descriptor", resource.name()),
            },
        };
        self.memories.push(Memory { bytes: to_bytes(&values), view: View::Buffer });
        Ok(vec![Element { memory: Some(self.memories.len() - 1), sampler: None }])
    }

    fn finish(mut self, pipeline: Pipeline) -> Job {
        self.bindings.extend(self.scene.partner.as_ref().and_then(|partner| partner.binding()));
        Job { pipeline, memories: self.memories, bindings: self.bindings, work: self.scene.work.clone() }
    }
}
