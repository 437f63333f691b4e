//! The flags that say what source to write.

use spvx::{Options, Target};

#[derive(clap::Args)]
pub struct TargetFlags {
    /// vulkan, glsl110 to glsl460, essl100 to essl320, webgl1, webgl2, or hlsl30 to hlsl68
    #[arg(short, long)]
    pub target: Target,
}

impl TargetFlags {
    pub fn options(&self) -> Options {
        Options::new(self.target)
    }
}
