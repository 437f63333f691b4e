//! Ways to sample that a target lacks, built from those that it has: gathers, offsets and explicit levels.

use spirv::Dim;
use spvx_ir::{ImageAccess, Op, Result, Scalar, Stage, Type, Value};

use super::images::Lowering;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, ImageCalls};

/// Replaces the implicit level of `access` with the gradients of `position`. A bias scales them.
pub(super) fn take_gradients(c: &mut Cursor<'_>, access: &mut ImageAccess, position: Value) {
    let scale = access.bias.take().map(|bias| {
        let bias = c.convert(bias, c.ty(position).scalar());
        let factor = c.unary(Op::Exp2, bias);
        c.splat(factor, c.ty(position).lanes())
    });
    [access.gradient_x, access.gradient_y] = [Op::DPdx, Op::DPdy].map(|op| {
        let slope = c.unary(op, position);
        Some(scale.map_or(slope, |scale| c.binary(Op::FMul, slope, scale)))
    });
}

/// The size of level 0 as floats, on a target that can ask for it.
pub(super) fn first_level_size(c: &mut Cursor<'_>, handle: Value, lanes: u32) -> Value {
    let (image, level) = (if c.op(handle) == Op::SampledImage { c.arg(handle, 0) } else { handle }, c.int(0));
    let size = c.emit(Op::ImageQuerySizeLod, Type::INT.with_lanes(lanes), &[image, level]);
    c.convert(size, Scalar::F32)
}

/// Whether an option says that the image behind `handle` has one level.
pub(super) fn has_one_level(c: &Cursor<'_>, handle: Value) -> bool {
    let levels = &c.target.options.single_levels;
    let is_listed = |global: &spvx_ir::Global| {
        global.attributes.binding.is_some_and(|own| levels.contains(&(global.attributes.set, own)))
    };
    !levels.is_empty() && c.global(c.root(c.handle_sources(handle).0)).is_some_and(is_listed)
}

/// Samples an image of one level in whichever way asks the least of the target, and gives that operation.
pub(super) fn at_only_level(c: &mut Cursor<'_>, access: &mut ImageAccess) -> Op {
    (access.bias, access.gradient_x, access.gradient_y, access.min_level, access.level) = Default::default();
    if c.entry.stage == Stage::Fragment && !c.can(Capabilities::FRAGMENT_LEVELS) {
        return Op::ImageSampleImplicit;
    }
    access.level = Some(c.operand(Type::FLOAT, 0.0));
    Op::ImageSampleExplicit
}

impl Lowering {
    /// The size of a level along the axes of the image, as floats. It is level 0 unless the host supplies the size.
    fn extent(&self, c: &mut Cursor<'_>, handle: Value, level: Option<Value>) -> Result<Value> {
        let size = match c.can(Capabilities::TEXEL_FETCH) {
            true => first_level_size(c, handle, self.target.size_lanes()),
            false => self.supplied_size(c, handle, level)?,
        };
        Ok(c.resize(size, self.target.spatial_lanes()))
    }

    pub(super) fn lacks_gather(&self, c: &Cursor<'_>, access: &ImageAccess) -> bool {
        let is_plain = access.reference.is_none() && access.component.is_none_or(|own| c.bits(own) == Some(0));
        let needs_channels = c.target.image_calls() == ImageCalls::Methods && !is_plain;
        let is_possible = self.target.dim == Dim::Dim2D && !access.sparse && access.level.or(access.bias).is_none();
        is_possible && !c.can(if needs_channels { Capabilities::CHANNEL_GATHERS } else { Capabilities::GATHERS })
    }

    /// Samples level 0 at the centres of the four texels, where no filter has anything to mix.
    pub(super) fn gather_by_samples(&self, c: &mut Cursor<'_>, inst: Value, access: ImageAccess) -> Result<Value> {
        let (extent, position) = (self.extent(c, access.image, None)?, c.resize(access.coordinate, 2));
        let scaled = c.binary(Op::FMul, position, extent);
        let lowered = c.binary(Op::FSub, scaled, 0.5);
        let (base, level) = (c.unary(Op::Floor, lowered), Some(c.operand(Type::FLOAT, 0.0)));
        let layer = self.target.arrayed.then(|| c.extract(access.coordinate, 2));
        let mut texels = [base; 4];
        for (index, corner) in (0..).zip([[0.5, 1.5], [1.5, 1.5], [1.5, 0.5], [0.5, 0.5]]) {
            // Each of four offsets picks the texel at the base of its own footprint.
            let own = access.offsets.map(|offsets| c.extract(offsets, index));
            let corner = if own.is_some() { [0.5; 2] } else { corner }.map(|part| c.operand(Type::FLOAT, part));
            let corner = c.vector(&corner);
            let mut centre = c.binary(Op::FAdd, base, corner);
            if let Some(offset) = own.or(access.offset) {
                let signed = c.with_sign(offset, true);
                let offset = c.convert(signed, Scalar::F32);
                centre = c.binary(Op::FAdd, centre, offset);
            }
            let parts: spvx_ir::Path = [c.binary(Op::FDiv, centre, extent)].into_iter().chain(layer).collect();
            let one =
                ImageAccess { reference: access.reference, level, ..ImageAccess::new(access.image, c.vector(&parts)) };
            let texel = self.access(c, inst, Op::ImageSampleExplicit, one)?;
            texels[index as usize] = match access.component.filter(|_| access.reference.is_none()) {
                Some(channel) => c.emit(Op::VectorExtractDynamic, c.ty(texel).component(), &[texel, channel]),
                None => c.extract(texel, 0),
            };
        }
        Ok(c.vector(&texels))
    }

    /// Adds the offset of a sample or a gather to its coordinate, if the target cannot take that offset.
    pub(super) fn fold_offset(&self, c: &mut Cursor<'_>, op: Op, access: &mut ImageAccess) -> Result<()> {
        let is_variable = |offset: Value| !c.op(offset).is_constant() && !c.has(offset, spvx_ir::Flags::SPECIALIZED);
        let is_lacking = |offset: &mut Value| match op {
            Op::ImageGather => is_variable(*offset) && !c.can(Capabilities::VARIABLE_GATHER_OFFSETS),
            _ => !c.can(Capabilities::SAMPLING_OFFSETS),
        };
        let Some(offset) = access.offset.take_if(|offset| self.target.has_levels() && is_lacking(offset)) else {
            return Ok(());
        };
        let known = access.level.and_then(|level| c.bits(level)).map(|bits| Scalar::F32.float_value(bits));
        let level = known.filter(|level| level.fract() == 0.0).map(|level| c.int(level.clamp(0.0, 16.0) as u32));
        if op != Op::ImageGather && level.is_none() && !has_one_level(c, access.image) {
            let message = "the target has no offsets, so this one counts in the texels of level 0, whatever the level";
            c.approximate("offset-level", message, "say with `--single-level` that the image has one level");
        }
        let (extent, texels) = (self.extent(c, access.image, level)?, c.convert(offset, Scalar::F32));
        let step = c.binary(Op::FDiv, texels, extent);
        let step = c.resize(step, self.target.coordinate_lanes());
        access.coordinate = c.binary(Op::FAdd, access.coordinate, step);
        Ok(())
    }
}
