//! Binds a GLSL or ESSL translation.

use anyhow::{Context, Result, bail};
use spvx::ResourceKind;

use super::Binder;
use crate::job::{Binding, Job, Kind, Pipeline};
use crate::scene::{Dialect, Scene};

pub fn job(scene: &Scene, source: &str, es: bool, manifest: &[spvx::Resource]) -> Result<Job> {
    let mut binder = Binder::new(scene);
    for resource in manifest {
        let kind = match resource.kind() {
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
            let [sampler] = scene.resource(Some(descriptor.into()))?.elements[..] else {
                bail!("the manifest does not say which element of a sampler array feeds `{}`", resource.name());
            };
            for element in &mut elements {
                element.sampler = sampler.sampler;
            }
        }
        let slot = resource.slot().with_context(|| format!("the manifest gives `{}` no slot", resource.name()))?;
        binder.bindings.push(Binding { kind, set: 0, slot, elements });
    }
    let mut sources = vec![(scene.stage, source.to_owned())];
    sources
        .extend(scene.partner.as_ref().map(|partner| partner.source(if es { Dialect::Es } else { Dialect::Desktop })));
    Ok(binder.finish(Pipeline::OpenGl { es, sources }))
}
