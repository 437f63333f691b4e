//! Edits.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use spvx::reflect::ConstantValue;
use spvx_foreign::{Edit, Failure, Operand};

use crate::arguments::{self, optional_text, required, text};
use crate::diagnostics::{guard, spvx_error};
use crate::given;
use crate::module::spvx_module;
use crate::types::spvx_operand;

/// A list of changes to a module, as docs/edits.md describes them. An `id` is a result id from the module's reflection.
/// A `member` is an index into the struct or block `id`, or SPVX_NONE for the thing itself. An `entry_point` is the
/// `index` of a spvx_entry_point. Of two changes to the same thing, the later holds.
#[derive(Default)]
pub struct spvx_edits {
    list: Vec<Edit>,
    /// The first bad argument, which is reported when the edits are made.
    failure: Option<Failure>,
}

fn add(edits: Option<&mut spvx_edits>, edit: impl FnOnce() -> Result<Edit, Failure>) {
    let Some(edits) = edits else { return };
    match edit() {
        Ok(edit) => edits.list.push(edit),
        Err(failure) => _ = edits.failure.get_or_insert(failure),
    }
}

unsafe fn read_name(name: *const c_char) -> Result<String, Failure> {
    // SAFETY: the crate's contract.
    unsafe { text(name, "name") }.map(String::from)
}

unsafe fn read_operands(operands: *const spvx_operand, count: usize) -> Result<Vec<Operand>, Failure> {
    let read = |operand: &spvx_operand| {
        // SAFETY: the crate's contract.
        Ok(match unsafe { optional_text(operand.text, "text") }? {
            Some(text) => Operand::Text(text.into()),
            None if operand.is_id => Operand::Id { id: operand.number },
            None => Operand::Number(operand.number),
        })
    };
    // SAFETY: the crate's contract.
    unsafe { arguments::slice(operands, count, "operands") }?.iter().map(read).collect()
}

/// An empty list. Whatever is wrong with the changes that are added to it, spvx_module_edit reports.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_create() -> Box<spvx_edits> {
    Box::default()
}

/// Renames a variable, a block, a member or a specialisation constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_rename(edits: Option<&mut spvx_edits>, id: u32, member: u32, name: *const c_char) {
    // SAFETY: the crate's contract.
    add(edits, || Ok(Edit::Rename { id, member: given(member), name: unsafe { read_name(name) }? }));
}

/// Adds or replaces a decoration, such as "Binding" or "Flat".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_set_decoration(
    edits: Option<&mut spvx_edits>,
    id: u32,
    member: u32,
    name: *const c_char,
    operands: *const spvx_operand,
    operand_count: usize,
) {
    add(edits, || {
        // SAFETY: the crate's contract.
        let (name, operands) = unsafe { (read_name(name)?, read_operands(operands, operand_count)?) };
        Ok(Edit::SetDecoration { id, member: given(member), name, operands })
    });
}

/// Removes a decoration, if it is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_clear_decoration(
    edits: Option<&mut spvx_edits>,
    id: u32,
    member: u32,
    name: *const c_char,
) {
    // SAFETY: the crate's contract.
    add(edits, || Ok(Edit::ClearDecoration { id, member: given(member), name: unsafe { read_name(name) }? }));
}

/// Fixes a boolean specialisation constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_fix_bool(edits: Option<&mut spvx_edits>, id: u32, value: bool) {
    add(edits, || Ok(Edit::FixConstant { id, value: ConstantValue::Bool(value) }));
}

/// Fixes a specialisation constant of any numeric type that holds the value.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_fix_int(edits: Option<&mut spvx_edits>, id: u32, value: i64) {
    add(edits, || Ok(Edit::FixConstant { id, value: ConstantValue::Int(value) }));
}

/// Likewise.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_fix_uint(edits: Option<&mut spvx_edits>, id: u32, value: u64) {
    add(edits, || Ok(Edit::FixConstant { id, value: ConstantValue::Uint(value) }));
}

/// Fixes a floating-point specialisation constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_fix_float(edits: Option<&mut spvx_edits>, id: u32, value: f64) {
    add(edits, || Ok(Edit::FixConstant { id, value: ConstantValue::Float(value) }));
}

/// Takes a variable out of the interface. An output that is still written becomes private; any other has to be unused.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_remove_variable(edits: Option<&mut spvx_edits>, id: u32) {
    add(edits, || Ok(Edit::RemoveVariable { id }));
}

/// Removes every input and output of an entry point but these and the built-ins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_keep_variables(
    edits: Option<&mut spvx_edits>,
    entry_point: u32,
    ids: *const u32,
    count: usize,
) {
    // SAFETY: the crate's contract.
    add(edits, || Ok(Edit::KeepVariables { entry_point, ids: unsafe { arguments::slice(ids, count, "ids") }?.into() }));
}

/// Gives an entry point the name by which options choose it and the manifest reports it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_rename_entry_point(
    edits: Option<&mut spvx_edits>,
    entry_point: u32,
    name: *const c_char,
) {
    // SAFETY: the crate's contract.
    add(edits, || Ok(Edit::RenameEntryPoint { entry_point, name: unsafe { read_name(name) }? }));
}

/// Adds or replaces an execution mode, such as "EarlyFragmentTests".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_set_execution_mode(
    edits: Option<&mut spvx_edits>,
    entry_point: u32,
    name: *const c_char,
    operands: *const spvx_operand,
    operand_count: usize,
) {
    add(edits, || {
        // SAFETY: the crate's contract.
        let (name, operands) = unsafe { (read_name(name)?, read_operands(operands, operand_count)?) };
        Ok(Edit::SetExecutionMode { entry_point, name, operands })
    });
}

/// Removes an execution mode, if it is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edits_clear_execution_mode(
    edits: Option<&mut spvx_edits>,
    entry_point: u32,
    name: *const c_char,
) {
    // SAFETY: the crate's contract.
    add(edits, || Ok(Edit::ClearExecutionMode { entry_point, name: unsafe { read_name(name) }? }));
}

/// Sets the workgroup size, and fixes any specialisation constant that gave a dimension.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_set_workgroup_size(
    edits: Option<&mut spvx_edits>,
    entry_point: u32,
    x: u32,
    y: u32,
    z: u32,
) {
    add(edits, || Ok(Edit::SetWorkgroupSize { entry_point, size: [x, y, z] }));
}

/// A copy of the module with the edits made. It has the same ids.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_module_edit(
    module: Option<&spvx_module>,
    edits: Option<&spvx_edits>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_module>> {
    guard(error, || {
        let (spvx_module { module, name }, edits) = (required(module, "module")?, required(edits, "edits")?);
        edits.failure.clone().map_or(Ok(()), Err)?;
        Ok(Box::new(spvx_module { module: spvx_foreign::edit(module, name, &edits.list)?, name: name.clone() }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_edits_destroy(edits: Option<Box<spvx_edits>>) {
    drop(edits);
}
