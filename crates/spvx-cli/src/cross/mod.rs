//! `spvx cross`: the command line of `spirv-cross`. Each thing that it can write has a module here.

mod arguments;
mod reflection;

pub use self::arguments::{Arguments, PROGRAM};
use crate::input::Input;
use crate::messages::{Failure, guarded, misuse, refused};
use crate::output::{self, Output};

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.reflect.is_none() {
        return Err(misuse("this command only reflects, and needs --reflect")
            .with_help("translate with `spvx FILE --target TARGET`")
            .into());
    }
    let input = &Input::new(&arguments.input);
    let output = Output::apart_from(input, arguments.output.as_deref())?;
    guarded(input, || {
        let module = input.read_module()?;
        // That tool takes the first. Asking a module for what it lacks gives the error.
        let entry = module.entry_points().next().map_or_else(|| module.entry_point(None, None), Ok);
        let (entry, all) = (entry.map_err(refused(input))?, module.reflect().map_err(refused(input))?);
        output.write(output::json(&reflection::Document::new(&all, entry.id())).as_bytes())
    })
}
