//! The scalar, vector and matrix types of GLSL, as a manifest names them.

use std::str::FromStr;

use anyhow::{Context, Error, Result};

use crate::job::Numeric;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlslType {
    pub numeric: Numeric,
    pub columns: u32,
    pub rows: u32,
}

impl GlslType {
    pub fn vector(numeric: Numeric, rows: u32) -> Self {
        Self { numeric, columns: 1, rows }
    }

    pub fn name(self) -> String {
        let (scalar, prefix) = match self.numeric {
            Numeric::Float => ("float", ""),
            Numeric::Signed => ("int", "i"),
            Numeric::Unsigned => ("uint", "u"),
        };
        match (self.columns, self.rows) {
            (1, 1) => scalar.into(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("mat{columns}"),
            (columns, rows) => format!("mat{columns}x{rows}"),
        }
    }

    /// What follows `glUniform` in the name of the function that sets an array of these.
    pub fn uniform_setter(self) -> String {
        match self.numeric {
            _ if self.columns > 1 => self.name().replace("mat", "Matrix") + "fv",
            Numeric::Float => format!("{}fv", self.rows),
            Numeric::Signed => format!("{}iv", self.rows),
            Numeric::Unsigned => format!("{}uiv", self.rows),
        }
    }
}

impl FromStr for GlslType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let vectors = [Numeric::Float, Numeric::Signed, Numeric::Unsigned]
            .into_iter()
            .flat_map(|numeric| (1..=4).map(move |rows| Self::vector(numeric, rows)));
        let matrices =
            (2..=4).flat_map(|columns| (2..=4).map(move |rows| Self { numeric: Numeric::Float, columns, rows }));
        vectors
            .chain(matrices)
            .find(|ty| ty.name() == name)
            .with_context(|| format!("the harness has no type `{name}`"))
    }
}
