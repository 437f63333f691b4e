//! Growing the largest buffers by small steps, since doubling them would decide a translation's peak of memory.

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
