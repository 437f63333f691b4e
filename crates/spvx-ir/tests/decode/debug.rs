//! Source lines and disassembly, for diagnostics.

use spvx_ir::{DebugInfo, Disassembler, SourceLocation};
use spvx_testkit::Fixture;

fn location(line: u32, column: u32, text: Option<&str>) -> Option<SourceLocation<'_>> {
    Some(SourceLocation { file: "sky.frag", text, line, column })
}

#[test]
fn a_line_holds_until_another_or_the_end_of_its_block() {
    let fixture = Fixture::body(
        "%file = OpString \"sky.frag\"  OpSource GLSL 450 %file \"one\ntw\"  OpSourceContinued \"o\"",
        "%before = OpIAdd %int %n %n
         OpLine %file 1 4  %a = OpIAdd %int %n %n  %b = OpIAdd %int %n %n
         OpNoLine  %between = OpIAdd %int %n %n
         OpLine %file 2 0  %d = OpBranch %next
         %next = OpLabel  %after = OpIAdd %int %n %n",
    );
    let (info, text) = (DebugInfo::read(&fixture.module.binary), Some("one\ntwo"));
    assert_eq!(
        ["%before", "%a", "%b", "%between", "%d", "%after"].map(|name| info.location(fixture.offset(name))),
        [None, location(1, 4, text), location(1, 4, text), None, location(2, 0, text), None]
    );
}

#[test]
fn a_line_needs_no_source_text() {
    let fixture = Fixture::body("%file = OpString \"sky.frag\"", "OpLine %file 7 0  %a = OpIAdd %int %n %n");
    assert_eq!(DebugInfo::read(&fixture.module.binary).location(fixture.offset("%a")), location(7, 0, None));
}

#[test]
fn non_semantic_lines_are_read_too() {
    use spirv::NonsemanticShaderDebuginfo100Op::{DebugLine, DebugNoLine, DebugSource, DebugSourceContinued};
    let [source, continued, line, no_line] =
        [DebugSource, DebugSourceContinued, DebugLine, DebugNoLine].map(|op| op as u32);
    let fixture = Fixture::body(
        &format!(
            "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
             %file = OpString \"sky.frag\"  %head = OpString \"one\ntw\"  %tail = OpString \"o\"
             %source = OpExtInst %void %debug {source} %file %head  %more = OpExtInst %void %debug {continued} %tail"
        ),
        &format!(
            "%line = OpExtInst %void %debug {line} %source %2 %2 %1 %2  %a = OpIAdd %int %n %n
             %none = OpExtInst %void %debug {no_line}  %b = OpIAdd %int %n %n"
        ),
    );
    let info = DebugInfo::read(&fixture.module.binary);
    assert_eq!(["%a", "%b"].map(|name| info.location(fixture.offset(name))), [location(2, 1, Some("one\ntwo")), None]);
}

#[test]
fn an_instruction_is_disassembled_with_plain_names() {
    let fixture = Fixture::body(
        "OpName %root \"the\nroot\"  OpName %uv \"uv\"  %set = OpExtInstImport \"GLSL.std.450\"",
        "%root = OpExtInst %vec2 %set 31 %uv",
    );
    let (disassembler, offset) = (Disassembler::new(&fixture.module.binary), fixture.offset("%root"));
    assert_eq!(disassembler.instruction(offset).as_deref(), Some("%the_root = OpExtInst %f32x2 %glsl Sqrt %uv"));
    assert_eq!(disassembler.instruction(offset + 1), None);
}
