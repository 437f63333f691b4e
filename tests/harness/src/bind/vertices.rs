//! The vertex attributes of an OpenGL job, where the version asks more of the host than Vulkan does.

use anyhow::{Context, Result, bail};
use spvx::Manifest;

use super::Binder;
use crate::compilers::{to_bytes, to_words};
use crate::job::{Attachment, Draw, Format, Framebuffer, Memory, Numeric, Program, TARGET_SIZE, View};
use crate::partners::Probe;

const ATTRIBUTE_LIMIT: u32 = 16;

impl Binder<'_> {
    pub(super) fn bind_attributes(
        &mut self,
        draw: &mut Draw,
        manifest: &Manifest,
        program: &mut Program,
    ) -> Result<()> {
        for input in manifest.inputs() {
            let name = input.name();
            match input.builtin() {
                Some("VertexIndex") => self.add_attribute(draw, program, name, false, |vertex| vertex)?,
                Some("InstanceIndex") => {
                    let (base, instances) = (draw.base_instance, draw.instances);
                    self.add_attribute(draw, program, name, true, |instance| base + instance % instances)?;
                }
                Some(other) => bail!("the harness cannot feed the built-in {other}"),
                None if program.version.locates_attributes() => {}
                None => program.attributes.push((name.into(), input.location())),
            }
        }
        if program.version.is_legacy() {
            draw.attributes.iter_mut().for_each(|attribute| self.convert_to_floats(attribute));
        }
        Ok(())
    }

    /// Gives the draw the probe's attributes and its render target, and returns the latter's memory.
    pub(super) fn bind_probe(&mut self, probe: &Probe, draw: &mut Draw, program: &mut Program) -> Result<usize> {
        let &mut Draw { vertices, instances, base_vertex, .. } = draw;
        let place = |vertex: u32| vertex.saturating_sub(base_vertex.cast_unsigned());
        self.add_attribute(draw, program, Probe::VERTEX_ATTRIBUTE, false, place)?;
        self.add_attribute(draw, program, Probe::INSTANCE_ATTRIBUTE, true, |instance| instance % instances * vertices)?;
        let (format, width) = (Format::Rgba32(Numeric::Float), probe.squares * TARGET_SIZE);
        let bytes = vec![0; (width * TARGET_SIZE) as usize * format.texel_size()];
        let target = self.add(Memory { bytes, view: View::render_target(format, width) });
        draw.framebuffer =
            Some(Framebuffer { width, ..Framebuffer::new(vec![Attachment::new(0, Numeric::Float, target)]) });
        Ok(target)
    }

    /// Adds a float attribute at a free location. `value` takes the number of the element, bases included.
    fn add_attribute(
        &mut self,
        draw: &mut Draw,
        program: &mut Program,
        name: &str,
        per_instance: bool,
        value: impl Fn(u32) -> u32,
    ) -> Result<()> {
        let is_free = |location: &u32| draw.attributes.iter().all(|attribute| attribute.location != *location);
        let location = (0..ATTRIBUTE_LIMIT).find(is_free).context("no attribute location is free")?;
        let elements = (draw.base_vertex.cast_unsigned() + draw.vertices).max(draw.base_instance + draw.instances);
        let words: Vec<_> = (0..elements).flat_map(|element| [(value(element) as f32).to_bits(); 4]).collect();
        let memory = self.add(Memory { bytes: to_bytes(&words), view: View::Buffer });
        draw.attributes.push(Attachment { location, numeric: Numeric::Float, memory, per_instance });
        program.attributes.push((name.into(), location));
        Ok(())
    }

    fn convert_to_floats(&mut self, attribute: &mut Attachment) {
        let convert: fn(u32) -> f32 = match attribute.numeric {
            Numeric::Float => return,
            Numeric::Signed => |word| word.cast_signed() as f32,
            Numeric::Unsigned => |word| word as f32,
        };
        let integers = to_words(&self.memories[attribute.memory].bytes);
        let bytes = integers.into_iter().flat_map(|word| convert(word).to_le_bytes()).collect();
        (attribute.numeric, attribute.memory) = (Numeric::Float, self.add(Memory { bytes, view: View::Buffer }));
    }
}
