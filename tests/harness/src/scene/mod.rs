//! Everything around the shader under test: its resources, their contents, and the draw or dispatch.
//!
//! A scene is made from the original module alone, and the same one is given to every translation.

mod graphics;
pub mod inputs;
mod resources;

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use spvx_tests::{Descriptor, Directives};

use crate::job::{Address, Binding, Element, Kind, Memory, Work};
use crate::partners::{self, Partner};
use crate::reflect::{Cell, Interface, Reflection};
use crate::stage::Stage;

pub struct Scene {
    pub stage: Stage,
    pub entry: String,
    pub regions: Vec<Region>,
    pub resources: Vec<SceneResource>,
    pub addresses: Vec<Address>,
    pub inputs: Interface,
    pub outputs: Interface,
    pub partners: Vec<Partner>,
    /// The region in which a partner stores what it receives.
    pub collected: Option<usize>,
    pub work: Work,
    pub tessellator: Vec<rspirv::spirv::ExecutionMode>,
    integers: Option<RangeInclusive<i64>>,
}

/// A memory, with what it takes to compare two copies of it.
pub struct Region {
    pub label: String,
    pub memory: Memory,
    pub cells: Vec<Cell>,
}

/// What one of the original module's resources is bound to.
pub struct SceneResource {
    pub kind: Kind,
    pub descriptor: Option<Descriptor>,

    pub elements: Vec<Element>,
}

impl Scene {
    pub fn new(module: &[u32], stage: Stage, directives: &Directives) -> Result<Self> {
        let reflection = Reflection::new(module)?;
        let (entry, listed) = reflection.entry_point(directives.entry.as_deref())?;
        let mut scene = Self {
            stage,
            entry: entry.into(),
            regions: Vec::new(),
            resources: Vec::new(),
            addresses: Vec::new(),
            inputs: Interface::new(),
            outputs: Interface::new(),
            partners: Vec::new(),
            collected: None,
            work: Work::Dispatch(directives.workgroups),
            tessellator: reflection.tessellator(),
            integers: directives.integers.clone(),
        };
        scene.add_resources(&reflection, directives)?;
        scene.set_inputs(directives)?;
        match stage {
            Stage::Compute => {}
            Stage::Vertex | Stage::Control | Stage::Evaluation | Stage::Geometry | Stage::Fragment | Stage::Mesh => {
                scene.work = scene.draw(&reflection, &listed, directives)?;
            }
            Stage::Task => {
                scene.collect(partners::task_region(), partners::after_task());
                scene.work = Work::DrawMeshes(directives.workgroups, None);
            }
            _ => {
                scene.collect(partners::ray_region(), partners::ray_stages(stage));
                scene.work = Work::TraceRays;
            }
        }
        Ok(scene)
    }

    fn collect(&mut self, region: Region, partners: impl IntoIterator<Item = Partner>) {
        self.collected = Some(self.add(region));
        self.partners.extend(partners);
    }

    /// Adds a region that the shader reads.
    fn add_input(&mut self, mut region: Region) -> usize {
        if let Some(range) = &self.integers {
            region.limit_integers(range);
        }
        self.add(region)
    }

    fn add(&mut self, region: Region) -> usize {
        self.regions.push(region);
        self.regions.len() - 1
    }

    /// The resource at `descriptor`; `None` stands for the push constants.
    pub fn resource(&self, descriptor: Option<Descriptor>) -> Result<&SceneResource> {
        let found = self.resources.iter().find(|resource| resource.descriptor == descriptor);
        found.with_context(|| match descriptor {
            Some(descriptor) => format!("the module has no resource at {descriptor}"),
            None => "the module has no push constants".into(),
        })
    }

    /// The index of the region behind `descriptor`, or behind its first element.
    pub fn region_at(&self, descriptor: Descriptor) -> Result<usize> {
        self.resource(Some(descriptor))?.elements[0].memory.with_context(|| format!("{descriptor} is a sampler"))
    }

    /// The bindings of the original module.
    pub fn bindings(&self) -> Vec<Binding> {
        let bind = |resource: &SceneResource| {
            let Descriptor { set, binding } = resource.descriptor.unwrap_or((0, 0).into());
            Binding { kind: resource.kind, set, slot: binding, elements: resource.elements.clone() }
        };
        self.resources.iter().map(bind).collect()
    }
}
