//! Declared sizes, the offsets that each packing gives, and locations.

use spvx_ir::{Module, Scalar, Type};
use spvx_testkit::Fixture;

use super::Packing::{Cbuffer, Scalar as Tight, Std140, Std430};
use super::{Extent, MatrixLayout, Packing, declared_size, location_count};

const PACKINGS: [Packing; 4] = [Std140, Std430, Tight, Cbuffer];

fn floats(packing: Packing, lanes: u32) -> Extent {
    packing.vector(Type::vector(Scalar::F32, lanes))
}

/// Where the second of two members goes, under each of `PACKINGS`.
fn second_offsets(members: impl Fn(Packing) -> [Extent; 2]) -> [u64; 4] {
    PACKINGS.map(|packing| {
        let [first, second] = members(packing);
        packing.place(first.size, second)
    })
}

/// The type `%t` of `declarations`.
fn declared(declarations: &str) -> (Module, Type) {
    let fixture =
        Fixture::body(&format!("{declarations} %probe = OpTypePointer Private %t %v = OpVariable %probe Private"), "");
    let ty = fixture.module.pointee(fixture.value("%v"));
    (fixture.module, ty)
}

#[test]
fn vectors_are_aligned_or_kept_within_a_register() {
    assert_eq!(second_offsets(|packing| [floats(packing, 1), floats(packing, 2)]), [8, 8, 4, 4]);
    assert_eq!(second_offsets(|packing| [floats(packing, 1), floats(packing, 3)]), [16, 16, 4, 4]);
    assert_eq!(second_offsets(|packing| [floats(packing, 2), floats(packing, 3)]), [16, 16, 8, 16]);
    assert_eq!(second_offsets(|packing| [floats(packing, 3), floats(packing, 1)]), [12; 4]);
}

#[test]
fn alignment_follows_the_width_of_the_components() {
    let after_float = |ty| second_offsets(|packing| [floats(packing, 1), packing.vector(ty)]);
    assert_eq!(after_float(Type::vector(Scalar::F16, 3)), [8, 8, 4, 4]);
    assert_eq!(after_float(Type::vector(Scalar::F64, 3)), [32, 32, 8, 16]);
}

#[test]
fn arrays_have_the_strides_of_their_packing() {
    assert_eq!(PACKINGS.map(|packing| packing.stride(floats(packing, 1))), [16, 4, 4, 16]);
    assert_eq!(PACKINGS.map(|packing| packing.stride(floats(packing, 3))), [16, 16, 12, 16]);
    assert_eq!(second_offsets(|packing| [floats(packing, 1), packing.array(floats(packing, 1), 2)]), [16, 4, 4, 16]);
}

#[test]
fn only_some_packings_use_the_room_after_an_aggregate() {
    assert_eq!(second_offsets(|packing| [packing.array(floats(packing, 3), 2), floats(packing, 1)]), [32, 32, 24, 28]);
    let vec2_and_float = |packing: Packing| packing.structure(12, floats(packing, 2).alignment);
    assert_eq!(second_offsets(|packing| [vec2_and_float(packing), floats(packing, 1)]), [16, 16, 12, 12]);
}

#[test]
fn huge_arrays_do_not_overflow() {
    for packing in PACKINGS {
        let huge = (0..4).fold(floats(packing, 3), |element, _| packing.array(element, u32::MAX));
        assert!(packing.place(huge.size, huge) > u32::MAX.into());
    }
}

#[test]
fn a_declared_size_ends_with_the_last_byte() {
    let matrix = "%m = OpTypeMatrix %vec4 2  OpMemberDecorate %t 0 Offset 4  OpMemberDecorate %t 0 MatrixStride 16";
    for (declarations, expected) in [
        ("OpDecorate %t ArrayStride 16  %t = OpTypeArray %vec2 %2", 24),
        ("OpDecorate %t ArrayStride 16  %t = OpTypeArray %vec2 %n", 40),
        ("OpMemberDecorate %t 0 Offset 32  OpMemberDecorate %t 1 Offset 0  %t = OpTypeStruct %float %vec4", 36),
        (
            "OpDecorate %r ArrayStride 4  %r = OpTypeRuntimeArray %int
             OpMemberDecorate %t 0 Offset 0  OpMemberDecorate %t 1 Offset 16  %t = OpTypeStruct %int %r",
            16,
        ),
        (&format!("{matrix}  OpMemberDecorate %t 0 ColMajor  %t = OpTypeStruct %m"), 4 + 16 + 16),
        (&format!("{matrix}  OpMemberDecorate %t 0 RowMajor  %t = OpTypeStruct %m"), 4 + 3 * 16 + 8),
    ] {
        let (module, ty) = declared(declarations);
        assert_eq!(declared_size(&module, ty, MatrixLayout::default()), expected, "{declarations}");
    }
}

#[test]
fn locations_count_columns_elements_and_wide_vectors() {
    for (declarations, expected) in [
        ("%t = OpTypeVector %float 3", 1),
        ("%t = OpTypeMatrix %vec2 3", 3),
        ("%double = OpTypeFloat 64  %t = OpTypeVector %double 2", 1),
        ("%double = OpTypeFloat 64  %column = OpTypeVector %double 3  %t = OpTypeMatrix %column 2", 4),
        ("%m = OpTypeMatrix %vec4 4  %s = OpTypeStruct %float %m  %t = OpTypeArray %s %2", 10),
    ] {
        let (module, ty) = declared(declarations);
        assert_eq!(location_count(&module, ty), expected, "{declarations}");
    }
}
