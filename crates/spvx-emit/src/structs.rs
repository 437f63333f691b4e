//! The names of structs, of blocks and of their members.

use crate::names::Scope;
use crate::{Dialect, Printer, Symbol};
use spvx_ir::{Member, Qualifiers, Type, Value};
use spvx_lower::interface::BufferForm;

/// How many earlier structs are searched for one that is declared alike. It keeps the search from being quadratic.
const MAX_TWINS_CHECKED: usize = 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct StructNames {
    /// The struct's name. It has none until it is used as a type, rather than only as a block.
    pub name: Symbol,
    /// The index in `Printer::members` of the name of its first member.
    pub first_member: usize,
}

impl<D: Dialect> Printer<'_, D> {
    /// Begins a struct that the dialect makes up, whose members `claim_member` then names.
    pub fn begin_members(&mut self) {
        self.names.begin_struct();
    }

    pub fn claim_member(&mut self, wish: &str) -> Symbol {
        self.names.claim(Symbol::default(), wish, Scope::Member)
    }

    /// Makes the members of a block global names, which start with `prefix` if there is one.
    pub fn flatten(&mut self, block: Value, prefix: Symbol) {
        self.flattened.insert(block, self.members.len());
        self.add_member_names(self.module.pointee(block), prefix, Scope::Global);
    }

    fn add_member_names(&mut self, ty: Type, prefix: Symbol, scope: Scope) {
        let members = self.module.types.members(ty);
        self.members.reserve(members.len().max(16));
        for (index, member) in members.iter().enumerate() {
            // An unnamed member is named by its index, since the stages of a program have to agree on a block's names.
            let symbol = match self.module.text(member.name) {
                "" => self.names.claim(prefix, &["m", itoa::Buffer::new().format(index)].concat(), scope),
                wish => self.names.claim(prefix, wish, scope),
            };
            self.members.push(symbol);
        }
    }

    /// Has the only member of `block` written as the global `name`.
    pub fn name_only_member(&mut self, block: Value, name: Symbol) {
        self.flattened.insert(block, self.members.len());
        self.members.push(name);
    }

    /// The name of a member of a block.
    pub fn block_member(&mut self, block: Value, index: usize) -> Symbol {
        let first = self.flattened.get(&block).copied();
        let first = first
            .unwrap_or_else(|| self.struct_names(self.module.types.innermost(self.module.pointee(block))).first_member);
        self.members[first + index]
    }

    #[inline]
    pub(crate) fn struct_names(&mut self, ty: Type) -> StructNames {
        self.structs.get(&ty).copied().unwrap_or_else(|| self.name_members(ty))
    }

    /// Names the structs that other stages declare too, before anything of this stage can take their names.
    pub(crate) fn name_shared_types(&mut self) {
        let (module, program) = (self.module, self.program);
        let resources = program.resources.iter().map(|resource| (resource.variable, resource.form));
        for (variable, form) in resources.chain(program.ports.iter().map(|&port| (port, None))) {
            let ty = module.types.innermost(module.pointee(variable));
            // HLSL declares a storage buffer without its block's type, so that needs no name.
            if !module.types.is_struct(ty) || matches!(form, Some(BufferForm::Bytes | BufferForm::Structured { .. })) {
                continue;
            }
            if self.flattened.contains_key(&variable) || matches!(form, Some(BufferForm::Block { .. })) {
                self.struct_names(ty);
            } else {
                self.struct_name(ty);
            }
        }
    }

    fn name_members(&mut self, ty: Type) -> StructNames {
        let types = &self.module.types;
        // The structs among its members are named first, so that no member's name hides one.
        for inner in
            types.members(ty).iter().map(|member| types.innermost(member.ty)).filter(|&inner| types.is_struct(inner))
        {
            self.struct_name(inner);
        }
        let names = StructNames { name: Symbol::default(), first_member: self.members.len() };
        self.names.begin_struct();
        self.add_member_names(ty, Symbol::default(), Scope::Member);
        self.structs.insert(ty, names);
        names
    }

    pub(crate) fn struct_name(&mut self, ty: Type) -> Symbol {
        let mut names = self.struct_names(ty);
        if names.name.is_none() {
            let wish = self.module.types.struct_def(ty).map_or("", |def| self.module.text(def.name));
            let mut recent = self.declared_structs.iter().rev().take(MAX_TWINS_CHECKED);
            match recent.find(|&&other| !wish.is_empty() && self.reads_alike(ty, other)) {
                Some(twin) => names = self.structs[twin],
                None => {
                    names.name = self.names.claim(Symbol::default(), wish, Scope::Type);
                    self.declared_structs.push(ty);
                }
            }
            self.structs.insert(ty, names);
        }
        names.name
    }

    /// Whether two structs would be declared alike, whatever their layouts. The structs in them must have names
    /// already.
    fn reads_alike(&self, a: Type, b: Type) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let name = |ty| types.struct_def(ty).map(|def| module.text(def.name));
        let symbol = |ty| self.structs.get(&ty).map(|names| names.name);
        let alike = |(a, b): (&Member, &Member)| {
            let (inner_a, inner_b) = (types.innermost(a.ty), types.innermost(b.ty));
            module.text(a.name) == module.text(b.name)
                && types.lengths(a.ty).eq(types.lengths(b.ty))
                && (inner_a == inner_b || (symbol(inner_a).is_some() && symbol(inner_a) == symbol(inner_b)))
                && a.attributes.has(Qualifiers::RELAXED_PRECISION) == b.attributes.has(Qualifiers::RELAXED_PRECISION)
                && self.dialect.member_qualifiers(module, a) == self.dialect.member_qualifiers(module, b)
        };
        name(a) == name(b)
            && types.members(a).len() == types.members(b).len()
            && types.members(a).iter().zip(types.members(b)).all(alike)
    }
}
