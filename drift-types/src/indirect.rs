//! The arguments of indirect draws and dispatches, as records that a shader can import and write.
//! WebGPU fixes their layouts, so they never gain a field.

use drift_macros::GpuStruct;

/// What `dispatch_workgroups_indirect` reads: how many workgroups there are along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, GpuStruct)]
#[gpu(crate = crate)]
pub struct DispatchIndirectArgs {
    /// The workgroups along x.
    pub x: u32,
    /// The workgroups along y.
    pub y: u32,
    /// The workgroups along z.
    pub z: u32,
}

/// What `draw_indirect` reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, GpuStruct)]
#[gpu(crate = crate)]
pub struct DrawIndirectArgs {
    /// How many vertices to draw.
    pub vertex_count: u32,
    /// How many instances to draw.
    pub instance_count: u32,
    /// The first vertex.
    pub first_vertex: u32,
    /// The first instance. Any but 0 needs `Features::INDIRECT_FIRST_INSTANCE`.
    pub first_instance: u32,
}

/// What `draw_indexed_indirect` reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, GpuStruct)]
#[gpu(crate = crate)]
pub struct DrawIndexedIndirectArgs {
    /// How many indices to draw.
    pub index_count: u32,
    /// How many instances to draw.
    pub instance_count: u32,
    /// The first index.
    pub first_index: u32,
    /// What is added to each index.
    pub base_vertex: i32,
    /// The first instance. Any but 0 needs `Features::INDIRECT_FIRST_INSTANCE`.
    pub first_instance: u32,
}
