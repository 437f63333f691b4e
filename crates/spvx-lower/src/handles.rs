//! Declares images and samplers as the target has them, and rebuilds each handle right where it is used.
//!
//! OpenGL gets one combined sampler for each pair. Direct3D gets a texture and a sampler for each combined one.
//! Comparison is part of a type on every target, so what is used both with and without it is declared twice.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use spirv::{Dim, StorageClass};
use spvx_analysis::samplers::{self, Pair, Pairs, Purpose, Sampler};
use spvx_ir::{
    Attributes, Flags, ImageType, Length, Op, Qualifiers, ResourceKind, Result, Scalar, Traits, Type, TypeDef, Value,
};

use crate::builder::{Builder, Step};
use crate::{Abilities, Api, Cross, Resource, attachments, cross, images};

pub(crate) fn find_pairs(b: &Builder<'_>) -> Pairs {
    if b.traits.contains(Traits::HANDLE) { samplers::pairs(b, &b.functions) } else { Pairs::default() }
}

/// Direct3D 9 combines images with samplers as OpenGL does.
fn conventions(b: &Builder<'_>) -> Api {
    if b.is_direct3d9() { Api::OpenGl } else { b.profile.api }
}

/// Whether the target declares this separate image or sampler only as part of a pair.
pub(crate) fn is_only_paired(b: &Builder<'_>, resource: &Resource) -> bool {
    conventions(b) == Api::OpenGl && (resource.kind == ResourceKind::Sampler || is_texture(b, resource))
}

/// A separate image that is no texel buffer.
fn is_texture(b: &Builder<'_>, resource: &Resource) -> bool {
    let image = b.types.image(b.types.innermost(b.pointee(resource.variable)));
    resource.kind == ResourceKind::Texture && image.is_some_and(|image| image.dim != Dim::DimBuffer)
}

/// One declaration of a variable of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    origin: Value,
    /// The sampler half of a combined image, or a separate sampler.
    is_sampler: bool,
    /// The separate sampler that is built in.
    sampler: Option<Sampler>,
    compares: bool,
}

/// The first variants of one variable: of its image, and of its image without comparison.
#[derive(Clone, Copy, Default)]
struct Firsts {
    image: Option<Variant>,
    plain_image: Option<Variant>,
    has_sampler: bool,
}

struct Handles {
    /// The resources of the module that are images or samplers, with their types as they were.
    originals: IndexMap<Value, (Resource, Type), FxBuildHasher>,
    variants: rustc_hash::FxHashMap<Variant, Value>,
    /// Parallel to `originals`.
    firsts: smallvec::SmallVec<[Firsts; 8]>,
    /// The sampler that an option adds, for images that are used without one.
    dummy: Option<Value>,
}

pub(crate) fn run(b: &mut Builder<'_>, pairs: &Pairs) -> Result<()> {
    if !b.traits.contains(Traits::HANDLE) {
        return Ok(());
    }
    let mut handles = Handles {
        originals: IndexMap::with_capacity_and_hasher(b.resources.len(), FxBuildHasher),
        variants: Default::default(),
        firsts: Default::default(),
        dummy: None,
    };
    let module = &*b.module;
    b.resources.retain(|resource| {
        let ty = module.pointee(resource.variable);
        let is_handle = module.types.traits(ty).contains(Traits::HANDLE);
        handles.originals.extend(is_handle.then_some((resource.variable, (*resource, ty))));
        !is_handle
    });
    handles.firsts.resize(handles.originals.len(), Firsts::default());
    handles.variants.reserve(2 * handles.originals.len());
    b.resources.reserve(2 * handles.originals.len());
    // Sampling decides what is declared. Fetches and queries then make do with that where they can.
    for pair in pairs.iter().filter(|pair| matches!(pair.purpose, Purpose::Sample | Purpose::Compare)) {
        if handles.knows(*pair) {
            handles.variables(b, *pair)?;
        }
    }
    let may_store_handles = b.traits.contains(Traits::HELD_REFERENCE);
    let concerns = |b: &Builder<'_>, inst: Value| {
        b.op(inst).is_about_images() | may_store_handles || b.types.has_handle(b.ty(inst))
    };
    b.rewrite_all_where(&concerns, |b, inst| b.in_place(inst, |b| handles.visit(b, inst)))?;
    if b.options.cross.contains(Cross::UNUSED_RESOURCES) {
        handles.declare_unused(b)?;
    }
    Ok(())
}

impl Handles {
    fn knows(&self, pair: Pair) -> bool {
        self.originals.contains_key(&pair.image)
            && pair.sampler.is_none_or(|sampler| self.originals.contains_key(&sampler.variable))
    }

    /// The declared image for a pair, and the declared sampler if it needs one that is apart.
    fn variables(&mut self, b: &mut Builder<'_>, pair: Pair) -> Result<(Variant, Value, Option<Value>)> {
        let is_combined = self.originals[&pair.image].0.kind == ResourceKind::CombinedSampler;
        let compares = pair.purpose == Purpose::Compare;
        let plain = Variant { origin: pair.image, is_sampler: false, sampler: None, compares: false };
        let separate = |origin: Value| Variant { origin, is_sampler: true, sampler: None, compares };
        let (image, sampler) = match conventions(b) {
            Api::OpenGl => (Variant { sampler: pair.sampler, compares, ..plain }, None),
            Api::Vulkan if is_combined && pair.sampler.is_none() => (Variant { compares, ..plain }, None),
            Api::Vulkan => {
                (plain, pair.sampler.map(|sampler| Variant { compares: false, ..separate(sampler.variable) }))
            }
            Api::Direct3D => {
                let own = (is_combined && pair.purpose != Purpose::Fetch).then_some(pair.image);
                (plain, pair.sampler.map(|sampler| sampler.variable).or(own).map(separate))
            }
        };
        let image = self.existing(image, pair.purpose).unwrap_or(image);
        Ok((image, self.declare(b, image)?, sampler.map(|sampler| self.declare(b, sampler)).transpose()?))
    }

    #[cold]
    fn declare_unused(&mut self, b: &mut Builder<'_>) -> Result<()> {
        for (origin, (resource, ty)) in self.originals.clone() {
            let is_redirected = resource.kind == ResourceKind::SubpassInput && attachments::is_redirected(b, origin);
            if self.firsts(origin).image.is_some()
                || self.firsts(origin).has_sampler
                || is_redirected
                || is_only_paired(b, &resource)
            {
                continue;
            }
            self.originals[&origin].0.is_unused = true;
            b.origin = b[origin].offset;
            match b.types.image(b.types.innermost(ty)) {
                Some(image) => {
                    let compares = image.depth && resource.kind == ResourceKind::CombinedSampler;
                    let purpose = if compares { Purpose::Compare } else { Purpose::Sample };
                    self.variables(b, Pair { image: origin, sampler: None, purpose })?;
                }
                None => drop(self.declare(b, Variant { origin, is_sampler: true, sampler: None, compares: false })?),
            }
        }
        Ok(())
    }

    /// The sampler that an option wants for a fetch or a query, which needs none.
    #[cold]
    fn idle_sampler(&mut self, b: &mut Builder<'_>, pair: Pair) -> Option<Sampler> {
        let (image, _) = self.originals.get(&pair.image)?;
        let is_wanted = match b.profile.api {
            Api::OpenGl => b.options.follows_cross() && is_texture(b, image),
            Api::Vulkan => b.options.cross.contains(Cross::DUMMY_SAMPLER) && image.kind == ResourceKind::Texture,
            Api::Direct3D => false,
        };
        if !is_wanted || pair.sampler.is_some() {
            return pair.sampler.filter(|_| is_wanted);
        }
        let variable = *self.dummy.get_or_insert_with(|| {
            let (name, ty) = (b.add_name(cross::names::DUMMY_SAMPLER), b.types.intern(TypeDef::Sampler));
            let binding = (b.profile.api == Api::Vulkan).then_some(0);
            let attributes = Attributes { binding, ..Attributes::default() };
            let variable = b.new_global(name, StorageClass::UniformConstant, ty, attributes);
            let descriptor = binding.map(|binding| (0, binding));
            let resource = Resource { descriptor, ..Resource::new(variable, ResourceKind::Sampler) };
            self.originals.insert(variable, (resource, ty));
            self.firsts.push(Firsts::default());
            variable
        });
        Some(Sampler { variable, element: None })
    }

    /// A declaration that already serves where `wanted` would.
    fn existing(&self, wanted: Variant, purpose: Purpose) -> Option<Variant> {
        let whole_array =
            Variant { sampler: wanted.sampler.map(|sampler| Sampler { element: None, ..sampler }), ..wanted };
        let exact = [wanted, whole_array].into_iter().find(|variant| self.variants.contains_key(variant));
        exact.or_else(|| match purpose {
            Purpose::Fetch => self.firsts(wanted.origin).plain_image,
            Purpose::Query if wanted.sampler.is_none() => self.firsts(wanted.origin).image,
            Purpose::Query => {
                Some(Variant { compares: !wanted.compares, ..wanted }).filter(|other| self.variants.contains_key(other))
            }
            Purpose::Sample | Purpose::Compare => None,
        })
    }

    fn firsts(&self, origin: Value) -> Firsts {
        self.originals.get_index_of(&origin).map_or_else(Firsts::default, |index| self.firsts[index])
    }

    fn declare(&mut self, b: &mut Builder<'_>, variant: Variant) -> Result<Value> {
        if let Some(&variable) = self.variants.get(&variant) {
            return Ok(variable);
        }
        let (index, _, &(mut resource, declared)) = self.originals.get_full(&variant.origin).expect("it is a resource");
        let (mut name, mut attributes) = (b[variant.origin].name, b.declaration(variant.origin).attributes);
        let def = match b.types.image(b.types.innermost(declared)).filter(|_| !variant.is_sampler) {
            Some(image) => {
                let mut image = target_image(b, ImageType { depth: variant.compares, ..image });
                if b.is_read_only_view(variant.origin) && attributes.has(Qualifiers::NON_WRITABLE) {
                    image.storage = false;
                }
                let is_combined = match conventions(b) {
                    Api::OpenGl => !image.storage,
                    Api::Vulkan => resource.kind == ResourceKind::CombinedSampler,
                    Api::Direct3D => false,
                };
                if is_combined && resource.kind == ResourceKind::Texture {
                    resource.kind = ResourceKind::CombinedSampler;
                }
                if is_combined { TypeDef::SampledImage(image) } else { TypeDef::Image(image) }
            }
            None => {
                if resource.kind == ResourceKind::CombinedSampler && b.options.follows_cross() {
                    name = cross::names::sampler_half(b, name);
                } else if resource.kind == ResourceKind::CombinedSampler {
                    let suffix = b.add_name("sampler");
                    name = b.join_names(name, suffix);
                }
                resource.kind = ResourceKind::Sampler;
                attributes.qualifiers.set(Qualifiers::COMPARISON, variant.compares);
                TypeDef::Sampler
            }
        };
        let element = b.types.intern(def);
        let mut ty = b.types.with_innermost(declared, element);
        if let Some(Sampler { variable, element: None }) = variant.sampler
            && b.types.is_array(self.originals[&variable].1)
        {
            let count = self.length(b, variable)?.checked_mul(self.length(b, variant.origin)?);
            ty = b.types.array(element, Length::Fixed(count.unwrap_or(u32::MAX)));
        }
        let firsts = &mut self.firsts[index];
        resource.is_further = if variant.is_sampler {
            std::mem::replace(&mut firsts.has_sampler, true)
        } else {
            firsts.plain_image = firsts.plain_image.or(Some(variant).filter(|variant| !variant.compares));
            *firsts.image.get_or_insert(variant) != variant
        };
        if let Some(suffix) = variant.sampler.map(|sampler| b[sampler.variable].name) {
            if b.options.follows_cross() {
                name = cross::names::pair(b, name, suffix);
            } else if resource.is_further {
                name = b.join_names(name, suffix);
            }
        }
        let origin = std::mem::replace(&mut b.origin, b.module[variant.origin].offset);
        resource.variable = b.new_global(name, StorageClass::UniformConstant, ty, attributes);
        let precision = b[variant.origin].flags & Flags::RELAXED_PRECISION;
        b[resource.variable].flags = precision;
        b.origin = origin;
        resource.sampler = variant.sampler.map(|sampler| (sampler.variable, sampler.element));
        b.resources.push(resource);
        self.variants.insert(variant, resource.variable);
        Ok(resource.variable)
    }

    fn length(&self, b: &Builder<'_>, variable: Value) -> Result<u32> {
        match b.types.lengths(self.originals[&variable].1).next() {
            None => Ok(1),
            Some(Length::Fixed(count)) => Ok(count),
            Some(_) => {
                Err(b.unsupported("arrays of images and of samplers can be combined only if their sizes are fixed"))
            }
        }
    }

    #[inline(never)]
    fn visit(&mut self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let op = b.op(inst);
        if op == Op::ImageTexelPointer || op.is_image_access() || op.is_image_query() {
            return self.use_of_image(b, inst);
        }
        if op.is_vendor_image_access() {
            return self.vendor_access(b, inst);
        }
        if b.ty(inst).is_numeric() || !b.types.traits(b.ty(inst)).contains(Traits::HANDLE) {
            let stores_handle = op == Op::Store && b.types.traits(b.ty(b.arg(inst, 1))).contains(Traits::HANDLE);
            return if stores_handle { Err(not_a_resource(b)) } else { Ok(Step::Keep) };
        }
        if matches!(op, Op::AccessChain | Op::Load | Op::SampledImage | Op::Image) {
            Ok(Step::Remove)
        } else {
            Err(not_a_resource(b))
        }
    }

    fn use_of_image(&mut self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let (op, old) = (b.op(inst), b.arg(inst, 0));
        let mut pair = Pair::of(b, inst).unwrap_or(Pair {
            image: b.root(b.handle_sources(old).0),
            sampler: None,
            purpose: Purpose::Fetch,
        });
        if !op.samples() {
            pair.sampler = if b.options.cross.is_empty() { None } else { self.idle_sampler(b, pair) };
            if conventions(b) == Api::Direct3D {
                pair.purpose = Purpose::Fetch;
            }
        }
        if let Some(texel) = attachments::read(b, pair.image) {
            return Ok(Step::Replace(images::conform(b, texel, b.ty(inst))));
        }
        let (handle, original) = self.rebuild(b, old, pair)?;
        images::lower(b, inst, handle, original)
    }

    fn vendor_access(&mut self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let is_fetch = matches!(b.op(inst), Op::FragmentMaskFetchAMD | Op::FragmentFetchAMD);
        for position in 0..b.args(inst).len() {
            let old = b.arg(inst, position);
            if b.types.image(b.ty(old)).is_some() {
                let pair = Pair::at(b, old, if is_fetch { Purpose::Fetch } else { Purpose::Sample });
                b.args_mut(inst)[position] = self.rebuild(b, old, pair)?.0;
            }
        }
        Ok(if is_fetch { images::fetch_fragment(b, inst) } else { Step::Keep })
    }

    /// The handle or the pointer that stands for `old`, and the image type that the module declared.
    fn rebuild(&mut self, b: &mut Builder<'_>, old: Value, pair: Pair) -> Result<(Value, ImageType)> {
        let (image_pointer, sampler_pointer) = b.handle_sources(old);
        let original = b.types.image(b.types.pointee(b.ty(old)).unwrap_or(b.ty(old))).filter(|_| self.knows(pair));
        let Some(original) = original else { return Err(not_a_resource(b)) };
        let (variant, image, sampler) = self.variables(b, pair)?;
        let mut image_path = b.place(image_pointer).path;
        let mut sampler_path = b.place(sampler_pointer.unwrap_or(image_pointer)).path;
        if self.dummy.is_some() && self.dummy == pair.sampler.map(|sampler| sampler.variable) {
            sampler_path.clear();
        }
        if let Some(Sampler { variable, element: None }) = variant.sampler
            && b.types.is_array(self.originals[&variable].1)
        {
            let row =
                sampler_path.first().filter(|_| pair.sampler.is_some()).map(|&index| b.convert(index, Scalar::I32));
            let mut index = row.unwrap_or_else(|| b.int(0));
            if let Some(&column) = image_path.first() {
                let (start, column) =
                    (b.binary(Op::IMul, index, i64::from(self.length(b, pair.image)?)), b.convert(column, Scalar::I32));
                index = b.binary(Op::IAdd, start, column);
            }
            image_path = [index][..].into();
        }
        let mut handle = b.chain(image, &image_path);
        if !b.is_pointer(old) {
            handle = b.load(handle);
        }
        if let Some(sampler) = sampler {
            let pointer = b.chain(sampler, &sampler_path);
            let sampler = b.load(pointer);
            let image = ImageType { depth: pair.purpose == Purpose::Compare, ..target_image(b, original) };
            if !matches!(b.types.get(b.ty(handle)), TypeDef::Image(_)) {
                return Err(b.unsupported("the target cannot give a combined image another sampler"));
            }
            let ty = b.types.intern(TypeDef::SampledImage(image));
            handle = b.emit(Op::SampledImage, ty, &[handle, sampler]);
            let diverges = image_path.iter().chain(&sampler_path).any(|&index| b.has(index, Flags::NON_UNIFORM));
            b[handle].flags.set(Flags::NON_UNIFORM, diverges);
        }
        Ok((handle, original))
    }
}

pub(crate) fn not_a_resource(b: &Builder<'_>) -> spvx_ir::Error {
    b.unsupported("an image or a sampler must come straight from a resource variable")
        .with_help("`spirv-opt --legalize-hlsl` removes copies of them")
}

/// The kind of image that stands for `image` on the target.
pub(crate) fn target_image(b: &Builder<'_>, image: ImageType) -> ImageType {
    let texel = match image.texel.bits() {
        32 | 64 => image.texel,
        _ if image.texel.is_float() => Scalar::F32,
        _ => Scalar::int(32, image.texel.is_signed()),
    };
    let image = ImageType { texel, ..image };
    match image.dim {
        Dim::DimSubpassData if b.profile.api != Api::Vulkan => {
            // With several views, each reads its own layer of the attachment.
            let arrayed = b.options.view_count.is_some() || b.binary.declares(spirv::Capability::MultiView);
            ImageType { dim: Dim::Dim2D, storage: false, arrayed, ..image }
        }
        Dim::Dim1D if !b.can(Abilities::IMAGES_1D) => ImageType { dim: Dim::Dim2D, ..image },
        Dim::DimCube if image.storage && b.profile.api == Api::Direct3D => {
            ImageType { dim: Dim::Dim2D, arrayed: true, ..image }
        }
        _ => image,
    }
}
