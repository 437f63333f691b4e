//! Adds, copies and inlines functions.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{Flags, Function, FunctionDef, Op, Result, Sorting, Type, Value};

use super::{Cursor, Step};

impl Cursor<'_> {
    /// Brings `calls` up to date, and `functions` into its order, if functions or their callers have come or gone.
    pub fn update_calls(&mut self) -> Result<()> {
        if !mem::take(&mut self.has_reused_support) && self.calls.order() == self.functions {
            return Ok(());
        }
        let mut support: SmallVec<[Function; 8]> = self.support.values().copied().collect();
        support.order();
        if !self.functions.iter().filter(|function| support.binary_search(function).is_err()).eq(self.calls.order()) {
            return self.summarize_calls();
        }
        self.calls.add_helpers(self.module, &support)?;
        self.functions.clear();
        self.functions.extend(self.calls.order());
        Ok(())
    }

    pub fn summarize_calls(&mut self) -> Result<()> {
        self.has_reused_support = false;
        self.calls =
            CallGraph::of_roots(self.module, self.interface.patch_function.into_iter().chain([self.entry.function]))?;
        self.functions.clear();
        self.functions.extend(self.calls.order());
        Ok(())
    }

    /// Gives the instructions that `build` emits, and leaves the body in hand as it was.
    pub fn aside(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Value>> {
        let start = self.out.len();
        build(self)?;
        Ok(self.out.drain(start..).collect())
    }

    /// Puts what `build` emits at the start of the entry function, and gives the number of instructions.
    pub fn prologue(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<usize> {
        let code = self.aside(build)?;
        if !code.is_empty() {
            self.module.functions[self.entry.function].body.splice(..0, code.iter().copied());
        }
        Ok(code.len())
    }

    /// Stores zero to each of `variables` at the start of `function`.
    pub fn zero_at_start(&mut self, function: Function, variables: impl IntoIterator<Item = Value>) -> Result<()> {
        let stores = self.aside(|c| {
            for variable in variables {
                c[variable].flags.remove(Flags::TEMPORARY);
                let zero = c.zero(c.pointee(variable));
                c.store(variable, zero);
            }
            Ok(())
        })?;
        self.module.functions[function].body.splice(..0, stores);
        Ok(())
    }

    pub fn add_function(&mut self, def: FunctionDef) -> Function {
        let function = self.module.functions.push(def);
        self.functions.push(function);
        function
    }

    /// Adds a function with no parameters and no result.
    pub fn add_procedure(&mut self, name: &str, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Function> {
        let (name, offset, body) = (self.add_name(name), self.origin, self.aside(build)?);
        Ok(self.add_function(FunctionDef { body, ..FunctionDef::new(name, Type::VOID, offset) }))
    }

    /// Makes a new entry function, whose body calls the old one.
    pub fn wrap_entry(&mut self, name: &str, body: impl FnOnce(&mut Self, Function) -> Result<()>) -> Result<()> {
        let inner = self.entry.function;
        self.origin = self.entry.offset;
        self.module.functions[inner].name = self.add_name(name);
        self.entry.function = self.add_procedure("", |c| body(c, inner))?;
        self.calls.add_entry(self.module, self.entry.function);
        Ok(())
    }

    /// Calls a support function, which is built on first use for each type of its first argument.
    pub fn support<const N: usize>(
        &mut self,
        name: &'static str,
        parameter_names: [&str; N],
        args: [Value; N],
        body: impl Fn(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        self.call_support(name, &parameter_names, &args, &|c, values| {
            body(c, std::array::from_fn(|index| values[index]))
        })
    }

    /// It is not generic, since there are hundreds of support functions.
    #[inline(never)]
    fn call_support(
        &mut self,
        name: &'static str,
        parameter_names: &[&str],
        args: &[Value],
        body: &dyn Fn(&mut Self, &[Value]) -> Value,
    ) -> Value {
        if self.inherited.contains(Flags::SPECIALIZED) {
            return body(self, args);
        }
        let key = (name, self.ty(args[0]));
        if let Some(&function) = self.support.get(&key) {
            self.has_reused_support = true;
            return self.call(function, args);
        }
        let inherited = mem::take(&mut self.inherited);
        let mut parameters = SmallVec::<[Value; 4]>::new();
        for (&name, &arg) in parameter_names.iter().zip(args) {
            let name = self.add_name(name);
            parameters.push(self.unplaced(Op::Parameter, self.ty(arg), name));
        }
        let outer = mem::take(&mut self.out);
        let result = body(self, &parameters);
        self.statement(Op::ReturnValue, &[result], &[]);
        let mut def = FunctionDef::new(self.add_name(name), self.ty(result), self.origin);
        (def.parameters, def.body) = (parameters[..].into(), mem::replace(&mut self.out, outer));
        self.inherited = inherited;
        let function = self.add_function(def);
        self.support.insert(key, function);
        self.call(function, args)
    }

    /// Calls a support function that assigns all of `variable`. It is built on first use for each type.
    pub fn support_procedure(
        &mut self,
        name: &'static str,
        variable: Value,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let key = (name, self.ty(variable));
        if self.support.contains_key(&key) {
            self.has_reused_support = true;
        } else {
            let parameter_name = self.add_name("result");
            let parameter = self.unplaced(Op::Parameter, self.ty(variable), parameter_name);
            self[parameter].flags |= Flags::COPY_OUT;
            let function = self.add_procedure(name, |c| body(c, parameter))?;
            self.module.functions[function].parameters.push(parameter);
            self.support.insert(key, function);
        }
        self.call(self.support[&key], &[variable]);
        Ok(())
    }

    /// Emits a copy of `body` with local variables of its own. `copies` maps each original value to its replacement,
    /// and gains an entry for each value that is copied here.
    pub fn copy_body(&mut self, body: &[Value], copies: &mut FxHashMap<Value, Value>) {
        for &inst in body {
            let copy = self.duplicate(inst);
            for position in 0..self.args(copy).len() {
                let arg = self.arg(copy, position);
                self.args_mut(copy)[position] = match copies.get(&arg) {
                    Some(&known) => known,
                    None if self.op(arg) == Op::Local => *copies.entry(arg).or_insert(self.duplicate(arg)),
                    None => arg,
                };
            }
            copies.insert(inst, copy);
            self.out.push(copy);
        }
    }

    /// Inlines functions until only the entry function has an instruction that `is_wanted` picks.
    pub fn inline_functions_with(&mut self, is_wanted: fn(&Cursor<'_>, Value) -> bool) -> Result<()> {
        let mut inlined = FxHashSet::default();
        for function in self.functions.clone() {
            self.rewrite(function, |c, inst| match c.op(inst) {
                Op::Call if inlined.contains(&c.callee(inst)) => c.inline_call(inst),
                _ => Ok(Step::Keep),
            })?;
            if function != self.entry.function
                && self.module.functions[function].body.iter().any(|&inst| is_wanted(self, inst))
            {
                inlined.insert(function);
            }
        }
        self.functions.retain(|function| !inlined.contains(function));
        self.update_calls()
    }

    fn inline_call(&mut self, call: Value) -> Result<Step> {
        let (def, mut copies) = (self.module.functions[self.callee(call)].clone(), FxHashMap::default());
        for (position, &parameter) in def.parameters.iter().enumerate() {
            // A parameter that is only read may be given a value in place of a pointer.
            let arg = self.arg(call, position);
            copies.insert(parameter, if self.ty(arg) == self.ty(parameter) { arg } else { self.spill(arg) });
        }
        let body = self.aside(|c| {
            c.copy_body(&def.body, &mut copies);
            Ok(())
        })?;
        self.relabel(&body);
        let result = (def.result != Type::VOID).then(|| self.temporary(def.result));
        self.splice(body, result, |_, _| Ok(Step::Keep))?;
        Ok(result.map_or(Step::Remove, |result| Step::Replace(self.load(result))))
    }

    /// Gives the constructs of a copied body labels of their own, since one function may get several copies.
    fn relabel(&mut self, body: &[Value]) {
        let mut labels = FxHashMap::default();
        for &inst in body {
            let op = self.op(inst);
            if op.opens_construct() || matches!(op, Op::Exit | Op::Continue | Op::While) {
                let (args, mut literals) = (self.args(inst).to_vec(), self.literals(inst).to_vec());
                literals[0] = *labels.entry(literals[0]).or_insert_with(|| self.new_labels(1));
                self.redefine(inst, op, &args, &literals);
            }
        }
    }

    /// Puts the body of the old entry function in its wrapper, and shows `visit` each instruction.
    pub fn inline_entry(&mut self, entry: Function, visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        self.functions.retain(|&function| function != entry);
        let body = std::mem::take(&mut self.module.functions[entry].body);
        self.splice(body, None, visit)
    }

    /// Emits a function's body in place. Each `return` stores its value in `result` and jumps to the end of that body.
    pub fn splice(
        &mut self,
        body: Vec<Value>,
        result: Option<Value>,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<()> {
        let returns = |c: &Self, inst: Value| matches!(c.op(inst), Op::Return | Op::ReturnValue);
        let returns_early = body.iter().rev().skip(1).any(|&inst| returns(self, inst));
        let label = returns_early.then(|| self.open(Op::Once, &[]));
        let mut visit = |c: &mut Self, inst: Value| {
            if !returns(c, inst) {
                return visit(c, inst);
            }
            result.inspect(|&result| c.store(result, c.arg(inst, 0)));
            label.map(|label| c.statement(Op::Exit, &[], &[label]));
            Ok(Step::Remove)
        };
        body.into_iter().try_for_each(|inst| self.step(inst, &mut visit))?;
        label.inspect(|_| self.mark(Op::End));
        self.check_growth()
    }
}
