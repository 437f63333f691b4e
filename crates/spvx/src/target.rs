//! The languages and versions that can be written, and their names.

use std::fmt;
use std::str::FromStr;

#[cfg(feature = "glsl")]
use spvx_glsl::Version;

use crate::ParseError;

/// A language and its version, parsed from its name.
///
/// | Names | Language |
/// |---|---|
/// | `vulkan` | Vulkan GLSL |
/// | `glsl110` to `glsl460` | OpenGL's GLSL |
/// | `essl100`, `essl300`, `essl310`, `essl320` | GLSL ES, for native drivers |
/// | `webgl1`, `webgl2` | GLSL ES 1.00 and 3.00, as browsers take them |
/// | `hlsl30`, `hlsl40`, `hlsl41`, `hlsl50`, `hlsl51`, `hlsl60` to `hlsl68` | HLSL, by shader model |
///
/// A name parses only if the crate has the feature for its language: `glsl` or `hlsl`.
///
/// ```
/// let target: spvx::Target = "webgl2".parse()?;
/// assert_eq!((target.to_string().as_str(), target.file_extension()), ("webgl2", "glsl"));
/// # Ok::<(), spvx::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) Language);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    #[cfg(feature = "glsl")]
    Glsl(Version),
    #[cfg(feature = "hlsl")]
    Hlsl(u8),
}

macro_rules! expected {
    (glsl) => {
        "vulkan, glsl110 to glsl460, essl100, essl300, essl310, essl320, webgl1, webgl2"
    };
    (hlsl) => {
        "hlsl30, hlsl40, hlsl41, hlsl50, hlsl51 or hlsl60 to hlsl68"
    };
}

const EXPECTED: &str = match (cfg!(feature = "glsl"), cfg!(feature = "hlsl")) {
    (true, true) => concat!(expected!(glsl), ", ", expected!(hlsl)),
    (true, false) => concat!(expected!(glsl), " (spvx was built without its feature `hlsl`)"),
    (false, true) => concat!(expected!(hlsl), " (spvx was built without its feature `glsl`)"),
    (false, false) => "none (spvx was built without its features `glsl` and `hlsl`)",
};

impl Target {
    /// The usual extension of a file in this language: `glsl` or `hlsl`.
    pub fn file_extension(self) -> &'static str {
        if self.is_hlsl() { "hlsl" } else { "glsl" }
    }

    /// The target that can express most, of those that the crate was built with.
    pub(crate) fn broadest() -> Option<Self> {
        ["vulkan", "hlsl68"].into_iter().find_map(language).map(Self)
    }

    /// Every version of this target's family, oldest first.
    pub(crate) fn versions(self) -> impl Iterator<Item = Self> + Clone {
        let own = self.to_string();
        let family = own.trim_end_matches(|c: char| c.is_ascii_digit());
        let numbered = (1..100).chain((100..500).step_by(10)).map(|number| format!("{family}{number}"));
        let names = std::iter::once(family.to_owned()).chain(numbered);
        names.filter_map(|name| language(&name)).map(Self).collect::<Vec<_>>().into_iter()
    }

    /// A target of each family that can express more than this one's. A browser has none to turn to.
    pub(crate) fn broader(self) -> impl Iterator<Item = Self> {
        let names: &[_] = match &self.to_string()[..4] {
            "essl" => &["glsl460", "vulkan"],
            "glsl" | "hlsl" => &["vulkan"],
            _ => &[],
        };
        names.iter().copied().filter_map(language).map(Self)
    }

    pub(crate) fn is_webgl(self) -> bool {
        cfg_select! {
            feature = "glsl" => matches!(self.0, Language::Glsl(Version::Web(_))),
            _ => false,
        }
    }

    pub(crate) fn is_vulkan(self) -> bool {
        cfg_select! {
            feature = "glsl" => self.0 == Language::Glsl(Version::Vulkan),
            _ => false,
        }
    }

    pub(crate) fn is_desktop_glsl(self) -> bool {
        cfg_select! {
            feature = "glsl" => matches!(self.0, Language::Glsl(Version::Desktop(_))),
            _ => false,
        }
    }

    /// How many locations the varyings of a fragment shader can have on any device. It is `None` where the compiler packs
    /// them by itself, and on `vulkan`, where they are as the module has them.
    pub(crate) fn sure_varyings(self) -> Option<u32> {
        match self.0 {
            #[cfg(feature = "glsl")]
            Language::Glsl(Version::Desktop(410..) | Version::Es(310..)) => Some(15),
            #[cfg(feature = "hlsl")]
            Language::Hlsl(30) => Some(10),
            _ => None,
        }
    }

    /// Whether every context of this version has `glClipControl`.
    pub(crate) fn has_clip_control(self) -> bool {
        cfg_select! {
            feature = "glsl" => matches!(self.0, Language::Glsl(Version::Desktop(450..))),
            _ => false,
        }
    }

    /// Whether this version needs a context with the compatibility profile, or one from before there were profiles.
    pub(crate) fn predates_core_profile(self) -> bool {
        cfg_select! {
            feature = "glsl" => matches!(self.0, Language::Glsl(Version::Desktop(..140))),
            _ => false,
        }
    }

    /// The name of a scalar, vector or matrix type in the target's language. Any other type gives `struct`.
    pub(crate) fn type_name(self, ty: spvx_ir::Type) -> smol_str::SmolStr {
        crate::text::joined(&match self.0 {
            #[cfg(feature = "glsl")]
            Language::Glsl(version) if ty.is_numeric() => spvx_glsl::type_name(ty, version),
            #[cfg(feature = "hlsl")]
            Language::Hlsl(model) if ty.is_numeric() => spvx_hlsl::type_name(ty, model),
            _ => ["struct", "", ""],
        })
    }

    pub(crate) fn is_hlsl(self) -> bool {
        cfg_select! {
            feature = "hlsl" => matches!(self.0, Language::Hlsl(_)),
            _ => false,
        }
    }
}

fn language(name: &str) -> Option<Language> {
    let (family, digits) = name.split_at_checked(4)?;
    // Integer parsing alone would also take `+450` and `0450`.
    let version = digits.parse::<u16>().ok().filter(|_| !digits.starts_with(['+', '0']));
    Some(match (name, family, version) {
        #[cfg(feature = "glsl")]
        ("vulkan", ..) => Language::Glsl(Version::Vulkan),
        #[cfg(feature = "glsl")]
        ("webgl1", ..) => Language::Glsl(Version::Web(100)),
        #[cfg(feature = "glsl")]
        ("webgl2", ..) => Language::Glsl(Version::Web(300)),
        #[cfg(feature = "glsl")]
        (_, "glsl", Some(version @ (110..=150 | 330 | 400..=460))) if version % 10 == 0 => {
            Language::Glsl(Version::Desktop(version))
        }
        #[cfg(feature = "glsl")]
        (_, "essl", Some(version @ (100 | 300 | 310 | 320))) => Language::Glsl(Version::Es(version)),
        #[cfg(feature = "hlsl")]
        (_, "hlsl", Some(model @ (30 | 40 | 41 | 50 | 51 | 60..=68))) => Language::Hlsl(model as u8),
        _ => return None,
    })
}

impl FromStr for Target {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        language(name).map(Self).ok_or_else(|| ParseError::new("target", name, EXPECTED))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            #[cfg(feature = "glsl")]
            Language::Glsl(version) => f.pad(&version.to_string()),
            #[cfg(feature = "hlsl")]
            Language::Hlsl(model) => f.pad(&format!("hlsl{model}")),
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
