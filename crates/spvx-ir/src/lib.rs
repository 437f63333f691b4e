//! SPIR-V words to a checked, typed module in SSA form. Internal to `spvx`: nothing here is stable.
//!
//! This crate knows no target. Once [`Module::decode`] has succeeded, every id is defined and every instruction has
//! the operands that its row in the [`Op`] table asks for, so later stages index without checking.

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
mod fold;
mod foreign;
mod grammar;
mod image;
mod limits;
mod list;
mod module;
mod names;
mod op;
mod patch;
mod pointer;
mod result_ids;
mod types;
mod verify;

pub use attributes::{Attributes, Decoration, Qualifiers};
pub use binary::{Binary, RawInstruction};
pub use debug::{DebugInfo, SourceLocation};
pub use decode::Buffers;
pub use definitions::Definitions;
pub use disassemble::Disassembler;
pub use entry::{EntryPoint, Mode, Stage};
pub use error::{Error, ErrorKind, Result};
pub use grammar::{Operand, OperandKind, Operands, parameters, parse_enumerant};
pub use image::{ImageAccess, ImageType};
pub use limits::{Limits, MAX_MODULE_SIZE};
pub use module::{
    Block, BlockDef, ControlHint, Flags, Function, FunctionDef, Global, Inst, Merge, Module, Value, ValueRange,
};
pub use names::Name;
pub use op::{Effects, Op, OpSet, Rule, Sign};
pub use patch::{Patch, string_words};
pub use pointer::{Memory, Path, Place, ResourceKind};
pub use types::{Length, Member, Scalar, Struct, StructDef, Traits, Type, TypeDef, Types};
pub use verify::verify;
