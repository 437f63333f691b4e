//! The constants that a compiler may find a value to be, once it has inlined the calls and unrolled the loops.
//!
//! The answer is a range of signed numbers. It is empty for a value that is known only at run time, and unbounded for
//! one that a specialisation constant decides. All the parts of a variable count as one, and so do all its stores. Floats
//! are not followed through variables.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::BuiltIn;
use spvx_ir::{EntryPoint, Flags, Function, Memory, Module, Op, Scalar, Value};

use crate::loops::Loop;
use crate::ranges::Interval;

/// How many values one question may look at. It also bounds the recursion.
const MAX_STEPS: u32 = 96;

/// How values travel through memory and calls.
#[derive(Default)]
struct Flows {
    /// What is stored in each variable, or passed for each parameter.
    sources: FxHashMap<Value, SmallVec<[Value; 2]>>,
    results: FxHashMap<Function, SmallVec<[Value; 2]>>,
}

impl Flows {
    fn of(module: &Module, functions: &[Function]) -> Self {
        let mut this = Self::default();
        for &function in functions {
            for &inst in &module.functions[function].body {
                match module.op(inst) {
                    Op::Store if !module.ty(module.arg(inst, 1)).scalar().is_float() => {
                        this.add(module.root(module.arg(inst, 0)), module.arg(inst, 1));
                    }
                    Op::ReturnValue => this.results.entry(function).or_default().push(module.arg(inst, 0)),
                    Op::Call => this.add_call(module, inst),
                    _ => {}
                }
            }
        }
        this
    }

    #[inline(never)]
    fn add(&mut self, variable: Value, source: Value) {
        self.sources.entry(variable).or_default().push(source);
    }

    fn add_call(&mut self, module: &Module, call: Value) {
        for (&arg, &parameter) in module.args(call).iter().zip(&module.functions[module.callee(call)].parameters) {
            self.add(parameter, arg);
            if module.has(parameter, Flags::COPY_OUT) {
                self.add(module.root(arg), parameter);
            }
        }
    }
}

pub struct Folding<'m> {
    module: &'m Module,
    functions: &'m [Function],
    /// It is found on first use, since the commonest question is about a counter and needs none of it.
    flows: OnceCell<Flows>,
    /// What each counter is compared with, and whether it rises towards that.
    limits: FxHashMap<Value, (Value, bool)>,
    /// The values that each counter has in the body of its loop, where they are known.
    counted: FxHashMap<Value, Interval>,
    /// The other variables that a loop with a constant bound stores to.
    stepped: FxHashSet<Value>,
    /// The answer for each variable, which is `None` while it is being worked out.
    known: FxHashMap<Value, Option<Interval>>,
    /// The variables whose new values depend on their old ones.
    cyclic: FxHashSet<Value>,
    steps_left: u32,
    /// The size of the workgroup, if values that are known only at run time have ranges.
    workgroup: Option<[f64; 3]>,
}

impl<'m> Folding<'m> {
    /// Follows values through the variables and the calls of `functions`. With none, it sees only constant expressions.
    /// `loops` are those of the same functions.
    pub fn new(module: &'m Module, functions: &'m [Function], loops: &[(Function, Loop)]) -> Self {
        let (flows, limits, counted, stepped, known, cyclic) = Default::default();
        let mut this =
            Self { module, functions, flows, limits, counted, stepped, known, cyclic, steps_left: 0, workgroup: None };
        let mut searched = None;
        for (function, shape) in loops {
            let body = &module.functions[*function].body;
            // The stores of a loop are among those of any loop around it.
            if this.note_loop(body, shape) && searched.is_none_or(|(own, end)| own != function || end < shape.start) {
                this.note_stores(&body[shape.start..shape.end]);
                searched = Some((function, shape.end));
            }
        }
        this
    }

    /// Gives a range to the values that are known only at run time too, as FXC does. That of a local id comes from the
    /// size of the workgroup of `entry`.
    pub fn at_run_time(self, entry: &EntryPoint) -> Self {
        let size = |axis: usize| entry.workgroup_size.and_then(|sizes| self.module.bits(sizes[axis]));
        Self { workgroup: Some([0, 1, 2].map(|axis| size(axis).map_or(f64::INFINITY, |size| size as f64))), ..self }
    }

    fn flows(&self) -> &Flows {
        self.flows.get_or_init(|| Flows::of(self.module, self.functions))
    }

    /// Notes the counter of a loop. Gives whether the loop has a constant bound.
    fn note_loop(&mut self, body: &[Value], shape: &Loop) -> bool {
        let module = self.module;
        let tests =
            [shape.guard, Some(shape.end - 1)].into_iter().flatten().filter(|&at| module.op(body[at]) == Op::While);
        let is_fixed = |value: &Value| module.op(*value).is_constant() || module.has(*value, Flags::SPECIALIZED);
        if !tests.into_iter().any(|at| module.args(module.arg(body[at], 0)).iter().any(is_fixed)) {
            return false;
        }
        if let Some((counter, test)) = shape.counter.zip(shape.constant_test(module, body)) {
            let is_below = matches!(module.op(test), Op::SLessThan | Op::ULessThan);
            self.limits
                .insert(counter.variable, (module.arg(test, 1), is_below && module.op(counter.step) == Op::IAdd));
            if let Some((first, last)) =
                shape.counted_values(module, body).filter(|_| module.bits(module.arg(test, 1)).is_some())
            {
                let own = Interval::exactly(first).hull(Interval::exactly(last));
                self.counted.entry(counter.variable).and_modify(|all| *all = all.hull(own)).or_insert(own);
            }
        }
        true
    }

    fn note_stores(&mut self, code: &[Value]) {
        let module = self.module;
        let stores = code.iter().filter(|&&inst| module.op(inst) == Op::Store);
        self.stepped
            .extend(stores.map(|&store| module.arg(store, 0)).filter(|&pointer| module.pointee(pointer).is_int()));
    }

    pub fn constants(&mut self, value: Value) -> Interval {
        self.steps_left = MAX_STEPS;
        self.of(value)
    }

    /// Whether `index` is the counter of a loop that rises towards `length`, and stops below it.
    pub fn counts_up_to(&self, mut index: Value, length: Value) -> bool {
        let module = self.module;
        while matches!(module.op(index), Op::Bitcast | Op::Load) {
            index = module.arg(index, 0);
        }
        self.limits.get(&index) == Some(&(length, true))
    }

    fn of(&mut self, value: Value) -> Interval {
        let Some(size) = self.workgroup else { return self.of_operation(value) };
        let is_unsigned = self.module.ty(value).scalar() == Scalar::U32;
        match self.of_local_id(value, size).unwrap_or_else(|| self.of_operation(value)) {
            // A pointer's range is that of what has been stored through it.
            range if !(range.is_empty() || range == Interval::ANY) || self.module.is_pointer(value) => range,
            _ if is_unsigned => Interval::new(0.0, u32::MAX.into()),
            _ => Interval::ANY,
        }
    }

    fn of_local_id(&self, value: Value, size: [f64; 3]) -> Option<Interval> {
        let module = self.module;
        let (variable, axis) = match (module.op(value), module.args(value)) {
            (Op::AccessChain, &[variable, axis]) => (variable, module.index(axis)),
            (Op::CompositeExtract, &[load]) if module.op(load) == Op::Load => {
                (module.arg(load, 0), Some(module.literal(value, 0)))
            }
            _ => (value, None),
        };
        // Direct3D's entry function may copy an input to a variable, which has no other store.
        let is_input = module.types.storage_class(module.ty(variable)) == Some(spirv::StorageClass::Input);
        let copied = self.flows().sources.get(&variable).filter(|stored| stored.len() == 1 && is_input);
        let variable = copied.map_or(variable, |stored| module.loaded_from(stored[0]));
        let count = match (module.global(variable)?.attributes.builtin?, axis) {
            (BuiltIn::LocalInvocationId, Some(axis)) => *size.get(axis as usize)?,
            (BuiltIn::LocalInvocationId | BuiltIn::LocalInvocationIndex, _) => size.iter().product(),
            _ => return None,
        };
        Some(Interval::new(0.0, count - 1.0))
    }

    fn of_operation(&mut self, value: Value) -> Interval {
        let module = self.module;
        let (op, args) = (module.op(value), module.args(value));
        match op {
            Op::Constant if module.ty(value).is_int() => {
                return Interval::exactly(module.ty(value).scalar().sign_extend(module.bits(value).unwrap_or(0)) as f64);
            }
            Op::Constant | Op::Null | Op::Undef => return Interval::exactly(0.0),
            _ if module.has(value, Flags::SPECIALIZED) => return Interval::ANY,
            _ if self.steps_left == 0 => return Interval::EMPTY,
            _ => self.steps_left -= 1,
        }
        match op {
            Op::Local | Op::Global | Op::Parameter => self.of_variable(value),
            Op::Load | Op::AccessChain | Op::CompositeExtract | Op::VectorExtractDynamic | Op::Swizzle => {
                self.of(args[0])
            }
            Op::Splat | Op::CopyObject | Op::Pin | Op::Bitcast | Op::SConvert | Op::UConvert => self.of(args[0]),
            Op::ConstantComposite | Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => {
                self.of_any(args)
            }
            Op::ISub | Op::BitwiseXor if module.loaded_from(args[0]) == module.loaded_from(args[1]) => {
                Interval::exactly(0.0)
            }
            Op::Select => self.of_any(&args[1..]),
            Op::LogicalAnd | Op::LogicalOr => self.of_any(args),
            Op::Call => self.of_any(&self.flows().results.get(&module.callee(value)).cloned().unwrap_or_default()),
            _ if op.is_arithmetic() => {
                let operands: SmallVec<[Interval; 3]> = args.iter().map(|&arg| self.of(arg)).collect();
                arithmetic(op, &operands)
            }
            _ => Interval::EMPTY,
        }
    }

    fn of_any(&mut self, values: &[Value]) -> Interval {
        values.iter().fold(Interval::EMPTY, |all, &value| all.hull(self.of(value)))
    }

    fn of_variable(&mut self, variable: Value) -> Interval {
        let module = self.module;
        if let Some(&counted) = self.counted.get(&variable) {
            return counted;
        }
        if module.op(variable) == Op::Global
            && module.memory(variable) != Memory::Private
            && !module.has(variable, Flags::TABLE)
        {
            return Interval::EMPTY;
        }
        if let Some(&known) = self.known.get(&variable) {
            self.cyclic.extend(known.is_none().then_some(variable));
            return known.unwrap_or(Interval::EMPTY);
        }
        self.known.insert(variable, None);
        let mut sources = self.flows().sources.get(&variable).cloned().unwrap_or_default();
        sources.extend(module.global(variable).and_then(|global| global.initializer));
        // A local integer that nothing writes is given zero.
        let is_unwritten = sources.is_empty() && module.op(variable) == Op::Local && module.pointee(variable).is_int();
        let mut range = if is_unwritten && !self.flows().sources.is_empty() {
            Interval::exactly(0.0)
        } else {
            self.of_any(&sources)
        };
        let may_be_stepped = self.workgroup.is_some() || self.stepped.contains(&variable);
        if !range.is_empty() && self.cyclic.contains(&variable) && may_be_stepped {
            range = Interval::ANY;
        }
        self.known.insert(variable, Some(range));
        range
    }
}

fn arithmetic(op: Op, operands: &[Interval]) -> Interval {
    let zero = Interval::exactly(0.0);
    let is_natural = |range: Interval| !range.may_be_negative();
    match (op, operands) {
        (Op::IMul | Op::BitwiseAnd, _) if operands.contains(&zero) => zero,
        _ if operands.iter().any(|operand| operand.is_empty()) => Interval::EMPTY,
        (Op::IAdd, &[a, b]) => a.plus(b),
        (Op::ISub, &[a, b]) => a.plus(b.negated()),
        (Op::IMul, &[a, b]) => a.times(b),
        (Op::SNegate, &[a]) => a.negated(),
        (Op::SAbs, &[a]) => a.absolute(),
        (Op::SMin, &[a, b]) => a.least(b),
        (Op::SMax, &[a, b]) => a.greatest(b),
        (Op::SClamp, &[a, low, high]) => a.greatest(low).least(high),
        (Op::UMax, &[a, b]) if is_natural(b) => a.greatest(b),
        (Op::BitwiseAnd, &[a, b]) if is_natural(a) && b.single().is_some_and(|mask| keeps_all(mask, a)) => a,
        (Op::BitwiseAnd | Op::UMin, &[_, b]) if is_natural(b) => Interval::new(0.0, b.high),
        (Op::BitwiseOr, &[a, b]) if is_natural(a) && is_natural(b) => a.greatest(b).hull(a.plus(b)),
        (Op::UMod | Op::SMod, &[_, b]) if b.low > 0.0 => Interval::new(0.0, b.high - 1.0),
        (Op::SDiv | Op::UDiv, &[a, b]) if is_natural(a) && b.low > 0.0 => a.combine(b, |a, b| (a / b).floor()),
        (Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[a, b]) if is_natural(a) && is_natural(b) => {
            a.combine(b, |a, b| (a / b.exp2()).floor())
        }
        (Op::ShiftLeftLogical, &[a, b]) if is_natural(b) && b.high < 31.0 => a.combine(b, |a, b| a * b.exp2()),
        _ => Interval::ANY,
    }
}

/// Whether `mask` has only low bits, and enough of them for every number in `range`.
fn keeps_all(mask: f64, range: Interval) -> bool {
    range.high <= mask && (mask as u64).wrapping_add(1).is_power_of_two()
}
