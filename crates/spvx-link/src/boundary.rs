//! Checks that a stage feeds what the next one reads, and plans how both will declare it.

use std::collections::BTreeSet;
use std::ops::Range;

use spirv::StorageClass;
use spvx_ir::{Stage, Type};

use crate::leaves::{Leaf, Piece, Side};
use crate::shapes::Shapes;
use crate::{Mismatch, Shader, stage_name};

/// What passes from one stage to the next.
#[derive(Default)]
pub struct Boundary {
    /// The locations that the two stages declare differently, each with the type that it is passed as.
    pub agreed: Vec<(u32, Type)>,
    /// The locations of the inputs that the reader uses.
    pub(crate) read: Vec<Range<u32>>,
    /// The locations of the writer's `Trimmed::unread_members`.
    pub(crate) unread_members: Vec<Range<u32>>,
}

impl Boundary {
    /// The boundaries between all the stages, in order.
    pub fn plan_all(shaders: &[Shader]) -> Result<Vec<Self>, Mismatch> {
        (1..shaders.len()).map(|reader| Self::plan(shaders, reader - 1)).collect()
    }

    /// Checks and plans the boundary between the stage at position `writer` and the next.
    fn plan(shaders: &[Shader], writer: usize) -> Result<Self, Mismatch> {
        let (from, to) = (&shaders[writer], &shaders[writer + 1]);
        let (outputs, inputs) = (Side::of(from, StorageClass::Output), Side::of(to, StorageClass::Input));
        for leaf in inputs.leaves.iter().filter(|leaf| inputs.pieces[leaf.piece].is_used) {
            check_fed(shaders, writer, &outputs, &inputs.pieces[leaf.piece], leaf)?;
        }
        // Invocations share the outputs of these stages, so packed outputs are not split there.
        let is_fixed = matches!(from.entry.stage, Stage::TessellationControl | Stage::Mesh);
        let is_packed = (outputs.is_packed || inputs.is_packed) && !is_fixed;
        let has_twin = |input: &Piece| {
            outputs.pieces.iter().any(|output| {
                (&output.locations, output.component) == (&input.locations, input.component)
                    && Shapes::new(&from.module, &to.module).are_same(output.ty, input.ty)
            })
        };
        let used = || inputs.pieces.iter().filter(|input| input.is_used);
        let differing = used().filter(|input| is_packed || !has_twin(input));
        let mut split: BTreeSet<u32> = differing.flat_map(|input| input.locations.clone()).collect();
        // A variable is split at all of its locations or at none, which may draw in a variable on the other side.
        let is_partly_in = |split: &BTreeSet<u32>, piece: &Piece| {
            (1..piece.locations.len()).contains(&split.range(piece.locations.clone()).count())
        };
        while let Some(piece) = outputs.pieces.iter().chain(used()).find(|piece| is_partly_in(&split, piece)) {
            split.extend(piece.locations.clone());
        }
        let agreed = split.into_iter().filter_map(|location| {
            let sharing = outputs.leaves.iter().filter(|leaf| leaf.location == location);
            let first = sharing.clone().min_by_key(|leaf| leaf.components.start)?;
            let is_whole = sharing.count() == 1 && first.components.start % 4 == 0;
            Some((location, if is_whole { first.ty } else { first.ty.with_lanes(4) }))
        });
        let locations = |piece: &Piece| piece.locations.clone();
        let is_unread = |own: &&Piece| {
            own.member.is_some_and(|member| from.trimmed.unread_members.contains(&(own.variable, member)))
        };
        let unread_members = outputs.pieces.iter().filter(is_unread).map(locations).collect();
        Ok(Self { agreed: agreed.collect(), read: used().map(locations).collect(), unread_members })
    }
}

fn check_fed(shaders: &[Shader], writer: usize, outputs: &Side, input: &Piece, leaf: &Leaf) -> Result<(), Mismatch> {
    let (from, to) = (stage_name(shaders[writer].entry.stage), stage_name(shaders[writer + 1].entry.stage));
    let (location, read) = (leaf.location, describe(leaf.ty));
    let mismatch = |offset: u32, fault: &str| {
        let message = format!("the {to} shader reads location {location} as {read}, but the {from} shader {fault}");
        Mismatch::new(message, &[(writer + 1, input.offset), (writer, offset)])
    };
    let Some(nearest) = outputs.leaves.iter().find(|output| output.location == location) else {
        return Err(mismatch(shaders[writer].entry.offset, "has no output there"));
    };
    for component in leaf.components.clone() {
        let covering = outputs.leaves.iter().find(|output| output.components.contains(&component));
        let output = covering.unwrap_or(nearest);
        let piece = &outputs.pieces[output.piece];
        // The sign of an integer does not change its bits.
        let kind = |ty: Type| if ty.is_int() { ty.component().with_sign(false) } else { ty.component() };
        if kind(output.ty) != kind(leaf.ty) {
            return Err(mismatch(piece.offset, &format!("writes {}", describe(output.ty))));
        }
        if covering.is_none() {
            return Err(mismatch(piece.offset, &format!("has no output for component {}", component % 4)));
        }
        if piece.rate != input.rate {
            return Err(mismatch(piece.offset, "disagrees on whether it belongs to a vertex"));
        }
    }
    Ok(())
}

/// A type as messages spell it, such as `3 x f32`.
fn describe(ty: Type) -> String {
    let scalar = format!("{:?}", ty.scalar()).to_ascii_lowercase();
    if ty.is_vector() { format!("{} x {scalar}", ty.lanes()) } else { scalar }
}
