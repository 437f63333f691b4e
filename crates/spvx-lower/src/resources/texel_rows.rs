//! A buffer in a 2D texture fills it row by row. The host chooses the width.

use spvx_ir::{Op, Type, Value};

use crate::rewrite::Cursor;

/// The coordinate of the texel at `index`, which is an `int`.
pub(super) fn position(c: &mut Cursor<'_>, texture: Value, index: Value) -> Value {
    let level = c.int(0);
    let size = c.emit(Op::ImageQuerySizeLod, Type::INT.with_lanes(2), &[texture, level]);
    let width = c.extract(size, 0);
    c.support("texel_position", ["index", "width"], [index, width], |c, [index, width]| {
        let row = c.binary(Op::SDiv, index, width);
        let start = c.binary(Op::IMul, row, width);
        let column = c.binary(Op::ISub, index, start);
        c.vector(&[column, row])
    })
}
