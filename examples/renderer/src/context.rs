//! An OpenGL or OpenGL ES context that needs no window.

use std::ptr;

use anyhow::{Result, anyhow};
use khronos_egl as egl;

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31dd;

/// It is current on the thread that made it, and what is drawn in it is freed with it.
pub struct Context {
    pub(crate) gl: glow::Context,
    library: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    handle: egl::Context,
}

impl Context {
    /// OpenGL ES 3.0 or OpenGL 3.3, or a later version that is compatible.
    pub fn new(target: spvx::Target) -> Result<Self> {
        let is_es = target.to_string().starts_with("essl");
        // SAFETY: the library is the system's EGL, and is called as its specification says.
        unsafe {
            let library = egl::DynamicInstance::<egl::EGL1_5>::load_required()
                .map_err(|error| anyhow!("cannot load EGL, which Mesa provides: {error}"))?;
            let display = library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])?;
            library.initialize(display)?;
            library.bind_api(if is_es { egl::OPENGL_ES_API } else { egl::OPENGL_API })?;
            let minor = if is_es { 0 } else { 3 };
            let attributes = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
            let handle = library.create_context(display, egl::Config::from_ptr(ptr::null_mut()), None, &attributes)?;
            library.make_current(display, None, None, Some(handle))?;
            let function = |name: &str| library.get_proc_address(name).map_or(ptr::null(), |found| found as *const _);
            Ok(Self { gl: glow::Context::from_loader_function(function), library, display, handle })
        }
    }
}

impl Context {
    /// Clips depth to 0..1, as Vulkan does. `glow` lacks this function of OpenGL 4.5.
    pub(crate) fn clip_depth_at_zero(&self) -> Result<()> {
        let found =
            self.library.get_proc_address("glClipControl").ok_or_else(|| anyhow!("there is no glClipControl"))?;
        // SAFETY: the function has this signature, and the context is current.
        unsafe {
            let clip_control: extern "system" fn(u32, u32) = std::mem::transmute(found);
            clip_control(glow::LOWER_LEFT, glow::ZERO_TO_ONE);
        }
        Ok(())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // Nothing could be done about a failure.
        let _ = self.library.make_current(self.display, None, None, None);
        let _ = self.library.destroy_context(self.display, self.handle);
    }
}
