//! What a host needs to know about a translation.

mod device_limits;
mod needs;
mod program;
mod root_signature;
mod state;
mod variables;

use smol_str::{SmolStr, format_smolstr};

pub use self::device_limits::DeviceLimits;
pub use self::needs::CapturedOutput;
use self::needs::SlotCounts;
pub use self::program::ProgramManifest;
pub use self::root_signature::{RootParameterKind, RootRange, RootSignature};
pub use self::state::HostState;
pub(crate) use self::state::HostStates;
pub use self::variables::{PlainUniform, StageVariable};
use crate::record::Record;
use crate::target::Language;
use crate::{Resource, SlotClass, Stage, Target, resource};

const VERSION: u32 = 1;

/// The resources, specialisation constants and extensions of a [`Translation`](crate::Translation).
///
/// ```
/// # let bytes = std::fs::read("samples/textured.frag.spv")?;
/// let translation = spvx::translate(&bytes, &spvx::Options::new("hlsl50".parse()?))?;
/// let manifest = translation.manifest();
/// assert_eq!(manifest.profile(), Some("ps_5_0"));
/// let albedo = manifest.resources().iter().find(|resource| resource.name() == "albedo").unwrap();
/// assert_eq!((albedo.register_class(), albedo.slot()), (Some('t'), Some(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Manifest {
    version: u32,
    target: Target,
    entry_point: String,
    stage: Stage,
    function: SmolStr,
    profile: Option<SmolStr>,
    compiler_flags: Vec<&'static str>,
    patch_size: Option<u32>,
    resources: Vec<Resource>,
    inputs: Vec<StageVariable>,
    outputs: Vec<StageVariable>,
    specialization_constants: Vec<SpecializationConstant>,
    extensions: Vec<&'static str>,
    host_state: Vec<HostState>,
    slot_counts: SlotCounts,
    limits: DeviceLimits,
    feature_level: Option<&'static str>,
    optional_features: Vec<&'static str>,
    clip_distances: u32,
    integer_limit: Option<u32>,
    stream_output: Vec<CapturedOutput>,
}

impl Manifest {
    pub(crate) fn new(record: &Record) -> Self {
        let constant = |(id, name): (u32, &str)| SpecializationConstant {
            id,
            name: name.into(),
            macro_name: (!record.target.is_vulkan()).then(|| format_smolstr!("{}{id}", record.macro_prefix)),
        };
        let (profile, feature_level, compiler_flags, extensions) = match record.target.0 {
            #[cfg(feature = "glsl")]
            Language::Glsl(_) => (None, None, Vec::new(), record.extensions.clone()),
            #[cfg(feature = "hlsl")]
            Language::Hlsl(model) => {
                let level = spvx_hlsl::feature_level(record.ir_stage, model, &record.resources);
                (
                    Some(crate::text::joined(&spvx_hlsl::profile(record.ir_stage, model))),
                    level,
                    record.extensions.clone(),
                    Vec::new(),
                )
            }
        };
        let (resources, outputs) = (resource::list(record), record.stage_variables(true));
        Self {
            slot_counts: SlotCounts::of(&resources),
            limits: record.limits,
            feature_level,
            optional_features: record.optional_features.clone(),
            clip_distances: record.host_state.clip_distances,
            integer_limit: record.facts.integer_limit,
            stream_output: CapturedOutput::list(&record.facts.captures, &outputs, record.target),
            version: VERSION,
            target: record.target,
            entry_point: record.entry_name(),
            stage: record.stage,
            function: record.function.as_deref().unwrap_or("main").into(),
            profile,
            compiler_flags,
            patch_size: Some(record.input_vertices).filter(|&size| size != 0 && record.stage != Stage::Geometry),
            resources,
            inputs: record.stage_variables(false),
            outputs,
            specialization_constants: record.constants().map(constant).collect(),
            extensions,
            host_state: record.host_state.to_vec(),
        }
    }

    /// The version of the serialised format, which is 1. Fields may be added without changing it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The language of the source.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The entry point's name in the module.
    pub fn entry_point(&self) -> &str {
        &self.entry_point
    }

    /// The entry point's stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The entry function's name in the source: `main`, unless an option names it.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// In HLSL, the profile to compile for, such as `vs_5_0` or `lib_6_3`.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    /// The flags that FXC or DXC needs for the source.
    pub fn compiler_flags(&self) -> &[&str] {
        &self.compiler_flags
    }

    /// How many control points a hull or a domain shader reads.
    pub fn patch_size(&self) -> Option<u32> {
        self.patch_size
    }

    /// Everything that the host binds. One descriptor of the module may appear several times.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The inputs that have a location, in its order.
    pub fn inputs(&self) -> &[StageVariable] {
        &self.inputs
    }

    /// The outputs that have a location, in its order.
    pub fn outputs(&self) -> &[StageVariable] {
        &self.outputs
    }

    /// The constants that can still be set when the source is compiled.
    pub fn specialization_constants(&self) -> &[SpecializationConstant] {
        &self.specialization_constants
    }

    /// The GLSL extensions that the source enables.
    pub fn extensions(&self) -> &[&str] {
        &self.extensions
    }

    /// What the host has to set, for this stage's sake, in order to draw what Vulkan draws.
    pub fn host_state(&self) -> &[HostState] {
        &self.host_state
    }

    /// How many slots of a class the device has to have: one more than the highest that the source uses.
    pub fn slot_count(&self, class: SlotClass) -> u32 {
        *{ self.slot_counts }.of_class(class)
    }

    /// How much the source takes of what else a device limits.
    pub fn limits(&self) -> &DeviceLimits {
        &self.limits
    }

    /// From `hlsl40`, the least feature level that runs the source: `10_0`, `10_1`, `11_0` or `11_1`.
    pub fn feature_level(&self) -> Option<&str> {
        self.feature_level
    }

    /// What a Direct3D device has to have beyond its feature level and the profile. Each is the member that
    /// `CheckFeatureSupport` fills, followed by the least tier if it has tiers: `WaveOps` or `ResourceBindingTier2`, say.
    pub fn optional_features(&self) -> &[&str] {
        &self.optional_features
    }

    /// How many clip distances the host has to enable on OpenGL, from the first on.
    pub fn clip_distances(&self) -> u32 {
        self.clip_distances
    }

    /// On the targets that may hold integers in floats, the greatest magnitude for which the source is exact. It bounds
    /// each integer that the host gives, each float that is converted to one, and the trips of each loop that has no
    /// bound of its own. It is `None` where no integer matters, and on the other targets.
    pub fn integer_limit(&self) -> Option<u32> {
        self.integer_limit
    }

    /// On Direct3D, what the host declares so that stream output captures what transform feedback does.
    pub fn stream_output(&self) -> &[CapturedOutput] {
        &self.stream_output
    }
}

/// A constant whose value the host may choose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct SpecializationConstant {
    id: u32,
    name: SmolStr,
    macro_name: Option<SmolStr>,
}

impl SpecializationConstant {
    /// Its `SpecId` in the module.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The macro to define in order to set it. There is none on `vulkan`, where it keeps its `constant_id`.
    pub fn macro_name(&self) -> Option<&str> {
        self.macro_name.as_deref()
    }
}
