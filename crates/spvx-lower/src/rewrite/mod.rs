//! The cursor that passes walk and build with. It knows no pass.
//!
//! A pass asks the cursor to [rewrite](Cursor::rewrite_all) the function bodies. The cursor shows it one instruction at
//! a time; the pass emits whatever should come first, and answers with a [`Step`]: keep it, remove it or replace it.
//!
//! The other files add ways to emit: single instructions, control flow, support functions, and the emulations that more
//! than one phase needs. `workarounds/dxc/shifted_divisors.rs` is a short pass to start from. Most passes need only these:
//!
//! | To | Call |
//! |---|---|
//! | Visit instructions | `rewrite_all`, `rewrite_all_where`; `instructions` only to look |
//! | Read one | `op`, `ty`, `arg`, `args`, `bits`, `root`, `pointee` |
//! | Compute | `unary`, `binary`, `ternary`, `compare`, `select`, `convert`, `emit`; `reissue` for a changed copy |
//! | Reach memory | `chain`, `load`, `store`, `temporary`, `spill` |
//! | Branch and loop | `when`, `repeat` |
//! | Add code at the start, or around the entry function | `prologue`, `wrap_entry` |
//! | Share an emulation as a function | `support` |
//! | Refuse, or approximate | `unsupported`, `refuse`, `approximate` |

mod addressing;
mod aggregates;
mod arithmetic;
mod atomics;
mod control;
pub mod entry_only;
mod functions;
mod memory;
mod messages;
mod non_uniform;
mod phases;
mod ports;
mod retype;
pub(crate) mod subgroups;
pub mod supplied;
mod text;
mod values;
mod walk;
mod wide;

use std::mem;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{EntryPoint, Flags, Function, Module, Result, Stage, Traits, Type, Value};

pub(crate) use self::addressing::{Address, Position};
pub(crate) use self::atomics::float_combination;
pub use self::phases::{Breach, Observer, Promise, ensure};
pub(crate) use self::retype::{Originals, Retyper};
pub use self::values::Operand;
use self::walk::Aliases;
pub use self::walk::Step;
pub(crate) use self::wide::high_product;
use crate::interface::{Interface, Program, Slots};
use crate::target::{Capabilities, Policies, Target, Workarounds};

/// What `structure` has seen in the code that is reached, so that later passes need not look.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// A pointer is selected, stored, loaded or compared.
    pub has_variable_pointers: bool,
    /// An image, a sampler or an acceleration structure is stored in a variable.
    pub has_handle_variables: bool,
    pub has_non_uniform: bool,
}

/// The most times that each loop goes round, where that is known. The key is the loop's `Op::Loop`.
pub type LoopBounds = FxHashMap<Value, u32>;

/// The shader that is being lowered, and the place in it where instructions are emitted. A cursor dereferences to the
/// module.
pub struct Cursor<'a> {
    pub target: Target<'a>,
    pub interface: Interface,

    // The shader that is being rewritten.
    pub module: &'a mut Module,
    pub entry: EntryPoint,
    pub calls: CallGraph,
    /// Every function that is reached, callees first. Those that a pass adds go at the end until `update_calls`.
    pub functions: Vec<Function>,

    // The cursor's place in the shader.
    /// The body being built. Emitting appends to it.
    pub out: Vec<Value>,
    /// Where the instruction in hand stood in the body that is being rewritten.
    pub position: usize,
    /// The word offset that new instructions and diagnostics get.
    pub origin: u32,
    /// Flags that new instructions get.
    pub inherited: Flags,

    aliases: Aliases,
    /// A stack of the instructions that a rule has emitted, and that `until_legal` has yet to run the rule on.
    pending: SmallVec<[Value; 8]>,
    /// The support functions, by their name and the type of their first parameter.
    support: FxHashMap<(&'static str, Type), Function>,
    /// Whether a support function has gained a call since `calls` was last brought up to date.
    has_reused_support: bool,
    labels: u32,
    max_values: usize,
    promises: Vec<(&'static str, Promise)>,
    observer: Option<&'a mut Observer<'a>>,
}

impl Deref for Cursor<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Cursor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn new(
        module: &'a mut Module,
        entry: EntryPoint,
        target: Target<'a>,
        observer: Option<&'a mut Observer<'a>>,
    ) -> Result<Self> {
        module.check_type_sizes()?;
        // Where ports are in the signature, hull and geometry shaders write private copies of their outputs.
        module.shares_outputs = match entry.stage {
            Stage::TessellationControl | Stage::Geometry => !target.follows(Policies::PORTS_IN_SIGNATURE),
            stage => matches!(stage, Stage::Task | Stage::Mesh),
        };
        let calls = CallGraph::of_entry(module, entry.function)?;
        let mut functions = Vec::with_capacity(calls.order().len() + 4);
        functions.extend_from_slice(calls.order());
        Ok(Self {
            target,
            interface: Interface::default(),
            max_values: module.binary.max_values(),
            module,
            origin: entry.offset,
            entry,
            calls,
            functions,
            out: Vec::with_capacity(128),
            position: 0,
            inherited: Flags::empty(),
            aliases: Aliases::default(),
            pending: SmallVec::new(),
            support: FxHashMap::default(),
            has_reused_support: false,
            labels: 0,
            promises: Vec::new(),
            observer,
        })
    }

    pub(crate) fn finish(&mut self, slots: Slots) -> Program {
        let Interface { resources, ports, variables, patch_function, input_vertices, remarks, refusals, facts, .. } =
            mem::take(&mut self.interface);
        Program {
            entry: self.entry.clone(),
            calls: mem::take(&mut self.calls),
            links_by_register: self.follows(Policies::LINK_BY_REGISTER),
            has_nested_arrays: self.traits.contains(Traits::NESTED_ARRAY) && self.target.keeps_nested_arrays(),
            unassignable: self.target.unassignable(),
            patch_function,
            input_vertices,
            resources,
            ports,
            variables,
            remarks,
            refusals,
            slots,
            facts,
        }
    }

    #[inline]
    pub fn can(&self, capabilities: Capabilities) -> bool {
        self.target.can(capabilities)
    }

    #[inline]
    pub fn avoids(&self, fault: Workarounds) -> bool {
        self.target.avoids(fault)
    }

    #[inline]
    pub fn follows(&self, policy: Policies) -> bool {
        self.target.follows(policy)
    }

    /// The instructions of every function that is reached.
    pub fn instructions(&self) -> impl Iterator<Item = Value> + Clone {
        self.functions.iter().flat_map(|&function| &self.module.functions[function].body).copied()
    }

    /// The control flow among [`Self::instructions`].
    pub fn markers(&self) -> impl Iterator<Item = Value> {
        let of = |&function: &Function| {
            let body = &self.module.functions[function].body;
            self.module.markers(body).map(|(_, marker)| marker)
        };
        self.functions.iter().flat_map(of)
    }

    /// Refuses a module that has grown past its limit.
    pub fn check_growth(&self) -> Result<()> {
        if self.value_count() > self.max_values {
            return Err(self.binary.too_much_growth(self.origin));
        }
        Ok(())
    }
}
