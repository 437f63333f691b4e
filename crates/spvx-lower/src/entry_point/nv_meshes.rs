//! Turns one of NVIDIA's task or mesh shaders into one of `SPV_EXT_mesh_shader`, for a target that has only those.
//!
//! The older ones write their counts and their indices to variables at any time. These now wait in workgroup memory
//! until the shader has ended.
//!
//! ```text
//! before:  gl_PrimitiveIndicesNV[i] = n;  gl_PrimitiveCountNV = 1;
//! after:   indices[i] = n;  count = 1;   barrier();  SetMeshOutputsEXT(max_vertices, count);  (copy the indices)
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Length, Name, Op, Path, Qualifiers, Result, Scalar, Stage, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.entry.is_nv_mesh || c.can(Capabilities::NV_MESHES) {
        return Ok(());
    }
    check_views(c)?;
    c.entry.is_nv_mesh = false;
    if c.entry.stage == Stage::Task {
        let count = in_workgroup(c, BuiltIn::TaskCountNV, "task_count", Type::UINT)?;
        return finish_with(c, count, |c, count| {
            let one = c.uint(1);
            c.statement(Op::EmitMeshTasksEXT, &[count, one, one], &[]);
            Ok(())
        });
    }
    let (builtin, corners) = match () {
        _ if c.entry.has_mode(ExecutionMode::OutputTrianglesEXT) => (BuiltIn::PrimitiveTriangleIndicesEXT, 3),
        _ if c.entry.has_mode(ExecutionMode::OutputLinesEXT) => (BuiltIn::PrimitiveLineIndicesEXT, 2),
        _ => (BuiltIn::PrimitivePointIndicesEXT, 1),
    };
    let [vertices, primitives] = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT]
        .map(|mode| c.entry.mode_operand(mode).unwrap_or(1).clamp(1, 1 << 16));
    let list = c.types.array(Type::UINT, Length::Fixed((corners * primitives).next_multiple_of(4)));
    let list = in_workgroup(c, BuiltIn::PrimitiveIndicesNV, "primitive_indices", list)?;
    let count = in_workgroup(c, BuiltIn::PrimitiveCountNV, "primitive_count", Type::UINT)?;
    unpack_indices(c, list)?;
    let ty = c.types.array(Type::UINT.with_lanes(corners), Length::Fixed(primitives));
    let output = c.new_global(
        Name::NONE,
        StorageClass::Output,
        ty,
        Attributes { builtin: Some(builtin), ..Attributes::default() },
    );
    finish_with(c, count, |c, count| {
        let vertices = c.uint(vertices);
        c.statement(Op::SetMeshOutputsEXT, &[vertices, count], &[]);
        let invocation = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        c.interface.ports.clear();
        c.share_out(invocation, count, |c, primitive| {
            let first = c.binary(Op::IMul, primitive, i64::from(corners));
            let corner = |corner: u32| {
                let position = c.binary(Op::IAdd, first, i64::from(corner));
                let index = c.part_of(list, position);
                c.convert(index, Scalar::U32)
            };
            let indices: Path = (0..corners).map(corner).collect();
            let (indices, target) = (c.vector(&indices), c.chain(output, &[primitive]));
            c.store(target, indices);
            Ok(())
        })
    })
}

fn check_views(c: &mut Cursor<'_>) -> Result<()> {
    let is_per_view = |own: &Attributes| own.has(Qualifiers::PER_VIEW) && own.builtin.is_none();
    let found = c.entry.interface.iter().filter_map(|&variable| c.global(variable)).find(|global| {
        let members = c.types.members(c.types.innermost(global.ty));
        is_per_view(&global.attributes) || members.iter().any(|member| is_per_view(&member.attributes))
    });
    let Some(global) = found else { return Ok(()) };
    c.origin = c[global.value].offset;
    Err(c.unsupported("the target has no outputs for each view, as SPV_NV_mesh_shader has"))
}

/// Moves the variable for `builtin` to workgroup memory, or makes one of type `ty` there.
fn in_workgroup(c: &mut Cursor<'_>, builtin: BuiltIn, name: &str, ty: Type) -> Result<Value> {
    let name = c.add_name(name);
    let listed = c.entry.interface.iter().filter_map(|&variable| c.global(variable));
    let own = listed.clone().find(|global| global.attributes.builtin == Some(builtin)).copied();
    let Some(own) = own else { return Ok(c.new_global(name, StorageClass::Workgroup, ty, Attributes::default())) };
    if c.types.innermost(own.ty).with_sign(false) != Type::UINT || c.types.depth(own.ty) != c.types.depth(ty) {
        return Err(spvx_ir::Error::invalid(c[own.value].offset, "the built-in has the wrong type"));
    }
    // glslang sizes an array of indices by the accesses that it sees.
    let element = c.types.innermost(own.ty);
    let ty = c.types.with_innermost(ty, element);
    c.retype_global(own.value, ty);
    c.move_to_class(own.value, StorageClass::Workgroup);
    (c[own.value].name, c.declaration(own.value).attributes) = (name, Attributes::default());
    Ok(own.value)
}

fn unpack_indices(c: &mut Cursor<'_>, list: Value) -> Result<()> {
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::WritePackedPrimitiveIndices4x8NV, |c, inst| {
        let [first, packed] = [0, 1].map(|position| c.with_sign(c.arg(inst, position), false));
        for byte in 0..4 {
            let (position, shifted) =
                (c.binary(Op::IAdd, first, byte), c.binary(Op::ShiftRightLogical, packed, 8 * byte));
            let (target, index) = (c.chain(list, &[position]), c.binary(Op::BitwiseAnd, shifted, 255));
            let index = c.bitcast(index, c.pointee(target));
            c.store(target, index);
        }
        Ok(Step::Remove)
    })
}

/// Runs `end` on the final value of `count`, once the whole workgroup has ended. The count starts at zero.
fn finish_with(c: &mut Cursor<'_>, count: Value, end: impl FnOnce(&mut Cursor<'_>, Value) -> Result<()>) -> Result<()> {
    c.declaration(count).initializer = Some(c.zero(c.pointee(count)));
    c.wrap_entry("", |c, inner| {
        // Direct3D lets only the entry function name the payload.
        c.inline_entry(inner, |_, _| Ok(Step::Keep))?;
        c.origin = c.entry.offset;
        c.wait_for_workgroup();
        let count = c.load(count);
        let count = c.with_sign(count, false);
        end(c, count)
    })?;
    c.summarize_calls()
}
