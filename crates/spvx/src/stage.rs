//! The pipeline stages and their short names.

use std::fmt;
use std::str::FromStr;

use crate::ParseError;

macro_rules! stages {
    ($($stage:ident $name:literal)*) => {
        /// A pipeline stage. It is parsed from, and displayed as, the file extension that glslang gives it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stage {
            $(#[doc = concat!("`", $name, "`")] $stage,)*
        }

        impl Stage {
            /// Every stage.
            pub const ALL: &[Self] = &[$(Self::$stage),*];

            /// The name that it is parsed from.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$stage => $name,)*
                }
            }

            pub(crate) fn to_ir(self) -> spvx_ir::Stage {
                match self {
                    $(Self::$stage => spvx_ir::Stage::$stage,)*
                }
            }

            pub(crate) fn from_ir(stage: spvx_ir::Stage) -> Self {
                match stage {
                    $(spvx_ir::Stage::$stage => Self::$stage,)*
                }
            }
        }

        impl FromStr for Stage {
            type Err = ParseError;

            fn from_str(name: &str) -> Result<Self, ParseError> {
                match name {
                    $($name => Ok(Self::$stage),)*
                    _ => Err(ParseError::new("stage", name, concat!("one of", $(" ", $name),*))),
                }
            }
        }

        impl fmt::Display for Stage {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

stages! {
    Vertex "vert"
    TessellationControl "tesc"
    TessellationEvaluation "tese"
    Geometry "geom"
    Fragment "frag"
    Compute "comp"
    Task "task"
    Mesh "mesh"
    RayGeneration "rgen"
    Intersection "rint"
    AnyHit "rahit"
    ClosestHit "rchit"
    Miss "rmiss"
    Callable "rcall"
}

impl Stage {
    /// The IR's stage, for naming the reader of varyings. Any stage that reads none counts as the fragment stage.
    pub(crate) fn as_reader(self) -> spvx_ir::Stage {
        match self {
            Self::TessellationControl => spvx_ir::Stage::TessellationControl,
            Self::TessellationEvaluation => spvx_ir::Stage::TessellationEvaluation,
            Self::Geometry => spvx_ir::Stage::Geometry,
            _ => spvx_ir::Stage::Fragment,
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Stage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
