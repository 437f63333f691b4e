//! Declares images and samplers as the target has them, and rebuilds each handle right where it is used.
//!
//! OpenGL gets one combined sampler for each pair. Direct3D gets a texture and a sampler for each combined one. Every
//! target makes depth comparison part of a type, so an image or a sampler that is used both with and without comparison
//! may be declared twice.
//!
//! ```text
//! before:  texture2D picture;  sampler nearest;  texture(sampler2D(picture, nearest), uv)
//! after:   sampler2D picture;  texture(picture, uv)
//! ```

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use spirv::{Dim, StorageClass};
use spvx_analysis::samplers::{self, Pair, Pairs, Purpose, Sampler};
use spvx_ir::{
    Attributes, Flags, ImageType, Length, Op, Qualifiers, ResourceKind, Result, Scalar, Traits, Type, TypeDef, Value,
};

use super::{attachments, image_formats, images};
use crate::interface::{Resource, StandIn};
use crate::rewrite::{Cursor, Step};
use crate::target::{Policies, Samplers, TakenNames};

/// Which sampler each image is used with, and for what.
pub(crate) fn find_sampler_pairs(c: &Cursor<'_>) -> Pairs {
    if c.traits.contains(Traits::HANDLE) { samplers::pairs(c, &c.functions) } else { Pairs::default() }
}

/// The name of the sampler that a policy adds for images that are used without one. Only SPIRV-Cross's hosts ask for
/// it.
const DUMMY_SAMPLER: &str = "SPIRV_Cross_DummySampler";

/// One declaration of a variable of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    origin: Value,
    /// Whether this declares a sampler: a separate one, or the sampler half of a combined image.
    is_sampler: bool,
    /// The separate sampler that this image is combined with.
    sampler: Option<Sampler>,
    compares: bool,
}

/// A resource of the module that is an image or a sampler, and what has been declared for it so far.
#[derive(Clone, Copy)]
struct Original {
    resource: Resource,
    /// Its type in the module.
    ty: Type,
    first_image: Option<(Variant, Value)>,
    first_sampler: Option<(Variant, Value)>,
    /// Its first image without comparison.
    plain_image: Option<Variant>,
}

struct Handles {
    originals: Vec<Original>,
    /// For each variable's number, its position in `originals`. With thousands of textures, a hash map misses the cache.
    positions: SecondaryMap<Value, Option<u32>>,
    /// The declarations after an original's first image and its first sampler.
    further: FxHashMap<Variant, Value>,
    /// The sampler that an option adds, for images that are used without one.
    dummy: Option<Value>,
    /// The names of the first `named` resources of the interface. They are gathered only if a naming asks.
    names: TakenNames,
    named: usize,
}

pub(super) fn run(c: &mut Cursor<'_>, pairs: &Pairs) -> Result<()> {
    if !c.traits.contains(Traits::HANDLE) {
        return Ok(());
    }
    let mut handles = Handles {
        originals: Vec::with_capacity(c.interface.resources.len()),
        positions: SecondaryMap::new(),
        further: FxHashMap::default(),
        dummy: None,
        names: TakenNames::default(),
        named: 0,
    };
    let module = &*c.module;
    handles
        .positions
        .resize(c.interface.resources.iter().map(|own| own.variable.as_u32() as usize + 1).max().unwrap_or(0));
    c.interface.resources.retain(|resource| {
        let ty = module.pointee(resource.variable);
        let is_handle = module.types.traits(ty).contains(Traits::HANDLE);
        if is_handle {
            handles.add(*resource, ty);
        }
        !is_handle
    });
    c.interface.resources.reserve_exact(2 * handles.originals.len());
    // Sampling instructions get their declarations first. Fetches and queries then reuse those where they can.
    for pair in pairs.iter().filter(|pair| matches!(pair.purpose, Purpose::Sample | Purpose::Compare)) {
        if handles.knows(*pair) {
            handles.variables(c, *pair)?;
        }
    }
    let may_store_handles = c.traits.contains(Traits::HELD_REFERENCE);
    let concerns = |c: &Cursor<'_>, inst: Value| {
        c.op(inst).is_about_images() | (c.op(inst) == Op::Verbatim) | may_store_handles
            || c.types.has_handle(c.ty(inst))
    };
    c.rewrite_all_where(&concerns, |c, inst| c.in_place(inst, |c| handles.visit(c, inst)))?;
    if c.follows(Policies::UNUSED_RESOURCES) || handles.originals.iter().any(|own| own.resource.is_trimmed) {
        handles.declare_unused(c)?;
    }
    Ok(())
}

impl Handles {
    fn add(&mut self, resource: Resource, ty: Type) {
        self.positions[resource.variable] = Some(self.originals.len() as u32);
        self.originals.push(Original { resource, ty, first_image: None, first_sampler: None, plain_image: None });
    }

    fn knows(&self, pair: Pair) -> bool {
        self.positions[pair.image].is_some()
            && pair.sampler.is_none_or(|sampler| self.positions[sampler.variable].is_some())
    }

    fn position(&self, variable: Value) -> usize {
        self.positions[variable].expect("it is a resource") as usize
    }

    fn original(&self, variable: Value) -> &Original {
        &self.originals[self.position(variable)]
    }

    fn declared(&self, variant: Variant) -> Option<Value> {
        let original = self.original(variant.origin);
        let (first, variable) = if variant.is_sampler { original.first_sampler? } else { original.first_image? };
        if first == variant { Some(variable) } else { self.further.get(&variant).copied() }
    }

    /// Declares what `pair` needs. Gives the variant of the image, its variable, and the sampler's variable if that is
    /// declared apart.
    fn variables(&mut self, c: &mut Cursor<'_>, pair: Pair) -> Result<(Variant, Value, Option<Value>)> {
        let is_combined = self.original(pair.image).resource.kind == ResourceKind::CombinedSampler;
        let compares = pair.purpose == Purpose::Compare;
        let plain = Variant { origin: pair.image, is_sampler: false, sampler: None, compares: false };
        let separate = |origin: Value| Variant { origin, is_sampler: true, sampler: None, compares };
        let (image, sampler) = match c.target.profile.samplers {
            Samplers::Combined => (Variant { sampler: pair.sampler, compares, ..plain }, None),
            Samplers::AsDeclared if is_combined && pair.sampler.is_none() => (Variant { compares, ..plain }, None),
            Samplers::AsDeclared => {
                (plain, pair.sampler.map(|sampler| Variant { compares: false, ..separate(sampler.variable) }))
            }
            Samplers::Separate => {
                let own = (is_combined && pair.purpose != Purpose::Fetch).then_some(pair.image);
                (plain, pair.sampler.map(|sampler| sampler.variable).or(own).map(separate))
            }
        };
        let image = self.existing(image, pair.purpose).unwrap_or(image);
        Ok((image, self.declare(c, image)?, sampler.map(|sampler| self.declare(c, sampler)).transpose()?))
    }

    #[cold]
    fn declare_unused(&mut self, c: &mut Cursor<'_>) -> Result<()> {
        for position in 0..self.originals.len() {
            let Original { resource, ty, first_image, first_sampler, .. } = self.originals[position];
            let origin = resource.variable;
            let is_redirected = resource.kind == ResourceKind::SubpassInput && attachments::is_redirected(c, origin);
            // A combined image that is only fetched from leaves its sampler half unused.
            let has_unused_half = resource.kind == ResourceKind::CombinedSampler
                && c.target.profile.samplers == Samplers::Separate
                && c.follows(Policies::UNUSED_RESOURCES);
            if (first_image.is_some() && !has_unused_half)
                || first_sampler.is_some()
                || is_redirected
                || c.target.is_only_paired(&c.types, resource.kind, ty)
            {
                continue;
            }
            self.originals[position].resource.is_unused = !resource.is_trimmed;
            c.origin = c[origin].offset;
            match c.types.image(c.types.innermost(ty)) {
                Some(image) => {
                    let compares = image.depth && resource.kind == ResourceKind::CombinedSampler;
                    let purpose = match image.dim {
                        Dim::DimBuffer => Purpose::Fetch,
                        _ if compares => Purpose::Compare,
                        _ => Purpose::Sample,
                    };
                    self.variables(c, Pair { image: origin, sampler: None, purpose })?;
                }
                None => drop(self.declare(c, Variant { origin, is_sampler: true, sampler: None, compares: false })?),
            }
        }
        Ok(())
    }

    /// The sampler to pair with a fetch or a query. Neither needs one, so there is one only if a policy asks for it.
    #[cold]
    fn idle_sampler(&mut self, c: &mut Cursor<'_>, pair: Pair) -> Option<Sampler> {
        let Original { resource: image, ty, .. } = self.originals[self.positions[pair.image]? as usize];
        let is_wanted = match c.target.profile.samplers {
            Samplers::Combined => {
                c.follows(Policies::PAIRED_FETCHES) && c.target.is_only_paired(&c.types, image.kind, ty)
            }
            Samplers::AsDeclared => c.follows(Policies::DUMMY_SAMPLER) && image.kind == ResourceKind::Texture,
            Samplers::Separate => false,
        };
        if !is_wanted || pair.sampler.is_some() {
            return pair.sampler.filter(|_| is_wanted);
        }
        let variable = self.dummy.unwrap_or_else(|| {
            let (name, ty) = (c.add_name(DUMMY_SAMPLER), c.types.intern(TypeDef::Sampler));
            let binding = (c.target.profile.samplers == Samplers::AsDeclared).then_some(0);
            let attributes = Attributes { binding, ..Attributes::default() };
            let variable = c.new_global(name, StorageClass::UniformConstant, ty, attributes);
            let descriptor = binding.map(|binding| (0, binding));
            let resource = Resource { descriptor, ..Resource::new(variable, ResourceKind::Sampler) };
            self.add(resource, ty);
            self.dummy = Some(variable);
            variable
        });
        Some(Sampler { variable, element: None })
    }

    /// An existing declaration that can serve in place of `wanted`.
    fn existing(&self, wanted: Variant, purpose: Purpose) -> Option<Variant> {
        let whole_array =
            Variant { sampler: wanted.sampler.map(|sampler| Sampler { element: None, ..sampler }), ..wanted };
        let exact = [wanted, whole_array].into_iter().find(|&variant| self.declared(variant).is_some());
        exact.or_else(|| match purpose {
            Purpose::Fetch => self.original(wanted.origin).plain_image,
            Purpose::Query if wanted.sampler.is_none() => {
                self.original(wanted.origin).first_image.map(|(first, _)| first)
            }
            Purpose::Query => {
                Some(Variant { compares: !wanted.compares, ..wanted }).filter(|&other| self.declared(other).is_some())
            }
            Purpose::Sample | Purpose::Compare => None,
        })
    }

    fn declare(&mut self, c: &mut Cursor<'_>, variant: Variant) -> Result<Value> {
        if let Some(variable) = self.declared(variant) {
            return Ok(variable);
        }
        let position = self.position(variant.origin);
        let Original { mut resource, ty: declared, first_image, first_sampler, .. } = self.originals[position];
        let (mut name, mut attributes) = (c[variant.origin].name, c.declaration(variant.origin).attributes);
        let def = match c.types.image(c.types.innermost(declared)).filter(|_| !variant.is_sampler) {
            Some(image) => {
                let image = image_formats::as_given(c, &resource, image);
                let (dim, mut image) =
                    (image.dim, images::target_image(c, ImageType { depth: variant.compares, ..image }));
                resource.stand_in = match (dim, image.dim) {
                    (Dim::DimBuffer, Dim::Dim2D) => Some(StandIn::TexelRows),
                    (Dim::DimCube, Dim::Dim2D) if !image.storage => Some(StandIn::CubeFaces),
                    _ => resource.stand_in,
                };
                if c.is_read_only_view(variant.origin) && attributes.has(Qualifiers::NON_WRITABLE) {
                    image.storage = false;
                }
                let is_combined = match c.target.profile.samplers {
                    Samplers::Combined => !image.storage,
                    Samplers::AsDeclared => resource.kind == ResourceKind::CombinedSampler,
                    Samplers::Separate => false,
                };
                if is_combined && resource.kind == ResourceKind::Texture {
                    resource.kind = ResourceKind::CombinedSampler;
                }
                if is_combined { TypeDef::SampledImage(image) } else { TypeDef::Image(image) }
            }
            None => {
                if resource.kind == ResourceKind::CombinedSampler {
                    name = c.target.naming.sampler_half(c.module, name);
                }
                resource.kind = ResourceKind::Sampler;
                attributes.qualifiers.set(Qualifiers::COMPARISON, variant.compares);
                TypeDef::Sampler
            }
        };
        let element = c.types.intern(def);
        let mut ty = c.types.with_innermost(declared, element);
        if let Some(Sampler { variable, element: None }) = variant.sampler
            && c.types.is_array(self.original(variable).ty)
            && resource.stand_in != Some(StandIn::Handles)
        {
            let count = self.length(c, variable)?.checked_mul(self.length(c, variant.origin)?);
            ty = c.types.array(element, Length::Fixed(count.unwrap_or(u32::MAX)));
        }
        resource.is_further = if variant.is_sampler { first_sampler } else { first_image }.is_some();
        if let Some(Sampler { variable: sampler, .. }) = variant.sampler {
            let id = |variable| c.result_id(variable).filter(|_| Some(variable) != self.dummy).unwrap_or(0);
            let (pair, options, suffix) = (Some((id(variant.origin), id(sampler))), c.target.options, c[sampler].name);
            resource.result_ids.1 = Some(id(sampler)).filter(|&id| id != 0);
            resource.pair_binding = options.for_descriptor(&options.pair_bindings, pair);
            let mut claim = |module: &spvx_ir::Module, wish| {
                let resources = &c.interface.resources;
                for other in &resources[std::mem::replace(&mut self.named, resources.len())..] {
                    self.names.insert(module.text(module[other.variable].name).into());
                }
                self.names.claim(wish)
            };
            name = match options.pair_names.iter().rfind(|(own, _)| Some(*own) == pair) {
                Some((_, given)) => {
                    let text = claim(c.module, c.target.naming.legal(given));
                    c.add_name(&text)
                }
                None => c.target.naming.pair(c.module, [name, suffix], resource.is_further, &mut claim),
            };
        }
        let origin = std::mem::replace(&mut c.origin, c.module[variant.origin].offset);
        let class = c.declaration(variant.origin).class;
        resource.variable = c.new_global(name, class, ty, attributes);
        let precision = c[variant.origin].flags & Flags::RELAXED_PRECISION;
        c[resource.variable].flags = precision;
        c.origin = origin;
        resource.sampler = variant.sampler.map(|sampler| (sampler.variable, sampler.element));
        c.interface.resources.push(resource);
        let original = &mut self.originals[position];
        original.plain_image = original.plain_image.or((!variant.is_sampler && !variant.compares).then_some(variant));
        match if variant.is_sampler { &mut original.first_sampler } else { &mut original.first_image } {
            Some(_) => _ = self.further.insert(variant, resource.variable),
            first => *first = Some((variant, resource.variable)),
        }
        Ok(resource.variable)
    }

    fn length(&self, c: &Cursor<'_>, variable: Value) -> Result<u32> {
        match c.types.lengths(self.original(variable).ty).next() {
            None => Ok(1),
            Some(Length::Fixed(count)) => Ok(count),
            Some(_) => {
                Err(c.unsupported("arrays of images and of samplers can be combined only if their sizes are fixed"))
            }
        }
    }

    #[inline(never)]
    fn visit(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let op = c.op(inst);
        if op == Op::ImageTexelPointer || op.is_image_access() || op.is_image_query() {
            return self.use_of_image(c, inst);
        }
        if op.is_vendor_image_access() || op == Op::Verbatim {
            return self.vendor_access(c, inst);
        }
        if c.ty(inst).is_numeric() || !c.types.traits(c.ty(inst)).contains(Traits::HANDLE) {
            let stores_handle = op == Op::Store && c.types.traits(c.ty(c.arg(inst, 1))).contains(Traits::HANDLE);
            return if stores_handle { Err(c.not_a_resource()) } else { Ok(Step::Keep) };
        }
        if matches!(op, Op::AccessChain | Op::Load | Op::SampledImage | Op::Image) {
            Ok(Step::Remove)
        } else {
            Err(c.not_a_resource())
        }
    }

    fn use_of_image(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let (op, old) = (c.op(inst), c.arg(inst, 0));
        let mut pair = Pair::of(c, inst).unwrap_or(Pair {
            image: c.root(c.handle_sources(old).0),
            sampler: None,
            purpose: Purpose::Fetch,
        });
        if !op.samples() {
            pair.sampler = if c.target.options.policies.is_empty() { None } else { self.idle_sampler(c, pair) };
            if c.target.profile.samplers == Samplers::Separate {
                pair.purpose = Purpose::Fetch;
            }
        }
        if let Some(texel) = attachments::read(c, pair.image) {
            return Ok(Step::Replace(c.conform_texel(texel, c.ty(inst))));
        }
        let (handle, original) = self.rebuild(c, old, pair)?;
        images::lower(c, inst, handle, original)
    }

    fn vendor_access(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let is_fetch = matches!(c.op(inst), Op::FragmentMaskFetchAMD | Op::FragmentFetchAMD);
        for position in 0..c.args(inst).len() {
            let old = c.arg(inst, position);
            if c.types.has_handle(c.ty(old)) {
                let is_bare = matches!(c.types.get(c.ty(old)), TypeDef::Image(_));
                let pair = Pair::at(c, old, if is_bare { Purpose::Fetch } else { Purpose::Sample });
                let new = self.rebuild(c, old, pair)?.0;
                // Source cannot take the image out of a combined sampler, nor name a texel.
                let differs = c.is_pointer(old) || is_bare != matches!(c.types.get(c.ty(new)), TypeDef::Image(_));
                if c.op(inst) == Op::Verbatim && differs {
                    return Err(c.not_a_resource());
                }
                c.args_mut(inst)[position] = new;
            }
        }
        Ok(if is_fetch { images::fetch_fragment(c, inst) } else { Step::Keep })
    }

    /// The handle or the pointer that stands for `old`, and the image type that the module declared.
    fn rebuild(&mut self, c: &mut Cursor<'_>, old: Value, pair: Pair) -> Result<(Value, ImageType)> {
        let (image_pointer, sampler_pointer) = c.handle_sources(old);
        let original = c.types.image(c.types.pointee(c.ty(old)).unwrap_or(c.ty(old))).filter(|_| self.knows(pair));
        let Some(original) = original else { return Err(c.not_a_resource()) };
        let (variant, image, sampler) = self.variables(c, pair)?;
        let mut image_path = c.place(image_pointer).path;
        let mut sampler_path = c.place(sampler_pointer.unwrap_or(image_pointer)).path;
        if self.dummy.is_some() && self.dummy == pair.sampler.map(|sampler| sampler.variable) {
            sampler_path.clear();
        }
        if let Some(Sampler { variable, element: None }) = variant.sampler
            && c.types.is_array(self.original(variable).ty)
        {
            let row =
                sampler_path.first().filter(|_| pair.sampler.is_some()).map(|&index| c.convert(index, Scalar::I32));
            let mut index = row.unwrap_or_else(|| c.int(0));
            if let Some(&column) = image_path.first() {
                let column = c.convert(column, Scalar::I32);
                // A buffer of handles has no end, so there the samplers of one image lie side by side.
                let has_handles = self.original(pair.image).resource.stand_in == Some(StandIn::Handles);
                let (outer, inner, array) =
                    if has_handles { (column, index, variable) } else { (index, column, pair.image) };
                let start = c.binary(Op::IMul, outer, i64::from(self.length(c, array)?));
                index = c.binary(Op::IAdd, start, inner);
            }
            if image_path.iter().chain(&sampler_path).any(|&own| c.has(own, Flags::NON_UNIFORM))
                && !c.is_unplaced(index)
            {
                c[index].flags |= Flags::NON_UNIFORM;
            }
            image_path = [index][..].into();
        }
        let mut handle = c.chain(image, &image_path);
        if !c.is_pointer(old) {
            handle = c.load(handle);
        }
        if let Some(sampler) = sampler {
            let pointer = c.chain(sampler, &sampler_path);
            let sampler = c.load(pointer);
            let image = ImageType { depth: pair.purpose == Purpose::Compare, ..images::target_image(c, original) };
            if !matches!(c.types.get(c.ty(handle)), TypeDef::Image(_)) {
                return Err(c.unsupported("the target cannot give a combined image another sampler"));
            }
            let ty = c.types.intern(TypeDef::SampledImage(image));
            handle = c.emit(Op::SampledImage, ty, &[handle, sampler]);
            let diverges = image_path.iter().chain(&sampler_path).any(|&index| c.has(index, Flags::NON_UNIFORM));
            c[handle].flags.set(Flags::NON_UNIFORM, diverges);
        }
        // The format that an option gives decides which channels the image has.
        let given = image_formats::as_given(c, &self.original(pair.image).resource, original);
        Ok((handle, if given.channels() < original.channels() { given } else { original }))
    }
}
