//! Does a collector's work where stages link by name, since the oldest of those versions have no geometry shaders.
//!
//! The vertex shader gets a new `main`, which calls the old one and then moves the vertex to a square of the render
//! target that is its own. There a fragment shader shows one of its outputs in each pixel.

use anyhow::{Result, ensure};

use super::collector::{Collector, Value};
use super::{Dialect, main_function};
use crate::compilers::{to_bytes, to_words};
use crate::job::{Numeric, TARGET_SIZE};

const MAIN: &str = "void main()";
const PIXELS: usize = (TARGET_SIZE * TARGET_SIZE) as usize;

pub struct Probe<'scene> {
    pub collector: &'scene Collector,
    /// The vertices in all instances.
    pub squares: u32,
}

impl Probe<'_> {
    /// Attributes whose `x` add up to the number of the vertex's square.
    pub const VERTEX_ATTRIBUTE: &'static str = "probe_vertex";
    pub const INSTANCE_ATTRIBUTE: &'static str = "probe_instance";

    /// The built-in outputs, each with the name of the varying that carries it.
    fn built_ins(&self) -> impl Iterator<Item = (&str, String)> {
        self.collector.values.iter().enumerate().filter_map(|(index, value)| match value {
            Value::BuiltIn { name, .. } => Some((name.as_str(), carrier(index))),
            Value::Varying { .. } => None,
        })
    }

    pub fn vertex_shader(&self, source: &str, dialect: &Dialect) -> Result<String> {
        ensure!(source.contains(MAIN), "the translation has no `{MAIN}`");
        let (vertex, instance) = (Self::VERTEX_ATTRIBUTE, Self::INSTANCE_ATTRIBUTE);
        let precision = if dialect.version.is_some_and(|version| version.es) { "precision highp float;" } else { "" };
        let mut lines = vec![
            source.replace(MAIN, "void probed_main()"),
            format!("{precision} {} vec4 {vertex}, {instance};", dialect.keyword("in", "attribute")),
        ];
        let mut body = vec!["probed_main();".into()];
        for (name, carrier) in self.built_ins() {
            lines.push(format!("{} float {carrier};", dialect.keyword("out", "varying")));
            // A negative distance would cull the point.
            body.push(format!("{carrier} = {name}; {name} = 1.0;"));
        }
        body.push(format!(
            "gl_Position = vec4((2.0 * ({vertex}.x + {instance}.x) + 1.0) / {}.0 - 1.0, 0, 0, 1);",
            self.squares
        ));
        body.push(format!("gl_PointSize = {TARGET_SIZE}.0;"));
        lines.push(main_function(&body));
        Ok(lines.join("\n"))
    }

    /// A pixel holds a float in red. If green is not zero, blue and alpha hold the halves of an integer instead.
    pub fn fragment_shader(&self, dialect: &Dialect) -> Result<String> {
        ensure!(self.collector.values.len() <= PIXELS, "the shader has more than {PIXELS} output components");
        let varyings = dialect.receiving(&self.collector.outputs);
        let mut lines = varyings.declarations(dialect, "in", "");
        lines.extend(self.built_ins().map(|(_, name)| format!("{} float {name};", dialect.keyword("in", "varying"))));
        lines.push(dialect.keyword("out vec4 color;", "#define color gl_FragColor").into());
        let mut body = vec![
            format!("int pixel = int(mod(gl_FragCoord.x, {TARGET_SIZE}.0)) + {TARGET_SIZE} * int(gl_FragCoord.y);"),
            // `gl_FragColor` is `mediump`, so Mesa narrows what it chooses between.
            "vec4 probed = vec4(0);".into(),
        ];
        for (index, value) in self.collector.values.iter().enumerate() {
            let color = match *value {
                Value::BuiltIn { .. } => format!("{}, 0, 0, 0", carrier(index)),
                Value::Varying { location, component, .. } => match varyings.scalar(location, component, "")? {
                    (float, Numeric::Float) => format!("{float}, 0, 0, 0"),
                    (integer, _) => format!("0, 1, uint({integer}) >> 16, uint({integer}) & 65535u"),
                },
            };
            body.push(format!("if (pixel == {index}) probed = vec4({color});"));
        }
        body.push("color = probed;".into());
        lines.push(main_function(&body));
        Ok(dialect.shader(&lines))
    }

    /// Writes to `collected` what the collector would have, given the render `target`.
    pub fn decode(&self, target: &[u8], collected: &mut [u8]) {
        let (channels, side) = (to_words(target), TARGET_SIZE as usize);
        let pixels: &[[u32; 4]] = channels.as_chunks().0;
        let mut words = vec![self.squares];
        for square in 0..self.squares as usize {
            for (index, value) in self.collector.values.iter().enumerate() {
                let pixel = pixels[(index / side * self.squares as usize + square) * side + index % side];
                let [float, is_integer, high, low] = pixel.map(f32::from_bits);
                words.push(match self.collector.numeric(value) {
                    Numeric::Float => float.to_bits(),
                    _ if is_integer != 0.0 => (high as u32) << 16 | low as u32,
                    _ => (float.round() as i32).cast_unsigned(),
                });
            }
        }
        collected[..4 * words.len()].copy_from_slice(&to_bytes(&words));
    }
}

fn carrier(index: usize) -> String {
    format!("probe_{index}")
}
