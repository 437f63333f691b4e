//! The enumerations. Zero stands for "none", and for whatever this file does not name yet.
//!
//! They are spelled out since cbindgen expands no macro.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use spvx::reflect::{Scalar, VariableKind};
use spvx::{ErrorKind, HostState, ResourceForm, ResourceKind, RootParameterKind, SlotClass, Stage};
use spvx_foreign::Failure;

/// Pairs the enumerators of C with those of the library.
macro_rules! pairs {
    ($own:ident, $library:ident, $none:ident; $($name:ident $variant:ident)*) => {
        impl $own {
            const PAIRS: &[(Self, $library)] = &[$((Self::$name, $library::$variant)),*];
        }

        impl From<Option<$library>> for $own {
            fn from(value: Option<$library>) -> Self {
                Self::PAIRS.iter().find(|pair| Some(pair.1) == value).map_or(Self::$none, |pair| pair.0)
            }
        }

        impl From<$library> for $own {
            fn from(value: $library) -> Self {
                Some(value).into()
            }
        }
    };
}

/// For the enumerations that C passes in. They come as `MaybeUninit`, since C may put any number in them.
macro_rules! readable {
    ($($own:ident $library:ident)*) => {$(
        impl $own {
            pub(crate) unsafe fn read(value: MaybeUninit<Self>) -> Result<Option<$library>, Failure> {
                // SAFETY: it is `repr(u32)`, and C has given it a value.
                let number = unsafe { value.as_ptr().cast::<u32>().read() };
                match Self::PAIRS.iter().find(|pair| pair.0 as u32 == number) {
                    None if number != 0 => Err(Failure::argument(format!("{number} is no {}", stringify!($own)))),
                    found => Ok(found.map(|pair| pair.1)),
                }
            }
        }
    )*};
}

readable!(spvx_scalar Scalar spvx_stage Stage spvx_slot_class SlotClass spvx_resource_kind ResourceKind);

/// A pipeline stage.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_stage {
    SPVX_STAGE_NONE = 0,
    SPVX_STAGE_VERTEX = 1,
    SPVX_STAGE_TESSELLATION_CONTROL = 2,
    SPVX_STAGE_TESSELLATION_EVALUATION = 3,
    SPVX_STAGE_GEOMETRY = 4,
    SPVX_STAGE_FRAGMENT = 5,
    SPVX_STAGE_COMPUTE = 6,
    SPVX_STAGE_TASK = 7,
    SPVX_STAGE_MESH = 8,
    SPVX_STAGE_RAY_GENERATION = 9,
    SPVX_STAGE_INTERSECTION = 10,
    SPVX_STAGE_ANY_HIT = 11,
    SPVX_STAGE_CLOSEST_HIT = 12,
    SPVX_STAGE_MISS = 13,
    SPVX_STAGE_CALLABLE = 14,
}

pairs! {
    spvx_stage, Stage, SPVX_STAGE_NONE;
    SPVX_STAGE_VERTEX Vertex SPVX_STAGE_TESSELLATION_CONTROL TessellationControl
    SPVX_STAGE_TESSELLATION_EVALUATION TessellationEvaluation SPVX_STAGE_GEOMETRY Geometry
    SPVX_STAGE_FRAGMENT Fragment SPVX_STAGE_COMPUTE Compute SPVX_STAGE_TASK Task SPVX_STAGE_MESH Mesh
    SPVX_STAGE_RAY_GENERATION RayGeneration SPVX_STAGE_INTERSECTION Intersection SPVX_STAGE_ANY_HIT AnyHit
    SPVX_STAGE_CLOSEST_HIT ClosestHit SPVX_STAGE_MISS Miss SPVX_STAGE_CALLABLE Callable
}

/// The name that the options "stage" and "next-stage" take, such as "frag", or NULL. It is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_stage_name(stage: MaybeUninit<spvx_stage>) -> *const c_char {
    let names = [
        c"vert", c"tesc", c"tese", c"geom", c"frag", c"comp", c"task", c"mesh", c"rgen", c"rint", c"rahit", c"rchit",
        c"rmiss", c"rcall",
    ];
    // SAFETY: the crate's contract.
    let Ok(Some(stage)) = (unsafe { spvx_stage::read(stage) }) else { return std::ptr::null() };
    let found = names.iter().find(|name| name.to_string_lossy().parse() == Ok(stage));
    found.map_or(std::ptr::null(), |name| name.as_ptr())
}

/// Why a call failed. SPVX_ERROR_ARGUMENT is for a wrong argument, and the others are as the codes of diagnostics.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_error_kind {
    SPVX_ERROR_NONE = 0,
    SPVX_ERROR_ARGUMENT = 1,
    SPVX_ERROR_INVALID = 2,
    SPVX_ERROR_ENTRY_POINT = 3,
    SPVX_ERROR_EDIT = 4,
    SPVX_ERROR_LINK = 5,
    SPVX_ERROR_BINDING_MAP = 6,
    SPVX_ERROR_UNSUPPORTED = 7,
    SPVX_ERROR_LIMIT = 8,
    SPVX_ERROR_INTERNAL = 9,
}

pairs! {
    spvx_error_kind, ErrorKind, SPVX_ERROR_ARGUMENT;
    SPVX_ERROR_INVALID Invalid SPVX_ERROR_ENTRY_POINT EntryPoint SPVX_ERROR_EDIT Edit SPVX_ERROR_LINK Link
    SPVX_ERROR_BINDING_MAP BindingMap SPVX_ERROR_UNSUPPORTED Unsupported SPVX_ERROR_LIMIT Limit
    SPVX_ERROR_INTERNAL Internal
}

/// How much a diagnostic matters.
#[repr(u32)]
pub enum spvx_severity {
    /// There is no translation.
    SPVX_SEVERITY_ERROR = 1,
    /// The target can only approximate something.
    SPVX_SEVERITY_WARNING = 2,
    /// The translation is exact, but the host has something to know.
    SPVX_SEVERITY_NOTE = 3,
}

impl spvx_severity {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "error" => Self::SPVX_SEVERITY_ERROR,
            "warning" => Self::SPVX_SEVERITY_WARNING,
            _ => Self::SPVX_SEVERITY_NOTE,
        }
    }
}

/// Resources of one class compete for the same slots. In HLSL the first four are `b`, `t`, `s` and `u`.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_slot_class {
    SPVX_SLOT_NONE = 0,
    SPVX_SLOT_UNIFORM = 1,
    SPVX_SLOT_TEXTURE = 2,
    SPVX_SLOT_SAMPLER = 3,
    SPVX_SLOT_STORAGE = 4,
    SPVX_SLOT_IMAGE = 5,
}

pairs! {
    spvx_slot_class, SlotClass, SPVX_SLOT_NONE;
    SPVX_SLOT_UNIFORM Uniform SPVX_SLOT_TEXTURE Texture SPVX_SLOT_SAMPLER Sampler SPVX_SLOT_STORAGE Storage
    SPVX_SLOT_IMAGE Image
}

/// What a parameter of a root signature is.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_root_parameter_kind {
    SPVX_ROOT_NONE = 0,
    SPVX_ROOT_CONSTANTS = 1,
    SPVX_ROOT_BUFFER = 2,
    SPVX_ROOT_TABLE = 3,
}

pairs! {
    spvx_root_parameter_kind, RootParameterKind, SPVX_ROOT_NONE;
    SPVX_ROOT_CONSTANTS Constants SPVX_ROOT_BUFFER Buffer SPVX_ROOT_TABLE Table
}

/// What a host binds to a resource. docs/porting.md describes the values that the host supplies.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_resource_kind {
    SPVX_RESOURCE_NONE = 0,
    SPVX_RESOURCE_UNIFORM_BUFFER = 1,
    SPVX_RESOURCE_STORAGE_BUFFER = 2,
    SPVX_RESOURCE_PUSH_CONSTANTS = 3,
    SPVX_RESOURCE_TEXTURE = 4,
    SPVX_RESOURCE_SAMPLER = 5,
    SPVX_RESOURCE_COMBINED_SAMPLER = 6,
    SPVX_RESOURCE_STORAGE_IMAGE = 7,
    SPVX_RESOURCE_SUBPASS_INPUT = 8,
    SPVX_RESOURCE_PLAIN_UNIFORM = 9,
    SPVX_RESOURCE_DRAW_PARAMETERS = 10,
    SPVX_RESOURCE_WORKGROUP_COUNT = 11,
    SPVX_RESOURCE_BASE_VERTEX = 12,
    SPVX_RESOURCE_BASE_INSTANCE = 13,
    SPVX_RESOURCE_DRAW_INDEX = 14,
    SPVX_RESOURCE_IMAGE_SIZE = 15,
    SPVX_RESOURCE_FRAMEBUFFER_HEIGHT = 16,
    SPVX_RESOURCE_HALF_PIXEL = 17,
    SPVX_RESOURCE_ACCELERATION_STRUCTURE = 18,
    SPVX_RESOURCE_SHADER_RECORD = 19,
    SPVX_RESOURCE_TENSOR = 20,
    SPVX_RESOURCE_VIEWPORT_SIZE = 21,
    SPVX_RESOURCE_ADDRESSED_MEMORY = 22,
    SPVX_RESOURCE_BUFFER_SIZE = 23,
    SPVX_RESOURCE_LEVEL_COUNT = 24,
    SPVX_RESOURCE_SAMPLE_COUNT = 25,
    SPVX_RESOURCE_VIEW_INDEX = 26,
    SPVX_RESOURCE_HEAP_DATA = 27,
}

pairs! {
    spvx_resource_kind, ResourceKind, SPVX_RESOURCE_NONE;
    SPVX_RESOURCE_UNIFORM_BUFFER UniformBuffer SPVX_RESOURCE_STORAGE_BUFFER StorageBuffer
    SPVX_RESOURCE_PUSH_CONSTANTS PushConstants SPVX_RESOURCE_TEXTURE Texture SPVX_RESOURCE_SAMPLER Sampler
    SPVX_RESOURCE_COMBINED_SAMPLER CombinedSampler SPVX_RESOURCE_STORAGE_IMAGE StorageImage
    SPVX_RESOURCE_SUBPASS_INPUT SubpassInput SPVX_RESOURCE_PLAIN_UNIFORM PlainUniform
    SPVX_RESOURCE_DRAW_PARAMETERS DrawParameters SPVX_RESOURCE_WORKGROUP_COUNT WorkgroupCount
    SPVX_RESOURCE_BASE_VERTEX BaseVertex SPVX_RESOURCE_BASE_INSTANCE BaseInstance SPVX_RESOURCE_DRAW_INDEX DrawIndex
    SPVX_RESOURCE_IMAGE_SIZE ImageSize SPVX_RESOURCE_FRAMEBUFFER_HEIGHT FramebufferHeight
    SPVX_RESOURCE_HALF_PIXEL HalfPixel SPVX_RESOURCE_ACCELERATION_STRUCTURE AccelerationStructure
    SPVX_RESOURCE_SHADER_RECORD ShaderRecord SPVX_RESOURCE_TENSOR Tensor SPVX_RESOURCE_VIEWPORT_SIZE ViewportSize
    SPVX_RESOURCE_ADDRESSED_MEMORY AddressedMemory SPVX_RESOURCE_BUFFER_SIZE BufferSize
    SPVX_RESOURCE_LEVEL_COUNT LevelCount SPVX_RESOURCE_SAMPLE_COUNT SampleCount SPVX_RESOURCE_VIEW_INDEX ViewIndex
    SPVX_RESOURCE_HEAP_DATA HeapData
}

/// What the host binds in place of a resource that the target lacks. docs/porting.md describes each.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_resource_form {
    SPVX_FORM_NONE = 0,
    SPVX_FORM_HANDLES = 1,
    SPVX_FORM_BUFFER_TEXTURE = 2,
    SPVX_FORM_TEXTURE_2D = 3,
    SPVX_FORM_UNIFORM_BLOCK = 4,
    SPVX_FORM_CUBE_FACES = 5,
}

pairs! {
    spvx_resource_form, ResourceForm, SPVX_FORM_NONE;
    SPVX_FORM_HANDLES Handles SPVX_FORM_BUFFER_TEXTURE BufferTexture SPVX_FORM_TEXTURE_2D Texture2d
    SPVX_FORM_UNIFORM_BLOCK UniformBlock SPVX_FORM_CUBE_FACES CubeFaces
}

/// What the host has to set in order to draw what Vulkan draws. docs/porting.md describes each.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_host_state {
    SPVX_STATE_NONE = 0,
    SPVX_STATE_OPPOSITE_FRONT_FACE = 1,
    SPVX_STATE_MIRRORED_ROWS = 2,
    SPVX_STATE_ZERO_TO_ONE_DEPTH = 3,
    SPVX_STATE_FIRST_PROVOKING_VERTEX = 4,
    SPVX_STATE_PROGRAM_POINT_SIZE = 5,
    SPVX_STATE_SEAMLESS_CUBE_MAPS = 6,
    SPVX_STATE_CLIP_DISTANCES = 7,
    SPVX_STATE_POINT_SPRITES = 8,
    SPVX_STATE_SPRITE_RASTERIZATION = 9,
}

pairs! {
    spvx_host_state, HostState, SPVX_STATE_NONE;
    SPVX_STATE_OPPOSITE_FRONT_FACE OppositeFrontFace SPVX_STATE_MIRRORED_ROWS MirroredRows
    SPVX_STATE_ZERO_TO_ONE_DEPTH ZeroToOneDepth SPVX_STATE_FIRST_PROVOKING_VERTEX FirstProvokingVertex
    SPVX_STATE_PROGRAM_POINT_SIZE ProgramPointSize SPVX_STATE_SEAMLESS_CUBE_MAPS SeamlessCubeMaps
    SPVX_STATE_CLIP_DISTANCES ClipDistances SPVX_STATE_POINT_SPRITES PointSprites
    SPVX_STATE_SPRITE_RASTERIZATION SpriteRasterization
}

/// What a variable of the module is for.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_variable_kind {
    SPVX_VARIABLE_OTHER = 0,
    SPVX_VARIABLE_UNIFORM_BUFFER = 1,
    SPVX_VARIABLE_STORAGE_BUFFER = 2,
    SPVX_VARIABLE_PUSH_CONSTANTS = 3,
    SPVX_VARIABLE_SHADER_RECORD_BUFFER = 4,
    SPVX_VARIABLE_PLAIN_UNIFORM = 5,
    SPVX_VARIABLE_ATOMIC_COUNTER = 6,
    SPVX_VARIABLE_COMBINED_SAMPLER = 7,
    SPVX_VARIABLE_TEXTURE = 8,
    SPVX_VARIABLE_STORAGE_IMAGE = 9,
    SPVX_VARIABLE_SAMPLER = 10,
    SPVX_VARIABLE_SUBPASS_INPUT = 11,
    SPVX_VARIABLE_ACCELERATION_STRUCTURE = 12,
    SPVX_VARIABLE_TENSOR = 13,
    SPVX_VARIABLE_DESCRIPTOR_HEAP = 14,
    SPVX_VARIABLE_INPUT = 15,
    SPVX_VARIABLE_OUTPUT = 16,
    SPVX_VARIABLE_BUILT_IN_INPUT = 17,
    SPVX_VARIABLE_BUILT_IN_OUTPUT = 18,
    SPVX_VARIABLE_WORKGROUP = 19,
    SPVX_VARIABLE_PRIVATE = 20,
}

pairs! {
    spvx_variable_kind, VariableKind, SPVX_VARIABLE_OTHER;
    SPVX_VARIABLE_UNIFORM_BUFFER UniformBuffer SPVX_VARIABLE_STORAGE_BUFFER StorageBuffer
    SPVX_VARIABLE_PUSH_CONSTANTS PushConstants SPVX_VARIABLE_SHADER_RECORD_BUFFER ShaderRecordBuffer
    SPVX_VARIABLE_PLAIN_UNIFORM PlainUniform SPVX_VARIABLE_ATOMIC_COUNTER AtomicCounter
    SPVX_VARIABLE_COMBINED_SAMPLER CombinedSampler SPVX_VARIABLE_TEXTURE Texture
    SPVX_VARIABLE_STORAGE_IMAGE StorageImage SPVX_VARIABLE_SAMPLER Sampler SPVX_VARIABLE_SUBPASS_INPUT SubpassInput
    SPVX_VARIABLE_ACCELERATION_STRUCTURE AccelerationStructure SPVX_VARIABLE_TENSOR Tensor
    SPVX_VARIABLE_DESCRIPTOR_HEAP DescriptorHeap SPVX_VARIABLE_INPUT Input SPVX_VARIABLE_OUTPUT Output
    SPVX_VARIABLE_BUILT_IN_INPUT BuiltInInput SPVX_VARIABLE_BUILT_IN_OUTPUT BuiltInOutput
    SPVX_VARIABLE_WORKGROUP Workgroup SPVX_VARIABLE_PRIVATE Private
}

/// The type of a number.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_scalar {
    SPVX_SCALAR_NONE = 0,
    SPVX_SCALAR_BOOL = 1,
    SPVX_SCALAR_I8 = 2,
    SPVX_SCALAR_U8 = 3,
    SPVX_SCALAR_I16 = 4,
    SPVX_SCALAR_U16 = 5,
    SPVX_SCALAR_I32 = 6,
    SPVX_SCALAR_U32 = 7,
    SPVX_SCALAR_I64 = 8,
    SPVX_SCALAR_U64 = 9,
    SPVX_SCALAR_F16 = 10,
    SPVX_SCALAR_F32 = 11,
    SPVX_SCALAR_F64 = 12,
    SPVX_SCALAR_BF16 = 13,
    SPVX_SCALAR_F8E4M3 = 14,
    SPVX_SCALAR_F8E5M2 = 15,
}

pairs! {
    spvx_scalar, Scalar, SPVX_SCALAR_NONE;
    SPVX_SCALAR_BOOL Bool SPVX_SCALAR_I8 I8 SPVX_SCALAR_U8 U8 SPVX_SCALAR_I16 I16 SPVX_SCALAR_U16 U16
    SPVX_SCALAR_I32 I32 SPVX_SCALAR_U32 U32 SPVX_SCALAR_I64 I64 SPVX_SCALAR_U64 U64 SPVX_SCALAR_F16 F16
    SPVX_SCALAR_F32 F32 SPVX_SCALAR_F64 F64 SPVX_SCALAR_BF16 BF16 SPVX_SCALAR_F8E4M3 F8E4M3 SPVX_SCALAR_F8E5M2 F8E5M2
}

/// What a type is made of.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum spvx_type_kind {
    SPVX_TYPE_OTHER = 0,
    SPVX_TYPE_NUMERIC = 1,
    SPVX_TYPE_ARRAY = 2,
    SPVX_TYPE_STRUCT = 3,
    SPVX_TYPE_POINTER = 4,
    SPVX_TYPE_IMAGE = 5,
    SPVX_TYPE_SAMPLED_IMAGE = 6,
    SPVX_TYPE_SAMPLER = 7,
    SPVX_TYPE_ACCELERATION_STRUCTURE = 8,
    SPVX_TYPE_TENSOR = 9,
}
