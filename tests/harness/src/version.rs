//! A version of GLSL or ESSL, and what its specification leaves to the host.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GlVersion {
    pub es: bool,
    /// As `#version` has it.
    pub number: u32,
}

impl GlVersion {
    pub fn is_at_least(self, desktop: u32, es: u32) -> bool {
        self.number >= if self.es { es } else { desktop }
    }

    /// Whether it has `attribute`, `varying` and `gl_FragData`, and no integer inputs or outputs.
    pub fn is_legacy(self) -> bool {
        !self.is_at_least(130, 300)
    }

    pub fn locates_attributes(self) -> bool {
        self.is_at_least(330, 300)
    }

    pub fn locates_varyings(self) -> bool {
        self.is_at_least(410, 310)
    }

    pub fn has_bindings(self) -> bool {
        self.is_at_least(420, 310)
    }

    /// The major and minor version of the API that brought this version of the language.
    pub fn api(self) -> (u32, u32) {
        match self.number {
            100 | 110 => (2, 0),
            120 => (2, 1),
            130..=150 => (3, (self.number - 130) / 10),
            number => (number / 100, number / 10 % 10),
        }
    }

    /// `webgl1` or `webgl2`, if a browser takes this version.
    pub fn browser_name(self) -> Option<&'static str> {
        match self.number {
            100 => Some("webgl1"),
            300 => Some("webgl2"),
            _ => None,
        }
    }
}
