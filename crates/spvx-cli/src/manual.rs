//! `spvx completions` and `spvx man`: the command line's definition, for shells and for `man`.

use std::fs;
use std::path::PathBuf;

use crate::arguments::definition;
use crate::messages::{Failure, cannot};
use crate::output::{self, Output};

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
        (page.get_filename(), text)
    };
    let Some(folder) = &arguments.out_dir else { return output::print(&page(&top).1) };
    fs::create_dir_all(folder).map_err(cannot("create", folder.display()))?;
    let mut pages = std::iter::once(&top).chain(top.get_subcommands()).map(page);
    pages.try_for_each(|(name, text)| Output::new(&folder.join(name)).write(&text))
}
