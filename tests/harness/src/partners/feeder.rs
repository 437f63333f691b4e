//! A vertex or tessellation control shader with all its vertices written into it.

use super::{Dialect, main_function};
use crate::glsl_type::GlslType;
use crate::job::Numeric;
use crate::reflect::{Interface, Location};
use crate::scene::inputs::{fraction, seeded};
use crate::stage::Stage;

pub const FED_VERTICES: u32 = 6;

/// Attribute 0, which holds the number of the vertex. The legacy versions have no built-in for that.
pub const CORNER_ATTRIBUTE: &str = "corner_number";

/// Normalised device coordinates and w, of two triangles that face opposite ways. No pixel centre lies on an edge.
const CORNERS: [[f32; 4]; FED_VERTICES as usize] = [
    [-1.25, -1.125, 0.25, 1.0],
    [1.25, -1.25, 0.5, 2.0],
    [-1.125, 1.375, 0.375, 1.5],
    [1.25, -1.25, 0.5, 2.0],
    [-1.125, 1.375, 0.375, 1.5],
    [1.375, 1.25, 0.75, 1.25],
];

/// They are not whole, so that the spacing shows.
const TESSELLATION_LEVELS: &str = "\
gl_TessLevelOuter[0] = 2.5; gl_TessLevelOuter[1] = 3.0; gl_TessLevelOuter[2] = 1.0; gl_TessLevelOuter[3] = 1.5;
gl_TessLevelInner[0] = 1.75; gl_TessLevelInner[1] = 2.25;";

pub struct Feeder {
    pub stage: Stage,
    pub outputs: Interface,
    /// The stage under test.
    pub consumer: Stage,
}

impl Feeder {
    pub(super) fn lines(&self, dialect: &Dialect) -> Vec<String> {
        let varyings = dialect.feeding(&self.outputs);
        let (mut lines, mut body, vertex, position);
        if self.stage == Stage::Control {
            lines = varyings.declarations(dialect, "out", "[]");
            lines.push("layout(vertices = 4) out;".into());
            body =
                vec!["float corner = float(gl_InvocationID + 2 * gl_PrimitiveID);".into(), TESSELLATION_LEVELS.into()];
            (vertex, position) = ("[gl_InvocationID]", "gl_out[gl_InvocationID].gl_Position");
        } else {
            let layout = if dialect.version.is_none() { "layout(location = 0) " } else { "" };
            lines = varyings.declarations(dialect, "out", "");
            lines.push(format!("{layout}{} vec4 {CORNER_ATTRIBUTE};", dialect.keyword("in", "attribute")));
            body = vec![format!("float corner = {CORNER_ATTRIBUTE}.x;")];
            (vertex, position) = ("", "gl_Position");
        }
        let positions = CORNERS.map(|[x, y, z, w]| {
            // OpenGL's depth range starts at -1, which matters where the depth buffer is compared.
            let z = if dialect.version.is_some() && self.consumer == Stage::Fragment { 2.0 * z - 1.0 } else { z };
            [x, y, z, 1.0].map(|coordinate| format!("{:?}", coordinate * w))
        });
        body.push(format!("{position} = {};", pick("corner", GlslType::vector(Numeric::Float, 4), &positions)));
        for slot in varyings.slots() {
            let selector = if slot.original.qualifiers.patch { "float(gl_PrimitiveID)" } else { "corner" };
            let value = pick(selector, slot.ty, &values(slot.location, &slot.original));
            body.push(format!("{} = {value};", slot.expression(vertex)));
        }
        lines.push(main_function(&body));
        lines
    }
}

/// An expression for the row whose number is `selector`.
fn pick(selector: &str, ty: GlslType, rows: &[[String; 4]]) -> String {
    let value = |row: &[String; 4]| format!("{}({})", ty.name(), row[..ty.rows as usize].join(", "));
    let later = rows.iter().enumerate().skip(1);
    later.fold(value(&rows[0]), |rest, (index, row)| format!("{selector} >= {index}.0 ? {} : {rest}", value(row)))
}

fn values(location: u32, input: &Location) -> Vec<[String; 4]> {
    let mut random = seeded(&format!("varying {location}"));
    let mut number = || match input.numeric {
        Numeric::Float => format!("{:?}", fraction(&mut random)),
        Numeric::Signed => random.i32(-100..100).to_string(),
        Numeric::Unsigned => random.u32(..200).to_string(),
    };
    let rows = CORNERS.map(|_| std::array::from_fn(|_| number()));
    // The APIs take a flat value from different vertices, so all three of a triangle have the same.
    (0..rows.len()).map(|vertex| rows[if input.qualifiers.flat { vertex / 3 * 3 } else { vertex }].clone()).collect()
}
