//! Emits instructions, constants, variables and accesses to them.

use spirv::StorageClass;
use spvx_ir::{Attributes, Flags, Function, Inst, Name, Op, Scalar, Type, Value};

use super::Cursor;
use crate::target::{Capabilities, Policies};

/// A value, or a number that becomes a constant of the same type as the other operands.
#[derive(Clone, Copy)]
pub enum Operand {
    Value(Value),
    Int(i64),
    Float(f64),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl Cursor<'_> {
    // Passes emit in hundreds of places, nearly all of which seldom run.
    #[inline(never)]
    pub fn emit_with(&mut self, op: Op, ty: Type, args: &[Value], literals: &[u32]) -> Value {
        let mut inst = Inst::new(op, ty, self.origin);
        inst.flags = self.inherited;
        if !ty.scalar().is_float() {
            inst.flags.remove(Flags::PRECISE);
        }
        let value = self.module.add(inst, args, literals);
        self.out.push(value);
        value
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.emit_with(op, ty, args, &[])
    }

    #[inline]
    pub fn statement(&mut self, op: Op, args: &[Value], literals: &[u32]) -> Value {
        self.emit_with(op, Type::VOID, args, literals)
    }

    /// Emits `inst` again with another type, so that its result can be converted.
    pub fn reissue(&mut self, inst: Value, ty: Type) -> Value {
        let copy = self.duplicate(inst);
        (self.module[copy].ty, self.module[copy].name) = (ty, Name::NONE);
        self.out.push(copy);
        copy
    }

    #[inline(never)]
    pub fn unplaced(&mut self, op: Op, ty: Type, name: Name) -> Value {
        let mut inst = Inst::new(op, ty, self.origin);
        inst.name = name;
        self.module.add(inst, &[], &[])
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.unplaced(Op::Null, ty, Name::NONE)
    }

    /// A scalar or vector constant with `bits` in every lane.
    pub fn splat_bits(&mut self, ty: Type, bits: u64) -> Value {
        self.module.constant(ty, bits, self.origin)
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.splat_bits(Type::UINT, number.into())
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.splat_bits(Type::INT, number.into())
    }

    pub fn constant_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.module.add(Inst::new(Op::ConstantComposite, ty, self.origin), parts, &[])
    }

    pub fn operand(&mut self, ty: Type, operand: impl Into<Operand>) -> Value {
        match (operand.into(), ty.scalar()) {
            (Operand::Value(value), _) => value,
            (Operand::Int(number), _) => self.splat_bits(ty, number as u64),
            (Operand::Float(number), Scalar::F64) => self.splat_bits(ty, number.to_bits()),
            (Operand::Float(number), _) => {
                let single = self.splat_bits(ty.with_scalar(Scalar::F32), (number as f32).to_bits().into());
                self.convert(single, ty.scalar())
            }
        }
    }

    /// A variable that is always written before it is read.
    pub fn temporary(&mut self, ty: Type) -> Value {
        let pointer = self.types.pointer(StorageClass::Function, ty);
        let variable = self.unplaced(Op::Local, pointer, Name::NONE);
        self.module[variable].flags = Flags::TEMPORARY;
        variable
    }

    /// A temporary that holds `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let variable = self.temporary(self.ty(value));
        self.store(variable, value);
        variable
    }

    pub fn new_global(&mut self, name: Name, class: StorageClass, ty: Type, attributes: Attributes) -> Value {
        let mut inst = Inst::new(Op::Global, ty, self.origin);
        inst.name = name;
        self.module.add_global(inst, class, ty, attributes)
    }

    /// Declares a module-scope variable that the module does not have, in private or workgroup memory.
    pub fn new_variable(&mut self, name: &str, class: StorageClass, ty: Type) -> Value {
        let name = self.add_name(name);
        let variable = self.new_global(name, class, ty, Attributes::default());
        self.interface.variables.push(variable);
        variable
    }

    /// A private variable that starts as false, or as zero.
    pub fn new_state(&mut self, name: &str, ty: Type) -> Value {
        let variable = self.new_variable(name, StorageClass::Private, ty);
        self.declaration(variable).initializer = Some(self.splat_bits(ty, 0));
        variable
    }

    pub fn raise(&mut self, flag: Value) {
        let yes = self.splat_bits(Type::BOOL, 1);
        self.store(flag, yes);
    }

    /// The declaration of a module-scope variable.
    pub fn declaration(&mut self, variable: Value) -> &mut spvx_ir::Global {
        self.module.global_mut(variable).expect("the interface's lists hold only module-scope variables")
    }

    /// Gives a module-scope variable, and every pointer into it, another storage class.
    pub fn move_to_class(&mut self, variable: Value, class: StorageClass) {
        self.declaration(variable).class = class;
        let chains =
            self.instructions().filter(|&inst| self.op(inst) == Op::AccessChain && self.root(inst) == variable);
        for pointer in chains.chain([variable]).collect::<Vec<_>>() {
            let pointee = self.pointee(pointer);
            self.module[pointer].ty = self.types.pointer(class, pointee);
        }
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointee(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.statement(Op::Store, &[pointer, value], &[]);
    }

    pub fn chain(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let pointee = indices.iter().fold(self.pointee(base), |ty, &index| self.part_type(ty, index));
        let ty = self.pointer_like(base, pointee);
        let args: spvx_ir::Path = [base].into_iter().chain(indices.iter().copied()).collect();
        self.emit(Op::AccessChain, ty, &args)
    }

    /// The type of a pointer to `pointee`, in the same memory as `pointer`.
    pub fn pointer_like(&mut self, pointer: Value, pointee: Type) -> Type {
        let class = self.types.storage_class(self.ty(pointer)).unwrap_or(StorageClass::Function);
        self.types.pointer(class, pointee)
    }

    pub fn part_type(&self, composite: Type, index: Value) -> Type {
        self.types.part(composite, self.index(index).unwrap_or(0)).unwrap_or(Type::VOID)
    }

    pub fn call(&mut self, function: Function, args: &[Value]) -> Value {
        self.emit_with(Op::Call, self.module.functions[function].result, args, &[function.as_u32()])
    }

    /// Emits a return whose value does not matter, from a function whose result has the type `result`.
    pub fn return_anything(&mut self, result: Type) {
        if result == Type::VOID {
            self.statement(Op::Return, &[], &[]);
        } else {
            let zero = self.zero(result);
            self.statement(Op::ReturnValue, &[zero], &[]);
        }
    }

    /// Whether a storage image that is not written is declared as a texture, which in Direct3D is a shader resource view.
    pub fn is_read_only_view(&self, image: Value) -> bool {
        if !self.follows(Policies::VIEWS) {
            let has_only_textures = !self.can(Capabilities::STORAGE_IMAGES) && self.can(Capabilities::TEXEL_FETCH);
            return has_only_textures && self.target.reads_manifest();
        }
        self.target.options.read_only_image_srvs || self.interface.read_only_views.contains(&image)
    }
}
