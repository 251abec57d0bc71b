//! Compressed maps, KTX2 files, and replacing a map's pixels.

use super::studio::*;
use crate::bad_data::refused;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Vec3, Vec4};
use wgpu::TextureFormat::{Astc, Bc1RgbaUnorm, Bc7RgbaUnorm, Rgba8Uint};

/// A BC7 block of one colour, in mode 6: both endpoints are that colour, and every index is 0.
fn bc7(color: [bool; 3]) -> [u8; 16] {
    let channels = color.into_iter().chain([true]).enumerate();
    let endpoints = channels.map(|(at, is_on)| (u128::from(is_on) * 0x3fff) << (7 + 14 * at));
    (endpoints.sum::<u128>() | 1 << 6).to_le_bytes()
}

/// The levels of a map of 256 texels a side: green at 64, and otherwise `color`.
fn levels(color: [bool; 3]) -> Vec<Vec<u8>> {
    let level = |side: usize| {
        bc7(if side == 64 { [false, true, false] } else { color }).repeat(side.div_ceil(4).pow(2))
    };
    (0..9).map(|at| level(256 >> at)).collect()
}

fn slices(levels: &[Vec<u8>]) -> Vec<&[u8]> {
    levels.iter().map(Vec::as_slice).collect()
}

fn floor_of(map: &wgpu::Texture, repeat: f32) -> Object {
    let layers = &[Layer { repeat, ..Layer::DEFAULT }];
    stage().floor(MaterialDescriptor { layers, albedo_map: Some(map), ..matt() })
}

#[track_caller]
fn assert_shows(floor: &Object, color: Vec3) {
    shot(overcast()).of(&[floor]).assert_floor(0.01, |_| color);
}

#[test]
fn bc7_keeps_the_levels_that_it_is_given_and_can_be_replaced_in_place() {
    let (context, red, blue) =
        (&stage().context, levels([true, false, false]), levels([false, false, true]));
    let (red, blue) = (slices(&red), slices(&blue));
    let map = MapLevels::new(Bc7RgbaUnorm, [256; 2], &red);
    assert_eq!((0..9).map(|at| map.level_len(at)).sum::<u64>(), 87_408);
    let texture = context.create_map_from_levels(&map).unwrap();
    let (near, middle, far) =
        (floor_of(&texture, 0.25), floor_of(&texture, 1.0), floor_of(&texture, 64.0));
    assert_shows(&near, Vec3::X);
    assert_shows(&middle, Vec3::Y);
    context.replace_map_levels(&texture, &MapLevels::new(Bc7RgbaUnorm, [256; 2], &blue)).unwrap();
    assert_shows(&near, Vec3::Z);
    assert_shows(&far, Vec3::Z);

    let two = context.create_map_from_levels(&MapLevels::new(Bc7RgbaUnorm, [256; 2], &red[..2]));
    assert_eq!(two.as_ref().unwrap().mip_level_count(), 2);
    assert_shows(&floor_of(&two.unwrap(), 1.0), Vec3::X);
}

#[test]
fn a_plain_maps_pixels_and_mips_are_replaced_in_place() {
    let map = stage().map(1, |_, _| Vec4::X);
    let (near, far) = (floor_of(&map, 1.0), floor_of(&map, 16.0));
    let pixels = [[0, 0, 255, 255]; (SIZE * SIZE) as usize];
    let blue = MapDescriptor { encoding: Encoding::Linear, size: [SIZE; 2], slices: &[&pixels] };
    refused! { |blue| stage().context.replace_map(&map, &blue);
        MapDescriptor { size: [128, 32], ..blue } => "`map` is 128 by 32 by 1, in Rgba8Unorm, with 7 levels, and the texture is 64 by 64",
        MapDescriptor { encoding: Encoding::Srgb, ..blue } => "`map` is 64 by 64 by 1, in Rgba8UnormSrgb",
    }
    assert_shows(&near, Vec3::X);
    stage().context.replace_map(&map, &blue).unwrap();
    assert_shows(&near, Vec3::Z);
    assert_shows(&far, Vec3::Z);
}

#[test]
fn formats_blocks_and_lengths_are_checked() {
    let astc = Astc { block: wgpu::AstcBlock::B4x4, channel: wgpu::AstcChannel::Unorm };
    let block: &[u8] = &[0; 8];
    refused! { |map: MapLevels<'_>| stage().context.create_map_from_levels(&map);
        MapLevels::new(astc, [4, 4], &[block]) => "`map.format` is Astc { block: B4x4, channel: Unorm }, which needs the device feature TEXTURE_COMPRESSION_ASTC",
        MapLevels::new(Rgba8Uint, [2, 1], &[block]) => "`map.format` is Rgba8Uint, which is no colour",
        MapLevels::new(Bc1RgbaUnorm, [6, 4], &[block]) => "`map.size` is 6 by 4, and a block is 4 by 4",
        MapLevels::new(Bc1RgbaUnorm, [4, 4], &[]) => "`map.levels.len()` is 0, and must be from 1 to 3",
        MapLevels::new(Bc1RgbaUnorm, [4, 4], &[block; 4]) => "`map.levels.len()` is 4",
        MapLevels::new(Bc1RgbaUnorm, [8192; 2], &[block]) => "`map.levels[0]` has a length of 8, and needs 33554432",
        MapLevels::new(Bc1RgbaUnorm, [4, 4], &[block]).with_slices(2) => "`map.levels[0]` has a length of 8, and needs 16",
        MapLevels::new(Bc1RgbaUnorm, [u32::MAX; 2], &[block]) => "`map` needs a texture of",
    }
}

/// A KTX2 file of BC7, 256 texels a side. `packing` is 0, or 2 for Zstandard.
fn ktx2(levels: &[Vec<u8>], packing: u32) -> Vec<u8> {
    let pack = |level: &Vec<u8>| {
        // A frame that states its window, and has one raw block.
        let header = ((level.len() as u32) << 3 | 1).to_le_bytes();
        [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x38], &header[..3], level].concat()
    };
    let stored =
        Vec::from_iter(levels.iter().map(|l| if packing == 2 { pack(l) } else { l.clone() }));
    let count = levels.len() as u32;
    let descriptor = 80 + 24 * count;
    let mut file = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    let header = [145, 1, 256, 256, 0, 0, 1, count, packing, descriptor, 44, 0, 0, 0, 0, 0, 0];
    file.extend(header.iter().flat_map(|word| word.to_le_bytes()));
    for (at, level) in levels.iter().enumerate() {
        let start = descriptor as usize + 44 + stored[at + 1..].concat().len();
        file.extend(
            [start, stored[at].len(), level.len()].iter().flat_map(|&n| (n as u64).to_le_bytes()),
        );
    }
    let basic = [44, 0, 40 << 16 | 2, 0x0001_0186, 0x0303, 16, 0, 127 << 16, 0, 0, u32::MAX];
    file.extend(basic.iter().flat_map(|word| word.to_le_bytes()));
    file.extend(stored.iter().rev().flatten());
    file
}

#[test]
fn a_ktx2_file_gives_its_levels_packed_or_not() {
    for packing in [0, 2] {
        let file = ktx2(&levels([true, false, false]), packing);
        let map = stage().context.create_ktx2_map(&file).unwrap();
        assert_eq!((map.format(), map.mip_level_count()), (Bc7RgbaUnorm, 9));
        assert_shows(&floor_of(&map, 0.25), Vec3::X);
        assert_shows(&floor_of(&map, 1.0), Vec3::Y);
    }
}

#[test]
fn a_damaged_ktx2_file_is_an_error() {
    let [plain, packed] = [0, 2].map(|packing| ktx2(&levels([true; 3]), packing));
    let with = |file: &[u8], word: usize, value: u32| {
        let mut file = file.to_vec();
        file[12 + 4 * word..][..4].copy_from_slice(&value.to_le_bytes());
        file
    };
    refused! { |file: Vec<u8>| stage().context.create_ktx2_map(&file);
        b"\x89PNG".to_vec() => "`file` is no whole KTX2 file",
        plain[..plain.len() - 1].to_vec() => "`file` is no whole KTX2 file",
        with(&plain, 0, 0) => "`file` holds Basis Universal",
        with(&plain, 0, 41) => "`file` holds R8G8B8A8_UINT",
        with(&plain, 0, 165) => "`map.format` is Astc { block: B6x6, channel: Unorm }",
        with(&plain, 6, 6) => "`file` holds a cube",
        with(&plain, 8, 3) => "`file` is packed with ZLIB",
        with(&plain, 8, 2) => "`file` has a level 0 that cannot be unpacked",
        with(&packed, 2, 1 << 30) => "`map` needs a texture of",
        with(&packed, 2, 8192) => "`map.levels[0]` has a length of 65536, and needs 2097152",
        with(&packed, 2, 128) => "`map.levels[0]` has a length of 32769, and needs 32768",
    }
    let mut rng = fastrand::Rng::with_seed(7);
    let refusals = (0..2000).filter(|at| {
        let mut file = [&plain, &packed][at % 2].clone();
        file[rng.usize(..400)] = rng.u8(..);
        stage().context.create_ktx2_map(&file).is_err()
    });
    assert!((500..2000).contains(&refusals.count()));
}
