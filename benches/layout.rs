//! Writes 1,000 records of 160 bytes: against a plain copy of the same bytes, and against encase
//! where they need padding.

use drift_types::GpuStruct;
use drift_types::glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use std::hint::black_box;
use std::time::Instant;

const RECORDS: usize = 1_000;
const BYTES: usize = 160;
const ROUNDS: usize = 301;
const WRITES_PER_ROUND: u32 = 50;

#[derive(GpuStruct, encase::ShaderType)]
struct Padded {
    model: Mat4,
    normal: Mat3,
    id: u32,
    tint: Vec3,
    uv_offset: Vec2,
}

#[derive(Clone, Copy, GpuStruct, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Dense {
    model: Mat4,
    previous: Mat4,
    tint: Vec4,
    emissive: Vec3,
    id: u32,
}

const _: () = assert!(Padded::SIZE == BYTES && Dense::SIZE == BYTES);

type Writer<'a> = &'a dyn Fn(&mut [u8]);

/// The median microseconds of each writer. They take turns, so that noise falls on all alike, and
/// must write the same bytes.
fn race<const N: usize>(writers: [Writer<'_>; N]) -> [f64; N] {
    let outputs = writers.map(|write| {
        let mut out = vec![0; RECORDS * BYTES];
        write(&mut out);
        out
    });
    assert!(outputs.iter().all(|out| *out == outputs[0]));

    let mut out = vec![0; RECORDS * BYTES];
    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (write, times) in writers.iter().zip(&mut times) {
            let start = Instant::now();
            (0..WRITES_PER_ROUND).for_each(|_| write(black_box(&mut out)));
            times.push(start.elapsed() / WRITES_PER_ROUND);
        }
    }
    times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e6
    })
}

fn main() {
    let place = |id: u32| Mat4::from_translation(Vec3::splat(id as f32));
    let ids = 0..RECORDS as u32;
    let padded = Vec::from_iter(ids.clone().map(|id| Padded {
        model: place(id),
        normal: Mat3::from_rotation_y(id as f32),
        id,
        tint: Vec3::ONE,
        uv_offset: Vec2::Y,
    }));
    let dense = Vec::from_iter(ids.map(|id| Dense {
        model: place(id),
        previous: place(id + 1),
        tint: Vec4::ONE,
        emissive: Vec3::X,
        id,
    }));

    let encoded = padded.to_bytes();
    let [write, encase, padded_memcpy] = race([
        &|out| _ = black_box(&padded).write_to(out).unwrap(),
        &|out| encase::StorageBuffer::new(out).write(black_box(&padded)).unwrap(),
        &|out| out.copy_from_slice(black_box(&encoded)),
    ]);
    let [zero_copy, dense_write, memcpy] = race([
        &|out| out.copy_from_slice(drift_types::as_bytes(black_box(&dense))),
        &|out| _ = black_box(&dense).write_to(out).unwrap(),
        &|out| out.copy_from_slice(bytemuck::cast_slice(black_box(&dense))),
    ]);
    let figures = serde_json::json!({
        "write_vs_encase": encase / write,
        "write_vs_memcpy": write / padded_memcpy,
        "zero_copy_vs_memcpy": zero_copy.max(dense_write) / memcpy,
        "write_us": write,
        "encase_us": encase,
        "padded_memcpy_us": padded_memcpy,
        "as_bytes_us": zero_copy,
        "dense_write_us": dense_write,
        "memcpy_us": memcpy,
    });
    println!("{figures}");
}
