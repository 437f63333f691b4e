//! A module as it was written, by id. The IR keeps only the names, decorations and types that translation needs.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::Op;
use spvx_analysis::references::is_variable;
use spvx_ir::{Definitions, Module, OperandKind, RawInstruction, Value};

/// An id, or a member of the struct with that id.
pub(crate) type Subject = (u32, Option<u32>);

pub(crate) struct Source<'a> {
    pub module: &'a Module,
    pub definitions: Definitions<'a>,
    /// The declarations of the global variables.
    pub variables: Vec<RawInstruction<'a>>,
    values: FxHashMap<u32, Value>,
    names: FxHashMap<Subject, RawInstruction<'a>>,
    /// The instructions that decorate each subject, directly or through a group.
    decorations: IndexMap<Subject, Vec<RawInstruction<'a>>, FxBuildHasher>,
}

impl<'a> Source<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut this = Self {
            module,
            definitions: Definitions::new(&module.binary),
            variables: Vec::new(),
            values: module.values_by_id(),
            names: FxHashMap::default(),
            decorations: IndexMap::default(),
        };
        let (mut all, mut is_in_function) = (Vec::new(), false);
        for raw in this.instructions() {
            match (raw.op(), raw.operands) {
                (Some(Op::Function | Op::FunctionEnd), _) => is_in_function = raw.is(Op::Function),
                _ if is_in_function => continue,
                (Some(Op::Name), &[id, ..]) => drop(this.names.insert((id, None), raw)),
                (Some(Op::MemberName), &[id, index, ..]) => drop(this.names.insert((id, Some(index)), raw)),
                (_, [_, _, _, ..]) if is_variable(raw) => this.variables.push(raw),
                _ => all.push(raw),
            }
        }
        for decoration in &module.decorations {
            let raw = all[all.partition_point(|raw| raw.offset < decoration.offset) - 1];
            this.decorations.entry((decoration.target, decoration.member)).or_default().push(raw);
        }
        this
    }

    pub fn instructions(&self) -> impl Iterator<Item = RawInstruction<'a>> + use<'a> {
        self.module.binary.instructions().flatten()
    }

    pub fn value(&self, id: u32) -> Option<Value> {
        self.values.get(&id).copied()
    }

    pub fn name(&self, subject: Subject) -> String {
        self.names.get(&subject).and_then(|raw| raw.text(1 + usize::from(subject.1.is_some()))).unwrap_or_default()
    }

    pub fn decorations(&self, subject: Subject) -> &[RawInstruction<'a>] {
        self.decorations.get(&subject).map_or(&[], Vec::as_slice)
    }

    /// Where a decoration or an execution mode stands among the operands of its instruction.
    pub fn enumerant_index(&self, raw: RawInstruction<'a>) -> Option<usize> {
        let is_named = |kind| matches!(kind, OperandKind::Decoration | OperandKind::ExecutionMode);
        self.definitions.operands(raw).find(|operand| is_named(operand.kind)).map(|operand| operand.index)
    }

    /// The first operand of a decoration.
    pub fn number(&self, subject: Subject, decoration: spirv::Decoration) -> Option<u32> {
        self.decorations(subject).iter().find_map(|&raw| match raw.operands[self.enumerant_index(raw)?..] {
            [kind, value, ..] if kind == decoration as u32 => Some(value),
            _ => None,
        })
    }

    /// The id of the function of an entry point.
    pub fn function_id(&self, entry: &spvx_ir::EntryPoint) -> u32 {
        self.module.binary.words()[entry.offset as usize + 2]
    }

    /// The ids in the interface list of an entry point.
    pub fn interface(&self, entry: &spvx_ir::EntryPoint) -> impl Iterator<Item = u32> {
        self.module
            .binary
            .instruction(entry.offset)
            .into_iter()
            .flat_map(|raw| self.definitions.references(raw).skip(1))
    }
}
