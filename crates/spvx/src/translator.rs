//! From bytes to source in one call.

use std::fmt;

use crate::module::read;
use crate::{Error, Limits, Options, Translation, back_end, entry_point};

/// Translates one entry point of a SPIR-V module of either byte order. The bytes need not be aligned.
///
/// # Errors
///
/// If the module is invalid, if `options` do not single out an entry point, or if the target cannot express it.
pub fn translate(bytes: &[u8], options: &Options) -> Result<Translation, Error> {
    Translator::new().translate(bytes, options)
}

/// Translates a module that is held as words, as Vulkan takes it.
///
/// # Errors
///
/// As for [`translate`].
pub fn translate_words(words: &[u32], options: &Options) -> Result<Translation, Error> {
    translate(bytemuck::cast_slice(words), options)
}

/// Translates as [`translate`] does, and keeps its working memory from one call to the next.
///
/// It holds as much as the largest module so far has needed, until it is dropped. Give each thread its own.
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
    printing: spvx_emit::Buffers,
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
        let mut module = spvx_ir::Module::decode_in(&binary, &mut self.decoding)
            .map_err(|error| Error::from_ir(&error, Some(&binary)))?;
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
