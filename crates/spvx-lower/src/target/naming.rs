//! The names of what lowering declares for a host, where the module has none to go by.

use spvx_ir::{Module, Name, Value};

pub trait Naming {
    /// The sampler half of a combined image, where the two are declared apart.
    fn sampler_half(&self, module: &mut Module, image: Name) -> Name;
    /// An image that is combined with a separate sampler. `others` are the resources that are declared already, and
    /// `is_further` says that the image is in one of them.
    fn pair(
        &self,
        module: &mut Module,
        names: [Name; 2],
        is_further: bool,
        others: &mut dyn Iterator<Item = Value>,
    ) -> Name;
    /// What a member adds to the name of a varying that is split.
    fn split_member(&self, module: &mut Module, member: Name) -> Name;
    /// A value that the host supplies, given spvx's own name for it.
    fn supplied<'a>(&self, own: &'a str) -> &'a str;
}

/// The default.
pub struct OwnNames;

impl Naming for OwnNames {
    fn sampler_half(&self, module: &mut Module, image: Name) -> Name {
        let suffix = module.add_name("sampler");
        module.join_names(image, suffix)
    }

    fn pair(
        &self,
        module: &mut Module,
        [image, sampler]: [Name; 2],
        is_further: bool,
        _: &mut dyn Iterator<Item = Value>,
    ) -> Name {
        if is_further { module.join_names(image, sampler) } else { image }
    }

    fn split_member(&self, _: &mut Module, member: Name) -> Name {
        member
    }

    fn supplied<'a>(&self, own: &'a str) -> &'a str {
        own
    }
}
