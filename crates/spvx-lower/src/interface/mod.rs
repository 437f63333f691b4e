//! What lowering collects for the printer and the host: the resources, the stage variables and the remarks.

mod ports;
mod program;
mod remarks;
mod resource;

use rustc_hash::FxHashSet;
use spvx_ir::{Error, Function, Value};

pub use self::ports::{distances_per_vertex, has_vertex_dimension, is_declared_flat, is_patch, lacking_builtin};
pub use self::program::{Capture, ChosenLength, HostFacts, Program, Slots};
pub use self::remarks::{Obstacles, Remark, RemarkKind, add_refusal};
pub use self::resource::{BufferForm, Pairing, Resource, StandIn, Supplied};

/// The interface while it is being collected. [`Program`] describes the fields that outlast lowering.
#[derive(Default)]
pub struct Interface {
    pub resources: Vec<Resource>,
    pub ports: Vec<Value>,
    pub variables: Vec<Value>,
    pub patch_function: Option<Function>,
    pub input_vertices: u32,
    pub remarks: Vec<Remark>,
    pub refusals: Vec<Error>,
    pub facts: HostFacts,
    /// The variable that each redirected subpass input is read from, with its attachment index. `stage_io` gives it a
    /// port.
    pub attachments: Vec<(u32, Value)>,
    /// The shadows whose first dimension picks a vertex.
    pub vertex_arrays: Vec<Value>,
    /// The storage resources that have to be shader resource views, whatever the options say.
    pub read_only_views: FxHashSet<Value>,
    /// The storage buffers that addresses lead into, on a target that has no addresses.
    pub addressed_memory: Option<Value>,
    /// The variable that says whether this is a helper lane. It is made on first use, and only if the target has no
    /// test of its own.
    pub helper_flag: Option<Value>,
    /// Whether an integer leaves the stage as a float.
    pub has_integers_in_floats: bool,
}
