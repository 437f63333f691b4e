//! Checks the types of one instruction against its row in the operation table.

use spirv::StorageClass;

use crate::op::Tail;
use crate::{ImageAccess, ImageType, Length, Module, Op, Rule, Traits, Type, TypeDef, Value};

/// Says what is wrong with `value`, if anything.
#[inline]
pub fn check(module: &Module, value: Value) -> Result<(), String> {
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    check_by_table(module, value, op, ty, args)
        .or_else(|fault| if module.is_cooperative_arithmetic(value) { Ok(()) } else { Err(fault) })
}

/// Whether these make one of the commonest instructions, well typed. False only means that the table has to decide, as it
/// does when an operand is not defined yet.
#[inline(always)]
pub(crate) fn is_plainly_typed(module: &Module, op: Op, ty: Type, args: &[Value], literals: &[u32]) -> bool {
    let type_of = |arg: Value| module.ty(arg);
    let accesses = |pointer: Value, ty: Type| module.types.pointee(type_of(pointer)) == Some(ty) && ty != Type::VOID;
    match (op, args) {
        (Op::Load, &[pointer]) => accesses(pointer, ty),
        (Op::Store, &[pointer, stored]) => accesses(pointer, type_of(stored)),
        // The decoder makes a `Swizzle` only after `swizzles` has accepted it.
        (Op::Swizzle, _) => true,
        (Op::AccessChain, &[base, ref indices @ ..]) => {
            !indices.is_empty() && leads_to(module, base, indices, ty) == Some(true)
        }
        (Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FMin | Op::FMax | Op::Pow | Op::Reflect, &[a, b]) => {
            ty.is_float() && type_of(a) == ty && type_of(b) == ty
        }
        (
            Op::IAdd
            | Op::ISub
            | Op::IMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::ShiftLeftLogical
            | Op::ShiftRightLogical,
            &[a, b],
        ) => ty.is_int() && type_of(a) == ty && type_of(b) == ty,
        (Op::CompositeConstruct | Op::ConstantComposite, parts) => {
            let (count, part) = if ty.is_matrix() { (ty.columns(), ty.column()) } else { (ty.lanes(), ty.component()) };
            count > 1 && parts.len() == count as usize && parts.iter().all(|&own| type_of(own) == part)
        }
        (Op::VectorTimesScalar, &[a, b]) => {
            ty.is_float() && ty.is_vector() && type_of(a) == ty && type_of(b) == ty.component()
        }
        (Op::Dot, &[a, b]) => {
            ty == Type::FLOAT && type_of(a).is_vector() && type_of(a).component() == ty && type_of(b) == type_of(a)
        }
        (Op::FNegate | Op::Normalize | Op::FAbs | Op::Floor | Op::Sqrt | Op::InverseSqrt, &[a]) => {
            ty.is_float() && type_of(a) == ty
        }
        (Op::FOrdLessThan | Op::FOrdGreaterThanEqual | Op::FOrdEqual, &[a, b]) => {
            ty == Type::BOOL && type_of(a) == Type::FLOAT && type_of(b) == Type::FLOAT
        }
        (Op::ULessThan | Op::IEqual | Op::INotEqual, &[a, b]) => {
            ty == Type::BOOL && type_of(a).is_int() && type_of(a).is_scalar() && type_of(b) == type_of(a)
        }
        (Op::BranchConditional, &[condition]) => type_of(condition) == Type::BOOL,
        (Op::VectorShuffle, &[a, b]) => shuffles(ty, &[type_of(a), type_of(b)], literals),
        (Op::CompositeExtract, &[whole]) => {
            matches!(*literals, [part] if module.types.existing_part(type_of(whole), part) == Some(ty))
                && ty.is_numeric()
        }
        (Op::MatrixTimesVector, &[matrix, vector]) | (Op::VectorTimesMatrix, &[vector, matrix]) => {
            ty.is_float() && ty.is_vector() && type_of(vector) == ty && type_of(matrix) == Type::matrix(ty, ty.lanes())
        }
        (Op::MatrixTimesMatrix, &[a, b]) => {
            ty.is_matrix() && ty.lanes() == ty.columns() && type_of(a) == ty && type_of(b) == ty
        }
        (Op::FMix | Op::FClamp | Op::Fma, &[a, b, c]) => ty.is_float() && [a, b, c].map(type_of) == [ty; 3],
        (Op::Local, _) => module.types.storage_class(ty) == Some(StorageClass::Function),
        (Op::Constant | Op::Global | Op::Branch, _) | (Op::Return, []) => true,
        _ => false,
    }
}

/// Whether `indices` lead from `base` to what a pointer of type `pointer` points at.
#[inline(always)]
fn leads_to(module: &Module, base: Value, indices: &[Value], pointer: Type) -> Option<bool> {
    let types = &module.types;
    let mut ty = types.pointee(module.ty(base))?;
    for &index in indices {
        let index_type = module.ty(index);
        ((index_type.is_int() && index_type.is_scalar()) || module.is_indexed_by_address(base)).then_some(())?;
        ty = match ty {
            _ if ty.is_vector() => ty.component(),
            _ if types.is_struct(ty) => types.members(ty).get(module.index(index)? as usize)?.ty,
            _ => types.part(ty, 0)?,
        };
    }
    let is_encoded = module.ty(base).with_encoded_pointee(ty) == Some(pointer);
    Some(
        is_encoded
            || (types.pointee(pointer)? == ty && types.storage_class(pointer) == types.storage_class(module.ty(base))),
    )
}

/// Whether picking `lanes` from a vector of type `source` makes a vector of type `ty`.
#[inline(always)]
pub(crate) fn swizzles(ty: Type, source: Type, lanes: &[u32]) -> bool {
    source.is_vector()
        && (2..=4).contains(&lanes.len())
        && ty == source.with_lanes(lanes.len() as u32)
        && lanes.iter().all(|&lane| lane < source.lanes())
}

/// Whether `lanes` of the `sources`, side by side, make a value of type `ty`.
#[inline(always)]
fn shuffles(ty: Type, sources: &[Type], lanes: &[u32]) -> bool {
    let available: u32 = sources.iter().map(|source| source.lanes()).sum();
    sources.iter().all(|source| source.is_vector() && source.component() == ty.component())
        && ty.columns() == 1
        && lanes.len() == ty.lanes() as usize
        && lanes.iter().all(|&lane| lane < available || lane == u32::MAX)
}

impl Module {
    /// Whether `value` applies an ordinary operation to each component of a cooperative matrix or vector.
    pub fn is_cooperative_arithmetic(&self, value: Value) -> bool {
        let (op, args) = (self.op(value), self.args(value));
        let is_cooperative = |value: Value| self.types.cooperative(self.ty(value)).is_some();
        let takes_numbers = op.effects().is_empty()
            && op.tail() == Tail::None
            && (op == Op::Bitcast || matches!(op.result(), Rule::Float | Rule::Int | Rule::Matrix));
        takes_numbers
            && is_cooperative(value)
            && args.len() == op.operands().len()
            && is_cooperative(args[0])
            && args.iter().all(|&arg| is_cooperative(arg) || self.ty(arg).is_scalar())
    }
}

#[inline(never)]
fn check_by_table(module: &Module, value: Value, op: Op, ty: Type, args: &[Value]) -> Result<(), String> {
    let rules = op.operands();
    if args.len() < rules.len() || (args.len() > rules.len() && op.tail() != Tail::Values) {
        return Err(format!("the instruction has {} operands where it takes {}", args.len(), rules.len()));
    }
    let checker = Checker { module, value, ty, args, first: args.first().map_or(Type::VOID, |&arg| module.ty(arg)) };
    if !checker.allows(op.result(), ty) && !matches!(op, Op::Call | Op::Unknown | Op::Verbatim) {
        return Err("the result type does not suit the instruction".into());
    }
    for (index, &arg) in args.iter().enumerate() {
        if !checker.allows(rules.get(index).copied().unwrap_or(Rule::Any), module.ty(arg)) {
            return Err(format!("operand {} has the wrong type", index + 1));
        }
    }
    match checker.relations(op) {
        Some(true) => Ok(()),
        _ => Err("the operands and the result type do not fit together".into()),
    }
}

struct Checker<'m> {
    module: &'m Module,
    value: Value,
    ty: Type,
    args: &'m [Value],
    first: Type,
}

impl Checker<'_> {
    #[inline(always)]
    fn allows(&self, rule: Rule, ty: Type) -> bool {
        let ints_like = |other: Type| ty.is_int() && ty.lanes() == other.lanes() && ty.bits() == other.bits();
        match rule {
            Rule::Nothing => ty == Type::VOID,
            Rule::Any => ty != Type::VOID,
            Rule::Is(exact) => ty == exact,
            Rule::Bits(shape) => ints_like(shape),
            Rule::Float => ty.is_float(),
            Rule::FloatScalar => ty.is_float() && ty.is_scalar(),
            Rule::Int => ty.is_int(),
            Rule::IntScalar => ty.is_int() && ty.is_scalar(),
            Rule::Bool => ty.is_bool(),
            Rule::Lanes => ty.columns() == 1,
            Rule::Matrix => ty.is_matrix(),
            Rule::Pointer => self.module.types.pointee(ty).is_some(),
            Rule::Same => ty == self.ty,
            Rule::Component => ty == self.ty.component(),
            Rule::First => ty == self.first,
            Rule::IntSame => ints_like(self.ty),
            Rule::IntFirst => ints_like(self.first),
            Rule::IntLanes | Rule::Count => ty.is_int() && ty.lanes() == self.ty.lanes(),
            Rule::FloatLanes => ty.is_float() && ty.lanes() == self.ty.lanes(),
            Rule::Components => ty.columns() == 1 && ty.scalar() == self.ty.scalar(),
        }
    }

    fn arg_type(&self, index: usize) -> Type {
        self.module.ty(self.args[index])
    }

    /// Whether the rules that the table cannot express hold for the instruction. `None` counts as false.
    #[inline]
    fn relations(&self, op: Op) -> Option<bool> {
        let Self { module, ty, args, first, .. } = *self;
        let (types, literals) = (&module.types, module.literals(self.value));
        let pointee = |index: usize| module.pointee(args[index]);
        let pair_of =
            |a: Type, second: &dyn Fn(Type) -> bool| matches!(types.members(ty), [x, y] if x.ty == a && second(y.ty));
        Some(match op {
            Op::Load | Op::InterpolateAtCentroid | Op::InterpolateAtSample => pointee(0) == ty,
            Op::InterpolateAtOffset => pointee(0) == ty && self.arg_type(1).lanes() == 2,
            Op::Store | Op::AtomicStore => pointee(0) == self.arg_type(1),
            Op::StoreLanes => pointee(0).with_lanes(literals.len() as u32) == self.arg_type(1),
            _ if op.is_atomic() => pointee(0) == ty && ty.is_scalar() && !ty.is_bool(),
            Op::AccessChain => leads_to(module, args[0], &args[1..], ty)?,
            Op::PtrAccessChain => leads_to(module, args[0], &args[2..], ty)?,
            Op::ArrayLength => {
                let members = types.members(pointee(0));
                *literals.first()? as usize + 1 == members.len()
                    && types.lengths(members.last()?.ty).next()? == Length::Runtime
            }
            Op::Local => types.storage_class(ty)? == StorageClass::Function,
            Op::ConstantComposite => self.construct()? && (!ty.is_vector() || args.len() == ty.lanes() as usize),
            Op::CompositeConstruct => self.construct()?,
            Op::CompositeExtract => self.part_at(first, literals)? == ty,
            Op::CompositeInsert => self.part_at(ty, literals)? == first,
            Op::VectorShuffle => shuffles(ty, &[first, self.arg_type(1)], literals),
            Op::Swizzle => shuffles(ty, &[first], literals),
            Op::VectorExtractDynamic => first.is_vector() && ty.is_scalar(),
            Op::VectorInsertDynamic | Op::VectorTimesScalar | Op::Splat => ty.is_vector(),
            Op::CopyLogical => types.is_aggregate(ty) && self.logically_equal(first, ty, &mut Default::default()),
            Op::Select => first.is_scalar() || (ty.is_vector() && ty.lanes() == first.lanes()),
            Op::Phi => args.iter().all(|&arg| module.ty(arg) == ty),
            Op::Bitcast => {
                let size = |ty: Type| match types.get(ty) {
                    TypeDef::Address(_) => Some(64),
                    _ => (ty.is_int() || ty.is_float()).then(|| ty.bits() * ty.lanes()),
                };
                size(first)? == size(ty)?
            }
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended | Op::ModfStruct => {
                pair_of(first, &|second| second == first)
            }
            Op::FrexpStruct => pair_of(first, &|exponent| exponent.is_int() && exponent.lanes() == first.lanes()),
            Op::Modf => pointee(1) == ty,
            Op::Frexp => pointee(1).is_int() && pointee(1).lanes() == ty.lanes(),
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                first.with_sign(false) == self.arg_type(1).with_sign(false) && (first.is_vector() || first.bits() == 32)
            }
            Op::ConvertUToPtr => matches!(types.get(ty), TypeDef::Address(_)),
            Op::ConvertPtrToU => matches!(types.get(first), TypeDef::Address(_)),
            Op::ConvertUToAccelerationStructureKHR => {
                first.bits() * first.lanes() == 64 && types.traits(ty) == Traits::OPAQUE
            }
            Op::InterpolateAtVertexAMD => pointee(0) == ty,
            Op::FragmentMaskFetchAMD | Op::FragmentFetchAMD => {
                self.arg_type(1).lanes() >= types.image(first)?.coordinate_lanes()
            }
            _ if op.is_vendor_image_access() && op.operands().get(2) == Some(&Rule::Any) => {
                types.image(first).and(types.image(self.arg_type(2))).is_some()
            }
            Op::ImageBoxFilterQCOM => types.image(first).is_some(),
            _ if op.is_ray_query() => {
                types.traits(pointee(0)) == Traits::QUERY
                    && (!op.picks_intersection() || module.bits(args[1]).is_some())
            }
            Op::SaturatedConvert => !types.is_aggregate(ty) && !types.is_aggregate(first),
            Op::Cross => ty.lanes() == 3,
            Op::Any | Op::All | Op::Dot => first.is_vector(),
            Op::VectorTimesMatrix => self.arg_type(1) == Type::matrix(first, ty.lanes()),
            Op::MatrixTimesVector => first == Type::matrix(ty, self.arg_type(1).lanes()),
            Op::MatrixTimesMatrix => {
                let right = self.arg_type(1);
                first == Type::matrix(ty.column(), right.lanes())
                    && right == Type::matrix(ty.with_lanes(right.lanes()), ty.columns())
            }
            Op::OuterProduct => ty == Type::matrix(first, self.arg_type(1).lanes()),
            Op::Transpose => ty == Type::matrix(first.with_lanes(first.columns()), first.lanes()),
            Op::Determinant => first.columns() == first.lanes() && first.component() == ty,
            Op::MatrixInverse => ty.columns() == ty.lanes(),
            _ if op.is_subgroup_arithmetic() && !self.has_suitable_group(literals) => false,
            Op::GroupIAdd | Op::GroupIMul => ty.is_int(),
            Op::GroupAnd | Op::GroupOr | Op::GroupXor => !ty.is_float(),
            Op::GroupQuadSwap => module.default_bits(args[1])? < 3,
            Op::Call => {
                let callee = &module.functions[module.callee(self.value)];
                // Once directions are known, a parameter that is only read takes the value in place of a pointer.
                let fits = |(&arg, &parameter): (&Value, &Value)| {
                    module.ty(arg) == module.ty(parameter)
                        || (module.has(parameter, crate::Flags::COPY_IN) && module.ty(arg) == module.pointee(parameter))
                };
                callee.result == ty
                    && args.len() == callee.parameters.len()
                    && args.iter().zip(&callee.parameters).all(fits)
            }
            Op::SampledImage => {
                alike(types.get(first), types.get(ty)) && types.get(self.arg_type(1)) == TypeDef::Sampler
            }
            Op::Image => alike(types.get(ty), types.get(first)),
            Op::ImageTexelPointer => {
                let image = types.image(pointee(0))?;
                image.storage && self.arg_type(1).lanes() >= image.coordinate_lanes() && types.pointee(ty)?.is_scalar()
            }
            _ if op.is_image_access() || op.is_image_query() => self.image_operation(op)?,
            _ => true,
        })
    }

    /// Whether a subgroup operation's second operand, if it has one, is a cluster size or a partition as its literal says.
    fn has_suitable_group(&self, literals: &[u32]) -> bool {
        let is_clustered = literals.first() == Some(&(spirv::GroupOperation::ClusteredReduce as u32));
        let lanes = if is_clustered { 1 } else { 4 };
        self.args.get(1).is_none_or(|&group| self.module.ty(group).is_int() && self.module.ty(group).lanes() == lanes)
    }

    fn part_at(&self, composite: Type, indices: &[u32]) -> Option<Type> {
        let types = &self.module.types;
        indices.first()?;
        indices.iter().try_fold(composite, |ty, &index| types.existing_part(ty, index))
    }

    fn construct(&self) -> Option<bool> {
        let Self { module, ty, args, .. } = *self;
        let mut parts = args.iter().map(|&arg| module.ty(arg));
        if ty.is_vector() {
            let lanes: u32 = parts.clone().map(Type::lanes).sum();
            return Some(lanes == ty.lanes() && parts.all(|part| self.allows(Rule::Components, part)));
        }
        if let Some(component) = module.types.cooperative(ty) {
            return Some(!args.is_empty() && parts.all(|part| part == component));
        }
        let count = match module.types.get(ty) {
            TypeDef::Array { length, .. } => module.default_length(length)?,
            _ => module.types.part_count(ty)?,
        };
        Some(count as usize == args.len() && (0..).zip(parts).all(|(i, part)| module.types.part(ty, i) == Some(part)))
    }

    fn logically_equal(&self, a: Type, b: Type, known: &mut rustc_hash::FxHashSet<(Type, Type)>) -> bool {
        let (module, types) = (self.module, &self.module.types);
        if a == b || !known.insert((a, b)) {
            return true;
        }
        match (types.get(a), types.get(b)) {
            (TypeDef::Array { element: a, length: m, .. }, TypeDef::Array { element: b, length: n, .. }) => {
                module.default_length(m) == module.default_length(n) && self.logically_equal(a, b, known)
            }
            (TypeDef::Struct(_), TypeDef::Struct(_)) => {
                let (a, b) = (types.members(a), types.members(b));
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.logically_equal(a.ty, b.ty, known))
            }
            _ => false,
        }
    }

    fn image_operation(&self, op: Op) -> Option<bool> {
        let (module, types, ty) = (self.module, &self.module.types, self.ty);
        let image = types.image(self.first)?;
        let has_no_filter = image.storage || image.dim == spirv::Dim::DimBuffer;
        if op.samples() && (has_no_filter || !matches!(types.get(self.first), TypeDef::SampledImage(_))) {
            return None;
        }
        match op {
            Op::ImageQuerySize | Op::ImageQuerySizeLod => return Some(ty.lanes() == image.size_lanes()),
            Op::ImageQueryLod => return Some(ty.lanes() == 2 && self.arg_type(1).lanes() >= image.spatial_lanes()),
            Op::ImageQueryLevels | Op::ImageQuerySamples => return Some(true),
            _ => {}
        }
        let access = ImageAccess::of(module, self.value);
        let all = |operands: &[Option<Value>], test: &dyn Fn(Type) -> bool| {
            operands.iter().flatten().all(|&v| test(module.ty(v)))
        };
        let is_offset = |ty: Type| ty.is_int() && ty.lanes() >= image.spatial_lanes();
        let texel = match (access.sparse, types.members(ty)) {
            (true, [code, texel]) if code.ty.is_int() && code.ty.is_scalar() => texel.ty,
            (true, _) => return None,
            (false, _) => access.texel.map_or(ty, |texel| module.ty(texel)),
        };
        Some(
            module.ty(access.coordinate).lanes() >= image.coordinate_lanes() + u32::from(access.projective)
                && texel.columns() == 1
                && !texel.is_bool()
                && texel.is_float() == image.texel.is_float()
                && all(&[access.reference, access.bias, access.min_level], &|ty| self.allows(Rule::FloatScalar, ty))
                && all(&[access.component, access.sample], &|ty| self.allows(Rule::IntScalar, ty))
                && all(&[access.level], &|ty| ty.is_scalar() && !ty.is_bool())
                && all(&[access.gradient_x, access.gradient_y], &|ty| {
                    ty.is_float() && ty.lanes() >= image.spatial_lanes()
                })
                && all(&[access.offset], &is_offset)
                && all(&[access.offsets], &|ty| {
                    types.is_array(ty) && types.part_count(ty) == Some(4) && is_offset(types.innermost(ty))
                }),
        )
    }
}

/// Whether `sampled` is the sampled image of `image`. The depth hint is ignored, since producers are loose about it.
fn alike(image: TypeDef, sampled: TypeDef) -> bool {
    matches!((image, sampled), (TypeDef::Image(a), TypeDef::SampledImage(b)) if ImageType { depth: b.depth, ..a } == b)
}
