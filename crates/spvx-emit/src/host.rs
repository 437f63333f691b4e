//! The names by which a host finds stage variables and plain uniforms.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::MatrixLayout;
use spvx_ir::{Qualifiers, Type, TypeDef, Value};
use spvx_lower::interface::BufferForm;

use crate::{Dialect, Printer, Span, Symbol};

/// The attributes that stand for the vertex index and the instance index, where the target has neither.
pub const INDEX_ATTRIBUTES: [&str; 2] = ["spvx_vertex_index", "spvx_instance_index"];

const MAX_UNIFORMS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Port {
    pub name: Span,
    /// The HLSL semantic. It is empty in GLSL.
    pub semantic: Span,
    pub is_output: bool,
    pub location: u32,
    pub index: u32,
    /// What an attribute stands for, if the host has to supply a built-in.
    pub builtin: Option<BuiltIn>,
    /// The type, without any array dimensions.
    pub ty: Type,
    /// How many elements it has if it is an array, not counting the dimension of vertices.
    pub length: Option<u32>,
    pub is_flat: bool,
}

/// A scalar, vector or matrix of a block that is declared as plain uniforms, or an array of them.
#[derive(Clone, Debug)]
pub struct PlainUniform {
    /// An index into the program's resources.
    pub resource: usize,
    /// The index of its buffer, if the resource is an array of buffers.
    pub element: u32,
    pub name: String,
    pub offset: u32,
    /// The type that the source declares. `stored` is the type in the buffer, which the target may lack.
    pub ty: Type,
    pub stored: Type,
    pub count: u32,
    pub array_stride: u32,
    pub matrix: MatrixLayout,
}

impl<'m, D: Dialect> Printer<'m, D> {
    #[inline]
    fn chosen(&self, choices: &'m [(String, String)], variable: Value) -> Option<&'m str> {
        choices.iter().rfind(|(name, _)| name == self.text(self.symbol_of(variable))).map(|(_, text)| text.as_str())
    }

    /// The type that an option declares a variable with.
    #[inline]
    pub fn chosen_type(&self, variable: Value) -> Option<&'m str> {
        self.chosen(&self.options.variable_types, variable)
    }

    /// Puts what an option gives in place of the names of resources and ports.
    pub fn substitute(&mut self) {
        let program = self.program;
        let plain = program.resources.iter().filter(|resource| resource.form.is_none());
        for variable in plain.map(|resource| resource.variable).chain(program.ports.iter().copied()) {
            if let Some(text) = self.chosen(&self.options.substitutes, variable) {
                let symbol = self.verbatim(text, Symbol::default());
                self.set_symbol(variable, symbol);
                self.binding(variable).is_built_in = true;
            }
        }
    }

    #[inline]
    pub fn is_substituted(&self, variable: Value) -> bool {
        self.binding_of(variable).is_built_in
    }

    /// Lists a port for the host, under the name that it has been declared by.
    pub fn publish(&mut self, global: &spvx_ir::Global, is_flat: bool) {
        self.publish_as(global, self.symbol_of(global.value), Symbol::default(), is_flat);
    }

    pub fn publish_as(&mut self, global: &spvx_ir::Global, name: Symbol, semantic: Symbol, is_flat: bool) {
        let (module, attributes) = (self.module, global.attributes);
        let lengths = module.types.lengths(global.ty).skip(attributes.has(Qualifiers::ARRAYED).into());
        self.ports.reserve_exact(self.program.ports.len() - self.ports.len());
        self.ports.push(Port {
            name: name.span(),
            semantic: semantic.span(),
            is_output: global.class == StorageClass::Output,
            location: attributes.location.unwrap_or(0),
            index: attributes.index,
            builtin: attributes.builtin,
            ty: module.types.innermost(global.ty),
            length: lengths.filter_map(|length| module.default_length(length)).reduce(u32::saturating_mul),
            is_flat,
        });
    }

    pub(crate) fn plain_uniforms(&mut self) -> Vec<PlainUniform> {
        let mut found = Vec::new();
        for (index, resource) in
            self.program.resources.iter().enumerate().filter(|(_, resource)| resource.form == Some(BufferForm::Loose))
        {
            let whole = PlainUniform {
                resource: index,
                element: 0,
                name: self.names.get(self.symbol_of(resource.variable)).to_owned(),
                offset: 0,
                ty: self.module.pointee(resource.variable),
                stored: resource.contents,
                count: 1,
                array_stride: 0,
                matrix: MatrixLayout::default(),
            };
            self.find_uniforms(whole, self.flattened.get(&resource.variable).copied(), &mut found);
        }
        found
    }

    /// Adds the plain uniforms that `whole` consists of to `found`. If `whole` is a block whose members are globals,
    /// `names` is the index in `Printer::members` of their names.
    fn find_uniforms(&mut self, whole: PlainUniform, names: Option<usize>, found: &mut Vec<PlainUniform>) {
        let (module, types) = (self.module, &self.module.types);
        if found.len() > MAX_UNIFORMS {
            return self.refuse(format!("the blocks make more than {MAX_UNIFORMS} plain uniforms"), None);
        }
        match types.get(whole.ty) {
            TypeDef::Struct(_) => {
                let first = names.unwrap_or_else(|| self.struct_names(whole.ty).first_member);
                for (index, (member, stored)) in
                    types.members(whole.ty).iter().zip(types.members(whole.stored)).enumerate()
                {
                    let own = self.names.get(self.members[first + index]);
                    let part = PlainUniform {
                        name: if names.is_some() { own.to_owned() } else { format!("{}.{own}", whole.name) },
                        offset: whole.offset.saturating_add(member.attributes.offset.unwrap_or(0)),
                        ty: member.ty,
                        stored: stored.ty,
                        matrix: MatrixLayout::of(member),
                        ..whole
                    };
                    self.find_uniforms(part, None, found);
                }
            }
            TypeDef::Array { element, length, stride } => {
                let count = module.default_length(length).unwrap_or(0);
                // The declared array may have been flattened, so the stored type can have more dimensions.
                let stored = if types.is_array(element) {
                    types.part(whole.stored, 0).unwrap_or(element)
                } else {
                    types.innermost(whole.stored)
                };
                if element.is_numeric() {
                    return found.push(PlainUniform { ty: element, stored, count, array_stride: stride, ..whole });
                }
                for index in 0..count.min(MAX_UNIFORMS as u32 + 2) {
                    let part = PlainUniform {
                        // Only an array of buffers has no stride, and there the index picks the buffer.
                        element: if stride == 0 { index } else { whole.element },
                        name: format!("{}[{index}]", whole.name),
                        offset: whole.offset.saturating_add(index.saturating_mul(stride)),
                        ty: element,
                        stored,
                        ..whole
                    };
                    self.find_uniforms(part, None, found);
                }
            }
            _ => found.push(whole),
        }
    }
}
