//! Binds an HLSL translation, as DXC's SPIR-V back end compiles it, by the registers and semantics of Direct3D.

use anyhow::{Context, Result, anyhow};
use rspirv::binary::Assemble;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::dr::{Instruction, load_words};
use rspirv::spirv::{Decoration, Op};
use spvx::ResourceKind;

use super::{Binder, Bound};
use crate::compilers::direct3d::{self, CLASS_SIZE, REGISTER_CLASSES};
use crate::job::{Binding, Draw, Kind, Work};
use crate::reflect::{Reflection, Resource};
use crate::scene::Scene;

pub fn job<'a>(scene: &'a Scene, source: &str, model: u32, manifest: &[spvx::Resource]) -> Result<Bound<'a>> {
    let words = direct3d::to_spirv(source, scene.stage, model)?;
    let reflection = Reflection::new(&words)?;
    let mut binder = Binder::new(scene);
    for compiled in reflection.resources()? {
        let descriptor = compiled.descriptor.context("DXC made push constants")?;
        let register = Register {
            class: REGISTER_CLASSES[(descriptor.binding / CLASS_SIZE) as usize],
            slot: descriptor.binding % CLASS_SIZE,
            space: descriptor.set,
        };
        let elements = binder.elements(register.find(&compiled, manifest, scene)?)?;
        binder.bindings.push(Binding { kind: compiled.kind, set: descriptor.set, slot: descriptor.binding, elements });
    }
    let dual_source = matches!(&scene.work, Work::Draw(Draw { framebuffer: Some(target), .. }) if target.dual_source);
    let words = locate_by_semantic(&words, &reflection, dual_source)?;
    binder.finish_vulkan(words, "main")
}

struct Register {
    class: char,
    slot: u32,
    space: u32,
}

impl Register {
    /// The manifest's entry for the resource that the source declares at this register.
    fn find<'a>(
        &self,
        compiled: &Resource,
        manifest: &'a [spvx::Resource],
        scene: &Scene,
    ) -> Result<&'a spvx::Resource> {
        let &Self { class, slot, space } = self;
        // The manifest does not tell a `t` from a `u` of the same kind and number, but names and access do.
        let likeness = |listed: &&spvx::Resource| {
            let original = scene.resource(listed.descriptor().map(Into::into));
            let writable = matches!(listed.kind(), ResourceKind::StorageBuffer | ResourceKind::StorageImage)
                && original.is_ok_and(|original| !original.read_only);
            (listed.name() == compiled.name, writable == (class == 'u'))
        };
        manifest
            .iter()
            .filter(|listed| listed.space() == space && slot_as(listed, compiled.kind) == Some(slot))
            .max_by_key(likeness)
            .with_context(|| format!("the manifest has no {:?} at {class}{slot}, space {space}", compiled.kind))
    }
}

/// The slot of `listed`, if it can be a resource of the `kind` that DXC made.
fn slot_as(listed: &spvx::Resource, kind: Kind) -> Option<u32> {
    use ResourceKind as Listed;
    match (kind, listed.kind()) {
        (Kind::Sampler, Listed::CombinedSampler) => listed.sampler_slot(),
        (Kind::Sampler, Listed::Sampler)
        | (Kind::UniformBuffer, Listed::UniformBuffer | Listed::PushConstants)
        | (Kind::UniformBuffer, Listed::DrawParameters | Listed::WorkgroupCount)
        | (Kind::StorageBuffer, Listed::StorageBuffer | Listed::UniformBuffer)
        | (Kind::Texture, Listed::Texture | Listed::CombinedSampler | Listed::SubpassInput)
        | (Kind::Texture | Kind::StorageImage, Listed::StorageImage) => listed.slot(),
        _ => None,
    }
}

/// DXC numbers varyings in the order of declaration, but names each after its semantic, which is what counts.
fn locate_by_semantic(words: &[u32], reflection: &Reflection, dual_source: bool) -> Result<Vec<u32>> {
    let mut module = load_words(words).map_err(|state| anyhow!("cannot read DXC's module: {state}"))?;
    let mut second_source = None;
    for annotation in &mut module.annotations {
        let [IdRef(id), Operand::Decoration(Decoration::Location), LiteralBit32(location)] =
            &mut annotation.operands[..]
        else {
            continue;
        };
        let name = reflection.name(*id).to_ascii_uppercase();
        if let Some((_, index)) = name.split_once(".VAR.TEXCOORD") {
            *location =
                if index.is_empty() { 0 } else { index.parse().with_context(|| format!("{name} is no TEXCOORDn"))? };
        } else if dual_source && name == "OUT.VAR.SV_TARGET1" {
            *location = 0;
            second_source = Some(vec![IdRef(*id), Operand::Decoration(Decoration::Index), LiteralBit32(1)]);
        }
    }
    module.annotations.extend(second_source.map(|operands| Instruction::new(Op::Decorate, None, None, operands)));
    Ok(module.assemble())
}
