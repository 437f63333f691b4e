//! Everything around the shader under test: its resources, their contents, and the draw or dispatch.
//!
//! A scene is made from the original module alone, and the same one is given to every translation.

mod graphics;
mod inputs;
mod partners;
mod resources;

use anyhow::{Context, Result, bail};
use spvx_tests::{Descriptor, Directives};

pub use partners::{Dialect, Partner};

use crate::job::{Binding, Element, Kind, Memory, Stage, Work};
use crate::reflect::{Cell, Reflection};

pub struct Scene {
    pub stage: Stage,
    pub entry: String,
    pub regions: Vec<Region>,
    pub resources: Vec<SceneResource>,
    pub partner: Option<Partner>,
    pub work: Work,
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
    pub read_only: bool,
    pub elements: Vec<Element>,
}

impl Scene {
    pub fn new(module: &[u32], stage: &str, directives: &Directives) -> Result<Self> {
        let stage = match stage {
            "vert" => Stage::Vertex,
            "frag" => Stage::Fragment,
            "comp" => Stage::Compute,
            other => bail!("the harness cannot run a `{other}` shader"),
        };
        let reflection = Reflection::new(module)?;
        let (entry, listed) = reflection.entry_point(directives.entry.as_deref())?;
        let work = Work::Dispatch(directives.workgroups);
        let mut scene =
            Self { stage, entry: entry.into(), regions: Vec::new(), resources: Vec::new(), partner: None, work };
        scene.add_resources(&reflection, directives)?;
        match stage {
            Stage::Vertex => scene.draw_points(&reflection, &listed)?,
            Stage::Fragment => scene.draw_triangles(&reflection, &listed, directives.samples)?,
            Stage::Compute | Stage::Geometry => {}
        }
        Ok(scene)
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
