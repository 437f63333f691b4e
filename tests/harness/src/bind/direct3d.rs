//! Binds an HLSL translation, as DXC or vkd3d turns it into SPIR-V, by the registers and semantics of Direct3D.

use anyhow::{Context, Result};
use spvx_tests::Descriptor;

use super::{Binder, Bound};
use crate::compilers::direct3d::{self, CLASS_SIZE, REGISTER_CLASSES};
use crate::compilers::{dxc_modules, vkd3d_modules};
use crate::job::{Binding, Draw, Kind, Work};
use crate::reflect::{Reflection, Resource};
use crate::scene::Scene;

pub fn job<'a>(scene: &'a Scene, source: &str, model: u32, manifest: &[spvx::Resource]) -> Result<Bound<'a>> {
    let words = direct3d::to_spirv(source, scene.stage, model)?;
    let reflection = Reflection::new(&words)?;
    let binder = bind(scene, &reflection, manifest, |_, Descriptor { set, binding }| {
        Some(Register {
            class: REGISTER_CLASSES[(binding / CLASS_SIZE) as usize],
            slot: binding % CLASS_SIZE,
            space: set,
        })
    })?;
    let dual_source = matches!(&scene.work, Work::Draw(Draw { framebuffer: Some(target), .. }) if target.dual_source);
    let words = dxc_modules::adapt(&words, dual_source, &scene.tessellator)?;
    binder.finish_vulkan(words, "main")
}

pub fn bytecode_job<'a>(scene: &'a Scene, source: &str, model: u32, manifest: &spvx::Manifest) -> Result<Bound<'a>> {
    let bytecode = direct3d::compile(source, scene.stage, model, manifest.compiler_flags())?;
    let words = vkd3d_modules::adapt(&direct3d::bytecode_to_spirv(&bytecode)?, &bytecode)?;
    // Such as `u3`, or `cb3_0` for `b3`.
    let binder = bind(scene, &Reflection::new(&words)?, manifest.resources(), |name, _| {
        let (class, number) = name.trim_start_matches('c').split_at_checked(1)?;
        Some(Register { class: class.parse().ok()?, slot: number.split('_').next()?.parse().ok()?, space: 0 })
    })?;
    binder.finish_vulkan(words, "main")
}

fn bind<'a>(
    scene: &'a Scene,
    reflection: &Reflection,
    manifest: &[spvx::Resource],
    register_of: impl Fn(&str, Descriptor) -> Option<Register>,
) -> Result<Binder<'a>> {
    let mut binder = Binder::new(scene).form_addresses(manifest);
    for compiled in reflection.resources()? {
        let descriptor = compiled.descriptor.context("the compiler made push constants")?;
        let mut elements = if compiled.name.ends_with("DescriptorHeap") {
            let (listed, first) =
                manifest.iter().find_map(|own| Some((own, own.heap_index()?))).context("the manifest has no heap")?;
            // DXC makes an array of the heap. What lies before the listed elements is the last of them.
            let own = binder.elements(listed)?;
            [vec![own[own.len() - 1]; first as usize], own].concat()
        } else {
            let register = register_of(&compiled.name, descriptor)
                .with_context(|| format!("`{}` has no register", compiled.name))?;
            let (listed, element) = register.find(&compiled, manifest)?;
            binder.elements(listed)?.into_iter().skip(element).take(compiled.count as usize).collect()
        };
        if compiled.kind == Kind::Texture {
            elements.iter_mut().for_each(|element| *element = binder.as_texels(*element));
        }
        binder.bindings.push(Binding { kind: compiled.kind, set: descriptor.set, slot: descriptor.binding, elements });
    }
    Ok(binder)
}

struct Register {
    class: char,
    slot: u32,
    space: u32,
}

impl Register {
    /// The manifest's entry for what the source declares at this register, and which of its elements that is.
    fn find<'a>(&self, compiled: &Resource, manifest: &'a [spvx::Resource]) -> Result<(&'a spvx::Resource, usize)> {
        let &Self { class, slot, space } = self;
        let element = |listed: &spvx::Resource| {
            let (own_space, first) = match listed.sampler_space().zip(listed.sampler_slot()) {
                Some(half) if class == 's' => half,
                _ => (listed.space(), listed.slot().filter(|_| listed.register_class() == Some(class))?),
            };
            slot.checked_sub(first)
                .filter(|&element| own_space == space && listed.count().is_none_or(|count| element < count))
        };
        let found = manifest.iter().find_map(|listed| Some((listed, element(listed)? as usize)));
        found.with_context(|| format!("the manifest has no {:?} at {class}{slot}, space {space}", compiled.kind))
    }
}
