//! FXC makes one instruction of a shift and a mask that pick a field of bits. If the field is then shifted by a small
//! amount that is known only at run time, FXC moves the field instead, which brings in the bits above it. An operation
//! that changes nothing hides the field. Test: `fxc-shifts-bit-field.comp`.
//!
//! ```text
//! before:  field = (x >> 8) & 255;  y = field >> n;
//! after:   field = (x >> 8) & 255;  y = (field ^ n ^ n) >> n;
//! ```

use cranelift_entity::SecondaryMap;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// Each round follows a value one step further against the order of the code: into a callee, or round a loop.
const MAX_ROUNDS: usize = 8;

bitflags::bitflags! {
    /// What the latest operations on a value may have done to it. Both together make a field.
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Cuts: u8 {
        const LOW_BITS = 1 << 0;
        const HIGH_BITS = 1 << 1;
    }
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_variable_shift =
        |c: &Cursor<'_>, inst| c.op(inst) == Op::ShiftRightLogical && !c.op(c.arg(inst, 1)).is_constant();
    if !c.avoids(Workarounds::FXC_SHIFTED_FIELDS)
        || !c.ops.contains(Op::ShiftRightLogical)
        || !c.instructions().any(|inst| is_variable_shift(c, inst))
    {
        return Ok(());
    }
    let mut cuts = SecondaryMap::new();
    (0..MAX_ROUNDS).all(|_| spread(c, &mut cuts));
    let shifts_field = |c: &Cursor<'_>, inst| is_variable_shift(c, inst) && cuts[c.arg(inst, 0)] == Cuts::all();
    c.rewrite_all_where(&shifts_field, |c, shift| {
        let field = c.arg(shift, 0);
        let noise = c.convert(c.arg(shift, 1), c.ty(field).scalar());
        let mixed = c.binary(Op::BitwiseXor, field, noise);
        c.args_mut(shift)[0] = c.binary(Op::BitwiseXor, mixed, noise);
        Ok(Step::Keep)
    })
}

/// Passes the cuts on through every instruction once. Gives whether any value has gained one.
fn spread(c: &Cursor<'_>, cuts: &mut SecondaryMap<Value, Cuts>) -> bool {
    use Op::*;
    let (mut has_changed, mut of_results) = (false, SecondaryMap::<_, Cuts>::new());
    let mut add = |cuts: &mut SecondaryMap<Value, Cuts>, value: Value, more: Cuts| {
        has_changed |= !cuts[value].contains(more);
        cuts[value] |= more;
    };
    for &function in &c.functions {
        for &inst in &c.module.functions[function].body {
            let args = c.args(inst);
            let of_args = args.iter().map(|&arg| cuts[arg]).collect::<Cuts>();
            match c.op(inst) {
                ShiftRightLogical | ShiftRightArithmetic | UDiv => add(cuts, inst, cuts[args[0]] | Cuts::LOW_BITS),
                BitwiseAnd | UMod | ShiftLeftLogical | IMul => add(cuts, inst, of_args | Cuts::HIGH_BITS),
                op if op.only_moves_parts() => add(cuts, inst, of_args),
                Load => add(cuts, inst, cuts[c.root(args[0])]),
                Store | StoreLanes => add(cuts, c.root(args[0]), cuts[args[1]]),
                ReturnValue => of_results[function] |= of_args,
                Call => {
                    add(cuts, inst, of_results[c.callee(inst)]);
                    for (&parameter, &arg) in c.module.functions[c.callee(inst)].parameters.iter().zip(args) {
                        add(cuts, parameter, cuts[c.root(arg)]);
                        add(cuts, c.root(arg), if c.is_pointer(arg) { cuts[parameter] } else { Cuts::empty() });
                    }
                }
                _ => {}
            }
        }
    }
    has_changed
}
