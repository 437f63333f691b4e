//! Copies a function for each of its arguments that `inout` cannot stand for.
//!
//! Those arguments are images and samplers, pointers to anything but local variables, and local variables that are
//! passed twice. Each such argument is described by a *recipe*: the variable that it starts from, and the steps that
//! lead from there. The callee is copied once for each distinct list of recipes, and the copy follows the recipes
//! itself. Only the indices that are computed at run time are still passed.
//!
//! ```text
//! before:  vec4 corner(sampler2D s) { .. s .. }   corner(day) + corner(night)
//! after:   vec4 corner() { .. day .. }   vec4 corner_1() { .. night .. }   corner() + corner_1()
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Flags, Function, FunctionDef, Memory, Name, Op, Path, Result, Traits, Type, Value};

use crate::rewrite::{Census, Cursor, Step};

/// One step of a recipe, which is read in postfix order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token {
    /// The parameter stays as it is.
    Unchanged,
    Global(Value),
    Constant(Type, u64),
    /// A new parameter.
    Passed(Type),
    /// The variable that is already passed as the new parameter with this index.
    Again(usize),
    Apply {
        op: Op,
        ty: Type,
        operands: usize,
    },
    /// Ends a recipe: the value that was built replaces the next original parameter.
    Bind,
}

type Tokens = SmallVec<[Token; 6]>;

#[derive(Default)]
struct Recipes {
    tokens: Tokens,
    args: Path,
}

pub(super) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    if !c.ops.contains(Op::Call) {
        return Ok(());
    }
    let mut instances = FxHashMap::<(Function, Tokens), Function>::default();
    // Maps each copy to its original, since the call graph knows only the module's own functions.
    let mut originals = FxHashMap::<Function, Function>::default();
    let before = std::mem::replace(&mut c.functions, vec![c.entry.function]);
    let mut index = 0;
    while let Some(&function) = c.functions.get(index) {
        index += 1;
        // The walk takes the body in hand out of the module. Callees can still be copied, since no function calls
        // itself.
        c.rewrite_where(function, &|c, inst| c.op(inst) == Op::Call, |c, inst| {
            let original = originals.get(&c.callee(inst)).copied().unwrap_or(c.callee(inst));
            let Recipes { tokens, args } = Recipes::of(c, inst, c.calls.behaviour(original));
            let key = (c.callee(inst), tokens);
            let instance = match instances.get(&key) {
                Some(&instance) => instance,
                None => {
                    let instance = instantiate(c, key.0, &key.1, census.has_non_uniform)?;
                    originals.insert(instance, original);
                    *instances.entry(key).or_insert(instance)
                }
            };
            c.redefine(inst, Op::Call, &args, &[instance.as_u32()]);
            Ok(Step::Keep)
        })?;
    }
    let has_same_effects =
        !(census.has_variable_pointers || census.has_handle_variables || c.traits.contains(Traits::ADDRESS));
    if has_same_effects
        && c.functions.len() == before.len()
        && originals.iter().all(|(instance, original)| instance == original)
    {
        c.functions = before;
    }
    c.update_calls()
}

impl Recipes {
    fn of(c: &Cursor<'_>, call: Value, callee: Behaviour) -> Self {
        let mut this = Self::default();
        let args = c.args(call);
        let may_write = callee.contains(Behaviour::WRITES_ARGUMENTS);
        for &arg in args {
            let is_bound = match c.is_pointer(arg) {
                true if c.memory(arg) == Memory::Local => {
                    may_write && args.iter().filter(|&&other| c.root(other) == c.root(arg)).count() > 1
                }
                true => true,
                false => c.types.traits(c.ty(arg)).intersects(Traits::REFERENCE),
            };
            if is_bound {
                this.describe(c, arg);
                this.tokens.push(Token::Bind);
            } else {
                this.tokens.push(Token::Unchanged);
                this.args.push(arg);
            }
        }
        this
    }

    fn describe(&mut self, c: &Cursor<'_>, value: Value) {
        let (op, ty) = (c.op(value), c.ty(value));
        let is_reference = c.types.traits(ty).intersects(Traits::REFERENCE);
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
                c.args(value).iter().for_each(|&arg| self.describe(c, arg));
                Token::Apply { op, ty, operands: c.args(value).len() }
            }
            _ if let Some(bits) = c.bits(value) => Token::Constant(ty, bits),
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

/// Gives the copy of `template` that follows the recipes in `tokens`, or `template` itself if nothing changes.
/// `may_diverge` says that an index which is passed may differ between lanes.
fn instantiate(c: &mut Cursor<'_>, template: Function, tokens: &[Token], may_diverge: bool) -> Result<Function> {
    if tokens.iter().all(|&token| token == Token::Unchanged) {
        c.functions.push(template);
        return Ok(template);
    }
    c.check_growth()?;
    let template = c.module.functions[template].clone();
    let mut copies = FxHashMap::<Value, Value>::default();
    let mut parameters = SmallVec::<[Value; 4]>::new();
    let body = c.aside(|c| {
        let mut originals = template.parameters.iter().copied().peekable();
        let mut stack = Path::new();
        for &token in tokens {
            match token {
                Token::Unchanged => {
                    let original = originals.next().expect("a call has one argument for each parameter");
                    parameters.push(c.duplicate(original));
                    copies.insert(original, parameters[parameters.len() - 1]);
                }
                Token::Bind => copies.extend(originals.next().zip(stack.pop())),
                Token::Global(variable) => stack.push(variable),
                Token::Constant(ty, bits) => stack.push(c.splat_bits(ty, bits)),
                Token::Again(position) => stack.push(parameters[position]),
                Token::Passed(ty) => {
                    let name = originals.peek().map_or(Name::NONE, |&original| c[original].name);
                    let suffix = c.add_name(if ty.is_int() { "index" } else { "" });
                    let name = c.join_names(name, suffix);
                    let parameter = c.unplaced(Op::Parameter, ty, name);
                    c.module[parameter].flags.set(Flags::NON_UNIFORM, may_diverge);
                    parameters.push(parameter);
                    stack.push(parameter);
                }
                Token::Apply { op, ty, operands } => {
                    let args: Path = stack.drain(stack.len() - operands..).collect();
                    stack.push(c.emit(op, ty, &args));
                }
            }
        }
        c.copy_body(&template.body, &mut copies);
        Ok(())
    })?;
    Ok(c.add_function(FunctionDef { parameters, body, ..template }))
}
