//! The result of a translation.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use spvx_lower::interface::RemarkKind;

use crate::record::Record;
use crate::resource::register_class;
use crate::text::{list, with_count};
use crate::{Diagnostic, Manifest, Severity, Stage, Target};

const MAX_LISTED_SLOTS: usize = 6;

/// Source for one entry point and one target, with what a host needs to know to use it.
///
/// ```
/// # let bytes = std::fs::read("samples/lighting.frag.spv")?;
/// let translation = spvx::translate(&bytes, &spvx::Options::new("webgl2".parse()?))?;
/// for diagnostic in translation.diagnostics() {
///     eprint!("{}", diagnostic.render("lighting.frag.spv"));
/// }
/// assert_eq!(translation.stage(), spvx::Stage::Fragment);
/// assert!(translation.source().starts_with("#version 300 es"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Translation {
    source: String,
    pub(crate) record: Record,
    manifest: OnceLock<Manifest>,
    diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl Translation {
    pub(crate) fn new(
        module: &spvx_ir::Module,
        output: spvx_emit::Output,
        target: Target,
        options: &spvx_lower::target::Options,
    ) -> Self {
        let (source, record) = Record::split(module, output, target, options);
        Self { source, record, manifest: OnceLock::new(), diagnostics: OnceLock::new() }
    }

    /// The source. Its entry function is `main`, unless an option names it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The entry point's stage.
    pub fn stage(&self) -> Stage {
        self.record.stage
    }

    /// The source, without a copy.
    pub fn into_source(self) -> String {
        self.source
    }

    /// Warnings of faults that [`repair`](crate::repair()) mends, then what the host has to know of this translation.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| {
            let record = &self.record;
            let mut all = crate::repair::warnings(&record.binary, record.suspicion);
            all.extend(remarks(record));
            match record.linked_as {
                Some(stage) => all.iter_mut().for_each(|diagnostic| diagnostic.stage = stage),
                None => all.extend(assigned_slots_note(record).into_iter().chain(record.of_options.iter().cloned())),
            }
            all
        })
    }

    /// Where the host binds each resource, and what else the source expects of it.
    pub fn manifest(&self) -> &Manifest {
        self.manifest.get_or_init(|| Manifest::new(&self.record))
    }
}

impl fmt::Debug for Translation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translation")
            .field("source", &self.source)
            .field("manifest", self.manifest())
            .field("diagnostics", &self.diagnostics())
            .finish()
    }
}

/// One diagnostic for each different remark, at the first instruction that has it.
fn remarks(record: &Record) -> impl Iterator<Item = Diagnostic> {
    let mut counts = BTreeMap::<_, usize>::new();
    record.remarks.iter().for_each(|remark| *counts.entry((remark.code, &remark.message)).or_default() += 1);
    record.remarks.iter().filter_map(move |remark| {
        let message = with_count(&remark.message, counts.remove(&(remark.code, &remark.message))?);
        let severity = if remark.kind == RemarkKind::Warning { Severity::Warning } else { Severity::Note };
        Some(Diagnostic::new(severity, remark.code, &message).at(remark.offset, Some(&record.binary)))
    })
}

fn assigned_slots_note(record: &Record) -> Option<Diagnostic> {
    let offset = record.resources.iter().find(|resource| resource.is_assigned)?.offset;
    let slots = record.named_resources().filter(|(resource, _)| resource.is_assigned).map(|(resource, name)| {
        let slot = resource.slot.unwrap_or_default();
        match (register_class(resource, record.target), resource.space) {
            (None, _) => format!("`{name}` at binding {slot}"),
            (Some(class), 0) => format!("`{name}` at {class}{slot}"),
            (Some(class), space) => format!("`{name}` at {class}{slot} in space{space}"),
        }
    });
    let message = format!("assigned slots that the module does not give: {}", list(slots, MAX_LISTED_SLOTS));
    let help = "bind as the manifest says: a stage that is translated separately may get other slots";
    Some(
        Diagnostic::new(Severity::Note, "assigned-slots", &message)
            .at(offset, Some(&record.binary))
            .with_help(Some(help)),
    )
}
