//! Edits that name things by the numbers that a reflection shows, and not by its handles.

use serde::{Deserialize, Deserializer};
use spvx::reflect::{self, ConstantValue, EntryPointId, Reflection, VariableId};
use spvx::{Edits, Item, Module};

use crate::Failure;

/// A call of the method of [`Edits`] that has its name. An `id` is a result id, a `member` counts among those of the
/// struct or block `id`, and an `entry_point` among those of the module.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[expect(missing_docs, reason = "`Edits` documents each")]
pub enum Edit {
    Rename {
        id: u32,
        member: Option<u32>,
        name: String,
    },
    SetDecoration {
        id: u32,
        member: Option<u32>,
        name: String,
        #[serde(default)]
        operands: Vec<Operand>,
    },
    ClearDecoration {
        id: u32,
        member: Option<u32>,
        name: String,
    },
    FixConstant {
        id: u32,
        #[serde(deserialize_with = "constant_value")]
        value: ConstantValue,
    },
    RemoveVariable {
        id: u32,
    },
    KeepVariables {
        entry_point: u32,
        ids: Vec<u32>,
    },
    RenameEntryPoint {
        entry_point: u32,
        name: String,
    },
    SetExecutionMode {
        entry_point: u32,
        name: String,
        #[serde(default)]
        operands: Vec<Operand>,
    },
    ClearExecutionMode {
        entry_point: u32,
        name: String,
    },
    SetWorkgroupSize {
        entry_point: u32,
        size: [u32; 3],
    },
}

/// A [`reflect::Operand`], read from the form in which a reflection writes it.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "an operand has to be a 32-bit unsigned integer, a string or an id")]
#[expect(missing_docs, reason = "`reflect::Operand` documents each")]
pub enum Operand {
    Number(u32),
    Text(String),
    Id { id: u32 },
}

/// From text, since JSON has no infinities and JavaScript's numbers have no 64 bits.
fn constant_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ConstantValue, D::Error> {
    let text = String::deserialize(deserializer)?;
    let value = (text.parse().map(ConstantValue::Bool).ok())
        .or_else(|| text.parse().map(ConstantValue::Uint).ok())
        .or_else(|| text.parse().map(ConstantValue::Int).ok())
        .or_else(|| text.parse().map(ConstantValue::Float).ok());
    value.ok_or_else(|| serde::de::Error::custom(format!("a constant has to be a boolean or a number, not `{text}`")))
}

/// A copy of the module called `name`, with `list` made.
///
/// # Errors
///
/// If a number names nothing, or as [`Module::edit`].
pub fn edit(module: &Module, name: &str, list: &[Edit]) -> Result<Module, Failure> {
    let handles = Handles(module.reflect().map_err(Failure::in_module(name))?);
    let mut edits = Edits::new();
    for edit in list {
        handles.add(edit, &mut edits).map_err(|missing| Failure::edit(&format!("{name} has no {missing}")))?;
    }
    module.edit(&edits).map_err(Failure::in_module(name))
}

/// Finds the handle of a number. Each error is what the module lacks.
struct Handles(Reflection);

impl Handles {
    fn add(&self, edit: &Edit, edits: &mut Edits) -> Result<(), String> {
        match edit {
            Edit::Rename { id, member, name } => edits.rename(self.item(*id, *member)?, name),
            Edit::SetDecoration { id, member, name, operands } => {
                edits.set_decoration(self.item(*id, *member)?, name, &convert(operands))
            }
            Edit::ClearDecoration { id, member, name } => edits.clear_decoration(self.item(*id, *member)?, name),
            Edit::FixConstant { id, value } => match self.item(*id, None) {
                Ok(Item::Constant(constant)) => edits.fix_constant(constant, *value),
                _ => return Err(format!("specialisation constant with the result id {id}, which is not its SpecId")),
            },
            Edit::RemoveVariable { id } => edits.remove_variable(self.variable(*id)?),
            Edit::KeepVariables { entry_point, ids } => {
                let kept: Result<Vec<_>, _> = ids.iter().map(|&id| self.variable(id)).collect();
                edits.keep_variables(self.entry(*entry_point)?, kept?)
            }
            Edit::RenameEntryPoint { entry_point, name } => edits.rename_entry_point(self.entry(*entry_point)?, name),
            Edit::SetExecutionMode { entry_point, name, operands } => {
                edits.set_execution_mode(self.entry(*entry_point)?, name, &convert(operands))
            }
            Edit::ClearExecutionMode { entry_point, name } => {
                edits.clear_execution_mode(self.entry(*entry_point)?, name)
            }
            Edit::SetWorkgroupSize { entry_point, size } => edits.set_workgroup_size(self.entry(*entry_point)?, *size),
        };
        Ok(())
    }

    fn entry(&self, index: u32) -> Result<EntryPointId, String> {
        let found = self.0.entry_points().get(index as usize);
        found.map(reflect::EntryPoint::id).ok_or_else(|| format!("entry point {index}"))
    }

    fn variable(&self, id: u32) -> Result<VariableId, String> {
        match self.item(id, None) {
            Ok(Item::Variable(variable)) => Ok(variable),
            _ => Err(format!("variable %{id}")),
        }
    }

    fn item(&self, id: u32, member: Option<u32>) -> Result<Item, String> {
        let variable = self.0.variables().iter().find(|variable| variable.id().number() == id);
        let ty = self.0.types().iter().find(|ty| ty.id().number() == id);
        if let Some(index) = member {
            let owner = ty.or(variable.map(|variable| self.0.ty(variable.element_type())));
            let found = owner.and_then(|owner| owner.members().get(index as usize));
            return found.map(|member| member.id().into()).ok_or_else(|| format!("member {index} in %{id}"));
        }
        let constant = self.0.specialization_constants().iter().find(|constant| constant.id().number() == id);
        (variable.map(|variable| variable.id().into()))
            .or(ty.map(|ty| ty.id().into()))
            .or(constant.map(|constant| constant.id().into()))
            .ok_or_else(|| format!("variable, type or specialisation constant %{id}"))
    }
}

fn convert(operands: &[Operand]) -> Vec<reflect::Operand> {
    let convert = |operand: &Operand| match operand {
        Operand::Number(number) => reflect::Operand::Number(*number),
        Operand::Text(text) => reflect::Operand::Text(text.clone()),
        Operand::Id { id } => reflect::Operand::Id { id: *id },
    };
    operands.iter().map(convert).collect()
}
