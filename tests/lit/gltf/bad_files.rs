//! A bad file is an error that names the part, and leaves the scene as it was.

use super::file::*;
use crate::scene::set::*;
use serde_json::{Value, json};

fn textured() -> File {
    let mut file = File::floor();
    file.material()["normalTexture"] = file.texture(&[[128, 128, 255, 255]], 10497);
    file
}

#[test]
fn each_lie_is_named() {
    let huge = || json!(u64::MAX / 2);
    let mut set = Set::new();
    for (pointer, value, says) in [
        ("/accessors/0/count", huge(), &["`accessors[0]`", "its view has 48"][..]),
        ("/accessors/2/bufferView", Value::Null, &[]),
        ("/accessors/1/count", json!(3), &["TEXCOORD_0`", "needs 4"]),
        ("/accessors/1/type", json!("VEC3"), &["TEXCOORD_0`", "3 components"]),
        ("/accessors/2/count", json!(5), &["primitives[0]`", "whole triangles"]),
        ("/accessors/2/bufferView", json!(0), &["indices`", "holds 192"]),
        ("/accessors/2/componentType", json!(5120), &["indices`", "unsigned"]),
        ("/bufferViews/0/byteOffset", huge(), &["`bufferViews[0]`", "`buffers[0]` has"]),
        ("/bufferViews/0/buffer", json!(7), &["`bufferViews[0].buffer` is 7"]),
        ("/bufferViews/3/byteLength", json!(40), &["`images[0]`", "PNG"]),
        ("/buffers/0/byteLength", huge(), &["`buffers[0]`", "is said to have"]),
        (
            "/buffers/0",
            json!({"byteLength": 4, "uri": "https://example.invalid/a.bin"}),
            &["only relative paths"],
        ),
        ("/buffers/0", json!({"byteLength": 4, "uri": "%2Fa.bin"}), &["only relative paths"]),
        ("/images/0", json!({"uri": "gone.png"}), &["`images[0]`", "`gone.png`"]),
        ("/textures/0/source", json!(1), &["`textures[0].source` is 1"]),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), &["POSITION` is 99"]),
        ("/meshes/0/primitives/0/material", json!(1), &["primitives[0].material` is 1"]),
        ("/nodes/0", json!({"children": [0]}), &["`nodes[0]`", "cycle"]),
        ("/nodes", json!([{}, {"children": [2]}, {"children": [0, 1]}]), &["cycle"]),
        ("/nodes", json!([{"children": [1, 1]}, {}]), &["`nodes[0].children`", "already"]),
        (
            "/nodes/0",
            json!({"mesh": 0, "rotation": [0, 0, 0, 0]}),
            &["`nodes[0]`", "unit quaternion"],
        ),
        ("/nodes/0/mesh", json!("first"), &["`nodes[0].mesh`"]),
        ("/scenes/0/nodes/0", json!(4), &["`scenes[0].nodes` is 4"]),
        ("/asset/version", json!("1.0"), &["only glTF 2"]),
    ] {
        let mut file = textured();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let says = match says {
            // With no view, nothing in the file bounds the count.
            [] => {
                file.json["accessors"][2]["count"] = json!(1u64 << 40);
                &["`accessors[2]`", "more numbers"]
            }
            says => says,
        };
        assert_refuses(file.add_to(&mut set), says);
        assert!(set.scene.is_empty(), "{pointer}");
    }

    let mut file = textured();
    file.json["extensionsRequired"] =
        json!(["KHR_texture_transform", "KHR_draco_mesh_compression"]);
    assert_refuses(file.add_to(&mut set), &["KHR_draco_mesh_compression", "not supported"]);
}

#[test]
fn a_picture_is_no_larger_than_its_bytes_allow() {
    let (mut file, mut bytes) = (textured(), Vec::new());
    let mut writer = png::Encoder::new(&mut bytes, 2000, 2000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(writer);
    file.json["images"][0]["bufferView"] = file.view(&bytes).into();
    assert_refuses(file.add_to(&mut Set::new()), &["`images[0]`", "2000 by 2000", "has only"]);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let (mut set, whole) = (Set::new(), textured().glb());
    for length in 0..whole.len() {
        let mut cut = whole[..length].to_vec();
        assert!(add(&cut, &mut set).is_err());
        // The same, where the header agrees.
        if let Some(stated) = cut.get_mut(8..12) {
            stated.copy_from_slice(&(length as u32).to_le_bytes());
            assert!(add(&cut, &mut set).is_err());
        }
    }
    assert_refuses(add(&whole[..100], &mut set), &["`header`", "it has 100"]);
}

#[test]
fn no_change_to_one_number_panics() {
    fn numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
        match value {
            Value::Number(_) => found.push(pointer),
            Value::Array(all) => {
                (0..).zip(all).for_each(|(at, v)| numbers(v, format!("{pointer}/{at}"), found))
            }
            Value::Object(all) => {
                all.iter().for_each(|(key, v)| numbers(v, format!("{pointer}/{key}"), found))
            }
            _ => {}
        }
    }
    let (mut set, mut pointers, mut refused) = (Set::new(), Vec::new(), 0);
    numbers(&textured().json, String::new(), &mut pointers);
    for pointer in &pointers {
        for value in
            [json!(0), json!(1), json!(3), json!(-1), json!(1e39), json!(u32::MAX), json!(u64::MAX)]
        {
            let mut file = textured();
            *file.json.pointer_mut(pointer).unwrap() = value;
            refused += usize::from(file.add_to(&mut set).is_err());
        }
    }
    assert!(
        refused > 4 * pointers.len() && set.scene.update().is_ok(),
        "{refused} of {}",
        pointers.len()
    );
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused() {
    let mut file = textured();
    let start_and_scan = [0xff, 0xd8, 0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0, 0x12, 0x34];
    file.json["images"][0]["bufferView"] = file.view(&start_and_scan).into();
    assert_refuses(file.add_to(&mut Set::new()), &["`images[0]`", "cut short"]);
}
