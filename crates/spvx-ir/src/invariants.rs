//! Turns a broken invariant into an internal error, in code that cannot return one.

use std::panic::Location;

use crate::error::{Error, Result};
use crate::module::Module;

pub trait OrFault<T> {
    /// Unwraps what the IR's invariants say is there. If it is not, the work goes on with a default, and
    /// [`Module::check_invariants`] fails before any source is handed out.
    fn or_fault(self, module: &Module) -> T;
}

impl<T: Default> OrFault<T> for Option<T> {
    #[inline]
    #[track_caller]
    fn or_fault(self, module: &Module) -> T {
        if self.is_none() {
            module.note_fault(Location::caller());
        }
        self.unwrap_or_default()
    }
}

impl Module {
    #[cold]
    fn note_fault(&self, place: &'static Location<'static>) {
        self.first_fault.get_or_init(|| place);
    }

    pub fn check_invariants(&self) -> Result<()> {
        let Some(place) = self.first_fault.get() else { return Ok(()) };
        // The folders above the crate are those of the machine that built spvx.
        let file = place.file().rfind("spvx-").map_or(place.file(), |start| &place.file()[start..]);
        Err(Error::internal(0, format!("an invariant of the IR is broken at {file}:{}", place.line())))
    }
}
