//! The derives with no prelude, with warnings denied, with the usual names taken, and with
//! drift-types renamed in `Cargo.toml`.

#![no_implicit_prelude]
#![deny(warnings)]

use ::renamed::{GpuStruct, Vertex};

#[allow(dead_code, non_camel_case_types)]
mod impostors {
    pub struct Option;
    pub struct Result;
    pub struct Some;
    pub struct None;
    pub struct Ok;
    pub struct Err;
    pub struct usize;
    pub struct u8;
    pub struct u32;
    pub struct bool;
    pub mod core {}
    pub mod drift_types {}
}
#[allow(unused_imports)]
use impostors::*;

#[derive(GpuStruct)]
enum Mode {
    Off,
    On,
}

#[derive(GpuStruct)]
struct Metres(f32);

#[derive(GpuStruct)]
struct Pair<T, const N: ::core::primitive::usize> {
    values: [T; N],
}

#[derive(GpuStruct)]
#[gpu(uniform)]
#[repr(C)]
struct Everything {
    mode: Mode,
    #[gpu(align = 16)]
    out: Metres,
    bytes: Pair<::renamed::glam::Vec4, 2>,
    #[gpu(skip)]
    label: ::std::string::String,
}

#[derive(Vertex)]
#[vertex(instance, location = 2)]
struct Pose {
    model: ::renamed::glam::Mat4,
    mode: Mode,
}

mod through_a_facade {
    mod engine {
        pub use ::renamed as gpu;
    }

    #[derive(engine::gpu::GpuStruct)]
    #[gpu(crate = engine::gpu)]
    pub struct Fog {
        pub density: f32,
    }
}

#[test]
fn the_derives_need_no_name_in_scope() {
    ::core::assert_eq!(Everything::SIZE, 64);
    ::core::assert_eq!(::renamed::offset_of!(Everything, bytes.values), 32);
    ::core::assert!(Everything::from_bytes(&[0; 64]).unwrap().label.is_empty());
    ::core::assert_eq!((Pose::STRIDE, Pose::NEXT_LOCATION), (68, 7));
    ::core::assert_eq!(through_a_facade::Fog::SIZE, 4);
}
