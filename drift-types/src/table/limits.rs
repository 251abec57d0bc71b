//! The limits of wgpu that a shader can exceed.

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
    BindingArraySamplers => max_binding_array_sampler_elements_per_shader_stage: 0, 0;
    BindingArrayAccelerationStructures => max_binding_array_acceleration_structure_elements_per_shader_stage: 0, 0;
    AccelerationStructures => max_acceleration_structures_per_shader_stage: 0, 0;
    BuffersAndAccelerationStructures => max_buffers_and_acceleration_structures_per_shader_stage: 28, 19;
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
