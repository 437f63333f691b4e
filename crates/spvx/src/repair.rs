//! Repairs the faults that real producers leave, and words what was found.

use std::fmt;
use std::sync::Arc;

use spvx_ir::{Binary, Definitions, Disassembler, Suspicion};
use spvx_repair::Role;

use crate::module::read;
use crate::text::{list, printable, with_count};
use crate::{Diagnostic, Error, Severity};

const MAX_LISTED: usize = 16;

/// How to [`repair`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct RepairOptions {
    reorder: bool,
    limits: crate::Limits,
}

impl RepairOptions {
    /// Changes only what is faulty.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts the blocks of every function in structured order, even where their order is valid.
    pub fn with_reorder(mut self, reorder: bool) -> Self {
        self.reorder = reorder;
        self
    }

    /// Refuses modules by these limits, in place of the default ones.
    pub fn with_limits(mut self, limits: crate::Limits) -> Self {
        self.limits = limits;
        self
    }
}

/// A repaired module.
#[derive(Clone, Debug)]
pub struct Repair {
    bytes: Vec<u8>,
    changes: Vec<Change>,
}

impl Repair {
    /// The module, in the byte order of the input. Without changes, these are the very bytes of the input.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The module, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// What was changed.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// One thing that [`repair`] changed. It displays as the fault and its remedy, on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    code: &'static str,
    offset: u32,
    fault: String,
    remedy: String,
}

impl Change {
    /// `interface-list`, `block-order` or `shared-block`. A translation warns of the fault under the same code.
    pub fn code(&self) -> &str {
        self.code
    }

    /// Where in the input the entry point, the function or the block starts, in words.
    pub fn word_offset(&self) -> u32 {
        self.offset
    }

    /// What was wrong.
    pub fn fault(&self) -> &str {
        &self.fault
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.fault, self.remedy)
    }
}

/// Repairs interface lists, the order of blocks, and unreachable blocks that are both a merge block and a continue
/// target. Repairing the result changes nothing, and instructions that spvx does not know pass through.
///
/// ```
/// # let bytes = std::fs::read("samples/lighting.frag.spv")?;
/// let repair = spvx::repair(&bytes, &spvx::RepairOptions::new())?;
/// for change in repair.changes() {
///     println!("{change}");
/// }
/// assert_eq!(repair.bytes(), bytes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If spvx finds the module invalid in some other way. It does not check all that `spirv-val` does.
pub fn repair(bytes: &[u8], options: &RepairOptions) -> Result<Repair, Error> {
    let binary = read(bytes, options.limits)?;
    let in_input = |error| Error::from_ir(&error, Some(&binary));
    let outcome = spvx_repair::repair(&binary, options.reorder).map_err(in_input)?;
    let changes = describe(&binary, &outcome.changes);
    let repaired = outcome.binary.map(Arc::new);
    if let Some(error) = other_fault(repaired.as_ref().unwrap_or(&binary)) {
        // The fault is reported in the input if it shows there, since the caller can look up those offsets.
        let in_output = || Error::from_ir(&error, repaired.as_ref());
        return Err(other_fault(&binary).map_or_else(in_output, in_input));
    }
    let is_big_endian = bytes.starts_with(&spirv::MAGIC_NUMBER.to_be_bytes());
    let to_bytes = if is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    let bytes =
        repaired.map_or_else(|| bytes.to_vec(), |binary| binary.words().iter().copied().flat_map(to_bytes).collect());
    Ok(Repair { bytes, changes })
}

/// The error that makes `binary` invalid, if there surely is one. With an instruction that is newer than the grammar
/// there is no telling, since it may define anything or end a block.
fn other_fault(binary: &Arc<Binary>) -> Option<spvx_ir::Error> {
    let error = spvx_ir::Module::decode(binary).err().filter(|error| error.kind() == spvx_ir::ErrorKind::Invalid)?;
    binary.instructions().flatten().all(|raw| raw.op().is_some()).then_some(error)
}

/// One warning for each kind of fault that [`repair`] would change.
pub(crate) fn warnings(binary: &Arc<Binary>, suspicion: Suspicion) -> Vec<Diagnostic> {
    let (firsts, counts): (Vec<_>, Vec<_>) = spvx_repair::needed_changes(binary, suspicion).into_iter().unzip();
    let warning = |(first, count): (Change, usize)| {
        Diagnostic::new(Severity::Warning, first.code, &with_count(&first.fault, count))
            .at(first.offset, Some(binary))
            .with_help(Some("spvx accepts this, but a driver may not: `spvx repair` mends it"))
    };
    describe(binary, &firsts).into_iter().zip(counts).map(warning).collect()
}

fn describe(binary: &Binary, changes: &[spvx_repair::Change]) -> Vec<Change> {
    if changes.is_empty() {
        return Vec::new();
    }
    let (names, definitions) = (Disassembler::new(binary), Definitions::new(binary));
    let offset_of = |id| definitions.get(id).map_or(0, |raw| raw.offset);
    let describe = |change: &spvx_repair::Change| match *change {
        spvx_repair::Change::Interface { offset, ref missing, ref repeated, ref foreign } => {
            let parts = [
                (missing, "lacks", "", "added what it lacks"),
                (repeated, "repeats", "", "removed the repeats"),
                (foreign, "has", " although it is for inputs and outputs up to SPIR-V 1.3", "removed the others"),
            ];
            let (mut faults, mut remedies) = (Vec::new(), Vec::new());
            for (ids, verb, reason, remedy) in parts.into_iter().filter(|(ids, ..)| !ids.is_empty()) {
                faults.push(format!("{verb} {}{reason}", list(ids.iter().map(|&id| names.id(id)), MAX_LISTED)));
                remedies.push(remedy);
            }
            let name = binary.instruction(offset).ok().and_then(|raw| raw.text(2)).unwrap_or_default();
            let fault = format!("the interface list of `{}` {}", printable(&name), faults.join(", and "));
            Change { code: "interface-list", offset, fault, remedy: remedies.join(", and ") }
        }
        spvx_repair::Change::Split { block, header, role, new_block } => {
            let role = if role == Role::Merge { "merge block" } else { "continue target" };
            Change {
                code: "shared-block",
                offset: offset_of(block),
                fault: format!("the unreachable block {} is both a merge block and a continue target", names.id(block)),
                remedy: format!("gave {} the new {role} %{new_block}", names.id(header)),
            }
        }
        spvx_repair::Change::Order { function, early } => {
            let name = names.id(function);
            let fault = match early.map(|(block, dominator)| (names.id(block), names.id(dominator))) {
                Some((block, dominator)) => format!("in {name}, block {block} precedes its dominator {dominator}"),
                None => format!("the blocks of {name} are not in structured order"),
            };
            Change { code: "block-order", offset: offset_of(function), fault, remedy: "reordered the blocks".into() }
        }
    };
    changes.iter().map(describe).collect()
}
