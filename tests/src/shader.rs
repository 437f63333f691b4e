//! Finds the test shaders and translates them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{Directives, flags, split_variant};

pub fn repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is a folder of the repository")
}

/// One source file, `NAME.STAGE` or `NAME.STAGE.spvasm`.
#[derive(Clone)]
pub struct Shader {
    /// `NAME.STAGE`
    pub name: String,
    pub stage: String,
    pub source: PathBuf,
    pub directives: Directives,
    /// The name of the folder.
    pub topic: String,
}

/// What spvx made of a shader, in agreement with the shader's directives.
pub enum Verdict {
    Translated(Box<spvx::Translation>),
    Refused(spvx::Error),
}

impl Shader {
    /// Every test shader, in order of topic and name.
    pub fn all() -> Result<Vec<Self>> {
        let read = |source: PathBuf| Self::read(&source).with_context(|| source.display().to_string());
        spvx_testkit::shaders::files().filter(|path| !spvx_testkit::shaders::is_module(path)).map(read).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let topic = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name.trim_end_matches(".spvasm");
        let (_, stage) = name.rsplit_once('.').context("the file is not named NAME.STAGE")?;
        let directives = Directives::parse(&fs::read_to_string(path)?)?;
        Ok(Self { name: name.into(), stage: stage.into(), source: path.into(), directives, topic })
    }

    /// `TOPIC/NAME.STAGE`, with which the name of each of the shader's tests starts.
    pub fn title(&self) -> String {
        format!("{}/{}", self.topic, self.name)
    }

    /// The pass of lowering that a shader named `pass-NAME.STAGE` shows.
    pub fn pass(&self) -> Option<&str> {
        self.name.strip_prefix("pass-")?.split('.').next()
    }

    pub fn module_name(&self) -> String {
        format!("{}.spv", self.name)
    }

    pub fn module_path(&self) -> PathBuf {
        self.source.with_file_name(self.module_name())
    }

    /// The checked-in module.
    pub fn module(&self) -> Result<Vec<u8>> {
        fs::read(self.module_path()).with_context(|| format!("`cargo xtask bless` builds {}", self.module_name()))
    }

    /// The flags of the command that `target` is translated with.
    pub fn flags(&self, target: &str) -> Vec<String> {
        let of_variant = split_variant(target).1.map_or(&[][..], |variant| &self.directives.variants[variant]);
        [&self.directives.flags[..], of_variant].concat()
    }

    pub fn options(&self, target: &str) -> Result<spvx::Options> {
        let options = flags::options(split_variant(target).0, &self.flags(target))?;
        Ok(self.directives.entry.iter().fold(options, spvx::Options::with_entry_point))
    }

    /// Fails if spvx refuses `module` where no directive says it would, or the other way round.
    pub fn translate(&self, module: &[u8], target: &str) -> Result<Verdict> {
        let options = self.options(target)?;
        match (spvx::translate(module, &options), self.directives.refusals.get(target)) {
            (Ok(translation), None) => Ok(Verdict::Translated(Box::new(translation))),
            (Err(error), Some(code)) if error.diagnostic().code() != code => {
                bail!("refused with another code than `{code}`\n{}", error.diagnostic().render(&self.module_name()))
            }
            (Err(error), Some(_)) => Ok(Verdict::Refused(error)),
            (Ok(_), Some(code)) => bail!("translated, though a directive expects the refusal `{code}`"),
            (Err(error), None) => bail!("unexpected refusal\n{}", error.diagnostic().render(&self.module_name())),
        }
    }
}
