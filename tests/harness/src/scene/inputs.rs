//! Fills memory with numbers that look random, are the same in every run, and suit their type.

use std::ops::RangeInclusive;

use fastrand::Rng;
use half::f16;

use super::Region;
use crate::job::{Format, Memory, Numeric, View};
use crate::reflect::{Cell, Number};

impl Region {
    /// Padding gets random bytes too, so that a read from it shows.
    pub(super) fn random(label: String, view: View, size: usize, cells: Vec<Cell>) -> Self {
        let mut random = seeded(&label);
        let mut bytes = vec![0; size];
        random.fill(&mut bytes);
        let mut region = Self { label, memory: Memory { bytes, view }, cells };
        let is_depth = region.is_depth();
        for cell in &region.cells {
            let bits = match (cell.number, cell.size) {
                _ if is_depth => fraction(&mut random).to_bits().into(),
                (Number::Integer, size) => integer(&mut random, size),
                (_, 2) => f16::from_f32(short_float(&mut random)).to_bits().into(),
                (_, 4) => short_float(&mut random).to_bits().into(),
                _ => (random.f64() * 8.0 - 4.0).to_bits(),
            };
            store(&mut region.memory.bytes, cell, bits);
        }
        region
    }

    pub fn zeroed(label: String, cells: Vec<Cell>) -> Self {
        Self { label, memory: Memory { bytes: vec![0; 4 * cells.len()], view: View::Buffer }, cells }
    }

    pub(super) fn limit_integers(&mut self, range: &RangeInclusive<i64>) {
        let mut random = seeded(&self.label);
        for cell in self.cells.iter().filter(|cell| cell.number == Number::Integer) {
            store(&mut self.memory.bytes, cell, random.i64(range.clone()).cast_unsigned());
        }
    }

    pub fn is_depth(&self) -> bool {
        matches!(self.memory.view, View::Image(image) if image.format == Format::Depth32)
    }

    pub(super) fn random_texels(label: String, view: View, size: usize, format: Format) -> Self {
        let number = match format {
            Format::Rgba32(numeric) | Format::R32(numeric) => numeric.into(),
            Format::Rg32Float | Format::Depth32 => Number::Float,
            Format::Rgba8Unorm | Format::Rgba8Snorm => Number::Integer,
        };
        Self::random(label, view, size, words(size / 4, |_| number))
    }
}

impl From<Numeric> for Number {
    fn from(numeric: Numeric) -> Self {
        if numeric == Numeric::Float { Self::Float } else { Self::Integer }
    }
}

fn store(bytes: &mut [u8], cell: &Cell, bits: u64) {
    bytes[cell.offset..][..cell.size].copy_from_slice(&bits.to_le_bytes()[..cell.size]);
}

/// `count` adjacent 32-bit cells.
pub fn words(count: usize, number: impl Fn(usize) -> Number) -> Vec<Cell> {
    (0..count).map(|index| Cell { offset: 4 * index, size: 4, number: number(index) }).collect()
}

pub fn seeded(label: &str) -> Rng {
    Rng::with_seed(label.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(131).wrapping_add(byte.into())))
}

/// Between 0.05 and 0.95.
pub fn fraction(random: &mut Rng) -> f32 {
    0.05 + 0.9 * random.f32()
}

/// A multiple of 1/64 within ±4, and never zero. Sums and products of a few are exact, in any order.
fn short_float(random: &mut Rng) -> f32 {
    f32::from(random.u8(1..)) / if random.bool() { 64.0 } else { -64.0 }
}

/// One in five lies at an end of the signed or the unsigned range.
fn integer(random: &mut Rng, size: usize) -> u64 {
    let sign_bit = 1 << (8 * size - 1);
    let edges = [0, 1, u64::MAX, sign_bit, sign_bit - 1];
    edges.get(random.usize(..5 * edges.len())).copied().unwrap_or_else(|| random.u64(..))
}
