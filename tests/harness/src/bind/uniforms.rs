//! The values of plain uniforms, which an OpenGL host sets by name.

use anyhow::{Context, Result};
use spvx::PlainUniform;

use crate::glsl_type::GlslType;
use crate::job::{Numeric, Uniform};

pub fn integers(name: &str, words: Vec<u32>) -> Uniform {
    new(name, GlslType::vector(Numeric::Signed, 1), words)
}

pub fn vector(name: &str, values: [f32; 4]) -> Uniform {
    new(name, GlslType::vector(Numeric::Float, 4), values.map(f32::to_bits).into())
}

/// Gathers a former member of a block from the block's bytes.
pub fn member(member: &PlainUniform, block: &[u8]) -> Result<Uniform> {
    let ty: GlslType = member.type_name().parse()?;
    let (column_stride, row_stride) =
        if member.is_row_major() { (4, member.matrix_stride()) } else { (member.matrix_stride(), 4) };
    let mut words = Vec::new();
    for element in 0..member.count() {
        for (column, row) in (0..ty.columns).flat_map(|column| (0..ty.rows).map(move |row| (column, row))) {
            if column >= member.columns() || row >= member.rows() {
                // A legacy version pads a matrix to a square.
                words.push(0);
                continue;
            }
            let offset = member.offset() + element * member.array_stride() + column * column_stride + row * row_stride;
            let word = block.get(offset as usize..).and_then(<[u8]>::first_chunk);
            words.push(u32::from_le_bytes(
                *word.with_context(|| format!("`{}` ends outside its block", member.name()))?,
            ));
        }
    }
    Ok(new(member.name(), ty, words))
}

fn new(name: &str, ty: GlslType, words: Vec<u32>) -> Uniform {
    Uniform {
        name: name.into(),
        setter: ty.uniform_setter(),
        count: words.len() as u32 / (ty.columns * ty.rows),
        words,
    }
}
