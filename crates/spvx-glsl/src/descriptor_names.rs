//! Keeps the names of different resources apart in stages that are translated separately for OpenGL.
//!
//! OpenGL treats uniforms of the same name in a program's stages as one uniform, and a stage cannot know which names
//! the others use. So each stage but the last adds the set and the binding to its names: `map_0_1` in the vertex stage
//! cannot clash with `map` in the fragment stage. Push constants may differ in each stage, so they get the stage's
//! name.

use spvx_ir::{Module, Name, ResourceKind, Stage};
use spvx_lower::interface::{BufferForm, Program};
use spvx_lower::target::{Options, Policies};

use crate::Version;
use crate::features::Feature;

pub(crate) fn qualify(module: &mut Module, program: &mut Program, version: Version, options: &Options) {
    let is_last = matches!(program.entry.stage, Stage::Fragment | Stage::Compute);
    let shares_names =
        options.neighbours.is_none() && !options.follows(Policies::MODULE_NAMES) && !options.separate_shader_objects;
    if is_last || !shares_names || version == Version::Vulkan {
        return;
    }
    for resource in &mut program.resources {
        let suffix = match resource.descriptor {
            Some((set, binding)) => format!("_{set}_{binding}"),
            None if resource.kind == ResourceKind::PushConstants => format!("_{}", program.entry.stage.extension()),
            None => continue,
        };
        let qualified = |module: &mut Module, name: Name| match module.text(name) {
            text if text.ends_with(&suffix) => name,
            text => module.add_name(&[text.trim_end_matches('_'), &suffix].concat()),
        };
        let mut own = module[resource.variable].name;
        if resource.form.is_some() {
            // The members of a block that has no instance name share the program's names too.
            if own == Name::NONE {
                own = module.add_name(&instance_name(module.text(resource.block_name)));
            }
            resource.block_name = qualified(module, resource.block_name);
        }
        let is_hidden =
            matches!(resource.form, Some(BufferForm::Block { .. })) && version.has_in_core(Feature::BlockInstances);
        module[resource.variable].name = if is_hidden { own } else { qualified(module, own) };
    }
}

fn instance_name(block: &str) -> String {
    let mut name = block.to_owned();
    name.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    name
}
