//! Holds `docs/targets.md` to the back ends' feature tables. With `SPVX_BLESS` set, writes it.

use std::{env, fs};

/// Each back end describes its own targets, under a heading of its own.
const SECTIONS: &[fn() -> String] = &[spvx_glsl::manual_section, spvx_hlsl::manual_section];

const OPENING: &str = "\
# Targets

What each target has, and what spvx does without it. `cargo xtask bless` writes this page from the tables that the
translator itself consults.
";

#[test]
fn the_page_is_current() -> anyhow::Result<()> {
    let path = spvx_tests::repository_root().join("docs/targets.md");
    let page = SECTIONS.iter().fold(OPENING.to_owned(), |page, section| page + "\n" + &section());
    if env::var_os("SPVX_BLESS").is_some() {
        fs::write(&path, &page)?;
    }
    anyhow::ensure!(fs::read_to_string(path)? == page, "docs/targets.md is stale; run `cargo xtask bless`");
    Ok(())
}
