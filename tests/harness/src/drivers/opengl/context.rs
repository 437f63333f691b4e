//! Makes a context with no window or display.

use std::ptr;

use anyhow::{Result, anyhow};
use khronos_egl as egl;

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31dd;
/// `EGL_CONTEXT_OPENGL_NO_ERROR_KHR`
const NO_ERROR: egl::Int = 0x31b3;

pub unsafe fn make_current(es: bool, checks_errors: bool) -> Result<()> {
    let library = egl::DynamicInstance::<egl::EGL1_5>::load_required().map_err(|error| anyhow!("no EGL: {error}"))?;
    let library = Box::leak(Box::new(library));
    let display = library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])?;
    library.initialize(display)?;
    let (api, major, minor) = if es { (egl::OPENGL_ES_API, 3, 2) } else { (egl::OPENGL_API, 4, 5) };
    library.bind_api(api)?;
    let attributes = [
        [egl::CONTEXT_MAJOR_VERSION, major],
        [egl::CONTEXT_MINOR_VERSION, minor],
        [NO_ERROR, (!checks_errors).into()],
        [egl::NONE, egl::NONE],
    ];
    let no_config = egl::Config::from_ptr(ptr::null_mut());
    let context = library.create_context(display, no_config, None, attributes.as_flattened())?;
    library.make_current(display, None, None, Some(context))?;
    gl::load_with(|name| library.get_proc_address(name).map_or(ptr::null(), |function| function as *const _));
    if !es {
        // As on Vulkan and ES.
        gl::Enable(gl::TEXTURE_CUBE_MAP_SEAMLESS);
    }
    Ok(())
}
