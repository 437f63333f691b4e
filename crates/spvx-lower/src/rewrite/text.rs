//! The shader in hand as text, for people and for snapshots. Nothing reads it back.
//!
//! ```text
//! port Input @uv: f32x2 location 0
//!
//! fn main() {
//!     %1: f32x2 = Load @uv
//!     %2: f32 = CompositeExtract %1 [0]
//!     Store $x, %2
//! }
//! ```
//!
//! `@` marks a module-scope variable, `$` a local one, `%` any other value, and `#` the label of a construct. Literals
//! are in square brackets, and flags in braces. Values and labels are numbered as they first appear.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Attributes, Function, ImageType, Length, Name, Op, Scalar, Type, TypeDef, Value};

use super::Cursor;
use crate::interface::BufferForm;

impl Cursor<'_> {
    pub fn to_text(&self) -> String {
        let mut writer = Writer {
            c: self,
            names: FxHashMap::default(),
            taken: FxHashSet::default(),
            labels: IndexSet::new(),
            structs: IndexSet::new(),
            numbered: 0,
            function_names: function_names(self),
        };
        let interface = writer.interface();
        let specialized: String = self.specialized.iter().map(|&value| writer.instruction(value) + "\n").collect();
        let functions: Vec<String> = self.functions.iter().map(|&function| writer.function(function)).collect();
        let sections = [writer.structs(), interface, specialized].into_iter().chain(functions);
        sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

struct Writer<'a, 'm> {
    c: &'a Cursor<'m>,
    names: FxHashMap<Value, String>,
    taken: FxHashSet<String>,
    function_names: FxHashMap<Function, String>,
    /// How many values have been given a number for lack of a name.
    numbered: u32,
    labels: IndexSet<u32>,
    /// The structs that the text has mentioned so far.
    structs: IndexSet<Type>,
}

impl Writer<'_, '_> {
    fn interface(&mut self) -> String {
        let (c, mut text) = (self.c, String::new());
        for mode in &c.entry.modes {
            _ = writeln!(text, "mode {:?}{}", mode.mode, literals(&mode.literals));
        }
        let listed = c.entry.interface.iter().filter_map(|&variable| c.global(variable));
        for payload in listed.filter(|global| global.class == spirv::StorageClass::TaskPayloadWorkgroupEXT) {
            _ = writeln!(text, "payload {}", self.declaration(payload.value));
        }
        for resource in &c.interface.resources {
            let form = resource.form.map_or(String::new(), |form| format!(" as {}", buffer_form(form)));
            _ = writeln!(text, "resource {:?} {}{form}", resource.kind, self.declaration(resource.variable));
        }
        for (list, variables) in [("port", &c.interface.ports), ("variable", &c.interface.variables)] {
            for global in variables.iter().filter_map(|&variable| c.global(variable)) {
                _ = writeln!(text, "{list} {:?} {}", global.class, self.declaration(global.value));
            }
        }
        for remark in &c.interface.remarks {
            _ = writeln!(text, "remark {}", remark.code);
        }
        text
    }

    fn declaration(&mut self, variable: Value) -> String {
        let c = self.c;
        let mut text = format!("{}: {}", self.value(variable), self.ty(c.pointee(variable)));
        if let Some(global) = c.global(variable) {
            text += &attributes(&global.attributes);
            text.extend(global.initializer.map(|first| format!(" = {}", self.value(first))));
        }
        text + &flags(c[variable].flags.iter_names())
    }

    fn structs(&mut self) -> String {
        let (c, mut text) = (self.c, String::new());
        // A member may mention a further struct, which then joins the list.
        for index in 0.. {
            let Some(&ty) = self.structs.get_index(index) else { break };
            _ = writeln!(text, "struct {} {{", self.ty(ty));
            for member in c.types.members(ty) {
                let (name, ty) = (identifier(self.c, member.name), self.ty(member.ty));
                _ = writeln!(text, "    {name}: {ty}{}", attributes(&member.attributes));
            }
            text += "}\n";
        }
        text
    }

    fn function(&mut self, function: Function) -> String {
        let (c, def) = (self.c, &self.c.module.functions[function]);
        let parameters: Vec<String> = def
            .parameters
            .iter()
            .map(|&parameter| self.typed(parameter) + &flags(c[parameter].flags.iter_names()))
            .collect();
        let result = if def.result == Type::VOID { String::new() } else { format!(" -> {}", self.ty(def.result)) };
        let entry = if function == c.entry.function { "entry " } else { "" };
        let mut text = format!("{entry}fn {}({}){result} {{\n", self.function_names[&function], parameters.join(", "));
        let mut depth = 1;
        for &inst in &def.body {
            let op = c.op(inst);
            depth -= usize::from(matches!(op, Op::End | Op::AndThen | Op::OrElse));
            let divides = matches!(op, Op::Else | Op::Case | Op::Continuing);
            _ = writeln!(text, "{}{}", "    ".repeat(depth - usize::from(divides)), self.instruction(inst));
            depth += usize::from(op.opens_construct() || op == Op::RightSide);
        }
        text + "}\n"
    }

    fn typed(&mut self, value: Value) -> String {
        format!("{}: {}", self.value(value), self.ty(self.c.ty(value)))
    }

    fn instruction(&mut self, inst: Value) -> String {
        let (c, op) = (self.c, self.c.op(inst));
        let mut text =
            if c.ty(inst) == Type::VOID { format!("{op:?}") } else { format!("{} = {op:?}", self.typed(inst)) };
        let mut rest = c.literals(inst);
        if op == Op::Call {
            (text, rest) = (format!("{text} {}", self.function_names[&c.callee(inst)]), &[]);
        } else if op.opens_construct() || matches!(op, Op::Exit | Op::Continue | Op::While) {
            _ = write!(text, " #{}", self.labels.insert_full(rest[0]).0 + 1);
            text.extend(c.control_hint(inst).map(|hint| format!(" {hint:?}")));
            rest = &[];
        }
        let operands: Vec<String> = c.args(inst).iter().map(|&arg| self.value(arg)).collect();
        if !operands.is_empty() {
            _ = write!(text, " {}", operands.join(", "));
        }
        text + &literals(rest) + &flags(c[inst].flags.iter_names())
    }

    fn value(&mut self, value: Value) -> String {
        let c = self.c;
        let sigil = match c.op(value) {
            Op::Constant => return number(c.ty(value).scalar(), c.bits(value).unwrap_or_default()),
            Op::ConstantComposite => {
                let parts = c
                    .args(value)
                    .iter()
                    .map(|&part| if c.ty(part).is_numeric() { self.value(part) } else { "..".into() });
                return format!("({})", parts.collect::<Vec<_>>().join(", "));
            }
            op @ (Op::Null | Op::Undef) => return format!("{op:?}"),
            Op::Global => '@',
            Op::Local => '$',
            _ => '%',
        };
        if let Some(known) = self.names.get(&value) {
            return known.clone();
        }
        let builtin =
            c.global(value).and_then(|global| global.attributes.builtin).map(|builtin| format!("{builtin:?}"));
        let wish = builtin.unwrap_or_else(|| identifier(self.c, c[value].name));
        let mut name = format!("{sigil}{wish}");
        if wish.is_empty() || self.taken.contains(&name) {
            self.numbered += 1;
            name = format!("{name}{}{}", if wish.is_empty() { "" } else { "." }, self.numbered);
        }
        self.taken.insert(name.clone());
        self.names.insert(value, name.clone());
        name
    }

    fn ty(&mut self, ty: Type) -> String {
        let c = self.c;
        if ty.is_numeric() {
            let sizes = [ty.lanes(), ty.columns()].into_iter().filter(|&size| size > 1);
            return sizes
                .fold(format!("{:?}", ty.scalar()).to_ascii_lowercase(), |text, size| format!("{text}x{size}"));
        }
        let image = |image: ImageType| {
            let traits = [
                (image.arrayed, " array"),
                (image.multisampled, " ms"),
                (image.depth, " depth"),
                (image.storage, " storage"),
            ];
            let words: String = traits.into_iter().filter_map(|(has, word)| has.then_some(word)).collect();
            format!("{:?} {:?}{words}", image.dim, image.texel)
        };
        match c.types.get(ty) {
            TypeDef::Array { element, length: Length::Fixed(count), .. } => format!("[{}; {count}]", self.ty(element)),
            TypeDef::Array { element, length: Length::Specialized(count), .. } => {
                format!("[{}; {}]", self.ty(element), self.value(c.resolve(count)))
            }
            TypeDef::Array { element, .. } => format!("[{}]", self.ty(element)),
            TypeDef::Pointer { pointee, .. } => format!("&{}", self.ty(pointee)),
            TypeDef::Struct(_) => {
                let name = identifier(self.c, c.types.struct_def(ty).map_or(Name::NONE, |def| def.name));
                format!("{name}.{}", self.structs.insert_full(ty).0 + 1)
            }
            TypeDef::Image(own) => format!("image<{}>", image(own)),
            TypeDef::SampledImage(own) => format!("sampled<{}>", image(own)),
            TypeDef::Address(_) => "address".into(),
            other => format!("{other:?}"),
        }
    }
}

/// A name from the module, with nothing in it that could be taken for the syntax or that a terminal would act on.
fn identifier(c: &Cursor<'_>, name: Name) -> String {
    let own = c.text(name).split('(').next().unwrap_or_default();
    own.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
}

/// The name to print for each function. A number is added if the function has no name, or shares it with an earlier
/// one.
fn function_names(c: &Cursor<'_>) -> FxHashMap<Function, String> {
    let mut taken = FxHashSet::default();
    let name = |(position, &function): (usize, &Function)| {
        let mut name = identifier(c, c.module.functions[function].name);
        if name.is_empty() && function == c.entry.function {
            name = "main".into();
        }
        let is_first = !name.is_empty() && taken.insert(name.clone());
        (function, if is_first { name } else { format!("{name}.{position}") })
    };
    c.functions.iter().enumerate().map(name).collect()
}

fn buffer_form(form: BufferForm) -> String {
    match form {
        BufferForm::Block { packing, explicit_offsets: true } => format!("{packing:?} with offsets"),
        BufferForm::Block { packing, .. } => format!("{packing:?}"),
        BufferForm::Structured { stride } => format!("Structured by {stride}"),
        BufferForm::Loose | BufferForm::Bytes => format!("{form:?}"),
    }
}

fn number(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ if scalar.is_float() => format!("{:?}", scalar.float_value(bits)),
        _ if scalar.is_signed() => scalar.sign_extend(bits).to_string(),
        _ => format!("{bits}u"),
    }
}

fn literals(words: &[u32]) -> String {
    if words.is_empty() { String::new() } else { format!(" {words:?}") }
}

fn flags<'a, T>(named: impl Iterator<Item = (&'a str, T)>) -> String {
    let names: Vec<String> = named.map(|(name, _)| name.to_ascii_lowercase()).collect();
    if names.is_empty() { String::new() } else { format!(" {{{}}}", names.join(" ")) }
}

fn attributes(own: &Attributes) -> String {
    let component = Some(own.component).filter(|&component| component != 0);
    let numbers = [
        ("set", own.binding.map(|_| own.set)),
        ("binding", own.binding),
        ("location", own.location),
        ("component", component),
        ("offset", own.offset),
    ];
    let given = numbers.into_iter().filter_map(|(name, number)| Some(format!(" {name} {}", number?)));
    given.chain([flags(own.qualifiers.iter_names())]).collect()
}
