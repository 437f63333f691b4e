//! Binds a GLSL or ESSL translation.

use anyhow::{Context, Result, bail};
use spvx::ResourceKind;

use super::Binder;
use crate::job::{Binding, Element, Job, Kind, Pipeline, Work};
use crate::scene::{Dialect, Scene};

pub fn job(scene: &Scene, source: &str, es: bool, manifest: &[spvx::Resource]) -> Result<Job> {
    let mut binder = Binder::new(scene);
    let mut uniforms = Vec::new();
    for resource in manifest {
        let kind = match resource.kind() {
            base @ (ResourceKind::BaseVertex | ResourceKind::BaseInstance) => {
                let Work::Draw(draw) = &scene.work else { bail!("only a draw has a {base:?}") };
                let value =
                    if base == ResourceKind::BaseVertex { draw.base_vertex } else { draw.base_instance.cast_signed() };
                uniforms.push((resource.name().to_owned(), value));
                continue;
            }
            ResourceKind::UniformBuffer
            | ResourceKind::PushConstants
            | ResourceKind::DrawParameters
            | ResourceKind::WorkgroupCount => Kind::UniformBuffer,
            ResourceKind::StorageBuffer => Kind::StorageBuffer,
            ResourceKind::StorageImage => Kind::StorageImage,
            ResourceKind::Texture | ResourceKind::CombinedSampler | ResourceKind::SubpassInput => Kind::CombinedSampler,
            // A separate sampler has no slot; the combined samplers that it feeds name it.
            ResourceKind::Sampler => continue,
            other => bail!("the harness cannot bind a {other:?}"),
        };
        let mut elements = binder.elements(resource)?;
        if let Some(descriptor) = resource.sampler_descriptor() {
            // With a whole array of samplers, the images are repeated for each.
            let all = &scene.resource(Some(descriptor.into()))?.elements[..];
            let samplers = resource.sampler_element().map_or(all, |element| &all[element as usize..][..1]);
            let paired = |sampler: &Element| {
                elements.iter().map(|image| Element { sampler: sampler.sampler, ..*image }).collect::<Vec<_>>()
            };
            elements = samplers.iter().flat_map(paired).collect();
        }
        let slot = resource.slot().with_context(|| format!("the manifest gives `{}` no slot", resource.name()))?;
        binder.bindings.push(Binding { kind, set: 0, slot, elements });
    }
    let mut sources = vec![(scene.stage, source.to_owned())];
    sources
        .extend(scene.partner.as_ref().map(|partner| partner.source(if es { Dialect::Es } else { Dialect::Desktop })));
    Ok(binder.finish(Pipeline::OpenGl { es, sources, uniforms }))
}
