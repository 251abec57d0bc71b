//! Writing and reading values, and the layout of vertex records.

use drift_types::glam::{Mat3, Mat4, Vec2, Vec3, Vec3A, Vec4};
use drift_types::vertex::StepMode;
use drift_types::{
    BytesError, GpuStruct, Record, Snorm, Unorm, Vertex, VertexFormat, f16, offset_of,
};

type Color = Vec3;

#[derive(Debug, PartialEq, GpuStruct)]
enum Weather {
    Clear,
    Storm = 7,
}

#[derive(Debug, PartialEq, GpuStruct)]
struct Sky {
    weather: Weather,
    color: Color,
    #[gpu(skip)]
    label: String,
}

const SKY: Sky = Sky { weather: Weather::Storm, color: Vec3::ONE, label: String::new() };

#[test]
fn short_bytes_and_unknown_values_are_errors() {
    let short = BytesError::TooShort { needed: 32, len: 31 };
    assert_eq!(SKY.write_to(&mut [0; 31]), Err(short.clone()));
    assert_eq!(Sky::from_bytes(&[0; 31]), Err(short));
    let mut bytes = SKY.to_bytes();
    assert_eq!(Sky::from_bytes(&bytes), Ok(SKY));
    bytes[0] = 3;
    assert_eq!(Sky::from_bytes(&bytes).unwrap_err().to_string(), "3 is not a value of `Weather`");
}

#[test]
fn a_host_field_with_no_default_cannot_be_read() {
    struct Handle;

    #[derive(GpuStruct)]
    struct Body {
        mass: f32,
        #[gpu(skip)]
        _mesh: Handle,
    }
    let bytes = Body { mass: 1.0, _mesh: Handle }.to_bytes();
    assert_eq!(
        Body::from_bytes(&bytes).err(),
        Some(BytesError::HostField { field: "Body::_mesh" })
    );
}

#[test]
fn every_way_of_writing_gives_the_same_bytes() {
    let skies = [SKY; 200];
    let expected = SKY.to_bytes().repeat(200);
    assert_eq!(skies.to_bytes(), expected);

    let mut appended = vec![1; 3];
    assert_eq!(skies[..].append_to(&mut appended), 16);
    assert_eq!((&appended[3..16], &appended[16..]), (&[0; 13][..], &expected[..]));

    let mut mapped = vec![0xAA; expected.len()];
    skies[..].write_with(|at, piece| mapped[at..][..piece.len()].copy_from_slice(piece));
    assert_eq!(mapped, expected);
}

#[test]
fn an_empty_tail_still_fills_the_least_binding() {
    #[derive(GpuStruct)]
    struct Points {
        count: u32,
        points: Vec<Vec3>,
    }
    assert_eq!(Points { count: 0, points: Vec::new() }.to_bytes(), [0; 32]);
}

#[test]
fn the_spare_lane_of_a_simd_vector_is_never_written() {
    #[derive(GpuStruct)]
    struct Probe {
        at: Vec3A,
        radius: f32,
        turn: Mat3,
    }
    assert_eq!((offset_of!(Probe, radius), offset_of!(Probe, turn), Probe::SIZE), (12, 16, 64));
    let dirty = Vec3A::from_vec4(Vec4::new(1.0, 2.0, 3.0, 99.0));
    assert_eq!([dirty].to_bytes(), [1.0f32, 2.0, 3.0, 0.0].to_bytes());
}

#[test]
fn a_pod_slice_is_its_own_bytes() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, GpuStruct)]
    #[repr(C)]
    struct Light {
        position: Vec3,
        range: f32,
    }
    let lights = [Light { position: Vec3::X, range: 2.0 }; 3];
    let bytes = drift_types::as_bytes(&lights);
    assert_eq!((bytes.as_ptr(), bytes), (lights.as_ptr().cast(), &lights.to_bytes()[..]));
}

#[test]
fn a_fingerprint_follows_all_that_the_gpu_sees_and_nothing_else() {
    macro_rules! fingerprint {
        ($($body:tt)*) => {{
            #[derive(GpuStruct)]
            struct Fog { $($body)* }
            Fog::FINGERPRINT
        }};
    }
    let plain = fingerprint!(near: f32, far: f32);
    assert_eq!(plain, fingerprint!(#[doc = "Metres."] near: f32, #[gpu(name = "far")] end: f32));
    for other in [
        fingerprint!(far: f32, near: f32),
        fingerprint!(near: f32, far: u32),
        fingerprint!(near: f32, #[gpu(align = 8)] far: f32),
        fingerprint!(near: f32, far: [f32; 1]),
    ] {
        assert_ne!(plain, other);
    }
}

#[test]
fn vertex_formats_come_from_types_and_buffers_continue_each_other() {
    #[derive(Vertex)]
    struct Corner {
        position: Vec2,
        bone: u8,
        normal: Snorm<[i8; 4]>,
        uv: [f16; 2],
        #[vertex(normalized)]
        shade: u16,
    }

    #[derive(Vertex)]
    #[vertex(instance, location = Corner::NEXT_LOCATION)]
    struct Pose {
        model: Mat4,
        tint: Unorm<[u8; 4]>,
    }

    fn attributes<V: Vertex>() -> Vec<(u32, usize, VertexFormat)> {
        V::LAYOUT.attributes.iter().map(|a| (a.location, a.offset, a.format)).collect()
    }
    use VertexFormat::*;
    assert_eq!(
        attributes::<Corner>(),
        [(0, 0, Float32x2), (1, 8, Uint8), (2, 12, Snorm8x4), (3, 16, Float16x2), (4, 20, Unorm16)]
    );
    assert_eq!(attributes::<Pose>()[3..], [(8, 48, Float32x4), (9, 64, Unorm8x4)]);
    assert_eq!((Corner::STRIDE, Pose::STRIDE), (24, 68));
    assert_eq!(Pose::LAYOUT.step_mode, StepMode::Instance);

    let normal = [0.0, 1.0, -2.0, 0.5].into();
    let corner = Corner { position: Vec2::ZERO, bone: 9, normal, uv: [f16::ONE; 2], shade: 258 };
    assert_eq!(
        Corner::vertex_bytes(&[corner])[8..],
        [9, 0, 0, 0, 0, 127, 129, 64, 0, 60, 0, 60, 2, 1, 0, 0]
    );
}

#[cfg(feature = "mint")]
#[test]
fn mint_types_are_written_as_glam_types_are() {
    let columns = [[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
    let bytes = mint::ColumnMatrix3::from(columns).to_bytes();
    assert_eq!(bytes, Mat3::from_cols_array_2d(&columns).to_bytes());
    assert_eq!(mint::ColumnMatrix3::from_bytes(&bytes), Ok(columns.into()));
    assert_eq!((mint::Vector3::<f32>::SIZE, mint::Vector3::<f32>::ALIGN), (12, 16));
}

#[test]
fn arrays_of_no_elements_take_no_bytes() {
    type Empty = [Vec3; 0];
    let mut pieces = Vec::new();
    vec![Empty::default(); 3].write_with(|_, piece| pieces.extend_from_slice(piece));
    for bytes in [[Empty::default(); 3].to_bytes(), vec![Empty::default(); 3].to_bytes(), pieces] {
        assert_eq!(bytes, []);
    }
    assert_eq!(<[Empty; 2]>::from_bytes(&[]), Ok([[]; 2]));
    assert_eq!(Vec::<Empty>::from_bytes(&[1; 8]), Ok(Vec::new()));
}

/// A slice of padded values is written in another way than one of them is.
#[test]
fn a_slice_has_the_bits_of_its_values_and_zeroes_between_them() {
    #[derive(GpuStruct)]
    struct Mixed {
        normal: Mat3,
        id: u32,
        tint: Vec3A,
        half: f16,
        is_lit: bool,
    }
    let mixed = |id: u32| {
        // As floats, these are signalling NaNs and subnormals.
        let floats = std::array::from_fn(|at| f32::from_bits(id + at as u32));
        let (tint, half) = (Vec3A::from_vec4(Vec4::from_slice(&floats)), f16::from_bits(0x7c01));
        Mixed { normal: Mat3::from_cols_array(&floats), id, tint, half, is_lit: true }
    };
    let ids = [1, 0x7f80_0001, 0xffa0_0000];
    let mut bytes = [0xff; 3 * 96];
    ids.map(mixed).write_to(&mut bytes).unwrap();
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
    let expected = ids.map(|id| {
        let three = |first: u32| [id + first, id + first + 1, id + first + 2, 0];
        [three(0), three(3), three(6), [id, 0, 0, 0], [id, id + 1, id + 2, 0x7c01], [1, 0, 0, 0]]
    });
    assert_eq!(Vec::from_iter(words), expected.as_flattened().as_flattened());
}
