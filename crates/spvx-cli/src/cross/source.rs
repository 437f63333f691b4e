//! Translates as the flags say.

use spvx::{CrossOption, Options, Translation};

use super::Arguments;
use super::edits::Shader;
use crate::input::Input;
use crate::messages::{Failure, Message, refused};

/// The source, and what is to be said about it.
pub fn translate(arguments: &Arguments, shader: &Shader, input: &Input) -> Result<(String, Vec<Message>), Failure> {
    let (glsl, hlsl, entry) = (&arguments.glsl_flags, &arguments.hlsl_flags, shader.entry());
    let language = (!arguments.hlsl).then(|| glsl.language.choose(&shader.all));
    let options = match language {
        Some(language) => glsl.options(shader, language)?,
        None if arguments.edits.renames_entry_points() => hlsl.options(shader)?.with_export_name(entry.name()),
        None => hlsl.options(shader)?,
    };
    let options = arguments.apply(options).with_entry_point(entry.name()).with_stage(entry.stage());
    let once = || with_unused_resources(arguments, shader, &options).map_err(refused(input));
    let translation = (1..arguments.iterations.get()).try_fold(once()?, |_, _| once())?;

    // Scripts give the binding of SPIRV_Cross_VertexInfo even for shaders that lack it, so that is worth no note.
    // Nor is an option that the target ignores, since the defaults of that tool set several.
    let diagnostics =
        translation.diagnostics().iter().filter(|found| !matches!(found.code(), "unused-binding" | "ignored-option"));
    let mut messages: Vec<_> = diagnostics.map(|found| Message::of(found, &[input])).collect();
    messages.extend(language.and_then(|language| glsl.version_note(language)).map(|note| note.within(input)));
    let older = language.and_then(|language| language.vulkan_450(&translation, &shader.all));
    Ok((older.unwrap_or_else(|| translation.into_source()), messages))
}

/// Translates with the unused resources declared too, unless a flag says otherwise. If the target cannot declare one of
/// them, they are all left out, since an unused resource is no reason to refuse a shader.
fn with_unused_resources(
    arguments: &Arguments,
    shader: &Shader,
    options: &Options,
) -> Result<Translation, spvx::Error> {
    let with_all = || shader.module.translate(&options.clone().with_cross_option(CrossOption::UnusedResources)).ok();
    (!arguments.edits.remove_unused_variables)
        .then(with_all)
        .flatten()
        .map_or_else(|| shader.module.translate(options), Ok)
}
