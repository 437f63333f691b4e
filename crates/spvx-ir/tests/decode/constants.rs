//! Constants, specialisation constants and the operations on them.

use spvx_ir::{Flags, Op};
use spvx_testkit::Fixture;

#[test]
fn constants_of_every_width_are_zero_extended() {
    let fixture = Fixture::body(
        "%char = OpTypeInt 8 1  %long = OpTypeInt 64 1  %narrow = OpConstant %char -2  %wide = OpConstant %long 1 2",
        "",
    );
    let bits = ["%narrow", "%wide", "%half"].map(|name| fixture.module.bits(fixture.value(name)).unwrap());
    assert_eq!(bits, [0xfe, 2 << 32 | 1, 0.5f32.to_bits().into()]);
}

#[test]
fn only_a_specialisation_constant_with_an_id_is_adjustable() {
    let fixture = Fixture::body("%fixed = OpSpecConstant %int 9", "");
    let (module, adjustable) = (&fixture.module, fixture.value("%n"));
    assert_eq!(
        (module.op(adjustable), module.bits(adjustable), module.default_bits(adjustable)),
        (Op::SpecConstant, None, Some(3))
    );
    assert_eq!(module.bits(fixture.value("%fixed")), Some(9));
}

#[test]
fn operations_stay_symbolic_and_know_their_defaults() {
    let operands = "%minus7 = OpConstant %int -7  %pair = OpSpecConstantComposite %ivec2 %1 %n";
    for (operation, expected) in [
        ("%int IMul %n %2", 6),
        ("%int SNegate %n", -3),
        ("%int SDiv %minus7 %n", -2),
        ("%int SRem %minus7 %n", -1),
        ("%int SMod %minus7 %n", 2),
        ("%int ShiftRightArithmetic %minus7 %n", -1),
        ("%int ShiftRightLogical %minus7 %n", 0x1fff_ffff),
        ("%bool SLessThan %minus7 %n", 1),
        ("%bool ULessThan %minus7 %n", 0),
        ("%bool LogicalNot %c", 0),
        ("%int Select %c %2 %n", 2),
        ("%int CompositeExtract %pair 1", 3),
    ] {
        let fixture = Fixture::body(&format!("{operands}  %result = OpSpecConstantOp {operation}"), "");
        let (module, result) = (&fixture.module, fixture.value("%result"));
        assert!(module.has(result, Flags::SPECIALIZED) && module.specialized.last() == Some(&result), "{operation}");
        assert_eq!(module.default_bits(result), Some(i32::cast_unsigned(expected).into()), "{operation}");
    }
}

#[test]
fn a_division_by_zero_has_no_default() {
    let fixture = Fixture::body("%result = OpSpecConstantOp %int SDiv %n %0", "");
    assert_eq!(fixture.module.default_bits(fixture.value("%result")), None);
}

#[test]
fn an_operation_may_size_an_array() {
    let fixture = Fixture::body(
        "%size = OpSpecConstantOp %int IAdd %n %2  %array = OpTypeArray %int %size",
        "%v = OpUndef %array",
    );
    let module = &fixture.module;
    let length = module.types.lengths(module.ty(fixture.value("%v"))).next().unwrap();
    assert_eq!(
        (length, module.default_length(length)),
        (spvx_ir::Length::Specialized(fixture.value("%size")), Some(5))
    );
}
