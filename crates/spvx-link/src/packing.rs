//! Moves the varyings of a fragment shader closer together, if they take more locations than the target is sure to have.

use spirv::StorageClass;
use spvx_ir::{Qualifiers, Scalar, Sorting, Stage};

use crate::Shader;
use crate::leaves::{Piece, Side};

/// A location, and what it has been given so far. Only varyings of one kind can share it.
struct Bin {
    location: u32,
    kind: (Scalar, Qualifiers),
    used: u32,
}

/// Gives new locations and components to the scalars and vectors that both sides declare alike. `room` is how many
/// locations there are.
pub fn pack(shaders: &mut [Shader], room: u32) {
    let [.., from, to] = shaders else { return };
    if to.entry.stage != Stage::Fragment || from.entry.stage == Stage::Mesh || from.passes_anything_through() {
        return;
    }
    let (outputs, inputs) = (Side::of(from, StorageClass::Output), Side::of(to, StorageClass::Input));
    if outputs.pieces.iter().chain(&inputs.pieces).all(|piece| piece.locations.end <= room) {
        return;
    }
    let is_plain = |shader: &Shader, piece: &Piece| {
        let is_whole = shader.module.pointee(piece.variable) == piece.ty;
        let known = Qualifiers::INTERPOLATION | Qualifiers::RELAXED_PRECISION | Qualifiers::INVARIANT;
        let is_ordinary =
            shader.module.global(piece.variable).is_some_and(|own| known.contains(own.attributes.qualifiers));
        is_whole
            && is_ordinary
            && piece.ty.is_numeric()
            && !piece.ty.is_matrix()
            && piece.ty.bits() == 32
            && !piece.is_captured
    };
    let with_twin = |input| Some((outputs.pieces.iter().find(|output| output.is_twin_of(input))?, input));
    let mut pairs: Vec<(&Piece, &Piece)> = inputs.pieces.iter().filter_map(with_twin).collect();
    pairs.retain(|(output, input)| is_plain(from, output) && is_plain(to, input));
    pairs.order_by(|(_, input)| (std::cmp::Reverse(input.ty.lanes()), input.locations.start, input.component));

    let staying_outputs =
        outputs.pieces.iter().filter(|&own| !pairs.iter().any(|&(output, _)| std::ptr::eq(output, own)));
    let staying_inputs = inputs.pieces.iter().filter(|&own| !pairs.iter().any(|&(_, input)| std::ptr::eq(input, own)));
    let taken: Vec<_> = staying_outputs.chain(staying_inputs).map(|piece| piece.locations.clone()).collect();
    let mut free = (0..).filter(|location| !taken.iter().any(|own| own.contains(location)));
    let mut bins = Vec::<Bin>::new();
    for (output, input) in pairs {
        let qualifiers =
            to.module.global(input.variable).map(|global| global.attributes.qualifiers).unwrap_or_default();
        let (kind, lanes) = ((input.ty.scalar(), qualifiers & Qualifiers::INTERPOLATION), input.ty.lanes());
        let index = bins.iter().position(|bin| bin.kind == kind && bin.used + lanes <= 4).unwrap_or_else(|| {
            bins.extend(free.next().map(|location| Bin { location, kind, used: 0 }));
            bins.len() - 1
        });
        for (shader, piece) in [(&mut *from, output), (&mut *to, input)] {
            let attributes =
                &mut shader.module.global_mut(piece.variable).expect("a piece is of a variable").attributes;
            (attributes.location, attributes.component) = (Some(bins[index].location), bins[index].used);
        }
        bins[index].used += lanes;
    }
}
