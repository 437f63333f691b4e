//! Runs passes, and holds each to the promises of the phases before it.

use std::borrow::Cow;

use spvx_ir::{Error, Result, Value};

use super::Cursor;
use super::walk::Aliases;

/// A callback that gets the name of each pass and of each phase, after that has run.
pub type Observer<'a> = dyn FnMut(&'static str, &mut Cursor<'_>) + 'a;

/// What breaks a promise: an instruction or a variable, and what is wrong with it.
pub struct Breach(pub Value, pub Cow<'static, str>);

/// Checks what a phase leaves.
pub type Promise = fn(&Cursor<'_>) -> Result<(), Breach>;

/// Gives a breach unless `holds`.
pub fn ensure(holds: bool, culprit: Value, fault: &'static str) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(Breach(culprit, fault.into())) }
}

impl Cursor<'_> {
    #[inline]
    pub fn pass<T>(&mut self, name: &'static str, pass: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = pass(self)?;
        self.aliases = Aliases::default();
        if cfg!(debug_assertions) || self.observer.is_some() {
            self.review(name)?;
        }
        Ok(result)
    }

    /// From now on, debug builds check `promise` after every pass.
    #[inline]
    pub fn end_phase(&mut self, name: &'static str, promise: Promise) -> Result<()> {
        debug_assert!(self.promises.iter().all(|&(earlier, _)| earlier != name), "`{name}` ends twice");
        if cfg!(debug_assertions) {
            self.promises.push((name, promise));
        }
        self.pass(name, |_| Ok(()))
    }

    #[cold]
    fn review(&mut self, step: &'static str) -> Result<()> {
        if let Some(observer) = self.observer.take() {
            observer(step, self);
            self.observer = Some(observer);
        }
        self.check_invariants()?;
        for &(phase, promise) in self.promises.iter().filter(|_| cfg!(debug_assertions)) {
            if let Err(Breach(culprit, fault)) = promise(self) {
                let (op, offset) = (self.op(culprit), self[culprit].offset);
                let message = format!("after `{step}`, {op:?} breaks the promise of the phase `{phase}`: {fault}");
                return Err(Error::internal(offset, message));
            }
        }
        Ok(())
    }
}
