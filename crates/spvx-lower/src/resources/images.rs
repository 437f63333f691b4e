//! Gives the operands and the result of an image instruction exactly the types and lanes that the target wants.

use spirv::{BuiltIn, Dim, ImageFormat};
use spvx_ir::{Flags, ImageAccess, ImageType, Op, Result, Scalar, Type, Value};

use super::{cube_faces, integer_sampling, sampling, texel_rows};
use crate::interface::Supplied;
use crate::rewrite::{Cursor, Step, supplied};
use crate::target::{Capabilities, ImageCalls, SPARSE_KINDS};

/// Rewrites the image instruction `inst`. `handle` is its new first operand, and `image` is the type that the module
/// declared.
pub(crate) fn lower(c: &mut Cursor<'_>, inst: Value, handle: Value, image: ImageType) -> Result<Step> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    if image.texel == Scalar::F64 {
        return Err(c.unsupported("no target has images of doubles"));
    }
    let declared = c.types.image(c.types.pointee(c.ty(handle)).unwrap_or(c.ty(handle)));
    let (storage, format) = declared.map_or((false, image.format), |declared| (declared.storage, declared.format));
    let target = ImageType { storage, format, ..target_image(c, image) };
    let this = Lowering { image, target };
    let result = match op {
        Op::ImageTexelPointer if image.dim == Dim::DimBuffer && target.dim != image.dim => {
            return Err(c.unsupported("the target lacks storage images"));
        }
        Op::ImageTexelPointer if !storage => {
            return Err(c.unsupported("the target has this image as a texture, which takes no atomics"));
        }
        Op::ImageTexelPointer => {
            let coordinate = this.coordinate(c, c.arg(inst, 1), Scalar::I32);
            let sample = c.convert(c.arg(inst, 2), Scalar::I32);
            return Ok(Step::Replace(c.emit(op, ty, &[handle, coordinate, sample])));
        }
        Op::ImageQueryLod if this.has_flat_cubes() => {
            c.refuse_value("the target lacks cube arrays", Type::FLOAT.with_lanes(2))
        }
        Op::ImageQueryLod => {
            let coordinate = this.spatial(c, c.arg(inst, 1), Scalar::F32);
            c.emit(op, Type::FLOAT.with_lanes(2), &[handle, coordinate])
        }
        Op::ImageQueryLevels | Op::ImageQuerySamples => count(c, op, handle)?,
        Op::ImageQuerySize | Op::ImageQuerySizeLod => this.size(c, inst, handle)?,
        _ if this.has_flat_cubes() => {
            let (op, access) = cube_faces::flatten(c, op, ImageAccess { image: handle, ..ImageAccess::of(c, inst) });
            Lowering { image: target, target }.access(c, inst, op, access)?
        }
        _ => this.access(c, inst, op, ImageAccess { image: handle, ..ImageAccess::of(c, inst) })?,
    };
    if ty == Type::VOID {
        return Ok(Step::Remove);
    }
    Ok(Step::Replace(if ty.is_numeric() { c.conform_texel(result, ty) } else { result }))
}

/// Rewrites one of AMD's fetches from a compressed multisampled image. Its handle has been rebuilt already.
pub(crate) fn fetch_fragment(c: &mut Cursor<'_>, inst: Value) -> Step {
    let Some(image) = c.types.image(c.ty(c.arg(inst, 0))) else { return Step::Keep };
    c.args_mut(inst)[1] = Lowering { image, target: image }.coordinate(c, c.arg(inst, 1), Scalar::I32);
    if c.op(inst) == Op::FragmentFetchAMD {
        c.args_mut(inst)[2] = c.with_sign(c.arg(inst, 2), false);
    }
    let native =
        c.reissue(inst, if c.op(inst) == Op::FragmentFetchAMD { Type::vector(image.texel, 4) } else { Type::UINT });
    Step::Replace(c.conform_texel(native, c.ty(inst)))
}

/// The number of levels or of samples. Where the target cannot ask for it, the host supplies it.
fn count(c: &mut Cursor<'_>, op: Op, handle: Value) -> Result<Value> {
    let (needed, what, suffix) = match op {
        Op::ImageQueryLevels if sampling::has_one_level(c, handle) => return Ok(c.int(1)),
        Op::ImageQueryLevels => (Capabilities::LEVEL_COUNTS, Supplied::LevelCount, "levels"),
        _ => (Capabilities::SAMPLE_COUNTS, Supplied::SampleCount, "samples"),
    };
    if c.can(needed) || !c.target.reads_manifest() {
        return Ok(c.emit(op, Type::INT, &[handle]));
    }
    supplied::about(c, c.handle_sources(handle).0, what, suffix, Type::INT)
}

pub(super) struct Lowering {
    image: ImageType,
    pub target: ImageType,
}

impl Lowering {
    fn has_flat_cubes(&self) -> bool {
        self.image.dim == Dim::DimCube && self.target.dim == Dim::Dim2D && !self.image.storage
    }

    fn has_texel_rows(&self) -> bool {
        self.image.dim == Dim::DimBuffer && self.target.dim == Dim::Dim2D
    }

    fn gains_y(&self) -> bool {
        self.image.dim == Dim::Dim1D && self.target.dim == Dim::Dim2D
    }

    /// Converts an operand with one lane for each spatial dimension, such as an offset or a gradient, to the target's
    /// lanes and to `scalar`.
    fn spatial(&self, c: &mut Cursor<'_>, value: Value, scalar: Scalar) -> Value {
        let (value, lanes) = (c.resize(value, self.image.spatial_lanes()), self.target.spatial_lanes());
        let value = c.convert(value, scalar);
        c.resize(value, lanes)
    }

    fn coordinate(&self, c: &mut Cursor<'_>, value: Value, scalar: Scalar) -> Value {
        let value = c.resize(value, self.image.coordinate_lanes());
        if self.target.storage && c.target.image_calls() != ImageCalls::Functions && c.ty(value).scalar() == Scalar::U32
        {
            return value;
        }
        let value = c.convert(value, scalar);
        if !self.gains_y() {
            return value;
        }
        let mut lanes = c.lanes(value);
        lanes.insert(1, if scalar.is_float() { c.operand(Type::FLOAT, 0.5) } else { c.int(0) });
        c.vector(&lanes)
    }

    fn size(&self, c: &mut Cursor<'_>, inst: Value, handle: Value) -> Result<Value> {
        if self.has_texel_rows() {
            return supplied::about(c, c.handle_sources(handle).0, Supplied::BufferSize, "size", Type::INT);
        }
        let ty = Type::INT.with_lanes(self.target.size_lanes());
        let size = if !c.can(Capabilities::TEXEL_FETCH) {
            let size = self.supplied_size(c, handle, c.args(inst).get(1).copied())?;
            let size = c.resize(size, ty.lanes());
            c.convert(size, Scalar::I32)
        } else if self.target.has_levels() {
            let level = c.args(inst).get(1).copied().unwrap_or_else(|| c.int(0));
            let level = c.convert(level, Scalar::I32);
            c.emit(Op::ImageQuerySizeLod, ty, &[handle, level])
        } else {
            let size =
                c.emit(Op::ImageQuerySize, ty.with_sign(c.target.image_calls() == ImageCalls::Functions), &[handle]);
            c.with_sign(size, true)
        };
        if self.image.dim == self.target.dim {
            return Ok(size);
        }
        let mut lanes = c.lanes(size);
        match self.image.dim {
            Dim::Dim1D => drop(lanes.remove(1)),
            Dim::DimCube => lanes[2] = c.binary(Op::SDiv, lanes[2], 6),
            _ => {}
        }
        Ok(c.vector(&lanes))
    }

    /// The size of a level, as floats, from a uniform that the host sets to the size of level 0.
    pub(super) fn supplied_size(&self, c: &mut Cursor<'_>, handle: Value, level: Option<Value>) -> Result<Value> {
        let pointer = c.handle_sources(handle).0;
        if c.op(pointer) != Op::Global || self.target.arrayed {
            let message = "the target cannot tell the size of a layered image, or of one in an array";
            return Ok(c.refuse_value(message, Type::FLOAT.with_lanes(self.target.size_lanes())));
        }
        let size = supplied::about(c, pointer, Supplied::ImageSize, "size", Type::FLOAT.with_lanes(4))?;
        let size = c.resize(size, self.target.size_lanes());
        let Some(level) = level.filter(|&level| c.bits(level) != Some(0)) else { return Ok(size) };
        let (one, level) = (c.int(1), c.convert(level, Scalar::I32));
        // No image has more than 16 further levels. The clamp shows `integer_ranges` that the divisor stays small.
        let level = if c.bits(level).is_some() { level } else { c.binary(Op::SMin, level, 16) };
        let divisor = c.binary(Op::ShiftLeftLogical, one, level);
        let divisor = c.convert(divisor, Scalar::F32);
        // Half a texel more keeps an inexact division from landing below a whole number.
        let (raised, divisors) = (c.binary(Op::FAdd, size, 0.5), c.splat(divisor, self.target.size_lanes()));
        let scaled = c.binary(Op::FDiv, raised, divisors);
        let whole = c.unary(Op::Floor, scaled);
        Ok(c.binary(Op::FMax, whole, 1.0))
    }

    /// Turns a fetch into a sample at the texel's centre.
    fn aim_at_texel(&self, c: &mut Cursor<'_>, access: &mut ImageAccess) -> Result<()> {
        let (size, texel) =
            (self.supplied_size(c, access.image, access.level)?, c.convert(access.coordinate, Scalar::F32));
        let centre = c.binary(Op::FAdd, texel, 0.5);
        access.coordinate = c.binary(Op::FDiv, centre, size);
        access.level = access.level.map(|level| c.convert(level, Scalar::F32));
        Ok(())
    }

    /// Emits `op` with the operands in `access`, for the image instruction `inst`.
    pub(super) fn access(&self, c: &mut Cursor<'_>, inst: Value, mut op: Op, mut access: ImageAccess) -> Result<Value> {
        let (compares, has_one_level) = (access.reference.is_some(), sampling::has_one_level(c, access.image));
        let scalar = if op.samples() { Scalar::F32 } else { Scalar::I32 };
        for (operand, scalar) in [
            (&mut access.reference, Scalar::F32),
            (&mut access.bias, Scalar::F32),
            (&mut access.min_level, Scalar::F32),
            (&mut access.level, scalar),
            (&mut access.sample, Scalar::I32),
            (&mut access.component, Scalar::I32),
            (&mut access.texel, self.target.texel),
        ] {
            *operand = operand.map(|value| c.convert(value, scalar));
        }
        for (operand, scalar) in [
            (&mut access.gradient_x, Scalar::F32),
            (&mut access.gradient_y, Scalar::F32),
            (&mut access.offset, Scalar::I32),
        ] {
            *operand = operand.map(|value| self.spatial(c, value, scalar));
        }
        if std::mem::take(&mut access.projective) {
            let whole = c.convert(access.coordinate, Scalar::F32);
            let lanes = self.image.coordinate_lanes();
            let (coordinate, divisor) = (c.resize(whole, lanes), c.extract(whole, lanes));
            let divisors = c.splat(divisor, lanes);
            access.coordinate = c.binary(Op::FDiv, coordinate, divisors);
            access.reference = access.reference.map(|reference| c.binary(Op::FDiv, reference, divisor));
        }
        access.coordinate = self.coordinate(c, access.coordinate, scalar);
        if self.has_texel_rows() {
            access.coordinate = texel_rows::position(c, access.image, access.coordinate);
        }
        if op == Op::ImageRead
            && !self.target.storage
            && self.image.dim != Dim::DimSubpassData
            && c.target.image_calls() == ImageCalls::Functions
        {
            op = Op::ImageFetch;
        }
        if op == Op::ImageGather && self.lacks_gather(c, &access) {
            return self.gather_by_samples(c, inst, access);
        }
        if op.samples() && access.offset.is_some() {
            self.fold_offset(c, op, &mut access)?;
        }
        if has_one_level && op.samples() && op != Op::ImageGather && self.target.has_levels() {
            op = sampling::at_only_level(c, &mut access);
        }
        if self.image.dim == Dim::DimSubpassData && self.target.dim != Dim::DimSubpassData {
            let position = c.builtin_input(BuiltIn::FragCoord, Type::FLOAT.with_lanes(4));
            let position = c.resize(position, 2);
            (op, access.coordinate) = (Op::ImageFetch, c.convert(position, Scalar::I32));
            if self.target.arrayed {
                let view = c.builtin_input(BuiltIn::ViewIndex, Type::INT);
                access.coordinate = c.vector(&[access.coordinate, view]);
            }
        }
        let is_integer =
            !self.target.texel.is_float() && matches!(op, Op::ImageSampleImplicit | Op::ImageSampleExplicit);
        if is_integer
            && c.target.image_calls() == ImageCalls::Methods
            && !c.can(Capabilities::INTEGER_SAMPLING)
            && !access.sparse
        {
            return integer_sampling::sample(c, op, access, self.target);
        }
        if !op.samples() {
            self.address_texel(c, &mut access)?;
            if op == Op::ImageFetch && !c.can(Capabilities::TEXEL_FETCH) && self.target.has_levels() {
                self.aim_at_texel(c, &mut access)?;
                op = if has_one_level { sampling::at_only_level(c, &mut access) } else { Op::ImageSampleExplicit };
            }
        } else if access.reference.is_some() && op != Op::ImageGather && c.target.image_calls() == ImageCalls::Functions
        {
            if op == Op::ImageSampleImplicit
                && self.target.arrayed
                && access.offset.is_some()
                && !c.can(Capabilities::SHADOW_ARRAY_OFFSETS)
            {
                let position = c.resize(access.coordinate, self.target.spatial_lanes());
                sampling::take_gradients(c, &mut access, position);
                op = Op::ImageSampleExplicit;
            }
            self.pack_reference(c, &mut access);
        }
        if access.reference.is_some() && op != Op::ImageGather && c.target.image_calls() == ImageCalls::Methods {
            drop_comparison_level(c, &mut access);
        }
        if c.target.image_calls() == ImageCalls::Model3 {
            self.pack_modifier(c, &mut access);
        }
        let channels = if self.target.storage && c.target.image_calls() != ImageCalls::Functions {
            self.target.channels()
        } else {
            4
        };
        // A format that has been widened must not show its further channels.
        let is_widened = self.image.channels() < self.target.channels();
        let own_channels = |c: &mut Cursor<'_>, texel: Value| match is_widened {
            true => {
                let own = c.resize(texel, self.image.channels());
                c.fill_channels(own, 4)
            }
            false => texel,
        };
        access.texel = access.texel.map(|texel| own_channels(c, texel)).map(|texel| c.resize(texel, channels));
        let ty = match op {
            Op::ImageWrite => Type::VOID,
            Op::ImageSampleImplicit | Op::ImageSampleExplicit if compares => Type::FLOAT,
            _ => Type::vector(self.target.texel, channels),
        };
        if std::mem::take(&mut access.sparse) {
            return Ok(with_residency(c, op, access, ty, c.ty(inst)));
        }
        let flags = c[inst].flags & (Flags::VOLATILE | Flags::RELAXED_PRECISION);
        let emit = |c: &mut Cursor<'_>, access: ImageAccess| {
            let (args, present) = access.encode();
            let value = c.emit_with(op, ty, &args, &[present]);
            c[value].flags = flags;
            value
        };
        let Some(offsets) = access.offsets.take() else {
            let texel = emit(c, access);
            return Ok(if ty == Type::VOID { texel } else { own_channels(c, texel) });
        };
        // Each of four offsets picks the texel at the base of its own footprint, which a gather puts last.
        let texels = [0, 1, 2, 3].map(|index| {
            let offset = c.extract(offsets, index);
            let offset = Some(self.spatial(c, offset, Scalar::I32));
            let footprint = emit(c, ImageAccess { offset, ..access });
            c.extract(footprint, 3)
        });
        Ok(c.vector(&texels))
    }

    fn address_texel(&self, c: &mut Cursor<'_>, access: &mut ImageAccess) -> Result<()> {
        if let Some(offset) = access.offset.take() {
            let offset = c.resize(offset, self.target.coordinate_lanes());
            access.coordinate = c.binary(Op::IAdd, access.coordinate, offset);
        }
        if !self.target.has_levels() {
            if access.level.take().is_some_and(|level| self.target.storage && c.bits(level) != Some(0)) {
                return Err(c.unsupported("the target cannot choose the level of a storage image"));
            }
            return Ok(());
        }
        let level = access.level.take().unwrap_or_else(|| c.int(0));
        match c.target.image_calls() {
            _ if self.target.dim == Dim::DimCube => {
                return Err(c.unsupported("texels cannot be fetched from a cube image"));
            }
            ImageCalls::Methods => access.coordinate = c.vector(&[access.coordinate, level]),
            _ => access.level = Some(level),
        }
        Ok(())
    }

    /// Shader model 3 takes a reference in Z, and a level or a bias in W. A comparison with neither has to be a
    /// projective sample, so it gets 1 in W.
    fn pack_modifier(&self, c: &mut Cursor<'_>, access: &mut ImageAccess) {
        let Some(w) = access.level.or(access.bias).or_else(|| access.reference.map(|_| c.operand(Type::FLOAT, 1.0)))
        else {
            return;
        };
        let position = c.resize(access.coordinate, if access.reference.is_some() { 2 } else { 3 });
        let w = c.convert(w, c.ty(position).scalar());
        let parts: spvx_ir::Path = [position].into_iter().chain(access.reference).chain([w]).collect();
        access.coordinate = c.vector(&parts);
    }

    /// GLSL takes the reference as the last lane of the coordinate, and never as one of the first two.
    fn pack_reference(&self, c: &mut Cursor<'_>, access: &mut ImageAccess) {
        let lanes = self.target.coordinate_lanes();
        if let Some(reference) = access.reference.take_if(|_| lanes < 4) {
            let coordinate = c.resize(access.coordinate, lanes.max(2));
            access.coordinate = c.vector(&[coordinate, reference]);
        }
        // Layered 2D and cube shadow samplers have no `textureLod` without an extension. Gradients of zero choose level
        // 0 too.
        if lanes == 3 && access.level.take_if(|level| c.bits(*level) == Some(0)).is_some() {
            let zero = Some(c.zero(Type::FLOAT.with_lanes(self.target.spatial_lanes())));
            (access.gradient_x, access.gradient_y) = (zero, zero);
        }
    }
}

/// Before shader model 6.7 a comparison is made only at level 0 or at the implicit level, and before 6.8 with no gradients
/// and no bias. That is exact for a depth image of one level, as most are.
fn drop_comparison_level(c: &mut Cursor<'_>, access: &mut ImageAccess) {
    let lacks_level =
        access.level.is_some_and(|level| c.bits(level) != Some(0)) && !c.can(Capabilities::COMPARISON_LEVELS);
    let lacks_gradients = access.gradient_x.or(access.bias).is_some() && !c.can(Capabilities::COMPARISON_GRADIENTS);
    if lacks_level || lacks_gradients {
        let message = "the target cannot choose the level of this comparison, which matters if the image has several";
        c.approximate("comparison-level", message, None);
        if access.bias.take().is_none() {
            (access.level, access.gradient_x, access.gradient_y, access.min_level) =
                (Some(c.operand(Type::FLOAT, 0.0)), None, None, None);
        }
    }
}

/// Emits a sparse access. Gives a value of the type `result`, which is a struct of the residency code and the texel.
fn with_residency(c: &mut Cursor<'_>, op: Op, access: ImageAccess, texel: Type, result: Type) -> Value {
    let variable = c.temporary(texel);
    let (args, present) = ImageAccess { texel: Some(variable), ..access }.encode();
    let kind = SPARSE_KINDS.iter().position(|&kind| kind == op).unwrap_or(0);
    let (code, texel) = (
        c.emit_with(
            Op::ImageSparse,
            Type::INT.with_sign(c.target.image_calls() == ImageCalls::Functions),
            &args,
            &[present, kind as u32],
        ),
        c.load(variable),
    );
    let parts = [(0, code), (1, texel)].map(|(index, part)| c.conform_texel(part, c.types.members(result)[index].ty));
    c.emit(Op::CompositeConstruct, result, &parts)
}

/// The kind of image that stands for `image` on the target.
pub(super) fn target_image(c: &Cursor<'_>, image: ImageType) -> ImageType {
    let texel = match image.texel.bits() {
        32 | 64 => image.texel,
        _ if image.texel.is_float() => Scalar::F32,
        _ => Scalar::int(32, image.texel.is_signed()),
    };
    let has_stand_ins = c.can(Capabilities::TEXEL_FETCH) && c.target.reads_manifest();
    let keeps_format = !image.storage
        || c.can(Capabilities::EXTENDED_FORMATS)
        || !c.can(Capabilities::STORAGE_IMAGES)
        || !has_stand_ins;
    let image = ImageType {
        texel,
        format: if keeps_format { image.format } else { with_four_channels(image.format) },
        ..image
    };
    match image.dim {
        Dim::DimSubpassData if !c.can(Capabilities::SUBPASS_INPUTS) => {
            // With several views, each reads its own layer of the attachment.
            let arrayed = c.target.options.view_count.is_some() || c.binary.declares(spirv::Capability::MultiView);
            ImageType { dim: Dim::Dim2D, storage: false, arrayed, ..image }
        }
        Dim::Dim1D if !c.can(Capabilities::IMAGES_1D) => ImageType { dim: Dim::Dim2D, ..image },
        Dim::DimBuffer
            if has_stand_ins
                && !c.can(Capabilities::BUFFER_IMAGES)
                && !(image.storage && c.can(Capabilities::STORAGE_IMAGES)) =>
        {
            ImageType { dim: Dim::Dim2D, ..image }
        }
        Dim::DimCube if has_stand_ins && image.arrayed && !image.storage && !c.can(Capabilities::CUBE_ARRAYS) => {
            ImageType { dim: Dim::Dim2D, ..image }
        }
        Dim::DimCube if image.storage && !c.can(Capabilities::STORAGE_CUBES) => {
            ImageType { dim: Dim::Dim2D, arrayed: true, ..image }
        }
        _ => image,
    }
}

/// The format of OpenGL ES that has the same channels as `format`, and more. It is `format` itself if there is none.
fn with_four_channels(format: ImageFormat) -> ImageFormat {
    use ImageFormat::*;
    match format {
        Rg32f => Rgba32f,
        R16f | Rg16f => Rgba16f,
        R8 | Rg8 => Rgba8,
        R8Snorm | Rg8Snorm => Rgba8Snorm,
        Rg32i => Rgba32i,
        R16i | Rg16i => Rgba16i,
        R8i | Rg8i => Rgba8i,
        Rg32ui => Rgba32ui,
        R16ui | Rg16ui => Rgba16ui,
        R8ui | Rg8ui => Rgba8ui,
        other => other,
    }
}
