//! Entry points, their stages and their execution modes.

use smallvec::SmallVec;
use spirv::{ExecutionMode, ExecutionModel};

use crate::{Function, Name, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    /// The ending of a GLSL file of this stage.
    pub fn extension(self) -> &'static str {
        [
            "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit", "rchit", "rmiss",
            "rcall",
        ][self as usize]
    }

    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    pub fn traces_rays(self) -> bool {
        matches!(
            self,
            Self::RayGeneration | Self::Intersection | Self::AnyHit | Self::ClosestHit | Self::Miss | Self::Callable
        )
    }

    pub(crate) fn from_model(model: ExecutionModel) -> Option<Self> {
        Some(match model {
            ExecutionModel::Vertex => Self::Vertex,
            ExecutionModel::TessellationControl => Self::TessellationControl,
            ExecutionModel::TessellationEvaluation => Self::TessellationEvaluation,
            ExecutionModel::Geometry => Self::Geometry,
            ExecutionModel::Fragment => Self::Fragment,
            ExecutionModel::GLCompute => Self::Compute,
            ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Self::Task,
            ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Self::Mesh,
            ExecutionModel::RayGenerationKHR => Self::RayGeneration,
            ExecutionModel::IntersectionKHR => Self::Intersection,
            ExecutionModel::AnyHitKHR => Self::AnyHit,
            ExecutionModel::ClosestHitKHR => Self::ClosestHit,
            ExecutionModel::MissKHR => Self::Miss,
            ExecutionModel::CallableKHR => Self::Callable,
            ExecutionModel::Kernel => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Mode {
    pub mode: ExecutionMode,
    pub literals: SmallVec<[u32; 3]>,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    pub function: Function,
    /// The global variables that the entry point lists.
    pub interface: SmallVec<[Value; 16]>,
    pub modes: SmallVec<[Mode; 2]>,
    /// Integer constants, from the `WorkgroupSize` built-in or else from the execution mode.
    pub workgroup_size: Option<[Value; 3]>,
    /// Whether it is a task or a mesh shader of `SPV_NV_mesh_shader`.
    pub is_nv_mesh: bool,
    /// The functions that a library exports. If there are any, `function` only calls them, and is not written.
    pub exports: Vec<Function>,
    pub offset: u32,
}

impl EntryPoint {
    /// The first operand of an execution mode.
    pub fn mode_operand(&self, mode: ExecutionMode) -> Option<u32> {
        self.modes.iter().find(|found| found.mode == mode)?.literals.first().copied()
    }

    /// How many vertices the primitive that a geometry shader reads has.
    pub fn primitive_size(&self) -> Option<u32> {
        use ExecutionMode::*;
        let sizes =
            [(InputPoints, 1), (InputLines, 2), (Triangles, 3), (InputLinesAdjacency, 4), (InputTrianglesAdjacency, 6)];
        sizes.into_iter().find(|&(mode, _)| self.has_mode(mode)).map(|(_, count)| count)
    }

    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|found| found.mode == mode)
    }
}
