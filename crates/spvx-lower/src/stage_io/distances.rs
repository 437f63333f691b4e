//! Clips by distances where the target cannot: in a linked program a varying carries them to the fragment stage, which
//! discards.
//!
//! ```text
//! before:  gl_ClipDistance[0] = d;
//! after:   clip_distance[0] = d;    and in the fragment stage:  if (clip_distance[0] < 0.0) discard;
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Global, Length, Op, Qualifiers, Result, Stage, Type};

use crate::rewrite::Cursor;
use crate::target::{Capabilities, CarriedDistances, Policies};

/// The code of the approximation that drops the distances. `link` starts again when it sees that.
pub const CLIP_DROPPED: &str = "clip-dropped";
const NAME: &str = "clip_distance";

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::CLIP_DISTANCES) || c.follows(Policies::PRIVATE_CLIP_DISTANCE) {
        return Ok(());
    }
    let carried = c.target.options.neighbours.as_ref().and_then(|all| all.distances);
    let is_plain = |port: &&Global| {
        port.attributes.builtin == Some(BuiltIn::ClipDistance) && !port.attributes.has(Qualifiers::ARRAYED)
    };
    let own = c.interface.ports.iter().filter_map(|&port| c.global(port)).find(is_plain).copied();
    let own = own.filter(|port| matches!(c.types.lengths(port.ty).next(), Some(Length::Fixed(_))));
    match (own, carried) {
        (_, Some(carried @ CarriedDistances { count: 1.., .. })) if c.entry.stage == Stage::Fragment => {
            return discard_clipped(c, own, carried);
        }
        (Some(port), _) if port.class == StorageClass::Input || !c.target.options.feeds_rasterizer(c.entry.stage) => {}
        (Some(port), Some(CarriedDistances { location, .. })) => {
            c[port.value].name = c.add_name(NAME);
            c.declaration(port.value).attributes = Attributes { location: Some(location), ..Attributes::default() };
            c.interface.facts.carried_distances = c.types.part_count(port.ty).unwrap_or(0);
        }
        (Some(port), None) => {
            c.origin = c[port.value].offset;
            let remedy = "translate it with its fragment stage through `spvx link`, or in ES list `GL_EXT_clip_cull_distance` \
                in `--extensions`, which is `GL_ANGLE_clip_cull_distance` in browsers";
            c.approximate(CLIP_DROPPED, "the target has no clip distances, so nothing is clipped by them", remedy);
            c.make_private(port.value, NAME);
        }
        (None, _) => {}
    }
    Ok(())
}

/// `own` is the fragment shader's own input of the distances, if it has one.
fn discard_clipped(c: &mut Cursor<'_>, own: Option<Global>, carried: CarriedDistances) -> Result<()> {
    c.origin = c.entry.offset;
    if c.entry.has_mode(ExecutionMode::EarlyFragmentTests) {
        let message = "the target clips by a discard, which comes after the early tests have written depth and stencil";
        c.approximate(CLIP_DROPPED, message, "list an extension that has clip distances in `--extensions`");
    }
    let (name, ty) = (c.add_name(NAME), c.types.array(Type::FLOAT, Length::Fixed(carried.count)));
    let port = c.new_port(
        name,
        StorageClass::Input,
        ty,
        Attributes { location: Some(carried.location), ..Attributes::default() },
    );
    own.inspect(|own| c.make_private(own.value, "own_distance"));
    c.prologue(|c| {
        let mut least = None;
        for index in 0..carried.count {
            let position = c.int(index);
            let distance = c.part_of(port, position);
            least = Some(least.map_or(distance, |least| c.binary(Op::FMin, least, distance)));
            if let Some(own) = own.filter(|own| c.types.part_count(own.ty) > Some(index)) {
                let element = c.chain(own.value, &[position]);
                c.store(element, distance);
            }
        }
        // A demoted lane still gives its neighbours their derivatives.
        let is_outside = least.map(|least| c.compare(Op::FOrdLessThan, least, 0.0));
        is_outside.inspect(|&is_outside| c.when(is_outside, |c| c.mark(Op::DemoteToHelperInvocation)));
        Ok(())
    })?;
    c.summarize_calls()
}
