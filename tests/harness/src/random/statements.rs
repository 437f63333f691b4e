//! Statements, with every kind of jump. Each loop ends within a few trips.

use super::{Generator, Kind};

/// With a loop in the function that they call, and one that finds an element, this is all that shader model 3 has.
const MAX_LOOPS: u32 = 2;

impl Generator {
    pub(super) fn block(&mut self, depth: u32) {
        let outer = self.variables.len();
        (0..self.random.u32(2..=4)).for_each(|_| self.statement(depth));
        self.variables.truncate(outer);
    }

    pub(super) fn declaration(&mut self, kind: Kind) {
        let mut four = || [(); 4].map(|()| self.bounded_integer()).join(", ");
        let (ty, value) = match kind {
            Kind::Vector => ("ivec4", format!("ivec4({})", four())),
            Kind::Array => ("int[4]", format!("int[4]({})", four())),
            Kind::Integer => ("int", self.bounded_integer()),
            Kind::Real => ("float", self.bounded_real()),
        };
        let name = self.declare(kind, false);
        self.line(format!("{ty} {name} = {value};"));
    }

    /// Makes the result depend on all that is in scope.
    pub(super) fn note_variables(&mut self) {
        for variable in self.variables.clone() {
            let name = variable.name;
            self.line(match variable.kind {
                Kind::Integer => format!("note({name});"),
                Kind::Real => format!("note(int({name} * 4.0));"),
                Kind::Vector | Kind::Array => format!("note({name}[0] + {name}[1] - {name}[2] + 2 * {name}[3]);"),
            });
        }
    }

    pub(super) fn emit(&mut self, template: &str) {
        let line = self.fill(template, 2);
        self.line(line);
    }

    fn statement(&mut self, depth: u32) {
        match self.random.u32(..if depth == 0 { 7 } else { 12 }) {
            0 => {
                let kind = self.choose(&[Kind::Integer, Kind::Integer, Kind::Real, Kind::Array]);
                self.declaration(kind);
            }
            1 | 2 => self.assignment(),
            3 => self.call(),
            4 | 5 => self.jump(),
            7 | 8 => self.selection(depth - 1),
            9 | 10 if self.loops < MAX_LOOPS => self.repetition(depth - 1),
            // Mesa, which gives the reference, is wrong about `continue` inside two switches.
            11 if self.switches == 0 => self.switch(depth - 1),
            _ => self.emit("note($I);"),
        }
    }

    fn assignment(&mut self) {
        let assignment = match self.random.u32(..4) {
            0 => self.variable(Kind::Real, false).zip(Some(self.bounded_real())),
            1 => self.element().zip(Some(self.bounded_integer())),
            2 => self.variable(Kind::Array, false).zip(self.variable(Kind::Array, false)),
            _ => self.variable(Kind::Integer, false).zip(Some(self.bounded_integer())),
        };
        self.lines.extend(assignment.map(|(target, value)| format!("{target} = {value};")));
    }

    fn call(&mut self) {
        if let Some(variable) = self.variable(Kind::Integer, false).filter(|_| self.functions > 0 && self.is_in_main) {
            let (function, argument) = (self.random.u32(..self.functions), self.bounded_integer());
            self.line(format!("note(f{function}({argument}, {variable}));"));
        }
    }

    fn jump(&mut self) {
        let leaves = if self.is_in_main { "return".into() } else { format!("return {}", self.bounded_integer()) };
        // An early return from the whole program is rare, since it hides all that follows.
        let returns = (!self.is_in_main || self.random.u32(..4) == 0).then_some(leaves);
        let breaks = (self.loops + self.switches > 0).then(|| "break".into());
        let jumps: Vec<String> =
            [returns, breaks, (self.loops > 0).then(|| "continue".into())].into_iter().flatten().collect();
        if let Some(jump) = self.random.choice(jumps) {
            self.emit("if ($B) {\nnote($I);");
            self.line(format!("{jump};\n}}"));
        }
    }

    fn selection(&mut self, depth: u32) {
        self.emit("if ($B) {");
        self.block(depth);
        if self.random.bool() {
            self.line("} else {");
            self.block(depth);
        }
        self.line("}");
    }

    fn repetition(&mut self, depth: u32) {
        let limit = if self.random.bool() { self.random.u32(1..5).to_string() } else { self.fill("($I & 3)", 1) };
        let outer = self.variables.len();
        let i = self.declare(Kind::Integer, true);
        let (head, tail) = match self.random.u32(..5) {
            0 | 1 => (format!("{{ for (int {i} = 0; {i} < {limit}; {i}++) {{"), "} }".into()),
            2 => (format!("{{ int {i} = 4; while ({i} > {limit}) {{ {i}--;"), "} }".into()),
            3 => (format!("{{ int {i} = 0; do {{ {i}++;"), format!("}} while ({i} < {limit}); }}")),
            _ => (format!("{{ for (int {i} = 0; ; {i}++) {{ note({i}); if ({i} >= {limit}) break;"), "} }".into()),
        };
        self.line(head);
        self.loops += 1;
        self.block(depth);
        self.loops -= 1;
        self.line(tail);
        self.variables.truncate(outer);
    }

    fn switch(&mut self, depth: u32) {
        self.emit("switch ($I & 3) {");
        self.switches += 1;
        for label in ["case 0: {", "case 1: case 5: {", "default: {"] {
            self.line(label);
            self.block(depth);
            let falls_through = self.random.u32(..4) == 0;
            self.line(if falls_through { "}" } else { "break;\n}" });
        }
        self.switches -= 1;
        self.line("}");
    }
}
