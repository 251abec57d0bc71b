//! The structs that the shaders see. build.rs compiles this file too.

use drift_types::{GpuStruct, glam::Vec3};

/// The look of the sky.
#[derive(GpuStruct)]
pub struct Sky {
    /// How much the horizon glows, from 0 to 1.
    pub haze: f32,
    /// The colour overhead.
    pub color: Vec3,
}
