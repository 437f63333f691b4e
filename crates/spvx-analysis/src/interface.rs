//! Which global variables and built-ins an entry point really uses, and how.

use spvx_ir::{Effects, Flags, Function, Module, Op, Rule, Value};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Access: u8 {
        /// Some instruction names it.
        const NAMED = 1 << 0;
        /// For an image, `READ`, `WRITTEN` and `ATOMIC` are about its texels.
        const READ = 1 << 1;
        const WRITTEN = 1 << 2;
        const ATOMIC = 1 << 3;
        /// A struct or an array is loaded or stored as a whole.
        const AGGREGATE = 1 << 4;
        const COHERENT = 1 << 5;
        const VOLATILE = 1 << 6;
        /// Written other than by an atomic.
        const STORED = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub access: Access,
    /// A bit for each member or element that an access chain names. The last bit stands for all from 31 on.
    parts: u32,
}

impl Usage {
    pub fn is_used(self) -> bool {
        !self.access.is_empty()
    }

    pub fn has(self, access: Access) -> bool {
        self.access.intersects(access)
    }

    /// Whether a member of a struct, such as a built-in of `gl_PerVertex`, may be used.
    pub fn uses_part(self, index: u32) -> bool {
        self.parts & part_bit(index) != 0
    }
}

fn part_bit(index: u32) -> u32 {
    1 << index.min(31)
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The usage of each variable of `Module::globals`, in the same order.
    usages: Vec<Usage>,
}

impl Interface {
    /// The usage of every global by `functions`, which are all that the entry point reaches.
    pub fn compute(module: &Module, functions: &[Function]) -> Self {
        let mut this = Self::default();
        functions.iter().for_each(|&function| this.add(module, &module.functions[function].body));
        this
    }

    /// Adds the uses in `code` to those that are known.
    pub fn add(&mut self, module: &Module, code: &[Value]) {
        self.usages.resize(module.globals.len(), Usage::default());
        for &inst in code {
            self.instruction(module, inst);
        }
    }

    /// Adds `usage` to that of the variable at `index`.
    #[inline]
    pub fn include(&mut self, index: usize, usage: Usage) {
        self.usages[index].access |= usage.access;
        self.usages[index].parts |= usage.parts;
    }

    /// The usage of the variable at `index` in `Module::globals`.
    pub fn usage(&self, index: usize) -> Usage {
        self.usages.get(index).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn instruction(&mut self, module: &Module, inst: Value) {
        let (op, is_ordered) = (module.op(inst), || module.has(inst, Flags::COHERENT | Flags::VOLATILE));
        if op.is_arithmetic() {
            return;
        }
        match op {
            Op::Load if module.ty(inst).is_numeric() && !is_ordered() => {
                self.touch(module, module.arg(inst, 0), Access::READ)
            }
            Op::Store if module.ty(module.arg(inst, 1)).is_numeric() && !is_ordered() => {
                self.touch(module, module.arg(inst, 0), Access::WRITTEN | Access::STORED)
            }
            Op::AccessChain => {
                let args = module.args(inst);
                if let Some(index) = module.global_index(args[0]) {
                    let part = args.get(1).and_then(|&part| module.index(part));
                    self.usages[index].access |= Access::NAMED;
                    self.usages[index].parts |= part.map_or(u32::MAX, part_bit);
                }
            }
            _ => self.other_instruction(module, inst, op),
        }
    }

    #[inline(never)]
    fn other_instruction(&mut self, module: &Module, inst: Value, op: Op) {
        match op {
            _ if op.has(Effects::OUTPUTS) => self.escape(module, inst),
            Op::ImageRead | Op::ImageWrite => {
                self.touch(module, module.handle_sources(module.arg(inst, 0)).0, access_of(module, inst));
            }
            _ if op.operands().first() == Some(&Rule::Pointer) => {
                let pointer = module.arg(inst, 0);
                if module.op(module.root(pointer)) == Op::Global {
                    let pointee = module.pointee(pointer);
                    let mut access = access_of(module, inst);
                    access.set(
                        Access::AGGREGATE,
                        op.has(Effects::READ | Effects::WRITE) && module.types.is_aggregate(pointee),
                    );
                    self.touch(
                        module,
                        pointer,
                        if module.types.image(pointee).is_some() { Access::empty() } else { access },
                    );
                }
                if op == Op::Store && module.is_pointer(module.arg(inst, 1)) {
                    self.escape(module, inst);
                }
            }
            Op::Call | Op::Phi | Op::Select | Op::CopyObject | Op::ReturnValue => {
                self.escape(module, inst);
            }
            _ => {}
        }
    }

    /// Records that the pointers which `inst` takes may be used in any way.
    fn escape(&mut self, module: &Module, inst: Value) {
        for &arg in module.args(inst).iter().filter(|&&arg| module.is_pointer(arg)) {
            self.touch(module, arg, Access::READ | Access::WRITTEN | Access::AGGREGATE);
        }
    }

    #[inline(always)]
    fn touch(&mut self, module: &Module, pointer: Value, access: Access) {
        let (index, parts) = match module.op(pointer) {
            Op::Local => return,
            Op::Global => (module.global_index(pointer), u32::MAX),
            _ => (module.global_index(module.root(pointer)), 0),
        };
        if let Some(index) = index {
            self.include(index, Usage { access: access | Access::NAMED, parts });
        }
    }
}

fn access_of(module: &Module, inst: Value) -> Access {
    let (op, mut access) = (module.op(inst), ordering(module, inst));
    access.set(Access::READ, op.has(Effects::READ));
    access.set(Access::WRITTEN, op.has(Effects::WRITE));
    access.set(Access::STORED, op.has(Effects::WRITE) && !op.is_atomic());
    access.set(Access::ATOMIC, op.is_atomic());
    access
}

#[inline(always)]
fn ordering(module: &Module, inst: Value) -> Access {
    let mut access = Access::empty();
    access.set(Access::COHERENT, module.has(inst, Flags::COHERENT));
    access.set(Access::VOLATILE, module.has(inst, Flags::VOLATILE));
    access
}

#[cfg(test)]
mod tests;
