//! Compares pictures.

use std::collections::HashSet;
use std::fs;

use anyhow::{Result, bail, ensure};
use spvx_renderer::Picture;
use spvx_tests::repository_root;

/// Of 255. Drivers may compute `mediump` in 16 bits.
const TOLERANCE: u8 = 2;
/// Pixels in ten thousand. A centre that lies on an edge of a triangle or a texel may fall to either side.
const STRAYS: usize = 10;

fn differing(picture: &Picture, reference: &Picture) -> usize {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, &b)| a.abs_diff(b) > TOLERANCE);
    picture.pixels.iter().zip(&reference.pixels).filter(differs).count()
}

pub fn agree(picture: &Picture, reference: &Picture) -> bool {
    picture.pixels.len() == reference.pixels.len()
        && differing(picture, reference) * 10_000 <= STRAYS * reference.pixels.len()
}

/// Keeps both pictures if they disagree.
pub fn compare(picture: &Picture, reference: &Picture, name: &str) -> Result<()> {
    if agree(picture, reference) {
        return Ok(());
    }
    let folder = repository_root().join("target/failures/programs");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{name}.png")), picture.to_png()?)?;
    fs::write(folder.join(format!("{name}.reference.png")), reference.to_png()?)?;
    bail!("{} pixels differ from lavapipe's; both pictures are in {}", differing(picture, reference), folder.display())
}

pub fn check_varied(picture: &Picture) -> Result<()> {
    let colors = picture.pixels.iter().collect::<HashSet<_>>().len();
    ensure!(colors >= 100, "the picture has only {colors} colours, so agreeing with it proves little");
    Ok(())
}
