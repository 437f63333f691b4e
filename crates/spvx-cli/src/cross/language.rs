//! The flags that choose a kind and a version of GLSL.

use spvx::reflect::Reflection;
use spvx::{Target, Translation};

use crate::messages::{Failure, misuse};

const ES_VERSIONS: [u32; 4] = [100, 300, 310, 320];
const DEFAULT_VERSION: u32 = 450;

#[derive(clap::Args)]
pub struct LanguageFlags {
    /// Write Vulkan GLSL
    #[arg(short = 'V', long)]
    vulkan_semantics: bool,

    /// Write GLSL ES
    #[arg(long, overrides_with = "no_es")]
    es: bool,

    /// Write desktop GLSL
    #[arg(long)]
    no_es: bool,

    /// The version of GLSL; by default the one that the module was compiled from, or else 450
    #[arg(long, value_name = "NUMBER")]
    version: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Language {
    pub version: u32,
    pub is_es: bool,
    pub is_vulkan: bool,
}

impl LanguageFlags {
    pub fn is_version_given(&self) -> bool {
        self.es || self.version.is_some()
    }

    /// The language that the flags and the module ask for. No version number exists in both desktop GLSL and ES, so a
    /// number alone decides between them.
    pub fn choose(&self, module: &Reflection) -> Language {
        let inherited = module.source_version().filter(|_| matches!(module.source_language(), Some("GLSL" | "ESSL")));
        let number = self.version.or(inherited);
        let is_es = self.es || (!self.no_es && number.is_some_and(|number| ES_VERSIONS.contains(&number)));
        let language = |version| Language { version, is_es, is_vulkan: self.vulkan_semantics };
        let inherited = inherited.filter(|&version| language(version).opengl_target().is_ok());
        language(self.version.or(inherited).unwrap_or(if is_es { 320 } else { DEFAULT_VERSION }))
    }
}

impl Language {
    fn opengl_target(self) -> Result<Target, Failure> {
        let (family, kind) = if self.is_es { ("essl", "GLSL ES") } else { ("glsl", "desktop GLSL") };
        let target = format!("{family}{}", self.version).parse();
        target.map_err(|_| misuse(&format!("{kind} has no version {}", self.version)))
    }

    pub fn target(self) -> Result<Target, Failure> {
        self.opengl_target()
            .map(|target| if self.is_vulkan { "vulkan".parse().expect("it is a target") } else { target })
    }

    /// The source with `#version 450` in place of the library's 460, if an older version is wanted and nothing needs
    /// 460.
    pub fn vulkan_450(self, translation: &Translation, module: &Reflection) -> Option<String> {
        let rest =
            translation.source().strip_prefix("#version 460").filter(|_| self.is_vulkan && self.version < 460)?;
        let is_for_rays = |extension: &&str| extension.contains("_ray_") || extension.contains("_reorder");
        let has_draw_parameters =
            module.built_ins().iter().any(|found| matches!(found.name(), "BaseVertex" | "BaseInstance" | "DrawIndex"));
        let needs_460 = has_draw_parameters || translation.manifest().extensions().iter().any(is_for_rays);
        (!needs_460).then(|| format!("#version {DEFAULT_VERSION}{rest}"))
    }

    pub fn is_written_as_asked(self) -> bool {
        !self.is_vulkan || self.version >= DEFAULT_VERSION
    }
}
