//! The names of what lowering declares for a host, where the module has none to go by.

use spvx_ir::{Module, Name, Value};

pub trait Naming {
    /// Names the sampler half of a combined image, where the image and the sampler are declared apart.
    fn sampler_half(&self, module: &mut Module, image: Name) -> Name;
    /// Names the combination of an image and a separate sampler, whose own names are `names`. `others` are the
    /// resources that are declared already, and `is_further` says that one of them already declares this image.
    fn pair(
        &self,
        module: &mut Module,
        names: [Name; 2],
        is_further: bool,
        others: &mut dyn Iterator<Item = Value>,
    ) -> Name;
    /// The suffix that a member adds to the name of a varying, when the varying is split into its members.
    fn split_member(&self, module: &mut Module, member: Name) -> Name;
    /// Names a value that the host supplies. `own` is spvx's default name for the value.
    fn supplied<'a>(&self, own: &'a str) -> &'a str;
}

/// spvx's own names, which are the default.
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
