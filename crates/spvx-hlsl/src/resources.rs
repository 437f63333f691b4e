//! Declares buffers, textures and samplers, each at its register.

use spvx_emit::Symbol;
use spvx_ir::{Global, Name, Qualifiers, TypeDef};
use spvx_lower::{BufferForm, Resource, SlotClass};

use crate::{Printer, types};

fn is_cbuffer(p: &Printer<'_>, resource: &Resource) -> bool {
    matches!(resource.form, Some(BufferForm::Block { .. }))
        && p.module.types.is_struct(p.module.pointee(resource.variable))
}

pub(crate) fn name(p: &mut Printer<'_>) -> Vec<Symbol> {
    let (module, program) = (p.module, p.program);
    let name_resource = |resource: &Resource| {
        let own = module[resource.variable].name;
        if is_cbuffer(p, resource) {
            let (block, prefix) = (p.claim_global(resource.block_name), p.legal(own));
            p.flatten(resource.variable, prefix);
            return block;
        }
        let symbol = p.claim_global(if own == Name::NONE { resource.block_name } else { own });
        p.set_symbol(resource.variable, symbol);
        symbol
    };
    let names: Vec<_> = program.resources.iter().map(name_resource).collect();
    p.dialect.resource_names.clone_from(&names);
    names
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let paragraph = p.begin_paragraph();
    for wants_cbuffers in [true, false] {
        for (index, resource) in program.resources.iter().enumerate() {
            let Some(global) = module.global(resource.variable).filter(|_| is_cbuffer(p, resource) == wants_cbuffers)
            else {
                continue;
            };
            p.origin = module[global.value].offset;
            let name = p.dialect.resource_names[index];
            if wants_cbuffers { cbuffer(p, resource, global, name) } else { object(p, resource, global, name) }
        }
    }
    p.end_paragraph(paragraph);
}

fn register(p: &mut Printer<'_>, resource: &Resource) {
    p.put(match resource.class {
        Some(SlotClass::Uniform) => " : register(b",
        Some(SlotClass::Texture) => " : register(t",
        Some(SlotClass::Sampler) => " : register(s",
        _ => " : register(u",
    });
    p.number(resource.slot.unwrap_or(0));
    if resource.space != 0 {
        p.put(", space");
        p.number(resource.space);
    }
    p.put(")");
}

fn cbuffer(p: &mut Printer<'_>, resource: &Resource, global: &Global, name: Symbol) {
    p.put("cbuffer ");
    p.symbol(name);
    register(p, resource);
    p.open_brace();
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

fn object(p: &mut Printer<'_>, resource: &Resource, global: &Global, name: Symbol) {
    let ty = p.module.types.innermost(global.ty);
    let is_writable = resource.class == Some(SlotClass::Storage);
    p.put(if is_writable && global.attributes.has(Qualifiers::COHERENT | Qualifiers::VOLATILE) {
        "globallycoherent "
    } else {
        ""
    });
    match (p.module.types.get(ty), resource.form) {
        (_, Some(BufferForm::Bytes)) => p.put(if is_writable { "RWByteAddressBuffer" } else { "ByteAddressBuffer" }),
        (TypeDef::Image(image), _) => types::image(p, image),

        (TypeDef::Sampler, _) => {
            p.put(if global.attributes.has(Qualifiers::COMPARISON) { "SamplerComparisonState" } else { "SamplerState" })
        }
        _ => {
            p.put("ConstantBuffer<");
            p.base_type(ty);
            p.put(">");
        }
    }
    p.put(" ");
    p.symbol(name);
    p.dimensions(global.ty);
    register(p, resource);
    p.put(";\n");
}
