//! Calls of intrinsics.

use spvx_emit::Precedence;
use spvx_ir::{Type, Value};

use crate::Printer;

/// With nothing but literals to go by, DXC would pick a 64-bit overload.
pub(crate) fn intrinsic(p: &mut Printer<'_>, name: &str, args: &[Value]) {
    if !args.iter().any(|&arg| p.module.ty(arg) == Type::INT)
        || !args.iter().all(|&arg| p.module.op(arg).is_constant() || p.module.ty(arg) != Type::INT)
    {
        return p.call(name, args);
    }
    p.put(name);
    p.put("(");
    p.list(args, |p, &arg| p.typed(arg, Precedence::Any));
    p.put(")");
}
