//! Mesa's software drivers: lavapipe for Vulkan, and llvmpipe for OpenGL and OpenGL ES.

use std::env::consts::ARCH;
use std::path::Path;

use anyhow::Result;
use xshell::Shell;

use super::{Environment, apt};

const LOADERS: [&str; 2] = ["libvulkan1", "libegl1"];
const DRIVERS: [&str; 2] = ["mesa-vulkan-drivers", "libegl-mesa0"];

pub fn install(shell: &Shell, folder: &Path) -> Result<Environment> {
    apt::install(shell, &LOADERS)?;
    if !shell.read_file("/etc/os-release").is_ok_and(|release| release.contains("VERSION_CODENAME=bookworm")) {
        apt::install(shell, &DRIVERS)?;
        return Ok(Environment::new());
    }
    // Debian 12's own Mesa, 22.3, lacks much that the tests use. Its backport must not replace the desktop's drivers.
    let manifest = folder.join("lavapipe.json");
    if !manifest.exists() {
        apt::unpack(shell, "bookworm-backports", &DRIVERS, folder)?;
        let driver = r#"{"library_path": "libvulkan_lvp.so", "api_version": "1.3.0"}"#;
        shell.write_file(&manifest, format!(r#"{{"file_format_version": "1.0.0", "ICD": {driver}}}"#))?;
    }
    Ok(vec![
        ("LD_LIBRARY_PATH", folder.join(format!("usr/lib/{ARCH}-linux-gnu")).into()),
        ("VK_DRIVER_FILES", manifest.into()),
        ("__EGL_VENDOR_LIBRARY_DIRS", folder.join("usr/share/glvnd/egl_vendor.d").into()),
    ])
}
