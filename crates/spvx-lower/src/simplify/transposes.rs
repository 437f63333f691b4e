//! Recognises a matrix that is put together from the lanes of its rows, as Slang reads one from a buffer.
//!
//! ```text
//! before:  mat2(vec2(a.x, b.x), vec2(a.y, b.y))
//! after:   transpose(mat2(a, b))
//! ```

use smallvec::SmallVec;
use spvx_ir::{Name, Op, Path, Value};

use crate::rewrite::Cursor;

/// How many indices are followed back from a lane.
const MAX_PATH: usize = 8;

type Indices = SmallVec<[u32; 6]>;

/// The instruction that extracts the lane at `row` of a column, from some vector.
fn extraction(c: &Cursor<'_>, column: Value, row: u32) -> Option<Value> {
    let lists_lanes = c.op(column) == Op::CompositeConstruct && c.args(column).len() == c.ty(column).lanes() as usize;
    let lane = (lists_lanes && c[column].name == Name::NONE).then(|| c.arg(column, row as usize))?;
    (c.op(lane) == Op::CompositeExtract).then_some(lane)
}

/// The vector that a lane is extracted from, as some value and the path to that vector in it, and the lane.
fn source(c: &Cursor<'_>, extraction: Value) -> (Value, Indices) {
    let (mut whole, mut path) = (c.arg(extraction, 0), Indices::from_slice(c.literals(extraction)));
    while c.op(whole) == Op::CompositeExtract && path.len() < MAX_PATH {
        path.insert_from_slice(0, c.literals(whole));
        whole = c.arg(whole, 0);
    }
    (whole, path)
}

/// Whether `value` is extracted from `whole` by `path`.
fn has_source(c: &Cursor<'_>, mut value: Value, whole: Value, mut path: &[u32]) -> bool {
    while !path.is_empty() && c.op(value) == Op::CompositeExtract {
        let Some((rest, own)) = path.split_at_checked(path.len().wrapping_sub(c.literals(value).len())) else {
            return false;
        };
        if !own.iter().eq(c.literals(value)) {
            return false;
        }
        (value, path) = (c.arg(value, 0), rest);
    }
    path.is_empty() && value == whole
}

pub(super) fn recover(c: &mut Cursor<'_>, matrix: Value) -> Option<Value> {
    let (ty, columns) = (c.ty(matrix), Path::from(c.args(matrix)));
    (ty.lanes() == ty.columns() && !c.target.profile.emulated.contains(Op::Transpose)).then_some(())?;
    let row_type = c.ty(columns[0]);
    let row = |row: u32| {
        let (whole, mut path) = source(c, extraction(c, columns[0], row)?);
        let last = path.len() - 1;
        for (lane, &column) in (0..).zip(&columns) {
            path[last] = lane;
            has_source(c, extraction(c, column, row)?, whole, &path).then_some(())?;
        }
        path.pop();
        let vector = path.iter().try_fold(c.ty(whole), |ty, &index| c.types.part(ty, index))?;
        (vector == row_type).then_some((whole, path))
    };
    let rows: SmallVec<[_; 4]> = (0..ty.lanes()).map(row).collect::<Option<_>>()?;
    let emit = |(whole, path): (Value, Indices)| match path[..] {
        [] => whole,
        _ => c.emit_with(Op::CompositeExtract, row_type, &[whole], &path),
    };
    let rows: Path = rows.into_iter().map(emit).collect();
    let transposed = c.emit(Op::CompositeConstruct, ty, &rows);
    Some(c.unary(Op::Transpose, transposed))
}
