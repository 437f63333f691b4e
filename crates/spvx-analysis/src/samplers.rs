//! Which image is used with which sampler, and how. An image's `Depth` operand is only a hint, so comparison is
//! known from use alone.
//!
//! Each function is summarised once, in terms of globals and of its own parameters. At a call, the arguments are
//! substituted for the parameters.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spvx_ir::{Function, ImageAccess, Module, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Sample,
    Compare,
    /// Reads a texel with no sampler.
    Fetch,
    /// Asks for a size or a level, which works with or without comparison.
    Query,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub variable: Value,
    /// The index into an array of samplers, if it is a constant.
    pub element: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// The variable or parameter that holds the image: a separate image or a combined one, or an array of them.
    pub image: Value,
    pub sampler: Option<Sampler>,
    pub purpose: Purpose,
}

pub type Pairs = IndexSet<Pair, FxBuildHasher>;

impl Sampler {
    fn at(module: &Module, pointer: Value) -> Self {
        let place = module.place(pointer);
        Self { variable: place.root, element: if let [index] = place.path[..] { module.index(index) } else { None } }
    }
}

impl Pair {
    /// What `inst` uses, if it samples, fetches from or asks about an image other than a storage image.
    #[inline]
    pub fn of(module: &Module, inst: Value) -> Option<Self> {
        let op = module.op(inst);
        let purpose = match op {
            _ if op.is_image_query() => Purpose::Query,
            Op::ImageFetch => Purpose::Fetch,
            _ if !op.samples() => return None,
            _ if ImageAccess::of(module, inst).reference.is_some() => Purpose::Compare,
            _ => Purpose::Sample,
        };
        let handle = module.arg(inst, 0);
        module
            .types
            .image(module.ty(handle))
            .is_some_and(|image| !image.storage)
            .then(|| Self::at(module, handle, purpose))
    }

    #[inline]
    pub fn at(module: &Module, handle: Value, purpose: Purpose) -> Self {
        let (image, sampler) = module.handle_sources(handle);
        Self { image: module.root(image), sampler: sampler.map(|pointer| Sampler::at(module, pointer)), purpose }
    }

    /// This pair of a callee as its caller sees it, with the arguments of `call` in place of parameters.
    fn through(mut self, module: &Module, call: Value) -> Self {
        let parameters = &module.functions[module.callee(call)].parameters;
        let argument = |root: Value| {
            let position = parameters.iter().position(|&parameter| parameter == root)?;
            Some(module.handle_sources(module.arg(call, position)))
        };
        if let Some(sampler) = &mut self.sampler
            && let Some((pointer, _)) = argument(sampler.variable)
        {
            let outer = Sampler::at(module, pointer);
            *sampler = Sampler { element: sampler.element.or(outer.element), ..outer };
        }
        if let Some((image, sampler)) = argument(self.image) {
            self.image = module.root(image);
            self.sampler = self.sampler.or(sampler.map(|pointer| Sampler::at(module, pointer)));
        }
        self
    }
}

/// The pairs that the last of `functions` uses, directly or through calls, in the order of first use. `functions` are
/// as decoded, each after all that it calls.
pub fn pairs(module: &Module, functions: &[Function]) -> Pairs {
    let mut summaries = FxHashMap::<Function, Pairs>::default();
    let mut found = Pairs::default();
    for (position, &function) in functions.iter().enumerate() {
        for &inst in module.uncommon(function) {
            if module.op(inst) == Op::Call {
                let inner = summaries.get(&module.callee(inst)).into_iter().flatten();
                found.extend(inner.map(|pair| pair.through(module, inst)));
            } else if let Some(pair) = Pair::of(module, inst) {
                found.insert(pair);
            }
        }
        if position + 1 < functions.len() && !found.is_empty() {
            summaries.insert(function, std::mem::take(&mut found));
        }
    }
    found
}

#[cfg(test)]
mod tests;
