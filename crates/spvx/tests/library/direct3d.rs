//! What a Direct3D host is told, and what it can choose.

use spvx::{Approximation, Binding, BindingMap, ErrorKind, Options, ResourceKind, TessellationMode, Translation, View};

use crate::{assert_has, options, shader, translated};

fn with(name: &str, options: &Options) -> Translation {
    spvx::translate(&shader(name), options).unwrap()
}

fn codes(translation: &Translation) -> Vec<&str> {
    translation.diagnostics().iter().map(spvx::Diagnostic::code).collect()
}

#[test]
fn the_manifest_gives_the_profile_and_the_flags() {
    for (name, target, profile) in [
        ("textured.frag", "hlsl30", "ps_3_0"),
        ("sprites.geom", "hlsl41", "gs_4_1"),
        ("patch.tesc", "hlsl50", "hs_5_0"),
        ("displace.tese", "hlsl60", "ds_6_0"),
        ("cull.task", "hlsl65", "as_6_5"),
        ("sky.rmiss", "hlsl68", "lib_6_8"),
    ] {
        assert_eq!(with(name, &options(target).with_allowed(Approximation::All)).manifest().profile(), Some(profile));
    }
    assert_eq!(translated("textured.frag", "glsl450").manifest().profile(), None);
    assert_eq!(translated("half-arithmetic.comp", "hlsl62").manifest().compiler_flags(), ["-enable-16bit-types"]);
    assert!(translated("half-arithmetic.comp", "hlsl61").manifest().compiler_flags().is_empty());
}

#[test]
fn a_stage_that_the_model_lacks_is_refused_with_the_first_that_has_it() {
    for (name, target, needed) in [("patch.tesc", "hlsl41", "hlsl50"), ("sky.rmiss", "hlsl62", "hlsl63")] {
        let error = spvx::translate(&shader(name), &options(target)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_has(error.diagnostic().help().unwrap(), &[needed], &[]);
    }
}

#[test]
fn options_settle_what_a_hull_shader_would_assume() {
    let guessed = with("patch.tesc", &options("hlsl50").with_allowed(Approximation::All));
    assert_eq!(codes(&guessed), ["tessellation-assumed", "patch-size-assumed"]);
    let modes = [TessellationMode::Triangles, TessellationMode::FractionalOdd, TessellationMode::Clockwise];
    let told = with(
        "patch.tesc",
        &modes.into_iter().fold(options("hlsl50"), Options::with_tessellation_mode).with_patch_size(5),
    );
    assert!(codes(&told).is_empty());
    assert_eq!(told.manifest().patch_size(), Some(5));
    assert_has(told.source(), &["\"tri\"", "\"fractional_odd\"", "\"triangle_cw\"", "InputPatch<StageInput, 5>"], &[]);
}

#[test]
fn an_index_beyond_the_given_patch_gives_a_warning() {
    for (points, warns) in [(2, true), (4, false)] {
        let translation =
            with("displace.tese", &options("hlsl50").with_allowed(Approximation::All).with_patch_size(points));
        assert_eq!(codes(&translation).contains(&"short-patch"), warns);
    }
}

#[test]
fn an_export_has_the_given_name_or_is_refused() {
    assert_eq!(with("sky.rmiss", &options("hlsl63").with_export_name("sky")).manifest().function(), "sky");
    for name in ["float", "two words", "", "a(); //"] {
        assert!(spvx::translate(&shader("sky.rmiss"), &options("hlsl63").with_export_name(name)).is_err(), "{name}");
    }
}

#[test]
fn views_decide_the_register_class() {
    let classes = |options: &Options| {
        let translation = with("direct3d-options.vert", options);
        let class =
            |kind| translation.manifest().resources().iter().find(|found| found.kind() == kind)?.register_class();
        [ResourceKind::StorageBuffer, ResourceKind::StorageImage].map(|kind| class(kind).unwrap())
    };
    assert_eq!(classes(&options("hlsl50")), ['t', 'u']);
    let swapped =
        options("hlsl50").with_read_only_buffers(View::UnorderedAccess).with_read_only_images(View::ShaderResource);
    assert_eq!(classes(&swapped), ['u', 't']);
}

#[test]
fn a_structured_buffer_has_a_stride() {
    let translation = with("direct3d-options.vert", &options("hlsl50").with_structured_buffers(true));
    assert_eq!(translation.manifest().resources().iter().find_map(spvx::Resource::stride), Some(32));
}

#[test]
fn root_constants_go_where_the_root_signature_has_them() {
    let map = BindingMap::new().with_binding(Binding::push_constants(3).in_space(9));
    assert_has(
        with("textured.frag", &options("hlsl60").with_binding_map(map)).source(),
        &["register(b3, space9)"],
        &[],
    );
}

#[test]
fn attributes_get_the_chosen_semantics() {
    let translation = with("direct3d-options.vert", &options("hlsl50").with_vertex_semantic(1, "BLENDWEIGHT2"));
    let semantics: Vec<_> = translation.manifest().inputs().iter().filter_map(|input| input.semantic()).collect();
    assert_eq!(semantics, ["TEXCOORD0", "BLENDWEIGHT2", "BLENDWEIGHT3"]);
    for semantic in ["SV_Position", "A; B", "7"] {
        let options = options("hlsl50").with_vertex_semantic(0, semantic);
        assert!(spvx::translate(&shader("direct3d-options.vert"), &options).is_err(), "{semantic}");
    }
}

#[test]
fn attributes_get_the_semantics_of_the_module_on_request() {
    let text = spvx_testkit::Fixture::text(
        r#"OpEntryPoint Vertex %main "main" %uv_in
        OpDecorate %uv_in Location 0  OpDecorateString %uv_in UserSemantic "NORMAL1"
        %pointer = OpTypePointer Input %vec2  %uv_in = OpVariable %pointer Input"#,
        "OpReturn",
    );
    let semantic = |enabled| {
        let options = options("hlsl50").with_module_semantics(enabled);
        let translation = spvx::translate(&spvx_testkit::Assembly::new(&text).bytes(), &options).unwrap();
        translation.manifest().inputs()[0].semantic().unwrap().to_owned()
    };
    assert_eq!([semantic(false), semantic(true)], ["TEXCOORD0", "NORMAL1"]);
}

#[test]
fn semantics_that_would_collide_are_refused() {
    let options = options("hlsl50").with_vertex_semantic(0, "texcoord2");
    assert!(spvx::translate(&shader("direct3d-options.vert"), &options).is_err());
}

#[test]
fn a_built_in_of_64_bits_is_not_passed_as_words() {
    let module = spvx_testkit::Assembly::new(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main \"main\" %position
         OpDecorate %position BuiltIn Position
         %void = OpTypeVoid  %procedure = OpTypeFunction %void  %double = OpTypeFloat 64
         %vector = OpTypeVector %double 4  %zero = OpConstantNull %vector
         %pointer = OpTypePointer Output %vector  %position = OpVariable %pointer Output
         %main = OpFunction %void None %procedure  %entry = OpLabel  OpStore %position %zero  OpReturn  OpFunctionEnd",
    );
    let error = spvx::translate(&module.bytes(), &options("hlsl60")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert_has(&error.to_string(), &["the built-in has the wrong type"], &[]);
}

#[test]
fn a_brain_float_in_a_buffer_is_refused_and_its_neighbour_is_not() {
    let converting = |member: &str| {
        let read = match member {
            "brain" => "%p = OpAccessChain %to_brain %data %0  %v = OpLoad %brain %p  %x = OpFConvert %float %v",
            _ => "%p = OpAccessChain %to_float %data %1  %v = OpLoad %float %p  %x = OpFNegate %float %v",
        };
        let text = spvx_testkit::Fixture::text(
            "OpEntryPoint GLCompute %main \"main\"  OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Data Block  OpMemberDecorate %Data 0 Offset 0  OpMemberDecorate %Data 1 Offset 4
            OpDecorate %data DescriptorSet 0  OpDecorate %data Binding 0
            %brain = OpTypeFloat 16 0  %Data = OpTypeStruct %brain %float  %whole = OpTypePointer StorageBuffer %Data
            %to_brain = OpTypePointer StorageBuffer %brain  %to_float = OpTypePointer StorageBuffer %float
            %data = OpVariable %whole StorageBuffer",
            &format!("{read}  %q = OpAccessChain %to_float %data %1  OpStore %q %x  OpReturn"),
        );
        spvx_testkit::Assembly::new(&text).bytes()
    };
    for target in ["hlsl50", "hlsl60", "hlsl68"] {
        let error = spvx::translate(&converting("brain"), &options(target)).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("float"), "{error}");
        assert_has(spvx::translate(&converting("float"), &options(target)).unwrap().source(), &["Load(4)"], &[]);
    }
}
