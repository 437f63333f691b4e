//! Gives a form to each array of resources that has no length, or that is longer than the target can bind: a length, a
//! buffer of bindless handles, or a part of Direct3D's descriptor heaps.
//!
//! ```text
//! before:  uniform sampler2D maps[];
//! after:   uniform sampler2D maps[12];
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_analysis::interface::Interface as Usage;
use spvx_analysis::samplers::{self, Pair, Pairs, Purpose};
use spvx_ir::{Flags, Length, Op, Qualifiers, ResourceKind, Result, Scalar, Value};

use super::buffers;
use crate::interface::{ChosenLength, Resource, StandIn};
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Policies, Samplers, SlotClass};

/// The length that an array of separate samplers is guessed to have, where each element multiplies the images, or the
/// branches that choose among them.
const PAIRED_SAMPLERS: u32 = 2;
/// Each use of an array may branch to every element, and FXC takes minutes for thousands of branches. So a guess makes no
/// more than this many for all the uses, unless it is as short as `AFFORDABLE_LENGTH`.
const GUESSED_BRANCHES: u32 = 256;
const AFFORDABLE_LENGTH: u32 = 16;

/// What decides how many slots a resource takes, and of which class.
#[derive(Clone, Copy)]
struct Uses<'a> {
    usage: &'a Usage,
    has_storage_textures: bool,
    /// For each image, the samplers that it is combined with.
    partners: &'a FxHashMap<Value, Vec<Option<samplers::Sampler>>>,
}

fn partners(c: &Cursor<'_>, pairs: &Pairs) -> FxHashMap<Value, Vec<Option<samplers::Sampler>>> {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    if c.target.profile.samplers == Samplers::Combined {
        let sampled = pairs.iter().filter(|pair| matches!(pair.purpose, Purpose::Sample | Purpose::Compare));
        sampled.for_each(|pair| all.entry(pair.image).or_default().push(pair.sampler));
    }
    all
}

pub(super) fn run(c: &mut Cursor<'_>, usage: &Usage, pairs: &Pairs) -> Result<()> {
    if !c.interface.resources.iter().any(|resource| length(c, resource).is_some()) {
        return Ok(());
    }
    let partners = &partners(c, pairs);
    let uses = Uses { usage, has_storage_textures: buffers::storage_texture(c, usage).is_some(), partners };
    let (picks, mut guessed) = (Picks::find(c), Vec::new());
    for index in 0..c.interface.resources.len() {
        let resource = c.interface.resources[index];
        let Some(declared) = length(c, &resource) else { continue };
        c.origin = c[resource.variable].offset;
        let is_in_heap = c.declaration(resource.variable).attributes.has(Qualifiers::HEAP);
        c.interface.resources[index].heap_index = is_in_heap.then_some(0);
        let options = c.target.options;
        let given = options.array_length(resource.descriptor, declared == Length::Runtime);
        let heap_index = options.for_descriptor(&options.heap_arrays, resource.descriptor);
        let fits = match declared {
            Length::Runtime => c.can(Capabilities::UNBOUNDED_ARRAYS),
            _ => slots(c, uses, &resource).all(|(class, count)| count <= limit(c, class)),
        };
        match (given, heap_index.or(is_in_heap.then_some(0))) {
            (_, Some(first)) if c.can(Capabilities::INDEXED_HEAPS) => move_to_heap(c, &picks, index, first)?,
            _ if heap_index.is_some() && c.follows(Policies::VIEWS) => {
                return Err(c.unsupported("the target has no descriptor heaps"));
            }
            _ if is_in_heap && c.can(Capabilities::DESCRIPTOR_HEAPS) && c.has_common_heap_stride => {
                return Err(c.unsupported("the target cannot give a heap the stride of its largest descriptor"));
            }
            _ if is_in_heap && c.can(Capabilities::DESCRIPTOR_HEAPS) || resource.supplied.is_some() => {}
            (Some(given), _) if !matches!(declared, Length::Fixed(own) if own <= given) => {
                check_constant_indices(c, picks.of(resource.variable), given)?;
                set_length(c, index, given);
            }
            _ if fits => {}
            _ if c.can(Capabilities::BINDLESS_HANDLES) && is_image(resource.kind) => {
                c.interface.resources[index].stand_in = Some(StandIn::Handles);
                retype(c, resource.variable, Length::Runtime);
            }
            _ => guessed.push(index),
        }
    }
    if guessed.is_empty() { Ok(()) } else { share_out_slots(c, uses, &picks, &guessed) }
}

/// The length of `resource`, if it is an array that takes a slot for each element.
fn length(c: &Cursor<'_>, resource: &Resource) -> Option<Length> {
    let takes_slots = !matches!(resource.kind, ResourceKind::PlainUniform | ResourceKind::Addressed);
    c.types.lengths(c.pointee(resource.variable)).next().filter(|_| takes_slots)
}

fn is_image(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::Texture | ResourceKind::CombinedSampler | ResourceKind::StorageImage)
}

fn retype(c: &mut Cursor<'_>, variable: Value, length: Length) {
    let element = c.types.innermost(c.pointee(variable));
    let ty = c.types.array(element, length);
    c.retype_global(variable, ty);
}

fn set_length(c: &mut Cursor<'_>, index: usize, count: u32) {
    c.interface.resources[index].length = Some(count);
    retype(c, c.interface.resources[index].variable, Length::Fixed(count));
}

/// The access chains that pick an element of each array of resources.
struct Picks(FxHashMap<Value, Vec<Value>>);

impl Picks {
    fn find(c: &Cursor<'_>) -> Self {
        let arrays = c.interface.resources.iter().filter(|resource| length(c, resource).is_some());
        let mut all: FxHashMap<_, Vec<_>> = arrays.map(|resource| (resource.variable, Vec::new())).collect();
        for chain in c.instructions().filter(|&inst| c.op(inst) == Op::AccessChain && c.args(inst).len() > 1) {
            all.get_mut(&c.arg(chain, 0)).into_iter().for_each(|own| own.push(chain));
        }
        Self(all)
    }

    fn of(&self, array: Value) -> &[Value] {
        self.0.get(&array).map_or(&[], Vec::as_slice)
    }
}

fn check_constant_indices(c: &mut Cursor<'_>, picks: &[Value], count: u32) -> Result<()> {
    let Some(&chain) = picks.iter().find(|&&chain| c.index(c.arg(chain, 1)) >= Some(count)) else { return Ok(()) };
    c.origin = c[chain].offset;
    Err(c.unsupported(format!("this element lies beyond the length of {count} that the array was given")))
}

fn move_to_heap(c: &mut Cursor<'_>, picks: &Picks, index: usize, first: u32) -> Result<()> {
    let resource = &mut c.interface.resources[index];
    (resource.stand_in, resource.heap_index) = (Some(StandIn::Heap), Some(first));
    let array = resource.variable;
    retype(c, array, Length::Runtime);
    if first == 0 {
        return Ok(());
    }
    let chains: FxHashSet<Value> = picks.of(array).iter().copied().collect();
    c.rewrite_all_where(&|_, inst| chains.contains(&inst), |c, chain| {
        let element = c.arg(chain, 1);
        let unsigned = c.convert(element, Scalar::U32);
        let moved = c.binary(Op::IAdd, unsigned, i64::from(first));
        c[moved].flags = c[element].flags & Flags::NON_UNIFORM;
        c.args_mut(chain)[1] = moved;
        Ok(Step::Keep)
    })
}

fn limit(c: &Cursor<'_>, class: SlotClass) -> u32 {
    c.target.options.slot_limits[class as usize].unwrap_or(c.target.profile.slot_limits[class as usize])
}

/// How many slots `resource` takes in each class. An array with no length counts as one element.
fn slots(c: &Cursor<'_>, uses: Uses<'_>, resource: &Resource) -> impl Iterator<Item = (SlotClass, u32)> + use<> {
    use ResourceKind::*;
    let count_of = |variable| c.types.lengths(c.pointee(variable)).next().and_then(|own| c.default_length(own));
    let (has_views, samplers) = (c.follows(Policies::VIEWS), c.target.profile.samplers);
    let is_read_only = c.global(resource.variable).is_some_and(|own| own.attributes.has(Qualifiers::NON_WRITABLE));
    let classes: &[SlotClass] = match resource.kind {
        _ if resource.stand_in.is_some() || c.can(Capabilities::SPACES) => &[],
        UniformBuffer | PushConstants => &[SlotClass::Uniform],
        StorageBuffer if has_views && is_read_only => &[SlotClass::Texture],
        StorageBuffer if uses.has_storage_textures && buffers::suits_texture(c, uses.usage, resource) => {
            &[SlotClass::Texture]
        }
        StorageImage if is_read_only && c.is_read_only_view(resource.variable) => &[SlotClass::Texture],
        StorageImage if !has_views => &[SlotClass::Image],
        StorageBuffer | StorageImage => &[SlotClass::Storage],
        Texture | CombinedSampler if has_views && samplers == Samplers::Combined => &[SlotClass::Sampler],
        CombinedSampler if samplers == Samplers::Separate => &[SlotClass::Texture, SlotClass::Sampler],
        Sampler if samplers == Samplers::Separate => &[SlotClass::Sampler],
        Texture | CombinedSampler | SubpassInput | AccelerationStructure => &[SlotClass::Texture],
        _ => &[],
    };
    // Where images are combined with samplers, an image is declared once for each sampler that it meets.
    let partners = uses.partners.get(&resource.variable).into_iter().flatten();
    let whole_array = |sampler: samplers::Sampler| count_of(sampler.variable).filter(|_| sampler.element.is_none());
    let copies = partners.map(|sampler| sampler.and_then(whole_array).unwrap_or(1)).fold(0, u32::saturating_add);
    let count = count_of(resource.variable).unwrap_or(1).saturating_mul(copies.max(1));
    classes.iter().map(move |&class| (class, count))
}

/// Gives the arrays at `guessed` the length that their constant indices need, or else equal parts of the free slots.
fn share_out_slots(c: &mut Cursor<'_>, uses: Uses<'_>, picks: &Picks, guessed: &[usize]) -> Result<()> {
    let (mut open, mut exact) = (Vec::new(), Vec::new());
    let has_images = guessed.iter().any(|&index| c.interface.resources[index].kind == ResourceKind::Texture);
    for &index in guessed {
        let Resource { variable, kind, descriptor, .. } = c.interface.resources[index];
        let highest =
            picks.of(variable).iter().try_fold(0, |highest, &chain| Some(c.index(c.arg(chain, 1))?.max(highest)));
        set_length(c, index, highest.map_or(1, |highest| highest.saturating_add(1)));
        if highest.is_some()
            && slots(c, uses, &c.interface.resources[index]).all(|(class, count)| count <= limit(c, class))
        {
            exact.push(index);
            continue;
        }
        c.origin = c[variable].offset;
        let remedy = if descriptor.is_none() {
            "give its length with `--unbounded-length`"
        } else if c.follows(Policies::VIEWS) {
            "give its length with `--array-length` or in the binding map"
        } else {
            "give its length with `--array-length` or in the binding map, or for images on desktop OpenGL list \
             `GL_ARB_bindless_texture` in `--extensions`"
        };
        c.approximate(
            "array-length",
            "the target cannot bind all of this array, which gets the slots that are left",
            remedy,
        );
        let is_paired =
            kind == ResourceKind::Sampler && (c.target.profile.samplers == Samplers::Combined || has_images);
        set_length(c, index, if is_paired { PAIRED_SAMPLERS } else { 1 });
        open.extend((!is_paired).then_some(index));
    }
    let lengths = shares(c, uses, picks, &open);
    open.into_iter().zip(lengths).for_each(|(index, count)| set_length(c, index, count));
    for &index in guessed {
        agree_on_length(c, index, exact.binary_search(&index).is_err());
    }
    let lengths: FxHashMap<Value, u32> =
        c.interface.resources.iter().filter_map(|resource| Some((resource.variable, resource.length?))).collect();
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::AccessChain, |c, chain| {
        if let Some(&count) = lengths.get(&c.arg(chain, 0))
            && c.args(chain).get(1).and_then(|&element| c.index(element)) >= Some(count)
        {
            c.args_mut(chain)[1] = c.int(count - 1);
        }
        Ok(Step::Keep)
    })
}

/// Takes the length that the stages of a program have agreed on, if they have, and records the length for them.
fn agree_on_length(c: &mut Cursor<'_>, index: usize, is_guess: bool) {
    let Resource { descriptor: Some(descriptor), length: Some(own), .. } = c.interface.resources[index] else { return };
    let options = c.target.options;
    let agreed =
        options.neighbours.as_ref().and_then(|all| options.for_descriptor(&all.array_lengths, Some(descriptor)));
    let length = agreed.unwrap_or(own);
    set_length(c, index, length);
    c.interface.facts.chosen_lengths.push(ChosenLength { descriptor, length, needed: (!is_guess).then_some(own) });
}

/// The length that each array at `open` gets: an equal part of the free slots of its classes.
fn shares(c: &Cursor<'_>, uses: Uses<'_>, picks: &Picks, open: &[usize]) -> Vec<u32> {
    // For each class: the slots that are taken, those wanted for one element of each open array, and the highest binding.
    let (mut taken, mut wanted, mut highest) = ([0u32; 5], [0u32; 5], [0u32; 5]);
    for (index, resource) in c.interface.resources.iter().enumerate() {
        for (class, count) in slots(c, uses, resource) {
            let total = &mut if open.binary_search(&index).is_ok() { &mut wanted } else { &mut taken }[class as usize];
            *total = total.saturating_add(count);
            let kept = resource.descriptor.filter(|&(set, binding)| set == 0 && binding < limit(c, class));
            highest[class as usize] = highest[class as usize].max(kept.map_or(0, |(_, binding)| binding));
        }
    }
    let in_class = |(class, _): (SlotClass, u32)| {
        let most = c.target.options.slot_limits[class as usize].unwrap_or(c.target.profile.sure_slots[class as usize]);
        // A resource that keeps its binding number leaves a gap below it, which an array may not fit in.
        let room = most.min(limit(c, class).saturating_sub(highest[class as usize]));
        room.saturating_sub(taken[class as usize]) / wanted[class as usize]
    };
    let mut samples = FxHashMap::<Value, usize>::default();
    c.instructions().filter_map(|inst| Pair::of(c, inst)).for_each(|pair| *samples.entry(pair.image).or_default() += 1);
    let share = |&index: &usize| {
        let resource = &c.interface.resources[index];
        let places = picks.of(resource.variable).len().max(samples.get(&resource.variable).copied().unwrap_or(1));
        let affordable = (GUESSED_BRANCHES / places as u32).max(AFFORDABLE_LENGTH);
        slots(c, uses, resource).map(in_class).min().unwrap_or(1).clamp(1, affordable)
    };
    open.iter().map(share).collect()
}
