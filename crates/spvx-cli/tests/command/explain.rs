//! `spvx explain`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use spvx::Approximation;

use crate::Folder;

/// What stands before a code where the source makes a diagnostic, without white space.
const MARKERS: [&str; 7] = [
    "warn(",
    "note(",
    "code:",
    "new(Severity::Error,",
    "new(Severity::Warning,",
    "new(Severity::Note,",
    "Message::error(",
];

fn codes_in_the_source() -> BTreeSet<String> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: &Path| fs::read_to_string(path).unwrap().split_whitespace().collect::<String>();
    let entries =
        fs::read_dir(&crates).unwrap().flat_map(|member| walkdir::WalkDir::new(member.unwrap().path().join("src")));
    let files = entries.flatten().filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    let source: String = files.map(|file| read(file.path())).collect();
    let literal = |text: &str| Some(text.strip_prefix('"')?.split_once('"')?.0.to_owned());
    let constant = |text: &str| {
        let name = text.split(',').next().filter(|name| name.starts_with(|first: char| first.is_ascii_uppercase()))?;
        literal(source.split_once(&format!("const{name}:&str="))?.1)
    };
    let arguments = MARKERS.iter().flat_map(|marker| source.split(marker).skip(1));
    let mut codes: BTreeSet<_> = arguments.filter_map(|text| literal(text).or_else(|| constant(text))).collect();
    // Each kind of error documents its code.
    let kinds = source.split("Itscodeis`").skip(1);
    codes.extend(kinds.map(|text| text.split('`').next().unwrap().to_owned()));
    let approximations = read(&crates.join("spvx/src/options/approximations.rs"));
    let names = approximations.split('"').filter(|name| name.parse().is_ok_and(|known| Approximation::All != known));
    codes.extend(names.map(str::to_owned));
    codes.retain(|code| code.chars().all(|character| character.is_ascii_lowercase() || character == '-'));
    codes
}

#[test]
fn every_code_is_explained_and_documented() {
    let folder = Folder::new();
    let list = folder.run("explain").stdout;
    let listed: BTreeSet<_> = list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(listed, codes_in_the_source());
    let docs = [include_str!("../../../../docs/usage.md"), include_str!("../../../../docs/repair.md")].concat();
    for code in listed {
        let run = folder.run(&format!("explain {code}"));
        // What it is, why, and what to do.
        assert!(run.stdout.starts_with(&format!("{code}: ")) && run.stdout.split("\n\n").count() >= 3, "{code}");
        assert!(docs.contains(&format!("`{code}`")), "{code}");
    }
}

#[test]
fn a_code_may_be_pasted_or_mistyped() {
    let folder = Folder::new();
    assert!(folder.run("explain warning[point-size]:").stdout.starts_with("point-size: "));
    let run = folder.run("explain asigned-slot");
    assert!(run.status == 2 && run.stderr.contains("did you mean `assigned-slots`?"), "{}", run.stderr);
}
