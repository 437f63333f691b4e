//! How a partner has to be written in order to link with a translation.

use anyhow::Result;
use spvx::{Manifest, StageVariable};

use super::varying::{Varying, Varyings};
use crate::reflect::Interface;
use crate::version::GlVersion;

/// Partners enable all of these. A compiler that lacks one only warns.
const DESKTOP_EXTENSIONS: [&str; 7] = [
    "ARB_explicit_attrib_location",
    "ARB_gpu_shader5",
    "ARB_separate_shader_objects",
    "ARB_shader_bit_encoding",
    "ARB_shader_storage_buffer_object",
    "ARB_shading_language_420pack",
    "ARB_tessellation_shader",
];
const ES_EXTENSIONS: [&str; 5] = [
    "EXT_geometry_shader",
    "EXT_shader_io_blocks",
    "EXT_tessellation_shader",
    "NV_shader_noperspective_interpolation",
    "OES_shader_multisample_interpolation",
];

/// These add to `gl_PerVertex`, so a partner enables them only if the translation does.
const DISTANCE_EXTENSIONS: [&str; 2] = ["ARB_cull_distance", "EXT_clip_cull_distance"];

/// The default is Vulkan GLSL.
#[derive(Default)]
pub struct Dialect {
    pub version: Option<GlVersion>,
    /// The translation's inputs and outputs, where stages link by name.
    named: Option<(Vec<Varying>, Vec<Varying>)>,
    distance_extension: Option<&'static str>,
}

impl Dialect {
    pub fn opengl(version: GlVersion, manifest: &Manifest) -> Result<Self> {
        let located = manifest.extensions().iter().any(|name| name.ends_with("_separate_shader_objects"));
        let named = |variables: &[StageVariable]| {
            let varyings = variables.iter().filter(|variable| variable.builtin().is_none());
            varyings.map(|variable| Varying::named(variable, located)).collect::<Result<Vec<_>>>()
        };
        let named = if version.locates_varyings() {
            None
        } else {
            Some((named(manifest.inputs())?, named(manifest.outputs())?))
        };
        let is_enabled = |name: &&str| manifest.extensions().iter().any(|enabled| enabled.ends_with(name));
        Ok(Self { version: Some(version), named, distance_extension: DISTANCE_EXTENSIONS.into_iter().find(is_enabled) })
    }

    pub(super) fn links_by_name(&self) -> bool {
        self.named.is_some()
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.version.is_some_and(GlVersion::is_legacy)
    }

    /// `modern`, or what the legacy versions have in its place.
    pub(super) fn keyword(&self, modern: &'static str, legacy: &'static str) -> &'static str {
        if self.is_legacy() { legacy } else { modern }
    }

    /// What a partner declares in order to write the `inputs` of the stage under test.
    pub(super) fn feeding<'a>(&self, inputs: &'a Interface) -> Varyings<'a> {
        Varyings::new(inputs, self.named.as_ref().map(|(inputs, _)| &inputs[..]))
    }

    /// What a partner declares in order to read the `outputs` of the stage under test.
    pub(super) fn receiving<'a>(&self, outputs: &'a Interface) -> Varyings<'a> {
        Varyings::new(outputs, self.named.as_ref().map(|(_, outputs)| &outputs[..]))
    }

    pub(super) fn shader(&self, lines: &[String]) -> String {
        let (version, extensions) = match self.version {
            None => ("450".into(), &[][..]),
            Some(version) if version.is_legacy() => (version.number.to_string(), &[][..]),
            Some(GlVersion { es: true, number }) => (format!("{number} es"), &ES_EXTENSIONS[..]),
            Some(GlVersion { es: false, number }) => (number.to_string(), &DESKTOP_EXTENSIONS[..]),
        };
        let mut header = vec![format!("#version {version}")];
        header.extend(
            extensions.iter().chain(&self.distance_extension).map(|name| format!("#extension GL_{name} : enable")),
        );
        if self.version.is_some_and(|version| version.es) {
            header.push("precision highp float;\nprecision highp int;".into());
        }
        [&header, lines].concat().join("\n") + "\n"
    }
}
