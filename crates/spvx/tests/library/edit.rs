//! Edits, seen in the reflection and in the translation of the edited module.

use std::thread;

use spvx::reflect::{ConstantId, ConstantValue, EntryPointId, Reflection};
use spvx::{Edits, ErrorKind, Module};
use spvx_testkit::{Assembly, Fixture};

use crate::{TARGETS, assert_has, options, parsed, variable};

fn edit(module: &Module, make: impl FnOnce(&mut Edits, &Reflection)) -> Result<Module, spvx::Error> {
    let mut edits = Edits::new();
    make(&mut edits, &module.reflect().unwrap());
    module.edit(&edits)
}

fn source(module: &Module, target: &str) -> String {
    let translation = module.translate(&options(target)).unwrap();
    assert!(translation.diagnostics().iter().all(|found| found.code() != "interface-list"), "{translation:#?}");
    translation.into_source()
}

#[track_caller]
fn assert_refused(module: &Module, complaint: &str, make: impl FnOnce(&mut Edits, &Reflection)) {
    let error = edit(module, make).unwrap_err();
    assert!(error.kind() == ErrorKind::Edit && error.to_string().contains(complaint), "{error}");
}

fn entry(all: &Reflection) -> EntryPointId {
    all.entry_points()[0].id()
}

fn constant(all: &Reflection, spec_id: u32) -> ConstantId {
    all.specialization_constants().iter().find(|found| found.spec_id() == spec_id).unwrap().id()
}

/// A compute shader on the prelude of `Fixture`, whose `%c` and `%n` are the constants 100 and 101.
fn compute(modes: &str, declarations: &str, code: &str) -> Module {
    let text = Fixture::text(declarations, &format!("{code} OpReturn"));
    let assembly = Assembly::new(&format!("OpEntryPoint GLCompute %main \"main\" {modes} {text}"));
    Module::parse(&assembly.with_minor_version(3).bytes()).unwrap()
}

/// The source that stores `%result`, of type `ty`, once `%n` is 6 and `%c` is false.
fn folded(ty: &str, declarations: &str) -> String {
    let declarations =
        format!("{declarations}  %p = OpTypePointer Workgroup {ty}  OpName %v \"v\"  %v = OpVariable %p Workgroup");
    let module = compute("OpExecutionMode %main LocalSize 1 1 1", &declarations, "OpStore %v %result");
    let edited = edit(&module, |edits, all| {
        _ = edits.fix_constant(constant(all, 101), 6).fix_constant(constant(all, 100), false)
    });
    source(&edited.unwrap(), "glsl450")
}

#[test]
fn variables_blocks_members_constants_and_entry_points_are_renamed() {
    let module = parsed("lighting.frag");
    let edited = edit(&module, |edits, all| {
        let scene = variable(all, "scene");
        edits
            .rename(scene.id(), "world")
            .rename(scene.ty(), "World")
            .rename(all.ty(scene.ty()).members()[2].id(), "camera");
        edits.rename(variable(all, "uv").id(), "float").rename_entry_point(entry(all), "shade");
    });
    let edited = edited.unwrap();
    assert_has(&source(&edited, "glsl450"), &["uniform World {", "world.camera"], &["scene", "eye", " float;"]);
    let translation = edited.translate(&options("hlsl50").with_entry_point("shade")).unwrap();
    assert_eq!(translation.manifest().entry_point(), "shade");
    assert_has(&source(&module, "glsl450"), &["scene.eye"], &[]);

    let edited = edit(&parsed("specialization.comp"), |edits, all| _ = edits.rename(constant(all, 0), "WIDTH"));
    assert_has(&source(&edited.unwrap(), "hlsl60"), &["WIDTH"], &[]);
}

#[test]
fn decorations_are_set_replaced_and_cleared() {
    let edited = edit(&parsed("skinning.vert"), |edits, all| {
        let camera = all.variables().iter().find(|found| found.block_name() == Some("Camera")).unwrap();
        edits.set_decoration(camera.id(), "DescriptorSet", &[2.into()]).set_decoration(
            camera.id(),
            "Binding",
            &[9.into()],
        );
        edits.set_decoration(all.ty(camera.ty()).members()[0].id(), "RowMajor", &[]);
        let (position, ids) = (variable(all, "worldPosition").id(), variable(all, "ids").id());
        edits.set_decoration(position, "Location", &[5.into()]).set_decoration(position, "NoPerspective", &[]);
        edits.set_decoration(ids, "Centroid", &[]).clear_decoration(ids, "Centroid").clear_decoration(ids, "Flat");
        edits.set_decoration(ids, "UserSemantic", &["IDS".into()]);
    });
    let edited = edited.unwrap();
    let present = ["set = 2, binding = 9", "row_major", "location = 5) noperspective out"];
    assert_has(&source(&edited, "vulkan"), &present, &["centroid"]);
    let all = edited.reflect().unwrap();
    assert_eq!((variable(&all, "ids").user_semantic(), variable(&all, "ids").decoration("Flat")), (Some("IDS"), None));
    assert!(all.types().iter().flat_map(|ty| ty.members()).all(|member| {
        !member.is_row_major() || member.decorations().iter().all(|found| found.name() != "ColMajor")
    }));
}

#[test]
fn a_decoration_from_a_group_changes_for_one_target_alone() {
    let module = compute(
        "",
        r#"OpName %a "a"  OpName %b "b"  OpDecorate %g Binding 1  OpDecorate %g DescriptorSet 4  %g = OpDecorationGroup
           OpGroupDecorate %g %a %b  %s = OpTypeSampler  %p = OpTypePointer UniformConstant %s
           %a = OpVariable %p UniformConstant  %b = OpVariable %p UniformConstant"#,
        "",
    );
    let edited = edit(&module, |edits, all| _ = edits.set_decoration(variable(all, "a").id(), "Binding", &[2.into()]));
    let all = edited.unwrap().reflect().unwrap();
    let slots = ["a", "b"].map(|name| (variable(&all, name).set().unwrap(), variable(&all, name).binding().unwrap()));
    assert_eq!(slots, [(4, 2), (4, 1)]);
}

#[test]
fn fixed_constants_reach_array_lengths_and_the_workgroup_size() {
    let module = parsed("specialization.comp");
    let edited = edit(&module, |edits, all| {
        edits.fix_constant(constant(all, 0), 8).fix_constant(constant(all, 1), 5).fix_constant(constant(all, 3), 0.25);
    });
    let edited = edited.unwrap();
    assert_has(
        &source(&edited, "glsl450"),
        &["local_size_x = 8,", "window[10]", "i < 10", "0.25", "NEGATE"],
        &["TAPS", "GAIN"],
    );
    assert_has(
        &source(&edited, "hlsl50"),
        &["numthreads(8, 1, 1)", "window[10]"],
        &["SPVX_CONSTANT_0", "SPVX_CONSTANT_1"],
    );

    let all_fixed = edit(&edited, |edits, all| _ = edits.fix_constant(constant(all, 2), false)).unwrap();
    for target in TARGETS {
        assert_eq!(all_fixed.translate(&options(target)).unwrap().manifest().specialization_constants(), []);
    }
}

#[test]
fn every_kind_of_specialised_operation_folds() {
    let pair = "%pair = OpSpecConstantComposite %ivec2 %n %2";
    let float = "%f = OpSpecConstantOp %float Select %c %half %tenth";
    for (ty, declarations, expected) in [
        ("%int", "%m = OpSpecConstantOp %int IMul %n %n  %result = OpSpecConstantOp %int ISub %1 %m".into(), "v = -35;"),
        ("%int", "%result = OpSpecConstantOp %int SDiv %n %0".into(), "v = 0;"),
        ("%bool", "%result = OpSpecConstantOp %bool SLessThan %2 %n".into(), "v = true;"),
        ("%ivec2", format!("{pair}  %result = OpSpecConstantOp %ivec2 IAdd %pair %xy"), "v = ivec2(6, 3);"),
        ("%ivec2", format!("{pair}  %result = OpSpecConstantOp %ivec2 VectorShuffle %xy %pair 2 1"), "v = ivec2(6, 1);"),
        ("%ivec2", "%z = OpConstantNull %ivec2  %result = OpSpecConstantOp %ivec2 CompositeInsert %n %z 1".into(), "v = ivec2(0, 6);"),
        ("%float", format!("%tenth = OpConstant %float 0.1  {float}  %result = OpSpecConstantOp %float QuantizeToF16 %f"), "v = 0.099975586;"),
        (
            "%list",
            format!(
                "{pair}  %sum = OpSpecConstantOp %ivec2 IMul %pair %pair  %length = OpSpecConstantOp %int CompositeExtract %sum 1
                 %list = OpTypeArray %int %length  %result = OpConstantNull %list"
            ),
            "int v[4];",
        ),
    ] {
        assert_has(&folded(ty, &declarations), &[expected], &["SPVX_CONSTANT"]);
    }
}

#[test]
fn a_value_has_to_fit_its_constant() {
    let module = compute(
        "",
        "OpDecorate %h SpecId 1  OpDecorate %b SpecId 2  OpDecorate %l SpecId 3
         %f16 = OpTypeFloat 16  %i8 = OpTypeInt 8 1  %u64 = OpTypeInt 64 0
         %h = OpSpecConstant %f16 0  %b = OpSpecConstant %i8 0  %l = OpSpecConstant %u64 0 0",
        "",
    );
    let cases: [(u32, ConstantValue, bool); 10] = [
        (1, 65519.0.into(), true),
        (1, 65520.0.into(), false),
        (1, 3.into(), true),
        (2, (-128).into(), true),
        (2, 128.into(), false),
        (2, 1.0.into(), false),
        (3, u64::MAX.into(), true),
        (3, (-1).into(), false),
        (100, 2.into(), false),
        (101, true.into(), false),
    ];
    for (id, value, fits) in cases {
        let result = edit(&module, |edits, all| _ = edits.fix_constant(constant(all, id), value));
        assert_eq!(result.err().map(|error| error.kind()), (!fits).then_some(ErrorKind::Edit), "{id} = {value}");
    }
    let arrays = parsed("specialization.comp");
    assert_refused(&arrays, "not a valid array length", |edits, all| _ = edits.fix_constant(constant(all, 1), 0));
    assert_refused(&arrays, "workgroup", |edits, all| _ = edits.fix_constant(constant(all, 0), 0));
}

#[test]
fn a_narrow_float_is_rounded_to_nearest_even() {
    use spvx_ir::Scalar::{BF16, F16};
    for (scalar, last) in [(F16, 0x7BFF), (BF16, 0x7F7F)] {
        for bits in (0..last).step_by(7) {
            let (low, high) = (scalar.float_value(bits), scalar.float_value(bits + 1));
            let rounded =
                [low, low + (high - low) * 0.49, (low + high) / 2.0, -high].map(|value| scalar.float_bits(value));
            assert_eq!(rounded, [bits, bits, bits.next_multiple_of(2), 0x8000 | (bits + 1)]);
        }
        assert_eq!(scalar.float_bits(f64::INFINITY), last + 1);
        assert!(scalar.float_value(scalar.float_bits(f64::NAN)).is_nan());
    }
}

#[test]
fn the_workgroup_size_is_set_however_it_was_given() {
    let resized =
        |module: &Module| edit(module, |edits, all| _ = edits.set_workgroup_size(entry(all), [16, 2, 3])).unwrap();
    let by_id = compute(
        "OpExecutionModeId %main LocalSizeId %n %1 %1",
        "OpName %v \"v\"  %list = OpTypeArray %int %n  %p = OpTypePointer Workgroup %list  %v = OpVariable %p Workgroup",
        "%all = OpLoad %list %v  OpStore %v %all",
    );
    let size = "local_size_x = 16, local_size_y = 2, local_size_z = 3";
    assert_has(&source(&resized(&parsed("switch.comp")), "vulkan"), &[size], &[]);
    assert_has(&source(&resized(&by_id), "vulkan"), &[size, "int v[16];"], &[]);
    assert_has(
        &source(&resized(&parsed("specialization.comp")), "vulkan"),
        &[size, "samples[16u + "],
        &["local_size_x_id"],
    );
    assert_refused(&by_id, "also 5", |edits, all| {
        edits.set_workgroup_size(entry(all), [4, 1, 1]).fix_constant(constant(all, 101), 5);
    });
}

#[test]
fn an_edit_is_not_blamed_for_the_workgroup_size_that_the_module_had() {
    let module = compute("OpExecutionMode %main LocalSize 0 1 1", "", "");
    assert!(edit(&module, |edits, all| _ = edits.fix_constant(constant(all, 101), 5)).is_ok());
    assert_refused(&module, "positive", |edits, all| _ = edits.set_workgroup_size(entry(all), [1, 0, 1]));
}

#[test]
fn execution_modes_are_set_and_cleared() {
    let modes = |module: &Module| -> Vec<String> {
        module.reflect().unwrap().entry_points()[0].execution_modes().iter().map(|mode| mode.name().into()).collect()
    };
    let edited = edit(&parsed("lighting.frag"), |edits, all| {
        for mode in ["EarlyFragmentTests", "DepthGreater", "DepthLess"] {
            edits.set_execution_mode(entry(all), mode, &[]);
        }
    });
    let edited = edited.unwrap();
    assert_eq!(modes(&edited), ["OriginUpperLeft", "EarlyFragmentTests", "DepthLess"]);
    assert_has(&source(&edited, "glsl450"), &["early_fragment_tests"], &[]);
    let cleared = edit(&edited, |edits, all| _ = edits.clear_execution_mode(entry(all), "EarlyFragmentTests")).unwrap();
    assert_has(&source(&cleared, "hlsl50"), &[], &["earlydepthstencil"]);
}

#[test]
fn a_removed_output_that_is_written_becomes_private() {
    let module = parsed("skinning.vert");
    let edited = edit(&module, |edits, all| _ = edits.remove_variable(variable(all, "worldPosition").id())).unwrap();
    let present = ["\nvec3 worldPosition;", "vec4(worldPosition, 1.0)", "out ivec2 ids"];
    assert_has(&source(&edited, "glsl450"), &present, &["out vec3"]);
    let kept = edit(&module, |edits, all| {
        edits.keep_variables(entry(all), ["position", "joint", "weight", "ids"].map(|name| variable(all, name).id()));
    });
    let kept = kept.unwrap();
    TARGETS.into_iter().for_each(|target| assert_eq!(source(&kept, target), source(&edited, target)));

    let block = edit(&module, |edits, all| {
        edits.remove_variable(all.built_ins().iter().find(|found| found.name() == "Position").unwrap().variable());
    });
    assert_has(&source(&block.unwrap(), "glsl450"), &["out vec3"], &[" gl_Position", " gl_PerVertex"]);
}

#[test]
fn an_input_can_be_removed_only_if_it_is_unused() {
    let mut shader = spvx_testkit::faulty::Shader::new("OpReturn");
    for minor_version in [3, 5] {
        (shader.minor_version, shader.interface) = (minor_version, "%input %spare".into());
        shader.declarations =
            "OpName %spare \"spare\"  OpDecorate %spare Location 1  %spare = OpVariable %in_int Input".into();
        let module = Module::parse(&shader.assemble().bytes()).unwrap();
        assert_has(&source(&module, "glsl450"), &["spare"], &[]);
        let edited = edit(&module, |edits, all| _ = edits.remove_variable(variable(all, "spare").id()));
        assert_has(&source(&edited.unwrap(), "glsl450"), &[], &["spare"]);
        assert_refused(&module, "%source cannot be removed", |edits, all| {
            _ = edits.remove_variable(variable(all, "source").id())
        });
    }
}

#[test]
fn an_edit_that_does_not_suit_is_refused() {
    let (module, other) = (parsed("lighting.frag"), parsed("specialization.comp").reflect().unwrap());
    let all = module.reflect().unwrap();
    let (scene, main) = (variable(&all, "scene"), entry(&all));
    let member = all.ty(scene.ty()).members()[0].id();
    let refused = |complaint, make: &dyn Fn(&mut Edits) -> &mut Edits| {
        assert_refused(&module, complaint, |edits, _| _ = make(edits))
    };
    refused("no decoration", &|edits| edits.clear_decoration(scene.id(), "Bindng"));
    refused("takes 1 operand", &|edits| edits.set_decoration(scene.id(), "Binding", &[]));
    refused("`x` is not", &|edits| edits.set_decoration(scene.id(), "Binding", &["x".into()]));
    refused("only a variable", &|edits| edits.set_decoration(member, "Binding", &[1.into()]));
    refused("zero character", &|edits| edits.rename(member, "a\0b"));
    refused("`Early` is no execution mode", &|edits| edits.set_execution_mode(main, "Early", &[]));
    refused("the frag stage has no", &|edits| edits.set_workgroup_size(main, [1, 1, 1]));
    refused("the shader uses it", &|edits| edits.remove_variable(scene.id()));
    refused("another module", &|edits| edits.fix_constant(constant(&other, 1), 1));
    let error = edit(&module, |edits, _| _ = edits.rename(member, "x".repeat(300_000))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn one_module_serves_many_edits_and_translations_at_once() {
    let module = &parsed("specialization.comp");
    let taps = constant(&module.reflect().unwrap(), 1);
    thread::scope(|scope| {
        for (count, target) in (1..).zip(TARGETS) {
            scope.spawn(move || {
                let edited = module.edit(Edits::new().fix_constant(taps, count)).unwrap();
                assert_has(&source(&edited, target), &[&format!("window[{}]", 2 * count)], &[]);
            });
        }
    });
}

#[test]
fn an_edit_that_would_give_invalid_source_is_named() {
    let (vertex, compute) = (parsed("edits.vert"), parsed("structured-length.comp"));
    let buffer = |all: &Reflection| all.variables().iter().find(|own| own.block_name().is_some()).unwrap().clone();
    assert_refused(&compute, "setting `NonWritable` makes the module invalid: the shader writes", |edits, all| {
        edits.set_decoration(buffer(all).id(), "NonWritable", &[]);
    });
    assert_refused(&vertex, "clearing `Location` makes the module invalid", |edits, all| {
        edits.clear_decoration(variable(all, "o").id(), "Location");
    });
    for (name, number, complaint) in
        [("Component", 3, "does not fit"), ("Location", 1, "share a location"), ("Location", 999, "no device")]
    {
        assert_refused(&vertex, complaint, |edits, all| {
            _ = edits.set_decoration(variable(all, "o").id(), name, &[number.into()])
        });
    }
    assert_refused(&parsed("cooperative-matrices.comp"), "has a value that the type does not allow", |edits, all| {
        edits.fix_constant(constant(all, 0), 0);
    });
    assert_refused(&parsed("streams.geom"), "setting `Invocations` makes", |edits, all| {
        edits.set_execution_mode(entry(all), "Invocations", &[0.into()]);
    });
    assert_refused(&parsed("derivative-quads.comp"), "does not divide into groups of four", |edits, all| {
        edits.set_workgroup_size(entry(all), [4, 1, 1]);
    });
    assert_refused(&parsed("patch.tesc"), "fewer elements than there are vertices", |edits, all| {
        edits.set_execution_mode(entry(all), "OutputVertices", &[4.into()]);
    });
    assert_refused(&vertex, "only a geometry shader has streams", |edits, all| {
        edits.set_decoration(variable(all, "o").id(), "Stream", &[1.into()]);
    });
    assert_refused(&compute, "no device is sure to take that workgroup", |edits, all| {
        edits.set_workgroup_size(entry(all), [1, 1, 100]);
    });
    assert_refused(&compute, "a multiple of the size of its scalars", |edits, all| {
        edits.set_decoration(all.ty(buffer(all).element_type()).members()[0].id(), "Offset", &[2.into()]);
    });
    for offset in [2, 4096] {
        assert_refused(&parsed("feedback-layouts.vert"), "cannot capture the output at that place", |edits, all| {
            edits.set_decoration(variable(all, "pair").id(), "Offset", &[offset.into()]);
        });
    }
    let old_style = "OpDecorate %B BufferBlock  OpMemberDecorate %B 0 Offset 0  OpDecorate %words ArrayStride 16
        %words = OpTypeRuntimeArray %float  %B = OpTypeStruct %words  %p = OpTypePointer Uniform %B  %b = OpVariable %p Uniform";
    assert_refused(
        &self::compute("OpExecutionMode %main LocalSize 1 1 1", old_style, ""),
        "needs a fixed size",
        |edits, all| {
            edits.set_decoration(
                all.variables().iter().find(|own| own.storage_class() == "Uniform").unwrap().ty(),
                "Block",
                &[],
            );
        },
    );
    let unbound = edit(&compute, |edits, all| _ = edits.clear_decoration(buffer(all).id(), "Binding")).unwrap();
    assert_has(&unbound.translate(&options("vulkan")).unwrap_err().to_string(), &["needs a binding"], &[]);
}

#[test]
fn a_block_of_handles_takes_no_uniform_location() {
    let located = edit(&parsed("unbounded-pairs.frag"), |edits, all| {
        edits.set_decoration(variable(all, "images").id(), "Location", &[0.into()]);
    });
    let translation =
        located.unwrap().translate(&options("glsl450").with_allowed_extensions(["GL_ARB_bindless_texture"])).unwrap();
    assert_has(translation.source(), &["layout(binding = 0, std430) readonly buffer images_handles"], &[]);
}
