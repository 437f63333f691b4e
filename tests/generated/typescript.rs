//! The TypeScript declarations of the options.

use std::collections::BTreeMap;

use spvx_foreign::{NamedOption, OPTIONS, Parameter, Shape, Takes, Targets, camel_case};

pub fn declarations() -> String {
    let shapes = OPTIONS.iter().flat_map(|option| option.parameters).map(|parameter| (parameter.shape)());
    let choices: BTreeMap<_, _> = shapes
        .filter_map(|shape| if let Shape::Choice(name, variants) = shape { Some((name, variants)) } else { None })
        .collect();
    let unions: String = choices.iter().map(|(name, variants)| union(name, variants)).collect();
    let fields: String = OPTIONS.iter().map(field).collect();
    format!(
        "// `cargo xtask bless` writes this file from the table in `crates/spvx-options`.\n\n{unions}\
         /** Each option has the name and the meaning of the command's flag, where there is one. */\n\
         export interface NamedOptions {{\n{fields}}}\n"
    )
}

fn union(name: &str, variants: &[String]) -> String {
    let quoted = |line: &[String]| line.iter().map(|variant| format!(" | \"{variant}\"")).collect::<String>();
    let lines: String = variants.chunks(5).map(|line| format!("\n {}", quoted(line))).collect();
    format!("export type {name} ={lines};\n\n")
}

fn field(option: &NamedOption) -> String {
    let targets = match option.targets {
        Targets::All => "",
        Targets::Glsl => " Only in GLSL.",
        Targets::Hlsl => " Only in HLSL.",
    };
    let labelled = |parameter: &Parameter| format!("{}: {}", parameter.name, type_of(parameter));
    let value = match option.parameters {
        [only] => type_of(only).to_owned(),
        several => format!("(readonly [{}])", several.iter().map(labelled).collect::<Vec<_>>().join(", ")),
    };
    let ty = match option.takes {
        Takes::Switch | Takes::One(_) | Takes::Optional(..) => value,
        Takes::Many(_) if option.parameters.len() == 1 => format!("{value} | readonly {value}[]"),
        Takes::Many(_) | Takes::List(_) | Takes::Set(_) => format!("readonly {value}[]"),
    };
    format!("  /** {}.{targets} */\n  {}?: {ty};\n", option.help, camel_case(option.name))
}

fn type_of(parameter: &Parameter) -> &'static str {
    match (parameter.shape)() {
        Shape::Switch => "boolean",
        Shape::Number => "number",
        Shape::Text => "string",
        Shape::Choice(name, _) => name,
    }
}
