//! Changes to a module before it is translated. They are made to its words, which are then decoded again, so an
//! edited module is a module like any other.

mod annotations;
mod constants;
mod entry_points;
mod removal;
mod validity;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use spvx_ir::Patch;

pub(crate) use self::constants::settings;
use crate::Error;
use crate::reflect::{ConstantId, ConstantValue, EntryPointId, MemberId, Operand, Source, TypeId, VariableId};

type Map<Key, Value> = IndexMap<Key, Value, FxBuildHasher>;
/// The operands to set for each name, or `None` to clear it.
type Settings<Key> = Map<(Key, String), Option<Vec<Operand>>>;

/// Something that can be renamed or decorated. Each of the handles converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// A variable, which for a block is its instance.
    Variable(VariableId),
    /// A type, such as a block.
    Type(TypeId),
    /// A member of a struct or a block.
    Member(MemberId),
    /// A specialisation constant.
    Constant(ConstantId),
}

macro_rules! items {
    ($($variant:ident($handle:ty))*) => {$(
        impl From<$handle> for Item {
            fn from(handle: $handle) -> Self {
                Self::$variant(handle)
            }
        }
    )*};
}

items!(Variable(VariableId) Type(TypeId) Member(MemberId) Constant(ConstantId));

/// A list of changes for [`Module::edit`](crate::Module::edit), which checks them. Of two changes to the same thing,
/// the later holds.
///
/// ```
/// # let bytes = std::fs::read("samples/lighting.frag.spv")?;
/// let module = spvx::Module::parse(&bytes)?;
/// let mut edits = spvx::Edits::new();
/// for variable in module.reflect()?.variables() {
///     if let Some(binding) = variable.binding() {
///         edits.set_decoration(variable.id(), "Binding", &[(binding + 10).into()]);
///     }
/// }
/// let translation = module.edit(&edits)?.translate(&spvx::Options::new("vulkan".parse()?))?;
/// assert!(translation.source().contains("binding = 10"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Edits {
    names: Map<Item, String>,
    decorations: Settings<Item>,
    constants: Vec<(ConstantId, ConstantValue)>,
    entry_names: Map<EntryPointId, String>,
    modes: Settings<EntryPointId>,
    workgroup_sizes: Map<EntryPointId, [u32; 3]>,
    removed: BTreeSet<VariableId>,
    kept: Map<EntryPointId, BTreeSet<VariableId>>,
}

impl Edits {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Renames a variable, a block, a member or a constant. As with any name, the source gets a legal form of it.
    pub fn rename(&mut self, item: impl Into<Item>, name: impl Into<String>) -> &mut Self {
        self.names.insert(item.into(), name.into());
        self
    }

    /// Gives an entry point the name by which options choose it and the manifest reports it.
    pub fn rename_entry_point(&mut self, entry: EntryPointId, name: impl Into<String>) -> &mut Self {
        self.entry_names.insert(entry, name.into());
        self
    }

    /// Adds or replaces the decoration of this name, such as `Binding` or `Flat`. It also replaces its opposite, as
    /// `RowMajor` does `ColMajor`.
    pub fn set_decoration(&mut self, item: impl Into<Item>, name: &str, operands: &[Operand]) -> &mut Self {
        record(&mut self.decorations, item.into(), name, Some(operands));
        self
    }

    /// Removes the decoration of this name, if it is there.
    pub fn clear_decoration(&mut self, item: impl Into<Item>, name: &str) -> &mut Self {
        record(&mut self.decorations, item.into(), name, None);
        self
    }

    /// Makes a specialisation constant, and any other with its `SpecId`, an ordinary constant. Whatever then depends
    /// on constants alone is computed, array lengths and the workgroup size included.
    pub fn fix_constant(&mut self, constant: ConstantId, value: impl Into<ConstantValue>) -> &mut Self {
        self.constants.push((constant, value.into()));
        self
    }

    /// Adds or replaces the execution mode of this name, such as `EarlyFragmentTests`. It also replaces those that it
    /// excludes, as `DepthLess` does `DepthGreater`.
    pub fn set_execution_mode(&mut self, entry: EntryPointId, name: &str, operands: &[Operand]) -> &mut Self {
        if let ("LocalSize", &[Operand::Number(x), Operand::Number(y), Operand::Number(z)]) = (name, operands) {
            return self.set_workgroup_size(entry, [x, y, z]);
        }
        record(&mut self.modes, entry, name, Some(operands));
        self
    }

    /// Removes the execution mode of this name, if it is there.
    pub fn clear_execution_mode(&mut self, entry: EntryPointId, name: &str) -> &mut Self {
        record(&mut self.modes, entry, name, None);
        self
    }

    /// Sets the workgroup size. A specialisation constant that gave a dimension is fixed to the new one, so that
    /// whatever else depends on it follows.
    pub fn set_workgroup_size(&mut self, entry: EntryPointId, size: [u32; 3]) -> &mut Self {
        self.workgroup_sizes.insert(entry, size);
        self
    }

    /// Takes a variable out of the interface of every entry point. An output that is still written becomes private to
    /// the shader. Any other variable has to be unused.
    pub fn remove_variable(&mut self, variable: VariableId) -> &mut Self {
        self.removed.insert(variable);
        self
    }

    /// [Removes](Self::remove_variable) every input and output of an entry point but `kept` and the built-ins.
    pub fn keep_variables(&mut self, entry: EntryPointId, kept: impl IntoIterator<Item = VariableId>) -> &mut Self {
        self.kept.insert(entry, kept.into_iter().collect());
        self
    }
}

/// Records a setting. One that was made before moves to the end, so that settings apply in the order last made.
fn record<Key: Eq + std::hash::Hash>(settings: &mut Settings<Key>, key: Key, name: &str, operands: Option<&[Operand]>) {
    let key = (key, name.to_owned());
    settings.shift_remove(&key);
    settings.insert(key, operands.map(<[Operand]>::to_vec));
}

/// Why an edit cannot be made.
enum Refusal {
    Edit(Error),
    Module(spvx_ir::Error),
}

impl From<spvx_ir::Error> for Refusal {
    fn from(error: spvx_ir::Error) -> Self {
        Self::Module(error)
    }
}

type Outcome<T = ()> = Result<T, Refusal>;

fn refuse<T>(message: impl AsRef<str>) -> Outcome<T> {
    Err(Refusal::Edit(Error::edit(message.as_ref(), None)))
}

fn foreign_handle<T>() -> Outcome<T> {
    refuse("a handle of the edits belongs to another module")
}

/// What the steps of an edit share. Changes to names and decorations gather in `annotations`, and are written last.
struct Editor<'a> {
    source: &'a Source<'a>,
    patch: Patch<'a>,
    annotations: annotations::Changes,
}

pub(crate) fn apply(module: &spvx_ir::Module, edits: &Edits) -> Result<spvx_ir::Module, Error> {
    let source = &Source::new(module);
    let mut editor = Editor { source, patch: Patch::new(&module.binary), annotations: Default::default() };
    let steps = || {
        editor.annotate(edits)?;
        let fixed = editor.entry_point_modes(edits)?;
        editor.fix_constants(&edits.constants, &fixed)?;
        editor.workgroup_built_in(edits)?;
        let unlisted = editor.remove_variables(edits)?;
        editor.entry_point_lists(edits, &unlisted)?;
        editor.write_annotations()?;
        Ok(editor.patch.finish()?)
    };
    match steps() {
        Ok(None) => Ok(module.clone()),
        Ok(Some(binary)) => {
            let edited = constants::decode_folded(Arc::new(binary))?;
            let changes_entry = !edits.modes.is_empty() || !edits.workgroup_sizes.is_empty();
            if changes_entry || !edits.decorations.is_empty() || !edits.constants.is_empty() {
                check(module, &edited, edits)?;
            }
            Ok(edited)
        }
        Err(Refusal::Edit(error)) => Err(error),
        Err(Refusal::Module(error)) => Err(Error::from_ir(&error, Some(&module.binary))),
    }
}

pub(crate) fn check(original: &spvx_ir::Module, edited: &spvx_ir::Module, edits: &Edits) -> Result<(), Error> {
    entry_points::check_workgroups(original, edited).and_then(|()| validity::check(original, edited, edits))
}
