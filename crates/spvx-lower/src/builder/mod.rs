//! The state that all passes share.

mod arithmetic;
mod control;
mod retype;
mod values;
mod walk;

use std::mem;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{EntryPoint, Error, Flags, Function, FunctionDef, Module, Op, Result, Traits, Type, Value};

pub use self::arithmetic::opposite;
pub(crate) use self::retype::{Originals, Retyper};
pub(crate) use self::values::Operand;
use self::walk::Aliases;
pub(crate) use self::walk::Step;
use crate::{Abilities, Api, HostFacts, Options, Profile, Program, Remark, Resource, Slots};

pub(crate) struct Builder<'a> {
    pub module: &'a mut Module,
    pub profile: &'a Profile,
    pub options: &'a Options,
    pub entry: EntryPoint,
    pub patch_function: Option<Function>,
    pub input_vertices: u32,
    pub calls: CallGraph,
    /// Every function that is reached. Those that a pass adds go at the end.
    pub functions: Vec<Function>,
    pub resources: Vec<Resource>,
    pub ports: Vec<Value>,
    pub variables: Vec<Value>,
    pub remarks: Vec<Remark>,
    pub facts: HostFacts,
    /// The variables that subpass inputs are read from, by attachment.
    pub attachments: Vec<(u32, Value)>,
    /// On a target with only counted loops: by its marker, how often a loop goes round at most, where that is known.
    pub loop_repeats: FxHashMap<Value, u32>,
    /// The resources that have to be shader resource views, whatever the options say.
    pub read_only_views: Vec<Value>,
    /// Whether this lane is a helper, for a compiler that cannot tell. See `helper_lanes`.
    pub helper_flag: Option<Value>,
    /// The body being built.
    pub out: Vec<Value>,
    /// The word offset that new instructions are made for.
    pub origin: u32,
    /// Flags that new instructions get.
    pub inherited: Flags,
    pub has_variable_pointers: bool,
    pub has_non_uniform: bool,
    pub has_handle_variables: bool,
    support: FxHashMap<(&'static str, Type), Function>,
    /// Where the instruction in hand stood in the body that is being rewritten.
    pub position: usize,
    aliases: Aliases,
    /// What `until_legal` has yet to show.
    pending: smallvec::SmallVec<[Value; 8]>,
    labels: u32,
    max_values: usize,
}

impl Deref for Builder<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'a> Builder<'a> {
    pub fn new(
        module: &'a mut Module,
        profile: &'a Profile,
        options: &'a Options,
        entry: EntryPoint,
        calls: CallGraph,
    ) -> Self {
        Self {
            max_values: module.binary.max_values(),
            module,
            profile,
            options,
            origin: entry.offset,
            entry,
            patch_function: None,
            input_vertices: 0,
            functions: {
                let mut all = Vec::with_capacity(calls.order().len() + 4);
                all.extend_from_slice(calls.order());
                all
            },
            calls,
            resources: Vec::new(),
            ports: Vec::new(),
            variables: Vec::new(),
            remarks: Vec::new(),
            facts: HostFacts::default(),
            attachments: Vec::new(),
            loop_repeats: FxHashMap::default(),
            read_only_views: Vec::new(),
            helper_flag: None,
            out: Vec::with_capacity(128),
            inherited: Flags::empty(),
            has_variable_pointers: false,
            has_non_uniform: false,
            has_handle_variables: false,
            support: FxHashMap::default(),
            position: 0,
            aliases: Aliases::default(),
            pending: smallvec::SmallVec::new(),
            labels: 0,
        }
    }

    pub fn finish(&mut self, slots: Slots) -> Program {
        Program {
            slots,
            entry: self.entry.clone(),
            patch_function: self.patch_function,
            input_vertices: self.input_vertices,
            links_by_register: self.is_direct3d() && !self.is_direct3d9(),
            has_nested_arrays: self.traits.contains(Traits::NESTED_ARRAY) && self.keeps_nested_arrays(),
            calls: mem::take(&mut self.calls),
            resources: mem::take(&mut self.resources),
            ports: mem::take(&mut self.ports),
            variables: mem::take(&mut self.variables),
            remarks: mem::take(&mut self.remarks),
            facts: mem::take(&mut self.facts),
        }
    }

    pub fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = pass(self)?;
        self.aliases = Aliases::default();
        if cfg!(debug_assertions) {
            self.functions.iter().try_for_each(|&function| spvx_ir::verify(self.module, function, name))?;
        }
        Ok(result)
    }

    /// Brings `calls` up to date, and `functions` into its order, if functions have come or gone.
    pub fn update_calls(&mut self) -> Result<()> {
        if self.calls.order() == self.functions {
            return Ok(());
        }
        let mut support: SmallVec<[Function; 8]> = self.support.values().copied().collect();
        support.sort_unstable();
        if !self.functions.iter().filter(|function| support.binary_search(function).is_err()).eq(self.calls.order()) {
            return self.summarize_calls();
        }
        self.calls.add_helpers(self.module, &support)?;
        self.functions.clear();
        self.functions.extend(self.calls.order());
        Ok(())
    }

    pub fn summarize_calls(&mut self) -> Result<()> {
        self.calls = CallGraph::of_roots(self.module, self.patch_function.into_iter().chain([self.entry.function]))?;
        self.functions.clear();
        self.functions.extend(self.calls.order());
        Ok(())
    }

    #[inline]
    pub fn is_direct3d(&self) -> bool {
        self.profile.api == Api::Direct3D
    }

    /// Shader model 3, whose conventions are nearer to those of old GLSL than to the later models'.
    #[inline]
    pub fn is_direct3d9(&self) -> bool {
        self.is_direct3d() && !self.can(Abilities::TRUE_INTEGERS)
    }

    /// A refusal of what only the oldest targets of each language lack.
    pub fn too_old(&self, message: &str) -> Error {
        self.unsupported(message).with_help(if self.is_direct3d() {
            "needs hlsl40 or later"
        } else {
            "needs glsl130 or essl300"
        })
    }

    #[inline]
    pub fn can(&self, abilities: Abilities) -> bool {
        self.profile.abilities.contains(abilities)
    }

    pub fn unsupported(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.origin, message)
    }

    /// The instructions of every function that is reached.
    pub fn instructions(&self) -> impl Iterator<Item = Value> + Clone {
        self.functions.iter().flat_map(|&function| &self.module.functions[function].body).copied()
    }

    /// Whether a storage image that is not written gets a shader resource view.
    pub fn is_read_only_view(&self, image: Value) -> bool {
        self.is_direct3d() && (self.options.read_only_image_srvs || self.read_only_views.contains(&image))
    }

    pub fn check_growth(&self) -> Result<()> {
        if self.value_count() > self.max_values {
            return Err(self.binary.too_much_growth(self.origin));
        }
        Ok(())
    }

    /// Builds a list of instructions apart from the body in hand.
    pub fn aside(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Value>> {
        let start = self.out.len();
        build(self)?;
        Ok(self.out.drain(start..).collect())
    }

    /// Puts new instructions at the start of the entry function, and counts them.
    pub fn prologue(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<usize> {
        let code = self.aside(build)?;
        if !code.is_empty() {
            self.module.functions[self.entry.function].body.splice(..0, code.iter().copied());
        }
        Ok(code.len())
    }

    pub fn add_function(&mut self, def: FunctionDef) -> Function {
        let function = self.module.functions.push(def);
        self.functions.push(function);
        function
    }

    /// Adds a function with no parameters and no result.
    pub fn add_procedure(&mut self, name: &str, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Function> {
        let (name, offset, body) = (self.add_name(name), self.origin, self.aside(build)?);
        Ok(self.add_function(FunctionDef { body, ..FunctionDef::new(name, Type::VOID, offset) }))
    }

    /// Makes a new entry function, whose body calls the old one.
    pub fn wrap_entry(&mut self, name: &str, body: impl FnOnce(&mut Self, Function) -> Result<()>) -> Result<()> {
        let inner = self.entry.function;
        self.origin = self.entry.offset;
        self.module.functions[inner].name = self.add_name(name);
        self.entry.function = self.add_procedure("", |b| body(b, inner))?;
        self.calls.add_entry(self.module, self.entry.function);
        Ok(())
    }

    /// Calls a support function, which is built on first use for each type of its first argument.
    pub fn support<const N: usize>(
        &mut self,
        name: &'static str,
        parameter_names: [&str; N],
        args: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        if self.inherited.contains(Flags::SPECIALIZED) {
            return body(self, args);
        }
        let key = (name, self.ty(args[0]));
        if let Some(&function) = self.support.get(&key) {
            return self.call(function, &args);
        }
        let inherited = mem::take(&mut self.inherited);
        let parameters: [Value; N] = std::array::from_fn(|index| {
            let name = self.add_name(parameter_names[index]);
            self.floating(Op::Parameter, self.ty(args[index]), name)
        });
        let outer = mem::take(&mut self.out);
        let result = body(self, parameters);
        self.statement(Op::ReturnValue, &[result], &[]);
        let mut def = FunctionDef::new(self.add_name(name), self.ty(result), self.origin);
        (def.parameters, def.body) = (parameters[..].into(), mem::replace(&mut self.out, outer));
        self.inherited = inherited;
        let function = self.add_function(def);
        self.support.insert(key, function);
        self.call(function, &args)
    }
}
