//! What good files draw.

use super::file::*;
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::Ray;
use drift_types::glam::{Vec3, vec3};
use serde_json::json;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

const REPEAT: u32 = 10497;
const RED_GREEN: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 255, 0, 64]];

/// The colours at four places along x, under an even sky.
fn row(file: &File) -> [Vec3; 4] {
    let picture = file.set().0.draw(overcast()).0;
    [-1.5, -0.5, 0.5, 1.5].map(|x| (picture.near(x, 0.0) * 100.0).round() / 100.0)
}

#[test]
fn missing_normals_are_flat_and_strips_and_fans_are_triangles() {
    for (mode, order) in [(4, &[0, 1, 2, 2, 1, 3][..]), (5, &[0, 1, 2, 3]), (6, &[0, 1, 3, 2])] {
        let mut file = File::floor();
        let indices = file.accessor("SCALAR", BYTE, order.len(), order);
        (file.primitive()["mode"], file.primitive()["indices"]) = (mode.into(), indices.into());
        file.set().0.draw(sunlit(vec3(1.0, 1.0, 0.0))).0.assert_flat(Vec3::splat(FRAC_1_SQRT_2));
    }
}

#[test]
fn missing_tangents_are_those_that_a_file_would_give() {
    let mut file = File::floor();
    // It tilts towards +u and up the picture, which are +x and -z.
    file.material()["normalTexture"] = file.texture(&[[191, 191, 218, 255]], REPEAT);
    let lit = |file: &File| {
        [Vec3::X, Vec3::NEG_Z].map(|from| file.set().0.seen(sunlit(from + Vec3::Y), 0.0, 0.0))
    };
    let made = lit(&file);
    made.iter().for_each(|light| assert!((light.x - 0.8535).abs() < 0.01, "{made:?}"));
    file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", &[0., 1., 0.].repeat(4)).into();
    file.primitive()["attributes"]["TANGENT"] =
        file.floats("VEC4", &[1., 0., 0., 1.].repeat(4)).into();
    assert_eq!(lit(&file), made);
}

#[test]
fn wrap_modes_transforms_and_sets_of_uvs_are_kept() {
    let (r, g) = (Vec3::X, Vec3::Y);
    for (wrap, colors) in [(REPEAT, [r, g, r, g]), (33648, [r, g, g, r]), (33071, [r, g, g, g])] {
        let mut file = File::floor();
        let mut texture = file.texture(&RED_GREEN, wrap);
        texture["extensions"] = json!({"KHR_texture_transform": {"scale": [2, 1]}});
        file.material()["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        assert_eq!(row(&file), colors);
    }

    let mut file = File::floor();
    let mut texture = file.texture(&RED_GREEN, REPEAT);
    file.material()["pbrMetallicRoughness"]["baseColorTexture"] = texture.clone();
    texture["texCoord"] = 2.into();
    (file.material()["emissiveTexture"], file.material()["emissiveFactor"]) =
        (texture, json!([0.25, 0, 0]));
    file.material()["extensions"]["KHR_materials_emissive_strength"] =
        json!({"emissiveStrength": 2});
    file.primitive()["attributes"]["TEXCOORD_2"] =
        file.floats("VEC2", &[1., 0., 1., 0., 0., 0., 0., 0.]).into();
    assert_eq!(row(&file), [r, r, g + r * 0.5, g + r * 0.5]);
}

#[test]
fn occlusion_is_packed_by_its_strength_and_is_one_where_there_is_none() {
    let mut file = File::floor();
    file.material()["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
        file.texture(&[[0, 255, 0, 255]], REPEAT);
    assert_eq!(row(&file), [Vec3::ONE; 4]);
    file.material()["occlusionTexture"] =
        file.texture(&[[51, 0, 0, 255], [255, 0, 0, 255]], REPEAT);
    file.material()["occlusionTexture"]["strength"] = 0.5.into();
    assert_eq!(row(&file), [0.6, 0.6, 1.0, 1.0].map(Vec3::splat));
}

#[test]
fn alpha_modes_and_vertex_colours() {
    let mut file = File::floor();
    file.material()["pbrMetallicRoughness"]["baseColorTexture"] = file.texture(&RED_GREEN, REPEAT);
    file.material()["extensions"] = json!({"KHR_materials_unlit": {}});
    let colors = file.accessor("VEC3", BYTE, 4, &[102, 255, 0].repeat(4));
    (file.json["accessors"][colors]["normalized"], file.primitive()["attributes"]["COLOR_0"]) =
        (true.into(), colors.into());
    for (mode, right) in
        [("OPAQUE", Vec3::Y), ("MASK", Vec3::ONE), ("BLEND", vec3(0.75, 1.0, 0.75))]
    {
        file.material()["alphaMode"] = mode.into();
        assert_eq!(row(&file)[1..3], [Vec3::X * 0.4, right], "{mode}");
    }
}

#[test]
fn one_side_is_culled_and_the_other_under_a_mirror() {
    let mut file = File::floor();
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
    let mut is_seen = |node: serde_json::Value, double_sided: bool| {
        (file.json["nodes"][0], file.material()["doubleSided"]) = (node, double_sided.into());
        file.json["nodes"][0]["mesh"] = 0.into();
        row(&file)[0] != Vec3::ONE
    };
    let mirror = json!({"matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]});
    assert!(is_seen(mirror, false) && is_seen(json!({"rotation": [1, 0, 0, 0]}), true));
    assert!(
        !is_seen(json!({"rotation": [1, 0, 0, 0]}), false)
            && !is_seen(json!({"scale": [1, -1, 1]}), false)
    );
}

#[test]
fn lux_and_candela_are_divided_by_pi_and_cameras_are_placed() {
    let mut file = File::floor();
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "directional", "color": [1, 0, 0], "intensity": PI},
        {"type": "point", "color": [0, 1, 0], "intensity": 2.0 * PI},
        {"type": "spot", "color": [0, 0, 1], "intensity": PI, "spot": {}},
    ]}});
    file.json["cameras"] = json!([{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 9}}]);
    let lights = [0, 1, 2].map(|light| {
        file.push("nodes", json!({"extensions": {"KHR_lights_punctual": {"light": light}}}))
    });
    let down = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let rig = file.push(
        "nodes",
        json!({"translation": [0, 2, 0], "rotation": down, "children": lights, "camera": 0}),
    );
    file.json["scenes"][0]["nodes"] = json!([0, rig]);
    let (mut set, placed) = file.set();
    let camera = set.scene.camera(placed.cameras[0], 1.0).unwrap();
    assert_near(set.seen(drift_lit::Frame { camera, ..dark() }, 0.0, 0.0), vec3(1.0, 0.5, 0.25));
}

#[test]
fn a_skin_and_a_sparse_morph_are_animated_and_ignore_the_meshs_node() {
    let mut file = File::floor();
    // More joints than one shape can have, of which it follows the last.
    let joints = Vec::from_iter((0..300).map(|_| file.push("nodes", json!({}))));
    let last = bytemuck::cast_slice(&[299u16, 0, 0, 0]).repeat(4);
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", 5123, 4, &last).into();
    file.primitive()["attributes"]["WEIGHTS_0"] =
        file.floats("VEC4", &[1., 0., 0., 0.].repeat(4)).into();
    let (places, values) =
        (file.view(&[0, 1, 2]), file.view(bytemuck::cast_slice(&[0f32, 2., 0.].repeat(3))));
    let sparse = json!({"count": 3, "indices": {"bufferView": places, "componentType": BYTE}, "values": {"bufferView": values}});
    let raise = file.push(
        "accessors",
        json!({"type": "VEC3", "componentType": FLOAT, "count": 4, "sparse": sparse}),
    );
    file.primitive()["targets"] = json!([{"POSITION": raise}]);
    file.json["skins"] = json!([{"joints": joints}]);
    file.json["nodes"][0] =
        json!({"mesh": 0, "skin": 0, "translation": [0, 50, 0], "weights": [0.25]});
    let times = file.floats("SCALAR", &[0., 2.]);
    let (moves, weights) =
        (file.floats("VEC3", &[0., 0., 0., 0., 4., 0.]), file.floats("SCALAR", &[0.5, 1.0]));
    file.json["animations"] = json!([{
        "name": "rise",
        "samplers": [{"input": times, "output": moves}, {"input": times, "output": weights, "interpolation": "STEP"}],
        "channels": [
            {"sampler": 0, "target": {"node": joints[299], "path": "translation"}},
            {"sampler": 1, "target": {"node": 0, "path": "weights"}},
            {"sampler": 1, "target": {"path": "pointer"}},
        ],
    }]);

    let (mut set, placed) = file.set();
    let height = |set: &mut Set| {
        set.scene.pick(Ray { origin: vec3(-1.0, 9.0, -1.0), direction: Vec3::NEG_Y }).unwrap()[0]
            .point
            .y
    };
    assert_eq!((height(&mut set), placed.animations[0].name()), (0.5, "rise"));
    placed.animations[0].apply(&mut set.scene, 1.0).unwrap();
    assert_eq!(height(&mut set), 3.0);
}

#[test]
fn a_file_as_people_save_it_loads_with_its_neighbours() {
    let (mut file, folder) = (File::floor(), tempfile::tempdir().unwrap());
    file.material()["pbrMetallicRoughness"]["baseColorTexture"] = file.texture(&RED_GREEN, REPEAT);
    let escaped = String::from_iter(file.binary.iter().map(|byte| format!("%{byte:02x}")));
    file.json["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
    file.json["images"][0] = json!({"uri": "my%20maps\\caf%C3%A9 100%.png"});
    file.json["extensionsUsed"] = json!(["KHR_materials_sheen"]);
    file.json["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({"attributes": {"POSITION": 0, "_ID": 1}, "mode": 1}));
    let path = folder.path().join("my model.gltf");
    std::fs::create_dir(folder.path().join("my maps")).unwrap();
    std::fs::write(folder.path().join("my maps/café 100%.png"), png(&RED_GREEN)).unwrap();
    std::fs::write(&path, format!("\u{feff}{:#}\n", file.json).replace('\n', "\r\n")).unwrap();

    let mut set = Set::new();
    let placed = drift_lit::gltf::load(&mut set.scene, None, &path).unwrap();
    assert_near(set.seen(overcast(), 1.0, 0.0), Vec3::Y);
    assert_eq!(set.scene.find("floor"), placed.nodes[0]);
    assert!(
        matches!(&placed.warnings[..], [a, b] if a.contains("sheen") && b.contains("primitives[1]"))
    );

    std::fs::remove_file(folder.path().join("my maps/café 100%.png")).unwrap();
    assert_refuses(
        drift_lit::gltf::load(&mut set.scene, None, &path),
        &["my model.gltf", "`images[0]`", "café 100%.png"],
    );
}

#[test]
fn a_primitive_has_only_the_shared_vertices_that_it_uses() {
    let mut file = File::floor();
    let corners =
        (0..3000).flat_map(|at| [(at / 3) as f32, f32::from(at % 3 == 1), f32::from(at % 3 == 2)]);
    let positions = file.floats("VEC3", &Vec::from_iter(corners));
    let normals = file.floats("VEC3", &[1., 0., 0.].repeat(3000));
    let primitives = Vec::from_iter((0..1000u16).map(|at| {
        let indices = file.accessor(
            "SCALAR",
            5123,
            3,
            bytemuck::cast_slice(&[0, 1, 2].map(|to| 3 * at + to)),
        );
        json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices})
    }));
    file.json["meshes"][0]["primitives"] = primitives.into();
    let (mut set, placed) = file.set();
    let bounds = set.scene.bounds(placed.meshes[700]).unwrap();
    assert_eq!((bounds.min, bounds.max), (Vec3::X * 700.0, vec3(700.0, 1.0, 1.0)));
}

#[test]
fn an_alpha_that_equals_the_cutoff_is_opaque() {
    for (alpha, cutoff, color) in
        [(0.5, 0.5, Vec3::ZERO), (1.0, 1.0, Vec3::ZERO), (1.0, 1.5, Vec3::ONE)]
    {
        let mut file = File::floor();
        (file.material()["alphaMode"], file.material()["alphaCutoff"]) =
            ("MASK".into(), cutoff.into());
        file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, alpha]);
        let camera = drift_lit::Camera::look_at(vec3(0.3, 1.0, 0.4), Vec3::ZERO, 0.9, 1.0);
        file.set().0.draw(drift_lit::Frame { camera, ..overcast() }).0.assert_flat(color);
    }
}

#[test]
fn the_small_flaws_of_writers_are_forgiven() {
    let mut file = File::floor();
    file.json["accessors"][0]["count"] = json!(4.0);
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", &[f32::NAN; 8]).into();
    file.primitive()["attributes"]["COLOR_0"] =
        file.floats("VEC3", &[1., -1e-7, 0.].repeat(4)).into();
    file.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0}}]);
    file.json["nodes"][0]["camera"] = 0.into();
    assert_eq!(row(&file), [Vec3::X; 4]);
    assert!(file.set().1.warnings[0].contains("projection.near"));
}
