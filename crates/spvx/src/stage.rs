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
                f.pad(match self {
                    $(Self::$stage => $name,)*
                })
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

#[cfg(feature = "serde")]
impl serde::Serialize for Stage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
