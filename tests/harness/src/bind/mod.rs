//! Makes a job of a scene and a shader. A translation is bound as its manifest says, as a real host would bind it.

mod direct3d;
mod model3;
mod opengl;
mod stand_ins;
mod uniforms;
mod vertices;

use anyhow::{Context, Result, bail};
use spvx::{Manifest, ResourceKind};

use crate::compilers::{Language, glslang, to_bytes};
use crate::drivers::Driver;
use crate::job::{Address, Binding, Element, Job, Kind, Memory, Outcome, Pipeline, Spirv, View, Work};
use crate::partners::{self, Dialect, Probe};
use crate::scene::Scene;

/// A job that is ready to run.
pub struct Bound<'scene> {
    scene: &'scene Scene,
    job: Job,
    /// A probe that stands in for the scene's collector, after the memory that it draws to.
    probed: Option<(usize, Probe<'scene>)>,
    widened: Vec<usize>,
}

impl Bound<'_> {
    pub fn run(&self, driver: Driver) -> Result<Outcome> {
        let mut outcome = driver.run(&self.job)?;
        self.widened.iter().for_each(|&memory| outcome[memory] = stand_ins::narrowed(&outcome[memory]));
        if let Some((target, probe)) = &self.probed {
            let [target, collected] =
                outcome.get_disjoint_mut([*target, self.scene.collected.context("no collector")?])?;
            probe.decode(target, collected);
        }
        Ok(outcome)
    }
}

/// The job for the original module, or for one that has the same descriptors.
pub fn module<'a>(scene: &'a Scene, words: Vec<u32>, entry: &str) -> Result<Bound<'a>> {
    Binder { bindings: scene.bindings(), ..Binder::new(scene) }.finish_vulkan(words, entry)
}

pub fn translation<'a>(scene: &'a Scene, language: Language, source: &str, manifest: &Manifest) -> Result<Bound<'a>> {
    match language {
        Language::VulkanGlsl => {
            module(scene, glslang::to_spirv(source, scene.stage, glslang::TRANSLATION_SPIRV)?, "main")
        }
        Language::OpenGl(version) => opengl::job(scene, source, version, manifest),
        Language::Hlsl { model } => direct3d::job(scene, source, model, manifest.resources()),
        Language::Bytecode { model: 30 } => model3::job(scene, source, manifest),
        Language::Bytecode { model } => direct3d::bytecode_job(scene, source, model, manifest),
    }
}

/// A job in the making.
struct Binder<'scene> {
    scene: &'scene Scene,
    memories: Vec<Memory>,
    bindings: Vec<Binding>,
    /// The addresses that the driver has to fill in.
    addresses: Vec<Address>,
    /// The images that have been given four channels in place of two.
    widened: Vec<usize>,
}

impl<'scene> Binder<'scene> {
    fn new(scene: &'scene Scene) -> Self {
        Self {
            scene,
            memories: scene.regions.iter().map(|region| region.memory.clone()).collect(),
            bindings: Vec::new(),
            addresses: scene.addresses.clone(),
            widened: Vec::new(),
        }
    }

    /// What the host binds to `resource`: the scene's own data, or values that the target has no built-in for.
    fn elements(&mut self, resource: &spvx::Resource) -> Result<Vec<Element>> {
        let values = match (resource.kind(), &self.scene.work) {
            (ResourceKind::WorkgroupCount, &(Work::Dispatch([x, y, z]) | Work::DrawMeshes([x, y, z], _))) => {
                [x, y, z, 0]
            }
            (ResourceKind::DrawParameters, Work::Draw(draw)) => {
                [draw.base_vertex.cast_unsigned(), draw.base_instance, 0, 0]
            }
            (ResourceKind::ViewIndex, _) => [0; 4],
            (ResourceKind::AddressedMemory, _) => return self.addressed_memory(resource),
            (ResourceKind::HeapData, _) => return self.heap_buffers(resource),
            (ResourceKind::StorageBuffer, _) if resource.heap_index().is_some() && resource.descriptor().is_none() => {
                return self.heap_buffers(resource);
            }
            (ResourceKind::PushConstants, _) => return Ok(self.scene.resource(None)?.elements.clone()),
            (kind, _) => match resource.descriptor() {
                Some(descriptor) => return self.as_listed(resource, descriptor),
                None => bail!("the manifest gives the {kind:?} `{}` no descriptor", resource.name()),
            },
        };
        let memory = self.add(Memory { bytes: to_bytes(&values), view: View::Buffer });
        Ok(vec![Element { memory: Some(memory), sampler: None }])
    }

    fn add(&mut self, memory: Memory) -> usize {
        self.memories.push(memory);
        self.memories.len() - 1
    }

    fn bind_partners(&mut self) {
        let mut bind = |kind, slot, memory| {
            self.bindings.push(Binding {
                kind,
                set: partners::SET,
                slot,
                elements: vec![Element { memory, sampler: None }],
            });
        };
        if self.scene.collected.is_some() {
            bind(Kind::StorageBuffer, partners::COLLECTED_BINDING, self.scene.collected);
        }
        if matches!(self.scene.work, Work::TraceRays) {
            bind(Kind::AccelerationStructure, partners::SCENE_BINDING, None);
        }
    }

    fn finish_vulkan(mut self, words: Vec<u32>, entry: &str) -> Result<Bound<'scene>> {
        let mut stages = vec![Spirv { stage: self.scene.stage, entry: entry.into(), words }];
        for partner in &self.scene.partners {
            let (stage, source) = partner.source(&Dialect::default())?;
            let words = glslang::to_spirv(&source, stage, glslang::TRANSLATION_SPIRV)?;
            stages.push(Spirv { stage, entry: "main".into(), words });
        }
        self.bind_partners();
        Ok(self.finish(Pipeline::Vulkan(stages)))
    }

    fn finish(self, pipeline: Pipeline) -> Bound<'scene> {
        let Self { scene, memories, bindings, addresses, widened } = self;
        let job = Job { pipeline, memories, bindings, addresses, work: scene.work.clone() };
        Bound { scene, job, probed: None, widened }
    }
}
