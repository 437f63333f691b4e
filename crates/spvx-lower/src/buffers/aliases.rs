//! On Direct3D, all the views that a module has of one storage buffer become one buffer of bytes.
//!
//! The compilers take two resources for different memory, and reorder their accesses. Nor can a host bind one buffer
//! both to be read and to be written.

use rustc_hash::FxHashMap;
use spvx_ir::{Qualifiers, ResourceKind, Value};

use crate::builder::Builder;

/// Each variable that shares its descriptor, with the one that stands for them all.
#[derive(Default)]
pub(super) struct Aliases(FxHashMap<Value, Value>);

impl Aliases {
    pub fn find(b: &Builder<'_>) -> Self {
        let (mut this, mut firsts) = (Self::default(), FxHashMap::default());
        for resource in
            b.resources.iter().filter(|resource| b.is_direct3d() && resource.kind == ResourceKind::StorageBuffer)
        {
            let Some(descriptor) = resource.descriptor else { continue };
            let length = b.types.lengths(b.pointee(resource.variable)).next();
            let first = *firsts.entry((descriptor, length)).or_insert(resource.variable);
            if first != resource.variable {
                this.0.extend([(first, first), (resource.variable, first)]);
            }
        }
        this
    }

    pub fn representative(&self, variable: Value) -> Option<Value> {
        self.0.get(&variable).copied()
    }

    /// Leaves only the representatives among the resources.
    pub fn merge(&self, b: &mut Builder<'_>) {
        for (&alias, &first) in &self.0 {
            let own = b.declaration(alias).attributes.qualifiers;
            let shared = &mut b.declaration(first).attributes.qualifiers;
            *shared =
                (*shared | (own & (Qualifiers::COHERENT | Qualifiers::VOLATILE))) - (Qualifiers::NON_WRITABLE - own);
        }
        b.resources
            .retain(|resource| self.representative(resource.variable).is_none_or(|first| first == resource.variable));
    }
}
