//! A name that spvx picks never costs the user a file.

use std::fs;

use crate::Folder;

/// Each command that picks names, with one of them.
const PICKERS: [(&str, &str); 6] = [
    ("link textured.vert.spv textured.frag.spv -t essl300", "textured.frag"),
    ("link textured.vert.spv textured.frag.spv -t essl300 --compact", "textured.vert"),
    ("link textured.vert.spv textured.frag.spv -t hlsl50", "textured.json"),
    ("lighting.frag.spv textured.vert.spv -t hlsl50 --out-dir .", "textured.vert.hlsl"),
    ("textured.vert.spv -t essl300 --out-dir .", "textured.vert.glsl"),
    ("man --out-dir .", "spvx-link.1"),
];

fn assert_refused(folder: &Folder, line: &str, name: &str) {
    let before = (fs::read(folder.path(name)).unwrap(), folder.file_count());
    let run = folder.run(line);
    assert_eq!(run.status, 2, "{line}\n{}", run.stderr);
    assert!(run.stderr.contains(name) && run.stderr.contains("choose another --out-dir"), "{}", run.stderr);
    assert_eq!((fs::read(folder.path(name)).unwrap(), folder.file_count()), before, "{line}");
}

#[test]
fn a_file_of_the_user_stops_the_run_before_anything_is_written() {
    for (line, name) in PICKERS {
        for contents in [&b"void main() {}\n"[..], b"\xff\xfe", b"// Written by spvx, checksum 12345678.\n"] {
            let folder = Folder::new();
            fs::write(folder.path(name), contents).unwrap();
            assert_refused(&folder, line, name);
        }
    }
}

#[test]
fn watching_does_not_start_over_a_file_of_the_user() {
    let folder = Folder::new();
    folder.copy("old.txt", "textured.vert.glsl");
    assert_refused(&folder, "textured.vert.spv -t essl300 --out-dir . --watch", "textured.vert.glsl");
}

#[test]
fn an_output_is_replaced_until_somebody_edits_it() {
    for (line, name) in PICKERS {
        let folder = Folder::new();
        assert_eq!(folder.run(line).status, 0, "{line}");
        let written = folder.read(name);
        fs::write(folder.path(name), written.replace('\n', "\r\n")).unwrap();
        assert_eq!((folder.run(line).status, &folder.read(name)), (0, &written), "{line}");

        for edited in [written.replacen('a', "b", 1), format!("{written}// Mine.\n")] {
            fs::write(folder.path(name), edited).unwrap();
            assert_refused(&folder, line, name);
        }
    }
}

#[test]
fn an_output_is_replaced_by_another_translation() {
    let folder = Folder::new();
    for target in ["essl300", "glsl450"] {
        assert_eq!(folder.run(&format!("link textured.vert.spv textured.frag.spv -t {target}")).status, 0);
        assert!(folder.read("textured.json").contains(target));
    }
    assert!(folder.read("textured.frag").starts_with("#version 450"));
}

#[test]
fn a_file_with_nothing_to_lose_is_replaced() {
    let folder = Folder::new();
    let expected = folder.expected("textured.vert.spv", "essl300");
    for contents in ["", &expected] {
        fs::write(folder.path("textured.vert.glsl"), contents).unwrap();
        assert_eq!(folder.run("textured.vert.spv -t essl300 --out-dir .").status, 0);
        assert_eq!(folder.read_sealed("textured.vert.glsl"), expected);
    }
}

#[test]
fn an_edited_manifest_serves_as_the_map_of_its_successor() {
    let folder = Folder::new();
    let line = "link textured.vert.spv textured.frag.spv -t glsl450";
    assert_eq!(folder.run(line).status, 0);
    fs::write(folder.path("textured.json"), folder.read("textured.json").replace("\"slot\": 1,", "\"slot\": 9,"))
        .unwrap();
    let run = folder.run(&format!("{line} --bindings textured.json"));
    assert!(run.status == 0 && folder.read("textured.frag").contains("binding = 9"), "{}", run.stderr);
}
