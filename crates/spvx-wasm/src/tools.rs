//! The operations beyond translation.

use serde::Serialize;
use spvx::RepairOptions;
use spvx_foreign::Failure;

use crate::reply;
use crate::request::{Input, Request};

pub fn answer(request: &Request, input: &Input, bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let refused = Failure::in_module(&input.name);
    let inspect = || input.parse(bytes)?.inspect(&input.choose(request.options()?)?).map_err(&refused);
    Ok(match request.operation.as_str() {
        "reflect" if input.entry.is_none() && input.stage()?.is_none() => {
            reply::value(input.parse(bytes)?.reflect().map_err(&refused)?)
        }
        "reflect" | "reflect-used" => {
            let module = input.parse(bytes)?;
            let entry = module.entry_point(input.entry.as_deref(), input.stage()?);
            reply::value(entry.and_then(|entry| module.reflect_entry_point(entry.id())).map_err(&refused)?)
        }
        "inspect-text" => reply::value(inspect()?.to_text()),
        "inspect-dot" => reply::value(inspect()?.to_dot()),
        "inspect-html" => reply::value(inspect()?.to_html(&input.name)),
        "repair" => repair(bytes, input, false)?,
        "repair-and-reorder" => repair(bytes, input, true)?,
        _ => return Err(request.unknown()),
    })
}

fn repair(bytes: &[u8], input: &Input, reorder: bool) -> Result<Vec<u8>, Failure> {
    #[derive(Serialize)]
    struct Change<'a> {
        code: &'a str,
        word_offset: u32,
        message: String,
    }
    #[derive(Serialize)]
    struct Repair<'a> {
        bytes: &'a [u8],
        changes: Vec<Change<'a>>,
    }
    let options = RepairOptions::new().with_reorder(reorder).with_limits(input.limits()?);
    let repair = spvx::repair(bytes, &options).map_err(Failure::in_module(&input.name))?;
    let changes = repair.changes().iter().map(|change| Change {
        code: change.code(),
        word_offset: change.word_offset(),
        message: change.to_string(),
    });
    Ok(reply::value(Repair { bytes: repair.bytes(), changes: changes.collect() }))
}
