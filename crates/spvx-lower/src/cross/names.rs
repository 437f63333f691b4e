//! Gives resources, ports and their structs the names that SPIRV-Cross gives them.

use rustc_hash::FxHashSet;
use spvx_ir::{Name, Qualifiers, ResourceKind, Type, Value};

use super::words;
use crate::builder::Builder;
use crate::{Resource, UniformBlocks, buffers, handles};

const RESERVED: &str = "_RESERVED_IDENTIFIER_FIXUP_";
pub(crate) const DUMMY_SAMPLER: &str = "SPIRV_Cross_DummySampler";

#[derive(Default)]
struct Names {
    taken: FxHashSet<String>,
    structs: FxHashSet<Type>,
}

/// Where two want one name, structs come first, then buffers, other resources and ports, each in the module's order.
pub(crate) fn run(b: &mut Builder<'_>) {
    let mut names = Names::default();
    let mut ports = b.ports.clone();
    ports.retain(|&port| b.global(port).is_some_and(|global| global.attributes.builtin.is_none()));
    let resources = b.resources.clone();
    let blocks: Vec<_> = resources.iter().map(|resource| sanitized(b.text(resource.block_name))).collect();
    for variable in resources.iter().map(|resource| resource.variable).chain(ports.iter().copied()) {
        names.structure(b, b.pointee(variable));
    }
    for (index, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.kind.is_buffer()) {
        if let Some(name) = names.block(b, resource, !blocks[index].is_empty()) {
            b.resources[index].block_name = b.add_name(&name);
        }
        names.variable(b, resource.variable);
    }
    for resource in resources.iter().filter(|resource| !resource.kind.is_buffer()) {
        // The names of these go into those of their pairs as they are.
        if !handles::is_only_paired(b, resource) {
            names.variable(b, resource.variable);
        }
    }
    ports.into_iter().for_each(|port| names.variable(b, port));
}

impl Names {
    fn claim(&mut self, wish: String) -> String {
        let name = free(wish, |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        name
    }

    fn variable(&mut self, b: &mut Builder<'_>, variable: Value) {
        let name = legal(b, b[variable].name, is_reserved).unwrap_or_else(|| format!("_{}", id(b, variable)));
        b[variable].name = b.add_name(&self.claim(name));
    }

    fn structure(&mut self, b: &mut Builder<'_>, ty: Type) {
        let ty = b.types.innermost(ty);
        let Some(def) = b.types.struct_def(ty).filter(|_| self.structs.insert(ty)).cloned() else { return };
        let members = b.types.members(ty).to_vec();
        if members.iter().any(|member| member.attributes.builtin.is_some()) {
            return;
        }
        let mut labels = Vec::new();
        for (index, member) in members.iter().enumerate() {
            self.structure(b, member.ty);
            let name = legal(b, member.name, is_reserved_for_members).unwrap_or_else(|| format!("_m{index}"));
            labels.push((b.add_name(&name), member.attributes.has(Qualifiers::RELAXED_PRECISION)));
        }
        let text = legal(b, def.name, is_reserved).unwrap_or_else(|| format!("_{}", struct_id(b, ty)));
        let name = b.add_name(&text);
        b.module.types.relabel(ty, name, &labels);
        if !def.qualifiers.intersects(Qualifiers::BLOCK | Qualifiers::BUFFER_BLOCK) {
            self.taken.insert(text);
        }
    }

    /// A block has its type's name. If there is none or it is taken, it has its instance's.
    fn block(&mut self, b: &Builder<'_>, resource: &Resource, is_named: bool) -> Option<String> {
        let ty = b.types.innermost(b.pointee(resource.variable));
        let own = b.text(b.types.struct_def(ty)?.name).to_owned();
        let name = match buffers::style(b, resource.kind) {
            _ if resource.kind == ResourceKind::StorageBuffer && b.is_direct3d() => return None,
            UniformBlocks::Flat => return Some(own),
            UniformBlocks::Loose if !b.is_direct3d() => own,
            _ if is_named && !self.taken.contains(&own) => own,
            _ => legal(b, b[resource.variable].name, is_reserved)
                .unwrap_or_else(|| format!("_{}_{}", struct_id(b, ty), id(b, resource.variable))),
        };
        Some(self.claim(name))
    }
}

/// The sampler half of a combined image on Direct3D.
pub(crate) fn sampler_half(b: &mut Builder<'_>, image: Name) -> Name {
    let text = format!("_{}_sampler", b.text(image));
    b.add_name(&text)
}

pub(crate) fn pair(b: &mut Builder<'_>, image: Name, sampler: Name) -> Name {
    let wish = sanitized(&format!("SPIRV_Cross_Combined{}{}", sanitized(b.text(image)), sanitized(b.text(sampler))));
    let text = free(wish, |name| b.resources.iter().any(|resource| b.text(b[resource.variable].name) == name));
    b.add_name(&text)
}

/// What a member adds to the name of a varying that is split.
pub(crate) fn split_member(b: &mut Builder<'_>, member: Name) -> Name {
    let text = is_reserved_for_members(b.text(member)).then(|| sanitized(&[RESERVED, b.text(member)].concat()));
    text.map_or(member, |text| b.add_name(&text))
}

/// The name of something that the host supplies, given spvx's own.
pub(crate) fn supplied(own: &str) -> &str {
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

fn id(b: &Builder<'_>, variable: Value) -> u32 {
    b.result_id(variable).unwrap_or(0)
}

fn struct_id(b: &Builder<'_>, ty: Type) -> u32 {
    b.types.struct_def(ty).and_then(|def| b.binary.instruction(def.offset).ok()?.result()).unwrap_or(0)
}

fn free(wish: String, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wish.trim_end_matches('_').to_owned();
    let numbered = (1..).map(|number| format!("{stem}_{number}"));
    [wish].into_iter().chain(numbered).find(|name| !is_taken(name)).expect("the numbers do not end")
}

/// `None` if there is no name.
fn legal(b: &Builder<'_>, name: Name, is_reserved: fn(&str) -> bool) -> Option<String> {
    let name = sanitized(b.text(name));
    match () {
        _ if name.is_empty() => None,
        _ if is_reserved(&name) => Some(sanitized(&[RESERVED, &name].concat())),
        _ if words::is_keyword(&name, b.is_direct3d()) => Some(format!("_{name}")),
        _ => Some(name),
    }
}

/// Up to any parenthesis, with one underscore for each run of what cannot stand in its place.
fn sanitized(name: &str) -> String {
    let mut text = String::new();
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
