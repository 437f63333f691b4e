//! The module: one arena of instructions with pooled operands, and the functions and variables built from them.
//!
//! A function's body has two forms. As decoded, it is a list of basic blocks. Once structured, it has no blocks and
//! no phis: it is the region tree in preorder, where `If`, `Loop`, `Switch` and `Once` open a construct, `Else`,
//! `Continuing` and `Case` divide one, and `End` closes it. There every value comes before its uses.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;
use spirv::StorageClass;

use crate::growth::make_room_for_one;
use crate::handles::{Block, Function, Path, Value, ValueRange};
use crate::list::List;
use crate::names::Names;
use crate::{Attributes, Binary, Decoration, Effects, EntryPoint, Name, Op, OpSet, Suspicion, Traits, Type, Types};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        const RELAXED_PRECISION = 1 << 0;
        /// Must not be fused or reassociated.
        const PRECISE = 1 << 1;
        /// A value that picks a resource, and may differ between lanes.
        const NON_UNIFORM = 1 << 2;
        const NO_SIGNED_WRAP = 1 << 3;
        /// An access that is never merged, moved or dropped.
        const VOLATILE = 1 << 4;
        /// An access that other invocations see, or that sees their writes.
        const COHERENT = 1 << 5;
        /// Depends only on specialisation constants, and is listed in `Module::specialized`.
        const SPECIALIZED = 1 << 6;
        /// A conversion that rounds towards zero.
        const ROUND_TO_ZERO = 1 << 7;
        /// A variable that is always written before it is read, so that it carries nothing between iterations.
        const TEMPORARY = 1 << 8;
        /// A pointer parameter whose value on entry is used.
        const COPY_IN = 1 << 9;
        /// A pointer parameter that is written.
        const COPY_OUT = 1 << 10;
        /// A rule of lowering has dealt with this instruction, and leaves it alone when it meets it again.
        const SETTLED = 1 << 11;
        /// A lookup table: a private variable that always holds its initialiser.
        const TABLE = 1 << 12;
        /// The index of a loop in the one form that GLSL ES 1.00 guarantees.
        const LOOP_INDEX = 1 << 13;
        /// A loop that the module would like unrolled, or an `If` that it would like flattened.
        const WISHES_UNROLLED = 1 << 14;
        /// A loop or an `If` that the module would like to stay one.
        const WISHES_KEPT = 1 << 15;

        const CONTROL_WISHES = Self::WISHES_UNROLLED.bits() | Self::WISHES_KEPT.bits();
    }
}

/// What a compiler has to do with a `Loop` or an `If`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlHint {
    /// Neither unroll the loop nor flatten the `If`.
    Keep,
    /// Unroll the loop, or flatten the `If`.
    Unroll,
    /// Keep the loop, and do not follow its values from trip to trip either.
    KeepUnexamined,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub name: Name,
    /// The word offset of the SPIR-V instruction that this one is, or was made for.
    pub offset: u32,
    pub(crate) args: List<Value>,
    pub(crate) literals: List<u32>,
}

impl Inst {
    /// An instruction that has no operands yet.
    #[inline]
    pub fn new(op: Op, ty: Type, offset: u32) -> Self {
        Self { op, flags: Flags::empty(), ty, name: Name::NONE, offset, args: List::of([]), literals: List::of([]) }
    }
}

/// A module-scope variable.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// The pointer to the variable, which carries its name.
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
    /// The flags for the construct that it heads, which are among `Flags::CONTROL_WISHES`.
    pub wishes: Flags,
    /// The word offset of its label.
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct FunctionDef {
    pub name: Name,
    pub result: Type,
    pub parameters: SmallVec<[Value; 4]>,
    pub body: Vec<Value>,
    /// The positions in the decoded body of the few instructions that lowering has to look at closely, in order. Every
    /// other instruction has operands that plainly dominate it, is no copy or phi, and makes no pointer except by an
    /// access chain.
    pub notable: Vec<u32>,
    /// The function's part of the list behind [`Module::uncommon`].
    pub uncommon: Range<u32>,
    /// The basic blocks as decoded. There are none once the body is structured.
    pub blocks: PrimaryMap<Block, BlockDef>,
    pub has_unnamed_variables: bool,
    pub has_struct_variables: bool,
    /// Whether lowering has seen signs that a tool has rewritten it, such as phis.
    pub is_generated: bool,
    pub offset: u32,
}

impl FunctionDef {
    pub fn new(name: Name, result: Type, offset: u32) -> Self {
        Self {
            name,
            result,
            parameters: SmallVec::new(),
            body: Vec::new(),
            notable: Vec::new(),
            uncommon: 0..0,
            blocks: PrimaryMap::new(),
            has_unnamed_variables: false,
            has_struct_variables: false,
            is_generated: false,
            offset,
        }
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
    /// The traits of every type that was declared, which also let passes be skipped.
    pub traits: Traits,
    /// Whether, in the stage in hand, something besides this invocation's stores can change an output.
    pub shares_outputs: bool,
    /// Whether any block has `BlockDef::wishes`.
    pub has_control_wishes: bool,
    /// Whether the descriptors of a heap lie as far apart as the largest kind needs, rather than each by its own size.
    pub has_common_heap_stride: bool,
    pub suspicion: Suspicion,
    /// The bits of each specialised scalar operation when no constant is specialised.
    pub(crate) defaults: rustc_hash::FxHashMap<Value, u64>,
    pub(crate) insts: Vec<Inst>,
    /// How many values were decoded before the first function.
    pub(crate) shared_values: usize,
    /// The pools for lists of arguments and of literals that are too long to lie in their instructions.
    pub(crate) args: Vec<Value>,
    pub(crate) literals: Vec<u32>,
    /// See [`Self::uncommon`].
    pub(crate) uncommon: Vec<Value>,
    pub(crate) names: Names,
    pub(crate) first_fault: std::sync::OnceLock<&'static std::panic::Location<'static>>,
}

impl Module {
    /// One more than the highest [`Value`], for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value::from_bits)
    }

    /// The value that the next instruction to be added will be.
    #[inline(always)]
    pub(crate) fn next_value(&self) -> Value {
        Value::from_bits(self.insts.len() as u32)
    }

    /// The instructions of a function as it was decoded, in order, but without most of its arithmetic, access chains,
    /// loads, stores and branches. Whatever else has an effect is there, and so is each call and each use of an image.
    pub fn uncommon(&self, function: Function) -> &[Value] {
        let Range { start, end } = self.functions[function].uncommon;
        &self.uncommon[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn add(&mut self, inst: Inst, args: &[Value], literals: &[u32]) -> Value {
        let (args, literals) = (List::new(args, &mut self.args), List::new(literals, &mut self.literals));
        make_room_for_one(&mut self.insts);
        self.push(Inst { args, literals, ..inst })
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, inst: Inst) -> Value {
        self.ops.insert(inst.op);
        let value = self.next_value();
        self.insts.push(inst);
        value
    }

    /// Frees the place of `value`, which nothing may name any more, if no other value has been added since.
    #[inline]
    pub fn remove_if_last(&mut self, value: Value) {
        if value.as_u32() as usize + 1 == self.insts.len() {
            self.insts.pop();
        }
    }

    /// Makes `value` another operation, keeping its type, name and flags.
    #[inline]
    pub fn redefine(&mut self, value: Value, op: Op, args: &[Value], literals: &[u32]) {
        let (args, literals) = (List::new(args, &mut self.args), List::new(literals, &mut self.literals));
        self.ops.insert(op);
        let inst = &mut self[value];
        (inst.op, inst.args, inst.literals) = (op, args, literals);
    }

    /// Makes `value` another operation with other arguments, keeping its literals, type, name and flags.
    #[inline]
    pub fn redefine_args(&mut self, value: Value, op: Op, args: &[Value]) {
        self.ops.insert(op);
        (self[value].op, self[value].args) = (op, List::new(args, &mut self.args));
    }

    /// A new instruction like `value`, with arguments of its own.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let inst = self[value];
        let args = inst.args.duplicate(&mut self.args);
        make_room_for_one(&mut self.insts);
        self.push(Inst { args, ..inst })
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
    pub fn is_unplaced(&self, value: Value) -> bool {
        self.op(value).has(Effects::UNPLACED) || self.has(value, Flags::SPECIALIZED)
    }

    #[inline(always)]
    pub fn args(&self, value: Value) -> &[Value] {
        self[value].args.as_slice(&self.args)
    }

    #[inline(always)]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self[value].args.get(index, &self.args)
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        self.insts[value.as_u32() as usize].args.as_mut_slice(&mut self.args)
    }

    #[inline(always)]
    pub fn literals(&self, value: Value) -> &[u32] {
        self[value].literals.as_slice(&self.literals)
    }

    #[inline(always)]
    pub fn literal(&self, value: Value, index: usize) -> u32 {
        self[value].literals.get(index, &self.literals)
    }

    /// The value that stands for `value` now, at the end of any chain of `Alias`.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.op(value) == Op::Alias {
            value = self.arg(value, 0);
        }
        value
    }

    /// Whether an argument of `value` is an alias. Every alias has to lie in `range`, which rules out most instructions.
    #[inline(always)]
    pub fn uses_alias_in(&self, value: Value, range: ValueRange) -> bool {
        self[value].args.may_hold(range.first, range.count) && self.uses_alias(value)
    }

    #[inline(never)]
    fn uses_alias(&self, value: Value) -> bool {
        self.args(value).iter().any(|&arg| self.op(arg) == Op::Alias)
    }

    /// Makes the arguments of `value` skip any alias.
    #[inline(never)]
    pub fn resolve_args(&mut self, value: Value) {
        let mut list = self[value].args;
        for arg in list.as_mut_slice(&mut self.args) {
            while let Inst { op: Op::Alias, args, .. } = &self.insts[arg.as_u32() as usize] {
                *arg = args.get(0, &[]);
            }
        }
        self[value].args = list;
    }

    /// The control flow in `code`, each instruction with its position.
    #[inline]
    pub fn markers(&self, code: &[Value]) -> impl Iterator<Item = (usize, Value)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let position = next + self.find_marker(&code[next..])?;
            next = position + 1;
            Some((position, code[position]))
        })
    }

    #[inline(never)]
    fn find_marker(&self, code: &[Value]) -> Option<usize> {
        code.iter().position(|&inst| self.op(inst).has(Effects::CONTROL))
    }

    pub fn control_hint(&self, construct: Value) -> Option<ControlHint> {
        let hint = self.literals(construct).get(1).filter(|_| matches!(self.op(construct), Op::Loop | Op::If))?;
        [ControlHint::Keep, ControlHint::Unroll, ControlHint::KeepUnexamined]
            .into_iter()
            .find(|&own| own as u32 == *hint)
    }

    pub fn set_control_hint(&mut self, start: Value, hint: ControlHint) {
        let args: Path = self.args(start).into();
        self.redefine(start, self.op(start), &args, &[self.literal(start, 0), hint as u32]);
    }

    /// Whether `inst` stores to a buffer that is addressed in bytes.
    #[inline]
    pub fn stores_words(&self, inst: Value) -> bool {
        self.op(inst) == Op::Store && self.op(self.arg(inst, 0)) == Op::Words
    }

    /// The function that a `Call` calls.
    pub fn callee(&self, call: Value) -> Function {
        Function(self.literal(call, 0))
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
        make_room_for_one(&mut self.globals);
        self.globals.push(Global { value, class, ty, initializer: None, attributes });
        value
    }

    /// Where in `globals` a module-scope variable is.
    #[inline]
    pub fn global_index(&self, value: Value) -> Option<usize> {
        (self.op(value) == Op::Global).then(|| self.literal(value, 0) as usize)
    }

    #[inline]
    pub fn global(&self, value: Value) -> Option<&Global> {
        self.global_index(value).map(|index| &self.globals[index])
    }

    pub fn global_mut(&mut self, value: Value) -> Option<&mut Global> {
        self.global_index(value).map(|index| &mut self.globals[index])
    }

    /// Makes each of two module-scope variables stand wherever the other stood.
    pub fn swap_globals(&mut self, first: Value, second: Value) {
        self.insts.swap(first.as_u32() as usize, second.as_u32() as usize);
        for value in [first, second] {
            self.global_mut(value).into_iter().for_each(|global| global.value = value);
        }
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
}

impl Index<Value> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.as_u32() as usize]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.as_u32() as usize]
    }
}

impl Module {
    /// Refuses types that are too large as trees. A translation walks each type as a tree, however its parts are
    /// shared, and does so once for each variable.
    pub fn check_type_sizes(&self) -> crate::Result<()> {
        let limit = self.binary.limits.type_size;
        if let Some(offset) = self.types.first_larger_than(limit) {
            return Err(crate::Limits::refusal(
                offset,
                "the type has too many members, with those of its members",
                "type-size",
                limit,
            ));
        }
        let mut total = 0;
        let too_many = self.globals.iter().find(|global| {
            total += self.types.unfolded_size(global.ty) as usize;
            total > self.binary.max_values()
        });
        too_many.map_or(Ok(()), |global| Err(self.binary.too_much_growth(self[global.value].offset)))
    }
}
