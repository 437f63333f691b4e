//! Makes a built-in output a private variable, where one of the `PRIVATE_` policies asks for that. The same goes
//! for a depth that comes too late for the tests, which ES rejects.
//!
//! ```text
//! before:  gl_PointSize = 1.0;
//! after:   float point_size;  point_size = 1.0;
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Qualifiers, Result};

use crate::rewrite::Cursor;
use crate::target::Policies;

const ANY: Policies = Policies::of(&[
    Policies::PRIVATE_POSITION,
    Policies::PRIVATE_POINT_SIZE,
    Policies::PRIVATE_CLIP_DISTANCE,
    Policies::PRIVATE_CULL_DISTANCE,
]);

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let tests_early = c.entry.has_mode(ExecutionMode::EarlyFragmentTests);
    if !tests_early && !c.target.options.policies.intersects(ANY) {
        return Ok(());
    }
    for port in c.interface.ports.clone() {
        let global = *c.declaration(port);
        let (is_private, name) = match global.attributes.builtin {
            _ if global.class != StorageClass::Output || global.attributes.has(Qualifiers::ARRAYED) => continue,
            Some(BuiltIn::Position) => (c.follows(Policies::PRIVATE_POSITION), "position"),
            Some(BuiltIn::PointSize) => (c.follows(Policies::PRIVATE_POINT_SIZE), "point_size"),
            Some(BuiltIn::ClipDistance) => (c.follows(Policies::PRIVATE_CLIP_DISTANCE), "clip_distance"),
            Some(BuiltIn::CullDistance) => (c.follows(Policies::PRIVATE_CULL_DISTANCE), "cull_distance"),
            Some(BuiltIn::FragDepth) => (tests_early, "ignored_depth"),
            _ => continue,
        };
        if is_private {
            c.make_private(port, name);
        }
    }
    Ok(())
}
