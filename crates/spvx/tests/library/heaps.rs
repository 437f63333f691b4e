//! The ways in which a module may lay out its descriptor heap.

use spvx::{Error, ErrorKind, Translation};
use spvx_testkit::{Assembly, Fixture};

use crate::{assert_has, options};

/// A shader that writes to the image which `chain` leads to. The image's array has `stride`, and starts at `offset`.
fn translate(stride: &str, offset: &str, chain: &str, target: &str) -> Result<Translation, Error> {
    let declarations = format!(
        r#"OpEntryPoint GLCompute %main "main" %heap  OpExecutionMode %main LocalSize 1 1 1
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
        "%at = OpUntypedAccessChainKHR %pointer {chain}  %picked = OpLoad %image %at
        OpImageWrite %picked %xy %half  OpReturn"
    );
    spvx::translate(&Assembly::new(&Fixture::text(&declarations, &code)).bytes(), &options(target))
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
