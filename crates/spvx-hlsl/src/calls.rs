//! Calls of intrinsics.

use spvx_emit::Precedence;
use spvx_ir::{Type, Value};

use crate::Printer;

/// Writes a call of an intrinsic. If all its `int` arguments are literals they are cast, since DXC would otherwise pick
/// a 64-bit overload.
pub(crate) fn intrinsic(p: &mut Printer<'_>, name: &str, args: &[Value]) {
    let is_int = |arg: Value| p.module.ty(arg) == Type::INT;
    let has_only_literal_ints =
        args.iter().any(|&arg| is_int(arg)) && args.iter().all(|&arg| p.module.op(arg).is_constant() || !is_int(arg));
    if !has_only_literal_ints {
        return p.call(name, args);
    }
    p.put(name);
    p.put("(");
    p.list(args, |p, &arg| p.typed(arg, Precedence::Any));
    p.put(")");
}
