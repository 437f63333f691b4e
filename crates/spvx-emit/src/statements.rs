//! Function bodies. The body is flat and so is this walk, so depth of nesting costs no stack.

use smallvec::SmallVec;
use spvx_ir::{Effects, Flags, Op, Traits, Type, Value};

use crate::expressions::arithmetic;
use crate::names::Scope;
use crate::schedule::Role;
use crate::{Dialect, Form, Precedence, Printer};

/// What to write at the end of a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    Brace,
    /// An `If` that has become the `else if` of the one around it.
    Nothing,
    Once,
    /// The continuing section starts at this position, and ends in the loop's condition.
    DoWhile(usize),
    Switch {
        has_case: bool,
    },
}

impl<D: Dialect> Printer<'_, D> {
    pub(crate) fn body(&mut self, body: &[Value]) {
        self.schedule.compute(&self.dialect, self.module, &self.program.calls, body);
        let mut open = SmallVec::<[Closing; 16]>::new();
        let mut initializer = None;
        let mut position = 0;
        while let Some(passed) = body[position..].iter().position(|&inst| self.is_statement(inst)) {
            position += passed;
            let inst = body[position];
            if self.is_too_long() {
                return;
            }
            self.declare_hoisted(position);
            self.origin = self.module[inst].offset;
            if self.debug.is_some() {
                self.line_directive(inst);
            }
            if self.is_plain_assignment(inst, position) {
                self.indent();
                self.assignment(self.module.arg(inst, 0), self.module.literals(inst), self.module.arg(inst, 1));
                self.put(";\n");
            } else if self.module.op(inst).has(Effects::CONTROL) {
                position = self.control(body, position, &mut open, initializer.take());
            } else if self.starts_for_loop(body, position) {
                initializer = Some(position);
            } else {
                self.indent();
                self.simple_statement(inst, position);
                self.put(";\n");
            }
            position += 1;
        }
    }

    #[cold]
    fn line_directive(&mut self, statement: Value) {
        let debug = self.debug.take();
        let only_divides = matches!(self.module.op(statement), Op::Else | Op::Case | Op::Continuing | Op::End);
        if let Some(location) = debug
            .as_ref()
            .and_then(|debug| debug.location(self.origin))
            .filter(|location| !only_divides && location.line > 0)
        {
            self.put("#line ");
            D::line_directive(self, location);
            self.put("\n");
        }
        self.debug = debug;
    }

    /// A file's name as a directive takes it. Whatever could end the string or the line is replaced.
    pub fn file_name(&mut self, name: &str) {
        let plain = |c: char| match c {
            '\\' => '/',
            _ if c.is_ascii_alphanumeric() || " ./_-+:".contains(c) => c,
            _ => '_',
        };
        self.put(" \"");
        name.chars().take(256).for_each(|c| self.out.push(plain(c) as u8));
        self.put("\"");
    }

    #[inline]
    fn is_statement(&self, inst: Value) -> bool {
        !matches!(self.schedule.plan(inst).role, Role::Dead | Role::Inline)
    }

    fn next_statement(&self, body: &[Value], after: usize) -> Option<usize> {
        (after + 1..body.len()).find(|&position| self.is_statement(body[position]))
    }

    /// The next statement, if it is an `op` and nothing has to be declared before it.
    fn directly_after(&self, body: &[Value], after: usize, op: Op) -> Option<usize> {
        let is_clear =
            |position: usize| self.schedule.declarations.last().is_none_or(|&(at, _)| at as usize > position);
        self.next_statement(body, after).filter(|&position| self.module.op(body[position]) == op && is_clear(position))
    }

    #[inline]
    fn declare_hoisted(&mut self, position: usize) {
        while let Some((_, value)) = self.schedule.declarations.pop_if(|&mut (at, _)| at as usize <= position) {
            self.declare_alone(value);
        }
    }

    #[inline(never)]
    fn declare_alone(&mut self, value: Value) {
        self.origin = self.module[value].offset;
        self.indent();
        let ty = self.declare(value);
        if D::ZEROES_VARIABLES && !self.module.types.traits(ty).contains(Traits::QUERY) {
            self.put(" = ");
            self.zero(ty);
        }
        self.put(";\n");
    }

    pub fn zero(&mut self, ty: Type) {
        if ty.is_scalar() {
            D::literal(self, ty.scalar(), 0, Precedence::Any)
        } else {
            D::filled(self, ty, None, Precedence::Any)
        }
    }

    /// Names a value or a variable, writes its declarator, and gives its type.
    #[inline]
    fn declare(&mut self, value: Value) -> Type {
        let inst = &self.module[value];
        let ty = if inst.op == Op::Local { self.module.pointee(value) } else { inst.ty };
        if inst.flags.contains(Flags::PRECISE) {
            D::use_precise(self);
            self.put("precise ");
        }
        let symbol = self.names.claim_internal(self.module.text(inst.name), Scope::Local);
        self.set_symbol(value, symbol);
        self.declarator_of(value, ty);
        ty
    }

    #[inline(always)]
    fn declares_variable(&self, store: Value, position: usize) -> bool {
        let plan = self.schedule.plan(self.module.arg(store, 0));
        plan.role == Role::Declared
            && plan.first as usize == position
            && self.module.op(self.module.arg(store, 0)) == Op::Local
    }

    #[inline(always)]
    fn is_plain_assignment(&self, inst: Value, position: usize) -> bool {
        match self.module.op(inst) {
            Op::Store => {
                !self.declares_variable(inst, position) && self.dialect.form(self.module, inst) == Form::Expression
            }
            op => op == Op::StoreLanes,
        }
    }

    /// Whether the statement declares a variable that only the stepped loop right after it uses.
    #[inline(never)]
    fn starts_for_loop(&self, body: &[Value], position: usize) -> bool {
        let store = body[position];
        if self.module.op(store) != Op::Store || !self.declares_variable(store, position) {
            return false;
        }
        let variable = self.module.arg(store, 0);
        self.next_statement(body, position).filter(|&next| self.module.op(body[next]) == Op::Loop).is_some_and(|next| {
            let plan = self.schedule.plan(body[next]);
            let continuing = &body[plan.first as usize..plan.last as usize];
            let steps = |&inst: &Value| self.module.op(inst) == Op::Store && self.module.arg(inst, 0) == variable;
            self.schedule.plan(variable).last <= plan.last
                && continuing.iter().any(steps)
                && continuing.last().is_some_and(|&last| self.module.op(last) != Op::While)
        })
    }

    /// A statement that could stand in a loop's header: no indentation and no semicolon.
    fn simple_statement(&mut self, inst: Value, position: usize) {
        let module = self.module;
        let (op, args) = (module.op(inst), module.args(inst));
        match (self.schedule.plan(inst).role, self.dialect.form(module, inst)) {
            (_, Form::Expression) if op == Op::Store && self.declares_variable(inst, position) => {
                self.declare(args[0]);
                self.put(" = ");
                self.expression(args[1], Precedence::Any);
            }
            _ if self.is_plain_assignment(inst, position) => self.assignment(args[0], module.literals(inst), args[1]),
            (Role::Statement, Form::Expression) => self.definition(inst, Precedence::Any),
            (Role::Statement, _) => D::operation(self, inst, None, Precedence::Any),
            (role, Form::Statement | Form::Assignment) => {
                if role == Role::Declared {
                    self.declare(inst);
                    self.next_line();
                }
                D::operation(self, inst, Some(self.symbol_of(inst)), Precedence::Any);
            }
            (Role::Hoisted, Form::Initializer) => {
                let copy = self.names.numbered();
                self.declarator(module.ty(inst), copy);
                self.put(" = ");
                self.definition(inst, Precedence::Any);
                self.next_line();
                self.expression(inst, Precedence::Any);
                self.put(" = ");
                self.symbol(copy);
            }
            (role, _) => {
                if role == Role::Declared {
                    self.declare(inst);
                } else {
                    self.expression(inst, Precedence::Any)
                }
                self.put(" = ");
                self.definition(inst, Precedence::Any);
            }
        }
    }

    /// Ends a statement, and starts another.
    pub fn next_line(&mut self) {
        self.put(";\n");
        self.indent();
    }

    fn assignment(&mut self, pointer: Value, lanes: &[u32], value: Value) {
        let module = self.module;
        self.expression(pointer, Precedence::Postfix);
        if !lanes.is_empty() {
            self.swizzle(lanes);
        }
        // Where signs convert implicitly, `i = int(uint(i) + 1u)` is `i += 1u`.
        let uncast = |value: Value| {
            let is_cast = module.op(value) == Op::Bitcast
                && module.ty(value).is_int()
                && module.ty(module.arg(value, 0)).is_int();
            if D::CONVERTS_SIGNS && is_cast && self.is_inlined(value) { module.arg(value, 0) } else { value }
        };
        let (stored, value) = (
            value,
            Some(uncast(value))
                .filter(|&inner| matches!(module.op(inner), Op::IAdd | Op::ISub | Op::IMul))
                .unwrap_or(value),
        );
        let old = |first: Value| if stored == value { first } else { uncast(first) };
        let compound = arithmetic(module.op(value))
            .filter(|_| self.is_inlined(value) && self.reads(old(module.arg(value, 0)), pointer, lanes));
        let Some((operator, _)) = compound else {
            self.put(" = ");
            return self.expression(stored, Precedence::Any);
        };
        let amount = self.unsplatted(module.arg(value, 1)).unwrap_or(module.arg(value, 1));
        match module.op(value) {
            Op::IAdd if stored == value && module.bits(amount) == Some(1) => self.put("++"),
            Op::ISub if stored == value && module.bits(amount) == Some(1) => self.put("--"),
            _ => {
                self.put(&operator[..operator.len() - 1]);
                self.put("= ");
                self.expression(amount, Precedence::Any);
            }
        }
    }

    /// Whether `value` is written as just these lanes of this place.
    #[inline]
    fn reads(&self, mut value: Value, pointer: Value, lanes: &[u32]) -> bool {
        let module = self.module;
        if !lanes.is_empty() {
            if !matches!(module.op(value), Op::Swizzle | Op::CompositeExtract)
                || module.literals(value) != lanes
                || !self.is_inlined(value)
            {
                return false;
            }
            value = module.arg(value, 0);
        }
        let loads =
            |value: Value| (module.op(value) == Op::Load && self.is_inlined(value)).then(|| module.arg(value, 0));
        let same_index = |a: Value, b: Value| loads(a).is_some() && loads(a) == loads(b);
        loads(value).is_some_and(|source| module.same_place(source, pointer, same_index))
    }

    /// Writes a marker or a jump, and gives the last position that it has dealt with.
    #[inline(never)]
    fn control(
        &mut self,
        body: &[Value],
        position: usize,
        open: &mut SmallVec<[Closing; 16]>,
        initializer: Option<usize>,
    ) -> usize {
        let (module, inst) = (self.module, body[position]);
        let (op, args) = (module.op(inst), module.args(inst));
        if let Some(attribute) = op.opens_construct().then(|| D::attribute(self, inst)).flatten() {
            self.indent();
            self.put(attribute);
            self.put("\n");
        }
        match op {
            Op::If | Op::Switch => {
                self.indent();
                self.call(if op == Op::If { "if " } else { "switch " }, args);
                self.open_brace();
                open.push(if op == Op::If { Closing::Brace } else { Closing::Switch { has_case: false } });
            }
            Op::Else => return self.begin_else(body, position, open),
            Op::Case => self.begin_case(inst, open.last_mut()),
            Op::Once => {
                self.indent();
                self.put("do");
                self.open_brace();
                open.push(Closing::Once);
            }
            Op::Loop => return self.begin_loop(body, position, open, initializer),
            // The header has the continuing section already, or the end of the loop will.
            Op::Continuing => {
                return (position..body.len())
                    .find(|&end| module.op(body[end]) == Op::End)
                    .map_or(position, |end| end - 1);
            }
            Op::End => self.end(body, position, open.pop().unwrap_or(Closing::Nothing)),
            Op::While => {
                self.indent();
                self.put("if (");
                self.negation(args[0]);
                self.put(")");
                self.open_brace();
                self.indent();
                self.put("break;\n");
                self.end(body, position, Closing::Brace);
            }
            _ => {
                self.indent();
                let jump = match op {
                    Op::Exit => "break;\n",
                    Op::Continue => "continue;\n",
                    Op::Kill => "discard;\n",
                    Op::ReturnValue => "return $0;\n",
                    _ => "return;\n",
                };
                self.template(jump, args);
            }
        }
        position
    }

    fn negation(&mut self, condition: Value) {
        let op = self.module.op(condition);
        let opposite = spvx_lower::opposite(op).and_then(crate::comparison);
        match opposite {
            _ if !self.is_inlined(condition) => self.prefix("!", condition, Precedence::Any),
            _ if op == Op::LogicalNot => self.expression(self.module.arg(condition, 0), Precedence::Any),
            Some(operator) => self.infix(condition, operator, Precedence::Comparison, Precedence::Any),
            None => self.prefix("!", condition, Precedence::Any),
        }
    }

    fn begin_else(&mut self, body: &[Value], position: usize, open: &mut SmallVec<[Closing; 16]>) -> usize {
        self.close_brace();
        let fills_arm = |&inner: &usize| {
            let after = self.next_statement(body, self.schedule.plan(body[inner]).last as usize);
            after.is_some_and(|after| self.module.op(body[after]) == Op::End)
                && D::attribute(self, body[inner]).is_none()
        };
        let chained = self.directly_after(body, position, Op::If).filter(fills_arm);
        match chained {
            Some(inner) => {
                self.template(" else if ($0)", self.module.args(body[inner]));
                open.push(Closing::Nothing);
            }
            None => self.put(" else"),
        }
        self.open_brace();
        chained.unwrap_or(position)
    }

    fn begin_case(&mut self, case: Value, switch: Option<&mut Closing>) {
        if let Some(Closing::Switch { has_case }) = switch
            && std::mem::replace(has_case, true)
        {
            self.end(&[], 0, Closing::Brace);
        }
        let labels = self.module.args(case).iter().map(Some).chain((self.module.literal(case, 0) != 0).then_some(None));
        for (index, label) in labels.enumerate() {
            self.put(if index == 0 { "" } else { "\n" });
            self.indent();
            match label {
                Some(&constant) => self.template("case $0:", &[constant]),
                None => self.put("default:"),
            }
        }
        self.open_brace();
    }

    /// The statements from `start` to `end`, with commas between.
    fn header_statements(&mut self, body: &[Value], start: usize, end: usize) {
        let positions: SmallVec<[usize; 4]> =
            (start + 1..end).filter(|&position| self.is_statement(body[position])).collect();
        self.list(positions, |p, position| match p.module.op(body[position]) {
            Op::While => p.expression(p.module.arg(body[position], 0), Precedence::Any),
            _ => p.simple_statement(body[position], position),
        });
    }

    fn begin_loop(
        &mut self,
        body: &[Value],
        position: usize,
        open: &mut SmallVec<[Closing; 16]>,
        initializer: Option<usize>,
    ) -> usize {
        let plan = *self.schedule.plan(body[position]);
        let (continuing, end) = (plan.first as usize, plan.last as usize);
        let has_step = continuing < end && self.next_statement(body, continuing) != Some(end);
        self.indent();
        if has_step && self.module.op(body[end - 1]) == Op::While {
            self.put("do");
            self.open_brace();
            open.push(Closing::DoWhile(continuing));
            return position;
        }
        let guard = self.directly_after(body, position, Op::While);
        let condition = guard.map(|guard| self.module.arg(body[guard], 0));
        if has_step {
            self.put("for (");
            initializer.inspect(|&store| self.simple_statement(body[store], store));
            self.template(if guard.is_some() { "; $0; " } else { ";; " }, condition.as_slice());
            self.header_statements(body, continuing, end);
            self.put(")");
        } else {
            self.template(if guard.is_some() { "while ($0)" } else { "while (true)" }, condition.as_slice());
        }
        self.open_brace();
        open.push(Closing::Brace);
        guard.unwrap_or(position)
    }

    fn end(&mut self, body: &[Value], position: usize, closing: Closing) {
        match closing {
            Closing::Nothing => return,
            Closing::Switch { has_case: true } => self.end(body, position, Closing::Brace),
            _ => {}
        }
        self.close_brace();
        match closing {
            Closing::Once => self.put(" while (false);"),
            Closing::DoWhile(continuing) => {
                self.put(" while (");
                self.header_statements(body, continuing, position);
                self.put(");");
            }
            _ => {}
        }
        self.put("\n");
    }
}
