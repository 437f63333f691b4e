//! Declares buffers, textures and samplers, each at its register.

use spvx_emit::Symbol;
use spvx_ir::{Global, Name, Qualifiers, ResourceKind, Stage, TypeDef};
use spvx_lower::interface::{BufferForm, Resource, StandIn};
use spvx_lower::target::{Policies, SlotClass};

use crate::features::{Feature, has, require};
use crate::{Printer, constant_registers, types};

/// Whether the members of a block are globals.
fn is_flattened(p: &Printer<'_>, resource: &Resource) -> bool {
    resource.form.is_some_and(|form| form != BufferForm::Bytes)
        && p.module.types.is_struct(p.module.pointee(resource.variable))
}

/// Whether an array of constant buffers is one `cbuffer` for each element. A static array of their contents would make FXC
/// copy them, which it cannot do for large ones.
fn is_declared_by_element(p: &Printer<'_>, resource: &Resource) -> bool {
    matches!(resource.form, Some(BufferForm::Block { .. }))
        && !is_flattened(p, resource)
        && !has(p, Feature::BufferArrays)
}

fn is_cbuffer(p: &Printer<'_>, resource: &Resource) -> bool {
    matches!(resource.form, Some(BufferForm::Block { .. })) && is_flattened(p, resource)
}

pub(crate) fn name(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let name_resource = |resource: &Resource| {
        let own = module[resource.variable].name;
        let wish = if own == Name::NONE { resource.block_name } else { own };
        if matches!(resource.form, Some(BufferForm::Structured { .. })) {
            let symbol = p.claim_global(wish);
            p.name_only_member(resource.variable, symbol);
            return symbol;
        }
        if is_flattened(p, resource) {
            // A flat block's one member has the block's name, so the block must not claim that name first.
            let is_flat = own == Name::NONE
                && resource.form == Some(BufferForm::Loose)
                && p.options.follows(Policies::MODULE_NAMES);
            let block = if is_flat { p.legal(resource.block_name) } else { p.claim_global(resource.block_name) };
            let prefix = p.legal(own);
            p.flatten(resource.variable, prefix);
            return block;
        }
        let mut symbol = p.claim_global(wish);
        if p.options.follows(Policies::MODULE_NAMES) && module.text(wish).starts_with("__") {
            // Claiming the name has merged its two leading underscores, so one is put back.
            symbol = p.verbatim("_", symbol);
        }
        p.set_symbol(resource.variable, symbol);
        if is_declared_by_element(p, resource) {
            let stem = p.text(symbol).to_owned();
            let elements = (0..resource.count).map(|index| p.claim_text(&format!("{stem}_{index}"))).collect();
            p.elements.insert(resource.variable, elements);
        }
        p.called.extend((resource.stand_in == Some(StandIn::Heap)).then_some(resource.variable));
        symbol
    };
    let names = program.resources.iter().map(name_resource).collect();
    p.resource_names = names;
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let paragraph = p.begin_paragraph();
    for wants_cbuffers in [true, false] {
        for (index, resource) in program.declared_resources() {
            let Some(global) = module.global(resource.variable).filter(|_| is_cbuffer(p, resource) == wants_cbuffers)
            else {
                continue;
            };
            p.origin = module[global.value].offset;
            if p.is_too_long() {
                return;
            }
            let name = p.resource_names[index];
            match resource.form {
                _ if wants_cbuffers => cbuffer(p, resource, global, name),
                Some(BufferForm::Loose) if is_flattened(p, resource) => {
                    p.loose_members(global, |p, member| constant_registers::write(p, global.value, Some(member)))
                }
                _ if is_declared_by_element(p, resource) => cbuffer_elements(p, resource, global, name),
                _ => object(p, resource, global, name),
            }
        }
    }
    p.end_paragraph(paragraph);
}

fn register(p: &mut Printer<'_>, resource: &Resource) {
    let Some(slot) = resource.slot else { return constant_registers::write(p, resource.variable, None) };
    p.put(match resource.class {
        Some(SlotClass::Uniform) => " : register(b",
        Some(SlotClass::Texture) => " : register(t",
        Some(SlotClass::Sampler) => " : register(s",
        _ => " : register(u",
    });
    p.number(slot);
    if resource.space != 0 || (p.program.slots.has_spaces && p.options.follows(Policies::EXPLICIT_SPACES)) {
        p.put(", space");
        p.number(resource.space);
    }
    p.put(")");
}

fn cbuffer(p: &mut Printer<'_>, resource: &Resource, global: &Global, name: Symbol) {
    p.put("cbuffer ");
    p.symbol(name);
    register(p, resource);
    if p.options.follows(Policies::BRACE_BELOW_CBUFFER) {
        p.open_brace_below();
    } else {
        p.open_brace();
    }
    for (index, member) in p.module.types.members(global.ty).iter().enumerate() {
        let (name, offset) = (p.block_member(global.value, index), member.attributes.offset.unwrap_or(0));
        p.indent();
        p.member(member, name);
        p.put(" : packoffset(c");
        p.number(offset / 16);
        p.put([");\n", ".y);\n", ".z);\n", ".w);\n"][offset as usize % 16 / 4]);
    }
    p.close_brace();
    p.put(";\n\n");
}

fn cbuffer_elements(p: &mut Printer<'_>, resource: &Resource, global: &Global, name: Symbol) {
    let (ty, stem) = (p.module.types.innermost(global.ty), p.text(name).to_owned());
    for (index, element) in (0..).zip(p.elements[&global.value].clone()) {
        let buffer = p.claim_text(&format!("{stem}_buffer{index}"));
        p.put("cbuffer ");
        p.symbol(buffer);
        register(p, &Resource { slot: resource.slot.map(|first| first + index), ..*resource });
        p.put(" { ");
        p.declarator(ty, element);
        p.put("; };\n");
    }
}

fn object(p: &mut Printer<'_>, resource: &Resource, global: &Global, name: Symbol) {
    let (types, attributes) = (&p.module.types, global.attributes);
    let ty = types.innermost(global.ty);
    let is_in_heap = resource.stand_in == Some(StandIn::Heap);
    let is_written = match resource.kind {
        ResourceKind::StorageImage => resource.image.is_some_and(|image| image.storage),
        kind => kind == ResourceKind::StorageBuffer && !attributes.has(Qualifiers::NON_WRITABLE),
    };
    if is_written {
        // Shader model 4 has one unordered-access view: a raw or structured buffer at `u0`, in a compute shader.
        if p.program.entry.stage != Stage::Compute || resource.slot != Some(0) || resource.count != 1 {
            require(p, Feature::UnorderedAccess);
        }
        if attributes.has(Qualifiers::ORDERED) {
            crate::device::add(p, "ROVsSupported");
        }
        p.put(match () {
            _ if attributes.has(Qualifiers::ORDERED) => "RasterizerOrdered",
            _ if attributes.has(Qualifiers::COHERENT | Qualifiers::VOLATILE) && has(p, Feature::UnorderedAccess) => {
                "globallycoherent RW"
            }
            _ => "RW",
        });
    }
    match (types.get(ty), resource.form) {
        (_, Some(BufferForm::Bytes)) => {
            require(p, Feature::StorageBuffers);
            p.put("ByteAddressBuffer")
        }
        (_, Some(BufferForm::Structured { .. })) => {
            require(p, Feature::StorageBuffers);
            p.put("StructuredBuffer<");
            p.base_type(types.members(ty)[0].ty);
            p.put(">");
        }
        (_, Some(BufferForm::Block { .. })) => {
            p.put("ConstantBuffer<");
            p.base_type(ty);
            p.put(">");
        }
        (TypeDef::Image(image), _) => types::bare_image(p, image),
        (TypeDef::SampledImage(image), _) => types::combined_sampler(p, image),
        (TypeDef::Sampler, _) => {
            p.put(if attributes.has(Qualifiers::COMPARISON) { "SamplerComparisonState" } else { "SamplerState" })
        }
        (TypeDef::Extension(_), _) => p.base_type(ty),
        _ => {
            p.put("uniform ");
            p.base_type(ty);
        }
    }
    p.put(" ");
    p.symbol(name);
    if is_in_heap {
        let heap = if resource.kind == ResourceKind::Sampler { "Sampler" } else { "Resource" };
        // DXC looks for `NonUniformResourceIndex` where the heap is indexed, and not in the caller.
        return p.put_all(&["(uint index) { return ", heap, "DescriptorHeap[NonUniformResourceIndex(index)]; }\n"]);
    }
    p.dimensions(global.ty);
    register(p, resource);
    p.put(";\n");
}
