//! The instructions of shader model 3, and the GLSL statement that does what each does.

use anyhow::{Context, Result, bail};

pub(super) mod opcode {
    pub const DECLARE: u32 = 31;
    pub const DEFINE_BOOLEAN: u32 = 47;
    pub const DEFINE_INTEGERS: u32 = 48;
    pub const DEFINE_FLOATS: u32 = 81;
    pub const COMMENT: u32 = 0xFFFE;
    pub const END: u32 = 0xFFFF;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Register {
    Temporary,
    Input,
    Float,
    Address,
    Output,
    Integer,
    Colour,
    Depth,
    Sampler,
    Boolean,
    LoopIndex,
    /// The pixel's position, or its face.
    Special,
}

pub(super) struct Operand {
    token: u32,
    pub register: Register,
    pub number: u32,
    /// The register that is added to `number`.
    relative: Option<Box<Operand>>,
}

pub(super) struct Instruction {
    pub opcode: u32,
    /// The kind of a comparison, or of a sample.
    control: u32,
    pub operands: Vec<Operand>,
    pub literals: Vec<u32>,
}

/// Gives the instructions, and the contents of the comments.
pub(super) fn decode(mut words: &[u32]) -> Result<(Vec<Instruction>, Vec<&[u32]>)> {
    let (mut instructions, mut comments) = (Vec::new(), Vec::new());
    while let Some((&token, rest)) = words.split_first().filter(|&(&token, _)| token != opcode::END) {
        let code = token & 0xFFFF;
        let length = if code == opcode::COMMENT { token >> 16 & 0x7FFF } else { token >> 24 & 15 };
        let own;
        (own, words) = rest.split_at_checked(length as usize).context("the bytecode is cut short")?;
        let (mut tokens, literals) = match code {
            opcode::COMMENT => {
                comments.push(own);
                continue;
            }
            opcode::DECLARE => (own[1..].iter(), &own[..1]),
            opcode::DEFINE_BOOLEAN | opcode::DEFINE_INTEGERS | opcode::DEFINE_FLOATS => (own[..1].iter(), &own[1..]),
            _ => (own.iter(), &[][..]),
        };
        let mut operands = Vec::new();
        while let Some(&token) = tokens.next() {
            let relative = (token & 1 << 13 != 0).then(|| tokens.next()).flatten();
            let relative = relative.map(|&token| Operand::new(token, None)).transpose()?;
            operands.push(Operand::new(token, relative.map(Box::new))?);
        }
        instructions.push(Instruction {
            opcode: code,
            control: token >> 16 & 0xFF,
            operands,
            literals: literals.into(),
        });
    }
    Ok((instructions, comments))
}

impl Operand {
    fn new(token: u32, relative: Option<Box<Self>>) -> Result<Self> {
        let register = match token >> 28 & 7 | token >> 8 & 0x18 {
            0 => Register::Temporary,
            1 => Register::Input,
            2 => Register::Float,
            3 => Register::Address,
            6 => Register::Output,
            7 => Register::Integer,
            8 => Register::Colour,
            9 => Register::Depth,
            10 => Register::Sampler,
            14 => Register::Boolean,
            15 => Register::LoopIndex,
            17 => Register::Special,
            other => bail!("the harness does not know registers of type {other}"),
        };
        Ok(Self { token, register, number: token & 0x7FF, relative })
    }

    pub fn name(&self) -> String {
        let array = match self.register {
            Register::Temporary => "r",
            Register::Input => "v",
            Register::Float => "c",
            Register::Output => "o",
            Register::Integer => "i",
            Register::Colour => "oC",
            Register::Boolean => "b",
            Register::Special => "misc",
            Register::Address => return "a".into(),
            Register::Depth => return "oDepth".into(),
            Register::LoopIndex => return "ivec4(aL)".into(),
            Register::Sampler => return format!("s{}", self.number),
        };
        let offset = self.relative.as_ref().map(|index| format!(" + {}.x", index.source())).unwrap_or_default();
        format!("{array}[{}{offset}]", self.number)
    }

    fn swizzle(&self) -> String {
        (0..4).map(|lane| b"xyzw"[(self.token >> (16 + 2 * lane) & 3) as usize] as char).collect()
    }

    fn mask(&self) -> String {
        "xyzw".chars().zip(16..).filter(|&(_, bit)| self.token >> bit & 1 != 0).map(|(lane, _)| lane).collect()
    }

    fn source(&self) -> String {
        let value = match self.register {
            Register::Sampler | Register::Boolean => self.name(),
            _ => format!("{}.{}", self.name(), self.swizzle()),
        };
        match self.token >> 24 & 15 {
            1 => format!("(-{value})"),
            11 => format!("abs({value})"),
            12 => format!("(-abs({value}))"),
            13 => format!("!{value}"),
            _ => value,
        }
    }
}

impl Instruction {
    /// `$N` in `template` is operand N as a source.
    fn fill(&self, template: &str) -> String {
        let operands = self.operands.iter().enumerate();
        operands.fold(template.into(), |text, (index, operand)| text.replace(&format!("${index}"), &operand.source()))
    }

    /// `lanes` are those of a coordinate for the instruction's sampler, which may be one that `compares`.
    pub fn statement(&self, lanes: &str, compares: bool) -> Result<String> {
        let test = || format!("$0.x {} $1.x", ["", ">", "==", ">=", "<", "!=", "<=", ""][self.control as usize & 7]);
        let defined = |convert: &str| {
            let words: Vec<_> = self.literals.iter().map(|word| format!("{word}u")).collect();
            format!("{} = {convert}(uvec4({}));", self.operands[0].name(), words.join(", "))
        };
        Ok(self.fill(&match self.opcode {
            0 | opcode::DECLARE => String::new(),
            opcode::DEFINE_BOOLEAN => defined("bool"),
            opcode::DEFINE_INTEGERS => defined("ivec4"),
            opcode::DEFINE_FLOATS => defined("uintBitsToFloat"),
            27 => "for (int trip = 0, aL = $1.y; trip < $1.x; trip++, aL += $1.z) {".into(),
            38 => "for (int trip = 0; trip < $0.x; trip++) {".into(),
            40 => "if ($0) {".into(),
            41 => format!("if ({}) {{", test()),
            42 => "} else {".into(),
            29 | 39 | 43 => "}".into(),
            44 => "break;".into(),
            45 => format!("if ({}) break;", test()),
            46 => format!("a.{0} = ivec4(floor($1 + 0.5)).{0};", self.operands[0].mask()),
            65 => format!("if (any(lessThan({}, vec4(0)))) discard;", self.operands[0].name()),
            _ => {
                let (target, value) = (&self.operands[0], self.value(lanes, compares)?);
                let value = if target.token >> 20 & 1 != 0 { format!("clamp({value}, 0.0, 1.0)") } else { value };
                format!("{}.{mask} = vec4({value}).{mask};", target.name(), mask = target.mask())
            }
        }))
    }

    fn value(&self, lanes: &str, compares: bool) -> Result<String> {
        let template = match (self.opcode, self.control) {
            (1, _) => "$1",
            (2, _) => "$1 + $2",
            (3, _) => "$1 - $2",
            (4, _) => "$1 * $2 + $3",
            (5, _) => "$1 * $2",
            (6, _) => "1.0 / $1.w",
            (7, _) => "inversesqrt(abs($1.w))",
            (8, _) => "dot($1.xyz, $2.xyz)",
            (9, _) => "dot($1, $2)",
            (10, _) => "min($1, $2)",
            (11, _) => "max($1, $2)",
            (12, _) => "vec4(lessThan($1, $2))",
            (13, _) => "vec4(greaterThanEqual($1, $2))",
            (14, _) => "exp2($1.w)",
            (15, _) => "log2(abs($1.w))",
            (18, _) => "$1 * ($2 - $3) + $3",
            (19, _) => "fract($1)",
            (32, _) => "pow(abs($1.w), $2.w)",
            (33, _) => "vec4(cross($1.xyz, $2.xyz), 0)",
            (34, _) => "sign($1)",
            (35, _) => "abs($1)",
            (36, _) => "$1 * inversesqrt(dot($1.xyz, $1.xyz))",
            (37, _) => "vec4(cos($1.w), sin($1.w), 0, 0)",
            (88, _) => "mix($3, $2, greaterThanEqual($1, vec4(0)))",
            (90, _) => "dot($1.xy, $2.xy) + $3.w",
            (91, _) => "dFdx($1)",
            (92, _) => "dFdy($1)",
            (66, 0) => "texture($2, $1.LANES)",
            (66, 1) => "texture($2, ($1 / $1.w).LANES)",
            (66, 2) => "texture($2, $1.LANES, $1.w)",
            (93, _) => "textureGrad($2, $1.LANES, $3.SLOPE, $4.SLOPE)",
            (95, _) => "textureLod($2, $1.LANES, $1.w)",
            (other, _) => bail!("the harness does not know instruction {other} of shader model 3"),
        };
        let value = template.replace("LANES", if compares { "xyz" } else { lanes }).replace("SLOPE", lanes);
        Ok(match self.operands.get(2).filter(|operand| operand.register == Register::Sampler) {
            Some(sampler) => format!("vec4({value}).{}", sampler.swizzle()),
            None => value,
        })
    }
}
