//! Entry points, their interfaces and their execution modes.

use spirv::ExecutionMode;
use spvx_ir::Stage;
use spvx_testkit::Fixture;

fn workgroup_size(declarations: &str) -> [u64; 3] {
    let Fixture { module, .. } = Fixture::body(&format!("OpEntryPoint GLCompute %main \"main\" {declarations}"), "");
    module.entry_points[0].workgroup_size.unwrap().map(|size| module.default_bits(size).unwrap())
}

#[test]
fn each_entry_point_has_its_own_stage_interface_and_modes() {
    let fixture = Fixture::body(
        "OpEntryPoint Vertex %other \"same\" %a  OpEntryPoint Fragment %main \"same\" %b %a
         OpExecutionMode %main EarlyFragmentTests
         %a = OpVariable %private_int Private  %b = OpVariable %private_int Private
         %other = OpFunction %void None %procedure  %start = OpLabel OpReturn OpFunctionEnd",
        "",
    );
    let module = &fixture.module;
    let [vertex, fragment] = &module.entry_points[..] else { panic!("{:?}", module.entry_points) };
    assert_eq!(
        (module.text(vertex.name), vertex.stage, vertex.function),
        ("same", Stage::Vertex, fixture.function("%other"))
    );
    assert_eq!((module.text(fragment.name), fragment.stage), ("same", Stage::Fragment));
    assert_eq!(vertex.interface[..], [fixture.value("%a")]);
    assert_eq!(fragment.interface[..], [fixture.value("%b"), fixture.value("%a")]);
    assert_eq!([vertex, fragment].map(|entry| entry.has_mode(ExecutionMode::EarlyFragmentTests)), [false, true]);
}

#[test]
fn a_workgroup_size_is_literals_or_ids() {
    assert_eq!(workgroup_size("OpExecutionMode %main LocalSize 8 4 1"), [8, 4, 1]);
    assert_eq!(workgroup_size("OpExecutionModeId %main LocalSizeId %n %2 %1"), [3, 2, 1]);
}

#[test]
fn the_built_in_overrides_the_execution_mode() {
    let declarations = "OpExecutionMode %main LocalSize 8 4 1  OpDecorate %size BuiltIn WorkgroupSize
        %ivec3 = OpTypeVector %int 3  %size = OpSpecConstantComposite %ivec3 %1 %n %2";
    assert_eq!(workgroup_size(declarations), [1, 3, 2]);
}
