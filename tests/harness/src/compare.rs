//! Compares what two runs wrote: floats within a tolerance, and every other byte exactly.

use anyhow::{Result, bail};
use half::f16;
use spvx_tests::{Directives, Scalar};

use crate::job::Outcome;
use crate::reflect::{Cell, Number};
use crate::scene::{Region, Scene};

const DIFFERENCES_SHOWN: usize = 8;

pub fn with_reference(scene: &Scene, actual: &Outcome, reference: &Outcome, tolerance: f64) -> Result<()> {
    for ((region, actual), reference) in scene.regions.iter().zip(actual).zip(reference) {
        if actual.is_empty() && region.is_depth() {
            continue;
        }
        // OpenGL's viewport transform rounds the depth otherwise than Vulkan's.
        let tolerance = if region.is_depth() { tolerance.max(1e-6) } else { tolerance };
        let mut cells = region.cells.clone();
        cells.extend(padding(&region.cells, reference.len()));
        let differences =
            cells.iter().filter_map(|cell| difference(cell, bits(actual, cell), bits(reference, cell), tolerance));
        report(&format!("{} differs from the reference", region.label), &differences.collect::<Vec<_>>())?;
    }
    Ok(())
}

pub fn with_expectations(scene: &Scene, actual: &Outcome, directives: &Directives) -> Result<()> {
    for values in &directives.expectations {
        let actual = &actual[scene.region_at(values.buffer)?];
        let number = if values.scalar == Scalar::F32 { Number::Float } else { Number::Integer };
        let differences = values.words.iter().enumerate().filter_map(|(index, &word)| {
            let cell = Cell { offset: values.offset + 4 * index, size: 4, number };
            difference(&cell, bits(actual, &cell), word.into(), directives.tolerance)
        });
        report(&format!("resource {} differs from @expect", values.buffer), &differences.collect::<Vec<_>>())?;
    }
    Ok(())
}

/// The addresses that the driver fills in do not count.
pub fn is_written(region: &Region, bytes: &[u8]) -> bool {
    let changed = |cell: &Cell| cell.number != Number::Address && bits(bytes, cell) != bits(&region.memory.bytes, cell);
    region.cells.iter().any(changed)
}

/// A cell for each byte that `cells` leave out.
fn padding(cells: &[Cell], size: usize) -> impl Iterator<Item = Cell> {
    let mut covered = vec![false; size];
    for cell in cells {
        covered[cell.offset..][..cell.size].fill(true);
    }
    (0..size).filter(move |&offset| !covered[offset]).map(|offset| Cell { offset, size: 1, number: Number::Integer })
}

fn bits(bytes: &[u8], cell: &Cell) -> u64 {
    bytes[cell.offset..][..cell.size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn difference(cell: &Cell, actual: u64, wanted: u64, tolerance: f64) -> Option<String> {
    let place = format_args!("byte {} (word {})", cell.offset, cell.offset / 4);
    match cell.number {
        _ if actual == wanted => None,
        Number::Undefined | Number::Address => None,
        Number::Integer => Some(format!("{place}: {actual:#x} ({actual}), not {wanted:#x} ({wanted})")),
        Number::Float => {
            let [actual, wanted] = [actual, wanted].map(|bits| match cell.size {
                2 => f16::from_bits(bits as u16).into(),
                4 => f32::from_bits(bits as u32).into(),
                _ => f64::from_bits(bits),
            });
            // A double has about twice the digits, and one that passed through a float must fail.
            let tolerance = if cell.size == 8 { tolerance * tolerance } else { tolerance };
            (!close(actual, wanted, tolerance)).then(|| format!("{place}: {actual:?}, not {wanted:?}"))
        }
    }
}

/// For floats with different bits. The tolerance is relative, but absolute below 1.
fn close(actual: f64, wanted: f64, tolerance: f64) -> bool {
    if wanted.is_finite() {
        (actual - wanted).abs() < tolerance * wanted.abs().max(1.0)
    } else {
        actual.is_nan() && wanted.is_nan()
    }
}

fn report(heading: &str, differences: &[String]) -> Result<()> {
    match differences.len() {
        0 => Ok(()),
        count => bail!("{heading} in {count} places:\n  {}", differences[..count.min(DIFFERENCES_SHOWN)].join("\n  ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differ(actual: f32, wanted: f32, tolerance: f64) -> bool {
        let cell = Cell { offset: 0, size: 4, number: Number::Float };
        difference(&cell, actual.to_bits().into(), wanted.to_bits().into(), tolerance).is_some()
    }

    #[test]
    fn tolerance_covers_rounding_only() {
        assert!(!differ(100.0001, 100.0, 1e-5));
        assert!(differ(100.01, 100.0, 1e-5));
        assert!(differ(f32::NAN, 1.0, 1e-5));
        assert!(differ(f32::MAX, f32::INFINITY, 1e-5));
    }

    #[test]
    fn zero_tolerance_tells_zeros_apart_but_not_nans() {
        assert!(differ(-0.0, 0.0, 0.0));
        assert!(!differ(-f32::NAN, f32::NAN, 0.0));
    }
}
