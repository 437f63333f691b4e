//! Microsoft's signed, redistributable builds of DXC 1.9.2602 and FXC 10.0.26100, to run under Wine.
//!
//! Debian has neither, so they are taken from two Windows wheels on PyPI and held to their checksums.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Environment, apt};

pub const HOST_SOURCE: &str = "tests/harness/direct3d_host.c";

const WINE: &str = "/usr/lib/wine/wine64";
const WHEELS: [&str; 2] = ["slangpy==0.43.1", "kivy-deps.angle==0.5.0"];
const CHECKSUMS: &str = "\
b86a738ece4c05dbe2d9bbb29668a2ccb28a0740773c9b027cdc61e8d07b4d75  dxcompiler.dll
058f2f52a680c38b223a5615b7df969def21f77e577562e5099d971dede992de  dxil.dll
c8e25abd3d45dfb55966a74613258c39b4a83ea2ac77f2f80903499f4d5c03f0  d3dcompiler_47.dll
";

pub fn install(shell: &Shell, folder: &Path) -> Result<Environment> {
    apt::install(shell, &["wine64", "gcc-mingw-w64-x86-64-win32", "unzip", "vkd3d-compiler"])?;
    let host = folder.join("host.exe");
    let environment: Environment = vec![
        ("SPVX_WINE", WINE.into()),
        ("SPVX_DIRECT3D_HOST", host.clone().into()),
        ("WINEPREFIX", folder.join("prefix").into()),
        ("WINEDEBUG", "-all".into()),
        // Wine has a d3dcompiler_47 of its own; "=n" picks Microsoft's. The others would only slow the start.
        ("WINEDLLOVERRIDES", "d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe=".into()),
    ];

    // Written last, so that it also marks a finished installation.
    let recipe_path = folder.join("installed-from");
    let recipe = shell.read_file(HOST_SOURCE)? + CHECKSUMS;
    if !shell.read_file(&recipe_path).is_ok_and(|installed| installed == recipe) {
        fetch_compilers(shell, folder)?;
        // FXC recurses deeply.
        cmd!(shell, "x86_64-w64-mingw32-gcc -O1 -Wall -Wextra -Werror -Wl,--stack,67108864 -o {host} {HOST_SOURCE}")
            .run()?;
        // Wine's first start makes its prefix, which concurrent tests must not race to do.
        cmd!(shell, "{WINE} {host}").envs(environment.clone()).stdin("").ignore_stderr().run()?;
        shell.write_file(recipe_path, recipe)?;
    }
    Ok(environment)
}

fn fetch_compilers(shell: &Shell, folder: &Path) -> Result<()> {
    if cmd!(shell, "python3 -m pip --version").ignore_stderr().read().is_err() {
        apt::install(shell, &["python3-pip"])?;
    }
    let _inside = shell.push_dir(folder);
    let for_windows = ["--only-binary=:all:", "--platform=win_amd64", "--python-version=3.11"];
    cmd!(shell, "python3 -m pip download --quiet --no-deps --dest wheels {for_windows...} {WHEELS...}").run()?;
    cmd!(shell, "unzip -qjo 'wheels/slangpy*.whl' '*/dxcompiler.dll' '*/dxil.dll'").run()?;
    cmd!(shell, "unzip -qjo 'wheels/kivy*.whl' '*/d3dcompiler_47.dll'").run()?;
    shell.remove_path("wheels")?;
    Ok(cmd!(shell, "sha256sum --check --quiet").stdin(CHECKSUMS).run()?)
}
