//! Leaves only the jumps that `break` and `continue` can make, and only continuing sections that fit a loop's header.

mod headers;
mod jumps;

use spvx_ir::{Function, Op, Result, Type, Value};

use self::headers::shape_loops;
pub(crate) use self::headers::{step_counter, steps_last};
use self::jumps::forward_jumps;
use crate::Abilities;
use crate::builder::{Builder, Step};

const BREAKABLES: [Op; 3] = [Op::Loop, Op::Switch, Op::Once];

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    // Shader model 3 has no jumps left, and its loops have their form.
    let has_breakables = b.ops.contains_any(&BREAKABLES) && !b.is_direct3d9();
    for index in 0..b.functions.len() {
        let function = b.functions[index];
        if has_breakables && b.module.functions[function].body.iter().any(|&inst| BREAKABLES.contains(&b.op(inst))) {
            shape_loops(b, function)?;
            if !b.can(Abilities::NESTED_RETURNS) && has_nested_return(b, &b.module.functions[function].body) {
                merge_returns(b, function)?;
            }
            forward_jumps(b, function)?;
        }
        finish_body(b, function)?;
    }
    Ok(())
}

fn finish_body(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let def = &b.module.functions[function];
    let (result, last) = (def.result, def.body.last().map(|&inst| b.op(inst)));
    if last == Some(Op::Return) {
        b.module.functions[function].body.pop();
    } else if result != Type::VOID && last != Some(Op::ReturnValue) {
        let ending = b.aside(|b| {
            b.return_anything(result);
            Ok(())
        })?;
        b.module.functions[function].body.extend(ending);
    }
    Ok(())
}

/// Whether a `return` stands in a `Once` or a switch that stands in a loop.
fn has_nested_return(b: &Builder<'_>, body: &[Value]) -> bool {
    // For each open construct: whether it is in a loop, and whether in such a `Once` or switch.
    let mut open = vec![(false, false)];
    body.iter().any(|&inst| {
        let (op, (is_in_loop, is_nested)) = (b.op(inst), open[open.len() - 1]);
        match op {
            Op::End => drop(open.pop()),
            _ if op.opens_construct() => open
                .push((is_in_loop || op == Op::Loop, is_nested || (is_in_loop && matches!(op, Op::Once | Op::Switch)))),
            _ => {}
        }
        is_nested && matches!(op, Op::Return | Op::ReturnValue)
    })
}

/// Leaves one `return`, at the end.
fn merge_returns(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let def = &mut b.module.functions[function];
    let (ty, body) = (def.result, std::mem::take(&mut def.body));
    b.module.functions[function].body = b.aside(|b| {
        let result = (ty != Type::VOID).then(|| b.temporary(ty));
        crate::entry_only::splice(b, body, result, |_, _| Ok(Step::Keep))?;
        if let Some(value) = result.map(|result| b.load(result)) {
            b.statement(Op::ReturnValue, &[value], &[]);
        }
        Ok(())
    })?;
    Ok(())
}
