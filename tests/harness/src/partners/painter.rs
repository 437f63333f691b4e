//! A fragment shader that shows every output of a geometry or mesh shader in a render target of its own.

use anyhow::Result;

use super::{Dialect, main_function};
use crate::glsl_type::GlslType;
use crate::job::Numeric;
use crate::reflect::{Interface, Location, Qualifiers};

pub struct Painter {
    inputs: Interface,
    shows_primitive_id: bool,
}

impl Painter {
    pub fn new(inputs: Interface, shows_primitive_id: bool) -> Self {
        Self { inputs, shows_primitive_id }
    }

    /// One for the built-ins, then one for each location.
    pub fn targets(&self) -> Interface {
        let built_ins = Location { numeric: Numeric::Float, components: [true; 4], qualifiers: Qualifiers::default() };
        (0..).zip([built_ins].into_iter().chain(self.inputs.values().copied())).collect()
    }

    pub(super) fn lines(&self, dialect: &Dialect) -> Result<Vec<String>> {
        let varyings = dialect.receiving(&self.inputs);
        let mut lines = varyings.declarations(dialect, "in", "");
        if self.inputs.values().any(|input| input.qualifiers.per_primitive) {
            lines.insert(0, "#extension GL_EXT_mesh_shader : require".into());
        }
        for (target, output) in self.targets() {
            let ty = GlslType::vector(output.numeric, 4).name();
            lines.push(format!("layout(location = {target}) out {ty} target{target};"));
        }
        let id = if self.shows_primitive_id { "gl_PrimitiveID" } else { "0" };
        let mut body = vec![format!("target0 = vec4(gl_FrontFacing, gl_FragCoord.w, {id}, 1);")];
        for (target, (&location, input)) in (1..).zip(&self.inputs) {
            for component in (0..4).filter(|&component| input.components[component]) {
                body.push(format!("target{target}[{component}] = {};", varyings.scalar(location, component, "")?.0));
            }
        }
        lines.push(main_function(&body));
        Ok(lines)
    }
}
