//! Bad data is an error that names it.

use super::studio::*;
use crate::bad_data::refused;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Vec2, Vec3, Vec4};
use wgpu::TextureFormat::{Depth32Float, Rgba8UnormSrgb};

const NAN: f32 = f32::NAN;

#[test]
fn materials_and_meshes() {
    let (context, plain) = (&stage().context, MaterialOptions::default());
    let turned = MapOptions::default().with_placement(MapPlacement::default().with_rotation(NAN));
    refused! { |options| Material::with_options(context, &matt(), &options);
        plain.with_alpha(1.5) => "`options.alpha` is 1.5",
        plain.with_alpha_mode(AlphaMode::Coverage) => "`options.alpha_mode` is `Coverage`, which needs a `cutoff`",
        plain.with_reflectivity(Reflectivity::new(2.0, 1.0)) => "`options.reflectivity.share` is 2",
        plain.with_reflectivity(Reflectivity::new(1.0, -1.0)) => "`options.reflectivity.gain` holds -1",
        plain.with_normal(turned) => "`options.normal.placement.rotation` holds NaN",
    }
    let (corners, none) = (tile(Vec3::ZERO, 1.0), VertexData::default());
    let skin = [SkinVertex { joints: [0; 4], weights: Vec4::X }; 4];
    refused! { |data: VertexData<'_>| Mesh::with_data(context, &quads(&corners), &data);
        none.with_colors(&[Vec4::ONE; 3]) => "`data.colors` has a length of 3, and needs 4",
        none.with_colors(&[Vec4::NEG_ONE; 4]) => "`data.colors[0]` holds -1",
        none.with_second_uvs(&[Vec2::NAN; 4]) => "`data.second_uvs[0]` holds NaN",
        none.with_more_skin(&skin) => "`data.more_skin` needs a `mesh.skin`",
    }
    let skinned = Mesh::new(context, &MeshDescriptor { skin: &skin, ..quads(&corners) }).unwrap();
    refused! { |object| StaticDraws::new(context).insert(object);
        Object::new(context, &skinned, &stage().material(matt())).unwrap() => "`object` has a skin",
    }
}

#[test]
fn lighting_and_environments() {
    let (context, plain, bulb) = (&stage().context, Lighting::default(), PointLight::default());
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let spot = |direction, inner, outer| [LocalLight::spot(bulb, direction, inner, outer)];
    refused! { |lighting: Lighting<'_>| stage().view().update_with(&mut encoder, &dark(), &lighting);
        plain.with_environment_intensity(-1.0) => "`lighting.environment_intensity` holds -1",
        plain.with_environment_rotation(NAN) => "`lighting.environment_rotation` holds NaN",
        plain.with_sky_blur(2.0) => "`lighting.sky_blur` is 2",
        plain.with_shadowed_area_lights(&[0]) => "`lighting.shadowed_area_lights[0]` is 0, and the frame has 0",
        plain.with_local_lights(&[LocalLight::default(); 65]) => "`lighting.local_lights.len()` is 65",
        plain.with_local_lights(&[LocalLight::point(PointLight { range: 0.0, ..bulb })]) => "`lighting.local_lights[0].point.range` is 0",
        plain.with_local_lights(&spot(Vec3::ZERO, 0.1, 0.2)) => "`lighting.local_lights[0].cone.direction`",
        plain.with_local_lights(&spot(Vec3::X, 0.3, 0.2)) => "`lighting.local_lights[0].cone.inner` is 0.3",
        plain.with_local_lights(&spot(Vec3::X, 0.0, 45.0)) => "`lighting.local_lights[0].cone.outer` is 45",
    }
    refused! { |(size, pixels, side): (_, &[Vec3], _)| Environment::from_panorama(context, size, pixels, side);
        ([2, 1], &[Vec3::ONE], 16) => "`pixels` has a length of 1, and needs 2",
        ([1, 1], &[Vec3::NAN], 16) => "`pixels[0]` holds NaN",
        ([u32::MAX; 2], &[], 16) => "`panorama` needs a texture of",
        ([1, 1], &[Vec3::ONE], 100) => "`side` is 100, and must be a power of two",
        ([1, 1], &[Vec3::ONE], 8) => "`side` is 8, and must be from 16 to 2048",
    }
}

#[test]
fn targets_and_captures() {
    let (context, hdr) = (&stage().context, TargetFormats::HDR);
    refused! { |(size, formats)| HdrTarget::new(context, size, formats, Rgba8UnormSrgb);
        ([0, 4], hdr) => "`target` needs a texture of [0, 4, 1]",
        ([4, 4], hdr.with_samples(3)) => "`formats.color` is refused by wgpu",
        ([4, 4], hdr.with_depth(Rgba8UnormSrgb)) => "`formats.depth` is Rgba8UnormSrgb",
        ([4, 4], TargetFormats::new(Depth32Float)) => "`formats.color` is Depth32Float",
    }
    refused! { |size| Capture::new(context, size, 16);
        [0, 1] => "`size[0]` is 0, and must be from 1 to 4096",
        [1, 4097] => "`size[1]` is 4097",
    }
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let (output, plain) = (stage().target(stage().format), Resolve::default());
    let target = |formats| HdrTarget::new(context, [4, 4], formats, stage().format).unwrap();
    let blooming = |bloom: Bloom| plain.with_bloom(bloom);
    refused! { |(formats, resolve)| target(formats).resolve(&mut encoder, &output, &resolve);
        (TargetFormats::new(Rgba8UnormSrgb), blooming(Bloom::default())) => "`resolve.bloom` needs a target of floats, and Rgba8UnormSrgb clips at 1",
        (hdr, blooming(Bloom::default().with_threshold(0.0))) => "`resolve.bloom.threshold` is 0, and must be at least 0.001",
        (hdr, blooming(Bloom::default().with_ramp(0.0))) => "`resolve.bloom.ramp` is 0",
        (hdr, plain.with_exposure(NAN)) => "`resolve.exposure` holds NaN",
    }
    let (depth, mut plain_target) = (stage().target(Depth32Float), target(hdr));
    refused! { |output| plain_target.resolve(&mut encoder, output, &plain);
        &depth => "`output` is Depth32Float, and the target was made to resolve into Rgba32Float",
    }
    let clipping = Shot { formats: TargetFormats::new(Rgba8UnormSrgb), ..shot(overcast()) };
    clipping.of(&[]).assert_flat(Vec3::ONE);
}
