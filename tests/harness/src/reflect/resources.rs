//! The buffers, images and samplers that a module declares.

use anyhow::{Result, bail};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass, Word};
use spvx_tests::Descriptor;

use super::{Reflection, Variable};
use crate::job::{Format, Kind, Numeric};

/// How many descriptors an unbounded array gets.
const UNBOUNDED_LENGTH: u32 = 4;

pub struct Resource {
    pub name: String,
    pub kind: Kind,
    /// Push constants have none.
    pub descriptor: Option<Descriptor>,
    pub count: u32,
    pub read_only: bool,
    pub contents: Contents,
}

pub enum Contents {
    Block(Word),
    Image(ImageType),
    Nothing,
}

#[derive(Clone, Copy)]
pub struct ImageType {
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    numeric: Numeric,
    declared_format: ImageFormat,
}

impl ImageType {
    pub fn format(self) -> Result<Format> {
        use ImageFormat as Declared;
        Ok(match self.declared_format {
            Declared::Unknown | Declared::Rgba32f | Declared::Rgba32i | Declared::Rgba32ui => {
                Format::Rgba32(self.numeric)
            }
            Declared::R32f | Declared::R32i | Declared::R32ui => Format::R32(self.numeric),
            Declared::Rg32f => Format::Rg32Float,
            Declared::Rgba8 => Format::Rgba8Unorm,
            Declared::Rgba8Snorm => Format::Rgba8Snorm,
            other => bail!("the harness has no images of format {other:?}"),
        })
    }
}

impl Reflection {
    pub fn resources(&self) -> Result<Vec<Resource>> {
        use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
        self.variables()
            .filter(|variable| matches!(variable.class, Uniform | UniformConstant | StorageBuffer | PushConstant))
            .map(|variable| self.resource(&variable))
            .collect()
    }

    fn resource(&self, variable: &Variable) -> Result<Resource> {
        let (element, count) = match self.definition(variable.pointee) {
            (Op::TypeArray, &[IdRef(element), IdRef(length)]) => (element, self.length(length)?),
            (Op::TypeRuntimeArray, &[IdRef(element)]) => (element, UNBOUNDED_LENGTH),
            _ => (variable.pointee, 1),
        };
        let (kind, contents) = match self.definition(element) {
            (Op::TypeStruct, _) => (self.buffer_kind(variable.class, element), Contents::Block(element)),
            (Op::TypeSampler, _) => (Kind::Sampler, Contents::Nothing),
            (Op::TypeAccelerationStructureKHR, _) => (Kind::AccelerationStructure, Contents::Nothing),
            (Op::TypeImage, _) => self.image(element)?,
            (Op::TypeSampledImage, &[IdRef(image)]) => (Kind::CombinedSampler, self.image(image)?.1),
            (opcode, _) => bail!("the harness cannot bind an Op{opcode:?}"),
        };
        let decoration = |decoration| self.decoration(variable.id, decoration);
        let descriptor = decoration(Decoration::DescriptorSet).zip(decoration(Decoration::Binding)).map(Into::into);
        let read_only = decoration(Decoration::NonWritable)
            .or(self.member_decoration(element, 0, Decoration::NonWritable))
            .is_some();
        Ok(Resource { name: self.name(variable.id).into(), kind, descriptor, count, read_only, contents })
    }

    fn buffer_kind(&self, class: StorageClass, block: Word) -> Kind {
        match class {
            StorageClass::PushConstant => Kind::PushConstants,
            StorageClass::Uniform if self.decoration(block, Decoration::Block).is_some() => Kind::UniformBuffer,
            _ => Kind::StorageBuffer,
        }
    }

    fn image(&self, id: Word) -> Result<(Kind, Contents)> {
        let operands = self.definition(id).1;
        let is_one = |index: usize| operands[index] == LiteralBit32(1);
        let image = ImageType {
            numeric: self.numeric(operands[0].unwrap_id_ref())?,
            dim: operands[1].unwrap_dim(),
            depth: is_one(2),
            arrayed: is_one(3),
            multisampled: is_one(4),
            declared_format: operands[6].unwrap_image_format(),
        };
        let kind = match operands[1] {
            Operand::Dim(Dim::DimSubpassData) => Kind::SubpassInput,
            _ if is_one(5) => Kind::Texture,
            _ => Kind::StorageImage,
        };
        Ok((kind, Contents::Image(image)))
    }
}
