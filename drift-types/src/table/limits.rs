//! How much of each device limit a pipeline takes, counted as wgpu counts it.

use super::{GroupLayout, LayoutEntry};
use crate::reflect::{BufferKind, EntryPoint, Resource, Stage};
use std::collections::BTreeMap;

macro_rules! limits {
    ($($limit:ident => $name:ident,)*) => {
        /// A field of `wgpu::Limits` that a shader can exceed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Limit {
            $(#[doc = concat!("`", stringify!($name), "`")] $limit,)*
        }

        impl Limit {
            /// Every limit.
            pub const ALL: &[Self] = &[$(Self::$limit),*];

            /// The name of its field in `wgpu::Limits`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$limit => stringify!($name),)*
                }
            }
        }

        /// Reads a [`Limit`](crate::table::Limit) from a `wgpu::Limits`, as a `u64`. It is a macro
        /// because this crate cannot name that type.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! read_limit {
            ($limits:expr, $which:expr) => {
                match $which {
                    $($crate::table::Limit::$limit => u64::from($limits.$name),)*
                }
            };
        }
    };
}

limits! {
    BindGroups => max_bind_groups,
    BindingsPerGroup => max_bindings_per_bind_group,
    DynamicUniformBuffers => max_dynamic_uniform_buffers_per_pipeline_layout,
    DynamicStorageBuffers => max_dynamic_storage_buffers_per_pipeline_layout,
    SampledTextures => max_sampled_textures_per_shader_stage,
    Samplers => max_samplers_per_shader_stage,
    StorageBuffers => max_storage_buffers_per_shader_stage,
    VertexStorageBuffers => max_storage_buffers_in_vertex_stage,
    FragmentStorageBuffers => max_storage_buffers_in_fragment_stage,
    StorageTextures => max_storage_textures_per_shader_stage,
    VertexStorageTextures => max_storage_textures_in_vertex_stage,
    FragmentStorageTextures => max_storage_textures_in_fragment_stage,
    UniformBuffers => max_uniform_buffers_per_shader_stage,
    BindingArrayElements => max_binding_array_elements_per_shader_stage,
    AccelerationStructures => max_acceleration_structures_per_shader_stage,
    UniformBufferSize => max_uniform_buffer_binding_size,
    StorageBufferSize => max_storage_buffer_binding_size,
    VertexAttributes => max_vertex_attributes,
    InterStageVariables => max_inter_stage_shader_variables,
    ColorAttachments => max_color_attachments,
    WorkgroupStorage => max_compute_workgroup_storage_size,
    WorkgroupInvocations => max_compute_invocations_per_workgroup,
    WorkgroupSizeX => max_compute_workgroup_size_x,
    WorkgroupSizeY => max_compute_workgroup_size_y,
    WorkgroupSizeZ => max_compute_workgroup_size_z,
    ImmediateSize => max_immediate_size,
}

/// The least that each limit must be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs(BTreeMap<Limit, u64>);

impl Needs {
    /// What is needed of `limit`.
    pub fn get(&self, limit: Limit) -> u64 {
        self.0.get(&limit).copied().unwrap_or(0)
    }

    /// Each limit of which something is needed, and how much.
    pub fn iter(&self) -> impl Iterator<Item = (Limit, u64)> {
        self.0.iter().map(|(&limit, &need)| (limit, need))
    }

    /// Raises the need of `limit` to at least `need`.
    pub fn raise(&mut self, limit: Limit, need: u64) {
        if need > self.get(limit) {
            self.0.insert(limit, need);
        }
    }

    /// Raises the needs to cover a pipeline layout, and the stand-in's group after it if asked.
    pub fn cover_layouts(&mut self, groups: &[GroupLayout], stand_in_group: bool) {
        self.raise(Limit::BindGroups, groups.len() as u64 + u64::from(stand_in_group));
        let entries = || groups.iter().flat_map(|group| &group.entries);

        let mut dynamic = Self::default();
        for LayoutEntry { binding, .. } in entries() {
            self.raise(Limit::BindingsPerGroup, u64::from(binding.binding) + 1);
            if let Resource::Buffer { kind, dynamic_offset, min_size } = binding.resource {
                let (size, offsets) = match kind {
                    BufferKind::Uniform => (Limit::UniformBufferSize, Limit::DynamicUniformBuffers),
                    _ => (Limit::StorageBufferSize, Limit::DynamicStorageBuffers),
                };
                self.raise(size, min_size);
                dynamic.add(offsets, dynamic_offset.into());
            }
        }
        self.cover(&dynamic);

        for &stage in Stage::ALL {
            let mut counts = Self::default();
            counts.add(Limit::UniformBuffers, stand_in_group.into());
            for entry in entries().filter(|entry| entry.visibility.contains(stage)) {
                counts.count_binding(entry);
            }
            let (buffers, textures) =
                (counts.get(Limit::StorageBuffers), counts.get(Limit::StorageTextures));
            if stage == Stage::Vertex {
                counts.add(Limit::VertexStorageBuffers, buffers);
                counts.add(Limit::VertexStorageTextures, textures);
            } else if stage == Stage::Fragment {
                counts.add(Limit::FragmentStorageBuffers, buffers);
                counts.add(Limit::FragmentStorageTextures, textures);
            }
            self.cover(&counts);
        }
    }

    /// Raises the needs to cover an entry point's inputs, outputs and workgroup.
    pub fn cover_entry_point(&mut self, entry: &EntryPoint) {
        let end = |locations: &[crate::reflect::Location]| {
            locations.iter().map(|l| u64::from(l.location) + 1).max().unwrap_or(0)
        };
        let varyings = |locations: &[_]| {
            end(locations).max(locations.len() as u64 + u64::from(entry.builtin_varyings))
        };
        self.raise(Limit::ImmediateSize, entry.immediate_bytes.into());
        match entry.stage {
            Stage::Vertex => {
                self.raise(Limit::VertexAttributes, end(&entry.inputs));
                self.raise(Limit::InterStageVariables, varyings(&entry.outputs));
            }
            Stage::Fragment => {
                self.raise(Limit::InterStageVariables, varyings(&entry.inputs));
                self.raise(Limit::ColorAttachments, end(&entry.outputs));
            }
            Stage::Compute => {
                let limits = [Limit::WorkgroupSizeX, Limit::WorkgroupSizeY, Limit::WorkgroupSizeZ];
                let mut invocations = 1u64;
                for (limit, axis) in limits.into_iter().zip(&entry.workgroup_size) {
                    let size = axis.default_size().unwrap_or(1).into();
                    self.raise(limit, size);
                    invocations = invocations.saturating_mul(size);
                }
                self.raise(Limit::WorkgroupInvocations, invocations);
                self.raise(Limit::WorkgroupStorage, entry.workgroup_bytes.into());
            }
        }
    }

    /// Raises every need to at least `other`'s.
    pub fn cover(&mut self, other: &Self) {
        for (limit, need) in other.iter() {
            self.raise(limit, need);
        }
    }

    fn add(&mut self, limit: Limit, more: u64) {
        self.raise(limit, self.get(limit) + more);
    }

    fn count_binding(&mut self, entry: &LayoutEntry) {
        if let Some(count) = entry.binding.count {
            return self.add(Limit::BindingArrayElements, count.into());
        }
        match entry.binding.resource {
            Resource::Buffer { kind: BufferKind::Uniform, .. } => {
                self.add(Limit::UniformBuffers, 1);
            }
            Resource::Buffer { .. } => self.add(Limit::StorageBuffers, 1),
            Resource::Texture { .. } => self.add(Limit::SampledTextures, 1),
            Resource::StorageTexture { .. } => self.add(Limit::StorageTextures, 1),
            Resource::Sampler(_) => self.add(Limit::Samplers, 1),
            Resource::AccelerationStructure { .. } => self.add(Limit::AccelerationStructures, 1),
            // The WebGPU specification counts an external texture as all of these.
            Resource::ExternalTexture => {
                self.add(Limit::SampledTextures, 4);
                self.add(Limit::Samplers, 1);
                self.add(Limit::UniformBuffers, 1);
            }
        }
    }
}
