//! `spvx cross --reflect`. Each expected value is what `spirv-cross --reflect` gives for the same module.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use spvx_testkit::Assembly;

use crate::{Folder, Run, SPVX};

const COMPUTE: &str = r#"OpEntryPoint GLCompute %main "main""#;

/// Of a module with these annotations and declarations. Each reference to a type is replaced by `@` and its name.
fn reflected(annotations: &str, declarations: &str) -> Value {
    reflected_as(3, annotations, declarations)
}

fn reflected_as(minor_version: u32, annotations: &str, declarations: &str) -> Value {
    let module = Assembly::new(&format!(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  {annotations}
         %void = OpTypeVoid  %procedure = OpTypeFunction %void  %float = OpTypeFloat 32  %uint = OpTypeInt 32 0
         %2 = OpConstant %uint 2  %3 = OpConstant %uint 3  {declarations}
         %main = OpFunction %void None %procedure  %start = OpLabel  OpReturn  OpFunctionEnd
         %other = OpFunction %void None %procedure  %begin = OpLabel  OpReturn  OpFunctionEnd"
    ));
    let folder = Folder::new();
    fs::write(folder.path("m.spv"), module.with_minor_version(minor_version).bytes()).unwrap();
    let run = folder.run("cross m.spv --reflect");
    assert_eq!(run.status, 0, "{}", run.stderr);
    let types = serde_json::from_str::<Value>(&run.stdout).unwrap()["types"].as_object().cloned().unwrap_or_default();
    let rename = |text: String, (key, ty): (String, Value)| {
        text.replace(&format!("\"{key}\""), &format!("\"@{}\"", ty["name"].as_str().unwrap()))
    };
    serde_json::from_str(&types.into_iter().fold(run.stdout, rename)).unwrap()
}

fn variable(name: &str, ty: &str, class: &str) -> String {
    format!("%to_{name} = OpTypePointer {class} %{ty}  %{name} = OpVariable %to_{name} {class} ")
}

fn names(ids: &str) -> String {
    ids.split(' ').map(|id| format!("OpName %{id} \"{id}\" ")).collect()
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn a_whole_module() {
    let run = Folder::new().run("cross specialization.comp.spv --reflect");
    let expected = json!({
        "entryPoints": [{
            "name": "main", "mode": "comp",
            "workgroup_size": [0, 1, 1], "workgroup_size_is_spec_constant_id": [true, false, false],
        }],
        "types": { "_28": { "name": "Signal", "members": [{
            "name": "samples", "type": "float", "array": [0], "array_size_is_literal": [true],
            "offset": 0, "array_stride": 4,
        }] } },
        "ssbos": [{ "type": "_28", "name": "Signal", "block_size": 0, "set": 0, "binding": 0 }],
        "specialization_constants": [
            { "name": "TAPS", "id": 1, "type": "int", "variable_id": 16, "default_value": 3 },
            { "name": "", "id": 0, "type": "uint", "variable_id": 32, "default_value": 4 },
            { "name": "GAIN", "id": 3, "type": "float", "variable_id": 44, "default_value": 0.5 },
            { "name": "NEGATE", "id": 2, "type": "bool", "variable_id": 58, "default_value": true },
        ],
    });
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap(), expected);
}

#[test]
fn the_binary_answers_to_the_other_name() {
    let folder = Folder::new();
    let program = folder.path(&format!("spirv-cross{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(SPVX, &program).unwrap();
    #[cfg(not(unix))]
    fs::copy(SPVX, &program).unwrap();
    let arguments = ["--reflect", "json", "lighting.frag.spv", "--output", "a", "--output", "old.txt"];
    assert_eq!(Run::of(Command::new(program).args(arguments).current_dir(folder.path("."))).status, 0);
    assert_eq!(folder.read("old.txt"), folder.run("cross lighting.frag.spv --reflect").stdout);
}

#[test]
fn another_format_and_a_bad_module_are_errors() {
    let folder = Folder::new();
    assert_eq!(folder.run("cross lighting.frag.spv --reflect xml").status, 2);
    assert_eq!(folder.run("cross bad.spv --reflect").status, 1);
}

#[test]
fn entry_points_are_sorted_and_the_first_decides_what_is_listed() {
    let annotations = format!(
        r#"OpEntryPoint Fragment %main "a" %used  OpEntryPoint Vertex %other "z" %unused  {}"#,
        names("used unused sampler")
    );
    let declarations = [
        variable("used", "float", "Input"),
        variable("unused", "float", "Input"),
        "%Sampler = OpTypeSampler ".into(),
        variable("sampler", "Sampler", "UniformConstant"),
    ];
    for (minor_version, samplers) in [(3, &["sampler"][..]), (4, &[])] {
        let all = reflected_as(minor_version, &annotations, &declarations.concat());
        assert_eq!(all["entryPoints"], json!([{ "name": "z", "mode": "vert" }, { "name": "a", "mode": "frag" }]));
        assert_eq!(column(&all["inputs"], "name"), ["used"]);
        assert_eq!(column(&all["separate_samplers"], "name"), samplers);
    }
}

#[test]
fn the_built_in_overrides_a_workgroup_size_by_id() {
    let declarations =
        "%n = OpSpecConstant %uint 7  %uvec3 = OpTypeVector %uint 3  %size = OpSpecConstantComposite %uvec3 %3 %2 %n";
    for (built_in, size) in [("", [5, 0, 0]), ("OpDecorate %size BuiltIn WorkgroupSize", [3, 2, 5])] {
        let annotations =
            format!("{COMPUTE}  OpExecutionModeId %main LocalSizeId %n %2 %3  OpDecorate %n SpecId 5  {built_in}");
        assert_eq!(reflected_as(6, &annotations, declarations)["entryPoints"][0]["workgroup_size"], json!(size));
    }
}

#[test]
fn the_source_language_decides_what_a_storage_buffer_is_called() {
    for (source, buffers, expected) in [
        ("OpSource GLSL 450", &["b", "a"][..], &["Data", "Data"][..]),
        ("OpSource HLSL 600", &["a"], &["a"]),
        ("", &["a"], &["Data"]),
        ("", &["b", "a"], &["b", "a"]),
    ] {
        let mut ids = buffers.to_vec();
        // Naming them in this order gives them ids that are not in the order of declaration.
        ids.sort_unstable();
        let annotations = format!(
            "{COMPUTE} {source} {} OpName %Data \"Data\"  OpDecorate %Data Block
             OpMemberDecorate %Data 0 Offset 0  OpMemberDecorate %Data 0 NonWritable",
            names(&ids.join(" "))
        );
        let variables: String = buffers.iter().map(|name| variable(name, "Data", "StorageBuffer")).collect();
        let all = reflected(&annotations, &format!("%Data = OpTypeStruct %float  {variables}"));
        let buffer = |name| json!({ "type": "@Data", "name": name, "readonly": true, "block_size": 4 });
        assert_eq!(all["ssbos"], expected.iter().map(buffer).collect::<Value>(), "{source}");
    }
}

#[test]
fn images_have_their_names_in_glsl() {
    for (image, is_combined, list, name, format) in [
        ("%float Cube 1 1 0 1 Unknown", true, "textures", "samplerCubeArrayShadow", None),
        ("%float Rect 1 0 0 1 Unknown", true, "textures", "sampler2DRectShadow", None),
        ("%float 2D 1 0 0 1 Rgba8", true, "textures", "sampler2D", None),
        ("%uint 2D 1 1 1 1 Unknown", false, "separate_images", "utexture2DMSArray", None),
        ("%float Buffer 0 0 0 1 Unknown", false, "separate_images", "samplerBuffer", None),
        ("%uint SubpassData 0 0 1 2 Unknown", false, "subpass_inputs", "usubpassInputMS", None),
        ("%float 3D 0 0 0 2 R11fG11fB10f", false, "images", "image3D", Some("r11f_g11f_b10f")),
        ("%float 1D 0 0 0 2 Rg16Snorm", false, "images", "image1D", Some("rg16_snorm")),
        ("%uint 2D 0 0 0 2 Rgb10a2ui", false, "images", "uimage2D", Some("rgb10_a2ui")),
    ] {
        let (combined, ty) = if is_combined { ("%both = OpTypeSampledImage %image", "both") } else { ("", "image") };
        let declarations =
            format!("%image = OpTypeImage {image}  {combined}  {}", variable("a", ty, "UniformConstant"));
        let found = &reflected(COMPUTE, &declarations)[list][0];
        assert_eq!((found["type"].as_str(), found["format"].as_str()), (Some(name), format));
    }
}

#[test]
fn every_struct_is_listed_with_what_its_pointers_lead_to() {
    let all = reflected(
        &format!(
            "{COMPUTE}  OpName %Node \"Node\"  OpDecorate %row ArrayStride 4  OpDecorate %grid ArrayStride 8
             OpMemberDecorate %Node 0 Offset 0  OpMemberDecorate %Node 1 Offset 8"
        ),
        "%address = OpTypePointer PhysicalStorageBuffer %uint  %far = OpTypePointer PhysicalStorageBuffer %address
         %row = OpTypeArray %float %2  %grid = OpTypeArray %row %3  %Node = OpTypeStruct %far %grid",
    );
    let expected = json!({
        "@uint": { "name": "uint", "members": [] },
        "@uintPointer": { "name": "uintPointer", "type": "@uint", "physical_pointer": true },
        "@Node": { "name": "Node", "members": [
            { "name": "_m0", "type": "@uintPointer", "offset": 0, "physical_pointer": true },
            {
                "name": "_m1", "type": "float", "array": [2, 3], "array_size_is_literal": [true, true],
                "offset": 8, "array_stride": 8,
            },
        ] },
    });
    assert_eq!(all["types"], expected);
}

#[test]
fn a_float_has_its_exact_value_and_a_short_has_none() {
    let all = reflected(
        &format!("{COMPUTE}  OpDecorate %a SpecId 0  OpDecorate %b SpecId 1"),
        "%short = OpTypeInt 16 0  %a = OpSpecConstant %float 0.1  %b = OpSpecConstant %short 5",
    );
    let constants = &all["specialization_constants"];
    assert_eq!(
        (constants[0]["default_value"].as_f64(), constants[1].get("default_value")),
        (Some(0.1_f32.into()), None)
    );
}
