//! The device that calls run on, and their error.

use std::fmt;
use std::sync::LazyLock;

/// Why a shader function could not be called. Its `Debug` is its `Display`, so that `unwrap` shows
/// something readable.
#[derive(Clone, PartialEq, Eq)]
pub struct CallError(pub(super) String);

impl CallError {
    pub(super) fn of(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for CallError {}

/// The device that a process's tests share, on the adapter that wgpu's environment variables pick.
pub(super) fn shared() -> Result<(wgpu::Device, wgpu::Queue), CallError> {
    static SHARED: LazyLock<Result<(wgpu::Device, wgpu::Queue), CallError>> = LazyLock::new(open);
    SHARED.clone()
}

fn open() -> Result<(wgpu::Device, wgpu::Queue), CallError> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err(CallError::of("wgpu has no back end: add `wgpu` to `[dev-dependencies]`"));
    }
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let adapter = pollster::block_on(adapter).map_err(|cause| {
        CallError(format!(
            "calling a shader function needs an adapter ({cause}). With no GPU, install Mesa's \
             lavapipe: `mesa-vulkan-drivers` on Debian and Ubuntu"
        ))
    })?;
    let unwanted =
        wgpu::Features::all_experimental_mask() | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() - unwanted,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).map_err(CallError::of)
}
