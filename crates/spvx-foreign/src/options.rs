//! Options by name. The names and the values are those of the command's flags, where it has one.

use std::ops::RangeInclusive;
use std::str::FromStr;

use spvx::{Limits, Options, ParseError};

use crate::Failure;

/// Reads a value into the options, or says what is wrong with it.
pub type Setter = fn(Options, &str) -> Result<Options, String>;

/// Every option but the target and the binding map. Each also has a field in `web/spvx/src/options.ts`.
pub const OPTIONS: &[(&str, Setter)] = &[
    ("entry", |options, value| Ok(options.with_entry_point(value))),
    ("stage", |options, value| Ok(options.with_stage(choice(value)?))),
    ("allow", |options, value| list(value).try_fold(options, |options, name| Ok(options.with_allowed(choice(name)?)))),
    // The source.
    ("topology", |options, value| Ok(options.with_topology(choice(value)?))),
    ("zero-variables", |options, value| Ok(options.with_zeroed_variables(switch(value)?))),
    ("flatten-arrays", |options, value| Ok(options.with_flattened_arrays(switch(value)?))),
    ("line-directives", |options, value| Ok(options.with_line_directives(switch(value)?))),
    ("header-line", |options, value| Ok(options.with_header_line(value))),
    ("compact", |options, value| Ok(options.with_compact_output(switch(value)?))),
    // Coordinates.
    ("match-vulkan", |options, value| Ok(options.with_vulkan_coordinates(choice(value)?))),
    ("fixup", |options, value| list(value).try_fold(options, |options, name| Ok(options.with_fixup(choice(name)?)))),
    // GLSL.
    ("extensions", |options, value| Ok(options.with_allowed_extensions(list(value)))),
    ("next-stage", |options, value| Ok(options.with_next_stage(choice(value)?))),
    ("uniform-blocks", |options, value| Ok(options.with_uniform_blocks(choice(value)?))),
    ("io-blocks", |options, value| Ok(options.with_io_blocks(switch(value)?))),
    ("separate-shader-objects", |options, value| Ok(options.with_separate_shader_objects(switch(value)?))),
    ("float-precision", |options, value| Ok(options.with_default_float_precision(choice(value)?))),
    ("int-precision", |options, value| Ok(options.with_default_int_precision(choice(value)?))),
    ("external-sampler", |options, value| {
        let [set, binding] = parts(value, "SET:BINDING")?;
        Ok(options.with_external_sampler(number(set)?, number(binding)?))
    }),
    ("framebuffer-fetch", |options, value| {
        let [attachment, location] = parts(value, "ATTACHMENT:LOCATION")?;
        Ok(options.with_framebuffer_fetch(number(attachment)?, number(location)?))
    }),
    ("subpass-variable", |options, value| {
        let [attachment, name, components] = parts(value, "ATTACHMENT:NAME:COMPONENTS")?;
        Ok(options.with_subpass_variable(number(attachment)?, name, number_in(components, 1..=4)?))
    }),
    ("pixel-local-input", |options, value| {
        let [location, format] = parts(value, "LOCATION:FORMAT")?;
        Ok(options.with_pixel_local_input(number(location)?, choice(format)?))
    }),
    ("pixel-local-output", |options, value| {
        let [location, format] = parts(value, "LOCATION:FORMAT")?;
        Ok(options.with_pixel_local_output(number(location)?, choice(format)?))
    }),
    ("view-count", |options, value| Ok(options.with_view_count(number_in(value, 1..=u32::MAX)?))),
    // HLSL and tessellation.
    ("tessellation", |options, value| {
        list(value).try_fold(options, |options, name| Ok(options.with_tessellation_mode(choice(name)?)))
    }),
    ("patch-size", |options, value| Ok(options.with_patch_size(number_in(value, 1..=32)?))),
    ("payload-size", |options, value| Ok(options.with_payload_size(number_in(value, 1..=65536)?))),
    ("image-format", |options, value| Ok(options.with_image_format(choice(value)?))),
    ("address-mode", |options, value| Ok(options.with_address_mode(choice(value)?))),
    ("export-name", |options, value| Ok(options.with_export_name(value))),
    ("packed-varyings", |options, value| Ok(options.with_packed_varyings(switch(value)?))),
    ("structured-buffers", |options, value| Ok(options.with_structured_buffers(switch(value)?))),
    ("read-only-buffers", |options, value| Ok(options.with_read_only_buffers(choice(value)?))),
    ("read-only-images", |options, value| Ok(options.with_read_only_images(choice(value)?))),
    ("vertex-semantic", |options, value| {
        let [location, semantic] = parts(value, "LOCATION:SEMANTIC")?;
        Ok(options.with_vertex_semantic(number(location)?, semantic))
    }),
    ("module-semantics", |options, value| Ok(options.with_module_semantics(switch(value)?))),
    // For hosts that were written against SPIRV-Cross.
    ("cross", |options, value| {
        list(value).try_fold(options, |options, name| Ok(options.with_cross_option(choice(name)?)))
    }),
    ("variable-type", |options, value| {
        let [variable, ty] = parts(value, "VARIABLE:TYPE")?;
        Ok(options.with_variable_type(variable, ty))
    }),
    ("substitute", |options, value| {
        let [variable, substitute] = parts(value, "VARIABLE:SUBSTITUTE")?;
        Ok(options.with_substitute(variable, substitute))
    }),
    ("pixel-local-attachment", |options, value| {
        let [attachment, format] = parts(value, "ATTACHMENT:FORMAT")?;
        Ok(options.with_pixel_local_attachment(number(attachment)?, choice(format)?))
    }),
    ("heap-binding", |options, value| {
        let [set, binding] = parts(value, "SET:BINDING")?;
        Ok(options.with_heap_binding(number(set)?, number(binding)?))
    }),
];

/// Sets one of [`OPTIONS`]. `spell` gives an option's name as the caller's language has it.
///
/// # Errors
///
/// If the name or the value is unknown. The options then stay as they were.
pub fn set_option(options: &mut Options, name: &str, value: &str, spell: fn(&str) -> String) -> Result<(), Failure> {
    let Some((_, set)) = OPTIONS.iter().find(|(known, _)| spell(known) == name) else {
        let known: Vec<_> = OPTIONS.iter().map(|(known, _)| spell(known)).collect();
        return Err(Failure::argument(format!("unknown option `{name}`: expected one of {}", known.join(", "))));
    };
    *options = set(options.clone(), value).map_err(|fault| Failure::argument(format!("option `{name}`: {fault}")))?;
    Ok(())
}

/// The default limits, but for those that are named.
///
/// # Errors
///
/// If a name is unknown.
pub fn limits(settings: &[(impl AsRef<str>, u32)]) -> Result<Limits, Failure> {
    settings.iter().try_fold(Limits::new(), |limits, (name, value)| Ok(limits.with(name.as_ref().parse()?, *value)))
}

fn choice<T: FromStr<Err = ParseError>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: ParseError| error.to_string())
}

fn switch(value: &str) -> Result<bool, String> {
    value.parse().map_err(|_| format!("expected `true` or `false`, not `{value}`"))
}

fn number(value: &str) -> Result<u32, String> {
    number_in(value, 0..=u32::MAX)
}

fn number_in(value: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let found = value.parse().ok().filter(|number| range.contains(number));
    found.ok_or_else(|| format!("expected a whole number from {} to {}, not `{value}`", range.start(), range.end()))
}

fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn parts<'a, const COUNT: usize>(value: &'a str, form: &str) -> Result<[&'a str; COUNT], String> {
    let found: Vec<_> = value.split(':').map(str::trim).collect();
    found.try_into().map_err(|_| format!("expected {form}, not `{value}`"))
}
