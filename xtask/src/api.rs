//! Holds the public API of the `spvx` crate to a listing, so that no change to it goes unseen.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const LISTING: &str = "crates/spvx/api.txt";
/// Traits that the compiler implements, and that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "::StructuralPartialEq for"];

type Api = BTreeSet<String>;

pub fn check(shell: &Shell) -> Result<()> {
    let changes = changes(&shell.read_file(LISTING)?, &current(shell)?).join("\n");
    ensure!(changes.is_empty(), "the public API has changed; record that with `cargo xtask api`:\n{changes}");
    Ok(())
}

pub fn record(shell: &Shell) -> Result<()> {
    let api = current(shell)?;
    let mut lost = changes(&shell.read_file(LISTING)?, &api);
    lost.retain(|line| line.starts_with('-'));
    if !lost.is_empty() {
        eprintln!(
            "{}\nThese break programs. CHANGELOG.md has to say what users gain, and how to upgrade.",
            lost.join("\n")
        );
    }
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

/// The lines that are gone, each after a `-`, and then the new ones, each after a `+`.
fn changes(listing: &str, api: &Api) -> Vec<String> {
    let listed: Api = listing.lines().map(Into::into).collect();
    let lost = listed.difference(api).map(|item| format!("- {item}"));
    lost.chain(api.difference(&listed).map(|item| format!("+ {item}"))).collect()
}

#[test]
fn a_changed_item_is_lost_and_gained() {
    let api = Api::from(["pub fn a()".into(), "pub fn b(u32)".into()]);
    assert_eq!(changes("pub fn a()\npub fn b()\n", &api), ["- pub fn b()", "+ pub fn b(u32)"]);
    assert!(changes("pub fn a()\npub fn b(u32)\n", &api).is_empty());
}
