//! Expressions that both languages write alike, with no more parentheses than a reader needs.

use spvx_ir::{Flags, Op, OrFault, Scalar, Type, Value};

use crate::names::Scope;
use crate::schedule::Role;
use crate::wishes::constant_wish;
use crate::{Dialect, Printer, Symbol};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// An argument, or the right side of an assignment.
    Any,
    Conditional,
    Logic,
    /// Shifts and operations on bits. Few readers know how they rank, so they do not mix without parentheses.
    Bits,
    Comparison,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// An operator that works on scalars and vectors, and that has a compound assignment.
#[inline]
pub(crate) fn arithmetic(op: Op) -> Option<(&'static str, Precedence)> {
    Some(match op {
        Op::FAdd | Op::IAdd => (" + ", Precedence::Sum),
        Op::FSub | Op::ISub => (" - ", Precedence::Sum),
        Op::FMul | Op::IMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => (" * ", Precedence::Product),
        Op::FDiv | Op::SDiv | Op::UDiv => (" / ", Precedence::Product),
        Op::UMod | Op::SRem | Op::SMod => (" % ", Precedence::Product),
        Op::BitwiseAnd => (" & ", Precedence::Bits),
        Op::BitwiseOr => (" | ", Precedence::Bits),
        Op::BitwiseXor => (" ^ ", Precedence::Bits),
        Op::ShiftLeftLogical => (" << ", Precedence::Bits),
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => (" >> ", Precedence::Bits),
        _ => return None,
    })
}

pub fn comparison(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => " == ",
        Op::INotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => " != ",
        Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => " < ",
        Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => " <= ",
        Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => " > ",
        Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => " >= ",
        _ => return None,
    })
}

/// A built-in function that has one name and one meaning in both languages.
pub fn shared_function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::FAbs | Op::SAbs => "abs",
        Op::FMin | Op::SMin | Op::UMin => "min",
        Op::FMax | Op::SMax | Op::UMax => "max",
        Op::FClamp | Op::SClamp | Op::UClamp => "clamp",
        Op::Round => "round",
        Op::Trunc => "trunc",
        Op::Floor => "floor",
        Op::Ceil => "ceil",
        Op::Radians => "radians",
        Op::Degrees => "degrees",
        Op::Sin => "sin",
        Op::Cos => "cos",
        Op::Tan => "tan",
        Op::Asin => "asin",
        Op::Acos => "acos",
        Op::Atan => "atan",
        Op::Sinh => "sinh",
        Op::Cosh => "cosh",
        Op::Tanh => "tanh",
        Op::Pow => "pow",
        Op::Exp => "exp",
        Op::Log => "log",
        Op::Exp2 => "exp2",
        Op::Log2 => "log2",
        Op::Sqrt => "sqrt",
        Op::Modf => "modf",
        Op::Step => "step",
        Op::SmoothStep => "smoothstep",
        Op::Length => "length",
        Op::Distance => "distance",
        Op::Dot => "dot",
        Op::Cross => "cross",
        Op::Normalize => "normalize",
        Op::Reflect => "reflect",
        Op::Refract => "refract",
        Op::Transpose => "transpose",
        Op::Determinant => "determinant",
        Op::IsNan => "isnan",
        Op::IsInf => "isinf",
        Op::Any => "any",
        Op::All => "all",
        Op::Fwidth => "fwidth",
        _ => return None,
    })
}

impl<D: Dialect> Printer<'_, D> {
    #[inline]
    pub fn parenthesized(&mut self, own: Precedence, outer: Precedence, write: impl FnOnce(&mut Self)) {
        if own < outer {
            self.out.push(b'(');
        }
        write(self);
        if own < outer {
            self.out.push(b')');
        }
    }

    /// Writes an operand, by its name if it has one. `outer` is the loosest precedence that may stand here.
    #[inline(never)]
    pub fn expression(&mut self, mut value: Value, outer: Precedence) {
        let module = self.module;
        loop {
            let binding = self.binding(value);
            if !binding.symbol.is_none() {
                binding.is_referenced = true;
                let symbol = binding.symbol;
                return self.symbol(symbol);
            }
            match module.op(value) {
                // A load is written as its pointer, which needs no parentheses.
                Op::Load if !module.ops.contains(Op::Words) || module.op(module.arg(value, 0)) != Op::Words => {
                    value = module.arg(value, 0);
                }
                Op::Constant => return self.constant_scalar(value, outer),
                op if op == Op::ConstantComposite || module.has(value, Flags::SPECIALIZED) => {
                    return self.unnamed_constant(value, outer);
                }
                _ => return self.definition(value, outer),
            }
        }
    }

    /// Writes a scalar constant. Finding a float's digits is slow, so they are kept as its symbol for later uses.
    #[inline(never)]
    fn constant_scalar(&mut self, value: Value, outer: Precedence) {
        let (scalar, start) = (self.module.ty(value).scalar(), self.out.len());
        D::literal(self, scalar, self.module.bits(value).or_fault(self.module), outer);
        if scalar == Scalar::F32 && self.out.as_bytes().get(start).is_some_and(u8::is_ascii_digit) {
            let symbol = self.names.verbatim(self.out.get(start..self.out.len()), Symbol::default());
            self.set_symbol(value, symbol);
        }
    }

    #[inline(never)]
    fn unnamed_constant(&mut self, value: Value, outer: Precedence) {
        let inst = &self.module[value];

        let is_cast = matches!(inst.op, Op::Bitcast | Op::CompositeExtract | Op::Splat);
        // glslang does not take an aggregate of specialisation constants as a constant, so it is written at each use.
        let is_spelled_out =
            inst.flags.contains(Flags::SPECIALIZED) && !inst.ty.is_numeric() && self.dialect.has_constant_ids();
        if !is_spelled_out
            && (self.module.types.is_aggregate(inst.ty) || (inst.flags.contains(Flags::SPECIALIZED) && !is_cast))
        {
            let symbol = self.names.claim(Symbol::default(), &constant_wish(self.module, value), Scope::Type);
            self.set_symbol(value, symbol);
            self.named_constants.extend(self.module.types.is_aggregate(inst.ty).then_some(value));
            return self.expression(value, outer);
        }
        self.definition(value, outer);
    }

    /// Whether `value` is written out where it is used.
    #[inline]
    pub fn is_inlined(&self, value: Value) -> bool {
        self.schedule.plan(value).role == Role::Inline
    }

    /// Writes how `value` is computed.
    #[inline(never)]
    pub(crate) fn definition(&mut self, value: Value, outer: Precedence) {
        let module = self.module;
        let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
        let (origin, own_origin) = (self.origin, module[value].offset);
        if self.is_too_long() {
            return;
        }
        if !op.is_constant() {
            self.origin = own_origin;
        }
        match op {
            Op::Load if module.op(args[0]) != Op::Words => self.expression(args[0], Precedence::Postfix),
            Op::AccessChain => self.access_chain(args),
            Op::Pin | Op::AtUse | Op::CopyObject | Op::CopyLogical => self.expression(args[0], outer),
            Op::Bitcast if !self.dialect.has_unsigned() && ty.is_int() && module.ty(args[0]).is_int() => {
                self.expression(args[0], outer)
            }
            Op::Constant => D::literal(self, ty.scalar(), module.bits(value).or_fault(self.module), outer),
            Op::Null | Op::Undef if ty.is_scalar() => D::literal(self, ty.scalar(), 0, outer),
            Op::Null | Op::Undef => D::filled(self, ty, None, outer),
            Op::Splat => D::filled(self, ty, Some(args[0]), outer),
            Op::ConstantComposite if self.unsplatted(value).is_some() => {
                D::filled(self, ty, Some(args[0]), outer);
            }
            Op::ConstantComposite | Op::CompositeConstruct if !ty.is_numeric() => self.aggregate(value),
            Op::Bitcast if !(ty.is_int() && module.ty(args[0]).is_int()) => D::operation(self, value, None, outer),
            Op::ConstantComposite
            | Op::CompositeConstruct
            | Op::Bitcast
            | Op::BoolToNumber
            | Op::ConvertFToS
            | Op::ConvertFToU
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::SConvert
            | Op::UConvert
            | Op::FConvert => {
                self.base_type(ty);
                self.arguments(args);
            }
            Op::CompositeExtract if !module.ty(args[0]).is_vector() => {
                self.expression(args[0], Precedence::Postfix);
                module.literals(value).iter().fold(module.ty(args[0]), |ty, &index| self.part(ty, index));
            }
            Op::Swizzle | Op::CompositeExtract => {
                self.expression(args[0], Precedence::Postfix);
                self.swizzle(module.literals(value));
            }
            Op::VectorExtractDynamic => self.template("#0[$1]", args),
            Op::Call => {
                self.symbol(self.function_names[module.callee(value).as_u32() as usize]);
                self.arguments(args);
            }
            Op::FNegate | Op::SNegate => self.prefix("-", args[0], outer),
            Op::Not => self.prefix("~", args[0], outer),
            Op::LogicalNot if ty.is_scalar() => self.prefix("!", args[0], outer),
            Op::LogicalAnd | Op::LogicalOr | Op::AndThen | Op::OrElse if ty.is_scalar() => self.logic(value, outer),
            Op::Select if module.ty(args[0]).is_scalar() => self.conditional(args, outer),
            _ if let Some((operator, own)) = arithmetic(op) => self.infix(value, operator, own, outer),
            _ if let Some(operator) = comparison(op).filter(|_| ty.is_scalar()) => {
                self.infix(value, operator, Precedence::Comparison, outer)
            }
            Op::Unknown | Op::Local => self.refuse("spvx cannot write this as a constant expression", None),
            _ => D::operation(self, value, None, outer),
        }
        self.origin = origin;
    }

    /// Writes a struct or an array. Constant structs and arrays inside it are spelled out too, and not named.
    #[inline(never)]
    fn aggregate(&mut self, value: Value) {
        let module = self.module;
        if module.is_unplaced(value) && !self.can_spell_out(module.ty(value)) {
            return;
        }
        D::aggregate(self, module.ty(value), |p| {
            p.list(module.args(value), |p, &part| {
                let is_nested = module.is_unplaced(part)
                    && module.types.is_aggregate(module.ty(part))
                    && module.op(part) != Op::Parameter;
                if is_nested { p.definition(part, Precedence::Any) } else { p.expression(part, Precedence::Any) }
            });
            // An empty struct is declared with a dummy member, which needs a value.
            p.put_if(module.args(value).is_empty(), "0");
        });
    }

    /// Writes an access chain, given its base and then its indices.
    #[inline(never)]
    pub fn access_chain(&mut self, args: &[Value]) {
        let module = self.module;
        let (base, mut indices) = (args[0], &args[1..]);
        let mut ty = module.pointee(base);
        let is_global = module.op(base) == Op::Global;
        if self.uniform_uses.is_wanted && is_global {
            self.note_access(args);
        }
        if is_global
            && !ty.is_numeric()
            && let Some(&first) = self.flattened.get(&base)
        {
            let member = module.index(indices[0]).or_fault(self.module);
            self.symbol(self.members[first + member as usize]);
            (ty, indices) = (module.types.members(ty)[member as usize].ty, &indices[1..]);
        } else if is_global && let Some(elements) = self.elements.get(&base) {
            let element = module.index(indices[0]).and_then(|index| elements.get(index as usize).copied());
            self.symbol(element.or_fault(self.module));
            (ty, indices) = (module.types.innermost(ty), &indices[1..]);
        } else if is_global && (module.is_indexed_by_address(base) || self.called.contains(&base)) {
            self.template("$0($1)", args);
            (ty, indices) = (module.types.innermost(ty), &indices[1..]);
        } else if is_global && let Some(&member) = self.suffixes.get(&base) {
            self.template("$0[", args);
            self.index(indices[0]);
            self.put("].");
            self.symbol(member);
            (ty, indices) = (module.types.part(ty, 0).unwrap_or(ty), &indices[1..]);
        } else {
            self.expression(base, Precedence::Postfix);
        }
        for (position, &index) in indices.iter().enumerate() {
            if let Some(index) = module.index(index) {
                ty = self.part(ty, index);
                continue;
            }
            let picks_resource =
                || module.global(base).is_some_and(|global| global.ty == ty && module.resource_kind(global).is_some());
            self.out.push(b'[');
            if position == 0 && module.has(index, Flags::NON_UNIFORM) && picks_resource() {
                self.resource_index(index);
            } else {
                self.expression(index, Precedence::Any);
            }
            self.out.push(b']');
            ty = module.types.part(ty, 0).or_fault(self.module);
        }
    }

    fn resource_index(&mut self, index: Value) {
        match self.module.has(index, Flags::NON_UNIFORM).then(|| D::non_uniform(self)).flatten() {
            Some(mark) => self.call(mark, &[index]),
            None => self.expression(index, Precedence::Any),
        }
    }

    /// Writes a member of the block that `pointer` points at.
    pub fn block_part(&mut self, pointer: Value, member: u32) {
        match self.flattened.get(&pointer) {
            Some(&first) => self.symbol(self.members[first + member as usize]),
            None => {
                self.expression(pointer, Precedence::Postfix);
                self.part(self.module.pointee(pointer), member);
            }
        }
    }

    /// Selects a constant part of a value of type `ty`, and gives the part's type.
    #[inline(always)]
    fn part(&mut self, ty: Type, index: u32) -> Type {
        if ty.is_vector() {
            self.swizzle(&[index]);
            return ty.component();
        }
        if let Some(member) = self.module.types.members(ty).get(index as usize) {
            let first = self.struct_names(ty).first_member;
            self.out.push(b'.');
            self.symbol(self.members[first + index as usize]);
            return member.ty;
        }
        self.out.push(b'[');
        self.number(index);
        self.out.push(b']');
        self.module.types.part(ty, index).or_fault(self.module)
    }

    #[inline]
    pub(crate) fn swizzle(&mut self, lanes: &[u32]) {
        let mut text = [b'.'; 8];
        text[1..].iter_mut().zip(lanes).for_each(|(letter, &lane)| *letter = b"xyzw"[lane as usize & 3]);
        self.out.push_cut(&text, 1 + lanes.len());
    }

    pub fn prefix(&mut self, operator: &str, operand: Value, outer: Precedence) {
        self.parenthesized(Precedence::Prefix, outer, |p| {
            p.put(operator);
            p.expression(operand, Precedence::Postfix);
        });
    }

    /// Writes a binary operation. Parentheses keep every grouping of the IR, since float arithmetic is not associative.
    pub fn infix(&mut self, value: Value, operator: &str, own: Precedence, outer: Precedence) {
        let (op, left, right) = (self.module.op(value), self.module.arg(value, 0), self.module.arg(value, 1));
        let is_run = || {
            spelled(self.module.op(left)) == spelled(op)
                && matches!(
                    spelled(op),
                    Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::LogicalAnd | Op::LogicalOr
                )
        };
        let (before, after) = match own {
            Precedence::Product => (own, Precedence::Prefix),
            Precedence::Sum => (own, Precedence::Product),
            Precedence::Comparison => (Precedence::Sum, Precedence::Sum),
            Precedence::Logic => (if is_run() { own } else { Precedence::Comparison }, Precedence::Comparison),
            _ => (if is_run() { own } else { Precedence::Prefix }, Precedence::Prefix),
        };
        let is_componentwise = self.module.ty(right).is_vector() && arithmetic(op).is_some();
        let (left, right) = match () {
            _ if !is_componentwise => (left, right),
            _ if let Some(scalar) = self.unsplatted(right) => (left, scalar),
            _ => (self.unsplatted(left).filter(|_| own != Precedence::Bits).unwrap_or(left), right),
        };
        self.parenthesized(own, outer, |p| {
            if own == Precedence::Bits {
                p.typed(left, before)
            } else {
                p.expression(left, before)
            }
            match operator.as_bytes() {
                &[_, sign, _] => p.out.push_ascii([b' ', sign, b' ']),
                _ => p.put(operator),
            }
            p.expression(right, after);
        });
    }

    /// The scalar that fills every lane of `value`, if there is one. Both languages' arithmetic takes it for the
    /// vector.
    #[inline(always)]
    pub(crate) fn unsplatted(&self, value: Value) -> Option<Value> {
        let is_splat = match self.module.op(value) {
            Op::Splat => self.is_inlined(value),
            Op::ConstantComposite => self.has_equal_lanes(value),
            _ => false,
        };
        is_splat.then(|| self.module.arg(value, 0))
    }

    #[inline(never)]
    fn has_equal_lanes(&self, constant: Value) -> bool {
        let (module, lanes) = (self.module, self.module.args(constant));
        let equals_first = |&lane: &Value| lane == lanes[0] || module.bits(lane) == module.bits(lanes[0]);
        module.ty(constant).is_vector() && lanes.iter().all(equals_first)
    }

    pub fn logic(&mut self, value: Value, outer: Precedence) {
        self.infix(
            value,
            if spelled(self.module.op(value)) == Op::LogicalAnd { " && " } else { " || " },
            Precedence::Logic,
            outer,
        );
    }

    #[inline(never)]
    pub fn conditional(&mut self, args: &[Value], outer: Precedence) {
        self.parenthesized(Precedence::Conditional, outer, |p| {
            p.expression(args[0], Precedence::Logic);
            p.put(" ? ");
            if p.module.op(args[2]).is_constant() {
                p.typed(args[1], Precedence::Logic)
            } else {
                p.expression(args[1], Precedence::Logic)
            }
            p.put(" : ");
            p.expression(args[2], Precedence::Conditional);
        });
    }

    /// Writes an index or an offset. A constant one needs no suffix.
    pub fn index(&mut self, value: Value) {
        match self.module.index(value).filter(|&number| number < 1 << 31) {
            Some(number) => self.number(number),
            None => self.expression(value, Precedence::Any),
        }
    }

    /// Writes an operand that has to have a type of its own, with a cast if it is an untyped literal.
    pub fn typed(&mut self, value: Value, outer: Precedence) {
        if D::UNTYPED_LITERALS && self.module.ty(value) == Type::of(Scalar::I32) && self.module.op(value).is_constant()
        {
            return self.call("int", &[value]);
        }
        self.expression(value, outer);
    }

    #[inline]
    pub fn arguments(&mut self, args: &[Value]) {
        self.out.push(b'(');
        self.list(args, |p, &arg| p.expression(arg, Precedence::Any));
        self.out.push(b')');
    }

    #[inline]
    pub fn call(&mut self, function: &str, args: &[Value]) {
        self.put(function);
        self.arguments(args);
    }

    /// Writes `text`, in which `$0` to `$f` stand for `args`. `#0` to `#f` do too, with any parentheses that they need
    /// before a `.` or a `[`.
    pub fn template(&mut self, mut text: &str, args: &[Value]) {
        while let Some(at) = text.bytes().position(|byte| byte == b'$' || byte == b'#') {
            let (marker, index) =
                (text.as_bytes()[at], char::from(text.as_bytes()[at + 1]).to_digit(16).unwrap_or(0) as usize);
            self.put(&text[..at]);
            self.expression(args[index], if marker == b'$' { Precedence::Any } else { Precedence::Postfix });
            text = &text[at + 2..];
        }
        self.put(text);
    }
}

/// The operation whose operator `op` is written with.
fn spelled(op: Op) -> Op {
    match op {
        Op::AndThen => Op::LogicalAnd,
        Op::OrElse => Op::LogicalOr,
        other => other,
    }
}
