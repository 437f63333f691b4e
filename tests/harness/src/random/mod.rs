//! Seeded random programs, which go through the same checks as the test shaders, before and after `spirv-opt`.
//!
//! Every result is exact, so any difference is a fault. A fragment program keeps its integers small and its floats on
//! quarters, which the oldest targets can hold. A compute program lets its integers wrap. So does a third, which also has
//! 64-bit integers, a storage buffer and a buffer address, and is a fragment shader so that WebGL 2 can run it. In a
//! fourth, the invocations of a workgroup work together.

mod expressions;
mod phases;
mod statements;

use std::fs;
use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use spvx_tests::{Shader, repository_root};

use crate::modules;

/// Those of an ordinary test run.
pub const USUAL_SEEDS: Range<u64> = 0..2;

const FRAGMENT_HEAD: &str = "\
// @targets vulkan glsl110 glsl120 glsl330 glsl450 essl100 essl300 hlsl30 hlsl60
// @with bytecode hlsl40 hlsl50:
// @flags: --allow nan-test
// @skip webgl1 webgl2: Chromium's software driver takes minutes to compile a program of this size
// @integers -9 9
// @tolerance 0
// @optimize
#version 450
layout(binding = 0) uniform Given { ivec4 numbers; vec4 reals; } given;
layout(location = 0) out vec4 colour;
int total;
void note(int number) { total = (total * 5 + (number & 255)) % 1021; }
";

const COMPUTE_HEAD: &str = "\
// @targets vulkan glsl430 essl310 hlsl60
// @with bytecode hlsl50:
// @optimize
#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const int SALT = 747796405;
layout(binding = 0) uniform Given { ivec4 numbers; vec4 reals; } given;
layout(binding = 1) buffer Results { ivec4 results[]; };
int total;
void note(int number) { total = total * 31 + number; }
";

const MODERN_HEAD: &str = "\
// @targets vulkan glsl330 glsl410 glsl450 essl300 essl310 hlsl50 hlsl60
// @with three-buffers glsl330 essl310: --addressed-buffers 3
// @skip webgl2: Chromium's software driver takes minutes to compile a program of this size
// @tolerance 0
#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(constant_id = 0) const int SALT = 747796405;
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Words { int lead; ivec3 rest[4]; };
layout(binding = 0) uniform Given { ivec4 numbers; vec4 reals; Words words; } given;
struct Row { int number; ivec3 vector; i64vec2 wide; };
layout(binding = 1) readonly buffer Table { int lead; Row rows[]; } table;
layout(location = 0) out ivec4 colour;
int total;
void note(int number) { total = total * 31 + number; }
";

const WORKGROUP_HEAD: &str = "\
// @targets vulkan glsl430 essl310 hlsl60
// @with bytecode hlsl50:
// @optimize
#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const int SALT = 747796405;
layout(binding = 0) uniform Given { ivec4 numbers; vec4 reals; } given;
layout(binding = 1) buffer Results { int results[]; };
layout(binding = 2) coherent buffer Exchange { int exchange[]; };
layout(binding = 3) coherent buffer Spare { int spare[]; };
shared int first[64], second[64], third[64];
int total, own;
void note(int number) { total = total * 31 + number; }
";

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Fragment,
    Compute,
    Modern,
    Workgroup,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Real,
    /// Four integers in a vector, or in an array.
    Vector,
    Array,
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Kind,
    /// A loop's counter is not assigned, so that the loop ends.
    is_counter: bool,
}

struct Generator {
    random: Rng,
    style: Style,
    lines: Vec<String>,
    variables: Vec<Variable>,
    names: u32,
    /// How many of the functions `f0`, `f1` and so on are complete.
    functions: u32,
    is_in_main: bool,
    /// How many loops and how many switches are open.
    loops: u32,
    switches: u32,
}

/// Writes the four programs of each seed, and their modules, to `target/random`.
pub fn shaders(seeds: Range<u64>) -> Result<Vec<Shader>> {
    let folder = repository_root().join("target/random");
    fs::create_dir_all(&folder)?;
    let shader = |(seed, style): (u64, Style)| {
        let path = folder
            .join(format!("seed-{seed}{}", [".frag", ".comp", "-modern.frag", "-workgroup.comp"][style as usize]));
        fs::write(&path, program(seed, style))?;
        let shader = Shader::read(&path)?;
        modules::rebuild(&shader).map(|()| shader)
    };
    seeds
        .flat_map(|seed| [Style::Fragment, Style::Compute, Style::Modern, Style::Workgroup].map(|style| (seed, style)))
        .map(shader)
        .collect()
}

fn program(seed: u64, style: Style) -> String {
    let (random, lines, variables) =
        (Rng::with_seed(2 * seed + u64::from(style == Style::Compute)), Vec::new(), Vec::new());
    let mut generator =
        Generator { random, style, lines, variables, names: 0, functions: 0, is_in_main: false, loops: 0, switches: 0 };
    match style {
        Style::Fragment => generator.independent_main("ivec2(gl_FragCoord.xy)", "colour = vec4"),
        Style::Modern => generator.independent_main("ivec2(gl_FragCoord.xy)", "colour = ivec4"),
        Style::Compute => generator.independent_main(
            "ivec2(gl_LocalInvocationIndex, given.numbers.w)",
            "results[gl_LocalInvocationIndex] = ivec4",
        ),
        Style::Workgroup => generator.cooperating_main(),
    }
    format!(
        "{}{}\n",
        [FRAGMENT_HEAD, COMPUTE_HEAD, MODERN_HEAD, WORKGROUP_HEAD][style as usize],
        generator.lines.join("\n")
    )
}

impl Generator {
    fn wraps(&self) -> bool {
        self.style != Style::Fragment
    }

    fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }

    fn declare(&mut self, kind: Kind, is_counter: bool) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.variables.push(Variable { name: name.clone(), kind, is_counter });
        name
    }

    fn function(&mut self) {
        let [first, second] = [(); 2].map(|()| self.declare(Kind::Integer, false));
        self.line(format!("int f{}(int {first}, inout int {second}) {{", self.functions));
        self.block(1);
        let result = self.bounded_integer();
        self.line(format!("return {result};\n}}"));
        self.variables.clear();
        self.functions += 1;
    }

    /// Each invocation computes from its `place`, and assigns its result through `output`.
    fn independent_main(&mut self, place: &str, output: &str) {
        (0..self.random.u32(1..=2)).for_each(|_| self.function());
        self.is_in_main = true;
        let [x, y] = [(); 2].map(|()| self.declare(Kind::Integer, false));

        self.line(format!("void run(int {x}, int {y}) {{"));
        [Kind::Real, Kind::Vector, Kind::Array].into_iter().for_each(|kind| self.declaration(kind));
        (0..2).for_each(|_| self.block(3));
        self.note_variables();
        self.line(format!("}}\nvoid main() {{\ntotal = 1;\nivec2 place = {place};\nrun(place.x, place.y);"));
        self.line(format!("{output}(total, place, 1);\n}}"));
    }
}

#[test]
fn a_seed_always_gives_its_own_program() {
    assert_eq!(program(7, Style::Fragment), program(7, Style::Fragment));
    assert_ne!(program(7, Style::Fragment), program(8, Style::Fragment));
}
