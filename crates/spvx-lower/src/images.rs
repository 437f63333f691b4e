//! Gives the operands and the result of an image instruction exactly the types and lanes that the target wants.

use spirv::{BuiltIn, Dim};
use spvx_ir::{Flags, ImageAccess, ImageType, Op, Result, Scalar, Type, Value};

use crate::Api;
use crate::builder::{Builder, Step};
use crate::handles::target_image;

/// `handle` is the new first operand of `inst`, and `image` what the module declared.
pub(crate) fn lower(b: &mut Builder<'_>, inst: Value, handle: Value, image: ImageType) -> Result<Step> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    if image.texel.bits() != 32 {
        return Err(b.unsupported("spvx translates only images of 32-bit components so far"));
    }
    let this = Lowering { image, target: target_image(b, image) };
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
        Op::ImageQuerySize | Op::ImageQuerySizeLod => this.size(b, inst, handle),
        _ => this.access(b, inst, ImageAccess { image: handle, ..ImageAccess::of(b, inst) })?,
    };
    if ty == Type::VOID {
        return Ok(Step::Remove);
    }
    let result = fill_channels(b, result, ty.lanes());
    Ok(Step::Replace(b.convert(result, ty.scalar())))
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

    fn size(&self, b: &mut Builder<'_>, inst: Value, handle: Value) -> Value {
        let ty = Type::INT.with_lanes(self.target.size_lanes());
        let size = if self.target.has_levels() {
            let level = b.args(inst).get(1).copied().unwrap_or_else(|| b.int(0));
            let level = b.convert(level, Scalar::I32);
            b.emit(Op::ImageQuerySizeLod, ty, &[handle, level])
        } else {
            let size = b.emit(Op::ImageQuerySize, ty.with_sign(b.profile.api != Api::Direct3D), &[handle]);
            b.with_sign(size, true)
        };
        if self.image.dim == self.target.dim {
            return size;
        }
        let mut lanes = b.lanes(size);
        match self.image.dim {
            Dim::Dim1D => drop(lanes.remove(1)),
            Dim::DimCube => lanes[2] = b.binary(Op::SDiv, lanes[2], 6),
            _ => {}
        }
        b.vector(&lanes)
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
            (&mut access.texel, self.image.texel),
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
        }
        if !op.samples() {
            self.address_texel(b, &mut access)?;
        } else if access.reference.is_some() && op != Op::ImageGather && b.profile.api != Api::Direct3D {
            self.pack_reference(b, &mut access);
        }
        let channels = if self.target.storage && b.profile.api == Api::Direct3D { self.target.channels() } else { 4 };
        access.texel = access.texel.map(|texel| b.resize(texel, channels));
        let ty = match op {
            Op::ImageWrite => Type::VOID,
            Op::ImageSampleImplicit | Op::ImageSampleExplicit if b.ty(inst).is_scalar() => Type::FLOAT,
            _ => Type::vector(self.image.texel, channels),
        };
        let flags = b[inst].flags & Flags::VOLATILE;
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
            Api::Direct3D => access.coordinate = b.vector(&[access.coordinate, level]),
            _ => access.level = Some(level),
        }
        Ok(())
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
