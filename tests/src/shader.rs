//! Finds the test shaders and translates them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use spvx::{Approximation, ErrorKind};

use crate::{Directives, flags, split_variant};

const SNAPSHOT_FOLDER: &str = "shaders";
const RUN_FOLDER: &str = "run";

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
    folder: &'static str,
}

/// What spvx made of a shader, in agreement with the shader's directives.
pub enum Verdict {
    Translated(Box<spvx::Translation>),
    Refused(spvx::Error),
}

impl Shader {
    /// Every test shader, in order of name.
    pub fn all() -> Result<Vec<Self>> {
        let mut shaders = Vec::new();
        for folder in [SNAPSHOT_FOLDER, RUN_FOLDER] {
            for entry in fs::read_dir(repository_root().join("tests").join(folder))? {
                let path = entry?.path();
                if path.extension().is_some_and(|extension| extension != "spv") {
                    shaders.push(Self::read(folder, &path).with_context(|| path.display().to_string())?);
                }
            }
        }
        shaders.sort_by_key(Self::title);
        Ok(shaders)
    }

    /// `folder` is what the names of its tests start with.
    pub fn read(folder: &'static str, path: &Path) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name.trim_end_matches(".spvasm");
        let (_, stage) = name.rsplit_once('.').context("the file is not named NAME.STAGE")?;
        let directives = Directives::parse(&fs::read_to_string(path)?)?;
        Ok(Self { name: name.into(), stage: stage.into(), source: path.into(), directives, folder })
    }

    /// `FOLDER/NAME.STAGE`, with which the name of each of the shader's tests starts.
    pub fn title(&self) -> String {
        format!("{}/{}", self.folder, self.name)
    }

    pub fn has_snapshots(&self) -> bool {
        self.folder == SNAPSHOT_FOLDER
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

    /// Fails if spvx refuses `module` where no directive says it would, or the other way round.
    pub fn translate(&self, module: &[u8], target: &str) -> Result<Verdict> {
        let (language, variant) = split_variant(target);
        let of_variant = variant.map_or(&[][..], |variant| &self.directives.variants[variant]);
        let mut options = flags::options(language, &[&self.directives.flags[..], of_variant].concat())?;
        if let Some(entry) = &self.directives.entry {
            options = options.with_entry_point(entry.as_str());
        }
        match (spvx::translate(module, &options), self.directives.refusals.get(target)) {
            (Ok(translation), None) => Ok(Verdict::Translated(Box::new(translation))),
            (Err(error), Some(reason)) if error.kind() == ErrorKind::Internal || !has_code(&error, reason) => {
                bail!("refused for another reason than: {reason}\n{}", error.diagnostic().render(&self.module_name()))
            }
            (Err(error), Some(_)) => Ok(Verdict::Refused(error)),
            (Ok(_), Some(reason)) => bail!("translated, though a directive expects a refusal: {reason}"),
            (Err(error), None) => bail!("unexpected refusal\n{}", error.diagnostic().render(&self.module_name())),
        }
    }
}

/// The reason for refusing an approximation has to be its code.
fn has_code(error: &spvx::Error, reason: &str) -> bool {
    let code = error.diagnostic().code();
    code == reason || [code, reason].iter().all(|text| text.parse::<Approximation>().is_err())
}
