//! The ways in which a module may lay out its descriptor heap.

use spvx::{Error, ErrorKind, Translation};
use spvx_testkit::{Assembly, Fixture};

use crate::{assert_has, options};

/// A shader that writes to the image which `chain` leads to. The image's array has `stride`, and starts at `offset`.
fn translate(stride: &str, offset: &str, chain: &str, target: &str) -> Result<Translation, Error> {
    translate_with("", "", [stride, offset, chain], target)
}

/// The same with further declarations, and with code before the chain.
fn translate_with(
    more: &str,
    before: &str,
    [stride, offset, chain]: [&str; 3],
    target: &str,
) -> Result<Translation, Error> {
    let declarations = format!(
        r#"{more}  OpEntryPoint GLCompute %main "main" %heap  OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %heap BuiltIn ResourceHeapEXT  OpDecorateId %images ArrayStrideIdEXT {stride}
        OpMemberDecorateIdEXT %block 0 OffsetIdEXT {offset}
        %pointer = OpTypeUntypedPointerKHR UniformConstant  %heap = OpUntypedVariableKHR %pointer UniformConstant
        %image = OpTypeImage %float 2D 0 0 0 2 R32f  %buffer = OpTypeBufferEXT Uniform
        %own = OpConstantSizeOfEXT %int %image  %other = OpConstantSizeOfEXT %int %buffer
        %is_larger = OpSpecConstantOp %bool UGreaterThan %own %other
        %largest = OpSpecConstantOp %int Select %is_larger %own %other
        %16 = OpConstant %int 16  %64 = OpConstant %int 64
        %images = OpTypeRuntimeArray %image  %block = OpTypeStruct %images"#
    );
    let code = format!(
        "{before}  %at = OpUntypedAccessChainKHR %pointer {chain}  %picked = OpLoad %image %at
        OpImageWrite %picked %xy %half  OpReturn"
    );
    let text = format!("OpCapability DescriptorHeapEXT  {}", Fixture::text(&declarations, &code));
    spvx::translate(&Assembly::new(&text).bytes(), &options(target))
}

#[test]
fn an_array_may_be_the_first_member_of_a_block() {
    let bare = translate("%own", "%0", "%images %heap %2", "hlsl66").unwrap();
    assert_has(bare.source(), &["ResourceDescriptorHeap[", "resource(2)["], &[]);
    assert_eq!(translate("%own", "%0", "%block %heap %0 %2", "hlsl66").unwrap().source(), bare.source());
}

#[test]
fn a_stride_that_fits_every_descriptor_counts_elements_on_direct3d() {
    let source = |stride| translate(stride, "%0", "%images %heap %2", "hlsl66").unwrap().source().to_owned();
    assert_eq!(source("%largest"), source("%own"));
    assert_eq!(translate("%largest", "%0", "%images %heap %2", "vulkan").unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_layout_in_bytes_counts_descriptors_of_32_bytes() {
    let translation = translate("%64", "%64", "%block %heap %0 %2", "hlsl66").unwrap();
    assert_has(translation.source(), &["resource(6u)["], &[]);
    assert_eq!(translation.manifest().resources()[0].heap_stride(), Some(32));
    assert_eq!(
        translate("%own", "%0", "%images %heap %2", "hlsl66").unwrap().manifest().resources()[0].heap_stride(),
        None
    );
}

#[test]
fn a_layout_for_smaller_descriptors_is_refused() {
    for (stride, offset) in [("%own", "%2"), ("%16", "%0")] {
        let error = translate(stride, offset, "%block %heap %0 %2", "hlsl66").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    }
}

#[test]
fn code_may_work_out_an_offset_from_the_size_of_a_descriptor() {
    let bytes = "OpDecorate %bytes ArrayStride 1  %byte = OpTypeInt 8 0  %bytes = OpTypeRuntimeArray %byte";
    let before = "%far = OpIMul %int %own %2  %start = OpUntypedAccessChainKHR %pointer %bytes %heap %far";
    let translate = |target| translate_with(bytes, before, ["%own", "%0", "%images %start %1"], target);
    assert_has(translate("hlsl66").unwrap().source(), &["resource(3u)["], &[]);
    assert_eq!(translate("vulkan").unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_member_passes_its_coherence_on_to_its_descriptors() {
    for offset in ["%0", "%64"] {
        let layout = ["%own", offset, "%block %heap %0 %2"];
        let translation = translate_with("OpMemberDecorate %block 0 Coherent", "", layout, "hlsl66").unwrap();
        assert_has(translation.source(), &["globallycoherent"], &[]);
    }
}
