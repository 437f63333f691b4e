//! Module scope: functions, variables, constants and structs. Only what has been referred to is written.

use spvx_ir::{Flags, Function, Member, Op, OrFault, Qualifiers, Sorting, Traits, Value};

use crate::names::Scope;
use crate::{Dialect, Precedence, Printer, Span, Symbol};

impl<D: Dialect> Printer<'_, D> {
    /// Names the functions that a library exports. It runs first, so that they keep their names.
    pub(crate) fn name_exports(&mut self) {
        let module = self.module;
        for &function in &self.program.entry.exports {
            self.function_names.resize(module.functions.len(), Symbol::default());
            self.function_names[function.as_u32() as usize] = self.claim_global(module.functions[function].name);
        }
    }

    /// Names the variables and functions. It runs before any local is named, so that they keep the names they ask for.
    pub(crate) fn name_globals(&mut self) {
        let (module, program) = (self.module, self.program);
        for &variable in &program.variables {
            let own = module.text(module[variable].name);
            let wish = if own.is_empty() && module.has(variable, Flags::TABLE) { "table" } else { own };
            let symbol = self.names.claim_internal(wish, Scope::Global);
            self.set_symbol(variable, symbol);
        }
        if module.ops.contains(Op::Call) {
            self.function_names.resize(module.functions.len(), Symbol::default());
            for &function in program.calls.order().iter().filter(|&&function| !program.is_entry(function)) {
                let name = &mut self.function_names[function.as_u32() as usize];
                if name.is_none() {
                    *name = self.names.claim_internal(module.text(module.functions[function].name), Scope::Global);
                }
            }
        }
    }

    pub(crate) fn functions(&mut self) {
        for &function in self.program.calls.order() {
            if self.program.is_entry(function) && !self.program.entry.exports.is_empty() {
                continue;
            }
            let def = &self.module.functions[function];
            (self.origin, self.returned, self.counters) = (def.offset, None, 0);
            self.names.begin_function();
            if self.program.is_entry(function) {
                D::begin_entry(self, function);
                self.body(&def.body);
                D::end_entry(self, function);
            } else {
                self.signature(function);
                self.open_brace();
                self.body(&def.body);
            }
            self.close_brace();
            self.put("\n\n");
        }
        self.names.begin_function();
    }

    fn signature(&mut self, function: Function) {
        let (module, def) = (self.module, &self.module.functions[function]);
        self.precision(def.result, false);
        self.type_name(def.result);
        self.put(" ");
        self.symbol(self.function_names[function.as_u32() as usize]);
        self.put("(");
        self.list(&def.parameters, |p, &parameter| {
            if module.has(parameter, Flags::COPY_OUT)
                && (D::COPIES_QUERIES || !module.types.traits(module.ty(parameter)).contains(Traits::QUERY))
            {
                p.put(if module.has(parameter, Flags::COPY_IN) { "inout " } else { "out " });
            }
            let symbol = p.names.claim_internal(module.text(module[parameter].name), Scope::Local);
            p.set_symbol(parameter, symbol);
            p.declarator_of(parameter, module.types.pointee(module.ty(parameter)).unwrap_or(module.ty(parameter)));
        });
        self.put(")");
    }

    pub(crate) fn variables(&mut self) {
        let module = self.module;
        for global in self.program.variables.iter().filter_map(|&variable| module.global(variable)) {
            let binding = *self.binding(global.value);
            if !binding.is_referenced {
                continue;
            }
            self.origin = module[global.value].offset;
            if module.has(global.value, Flags::TABLE) {
                self.put(D::CONSTANT)
            } else {
                D::storage(self, global)
            }
            self.declarator_of(global.value, global.ty);
            if let Some(initializer) = global.initializer {
                self.put(" = ");
                self.definition(initializer, Precedence::Any);
            }
            self.put(";\n");
        }
    }

    fn constant(&mut self, value: Value) {
        self.origin = self.module[value].offset;
        self.put(D::CONSTANT);
        self.declarator_of(value, self.module.ty(value));
        self.put(" = ");
    }

    /// Declares the constant structs and arrays. They get names because HLSL can write them only in a declaration.
    pub(crate) fn constants(&mut self) {
        for value in std::mem::take(&mut self.named_constants) {
            self.constant(value);
            self.definition(value, Precedence::Any);
            self.put(";\n");
        }
    }

    pub(crate) fn structs(&mut self) {
        for index in 0..self.declared_structs.len() {
            let ty = self.declared_structs[index];
            let names = self.struct_names(ty);
            self.origin = self.module.types.struct_def(ty).map_or(self.origin, |def| def.offset);
            self.put("struct ");
            self.symbol(names.name);
            self.open_brace();
            let members = self.module.types.members(ty);
            for (position, member) in members.iter().enumerate() {
                self.indent();
                self.member(member, self.members[names.first_member + position]);
                self.put(";\n");
            }
            self.put_if(members.is_empty(), "    int empty;\n");
            self.close_brace();
            self.put(";\n\n");
        }
    }

    /// Like `open_brace`, with the brace on a line of its own.
    pub fn open_brace_below(&mut self) {
        self.put("\n{\n");
        self.depth += 1;
    }

    /// Writes the declarator of a member, with its qualifiers.
    pub fn member(&mut self, member: &Member, name: Symbol) {
        self.put(self.dialect.member_qualifiers(self.module, member));
        self.precision(member.ty, member.attributes.has(Qualifiers::RELAXED_PRECISION));
        self.declarator(member.ty, name);
    }

    /// Declares a plain uniform for each member of a block. `place` writes what follows the member of that index.
    pub fn loose_members(&mut self, block: &spvx_ir::Global, place: impl Fn(&mut Self, u32)) {
        for (index, member) in self.module.types.members(block.ty).iter().enumerate() {
            let name = self.block_member(block.value, index);
            self.put("uniform ");
            self.member(member, name);
            place(self, index as u32);
            self.put(";\n");
        }
    }

    /// Declares the specialisation constants that are used. Gives the section, and each id with its name. They are
    /// visited last to first, since writing one may use an earlier one.
    pub(crate) fn specialization_constants(&mut self) -> (Span, Vec<(u32, Span)>) {
        let module = self.module;
        let (mut lines, mut named) = (Vec::new(), Vec::new());
        for &value in module
            .specialized
            .iter()
            .rev()
            .filter(|&&value| module.ty(value).is_numeric() || module.op(value) == Op::Unknown)
        {
            let binding = *self.binding(value);
            if !binding.is_referenced || binding.is_built_in {
                continue;
            }
            lines.push(self.section(|p| {
                if module.op(value) == Op::SpecConstant {
                    named.push((module.literal(value, 2), binding.symbol.span()));
                    p.specialization_constant(value);
                } else {
                    p.constant(value);
                    p.definition(value, Precedence::Any);
                }
                p.put(";\n");
            }));
        }
        named.order_by(|&(id, _)| id);
        named.dedup_by_key(|&mut (id, _)| id);
        let section = self.section(|p| lines.into_iter().rev().for_each(|line| p.out.repeat(line)));
        if module.traits.contains(Traits::UNKNOWN) || module.ops.contains(Op::Unknown) {
            self.refuse_unknown_constants();
        }
        (section, named)
    }

    fn refuse_unknown_constants(&mut self) {
        let module = self.module;
        if let Some(value) =
            module.values().find(|&value| module.op(value) == Op::Unknown && !self.symbol_of(value).is_none())
        {
            self.origin = module[value].offset;
            self.refuse("spvx cannot translate this instruction", None);
        }
    }

    fn specialization_constant(&mut self, value: Value) {
        let (module, ty) = (self.module, self.module.ty(value));
        let bits = module.default_bits(value).or_fault(module);
        let default = |p: &mut Self| D::literal(p, ty.scalar(), bits, Precedence::Any);
        // The macro for a 64-bit integer that is held as two words lists both. With only one, `uvec3` does not compile.
        if ty.is_vector() {
            let words = [bits & 0xFFFF_FFFF, bits >> 32];
            self.define_macro(value, |p| p.list(words, |p, word| D::literal(p, ty.scalar(), word, Precedence::Any)));
            self.constant(value);
            self.base_type(ty.with_lanes(3));
            self.put("(");
            self.macro_name(value);
            return self.put(", 0u).xy");
        }
        if !self.dialect.has_constant_ids() {
            self.define_macro(value, default);
            self.constant(value);
            self.base_type(ty);
            self.put("(");
            self.macro_name(value);
            return self.put(")");
        }
        // Only one declaration may carry an id, so further constants with that id copy the first.
        let first = self.twins(value).iter().copied().find(|&twin| !self.binding_of(twin).is_built_in).unwrap_or(value);
        if first == value {
            D::constant_id(self, module.literal(value, 2));
        }
        self.constant(value);
        if first == value {
            return default(self);
        }
        if module.default_bits(first) != module.default_bits(value)
            || (module.ty(first) != ty && !(ty.is_int() && module.ty(first).is_int()))
        {
            self.refuse("the target cannot give one id to constants of different types or defaults", None);
        }
        self.base_type(ty);
        self.arguments(&[first]);
    }

    /// The specialisation constants that have the same id as `constant`, itself included.
    fn twins(&self, constant: Value) -> &[Value] {
        &self.constants_by_id[&self.module.literal(constant, 2)]
    }

    /// Writes the name of the macro that holds the value of a specialisation constant.
    pub fn macro_name(&mut self, constant: Value) {
        self.host_macro(constant);
        if let twins @ [_, _, ..] = self.twins(constant) {
            let ordinal = twins.partition_point(|&twin| twin < constant);
            self.put("_");
            self.number(ordinal);
        }
    }

    fn host_macro(&mut self, constant: Value) {
        self.put(self.options.macro_prefix());
        self.number(self.module.literal(constant, 2));
    }

    /// Gives the macro its default, unless the host has defined it. Constants that share an id keep their own defaults.
    fn define_macro(&mut self, constant: Value, default: impl FnOnce(&mut Self)) {
        self.put("#ifndef ");
        self.host_macro(constant);
        self.put("\n#define ");
        self.macro_name(constant);
        self.put(" ");
        default(self);
        if self.twins(constant).len() > 1 {
            self.put("\n#else\n#define ");
            self.macro_name(constant);
            self.put(" ");
            self.host_macro(constant);
        }
        self.put("\n#endif\n");
    }

    /// Makes sure that a specialisation constant or a variable is declared, although no expression names it.
    pub fn keep(&mut self, constant: Value) {
        let start = self.out.len();
        self.expression(constant, Precedence::Any);
        self.out.truncate(start);
    }

    /// Lets an expression of the language stand for a specialisation constant, which is then not declared.
    pub fn build_in(&mut self, constant: Value, expression: &str) {
        let symbol = self.verbatim(expression, Symbol::default());
        *self.binding(constant) = crate::printer::Binding { symbol, is_referenced: true, is_built_in: true };
    }
}
