//! Options, and the binding map among them.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use spvx::{Binding, BindingMap, BindingRule, Options};
use spvx_foreign::Failure;

use crate::arguments::{self, required, text};
use crate::diagnostics::{guard, spvx_error};
use crate::enums::{spvx_resource_kind, spvx_slot_class};
use crate::given;

/// How to translate.
#[derive(Clone)]
pub struct spvx_options {
    pub(crate) options: Options,
    /// The library's options do not give their map back.
    map: BindingMap,
}

/// The defaults for a target: "vulkan", "glsl110" to "glsl460", "essl100" to "essl320", or "hlsl30" to "hlsl68".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_create(
    target: *const c_char,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_options>> {
    guard(error, || {
        // SAFETY: the crate's contract.
        let options = Options::new(unsafe { text(target, "target") }?.parse()?);
        Ok(Box::new(spvx_options { options, map: BindingMap::new() }))
    })
}

/// A copy that can be changed apart.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_options_clone(options: Option<&spvx_options>) -> Option<Box<spvx_options>> {
    options.cloned().map(Box::new)
}

/// Sets an option by the name and the value of the command's flag: "entry" to "main", "match-vulkan" to "window", or
/// "vertex-semantic" to "0:POSITION". An option whose flag may be repeated gets one more value. docs/c.md lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_set(
    options: Option<&mut spvx_options>,
    name: *const c_char,
    value: *const c_char,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    // SAFETY: the crate's contract.
    guard(error, || unsafe { set(options, name, text(value, "value")?) }).is_some()
}

/// Sets an option that is a switch, such as "compact".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_set_bool(
    options: Option<&mut spvx_options>,
    name: *const c_char,
    value: bool,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    // SAFETY: the crate's contract.
    guard(error, || unsafe { set(options, name, &value.to_string()) }).is_some()
}

/// Sets an option that is a number, such as "patch-size".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_set_uint(
    options: Option<&mut spvx_options>,
    name: *const c_char,
    value: u64,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    // SAFETY: the crate's contract.
    guard(error, || unsafe { set(options, name, &value.to_string()) }).is_some()
}

unsafe fn set(options: Option<&mut spvx_options>, name: *const c_char, value: &str) -> Result<(), Failure> {
    // SAFETY: the crate's contract.
    let name = unsafe { text(name, "name") }?;
    spvx_foreign::set_option(&mut required(options, "options")?.options, name, value, str::to_owned)
}

/// Puts the resource at `set` and `binding` in `slot`. With SPVX_SLOT_NONE, that holds in each class that it takes a
/// slot of. `space` is the register space, or the set on "vulkan"; with SPVX_NONE it is the resource's set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_bind(
    options: Option<&mut spvx_options>,
    set: u32,
    binding: u32,
    slot_class: MaybeUninit<spvx_slot_class>,
    slot: u32,
    space: u32,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    change_map(options, error, |map| {
        // SAFETY: the crate's contract.
        let class = unsafe { spvx_slot_class::read(slot_class) }?;
        let binding = class.into_iter().fold(Binding::descriptor(set, binding, slot), Binding::of_class);
        Ok(map.with_binding(given(space).into_iter().fold(binding, Binding::in_space)))
    })
}

/// Puts a buffer that has no descriptor in `slot`: the push constants, the draw parameters, the workgroup count, the
/// draw index or the shader record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_bind_kind(
    options: Option<&mut spvx_options>,
    kind: MaybeUninit<spvx_resource_kind>,
    slot: u32,
    space: u32,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    change_map(options, error, |map| {
        // SAFETY: the crate's contract.
        let binding = unsafe { spvx_resource_kind::read(kind) }?.and_then(|kind| Binding::of_kind(kind, slot));
        let binding =
            binding.ok_or_else(|| Failure::argument("`kind` is not that of a buffer without a descriptor"))?;
        Ok(map.with_binding(given(space).into_iter().fold(binding, Binding::in_space)))
    })
}

/// On OpenGL, puts an image in the texture unit `slot` as it is combined with one separate sampler.
/// `sampler_element` is SPVX_NONE unless the sampler is an element of an array.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_options_bind_pair(
    options: Option<&mut spvx_options>,
    set: u32,
    binding: u32,
    sampler_set: u32,
    sampler_binding: u32,
    sampler_element: u32,
    slot: u32,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    let pair =
        Binding::descriptor(set, binding, slot).with_sampler(sampler_set, sampler_binding, given(sampler_element));
    change_map(options, error, |map| Ok(map.with_binding(pair)))
}

/// Puts each resource of a set and a class in the slot `binding + shift`. SPVX_NONE is any set, and SPVX_SLOT_NONE any
/// class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_shift_bindings(
    options: Option<&mut spvx_options>,
    set: u32,
    slot_class: MaybeUninit<spvx_slot_class>,
    shift: u32,
    space: u32,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    change_map(options, error, |map| {
        let mut rule = given(set).into_iter().fold(BindingRule::shift(shift), BindingRule::for_set);
        // SAFETY: the crate's contract.
        rule = unsafe { spvx_slot_class::read(slot_class) }?.into_iter().fold(rule, BindingRule::for_class);
        Ok(map.with_rule(given(space).into_iter().fold(rule, BindingRule::in_space)))
    })
}

/// Says how many slots of a class the host has, in place of the target's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_limit_slots(
    options: Option<&mut spvx_options>,
    slot_class: MaybeUninit<spvx_slot_class>,
    count: u32,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    change_map(options, error, |map| {
        // SAFETY: the crate's contract.
        let class = unsafe { spvx_slot_class::read(slot_class) }?;
        Ok(map.with_limit(class.ok_or_else(|| Failure::argument("a limit needs a class of slots"))?, count))
    })
}

/// Replaces all bindings with those in the `size` bytes of a binding map or of an earlier manifest. They are TOML if
/// `name` ends in ".toml", and otherwise JSON. `name` is for diagnostics, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_options_read_bindings(
    options: Option<&mut spvx_options>,
    contents: *const c_void,
    size: usize,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> bool {
    change_map(options, error, |_| {
        // SAFETY: the crate's contract.
        let (bytes, name) =
            unsafe { (arguments::slice(contents.cast(), size, "contents")?, arguments::file_name(name, "bindings")) };
        let text = str::from_utf8(bytes).map_err(|_| Failure::argument(format!("{name} is not UTF-8")))?;
        let is_toml = name.to_ascii_lowercase().ends_with(".toml");
        let read = if is_toml { BindingMap::from_toml } else { BindingMap::from_json };
        read(text.trim_start_matches('\u{feff}'), &name).map_err(Failure::in_module(&name))
    })
}

fn change_map(
    options: Option<&mut spvx_options>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
    change: impl FnOnce(BindingMap) -> Result<BindingMap, Failure>,
) -> bool {
    let body = || {
        let own = required(options, "options")?;
        own.map = change(own.map.clone())?;
        own.options = own.options.clone().with_binding_map(own.map.clone());
        Ok(())
    };
    guard(error, body).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_options_destroy(options: Option<Box<spvx_options>>) {
    drop(options);
}
