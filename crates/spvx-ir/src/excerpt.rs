//! Copies a module for lowering to rewrite. Of many entry points, one is copied in time that does not depend on the
//! others.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{EntryPoint, Function, FunctionDef, Module, Name, Op, Sorting, Stage, Value};

/// The functions that are kept, and the kept values that are not at module scope. Both are sorted, so their positions
/// number them anew in the same order, on which lowering relies.
struct Numbering {
    functions: Vec<Function>,
    values: Vec<Value>,
}

impl Numbering {
    fn function(&self, old: Function) -> Option<Function> {
        self.functions.binary_search(&old).ok().map(|position| Function(position as u32))
    }

    fn position(&self, value: Value) -> usize {
        self.values.partition_point(|&kept| kept < value)
    }
}

impl Module {
    /// A copy with room for the instructions that lowering usually adds.
    pub fn copy(&self) -> Self {
        let mut insts = Vec::with_capacity(self.insts.len() * 5 / 4 + 96);
        insts.extend_from_slice(&self.insts);
        Self {
            functions: self.functions.clone(),
            entry_points: self.entry_points.clone(),
            insts,
            args: self.args.clone(),
            literals: self.literals.clone(),
            uncommon: self.uncommon.clone(),
            names: self.names.clone(),
            ..self.without_code()
        }
    }

    /// A module with `entry` as its only entry point, and with only the functions that it reaches. Gives `None` where
    /// lowering needs more than that, or where a function names a variable of another.
    pub fn excerpt(&self, entry: &EntryPoint) -> Option<Self> {
        // These stages take execution modes or payloads from the other entry points.
        let is_tessellation = matches!(entry.stage, Stage::TessellationControl | Stage::TessellationEvaluation);
        let mut declared = self.globals.iter().map(|global| global.value).chain(self.specialized.iter().copied());
        if is_tessellation || entry.stage.traces_rays() || !declared.all(|value| self.is_shared(value)) {
            return None;
        }
        let numbering = self.numbering(entry);
        let renumbered = |value: Value| {
            if self.is_shared(value) { value } else { Value((self.shared_values + numbering.position(value)) as u32) }
        };

        let mut excerpt = self.without_code();
        let (mut args, mut literals) = (Vec::new(), Vec::new());
        for value in self.values().take(self.shared_values).chain(numbering.values.iter().copied()) {
            args.splice(.., self.args(value).iter().copied().map(renumbered));
            self.literals(value).clone_into(&mut literals);
            if matches!(self.op(value), Op::Call | Op::Local | Op::Parameter) {
                literals[0] = numbering.function(Function(literals[0]))?.0;
            }
            excerpt.add(self[value], &args, &literals);
        }
        for &function in &numbering.functions {
            let start = excerpt.uncommon.len() as u32;
            excerpt.uncommon.extend(self.uncommon(function).iter().copied().map(renumbered));
            let uncommon = start..excerpt.uncommon.len() as u32;
            let mut def = FunctionDef { uncommon, ..self.functions[function].clone() };
            def.body.iter_mut().chain(&mut def.parameters).for_each(|value| *value = renumbered(*value));
            excerpt.functions.push(def);
        }

        // The names of the entry points are the last that were decoded.
        let first_name = self.entry_points.iter().map(|other| other.name).find(|&name| name != Name::NONE);
        excerpt.names = first_name.map_or_else(|| self.names.clone(), |first| self.names.before(first));
        let own = EntryPoint {
            name: excerpt.add_name(self.text(entry.name)),
            function: numbering.function(entry.function)?,
            workgroup_size: entry.workgroup_size.map(|size| size.map(renumbered)),
            ..entry.clone()
        };
        excerpt.entry_points.push(own);
        Some(excerpt)
    }

    fn is_shared(&self, value: Value) -> bool {
        (value.0 as usize) < self.shared_values
    }

    fn numbering(&self, entry: &EntryPoint) -> Numbering {
        let (mut functions, mut values) = (FxHashSet::default(), FxHashSet::default());
        let (mut callees, mut pending) =
            (vec![entry.function], Vec::from_iter(entry.workgroup_size.into_iter().flatten()));
        while let Some(function) = callees.pop() {
            if functions.insert(function) {
                let def = &self.functions[function];
                pending.extend(def.parameters.iter().chain(&def.body).chain(self.uncommon(function)));
                callees
                    .extend(def.body.iter().filter(|&&inst| self.op(inst) == Op::Call).map(|&call| self.callee(call)));
            }
        }
        while let Some(value) = pending.pop() {
            if !self.is_shared(value) && values.insert(value) {
                pending.extend(self.args(value));
            }
        }
        let (mut functions, mut values) = (Vec::from_iter(functions), Vec::from_iter(values));
        functions.order();
        values.order_by_number(|value| value.0.into());
        Numbering { functions, values }
    }

    /// A copy that lacks the instructions, the functions, the entry points and the names.
    fn without_code(&self) -> Self {
        Self {
            binary: Arc::clone(&self.binary),
            decorations: self.decorations.clone(),
            types: self.types.clone(),
            globals: self.globals.clone(),
            specialized: self.specialized.clone(),
            defaults: self.defaults.clone(),
            functions: Default::default(),
            entry_points: Vec::new(),
            insts: Default::default(),
            args: Vec::new(),
            literals: Vec::new(),
            uncommon: Vec::new(),
            names: Default::default(),
            first_fault: Default::default(),
            ..*self
        }
    }
}
