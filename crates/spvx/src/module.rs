//! Reads a module and hands it to a back end.

use std::fmt;
use std::sync::Arc;

use spvx_ir::{Binary, Sorting};

use crate::reflect::{ConstantValue, EntryPointId, Reflection, reflect};
use crate::translator::with_kept_memory;
use crate::{
    Check, Edits, EntryPoint, Error, Inspection, Limits, Options, Stage, Trace, Translation, advice, back_end, check,
    edit, entry_point, inspect,
};

/// A module that has been read and checked, and can be translated any number of times, from any thread.
///
/// ```
/// # let bytes = std::fs::read("samples/two-entry-points.frag.spv")?;
/// let module = spvx::Module::parse(&bytes)?;
/// for entry in module.entry_points() {
///     let options = spvx::Options::new("hlsl60".parse()?).with_entry_point(entry.name()).with_stage(entry.stage());
///     assert_eq!(module.translate(&options)?.manifest().entry_point(), entry.name());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Module {
    ir: spvx_ir::Module,
    /// The indices of the entry points, sorted by name, so that translating each of many takes linear time.
    by_name: Vec<usize>,
}

impl Module {
    fn new(mut ir: spvx_ir::Module) -> Self {
        ir.release_spare_memory();
        let mut by_name = Vec::from_iter(0..ir.entry_points.len());
        by_name.order_by(|&index| ir.text(ir.entry_points[index].name));
        Self { ir, by_name }
    }

    /// Reads SPIR-V 1.0 to 1.6 of either byte order.
    ///
    /// # Errors
    ///
    /// If the module is invalid, or of a kind that no target can take, such as an OpenCL kernel.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with_limits(bytes, Limits::new())
    }

    /// The same, with other limits than the default ones. They also hold for whatever is then done with the module.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_limits(bytes: &[u8], limits: Limits) -> Result<Self, Error> {
        let binary = read(bytes, limits)?;
        spvx_ir::Module::decode(&binary).map(Self::new).map_err(|error| Error::from_ir(&error, Some(&binary)))
    }

    /// Reads a module that is held as words, as Vulkan takes it.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn from_words(words: &[u32]) -> Result<Self, Error> {
        Self::parse(bytemuck::cast_slice(words))
    }

    /// The entry points, in the module's order.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = EntryPoint<'_>> {
        entry_point::all(&self.ir)
    }

    /// The entry point with this name and stage. What is left out matches any.
    ///
    /// # Errors
    ///
    /// If none matches, or several do.
    pub fn entry_point(&self, name: Option<&str>, stage: Option<Stage>) -> Result<EntryPoint<'_>, Error> {
        entry_point::find(&self.ir, name, stage)
    }

    /// Everything that the module declares, and what its entry points do with it.
    ///
    /// # Errors
    ///
    /// If an entry point reaches a recursive call.
    pub fn reflect(&self) -> Result<Reflection, Error> {
        reflect(&self.ir, None).map_err(|error| Error::from_ir(&error, Some(&self.ir.binary)))
    }

    /// One entry point, with only the variables that it uses.
    ///
    /// # Errors
    ///
    /// If it reaches a recursive call, or if the module has no such entry point.
    pub fn reflect_entry_point(&self, entry: EntryPointId) -> Result<Reflection, Error> {
        if entry.0 >= self.ir.entry_points.len() {
            return Err(Error::entry_point("the module has no such entry point", "the handle is from another module"));
        }
        reflect(&self.ir, Some(entry)).map_err(|error| Error::from_ir(&error, Some(&self.ir.binary)))
    }

    /// What the analyses make of the module, with the translation, or the refusal, of each entry point. If `options`
    /// choose an entry point, it has only that one and the functions that it reaches.
    ///
    /// # Errors
    ///
    /// If `options` choose an entry point, but match none or several.
    pub fn inspect(&self, options: &Options) -> Result<Inspection, Error> {
        inspect::inspect(&self.ir, options)
    }

    /// The IR of one entry point after each step of lowering.
    ///
    /// # Errors
    ///
    /// If `options` do not single out an entry point.
    pub fn trace(&self, options: &Options) -> Result<Trace, Error> {
        inspect::trace::trace(&self.ir, options)
    }

    /// A copy of the module with `edits` made. Its handles are those of this one, but its word offsets are its own.
    ///
    /// # Errors
    ///
    /// If an edit does not suit the module, such as a value that its constant cannot hold, or the removal of an input
    /// that is still read.
    pub fn edit(&self, edits: &Edits) -> Result<Self, Error> {
        edit::apply(&self.ir, edits).map(Self::new)
    }

    /// Checks a module that was made from `original` by changing its words, as [`edit`](Self::edit) checks its own.
    ///
    /// # Errors
    ///
    /// If it breaks a rule of Vulkan that `original` keeps and on which valid source depends, such as that two inputs
    /// do not share a location.
    pub fn check_changes(&self, original: &Self) -> Result<(), Error> {
        edit::check(&original.ir, &self.ir, &Edits::new())
    }

    /// Translates one entry point.
    ///
    /// # Errors
    ///
    /// If `options` do not single out an entry point, if what it reaches is invalid, or if the target cannot express it.
    pub fn translate(&self, options: &Options) -> Result<Translation, Error> {
        self.translate_with(options, &[])
    }

    /// Translates one entry point with specialisation constants fixed. Each is given by its `SpecId`, as in Vulkan's
    /// `VkSpecializationInfo`, and an id that the module lacks is passed over.
    ///
    /// Where an [edit](Edits::fix_constant) takes the values, the source is the same. It comes sooner, since the module
    /// is decoded again only if a type or the workgroup size depends on a constant.
    ///
    /// ```
    /// # let bytes = std::fs::read("samples/specialization.comp.spv")?;
    /// let (module, options) = (spvx::Module::parse(&bytes)?, spvx::Options::new("essl310".parse()?));
    /// for gain in [0.25, 2.0] {
    ///     let variant = module.translate_variant(&options, &[(2, false.into()), (3, gain.into())])?;
    ///     assert!(!variant.source().contains("NEGATE"));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`translate`](Self::translate), and if a constant cannot hold its value.
    pub fn translate_variant(
        &self,
        options: &Options,
        constants: &[(u32, ConstantValue)],
    ) -> Result<Translation, Error> {
        let settings = edit::settings(&self.ir, constants)?;
        let has_entry = !self.ir.entry_points.is_empty();
        if settings.is_empty() || (has_entry && self.ir.can_fix_in_place(self.choose(options)?)) {
            return self.translate_with(options, &settings);
        }
        self.edit(&Edits::fixing(&self.ir, constants))?.translate(options)
    }

    /// Finds all that keeps the target from taking one entry point, where [`translate`](Self::translate) gives only the
    /// first obstacle.
    ///
    /// # Errors
    ///
    /// If `options` do not single out an entry point, if what it reaches is invalid or beyond a limit, or if the binding
    /// map does not suit it.
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        check::check(&|| self.prepare(options, &[]), options)
    }

    fn translate_with(&self, options: &Options, settings: &[(spvx_ir::Value, u64)]) -> Result<Translation, Error> {
        let attempt = |options: &Options| {
            let (mut module, entry) = self.prepare(options, settings)?;
            with_kept_memory(4 * module.binary.words().len(), |kept| {
                back_end::run(&mut module, entry, options, &mut kept.printing)
            })
        };
        attempt(options).map_err(|error| advice::complete(error, options, attempt))
    }

    /// A copy for a back end to rewrite, and the entry point that `options` choose in it.
    fn prepare(
        &self,
        options: &Options,
        settings: &[(spvx_ir::Value, u64)],
    ) -> Result<(spvx_ir::Module, spvx_ir::EntryPoint), Error> {
        let one_of_many = (self.by_name.len() > 1).then(|| self.choose(options)).transpose()?;
        let mut module = one_of_many.and_then(|entry| self.ir.excerpt(entry)).unwrap_or_else(|| self.ir.copy());
        if !settings.is_empty() {
            module.fix(settings);
        }
        let entry = entry_point::select(&mut module, options)?;
        Ok((module, entry))
    }

    fn choose(&self, options: &Options) -> Result<&spvx_ir::EntryPoint, Error> {
        let (name, all) = (options.entry_point.as_deref(), &self.ir.entry_points);
        let named = name.map_or(&self.by_name[..], |name| {
            let name_of = |index: &usize| self.ir.text(all[*index].name);
            let rest = &self.by_name[self.by_name.partition_point(|index| name_of(index) < name)..];
            &rest[..rest.partition_point(|index| name_of(index) == name)]
        });
        entry_point::find_among(&self.ir, named.iter().copied(), name, options.stage).map(|entry| &all[entry.id().0])
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("entry_points", &self.entry_points().collect::<Vec<_>>()).finish_non_exhaustive()
    }
}

pub(crate) fn read(bytes: &[u8], limits: Limits) -> Result<Arc<Binary>, Error> {
    Binary::from_bytes(bytes, limits.0).map(Arc::new).map_err(|error| Error::from_ir(&error, None))
}
