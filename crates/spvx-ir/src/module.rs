//! The module: one arena of instructions with pooled operands, and the functions and variables built from them.
//!
//! A function's body has two forms. As decoded, it is a list of basic blocks. Once structured, it has no blocks and
//! no phis: it is the region tree in preorder, where `If`, `Loop`, `Switch` and `Once` open a construct, `Else`,
//! `Continuing` and `Case` divide one, and `End` closes it. There every value comes before its uses.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;
use spirv::StorageClass;

use crate::{Attributes, Binary, Decoration, Effects, EntryPoint, Op, OpSet, Traits, Type, Types};

/// An instruction, and its result if it has one. Constants, variables and parameters are instructions too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(u32);
entity_impl!(Function, "function");

/// A basic block, numbered within its function. The first is the entry.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A string of the module. The default is the empty string, which stands for no name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);
entity_impl!(Name, "name");

impl Name {
    pub const NONE: Self = Self(0);
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        const RELAXED_PRECISION = 1 << 0;
        /// Must not be fused or reassociated.
        const PRECISE = 1 << 1;
        /// May differ between lanes although it picks a resource.
        const NON_UNIFORM = 1 << 2;
        const NO_SIGNED_WRAP = 1 << 3;
        /// An access that is never merged, moved or dropped.
        const VOLATILE = 1 << 4;
        /// An access that other invocations see, or that sees theirs.
        const COHERENT = 1 << 5;
        /// Depends only on specialisation constants, and is listed in `Module::specialized`.
        const SPECIALIZED = 1 << 6;
        /// A conversion that rounds towards zero.
        const ROUND_TO_ZERO = 1 << 7;
        /// A variable that is always written before it is read, so that it carries nothing between iterations.
        const TEMPORARY = 1 << 8;
        /// Is written only where it is used, as the right side of `&&` or `||` must be.
        const GUARDED = 1 << 9;
        /// A `&&` or `||` whose right side is `GUARDED`.
        const SHORT_CIRCUIT = 1 << 10;
        /// A pointer parameter whose value on entry is used.
        const COPY_IN = 1 << 11;
        /// A pointer parameter that is written.
        const COPY_OUT = 1 << 12;
        /// On Direct3D, a loop that takes derivatives.
        const DERIVATIVES = 1 << 13;
        /// A private variable that is only ever its initialiser.
        const TABLE = 1 << 14;
        /// The index of a loop in the one form that GLSL ES 1.00 guarantees.
        const LOOP_INDEX = 1 << 15;
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        // Lists are a few items long, for which a loop beats a call to `memcpy`.
        for &item in items {
            pool.push(item);
        }
        Self { start, end: pool.len() as u32 }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub name: Name,
    /// The word offset of the SPIR-V instruction that this one is, or was made for.
    pub offset: u32,
    args: Span,
    literals: Span,
}

impl Inst {
    /// With no operands yet.
    #[inline]
    pub fn new(op: Op, ty: Type, offset: u32) -> Self {
        let none = Span::default();
        Self { op, flags: Flags::empty(), ty, name: Name::NONE, offset, args: none, literals: none }
    }
}

/// A module-scope variable.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// The pointer to it, which carries its name.
    pub value: Value,
    pub class: StorageClass,
    /// The type of its contents.
    pub ty: Type,
    pub initializer: Option<Value>,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Merge {
    #[default]
    None,
    Selection(Block),
    Loop {
        merge: Block,
        continuing: Block,
    },
}

#[derive(Clone, Debug, Default)]
pub struct BlockDef {
    /// Its part of the function's body: phis first, the terminator last.
    pub range: Range<u32>,
    pub merge: Merge,
    /// The word offset of its label.
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct FunctionDef {
    pub name: Name,
    pub result: Type,
    pub parameters: SmallVec<[Value; 4]>,
    pub body: Vec<Value>,
    /// Empty once the body is structured.
    pub blocks: PrimaryMap<Block, BlockDef>,
    pub offset: u32,
}

impl FunctionDef {
    pub fn new(name: Name, result: Type, offset: u32) -> Self {
        Self { name, result, parameters: SmallVec::new(), body: Vec::new(), blocks: PrimaryMap::new(), offset }
    }

    pub fn block(&self, block: Block) -> &[Value] {
        let Range { start, end } = self.blocks[block].range;
        &self.body[start as usize..end as usize]
    }

    pub fn terminator(&self, block: Block) -> Value {
        self.body[self.blocks[block].range.end as usize - 1]
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub binary: Arc<Binary>,
    pub decorations: Vec<Decoration>,
    pub types: Types,
    pub globals: Vec<Global>,
    pub functions: PrimaryMap<Function, FunctionDef>,
    pub entry_points: Vec<EntryPoint>,
    /// Specialisation constants and the operations on them, each after its operands.
    pub specialized: Vec<Value>,
    /// Every operation that has been in the module, so that passes which have nothing to do can be skipped.
    pub ops: OpSet,
    /// The traits of every type that was declared, for the same purpose.
    pub traits: Traits,
    /// Whether, in the stage in hand, something besides this invocation's stores can change an output.
    pub shares_outputs: bool,
    /// What the specialised operations on scalars give by default.
    pub(crate) defaults: rustc_hash::FxHashMap<Value, u64>,
    insts: PrimaryMap<Value, Inst>,
    args: Vec<Value>,
    literals: Vec<u32>,
    text: String,
    text_ends: Vec<u32>,
}

impl Module {
    pub(crate) fn empty(binary: Arc<Binary>) -> Self {
        // Enough for most modules and what lowering adds to them, so that no pool has to move.
        let words = binary.words().len();
        let mut text_ends = Vec::with_capacity(64);
        text_ends.extend([0, 0]);
        Self {
            binary,
            decorations: Vec::with_capacity(32),
            types: Types::default(),
            globals: Vec::with_capacity(24),
            functions: PrimaryMap::new(),
            entry_points: Vec::with_capacity(1),
            specialized: Vec::new(),
            ops: OpSet::default(),
            traits: Traits::empty(),
            shares_outputs: false,
            defaults: Default::default(),
            insts: PrimaryMap::with_capacity(words / 3 + 64),
            args: Vec::with_capacity(words / 2 + 64),
            literals: Vec::with_capacity(words / 4 + 64),
            text: String::with_capacity(512),
            text_ends,
        }
    }

    /// One more than the highest [`Value`], for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        self.insts.keys()
    }

    #[inline]
    pub fn add(&mut self, mut inst: Inst, args: &[Value], literals: &[u32]) -> Value {
        inst.args = Span::append(&mut self.args, args);
        inst.literals = Span::append(&mut self.literals, literals);
        self.ops.insert(inst.op);
        self.insts.push(inst)
    }

    /// Makes `value` another operation, keeping its type, name and flags.
    #[inline]
    pub fn redefine(&mut self, value: Value, op: Op, args: &[Value], literals: &[u32]) {
        let (args, literals) = (Span::append(&mut self.args, args), Span::append(&mut self.literals, literals));
        self.ops.insert(op);
        let inst = &mut self.insts[value];
        (inst.op, inst.args, inst.literals) = (op, args, literals);
    }

    /// A new instruction like `value`, with arguments of its own.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let mut inst = self[value];
        let start = self.args.len() as u32;
        self.args.extend_from_within(inst.args.range());
        inst.args = Span { start, end: self.args.len() as u32 };
        self.insts.push(inst)
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn has(&self, value: Value, flags: Flags) -> bool {
        self[value].flags.intersects(flags)
    }

    /// Whether `value` stands in no function's body.
    #[inline]
    pub fn floats(&self, value: Value) -> bool {
        self.op(value).has(Effects::FLOATING) || self.has(value, Flags::SPECIALIZED)
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self.args[self[value].args.range()]
    }

    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.args(value)[index]
    }

    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self[value].args.range();
        &mut self.args[range]
    }

    #[inline]
    pub fn literals(&self, value: Value) -> &[u32] {
        &self.literals[self[value].literals.range()]
    }

    /// What stands for `value` now.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.op(value) == Op::Alias {
            value = self.arg(value, 0);
        }
        value
    }

    /// Makes the arguments of `value` skip any alias.
    #[inline(always)]
    pub fn resolve_args(&mut self, value: Value) {
        let range = self[value].args.range();
        if self.args[range.clone()].iter().any(|&arg| self.op(arg) == Op::Alias) {
            self.skip_aliases(range);
        }
    }

    fn skip_aliases(&mut self, args: Range<usize>) {
        for index in args {
            self.args[index] = self.resolve(self.args[index]);
        }
    }

    /// The function that a `Call` calls.
    pub fn callee(&self, call: Value) -> Function {
        Function(self.literals(call)[0])
    }

    /// The blocks that a terminator may branch to, with repeats.
    pub fn targets(&self, terminator: Value) -> impl DoubleEndedIterator<Item = Block> {
        let step = if self.op(terminator) == Op::BranchTable { 3 } else { 1 };
        self.literals(terminator).iter().step_by(step).map(|&block| Block(block))
    }

    /// The value and the target of each case of a `BranchTable`.
    pub fn cases(&self, table: Value) -> impl Iterator<Item = (u64, Block)> {
        let (cases, _) = self.literals(table)[1..].as_chunks();
        cases.iter().map(|&[low, high, block]| (u64::from(high) << 32 | u64::from(low), Block(block)))
    }

    /// The value and the predecessor of each operand of a `Phi`.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, Block)> {
        self.args(phi).iter().copied().zip(self.literals(phi).iter().map(|&block| Block(block)))
    }

    pub fn add_global(&mut self, inst: Inst, class: StorageClass, ty: Type, attributes: Attributes) -> Value {
        let pointer = self.types.pointer(class, ty);
        let value = self.add(Inst { op: Op::Global, ty: pointer, ..inst }, &[], &[self.globals.len() as u32]);
        self.globals.push(Global { value, class, ty, initializer: None, attributes });
        value
    }

    /// Where in `globals` a module-scope variable is.
    #[inline]
    pub fn global_index(&self, value: Value) -> Option<usize> {
        (self.op(value) == Op::Global).then(|| self.literals(value)[0] as usize)
    }

    #[inline]
    pub fn global(&self, value: Value) -> Option<&Global> {
        self.global_index(value).map(|index| &self.globals[index])
    }

    pub fn global_mut(&mut self, value: Value) -> Option<&mut Global> {
        self.global_index(value).map(|index| &mut self.globals[index])
    }

    /// Changes what a module-scope variable holds. The caller rewrites its uses.
    pub fn retype_global(&mut self, variable: Value, ty: Type) {
        let global = self.global_mut(variable).expect("it is a module-scope variable");
        global.ty = ty;
        let class = global.class;
        self[variable].ty = self.types.pointer(class, ty);
    }

    /// The id that the module gave a decoded constant, variable or other value.
    pub fn result_id(&self, value: Value) -> Option<u32> {
        self.binary.instruction(self[value].offset).ok()?.word(1).ok()
    }

    pub fn add_name(&mut self, text: &str) -> Name {
        self.text.push_str(text);
        self.finish_name()
    }

    /// `first` and `second` with an underscore between, or whichever of them there is.
    pub fn join_names(&mut self, first: Name, second: Name) -> Name {
        if first == Name::NONE || second == Name::NONE {
            return Name(first.0.max(second.0));
        }
        self.text.extend_from_within(self.text_range(first));
        self.text.push('_');
        self.text.extend_from_within(self.text_range(second));
        self.finish_name()
    }

    fn finish_name(&mut self) -> Name {
        if self.text_ends.last() == Some(&(self.text.len() as u32)) {
            return Name::NONE;
        }
        self.text_ends.push(self.text.len() as u32);
        Name(self.text_ends.len() as u32 - 2)
    }

    #[inline]
    fn text_range(&self, name: Name) -> Range<usize> {
        self.text_ends[name.0 as usize] as usize..self.text_ends[name.0 as usize + 1] as usize
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.text[self.text_range(name)]
    }

    /// Every name and string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (1..self.text_ends.len() as u32 - 1).map(|index| self.text(Name(index)))
    }
}

impl Index<Value> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value]
    }
}
