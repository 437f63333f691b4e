//! Turns pointers that are chosen at run time into numbers.
//!
//! A *shape* is a global variable and a path into it, with every array, matrix and vector index left open. A variable
//! pointer becomes a list of integers: the number of its shape, then its open indices, last first. With that order,
//! extending a path or stepping to another element is the same for every shape. An access switches on the number.
//!
//! ```text
//! before:  p = c ? &data.a : &data.b;  *p = 0;
//! after:   p = c ? uvec2(1, 0) : uvec2(2, 0);  switch (p.x) { case 1: data.a = 0; break;  default: data.b = 0; }
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_ir::{
    Effects, Error, Length, Memory, Op, OrFault, Path, Qualifiers, Result, Rule, Scalar, Traits, Type, TypeDef, Value,
};

use crate::rewrite::{Census, Cursor, Step};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    root: Value,
    /// The path from `root`. Each step is the index of a struct's member, or `None` for an open index.
    steps: SmallVec<[Option<u32>; 6]>,
    /// The type of a pointer that has this shape.
    ty: Type,
}

impl Shape {
    fn is_read_only(&self, c: &Cursor<'_>) -> bool {
        let Some(global) = c.global(self.root) else { return false };
        let member = self
            .steps
            .iter()
            .flatten()
            .next()
            .and_then(|&index| c.types.members(c.types.innermost(global.ty)).get(index as usize));
        c.memory(self.root) == Memory::Constant
            || global.attributes.has(Qualifiers::NON_WRITABLE)
            || member.is_some_and(|member| member.attributes.has(Qualifiers::NON_WRITABLE))
    }
}

#[derive(Clone, Copy)]
enum Move {
    Member(u32),
    Index(Value),
    /// A step to another element of the array that the pointer is in, as `PtrAccessChain` makes.
    Along(Value),
}

struct Encoding {
    /// Every shape that a variable pointer may have. A shape's number is its index plus 1, and a null pointer has 0.
    shapes: IndexSet<Shape, FxBuildHasher>,
    /// The original type of each value that has become a list.
    encoded: FxHashMap<Value, Type>,
    list: Type,
}

pub(super) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    if !census.has_variable_pointers {
        return Ok(());
    }
    let mut encoding = Encoding { shapes: IndexSet::default(), encoded: FxHashMap::default(), list: Type::VOID };
    let sources = c.values().filter(|&value| {
        !matches!(c.op(value), Op::Global | Op::AccessChain | Op::PtrAccessChain | Op::RawAccessChainNV | Op::Alias)
    });
    encoding.encoded.extend(sources.filter(|&value| may_vary(c, c.ty(value))).map(|value| (value, c.ty(value))));
    encoding.find_shapes(c)?;
    encoding.retype(c);
    c.rewrite_all(|c, inst| encoding.visit(c, inst))
}

fn may_vary(c: &Cursor<'_>, ty: Type) -> bool {
    matches!(
        c.types.get(ty),
        TypeDef::Pointer { class: StorageClass::StorageBuffer | StorageClass::Workgroup | StorageClass::Uniform, .. }
    )
}

/// Whether `op` takes pointers as data, rather than to reach memory.
fn passes_pointers(op: Op) -> bool {
    matches!(op, Op::Select | Op::Store | Op::Call | Op::ReturnValue | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff)
}

impl Encoding {
    fn original_type(&self, c: &Cursor<'_>, value: Value) -> Type {
        self.encoded.get(&value).copied().unwrap_or(c.ty(value))
    }

    fn data_operands(&self, c: &Cursor<'_>, inst: Value) -> SmallVec<[usize; 4]> {
        let op = c.op(inst);
        let positions = usize::from(op == Op::Store)..if passes_pointers(op) { c.args(inst).len() } else { 0 };
        positions.filter(|&position| may_vary(c, self.original_type(c, c.arg(inst, position)))).collect()
    }

    /// The value that a pointer's access chains start from, and the moves that they make.
    fn route(&self, c: &Cursor<'_>, pointer: Value) -> (Value, SmallVec<[Move; 8]>) {
        let is_chain = |value: Value| matches!(c.op(value), Op::AccessChain | Op::PtrAccessChain);
        let links: Path =
            std::iter::successors(Some(pointer), |&link| is_chain(link).then(|| c.arg(link, 0))).collect();
        let origin = links[links.len() - 1];
        let mut ty = c.types.pointee(self.original_type(c, origin)).or_fault(c);
        let mut moves = SmallVec::new();
        for &link in links.iter().rev().skip(1) {
            let (along, indices) = c.args(link)[1..].split_at(usize::from(c.op(link) == Op::PtrAccessChain));
            moves.extend(along.iter().map(|&amount| Move::Along(amount)));
            for &index in indices {
                moves.push(c.index(index).filter(|_| c.types.is_struct(ty)).map_or(Move::Index(index), Move::Member));
                ty = c.part_type(ty, index);
            }
        }
        (origin, moves)
    }

    /// Each shape that `pointer` may have, with the number of its origin's shape.
    fn shapes_of(&self, c: &Cursor<'_>, pointer: Value) -> Vec<(u32, Shape)> {
        let (origin, moves) = self.route(c, pointer);
        let mut shapes: Vec<_> = match self.encoded.get(&origin) {
            Some(&ty) => (1..)
                .zip(&self.shapes)
                .filter(|(_, shape)| shape.ty == ty)
                .map(|(n, shape)| (n, shape.clone()))
                .collect(),
            None => vec![(0, Shape { root: origin, steps: SmallVec::new(), ty: Type::VOID })],
        };
        for (_, shape) in &mut shapes {
            shape.ty = self.original_type(c, pointer);
            shape.steps.extend(moves.iter().filter_map(|step| match *step {
                Move::Member(member) => Some(Some(member)),
                Move::Index(_) => Some(None),
                Move::Along(_) => None,
            }));
        }
        shapes
    }

    fn find_shapes(&mut self, c: &mut Cursor<'_>) -> Result<()> {
        let mut passed = Vec::new();
        for &inst in c.functions.iter().flat_map(|&function| &c.module.functions[function].body) {
            let holds_pointer = c.types.traits(c.ty(inst)).contains(Traits::POINTER);
            let is_chain = matches!(
                c.op(inst),
                Op::AccessChain | Op::PtrAccessChain | Op::ImageTexelPointer | Op::RawAccessChainNV
            );
            if holds_pointer
                && !is_chain
                && !(may_vary(c, c.ty(inst)) && matches!(c.op(inst), Op::Select | Op::Load | Op::Call))
            {
                let message = "only a bare pointer to a buffer or to workgroup memory can be chosen at run time";
                return Err(Error::unsupported(c[inst].offset, message));
            }
            passed.extend(self.data_operands(c, inst).iter().map(|&position| c.arg(inst, position)));
        }
        let mut known = usize::MAX;
        while known != self.shapes.len() {
            known = self.shapes.len();
            for &pointer in &passed {
                let shapes = self.shapes_of(c, pointer);
                self.shapes.extend(shapes.into_iter().map(|(_, shape)| shape));
            }
        }
        let open = self.shapes.iter().map(|shape| shape.steps.iter().filter(|step| step.is_none()).count()).max();
        self.list = match 1 + open.unwrap_or(0).max(1) as u32 {
            length @ ..=4 => Type::vector(Scalar::U32, length),
            length => c.types.array(Type::UINT, Length::Fixed(length)),
        };
        Ok(())
    }

    fn retype(&self, c: &mut Cursor<'_>) {
        for value in c.values() {
            if self.encoded.contains_key(&value) {
                c[value].ty = self.list;
            } else if may_vary(c, c.pointee(value)) && c.op(value) == Op::Global {
                c.retype_global(value, self.list);
                c.declaration(value).initializer = None;
            } else if may_vary(c, c.pointee(value)) {
                c[value].ty = c.pointer_like(value, self.list);
            }
        }
        for function in c.module.functions.keys() {
            if may_vary(c, c.module.functions[function].result) {
                c.module.functions[function].result = self.list;
            }
        }
    }

    /// The open indices of a pointer, last first.
    fn indices(&self, c: &mut Cursor<'_>, origin: Value, moves: &[Move]) -> Path {
        let open = c.types.part_count(self.list).unwrap_or(1) - 1;
        let is_encoded = self.encoded.contains_key(&origin);
        let mut indices: Path =
            (1..=open).map(|slot| if is_encoded { c.extract(origin, slot) } else { c.uint(0) }).collect();
        for &step in moves {
            match step {
                Move::Member(_) => {}
                Move::Index(index) => indices.insert(0, c.convert(index, Scalar::U32)),
                Move::Along(amount) => {
                    let amount = c.convert(amount, Scalar::U32);
                    indices[0] =
                        if c.bits(indices[0]) == Some(0) { amount } else { c.binary(Op::IAdd, indices[0], amount) };
                }
            }
        }
        indices
    }

    fn encode(&self, c: &mut Cursor<'_>, pointer: Value) -> Value {
        if self.encoded.contains_key(&pointer) {
            return pointer;
        }
        let (origin, moves) = self.route(c, pointer);
        let mut number = None;
        for (origin_number, shape) in self.shapes_of(c, pointer) {
            let own = c.uint(self.shapes.get_index_of(&shape).map_or(0, |index| index as u32 + 1));
            number = Some(number.map_or(own, |others| {
                let current = c.extract(origin, 0);
                let is_this = c.compare(Op::IEqual, current, i64::from(origin_number));
                c.select(is_this, own, others)
            }));
        }
        let mut parts = self.indices(c, origin, &moves);
        parts.insert(0, number.unwrap_or_else(|| c.uint(0)));
        parts.truncate(c.types.part_count(self.list).or_fault(c) as usize);
        c.emit(Op::CompositeConstruct, self.list, &parts)
    }

    fn visit(&self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let op = c.op(inst);
        for position in self.data_operands(c, inst) {
            c.args_mut(inst)[position] = self.encode(c, c.arg(inst, position));
        }
        match op {
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff if c.ty(c.arg(inst, 0)) != self.list => {
                Err(c.unsupported("only pointers to a buffer or to workgroup memory can be compared"))
            }
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => Ok(Step::Replace(self.compare(c, inst))),
            Op::AccessChain | Op::PtrAccessChain if !self.is_plain(c, inst) => Ok(Step::Remove),
            _ if op.operands().first() == Some(&Rule::Pointer) && !self.is_plain(c, c.arg(inst, 0)) => {
                self.access(c, inst)
            }
            _ => Ok(Step::Keep),
        }
    }

    fn is_plain(&self, c: &Cursor<'_>, pointer: Value) -> bool {
        matches!(c.op(c.root(pointer)), Op::Global | Op::Local | Op::Parameter)
            && !self.encoded.contains_key(&c.root(pointer))
    }

    fn compare(&self, c: &mut Cursor<'_>, inst: Value) -> Value {
        let (left, right) = (c.arg(inst, 0), c.arg(inst, 1));
        if c.op(inst) == Op::PtrDiff {
            let (left, right) = (c.extract(left, 1), c.extract(right, 1));
            let difference = c.emit(Op::ISub, Type::INT, &[left, right]);
            return c.convert(difference, c.ty(inst).scalar());
        }
        let mut equal = None;
        for slot in 0..c.types.part_count(self.list).or_fault(c) {
            let (left, right) = (c.extract(left, slot), c.extract(right, slot));
            let same = c.compare(Op::IEqual, left, right);
            equal = Some(equal.map_or(same, |others| c.binary(Op::LogicalAnd, others, same)));
        }
        let equal = equal.expect("a list has at least two slots");
        if c.op(inst) == Op::PtrEqual { equal } else { c.not(equal) }
    }

    /// Repeats `inst` for each shape that its pointer may have.
    fn access(&self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let (origin, moves) = self.route(c, c.arg(inst, 0));
        let mut shapes = self.shapes_of(c, c.arg(inst, 0));
        if c.op(inst).has(Effects::WRITE) && c.op(inst) != Op::AtomicLoad {
            shapes.retain(|(_, shape)| !shape.is_read_only(c));
        }
        if shapes.iter().any(|(_, shape)| !matches!(c.op(shape.root), Op::Global | Op::Local | Op::Parameter)) {
            return Err(c.unsupported("the pointer leads to no variable"));
        }
        let indices = self.indices(c, origin, &moves);
        let through = |c: &mut Cursor<'_>, shape: &Shape| {
            let mut open = indices.iter().copied();
            let mut index = |step: &Option<u32>| step.map(|member| c.int(member)).or_else(|| open.next());
            let mut path: Path = shape.steps.iter().rev().filter_map(&mut index).collect();
            path.reverse();
            let pointer = c.chain(shape.root, &path);
            let copy = c.reissue(inst, c.ty(inst));
            c.args_mut(copy)[0] = pointer;
            copy
        };
        match &shapes[..] {
            // Only a null pointer gets here, so the access is undefined.
            [] if c.ty(inst) == Type::VOID => Ok(Step::Remove),
            [] => Ok(Step::Replace(c.zero(c.ty(inst)))),
            [(_, shape)] => Ok(Step::Replace(through(c, shape))),
            _ => {
                let (selector, numbers) =
                    (c.extract(origin, 0), shapes.iter().map(|&(number, _)| number).collect::<Vec<_>>());
                let mut shapes = shapes.iter().cycle();
                c.dispatch(selector, &numbers, c.ty(inst), |c, _| Ok(through(c, &shapes.next().expect("it cycles").1)))
            }
        }
    }
}
