//! What a pointer or a handle refers to.

use spirv::{Dim, StorageClass};

use crate::{Global, Module, Op, OpSet, Path, Qualifiers, Type, TypeDef, Value};

/// A variable or parameter, and the indices that lead from it to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: Value,
    pub path: Path,
}

/// Who can change some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Nobody can, while the shader runs.
    Constant,
    /// One function can, and so can those that it passes a pointer to.
    Local,
    /// Any function of this invocation can.
    Private,
    /// Other invocations can too.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    UniformBuffer,
    StorageBuffer,
    PushConstants,
    Texture,
    Sampler,
    CombinedSampler,
    StorageImage,
    SubpassInput,
    /// A uniform outside any block, as OpenGL has them.
    PlainUniform,
    AtomicCounter,
    AccelerationStructure,
    Tensor,
    ShaderRecord,
    /// Made by lowering: every block of one type in physical memory, as an array that addresses index.
    Addressed,
    /// Made by lowering: the block that one of NVIDIA's task shaders passes to its mesh shaders.
    TaskBlock,
}

impl ResourceKind {
    pub fn is_buffer(self) -> bool {
        matches!(
            self,
            Self::UniformBuffer
                | Self::StorageBuffer
                | Self::PushConstants
                | Self::ShaderRecord
                | Self::Addressed
                | Self::TaskBlock
        )
    }
}

impl Module {
    /// Whether the first index of an access chain from `base` is an address.
    #[inline]
    pub fn is_indexed_by_address(&self, base: Value) -> bool {
        self.global(base).is_some_and(|global| global.class == StorageClass::PhysicalStorageBuffer)
    }

    /// The type that `pointer` points at.
    #[inline(always)]
    pub fn pointee(&self, pointer: Value) -> Type {
        self.types.pointee(self.ty(pointer)).unwrap_or(Type::VOID)
    }

    #[inline]
    pub fn is_pointer(&self, value: Value) -> bool {
        self.types.is_pointer(self.ty(value))
    }

    /// The variable or parameter that a pointer points into, or the instruction that chose it at run time.
    #[inline(always)]
    pub fn root(&self, mut pointer: Value) -> Value {
        const DERIVED: OpSet =
            OpSet::of(&[Op::AccessChain, Op::Words, Op::ImageTexelPointer, Op::RawAccessChainNV, Op::Alias]);
        while const { &DERIVED.table() }.contains(self.op(pointer)) {
            pointer = self.arg(pointer, 0);
        }
        pointer
    }

    /// Follows access chains, and no other instruction, back to their base.
    pub fn place(&self, mut pointer: Value) -> Place {
        let mut path = Path::new();
        while self.op(pointer) == Op::AccessChain {
            let args = self.args(pointer);
            path.extend(args[1..].iter().rev().copied());
            pointer = args[0];
        }
        path.reverse();
        Place { root: pointer, path }
    }

    /// The pointers from which a handle's image and its separate sampler were loaded. For an image or a sampler that
    /// was not loaded, such as a parameter, this gives that value in place of a pointer.
    pub fn handle_sources(&self, mut handle: Value) -> (Value, Option<Value>) {
        let (mut sampler, mut stripped) = (None, false);
        loop {
            match self.op(handle) {
                Op::Image => stripped = true,
                Op::SampledImage if !stripped => sampler = Some(self.loaded_from(self.arg(handle, 1))),
                Op::SampledImage | Op::CopyObject => {}
                _ => return (self.loaded_from(handle), sampler),
            }
            handle = self.arg(handle, 0);
        }
    }

    /// The pointer that `handle` was loaded from, or else the value itself.
    pub fn loaded_from(&self, mut handle: Value) -> Value {
        while self.op(handle) == Op::CopyObject {
            handle = self.arg(handle, 0);
        }
        if self.op(handle) == Op::Load { self.arg(handle, 0) } else { handle }
    }

    #[inline(always)]
    pub fn memory(&self, pointer: Value) -> Memory {
        match self.types.storage_class(self.ty(pointer)) {
            Some(StorageClass::Function) => Memory::Local,
            Some(StorageClass::Output) if self.shares_outputs => Memory::Shared,
            Some(StorageClass::Private | StorageClass::Output) => Memory::Private,
            Some(
                StorageClass::Input
                | StorageClass::UniformConstant
                | StorageClass::PushConstant
                | StorageClass::ShaderRecordBufferKHR
                | StorageClass::TileAttachmentQCOM
                | StorageClass::TileImageEXT,
            ) => Memory::Constant,
            Some(StorageClass::Uniform)
                if !self.traits.contains(crate::Traits::BUFFER_BLOCK) || self.is_in_uniform_buffer(pointer) =>
            {
                Memory::Constant
            }
            _ => Memory::Shared,
        }
    }

    fn is_in_uniform_buffer(&self, pointer: Value) -> bool {
        self.global(self.root(pointer)).and_then(|global| self.resource_kind(global))
            == Some(ResourceKind::UniformBuffer)
    }

    pub fn resource_kind(&self, global: &Global) -> Option<ResourceKind> {
        let ty = self.types.innermost(global.ty);
        Some(match (global.class, self.types.get(ty)) {
            (StorageClass::Uniform, _) => match self.types.struct_def(ty) {
                Some(def) if def.qualifiers.contains(Qualifiers::BUFFER_BLOCK) => ResourceKind::StorageBuffer,
                _ => ResourceKind::UniformBuffer,
            },
            (StorageClass::StorageBuffer, _) => ResourceKind::StorageBuffer,
            (StorageClass::ShaderRecordBufferKHR, _) => ResourceKind::ShaderRecord,
            (StorageClass::AtomicCounter, _) => ResourceKind::AtomicCounter,
            (StorageClass::PhysicalStorageBuffer, _) => ResourceKind::Addressed,
            (StorageClass::PushConstant, _) => ResourceKind::PushConstants,
            (StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM, def) => match def {
                _ if self.types.traits(ty).contains(crate::Traits::VERBATIM) => return None,
                TypeDef::Image(image) if image.dim == Dim::DimSubpassData => ResourceKind::SubpassInput,
                TypeDef::Image(image) if image.storage => ResourceKind::StorageImage,
                TypeDef::Image(_) => ResourceKind::Texture,
                TypeDef::Sampler => ResourceKind::Sampler,
                TypeDef::SampledImage(_) => ResourceKind::CombinedSampler,
                TypeDef::Extension(_) if self.types.extension(ty)?.op == spirv::Op::TypeTensorARM => {
                    ResourceKind::Tensor
                }
                TypeDef::Extension(_) => ResourceKind::AccelerationStructure,
                _ => ResourceKind::PlainUniform,
            },
            _ => return None,
        })
    }

    /// Whether two pointers name the same part, given a test for whether two indices are equal.
    pub fn same_place(&self, a: Value, b: Value, same_index: impl Fn(Value, Value) -> bool) -> bool {
        if a == b || self.op(a) != Op::AccessChain || self.op(b) != Op::AccessChain {
            return a == b;
        }
        if self.ty(a) != self.ty(b) || self.root(a) != self.root(b) {
            return false;
        }
        let equal = |(&a, &b): (&Value, &Value)| {
            a == b || self.bits(a).is_some_and(|bits| self.bits(b) == Some(bits)) || same_index(a, b)
        };
        let (own, other) = (self.args(a), self.args(b));
        if own[0] == other[0] {
            return own.len() == other.len() && own.iter().zip(other).all(equal);
        }
        let (a, b) = (self.place(a), self.place(b));
        a.root == b.root && a.path.len() == b.path.len() && a.path.iter().zip(&b.path).all(equal)
    }
}
