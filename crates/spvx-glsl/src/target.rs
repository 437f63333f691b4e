//! Which features a translation may use, going by its version and by the extensions that are allowed.

use std::fmt;
use std::sync::OnceLock;

use spvx_ir::Error;
use spvx_lower::target::{Options, Policies};

use crate::Printer;
use crate::features::{Feature, Support, TABLE, in_browsers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    Vulkan,
    Desktop(u16),
    Es(u16),
    /// GLSL ES 1.00 or 3.00, as a browser takes it.
    Web(u16),
}

/// A place for each version, under each of the three policies on extensions. See [`Version::remember`].
pub(crate) type PerVersion<T> = [[OnceLock<T>; 47]; 3];

impl Version {
    /// Gives what `compute` makes of this version's features. Unless an option changes them, that is done only once.
    pub(crate) fn remember<T: Copy>(self, known: &PerVersion<T>, options: &Options, compute: impl FnOnce() -> T) -> T {
        if options.allowed_extensions.is_some() || options.separate_shader_objects {
            return compute();
        }
        // Desktop versions take the places from 11 to 46.
        let place = match self {
            Self::Vulkan => 0,
            Self::Web(number) => 1 + number / 300,
            Self::Es(100) => 3,
            Self::Es(number) => 4 + (number - 300) / 10,
            Self::Desktop(number) => number / 10,
        };
        let policy = match options.follows(Policies::EAGER_EXTENSIONS) {
            true => 1 + usize::from(options.follows(Policies::NO_BINDING_EXTENSION)),
            false => 0,
        };
        *known[policy][usize::from(place)].get_or_init(compute)
    }

    pub fn is_es(self) -> bool {
        matches!(self, Self::Es(_) | Self::Web(_))
    }

    pub(crate) fn is_es100(self) -> bool {
        matches!(self, Self::Es(100) | Self::Web(100))
    }

    pub(crate) fn is_web(self) -> bool {
        matches!(self, Self::Web(_))
    }

    #[inline]
    fn support(self, feature: Feature) -> (Support, u16) {
        let [vulkan, desktop, es] = &TABLE[feature as usize].support;
        match self {
            Self::Vulkan => (*vulkan, 460),
            Self::Desktop(number) => (*desktop, number),
            Self::Es(number) => (*es, number),
            Self::Web(number) => (in_browsers(feature, *es), number),
        }
    }

    #[inline]
    pub(crate) fn has_in_core(self, feature: Feature) -> bool {
        let (support, number) = self.support(feature);
        support.core.is_some_and(|core| core <= number)
    }

    /// The extension that would give the feature in this version.
    fn extension(self, feature: Feature, options: &Options) -> Option<&'static str> {
        let (support, number) = self.support(feature);
        // Drivers take the extensions for compute shaders and image sizes in 330, although glslang does not.
        let is_early = || {
            options.follows(Policies::EAGER_EXTENSIONS)
                && number >= 330
                && matches!(feature, Feature::Compute | Feature::ImageSize)
        };
        support.extension.filter(|_| support.extension_from <= number || is_early())
    }

    #[inline]
    pub(crate) fn has(self, feature: Feature, options: &Options) -> bool {
        self.has_in_core(feature)
            || self.extension(feature, options).is_some_and(|name| self.allows(feature, name, options))
    }

    fn allows(self, feature: Feature, extension: &str, options: &Options) -> bool {
        match &options.allowed_extensions {
            Some(allowed) => allowed.iter().any(|name| name == extension),
            None if feature == Feature::VaryingLocations => options.separate_shader_objects,
            None if options.follows(Policies::EAGER_EXTENSIONS) => match feature {
                Feature::Bindings => !options.follows(Policies::NO_BINDING_EXTENSION),
                // The source tests for this extension itself, with `#if`, and falls back on uniforms.
                Feature::DrawParameters => false,
                // Every shader would have to require this extension, since it changes how integers are held.
                Feature::BitOperators | Feature::Offsets => false,
                _ => true,
            },
            // macOS stops at 4.1 and lacks the extensions for later features, so that version uses none unasked.
            None => !self.support(feature).0.is_opt_in && self != Self::Desktop(410),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vulkan => f.write_str("vulkan"),
            Self::Desktop(number) => write!(f, "glsl{number}"),
            Self::Web(number) => f.write_str(if *number == 100 { "webgl1" } else { "webgl2" }),
            Self::Es(number) => write!(f, "essl{number}"),
        }
    }
}

#[inline]
pub(crate) fn is_available(p: &Printer<'_>, feature: Feature) -> bool {
    p.dialect.version.has(feature, p.options)
}

/// Asks for the feature's extension if it needs one, or refuses the instruction in hand.
#[inline]
pub(crate) fn require(p: &mut Printer<'_>, feature: Feature) {
    if !p.dialect.version.has_in_core(feature) {
        require_extension(p, feature);
    }
}

fn require_extension(p: &mut Printer<'_>, feature: Feature) {
    let version = p.dialect.version;
    match version.extension(feature, p.options).filter(|_| is_available(p, feature)) {
        Some(extension) if p.dialect.extensions.contains(&extension) => {}
        Some(extension) => p.dialect.extensions.push(extension),
        None => p.fail(refusal(version, feature, p.origin)),
    }
}

#[cold]
pub(crate) fn refusal(version: Version, feature: Feature, offset: u32) -> Error {
    let extension =
        version.extension(feature, &Options::default()).map(|name| format!("list {name} in `--extensions`"));
    let emulation = match feature {
        Feature::ExtendedFormats | Feature::UnformattedReads | Feature::UnformattedWrites => {
            Some("give the image a format with `--storage-format`")
        }
        Feature::FragmentLevels => Some("say with `--single-level` that the image has one level"),
        _ if (Feature::Subgroups as u8..=Feature::SubgroupRotate as u8).contains(&(feature as u8)) => {
            Some("emulate them with `--subgroup-size`")
        }
        _ => None,
    };
    let help = extension.into_iter().chain(emulation.map(String::from)).reduce(|one, other| one + "; or " + &other);
    let error = Error::unsupported(offset, format!("the target lacks {}", TABLE[feature as usize].description));
    help.into_iter().fold(error, Error::with_help)
}
