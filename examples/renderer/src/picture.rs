//! What was drawn.

use anyhow::Result;

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Red, green, blue and alpha, from the top row down.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(bytes)
    }
}
