//! What an inspection shows, and that text from a module stays text in each format.

use spvx::{Inspection, Module};
use spvx_testkit::faulty::Shader;

use crate::{assert_has, options, parsed, shaders};

fn inspected(name: &str) -> Inspection {
    parsed(name).inspect(&options("glsl450")).unwrap()
}

fn of(shader: &Shader) -> Inspection {
    Module::parse(&shader.assemble().bytes()).unwrap().inspect(&options("glsl450")).unwrap()
}

/// A counted loop with a `continue`, a switch and an unreachable block, whose ids all have names.
fn counting() -> Shader {
    let code = "OpBranch %loop
        %loop = OpLabel  %i = OpPhi %int %0 %entry %sum %next  %more = OpSLessThan %bool %i %n
        OpLoopMerge %done %next None  OpBranchConditional %more %body %done
        %body = OpLabel  OpSelectionMerge %merge None  OpSwitch %i %merge -1 %skip 2 %skip
        %skip = OpLabel OpBranch %next  %merge = OpLabel  OpStore %output %i  OpBranch %next
        %next = OpLabel  %sum = OpIAdd %int %i %1  OpBranch %loop
        %done = OpLabel OpReturn  %stray = OpLabel OpUnreachable";
    let names = "main entry loop i more body skip merge next done stray".split(' ');
    Shader { declarations: names.map(|name| format!("OpName %{name} \"{name}\" ")).collect(), ..Shader::new(code) }
}

#[test]
fn the_text_has_each_analysis() {
    let expected = "
Function %main
  Control flow
    %entry -> %loop
    %loop -> %body (true), %done (false); merge %done; continue %next
    %body -> %merge (default), %skip (-1, 2); merge %merge
    %skip -> %next
    %merge -> %next
    %next -> %loop
    %done
    %stray (unreachable)
  Dominator tree
    %entry
      %loop
        %body
          %merge
          %skip
          %next
        %done
  Region tree
    block %entry
    set the phis of %loop as from %entry
    loop %loop
      block %loop
      if not %more
        leave loop %loop
      block %body
      switch %i
        case %skip
          block %skip
          continue loop %loop
      block %merge
    continuing
      block %next
      set the phis of %loop as from %next
    block %done, OpReturn
  Loop variables
    loop %loop: counter %i += 1, cannot overflow
";
    let disassembly =
        ["%i = OpPhi %i32 %i32_0 %entry", "OpSwitch %i %merge -1 %skip 2 %skip", "OpLoopMerge %done %next None"];
    let text = of(&counting()).to_text();
    assert_has(&text, &[expected, "for (int i = 0;"], &[]);
    assert_has(&text, &disassembly, &[]);
}

#[test]
fn tables_and_pairs_are_listed() {
    assert_has(&inspected("lookup-table.frag").to_text(), &["Lookup tables\n    %palette: 3 elements, always %"], &[]);
    let pairs = ["%surface with %tiled: sampled", "%noise: fetched", "%image with %addressing: sampled"];
    assert_has(&inspected("separate-samplers.frag").to_text(), &pairs, &[]);
}

#[test]
fn the_disassembly_spells_numbers_and_keeps_names_apart() {
    let declarations = r#"OpName %a "x"  OpName %b "x"  OpName %d "1"  %float = OpTypeFloat 32
        %a = OpConstant %float -0.5  %b = OpConstant %long -2 -1  %d = OpSpecConstantOp %int IAdd %0 %1"#;
    let shader = Shader { declarations: declarations.into(), ..Shader::new("OpStore %output %n 3 4  OpReturn") };
    let second = format!("%x_{} = OpConstant %i64 -2", shader.assemble().id("%b"));
    let parts =
        ["%x = OpConstant %f32 -0.5", &second, "%_1 = OpSpecConstantOp %i32 IAdd %i32_0 %i32_1", "Volatile|Aligned 4"];
    assert_has(&of(&shader).to_text(), &parts, &[]);
}

#[test]
fn a_refusal_stands_in_for_the_source() {
    let text = parsed("double.comp").inspect(&options("essl310")).unwrap().to_text();
    assert_has(&text, &["Dominator tree", "for essl310\nerror[unsupported]"], &[]);
}

#[test]
fn every_entry_point_is_shown_unless_one_is_chosen() {
    let count = |text: String| (text.matches("\nFunction ").count(), text.matches("\nTranslation of").count());
    let module = parsed("two-entry-points.frag");
    let (all, one) = (options("vulkan"), options("vulkan").with_entry_point("shade"));
    let [all, one] = [all, one].map(|options| count(module.inspect(&options).unwrap().to_text()));
    assert!(all.0 > one.0 && (all.1, one.1) == (2, 1), "{all:?} {one:?}");
    assert_eq!(
        module.inspect(&options("vulkan").with_entry_point("none")).unwrap_err().kind(),
        spvx::ErrorKind::EntryPoint
    );
}

#[test]
fn the_dot_form_has_the_graph_and_the_trees() {
    let parts = [
        r#"f0b1 -> f0b2 [label="true\l"]"#,
        r#"[label="continue\l", style=dashed"#,
        "Dominator tree",
        "Region tree",
        "counter %i",
    ];
    assert_has(&of(&counting()).to_dot(), &parts, &[]);
}

#[test]
fn a_deep_function_gives_text_of_linear_size() {
    let blocks: String = (0..5000).map(|n| format!("OpBranch %b{n}  %b{n} = OpLabel ")).collect();
    let inspection = of(&Shader::new(&format!("{blocks} OpReturn")));
    assert!(inspection.to_text().len() < 5000 * 300 && inspection.to_text().contains("(5000) %"));
    #[cfg(feature = "html")]
    assert_has(&inspection.to_html("deep"), &["5001 blocks is too large", "Control flow"], &[]);
}

#[cfg(feature = "html")]
#[test]
fn a_graph_with_many_long_edges_is_listed_instead_of_drawn() {
    let exits: String = (0..200).map(|n| format!("OpBranchConditional %c %end %b{n}  %b{n} = OpLabel ")).collect();
    let page = of(&Shader::new(&format!("{exits} OpBranch %end  %end = OpLabel OpReturn"))).to_html("exits");
    assert_has(&page, &["202 blocks is too large", "Control flow"], &["<rect"]);
}

/// Every name and string of `counting`, and a string inside a block.
fn hostile() -> Inspection {
    const TEXT: &str = "</pre><script>&lt;'\\N\x1b[2J\n\u{202e}Q]; x [";
    let mut shader = counting();
    shader.declarations =
        format!(r#"OpName %main "{TEXT}"  OpName %loop "{TEXT}"  OpEntryPoint Vertex %main "{TEXT}""#);
    shader.code = format!(r#"OpSourceExtension "{TEXT}" {}"#, shader.code);
    // The assembler has no way to write a quote.
    let bytes: Vec<u8> =
        shader.assemble().bytes().into_iter().map(|byte| if byte == b'Q' { b'"' } else { byte }).collect();
    Module::parse(&bytes).unwrap().inspect(&options("glsl450")).unwrap()
}

#[test]
fn text_from_a_module_cannot_control_a_terminal_or_leave_a_label() {
    let inspection = hostile();
    for text in [inspection.to_text(), inspection.to_dot()] {
        assert!(!text.contains(|found: char| found != '\n' && found.is_control() || found == '\u{202e}'), "{text:?}");
    }
    let dot = inspection.to_dot();
    assert_has(&dot, &[r"<script>&amp;lt;'\\\\N"], &[]);
    for line in dot.replace(r"\\", "").replace("\\\"", "").lines() {
        assert!(matches!(line.matches('"').count(), 0 | 2), "{line}");
    }
}

#[cfg(feature = "html")]
#[test]
fn the_page_is_self_contained_and_keeps_text_as_text() {
    let page = hostile().to_html("<img src=x>");
    assert_has(
        &page,
        &["&lt;script&gt;&amp;lt;", "<title>&lt;img"],
        &["<script", "<img", "<link", "://", "@import", "\x1b"],
    );
}

#[cfg(feature = "html")]
#[test]
fn the_page_draws_each_block_and_edge_beside_the_source() {
    let page = of(&counting()).to_html("counting");
    assert_eq!((page.matches("<rect").count(), page.matches("<polyline").count()), (8, 11));
    assert!(page.split_once("<aside>").unwrap().1.contains("i &lt; source"), "{page}");
    let tops: Vec<f64> =
        page.split("<rect").skip(1).map(|rect| rect.split('"').nth(3).unwrap().parse().unwrap()).collect();
    assert!(tops[..3].is_sorted_by(|upper, lower| upper < lower), "{tops:?}");
}

#[test]
fn every_function_of_every_test_shader_is_shown() {
    for (name, bytes) in shaders() {
        let text = Module::parse(&bytes).unwrap().inspect(&options("vulkan")).unwrap().to_text();
        assert_eq!(text.matches("Region tree").count(), text.matches(" OpFunctionEnd").count(), "{name}");
    }
}
