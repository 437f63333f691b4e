//! Tests that need SPIRV-Tools on the `PATH`. `cargo xtask test` runs them.

use std::fs;
use std::process::Command;

use spvx::RepairOptions;
use spvx_testkit::faulty;

fn validate(bytes: &[u8]) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let output = Command::new("spirv-val").arg(file.path()).output().expect("spirv-val is installed");
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

#[test]
#[ignore = "needs spirv-val"]
fn each_fault_fails_validation_until_it_is_repaired() {
    for (code, shader) in faulty::examples() {
        let bytes = shader.assemble().bytes();
        assert!(validate(&bytes).is_err(), "{code} is valid in: {}", shader.code);
        for reorder in [false, true] {
            let repair = spvx::repair(&bytes, &RepairOptions::new().with_reorder(reorder)).unwrap();
            assert_eq!(validate(repair.bytes()), Ok(()), "{code} in: {}", shader.code);
        }
    }
}
