//! All that a pipeline needs besides its shader and key.

use crate::vertex::VertexBuffer;
use drift_types::Vertex;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

/// What a render pipeline needs besides its shader and key. It starts with no vertex buffers, no
/// targets and wgpu's defaults.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct RenderState(pub(crate) State);

/// What a compute pipeline needs besides its shader and key. The default is named `default`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct ComputeState(pub(crate) State);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub name: String,
    pub is_compute: bool,
    /// The vertex or compute entry point.
    pub entry: Option<String>,
    pub fragment_entry: Option<String>,
    pub without_fragment: bool,
    /// The bits of each value, so that states can be compared.
    pub overrides: BTreeMap<String, u64>,
    pub layouts: BTreeMap<u32, wgpu::BindGroupLayout>,
    pub vertex_buffers: Vec<VertexBuffer>,
    pub fixed: FixedFunction,
}

/// The part of a render state that goes to wgpu as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FixedFunction {
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub multisample: wgpu::MultisampleState,
    pub multiview_mask: Option<NonZeroU32>,
}

impl RenderState {
    /// `name` stands for the state in labels, errors and [usage files](crate::Usage).
    pub fn new(name: impl Into<String>) -> Self {
        Self(State { name: name.into(), ..State::default() })
    }

    /// Renames the state, to derive one state from another.
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.0.name = name.into();
        self
    }

    /// Adds a vertex buffer of `V` records in the next slot.
    ///
    /// A variant's pipeline has only the buffers that it reads, so one state can list all that any
    /// variant needs, and a draw sets only those of its own variant.
    pub fn with_vertex_buffer<V: Vertex>(mut self) -> Self {
        self.0.vertex_buffers.push(VertexBuffer::of::<V>());
        self
    }

    /// Adds a vertex buffer in the next slot, laid out by hand.
    pub fn with_vertex_layout(mut self, layout: wgpu::VertexBufferLayout<'_>) -> Self {
        self.0.vertex_buffers.push(layout.into());
        self
    }

    /// Adds a colour target at the next location: a `TextureFormat` or a `ColorTargetState`.
    pub fn with_target(mut self, target: impl Into<wgpu::ColorTargetState>) -> Self {
        self.0.fixed.targets.push(Some(target.into()));
        self
    }

    /// Replaces all of the colour targets.
    pub fn with_targets(mut self, targets: &[Option<wgpu::ColorTargetState>]) -> Self {
        self.0.fixed.targets = targets.to_vec();
        self
    }

    /// Tests depth with `compare`, and writes it.
    pub fn with_depth(self, format: wgpu::TextureFormat, compare: wgpu::CompareFunction) -> Self {
        self.with_depth_stencil(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
    }

    /// Sets the depth and stencil state in full.
    pub fn with_depth_stencil(mut self, depth_stencil: wgpu::DepthStencilState) -> Self {
        self.0.fixed.depth_stencil = Some(depth_stencil);
        self
    }

    /// Sets the topology, winding and culling.
    pub fn with_primitive(mut self, primitive: wgpu::PrimitiveState) -> Self {
        self.0.fixed.primitive = primitive;
        self
    }

    /// Sets the sample count, mask and alpha to coverage.
    pub fn with_multisample(mut self, multisample: wgpu::MultisampleState) -> Self {
        self.0.fixed.multisample = multisample;
        self
    }

    /// Sets the views that a multiview pass draws to.
    pub fn with_multiview_mask(mut self, mask: NonZeroU32) -> Self {
        self.0.fixed.multiview_mask = Some(mask);
        self
    }

    /// Chooses the vertex entry point, where a variant has several.
    pub fn with_vertex_entry(mut self, name: impl Into<String>) -> Self {
        self.0.entry = Some(name.into());
        self
    }

    /// Chooses the fragment entry point, where a variant has several.
    pub fn with_fragment_entry(mut self, name: impl Into<String>) -> Self {
        (self.0.fragment_entry, self.0.without_fragment) = (Some(name.into()), false);
        self
    }

    /// Leaves the fragment stage out, as a depth-only pass may.
    pub fn without_fragment(mut self) -> Self {
        (self.0.fragment_entry, self.0.without_fragment) = (None, true);
        self
    }

    /// Gives a plain WGSL `override` a value, by name even if it has an `@id`. Variants that do not
    /// declare it pass it over. A `bool` is 0 or 1.
    pub fn with_override(mut self, name: impl Into<String>, value: impl Into<f64>) -> Self {
        self.0.overrides.insert(name.into(), value.into().to_bits());
        self
    }

    /// Uses your own layout for `@group(group)`, in place of the one that drift would make.
    pub fn with_layout(mut self, group: u32, layout: &wgpu::BindGroupLayout) -> Self {
        self.0.layouts.insert(group, layout.clone());
        self
    }
}

impl ComputeState {
    /// `name` stands for the state in labels, errors and [usage files](crate::Usage).
    pub fn new(name: impl Into<String>) -> Self {
        Self(State { name: name.into(), is_compute: true, ..State::default() })
    }

    /// Chooses the entry point, where a variant has several.
    pub fn with_entry(mut self, name: impl Into<String>) -> Self {
        self.0.entry = Some(name.into());
        self
    }

    /// As [`RenderState::with_override`].
    pub fn with_override(mut self, name: impl Into<String>, value: impl Into<f64>) -> Self {
        self.0.overrides.insert(name.into(), value.into().to_bits());
        self
    }

    /// As [`RenderState::with_layout`].
    pub fn with_layout(mut self, group: u32, layout: &wgpu::BindGroupLayout) -> Self {
        self.0.layouts.insert(group, layout.clone());
        self
    }
}

impl Default for ComputeState {
    fn default() -> Self {
        Self::new("default")
    }
}
