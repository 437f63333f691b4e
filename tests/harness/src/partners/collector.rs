//! A geometry or tessellation evaluation shader that stores every output of the stage before it.

use anyhow::Result;

use super::{COLLECTED_BINDING, Dialect, SET, main_function};
use crate::job::{Numeric, Topology};
use crate::reflect::{Distances, Interface};
use crate::scene::Region;
use crate::scene::inputs::words;
use crate::stage::Stage;

/// The most primitives that a draw makes.
const CAPACITY: usize = 64;

pub struct Collector {
    pub(super) outputs: Interface,
    topology: Topology,
    distances: Distances,
    /// What is stored for each primitive, in order.
    pub(super) values: Vec<Value>,
}

pub enum Value {
    /// A built-in float. One of a vertex is a member of `gl_in`.
    BuiltIn {
        vertex: Option<u32>,
        name: String,
    },
    Varying {
        vertex: u32,
        location: u32,
        component: usize,
    },
}

fn built_ins(vertex: Option<u32>, name: &str, count: u32) -> impl Iterator<Item = Value> {
    (0..count).map(move |index| Value::BuiltIn { vertex, name: format!("gl_{name}[{index}]") })
}

impl Collector {
    pub fn of_primitives(outputs: Interface, topology: Topology, distances: Distances) -> Self {
        Self::new(outputs, topology, distances, input_primitive(topology).1)
    }

    pub fn of_patches(outputs: Interface, vertices: u32) -> Self {
        let mut collector = Self::new(outputs, Topology::Patches, Distances { clip: 0, cull: 0 }, vertices);
        collector.values.extend(built_ins(None, "TessLevelOuter", 4).chain(built_ins(None, "TessLevelInner", 2)));
        collector
    }

    fn new(outputs: Interface, topology: Topology, distances: Distances, vertices: u32) -> Self {
        let mut values = Vec::new();
        for vertex in 0..vertices {
            for (name, count) in [("Position", 4), ("ClipDistance", distances.clip), ("CullDistance", distances.cull)] {
                values.extend(built_ins(Some(vertex), name, count));
            }
            for (&location, output) in outputs.iter().filter(|(_, output)| vertex == 0 || !output.qualifiers.patch) {
                let used = (0..4).filter(|&component| output.components[component]);
                values.extend(used.map(|component| Value::Varying { vertex, location, component }));
            }
        }
        Self { outputs, topology, distances, values }
    }

    pub(super) fn stage(&self) -> Stage {
        if self.topology == Topology::Patches { Stage::Evaluation } else { Stage::Geometry }
    }

    pub(super) fn numeric(&self, value: &Value) -> Numeric {
        match value {
            Value::BuiltIn { .. } => Numeric::Float,
            Value::Varying { location, .. } => self.outputs[location].numeric,
        }
    }

    pub fn region(&self) -> Region {
        let label = |value: &Value| match value {
            Value::BuiltIn { name, .. } => name.clone(),
            Value::Varying { location, component, .. } => format!("{location}[{component}]"),
        };
        let labels: Vec<_> = self.values.iter().map(label).collect();
        let cells = words(1 + CAPACITY * labels.len(), |word| {
            word.checked_sub(1).map_or(Numeric::Unsigned, |word| self.numeric(&self.values[word % labels.len()])).into()
        });
        Region::zeroed(
            format!("the output (a count, then {} words a primitive: {})", labels.len(), labels.join(" ")),
            cells,
        )
    }

    pub(super) fn lines(&self, dialect: &Dialect) -> Result<Vec<String>> {
        let varyings = dialect.receiving(&self.outputs);
        let mut lines = varyings.declarations(dialect, "in", "[]");
        let set = if dialect.version.is_none() { format!("set = {SET}, ") } else { String::new() };
        lines.push(format!(
            "layout({set}binding = {COLLECTED_BINDING}, std430) buffer Collected {{ uint count, words[]; }};"
        ));
        let (primitive, _) = input_primitive(self.topology);
        lines.push(format!("layout({primitive}) in;"));
        let index = if self.stage() == Stage::Geometry {
            lines.push("layout(points, max_vertices = 1) out;".into());
            lines.extend((!dialect.links_by_name()).then(|| self.input_block()));
            "atomicAdd(count, 1u)"
        } else {
            // It runs several times for each patch.
            "uint(gl_PrimitiveID)"
        };
        let mut body = vec![format!("uint next = {index} * {}u;", self.values.len())];
        for value in &self.values {
            let expression = match *value {
                Value::BuiltIn { vertex: Some(vertex), ref name } => format!("gl_in[{vertex}].{name}"),
                Value::BuiltIn { vertex: None, ref name } => name.clone(),
                Value::Varying { vertex, location, component } => {
                    varyings.scalar(location, component, &format!("[{vertex}]"))?.0
                }
            };
            let cast = if self.numeric(value) == Numeric::Float { "floatBitsToUint" } else { "uint" };
            body.push(format!("words[next++] = {cast}({expression});"));
        }
        lines.push(main_function(&body));
        Ok(lines)
    }

    /// A program of one stage cannot learn the lengths of the distance arrays from its neighbour.
    fn input_block(&self) -> String {
        let arrays = [("Clip", self.distances.clip), ("Cull", self.distances.cull)];
        let used = arrays.iter().filter(|(_, count)| *count > 0);
        let members: String = used.map(|(name, count)| format!(" float gl_{name}Distance[{count}];")).collect();
        format!("in gl_PerVertex {{ vec4 gl_Position;{members} }} gl_in[];")
    }
}

/// The layout qualifier with which a collector takes these, and the vertices in one unless it is a patch.
fn input_primitive(topology: Topology) -> (&'static str, u32) {
    match topology {
        Topology::Points => ("points", 1),
        Topology::Lines | Topology::LinesAdjacency => ("lines", 2),
        Topology::Triangles | Topology::TrianglesAdjacency => ("triangles", 3),
        Topology::Patches => ("quads, point_mode", 0),
    }
}
