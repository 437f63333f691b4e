//! Which values FXC may find to be a choice among constants, once it has inlined calls and unrolled loops.

use rustc_hash::FxHashMap;
use spvx_analysis::loops;
use spvx_ir::{Flags, Function, Memory, Op, Type, Value};

use crate::rewrite::Cursor;

/// How many levels of constructs are searched for one that makes a store conditional.
const MAX_DEPTH: usize = 8;

bitflags::bitflags! {
    /// What some part of a value may be.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Choices: u8 {
        const ZERO = 1 << 0;
        /// A constant other than zero.
        const NONZERO = 1 << 1;
        /// Something that only the running shader knows.
        const UNKNOWN = 1 << 2;
        /// What a variable holds that entered a loop as such a constant, and that the loop changes.
        const CARRIED = 1 << 3;
        /// What a variable holds that a loop changes, whatever it started as.
        const CHANGING = 1 << 4;

        const CONSTANT = Self::ZERO.bits() | Self::NONZERO.bits();
    }
}

impl Choices {
    /// FXC gives up on a number once one of its choices is unknown, so a zero among the others does no harm.
    fn without_mixed_zero(self, ty: Type) -> Self {
        if self.contains(Self::UNKNOWN) && ty.is_scalar() && !ty.is_bool() { self - Self::ZERO } else { self }
    }
}

/// What is known of a value, or of a variable after the stores so far.
#[derive(Clone, Copy, Default)]
struct Known {
    choices: Choices,
    /// The store that gives the variable a constant other than zero: how many loops lie around it, and the arm that it holds
    /// for.
    start: Option<(u32, u32)>,
    /// The fewest and the most loops that lie around a store.
    loops: Option<(u32, u32)>,
}

/// The functions have to be recorded in [`Self::order`].
pub(super) struct ConstantChoices {
    values: Vec<Known>,
    /// For each function, what it returns and the most loops that lie around a call of it.
    functions: FxHashMap<Function, (Choices, u32)>,
    /// The counters of loops, each with whether its loop can be unrolled.
    counters: FxHashMap<Value, bool>,
    /// The local variables that have been stored in since the last [`Self::begin`], with repeats.
    stored_locals: Vec<Value>,
    /// The open constructs, each with its current arm, and whether each arm so far is open. Arm 0 is the whole shader.
    open: Vec<(Op, usize)>,
    is_open: Vec<bool>,
    /// How many loops lie around the current instruction, with those around calls.
    pub loops: u32,
}

impl ConstantChoices {
    pub fn new(c: &Cursor<'_>) -> Self {
        let counter = |(function, shape): (_, loops::Loop)| {
            Some((shape.counter?.variable, shape.constant_trips(c, &c.module.functions[function].body).is_some()))
        };
        let mut all = Self {
            values: vec![Known::default(); c.value_count()],
            functions: FxHashMap::default(),
            counters: loops::find_all(c, &c.functions).into_iter().filter_map(counter).collect(),
            stored_locals: Vec::new(),
            open: Vec::new(),
            is_open: vec![true],
            loops: 0,
        };
        for global in c.globals.iter() {
            global.initializer.inspect(|&initializer| all.store(c, global.value, all.of(c, initializer)));
        }
        all
    }

    /// Arguments pass down through the calls, and then results pass up, so that the last round knows both, and the globals.
    pub fn order(c: &Cursor<'_>) -> impl Iterator<Item = Function> {
        let downwards = || c.functions.iter().rev();
        downwards().chain(&c.functions).chain(downwards()).copied()
    }

    pub fn begin(&mut self, function: Function) {
        self.loops = self.functions.get(&function).map_or(0, |&(_, loops)| loops);
        for variable in self.stored_locals.drain(..) {
            let known = &mut self.values[variable.as_u32() as usize];
            *known = Known { loops: known.loops, ..Known::default() };
        }
    }

    pub fn of(&self, c: &Cursor<'_>, value: Value) -> Choices {
        match c.op(value) {
            Op::Null | Op::Undef => Choices::ZERO,
            Op::Constant if c.bits(value) == Some(0) => Choices::ZERO,
            // FXC loses the sign of -0.
            Op::Constant if c.bits(value) == Some(1 << 31) => Choices::CONSTANT,
            Op::Constant => Choices::NONZERO,
            Op::ConstantComposite if c.ty(value).is_numeric() => self.of_any(c, c.args(value)),
            Op::ConstantComposite => Choices::CONSTANT,
            _ if c.has(value, Flags::SPECIALIZED) => Choices::CONSTANT,
            _ => self.values[value.as_u32() as usize].choices,
        }
    }

    fn of_any(&self, c: &Cursor<'_>, values: &[Value]) -> Choices {
        values.iter().map(|&value| self.of(c, value)).collect()
    }

    /// What a load from `pointer` would give.
    pub fn at(&self, c: &Cursor<'_>, pointer: Value) -> Choices {
        let variable = c.root(pointer);
        let mut known = self.values[variable.as_u32() as usize];
        known.choices = known.choices.without_mixed_zero(c.pointee(pointer));
        match (c.memory(pointer), self.counters.get(&variable)) {
            // A counter becomes a constant where its loop is unrolled, which matters only inside another loop.
            (_, Some(true)) if self.loops > 1 => Choices::CONSTANT,
            (Memory::Constant | Memory::Shared, _) | (_, Some(_)) => Choices::UNKNOWN,
            _ if self.carrying_loops(c, pointer) > 0 => known.choices | Choices::CARRIED | Choices::CHANGING,
            _ if known.loops.is_some_and(|(fewest, most)| fewest < most) => known.choices | Choices::CHANGING,
            _ => known.choices,
        }
    }

    /// How many of the open loops may carry the variable from a constant other than zero.
    pub fn carrying_loops(&self, c: &Cursor<'_>, pointer: Value) -> u32 {
        let known = self.values[c.root(pointer).as_u32() as usize];
        match (known.start, known.loops) {
            (Some((first, arm)), Some((_, most))) if self.is_open[arm as usize] => {
                self.loops.min(most).saturating_sub(first)
            }
            _ => 0,
        }
    }

    pub fn returned_by(&self, function: Function) -> Choices {
        self.functions.get(&function).map_or(Choices::empty(), |&(result, _)| result)
    }

    pub fn record(&mut self, c: &Cursor<'_>, function: Function, inst: Value) {
        use Op::*;
        let (op, args) = (c.op(inst), c.args(inst));
        let operands = || self.of_any(c, args);
        let choices = match op {
            _ if op.opens_construct() => return self.open_arm(op),
            Else | Case | End => {
                let divided = self.close_arm().filter(|_| op != End);
                return divided.into_iter().for_each(|construct| self.open_arm(construct));
            }
            Store | StoreLanes => return self.store(c, args[0], self.of(c, args[1])),
            ReturnValue => {
                let result = operands();
                return self.functions.entry(function).or_default().0 |= result;
            }
            Call => self.call(c, inst),
            Load => self.at(c, args[0]),
            Select => self.of_any(c, &args[1..]).without_mixed_zero(c.ty(inst)),
            BoolToNumber => Choices::CONSTANT,
            _ if op.only_moves_parts() => operands(),
            FSub | ISub | BitwiseXor if is_same(c, args[0], args[1]) => Choices::ZERO,
            FMul | IMul if args.iter().any(|&factor| c.common_bits(factor) == Some(0)) => Choices::ZERO,
            // FXC drops these wherever the constants show that they change nothing.
            LogicalAnd | AndThen | LogicalOr | OrElse | BitwiseAnd | SAbs | FAbs => operands(),
            _ if op.is_arithmetic() && !operands().intersects(Choices::UNKNOWN | Choices::CHANGING) => {
                Choices::CONSTANT
            }
            SMin | SMax | SClamp | UMin | UMax | UClamp | FMin | FMax | FClamp
                if !operands().contains(Choices::UNKNOWN) =>
            {
                operands()
            }
            // FXC decides a comparison from the ranges of its operands, if it can.
            _ if c.ty(inst).is_bool() => Choices::CONSTANT | (operands() & Choices::UNKNOWN),
            _ => Choices::UNKNOWN,
        };
        self.values[inst.as_u32() as usize].choices = choices;
    }

    fn open_arm(&mut self, construct: Op) {
        self.loops += u32::from(construct == Op::Loop);
        self.open.push((construct, self.is_open.len()));
        self.is_open.push(true);
    }

    fn close_arm(&mut self) -> Option<Op> {
        let (construct, arm) = self.open.pop()?;
        self.loops -= u32::from(construct == Op::Loop);
        self.is_open[arm] = false;
        Some(construct)
    }

    fn store(&mut self, c: &Cursor<'_>, pointer: Value, choices: Choices) {
        let variable = c.root(pointer);
        self.stored_locals.extend((c.op(variable) == Op::Local).then_some(variable));
        let (known, loops) = (&mut self.values[variable.as_u32() as usize], self.loops);
        let is_whole_local = c.op(pointer) == Op::Local;
        let has_start = known.start.is_some_and(|(first, arm)| self.is_open[arm as usize] && first <= loops);
        if choices.contains(Choices::NONZERO) && !has_start {
            // After the store's own arm, FXC knows that an earlier zero may still be there.
            let holds_in_arm = is_whole_local && known.choices.contains(Choices::ZERO);
            known.start = Some((loops, self.open.last().filter(|_| holds_in_arm).map_or(0, |&(_, arm)| arm as u32)));
        }
        if is_whole_local && self.open.iter().rev().take(MAX_DEPTH).all(|&(construct, _)| construct == Op::Loop) {
            known.choices = Choices::empty();
        }
        known.choices |= choices;
        known.loops = Some(known.loops.map_or((loops, loops), |(fewest, most)| (fewest.min(loops), most.max(loops))));
    }

    fn call(&mut self, c: &Cursor<'_>, call: Value) -> Choices {
        let callee = c.callee(call);
        let loops = &mut self.functions.entry(callee).or_default().1;
        *loops = self.loops.max(*loops);
        for (&parameter, &arg) in c.module.functions[callee].parameters.iter().zip(c.args(call)) {
            let given = if c.is_pointer(arg) { self.at(c, arg) } else { self.of(c, arg) };
            self.values[parameter.as_u32() as usize].choices |= given;
            if c.has(parameter, Flags::COPY_OUT) {
                self.store(c, arg, self.of(c, parameter));
            }
        }
        self.returned_by(callee)
    }
}

fn is_same(c: &Cursor<'_>, left: Value, right: Value) -> bool {
    left == right || (c.op(left) == Op::Load && c.op(right) == Op::Load && c.args(left) == c.args(right))
}
