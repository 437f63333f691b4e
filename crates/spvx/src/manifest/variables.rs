//! What a host finds by name: stage variables and plain uniforms.

use smol_str::{SmolStr, format_smolstr};

use crate::Target;

/// An input or an output with a location, as the source declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct StageVariable {
    name: SmolStr,
    semantic: Option<SmolStr>,
    location: u32,
    index: u32,
    type_name: SmolStr,
    array_length: Option<u32>,
    is_flat: bool,
    builtin: Option<SmolStr>,
}

impl StageVariable {
    pub(crate) fn new(port: &spvx_emit::Port, names: &str, target: Target) -> Self {
        Self {
            name: names[port.name.clone()].into(),
            semantic: Some(&names[port.semantic.clone()]).filter(|text| !text.is_empty()).map(SmolStr::new),
            location: port.location,
            index: port.index,
            type_name: target.type_name(port.ty),
            array_length: port.length,
            is_flat: port.is_flat,
            builtin: port.builtin.map(|builtin| format_smolstr!("{builtin:?}")),
        }
    }

    /// Its name in the source. Where GLSL has no locations, the host binds attributes and colours by it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In HLSL, its semantic with its index, such as `TEXCOORD2`.
    pub fn semantic(&self) -> Option<&str> {
        self.semantic.as_deref()
    }

    /// Its first location in the module.
    pub fn location(&self) -> u32 {
        self.location
    }

    /// Which blend source a colour output is.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Its type without array dimensions, such as `vec3`, or `struct`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// How many elements it has if it is an array, not counting a dimension of vertices.
    pub fn array_length(&self) -> Option<u32> {
        self.array_length
    }

    /// Whether it is declared `flat`.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// `VertexIndex` or `InstanceIndex`, for an attribute that the host feeds with that number, base included.
    pub fn builtin(&self) -> Option<&str> {
        self.builtin.as_deref()
    }
}

/// A uniform that the host sets, by name, from the bytes of a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct PlainUniform {
    name: String,
    member_name: Option<String>,
    is_used: bool,
    constant_register: Option<u32>,
    element: u32,
    offset: u32,
    type_name: SmolStr,
    rows: u32,
    columns: u32,
    count: u32,
    array_stride: u32,
    matrix_stride: u32,
    is_row_major: bool,
}

impl PlainUniform {
    pub(crate) fn new(uniform: &spvx_emit::PlainUniform, target: Target) -> Self {
        let matrix = Some(uniform.matrix).filter(|_| uniform.stored.is_matrix()).unwrap_or_default();
        Self {
            name: uniform.name.clone(),
            member_name: uniform.member_name.clone(),
            is_used: uniform.is_used,
            constant_register: uniform.register,
            element: uniform.element,
            offset: uniform.offset,
            type_name: target.type_name(uniform.ty),
            rows: uniform.stored.lanes(),
            columns: uniform.stored.columns(),
            count: uniform.count,
            array_stride: uniform.array_stride,
            matrix_stride: matrix.stride,
            is_row_major: matrix.row_major,
        }
    }

    /// Forgets what differs between the stages that declare it. Gives whether it was used.
    pub(crate) fn forget_stage(&mut self) -> bool {
        self.constant_register = None;
        std::mem::take(&mut self.is_used)
    }

    pub(crate) fn add_use(&mut self, is_used: bool) {
        self.is_used |= is_used;
    }

    /// What `glGetUniformLocation` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The member of the block that it stands for, by the module's own names: `lights[1].colour`, say. It is `None` if the
    /// module lacks a name, and for a [flat](crate::UniformBlocks::Flat) block.
    pub fn member_name(&self) -> Option<&str> {
        self.member_name.as_deref()
    }

    /// Whether the source reads it, or the same member of another element of its array. If not, the host need not set it.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// On `hlsl30`, its first `c` register. Each element takes one, and a matrix one for each column, or for each row if
    /// it is [row-major](Self::is_row_major). Each stage has its own registers, so a program's list has none.
    pub fn constant_register(&self) -> Option<u32> {
        self.constant_register
    }

    /// Which buffer it comes from, if the resource is an array of them.
    pub fn element(&self) -> u32 {
        self.element
    }

    /// Where it starts in the buffer.
    pub fn offset(&self) -> u32 {
        self.offset
    }

    /// Its type without array dimensions, such as `mat4`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The components of a vector, or of a column, in the buffer. A target that has only square matrices declares a larger
    /// one, which the host pads with zeros.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The columns of a matrix in the buffer, or 1.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// How many elements it has, or 1 if it is no array.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The bytes from one element to the next.
    pub fn array_stride(&self) -> u32 {
        self.array_stride
    }

    /// The bytes from one column of a matrix to the next, or from one row if it is row-major.
    pub fn matrix_stride(&self) -> u32 {
        self.matrix_stride
    }

    /// Whether a matrix lies in the buffer row by row.
    pub fn is_row_major(&self) -> bool {
        self.is_row_major
    }
}
