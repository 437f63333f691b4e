//! Rebuilds the vector operations that a producer has taken apart into lanes. Each lane is computed exactly as before.
//!
//! ```text
//! before:  vec3(a.x * s + b.x, a.y * s + b.y, a.z * s + b.z)
//! after:   a * s + b
//! ```
//!
//! The search starts at each constructor of a vector, and follows its lanes back for as long as they are computed alike.
//! Such lanes are a *group*. Its vector operation stands where its first lane stood, and the lanes become parts of it.

use arrayvec::ArrayVec;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spvx_ir::{Effects, Flags, Function, Memory, Name, Op, OpSet, Path, Result, Value};

use super::transposes;
use super::whole_stores::{self, is_same_chain, lane_of};
use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

const MAX_DEPTH: u32 = 32;

/// The operations that do the same to each lane of a vector as to a scalar.
const LANEWISE: OpSet = {
    use Op::*;
    OpSet::of(&[FAdd, FSub, FMul, FDiv, FNegate, FAbs, FMin, FMax, FClamp, FMix, Floor, Ceil, Fract, Sqrt, InverseSqrt])
        .with(&[Pow, Exp, Log, Exp2, Log2, Sin, Cos, ConvertSToF, ConvertUToF, ConvertFToS, ConvertFToU, Bitcast])
        .with(&[IAdd, ISub, IMul, BitwiseAnd, BitwiseOr, BitwiseXor])
};

type Lanes = ArrayVec<Value, 4>;

/// How to get a vector of some lanes.
#[derive(Clone)]
enum Pack {
    Group(usize),
    Splat(Value),
    Constants(Lanes),
    /// By a swizzle of this vector.
    Picked(Value, ArrayVec<u32, 4>),
}

struct Group {
    lanes: Lanes,
    /// The lane that is computed first.
    first: Value,
    /// There are none if the lanes are loads.
    operands: ArrayVec<Pack, 3>,
    vector: Option<Value>,
}

#[derive(Clone, Copy)]
struct Site {
    position: u32,
    /// The number of its run of straight code, and how many instructions before it may write memory.
    stretch: u32,
    writes: u32,
    uses: u32,
    /// The index of the group that it is a lane of.
    home: Option<u32>,
}

/// Each scalar belongs to one function, so all functions share the table.
type Sites = SecondaryMap<Value, Option<Site>>;

#[derive(Default)]
struct Groups {
    sites: Sites,
    groups: Vec<Group>,
    /// The first lane and the length of each list that could not be packed.
    failures: FxHashSet<(Value, usize)>,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let mut sites = Sites::new();
    for index in 0..c.functions.len() {
        let (function, mut seeds) = (c.functions[index], SmallVec::<[Value; 8]>::new());
        let concerns = |c: &Cursor<'_>, inst| match c.op(inst) {
            Op::Store => whole_stores::may_join(c, inst),
            op => op == Op::CompositeConstruct && (c.ty(inst).is_matrix() || is_seed(c, inst)),
        };
        c.rewrite_where(function, &concerns, |c, inst| {
            if c.op(inst) == Op::Store {
                let joined = whole_stores::join(c, inst);
                seeds.extend(joined.filter(|&vector| is_seed(c, vector)));
                return Ok(joined.map_or(Step::Keep, |_| Step::Remove));
            }
            if c.ty(inst).is_matrix() {
                return Ok(transposes::recover(c, inst).map_or(Step::Keep, Step::Replace));
            }
            seeds.push(inst);
            Ok(Step::Keep)
        })?;
        if !seeds.is_empty() {
            rebuild(c, function, &seeds, &mut sites)?;
        }
    }
    Ok(())
}

/// Whether the first two lanes of a constructor are computed alike.
#[inline(always)]
fn is_seed(c: &Cursor<'_>, constructor: Value) -> bool {
    let &[first, second, ..] = c.args(constructor) else { return false };
    let (op, ty) = (c.op(first), c.ty(constructor));
    let loads_lanes = || {
        op == Op::Load && lane_of(c, c.arg(first, 0)).is_some() && c.root(c.arg(first, 0)) == c.root(c.arg(second, 0))
    };
    op == c.op(second) && first != second && ty.is_vector() && (LANEWISE.contains(op) || loads_lanes())
}

#[inline(never)]
fn rebuild(c: &mut Cursor<'_>, function: Function, seeds: &[Value], sites: &mut Sites) -> Result<()> {
    let mut groups = Groups { sites: std::mem::take(sites), ..Groups::default() };
    groups.note_sites(c, &c.module.functions[function].body);
    for &seed in seeds {
        // The last lane is often another kind of value, such as an alpha of 1.
        let alike = c.args(seed).iter().take_while(|&&lane| c.op(lane) == c.op(c.arg(seed, 0)));
        groups.group(c, &alike.copied().take(4).collect(), 0);
    }
    groups.group_neighbours(c, &c.module.functions[function].body);
    *sites = groups.sites;
    let mut groups = groups.groups;
    if groups.is_empty() {
        return Ok(());
    }
    c.rewrite_where(function, &|_, inst| home(sites, inst).is_some(), |c, inst| {
        let Some(index) = home(sites, inst) else { return Ok(Step::Keep) };
        if groups[index].first == inst {
            groups[index].vector = Some(emit(c, &groups, &groups[index]));
        }
        let (Group { lanes, vector, .. }, is_inst) = (&groups[index], |&lane: &Value| lane == inst);
        let (vector, lane) = vector.zip(lanes.iter().position(is_inst)).expect("a group's first lane comes first");
        Ok(Step::Replace(c.extract(vector, lane as u32)))
    })
}

fn home(sites: &Sites, lane: Value) -> Option<usize> {
    Some(sites[lane]?.home? as usize)
}

impl Groups {
    fn note_sites(&mut self, c: &Cursor<'_>, body: &[Value]) {
        let (mut stretch, mut writes) = (0, 0);
        self.sites.resize(c.value_count());
        for (position, &inst) in (0..).zip(body) {
            let op = c.op(inst);
            stretch += u32::from(op.has(Effects::CONTROL));
            writes += u32::from(op == Op::Call || !(op.effects() - Effects::READ).is_empty());
            if c.ty(inst).is_scalar() {
                self.sites[inst] = Some(Site { position, stretch, writes, uses: 0, home: None });
            }
            for &arg in c.args(inst) {
                self.sites[arg].iter_mut().for_each(|site| site.uses += 1);
            }
        }
    }

    /// Groups the scalars that are computed one after another, and that would each need a name.
    fn group_neighbours(&mut self, c: &Cursor<'_>, body: &[Value]) {
        let needs_name =
            |&inst: &Value| self.sites[inst].is_some_and(|site| site.uses > 1) && LANEWISE.contains(c.op(inst));
        let named: Vec<Value> = body.iter().copied().filter(needs_name).collect();
        for mut run in named.chunk_by(|&a, &b| c.op(a) == c.op(b)) {
            while run.len() > 1 {
                let is_group = |&count: &usize| self.group(c, &run[..count].iter().copied().collect(), 0).is_some();
                run = &run[(2..=run.len().min(4)).rev().find(is_group).unwrap_or(1)..];
            }
        }
    }

    /// Gives `None` if the lanes would have to be gathered one by one, which costs more than it saves.
    fn pack(&mut self, c: &Cursor<'_>, lanes: &Lanes, depth: u32) -> Option<Pack> {
        let picked = |&lane: &Value| {
            let is_lane = c.op(lane) == Op::CompositeExtract && c.ty(c.arg(lane, 0)).is_vector();
            (is_lane && c.arg(lane, 0) == c.arg(lanes[0], 0)).then(|| c.literal(lane, 0))
        };
        if lanes.iter().all(|&lane| c.op(lane) == Op::Constant) {
            return Some(Pack::Constants(lanes.clone()));
        }
        if lanes.iter().all(|&lane| is_same_scalar(c, &self.sites, lane, lanes[0])) {
            return lanes
                .iter()
                .copied()
                .min_by_key(|&lane| self.sites[lane].map(|site| site.position))
                .map(Pack::Splat);
        }
        if let Some(picked) = lanes.iter().map(picked).collect() {
            return Some(Pack::Picked(c.arg(lanes[0], 0), picked));
        }
        self.group(c, lanes, depth).map(Pack::Group)
    }

    fn group(&mut self, c: &Cursor<'_>, lanes: &Lanes, depth: u32) -> Option<usize> {
        if let Some(known) = home(&self.sites, lanes[0]) {
            return Some(known).filter(|&index| self.groups[index].lanes == *lanes);
        }
        if self.failures.contains(&(lanes[0], lanes.len())) {
            return None;
        }
        let group =
            self.try_group(c, lanes, depth).filter(|_| lanes.iter().all(|&lane| home(&self.sites, lane).is_none()));
        let Some(group) = group else {
            self.failures.insert((lanes[0], lanes.len()));
            return None;
        };
        for &lane in lanes {
            self.sites[lane].iter_mut().for_each(|site| site.home = Some(self.groups.len() as u32));
        }
        self.groups.push(group);
        Some(self.groups.len() - 1)
    }

    fn try_group(&mut self, c: &Cursor<'_>, lanes: &Lanes, depth: u32) -> Option<Group> {
        let sites: ArrayVec<Site, 4> = lanes.iter().map(|&lane| self.sites[lane]).collect::<Option<_>>()?;
        let (&first, site) = lanes.iter().zip(&sites).min_by_key(|(_, site)| site.position)?;
        let (op, model) = (c.op(first), c[first]);
        let is_alike = |(index, &lane): (usize, &Value)| {
            let own = c[lane];
            (own.op, own.ty, own.flags, own.name) == (op, model.ty, model.flags, Name::NONE)
                && sites[index].stretch == site.stretch
                && !lanes[..index].contains(&lane)
        };
        let is_plain = (model.flags - Flags::RELAXED_PRECISION - Flags::PRECISE).is_empty() && model.ty.bits() == 32;
        (depth < MAX_DEPTH && is_plain && lanes.iter().enumerate().all(is_alike)).then_some(())?;
        if op == Op::Load {
            let (vector, ..) = lane_of(c, c.arg(first, 0))?;
            let is_of_vector =
                |&lane: &Value| lane_of(c, c.arg(lane, 0)).is_some_and(|own| is_same_chain(c, own.0, vector));
            let is_unwritten = match c.memory(c.arg(first, 0)) {
                Memory::Constant => true,
                // Another invocation may own the other lanes, and FXC minds a read of those.
                Memory::Shared if lane_of(c, c.arg(first, 0))?.2 as usize > lanes.len() => false,
                _ => sites.iter().all(|other| other.writes == site.writes),
            };
            let group = Group { lanes: lanes.clone(), first, operands: ArrayVec::new(), vector: None };
            return (is_unwritten && lanes.iter().all(is_of_vector)).then_some(group);
        }
        // On the oldest targets, the range analysis needs each lane of an integer by itself.
        let has_floats = || c.args(first).iter().chain([&first]).all(|&value| c.ty(value).is_float());
        (LANEWISE.contains(op) && (c.can(Capabilities::TRUE_INTEGERS) || has_floats())).then_some(())?;
        let mut operands = ArrayVec::new();
        for position in 0..c.args(first).len() {
            let own: Lanes = lanes.iter().map(|&lane| c.arg(lane, position)).collect();
            let ty = c.ty(own[0]);
            (ty.is_scalar() && ty.bits() == 32 && own.iter().all(|&lane| c.ty(lane) == ty)).then_some(())?;
            operands.push(self.pack(c, &own, depth + 1)?);
        }
        let saves_words = operands.iter().any(|pack| matches!(pack, Pack::Group(_) | Pack::Picked(..)));
        saves_words.then(|| Group { lanes: lanes.clone(), first, operands, vector: None })
    }
}

/// Whether two scalars surely have one value: producers often load or extract it anew for each lane.
fn is_same_scalar(c: &Cursor<'_>, sites: &Sites, a: Value, b: Value) -> bool {
    match (c.op(a), c.op(b)) {
        _ if a == b => true,
        _ if sites[a].map(|site| site.stretch) != sites[b].map(|site| site.stretch) => false,
        (Op::CompositeExtract, Op::CompositeExtract) => c.args(a) == c.args(b) && c.literals(a) == c.literals(b),
        (Op::Load, Op::Load) => {
            c.memory(c.arg(a, 0)) == Memory::Constant && c.same_place(c.arg(a, 0), c.arg(b, 0), |_, _| false)
        }
        _ => false,
    }
}

fn emit(c: &mut Cursor<'_>, groups: &[Group], group: &Group) -> Value {
    let (first, count) = (group.first, group.lanes.len() as u32);
    let vector = if c.op(first) == Op::Load {
        let lane =
            |c: &Cursor<'_>, load| lane_of(c, c.arg(load, 0)).map(|(vector, lane, _)| (Path::from(vector), lane));
        let picked: ArrayVec<u32, 4> = group.lanes.iter().filter_map(|&load| Some(lane(c, load)?.1)).collect();
        let (chain, _) = lane(c, first).expect("a group of loads reads lanes");
        let pointer = c.chain(chain[0], &chain[1..]);
        let whole = c.load(pointer);
        swizzle(c, whole, &picked)
    } else {
        let operand = |c: &mut Cursor<'_>, pack: &Pack| match pack {
            Pack::Group(index) => groups[*index].vector.expect("an operand's first lane comes before its user's"),
            Pack::Picked(vector, picked) => swizzle(c, c.resolve(*vector), picked),
            Pack::Splat(scalar) => c.splat(c.resolve(*scalar), count),
            Pack::Constants(lanes) => c.constant_composite(c.ty(lanes[0]).with_lanes(count), lanes),
        };
        let (op, operands): (_, Path) = match (c.op(first), &group.operands[..]) {
            (Op::FMul, [other, Pack::Splat(scalar)] | [Pack::Splat(scalar), other]) => {
                (Op::VectorTimesScalar, [operand(c, other), c.resolve(*scalar)][..].into())
            }
            (op, packs) => (op, packs.iter().map(|pack| operand(c, pack)).collect()),
        };
        c.emit(op, c.ty(first).with_lanes(count), &operands)
    };
    c[vector].flags = c[first].flags;
    vector
}

fn swizzle(c: &mut Cursor<'_>, vector: Value, picked: &[u32]) -> Value {
    if picked.iter().copied().eq(0..c.ty(vector).lanes()) {
        return vector;
    }
    c.emit_with(Op::Swizzle, c.ty(vector).with_lanes(picked.len() as u32), &[vector], picked)
}
