//! What a module declares, and what its entry points do with it.
//!
//! ```
//! # let bytes = std::fs::read("samples/lighting.frag.spv")?;
//! let reflection = spvx::Module::parse(&bytes)?.reflect()?;
//! for variable in reflection.variables() {
//!     println!("{:?} `{}` at binding {:?}", variable.kind(), variable.name(), variable.binding());
//!     for member in reflection.ty(variable.element_type()).members() {
//!         println!("  `{}` at offset {:?}", member.name(), member.offset());
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Names are as the module has them, empty if it has none, and may hold any character. Capabilities, decorations,
//! execution modes and built-ins are spelled as in the SPIR-V specification.

mod annotations;
mod constants;
mod data;
mod entry_points;
mod handles;
mod pointers;
mod source;
mod types;
mod variables;

use spirv::Op;
use spvx_analysis::calls::CallGraph;
use spvx_analysis::footprint::Footprints;
use spvx_analysis::references::{Budget, References};

pub use self::annotations::{Annotation, Operand};
pub use self::constants::{Constant, ConstantValue, Count};
use self::data::data;
pub use self::entry_points::{EntryPoint, SamplerPair};
pub use self::handles::{ConstantId, EntryPointId, MemberId, TypeId, VariableId};
pub use self::pointers::BufferPointer;
pub(crate) use self::source::{Source, Subject};
pub use self::types::{Member, Scalar, Type, TypeKind};
pub use self::variables::{BuiltIn, ByteRange, Variable, VariableKind};

const VERSION: u32 = 1;

data! {
    /// The result of [`Module::reflect`](crate::Module::reflect) or of
    /// [`Module::reflect_entry_point`](crate::Module::reflect_entry_point).
    pub struct Reflection {
        /// The version of the serialised format, which is 1. Fields may be added without changing it.
        version: u32,
        /// The module's major and minor version.
        spirv_version: (u8, u8),
        /// The language that it was compiled from, such as `GLSL` or `HLSL`, if it says so.
        source_language: Option<String> => Option<&str>,
        /// The version of that language, such as 450.
        source_version: Option<u32>,
        /// The capabilities that the module declares.
        capabilities: Vec<String> => &[String],
        /// The extensions that the module declares.
        extensions: Vec<String> => &[String],
        /// The entry points that were reflected. Whatever is said about use, is said about all of them together.
        entry_points: Vec<EntryPoint> => &[EntryPoint],
        /// Resources, stage inputs and outputs, and the other global variables, in the order of their ids.
        variables: Vec<Variable> => &[Variable],
        /// The built-ins among those variables and their members.
        built_ins: Vec<BuiltIn> => &[BuiltIn],
        /// All the module's specialisation constants.
        specialization_constants: Vec<Constant> => &[Constant],
        /// The types of physical buffer pointers.
        buffer_pointers: Vec<BufferPointer> => &[BufferPointer],
        /// Every type that the rest refers to, in the order of their ids.
        types: Vec<Type> => &[Type],
        /// The module's further structs, arrays and physical pointers, with their parts, in the order of their ids.
        /// Only code uses them, if anything does. The reflection of one entry point has none.
        other_types: Vec<Type> => &[Type],
    }
}

impl Reflection {
    /// Looks a type up.
    ///
    /// # Panics
    ///
    /// If `id` is from another reflection, and this one lacks it.
    pub fn ty(&self, id: TypeId) -> &Type {
        let mut lists = [&self.types, &self.other_types].into_iter();
        let found = lists.find_map(|types| types.get(types.binary_search_by_key(&id, Type::id).ok()?));
        found.expect("the type is from this reflection")
    }

    /// Looks a variable up. The reflection of an entry point lacks those that it does not use.
    pub fn variable(&self, id: VariableId) -> Option<&Variable> {
        self.variables.binary_search_by_key(&id, Variable::id).ok().map(|index| &self.variables[index])
    }
}

/// Reflects all that the module declares, or with `only`, one entry point and what it uses.
pub(crate) fn reflect(module: &spvx_ir::Module, only: Option<EntryPointId>) -> spvx_ir::Result<Reflection> {
    let source = &Source::new(module);
    let ids = (0..module.entry_points.len()).map(EntryPointId).filter(|&id| only.is_none_or(|only| only == id));
    let calls = CallGraph::of_roots(module, ids.clone().map(|id| module.entry_points[id.0].function))?;
    let functions = calls.order();
    let declared = source.variables.iter().filter_map(|raw| source.value(raw.result()?));
    let values = declared.chain(module.globals.iter().map(|global| global.value));
    let values = values.filter_map(|value| Some((value, source.value(module.result_id(value)?)?)));
    let footprints = Footprints::compute(module, &source.definitions, values, functions);
    let references = References::compute(&source.definitions);
    let has_built_in = entry_points::has_workgroup_size_built_in(source);
    let mut budget = Budget::new(&module.binary);
    let describe = |id: EntryPointId| {
        budget.check(module.entry_points[id.0].offset)?;
        Ok(entry_points::describe(source, id, &references, &footprints, has_built_in, &mut budget))
    };
    let entry_points: Vec<_> = ids.map(describe).collect::<spvx_ir::Result<_>>()?;

    let types = types::Table::new(source);
    let mut variables = variables::describe(source, &types, &entry_points, &footprints);
    variables.retain(|variable| only.is_none() || variable.is_used);
    let buffer_pointers = pointers::describe(source, only.map(|_| functions), &types, &variables);
    let roots = variables.iter().map(|variable| variable.ty).chain(buffer_pointers.iter().map(|pointer| pointer.ty));
    let reached = types.reached_from(roots);
    let others = types.reached_from(types.composites().filter(|_| only.is_none()));
    let declared = |op: Op| source.instructions().filter(move |raw| raw.is(op)).flat_map(|raw| source.operands(raw, 0));
    Ok(Reflection {
        version: VERSION,
        spirv_version: module.binary.version(),
        source_language: declared(Op::Source).next().map(|language| language.to_string()),
        source_version: source.instructions().find(|raw| raw.is(Op::Source)).and_then(|raw| raw.word(1).ok()),
        capabilities: declared(Op::Capability).map(|name| name.to_string()).collect(),
        extensions: declared(Op::Extension).map(|name| name.to_string()).collect(),
        entry_points,
        built_ins: variables::built_ins(source, &types, &variables, &footprints),
        specialization_constants: constants::describe(source),
        types: reached.iter().filter_map(|&id| types.get(id)).cloned().collect(),
        other_types: others.difference(&reached).filter_map(|&id| types.get(id)).cloned().collect(),
        variables,
        buffer_pointers,
    })
}
