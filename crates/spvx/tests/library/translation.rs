//! Reading a module, choosing its entry point and translating it.

use spvx::{ErrorKind, Module, Stage};

use crate::{TARGETS, options, shader, translated};

#[test]
fn a_parsed_module_translates_again_and_again_as_its_bytes_do() {
    let module = Module::parse(&shader("lighting.frag")).unwrap();
    for target in TARGETS.repeat(2) {
        let (again, once) = (module.translate(&options(target)).unwrap(), translated("lighting.frag", target));
        assert_eq!(again.manifest(), once.manifest());
        assert_eq!(again.source(), once.into_source());
    }
}

#[test]
fn a_translator_keeps_nothing_but_memory_from_one_module_to_the_next() {
    let mut translator = spvx::Translator::new();
    let outcome = |result: Result<spvx::Translation, spvx::Error>| format!("{result:?}");
    for ((name, bytes), target) in crate::shaders().flat_map(|shader| TARGETS.map(|target| (shader.clone(), target))) {
        assert!(translator.translate(&bytes[..bytes.len() - 8], &options(target)).is_err());
        assert_eq!(
            outcome(translator.translate(&bytes, &options(target))),
            outcome(spvx::translate(&bytes, &options(target))),
            "{name}"
        );
    }
}

#[test]
fn threads_share_a_module_and_hand_back_results() {
    let module = Module::parse(&shader("lighting.frag")).unwrap();
    let result = std::thread::scope(|scope| scope.spawn(|| module.translate(&options("hlsl60"))).join().unwrap());
    assert_eq!(result.unwrap().source(), translated("lighting.frag", "hlsl60").source());
}

#[test]
fn entry_points_are_listed_in_order() {
    let module = Module::parse(&shader("two-entry-points.frag")).unwrap();
    let listed: Vec<_> = module.entry_points().map(|entry| (entry.name(), entry.stage())).collect();
    assert_eq!(listed, [("place", Stage::Vertex), ("shade", Stage::Fragment)]);
}

#[test]
fn a_name_or_a_stage_picks_the_entry_point() {
    let module = Module::parse(&shader("two-entry-points.frag")).unwrap();
    let by_name = module.translate(&options("glsl450").with_entry_point("shade")).unwrap();
    assert_eq!(by_name.manifest().stage(), Stage::Fragment);
    let by_stage = module.translate(&options("glsl450").with_stage(Stage::Vertex)).unwrap();
    assert_eq!(by_stage.manifest().entry_point(), "place");
}

#[test]
fn without_a_single_match_the_error_lists_the_entry_points() {
    let base = || options("glsl450");
    for (options, message) in [
        (base(), "more than one entry point"),
        (base().with_entry_point("main"), "no entry point named `main`"),
        (base().with_stage(Stage::Compute), "no comp entry point"),
        (base().with_entry_point("shade").with_stage(Stage::Vertex), "no vert entry point named `shade`"),
    ] {
        let error = spvx::translate(&shader("two-entry-points.frag"), &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::EntryPoint);
        let text = error.to_string();
        assert!(text.contains(message) && text.contains("`place` (vert), `shade` (frag)"), "{text}");
    }
}

#[test]
fn interpolating_an_element_beyond_the_end_reads_no_input() {
    let at_centroid = 76;
    let text = spvx_testkit::Fixture::text(
        "%glsl = OpExtInstImport \"GLSL.std.450\"  OpEntryPoint Fragment %main \"main\" %pair %colour
        OpDecorate %pair Location 0  OpDecorate %colour Location 0
        %Pair = OpTypeArray %vec4 %2  %whole = OpTypePointer Input %Pair  %part = OpTypePointer Input %vec4
        %out = OpTypePointer Output %vec4  %pair = OpVariable %whole Input  %colour = OpVariable %out Output",
        &format!(
            "%p = OpAccessChain %part %pair %1  %inside = OpExtInst %vec4 %glsl {at_centroid} %p
            %q = OpAccessChain %part %pair %2  %beyond = OpExtInst %vec4 %glsl {at_centroid} %q
            %sum = OpFAdd %vec4 %inside %beyond  OpStore %colour %sum  OpReturn"
        ),
    );
    let translation = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("hlsl60")).unwrap();
    assert_eq!(translation.source().matches("EvaluateAttributeCentroid(").count(), 1, "{}", translation.source());
}

#[test]
fn a_signed_atomic_counter_is_invalid() {
    let text = spvx_testkit::Fixture::text(
        "OpEntryPoint GLCompute %main \"main\"  OpExecutionMode %main LocalSize 1 1 1  OpDecorate %all Binding 0
        %All = OpTypeArray %int %2  %whole = OpTypePointer AtomicCounter %All  %part = OpTypePointer AtomicCounter %int
        %all = OpVariable %whole AtomicCounter",
        "%p = OpAccessChain %part %all %1  %old = OpAtomicIIncrement %int %p %1 %0  OpReturn",
    );
    let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("glsl450")).unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("unsigned"), "{error}");
}

#[test]
fn rows_without_a_length_are_not_flattened() {
    let text = spvx_testkit::Fixture::text(
        "OpEntryPoint Fragment %main \"main\" %number  OpDecorate %number Location 0
        %Row = OpTypeRuntimeArray %int  %Rows = OpTypeArray %Row %2  %whole = OpTypePointer Private %Rows
        %part = OpTypePointer Private %int  %out = OpTypePointer Output %int
        %rows = OpVariable %whole Private  %number = OpVariable %out Output",
        "%p = OpAccessChain %part %rows %1 %0  %x = OpLoad %int %p  OpStore %number %x  OpReturn",
    );
    let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("essl300")).unwrap_err();
    assert!(error.to_string().contains("rows have no length"), "{error}");
}

#[test]
fn an_instruction_of_another_stage_is_invalid() {
    for code in ["OpEmitVertex  OpReturn", "OpSetMeshOutputsEXT %1 %1  OpReturn", "OpEmitMeshTasksEXT %1 %1 %1"] {
        let text = spvx_testkit::Fixture::text("OpEntryPoint Fragment %main \"main\"", code);
        let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("hlsl68")).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("this stage"), "{error}");
    }
}

#[test]
fn an_image_that_becomes_a_texture_has_no_texel_pointers() {
    let text = spvx_testkit::Fixture::text(
        "OpEntryPoint Fragment %main \"main\"  OpDecorate %image Binding 0  OpDecorate %image NonWritable
        %Image = OpTypeImage %int 2D 0 0 0 2 R32i  %whole = OpTypePointer UniformConstant %Image
        %texel = OpTypePointer Image %int  %image = OpVariable %whole UniformConstant",
        "%p = OpImageTexelPointer %texel %image %xy %0  OpReturn",
    );
    let options = options("hlsl60").with_read_only_images(spvx::View::ShaderResource);
    let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options).unwrap_err();
    assert!(error.to_string().contains("takes no atomics"), "{error}");
}

#[test]
fn a_store_to_a_computed_built_in_is_invalid() {
    let text = spvx_testkit::Fixture::text(
        "OpEntryPoint Vertex %main \"main\" %index  OpDecorate %index BuiltIn InstanceIndex
        %input = OpTypePointer Input %int  %index = OpVariable %input Input",
        "OpStore %index %1  OpReturn",
    );
    let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("glsl450")).unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("only be loaded"), "{error}");
}

#[test]
fn a_sample_mask_of_floats_is_invalid() {
    let text = spvx_testkit::Fixture::text(
        "OpEntryPoint Fragment %main \"main\" %mask %sample  OpExecutionMode %main OriginUpperLeft
        OpDecorate %mask BuiltIn SampleMask  OpDecorate %sample BuiltIn SampleId
        %real = OpTypeFloat 32  %real_input = OpTypePointer Input %real  %mask = OpVariable %real_input Input
        %input = OpTypePointer Input %int  %sample = OpVariable %input Input",
        "%covered = OpLoad %real %mask  OpReturn",
    );
    let error = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options("hlsl50")).unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("has the wrong type"), "{error}");
}

#[test]
fn an_instruction_that_is_spelled_out_cannot_take_a_block_that_is_split() {
    let assembly = spvx_testkit::Assembly::new(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main" %vertex
        OpDecorate %block Block  OpMemberDecorate %block 0 BuiltIn Position
        %void = OpTypeVoid  %procedure = OpTypeFunction %void  %float = OpTypeFloat 32  %uint = OpTypeInt 32 0
        %vec4 = OpTypeVector %float 4  %block = OpTypeStruct %vec4  %pointer = OpTypePointer Output %block
        %vertex = OpVariable %pointer Output
        %main = OpFunction %void None %procedure  %entry = OpLabel
        %size = OpSizeOf %uint %vertex  OpReturn  OpFunctionEnd"#,
    );
    let error = spvx::translate(&assembly.bytes(), &options("vulkan")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(error.to_string().contains("a whole block"), "{error}");
    assert_eq!(error.diagnostic().word_offset(), Some(assembly.offset("%size")));
}

#[test]
fn sampling_a_texel_buffer_is_invalid() {
    let assembly = spvx_testkit::Assembly::new(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Fragment %main "main"
        %void = OpTypeVoid  %procedure = OpTypeFunction %void  %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
        %image = OpTypeImage %float Buffer 0 0 0 1 Unknown  %sampled = OpTypeSampledImage %image
        %pointer = OpTypePointer UniformConstant %sampled  %texels = OpVariable %pointer UniformConstant
        %place = OpConstantNull %float
        %main = OpFunction %void None %procedure  %entry = OpLabel  %handle = OpLoad %sampled %texels
        %texel = OpImageSampleImplicitLod %vec4 %handle %place  OpReturn  OpFunctionEnd"#,
    );
    let error = Module::parse(&assembly.bytes()).unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().word_offset()), (ErrorKind::Invalid, Some(assembly.offset("%texel"))));
}

#[test]
fn a_store_to_a_uniform_buffer_or_to_push_constants_is_invalid() {
    for (class, target) in [("Uniform", "glsl450"), ("Uniform", "hlsl50"), ("PushConstant", "vulkan")] {
        let assembly = spvx_testkit::Assembly::new(&format!(
            r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Fragment %main "main" %data
            OpExecutionMode %main OriginUpperLeft  OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
            %void = OpTypeVoid  %procedure = OpTypeFunction %void  %float = OpTypeFloat 32  %block = OpTypeStruct %float
            %whole = OpTypePointer {class} %block  %data = OpVariable %whole {class}  %zeros = OpConstantNull %block
            %main = OpFunction %void None %procedure  %entry = OpLabel  %before = OpLoad %block %data
            OpStore %data %zeros  OpReturn  OpFunctionEnd"#
        ));
        let error = spvx::translate(&assembly.bytes(), &spvx::Options::new(target.parse().unwrap())).unwrap_err();
        // The load before the store takes four words.
        let store = assembly.offset("%before") + 4;
        assert_eq!((error.kind(), error.diagnostic().word_offset()), (ErrorKind::Invalid, Some(store)), "{error}");
    }
}
