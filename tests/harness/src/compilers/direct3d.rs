//! Microsoft's HLSL compilers: FXC up to shader model 5.1 and DXC above. On Windows they come from the `PATH`.

use anyhow::{Result, bail};

use super::command::run_on_file;
use super::{to_words, wine_host};

/// The register classes. In DXC's SPIR-V, register N of the Kth class is binding `K * CLASS_SIZE + N`.
pub const REGISTER_CLASSES: [char; 4] = ['b', 't', 's', 'u'];
pub const CLASS_SIZE: u32 = 1000;

/// `D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES`
const UNBOUNDED_TABLES: u32 = 1 << 20;

pub fn check(source: &str, stage: &str, model: u32) -> Result<()> {
    if model < 60 { fxc(source, stage, model) } else { dxc(source, stage, model, &[]) }.map(drop)
}

/// Compiles with DXC's SPIR-V back end, set to keep Direct3D's packing rules and system values.
pub fn to_spirv(source: &str, stage: &str, model: u32) -> Result<Vec<u32>> {
    let shifts: Vec<_> = (0..)
        .zip(REGISTER_CLASSES)
        .flat_map(|(index, class)| [format!("-fvk-{class}-shift"), (index * CLASS_SIZE).to_string(), "all".into()])
        .collect();
    let mut flags = vec![
        "-spirv",
        // From 1.3, `discard` demotes, as it does on Direct3D.
        "-fspv-target-env=vulkan1.3",
        // Otherwise the optimiser moves the work before a loop's only `break` out of the loop.
        "-fspv-enable-maximal-reconvergence",
        "-fvk-use-dx-layout",
        "-fvk-use-dx-position-w",
        "-fvk-support-nonzero-base-vertex",
        "-fvk-support-nonzero-base-instance",
    ];
    // In Direct3D the view gives the format, but SPIR-V has atomics only on an image that states one.
    if !source
        .lines()
        .any(|line| line.trim_start().starts_with("Interlocked") && line.contains('[') && source.contains("RWTexture"))
    {
        flags.push("-fspv-use-unknown-image-format");
    }
    flags.extend(shifts.iter().map(String::as_str));
    Ok(to_words(&dxc(source, stage, model, &flags)?))
}

fn profile(stage: &str, model: u32) -> Result<String> {
    let prefix = match stage {
        "vert" => "vs",
        "tesc" => "hs",
        "tese" => "ds",
        "geom" => "gs",
        "frag" => "ps",
        "comp" => "cs",
        other => bail!("the harness has no profile for a `{other}` shader"),
    };
    Ok(format!("{prefix}_{}_{}", model / 10, model % 10))
}

/// DXC has no profile below 6.0, so it reads older models at 6.0 under FXC's language rules.
fn dxc(source: &str, stage: &str, model: u32, flags: &[&str]) -> Result<Vec<u8>> {
    let profile = profile(stage, model.max(60))?;
    let language: &[&str] = match model {
        ..60 => &["-HV", "2016"],
        60 | 61 => &[],
        62.. => &["-enable-16bit-types"],
    };
    let arguments = [&["-T", &profile, "-E", "main"], language, flags].concat();
    if cfg!(windows) {
        run_on_file("dxc", &[&arguments[..], &["-Fo", "out", "in"]].concat(), source.as_bytes())
    } else {
        wine_host::compile("dxc", &arguments, source)
    }
}

fn fxc(source: &str, stage: &str, model: u32) -> Result<Vec<u8>> {
    let profile = profile(stage, model)?;
    let unbounded = model == 51;
    if cfg!(windows) {
        let mut arguments = vec!["/nologo", "/T", &profile, "/E", "main", "/Fo", "out", "in"];
        arguments.extend(unbounded.then_some("/enable_unbounded_descriptor_tables"));
        run_on_file("fxc", &arguments, source.as_bytes())
    } else {
        let flags = if unbounded { UNBOUNDED_TABLES } else { 0 };
        wine_host::compile("fxc", &[&profile, "main", &flags.to_string()], source)
    }
}
