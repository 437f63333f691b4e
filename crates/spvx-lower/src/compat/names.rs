//! Gives resources, ports and their structs the names that SPIRV-Cross gives them.
//!
//! ```text
//! before:  out vec4 texture;
//! after:   out vec4 _texture;
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Module, Name, Qualifiers, ResourceKind, Result, Type, Value};

use crate::interface::Resource;
use crate::rewrite::Cursor;
use crate::target::{Claim, Naming, Policies, TakenNames, UniformBlocks};

const RESERVED: &str = "_RESERVED_IDENTIFIER_FIXUP_";

struct Names {
    taken: TakenNames,
    structs: FxHashSet<Type>,
}

/// Renames the interface. Where two things want one name, structs come first, then buffers, other resources and ports,
/// each in the module's order.
pub(crate) fn rename(c: &mut Cursor<'_>) -> Result<()> {
    if !c.follows(Policies::CROSS_NAMES) {
        return Ok(());
    }
    let mut names = Names { taken: TakenNames::with_capacity(2 * c.globals.len()), structs: FxHashSet::default() };
    let mut ports = c.interface.ports.clone();
    ports.retain(|&port| c.global(port).is_some_and(|global| global.attributes.builtin.is_none()));
    let resources = c.interface.resources.clone();
    for variable in resources.iter().map(|resource| resource.variable).chain(ports.iter().copied()) {
        names.structure(c, c.pointee(variable));
    }
    for (index, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.kind.is_buffer()) {
        if let Some(name) = names.block(c, resource, !sanitized(c.text(resource.block_name)).is_empty()) {
            c.interface.resources[index].block_name = c.add_name(&name);
        }
        names.variable(c, resource.variable);
    }
    for resource in resources.iter().filter(|resource| !resource.kind.is_buffer()) {
        // An image or a sampler that is declared only in a pair keeps its name, from which the pair's name is made
        // later.
        if resource.supplied.is_none()
            && !c.target.is_only_paired(&c.types, resource.kind, c.pointee(resource.variable))
        {
            names.variable(c, resource.variable);
        }
    }
    ports.into_iter().for_each(|port| names.variable(c, port));
    Ok(())
}

impl Names {
    fn variable(&mut self, c: &mut Cursor<'_>, variable: Value) {
        let name = legal(c, c[variable].name, is_reserved).unwrap_or_else(|| format!("_{}", id(c, variable)));
        c[variable].name = c.add_name(&self.taken.claim(name));
    }

    fn structure(&mut self, c: &mut Cursor<'_>, ty: Type) {
        let ty = c.types.innermost(ty);
        let Some(def) = c.types.struct_def(ty).filter(|_| self.structs.insert(ty)).cloned() else { return };
        let members = c.types.members(ty).to_vec();
        if members.iter().any(|member| member.attributes.builtin.is_some()) {
            return;
        }
        let mut labels = Vec::with_capacity(members.len());
        for (index, member) in members.iter().enumerate() {
            self.structure(c, member.ty);
            let name = legal(c, member.name, is_reserved_for_members).unwrap_or_else(|| format!("_m{index}"));
            labels.push((c.add_name(&name), member.attributes.has(Qualifiers::RELAXED_PRECISION)));
        }
        let text = legal(c, def.name, is_reserved).unwrap_or_else(|| format!("_{}", struct_id(c, ty)));
        let name = c.add_name(&text);
        c.module.types.relabel(ty, name, &labels);
        if !def.qualifiers.intersects(Qualifiers::BLOCK | Qualifiers::BUFFER_BLOCK) {
            self.taken.insert(text);
        }
    }

    /// Claims a name for a buffer's block. That is the name of its type or, if that is missing or taken, the name of
    /// its instance.
    fn block(&mut self, c: &Cursor<'_>, resource: &Resource, is_named: bool) -> Option<String> {
        let ty = c.types.innermost(c.pointee(resource.variable));
        let own = c.text(c.types.struct_def(ty)?.name).to_owned();
        let name = match c.target.buffer_style(resource.kind, c.result_id(resource.variable)) {
            _ if resource.kind == ResourceKind::StorageBuffer && c.follows(Policies::BYTE_BUFFERS) => return None,
            UniformBlocks::Flat => return Some(own),
            UniformBlocks::Loose if !c.target.is_direct3d() => own,
            _ if is_named && !self.taken.contains(&own) => own,
            _ => legal(c, c[resource.variable].name, is_reserved)
                .unwrap_or_else(|| format!("_{}_{}", struct_id(c, ty), id(c, resource.variable))),
        };
        Some(self.taken.claim(name))
    }
}

pub(crate) struct CrossNames;

impl Naming for CrossNames {
    fn sampler_half(&self, module: &mut Module, image: Name) -> Name {
        let text = format!("_{}_sampler", module.text(image));
        module.add_name(&text)
    }

    fn pair(&self, module: &mut Module, names: [Name; 2], _: bool, claim: &mut Claim<'_>) -> Name {
        let [image, sampler] = names.map(|name| sanitized(module.text(name)));
        let text = claim(module, sanitized(&format!("SPIRV_Cross_Combined{image}{sampler}")));
        module.add_name(&text)
    }

    fn legal(&self, name: &str) -> String {
        legal_text(name, has_reserved_prefix, false).unwrap_or_default()
    }

    fn split_member(&self, module: &mut Module, member: Name) -> Name {
        let own = module.text(member);
        let text = is_reserved_for_members(own).then(|| sanitized(&[RESERVED, own].concat()));
        text.map_or(member, |text| module.add_name(&text))
    }

    fn supplied<'a>(&self, own: &'a str) -> &'a str {
        match own {
            "DrawParameters" => "SPIRV_Cross_VertexInfo",
            "base_vertex" | "spvx_base_vertex" => "SPIRV_Cross_BaseVertex",
            "base_instance" | "spvx_base_instance" => "SPIRV_Cross_BaseInstance",
            "WorkgroupCount" => "SPIRV_Cross_NumWorkgroups",
            "workgroup_count" => "SPIRV_Cross_NumWorkgroups_1_count",
            "half_pixel" => "gl_HalfPixel",
            _ => own,
        }
    }
}

fn id(c: &Cursor<'_>, variable: Value) -> u32 {
    c.result_id(variable).unwrap_or(0)
}

fn struct_id(c: &Cursor<'_>, ty: Type) -> u32 {
    c.types.struct_def(ty).and_then(|def| c.binary.instruction(def.offset).ok()?.result()).unwrap_or(0)
}

/// `name` as SPIRV-Cross would make it legal, or `None` if it is empty.
fn legal(c: &Cursor<'_>, name: Name, is_reserved: fn(&str) -> bool) -> Option<String> {
    legal_text(c.text(name), is_reserved, c.target.is_direct3d())
}

fn legal_text(name: &str, is_reserved: fn(&str) -> bool, is_hlsl: bool) -> Option<String> {
    let name = sanitized(name);
    match () {
        _ if name.is_empty() => None,
        _ if is_reserved(&name) => Some(sanitized(&[RESERVED, &name].concat())),
        _ if spvx_words::is_cross_keyword(&name, is_hlsl) => Some(format!("_{name}")),
        _ => Some(name),
    }
}

/// Cuts `name` at its first parenthesis, and replaces each run of underscores and illegal characters with one
/// underscore.
fn sanitized(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    for character in name.chars().take_while(|&character| character != '(') {
        if character.is_ascii_alphabetic() || (character.is_ascii_digit() && !text.is_empty()) {
            text.push(character);
        } else if !text.ends_with('_') {
            text.push('_');
        }
    }
    text
}

fn has_reserved_prefix(name: &str) -> bool {
    name.starts_with("gl_") || name.starts_with("spv")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_reserved(name: &str) -> bool {
    has_reserved_prefix(name) || name.strip_prefix('_').and_then(|rest| rest.split('_').next()).is_some_and(is_number)
}

fn is_reserved_for_members(name: &str) -> bool {
    has_reserved_prefix(name) || name.strip_prefix("_m").is_some_and(is_number)
}
