//! What Vulkan GLSL can say only by its number in SPIR-V, through `GL_EXT_spirv_intrinsics`: instructions, types,
//! decorations, storage classes and execution modes. The grammar says what their operands are.

use std::collections::HashMap;

use spirv::{Capability, Decoration};
use spvx_emit::{Precedence, Symbol};
use spvx_ir::{
    Attributes, Extras, Global, Mode, Op, OperandKind, RawInstruction, Sorting, Traits, Type, TypeDef, Value,
};

use crate::features::Feature;
use crate::target::require;
use crate::{Printer, types};

#[derive(Default)]
pub(crate) struct Intrinsics {
    /// The functions that stand for instructions, in the order of their first calls.
    functions: Vec<(Signature, Symbol)>,
    names: HashMap<Signature, Symbol>,
    /// The text of the extra decorations, by `Attributes::extra`. It is filled in when the first is needed.
    decorations: HashMap<u32, String>,
    is_used: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    /// The extended instruction set, if it is one of those.
    set: Option<String>,
    number: u32,
    result: Type,
    /// The type of each operand. A literal has none.
    parameters: Vec<Option<Type>>,
}

fn begin(p: &mut Printer<'_>, qualifier: &str) {
    require(p, Feature::SpirvIntrinsics);
    p.dialect.intrinsics.is_used = true;
    p.put_all(&[qualifier, "("]);
}

fn is_plain_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'))
}

/// Declares the module's own extensions and capabilities, since glslang cannot tell which of them a number needs.
pub(crate) fn declare_needs(p: &mut Printer<'_>) {
    use Capability::*;
    let binary = &p.module.binary;
    if !p.dialect.intrinsics.is_used {
        return;
    }
    if binary.declares(VulkanMemoryModel) && p.module.ops.contains(Op::Verbatim) {
        p.put("#pragma use_vulkan_memory_model\n");
    }
    // The memory model and the addressing model are glslang's to choose.
    let is_chosen = |word: u32| {
        [Linkage, VulkanMemoryModel, VulkanMemoryModelDeviceScope, PhysicalStorageBufferAddresses]
            .map(|own| own as u32)
            .contains(&word)
    };
    let declared = binary.instructions().flatten().take_while(|raw| raw.is(spirv::Op::Capability));
    let mut capabilities: Vec<_> =
        declared.filter_map(|raw| raw.word(0).ok()).filter(|&word| !is_chosen(word) && word < 1 << 31).collect();
    let mut extensions: Vec<_> = binary.extensions().filter(|name| is_plain_name(name)).collect();
    capabilities.push(Shader as u32);
    capabilities.order();
    capabilities.dedup();
    extensions.order();
    extensions.dedup();
    p.put("\nspirv_instruction(");
    if !extensions.is_empty() {
        p.put_all(&["extensions = [\"", &extensions.join("\", \""), "\"], "]);
    }
    p.put("capabilities = [");
    p.list(capabilities, Printer::number);
    p.put("], id = 0)\nvoid ");
    let name = p.claim_late("needs");
    p.symbol(name);
    p.put("();\n");
}

pub(crate) fn mode(p: &mut Printer<'_>, mode: &Mode) {
    let module = p.module;
    p.origin = mode.offset;
    let takes_ids = module.binary.instruction(mode.offset).is_ok_and(|raw| raw.is(spirv::Op::ExecutionModeId));
    begin(p, if takes_ids { "spirv_execution_mode_id" } else { "spirv_execution_mode" });
    p.number(mode.mode as u32);
    let values = if takes_ids { module.values_by_id() } else { Default::default() };
    for word in &mode.literals {
        p.put(", ");
        match values.get(word).filter(|&&value| module.bits(value).is_some()) {
            _ if !takes_ids => p.put(&literal(*word)),
            Some(&constant) => p.expression(constant, Precedence::Any),
            None => p.refuse("GLSL can give this execution mode only constants", None),
        }
    }
    p.put(");\n");
}

fn literal(word: u32) -> String {
    format!("{word}{}", if word >> 31 == 0 { "" } else { "u" })
}

/// Writes the decorations that GLSL has no words for, and the built-in if it has no name.
pub(crate) fn decorations(p: &mut Printer<'_>, attributes: &Attributes) {
    if let Some(builtin) = attributes.builtin.filter(|_| attributes.location.is_none()) {
        numbered(p, Decoration::BuiltIn, builtin as u32);
    }
    let Some(extra) = attributes.extra.filter(|_| p.dialect.is_vulkan()) else { return };
    if p.dialect.intrinsics.decorations.is_empty() {
        p.dialect.intrinsics.decorations = spell_extras(p);
    }
    match p.dialect.intrinsics.decorations.get(&extra).cloned() {
        Some(text) if text.is_empty() => {}
        Some(text) => {
            begin(p, "spirv_decorate");
            p.put_all(&[&text, ") "]);
        }
        None => p.refuse("GLSL can give this decoration only numbers", None),
    }
}

/// The operands of the extra decorations of each variable and member, if they are all numbers.
fn spell_extras(p: &Printer<'_>) -> HashMap<u32, String> {
    let extras = Extras::new(p.module);
    let spell = |decoration: &spvx_ir::Decoration| {
        let kinds = spvx_ir::parameters(OperandKind::Decoration, decoration.kind as u32);
        let words = p.module.binary.words().get(decoration.offset as usize..)?.get(..kinds.len())?;
        let is_number = |kind: &OperandKind| {
            !matches!(kind, OperandKind::IdRef | OperandKind::IdScope | OperandKind::LiteralString)
        };
        let numbers: Vec<_> = [decoration.kind as u32].iter().chain(words).map(|&word| literal(word)).collect();
        kinds.iter().all(is_number).then(|| numbers.join(", "))
    };
    let all_of = |index: u32| {
        let all = extras.of(&Attributes { extra: Some(index), ..Attributes::default() });
        // The block of a task says `taskNV` itself.
        let texts: Option<Vec<_>> =
            all.iter().filter(|own| own.kind != Decoration::PerTaskNV).take(64).map(spell).collect();
        Some((index, texts?.join(") spirv_decorate(")))
    };
    (0..p.module.decorations.len() as u32).filter_map(all_of).collect()
}

fn numbered(p: &mut Printer<'_>, kind: Decoration, word: u32) {
    begin(p, "spirv_decorate");
    p.put(&format!("{}, {}) ", kind as u32, literal(word)));
}

/// Writes what stands before a variable of a storage class that GLSL has no word for.
pub(crate) fn storage(p: &mut Printer<'_>, global: &Global) {
    let attributes = global.attributes;
    attributes.location.inspect(|&location| numbered(p, Decoration::Location, location));
    if let Some(binding) = attributes.binding {
        numbered(p, Decoration::DescriptorSet, attributes.set);
        numbered(p, Decoration::Binding, binding);
    }
    decorations(p, &attributes);
    // glslang forgets the class unless it comes last.
    begin(p, "spirv_storage_class");
    p.number(global.class as u32);
    p.put(") ");
}

/// Writes the type that is declared at `offset`. Its ids are `component`, if it has one, and then `parameters`.
pub(crate) fn type_name(p: &mut Printer<'_>, offset: u32, component: Type, parameters: &[Value]) {
    let module = p.module;
    let Ok(raw) = module.binary.instruction(offset) else { return };
    begin(p, "spirv_type");
    p.put("id = ");
    p.number(raw.opcode);
    let mut parameters = parameters.iter();
    for (position, operand) in raw.own_operands().enumerate() {
        p.put(", ");
        if operand.id().is_none() {
            p.put(&literal(operand.words[0]));
        } else if position == 0 && component != Type::VOID {
            types::numeric(p, component);
        } else if let Some(&constant) = parameters.next() {
            // A bare number would be a literal operand, and not a constant.
            types::numeric(p, module.ty(constant));
            p.arguments(&[constant]);
        }
    }
    p.put(")");
}

/// Calls the function that stands for an instruction.
pub(crate) fn call(p: &mut Printer<'_>, value: Value) {
    let module = p.module;
    let Ok(raw) = module.binary.instruction(module[value].offset) else { return };
    let mut args = module.args(value).iter().copied();
    let operands: Vec<Result<Value, u32>> = match module.op(value) {
        Op::Verbatim => raw.own_operands().map(|own| own.id().and_then(|_| args.next()).ok_or(own.words[0])).collect(),
        _ => args.map(Ok).collect(),
    };
    let Some((set, number)) = opcode(p, raw, module.op(value)) else {
        return p.refuse("the instruction's set has a name that GLSL cannot spell", None);
    };
    let parameters = operands.iter().map(|operand| operand.ok().map(|arg| module.ty(arg))).collect();
    let signature = Signature { set, number, result: module.ty(value), parameters };
    if !signature.parameters.iter().flatten().chain([&signature.result]).all(|&ty| can_pass(p, ty)) {
        let what = "GLSL cannot pass the operands of this instruction";
        return p.refuse(module.binary.with_extension_at(what, raw.offset), None);
    }
    let name = p.dialect.intrinsics.names.get(&signature).copied().unwrap_or_else(|| {
        let name = p.claim_late(&format!(
            "Op{}",
            if module.op(value) == Op::FmaKHR { "FmaKHR" } else { raw.name().unwrap_or_default() }
        ));
        p.dialect.intrinsics.names.insert(signature.clone(), name);
        p.dialect.intrinsics.functions.push((signature, name));
        name
    });
    p.symbol(name);
    p.put("(");
    p.list(operands, |p, operand| match operand {
        Ok(arg) => p.expression(arg, Precedence::Any),
        Err(word) => p.put(&format!("{word}u")),
    });
    p.put(")");
}

/// The extended set that an instruction belongs to, if any, and its number.
fn opcode(p: &Printer<'_>, raw: RawInstruction<'_>, op: Op) -> Option<(Option<String>, u32)> {
    match *raw.operands {
        _ if op == Op::FmaKHR => Some((None, spirv::Op::FmaKHR as u32)),
        [_, _, set, number, ..] if raw.is(spirv::Op::ExtInst) => {
            let header = p.module.binary.instructions().flatten().take_while(|own| !own.is(spirv::Op::MemoryModel));
            let name = header.filter(|own| own.result() == Some(set)).find_map(|own| own.text(1))?;
            is_plain_name(&name).then_some((Some(name), number))
        }
        _ => Some((None, raw.opcode.into())),
    }
}

/// Whether glslang lets a function that stands for an instruction take or give a value of type `ty`.
fn can_pass(p: &Printer<'_>, ty: Type) -> bool {
    let types = &p.module.types;
    let ty = types.pointee(ty).unwrap_or(ty);
    let is_vector = types.extension(ty).is_some_and(|def| def.op == spirv::Op::TypeVectorIdEXT);
    !is_vector
        && !types.traits(ty).contains(Traits::RUNTIME_ARRAY)
        && types.image(ty).is_none_or(|image| !image.storage)
}

pub(crate) fn declare_instructions(p: &mut Printer<'_>) {
    let paragraph = p.begin_paragraph();
    for (signature, name) in std::mem::take(&mut p.dialect.intrinsics.functions) {
        begin(p, "spirv_instruction");
        signature.set.inspect(|set| p.put_all(&["set = \"", set, "\", "]));
        p.put("id = ");
        p.number(signature.number);
        p.put(") ");
        p.type_name(signature.result);
        p.put(" ");
        p.symbol(name);
        p.put("(");
        p.list(signature.parameters, parameter);
        p.put(");\n");
    }
    p.end_paragraph(paragraph);
}

fn parameter(p: &mut Printer<'_>, ty: Option<Type>) {
    let Some(ty) = ty else { return p.put("spirv_literal uint") };
    match p.module.types.get(ty) {
        TypeDef::Pointer { pointee, .. } => {
            p.put("spirv_by_reference ");
            p.type_name(pointee);
        }
        TypeDef::SampledImage(image) => types::image(p, image, "sampler"),
        TypeDef::Image(image) => types::image(p, image, "texture"),
        _ => p.type_name(ty),
    }
}
