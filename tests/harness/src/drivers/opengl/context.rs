//! Makes a context of the program's own version, with no window or display.

use std::ptr;

use anyhow::{Result, anyhow};
use khronos_egl as egl;

use crate::version::GlVersion;

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31dd;
/// `EGL_CONTEXT_OPENGL_NO_ERROR_KHR`
const NO_ERROR: egl::Int = 0x31b3;

pub struct Context(&'static egl::DynamicInstance<egl::EGL1_5>);

/// Mesa's ES 2.0 cannot draw to a float texture, so ESSL 1.00 gets ES 3.0. WebGL 1 runs it in its own version.
fn api(version: GlVersion) -> (u32, u32) {
    if version.es { version.api().max((3, 0)) } else { version.api() }
}

/// The variables without which Mesa gives its highest version, whatever is asked for.
pub fn environment(version: GlVersion) -> Vec<(&'static str, String)> {
    let (major, minor) = api(version);
    let variable = if version.es { "MESA_GLES_VERSION_OVERRIDE" } else { "MESA_GL_VERSION_OVERRIDE" };
    let mut variables = vec![(variable, format!("{major}.{minor}"))];
    // llvmpipe claims no more than 4.5.
    variables.extend((version.number == 460).then(|| ("MESA_GLSL_VERSION_OVERRIDE", "460".into())));
    variables
}

impl Context {
    pub unsafe fn make_current(version: GlVersion, checks_errors: bool) -> Result<Self> {
        let library =
            egl::DynamicInstance::<egl::EGL1_5>::load_required().map_err(|error| anyhow!("no EGL: {error}"))?;
        let context @ Self(library) = Self(Box::leak(Box::new(library)));
        let display = library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])?;
        library.initialize(display)?;
        library.bind_api(if version.es { egl::OPENGL_ES_API } else { egl::OPENGL_API })?;
        let (major, minor) = api(version);
        let attributes = [
            [egl::CONTEXT_MAJOR_VERSION, major.cast_signed()],
            [egl::CONTEXT_MINOR_VERSION, minor.cast_signed()],
            [NO_ERROR, (!checks_errors).into()],
            [egl::NONE, egl::NONE],
        ];
        let no_config = egl::Config::from_ptr(ptr::null_mut());
        let handle = library.create_context(display, no_config, None, attributes.as_flattened())?;
        library.make_current(display, None, None, Some(handle))?;
        gl::load_with(|name| context.function(name).cast());
        if !version.es {
            // As on Vulkan and ES.
            gl::Enable(gl::TEXTURE_CUBE_MAP_SEAMLESS);
            gl::Enable(gl::PROGRAM_POINT_SIZE);
        }
        Ok(context)
    }

    pub fn function(&self, name: &str) -> *const () {
        self.0.get_proc_address(name).map_or(ptr::null(), |function| function as *const ())
    }
}
