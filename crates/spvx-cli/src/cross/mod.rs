//! `spvx cross`: the command line of `spirv-cross`.

mod arguments;
mod edits;
mod glsl;
mod hlsl;
mod language;
mod reflection;
mod source;

pub use self::arguments::{Arguments, PROGRAM, with_other_languages};
use crate::input::Input;
use crate::messages::{Failure, Message, Reporter, guarded};
use crate::output::{self, Output};
use crate::tables;

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let Some(path) = arguments.input.as_ref().filter(|_| !arguments.revision) else {
        reporter.remark(concat!("spvx ", env!("CARGO_PKG_VERSION")));
        return Ok(());
    };
    let input = &Input::new(path);
    let output = Output::apart_from(input, arguments.output.as_deref())?;
    guarded(input, || {
        let module = input.read_module(arguments.limits.get())?;
        let shader = arguments.edits.apply(module, input, arguments.reflect.is_none())?;
        if arguments.dump_resources {
            tables::render(&shader.all).lines().for_each(|line| reporter.remark(line));
        }
        if arguments.reflect.is_some() {
            // spirv-cross reflects the first entry point, whichever is chosen.
            let first = shader.module.entry_points().next().map_or(shader.entry, |entry| entry.id());
            return output.write(output::json(&reflection::Document::new(&shader.all, first)).as_bytes());
        }
        let (source, messages) = source::translate(arguments, &shader, input)?;
        messages.iter().for_each(|message| reporter.report(message));
        if messages.iter().any(Message::is_error) { Ok(()) } else { output.write(source.as_bytes()) }
    })
}
