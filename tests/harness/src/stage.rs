//! The shader stages.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// Each is named by its usual file extension.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, EnumString, IntoStaticStr)]
pub enum Stage {
    #[strum(serialize = "vert")]
    Vertex,
    #[strum(serialize = "tesc")]
    Control,
    #[strum(serialize = "tese")]
    Evaluation,
    #[strum(serialize = "geom")]
    Geometry,
    #[strum(serialize = "frag")]
    Fragment,
    #[strum(serialize = "comp")]
    Compute,
    #[strum(serialize = "task")]
    Task,
    #[strum(serialize = "mesh")]
    Mesh,
    #[strum(serialize = "rgen")]
    RayGeneration,
    #[strum(serialize = "rint")]
    Intersection,
    #[strum(serialize = "rahit")]
    AnyHit,
    #[strum(serialize = "rchit")]
    ClosestHit,
    #[strum(serialize = "rmiss")]
    Miss,
    #[strum(serialize = "rcall")]
    Callable,
}

impl Stage {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether its inputs are arrays with an element for each vertex.
    pub fn reads_vertex_arrays(self) -> bool {
        matches!(self, Self::Control | Self::Evaluation | Self::Geometry)
    }

    pub fn writes_vertex_arrays(self) -> bool {
        matches!(self, Self::Control | Self::Mesh)
    }
}
