//! Names, decorations and decoration groups.

use spirv::{BuiltIn, Decoration};
use spvx_ir::{Flags, Qualifiers};
use spvx_testkit::Fixture;

#[test]
fn a_group_adds_to_the_decorations_of_each_target() {
    let fixture = Fixture::body(
        "OpDecorate %group DescriptorSet 2  OpDecorate %group NonWritable  %group = OpDecorationGroup
         OpDecorate %a Binding 5  OpGroupDecorate %group %a %b  OpDecorate %b Binding 6
         %a = OpVariable %private_int Private  %b = OpVariable %private_int Private  %d = OpVariable %private_int Private",
        "",
    );
    let found = ["%a", "%b", "%d"].map(|name| {
        let attributes = fixture.module.global(fixture.value(name)).unwrap().attributes;
        (attributes.set, attributes.binding, attributes.has(Qualifiers::NON_WRITABLE))
    });
    assert_eq!(found, [(2, Some(5), true), (2, Some(6), true), (0, None, false)]);
}

#[test]
fn members_take_names_decorations_and_groups() {
    let fixture = Fixture::body(
        "OpMemberName %s 0 \"position\"  OpMemberDecorate %s 0 BuiltIn Position
         OpDecorate %group Flat  %group = OpDecorationGroup  OpGroupMemberDecorate %group %s 1 %s 2
         %s = OpTypeStruct %vec4 %int %int  %v = OpUndef %s",
        "",
    );
    let module = &fixture.module;
    let members = module.types.members(module.ty(fixture.value("%v")));
    assert_eq!((module.text(members[0].name), members[0].attributes.builtin), ("position", Some(BuiltIn::Position)));
    assert_eq!(
        Vec::from_iter(members.iter().map(|member| member.attributes.has(Qualifiers::FLAT))),
        [false, true, true]
    );
}

#[test]
fn a_decoration_knows_the_word_that_holds_its_value() {
    let fixture = Fixture::body("OpDecorate %a Binding 77  %a = OpVariable %private_int Private", "");
    let binding = fixture.module.decorations.iter().find(|found| found.kind == Decoration::Binding).unwrap();
    assert_eq!((binding.target, fixture.assembly.words[binding.offset as usize]), (fixture.assembly.id("%a"), 77));
}

#[test]
fn results_keep_their_names_and_flags() {
    let annotations =
        "OpName %sum \"gr\u{f6}\u{df}e\"  OpDecorate %sum NoContraction  OpDecorate %sum RelaxedPrecision";
    let fixture = Fixture::body(annotations, "%sum = OpFAdd %float %half %half");
    let sum = fixture.module[fixture.value("%sum")];
    assert_eq!(
        (fixture.module.text(sum.name), sum.flags),
        ("gr\u{f6}\u{df}e", Flags::PRECISE | Flags::RELAXED_PRECISION)
    );
}

#[test]
fn equal_arrays_are_one_type_and_equal_structs_are_not() {
    let fixture = Fixture::body(
        "OpDecorate %strided ArrayStride 16
         %array = OpTypeArray %int %2  %twin = OpTypeArray %int %2  %strided = OpTypeArray %int %2
         %s = OpTypeStruct %int  %t = OpTypeStruct %int",
        "%a = OpUndef %array  %b = OpUndef %twin  %d = OpUndef %strided  %e = OpUndef %s  %f = OpUndef %t",
    );
    let ty = |name| fixture.module.ty(fixture.value(name));
    assert_eq!([ty("%a") == ty("%b"), ty("%a") == ty("%d"), ty("%e") == ty("%f")], [true, false, false]);
}
