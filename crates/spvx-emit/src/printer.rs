//! The output buffer, and the names that have been written into it.

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{DebugInfo, Error, Module, Name, Op, Result, Type, Value};
use spvx_lower::interface::{Obstacles, Program, Remark, RemarkKind, add_refusal};
use spvx_lower::target::Options;

use crate::names::{NameTable, Namer, Scope};
use crate::schedule::Schedule;
use crate::structs::StructNames;
use crate::text::Text;
use crate::uniforms::UniformUses;
use crate::{Dialect, Port, Span, Symbol};

/// The most indentation that a line gets, so that the size of the text stays linear in that of the module.
const INDENTATION: &str = "                                                                                ";

#[derive(Clone, Copy, Default)]
pub(crate) struct Binding {
    pub symbol: Symbol,
    pub is_referenced: bool,
    pub is_built_in: bool,
}

/// The memory that printing needs, which can be kept from one module to the next.
#[derive(Default)]
pub struct Buffers {
    pub(crate) out: Text,
    bindings: Vec<Binding>,
    schedule: Schedule,
    names: NameTable,
    /// All that stood in the way of the last program that was refused.
    pub obstacles: Obstacles,
}

pub struct Printer<'m, D> {
    pub module: &'m Module,
    pub program: &'m Program,
    pub options: &'m Options,
    pub dialect: D,
    /// The word offset of the instruction in hand.
    pub origin: u32,
    /// The name that a host binds each of the program's resources by.
    pub resource_names: Vec<Symbol>,
    /// The variable that every `return` of the function in hand gives back, if the dialect has declared one.
    pub returned: Option<&'static str>,
    /// How many unnamed counters the function in hand has had.
    pub(crate) counters: usize,
    pub(crate) out: Text,
    pub(crate) depth: usize,
    pub(crate) names: Namer,
    pub(crate) schedule: Schedule,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) function_names: smallvec::SmallVec<[Symbol; 4]>,
    pub(crate) structs: FxHashMap<Type, StructNames>,
    /// The structs that are used as types, each after the structs that it contains.
    pub(crate) declared_structs: Vec<Type>,
    pub(crate) members: Vec<Symbol>,
    /// The blocks whose members are global names, each with the index in `members` of its first member's name.
    pub(crate) flattened: FxHashMap<Value, usize>,
    /// What follows the first index of a variable, as `.gl_Position` does in `gl_in[i].gl_Position`.
    pub(crate) suffixes: FxHashMap<Value, Symbol>,
    /// The arrays of resources that are declared as functions of the index.
    pub called: FxHashSet<Value>,
    /// The name of each element, for the arrays of resources that are declared one element at a time.
    pub elements: FxHashMap<Value, Vec<Symbol>>,
    pub(crate) ports: Vec<Port>,
    pub(crate) uniform_uses: UniformUses,
    pub optional_features: Vec<&'static str>,
    /// The module's source lines. They are read only if `#line` directives are wanted.
    pub(crate) debug: Option<DebugInfo>,
    pub(crate) named_constants: Vec<Value>,
    pub(crate) constants_by_id: FxHashMap<u32, smallvec::SmallVec<[Value; 2]>>,
    pub(crate) approximations: Vec<Remark>,
    /// The length of the text at which its room and its limit are next looked at.
    next_check: usize,
    refusals: Vec<Error>,
}

impl<'m, D: Dialect> Printer<'m, D> {
    pub(crate) fn new(
        module: &'m Module,
        program: &'m Program,
        options: &'m Options,
        dialect: D,
        buffers: &mut Buffers,
    ) -> Self {
        buffers.out.reset(module.binary.words().len() * 3 + 1024);
        buffers.bindings.clear();
        buffers.bindings.resize(module.value_count(), Binding::default());
        let mut constants_by_id = FxHashMap::<u32, smallvec::SmallVec<_>>::default();
        for &constant in module.specialized.iter().filter(|&&value| module.op(value) == Op::SpecConstant) {
            constants_by_id.entry(module.literal(constant, 2)).or_default().push(constant);
        }
        Self {
            module,
            program,
            options,
            dialect,
            origin: program.entry.offset,
            out: std::mem::take(&mut buffers.out),
            resource_names: Vec::new(),
            returned: None,
            counters: 0,
            depth: 0,
            names: Namer::new(
                D::vocabulary(),
                module.texts_starting_with("_"),
                module.name_count(),
                options.compact,
                std::mem::take(&mut buffers.names),
            ),
            schedule: std::mem::take(&mut buffers.schedule).reset(module),
            bindings: std::mem::take(&mut buffers.bindings),
            function_names: Default::default(),
            structs: FxHashMap::default(),
            declared_structs: Vec::new(),
            members: Vec::new(),
            flattened: FxHashMap::default(),
            suffixes: FxHashMap::default(),
            called: FxHashSet::default(),
            elements: FxHashMap::default(),
            ports: Vec::with_capacity(program.ports.len()),
            uniform_uses: UniformUses::new(program),
            optional_features: Vec::new(),
            debug: options.line_directives.then(|| DebugInfo::read(&module.binary)),
            named_constants: Vec::new(),
            constants_by_id,
            next_check: module.binary.max_source_size().min(spvx_ir::LARGE_BUFFER),
            approximations: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// Hands the memory back to `buffers`, with the source in it. Gives the text of the names, or the first error.
    pub(crate) fn finish(&mut self, buffers: &mut Buffers) -> Result<String> {
        std::mem::swap(&mut buffers.out, &mut self.out);
        // The tables for a large source are freed before it is put together.
        if buffers.out.len() < spvx_ir::LARGE_BUFFER {
            std::mem::swap(&mut buffers.bindings, &mut self.bindings);
            std::mem::swap(&mut buffers.schedule, &mut self.schedule);
            buffers.names = self.names.take_table();
        }
        match self.program.refusals.first().or(self.refusals.first()) {
            None => Ok(std::mem::take(&mut self.names.text)),
            Some(first) => {
                buffers.obstacles = self.obstacles();
                Err(first.clone())
            }
        }
    }

    #[cold]
    fn obstacles(&self) -> Obstacles {
        Obstacles {
            refusals: [&self.program.refusals[..], &self.refusals].concat(),
            remarks: [&self.program.remarks[..], &self.approximations].concat(),
        }
    }

    pub(crate) fn section(&mut self, write: impl FnOnce(&mut Self)) -> Span {
        let start = self.out.len();
        write(self);
        start..self.out.len()
    }

    /// Fails the translation, for the instruction in hand. Printing goes on, to find the other obstacles.
    #[cold]
    pub fn refuse(&mut self, message: impl Into<String>, help: Option<String>) {
        let error = Error::unsupported(self.origin, message);
        self.fail(help.into_iter().fold(error, Error::with_help));
    }

    /// Records that what is being written is an approximation, once for each code.
    #[cold]
    pub fn approximate(&mut self, code: &'static str, message: &'static str, remedy: Option<&'static str>) {
        if self.approximations.iter().all(|earlier| earlier.code != code) {
            let kind = RemarkKind::Approximation { remedy };
            self.approximations.push(Remark { kind, code, offset: self.origin, message: message.into() });
        }
    }

    pub fn fail(&mut self, error: Error) {
        add_refusal(&mut self.refusals, error);
    }

    /// Whether the source has passed its size limit. If so, the translation is refused, and nothing more need be
    /// written.
    #[inline]
    pub fn is_too_long(&mut self) -> bool {
        self.out.len() > self.next_check && !self.make_room()
    }

    /// Grows a large buffer before it would double by itself. Gives false if the source has passed its limit.
    #[cold]
    fn make_room(&mut self) -> bool {
        let limit = self.module.binary.max_source_size();
        if self.out.len() > limit {
            self.fail(self.module.binary.too_much_growth(self.origin));
            return false;
        }
        self.next_check = self.out.make_room().min(limit);
        true
    }

    /// Whether a constant of type `ty` is small enough to write out. If not, the translation is refused. Constants
    /// share their parts, so a small module can hold one whose text is huge.
    pub fn can_spell_out(&mut self, ty: Type) -> bool {
        let size = self.module.binary.check_constant_size(self.module.types.leaf_count(ty).into(), self.origin);
        size.map_err(|error| self.fail(error)).is_ok() && !self.is_too_long()
    }

    #[inline(always)]
    pub fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline(always)]
    pub fn put_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.put(text);
        }
    }

    #[inline]
    pub fn put_all(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.put(text));
    }

    pub fn ends_with(&self, text: &str) -> bool {
        self.out.ends_with(text)
    }

    #[inline(never)]
    pub fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) {
        match number.try_into() {
            Ok(digit @ 0..10) => self.digit(digit),
            _ => self.out.push_str(itoa::Buffer::new().format(number)),
        }
    }

    #[inline(always)]
    pub fn digit(&mut self, digit: u32) {
        self.out.push(b'0' + (digit % 10) as u8);
    }

    #[inline(always)]
    pub fn symbol(&mut self, symbol: Symbol) {
        let span = symbol.span();
        self.out.push_start(&self.names.text.as_bytes()[span.start..], span.len());
    }

    #[inline]
    pub fn indent(&mut self) {
        self.out.push_start(INDENTATION.as_bytes(), INDENTATION.len().min(4 * self.depth));
    }

    /// Ends the line with a brace, and indents what follows.
    pub fn open_brace(&mut self) {
        self.put(" {\n");
        self.depth += 1;
    }

    pub fn close_brace(&mut self) {
        self.depth -= 1;
        self.indent();
        self.put("}");
    }

    pub fn begin_paragraph(&self) -> usize {
        self.out.len()
    }

    /// Leaves an empty line, if anything has been written since the paragraph began.
    pub fn end_paragraph(&mut self, start: usize) {
        if self.out.len() > start && !self.out.ends_with("\n\n") {
            self.put("\n");
        }
    }

    /// Called for an execution mode that the dialect does not write. Refuses it, unless it needs nothing in the source.
    pub fn check_mode(&mut self, mode: spirv::ExecutionMode) {
        if !needs_no_source(mode) {
            let what = "the target has nothing like the execution mode";
            self.refuse(
                self.module.binary.with_enumerant(what, spvx_ir::OperandKind::ExecutionMode, mode as u32),
                None,
            );
        }
    }

    /// Refuses the instruction in hand, which the language has no counterpart of.
    pub fn refuse_instruction(&mut self) {
        self.refuse(
            self.module.binary.with_extension_at("the target has nothing like this instruction", self.origin),
            None,
        );
    }

    pub fn header_lines(&mut self) {
        for line in &self.options.header_lines {
            self.put(line);
            self.put("\n");
        }
    }

    /// Writes each item, with commas between.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            write(self, item);
        }
    }

    #[inline]
    pub(crate) fn binding(&mut self, value: Value) -> &mut Binding {
        &mut self.bindings[value.as_u32() as usize]
    }

    pub(crate) fn binding_of(&self, value: Value) -> Binding {
        self.bindings[value.as_u32() as usize]
    }

    pub fn symbol_of(&self, value: Value) -> Symbol {
        self.binding_of(value).symbol
    }

    pub fn set_symbol(&mut self, value: Value, symbol: Symbol) {
        self.binding(value).symbol = symbol;
    }

    /// `prefix` and then `rest`, as a symbol that is not checked against any other.
    pub fn verbatim(&mut self, prefix: &str, rest: Symbol) -> Symbol {
        self.names.verbatim(prefix, rest)
    }

    /// A symbol for `variable.member`.
    pub fn qualified(&mut self, variable: &str, member: Symbol) -> Symbol {
        let start = self.verbatim(variable, Symbol::default());
        start.through(self.verbatim(".", member))
    }

    /// A symbol for `text`, followed by `number` if there is one.
    pub fn with_number(&mut self, text: &str, number: Option<u32>) -> Symbol {
        let start = self.verbatim(text, Symbol::default());
        number
            .map_or(start, |number| start.through(self.verbatim(itoa::Buffer::new().format(number), Symbol::default())))
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        D::vocabulary().is_keyword(word)
    }

    pub fn claim_global(&mut self, name: Name) -> Symbol {
        self.names.claim(Symbol::default(), self.module.text(name), Scope::Global)
    }

    /// Claims a name for a type or a function that is declared only once a body has turned out to need it.
    pub fn claim_late(&mut self, wish: &str) -> Symbol {
        self.names.claim(Symbol::default(), wish, Scope::Type)
    }

    pub fn claim_text(&mut self, wish: &str) -> Symbol {
        self.names.claim(Symbol::default(), wish, Scope::Global)
    }

    /// Has `variable[i]` written as `array[i].member`, for a variable that has an element for each vertex.
    pub fn name_by_member(&mut self, variable: Value, array: &str, member: Symbol) {
        let symbol = self.verbatim(array, Symbol::default());
        self.set_symbol(variable, symbol);
        self.suffixes.insert(variable, member);
    }

    /// The text of a symbol.
    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.get(symbol)
    }

    /// `name` made into a legal identifier, for use as the prefix of others. It is not claimed.
    pub fn legal(&mut self, name: Name) -> Symbol {
        self.names.legal(self.module.text(name))
    }

    pub fn name_global(&mut self, value: Value) -> Symbol {
        let symbol = self.claim_global(self.module[value].name);
        self.set_symbol(value, symbol);
        symbol
    }
}

/// Whether source says nothing of `mode`, or lowering has dealt with it.
pub fn needs_no_source(mode: spirv::ExecutionMode) -> bool {
    use spirv::ExecutionMode::*;
    matches!(
        mode,
        OriginUpperLeft
            | OriginLowerLeft
            | DepthReplacing
            | StencilRefReplacingEXT
            | LocalSize
            | LocalSizeId
            | DepthUnchanged
    ) || spvx_lower::target::is_float_control(mode)
}
