//! From bytes to source in one call.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use spvx_ir::Binary;

use crate::module::read;
use crate::{Error, Limits, Options, Translation, advice, back_end, entry_point};

/// The size in bytes of the largest module, and of the longest source, whose working memory a thread keeps.
const MAX_KEPT_MODULE: usize = 1 << 17;

/// Translates one entry point of a SPIR-V module of either byte order. The bytes need not be aligned.
///
/// Each thread keeps the working memory of its last calls, up to a few megabytes, until it ends. A [`Translator`] gives
/// control over that.
///
/// # Errors
///
/// If the module is invalid, if `options` do not single out an entry point, or if the target cannot express it.
pub fn translate(bytes: &[u8], options: &Options) -> Result<Translation, Error> {
    with_kept_memory(bytes.len(), |translator| translator.translate(bytes, options))
}

/// Runs `work` with the thread's own translator, unless the module has too many bytes for its memory to be kept.
pub(crate) fn with_kept_memory(
    module_size: usize,
    work: impl FnOnce(&mut Translator) -> Result<Translation, Error>,
) -> Result<Translation, Error> {
    thread_local!(static KEPT: Cell<Option<Box<Translator>>> = const { Cell::new(None) });
    if module_size > MAX_KEPT_MODULE {
        return work(&mut Translator::new());
    }
    // A thread that is ending has no storage of its own any more.
    let mut translator = KEPT.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let translation = work(&mut translator);
    if translation.as_ref().is_ok_and(|done| done.source().len() <= MAX_KEPT_MODULE) {
        _ = KEPT.try_with(|kept| kept.set(Some(translator)));
    }
    translation
}

/// Translates a module that is held as words, as Vulkan takes it.
///
/// # Errors
///
/// As for [`translate`].
pub fn translate_words(words: &[u32], options: &Options) -> Result<Translation, Error> {
    translate(bytemuck::cast_slice(words), options)
}

/// Translates as [`translate`] does, with working memory that the caller owns.
///
/// It holds at most as much as the largest module so far has needed, until it is dropped. Give each thread its own.
///
/// ```
/// # let shaders = [&std::fs::read("samples/lighting.frag.spv")?];
/// let options = spvx::Options::new("essl300".parse()?);
/// let mut translator = spvx::Translator::new();
/// for bytes in shaders {
///     println!("{}", translator.translate(bytes, &options)?.source());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Translator {
    limits: Limits,
    decoding: spvx_ir::Buffers,
    pub(crate) printing: spvx_emit::Buffers,
}

impl Translator {
    /// One that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses modules by these limits, in place of the default ones.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Gives the same as [`translate`].
    ///
    /// # Errors
    ///
    /// As for [`translate`]. The translator stays usable.
    pub fn translate(&mut self, bytes: &[u8], options: &Options) -> Result<Translation, Error> {
        let binary = read(bytes, self.limits)?;
        let module = self.decode(&binary)?;
        // The module has been rewritten by the time it is refused, so each further attempt decodes it again.
        self.run(module, options).map_err(|error| {
            advice::complete(error, options, |other| self.decode(&binary).and_then(|module| self.run(module, other)))
        })
    }

    #[inline(always)]
    fn decode(&mut self, binary: &Arc<Binary>) -> Result<spvx_ir::Module, Error> {
        spvx_ir::Module::decode_in(binary, &mut self.decoding).map_err(|error| Error::from_ir(&error, Some(binary)))
    }

    #[inline(always)]
    fn run(&mut self, mut module: spvx_ir::Module, options: &Options) -> Result<Translation, Error> {
        let entry = entry_point::select(&mut module, options);
        let translation = entry.and_then(|entry| back_end::run(&mut module, entry, options, &mut self.printing));
        self.decoding.recycle(module);
        translation
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translator").finish_non_exhaustive()
    }
}
