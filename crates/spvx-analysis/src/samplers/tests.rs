//! Pairs of images and samplers, used directly, from arrays and through calls.

use spvx_testkit::Fixture;

use super::Purpose::{self, Compare, Fetch, Query, Sample};
use super::{Pair, Sampler, pairs};
use crate::calls::CallGraph;

const DECLARATIONS: &str = "
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %to_image = OpTypePointer UniformConstant %image
    %sampler = OpTypeSampler  %to_sampler = OpTypePointer UniformConstant %sampler
    %both = OpTypeSampledImage %image  %to_both = OpTypePointer UniformConstant %both
    %samplers = OpTypeArray %sampler %2  %to_samplers = OpTypePointer UniformConstant %samplers
    %storage = OpTypeImage %float 2D 0 0 0 2 R32f  %to_storage = OpTypePointer UniformConstant %storage
    %wood = OpVariable %to_image UniformConstant
    %linear = OpVariable %to_sampler UniformConstant
    %nearest = OpVariable %to_sampler UniformConstant
    %bank = OpVariable %to_samplers UniformConstant
    %combined = OpVariable %to_both UniformConstant
    %canvas = OpVariable %to_storage UniformConstant

    %takes_pointers = OpTypeFunction %void %to_image %to_sampler
    %takes_both = OpTypeFunction %void %both
    %sample_both = OpFunction %void None %takes_both  %given = OpFunctionParameter %both
        %f = OpLabel  %f1 = OpImageSampleImplicitLod %vec4 %given %uv  OpReturn  OpFunctionEnd
    %sample = OpFunction %void None %takes_pointers
        %pi = OpFunctionParameter %to_image  %ps = OpFunctionParameter %to_sampler
        %g = OpLabel  %g1 = OpLoad %image %pi  %g2 = OpLoad %sampler %ps  %g3 = OpSampledImage %both %g1 %g2
        %g4 = OpFunctionCall %void %sample_both %g3  OpReturn  OpFunctionEnd";

const WOOD_AND_LINEAR: &str = "%i = OpLoad %image %wood  %s = OpLoad %sampler %linear  %p = OpSampledImage %both %i %s";

type Expected<'a> = (&'a str, Option<(&'a str, Option<u32>)>, Purpose);

#[track_caller]
fn assert_pairs(code: &str, expected: &[Expected<'_>]) {
    let fixture = Fixture::body(DECLARATIONS, code);
    let calls = CallGraph::compute(&fixture.module, fixture.function("%main")).unwrap();
    let pair = |&(image, sampler, purpose): &Expected<'_>| Pair {
        image: fixture.value(image),
        sampler: sampler.map(|(name, element)| Sampler { variable: fixture.value(name), element }),
        purpose,
    };
    assert_eq!(Vec::from_iter(pairs(&fixture.module, calls.order())), Vec::from_iter(expected.iter().map(pair)));
}

#[test]
fn comparison_is_known_from_use_and_each_pair_is_listed_once() {
    let uses = "%a = OpImageSampleDrefImplicitLod %float %p %uv %half
        %b = OpImageSampleImplicitLod %vec4 %p %uv  %d = OpImageGather %vec4 %p %uv %0";
    let linear = Some(("%linear", None));
    assert_pairs(&format!("{WOOD_AND_LINEAR} {uses}"), &[("%wood", linear, Compare), ("%wood", linear, Sample)]);
}

#[test]
fn fetches_and_queries_need_no_sampler() {
    let uses = "%bare = OpImage %image %p  %a = OpImageFetch %vec4 %bare %xy  %b = OpImageQuerySizeLod %ivec2 %i %0";
    assert_pairs(&format!("{WOOD_AND_LINEAR} {uses}"), &[("%wood", None, Fetch), ("%wood", None, Query)]);
}

#[test]
fn a_combined_sampler_has_no_separate_one() {
    assert_pairs(
        "%p = OpLoad %both %combined  %a = OpFunctionCall %void %sample_both %p",
        &[("%combined", None, Sample)],
    );
}

#[test]
fn storage_images_and_unused_combinations_make_no_pair() {
    assert_pairs(&format!("{WOOD_AND_LINEAR}  %a = OpLoad %storage %canvas  %b = OpImageQuerySize %ivec2 %a"), &[]);
}

#[test]
fn each_call_puts_its_own_arguments_in() {
    assert_pairs(
        "%a = OpFunctionCall %void %sample %wood %nearest  %b = OpFunctionCall %void %sample %wood %linear",
        &[("%wood", Some(("%nearest", None)), Sample), ("%wood", Some(("%linear", None)), Sample)],
    );
}

#[test]
fn an_element_of_a_sampler_array_is_known_if_it_is_constant() {
    assert_pairs(
        "%fixed = OpAccessChain %to_sampler %bank %1  %a = OpFunctionCall %void %sample %wood %fixed
         %any = OpAccessChain %to_sampler %bank %n  %b = OpFunctionCall %void %sample %wood %any",
        &[("%wood", Some(("%bank", Some(1))), Sample), ("%wood", Some(("%bank", None)), Sample)],
    );
}
