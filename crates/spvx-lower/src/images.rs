//! Gives the operands and the result of an image instruction exactly the types and lanes that the target wants.

use spirv::{BuiltIn, Dim};
use spvx_ir::{Flags, ImageAccess, ImageType, Op, Result, Scalar, Type, Value};

use crate::builder::{Builder, Step};
use crate::handles::target_image;
use crate::{Abilities, Api, integer_sampling};

/// What the second literal of `ImageSparse` stands for.
pub const SPARSE_KINDS: [Op; 5] =
    [Op::ImageSampleImplicit, Op::ImageSampleExplicit, Op::ImageGather, Op::ImageFetch, Op::ImageRead];

/// `handle` is the new first operand of `inst`, and `image` what the module declared.
pub(crate) fn lower(b: &mut Builder<'_>, inst: Value, handle: Value, image: ImageType) -> Result<Step> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    if image.texel == Scalar::F64 {
        return Err(b.unsupported("no target has images of doubles"));
    }
    let declared = b.types.image(b.types.pointee(b.ty(handle)).unwrap_or(b.ty(handle)));
    let target = ImageType { storage: declared.is_some_and(|declared| declared.storage), ..target_image(b, image) };
    let this = Lowering { image, target };
    let result = match op {
        Op::ImageTexelPointer => {
            let coordinate = this.coordinate(b, b.arg(inst, 1), Scalar::I32);
            let sample = b.convert(b.arg(inst, 2), Scalar::I32);
            return Ok(Step::Replace(b.emit(op, ty, &[handle, coordinate, sample])));
        }
        Op::ImageQueryLod => {
            let coordinate = this.spatial(b, b.arg(inst, 1), Scalar::F32);
            b.emit(op, Type::FLOAT.with_lanes(2), &[handle, coordinate])
        }
        Op::ImageQueryLevels | Op::ImageQuerySamples => b.emit(op, Type::INT, &[handle]),
        Op::ImageQuerySize | Op::ImageQuerySizeLod => this.size(b, inst, handle)?,
        _ => this.access(b, inst, ImageAccess { image: handle, ..ImageAccess::of(b, inst) })?,
    };
    if ty == Type::VOID {
        return Ok(Step::Remove);
    }
    Ok(Step::Replace(if ty.is_numeric() { conform(b, result, ty) } else { result }))
}

/// A texel, or the answer to a query, in the type that the module asks for.
pub(crate) fn conform(b: &mut Builder<'_>, result: Value, ty: Type) -> Value {
    let result = fill_channels(b, result, ty.lanes());
    b.convert(result, ty.scalar())
}

/// AMD's fetches from a compressed multisampled image, whose handle is rebuilt already.
pub(crate) fn fetch_fragment(b: &mut Builder<'_>, inst: Value) -> Step {
    let Some(image) = b.types.image(b.ty(b.arg(inst, 0))) else { return Step::Keep };
    b.args_mut(inst)[1] = Lowering { image, target: image }.coordinate(b, b.arg(inst, 1), Scalar::I32);
    if b.op(inst) == Op::FragmentFetchAMD {
        b.args_mut(inst)[2] = b.with_sign(b.arg(inst, 2), false);
    }
    let native =
        b.reissue(inst, if b.op(inst) == Op::FragmentFetchAMD { Type::vector(image.texel, 4) } else { Type::UINT });
    Step::Replace(conform(b, native, b.ty(inst)))
}

/// Missing channels read as 0, and alpha as 1.
fn fill_channels(b: &mut Builder<'_>, texel: Value, lanes: u32) -> Value {
    let ty = b.ty(texel);
    if lanes < 4 || ty.lanes() == 4 {
        return b.resize(texel, lanes);
    }
    let alpha = if ty.is_float() { b.operand(ty.component(), 1.0) } else { b.operand(ty.component(), 1) };
    let colour = b.resize(texel, 3);
    b.vector(&[colour, alpha])
}

struct Lowering {
    image: ImageType,
    target: ImageType,
}

impl Lowering {
    fn gains_y(&self) -> bool {
        self.image.dim == Dim::Dim1D && self.target.dim == Dim::Dim2D
    }

    /// An offset or a gradient.
    fn spatial(&self, b: &mut Builder<'_>, value: Value, scalar: Scalar) -> Value {
        let (value, lanes) = (b.resize(value, self.image.spatial_lanes()), self.target.spatial_lanes());
        let value = b.convert(value, scalar);
        b.resize(value, lanes)
    }

    fn coordinate(&self, b: &mut Builder<'_>, value: Value, scalar: Scalar) -> Value {
        let value = b.resize(value, self.image.coordinate_lanes());
        if self.target.storage && b.profile.api == Api::Direct3D && b.ty(value).scalar() == Scalar::U32 {
            return value;
        }
        let value = b.convert(value, scalar);
        if !self.gains_y() {
            return value;
        }
        let mut lanes = b.lanes(value);
        lanes.insert(1, if scalar.is_float() { b.operand(Type::FLOAT, 0.5) } else { b.int(0) });
        b.vector(&lanes)
    }

    fn size(&self, b: &mut Builder<'_>, inst: Value, handle: Value) -> Result<Value> {
        let ty = Type::INT.with_lanes(self.target.size_lanes());
        let size = if !b.can(Abilities::TEXEL_FETCH) {
            let size = self.supplied_size(b, handle, b.args(inst).get(1).copied())?;
            let size = b.resize(size, ty.lanes());
            b.convert(size, Scalar::I32)
        } else if self.target.has_levels() {
            let level = b.args(inst).get(1).copied().unwrap_or_else(|| b.int(0));
            let level = b.convert(level, Scalar::I32);
            b.emit(Op::ImageQuerySizeLod, ty, &[handle, level])
        } else {
            let size = b.emit(Op::ImageQuerySize, ty.with_sign(b.profile.api != Api::Direct3D), &[handle]);
            b.with_sign(size, true)
        };
        if self.image.dim == self.target.dim {
            return Ok(size);
        }
        let mut lanes = b.lanes(size);
        match self.image.dim {
            Dim::Dim1D => drop(lanes.remove(1)),
            Dim::DimCube => lanes[2] = b.binary(Op::SDiv, lanes[2], 6),
            _ => {}
        }
        Ok(b.vector(&lanes))
    }

    /// The size of a level, as floats, from a uniform that the host sets to the size of the first.
    fn supplied_size(&self, b: &mut Builder<'_>, handle: Value, level: Option<Value>) -> Result<Value> {
        let pointer = b.handle_sources(handle).0;
        if b.op(pointer) != Op::Global || self.target.arrayed {
            return Err(b.too_old("the target cannot tell the size of a layered image, or of one in an array"));
        }
        let size = b.image_size(pointer);
        let size = b.resize(size, self.target.size_lanes());
        let Some(level) = level.filter(|&level| b.bits(level) != Some(0)) else { return Ok(size) };
        let (one, level) = (b.int(1), b.convert(level, Scalar::I32));
        // No image has more levels. Saying so keeps the divisor within the integers of the oldest targets.
        let level = if b.bits(level).is_some() { level } else { b.binary(Op::SMin, level, 16) };
        let divisor = b.binary(Op::ShiftLeftLogical, one, level);
        let divisor = b.convert(divisor, Scalar::F32);
        // Half a texel more keeps an inexact division from landing below a whole number.
        let (raised, divisors) = (b.binary(Op::FAdd, size, 0.5), b.splat(divisor, self.target.size_lanes()));
        let scaled = b.binary(Op::FDiv, raised, divisors);
        let whole = b.unary(Op::Floor, scaled);
        Ok(b.binary(Op::FMax, whole, 1.0))
    }

    /// Turns a fetch into a sample at the texel's centre.
    fn aim_at_texel(&self, b: &mut Builder<'_>, access: &mut ImageAccess) -> Result<()> {
        let (size, texel) =
            (self.supplied_size(b, access.image, access.level)?, b.convert(access.coordinate, Scalar::F32));
        let centre = b.binary(Op::FAdd, texel, 0.5);
        access.coordinate = b.binary(Op::FDiv, centre, size);
        access.level = access.level.map(|level| b.convert(level, Scalar::F32));
        Ok(())
    }

    fn access(&self, b: &mut Builder<'_>, inst: Value, mut access: ImageAccess) -> Result<Value> {
        let mut op = b.op(inst);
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
            *operand = operand.map(|value| b.convert(value, scalar));
        }
        for (operand, scalar) in [
            (&mut access.gradient_x, Scalar::F32),
            (&mut access.gradient_y, Scalar::F32),
            (&mut access.offset, Scalar::I32),
        ] {
            *operand = operand.map(|value| self.spatial(b, value, scalar));
        }
        if std::mem::take(&mut access.projective) {
            let whole = b.convert(access.coordinate, Scalar::F32);
            let lanes = self.image.coordinate_lanes();
            let (coordinate, divisor) = (b.resize(whole, lanes), b.extract(whole, lanes));
            let divisors = b.splat(divisor, lanes);
            access.coordinate = b.binary(Op::FDiv, coordinate, divisors);
            access.reference = access.reference.map(|reference| b.binary(Op::FDiv, reference, divisor));
        }
        access.coordinate = self.coordinate(b, access.coordinate, scalar);
        if self.image.dim == Dim::DimSubpassData && self.target.dim != Dim::DimSubpassData {
            let position = b.builtin_input(BuiltIn::FragCoord, Type::FLOAT.with_lanes(4));
            let position = b.resize(position, 2);
            (op, access.coordinate) = (Op::ImageFetch, b.convert(position, Scalar::I32));
            if self.target.arrayed {
                let view = b.builtin_input(BuiltIn::ViewIndex, Type::INT);
                access.coordinate = b.vector(&[access.coordinate, view]);
            }
        }
        let is_integer =
            !self.target.texel.is_float() && matches!(op, Op::ImageSampleImplicit | Op::ImageSampleExplicit);
        if is_integer && b.is_direct3d() && !b.is_direct3d9() && !b.can(Abilities::INTEGER_SAMPLING) && !access.sparse {
            return integer_sampling::sample(b, op, access, self.target);
        }
        if !op.samples() {
            self.address_texel(b, &mut access)?;
            if op == Op::ImageFetch && !b.can(Abilities::TEXEL_FETCH) && self.target.has_levels() {
                self.aim_at_texel(b, &mut access)?;
                op = Op::ImageSampleExplicit;
            }
        } else if access.reference.is_some() && op != Op::ImageGather && b.profile.api != Api::Direct3D {
            if op == Op::ImageSampleImplicit
                && self.target.arrayed
                && access.offset.is_some()
                && !b.can(Abilities::SHADOW_ARRAY_OFFSETS)
            {
                self.take_gradients(b, &mut access);
                op = Op::ImageSampleExplicit;
            }
            self.pack_reference(b, &mut access);
        }
        if b.is_direct3d9() {
            self.pack_modifier(b, &mut access);
        }
        let channels = if self.target.storage && b.profile.api == Api::Direct3D { self.target.channels() } else { 4 };
        access.texel = access.texel.map(|texel| b.resize(texel, channels));
        let declared = b.types.members(b.ty(inst)).last().map_or(b.ty(inst), |texel| texel.ty);
        let ty = match op {
            Op::ImageWrite => Type::VOID,
            Op::ImageSampleImplicit | Op::ImageSampleExplicit if declared.is_scalar() => Type::FLOAT,
            _ => Type::vector(self.target.texel, channels),
        };
        if std::mem::take(&mut access.sparse) {
            return Ok(with_residency(b, op, access, ty, b.ty(inst)));
        }
        let flags = b[inst].flags & (Flags::VOLATILE | Flags::RELAXED_PRECISION);
        let emit = |b: &mut Builder<'_>, access: ImageAccess| {
            let (args, present) = access.encode();
            let value = b.emit_with(op, ty, &args, &[present]);
            b[value].flags = flags;
            value
        };
        let Some(offsets) = access.offsets.take() else { return Ok(emit(b, access)) };
        // Each of four offsets picks the texel at the base of its own footprint, which a gather puts last.
        let texels = [0, 1, 2, 3].map(|index| {
            let offset = b.extract(offsets, index);
            let offset = Some(self.spatial(b, offset, Scalar::I32));
            let footprint = emit(b, ImageAccess { offset, ..access });
            b.extract(footprint, 3)
        });
        Ok(b.vector(&texels))
    }

    fn address_texel(&self, b: &mut Builder<'_>, access: &mut ImageAccess) -> Result<()> {
        if let Some(offset) = access.offset.take() {
            let offset = b.resize(offset, self.target.coordinate_lanes());
            access.coordinate = b.binary(Op::IAdd, access.coordinate, offset);
        }
        if !self.target.has_levels() {
            if access.level.take().is_some_and(|level| self.target.storage && b.bits(level) != Some(0)) {
                return Err(b.unsupported("the target cannot choose the level of a storage image"));
            }
            return Ok(());
        }
        let level = access.level.take().unwrap_or_else(|| b.int(0));
        match b.profile.api {
            _ if self.target.dim == Dim::DimCube => {
                return Err(b.unsupported("texels cannot be fetched from a cube image"));
            }
            Api::Direct3D if !b.is_direct3d9() => access.coordinate = b.vector(&[access.coordinate, level]),
            _ => access.level = Some(level),
        }
        Ok(())
    }

    /// Gives the gradients that an implicit level comes from. A bias scales them.
    fn take_gradients(&self, b: &mut Builder<'_>, access: &mut ImageAccess) {
        let (position, scale) = (
            b.resize(access.coordinate, self.target.spatial_lanes()),
            access.bias.take().map(|bias| b.unary(Op::Exp2, bias)),
        );
        [access.gradient_x, access.gradient_y] = [Op::DPdx, Op::DPdy].map(|op| {
            let slope = b.unary(op, position);
            Some(scale.map_or(slope, |scale| {
                let scales = b.splat(scale, self.target.spatial_lanes());
                b.binary(Op::FMul, slope, scales)
            }))
        });
    }

    /// Shader model 3 takes a reference in Z, and a level or a bias in W. Only projection compares without those.
    fn pack_modifier(&self, b: &mut Builder<'_>, access: &mut ImageAccess) {
        let Some(w) = access.level.or(access.bias).or_else(|| access.reference.map(|_| b.operand(Type::FLOAT, 1.0)))
        else {
            return;
        };
        let position = b.resize(access.coordinate, if access.reference.is_some() { 2 } else { 3 });
        let w = b.convert(w, b.ty(position).scalar());
        let parts: spvx_ir::Path = [position].into_iter().chain(access.reference).chain([w]).collect();
        access.coordinate = b.vector(&parts);
    }

    /// GLSL takes the reference as the last lane of the coordinate, and never as one of the first two.
    fn pack_reference(&self, b: &mut Builder<'_>, access: &mut ImageAccess) {
        let lanes = self.target.coordinate_lanes();
        if let Some(reference) = access.reference.take_if(|_| lanes < 4) {
            let coordinate = b.resize(access.coordinate, lanes.max(2));
            access.coordinate = b.vector(&[coordinate, reference]);
        }
        // These have no `textureLod` without an extension, and gradients of zero choose level 0 as well.
        if lanes == 3 && access.level.take_if(|level| b.bits(*level) == Some(0)).is_some() {
            let zero = Some(b.zero(Type::FLOAT.with_lanes(self.target.spatial_lanes())));
            (access.gradient_x, access.gradient_y) = (zero, zero);
        }
    }
}

/// Gives a `result`, which is a struct of the residency code and the texel.
fn with_residency(b: &mut Builder<'_>, op: Op, access: ImageAccess, texel: Type, result: Type) -> Value {
    let variable = b.temporary(texel);
    let (args, present) = ImageAccess { texel: Some(variable), ..access }.encode();
    let kind = SPARSE_KINDS.iter().position(|&kind| kind == op).unwrap_or(0);
    let (code, texel) = (
        b.emit_with(Op::ImageSparse, Type::INT.with_sign(!b.is_direct3d()), &args, &[present, kind as u32]),
        b.load(variable),
    );
    let parts = [(0, code), (1, texel)].map(|(index, part)| conform(b, part, b.types.members(result)[index].ty));
    b.emit(Op::CompositeConstruct, result, &parts)
}
