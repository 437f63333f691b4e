//! Repairs.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use spvx::{Change, RepairOptions};
use spvx_foreign::Failure;

use crate::arena::{Arena, Lazy};
use crate::diagnostics::{guard, spvx_error};
use crate::limits::{self, spvx_limit};
use crate::module;

/// A module with the faults mended that real producers leave.
pub struct spvx_repair {
    repair: spvx::Repair,
    result: Lazy<spvx_repaired>,
}

/// A repaired module, and what was changed.
#[repr(C)]
pub struct spvx_repaired {
    /// In bytes.
    size: usize,
    /// In the byte order of the input.
    words: *const u32,
    change_count: usize,
    changes: *const *const spvx_change,
}

/// One thing that a repair changed.
#[repr(C)]
pub struct spvx_change {
    /// The code under which a translation warns of the fault.
    code: *const c_char,
    /// The fault and its remedy.
    message: *const c_char,
    /// Where it was in the input.
    word_offset: u32,
}

/// Repairs `size` bytes of SPIR-V. With `reorder`, it puts all blocks in structured order, even where theirs is valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_repair_create(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
    reorder: bool,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_repair>> {
    // SAFETY: the crate's contract.
    unsafe { spvx_repair_create_with_limits(spirv, size, name, reorder, null(), 0, error) }
}

/// The same with other limits than the default ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_repair_create_with_limits(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
    reorder: bool,
    limits: *const spvx_limit,
    limit_count: usize,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_repair>> {
    guard(error, || {
        // SAFETY: the crate's contract.
        let ((bytes, name), limits) =
            unsafe { (module::input(spirv, size, name)?, limits::read(limits, limit_count)?) };
        let repair = spvx::repair(bytes, &RepairOptions::new().with_reorder(reorder).with_limits(limits));
        Ok(Box::new(spvx_repair { repair: repair.map_err(Failure::in_module(&name))?, result: Lazy::default() }))
    })
}

/// The words and the changes.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_repair_get_result(repair: Option<&spvx_repair>) -> *const spvx_repaired {
    let Some(spvx_repair { repair, result }) = repair else { return null() };
    result.get(|arena| {
        arena.value(spvx_repaired {
            size: repair.bytes().len(),
            // Vulkan wants them aligned.
            words: arena.array(repair.bytes().as_chunks().0, |&word| u32::from_ne_bytes(word)),
            change_count: repair.changes().len(),
            changes: arena.pointers(repair.changes(), change),
        })
    })
}

fn change(arena: &Arena, from: &Change) -> spvx_change {
    spvx_change {
        code: arena.text(from.code()),
        message: arena.text(&from.to_string()),
        word_offset: from.word_offset(),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_repair_destroy(repair: Option<Box<spvx_repair>>) {
    drop(repair);
}
