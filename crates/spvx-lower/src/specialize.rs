//! Specialises a function on the arguments that `inout` cannot stand for.
//!
//! Those are images and samplers, pointers to anything but local variables, and local variables that are passed twice.
//! Each such argument is written down as a recipe. The callee is copied once for each distinct list of recipes, and
//! the copy rebuilds those arguments itself. Only their run-time indices are still passed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Flags, Function, FunctionDef, Memory, Name, Op, Path, Result, Traits, Type, Value};

use crate::builder::{Builder, Step};

/// One step of a recipe, which is read in postfix order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token {
    /// The parameter stays as it is.
    Unchanged,
    Global(Value),
    Constant(Type, u64),
    /// A new parameter.
    Passed(Type),
    /// The same variable as the new parameter with this number.
    Again(usize),
    Apply {
        op: Op,
        ty: Type,
        operands: usize,
    },
    /// What has been built is the next original parameter.
    Bind,
}

type Tokens = SmallVec<[Token; 6]>;

#[derive(Default)]
struct Recipes {
    tokens: Tokens,
    args: Path,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.ops.contains(Op::Call) {
        return Ok(());
    }
    let mut instances = FxHashMap::<(Function, Tokens), Function>::default();
    // The call graph knows only the functions of the module.
    let mut originals = FxHashMap::<Function, Function>::default();
    let before = std::mem::replace(&mut b.functions, vec![b.entry.function]);
    let mut index = 0;
    while let Some(&function) = b.functions.get(index) {
        index += 1;
        // A callee is copied from here, so it must not be the body in hand. No function calls itself.
        b.rewrite_where(function, &|b, inst| b.op(inst) == Op::Call, |b, inst| {
            let original = originals.get(&b.callee(inst)).copied().unwrap_or(b.callee(inst));
            let Recipes { tokens, args } = Recipes::of(b, inst, b.calls.behaviour(original));
            let key = (b.callee(inst), tokens);
            let instance = match instances.get(&key) {
                Some(&instance) => instance,
                None => {
                    let instance = instantiate(b, key.0, &key.1)?;
                    originals.insert(instance, original);
                    *instances.entry(key).or_insert(instance)
                }
            };
            b.redefine(inst, Op::Call, &args, &[instance.as_u32()]);
            Ok(Step::Keep)
        })?;
    }
    let has_same_effects = !(b.has_variable_pointers || b.has_handle_variables || b.traits.contains(Traits::ADDRESS));
    if has_same_effects
        && b.functions.len() == before.len()
        && originals.iter().all(|(instance, original)| instance == original)
    {
        b.functions = before;
    }
    b.update_calls()
}

impl Recipes {
    fn of(b: &Builder<'_>, call: Value, callee: Behaviour) -> Self {
        let mut this = Self::default();
        let args = b.args(call);
        let may_write = callee.contains(Behaviour::WRITES_ARGUMENTS);
        for &arg in args {
            let is_bound = match b.is_pointer(arg) {
                true if b.memory(arg) == Memory::Local => {
                    may_write && args.iter().filter(|&&other| b.root(other) == b.root(arg)).count() > 1
                }
                true => true,
                false => b.types.traits(b.ty(arg)).intersects(Traits::REFERENCE),
            };
            if is_bound {
                this.describe(b, arg);
                this.tokens.push(Token::Bind);
            } else {
                this.tokens.push(Token::Unchanged);
                this.args.push(arg);
            }
        }
        this
    }

    fn describe(&mut self, b: &Builder<'_>, value: Value) {
        let (op, ty) = (b.op(value), b.ty(value));
        let is_reference = b.types.traits(ty).intersects(Traits::REFERENCE);
        let token = match op {
            Op::Global => Token::Global(value),
            Op::AccessChain
            | Op::Load
            | Op::SampledImage
            | Op::Image
            | Op::ImageTexelPointer
            | Op::ConvertUToAccelerationStructureKHR
                if is_reference =>
            {
                b.args(value).iter().for_each(|&arg| self.describe(b, arg));
                Token::Apply { op, ty, operands: b.args(value).len() }
            }
            _ if let Some(bits) = b.bits(value) => Token::Constant(ty, bits),
            _ if is_reference && let Some(position) = self.args.iter().position(|&arg| arg == value) => {
                Token::Again(position)
            }
            _ => {
                self.args.push(value);
                Token::Passed(ty)
            }
        };
        self.tokens.push(token);
    }
}

fn instantiate(b: &mut Builder<'_>, template: Function, tokens: &[Token]) -> Result<Function> {
    if tokens.iter().all(|&token| token == Token::Unchanged) {
        b.functions.push(template);
        return Ok(template);
    }
    b.check_growth()?;
    let template = b.module.functions[template].clone();
    let mut copies = FxHashMap::<Value, Value>::default();
    let mut parameters = SmallVec::<[Value; 4]>::new();
    let body = b.aside(|b| {
        let mut originals = template.parameters.iter().copied().peekable();
        let mut stack = Path::new();
        for &token in tokens {
            match token {
                Token::Unchanged => {
                    let original = originals.next().expect("a call has one argument for each parameter");
                    parameters.push(b.duplicate(original));
                    copies.insert(original, parameters[parameters.len() - 1]);
                }
                Token::Bind => copies.extend(originals.next().zip(stack.pop())),
                Token::Global(variable) => stack.push(variable),
                Token::Constant(ty, bits) => stack.push(b.splat_bits(ty, bits)),
                Token::Again(position) => stack.push(parameters[position]),
                Token::Passed(ty) => {
                    let name = originals.peek().map_or(Name::NONE, |&original| b[original].name);
                    let suffix = b.add_name(if ty.is_int() { "index" } else { "" });
                    let name = b.join_names(name, suffix);
                    let parameter = b.floating(Op::Parameter, ty, name);
                    b.module[parameter].flags.set(Flags::NON_UNIFORM, b.has_non_uniform);
                    parameters.push(parameter);
                    stack.push(parameter);
                }
                Token::Apply { op, ty, operands } => {
                    let args: Path = stack.drain(stack.len() - operands..).collect();
                    stack.push(b.emit(op, ty, &args));
                }
            }
        }
        copy_body(b, &template.body, &mut copies);
        Ok(())
    })?;
    Ok(b.add_function(FunctionDef { parameters, body, ..template }))
}

pub(crate) fn copy_body(b: &mut Builder<'_>, body: &[Value], copies: &mut FxHashMap<Value, Value>) {
    for &inst in body {
        let copy = b.duplicate(inst);
        for position in 0..b.args(copy).len() {
            let arg = b.arg(copy, position);
            b.args_mut(copy)[position] = match copies.get(&arg) {
                Some(&known) => known,
                None if b.op(arg) == Op::Local => *copies.entry(arg).or_insert(b.duplicate(arg)),
                None => arg,
            };
        }
        copies.insert(inst, copy);
        b.out.push(copy);
    }
}
