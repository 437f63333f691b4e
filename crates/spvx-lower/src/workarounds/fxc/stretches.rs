//! The memories that a shader touches between its barriers, by which FXC decides whether a barrier is needed.

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_analysis::loops;
use spvx_ir::{Effects, Function, Memory, Op, Value};

use crate::rewrite::Cursor;

/// A set of memories, with a bit for each workgroup variable, buffer and image.
pub(super) type Memories = u64;

pub(super) const IN_WORKGROUP: Memories = u32::MAX as Memories;
pub(super) const ON_DEVICE: Memories = !IN_WORKGROUP;

/// Within either half of a set, the memories that have no bit of their own. Two bits make them count as several.
const OTHERS: Memories = 0b11 << 30;

/// The entry function, cut at its barriers.
pub(super) struct Stretches {
    touched: Vec<Memories>,
    /// For each stretch, the memories that are touched both up to its end and after that.
    spanning: Vec<Memories>,
    /// The stretch that each barrier of the entry function ends.
    ends: FxHashMap<Value, usize>,
}

impl Stretches {
    /// The order of `c.functions` has to be up to date.
    pub fn of(c: &Cursor<'_>) -> Self {
        let mut summaries = Summaries::of_callees(c);
        let (mut all, mut ends) = (vec![0], FxHashMap::default());
        // A call and an outermost loop each count as one piece.
        let (mut piece, body) = (Summary::default(), &c.module.functions[c.entry.function].body);
        for (position, (&inst, end)) in body.iter().zip(loops::outermost_ends(c, body)).enumerate() {
            let (is_barrier, last) = (c.op(inst) == Op::Barrier, all.len() - 1);
            summaries.add(c, inst, &mut piece);
            ends.extend(is_barrier.then_some((inst, last)));
            if position == end {
                let Summary { touched, has_barrier } = std::mem::take(&mut piece);
                all[last] |= touched;
                // A loop or a call may touch any of its memories before, between and after its barriers.
                let added = if is_barrier { 1 } else { 2 * usize::from(has_barrier) };
                all.extend(std::iter::repeat_n(touched, added));
            }
        }
        Self { spanning: spanning(&all), touched: all, ends }
    }

    /// The memories that are touched both before and after `barrier`.
    pub fn across(&self, barrier: Value) -> Memories {
        self.ends.get(&barrier).map_or(Memories::MAX, |&end| self.spanning[end])
    }

    /// The same for the stretches right beside it. Nothing is known of a barrier in another function.
    pub fn beside(&self, barrier: Value) -> Memories {
        self.ends.get(&barrier).map_or(0, |&end| self.touched[end] & self.touched[end + 1])
    }

    /// The memories that are touched on both sides of any barrier.
    pub fn across_any(&self) -> Memories {
        self.spanning.iter().fold(0, |all, own| all | own)
    }

    /// Those of `memories` that are touched before and after a stretch that touches another of them.
    pub fn interrupted(&self, memories: Memories) -> Memories {
        let around = |(ends, touched): (&[Memories], &Memories)| match (touched & memories).count_ones() {
            0 => 0,
            1 => ends[0] & ends[1] & !touched,
            _ => ends[0] & ends[1],
        };
        self.spanning.windows(2).zip(&self.touched[1..]).map(around).fold(0, |all, own| all | own) & memories
    }
}

fn spanning(stretches: &[Memories]) -> Vec<Memories> {
    let so_far = |all: &mut Memories, &touched: &Memories| {
        *all |= touched;
        Some(*all)
    };
    let (mut spanning, mut later): (Vec<_>, _) = (stretches.iter().scan(0, so_far).collect(), 0);
    for (own, touched) in spanning.iter_mut().zip(stretches).rev() {
        *own &= later;
        later |= touched;
    }
    spanning
}

/// What a piece of code does, with the functions that it calls.
#[derive(Clone, Copy, Default)]
struct Summary {
    touched: Memories,
    has_barrier: bool,
}

#[derive(Default)]
struct Summaries {
    functions: FxHashMap<Function, Summary>,
    /// The number of each workgroup variable, and of each buffer and image.
    numbers: [FxHashMap<Value, usize>; 2],
}

impl Summaries {
    fn of_callees(c: &Cursor<'_>) -> Self {
        let mut this = Self::default();
        for &function in c.functions.iter().filter(|&&function| function != c.entry.function) {
            let mut summary = Summary::default();
            c.module.functions[function].body.iter().for_each(|&inst| this.add(c, inst, &mut summary));
            this.functions.insert(function, summary);
        }
        this
    }

    fn add(&mut self, c: &Cursor<'_>, inst: Value, summary: &mut Summary) {
        match (c.op(inst), c.args(inst)) {
            (Op::Barrier, _) => summary.has_barrier = true,
            (Op::Call, _) => {
                let callee = self.functions[&c.callee(inst)];
                summary.touched |= callee.touched;
                summary.has_barrier |= callee.has_barrier;
            }
            (op, &[target, ..]) if op.has(Effects::READ | Effects::WRITE) => summary.touched |= self.memory(c, target),
            _ => {}
        }
    }

    /// The memory behind a pointer or an image, if invocations share it.
    fn memory(&mut self, c: &Cursor<'_>, target: Value) -> Memories {
        if c.is_pointer(target) && c.memory(target) != Memory::Shared {
            return 0;
        }
        let root = c.root(if c.is_pointer(target) { target } else { c.handle_sources(target).0 });
        let is_on_device = c.types.storage_class(c.ty(target)) != Some(StorageClass::Workgroup);
        // FXC gives each element of an array of resources a register of its own.
        let is_single = c.global(root).is_some_and(|global| !(is_on_device && c.types.is_array(global.ty)));
        let numbers = &mut self.numbers[usize::from(is_on_device)];
        let next = numbers.len();
        let number = *numbers.entry(root).or_insert(next);
        let bits = if is_single && number < OTHERS.trailing_zeros() as usize { 1 << number } else { OTHERS };
        if is_on_device { bits << ON_DEVICE.trailing_zeros() } else { bits }
    }
}
