//! Names everything that OpenGL links by name, once for the whole program.
//!
//! What the stages declare alike gets one name and one precision. Everything else gets a name that nothing in any stage
//! has, so two views of one buffer are two blocks at one binding. The names are legal and distinct, so the printer of
//! each stage keeps them.

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_emit::{Namer, Scope, Symbol};
use spvx_ir::{Flags, Name, Qualifiers, Sorting, Stage, Value};
use spvx_lower::interface::BufferForm;

use crate::structs::{Class, Classes, StageType};
use crate::uniforms::{self, Declaration};
use crate::{Lowered, Varying};

/// The most characters that are kept of a name. It leaves room for a prefix and a suffix within the printer's limit.
const MAX_WISH: usize = 100;

struct Linker<'a> {
    stages: &'a mut [Lowered],
    namer: Namer,
    classes: Classes,
    /// The blocks whose members are global names, each with the prefix of those names.
    flattened: FxHashMap<StageType, Symbol>,
}

pub fn name_program(stages: &mut [Lowered], varyings: &[Varying]) {
    let namer = Namer::new(
        &spvx_words::GLSL,
        stages.iter().flat_map(|stage| stage.module.texts_starting_with("_")),
        0,
        false,
        Default::default(),
    );
    let mut linker = Linker { stages, namer, classes: Classes::default(), flattened: FxHashMap::default() };
    linker.reserve_fixed_names();
    for group in uniforms::group(linker.stages) {
        linker.name_resource(&group);
    }
    linker.name_ports(varyings);
    let classes = std::mem::take(&mut linker.classes.all);
    // Structs are named before members, so that no member's name hides a struct.
    let names: Vec<_> = classes.iter().map(|class| linker.name_struct(class)).collect();
    for (class, name) in classes.iter().zip(names).filter(|(class, _)| !class.structs.is_empty()) {
        linker.name_members(class, name);
    }
}

impl Linker<'_> {
    /// The text of the first of `names` that is not empty, or else `default`.
    fn wish(&self, names: impl IntoIterator<Item = (usize, Name)>, default: &str) -> String {
        let found = names.into_iter().find(|&(_, name)| name != Name::NONE);
        found.map_or(default, |(stage, name)| self.stages[stage].module.text(name)).chars().take(MAX_WISH).collect()
    }

    fn claim(&mut self, wish: &str, scope: Scope) -> Symbol {
        self.namer.claim(Symbol::default(), wish, scope)
    }

    fn in_stage(&mut self, stage: usize, symbol: Symbol) -> Name {
        self.stages[stage].module.add_name(self.namer.get(symbol))
    }

    fn reserve_fixed_names(&mut self) {
        for Lowered { module, program } in self.stages.iter() {
            let ports = program.ports.iter().filter_map(|&port| module.global(port));
            for port in ports.filter(|port| port.attributes.has(Qualifiers::EXTERNAL)) {
                self.namer.claim(Symbol::default(), module.text(module[port.value].name), Scope::Global);
            }
        }
        for name in spvx_emit::INDEX_ATTRIBUTES {
            self.claim(name, Scope::Global);
        }
    }

    fn name_resource(&mut self, group: &[Declaration]) {
        let resources: Vec<_> = group.iter().map(|&each| (each.0, *uniforms::resource(self.stages, each).0)).collect();
        let variables: Vec<_> = resources.iter().map(|&(stage, resource)| (stage, resource.variable)).collect();
        let (first_stage, first) = resources[0];
        if first.form.is_some() {
            let wish = self.wish(resources.iter().map(|&(stage, resource)| (stage, resource.block_name)), "Block");
            let symbol = self.claim(&wish, Scope::Global);
            for &(stage, index) in group {
                self.stages[stage].program.resources[index].block_name = self.in_stage(stage, symbol);
            }
        }
        let module = &self.stages[first_stage].module;
        let is_single = first.form.is_some() && module.types.is_struct(module.pointee(first.variable));
        let own = self.wish(self.names_of(&variables), "");
        let is_flattened = is_single && (own.is_empty() || first.form == Some(BufferForm::Loose));
        if is_flattened {
            let prefix = self.namer.legal(&own);
            variables.iter().for_each(|&variable| self.flatten(variable, prefix));
        } else {
            self.name_variables(&variables, "resource");
        }
        self.share_types(&variables, !is_flattened && !matches!(first.form, Some(BufferForm::Block { .. })));
    }

    fn names_of(&self, variables: &[(usize, Value)]) -> Vec<(usize, Name)> {
        variables.iter().map(|&(stage, variable)| (stage, self.stages[stage].module[variable].name)).collect()
    }

    fn name_variables(&mut self, variables: &[(usize, Value)], default: &str) {
        let symbol = self.claim(&self.wish(self.names_of(variables), default), Scope::Global);
        let is_relaxed = variables
            .iter()
            .all(|&(stage, variable)| self.stages[stage].module.has(variable, Flags::RELAXED_PRECISION));
        for &(stage, variable) in variables {
            self.stages[stage].module[variable].name = self.in_stage(stage, symbol);
            self.stages[stage].module[variable].flags.set(Flags::RELAXED_PRECISION, is_relaxed);
        }
    }

    /// Marks a block's members as global names that start with `prefix`. The block gets a struct of its own, since
    /// another block of the same type needs other names.
    fn flatten(&mut self, (stage, variable): (usize, Value), prefix: Symbol) {
        let module = &mut self.stages[stage].module;
        let shared = module.pointee(variable);
        let Some(def) = module.types.struct_def(shared).cloned() else { return };
        let members = module.types.members(shared).to_vec();
        let own = module.types.add_struct(def.name, def.qualifiers, def.offset, &members);
        module.retype_global(variable, own);
        module[variable].name = Name::NONE;
        self.flattened.insert((stage, own), prefix);
    }

    fn share_types(&mut self, variables: &[(usize, Value)], is_named: bool) {
        let ty = |&(stage, variable): &(usize, Value)| (stage, self.stages[stage].module.pointee(variable));
        let first = ty(&variables[0]);
        self.classes.add(self.stages, first, is_named);
        variables[1..].iter().for_each(|other| self.classes.merge(self.stages, first, ty(other)));
    }

    /// Names every port of every stage, and not only the varyings: WebGL does not let an attribute have the name of a
    /// uniform in any stage.
    fn name_ports(&mut self, varyings: &[Varying]) {
        let mut ports = Vec::new();
        for (stage, lowered) in self.stages.iter().enumerate() {
            for port in [StorageClass::Input, StorageClass::Output].into_iter().flat_map(|class| lowered.located(class))
            {
                let is_output = port.class == StorageClass::Output;
                if !is_output && varyings.iter().any(|other| (other.writer + 1, other.input) == (stage, port.value)) {
                    continue;
                }
                let reader = varyings.iter().find(|other| (other.writer, other.output) == (stage, port.value));
                let sides = [(stage, port.value)].into_iter().chain(reader.map(|varying| (stage + 1, varying.input)));
                let kind = match (lowered.program.entry.stage, is_output) {
                    (Stage::Vertex, false) => "attribute",
                    (Stage::Fragment, true) => "color",
                    _ => "varying",
                };
                ports.push((kind, port.attributes.location.unwrap_or(0), sides.collect::<Vec<_>>()));
            }
        }
        // Attributes and colours are named before varyings, so that the names which a host sees get no suffix.
        ports.order_by(|&(kind, ..)| kind == "varying");
        for (kind, location, sides) in ports {
            self.name_variables(&sides, &format!("{kind}_{location}"));
            self.share_types(&sides, true);
        }
    }

    fn name_struct(&mut self, class: &Class) -> Option<Symbol> {
        let name = |&(stage, ty): &StageType| Some((stage, self.stages[stage].module.types.struct_def(ty)?.name));
        let wish = self.wish(class.structs.iter().filter_map(name), "Struct");
        class.is_named.then(|| self.claim(&wish, Scope::Type))
    }

    fn name_members(&mut self, class: &Class, name: Option<Symbol>) {
        let prefix = self.flattened.get(&class.structs[0]).copied();
        let (first_stage, first) = class.structs[0];
        let mut members = Vec::new();
        self.namer.begin_struct();
        for index in 0..self.stages[first_stage].module.types.members(first).len() {
            let each =
                class.structs.iter().map(|&(stage, ty)| (stage, self.stages[stage].module.types.members(ty)[index]));
            let is_relaxed = each.clone().all(|(_, member)| member.attributes.has(Qualifiers::RELAXED_PRECISION));
            let wish = self.wish(each.map(|(stage, member)| (stage, member.name)), &format!("m{index}"));
            let scope = if prefix.is_some() { Scope::Global } else { Scope::Member };
            members.push((self.namer.claim(prefix.unwrap_or_default(), &wish, scope), is_relaxed));
        }
        for &(stage, ty) in &class.structs {
            let members: Vec<_> =
                members.iter().map(|&(symbol, is_relaxed)| (self.in_stage(stage, symbol), is_relaxed)).collect();
            let old = self.stages[stage].module.types.struct_def(ty).map(|def| def.name).unwrap_or_default();
            let name = name.map_or(old, |symbol| self.in_stage(stage, symbol));
            self.stages[stage].module.types.relabel(ty, name, &members);
        }
    }
}
