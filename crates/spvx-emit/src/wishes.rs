//! Names for the values that a module leaves unnamed, from what each value is or where it comes from.

use std::borrow::Cow;

use spirv::StorageClass;
use spvx_ir::{Global, Module, Name, Op, Value};

use crate::{Dialect, Printer, Symbol};

/// How far a value is followed back for something that has a name.
const MAX_STEPS: u32 = 6;

/// How many instructions are searched for a store that says what a variable holds.
const MAX_SEARCH: usize = 128;

/// The names of counters, in the order in which a function's loops take them.
const COUNTERS: [&str; 4] = ["i", "j", "k", "l"];

/// The name to ask for an input or an output: its own, or else one after its location.
pub fn port_wish<'m>(module: &'m Module, port: &Global) -> Cow<'m, str> {
    let direction = if port.class == StorageClass::Input { "input" } else { "output" };
    match (module.text(module[port.value].name), port.attributes.location) {
        ("", Some(location)) => [direction, itoa::Buffer::new().format(location)].concat().into(),
        (own, _) => own.into(),
    }
}

/// The name to ask for a constant: its own, or else one after its specialisation id.
pub(crate) fn constant_wish(module: &Module, constant: Value) -> Cow<'_, str> {
    match (module.text(module[constant].name), module.op(constant)) {
        ("", Op::SpecConstant) => format!("constant{}", module.literal(constant, 2)).into(),
        (own, _) => own.into(),
    }
}

impl<'m, D: Dialect> Printer<'m, D> {
    pub(crate) fn counter_wish(&mut self) -> &'static str {
        self.counters += 1;
        COUNTERS[(self.counters - 1) % COUNTERS.len()]
    }

    /// If `value` is a variable, the first thing other than a constant that `body` stores in it. Otherwise `value` itself.
    fn contents(&self, body: &[Value], value: Value) -> Value {
        let (module, plan) = (self.module, self.schedule.plan(value));
        let life = body.get(plan.first as usize..=plan.last as usize).filter(|_| module.op(value) == Op::Local);
        let stored = |&inst: &Value| match (module.op(inst), module.args(inst)) {
            (Op::Store, &[variable, stored]) if variable == value && !module.op(stored).is_constant() => Some(stored),
            _ => None,
        };
        life.and_then(|life| life.iter().take(MAX_SEARCH).find_map(stored)).unwrap_or(value)
    }

    /// A prefix and a word that describe what `named` holds in `body`. Both are empty if nothing is known of it.
    pub(crate) fn wish_for(&self, body: &[Value], named: Value) -> (Symbol, &'m str) {
        use Op::*;
        let (module, none, mut word) = (self.module, Symbol::default(), "value");
        let mut value = self.contents(body, named);
        let is_own = |old: Value| module.op(old) == Load && module.arg(old, 0) == named;
        if let (IAdd | ISub, &[old, step]) = (module.op(value), module.args(value))
            && is_own(old)
            && module.op(step) == Constant
        {
            return (none, "counter");
        }
        for _ in 0..MAX_STEPS {
            let (op, args) = (module.op(value), module.args(value));
            let image = || self.prefix_for(module.root(module.handle_sources(args[0]).0));
            match op {
                // The name of a variable is taken, so what is read from it gets a word after that name.
                Global => return (self.prefix_for(value), word),
                Local | Parameter | SpecConstant if !self.symbol_of(value).is_none() => {
                    return (self.prefix_for(value), word);
                }
                _ if module[value].name != Name::NONE => return (none, module.text(module[value].name)),
                AccessChain | CompositeExtract if let Some(member) = self.member_name(value) => return (none, member),
                Call if module.functions[module.callee(value)].name == Name::NONE => return (none, "result"),
                Call => return (self.function_names[module.callee(value).as_u32() as usize], "result"),
                ImageQuerySize | ImageQuerySizeLod => return (image(), "size"),
                _ if op.is_image_access() => return (image(), "texel"),
                AccessChain | Words => (value, word) = (args[0], "element"),
                Load | CompositeExtract | Swizzle | Bitcast | Splat | Pin => value = args[0],
                ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF | FConvert | FNegate | FAbs => value = args[0],
                FClamp | SClamp | UClamp | Floor | Transpose => value = args[0],
                _ => return (none, noun(module, value)),
            }
        }
        (none, "")
    }

    /// The symbol of `variable`, if another name can start with it. That of a port may be an expression or a built-in.
    fn prefix_for(&self, variable: Value) -> Symbol {
        let own = self.symbol_of(variable);
        let text = self.text(own);
        let is_identifier = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_identifier && !text.starts_with("gl_") && self.module[variable].name != Name::NONE {
            own
        } else {
            Symbol::default()
        }
    }

    /// The name of the last member that an access chain or an extraction picks.
    fn member_name(&self, value: Value) -> Option<&'m str> {
        let (module, base) = (self.module, self.module.arg(value, 0));
        let (mut ty, mut name) = (module.types.pointee(module.ty(base)).unwrap_or(module.ty(base)), Name::NONE);
        let indices = module.args(value)[1..].iter().map(|&index| module.index(index).unwrap_or(0));
        for index in indices.chain(module.literals(value).iter().copied()) {
            name = module.types.members(ty).get(index as usize).map_or(name, |member| member.name);
            ty = module.types.part(ty, index)?;
        }
        (name != Name::NONE).then(|| module.text(name))
    }
}

/// What people call the result of the operation that computes `value`.
fn noun(module: &Module, value: Value) -> &'static str {
    use Op::*;
    match module.op(value) {
        op if module.ty(value).is_bool() && op != Local => "condition",
        FAdd | IAdd => "sum",
        FSub | ISub => "difference",
        FMul | IMul | VectorTimesScalar | MatrixTimesMatrix => "product",
        FDiv | SDiv | UDiv => "ratio",
        SRem | UMod | FMod => "remainder",
        MatrixTimesVector | VectorTimesMatrix => "transformed",
        Dot => "dot_product",
        Cross => "cross_product",
        Normalize | Reflect | Refract => "direction",
        Length | Distance => "magnitude",
        Sqrt | InverseSqrt => "root",
        Pow | Exp | Exp2 => "power",
        Sin => "sine",
        Cos => "cosine",
        Fract => "fraction",
        FMin | SMin | UMin => "least",
        FMax | SMax | UMax => "greatest",
        FMix | SmoothStep => "blend",
        Select => "choice",
        BitwiseAnd | BitwiseOr | BitwiseXor | ShiftLeftLogical | ShiftRightLogical => "bits",
        ArrayLength | ByteLength => "count",
        op if op.is_atomic() => "previous",
        _ => "",
    }
}
