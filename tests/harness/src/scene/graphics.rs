//! The draws that exercise a vertex or a fragment shader.

use anyhow::Result;
use rspirv::spirv::{StorageClass, Word};

use super::inputs::words;
use super::partners::{Collector, Feeder, Partner, TRIANGLE_VERTICES};
use super::{Region, Scene};
use crate::job::{Attachment, Draw, Format, Framebuffer, Image, Memory, Numeric, Shape, TARGET_SIZE, View, Work};
use crate::reflect::{Number, Reflection};

const POINTS: u32 = 8;
const INSTANCES: u32 = 2;
const BASE_VERTEX: u32 = 5;
const BASE_INSTANCE: u32 = 3;
const PIXELS: usize = (TARGET_SIZE * TARGET_SIZE) as usize;

impl Scene {
    /// Instanced points with non-zero bases, whose outputs a geometry shader stores.
    pub(super) fn draw_points(&mut self, reflection: &Reflection, listed: &[Word]) -> Result<()> {
        let mut attributes = Vec::new();
        for (location, input) in reflection.locations(listed, StorageClass::Input)? {
            let size = 16 * (BASE_VERTEX + POINTS) as usize;
            let region = Region::random_texels(
                format!("attribute {location}"),
                View::Buffer,
                size,
                Format::Rgba32(input.numeric),
            );
            attributes.push(Attachment { location, numeric: input.numeric, memory: self.add(region) });
        }
        let collector = Collector::new(&reflection.locations(listed, StorageClass::Output)?, reflection.distances()?);
        let memory = self.add(collector.region((POINTS * INSTANCES) as usize));
        self.partner = Some(Partner::Collector(collector, memory));
        self.work = Work::Draw(Draw {
            indices: self.add_indices(POINTS),
            vertices: POINTS,
            instances: INSTANCES,
            base_vertex: BASE_VERTEX.cast_signed(),
            base_instance: BASE_INSTANCE,
            attributes,
            framebuffer: None,
        });
        Ok(())
    }

    /// Two triangles in perspective, one facing each way, with a render target for each output.
    pub(super) fn draw_triangles(&mut self, reflection: &Reflection, listed: &[Word], samples: u32) -> Result<()> {
        let outputs = reflection.locations(listed, StorageClass::Output)?;
        let mut colors = Vec::new();
        for location in 0..outputs.keys().last().map_or(0, |last| last + 1) {
            let (numeric, components) = outputs
                .get(&location)
                .map_or((Numeric::Float, [false; 4]), |output| (output.numeric, output.components));
            let cells = words(4 * PIXELS, |word| if components[word % 4] { numeric.into() } else { Number::Undefined });
            let label = format!("render target {location} ({TARGET_SIZE} RGBA pixels a row)");
            let region = Region::random(label, render_target(Format::Rgba32(numeric)), 16 * PIXELS, cells);
            colors.push(Attachment { location, numeric, memory: self.add(region) });
        }
        let depth = (samples == 1).then(|| {
            let memory = Memory { bytes: 1f32.to_le_bytes().repeat(PIXELS), view: render_target(Format::Depth32) };
            self.add(Region { label: "depth".into(), memory, cells: words(PIXELS, |_| Number::Float) })
        });
        self.partner = Some(Partner::Feeder(Feeder::new(reflection.locations(listed, StorageClass::Input)?)));
        self.work = Work::Draw(Draw {
            indices: self.add_indices(TRIANGLE_VERTICES),
            vertices: TRIANGLE_VERTICES,
            instances: 1,
            base_vertex: 0,
            base_instance: 0,
            attributes: Vec::new(),
            framebuffer: Some(Framebuffer { colors, depth, samples, dual_source: reflection.has_second_source() }),
        });
        Ok(())
    }

    fn add_indices(&mut self, count: u32) -> usize {
        let memory = Memory { bytes: (0..count).flat_map(u32::to_le_bytes).collect(), view: View::Buffer };
        self.add(Region { label: "indices".into(), memory, cells: Vec::new() })
    }
}

fn render_target(format: Format) -> View {
    let extent = [TARGET_SIZE, TARGET_SIZE, 1];
    View::Image(Image { shape: Shape::Plane, arrayed: false, format, extent, layers: 1, levels: 1, writable: true })
}
