//! Invocations that pass numbers to each other, in phases that barriers separate.
//!
//! No program has a race: a phase either reads a memory or writes each of its elements at most once. Most accesses go to
//! the element of a distant invocation, so a barrier that is lost changes the result.

use super::{Generator, Kind};

const SHARED: [&str; 3] = ["first", "second", "third"];
const BUFFERS: [&str; 2] = ["exchange", "spare"];

const SHARED_BARRIERS: [&str; 3] =
    ["barrier();", "memoryBarrierShared(); barrier();", "barrier(); memoryBarrierShared();"];
const BUFFER_BARRIERS: [&str; 3] = [
    "memoryBarrierBuffer(); barrier();",
    "groupMemoryBarrier(); note(3); barrier();",
    "memoryBarrierBuffer(); barrier(); memoryBarrierBuffer();",
];

/// What the phases of one program choose from.
struct Means {
    memories: Vec<&'static str>,
    barriers: &'static [&'static str],
}

impl Generator {
    pub(super) fn cooperating_main(&mut self) {
        let count = self.random.usize(1..=3);
        let memories = self.random.choose_multiple(SHARED.into_iter().chain(BUFFERS), count);
        let barriers =
            if memories.iter().any(|memory| BUFFERS.contains(memory)) { &BUFFER_BARRIERS } else { &SHARED_BARRIERS };
        // Some programs have no fence, since that alone changes how the barriers are written.
        let means = Means { memories, barriers: &barriers[..self.random.usize(1..=barriers.len())] };

        self.line("void helper() {");
        self.phases(&means, 0);
        self.line("}\nvoid main() {\nown = int(gl_LocalInvocationIndex);\ntotal = own;");
        let number = self.declare(Kind::Integer, false);
        self.line(format!("int {number} = own * given.numbers.x;"));
        means.memories.iter().for_each(|memory| self.line(format!("{memory}[own] = {number};")));
        self.line(means.barriers[0]);
        (0..2).for_each(|_| self.phases(&means, 2));
        means.memories.iter().for_each(|memory| self.line(format!("note({memory}[63 - own]);")));
        self.line("results[own] = total;\n}");
    }

    fn phases(&mut self, means: &Means, depth: u32) {
        for _ in 0..self.random.u32(1..=3) {
            let head = match self.random.u32(..if depth == 0 { 1 } else { 10 }) {
                1 => "for (int trip = 0; trip < 2; trip++) {",
                2 => "for (int trip = -1; trip < (given.numbers.$L & 1); trip++) {",
                3 => "if ((given.numbers.$L & 3) != 0) {",
                4 => {
                    self.line("helper();");
                    continue;
                }
                5 => {
                    // Every invocation reads the same element, so all take the branch or none does.
                    let memory = self.choose(&means.memories);
                    self.line(format!("if (({memory}[5] & 3) != 0) {{"));
                    self.line(means.barriers[0]);
                    self.phases(means, depth - 1);
                    self.line("}");
                    self.line(means.barriers[0]);
                    continue;
                }
                _ => {
                    self.phase(means);
                    continue;
                }
            };
            self.emit(head);
            self.phases(means, depth - 1);
            self.line("}");
        }
    }

    fn phase(&mut self, means: &Means) {
        let count = self.choose(&[0, 1, 1, 1, 2]);
        for memory in self.random.choose_multiple(&means.memories, count) {
            // A compiler can tell that the last condition never holds, and then no longer sees the access.
            let condition = self.choose(&["", "", "", "if (own % 3 != 0) ", "if ($B) ", "if (own > 100) "]);
            let element = format!("{memory}[own ^ {}]", self.random.u32(1..64));
            let access = self.choose(&[
                "note(@);",
                "note(@);",
                "note(@);",
                "@ = total ^ $I;",
                "@ = total;",
                "atomicAdd(@, $I);",
            ]);
            let access = access.replace('@', &element);
            self.emit(&format!("{condition}{access}"));
        }
        let barrier = self.choose(means.barriers);
        self.line(barrier);
    }
}
