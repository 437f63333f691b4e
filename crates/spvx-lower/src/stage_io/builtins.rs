//! Built-in inputs, with the types and the meanings that they have on Vulkan.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::Packing;
use spvx_ir::{Attributes, Member, Name, Op, Qualifiers, ResourceKind, Result, Scalar, Type, Value};

use super::new_port;
use crate::builder::{Builder, Step};
use crate::{Abilities, Api, BufferForm, Resource, Supplied};

impl Builder<'_> {
    /// Loads a built-in through the module's variable for it, or through a new one of type `ty`.
    pub(crate) fn builtin_input(&mut self, builtin: BuiltIn, ty: Type) -> Value {
        let port = self.input_port(Attributes { builtin: Some(builtin), ..Attributes::default() }, ty);
        self.load(port)
    }

    fn input_port(&mut self, attributes: Attributes, ty: Type) -> Value {
        let matches = |global: &spvx_ir::Global| {
            (global.attributes.builtin, global.class, global.ty) == (attributes.builtin, StorageClass::Input, ty)
        };
        let known = self.ports.iter().copied().find(|&port| self.global(port).is_some_and(matches));
        known.unwrap_or_else(|| new_port(self, Name::NONE, StorageClass::Input, ty, attributes))
    }
}

/// Whether the value cannot be had by just naming a built-in of the target.
fn is_computed(b: &Builder<'_>, builtin: BuiltIn) -> bool {
    match builtin {
        BuiltIn::HelperInvocation => true,
        BuiltIn::InstanceIndex => b.profile.api != Api::Vulkan,
        BuiltIn::BaseVertex | BuiltIn::BaseInstance => !b.can(Abilities::DRAW_PARAMETERS),
        _ => false,
    }
}

/// Computes a built-in at each load, where that is all it takes to do without a shadow.
pub(super) fn compute_at_loads(b: &mut Builder<'_>) -> Result<()> {
    let mut computed = smallvec::SmallVec::<[Value; 4]>::new();
    for &port in &b.ports {
        let Some(&spvx_ir::Global {
            class: StorageClass::Input,
            ty,
            attributes: Attributes { builtin: Some(builtin), .. },
            ..
        }) = b.global(port)
        else {
            continue;
        };
        let differs = is_computed(b, builtin) || (b.profile.builtin_type)(builtin).is_some_and(|native| native != ty);
        if ty.columns() == 1
            && builtin != BuiltIn::SampleMask
            && (builtin == BuiltIn::HelperInvocation || (differs && b.profile.api != Api::Direct3D))
        {
            computed.push(port);
        }
    }
    if computed.is_empty() {
        return Ok(());
    }
    b.ports.retain(|port| !computed.contains(port));
    b.rewrite_all(|b, inst| {
        if !matches!(b.op(inst), Op::Load | Op::AccessChain) || !computed.contains(&b.root(b.arg(inst, 0))) {
            return Ok(Step::Keep);
        }
        if b.op(inst) == Op::AccessChain {
            return Ok(Step::Remove);
        }
        let place = b.place(b.arg(inst, 0));
        let mut value = read(b, place.root)?;
        if let Some(&lane) = place.path.first() {
            value = b.emit(Op::VectorExtractDynamic, b.ty(inst), &[value, lane]);
        }
        Ok(Step::Replace(value))
    })
}

/// The value of a built-in input that is a scalar or a vector, in the type that the module gave it.
pub(super) fn read(b: &mut Builder<'_>, variable: Value) -> Result<Value> {
    let global = *b.declaration(variable);
    let origin = std::mem::replace(&mut b.origin, b.module[variable].offset);
    let value = native(b, global.attributes, global.ty);
    let value = conform(b, value, global.ty);
    b.origin = origin;
    value
}

/// Converts between the module's type of a stage variable and its port's.
pub(super) fn conform(b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
    let from = b.ty(value);
    if from != ty
        && (from.is_bool() || ty.is_bool() || from.columns() != 1 || (from.lanes(), 1) != (ty.lanes(), ty.columns()))
    {
        return Err(spvx_ir::Error::invalid(b.origin, "the built-in has the wrong type"));
    }
    // Integers and floats that share a location are passed by their bits.
    Ok(if from.is_float() != ty.is_float() && from.bits() == ty.bits() {
        b.bitcast(value, ty)
    } else {
        b.convert(value, ty.scalar())
    })
}

fn native(b: &mut Builder<'_>, attributes: Attributes, declared: Type) -> Value {
    let builtin = attributes.builtin.unwrap_or(BuiltIn::Position);
    let is_direct3d = b.profile.api == Api::Direct3D;
    let named = |b: &mut Builder<'_>| {
        let port = b.input_port(attributes, (b.profile.builtin_type)(builtin).unwrap_or(declared));
        b.load(port)
    };
    let plus = |b: &mut Builder<'_>, base: BuiltIn| {
        let (index, base) =
            (named(b), native(b, Attributes { builtin: Some(base), ..Attributes::default() }, Type::INT));
        b.binary(Op::IAdd, index, base)
    };
    match builtin {
        BuiltIn::HelperInvocation => b.emit(Op::IsHelperInvocationEXT, Type::BOOL, &[]),
        BuiltIn::InstanceIndex if is_computed(b, builtin) => plus(b, BuiltIn::BaseInstance),
        BuiltIn::VertexIndex if is_direct3d => plus(b, BuiltIn::BaseVertex),
        BuiltIn::BaseVertex | BuiltIn::BaseInstance if is_direct3d => {
            let members = [("base_vertex", Type::INT), ("base_instance", Type::INT)];
            supplied_member(
                b,
                Supplied::DrawParameters,
                "DrawParameters",
                &members,
                (builtin == BuiltIn::BaseInstance).into(),
            )
        }
        BuiltIn::BaseVertex if is_computed(b, builtin) => supplied_uniform(b, Supplied::BaseVertex, "spvx_base_vertex"),
        BuiltIn::BaseInstance if is_computed(b, builtin) => {
            supplied_uniform(b, Supplied::BaseInstance, "spvx_base_instance")
        }
        _ if !is_direct3d => named(b),
        BuiltIn::NumWorkgroups => supplied_member(
            b,
            Supplied::WorkgroupCount,
            "WorkgroupCount",
            &[("workgroup_count", Type::vector(Scalar::U32, 3))],
            0,
        ),
        BuiltIn::FragCoord => {
            let position = named(b);
            let (xyz, w, one) = (b.resize(position, 3), b.extract(position, 3), b.operand(Type::FLOAT, 1.0));
            let reciprocal = b.binary(Op::FDiv, one, w);
            b.vector(&[xyz, reciprocal])
        }
        BuiltIn::PointCoord => {
            b.warn("point-coord", "Direct3D draws each point as one pixel, so `PointCoord` is always its centre");
            b.operand(Type::FLOAT.with_lanes(2), 0.5)
        }
        BuiltIn::SubgroupEqMask
        | BuiltIn::SubgroupGeMask
        | BuiltIn::SubgroupGtMask
        | BuiltIn::SubgroupLeMask
        | BuiltIn::SubgroupLtMask => b.subgroup_mask(builtin),
        _ => named(b),
    }
}

fn supplied(b: &mut Builder<'_>, what: Supplied, declare: impl FnOnce(&mut Builder<'_>) -> Resource) -> Value {
    if let Some(known) = b.resources.iter().find(|resource| resource.supplied == Some(what)) {
        return known.variable;
    }
    let resource = Resource { supplied: Some(what), ..declare(b) };
    b.resources.push(resource);
    resource.variable
}

fn supplied_uniform(b: &mut Builder<'_>, what: Supplied, name: &str) -> Value {
    let variable = supplied(b, what, |b| {
        let name = b.add_name(name);
        Resource::new(
            b.new_global(name, StorageClass::UniformConstant, Type::INT, Attributes::default()),
            ResourceKind::PlainUniform,
        )
    });
    b.load(variable)
}

fn supplied_member(b: &mut Builder<'_>, what: Supplied, name: &str, members: &[(&str, Type)], index: u32) -> Value {
    let variable = supplied(b, what, |b| {
        let member = |(position, &(name, ty)): (u32, &(&str, Type))| Member {
            attributes: Attributes { offset: Some(4 * position), ..Attributes::default() },
            ..Member::new(ty, b.add_name(name))
        };
        let members: Vec<_> = (0..).zip(members).map(member).collect();
        let block_name = b.add_name(name);
        let block = b.module.types.add_struct(block_name, Qualifiers::BLOCK, b.origin, &members);
        let variable = b.new_global(Name::NONE, StorageClass::Uniform, block, Attributes::default());
        let form = Some(BufferForm::Block { packing: Packing::Cbuffer, explicit_offsets: false });
        Resource { block_name, form, ..Resource::new(variable, ResourceKind::UniformBuffer) }
    });
    let index = b.int(index);
    let pointer = b.chain(variable, &[index]);
    b.load(pointer)
}
