//! What a pipeline asks of a device: capabilities, and limits counted as wgpu counts them.

use super::{Entry, GroupLayout, LayoutEntry, Program, Shader, Table};
use crate::reflect::{Access, BufferKind, Dimension, EntryPoint, Resource, Stage, Stages};
use std::collections::{BTreeMap, BTreeSet};

macro_rules! limits {
    ($($limit:ident => $name:ident: $webgpu:expr, $webgl2:expr;)*) => {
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

            /// Its value in `wgpu::Limits::defaults`.
            pub fn in_webgpu(self) -> u64 {
                match self {
                    $(Self::$limit => $webgpu,)*
                }
            }

            /// Its value in `wgpu::Limits::downlevel_webgl2_defaults`.
            pub fn in_webgl2(self) -> u64 {
                match self {
                    $(Self::$limit => $webgl2,)*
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
    BindGroups => max_bind_groups: 4, 4;
    BindingsPerGroup => max_bindings_per_bind_group: 1000, 1000;
    DynamicUniformBuffers => max_dynamic_uniform_buffers_per_pipeline_layout: 8, 8;
    DynamicStorageBuffers => max_dynamic_storage_buffers_per_pipeline_layout: 4, 0;
    SampledTextures => max_sampled_textures_per_shader_stage: 16, 16;
    Samplers => max_samplers_per_shader_stage: 16, 16;
    StorageBuffers => max_storage_buffers_per_shader_stage: 8, 0;
    VertexStorageBuffers => max_storage_buffers_in_vertex_stage: 8, 0;
    FragmentStorageBuffers => max_storage_buffers_in_fragment_stage: 8, 0;
    StorageTextures => max_storage_textures_per_shader_stage: 4, 0;
    VertexStorageTextures => max_storage_textures_in_vertex_stage: 4, 0;
    FragmentStorageTextures => max_storage_textures_in_fragment_stage: 4, 0;
    UniformBuffers => max_uniform_buffers_per_shader_stage: 12, 11;
    BindingArrayElements => max_binding_array_elements_per_shader_stage: 0, 0;
    AccelerationStructures => max_acceleration_structures_per_shader_stage: 0, 0;
    UniformBufferSize => max_uniform_buffer_binding_size: 64 << 10, 16 << 10;
    StorageBufferSize => max_storage_buffer_binding_size: 128 << 20, 0;
    VertexAttributes => max_vertex_attributes: 16, 16;
    InterStageVariables => max_inter_stage_shader_variables: 16, 15;
    ColorAttachments => max_color_attachments: 8, 4;
    WorkgroupStorage => max_compute_workgroup_storage_size: 16 << 10, 0;
    WorkgroupInvocations => max_compute_invocations_per_workgroup: 256, 0;
    WorkgroupSizeX => max_compute_workgroup_size_x: 256, 0;
    WorkgroupSizeY => max_compute_workgroup_size_y: 256, 0;
    WorkgroupSizeZ => max_compute_workgroup_size_z: 64, 0;
    ImmediateSize => max_immediate_size: 0, 0;
}

/// The least that each limit must be, and the capabilities that a device must have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    limits: BTreeMap<Limit, u64>,
    flags: BTreeSet<String>,
}

impl Needs {
    /// The needs of a pipeline layout, and of the stand-in's group after it if asked.
    pub fn of_layouts(groups: &[GroupLayout], stand_in_group: bool) -> Self {
        let mut needs = Self::default();
        needs.cover_layouts(groups, stand_in_group);
        needs
    }

    /// The capabilities, as names from `wgpu::Features` and `wgpu::DownlevelFlags`.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().map(String::as_str)
    }

    /// What is needed of `limit`.
    pub fn get(&self, limit: Limit) -> u64 {
        self.limits.get(&limit).copied().unwrap_or(0)
    }

    /// Each limit of which something is needed, and how much.
    pub fn iter(&self) -> impl Iterator<Item = (Limit, u64)> {
        self.limits.iter().map(|(&limit, &need)| (limit, need))
    }

    /// Raises the need of `limit` to at least `need`.
    pub fn raise(&mut self, limit: Limit, need: u64) {
        if need > self.get(limit) {
            self.limits.insert(limit, need);
        }
    }

    /// Raises the needs to cover a pipeline layout, and the stand-in's group after it if asked.
    pub fn cover_layouts(&mut self, groups: &[GroupLayout], stand_in_group: bool) {
        self.raise(Limit::BindGroups, groups.len() as u64 + u64::from(stand_in_group));
        let entries = || groups.iter().flat_map(|group| &group.entries);
        self.flags.extend(entries().flat_map(slot_flags).map(str::to_owned));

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
        self.flags.extend(entry.requires.iter().cloned());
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
                self.flags.insert("COMPUTE_SHADERS".into());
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
        self.flags.extend(other.flags.iter().cloned());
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

impl Resource {
    /// Whether a shader can write to it.
    #[doc(hidden)]
    pub fn is_writable(&self) -> bool {
        match *self {
            Self::Buffer { kind, .. } => kind == BufferKind::Storage,
            Self::StorageTexture { access, .. } => access != Access::Read,
            _ => false,
        }
    }
}

/// What a slot of a layout needs, whether or not any entry point uses it.
fn slot_flags(LayoutEntry { binding, visibility }: &LayoutEntry) -> Vec<&'static str> {
    let resource = &binding.resource;
    let writes = resource.is_writable();
    let is_storage = match *resource {
        Resource::Buffer { kind, .. } => kind != BufferKind::Uniform,
        _ => matches!(resource, Resource::StorageTexture { .. }),
    };
    let is_buffer = matches!(resource, Resource::Buffer { .. });
    let is_tlas = matches!(resource, Resource::AccelerationStructure { .. });
    let is_cubes = matches!(resource, Resource::Texture { dimension: Dimension::CubeArray, .. });
    let is_array = binding.count.is_some();
    let (vertex, fragment) =
        (visibility.contains(Stage::Vertex), visibility.contains(Stage::Fragment));
    let flags = [
        (vertex && is_storage && is_buffer, "VERTEX_STORAGE"),
        (vertex && writes, "VERTEX_WRITABLE_STORAGE"),
        (fragment && writes, "FRAGMENT_WRITABLE_STORAGE"),
        (is_cubes, "CUBE_ARRAY_TEXTURES"),
        (is_array && is_buffer, "BUFFER_BINDING_ARRAY"),
        (is_array && !is_buffer && !is_tlas, "TEXTURE_BINDING_ARRAY"),
        (is_array && is_storage, "STORAGE_RESOURCE_BINDING_ARRAY"),
        (is_tlas, "EXPERIMENTAL_RAY_QUERY"),
        (matches!(resource, Resource::ExternalTexture), "EXTERNAL_TEXTURE"),
    ];
    flags.into_iter().filter_map(|(needed, flag)| needed.then_some(flag)).collect()
}

impl Table {
    /// What one program needs with a layout of only its own bindings.
    pub fn needs_of(&self, shader: &Shader, program: Program, stand_in_group: bool) -> Needs {
        let entries: Vec<_> = program.texts().flat_map(|text| shader.entries_of(text)).collect();
        let mut needs = Needs::default();
        for pipeline in entries.chunks(if shader.layout_per_entry { 1 } else { usize::MAX }) {
            let uses = |entry: &Entry| {
                let stages = Stages::default().with(self.entry_point(entry).stage);
                Vec::from_iter(entry.bindings.iter().map(|&b| (&self.bindings[b as usize], stages)))
            };
            let uses: Vec<_> = pipeline.iter().flat_map(|entry| uses(entry)).collect();
            let last = uses.iter().map(|(binding, _)| binding.group + 1).max().unwrap_or(0);
            let count = if stand_in_group { shader.groups.len() as u32 } else { last };
            let layout = |index| {
                let slots = uses.iter().copied().filter(|(binding, _)| binding.group == index);
                GroupLayout::union(slots).unwrap_or_default()
            };
            needs.cover_layouts(&Vec::from_iter((0..count).map(layout)), stand_in_group);
            pipeline.iter().for_each(|entry| needs.cover_entry_point(self.entry_point(entry)));
        }
        needs
    }
}
