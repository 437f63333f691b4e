//! Reads a binding map, or a manifest that is given back as one.

use std::ops::Range;
use std::sync::Arc;

use codespan_reporting::files::SimpleFile;

use super::document::{self, Fault, Node};
use super::{Binding, BindingMap, BindingRule, Listed};
use crate::diagnostic::MapPosition;
use crate::{Error, ErrorKind, ResourceKind, SlotClass};

const VERSION: u32 = 1;

/// The buffers that have a slot and no descriptor.
const KINDS: [(&str, ResourceKind); 9] = [
    ("push_constants", ResourceKind::PushConstants),
    ("draw_parameters", ResourceKind::DrawParameters),
    ("workgroup_count", ResourceKind::WorkgroupCount),
    ("draw_index", ResourceKind::DrawIndex),
    ("viewport_size", ResourceKind::ViewportSize),
    ("view_index", ResourceKind::ViewIndex),
    ("addressed_memory", ResourceKind::AddressedMemory),
    ("heap_data", ResourceKind::HeapData),
    ("shader_record", ResourceKind::ShaderRecord),
];

const MANIFEST_KEYS: &str = "version target entry_point stage resources inputs outputs attributes \
    specialization_constants extensions host_state stages function profile compiler_flags patch_size written_by \
    slot_counts clip_distances integer_limit stream_output limits feature_level optional_features root_signature";
const RESOURCE_KEYS: &str = "name kind descriptor class register_class slot space count size dimension is_comparison \
    sampler_slot sampler_space sampler_descriptor sampler_element uniforms stride image_type form format length heap_index \
    heap_stride address_step constant_register";

impl BindingMap {
    /// Reads a map in JSON, or a manifest. `file_name` is what diagnostics call it. Needs the `map-files` feature.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, or has an unknown key or a value of the wrong type. The error gives its line and column.
    pub fn from_json(text: &str, file_name: &str) -> Result<Self, Error> {
        Reader::new(text, file_name).read(document::json(text))
    }

    /// Like [`from_json`](Self::from_json), for TOML.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn from_toml(text: &str, file_name: &str) -> Result<Self, Error> {
        Reader::new(text, file_name).read(document::toml(text))
    }
}

struct Reader(Arc<SimpleFile<String, String>>);

impl Reader {
    fn new(text: &str, file_name: &str) -> Self {
        Self(Arc::new(SimpleFile::new(file_name.into(), text.into())))
    }

    fn position(&self, span: &Range<usize>) -> MapPosition {
        MapPosition { file: Arc::clone(&self.0), span: span.clone() }
    }

    fn read(&self, root: Result<Node, Fault>) -> Result<BindingMap, Error> {
        let map = root.and_then(|root| {
            let is_manifest = root.get("target").is_some() && root.get("resources").is_some();
            if is_manifest { self.manifest(&root) } else { self.map(&root) }
        });
        map.map_err(|(message, span)| {
            Error::new(ErrorKind::BindingMap, &message, |diagnostic| diagnostic.in_map(vec![self.position(&span)]))
        })
    }

    fn map(&self, root: &Node) -> Result<BindingMap, Fault> {
        check_version(root, &["version", "bindings", "rules", "limits"])?;
        let mut map = BindingMap::new();
        for node in root.optional("bindings", Node::list)?.unwrap_or_default() {
            node.table(&[
                "set",
                "binding",
                "kind",
                "class",
                "sampler",
                "comparison",
                "image_type",
                "slot",
                "space",
                "length",
            ])?;
            if let Some(length) = node.optional("length", length)? {
                map.lengths.push((descriptor(node)?, length));
            }
            // An entry may give only a length, and leave the slots to spvx.
            if node.get("length").is_none() || node.fields()?.len() > 3 {
                map = map.with_binding_at(binding(node)?, Some(self.position(&node.required("slot", Ok)?.span)));
            }
        }
        for node in root.optional("rules", Node::list)?.unwrap_or_default() {
            map = map.with_rule_at(rule(node)?, Some(self.position(&node.required("shift", Ok)?.span)));
        }
        for field in root.optional("limits", Node::fields)?.unwrap_or_default() {
            let class = field.key.parse().map_err(|error| (format!("{error}"), field.key_span.clone()))?;
            map = map.with_limit_at(class, field.node.number()?, Some(self.position(&field.node.span)));
        }
        Ok(map)
    }

    fn manifest(&self, root: &Node) -> Result<BindingMap, Fault> {
        check_version(root, &MANIFEST_KEYS.split_whitespace().collect::<Vec<_>>())?;
        let (mut map, keys) = (BindingMap::new(), RESOURCE_KEYS.split_whitespace().collect::<Vec<_>>());
        let mut all = Vec::new();
        for node in root.required("resources", Node::list)? {
            // A resource with neither a slot nor a class is set by name, so it has no slot to keep.
            if let Some(slot) = node.table(&keys)?.get("slot").or(node.get("class")) {
                let bindings = listed(node)?.into_iter().flat_map(Listed::bindings);
                map.lengths.extend(node.optional("descriptor", descriptor)?.zip(node.optional("length", length)?));
                all.extend(bindings.map(|binding| (binding, Some(self.position(&slot.span)))));
            }
        }
        Ok(map.with_listed(all))
    }
}

/// Checks a file's version, and then its keys. The version comes first, since another version may have other keys.
fn check_version(root: &Node, keys: &[&str]) -> Result<(), Fault> {
    match root.get("version") {
        Some(version) if version.number()? != VERSION => {
            Err(version.fault(format!("spvx reads only version {VERSION}")))
        }
        Some(_) => root.table(keys).map(drop),
        None => Err(root.table(keys)?.fault(format!("`version` is missing: it has to be {VERSION}"))),
    }
}

fn length(node: &Node) -> Result<u32, Fault> {
    Some(node.number()?).filter(|&length| length > 0).ok_or_else(|| node.fault("an array has at least one element"))
}

fn class(node: &Node) -> Result<SlotClass, Fault> {
    node.text()?.parse().map_err(|error| node.fault(format!("{error}")))
}

fn of_kind(kind: &Node, slot: u32) -> Result<Option<Binding>, Fault> {
    let text = kind.text()?;
    Ok(KINDS.iter().find(|&&(name, _)| name == text).and_then(|&(_, kind)| Binding::of_kind(kind, slot)))
}

fn descriptor(node: &Node) -> Result<(u32, u32), Fault> {
    Ok((node.required("set", Node::number)?, node.required("binding", Node::number)?))
}

fn binding(node: &Node) -> Result<Binding, Fault> {
    let slot = node.required("slot", Node::number)?;
    let mut binding = match node.get("kind") {
        Some(kind) if node.get("set").or(node.get("binding")).is_some() => {
            return Err(kind.fault("`kind` is for a buffer with no set and binding"));
        }
        Some(kind) => of_kind(kind, slot)?
            .ok_or_else(|| kind.fault(format!("expected one of {}", KINDS.map(|(name, _)| name).join(", "))))?,
        None => descriptor(node).map(|(set, binding)| Binding::descriptor(set, binding, slot))?,
    };
    if let Some(sampler) = node.get("sampler") {
        let (set, own) = descriptor(sampler.table(&["set", "binding", "element"])?)?;
        binding = binding.with_sampler(set, own, sampler.optional("element", Node::number)?);
    }
    binding = with_image_type(binding, node)?;
    binding = node.optional("class", class)?.into_iter().fold(binding, Binding::of_class);
    binding = node.optional("comparison", Node::boolean)?.into_iter().fold(binding, Binding::with_comparison);
    Ok(node.optional("space", Node::number)?.into_iter().fold(binding, Binding::in_space))
}

fn with_image_type(binding: Binding, node: &Node) -> Result<Binding, Fault> {
    let Some(name) = node.optional("image_type", Ok)? else { return Ok(binding) };
    binding.with_image_type(name.text()?).map_err(|error| name.fault(format!("{error}")))
}

fn rule(node: &Node) -> Result<BindingRule, Fault> {
    let mut rule =
        BindingRule::shift(node.table(&["set", "class", "shift", "space"])?.required("shift", Node::number)?);
    rule = node.optional("set", Node::number)?.into_iter().fold(rule, BindingRule::for_set);
    rule = node.optional("class", class)?.into_iter().fold(rule, BindingRule::for_class);
    Ok(node.optional("space", Node::number)?.into_iter().fold(rule, BindingRule::in_space))
}

/// The slots that an entry of a manifest lists, or `None` for a resource that the module gave no binding.
fn listed(node: &Node) -> Result<Option<Listed>, Fault> {
    let pair = |node: &Node| descriptor(node.table(&["set", "binding"])?);
    let slot = node.required("slot", Node::number)?;
    let own = node.optional("descriptor", pair)?.map(|(set, binding)| Binding::descriptor(set, binding, slot));
    let Some(mut binding) = of_kind(node.required("kind", Ok)?, slot)?.or(own) else { return Ok(None) };
    if let Some((set, own)) = node.optional("sampler_descriptor", pair)? {
        binding = binding.with_sampler(set, own, node.optional("sampler_element", Node::number)?);
    }
    let sampler_half = match node.optional("sampler_slot", Node::number)? {
        Some(slot) => Some((node.required("sampler_space", Node::number)?, slot)),
        None => None,
    };
    Ok(Some(Listed {
        binding: with_image_type(binding, node)?,
        class: node.required("class", class)?,
        space: node.required("space", Node::number)?,
        compares: node.required("is_comparison", Node::boolean)?,
        sampler_half,
    }))
}
