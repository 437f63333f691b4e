//! What a translation keeps of a back end's work, so that its manifest and diagnostics can be built on demand.
//!
//! Nearly everything is moved out of the back end's output: a caller that wants only the source pays for nothing else.

use std::sync::Arc;

use spvx_emit::{Output, Span};
use spvx_ir::Binary;

use crate::manifest::HostStates;
use crate::{DeviceLimits, Diagnostic, Stage, StageVariable, Target};

#[derive(Clone)]
pub(crate) struct Record {
    pub binary: Arc<Binary>,
    pub suspicion: spvx_ir::Suspicion,
    pub target: Target,
    pub stage: Stage,
    entry_offset: u32,
    pub function: Option<String>,
    pub macro_prefix: &'static str,
    #[cfg(feature = "hlsl")]
    pub ir_stage: spvx_ir::Stage,
    pub input_vertices: u32,
    pub resources: Vec<spvx_lower::interface::Resource>,
    resource_names: Vec<Span>,
    pub host_state: HostStates,
    pub limits: DeviceLimits,
    pub optional_features: Vec<&'static str>,
    /// The stage's position as the caller gave the stages to `link`, or `None` if it was translated alone.
    pub linked_as: Option<usize>,
    /// What there is to say of the options and of the binding map.
    pub of_options: Vec<Diagnostic>,
    constants: Vec<(u32, Span)>,
    ports: Vec<spvx_emit::Port>,
    pub uniforms: Vec<spvx_emit::PlainUniform>,
    names: String,
    pub extensions: Vec<&'static str>,
    pub facts: spvx_lower::interface::HostFacts,
    pub remarks: Vec<spvx_lower::interface::Remark>,
}

impl Record {
    /// Splits `output` into the source and the rest.
    pub fn split(
        module: &spvx_ir::Module,
        output: Output,
        target: Target,
        options: &spvx_lower::target::Options,
    ) -> (String, Self) {
        let program = output.program;
        let record = Self {
            binary: Arc::clone(&module.binary),
            suspicion: module.suspicion,
            target,
            stage: Stage::from_ir(program.entry.stage),
            entry_offset: program.entry.offset,
            function: options.export_name.clone().filter(|_| target.is_hlsl()),
            macro_prefix: options.macro_prefix(),
            #[cfg(feature = "hlsl")]
            ir_stage: program.entry.stage,
            input_vertices: program.input_vertices,
            host_state: HostStates::of(module, &program, target, options),
            limits: DeviceLimits::of(module, &program, &output.uniforms),
            optional_features: output.optional_features,
            linked_as: None,
            of_options: Vec::new(),
            resources: program.resources,
            resource_names: output.resource_names,
            constants: output.constants,
            ports: output.ports,
            uniforms: output.uniforms,
            names: output.names,
            extensions: output.extensions,
            facts: program.facts,
            remarks: program.remarks,
        };
        (output.source, record)
    }

    pub fn entry_name(&self) -> String {
        self.binary
            .instruction(self.entry_offset)
            .ok()
            .filter(|raw| raw.is(spirv::Op::EntryPoint))
            .and_then(|raw| raw.text(2))
            .unwrap_or_default()
    }

    pub fn named_resources(&self) -> impl Iterator<Item = (&spvx_lower::interface::Resource, &str)> {
        self.resources.iter().zip(self.resource_names.iter().map(|span| &self.names[span.clone()]))
    }

    pub fn stage_variables(&self, outputs: bool) -> Vec<StageVariable> {
        let own = self.ports.iter().filter(|port| port.is_output == outputs);
        let mut variables = Vec::with_capacity(own.clone().count());
        own.for_each(|port| variables.push(StageVariable::new(port, &self.names, self.target)));
        variables
    }

    /// The id and the name of each specialisation constant.
    pub fn constants(&self) -> impl Iterator<Item = (u32, &str)> {
        self.constants.iter().map(|(id, span)| (*id, &self.names[span.clone()]))
    }
}
