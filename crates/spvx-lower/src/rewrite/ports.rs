//! Declares stage variables, and reads the built-ins that an emulation needs.

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Global, Name, Op, Scalar, Stage, Type, Value};

use super::Cursor;
use crate::interface::has_vertex_dimension;
use crate::target::Policies;

impl Cursor<'_> {
    /// Declares a port that the module does not have.
    pub fn new_port(&mut self, name: Name, class: StorageClass, ty: Type, attributes: Attributes) -> Value {
        let port = self.new_global(name, class, ty, attributes);
        self.interface.ports.push(port);
        port
    }

    /// Makes a port a private variable of this name.
    pub fn make_private(&mut self, port: Value, name: &str) {
        self[port].name = self.add_name(name);
        self.declaration(port).attributes = Attributes::default();
        self.interface.ports.retain(|&other| other != port);
        self.interface.variables.push(port);
    }

    /// Loads a built-in through the module's variable for it, or through a new one of type `ty`.
    pub fn builtin_input(&mut self, builtin: BuiltIn, ty: Type) -> Value {
        let port = self.input_port(Attributes { builtin: Some(builtin), ..Attributes::default() }, ty);
        self.load(port)
    }

    pub fn input_port(&mut self, attributes: Attributes, ty: Type) -> Value {
        let matches = |global: &spvx_ir::Global| {
            (global.attributes.builtin, global.class, global.ty) == (attributes.builtin, StorageClass::Input, ty)
        };
        let known = self.interface.ports.iter().copied().find(|&port| self.global(port).is_some_and(matches));
        known.unwrap_or_else(|| self.new_port(Name::NONE, StorageClass::Input, ty, attributes))
    }

    /// Whether the first dimension of a stage variable picks a vertex or a primitive, which are copied one at a time.
    pub fn is_arrayed(&self, global: &Global) -> bool {
        // Direct3D copies a mesh's indices out like its other outputs.
        let is_mesh_output = self.follows(Policies::PORTS_IN_SIGNATURE)
            && (self.entry.stage, global.class) == (Stage::Mesh, StorageClass::Output);
        has_vertex_dimension(&self.types, self.entry.stage, global)
            || (is_mesh_output && self.types.is_array(global.ty))
    }

    pub fn workgroup_sizes(&mut self) -> spvx_ir::Path {
        self.entry
            .workgroup_size
            .into_iter()
            .flatten()
            .map(|size| self.convert(self.resolve(size), Scalar::U32))
            .collect()
    }

    /// How many invocations a workgroup has, as a `uint`.
    pub fn workgroup_invocations(&mut self) -> Value {
        let product = self.workgroup_sizes().into_iter().reduce(|product, size| self.binary(Op::IMul, product, size));
        product.unwrap_or_else(|| self.uint(1))
    }

    pub fn own_lane(&mut self) -> Value {
        self.builtin_input(BuiltIn::SubgroupLocalInvocationId, Type::UINT)
    }

    /// A ballot with a bit set for each lane below `count`.
    pub fn lanes_below(&mut self, count: Value) -> Value {
        self.support("lanes_below", ["count"], [count], |c, [count]| {
            let words = [0, 32, 64, 96].map(|first| {
                let count = c.with_sign(count, true);
                let rest = c.binary(Op::ISub, count, first);
                let (rest, zero, ones) = (c.ternary(Op::SClamp, rest, 0, 32), c.uint(0), c.uint(u32::MAX));
                c.emit(Op::BitFieldInsert, Type::UINT, &[zero, ones, zero, rest])
            });
            c.vector(&words)
        })
    }

    pub fn subgroup_mask(&mut self, mask: BuiltIn) -> Value {
        let (lane, size) = (self.own_lane(), self.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
        let (zero, next) = (self.uint(0), self.binary(Op::IAdd, lane, 1));
        let (first, end) = match mask {
            BuiltIn::SubgroupEqMask => (lane, next),
            BuiltIn::SubgroupGeMask => (lane, size),
            BuiltIn::SubgroupGtMask => (next, size),
            BuiltIn::SubgroupLeMask => (zero, next),
            _ => (zero, lane),
        };
        let (before, until) = (self.lanes_below(first), self.lanes_below(end));
        self.binary(Op::BitwiseXor, before, until)
    }
}
