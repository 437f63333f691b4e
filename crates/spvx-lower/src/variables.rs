//! Sorts the module-scope variables that the entry point uses into resources, ports and the rest. Lookup tables
//! become constants, and initialisers that no declaration can carry become stores.

use spirv::{BuiltIn, MemorySemantics, Scope, StorageClass};
use spvx_analysis::interface::{Access, Interface, Usage};
use spvx_analysis::tables::{self, Contents};
use spvx_ir::{
    Attributes, Error, Flags, Global, Length, Name, Op, Qualifiers, ResourceKind, Result, Stage, Traits, Type, TypeDef,
};

use crate::builder::{Builder, Step};
use crate::{Abilities, Api, Cross, Resource};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<Interface> {
    if b.traits.contains(Traits::OWN_ARRAY) && b.can(Abilities::ARRAY_VALUES) {
        make_tables(b)?;
    }
    let mut interface = Interface::compute(b, &b.functions);
    let added = initialize(b, &interface)?;
    interface.add(b, &b.module.functions[b.entry.function].body[..added]);
    let mut is_listed: smallvec::SmallVec<[bool; 64]> = smallvec::smallvec![false; b.globals.len()];
    for index in b.entry.interface.iter().filter_map(|&variable| b.global_index(variable)) {
        is_listed[index] = true;
    }
    b.resources.reserve((b.module.globals.len() / 4).max(6));
    b.ports.reserve(16);
    b.variables.reserve(b.module.globals.iter().filter(|global| global.class == StorageClass::Private).count());
    for (index, is_listed) in is_listed.into_iter().enumerate() {
        let (global, usage) = (b.globals[index], interface.usage(index));
        let is_port = matches!(global.class, StorageClass::Input | StorageClass::Output);
        if !(usage.is_used()
            || (is_port && is_listed && global.attributes.builtin.is_none())
            || is_kept(b, &global, is_listed))
        {
            continue;
        }
        b.origin = b[global.value].offset;
        check_known(b, b.types.traits(global.ty))?;
        match (global.class, b.resource_kind(&global)) {
            _ if is_port => b.ports.push(global.value),
            (
                StorageClass::Private
                | StorageClass::Workgroup
                | StorageClass::TaskPayloadWorkgroupEXT
                | StorageClass::RayPayloadKHR
                | StorageClass::IncomingRayPayloadKHR
                | StorageClass::CallableDataKHR
                | StorageClass::IncomingCallableDataKHR
                | StorageClass::HitAttributeKHR
                | StorageClass::HitObjectAttributeNV,
                _,
            ) => add_variable(b, global)?,
            (_, Some(kind)) => add_resource(b, global, kind, usage)?,
            (class, None) => {
                return Err(b.unsupported(format!("spvx cannot translate the {class:?} storage class yet")));
            }
        }
    }
    Ok(interface)
}

/// Whether an option declares this variable although it is not used.
fn is_kept(b: &Builder<'_>, global: &Global, is_listed: bool) -> bool {
    b.options.cross.contains(Cross::UNUSED_RESOURCES)
        // Only from 1.4 does an entry point list its resources.
        && (is_listed || b.binary.version() < (1, 4))
        && global.attributes.builtin.is_none()
        && !global.attributes.has(Qualifiers::HEAP)
        && b.resource_kind(global).is_some()
}

pub(crate) fn check_known(b: &Builder<'_>, traits: Traits) -> Result<()> {
    if traits.contains(Traits::UNKNOWN) {
        return Err(b.unsupported("the instruction uses a type that spvx cannot translate yet"));
    }
    let lacking = match traits & b.profile.lacking {
        all if all.contains(Traits::COOPERATIVE) => "cooperative matrices and vectors",
        all if all.contains(Traits::QUERY) => "ray queries",
        all if all.contains(Traits::OPAQUE) => "acceleration structures and tensors",
        _ => return Ok(()),
    };
    Err(b.unsupported(format!("the target lacks {lacking}")).with_help("needs vulkan"))
}

fn add_variable(b: &mut Builder<'_>, global: Global) -> Result<()> {
    if global.class == StorageClass::Workgroup && !b.entry.stage.has_workgroups() {
        return Err(Error::invalid(b.origin, "this stage has no workgroup memory"));
    }
    let is_block = b.types.struct_def(global.ty).is_some_and(|def| def.qualifiers.contains(Qualifiers::BLOCK));
    let aliases = |&other: &spvx_ir::Value| b.global(other).is_some_and(|other| other.class == StorageClass::Workgroup);
    if global.class == StorageClass::Workgroup && is_block && b.variables.iter().any(aliases) {
        return Err(b.unsupported("spvx cannot translate workgroup blocks that alias each other yet"));
    }
    b.variables.push(global.value);
    Ok(())
}

fn add_resource(b: &mut Builder<'_>, mut global: Global, kind: ResourceKind, usage: Usage) -> Result<()> {
    let block = b.types.innermost(global.ty);
    let is_buffer = kind.is_buffer();
    if kind == ResourceKind::AtomicCounter {
        return Err(b.unsupported("spvx cannot translate atomic counters, which Vulkan lacks"));
    }
    if b.profile.api != Api::Vulkan && global.attributes.has(Qualifiers::HEAP) {
        return Err(b.unsupported("the target has no descriptor heaps").with_help("needs vulkan"));
    }
    if let Some((set, binding)) = b.options.heap_binding.filter(|_| global.attributes.has(Qualifiers::HEAP)) {
        let qualifiers = global.attributes.qualifiers - Qualifiers::HEAP;
        global.attributes = Attributes { set, binding: Some(binding), qualifiers, ..global.attributes };
        b.declaration(global.value).attributes = global.attributes;
    }
    if is_buffer && (!b.types.is_struct(block) || b.types.traits(block).intersects(Traits::HANDLE | Traits::POINTER)) {
        return Err(Error::invalid(b.origin, "a buffer must be a struct of numbers"));
    }
    if kind == ResourceKind::PlainUniform
        && (b.profile.api != Api::OpenGl || b.types.traits(block).contains(Traits::HANDLE))
    {
        return Err(b.unsupported("only OpenGL has uniforms outside a block, and only of numbers"));
    }
    if let TypeDef::Array { length, element, .. } = b.types.get(global.ty) {
        if length == Length::Runtime && !b.can(Abilities::UNBOUNDED_ARRAYS) {
            return Err(b
                .unsupported("the target has no unbounded arrays of resources")
                .with_help("needs vulkan, or hlsl51 or later"));
        }
        if element != block && kind != ResourceKind::PlainUniform {
            return Err(b.unsupported("an array of resources may have only one dimension"));
        }
    }
    // Whatever says that memory is coherent or read-only, the printers find it on the variable.
    let members = b.types.members(block).iter().map(|member| member.attributes.qualifiers);
    let mut qualifiers = members.clone().collect::<Qualifiers>() & (Qualifiers::COHERENT | Qualifiers::VOLATILE);
    qualifiers |=
        members.reduce(|all, one| all & one).unwrap_or_default() & (Qualifiers::NON_WRITABLE | Qualifiers::RESTRICT);
    qualifiers |= global.attributes.qualifiers;
    qualifiers.set(Qualifiers::COHERENT, qualifiers.contains(Qualifiers::COHERENT) || usage.has(Access::COHERENT));
    qualifiers.set(Qualifiers::VOLATILE, qualifiers.contains(Qualifiers::VOLATILE) || usage.has(Access::VOLATILE));
    if kind == ResourceKind::StorageImage {
        let declared =
            if b.options.cross.contains(Cross::DECLARED_IMAGE_ACCESS) { qualifiers } else { Qualifiers::all() };
        for (promise, access) in [(Qualifiers::NON_WRITABLE, Access::WRITTEN), (Qualifiers::NON_READABLE, Access::READ)]
        {
            qualifiers.set(promise, declared.contains(promise) && !usage.has(access));
        }
    } else {
        qualifiers.remove(Qualifiers::NON_READABLE);
        if b.options.read_only_buffer_uavs && b.is_direct3d() {
            qualifiers.remove(Qualifiers::NON_WRITABLE);
        }
    }
    let descriptor = global.attributes.binding.map(|binding| (global.attributes.set, binding));
    qualifiers.set(
        Qualifiers::EXTERNAL,
        descriptor.is_some_and(|descriptor| b.options.external_samplers.contains(&descriptor)),
    );
    b.declaration(global.value).attributes.qualifiers = qualifiers;

    let mut resource = Resource::new(global.value, kind);
    resource.descriptor = descriptor;
    resource.block_name = b.types.struct_def(block).map(|def| def.name).unwrap_or_default();
    if !b.options.cross.is_empty() {
        resource.is_unused = !usage.is_used();
        if b.options.follows_cross() {
            b.resources.push(resource);
            return Ok(());
        }
    }
    // OpenGL links uniforms by name, so one that has none gets a name that every stage agrees on.
    let place = |prefix: &str| {
        descriptor.map_or_else(|| prefix.to_owned(), |(set, binding)| format!("{prefix}_{set}_{binding}"))
    };
    let has_named_members = b.types.members(block).first().is_some_and(|member| member.name != Name::NONE);
    if b[global.value].name == Name::NONE && !has_named_members && kind != ResourceKind::PlainUniform {
        b[global.value].name = b.add_name(&place("resource"));
    }
    if is_buffer && resource.block_name == Name::NONE {
        resource.block_name = b.add_name(&place("Block"));
    }
    b.resources.push(resource);
    Ok(())
}

fn make_tables(b: &mut Builder<'_>) -> Result<()> {
    let mut found = tables::find(b, &b.functions);
    // A private variable is about to get zeros, which a read before its one assignment has to see.
    let starts_as_zero = |global: &Global| b.options.zeroed_variables && global.initializer.is_none();
    found.retain(|&(variable, _)| !b.global(variable).is_some_and(starts_as_zero));
    if found.is_empty() {
        return Ok(());
    }
    let mut shared = rustc_hash::FxHashMap::default();
    for (variable, contents) in found {
        let (ty, name) = (b.pointee(variable), b[variable].name);
        b.origin = b[variable].offset;
        let constant = match contents {
            Contents::Whole(constant) => constant,
            Contents::Elements(elements) => b.constant_composite(ty, &elements),
        };
        let table = if b.op(variable) == Op::Global {
            variable
        } else {
            // glslang copies a constant into a new variable wherever it is indexed. The access chains stay as they
            // are, so the table keeps the storage class of the variables that it replaces.
            let key = (constant, b.text(name).to_owned());
            let table = *shared
                .entry(key)
                .or_insert_with(|| b.new_global(name, StorageClass::Function, ty, Attributes::default()));
            b.declaration(table).class = StorageClass::Private;
            b.replace(variable, table);
            table
        };
        b.declaration(table).initializer = Some(constant);
        b[table].flags |= Flags::TABLE;
    }
    let fills_table = |b: &Builder<'_>, inst| b.op(inst) == Op::Store && b.has(b.root(b.arg(inst, 0)), Flags::TABLE);
    b.rewrite_all_where(&fills_table, |_, _| Ok(Step::Remove))
}

/// Says how many instructions it put at the start of the entry function.
fn initialize(b: &mut Builder<'_>, interface: &Interface) -> Result<usize> {
    // A hull shader runs several invocations one after another.
    let is_hull = b.is_direct3d() && b.entry.stage == Stage::TessellationControl;
    b.prologue(|b| {
        let (mut shared, mut has_shared_outputs) = (Vec::new(), false);
        for index in 0..b.globals.len() {
            let Global { value, class, ty, initializer, .. } = b.globals[index];
            let needs_zero = match class {
                StorageClass::Workgroup => !b.can(Abilities::LENIENT) && !interface.usage(index).has(Access::STORED),
                StorageClass::Private => b.options.zeroed_variables && !b.types.traits(ty).contains(Traits::QUERY),
                _ => false,
            };
            let Some(initializer) = initializer.or_else(|| needs_zero.then(|| b.zero(ty))) else { continue };
            if !(interface.usage(index).is_used()
                || (class == StorageClass::Output && b.entry.interface.contains(&value)))
            {
                continue;
            }
            b.origin = b[value].offset;
            // Zeros for a whole array would have to be spelled out.
            let is_declarable = (b.op(initializer) != Op::Null && b.can(Abilities::ARRAY_VALUES))
                || !b.types.traits(ty).contains(Traits::ARRAY);
            match class {
                _ if b.op(initializer) == Op::Undef => {}
                StorageClass::Workgroup => shared.push((value, initializer)),
                StorageClass::Private
                    if is_declarable && b.op(initializer).is_constant() && (!is_hull || b.has(value, Flags::TABLE)) =>
                {
                    b.globals[index].initializer = Some(initializer);
                    continue;
                }
                StorageClass::Output if b.entry.stage == Stage::TessellationControl => {
                    initialize_control_output(b, value, initializer)?;
                    has_shared_outputs = true;
                }
                StorageClass::Output if b.entry.stage == Stage::Mesh => {
                    return Err(b.unsupported("a mesh's outputs cannot be written before their number is set"));
                }
                StorageClass::Private | StorageClass::Output => b.store(value, initializer),
                _ => continue,
            }
            b.globals[index].initializer = None;
        }
        let has_shared_memory = !shared.is_empty();
        if has_shared_memory {
            let invocation = b.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
            b.ports.clear();
            let is_first = b.compare(Op::IEqual, invocation, 0);
            b.when(is_first, |b| shared.into_iter().for_each(|(variable, zero)| b.store(variable, zero)));
        }
        if has_shared_outputs || has_shared_memory {
            let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
            b.statement(Op::Barrier, &[], &[Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]);
        }
        Ok(())
    })
}

/// Each invocation initialises its own control point, and all of them the patch. A barrier follows.
fn initialize_control_output(b: &mut Builder<'_>, output: spvx_ir::Value, initializer: spvx_ir::Value) -> Result<()> {
    let global = *b.declaration(output);
    if !crate::stage_io::is_arrayed(b, &global) {
        b.store(output, initializer);
        return Ok(());
    }
    let own = b.builtin_input(BuiltIn::InvocationId, Type::INT);
    b.ports.clear();
    let source = b.indexable(initializer);
    let (value, point) = (b.part_of(source, own), b.chain(output, &[own]));
    b.store(point, value);
    Ok(())
}
