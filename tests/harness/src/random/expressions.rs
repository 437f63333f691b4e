//! Expressions that are defined for all the values that their operands can have.

use super::{Generator, Kind, Style};

const EDGES: [&str; 6] = ["2147483647", "(-2147483647 - 1)", "65536", "1103515245", "SALT", "(SALT * 3)"];

/// Integers that come from a storage buffer, through an address, or from 64 bits.
const MODERN: [&str; 9] = [
    "table.rows[$I & 31].number",
    "table.rows[$I & 31].vector[$I & 1]",
    "given.words.rest[$I & 3].z",
    "(given.words + ($I & 1)).lead",
    "Words(uint64_t(given.words) + 4ul * uint64_t($I & 15)).lead",
    "int($W)",
    "int($W >> ($I & 63))",
    "int(uint64_t($W) >> 32)",
    "($W < $W ? $I : int(uint64_t($W) >= uint64_t($W)))",
];

const WIDE: [&str; 9] = [
    "($W + $W)",
    "($W - $W)",
    "($W * $W)",
    "($W << ($I & 63))",
    "($W ^ ~$W)",
    "max($W, -$W)",
    "($W / (($W & 0xFFFFFFFFFFl) + 1l))",
    "int64_t(uint64_t($W) % (uint64_t($W) | 1ul))",
    "int64_t(float($W >> 2) * 0.75)",
];

impl Generator {
    pub(super) fn choose<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())].clone()
    }

    pub(super) fn variable(&mut self, kind: Kind, may_be_counter: bool) -> Option<String> {
        let fits =
            self.variables.iter().filter(|variable| variable.kind == kind && (may_be_counter || !variable.is_counter));
        let names: Vec<_> = fits.map(|variable| variable.name.clone()).collect();
        self.random.choice(names)
    }

    /// Fills a template: `I` is an integer, `W` a 64-bit one, `R` a float and `B` a condition, each new, and `L` is a
    /// lane.
    pub(super) fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut text = String::new();
        for (index, piece) in template.split('$').enumerate() {
            let (hole, rest) = piece.split_at(usize::from(index > 0));
            text += &match hole {
                "I" => self.integer(depth),
                "W" => self.wide(depth),
                "R" => self.real(depth),
                "B" => self.condition(depth),
                "L" => self.choose(&["x", "y", "z", "w"]).into(),
                _ => String::new(),
            };
            text += rest;
        }
        text
    }

    /// What may be stored. Where integers do not wrap, a product of several such still fits in a float.
    pub(super) fn bounded_integer(&mut self) -> String {
        let template = if self.wraps() { "$I" } else { self.choose(&["clamp($I, -50, 50)", "(($I & 63) - 31)"]) };
        self.fill(template, 2)
    }

    pub(super) fn bounded_real(&mut self) -> String {
        self.fill("clamp(floor($R * 4.0) * 0.25, -16.0, 16.0)", 2)
    }

    /// An integer in a vector or an array.
    pub(super) fn element(&mut self) -> Option<String> {
        let kind = self.choose(&[Kind::Vector, Kind::Array]);
        let index = if self.random.bool() { self.random.u32(..4).to_string() } else { self.fill("$I & 3", 0) };
        Some(format!("{}[{index}]", self.variable(kind, false)?))
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(..5) == 0 {
            let leaf = match self.random.u32(..8) {
                0 => Some(self.fill("clamp(given.numbers.$L, -9, 9)", 0)),
                1 if self.wraps() => Some(self.choose(&EDGES).into()),
                2 if depth > 0 => self.element(),
                3 => None,
                _ => self.variable(Kind::Integer, true),
            };
            return leaf.unwrap_or_else(|| format!("({})", self.random.i32(-9..10)));
        }
        let mut templates = vec![
            "($I + $I)",
            "($I - $I)",
            "($I * clamp($I, -9, 9))",
            "(($I & 1023) / (($I & 7) + 1))",
            "(($I & 1023) % (($I & 15) + 1))",
            "($I & $I)",
            "($I | $I)",
            "($I ^ $I)",
            "($I >> ($I & 3))",
            "($I << ($I & 3))",
            "min($I, $I)",
            "max($I, $I)",
            "(~$I)",
            "($B ? $I : $I)",
            "int($R)",
            "int(uint($I) % 7u)",
            "int(min(uint($I), 40u))",
        ];
        templates.extend(
            ["($I * $I)", "(-$I)", "int(uint($I) >> ($I & 31))", "($I / (($I & 255) + 1))"]
                .iter()
                .filter(|_| self.wraps()),
        );
        if self.style == Style::Modern && self.random.u32(..3) == 0 {
            templates = MODERN.into();
        }
        let template = self.choose(&templates);
        self.fill(template, depth - 1)
    }

    fn wide(&mut self, depth: u32) -> String {
        let leaves = ["int64_t($I)", "table.rows[$I & 31].wide[$I & 1]", "(int64_t($I) * 2685821657736338717l)"];
        let template = if depth == 0 { self.choose(&leaves) } else { self.choose(&WIDE) };
        self.fill(template, depth.saturating_sub(1))
    }

    fn real(&mut self, depth: u32) -> String {
        if depth == 0 {
            let leaf = self.variable(Kind::Real, true).filter(|_| self.random.bool());
            return leaf.unwrap_or_else(|| self.fill("clamp(floor(given.reals.$L * 4.0) * 0.25, -4.0, 4.0)", 0));
        }
        let templates =
            ["($R + $R)", "($R - 1.25)", "($R * 0.5)", "min($R, $R)", "ceil($R)", "($B ? $R : $R)", "float($I & 15)"];
        let template = self.choose(&templates);
        self.fill(template, depth - 1)
    }

    fn condition(&mut self, depth: u32) -> String {
        let test = self.choose(&["<", "<=", ">", ">=", "==", "!="]);
        let template = match self.random.u32(..if depth == 0 { 4 } else { 8 }) {
            0 | 1 => format!("($I {test} $I)"),
            2 => format!("($R {test} $R)"),
            3 => format!("(uint($I) {test} uint($I))"),
            4 => "($B && $B)".into(),
            5 => "($B || $B)".into(),
            6 => "(!$B)".into(),
            _ => {
                let ([left, right], other) = ([(); 2].map(|()| self.integer(0)), self.choose(&["<", "<=", ">", ">="]));
                format!("({left} {test} {right} {} {right} {other} {left})", self.choose(&["&&", "||"]))
            }
        };
        self.fill(&template, depth.saturating_sub(1))
    }
}
