//! Reads FXC's bytecode for shader model 3, and writes it out as Vulkan GLSL, one statement for each instruction. No tool
//! that the tests can install runs that model.

mod constants;
mod instructions;

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};

pub use self::constants::{Constant, RegisterSet};
use self::instructions::{Instruction, Operand, Register, opcode};
use crate::glsl_type::GlslType;
use crate::job::Numeric;
use crate::reflect::Interface;

const POSITION: u32 = 0;
const POINT_SIZE: u32 = 4;
const TEXTURE_COORDINATE: u32 = 5;

const REGISTERS: &str = "\
vec4 r[32], c[256], v[16], o[12], oC[4], misc[2], oDepth;
ivec4 a, i[16];
bool b[16];
";

pub struct Bytecode {
    is_vertex: bool,
    instructions: Vec<Instruction>,
    pub constants: Vec<Constant>,
}

/// What the host and the neighbouring stages give a shader.
pub struct Surroundings<'a> {
    pub inputs: &'a Interface,
    pub outputs: &'a Interface,
    /// By location, the expression for an attribute that stands for a built-in.
    pub builtins: BTreeMap<u32, String>,
    /// Statements that fill the constant registers.
    pub constants: Vec<String>,
    /// The samplers that compare.
    pub shadows: Vec<u32>,
}

/// The parts of the GLSL.
#[derive(Default)]
struct Text {
    interpolates: bool,
    declarations: String,
    before: String,
    body: String,
    after: String,
}

impl Bytecode {
    pub fn new(words: &[u32]) -> Result<Self> {
        let (instructions, comments) = instructions::decode(&words[1..])?;
        let table = comments.into_iter().find_map(|comment| comment.strip_prefix(&[u32::from_le_bytes(*b"CTAB")]));
        let constants = table.map_or(Ok(Vec::new()), constants::read)?;
        Ok(Self { is_vertex: words[0] >> 16 == 0xFFFE, instructions, constants })
    }

    /// The slot of each sampler that it declares, which is also its binding in set 0.
    pub fn samplers(&self) -> impl Iterator<Item = u32> {
        self.declared().filter(|(_, operand)| operand.register == Register::Sampler).map(|(_, operand)| operand.number)
    }

    fn declared(&self) -> impl Iterator<Item = (u32, &Operand)> {
        let declarations = self.instructions.iter().filter(|instruction| instruction.opcode == opcode::DECLARE);
        declarations.map(|declaration| (declaration.literals[0], &declaration.operands[0]))
    }

    pub fn to_glsl(&self, surroundings: &Surroundings<'_>) -> Result<String> {
        let mut text =
            Text { interpolates: !self.is_vertex, before: surroundings.constants.join("\n"), ..Text::default() };
        for (usage, operand) in self.declared() {
            self.declare(usage, operand, surroundings, &mut text)?;
        }
        let written = self.instructions.iter().filter_map(|instruction| instruction.operands.first());
        let targets: BTreeMap<_, _> = written.map(|operand| ((operand.register, operand.number), operand)).collect();
        for (&(register, number), operand) in &targets {
            match register {
                Register::Colour => text.port("out", number, surroundings.outputs, &operand.name())?,
                Register::Depth => text.after += "gl_FragDepth = oDepth.x;\n",
                _ => {}
            }
        }
        for instruction in &self.instructions {
            let sampler = instruction.operands.get(2).filter(|operand| operand.register == Register::Sampler);
            let lanes = sampler.map(|sampler| self.coordinate_lanes(sampler.number));
            let compares = sampler.is_some_and(|sampler| surroundings.shadows.contains(&sampler.number));
            writeln!(text.body, "{}", instruction.statement(lanes.unwrap_or_default(), compares)?)?;
        }
        let Text { declarations, before, body, after, .. } = text;
        Ok(format!("#version 460\n{declarations}precise {REGISTERS}void main() {{\n{before}\n{body}{after}}}\n"))
    }

    fn sampler_kind(&self, slot: u32) -> u32 {
        let declaration = self.declared().find(|(_, own)| (own.register, own.number) == (Register::Sampler, slot));
        declaration.map_or(0, |(usage, _)| usage >> 27 & 15)
    }

    fn coordinate_lanes(&self, slot: u32) -> &'static str {
        if self.sampler_kind(slot) == 2 { "xy" } else { "xyz" }
    }

    fn declare(&self, usage: u32, operand: &Operand, surroundings: &Surroundings<'_>, text: &mut Text) -> Result<()> {
        let (name, location) = (operand.name(), usage >> 16 & 15);
        match (operand.register, usage & 31) {
            (Register::Sampler, _) => {
                let shape = ["2D", "Cube", "3D"].get(self.sampler_kind(operand.number) as usize - 2);
                let shadow = if surroundings.shadows.contains(&operand.number) { "Shadow" } else { "" };
                let (slot, shape) = (operand.number, shape.context("an unknown kind of sampler")?);
                writeln!(text.declarations, "layout(binding = {slot}) uniform sampler{shape}{shadow} {name};")?;
            }
            (Register::Special, _) if operand.number == 0 => {
                text.before += "misc[0] = vec4(gl_FragCoord.xy - 0.5, 0, 0);\n"
            }
            (Register::Special, _) => text.before += "misc[1] = vec4(gl_FrontFacing ? 1 : -1);\n",
            (Register::Input, _) if self.is_vertex && surroundings.builtins.contains_key(&location) => {
                writeln!(text.before, "{name} = vec4({});", surroundings.builtins[&location])?;
            }
            (Register::Input, TEXTURE_COORDINATE) => text.port("in", location, surroundings.inputs, &name)?,
            (Register::Output, TEXTURE_COORDINATE) => text.port("out", location, surroundings.outputs, &name)?,
            (Register::Output, POSITION) => writeln!(text.after, "gl_Position = {name};")?,
            (Register::Output, POINT_SIZE) => writeln!(text.after, "gl_PointSize = {name}.x;")?,
            (_, usage) => bail!("the harness cannot connect {name}, whose usage is {usage}"),
        }
        Ok(())
    }
}

impl Text {
    /// Registers hold floats, whatever the stage next door has at the location.
    fn port(&mut self, direction: &str, location: u32, interface: &Interface, register: &str) -> Result<()> {
        let Some(own) = interface.get(&location) else { return Ok(()) };
        let (ty, name) = (GlslType::vector(own.numeric, 4).name(), format!("{direction}_{location}"));
        let flat = if self.interpolates && direction == "in" && own.numeric != Numeric::Float { "flat " } else { "" };
        writeln!(self.declarations, "layout(location = {location}) {flat}{direction} {ty} {name};")?;
        match direction {
            "in" => writeln!(self.before, "{register} = vec4({name});")?,
            _ => writeln!(self.after, "{name} = {ty}({register});")?,
        }
        Ok(())
    }
}
