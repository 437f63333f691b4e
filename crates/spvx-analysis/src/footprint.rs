//! What functions, as decoded, do to each global variable: which members and bytes they read and write.
//!
//! [`crate::interface`] gives up where a pointer is passed on, since it runs after lowering has removed such code.
//! Here every pointer and handle gets the set of places that it may stand for, through calls, phis and variables. A
//! variable that holds pointers or handles stands for whatever is stored in it.

mod flows;

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::StorageClass;
use spvx_ir::{Definitions, Effects, Function, ImageAccess, Module, Op, Sorting, Type, TypeDef, Value};

use self::flows::{Flows, Step};
use crate::interlock::critical_section;
use crate::layout::{MatrixLayout, declared_size};

/// Once a value may stand for this many places, each further place is widened to its whole variable.
const MAX_PLACES: usize = 256;
/// The end of a range that runs to the end of its buffer.
pub const UNBOUNDED: u64 = u64::MAX;

bitflags::bitflags! {
    /// What is done to a variable. For an image, the flags are about its texels.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Touch: u8 {
        const READ = 1 << 0;
        const WRITTEN = 1 << 1;
        /// Sampled with depth comparison.
        const COMPARED = 1 << 2;
        /// Read or written inside a fragment interlock.
        const INTERLOCKED = 1 << 3;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub touch: Touch,
    /// The bytes that are read, and those that are written, as sorted ranges that do not touch. An index that is known
    /// only at run time gives one range around all that it can reach.
    pub read: Vec<Range<u64>>,
    pub written: Vec<Range<u64>>,
    members: FxHashMap<u32, Touch>,
    every_member: Touch,
}

impl Footprint {
    /// What happens to a member of the variable's struct.
    pub fn member(&self, index: u32) -> Touch {
        self.every_member | self.members.get(&index).copied().unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Member {
    NotYetChosen,
    One(u32),
    Any,
}

/// A part of a variable, which starts between `start` and `start + slack`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    variable: Value,
    member: Member,
    start: u64,
    slack: u64,
    matrix: MatrixLayout,
    /// Whether it is a column of a row-major matrix, whose lanes lie a stride apart.
    is_scattered: bool,
}

impl Place {
    fn whole(variable: Value) -> Self {
        let matrix = MatrixLayout::default();
        Self { variable, member: Member::NotYetChosen, start: 0, slack: 0, matrix, is_scattered: false }
    }

    fn anywhere(self) -> Self {
        Self { member: Member::Any, slack: UNBOUNDED, ..Self::whole(self.variable) }
    }

    fn through(mut self, module: &Module, chain: Value) -> Self {
        let (types, mut ty) = (&module.types, module.pointee(module.arg(chain, 0)));
        for index in module.args(chain)[1..].iter().map(|&index| module.index(index)) {
            let (stride, count) = match types.get(ty) {
                TypeDef::Struct(_) if let Some(index) = index => {
                    let member = &types.members(ty)[index as usize];
                    if self.member == Member::NotYetChosen {
                        self.member = Member::One(index);
                    }
                    self.start = self.start.saturating_add(member.attributes.offset.unwrap_or(0).into());
                    (self.matrix, ty) = (MatrixLayout::of(member), member.ty);
                    continue;
                }
                TypeDef::Array { length, stride, .. } => (stride, module.default_length(length)),
                _ => {
                    let steps_by_stride = if ty.is_matrix() { !self.matrix.row_major } else { self.is_scattered };
                    self.is_scattered = ty.is_matrix() && self.matrix.row_major;
                    (if steps_by_stride { self.matrix.stride } else { ty.bits() / 8 }, types.part_count(ty))
                }
            };
            let bytes = |elements: u64| elements.saturating_mul(stride.into());
            match (index, count) {
                (Some(index), _) => self.start = self.start.saturating_add(bytes(index.into())),
                (None, Some(count)) => self.slack = self.slack.saturating_add(bytes(count.saturating_sub(1).into())),
                (None, None) => self.slack = self.slack.saturating_add(bytes(UNBOUNDED)),
            }
            ty = types.part(ty, 0).unwrap_or(Type::VOID);
        }
        self
    }

    /// The bytes that an access of type `ty` at this place may touch. With no type, they run to the end of the buffer.
    fn bytes(self, module: &Module, ty: Option<Type>, sizes: &mut Sizes) -> Range<u64> {
        let size = match ty {
            Some(ty) if self.is_scattered && ty.is_vector() => {
                u64::from(ty.lanes() - 1) * u64::from(self.matrix.stride) + u64::from(ty.bits() / 8)
            }
            Some(ty) => *sizes.entry((ty, self.matrix)).or_insert_with(|| declared_size(module, ty, self.matrix)),
            None => UNBOUNDED,
        };
        self.start..self.start.saturating_add(self.slack).saturating_add(size)
    }
}

/// Finding the size of a struct reads all its members, so each size is kept.
type Sizes = FxHashMap<(Type, MatrixLayout), u64>;

#[derive(Default)]
pub struct Footprints {
    places: IndexMap<Value, IndexSet<Place, FxBuildHasher>, FxBuildHasher>,
    variables: IndexMap<Value, Footprint, FxBuildHasher>,
}

impl Footprints {
    /// Finds the footprint of each variable. `functions` are all that are reached, each after all that it calls.
    /// `variables` pairs each global with the variable to count it under, since a descriptor heap is decoded as
    /// several.
    pub fn compute(
        module: &Module,
        definitions: &Definitions<'_>,
        variables: impl IntoIterator<Item = (Value, Value)>,
        functions: &[Function],
    ) -> Self {
        let (mut this, flows) = (Self::default(), Flows::collect(module, definitions, functions));
        this.propagate(
            module,
            &flows,
            variables.into_iter().map(|(value, variable)| (value, Place::whole(variable))).collect(),
        );
        let (interlocked, mut sizes) = (critical_section(module, functions), Sizes::default());
        for &(inst, position, operand) in &flows.uses {
            let mut touch = touch_of(module, inst, position, operand);
            touch.set(Touch::INTERLOCKED, !touch.is_empty() && interlocked.contains(&inst));
            let op = module.op(inst);
            let ty = (matches!(op, Op::Load | Op::Store | Op::Modf | Op::Frexp) || op.is_atomic())
                .then(|| module.pointee(operand));
            for place in this.places.get(&operand).into_iter().flatten() {
                let footprint = this.variables.entry(place.variable).or_default();
                footprint.touch |= touch;
                *match place.member {
                    Member::One(index) => footprint.members.entry(index).or_default(),
                    Member::NotYetChosen | Member::Any => &mut footprint.every_member,
                } |= touch;
                footprint.read.extend(touch.contains(Touch::READ).then(|| place.bytes(module, ty, &mut sizes)));
                footprint.written.extend(touch.contains(Touch::WRITTEN).then(|| place.bytes(module, ty, &mut sizes)));
            }
        }
        for footprint in this.variables.values_mut() {
            merge(&mut footprint.read);
            merge(&mut footprint.written);
        }
        this
    }

    fn propagate(&mut self, module: &Module, flows: &Flows, mut pending: Vec<(Value, Place)>) {
        let is_sampler =
            |place: Place| module.types.get(module.types.innermost(module.pointee(place.variable))) == TypeDef::Sampler;
        while let Some((value, place)) = pending.pop() {
            let known = self.places.entry(value).or_default();
            let place = if known.len() < MAX_PLACES || known.contains(&place) { place } else { place.anywhere() };
            if !known.insert(place) {
                continue;
            }
            pending.extend(flows.edges.get(&value).into_iter().flatten().filter_map(|&(to, step)| match step {
                Step::Same => Some((to, place)),
                Step::Chain => Some((to, place.through(module, to))),
                Step::DropSampler => (!is_sampler(place)).then_some((to, place)),
                Step::Anywhere => Some((to, place.anywhere())),
            }));
        }
    }

    pub fn of(&self, variable: Value) -> Option<&Footprint> {
        self.variables.get(&variable)
    }

    /// The global variables that a pointer or a handle may stand for, with repeats.
    pub fn origins(&self, value: Value) -> impl Iterator<Item = Value> {
        self.places.get(&value).into_iter().flatten().map(|place| place.variable)
    }
}

/// What `inst` does to `operand`, which is its argument at `position`.
fn touch_of(module: &Module, inst: Value, position: usize, operand: Value) -> Touch {
    let (op, both) = (module.op(inst), Touch::READ | Touch::WRITTEN);
    match op {
        Op::Unknown | Op::Verbatim => {
            touch_by_name(module.binary.instruction(module[inst].offset).ok().and_then(|raw| raw.name()), position)
        }
        Op::ArrayLength | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => Touch::empty(),
        Op::Modf | Op::Frexp | Op::AtomicStore => Touch::WRITTEN,
        Op::AtomicLoad => Touch::READ,
        _ if op.is_image_query() => Touch::empty(),
        _ if op.samples() && ImageAccess::of(module, inst).reference.is_some() => Touch::READ | Touch::COMPARED,
        _ if position == 0 && op.has(Effects::WRITE) => {
            if op.has(Effects::READ) {
                both
            } else {
                Touch::WRITTEN
            }
        }
        // An instruction may write a payload that it is given, but only reads a cooperative vector's matrix in a
        // buffer.
        _ if op.has(Effects::OUTPUTS) => match module.types.storage_class(module.ty(operand)) {
            None | Some(StorageClass::StorageBuffer | StorageClass::Uniform) => Touch::READ,
            Some(_) => both,
        },
        _ => Touch::READ,
    }
}

/// What an instruction that spvx cannot translate does to its operand at `position`, going by its name alone.
fn touch_by_name(name: Option<&str>, position: usize) -> Touch {
    let has = |words: &[&str]| name.is_none_or(|name| words.iter().any(|word| name.contains(word)));
    if has(&["Atomic", "Accumulate"]) {
        Touch::READ | Touch::WRITTEN
    } else if position == 0 && has(&["Store", "Write", "CopyMemory"]) {
        Touch::WRITTEN
    } else if has(&["ArrayLength", "QuerySize", "ImageQuery"]) {
        Touch::empty()
    } else if has(&["Dref"]) {
        Touch::READ | Touch::COMPARED
    } else {
        Touch::READ
    }
}

fn merge(ranges: &mut Vec<Range<u64>>) {
    ranges.order_by(|range| range.start);
    ranges.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
}
