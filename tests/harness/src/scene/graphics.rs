//! The draws that exercise the stages of the graphics pipeline.

use anyhow::Result;
use rspirv::spirv::{StorageClass, Word};
use spvx_tests::Directives;

use super::inputs::words;
use super::{Region, Scene};
use crate::compilers::to_bytes;
use crate::job::{Attachment, Draw, Feedback, Format, Framebuffer, Memory, Numeric, TARGET_SIZE, Topology, View, Work};
use crate::partners::{Collector, FED_VERTICES, Feeder, Painter, Partner};
use crate::reflect::{Interface, Number, Reflection};
use crate::stage::Stage;

const POINTS: u32 = 8;
const INSTANCES: u32 = 2;
const BASE_VERTEX: u32 = 5;
/// A multiple of the number of instances, so that WebGL, which has no base, can read the same attribute data.
const BASE_INSTANCE: u32 = 6;
const PIXELS: usize = (TARGET_SIZE * TARGET_SIZE) as usize;
const FEEDBACK_BUFFERS: usize = 4;
const FEEDBACK_WORDS: usize = 1024;

impl Scene {
    pub(super) fn draw(&mut self, reflection: &Reflection, listed: &[Word], directives: &Directives) -> Result<Work> {
        let stage = self.stage;
        let inputs = reflection.locations(listed, StorageClass::Input, stage.reads_vertex_arrays())?;
        let outputs = reflection.locations(listed, StorageClass::Output, stage.writes_vertex_arrays())?;
        (self.inputs, self.outputs) = (inputs.clone(), outputs.clone());
        let mut draw = match stage {
            Stage::Mesh => {
                let framebuffer = self.paint(Painter::new(outputs, false));
                return Ok(Work::DrawMeshes(directives.workgroups, Some(framebuffer)));
            }
            Stage::Vertex => self.instanced_points(&inputs),
            Stage::Fragment => self.feed(Topology::Triangles, inputs),
            Stage::Geometry => self.feed(reflection.geometry_input()?, inputs),
            _ => self.feed(Topology::Patches, inputs),
        };
        match stage {
            _ if reflection.has_feedback() => draw.feedback = Some(self.feedback(reflection.output_topology())),
            Stage::Fragment => draw.framebuffer = Some(self.fragment_targets(reflection, &outputs, directives)?),
            Stage::Geometry => {
                draw.framebuffer = Some(self.paint(Painter::new(outputs, reflection.outputs_primitive_id())))
            }
            _ => {
                let collector = match stage {
                    Stage::Control => Collector::of_patches(outputs, reflection.output_vertices()?),
                    _ => Collector::of_primitives(outputs, reflection.output_topology(), reflection.distances()?),
                };
                self.collect(collector.region(), [Partner::Collector(collector)]);
            }
        }
        Ok(Work::Draw(draw))
    }

    /// With bases that are not zero.
    fn instanced_points(&mut self, inputs: &Interface) -> Draw {
        let mut attributes = Vec::new();
        for (&location, input) in inputs {
            let (label, size) = (format!("attribute {location}"), 16 * (BASE_VERTEX + POINTS) as usize);
            let region = Region::random_texels(label, View::Buffer, size, Format::Rgba32(input.numeric));
            attributes.push(Attachment::new(location, input.numeric, self.add_input(region)));
        }
        Draw {
            instances: INSTANCES,
            base_vertex: BASE_VERTEX.cast_signed(),
            base_instance: BASE_INSTANCE,
            ..self.plain_draw(Topology::Points, POINTS, attributes)
        }
    }

    /// Adds the stages that come before the one under test.
    fn feed(&mut self, topology: Topology, inputs: Interface) -> Draw {
        let feeder = |stage, outputs| Partner::Feeder(Feeder { stage, outputs, consumer: self.stage });
        self.partners.extend(match self.stage {
            Stage::Evaluation => vec![feeder(Stage::Vertex, Interface::new()), feeder(Stage::Control, inputs)],
            _ => vec![feeder(Stage::Vertex, inputs)],
        });
        let corners: Vec<_> = (0..FED_VERTICES).flat_map(|corner| [(corner as f32).to_bits(); 4]).collect();
        let corners = Attachment::new(0, Numeric::Float, self.add_buffer("corners", &corners));
        self.plain_draw(topology, FED_VERTICES, vec![corners])
    }

    fn plain_draw(&mut self, topology: Topology, vertices: u32, attributes: Vec<Attachment>) -> Draw {
        Draw {
            topology,
            indices: self.add_buffer("indices", &Vec::from_iter(0..vertices)),
            vertices,
            instances: 1,
            base_vertex: 0,
            base_instance: 0,
            attributes,
            framebuffer: None,
            feedback: None,
        }
    }

    fn feedback(&mut self, topology: Topology) -> Feedback {
        let region =
            |index| Region::zeroed(format!("feedback buffer {index}"), words(FEEDBACK_WORDS, |_| Number::Integer));
        Feedback { topology, buffers: (0..FEEDBACK_BUFFERS).map(|index| self.add(region(index))).collect() }
    }

    fn paint(&mut self, painter: Painter) -> Framebuffer {
        let colors = self.render_targets(&painter.targets());
        self.partners.push(Partner::Painter(painter));
        Framebuffer::new(colors)
    }

    fn fragment_targets(
        &mut self,
        reflection: &Reflection,
        outputs: &Interface,
        directives: &Directives,
    ) -> Result<Framebuffer> {
        let colors = self.render_targets(outputs);
        for &(location, descriptor) in &directives.attachments {
            let image = self.regions[self.region_at(descriptor)?].memory.bytes.clone();
            let rows = image.chunks(image.len() / TARGET_SIZE as usize);
            self.regions[colors[location].memory].memory.bytes =
                rows.flat_map(|row| &row[..16 * TARGET_SIZE as usize]).copied().collect();
        }
        let samples = directives.samples;
        let depth = (samples == 1).then(|| {
            let view = View::render_target(Format::Depth32, TARGET_SIZE);
            let memory = Memory { bytes: 1f32.to_le_bytes().repeat(PIXELS), view };
            self.add(Region { label: "depth".into(), memory, cells: words(PIXELS, |_| Number::Float) })
        });
        Ok(Framebuffer { depth, samples, dual_source: reflection.has_second_source(), ..Framebuffer::new(colors) })
    }

    fn render_targets(&mut self, outputs: &Interface) -> Vec<Attachment> {
        let mut colors = Vec::new();
        for location in 0..outputs.keys().last().map_or(0, |last| last + 1) {
            let (numeric, components) = outputs
                .get(&location)
                .map_or((Numeric::Float, [false; 4]), |output| (output.numeric, output.components));
            let cells = words(4 * PIXELS, |word| if components[word % 4] { numeric.into() } else { Number::Undefined });
            let label = format!("render target {location} ({TARGET_SIZE} RGBA pixels a row)");
            let view = View::render_target(Format::Rgba32(numeric), TARGET_SIZE);
            colors.push(Attachment::new(location, numeric, self.add(Region::random(label, view, 16 * PIXELS, cells))));
        }
        colors
    }

    fn add_buffer(&mut self, label: &str, words: &[u32]) -> usize {
        let memory = Memory { bytes: to_bytes(words), view: View::Buffer };
        self.add(Region { label: label.into(), memory, cells: Vec::new() })
    }
}
