//! What the execution modes say about the primitives that a stage takes and makes.

use anyhow::{Context, Result};
use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode as Mode, Op};

use super::Reflection;
use crate::job::Topology;

impl Reflection {
    /// The operands of `mode`, if the module declares it.
    fn mode(&self, mode: Mode) -> Option<&[Operand]> {
        let found = self.with_opcode(Op::ExecutionMode).find(|found| found.operands[1] == Operand::ExecutionMode(mode));
        found.map(|found| &found.operands[2..])
    }

    fn first_declared(&self, modes: &[(Mode, Topology)]) -> Option<Topology> {
        modes.iter().find(|&&(mode, _)| self.mode(mode).is_some()).map(|&(_, topology)| topology)
    }

    pub fn geometry_input(&self) -> Result<Topology> {
        self.first_declared(&[
            (Mode::InputPoints, Topology::Points),
            (Mode::InputLines, Topology::Lines),
            (Mode::InputLinesAdjacency, Topology::LinesAdjacency),
            (Mode::Triangles, Topology::Triangles),
            (Mode::InputTrianglesAdjacency, Topology::TrianglesAdjacency),
        ])
        .context("the geometry shader declares no input primitive")
    }

    /// What a geometry or tessellation evaluation shader makes. A vertex shader is drawn as points.
    pub fn output_topology(&self) -> Topology {
        let declared = self.first_declared(&[
            (Mode::OutputPoints, Topology::Points),
            (Mode::OutputLineStrip, Topology::Lines),
            (Mode::OutputTriangleStrip, Topology::Triangles),
            (Mode::PointMode, Topology::Points),
            (Mode::Isolines, Topology::Lines),
            (Mode::Triangles, Topology::Triangles),
            (Mode::Quads, Topology::Triangles),
        ]);
        declared.unwrap_or(Topology::Points)
    }

    /// The spacing, the winding and the point mode.
    pub fn tessellator(&self) -> Vec<Mode> {
        let spacings = [Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd];
        let all = spacings.into_iter().chain([Mode::VertexOrderCw, Mode::VertexOrderCcw, Mode::PointMode]);
        all.filter(|&mode| self.mode(mode).is_some()).collect()
    }

    pub fn output_vertices(&self) -> Result<u32> {
        Ok(self.mode(Mode::OutputVertices).context("the shader declares no vertex count")?[0].unwrap_literal_bit32())
    }

    pub fn has_feedback(&self) -> bool {
        self.mode(Mode::Xfb).is_some()
    }
}
