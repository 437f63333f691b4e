//! Growing the largest buffers by small steps, since doubling them would decide a translation's peak of memory.

use crate::Module;

/// The size in bytes from which a buffer's memory matters more than the time to allocate it.
pub const LARGE_BUFFER: usize = 1 << 18;

/// Makes room in `buffer`: as much again while it is small, and an eighth more once it is large.
#[cold]
pub fn grow_gently<T>(buffer: &mut Vec<T>) {
    let is_large = size_of_val(&buffer[..]) >= LARGE_BUFFER;
    buffer.reserve_exact(if is_large { buffer.len() / 8 } else { buffer.len().max(16) });
}

#[inline(always)]
pub(crate) fn make_room_for_one<T>(buffer: &mut Vec<T>) {
    if buffer.len() == buffer.capacity() {
        grow_gently(buffer);
    }
}

impl Module {
    /// Frees the room that a huge module has kept for growing. A smaller one keeps it, to serve the next.
    #[inline]
    pub fn release_spare_memory(&mut self) {
        if size_of_val(&self.insts[..]) >= 8 * LARGE_BUFFER {
            self.shrink_to_fit();
        }
    }

    #[cold]
    fn shrink_to_fit(&mut self) {
        self.insts.shrink_to_fit();
        self.args.shrink_to_fit();
        self.literals.shrink_to_fit();
        self.uncommon.shrink_to_fit();
        self.globals.shrink_to_fit();
        self.names.shrink_to_fit();
    }
}
