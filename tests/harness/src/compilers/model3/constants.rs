//! The constant table, which says in which registers FXC has put each uniform.

use std::ffi::CStr;

use anyhow::{Context, Result};

use crate::compilers::to_bytes;

const MATRIX_BY_ROWS: u32 = 2;
const MATRIX_BY_COLUMNS: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum RegisterSet {
    Boolean,
    Integer,
    Float,
}

/// A scalar, a vector or a matrix, or an array of them.
pub struct Constant {
    /// With the members and the indices that lead to it.
    pub name: String,
    pub set: RegisterSet,
    /// FXC leaves out those at the end that are not used.
    pub registers: std::ops::Range<u32>,
    pub registers_per_element: u32,
    /// Whether a register holds a column of the HLSL matrix, and not a row.
    pub is_by_columns: bool,
}

struct Table(Vec<u8>);

pub(super) fn read(words: &[u32]) -> Result<Vec<Constant>> {
    let (table, mut constants) = (Table(to_bytes(words)), Vec::new());
    for entry in (0..table.word(12)).map(|index| table.word(16) + 20 * index) {
        let sets = [RegisterSet::Boolean, RegisterSet::Integer, RegisterSet::Float];
        let Some(&set) = sets.get(table.half(entry + 4) as usize) else { continue };
        let (mut next, count) = (table.half(entry + 6), table.half(entry + 8));
        let (name, end) = (table.text(table.word(entry))?, next + count);
        table.add(&mut constants, name, table.word(entry + 12), set, &mut next, end)?;
    }
    Ok(constants)
}

impl Table {
    fn half(&self, at: u32) -> u32 {
        u32::from(self.0[at as usize]) | u32::from(self.0[at as usize + 1]) << 8
    }

    fn word(&self, at: u32) -> u32 {
        self.half(at) | self.half(at + 2) << 16
    }

    fn text(&self, at: u32) -> Result<String> {
        Ok(CStr::from_bytes_until_nul(&self.0[at as usize..]).context("a name has no end")?.to_str()?.into())
    }

    /// `ty` is where the type is described, and `next` the register that it starts in.
    fn add(
        &self,
        all: &mut Vec<Constant>,
        name: String,
        ty: u32,
        set: RegisterSet,
        next: &mut u32,
        end: u32,
    ) -> Result<()> {
        let [class, _, rows, columns, elements, members] = [0, 2, 4, 6, 8, 10].map(|field| self.half(ty + field));
        if members == 0 {
            let registers_per_element = match class {
                MATRIX_BY_ROWS => rows,
                MATRIX_BY_COLUMNS => columns,
                _ => 1,
            };
            let first = std::mem::replace(next, *next + elements * registers_per_element);
            let (registers, is_by_columns) = (first..end.min(*next), class == MATRIX_BY_COLUMNS);
            all.push(Constant { name, set, registers, registers_per_element, is_by_columns });
            return Ok(());
        }
        for element in 0..elements {
            let whole = if elements == 1 { name.clone() } else { format!("{name}[{element}]") };
            for member in (0..members).map(|index| self.word(ty + 12) + 8 * index) {
                let name = format!("{whole}.{}", self.text(self.word(member))?);
                self.add(all, name, self.word(member + 4), set, next, end)?;
            }
        }
        Ok(())
    }
}
