//! Takes variables out of the interface. An output that is still used becomes a private variable.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op, StorageClass};
use spvx_ir::{RawInstruction, Stage};

use super::{Editor, Edits, Outcome, Refusal};
use crate::Error;
use crate::reflect::{Reflection, Variable, VariableId, VariableKind, reflect};

impl<'a> Editor<'a> {
    /// Removes the variables that `edits` ask for, and gives the ids that no entry point may list any more.
    pub(super) fn remove_variables(&mut self, edits: &Edits) -> Outcome<BTreeSet<u32>> {
        if edits.removed.is_empty() && edits.kept.is_empty() {
            return Ok(BTreeSet::new());
        }
        let reflection = reflect(self.source.module, None)?;
        let mut removed = edits.removed.clone();
        for (&id, kept) in &edits.kept {
            self.entry_point(id)?;
            let entry = &reflection.entry_points()[id.0];
            let is_port = |&id: &VariableId| {
                reflection
                    .variable(id)
                    .is_some_and(|found| matches!(found.kind(), VariableKind::Input | VariableKind::Output))
            };
            removed.extend(entry.interface().iter().chain(entry.uses()).filter(|id| is_port(id) && !kept.contains(id)));
        }
        let (mut unlisted, mut demoted) = (BTreeSet::new(), FxHashSet::default());
        for id in removed {
            let Some(variable) = reflection.variable(id) else { return super::foreign_handle() };
            if variable.is_used() {
                self.check_demotion(&reflection, variable)?;
                self.retain_decorations((id.0, None), |found| found == Decoration::RelaxedPrecision as u32);
                demoted.insert(id.0);
            }
            // From SPIR-V 1.4 an entry point lists private variables too, so a demoted output stays in the list.
            if !variable.is_used() || reflection.spirv_version() < (1, 4) {
                unlisted.insert(id.0);
            }
        }
        self.make_private(demoted)?;
        Ok(unlisted)
    }

    fn check_demotion(&self, reflection: &Reflection, variable: &Variable) -> Outcome {
        let id = variable.id();
        let entries = reflection.entry_points().iter().zip(&self.source.module.entry_points);
        let mut stages = entries.filter(|(entry, _)| entry.uses().contains(&id)).map(|(_, entry)| entry.stage);
        let reason = match variable.kind() {
            VariableKind::Output | VariableKind::BuiltInOutput => {
                if !variable.is_read() || !stages.any(|stage| matches!(stage, Stage::TessellationControl | Stage::Mesh))
                {
                    return Ok(());
                }
                "other invocations may read it"
            }
            _ => "the shader uses it",
        };
        let name = spvx_ir::Disassembler::new(&self.source.module.binary).id(id.0);
        Err(self.refusal_at(self.source.definitions.get(id.0), &format!("{name} cannot be removed, since {reason}")))
    }

    fn refusal_at(&self, raw: Option<RawInstruction<'_>>, message: &str) -> Refusal {
        Refusal::Edit(Error::edit(message, raw.map(|raw| (raw.offset, &self.source.module.binary))))
    }

    /// Gives the variables, and every pointer into them, the `Private` storage class.
    fn make_private(&mut self, variables: FxHashSet<u32>) -> Outcome {
        let (definitions, private) = (&self.source.definitions, StorageClass::Private as u32);
        let mut users = FxHashMap::<u32, Vec<RawInstruction<'a>>>::default();
        for raw in self.source.instructions().skip_while(|raw| !raw.is(Op::Function)) {
            definitions.references(raw).for_each(|id| users.entry(id).or_default().push(raw));
        }
        let mut types = FxHashMap::default();
        let mut pending: Vec<_> =
            self.source.variables.iter().copied().filter(|raw| variables.contains(&raw.operands[1])).collect();
        while let Some(raw) = pending.pop() {
            let ([ty, id], _) = raw.split()?;
            let Some(pointer) = definitions.get(ty).filter(|found| found.is(Op::TypePointer)) else {
                return Err(self.refusal_at(Some(raw), "an output with no type cannot be removed"));
            };
            let mut operands = raw.operands.to_vec();
            operands[0] = match types.get(&ty) {
                Some(&known) => known,
                None => {
                    let new = self.patch.new_id()?;
                    self.patch.insert(pointer.offset, Op::TypePointer, &[new, private, pointer.word(2)?])?;
                    *types.entry(ty).or_insert(new)
                }
            };
            if raw.is(Op::Variable) {
                operands[2] = private;
            }
            self.patch.replace(raw, raw.op().unwrap_or(Op::Nop), &operands)?;
            for user in users.remove(&id).unwrap_or_default() {
                match user.op() {
                    Some(Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) => pending.push(user),
                    Some(Op::Store) if user.operands[0] == id => {}
                    Some(Op::Load | Op::CopyMemory | Op::ExtInst) => {}
                    _ => {
                        return Err(
                            self.refusal_at(Some(user), "an output cannot be removed while its pointer is passed on")
                        );
                    }
                }
            }
        }
        Ok(())
    }
}
