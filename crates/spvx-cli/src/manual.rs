//! `spvx completions` and `spvx man`: the command line's definition, for shells and for `man`.

use std::fs;
use std::path::PathBuf;

use crate::arguments::definition;
use crate::messages::{Failure, cannot};
use crate::output::{self, Output, Seal};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// Write spvx.1 and a page for each subcommand there, and not spvx.1 alone to standard output
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub fn completions(arguments: &Completions) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definition(), "spvx", &mut script);
    output::print(&script)
}

pub fn man(arguments: &Man) -> Result<(), Failure> {
    let mut top = definition().disable_help_subcommand(true);
    top.build();
    let page = |command: &clap::Command| {
        let page = clap_mangen::Man::new(command.clone()).source(concat!("spvx ", env!("CARGO_PKG_VERSION")));
        let mut text = Vec::new();
        page.render(&mut text).expect("writing to memory cannot fail");
        (page.get_filename(), String::from_utf8(text).expect("the help is text"))
    };
    let Some(folder) = &arguments.out_dir else { return output::print(page(&top).1.as_bytes()) };
    let pages = std::iter::once(&top).chain(top.get_subcommands()).map(page);
    let files: Vec<_> = pages.map(|(name, text)| (Output::picked(&folder.join(name), Seal::Roff), text)).collect();
    files.iter().try_for_each(|(output, text)| output.spare(|| Some(text.clone()), "choose another --out-dir"))?;
    fs::create_dir_all(folder).map_err(cannot("create", folder.display()))?;
    output::write_all(&files.iter().map(|(output, text)| (output, text.as_bytes())).collect::<Vec<_>>())
}
