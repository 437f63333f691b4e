//! Holds the public API of the `spvx` crate to a listing, to which lines are only ever added.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const LISTING: &str = "crates/spvx/api.txt";
/// Traits that the compiler implements, and that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "::StructuralPartialEq for"];

type Api = BTreeSet<String>;

pub fn check(shell: &Shell) -> Result<()> {
    let added = additions(&shell.read_file(LISTING)?, &current(shell)?)?;
    ensure!(added.is_empty(), "the public API has grown; record it with `cargo xtask api`:\n{}", added.join("\n"));
    Ok(())
}

pub fn record(shell: &Shell) -> Result<()> {
    let api = current(shell)?;
    additions(&shell.read_file(LISTING)?, &api)?;
    Ok(shell.write_file(LISTING, api.into_iter().map(|item| item + "\n").collect::<String>())?)
}

fn current(shell: &Shell) -> Result<Api> {
    let json = ["-Zunstable-options", "--output-format=json"];
    // The variable lets stable rustdoc write JSON.
    cmd!(shell, "cargo rustdoc --package spvx --all-features --target-dir target/lint -- --deny warnings {json...}")
        .env("RUSTC_BOOTSTRAP", "spvx")
        .run()?;
    let api = public_api::Builder::from_rustdoc_json(shell.current_dir().join("target/lint/doc/spvx.json"))
        .omit_blanket_impls(true)
        .build()
        .context("the `public-api` crate cannot read what this rustdoc writes, and may need an update")?;
    let items = api.items().map(ToString::to_string);
    Ok(items.filter(|item| !UNSTABLE_TRAITS.iter().any(|name| item.contains(name))).collect())
}

/// Fails if anything that is listed is gone, or has changed.
fn additions(listing: &str, api: &Api) -> Result<Vec<String>> {
    let listed: Api = listing.lines().map(Into::into).collect();
    let lost: Vec<_> = listed.difference(api).cloned().collect();
    ensure!(
        lost.is_empty(),
        "the public API may only grow, but has lost these lines of {LISTING}:\n{}",
        lost.join("\n")
    );
    Ok(api.difference(&listed).cloned().collect())
}

#[test]
fn an_item_may_be_added_but_not_changed() {
    let api = Api::from(["pub fn a()".into(), "pub fn b(u32)".into()]);
    assert_eq!(additions("pub fn a()\n", &api).unwrap(), ["pub fn b(u32)"]);
    assert!(additions("pub fn a()\npub fn b()\n", &api).unwrap_err().to_string().ends_with("\npub fn b()"));
}
