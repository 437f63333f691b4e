//! Whole fragment shaders that `spirv-val` accepts but for what a test puts in, and examples of each repairable fault.

use crate::Assembly;

/// `%main` starts with the block `%entry`, which loads the integer `%n` from `%input` and makes the condition `%c`.
#[derive(Clone)]
pub struct Shader {
    pub minor_version: u32,
    pub interface: String,
    /// Further global variables and functions.
    pub declarations: String,
    /// The rest of `%entry`, and the other blocks.
    pub code: String,
}

impl Shader {
    pub fn new(code: &str) -> Self {
        Self { minor_version: 3, interface: "%input %output".into(), declarations: String::new(), code: code.into() }
    }

    pub fn assemble(&self) -> Assembly {
        let Self { interface, declarations, code, .. } = self;
        Assembly::new(&format!(
            r#"OpCapability Shader  OpCapability Int64  OpCapability VariablePointers  OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" {interface}  OpExecutionMode %main OriginUpperLeft
            %file = OpString "test.frag"  OpName %input "source"  OpName %output "result"
            OpDecorate %input Location 0  OpDecorate %input Flat  OpDecorate %output Location 0
            %void = OpTypeVoid  %procedure = OpTypeFunction %void  %bool = OpTypeBool
            %int = OpTypeInt 32 1  %long = OpTypeInt 64 1  %0 = OpConstant %int 0  %1 = OpConstant %int 1
            %in_int = OpTypePointer Input %int  %out_int = OpTypePointer Output %int
            %private_int = OpTypePointer Private %int
            %input = OpVariable %in_int Input  %output = OpVariable %out_int Output
            %private = OpVariable %private_int Private  {declarations}
            %main = OpFunction %void None %procedure
            %entry = OpLabel  %n = OpLoad %int %input  %c = OpSLessThan %bool %n %1  {code}  OpFunctionEnd"#
        ))
        .with_minor_version(self.minor_version)
    }
}

/// A loop whose header is `%loop`, with the merge block `%done` and the continue target `%next`.
fn in_loop(body: &str) -> Shader {
    Shader::new(&format!(
        "OpBranch %loop  %loop = OpLabel  OpLoopMerge %done %next None  OpBranch %body
         %body = OpLabel {body}  %done = OpLabel  OpStore %output %n  OpReturn"
    ))
}

/// Shaders with one fault each, and the code of that fault.
pub fn examples() -> Vec<(&'static str, Shader)> {
    let listing = |minor_version, interface: &str| Shader {
        minor_version,
        interface: interface.into(),
        declarations: "%write = OpFunction %void None %procedure  %start = OpLabel
                       %old = OpLoad %int %private  OpStore %output %old  OpReturn OpFunctionEnd"
            .into(),
        code: "OpStore %private %n  %call = OpFunctionCall %void %write  OpReturn".into(),
    };
    let interfaces = [
        listing(3, ""),
        listing(3, "%input"),
        listing(3, "%input %output %private"),
        listing(4, "%input %output"),
        listing(4, "%input %output %private %output"),
    ];
    let orders = [
        Shader::new(
            "OpBranch %first  %second = OpLabel  OpStore %output %sum  OpReturn
             %first = OpLabel  %sum = OpIAdd %int %n %1  OpBranch %second",
        ),
        // An unreachable block uses a value of a later one.
        Shader::new(
            "OpBranch %first  %stray = OpLabel  OpStore %output %sum  OpReturn
             %first = OpLabel  %sum = OpIAdd %int %n %1  OpReturn",
        ),
    ];
    let selection = "OpSelectionMerge %next None  OpBranchConditional %c %yes %no
                     %yes = OpLabel OpBranch %done  %no = OpLabel OpReturn";
    let one_loop = |shared: &str, phi: &str| {
        Shader::new(&format!(
            "OpBranch %loop  %loop = OpLabel  %i = OpPhi %int %n %entry {phi}  OpLoopMerge %both %both None
             OpBranch %body  %body = OpLabel  OpStore %output %i  OpReturn  %both = OpLabel {shared}"
        ))
    };
    let shared = [
        in_loop(&format!("{selection}  %next = OpLabel OpBranch %loop")),
        in_loop(&format!("{selection}  %next = OpLabel OpBranch %latch  %latch = OpLabel OpBranch %loop")),
        in_loop(&format!("{selection}  %next = OpLabel OpUnreachable")),
        in_loop(
            "OpLoopMerge %next %again None  OpBranch %inner  %inner = OpLabel OpReturn
             %again = OpLabel OpBranch %body  %next = OpLabel OpBranch %loop",
        ),
        one_loop("OpBranch %loop", "%1 %both"),
        one_loop("OpUnreachable", ""),
    ];
    let mut all: Vec<_> = interfaces.map(|shader| ("interface-list", shader)).into();
    all.extend(orders.map(|shader| ("block-order", shader)));
    all.extend(shared.map(|shader| ("shared-block", shader)));
    all
}
