//! No subcommand loses a file, whatever its output is and however writing fails.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;
use std::thread;

use crate::{Folder, Run, SPVX};

/// Each way to write one file. All but the last refuse to write over their input.
const WRITERS: [&str; 6] = [
    "lighting.frag.spv --target vulkan --output",
    "lighting.frag.spv --target vulkan --manifest",
    "reflect lighting.frag.spv --output",
    "inspect lighting.frag.spv --output",
    "cross lighting.frag.spv --reflect --output",
    "repair lighting.frag.spv --quiet --output",
];

#[test]
fn files_get_or_keep_ordinary_permissions() {
    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("old.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(folder.run("lighting.frag.spv --target vulkan --output old.txt --manifest new.json").status, 0);
    assert_eq!((mode("old.txt"), mode("new.json")), (0o640, mode("bad.spv")));
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::new();
    for (link, file) in [("to-old", "old.txt"), ("to-new", "new.txt")] {
        symlink(file, folder.path(link)).unwrap();
        assert_eq!(folder.run(&format!("lighting.frag.spv --target vulkan --output {link}")).status, 0);
        assert_eq!(folder.read(file), folder.expected("lighting.frag.spv", "vulkan"));
    }
}

/// A named pipe stands in for devices such as `/dev/null`, which a fault here would replace.
#[test]
fn a_special_file_is_written_in_place() {
    let folder = Folder::new();
    let pipe = folder.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = thread::spawn(move || fs::read_to_string(pipe).unwrap());
    assert_eq!(folder.run("lighting.frag.spv --target vulkan --output pipe").status, 0);
    assert!(!folder.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), folder.expected("lighting.frag.spv", "vulkan"));
}

#[test]
fn a_reader_of_the_old_file_never_sees_the_new_one() {
    let folder = Folder::new();
    let link = ("link textured.vert.spv -t essl300 --name a".to_owned(), "a.json");
    let batch = ("textured.vert.spv -t essl300 --out-dir .".to_owned(), "textured.vert.glsl");
    for (line, name) in WRITERS.map(|writer| (format!("{writer} a"), "a")).into_iter().chain([link, batch]) {
        // A picked name may replace only a file that has nothing to lose.
        let old = if name == "a" { "old" } else { "" };
        fs::write(folder.path(name), old).unwrap();
        let (mut reader, mut seen) = (File::open(folder.path(name)).unwrap(), String::new());
        assert_eq!(folder.run(&line).status, 0, "{line}");
        reader.read_to_string(&mut seen).unwrap();
        assert!(seen == old && fs::read(folder.path(name)).unwrap() != old.as_bytes(), "{line}");
    }
}

#[test]
fn the_input_is_refused_as_an_output_by_any_name() {
    let folder = Folder::new();
    let before = fs::read(folder.path("lighting.frag.spv")).unwrap();
    symlink("lighting.frag.spv", folder.path("soft")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("lighting.frag.spv"), folder.path("hard")).unwrap();
    let names = ["soft", "hard", "here/lighting.frag.spv", "missing/../lighting.frag.spv"];
    let mut lines: Vec<_> = WRITERS[..5].iter().flat_map(|line| names.map(|name| format!("{line} {name}"))).collect();
    fs::hard_link(folder.path("lighting.frag.spv"), folder.path("a.frag")).unwrap();
    symlink("hard", folder.path("double.comp.glsl")).unwrap();
    lines.extend(["link soft -t vulkan --name a --out-dir new/..".into(), ". -t vulkan --out-dir here".into()]);
    for line in lines {
        let run = folder.run(&line);
        assert!(run.status == 2 && run.stderr.contains("would overwrite the input"), "{line}\n{}", run.stderr);
    }

    let open = || File::options().read(true).append(true).open(folder.path("hard")).unwrap();
    assert_eq!(folder.run_with("- -t vulkan -o soft", |command| command.stdin(open())).status, 2);
    assert_eq!(folder.run_with("soft -t vulkan", |command| command.stdout(open())).status, 2);
    assert_eq!(fs::read(folder.path("lighting.frag.spv")).unwrap(), before);
    assert!(!folder.path("new").exists());
}

#[test]
fn the_name_of_standard_output_appends_as_the_shell_asked() {
    let folder = Folder::new();
    let log = File::options().append(true).open(folder.path("old.txt")).unwrap();
    assert_eq!(folder.run_with("lighting.frag.spv -t vulkan -o /dev/stdout", |command| command.stdout(log)).status, 0);
    assert_eq!(folder.read("old.txt"), format!("old{}", folder.expected("lighting.frag.spv", "vulkan")));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let others = ["explain", "completions bash", "man", "--help"].map(String::from);
    let writers = WRITERS.iter().filter(|line| line.ends_with("--output")).map(|line| format!("{line} -"));
    for line in writers.chain(others) {
        let run = folder.run_with(&line, |command| command.stdout(io::pipe().unwrap().1));
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{line}");
    }
    let run = folder
        .run_with("bad.spv lighting.frag.spv -t vulkan --out-dir out", |command| command.stderr(io::pipe().unwrap().1));
    assert!(run.status == 1 && folder.path("out/lighting.frag.glsl").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_an_error_and_changes_no_file() {
    let folder = Folder::new();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let run = folder.run_with("lighting.frag.spv -t vulkan --manifest old.txt", |command| command.stdout(full));
    assert!(run.status == 1 && run.stderr.contains("cannot write standard output: No space"), "{}", run.stderr);
    assert_eq!(folder.read("old.txt"), "old");
}

/// A limit on the size of files stands in for a disk that fills up halfway.
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    let before = folder.file_count();
    for writer in WRITERS {
        let script = format!("ulimit -f 1; exec \"$0\" {writer} old.txt");
        let run = Run::of(Command::new("sh").args(["-c", &script, SPVX]).current_dir(folder.path(".")));
        assert!(run.status == 1 && run.stderr.contains("error[io]: cannot write old.txt"), "{}", run.stderr);
        assert_eq!((folder.read("old.txt").as_str(), folder.file_count()), ("old", before));
    }
}

#[test]
fn a_read_only_file_or_folder_is_an_error() {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let folder = Folder::new();
    let set_mode = |name, mode| fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    set_mode("old.txt", 0o444);
    assert!(folder.run("reflect lighting.frag.spv -o old.txt").stderr.contains("old.txt: the file is read-only"));

    // Root may write anywhere, so there the command runs as another user, from where that user can reach it.
    assert!(Command::new("cp").arg(SPVX).arg(folder.path("spvx")).status().unwrap().success());
    let mut command = Command::new(folder.path("spvx"));
    if fs::metadata(folder.path(".")).unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    set_mode("old.txt", 0o666);
    set_mode(".", 0o555);
    let run = Run::of(command.args(["reflect", "lighting.frag.spv", "-o", "old.txt"]).current_dir(folder.path(".")));
    set_mode(".", 0o755);
    assert!(run.status == 1 && run.stderr.contains("cannot write old.txt: Permission denied"), "{}", run.stderr);
    assert_eq!(folder.read("old.txt"), "old");
}

#[test]
fn what_cannot_be_a_file_is_an_error() {
    let folder = Folder::new();
    symlink("loop", folder.path("loop")).unwrap();
    let before = folder.file_count();
    for name in [".", "new/", "old.txt/a", "loop"] {
        let run = folder.run(&format!("lighting.frag.spv -t vulkan -o {name}"));
        assert!(run.status == 1 && run.stderr.contains(&format!("cannot write {name}:")), "{}", run.stderr);
    }
    assert!(folder.path("loop").is_symlink() && folder.file_count() == before);
}
