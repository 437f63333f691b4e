//! FXC drops a barrier if the code just before it and the code just after it share no memory. It may drop two in a row,
//! although the code before the first and the code after the second do. It also drops one that waits if a fence for the
//! same memory comes next. It keeps a barrier that is alone in a loop that it may not unroll. Tests:
//! `fxc-drops-barriers-in-a-row.comp` and `fxc-drops-wait-before-fence.comp`.
//!
//! ```text
//! before:  a[i] = x;  barrier;                   b[i] = y;  barrier;                   z = a[j];
//! after:   a[i] = x;  loop { barrier; break; }   b[i] = y;  loop { barrier; break; }   z = a[j];
//! ```
//!
//! An access that would keep a barrier may be one that FXC optimises away. So the barriers between two accesses to one
//! memory stay plain only if no stretch of code between two of them touches any other.

use rustc_hash::FxHashMap;
use spirv::MemorySemantics;
use spvx_analysis::loops;
use spvx_analysis::uniformity::{waits_for_workgroup, workgroup_variable};
use spvx_ir::{Effects, Flags, Function, Memory, Op, Result, Value};

use super::super::barrier::{DEVICE_MEMORY, fenced_memory, ordered_memory};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// The memories that FXC tells apart: one bit for all buffers and images, and one for each workgroup variable.
type Memories = u64;

const DEVICE: Memories = 1;

/// The variables for which no bit is left. Two bits make them count as different from each other.
const OTHERS: Memories = 0b11 << 62;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DROPPED_BARRIERS) || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    c.update_calls()?;
    let stretches = Stretches::of(c);
    let (endangered, spanning, fenced) = (stretches.endangered(), stretches.spanning(), fenced_memory(c));
    let needs_loop = |c: &Cursor<'_>, inst: Value| {
        let across = || stretches.ends.get(&inst).map_or(Memories::MAX, |&end| spanning[end]);
        (orders_workgroup_memory(c, inst) && across() & endangered != 0)
            || (waits_for_workgroup(c, inst) && ordered_memory(c, inst).intersects(fenced))
    };
    c.rewrite_all_where(&needs_loop, |c, barrier| {
        c.has_control_wishes = true;
        let (start, label) = (c.out.len(), c.open(Op::Loop, &[]));
        let marker = c.out[start];
        c[marker].flags |= Flags::WISHES_KEPT;
        c.out.push(barrier);
        c.statement(Op::Exit, &[], &[label]);
        c.mark(Op::Continuing);
        c.mark(Op::End);
        Ok(Step::Remove)
    })
}

/// Any other barrier concerns only the one memory of buffers and images.
fn orders_workgroup_memory(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::Barrier && ordered_memory(c, inst).contains(MemorySemantics::WORKGROUP_MEMORY)
}

/// What a piece of code does, with the functions that it calls.
#[derive(Clone, Copy, Default)]
struct Summary {
    touched: Memories,
    has_barrier: bool,
}

/// The entry function, cut at its barriers.
struct Stretches {
    touched: Vec<Memories>,
    /// The stretch that each barrier of the entry function ends.
    ends: FxHashMap<Value, usize>,
}

impl Stretches {
    fn of(c: &Cursor<'_>) -> Self {
        let mut summaries = Summaries::of_callees(c);
        let mut this = Self { touched: vec![0], ends: FxHashMap::default() };
        // A call and an outermost loop each count as one piece.
        let (mut piece, body) = (Summary::default(), &c.module.functions[c.entry.function].body);
        for (position, (&inst, end)) in body.iter().zip(loops::outermost_ends(c, body)).enumerate() {
            let op = c.op(inst);
            summaries.add(c, inst, &mut piece);
            if op == Op::Barrier {
                this.ends.insert(inst, this.touched.len() - 1);
            }
            if position == end {
                let Summary { touched, has_barrier } = std::mem::take(&mut piece);
                this.touched.last_mut().into_iter().for_each(|last| *last |= touched);
                // A loop or a call may touch any of its memories before, between and after its barriers.
                let added = usize::from(has_barrier) * if op == Op::Barrier { 1 } else { 2 };
                this.touched.extend(std::iter::repeat_n(touched, added));
            }
        }
        this
    }

    /// For each stretch, the memories that are touched both up to its end and after that.
    fn spanning(&self) -> Vec<Memories> {
        let so_far = |all: &mut Memories, &touched: &Memories| {
            *all |= touched;
            Some(*all)
        };
        let (mut spanning, mut later): (Vec<_>, _) = (self.touched.iter().scan(0, so_far).collect(), 0);
        for (own, touched) in spanning.iter_mut().zip(&self.touched).rev() {
            *own &= later;
            later |= touched;
        }
        spanning
    }

    /// The memories that are touched before and after a stretch that touches another.
    fn endangered(&self) -> Memories {
        let around = |(ends, &touched): (&[Memories], &Memories)| match touched.count_ones() {
            0 => 0,
            1 => ends[0] & ends[1] & !touched,
            _ => ends[0] & ends[1],
        };
        self.spanning().windows(2).zip(&self.touched[1..]).map(around).fold(0, |all, own| all | own)
    }
}

struct Summaries {
    functions: FxHashMap<Function, Summary>,
    variables: FxHashMap<Value, Memories>,
    /// A barrier that orders only workgroup memory takes no notice of buffers and images.
    device: Memories,
}

impl Summaries {
    fn of_callees(c: &Cursor<'_>) -> Self {
        let orders_both = |inst| orders_workgroup_memory(c, inst) && ordered_memory(c, inst).intersects(DEVICE_MEMORY);
        let device = if c.instructions().any(orders_both) { DEVICE } else { 0 };
        let mut this = Self { functions: FxHashMap::default(), variables: FxHashMap::default(), device };
        for &function in c.functions.iter().filter(|&&function| function != c.entry.function) {
            let mut summary = Summary::default();
            c.module.functions[function].body.iter().for_each(|&inst| this.add(c, inst, &mut summary));
            this.functions.insert(function, summary);
        }
        this
    }

    fn add(&mut self, c: &Cursor<'_>, inst: Value, summary: &mut Summary) {
        summary.has_barrier |= c.op(inst) == Op::Barrier;
        if c.op(inst) == Op::Call {
            let callee = self.functions[&c.callee(inst)];
            summary.touched |= callee.touched;
            summary.has_barrier |= callee.has_barrier;
        } else if let Some(variable) = workgroup_variable(c, inst) {
            let bit = self.variables.len() + 1;
            summary.touched |= *self.variables.entry(variable).or_insert(if bit < 62 { 1 << bit } else { OTHERS });
        } else if accesses_device_memory(c, inst) {
            summary.touched |= self.device;
        }
    }
}

fn accesses_device_memory(c: &Cursor<'_>, inst: Value) -> bool {
    let may_be_written = |target: Value| !c.is_pointer(target) || c.memory(target) == Memory::Shared;
    c.op(inst).has(Effects::READ | Effects::WRITE) && c.args(inst).first().copied().is_some_and(may_be_written)
}
