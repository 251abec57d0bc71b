//! A GL adapter that works on every Linux driver.
//!
//! wgpu asks EGL for GL 3.3. Mesa answers with its newest version, and NVIDIA with exactly 3.3 and
//! compute shaders as an extension. wgpu takes that extension to mean GLSL 4.30, and yet writes GLSL
//! 3.30: its own compute shader for indirect calls fails, which loses the device as it opens, and
//! no binding gets its number. So the tests make their own context, of the version that wgpu needs.

use khronos_egl as egl;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

thread_local! {
    /// EGL, with a context that is current on this thread from its first use to its end.
    static EGL: &'static Egl = Box::leak(Box::new(make_current().expect("EGL gives a GL 4.3 context")));
}

#[allow(unsafe_code, reason = "EGL is a C library")]
fn make_current() -> Result<Egl, Box<dyn std::error::Error>> {
    // SAFETY: the system's libEGL implements EGL, and is never unloaded.
    let api = unsafe { Egl::load_required() }?;
    // SAFETY: this platform takes no native display.
    let display = unsafe {
        api.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
    }?;
    api.initialize(display)?;
    api.bind_api(egl::OPENGL_API)?;
    let kind =
        [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    let config = api.choose_first_config(display, &kind)?.ok_or("EGL has no config for GL")?;
    let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
    let context = api.create_context(display, config, None, &version)?;
    api.make_current(display, None, None, Some(context))?;
    Ok(api)
}

/// The adapter, and all that is made from it, must stay on the calling thread.
#[allow(unsafe_code, reason = "wgpu adopts a context only through its HAL")]
pub fn adapter() -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let api = EGL.with(|api| *api);
    let function = |name: &str| api.get_proc_address(name).map_or(std::ptr::null(), |f| f as _);
    // SAFETY: the context stays current on this thread. A test keeps its device there, and drift
    // starts no workers on GL.
    let adapter = unsafe { wgpu::hal::gles::Adapter::new_external(function, Default::default()) };
    // SAFETY: an external adapter uses nothing of the instance.
    unsafe { instance.create_adapter_from_hal(adapter.expect("wgpu accepts the context")) }
}
