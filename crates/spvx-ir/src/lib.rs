//! SPIR-V words to a checked, typed module in SSA form. Internal to `spvx`: nothing here is stable.
//!
//! This crate knows no target. Once [`Module::decode`] has succeeded, every id is defined and every instruction has
//! the operands that its row in the [`Op`] table asks for, so later stages index without checking.
//!
//! # When a value is evaluated
//!
//! **An instruction is evaluated once, where it stands, and its value never changes afterwards.** So a `Load` is a
//! snapshot: a later store does not show in it. A `Store` and an argument of a `Call` copy the whole value. A printer
//! may write a value inside its use only where that gives the same result, and a debug name is only a wish.
//!
//! Four things differ, and each shows in the IR:
//!
//! - The instructions between a `RightSide` and its `AndThen` or `OrElse` are evaluated only if the left side does not
//!   decide. They have no effects, and nothing outside uses them.
//! - The operand of `AtUse` is evaluated at each use. Whoever emits it makes sure that this gives the same value.
//! - A `Pin` is never written inside its use.
//! - A pointer, a handle, and a load of a type that the target cannot assign have no storage. They are formed again at
//!   each use, so lowering makes sure that nothing writes such a load's memory while the load is in use.

mod attributes;
mod binary;
mod check;
mod constant;
mod debug;
mod decode;
mod definitions;
mod disassemble;
mod entry;
mod error;
mod excerpt;
mod extras;
mod fold;
mod foreign;
mod grammar;
mod growth;
mod handles;
mod image;
mod invariants;
mod library;
mod limits;
mod list;
mod module;
mod names;
mod op;
mod patch;
mod pointer;
mod result_ids;
mod sorting;
mod types;
mod verify;

pub use attributes::{Attributes, Decoration, Qualifiers};
pub use binary::{Binary, RawInstruction};
pub use check::check;
pub use debug::{DebugInfo, SourceLocation};
pub use decode::{Buffers, Suspicion};
pub use definitions::Definitions;
pub use disassemble::Disassembler;
pub use entry::{EntryPoint, Mode, Stage};
pub use error::{Error, ErrorKind, Result};
pub use extras::Extras;
pub use grammar::{Operand, OperandKind, Operands, parameters, parse_enumerant};
pub use growth::{LARGE_BUFFER, grow_gently};
pub use handles::{Block, Function, Path, Value, ValueRange};
pub use image::ImageAccess;
pub use invariants::OrFault;
pub use limits::{Limits, MAX_MODULE_SIZE};
pub use module::{BlockDef, ControlHint, Flags, FunctionDef, Global, Inst, Merge, Module};
pub use names::Name;
pub use op::{Effects, Op, OpSet, OpTable, Rule, Sign};
pub use patch::{Patch, string_words};
pub use pointer::{Memory, Place, ResourceKind};
pub use sorting::Sorting;
pub use types::{ImageType, Length, Member, Scalar, Struct, StructDef, Traits, Type, TypeDef, Types};
pub use verify::verify;
