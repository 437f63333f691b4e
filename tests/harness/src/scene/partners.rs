//! Writes the stage next to the one under test: it feeds a fragment shader, or collects from a vertex shader.
//!
//! A partner has one vector at each location, whatever matrices, arrays or blocks the other stage declares there.

use std::collections::BTreeMap;

use super::Region;
use super::inputs::{fraction, seeded, words};
use crate::job::{Binding, Element, Kind, Memory, Numeric, Stage, View};
use crate::reflect::{Distances, Location};

pub const TRIANGLE_VERTICES: u32 = 6;

/// Normalised device coordinates and w. No pixel centre lies on an edge.
const CORNERS: [[f32; 4]; TRIANGLE_VERTICES as usize] = [
    [-1.25, -1.125, 0.25, 1.0],
    [1.25, -1.25, 0.5, 2.0],
    [-1.125, 1.375, 0.375, 1.5],
    [1.25, -1.25, 0.5, 2.0],
    [-1.125, 1.375, 0.375, 1.5],
    [1.375, 1.25, 0.75, 1.25],
];

/// Out of the way of every test's own resources.
const COLLECTOR_SET: u32 = 7;
const COLLECTOR_BINDING: u32 = 31;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Vulkan,
    Desktop,
    Es,
}

pub enum Partner {
    Feeder(Feeder),
    /// With the memory that it writes.
    Collector(Collector, usize),
}

impl Partner {
    pub fn source(&self, dialect: Dialect) -> (Stage, String) {
        let (stage, lines) = match self {
            Self::Feeder(feeder) => (Stage::Vertex, feeder.lines(dialect)),
            Self::Collector(collector, _) => (Stage::Geometry, collector.lines(dialect)),
        };
        let header = match dialect {
            Dialect::Es => "#version 320 es\n#extension GL_EXT_clip_cull_distance : enable",
            Dialect::Vulkan | Dialect::Desktop => "#version 450",
        };
        (stage, format!("{header}\n{}\n", lines.join("\n")))
    }

    pub fn binding(&self) -> Option<Binding> {
        let Self::Collector(_, memory) = self else { return None };
        let elements = vec![Element { memory: Some(*memory), sampler: None }];
        Some(Binding { kind: Kind::StorageBuffer, set: COLLECTOR_SET, slot: COLLECTOR_BINDING, elements })
    }
}

fn vector_type(numeric: Numeric) -> &'static str {
    match numeric {
        Numeric::Float => "vec4",
        Numeric::Signed => "ivec4",
        Numeric::Unsigned => "uvec4",
    }
}

/// A vertex shader with all its vertices written into it.
pub struct Feeder {
    inputs: BTreeMap<u32, Location>,
}

impl Feeder {
    pub fn new(inputs: BTreeMap<u32, Location>) -> Self {
        Self { inputs }
    }

    fn lines(&self, dialect: Dialect) -> Vec<String> {
        let vertex = if dialect == Dialect::Vulkan { "gl_VertexIndex" } else { "gl_VertexID" };
        let pick = |ty: &str, rows: &[[String; 4]]| {
            let rows: Vec<_> = rows.iter().map(|row| format!("{ty}({})", row.join(", "))).collect();
            format!("{ty}[]({})[{vertex}]", rows.join(", "))
        };
        let positions = CORNERS.map(|[x, y, z, w]| {
            // OpenGL's depth range starts at -1.
            let z = if dialect == Dialect::Vulkan { z } else { 2.0 * z - 1.0 };
            [x, y, z, 1.0].map(|coordinate| format!("{:?}", coordinate * w))
        });
        let mut lines = Vec::new();
        let mut body = vec![format!("gl_Position = {};", pick("vec4", &positions))];
        for (&location, input) in &self.inputs {
            let (ty, flat) = (vector_type(input.numeric), if input.flat { "flat " } else { "" });
            lines.push(format!("layout(location = {location}) {flat}out {ty} at{location};"));
            body.push(format!("at{location} = {};", pick(ty, &varying_values(location, input))));
        }
        lines.push(format!("void main() {{\n{}\n}}", body.join("\n")));
        lines
    }
}

fn varying_values(location: u32, input: &Location) -> Vec<[String; 4]> {
    let mut random = seeded(&format!("varying {location}"));
    let mut number = || match input.numeric {
        Numeric::Float => format!("{:?}", fraction(&mut random)),
        Numeric::Signed => random.i32(-100..100).to_string(),
        Numeric::Unsigned => format!("{}u", random.u32(..200)),
    };
    let rows = CORNERS.map(|_| std::array::from_fn(|_| number()));
    // The APIs take a flat value from different vertices, so all three of a triangle have the same.
    (0..rows.len()).map(|vertex| rows[if input.flat { vertex / 3 * 3 } else { vertex }].clone()).collect()
}

/// A geometry shader that appends every output of each vertex to a buffer.
pub struct Collector {
    declarations: Vec<String>,
    /// What is stored, in order: a label, an expression and its type.
    scalars: Vec<(String, String, Numeric)>,
}

impl Collector {
    pub fn new(outputs: &BTreeMap<u32, Location>, distances: Distances) -> Self {
        let mut scalars = Vec::new();
        let mut members = String::new();
        for (name, count) in [("Position", 4), ("ClipDistance", distances.clip), ("CullDistance", distances.cull)] {
            scalars.extend(
                (0..count).map(|at| (format!("{name}[{at}]"), format!("gl_in[0].gl_{name}[{at}]"), Numeric::Float)),
            );
            if name != "Position" && count > 0 {
                members += &format!(" float gl_{name}[{count}];");
            }
        }
        let mut declarations = vec![format!("in gl_PerVertex {{ vec4 gl_Position;{members} }} gl_in[];")];
        for (location, output) in outputs {
            declarations
                .push(format!("layout(location = {location}) in {} at{location}[];", vector_type(output.numeric)));
            let used = "xyzw".chars().zip(output.components).filter(|(_, used)| *used);
            scalars.extend(
                used.map(|(name, _)| (format!("{location}.{name}"), format!("at{location}[0].{name}"), output.numeric)),
            );
        }
        Self { declarations, scalars }
    }

    pub fn region(&self, vertices: usize) -> Region {
        let labels: Vec<_> = self.scalars.iter().map(|(label, ..)| label.as_str()).collect();
        let cells = words(1 + vertices * labels.len(), |word| {
            word.checked_sub(1).map_or(Numeric::Unsigned, |word| self.scalars[word % labels.len()].2).into()
        });
        let label = format!("vertex outputs (a count, then {} words a vertex: {})", labels.len(), labels.join(" "));
        Region { label, memory: Memory { bytes: vec![0; 4 * cells.len()], view: View::Buffer }, cells }
    }

    fn lines(&self, dialect: Dialect) -> Vec<String> {
        let set = if dialect == Dialect::Vulkan { format!("set = {COLLECTOR_SET}, ") } else { String::new() };
        let mut lines = self.declarations.clone();
        lines.extend([
            "layout(points) in;\nlayout(points, max_vertices = 1) out;".into(),
            format!("layout({set}binding = {COLLECTOR_BINDING}, std430) buffer Collected {{ uint count, words[]; }};"),
            format!("void main() {{\nuint next = atomicAdd(count, 1u) * {}u;", self.scalars.len()),
        ]);
        for (_, value, numeric) in &self.scalars {
            let cast = if *numeric == Numeric::Float { "floatBitsToUint" } else { "uint" };
            lines.push(format!("words[next++] = {cast}({value});"));
        }
        lines.push("}".into());
        lines
    }
}
