//! Writes the stages around the one under test, in the language and version of its translation.

mod collector;
mod dialect;
mod feeder;
mod painter;
mod probe;
mod stock;
mod varying;

use anyhow::Result;

pub use collector::Collector;
pub use dialect::Dialect;
pub use feeder::{CORNER_ATTRIBUTE, FED_VERTICES, Feeder};
pub use painter::Painter;
pub use probe::Probe;
pub use stock::{SCENE_BINDING, after_task, ray_region, ray_stages, task_region};

use crate::stage::Stage;

/// Where partners find the buffer that they store to: out of the way of every test's own resources.
pub const SET: u32 = 7;
pub const COLLECTED_BINDING: u32 = 31;

pub enum Partner {
    Feeder(Feeder),
    Collector(Collector),
    Painter(Painter),
    /// Vulkan GLSL that suits every test of the neighbouring stage.
    Stock(Stage, &'static str),
}

impl Partner {
    pub fn source(&self, dialect: &Dialect) -> Result<(Stage, String)> {
        let (stage, lines) = match self {
            Self::Feeder(feeder) => (feeder.stage, feeder.lines(dialect)),
            Self::Collector(collector) => (collector.stage(), collector.lines(dialect)?),
            Self::Painter(painter) => (Stage::Fragment, painter.lines(dialect)?),
            &Self::Stock(stage, source) => return Ok((stage, source.into())),
        };
        Ok((stage, dialect.shader(&lines)))
    }
}

fn main_function(statements: &[String]) -> String {
    format!("void main() {{\n{}\n}}", statements.join("\n"))
}
