//! The WebAssembly module inside the npm package. Its interface is private to `web/spvx/src/engine.ts`.
//!
//! A call is a few buffers in, the last of them a JSON request, and a JSON reply out. Nothing outlives it, so the
//! caller has nothing to free, and can replace an instance that has trapped.

mod reply;
mod request;
#[cfg(feature = "tools")]
mod tools;

use std::cell::RefCell;

use spvx_foreign::Failure;

thread_local! {
    static INPUTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[expect(unsafe_code, reason = "exports need their names")]
mod exports {
    use super::*;

    /// Adds a buffer to the next call, for the caller to fill.
    #[unsafe(no_mangle)]
    extern "C" fn spvx_add_input(size: usize) -> *mut u8 {
        REPLY.take();
        INPUTS.with_borrow_mut(|inputs| inputs.push_mut(vec![0; size]).as_mut_ptr())
    }

    /// If it traps, the reply says why, or is empty.
    #[unsafe(no_mangle)]
    extern "C" fn spvx_call() {
        std::panic::set_hook(Box::new(|panic| REPLY.set(reply::failure(&Failure::panic(&panic.to_string())))));
        let mut modules = INPUTS.take();
        let request = modules.pop().unwrap_or_default();
        REPLY.set(request::answer(&request, &modules).unwrap_or_else(|failure| reply::failure(&failure)));
    }

    #[unsafe(no_mangle)]
    extern "C" fn spvx_reply_start() -> *const u8 {
        REPLY.with_borrow(|reply| reply.as_ptr())
    }

    #[unsafe(no_mangle)]
    extern "C" fn spvx_reply_size() -> usize {
        REPLY.with_borrow(Vec::len)
    }
}
