//! The state that all passes share, the walk that rewrites a body, and the means to emit instructions into it.

use std::mem;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{
    Attributes, EntryPoint, Error, Flags, Function, FunctionDef, Inst, Module, Name, Op, Result, Scalar, Type, Value,
    Warning,
};

use crate::{Abilities, Profile, Program, Resource};

/// Specialisation and emulation may multiply a module's instructions by this much, and add this many.
const GROWTH_FACTOR: usize = 32;
const GROWTH_ALLOWANCE: usize = 1 << 20;

/// What becomes of the instruction that a pass has looked at. What the pass emitted comes before it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Keep,
    Remove,
    Replace(Value),
}

/// An operand, or a number that takes its type from its neighbours.
#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Value(Value),
    Int(i64),
    Float(f64),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

pub(crate) struct Builder<'a> {
    pub module: &'a mut Module,
    pub profile: &'a Profile,
    pub entry: EntryPoint,
    pub calls: CallGraph,
    /// Every function that is reached. Those that a pass adds go at the end.
    pub functions: Vec<Function>,
    pub resources: Vec<Resource>,
    pub ports: Vec<Value>,
    pub variables: Vec<Value>,
    pub warnings: Vec<Warning>,
    /// The body being built.
    pub out: Vec<Value>,
    /// The word offset that new instructions are made for.
    pub origin: u32,
    /// Flags that new instructions get.
    pub inherited: Flags,
    pub has_variable_pointers: bool,
    pub has_non_uniform: bool,
    support: FxHashMap<(&'static str, Type), Function>,
    labels: u32,
    max_values: usize,
}

impl Deref for Builder<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

/// Running passes.
impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, profile: &'a Profile, entry: EntryPoint, calls: CallGraph) -> Self {
        Self {
            max_values: module.value_count() * GROWTH_FACTOR + GROWTH_ALLOWANCE,
            module,
            profile,
            origin: entry.offset,
            entry,
            functions: calls.order().to_vec(),
            calls,
            resources: Vec::new(),
            ports: Vec::new(),
            variables: Vec::new(),
            warnings: Vec::new(),
            out: Vec::new(),
            inherited: Flags::empty(),
            has_variable_pointers: false,
            has_non_uniform: false,
            support: FxHashMap::default(),
            labels: 0,
        }
    }

    pub fn finish(&mut self) -> Program {
        Program {
            entry: self.entry.clone(),
            calls: mem::take(&mut self.calls),
            resources: mem::take(&mut self.resources),
            ports: mem::take(&mut self.ports),
            variables: mem::take(&mut self.variables),
            warnings: mem::take(&mut self.warnings),
        }
    }

    pub fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = pass(self)?;
        if cfg!(debug_assertions) {
            self.functions.iter().try_for_each(|&function| spvx_ir::verify(self.module, function, name))?;
        }
        Ok(result)
    }

    /// Brings `calls` and `functions` up to date.
    pub fn update_calls(&mut self) -> Result<()> {
        if self.ops.contains(Op::Call) || self.calls.order() != [self.entry.function] {
            self.calls = CallGraph::compute(self.module, self.entry.function)?;
            self.functions.clear();
            self.functions.extend(self.calls.order());
        }
        Ok(())
    }

    #[inline]
    pub fn can(&self, abilities: Abilities) -> bool {
        self.profile.abilities.contains(abilities)
    }

    pub fn unsupported(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.origin, message)
    }

    pub fn warn(&mut self, code: &'static str, message: &'static str) {
        self.warnings.push(Warning { code, offset: self.origin, message });
    }

    pub fn check_growth(&self) -> Result<()> {
        if self.value_count() > self.max_values {
            return Err(Error::limit(self.origin, "the shader grows too much when it is rewritten for this target"));
        }
        Ok(())
    }

    /// Rewrites every function, also those that are added on the way.
    #[inline]
    pub fn rewrite_all(&mut self, mut visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        let mut index = 0;
        while let Some(&function) = self.functions.get(index) {
            self.rewrite(function, &mut visit)?;
            index += 1;
        }
        Ok(())
    }

    /// Shows `visit` each instruction of a body, with its operands up to date.
    #[inline]
    pub fn rewrite(&mut self, function: Function, visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        let body = mem::take(&mut self.module.functions[function].body);
        self.module.functions[function].body = self.rewrite_list(body, visit)?;
        Ok(())
    }

    #[inline]
    pub fn rewrite_list(
        &mut self,
        list: Vec<Value>,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<Vec<Value>> {
        self.out.clear();
        self.out.reserve(list.len() + list.len() / 4 + 8);
        for &inst in &list {
            self.step(inst, &mut visit)?;
        }
        self.check_growth()?;
        Ok(mem::replace(&mut self.out, list))
    }

    /// Rewrites the operations on specialisation constants as if they were a function's body.
    pub fn rewrite_specialized(&mut self, visit: impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        if !self.specialized.is_empty() {
            self.inherited = Flags::SPECIALIZED;
            let list = mem::take(&mut self.module.specialized);
            self.module.specialized = self.rewrite_list(list, visit)?;
            self.inherited = Flags::empty();
        }
        Ok(())
    }

    #[inline]
    pub fn step(&mut self, inst: Value, visit: &mut impl FnMut(&mut Self, Value) -> Result<Step>) -> Result<()> {
        self.module.resolve_args(inst);
        self.origin = self.module[inst].offset;
        let step = visit(self, inst)?;
        self.apply(inst, step);
        Ok(())
    }

    #[inline]
    pub fn apply(&mut self, inst: Value, step: Step) {
        match step {
            Step::Keep => self.out.push(inst),
            Step::Remove => {}
            Step::Replace(new) => self.replace(inst, new),
        }
    }

    /// Makes `new` stand for `old`, and gives it the name and the flags that still apply.
    pub fn replace(&mut self, old: Value, new: Value) {
        let Inst { name, flags, .. } = self.module[old];
        if !self.op(new).has(spvx_ir::Effects::FLOATING) {
            let inst = &mut self.module[new];
            inst.flags |= flags & Flags::NON_UNIFORM;
            if inst.name == Name::NONE {
                inst.name = name;
            }
        }
        self.module.redefine(old, Op::Alias, &[new], &[]);
    }

    /// Like `visit`, but also shown what it emits, until it emits nothing more. So it must leave legal code alone.
    #[inline]
    pub fn to_fixpoint(
        &mut self,
        inst: Value,
        visit: &mut impl FnMut(&mut Self, Value) -> Result<Step>,
    ) -> Result<Step> {
        let start = self.out.len();
        let step = visit(self, inst)?;
        if self.out.len() <= start {
            return Ok(step);
        }
        self.apply(inst, step);
        let mut pending: smallvec::SmallVec<[Value; 16]> = self.out.drain(start..).rev().collect();
        while let Some(next) = pending.pop() {
            let start = self.out.len();
            self.module.resolve_args(next);
            let step = visit(self, next)?;
            let has_emitted = self.out.len() > start;
            self.apply(next, step);
            if has_emitted {
                self.check_growth()?;
                pending.extend(self.out.drain(start..).rev());
            }
        }
        Ok(Step::Remove)
    }

    /// Builds a list of instructions apart from the body in hand.
    pub fn aside(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Value>> {
        let start = self.out.len();
        build(self)?;
        Ok(self.out.drain(start..).collect())
    }

    pub fn add_function(&mut self, def: FunctionDef) -> Function {
        let function = self.module.functions.push(def);
        self.functions.push(function);
        function
    }

    /// Makes a new entry function, whose body calls the old one.
    pub fn wrap_entry(&mut self, name: &str, body: impl FnOnce(&mut Self, Function) -> Result<()>) -> Result<()> {
        let inner = self.entry.function;
        self.origin = self.entry.offset;
        self.module.functions[inner].name = self.add_name(name);
        let body = self.aside(|b| body(b, inner))?;
        self.entry.function =
            self.add_function(FunctionDef { body, ..FunctionDef::new(Name::NONE, Type::VOID, self.origin) });
        Ok(())
    }

    /// Calls a support function, which is built on first use for each type of its first argument.
    pub fn support<const N: usize>(
        &mut self,
        name: &'static str,
        parameter_names: [&str; N],
        args: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        if self.inherited.contains(Flags::SPECIALIZED) {
            return body(self, args);
        }
        let key = (name, self.ty(args[0]));
        if let Some(&function) = self.support.get(&key) {
            return self.call(function, &args);
        }
        let inherited = mem::take(&mut self.inherited);
        let parameters: [Value; N] = std::array::from_fn(|index| {
            let name = self.add_name(parameter_names[index]);
            self.floating(Op::Parameter, self.ty(args[index]), name)
        });
        let outer = mem::take(&mut self.out);
        let result = body(self, parameters);
        self.statement(Op::ReturnValue, &[result], &[]);
        let mut def = FunctionDef::new(self.add_name(name), self.ty(result), self.origin);
        (def.parameters, def.body) = (parameters[..].into(), mem::replace(&mut self.out, outer));
        self.inherited = inherited;
        let function = self.add_function(def);
        self.support.insert(key, function);
        self.call(function, &args)
    }
}

/// Values and variables.
impl Builder<'_> {
    #[inline]
    pub fn emit_with(&mut self, op: Op, ty: Type, args: &[Value], literals: &[u32]) -> Value {
        let mut inst = Inst::new(op, ty, self.origin);
        inst.flags = self.inherited;
        if !ty.scalar().is_float() {
            inst.flags.remove(Flags::PRECISE);
        }
        let value = self.module.add(inst, args, literals);
        self.out.push(value);
        value
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.emit_with(op, ty, args, &[])
    }

    #[inline]
    pub fn statement(&mut self, op: Op, args: &[Value], literals: &[u32]) -> Value {
        self.emit_with(op, Type::VOID, args, literals)
    }

    /// Emits `inst` again with another type, so that its result can be converted.
    pub fn reissue(&mut self, inst: Value, ty: Type) -> Value {
        let copy = self.duplicate(inst);
        (self.module[copy].ty, self.module[copy].name) = (ty, Name::NONE);
        self.out.push(copy);
        copy
    }

    pub fn floating(&mut self, op: Op, ty: Type, name: Name) -> Value {
        let mut inst = Inst::new(op, ty, self.origin);
        inst.name = name;
        self.module.add(inst, &[], &[])
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.floating(Op::Null, ty, Name::NONE)
    }

    /// A scalar or vector constant with `bits` in every lane.
    pub fn splat_bits(&mut self, ty: Type, bits: u64) -> Value {
        self.module.constant(ty, bits, self.origin)
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.splat_bits(Type::UINT, number.into())
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.splat_bits(Type::INT, number.into())
    }

    pub fn constant_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.module.add(Inst::new(Op::ConstantComposite, ty, self.origin), parts, &[])
    }

    pub fn operand(&mut self, ty: Type, operand: impl Into<Operand>) -> Value {
        match (operand.into(), ty.scalar()) {
            (Operand::Value(value), _) => value,
            (Operand::Int(number), _) => self.splat_bits(ty, number as u64),
            (Operand::Float(number), Scalar::F64) => self.splat_bits(ty, number.to_bits()),
            (Operand::Float(number), _) => {
                let single = self.splat_bits(ty.with_scalar(Scalar::F32), (number as f32).to_bits().into());
                self.convert(single, ty.scalar())
            }
        }
    }

    /// A variable that is always written before it is read.
    pub fn temporary(&mut self, ty: Type) -> Value {
        let pointer = self.types.pointer(StorageClass::Function, ty);
        let variable = self.floating(Op::Local, pointer, Name::NONE);
        self.module[variable].flags = Flags::TEMPORARY;
        variable
    }

    /// A temporary that holds `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let variable = self.temporary(self.ty(value));
        self.store(variable, value);
        variable
    }

    pub fn new_global(&mut self, name: Name, class: StorageClass, ty: Type, attributes: Attributes) -> Value {
        let mut inst = Inst::new(Op::Global, ty, self.origin);
        inst.name = name;
        self.module.add_global(inst, class, ty, attributes)
    }

    /// The declaration of a module-scope variable.
    pub fn declaration(&mut self, variable: Value) -> &mut spvx_ir::Global {
        self.module.global_mut(variable).expect("the builder's lists hold only module-scope variables")
    }

    /// Changes what a module-scope variable holds. The caller rewrites its uses.
    pub fn retype_global(&mut self, variable: Value, ty: Type) {
        let global = self.declaration(variable);
        global.ty = ty;
        let class = global.class;
        self.module[variable].ty = self.types.pointer(class, ty);
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointee(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.statement(Op::Store, &[pointer, value], &[]);
    }

    pub fn chain(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let pointee = indices.iter().fold(self.pointee(base), |ty, &index| self.part_type(ty, index));
        let ty = self.pointer_like(base, pointee);
        let args: spvx_ir::Path = [base].into_iter().chain(indices.iter().copied()).collect();
        self.emit(Op::AccessChain, ty, &args)
    }

    /// The type of a pointer to `pointee`, in the same memory as `pointer`.
    pub fn pointer_like(&mut self, pointer: Value, pointee: Type) -> Type {
        let class = self.types.storage_class(self.ty(pointer)).unwrap_or(StorageClass::Function);
        self.types.pointer(class, pointee)
    }

    pub fn part_type(&self, composite: Type, index: Value) -> Type {
        self.types.part(composite, self.index(index).unwrap_or(0)).unwrap_or(Type::VOID)
    }

    pub fn call(&mut self, function: Function, args: &[Value]) -> Value {
        self.emit_with(Op::Call, self.module.functions[function].result, args, &[function.as_u32()])
    }

    /// Returns from a function with the given result type, with no value that matters.
    pub fn return_anything(&mut self, result: Type) {
        if result == Type::VOID {
            self.statement(Op::Return, &[], &[]);
        } else {
            let zero = self.zero(result);
            self.statement(Op::ReturnValue, &[zero], &[]);
        }
    }
}

/// Arithmetic.
impl Builder<'_> {
    pub fn unary(&mut self, op: Op, value: Value) -> Value {
        self.emit(op, self.ty(value), &[value])
    }

    /// The result has the type of `left`.
    pub fn binary(&mut self, op: Op, left: Value, right: impl Into<Operand>) -> Value {
        let ty = self.ty(left);
        let right = self.operand(ty, right);
        self.emit(op, ty, &[left, right])
    }

    pub fn ternary(&mut self, op: Op, first: Value, second: impl Into<Operand>, third: impl Into<Operand>) -> Value {
        let ty = self.ty(first);
        let args = [first, self.operand(ty, second), self.operand(ty, third)];
        self.emit(op, ty, &args)
    }

    pub fn compare(&mut self, op: Op, left: Value, right: impl Into<Operand>) -> Value {
        let ty = self.ty(left);
        let right = self.operand(ty, right);
        self.emit(op, ty.with_scalar(Scalar::Bool), &[left, right])
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: impl Into<Operand>) -> Value {
        let ty = self.ty(accept);
        let reject = self.operand(ty, reject);
        self.emit(Op::Select, ty, &[condition, accept, reject])
    }

    /// The opposite of a condition, as a person would write it.
    pub fn not(&mut self, condition: Value) -> Value {
        match (self.op(condition), opposite(self.op(condition))) {
            (Op::LogicalNot, _) => self.arg(condition, 0),
            (_, Some(op)) if self.module[condition].name == Name::NONE => {
                self.compare(op, self.arg(condition, 0), self.arg(condition, 1))
            }
            _ => self.unary(Op::LogicalNot, condition),
        }
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    pub fn with_sign(&mut self, value: Value, signed: bool) -> Value {
        self.bitcast(value, self.ty(value).with_sign(signed))
    }

    /// Converts each lane. Integers are read, and written, by the signedness of their types.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let (from, ty) = (self.ty(value).scalar(), self.ty(value).with_scalar(to));
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, true) => Op::FConvert,
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (false, false) if from.bits() == to.bits() => Op::Bitcast,
            (false, false) if from.is_signed() => Op::SConvert,
            (false, false) => Op::UConvert,
        };
        self.emit(op, ty, &[value])
    }

    /// Lane 0 of a scalar is the scalar.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        match self.types.part(self.ty(composite), index) {
            Some(ty) => self.emit_with(Op::CompositeExtract, ty, &[composite], &[index]),
            None => composite,
        }
    }

    /// The lanes of a scalar or a vector.
    pub fn lanes(&mut self, value: Value) -> smallvec::SmallVec<[Value; 4]> {
        (0..self.ty(value).lanes()).map(|lane| self.extract(value, lane)).collect()
    }

    /// One scalar or vector with all the lanes of `parts`.
    pub fn vector(&mut self, parts: &[Value]) -> Value {
        let lanes = parts.iter().map(|&part| self.ty(part).lanes()).sum();
        match *parts {
            [only] => only,
            _ => self.emit(Op::CompositeConstruct, self.ty(parts[0]).with_lanes(lanes), parts),
        }
    }

    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.vector(&[scalar; 4][..lanes as usize])
    }

    /// The first lanes of `value`, or all of them and then zeros.
    pub fn resize(&mut self, value: Value, lanes: u32) -> Value {
        let ty = self.ty(value);
        if ty.lanes() == lanes {
            return value;
        }
        let mut parts = self.lanes(value);
        parts.resize(lanes as usize, self.zero(ty.component()));
        self.vector(&parts)
    }
}

/// Control flow.
impl Builder<'_> {
    /// The first of `count` labels that no construct has.
    pub fn new_labels(&mut self, count: u32) -> u32 {
        self.labels += count;
        self.labels - count
    }

    pub fn open(&mut self, op: Op, args: &[Value]) -> u32 {
        let label = self.new_labels(1);
        self.statement(op, args, &[label]);
        label
    }

    pub fn mark(&mut self, op: Op) {
        self.statement(op, &[], &[]);
    }

    pub fn when<T>(&mut self, condition: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        self.open(Op::If, &[condition]);
        let result = body(self);
        self.mark(Op::End);
        result
    }

    /// A `for` loop from 0 up to `count`.
    pub fn repeat<T>(&mut self, count: Value, body: impl FnOnce(&mut Self, Value) -> T) -> T {
        let zero = self.zero(self.ty(count));
        let counter = self.spill(zero);
        self.module[counter].name = self.add_name("i");
        let label = self.open(Op::Loop, &[]);
        let index = self.load(counter);
        let less = if self.ty(count).is_signed() { Op::SLessThan } else { Op::ULessThan };
        let goes_on = self.compare(less, index, count);
        self.statement(Op::While, &[goes_on], &[label]);
        let result = body(self, index);
        self.mark(Op::Continuing);
        let index = self.load(counter);
        let next = self.binary(Op::IAdd, index, 1);
        self.store(counter, next);
        self.mark(Op::End);
        result
    }

    /// Runs the arm of the case that equals `selector`, and gives that arm's result. The last is also the default.
    pub fn dispatch(
        &mut self,
        selector: Value,
        cases: &[u32],
        result: Type,
        mut arm: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Step> {
        let variable = (result != Type::VOID).then(|| self.temporary(result));
        let label = self.open(Op::Switch, &[selector]);
        for (position, &case) in cases.iter().enumerate() {
            if position + 1 == cases.len() {
                self.statement(Op::Case, &[], &[1]);
            } else {
                let constant = self.splat_bits(self.ty(selector), case.into());
                self.statement(Op::Case, &[constant], &[0]);
            }
            let value = arm(self, case)?;
            if let Some(variable) = variable {
                self.store(variable, value);
            }
            self.statement(Op::Exit, &[], &[label]);
            self.check_growth()?;
        }
        self.mark(Op::End);
        Ok(variable.map_or(Step::Remove, |variable| Step::Replace(self.load(variable))))
    }
}

/// The comparison that holds exactly when `op` does not. Floats have none, because of NaN.
pub fn opposite(op: Op) -> Option<Op> {
    const PAIRS: [(Op, Op); 5] = [
        (Op::IEqual, Op::INotEqual),
        (Op::SLessThan, Op::SGreaterThanEqual),
        (Op::SGreaterThan, Op::SLessThanEqual),
        (Op::ULessThan, Op::UGreaterThanEqual),
        (Op::UGreaterThan, Op::ULessThanEqual),
    ];
    PAIRS.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}
