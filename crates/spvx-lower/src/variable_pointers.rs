//! Turns pointers that are chosen at run time into numbers.
//!
//! A *shape* is a global variable and a path into it, with every array, matrix and vector index left open. A variable
//! pointer becomes a list of integers: the number of its shape, then its open indices, last first. With that order,
//! extending a path or stepping to another element is the same for every shape. An access switches on the number.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_ir::{
    Effects, Error, Length, Memory, Op, Path, Qualifiers, Result, Rule, Scalar, Traits, Type, TypeDef, Value,
};

use crate::builder::{Builder, Step};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    root: Value,
    /// A member of a struct, or an open index.
    steps: SmallVec<[Option<u32>; 6]>,
    /// The type of a pointer that has this shape.
    ty: Type,
}

impl Shape {
    fn is_read_only(&self, b: &Builder<'_>) -> bool {
        let Some(global) = b.global(self.root) else { return false };
        let member = self
            .steps
            .iter()
            .flatten()
            .next()
            .and_then(|&index| b.types.members(b.types.innermost(global.ty)).get(index as usize));
        b.memory(self.root) == Memory::Constant
            || global.attributes.has(Qualifiers::NON_WRITABLE)
            || member.is_some_and(|member| member.attributes.has(Qualifiers::NON_WRITABLE))
    }
}

#[derive(Clone, Copy)]
enum Move {
    Member(u32),
    Index(Value),
    /// To another element of the array that the pointer is in.
    Along(Value),
}

struct Encoding {
    /// A shape's number is its index plus 1. A null pointer has 0.
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// The original type of each value that has become a list.
    encoded: FxHashMap<Value, Type>,
    list: Type,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.has_variable_pointers {
        return Ok(());
    }
    let mut encoding = Encoding { shapes: IndexSet::default(), encoded: FxHashMap::default(), list: Type::VOID };
    let sources = b.values().filter(|&value| {
        !matches!(b.op(value), Op::Global | Op::AccessChain | Op::PtrAccessChain | Op::RawAccessChainNV | Op::Alias)
    });
    encoding.encoded.extend(sources.filter(|&value| may_vary(b, b.ty(value))).map(|value| (value, b.ty(value))));
    encoding.find_shapes(b)?;
    encoding.retype(b);
    b.rewrite_all(|b, inst| encoding.visit(b, inst))
}

fn may_vary(b: &Builder<'_>, ty: Type) -> bool {
    matches!(
        b.types.get(ty),
        TypeDef::Pointer { class: StorageClass::StorageBuffer | StorageClass::Workgroup | StorageClass::Uniform, .. }
    )
}

/// Whether `op` takes pointers as data, rather than to reach memory.
fn passes_pointers(op: Op) -> bool {
    matches!(op, Op::Select | Op::Store | Op::Call | Op::ReturnValue | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff)
}

impl Encoding {
    fn original_type(&self, b: &Builder<'_>, value: Value) -> Type {
        self.encoded.get(&value).copied().unwrap_or(b.ty(value))
    }

    fn data_operands(&self, b: &Builder<'_>, inst: Value) -> SmallVec<[usize; 4]> {
        let op = b.op(inst);
        let positions = usize::from(op == Op::Store)..if passes_pointers(op) { b.args(inst).len() } else { 0 };
        positions.filter(|&position| may_vary(b, self.original_type(b, b.arg(inst, position)))).collect()
    }

    /// Where a pointer starts, and how it goes on from there.
    fn route(&self, b: &Builder<'_>, pointer: Value) -> (Value, SmallVec<[Move; 8]>) {
        let is_chain = |value: Value| matches!(b.op(value), Op::AccessChain | Op::PtrAccessChain);
        let links: Path =
            std::iter::successors(Some(pointer), |&link| is_chain(link).then(|| b.arg(link, 0))).collect();
        let origin = links[links.len() - 1];
        let mut ty = b.types.pointee(self.original_type(b, origin)).unwrap_or(Type::VOID);
        let mut moves = SmallVec::new();
        for &link in links.iter().rev().skip(1) {
            let (along, indices) = b.args(link)[1..].split_at(usize::from(b.op(link) == Op::PtrAccessChain));
            moves.extend(along.iter().map(|&amount| Move::Along(amount)));
            for &index in indices {
                moves.push(b.index(index).filter(|_| b.types.is_struct(ty)).map_or(Move::Index(index), Move::Member));
                ty = b.part_type(ty, index);
            }
        }
        (origin, moves)
    }

    /// Each shape that `pointer` may have, with the number of its origin's shape.
    fn shapes_of(&self, b: &Builder<'_>, pointer: Value) -> Vec<(u32, Shape)> {
        let (origin, moves) = self.route(b, pointer);
        let mut shapes: Vec<_> = match self.encoded.get(&origin) {
            Some(&ty) => (1..)
                .zip(&self.shapes)
                .filter(|(_, shape)| shape.ty == ty)
                .map(|(n, shape)| (n, shape.clone()))
                .collect(),
            None => vec![(0, Shape { root: origin, steps: SmallVec::new(), ty: Type::VOID })],
        };
        for (_, shape) in &mut shapes {
            shape.ty = self.original_type(b, pointer);
            shape.steps.extend(moves.iter().filter_map(|step| match *step {
                Move::Member(member) => Some(Some(member)),
                Move::Index(_) => Some(None),
                Move::Along(_) => None,
            }));
        }
        shapes
    }

    fn find_shapes(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let mut passed = Vec::new();
        for &inst in b.functions.iter().flat_map(|&function| &b.module.functions[function].body) {
            let holds_pointer = b.types.traits(b.ty(inst)).contains(Traits::POINTER);
            let is_chain = matches!(
                b.op(inst),
                Op::AccessChain | Op::PtrAccessChain | Op::ImageTexelPointer | Op::RawAccessChainNV
            );
            if holds_pointer
                && !is_chain
                && !(may_vary(b, b.ty(inst)) && matches!(b.op(inst), Op::Select | Op::Load | Op::Call))
            {
                let message = "only a bare pointer to a buffer or to workgroup memory can be chosen at run time";
                return Err(Error::unsupported(b[inst].offset, message));
            }
            passed.extend(self.data_operands(b, inst).iter().map(|&position| b.arg(inst, position)));
        }
        let mut known = usize::MAX;
        while known != self.shapes.len() {
            known = self.shapes.len();
            for &pointer in &passed {
                let shapes = self.shapes_of(b, pointer);
                self.shapes.extend(shapes.into_iter().map(|(_, shape)| shape));
            }
        }
        let open = self.shapes.iter().map(|shape| shape.steps.iter().filter(|step| step.is_none()).count()).max();
        self.list = match 1 + open.unwrap_or(0).max(1) as u32 {
            length @ ..=4 => Type::vector(Scalar::U32, length),
            length => b.types.array(Type::UINT, Length::Fixed(length)),
        };
        Ok(())
    }

    fn retype(&self, b: &mut Builder<'_>) {
        for value in b.values() {
            if self.encoded.contains_key(&value) {
                b[value].ty = self.list;
            } else if may_vary(b, b.pointee(value)) && b.op(value) == Op::Global {
                b.retype_global(value, self.list);
                b.declaration(value).initializer = None;
            } else if may_vary(b, b.pointee(value)) {
                b[value].ty = b.pointer_like(value, self.list);
            }
        }
        for function in b.module.functions.keys() {
            if may_vary(b, b.module.functions[function].result) {
                b.module.functions[function].result = self.list;
            }
        }
    }

    /// The open indices of a pointer, last first.
    fn indices(&self, b: &mut Builder<'_>, origin: Value, moves: &[Move]) -> Path {
        let open = b.types.part_count(self.list).unwrap_or(1) - 1;
        let is_encoded = self.encoded.contains_key(&origin);
        let mut indices: Path =
            (1..=open).map(|slot| if is_encoded { b.extract(origin, slot) } else { b.uint(0) }).collect();
        for &step in moves {
            match step {
                Move::Member(_) => {}
                Move::Index(index) => indices.insert(0, b.convert(index, Scalar::U32)),
                Move::Along(amount) => {
                    let amount = b.convert(amount, Scalar::U32);
                    indices[0] =
                        if b.bits(indices[0]) == Some(0) { amount } else { b.binary(Op::IAdd, indices[0], amount) };
                }
            }
        }
        indices
    }

    fn encode(&self, b: &mut Builder<'_>, pointer: Value) -> Value {
        if self.encoded.contains_key(&pointer) {
            return pointer;
        }
        let (origin, moves) = self.route(b, pointer);
        let mut number = None;
        for (origin_number, shape) in self.shapes_of(b, pointer) {
            let own = b.uint(self.shapes.get_index_of(&shape).map_or(0, |index| index as u32 + 1));
            number = Some(number.map_or(own, |others| {
                let current = b.extract(origin, 0);
                let is_this = b.compare(Op::IEqual, current, i64::from(origin_number));
                b.select(is_this, own, others)
            }));
        }
        let mut parts = self.indices(b, origin, &moves);
        parts.insert(0, number.unwrap_or_else(|| b.uint(0)));
        parts.truncate(b.types.part_count(self.list).unwrap_or(0) as usize);
        b.emit(Op::CompositeConstruct, self.list, &parts)
    }

    fn visit(&self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let op = b.op(inst);
        for position in self.data_operands(b, inst) {
            b.args_mut(inst)[position] = self.encode(b, b.arg(inst, position));
        }
        match op {
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff if b.ty(b.arg(inst, 0)) != self.list => {
                Err(b.unsupported("only pointers to a buffer or to workgroup memory can be compared"))
            }
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => Ok(Step::Replace(self.compare(b, inst))),
            Op::AccessChain | Op::PtrAccessChain if !self.is_plain(b, inst) => Ok(Step::Remove),
            _ if op.operands().first() == Some(&Rule::Pointer) && !self.is_plain(b, b.arg(inst, 0)) => {
                self.access(b, inst)
            }
            _ => Ok(Step::Keep),
        }
    }

    fn is_plain(&self, b: &Builder<'_>, pointer: Value) -> bool {
        matches!(b.op(b.root(pointer)), Op::Global | Op::Local | Op::Parameter)
            && !self.encoded.contains_key(&b.root(pointer))
    }

    fn compare(&self, b: &mut Builder<'_>, inst: Value) -> Value {
        let (left, right) = (b.arg(inst, 0), b.arg(inst, 1));
        if b.op(inst) == Op::PtrDiff {
            let (left, right) = (b.extract(left, 1), b.extract(right, 1));
            let difference = b.emit(Op::ISub, Type::INT, &[left, right]);
            return b.convert(difference, b.ty(inst).scalar());
        }
        let mut equal = None;
        for slot in 0..b.types.part_count(self.list).unwrap_or(0) {
            let (left, right) = (b.extract(left, slot), b.extract(right, slot));
            let same = b.compare(Op::IEqual, left, right);
            equal = Some(equal.map_or(same, |others| b.binary(Op::LogicalAnd, others, same)));
        }
        let equal = equal.expect("a list has at least two slots");
        if b.op(inst) == Op::PtrEqual { equal } else { b.not(equal) }
    }

    /// Repeats `inst` for each shape that its pointer may have.
    fn access(&self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let (origin, moves) = self.route(b, b.arg(inst, 0));
        let mut shapes = self.shapes_of(b, b.arg(inst, 0));
        if b.op(inst).has(Effects::WRITE) && b.op(inst) != Op::AtomicLoad {
            shapes.retain(|(_, shape)| !shape.is_read_only(b));
        }
        if shapes.iter().any(|(_, shape)| !matches!(b.op(shape.root), Op::Global | Op::Local | Op::Parameter)) {
            return Err(b.unsupported("the pointer leads to no variable"));
        }
        let indices = self.indices(b, origin, &moves);
        let through = |b: &mut Builder<'_>, shape: &Shape| {
            let mut open = indices.iter().copied();
            let mut index = |step: &Option<u32>| step.map(|member| b.int(member)).or_else(|| open.next());
            let mut path: Path = shape.steps.iter().rev().filter_map(&mut index).collect();
            path.reverse();
            let pointer = b.chain(shape.root, &path);
            let copy = b.reissue(inst, b.ty(inst));
            b.args_mut(copy)[0] = pointer;
            copy
        };
        match &shapes[..] {
            // Only a null pointer gets here, so the access is undefined.
            [] if b.ty(inst) == Type::VOID => Ok(Step::Remove),
            [] => Ok(Step::Replace(b.zero(b.ty(inst)))),
            [(_, shape)] => Ok(Step::Replace(through(b, shape))),
            _ => {
                let (selector, numbers) =
                    (b.extract(origin, 0), shapes.iter().map(|&(number, _)| number).collect::<Vec<_>>());
                let mut shapes = shapes.iter().cycle();
                b.dispatch(selector, &numbers, b.ty(inst), |b, _| Ok(through(b, &shapes.next().expect("it cycles").1)))
            }
        }
    }
}
