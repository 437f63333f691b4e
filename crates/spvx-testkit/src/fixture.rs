//! A decoded module whose parts are found by their names in the text.

use spvx_ir::{Block, Function, FunctionDef, Module, Value};

use crate::{Assembly, structured};

/// What most tests need. `%c` and `%n` stand for a condition and an integer that are known only at run time.
const PRELUDE: &str = "
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    %void = OpTypeVoid
    %procedure = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %ivec2 = OpTypeVector %int 2
    %local_int = OpTypePointer Function %int
    %private_int = OpTypePointer Private %int
    %0 = OpConstant %int 0
    %1 = OpConstant %int 1
    %2 = OpConstant %int 2
    %half = OpConstant %float 0.5
    %uv = OpConstantComposite %vec2 %half %half
    %xy = OpConstantComposite %ivec2 %0 %1
    %c = OpSpecConstantTrue %bool
    %n = OpSpecConstant %int 3
";

pub struct Fixture {
    pub module: Module,
    pub assembly: Assembly,
}

impl Fixture {
    /// A whole module, which must decode.
    pub fn new(text: &str) -> Self {
        let assembly = Assembly::new(text);
        let module = assembly.decode().unwrap_or_else(|error| panic!("{error}\n{text}"));
        let mut this = Self { module, assembly };
        structured::insert_markers(&mut this, text);
        this
    }

    /// The text of a module with the prelude, `declarations`, and a function `%main` that starts with the block
    /// `%entry` and goes on with `code`. Decorations may stand among the declarations, before what they decorate.
    pub fn text(declarations: &str, code: &str) -> String {
        format!(
            "OpDecorate %c SpecId 100  OpDecorate %n SpecId 101 {PRELUDE} {declarations}
             %main = OpFunction %void None %procedure  %entry = OpLabel {code} OpFunctionEnd"
        )
    }

    /// `code` has blocks of its own, and ends with a terminator.
    pub fn blocks(declarations: &str, code: &str) -> Self {
        Self::new(&Self::text(declarations, code))
    }

    /// `code` is straight or structured, and is followed by a return.
    pub fn body(declarations: &str, code: &str) -> Self {
        Self::blocks(declarations, &format!("{code} OpReturn"))
    }

    pub fn offset(&self, name: &str) -> u32 {
        self.assembly.offset(name)
    }

    pub fn value(&self, name: &str) -> Value {
        let offset = self.offset(name);
        self.module.values().find(|&value| self.module[value].offset == offset).expect("the name is a value's")
    }

    pub fn function(&self, name: &str) -> Function {
        let offset = self.offset(name);
        self.module.functions.iter().find(|(_, def)| def.offset == offset).expect("the name is a function's").0
    }

    pub fn main(&self) -> &FunctionDef {
        &self.module.functions[self.function("%main")]
    }

    /// A block of `%main`.
    pub fn block(&self, name: &str) -> Block {
        let offset = self.offset(name);
        self.main().blocks.iter().find(|(_, def)| def.offset == offset).expect("the name is a block's").0
    }

    /// Where a statement stands in the body of `%main`.
    pub fn position(&self, name: &str) -> usize {
        let value = self.value(name);
        self.main().body.iter().position(|&inst| inst == value).expect("the statement is in %main")
    }
}
