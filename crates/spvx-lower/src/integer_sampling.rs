//! Samples an integer texture where Direct3D can only fetch and gather. Such a texture is never filtered, so all there
//! is to do is to find the nearest texel.

use spirv::Dim;
use spvx_ir::{ImageAccess, ImageType, Op, Path, Result, Scalar, Type, Value};

use crate::builder::Builder;
use crate::{Abilities, AddressMode};

pub(crate) fn sample(b: &mut Builder<'_>, op: Op, access: ImageAccess, image: ImageType) -> Result<Value> {
    if image.dim == Dim::DimCube {
        return Err(b.unsupported("the target cannot sample a cube of integers").with_help("needs hlsl67 or later"));
    }
    // Where the address mode is not given, a gather is the best guess: it obeys the sampler, though Direct3D does not
    // promise that it works on integers.
    let guesses = b.options.address_mode.is_none();
    let gathers = guesses && image.dim == Dim::Dim2D && b.can(Abilities::CHANNEL_GATHERS);
    if guesses {
        b.approximate(
            "integer-sampling",
            "the target can only fetch from an integer texture, and cannot read how the sampler addresses it",
            "give `--address-mode`, or use hlsl67 or later",
        );
    }
    let this = Texture { image, handle: b.arg(access.image, 0), lanes: image.spatial_lanes(), access };
    let level = this.level(b, op);
    let size = this.size(b, level);
    let (extent, position) = (b.resize(size, this.lanes), b.resize(access.coordinate, this.lanes));
    let scaled = b.binary(Op::FMul, position, extent);
    let mut texel = b.unary(Op::Floor, scaled);
    if let Some(offset) = access.offset {
        let offset = b.convert(offset, Scalar::F32);
        texel = b.binary(Op::FAdd, texel, offset);
    }
    let layer = image.arrayed.then(|| b.extract(access.coordinate, this.lanes));
    if gathers && b.bits(level) == Some(0) {
        return Ok(this.gather(b, texel, extent, layer));
    }
    let fetched = this.fetch(b, texel, size, layer, level);
    if !gathers {
        return Ok(fetched);
    }
    let (gathered, is_first) = (this.gather(b, texel, extent, layer), b.compare(Op::IEqual, level, 0));
    Ok(b.select(is_first, gathered, fetched))
}

struct Texture {
    image: ImageType,
    /// Without its sampler.
    handle: Value,
    lanes: u32,
    access: ImageAccess,
}

impl Texture {
    fn size(&self, b: &mut Builder<'_>, level: Value) -> Value {
        let size = b.emit(Op::ImageQuerySizeLod, Type::INT.with_lanes(self.image.size_lanes()), &[self.handle, level]);
        b.convert(size, Scalar::F32)
    }

    fn level(&self, b: &mut Builder<'_>, op: Op) -> Value {
        let (access, first) = (self.access, b.int(0));
        let mut level = match access.level {
            Some(level) if b.bits(level) == Some(0) => return first,
            Some(level) => level,
            // Direct3D leaves `CalculateLevelOfDetail` undefined for a sampler that picks the nearest level.
            None => {
                let (size, position) = (self.size(b, first), b.resize(access.coordinate, self.lanes));
                let size = b.resize(size, self.lanes);
                let [across, down] =
                    [(access.gradient_x, Op::DPdx), (access.gradient_y, Op::DPdy)].map(|(given, derivative)| {
                        let slope = given
                            .filter(|_| op == Op::ImageSampleExplicit)
                            .unwrap_or_else(|| b.unary(derivative, position));
                        let texels = b.binary(Op::FMul, slope, size);
                        b.emit(Op::Length, Type::FLOAT, &[texels])
                    });
                let footprint = b.binary(Op::FMax, across, down);
                b.unary(Op::Log2, footprint)
            }
        };
        for (operand, op) in [(access.bias, Op::FAdd), (access.min_level, Op::FMax)] {
            level = operand.map_or(level, |operand| b.binary(op, level, operand));
        }
        let count = b.emit(Op::ImageQueryLevels, Type::INT, &[self.handle]);
        let (last, lowered) = (b.binary(Op::ISub, count, 1), b.binary(Op::FSub, level, 0.5));
        let (last, nearest) = (b.convert(last, Scalar::F32), b.unary(Op::Ceil, lowered));
        let level = b.ternary(Op::FClamp, nearest, 0.0, last);
        b.convert(level, Scalar::I32)
    }

    fn emit(&self, b: &mut Builder<'_>, op: Op, access: ImageAccess) -> Value {
        let (args, present) = access.encode();
        b.emit_with(op, Type::vector(self.image.texel, 4), &args, &[present])
    }

    /// Unless an option says otherwise, the texture repeats, as it does by default in Vulkan and in OpenGL.
    fn fetch(&self, b: &mut Builder<'_>, texel: Value, size: Value, layer: Option<Value>, level: Value) -> Value {
        // From the texel's centre, no rounding in the division reaches another texel.
        let (centre, extent) = (b.binary(Op::FAdd, texel, 0.5), b.resize(size, self.lanes));
        let texel = match b.options.address_mode.unwrap_or(AddressMode::Repeat) {
            AddressMode::Repeat => b.binary(Op::FMod, centre, extent),
            AddressMode::Mirror => {
                let period = b.binary(Op::FMul, extent, 2.0);
                let forwards = b.binary(Op::FMod, centre, period);
                let backwards = b.binary(Op::FSub, period, forwards);
                b.binary(Op::FMin, forwards, backwards)
            }
            AddressMode::Clamp => centre,
        };
        let parts: Path = [texel].into_iter().chain(layer.map(|layer| b.unary(Op::RoundEven, layer))).collect();
        let (whole, last) = (b.vector(&parts), b.binary(Op::FSub, size, 1.0));
        let inside = b.ternary(Op::FClamp, whole, 0.0, last);
        let inside = b.convert(inside, Scalar::I32);
        let coordinate = b.vector(&[inside, level]);
        self.emit(b, Op::ImageFetch, ImageAccess::new(self.handle, coordinate))
    }

    /// A gather obeys the sampler's addressing. Aimed at a texel's far corner, it gives that texel last.
    fn gather(&self, b: &mut Builder<'_>, texel: Value, extent: Value, layer: Option<Value>) -> Value {
        let corner = b.binary(Op::FAdd, texel, 1.0);
        let parts: Path = [b.binary(Op::FDiv, corner, extent)].into_iter().chain(layer).collect();
        let coordinate = b.vector(&parts);
        let channels = [0, 1, 2, 3].map(|channel| {
            let component = Some(b.int(channel));
            let footprint = self.emit(
                b,
                Op::ImageGather,
                ImageAccess { component, ..ImageAccess::new(self.access.image, coordinate) },
            );
            b.extract(footprint, 3)
        });
        b.vector(&channels)
    }
}
