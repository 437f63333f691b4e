//! The lists of resources, inputs and outputs.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use spvx::reflect::{EntryPointId, Operand, Reflection, TypeKind, Variable, VariableKind};

use super::types::{self, Dimensions};
use super::{is_false, names};

/// The lists of the document, in the order in which they are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    SubpassInputs,
    Inputs,
    Outputs,
    Textures,
    SeparateImages,
    SeparateSamplers,
    Images,
    Ssbos,
    Ubos,
    PushConstants,
    Counters,
    AccelerationStructures,
    Tensors,
}

#[derive(Serialize)]
pub struct Resource {
    #[serde(rename = "type")]
    ty: String,
    name: String,
    #[serde(flatten)]
    qualifiers: BTreeMap<&'static str, bool>,
    #[serde(flatten)]
    dimensions: Option<Dimensions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    block_size: Option<u64>,
    #[serde(skip_serializing_if = "is_false")]
    push_constant: bool,
    #[serde(flatten)]
    numbers: BTreeMap<&'static str, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
}

/// Decorations, and the fields that they become.
const QUALIFIERS: [(&str, &str); 5] = [
    ("NonReadable", "writeonly"),
    ("NonWritable", "readonly"),
    ("Restrict", "restrict"),
    ("Coherent", "coherent"),
    ("Volatile", "volatile"),
];
const NUMBERS: [(&str, &str); 6] = [
    ("Location", "location"),
    ("Index", "index"),
    ("DescriptorSet", "set"),
    ("Binding", "binding"),
    ("InputAttachmentIndex", "input_attachment_index"),
    ("Offset", "offset"),
];

/// The resources of `entry` by list, each list in the order of declaration.
pub fn describe(all: &Reflection, entry: EntryPointId) -> BTreeMap<Group, Vec<Resource>> {
    let entries = all.entry_points().iter().filter(|found| found.id() == entry);
    let interface: HashSet<_> = entries.flat_map(|entry| entry.interface()).collect();
    // Up to SPIR-V 1.3 an interface lists only inputs and outputs, and is heeded only among several entry points.
    let is_listed = |variable: &&Variable| {
        let is_port = matches!(variable.kind(), VariableKind::Input | VariableKind::Output);
        interface.contains(&variable.id()) || all.spirv_version() < (1, 4) && !(is_port && all.entry_points().len() > 1)
    };
    let mut variables: Vec<_> = all.variables().iter().filter(is_listed).collect();
    variables.sort_by_key(|variable| variable.word_offset());
    let by_instance = names_storage_buffers_by_instance(all);
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (group, variable) in variables.into_iter().filter_map(|variable| Some((group(variable)?, variable))) {
        groups.entry(group).or_default().push(resource(all, variable, group, by_instance));
    }
    groups
}

fn group(variable: &Variable) -> Option<Group> {
    Some(match variable.kind() {
        VariableKind::SubpassInput => Group::SubpassInputs,
        VariableKind::Input => Group::Inputs,
        VariableKind::Output => Group::Outputs,
        VariableKind::CombinedSampler => Group::Textures,
        VariableKind::Texture => Group::SeparateImages,
        VariableKind::Sampler => Group::SeparateSamplers,
        VariableKind::StorageImage => Group::Images,
        VariableKind::StorageBuffer => Group::Ssbos,
        VariableKind::UniformBuffer if variable.block_name().is_some() => Group::Ubos,
        VariableKind::PushConstants => Group::PushConstants,
        VariableKind::AtomicCounter => Group::Counters,
        VariableKind::AccelerationStructure => Group::AccelerationStructures,
        VariableKind::Tensor => Group::Tensors,
        _ => return None,
    })
}

/// Whether storage buffers go by their own names and not by their blocks', because in HLSL many buffers share a block.
/// A module that is from neither GLSL nor HLSL counts as HLSL if two of its buffers share one.
fn names_storage_buffers_by_instance(all: &Reflection) -> bool {
    match all.source_language() {
        Some("HLSL") => true,
        Some("GLSL" | "ESSL") => false,
        _ => {
            let mut blocks = HashSet::new();
            let mut buffers = all.variables().iter().filter(|variable| variable.kind() == VariableKind::StorageBuffer);
            buffers.any(|buffer| !blocks.insert(buffer.element_type()))
        }
    }
}

fn resource(all: &Reflection, variable: &Variable, group: Group, by_instance: bool) -> Resource {
    let (element, id) = (all.ty(variable.element_type()), variable.id().number());
    let by_block = group != Group::PushConstants && !(group == Group::Ssbos && by_instance);
    let name = match (variable.block_name().filter(|_| by_block), variable.name()) {
        (Some(""), "") => format!("_{}_{id}", element.id().number()),
        (None | Some(""), own) => names::or_id(own, id),
        (Some(block), _) => block.into(),
    };
    let is_qualified = |decoration: &str| {
        let members = if group == Group::Ssbos { element.members() } else { &[] };
        variable.decoration(decoration).is_some()
            || !members.is_empty() && members.iter().all(|member| names::has(member.decorations(), decoration))
    };
    let number = |(decoration, field)| match variable.decoration(decoration)?.operands() {
        [Operand::Number(number)] if (group, field) != (Group::PushConstants, "set") => Some((field, *number)),
        _ => None,
    };
    Resource {
        ty: if group == Group::Counters { "atomic_uint".into() } else { types::reference(all, element) },
        name,
        qualifiers: QUALIFIERS
            .iter()
            .filter(|(decoration, _)| is_qualified(decoration))
            .map(|&(_, field)| (field, true))
            .collect(),
        dimensions: Dimensions::of(all, all.ty(variable.ty())),
        block_size: variable.block_size().filter(|_| matches!(group, Group::Ssbos | Group::Ubos)),
        push_constant: group == Group::PushConstants,
        numbers: NUMBERS.into_iter().filter_map(number).collect(),
        format: match element.kind() {
            TypeKind::Image { format, is_storage: true, .. } if format != "Unknown" => Some(names::of_format(format)),
            _ => None,
        },
    }
}
