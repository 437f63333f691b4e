//! Hands a module's wishes for its loops and branches on to the compiler, wherever that can honour them.
//!
//! ```text
//! before:  for (i = 0; i < 4; i++) ..    (with `Unroll`)
//! after:   [unroll] for (i = 0; i < 4; i++) ..
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_analysis::calls::Behaviour;
use spvx_analysis::loops;
use spvx_ir::{ControlHint, Effects, Flags, Op, Result, Value};

use super::{guarded_writes, mirrored_copies};
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Workarounds};

/// The most trips that DXC unrolls.
const MAX_UNROLLED_TRIPS: f64 = 1024.0;

/// The most instructions that unrolling may turn one loop into. FXC and DXC take minutes over much more.
const MAX_UNROLLED_SIZE: f64 = 16384.0;

/// How many levels of a condition are searched for constants.
const MAX_DEPTH: u32 = 6;

/// What the code in a construct or a function does.
#[derive(Clone, Copy, Default)]
struct Contents {
    behaviour: Behaviour,
    has_jump: bool,
    stores_words: bool,
    /// Whether it builds or assigns a whole array, which FXC may reject once it has flattened an `if` around that.
    has_risky_array: bool,
    has_unrolled_loop: bool,
    /// Its instructions, once calls are inlined and the granted loops unrolled.
    size: f64,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let risks_arrays = c.avoids(Workarounds::FXC_ARRAY_COPIES) && c.ops.contains(Op::Loop);
    let mut must_branch = guarded_writes::find(c);
    must_branch.extend(mirrored_copies::find(c));
    if !(c.has_control_wishes || risks_arrays || !must_branch.is_empty()) || !c.can(Capabilities::CONTROL_HINTS) {
        return Ok(());
    }
    let (trips, mut granted, mut of_functions) = (countable_loops(c), Vec::new(), FxHashMap::default());
    for &function in &c.functions {
        let (mut open, mut contents) = (Vec::new(), Contents::default());
        for &inst in &c.module.functions[function].body {
            let (op, behaviour) = (c.op(inst), c.calls.of_instruction(c, inst));
            let has_risky_array = risks_arrays && makes_array(c, inst);
            let own =
                Contents { stores_words: c.stores_words(inst), has_risky_array, size: 1.0, ..Contents::default() };
            let has_jump = op.is_jump() || op == Op::While || op.has(Effects::DISCARD);
            let mut added =
                Contents { behaviour, has_jump, ..if op == Op::Call { of_functions[&c.callee(inst)] } else { own } };
            if op.opens_construct() {
                open.push((inst, std::mem::take(&mut contents)));
                added.has_jump = op != Op::If;
            } else if let Some((marker, outer)) = open.pop_if(|_| op == Op::End) {
                added = std::mem::replace(&mut contents, outer);
                let (trips, mut factor) = (trips.get(&marker).copied(), 1.0);
                let needs_branch = (c.op(marker) == Op::If && added.has_risky_array) || must_branch.contains(&marker);
                if let Some(hint) = hint(c, marker, added, trips, needs_branch) {
                    granted.push((marker, hint));
                    factor = trips.filter(|_| hint == ControlHint::Unroll).unwrap_or(factor);
                }
                added.size *= factor;
                added.has_unrolled_loop |= factor > 1.0;
            }
            contents.behaviour |= added.behaviour;
            contents.has_jump |= added.has_jump;
            contents.stores_words |= added.stores_words;
            contents.has_risky_array |= added.has_risky_array;
            contents.has_unrolled_loop |= added.has_unrolled_loop;
            contents.size += added.size;
        }
        of_functions.insert(function, contents);
    }
    if c.avoids(Workarounds::FXC_BINDING_HINTS) {
        drop_nested_without_header(c, &mut granted);
    }
    granted.into_iter().for_each(|(marker, hint)| c.set_control_hint(marker, hint));
    Ok(())
}

/// Inside another loop, FXC cannot unroll one whose test is not in its header (X3511). The test moves into the body if
/// anything else is computed before it. Test: `fxc-unrolls-loop-without-header.frag`.
fn drop_nested_without_header(c: &Cursor<'_>, granted: &mut Vec<(Value, ControlHint)>) {
    let (mut without_header, mut nested, mut calls_loop_in_loop) = (FxHashSet::default(), FxHashSet::default(), false);
    for &function in &c.functions {
        let body = &c.module.functions[function].body;
        let mut outer_end = 0;
        for shape in loops::find(c, body) {
            let code = &body[shape.start..shape.end];
            // Structuring leaves unused forms of the test, which have its operands.
            let is_test = |&inst: &Value| {
                shape.constant_test(c, body).is_some_and(|test| c.ty(inst).is_bool() && c.args(test) == c.args(inst))
                    || (c.op(inst) == Op::Load && shape.counter.is_some_and(|own| own.variable == c.arg(inst, 0)))
            };
            let has_header = shape.guard.is_some_and(|guard| body[shape.start + 1..guard].iter().all(is_test));
            without_header.extend((!has_header).then_some(code[0]));
            if shape.start < outer_end {
                nested.insert(code[0]);
                continue;
            }
            outer_end = shape.end;
            calls_loop_in_loop |= code
                .iter()
                .any(|&inst| c.op(inst) == Op::Call && c.calls.of_instruction(c, inst).contains(Behaviour::LOOPS));
        }
    }
    granted.retain(|(marker, hint)| {
        !(*hint == ControlHint::Unroll
            && without_header.contains(marker)
            && (calls_loop_in_loop || nested.contains(marker)))
    });
}

fn is_constant_expression(c: &Cursor<'_>, value: Value, depth: u32) -> bool {
    let has_constant_operands = || c.args(value).iter().all(|&arg| is_constant_expression(c, arg, depth - 1));
    let op = c.op(value);
    op.is_constant()
        || c.has(value, Flags::SPECIALIZED | Flags::TABLE)
        || (depth > 0 && (op.is_arithmetic() || matches!(op, Op::Load | Op::AccessChain)) && has_constant_operands())
}

fn makes_array(c: &Cursor<'_>, inst: Value) -> bool {
    match c.op(inst) {
        Op::Store => c.types.is_array(c.ty(c.arg(inst, 1))),
        op => op == Op::CompositeConstruct && c.types.is_array(c.ty(inst)),
    }
}

/// The trips of each loop in which a compiler can count them, whatever value the host gives a specialisation constant.
fn countable_loops(c: &Cursor<'_>) -> FxHashMap<Value, f64> {
    let if_countable = |(function, shape): (_, loops::Loop)| {
        let body = &c.module.functions[function].body;
        let trips = shape.constant_trips(c, body)?;
        (trips <= MAX_UNROLLED_TRIPS && shape.has_fixed_trips(c, body)).then(|| (body[shape.start], trips))
    };
    loops::find_all(c, &c.functions).into_iter().filter_map(if_countable).collect()
}

fn hint(
    c: &Cursor<'_>,
    marker: Value,
    contents: Contents,
    trips: Option<f64>,
    needs_branch: bool,
) -> Option<ControlHint> {
    let (is_strict, is_model3) = (c.avoids(Workarounds::FXC_BINDING_HINTS), c.avoids(Workarounds::FXC_MODEL3_JUMPS));
    let is_too_long = trips.is_some_and(|trips| trips * contents.size > MAX_UNROLLED_SIZE);
    let hint = match () {
        // FXC works through each trip of a counted loop that has no inner loop left, which can take minutes.
        _ if is_strict && !is_model3 && is_too_long && contents.has_unrolled_loop => {
            return Some(ControlHint::KeepUnexamined);
        }
        // FXC keeps only one side of such an `if`, hands the hint down to each `if` there, and rejects a second one (X3524).
        // Test: `fxc-repeats-hint-under-constant.frag`.
        _ if is_strict
            && !is_model3
            && c.op(marker) == Op::If
            && is_constant_expression(c, c.arg(marker, 0), MAX_DEPTH) =>
        {
            return None;
        }
        _ if needs_branch || c.has(marker, Flags::WISHES_KEPT) => ControlHint::Keep,
        _ if c.has(marker, Flags::WISHES_UNROLLED) => ControlHint::Unroll,
        _ => return None,
    };
    let does = |behaviour| contents.behaviour.intersects(behaviour);
    let is_possible = match (c.op(marker), hint) {
        // In shader model 3, the hints that `predication` has given are part of the one form that FXC gets right.
        _ if is_model3 && c.control_hint(marker).is_some() => false,
        // Unrolling could put stores to neighbouring words out of order, where no barrier can stand between them.
        (Op::Loop, ControlHint::Unroll) if contents.stores_words && c.avoids(Workarounds::FXC_STORE_RUNS) => false,
        (Op::Loop, ControlHint::Unroll) if c.avoids(Workarounds::HLSL_BINDING_UNROLL) => {
            trips.is_some() && !is_too_long
        }
        // Shader model 3 can index most arrays by a loop's counter only once the loop is unrolled.
        (Op::Loop, _) => !(is_model3 && hint == ControlHint::Keep),
        (_, ControlHint::Unroll) => {
            !(is_strict && (contents.has_jump || does(Behaviour::WRITES_SHARED | Behaviour::LOOPS)))
        }
        _ => (needs_branch && !is_model3) || !(is_strict && does(Behaviour::DERIVATIVES)),
    };
    is_possible.then_some(hint)
}
