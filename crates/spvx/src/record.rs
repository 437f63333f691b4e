//! What a translation keeps of a back end's work, so that its manifest and diagnostics can be built on demand.
//!
//! Nearly everything is moved out of the back end's output: a caller that wants only the source pays for nothing else.

use std::sync::Arc;

use spvx_emit::{Output, Span};
use spvx_ir::{Binary, Value, Warning};

use crate::resource::Descriptor;
use crate::{Stage, StageVariable, Target};

#[derive(Clone)]
pub(crate) struct Record {
    pub binary: Arc<Binary>,
    pub target: Target,
    pub stage: Stage,
    entry_offset: u32,
    pub resources: Vec<spvx_lower::Resource>,
    resource_names: Vec<Span>,
    /// Of each separate sampler that was combined with an image.
    sampler_descriptors: Vec<(Value, Descriptor)>,
    /// The word offset of the first resource whose slot spvx chose.
    pub first_assigned: Option<u32>,
    constants: Vec<(u32, Span)>,
    ports: Vec<spvx_emit::Port>,
    pub uniforms: Vec<spvx_emit::PlainUniform>,
    names: String,
    pub extensions: Vec<&'static str>,
    pub warnings: Vec<Warning>,
}

impl Record {
    /// Splits `output` into the source and the rest.
    pub fn split(module: &spvx_ir::Module, output: Output, target: Target) -> (String, Self) {
        let program = output.program;
        let sampler_descriptor = |(sampler, _)| {
            let attributes = &module.global(sampler)?.attributes;
            Some((sampler, Descriptor { set: attributes.set, binding: attributes.binding? }))
        };
        let resources = program.resources.iter();
        let record = Self {
            binary: Arc::clone(&module.binary),
            target,
            stage: Stage::from_ir(program.entry.stage),
            entry_offset: program.entry.offset,
            sampler_descriptors: resources.clone().filter_map(|found| sampler_descriptor(found.sampler?)).collect(),
            first_assigned: resources
                .filter(|found| is_assigned(found))
                .map(|found| module[found.origin].offset)
                .next(),
            resources: program.resources,
            resource_names: output.resource_names,
            constants: output.constants,
            ports: output.ports,
            uniforms: output.uniforms,
            names: output.names,
            extensions: output.extensions,
            warnings: program.warnings,
        };
        (output.source, record)
    }

    pub fn entry_name(&self) -> String {
        self.binary.instruction(self.entry_offset).ok().and_then(|raw| raw.text(2)).unwrap_or_default()
    }

    pub fn named_resources(&self) -> impl Iterator<Item = (&spvx_lower::Resource, &str)> {
        self.resources.iter().zip(self.resource_names.iter().map(|span| &self.names[span.clone()]))
    }

    pub fn stage_variables(&self, outputs: bool) -> Vec<StageVariable> {
        let own = self.ports.iter().filter(|port| port.is_output == outputs);
        own.map(|port| StageVariable::new(port, &self.names[port.name.clone()], self.target)).collect()
    }

    /// The id and the name of each specialisation constant.
    pub fn constants(&self) -> impl Iterator<Item = (u32, &str)> {
        self.constants.iter().map(|(id, span)| (*id, &self.names[span.clone()]))
    }

    pub fn sampler_descriptor(&self, sampler: Value) -> Option<Descriptor> {
        self.sampler_descriptors.iter().find(|(found, _)| *found == sampler).map(|&(_, descriptor)| descriptor)
    }
}

/// Whether spvx chose the slot, instead of keeping the module's set and binding.
pub(crate) fn is_assigned(resource: &spvx_lower::Resource) -> bool {
    resource.slot.is_some_and(|slot| resource.descriptor != Some((resource.space, slot)))
}
