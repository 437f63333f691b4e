//! Reflection, of the test shaders and of modules written for one rule each.

use spvx::reflect::{ConstantValue, Operand, Reflection, Scalar, TypeKind, Variable, VariableKind};
use spvx::{ErrorKind, Module, Stage};
use spvx_testkit::{Assembly, Fixture};

use crate::{parsed, shader, shaders, variable};

/// A fragment shader on the prelude of `Fixture`, with every id named as in the text.
fn reflected(declarations: &str, code: &str) -> Reflection {
    let text = Fixture::text(declarations, &format!("{code} OpReturn"));
    let ids = declarations.split_whitespace().filter_map(|word| word.strip_prefix('%'));
    let names: String = ids.map(|id| format!("OpName %{id} \"{id}\" ")).collect();
    let assembly = Assembly::new(&format!("OpEntryPoint Fragment %main \"main\" {names} {text}"));
    Module::parse(&assembly.bytes()).unwrap().reflect().unwrap()
}

/// Such as `0..4 16..`.
fn ranges(ranges: &[spvx::reflect::ByteRange]) -> String {
    let range = |one: &spvx::reflect::ByteRange| {
        format!("{}..{}", one.start(), one.end().map_or(String::new(), |end| end.to_string()))
    };
    ranges.iter().map(range).collect::<Vec<_>>().join(" ")
}

fn access(variable: &Variable) -> (bool, bool, bool) {
    (variable.is_used(), variable.is_read(), variable.is_written())
}

/// `{ int a; row_major mat2x4 m; int few[4]; int rest[]; }`, and a function that writes through its parameter.
const BUFFER: &str = "
    OpDecorate %Data Block  OpDecorate %few ArrayStride 8  OpDecorate %rest ArrayStride 4
    OpMemberDecorate %Data 0 Offset 0  OpMemberDecorate %Data 1 Offset 16  OpMemberDecorate %Data 1 RowMajor
    OpMemberDecorate %Data 1 MatrixStride 16  OpMemberDecorate %Data 2 Offset 80  OpMemberDecorate %Data 3 Offset 128
    %3 = OpConstant %int 3  %4 = OpConstant %int 4  %mat = OpTypeMatrix %vec4 2
    %few = OpTypeArray %int %4  %rest = OpTypeRuntimeArray %int  %Data = OpTypeStruct %int %mat %few %rest
    %to_data = OpTypePointer StorageBuffer %Data  %to_int = OpTypePointer StorageBuffer %int
    %to_vec4 = OpTypePointer StorageBuffer %vec4  %to_float = OpTypePointer StorageBuffer %float
    %holder = OpTypePointer Function %to_int  %taker = OpTypeFunction %to_int %to_int
    %data = OpVariable %to_data StorageBuffer  %other = OpVariable %to_data StorageBuffer
    %write = OpFunction %to_int None %taker  %p = OpFunctionParameter %to_int  %start = OpLabel
    OpStore %p %0  OpReturnValue %p  OpFunctionEnd";

const IMAGES: &str = "
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampler = OpTypeSampler  %both = OpTypeSampledImage %image
    %to_image = OpTypePointer UniformConstant %image  %to_sampler = OpTypePointer UniformConstant %sampler
    %samplers = OpTypeArray %sampler %2  %to_samplers = OpTypePointer UniformConstant %samplers
    %local_image = OpTypePointer Function %image
    %depth = OpVariable %to_image UniformConstant  %color = OpVariable %to_image UniformConstant
    %plain = OpVariable %to_sampler UniformConstant  %shadow = OpVariable %to_samplers UniformConstant";

#[test]
fn a_block_has_names_slots_and_a_layout() {
    let all = parsed("lighting.frag").reflect().unwrap();
    assert_eq!((all.version(), all.spirv_version(), all.capabilities()), (1, (1, 3), &["Shader".to_owned()][..]));
    let scene = variable(&all, "scene");
    assert_eq!(
        (scene.kind(), scene.block_name(), scene.set(), scene.binding(), scene.block_size()),
        (VariableKind::UniformBuffer, Some("Scene"), Some(0), Some(0), Some(224))
    );
    let [matrix, .., lights] = all.ty(scene.ty()).members() else { panic!("{all:#?}") };
    assert_eq!((matrix.matrix_stride(), matrix.is_row_major(), matrix.size()), (Some(16), false, Some(64)));
    let &TypeKind::Array { element, length, stride, .. } = all.ty(lights.ty()).kind() else { panic!("{all:#?}") };
    assert_eq!((lights.name(), lights.offset(), length.value(), stride), ("lights", Some(96), Some(4), Some(32)));
    let offsets: Vec<_> = all.ty(element).members().iter().map(|member| member.offset().unwrap()).collect();
    assert_eq!((offsets, ranges(scene.read_ranges())), (vec![0, 12, 16], "0..76 80..220".into()));
    assert_eq!(variable(&all, "uv").location(), Some(2));
}

#[test]
fn every_kind_of_variable_is_told_apart() {
    use VariableKind::*;
    for (class, ty, kind) in [
        ("Uniform", "OpTypeStruct %int  OpDecorate %t Block", UniformBuffer),
        ("Uniform", "OpTypeStruct %int  OpDecorate %t BufferBlock", StorageBuffer),
        ("StorageBuffer", "OpTypeStruct %int", StorageBuffer),
        ("PushConstant", "OpTypeStruct %int", PushConstants),
        ("ShaderRecordBufferKHR", "OpTypeStruct %int", ShaderRecordBuffer),
        ("UniformConstant", "OpTypeMatrix %vec4 4", PlainUniform),
        ("AtomicCounter", "OpTypeInt 32 0", AtomicCounter),
        ("UniformConstant", "OpTypeSampledImage %image", CombinedSampler),
        ("UniformConstant", "OpTypeImage %int Buffer 0 0 0 1 Unknown", Texture),
        ("UniformConstant", "OpTypeImage %int 3D 0 0 0 2 R32i", StorageImage),
        ("UniformConstant", "OpTypeSampler", Sampler),
        ("UniformConstant", "OpTypeImage %float SubpassData 0 0 0 2 Unknown", SubpassInput),
        ("UniformConstant", "OpTypeAccelerationStructureKHR", AccelerationStructure),
        ("UniformConstant", "OpTypeTensorARM %float %2", Tensor),
        ("Input", "OpTypeVector %int 3", Input),
        ("Output", "OpTypeVector %int 3", Output),
        ("Input", "OpTypeVector %int 3  OpDecorate %v BuiltIn WorkgroupId", BuiltInInput),
        ("Output", "OpTypeStruct %vec4  OpMemberDecorate %t 0 BuiltIn Position", BuiltInOutput),
        ("Workgroup", "OpTypeVector %int 3", Workgroup),
        ("RayPayloadKHR", "OpTypeVector %int 3", Other),
    ] {
        let (ty, decoration) = ty.split_once("  ").unwrap_or((ty, ""));
        let all = reflected(
            &format!(
                "{decoration} %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %t = {ty}  %row = OpTypeArray %t %2
                 %all = OpTypeRuntimeArray %row  %p = OpTypePointer {class} %all  %v = OpVariable %p {class}"
            ),
            "",
        );
        let found = variable(&all, "v");
        let sizes: Vec<_> = found.array_sizes().iter().map(|size| size.value()).collect();
        assert_eq!((found.kind(), found.storage_class(), sizes), (kind, class, vec![None, Some(2)]));
        assert_eq!(all.ty(found.element_type()).name(), "t");
    }
}

#[test]
fn an_entry_point_has_only_what_it_uses() {
    let module = parsed("two-entry-points.frag");
    let all = module.reflect().unwrap();
    assert_eq!(all.entry_points().len(), 2);
    for entry in all.entry_points() {
        let own = module.reflect_entry_point(entry.id()).unwrap();
        let mut uses = entry.uses().to_vec();
        uses.sort();
        assert_eq!(own.variables().iter().map(Variable::id).collect::<Vec<_>>(), uses);
        assert!(own.entry_points() == [entry.clone()] && own.variables().len() < all.variables().len());
    }
    let fragment = module.entry_point(None, Some(Stage::Fragment)).unwrap().id();
    let error = parsed("lighting.frag").reflect_entry_point(fragment).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::EntryPoint);
}

#[test]
fn constants_and_the_workgroup_size_know_each_other() {
    let all = parsed("specialization.comp").reflect().unwrap();
    let constant = |id| all.specialization_constants().iter().find(|found| found.spec_id() == id).unwrap();
    let expected = [ConstantValue::Uint(4), 3.into(), true.into(), 0.5.into()];
    assert_eq!([0, 1, 2, 3].map(|id| constant(id).default()), expected);
    assert_eq!((constant(1).name(), constant(1).scalar()), ("TAPS", Scalar::I32));
    let entry = &all.entry_points()[0];
    let [x, y, _] = entry.workgroup_size().unwrap();
    assert_eq!(
        (x.value(), x.constant(), y.value(), y.is_specialized()),
        (Some(4), Some(constant(0).id()), Some(1), false)
    );
    let mode = &entry.execution_modes()[0];
    assert_eq!(
        (entry.stage(), mode.name(), mode.operands()),
        (Stage::Compute, "LocalSize", &[4, 1, 1].map(Operand::from)[..])
    );
}

#[test]
fn a_size_takes_the_length_of_a_runtime_array() {
    let all = reflected(BUFFER, "");
    let data = variable(&all, "data");
    assert_eq!(
        (data.block_size(), data.block_size_with(10), data.block_size_with(u64::MAX)),
        (Some(128), Some(168), None)
    );
    let matrix = &all.ty(data.ty()).members()[1];
    assert_eq!((matrix.is_row_major(), matrix.size(), access(data)), (true, Some(64), (false, false, false)));
}

#[test]
fn a_block_ends_with_the_member_that_starts_last() {
    let all = reflected(
        "OpDecorate %two ArrayStride 16  OpMemberDecorate %Packed 0 Offset 20  OpMemberDecorate %Packed 1 Offset 0
         %two = OpTypeArray %int %2  %Packed = OpTypeStruct %int %two
         %p = OpTypePointer Uniform %Packed  %packed = OpVariable %p Uniform",
        "",
    );
    assert_eq!(variable(&all, "packed").block_size(), Some(24));
}

#[test]
fn a_read_covers_the_bytes_that_its_indices_can_reach() {
    for (ty, indices, expected) in [
        ("int", "%0", "0..4"),
        ("float", "%1 %1 %2", "52..56"),
        ("vec4", "%1 %1", "20..72"),
        ("float", "%1 %i %0", "16..24"),
        ("int", "%2 %3", "104..108"),
        ("int", "%2 %i", "80..108"),
        ("int", "%3 %2", "136..140"),
        ("int", "%3 %i", "128.."),
    ] {
        let code =
            format!("%i = OpIAdd %int %n %1  %at = OpAccessChain %to_{ty} %data {indices}  %v = OpLoad %{ty} %at");
        let all = reflected(BUFFER, &code);
        let data = variable(&all, "data");
        assert_eq!((ranges(data.read_ranges()), access(data)), (expected.into(), (true, true, false)), "{indices}");
    }
}

#[test]
fn pointers_are_followed_through_calls_selections_and_variables() {
    let all = reflected(
        BUFFER,
        "%held = OpVariable %holder Function  %a = OpAccessChain %to_int %data %0  %b = OpAccessChain %to_int %other %2 %1
         %either = OpSelect %to_int %c %a %b  OpStore %held %either  %again = OpLoad %to_int %held
         %back = OpFunctionCall %to_int %write %again  %v = OpLoad %int %back
         %last = OpAccessChain %to_int %data %3 %0  %old = OpAtomicIAdd %int %last %1 %0 %1",
    );
    for (name, expected) in [("data", "0..4 128..132"), ("other", "88..92")] {
        let found = variable(&all, name);
        assert_eq!([found.read_ranges(), found.written_ranges()].map(ranges), [expected; 2]);
    }
}

#[test]
fn a_length_or_a_pointer_that_is_only_written_is_no_read() {
    let code =
        "%l = OpArrayLength %int %other 3  %a = OpAccessChain %to_int %data %0  %r = OpFunctionCall %to_int %write %a";
    let all = reflected(BUFFER, code);
    assert_eq!(["other", "data"].map(|name| access(variable(&all, name))), [(true, false, false), (true, false, true)]);
}

#[test]
fn an_instruction_that_cannot_be_translated_still_uses_its_operands() {
    let all = reflected(BUFFER, "%a = OpAccessChain %to_int %data %2 %1  OpSubgroupBlockWriteINTEL %a %0");
    assert_eq!(
        (access(variable(&all, "data")), ranges(variable(&all, "data").written_ranges())),
        ((true, false, true), "88..".into())
    );
}

#[test]
fn a_ray_reads_its_scene_and_changes_its_payload() {
    let all = reflected(
        "%vec3 = OpTypeVector %float 3  %origin = OpConstantNull %vec3  %structure = OpTypeAccelerationStructureKHR
         %to_scene = OpTypePointer UniformConstant %structure  %scene = OpVariable %to_scene UniformConstant
         %to_payload = OpTypePointer RayPayloadKHR %int  %payload = OpVariable %to_payload RayPayloadKHR",
        "%s = OpLoad %structure %scene  OpTraceRayKHR %s %0 %0 %0 %0 %0 %origin %half %origin %half %payload",
    );
    assert_eq!(
        ["scene", "payload"].map(|name| access(variable(&all, name))),
        [(true, true, false), (true, true, true)]
    );
}

#[test]
fn a_heap_has_the_uses_of_all_its_descriptors() {
    let arrays = [("input", "Rgba8"), ("output", "Rgba32f")].map(|(name, format)| {
        format!(
            "OpDecorateId %{name}s ArrayStrideIdEXT %{name}_size  %{name} = OpTypeImage %float 2D 0 0 0 2 {format}
             %{name}_size = OpConstantSizeOfEXT %int %{name}  %{name}s = OpTypeRuntimeArray %{name} "
        )
    });
    let heap = "OpDecorate %heap BuiltIn ResourceHeapEXT  %any = OpTypeUntypedPointerKHR UniformConstant
                %heap = OpUntypedVariableKHR %any UniformConstant";
    let all = reflected(
        &format!("{heap} {}", arrays.concat()),
        "%a = OpUntypedAccessChainKHR %any %inputs %heap %0  %from = OpLoad %input %a  %texel = OpImageRead %vec4 %from %xy
         %b = OpUntypedAccessChainKHR %any %outputs %heap %1  %to = OpLoad %output %b  OpImageWrite %to %xy %texel",
    );
    let heap = variable(&all, "heap");
    assert_eq!((heap.kind(), access(heap)), (VariableKind::DescriptorHeap, (true, true, true)));
}

#[test]
fn pairs_and_comparison_come_from_use() {
    let all = reflected(
        IMAGES,
        "%copy = OpVariable %local_image Function  %d = OpLoad %image %depth  OpStore %copy %d  %e = OpLoad %image %copy
         %at = OpAccessChain %to_sampler %shadow %1  %s = OpLoad %sampler %at  %es = OpSampledImage %both %e %s
         %lit = OpImageSampleDrefImplicitLod %float %es %uv %half
         %i = OpLoad %image %color  %p = OpLoad %sampler %plain  %ip = OpSampledImage %both %i %p
         %texel = OpImageSampleImplicitLod %vec4 %ip %uv",
    );
    let name = |id| all.variable(id).unwrap().name();
    let pairs = all.entry_points()[0].sampler_pairs().iter();
    assert_eq!(
        pairs
            .map(|pair| (name(pair.image()), name(pair.sampler()), pair.sampler_element(), pair.is_comparison()))
            .collect::<Vec<_>>(),
        [("depth", "shadow", Some(1), true), ("color", "plain", None, false)]
    );
    assert_eq!(
        ["depth", "shadow", "color", "plain"].map(|name| variable(&all, name).is_compared()),
        [true, true, false, false]
    );
}

#[test]
fn pairs_are_found_through_calls() {
    let all = parsed("separate-samplers.frag").reflect().unwrap();
    let samplers =
        all.entry_points()[0].sampler_pairs().iter().map(|pair| all.variable(pair.sampler()).unwrap().name());
    assert_eq!(samplers.collect::<Vec<_>>(), ["tiled", "mirrored"]);
    assert_eq!(access(variable(&all, "noise")), (true, true, false));
}

#[test]
fn each_built_in_of_a_block_has_its_own_use() {
    let all = parsed("skinning.vert").reflect().unwrap();
    let built_in = |name| all.built_ins().iter().find(|found| found.name() == name).unwrap();
    let uses =
        ["Position", "PointSize", "VertexIndex"].map(|name| (built_in(name).is_read(), built_in(name).is_written()));
    assert_eq!(uses, [(false, true), (false, false), (true, false)]);
    assert_eq!((built_in("PointSize").member().unwrap().index(), built_in("VertexIndex").member()), (1, None));
}

#[test]
fn only_what_is_touched_between_the_ends_of_an_interlock_is_interlocked() {
    let ends =
        "%begin = OpFunction %void None %procedure  %x = OpLabel OpBeginInvocationInterlockEXT OpReturn OpFunctionEnd";
    let all = reflected(
        &format!("{BUFFER} {ends}"),
        "%a = OpAccessChain %to_int %data %0  %b = OpAccessChain %to_int %other %0  %before = OpLoad %int %b
         %call = OpFunctionCall %void %begin  OpBranch %next  %next = OpLabel  %r = OpFunctionCall %to_int %write %a
         OpEndInvocationInterlockEXT  OpStore %b %1",
    );
    assert_eq!(["data", "other"].map(|name| variable(&all, name).is_interlocked()), [true, false]);
}

#[test]
fn counters_and_semantics_of_hlsl_are_found() {
    let decorations = r#"OpExtension "SPV_GOOGLE_hlsl_functionality1"  OpDecorateId %data CounterBuffer %other
        OpDecorateString %data UserSemantic "COLOR0"  OpMemberDecorateString %Data 1 UserSemantic "WORLD""#;
    let all = reflected(&format!("{decorations} {BUFFER}"), "");
    let data = variable(&all, "data");
    assert_eq!((data.counter_buffer(), data.user_semantic()), (Some(variable(&all, "other").id()), Some("COLOR0")));
    assert_eq!(all.ty(data.ty()).members()[1].user_semantic(), Some("WORLD"));
    assert_eq!(all.extensions(), ["SPV_GOOGLE_hlsl_functionality1"]);

    let all = reflected(&format!(r#"OpName %other "data@count" {BUFFER}"#), "");
    assert_eq!(variable(&all, "data").counter_buffer(), Some(variable(&all, "data@count").id()));
}

#[test]
fn a_buffer_pointer_has_its_pointee_and_alignment() {
    let all = reflected(
        "OpMemberDecorate %Node 0 Offset 0  OpMemberDecorate %Node 1 Offset 8  OpMemberDecorate %Root 0 Offset 0
         OpDecorate %link ArrayStride 16  OpTypeForwardPointer %link PhysicalStorageBuffer  %Node = OpTypeStruct %link %int
         %link = OpTypePointer PhysicalStorageBuffer %Node  %to_int = OpTypePointer PhysicalStorageBuffer %int
         %Root = OpTypeStruct %link  %to_root = OpTypePointer PushConstant %Root
         %to_link = OpTypePointer PushConstant %link  %root = OpVariable %to_root PushConstant",
        "%at = OpAccessChain %to_link %root %0  %node = OpLoad %link %at
         %field = OpAccessChain %to_int %node %1  %v = OpLoad %int %field 2 8  %whole = OpLoad %Node %node 2 16",
    );
    let [pointer] = all.buffer_pointers() else { panic!("{all:#?}") };
    let node = all.ty(pointer.pointee());
    assert_eq!(
        (node.name(), node.size(), node.members()[0].ty(), pointer.alignment()),
        ("Node", Some(12), pointer.ty(), Some(16))
    );
    assert!(matches!(all.ty(pointer.ty()).kind(), TypeKind::Pointer { is_physical: true, stride: Some(16), .. }));
    assert_eq!(ranges(variable(&all, "root").read_ranges()), "0..8");
}

#[test]
fn a_word_offset_patches_the_binary() {
    for (name, decoration) in [("scene", "DescriptorSet"), ("scene", "Binding"), ("uv", "Location")] {
        let mut bytes = shader("lighting.frag");
        let find = |bytes: &[u8]| {
            variable(&Module::parse(bytes).unwrap().reflect().unwrap(), name).decoration(decoration).unwrap().clone()
        };
        let at = find(&bytes).word_offset().unwrap() as usize * 4;
        bytes[at..at + 4].copy_from_slice(&77u32.to_le_bytes());
        assert_eq!(find(&bytes).operands(), [77.into()]);
    }
}

#[test]
fn a_group_decorates_each_of_its_targets() {
    let groups = "OpDecorate %g DescriptorSet 5  %g = OpDecorationGroup  OpGroupDecorate %g %data %other
                  OpDecorate %h NonWritable  %h = OpDecorationGroup  OpGroupMemberDecorate %h %Data 0";
    let all = reflected(&format!("{groups} {BUFFER}"), "");
    assert_eq!(["data", "other"].map(|name| variable(&all, name).set()), [Some(5); 2]);
    let decorations = all.ty(variable(&all, "data").ty()).members()[0].decorations();
    assert_eq!((decorations[0].name(), decorations[0].word_offset()), ("NonWritable", None));
}

#[test]
fn calls_and_types_that_double_at_each_level_stay_cheap() {
    let (mut types, mut functions) = (String::new(), String::new());
    for level in 0..60 {
        let (inner, outer) = (level, level + 1);
        types += &format!(
            "OpMemberDecorate %s{outer} 0 Offset 0  OpMemberDecorate %s{outer} 1 Offset {outer}
             %s{outer} = OpTypeStruct %s{inner} %s{inner}  %p{outer} = OpTypePointer StorageBuffer %s{outer}
             %t{outer} = OpTypeFunction %void %p{outer} "
        );
        let call = |side| {
            format!(
                "%c{side}_{outer} = OpAccessChain %p{inner} %a{outer} %{side}  %r{side}_{outer} = OpFunctionCall %void %f{inner} %c{side}_{outer}"
            )
        };
        functions += &format!(
            "%f{outer} = OpFunction %void None %t{outer}  %a{outer} = OpFunctionParameter %p{outer}  %l{outer} = OpLabel
             {} {} OpReturn OpFunctionEnd ",
            call(0),
            call(1)
        );
    }
    let declarations = format!(
        "%s0 = OpTypeInt 32 0  %p0 = OpTypePointer StorageBuffer %s0  %t0 = OpTypeFunction %void %p0 {types}
         %tree = OpVariable %p60 StorageBuffer
         %f0 = OpFunction %void None %t0  %a0 = OpFunctionParameter %p0  %l0 = OpLabel  %v = OpLoad %s0 %a0 OpReturn OpFunctionEnd {functions}"
    );
    let all = reflected(&declarations, "%call = OpFunctionCall %void %f60 %tree");
    assert_eq!(ranges(variable(&all, "tree").read_ranges()), "0..1834");
}

#[test]
fn whatever_a_translation_binds_is_used() {
    for (name, bytes) in shaders() {
        let module = Module::parse(&bytes).unwrap();
        for entry in module.entry_points() {
            let used = module.reflect_entry_point(entry.id()).unwrap();
            let options = crate::options("vulkan").with_entry_point(entry.name()).with_stage(entry.stage());
            for (set, binding) in module
                .translate(&options)
                .iter()
                .flat_map(|done| done.manifest().resources())
                .filter_map(|found| found.descriptor())
            {
                let is_it = |found: &Variable| (found.set().unwrap_or(0), found.binding()) == (set, Some(binding));
                assert!(used.variables().iter().any(is_it), "{name}: {set}.{binding}");
            }
        }
    }
}

#[test]
fn types_that_no_variable_has_are_listed_apart() {
    let all = reflected("%Inner = OpTypeStruct %int  %Outer = OpTypeStruct %Inner", "");
    let outer = all.other_types().iter().find(|ty| ty.name() == "Outer").unwrap();
    assert_eq!(all.ty(outer.members()[0].ty()).name(), "Inner");
    assert!(all.types().iter().all(|ty| !all.other_types().contains(ty)));
}

#[test]
fn a_specialised_length_names_its_expression() {
    let declarations = "OpDecorate %taps SpecId 7  %taps = OpSpecConstant %int 3
        %more = OpSpecConstantOp %int IAdd %taps %1  %list = OpTypeArray %int %more
        %to_list = OpTypePointer Private %list  %own = OpVariable %to_list Private";
    let text = Fixture::text(declarations, "OpReturn");
    let assembly = Assembly::new(&format!("OpEntryPoint Fragment %main \"main\" OpName %own \"own\" {text}"));
    let all = Module::parse(&assembly.bytes()).unwrap().reflect().unwrap();
    let length = variable(&all, "own").array_sizes()[0];
    assert_eq!((length.value(), length.constant(), length.expression()), (Some(4), None, Some(assembly.id("%more"))));
}
