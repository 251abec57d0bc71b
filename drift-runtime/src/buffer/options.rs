//! What a typed buffer is made with.

/// The device of a new typed buffer, with a label or more usages. Where one is taken, a
/// `&wgpu::Device` does as well.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct BufferOptions<'a> {
    pub(super) device: &'a wgpu::Device,
    pub(super) label: Option<&'a str>,
    pub(super) usage: wgpu::BufferUsages,
}

impl<'a> BufferOptions<'a> {
    /// A buffer on `device` that is labelled with its WGSL type.
    pub fn new(device: &'a wgpu::Device) -> Self {
        Self { device, label: None, usage: wgpu::BufferUsages::empty() }
    }

    /// Names the buffer in errors and in debuggers.
    pub fn with_label(mut self, label: &'a str) -> Self {
        self.label = Some(label);
        self
    }

    /// Adds usages, such as `VERTEX`, to those that the buffer has by its kind.
    pub fn with_usage(mut self, usage: wgpu::BufferUsages) -> Self {
        self.usage |= usage;
        self
    }
}

impl<'a> From<&'a wgpu::Device> for BufferOptions<'a> {
    fn from(device: &'a wgpu::Device) -> Self {
        Self::new(device)
    }
}
