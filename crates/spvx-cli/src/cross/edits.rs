//! The flags that choose an entry point, and those that change the module.

use spvx::reflect::{EntryPointId, Operand, Reflection, Variable, VariableKind};
use spvx::{Edits, Module, Stage};

use super::arguments::{parsed, uses};
use crate::input::Input;
use crate::messages::{Failure, misuse, refused};

#[derive(clap::Args)]
#[command(next_help_heading = "Entry points and variables")]
pub struct EditFlags {
    /// The entry point; by default the first
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// Its stage, such as vert, frag or comp
    #[arg(long)]
    stage: Option<Stage>,

    /// Rename an entry point. HLSL's entry function then has its entry point's name, and not `main`
    #[arg(long, num_args = 3, value_names = ["OLD", "NEW", "STAGE"])]
    rename_entry_point: Vec<String>,

    /// Rename the input or the output at a location
    #[arg(long, num_args = 3, value_names = ["in|out", "LOCATION", "NAME"])]
    rename_interface_variable: Vec<String>,

    /// Take the variable at this place out of the outputs
    #[arg(long, num_args = 2, value_names = ["LOCATION", "COMPONENT"])]
    mask_stage_output_location: Vec<u32>,

    /// Declare no resource, input or colour that the shader does not use
    #[arg(long)]
    pub remove_unused_variables: bool,
}

/// An edited module, with the entry point that was chosen.
pub struct Shader {
    pub module: Module,
    pub all: Reflection,
    pub entry: EntryPointId,
}

impl Shader {
    pub fn entry(&self) -> &spvx::reflect::EntryPoint {
        self.all.entry_points().iter().find(|entry| entry.id() == self.entry).expect("every entry point is reflected")
    }

    pub fn variables(&self, kind: VariableKind) -> impl Iterator<Item = &Variable> {
        let entry = self.entry();
        let is_own =
            move |variable: &&Variable| entry.interface().iter().chain(entry.uses()).any(|&id| id == variable.id());
        self.all.variables().iter().filter(move |variable| variable.kind() == kind).filter(is_own)
    }

    pub fn find(&self, kind: VariableKind, name: &str) -> Option<&Variable> {
        self.variables(kind).find(|variable| variable.name() == name)
    }
}

/// The number that a decoration of `variable` has, or 0 if it lacks the decoration.
pub fn number(variable: &Variable, decoration: &str) -> u32 {
    match variable.decoration(decoration).map(|found| found.operands()) {
        Some(&[Operand::Number(number)]) => number,
        _ => 0,
    }
}

impl EditFlags {
    pub fn renames_entry_points(&self) -> bool {
        !self.rename_entry_point.is_empty()
    }

    /// Edits the module, and chooses its entry point. Variables are removed only if `for_source` is set, since
    /// reflection has to list them all.
    pub fn apply(&self, mut module: Module, input: &Input, for_source: bool) -> Result<Shader, Failure> {
        for [old, new, stage] in uses(&self.rename_entry_point) {
            let entry = module.entry_point(Some(old), Some(parsed("--rename-entry-point", stage)?));
            let id = entry.map_err(refused(input))?.id();
            module = module.edit(Edits::new().rename_entry_point(id, new)).map_err(refused(input))?;
        }
        let entry = self.choose(&module).map_err(refused(input))?;
        let shader = Shader { all: module.reflect().map_err(refused(input))?, module, entry };
        let mut edits = Edits::new();
        self.rename(&shader, &mut edits)?;
        if for_source {
            self.remove(&shader, &mut edits);
        }
        let module = shader.module.edit(&edits).map_err(refused(input))?;
        Ok(Shader { all: module.reflect().map_err(refused(input))?, module, entry })
    }

    fn choose(&self, module: &Module) -> Result<EntryPointId, spvx::Error> {
        let is_of_stage = |entry: &spvx::EntryPoint<'_>| self.stage.is_none_or(|stage| stage == entry.stage());
        let first = module.entry_points().find(is_of_stage).filter(|_| self.entry.is_none());
        first.map_or_else(|| module.entry_point(self.entry.as_deref(), self.stage), Ok).map(|entry| entry.id())
    }

    fn rename(&self, shader: &Shader, edits: &mut Edits) -> Result<(), Failure> {
        for [direction, location, name] in uses(&self.rename_interface_variable) {
            let kind = match direction.as_str() {
                "in" => VariableKind::Input,
                "out" => VariableKind::Output,
                _ => {
                    return Err(misuse(&format!("--rename-interface-variable takes `in` or `out`, not `{direction}`")));
                }
            };
            let location = parsed("--rename-interface-variable", location)?;
            for variable in shader.variables(kind).filter(|variable| variable.location() == Some(location)) {
                edits.rename(variable.id(), name);
                // Stages have to agree on a struct's names too.
                let ty = shader.all.ty(variable.element_type());
                for (index, member) in ty.members().iter().enumerate() {
                    edits.rename(ty.id(), format!("SPIRV_Cross_Interface_Location{location}"));
                    edits.rename(member.id(), format!("InterfaceMember{index}"));
                }
            }
        }
        Ok(())
    }

    fn remove(&self, shader: &Shader, edits: &mut Edits) {
        let stage = shader.entry().stage();
        let is_unused = |variable: &Variable| self.remove_unused_variables && !variable.is_used();
        let is_masked = |output: &Variable| {
            let is_shared = output.is_read() && matches!(stage, Stage::TessellationControl | Stage::Mesh);
            let place = output.location().map(|location| [location, number(output, "Component")]);
            !is_shared && place.is_some_and(|place| uses(&self.mask_stage_output_location).contains(&place))
        };
        // Of the unused outputs only colours go, since the next stage may declare an input that this one never writes.
        let outputs = shader.variables(VariableKind::Output);
        let outputs = outputs.filter(|output| is_masked(output) || (stage == Stage::Fragment && is_unused(output)));
        for variable in shader.variables(VariableKind::Input).filter(|input| is_unused(input)).chain(outputs) {
            edits.remove_variable(variable.id());
        }
    }
}
