//! Sorts the module-scope variables that the entry point uses into the lists of the interface: resources, ports and the
//! rest. An initialiser that no declaration can carry becomes a store.
//!
//! ```text
//! before:  (no lists)   out vec4 o = vec4(1);
//! after:   ports: o     void main() { o = vec4(1); .. }
//! ```

use spirv::StorageClass;
use spvx_analysis::interface::{Access, Interface, Usage};
use spvx_ir::{Attributes, Error, Global, Name, OperandKind, Qualifiers, ResourceKind, Result, Stage, Traits};

use crate::interface::{Resource, Supplied};
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Policies};

/// How the module uses its variables before any dead code is removed. It is empty where that cannot matter.
pub(crate) fn find_static_use(c: &Cursor<'_>) -> Interface {
    let matters = c.target.options.neighbours.is_some() || c.globals.iter().any(|own| own.attributes.asks_for_sample());
    if matters { Interface::compute(c, &c.functions) } else { Interface::default() }
}

/// Whether `global` stays in the interface even if only dead code uses it.
fn outlives_its_uses(c: &Cursor<'_>, global: &Global) -> bool {
    // To mention the sample is what makes a fragment shader run once for each.
    global.attributes.asks_for_sample()
        || c.target.options.neighbours.as_ref().is_some_and(|neighbours| match global.class {
            // `link` has already told the next stage which built-ins are written.
            StorageClass::Output => true,
            _ => neighbours.lists_dead_resources && c.resource_kind(global).is_some(),
        })
}

pub(super) fn run(c: &mut Cursor<'_>, static_use: &Interface) -> Result<Interface> {
    let mut interface = Interface::compute(c, &c.functions);
    let added = super::initializers::move_to_entry(c, &interface)?;
    interface.add(c, &c.module.functions[c.entry.function].body[..added]);
    let mut is_listed: smallvec::SmallVec<[bool; 64]> = smallvec::smallvec![false; c.globals.len()];
    for index in c.entry.interface.iter().filter_map(|&variable| c.global_index(variable)) {
        is_listed[index] = true;
    }
    let (mut private, mut bound) = (0, 0);
    for global in &c.module.globals {
        private += usize::from(global.class == StorageClass::Private);
        bound += usize::from(global.attributes.binding.is_some());
    }
    c.interface.resources.reserve(bound);
    c.interface.ports.reserve(16);
    c.interface.variables.reserve(private);
    for (index, is_listed) in is_listed.into_iter().enumerate() {
        let (global, is_live) = (c.globals[index], interface.usage(index).is_used());
        if static_use.usage(index).is_used() && outlives_its_uses(c, &global) {
            interface.include(index, static_use.usage(index));
        }
        let usage = interface.usage(index);
        let is_port = matches!(global.class, StorageClass::Input | StorageClass::Output);
        // Direct3D 9 links by semantic and has few input registers, so there an unused input only takes up room.
        let is_listed = is_listed
            && !(c.follows(Policies::MODEL3_PORTS)
                && (c.entry.stage, global.class) == (Stage::Fragment, StorageClass::Input));
        if !(usage.is_used()
            || (is_port && is_listed && global.attributes.builtin.is_none())
            || is_kept(c, &global, is_listed))
        {
            continue;
        }
        c.origin = c[global.value].offset;
        c.target.check_types(c.types.traits(global.ty), c.origin)?;
        check_extras(c, &global, usage).unwrap_or_else(|error| c.refuse(error));
        match (global.class, c.resource_kind(&global)) {
            (StorageClass::TaskPayloadWorkgroupEXT, _) if c.entry.is_nv_mesh => {
                add_resource(c, global, ResourceKind::TaskBlock, usage, is_live)?
            }
            _ if is_port => c.interface.ports.push(global.value),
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
            ) => add_variable(c, global)?,
            (class, kind)
                if (kind.is_none() || class == StorageClass::TileAttachmentQCOM)
                    && !c.can(Capabilities::SPIRV_INTRINSICS) =>
            {
                return Err(lacking(c, "the storage class", OperandKind::StorageClass, class as u32));
            }
            (_, Some(kind)) => add_resource(c, global, kind, usage, is_live)?,
            (_, None) => c.interface.variables.push(global.value),
        }
    }
    Ok(interface)
}

fn lacking(c: &Cursor<'_>, what: &str, kind: OperandKind, word: u32) -> Error {
    let message = c.binary.with_enumerant(&format!("the target has nothing like {what}"), kind, word);
    c.unsupported(message)
}

/// Refuses a decoration that only the grammar knows, unless the target can spell it out.
fn check_extras(c: &Cursor<'_>, global: &Global, usage: Usage) -> Result<()> {
    let members = (0..).zip(c.types.members(c.types.innermost(global.ty)));
    let used = members.filter(|&(index, _)| c.types.is_array(global.ty) || usage.uses_part(index));
    let mut extras =
        used.map(|(_, member)| &member.attributes).chain([&global.attributes]).filter_map(|own| c.extra_of(own));
    // `task-blocks` has dealt with this one.
    match extras.find(|extra| extra.kind != spirv::Decoration::PerTaskNV) {
        Some(extra) if !c.can(Capabilities::SPIRV_INTRINSICS) => {
            Err(lacking(c, "the decoration", OperandKind::Decoration, extra.kind as u32))
        }
        _ => Ok(()),
    }
}

/// Whether an option declares this variable although it is not used.
fn is_kept(c: &Cursor<'_>, global: &Global, is_listed: bool) -> bool {
    c.follows(Policies::UNUSED_RESOURCES)
        // Before SPIR-V 1.4, an entry point does not list its resources.
        && (is_listed || c.binary.version() < (1, 4))
        && global.attributes.builtin.is_none()
        && !global.attributes.has(Qualifiers::HEAP)
        && c.resource_kind(global).is_some()
}

fn add_variable(c: &mut Cursor<'_>, global: Global) -> Result<()> {
    if global.class == StorageClass::Workgroup && !c.entry.stage.has_workgroups() {
        return Err(Error::invalid(c.origin, "this stage has no workgroup memory"));
    }

    c.interface.variables.push(global.value);
    Ok(())
}

fn add_resource(c: &mut Cursor<'_>, mut global: Global, kind: ResourceKind, usage: Usage, is_live: bool) -> Result<()> {
    let block = c.types.innermost(global.ty);
    let is_buffer = kind.is_buffer();
    if kind == ResourceKind::AtomicCounter {
        return Err(Error::invalid(c.origin, super::counters::MISUSE));
    }
    let heap_stride = global.heap_stride();
    if heap_stride.is_some() && c.can(Capabilities::DESCRIPTOR_HEAPS) {
        return Err(c.unsupported("the target cannot lay out a heap in bytes with the device's sizes of descriptors"));
    }
    if heap_stride.is_some() && !c.target.reads_manifest() {
        let help = "`spvx` itself emulates it, for a host that binds by its manifest";
        return Err(c.unsupported("the target has no heap that is laid out in bytes").with_help(help));
    }
    if let Some((set, binding)) = c
        .target
        .options
        .heap_binding
        .filter(|_| global.attributes.has(Qualifiers::HEAP) && c.can(Capabilities::DESCRIPTOR_HEAPS))
    {
        let qualifiers = global.attributes.qualifiers - Qualifiers::HEAP;
        global.attributes = Attributes { set, binding: Some(binding), qualifiers, ..global.attributes };
        c.declaration(global.value).attributes = global.attributes;
    }
    if is_buffer && (!c.types.is_struct(block) || c.types.traits(block).intersects(Traits::HANDLE | Traits::POINTER)) {
        return Err(Error::invalid(c.origin, "a buffer must be a struct of numbers"));
    }
    if kind == ResourceKind::PlainUniform
        && (!c.can(Capabilities::PLAIN_UNIFORMS) || c.types.traits(block).contains(Traits::HANDLE))
    {
        return Err(c.unsupported("only OpenGL has uniforms outside a block, and only of numbers"));
    }
    if c.types.lengths(global.ty).count() > 1 && kind != ResourceKind::PlainUniform {
        return Err(c.unsupported("an array of resources may have only one dimension"));
    }
    // The printers look only at the variable, so it gathers the qualifiers of its members and of its accesses.
    let members = c.types.members(block).iter().map(|member| member.attributes.qualifiers);
    let mut qualifiers = members.clone().collect::<Qualifiers>() & (Qualifiers::COHERENT | Qualifiers::VOLATILE);
    qualifiers |=
        members.reduce(|all, one| all & one).unwrap_or_default() & (Qualifiers::NON_WRITABLE | Qualifiers::RESTRICT);
    qualifiers |= global.attributes.qualifiers;
    qualifiers.set(Qualifiers::COHERENT, qualifiers.contains(Qualifiers::COHERENT) || usage.has(Access::COHERENT));
    qualifiers.set(Qualifiers::VOLATILE, qualifiers.contains(Qualifiers::VOLATILE) || usage.has(Access::VOLATILE));
    if kind == ResourceKind::StorageImage {
        let declared = if c.follows(Policies::DECLARED_IMAGE_ACCESS) { qualifiers } else { Qualifiers::all() };
        for (promise, access) in
            [(Qualifiers::NON_WRITABLE, Access::WRITTEN), (Qualifiers::NON_READABLE, Access::READ | Access::ATOMIC)]
        {
            qualifiers.set(promise, declared.contains(promise) && !usage.has(access));
        }
    } else {
        qualifiers.remove(Qualifiers::NON_READABLE);
        if c.interface.addressed_memory == Some(global.value) {
            qualifiers.set(Qualifiers::NON_WRITABLE, !usage.has(Access::WRITTEN));
        }
        if c.target.options.read_only_buffer_uavs && c.follows(Policies::VIEWS) {
            qualifiers.remove(Qualifiers::NON_WRITABLE);
        }
    }
    let descriptor = global.attributes.binding.map(|binding| (global.attributes.set, binding));
    qualifiers.set(
        Qualifiers::EXTERNAL,
        descriptor.is_some_and(|descriptor| c.target.options.external_samplers.contains(&descriptor)),
    );
    c.declaration(global.value).attributes.qualifiers = qualifiers;

    let mut resource = Resource::new(global.value, kind);
    resource.descriptor = descriptor;
    resource.block_name = c.types.struct_def(block).map(|def| def.name).unwrap_or_default();
    resource.is_unused = !usage.is_used();
    resource.is_trimmed = usage.is_used() && !is_live;
    resource.supplied = (c.interface.addressed_memory == Some(global.value)).then_some(Supplied::AddressedMemory);
    if c.types.is_array(global.ty) {
        resource.heap_stride = heap_stride;
    } else if heap_stride.is_some() {
        resource.supplied = Some(Supplied::HeapData);
    }
    if c.follows(Policies::MODULE_NAMES) {
        c.interface.resources.push(resource);
        return Ok(());
    }
    // OpenGL links uniforms by name, so one that has none gets a name that every stage agrees on.
    let place = |prefix: &str| {
        descriptor.map_or_else(|| prefix.to_owned(), |(set, binding)| format!("{prefix}_{set}_{binding}"))
    };
    let has_named_members = c.types.members(block).first().is_some_and(|member| member.name != Name::NONE);
    if c[global.value].name == Name::NONE && !has_named_members && kind != ResourceKind::PlainUniform {
        c[global.value].name = c.add_name(&place("resource"));
    }
    if is_buffer && resource.block_name == Name::NONE {
        resource.block_name = c.add_name(&place("Block"));
    }
    c.interface.resources.push(resource);
    Ok(())
}
