//! Writes small glTF files.

use crate::scene::set::Set;
use drift_lit::Error;
use drift_lit::gltf::{Model, Placed};
use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
pub const BYTE: u32 = 5121;

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node with a square that fills the picture from above, in a matt, white material. Its UVs go
    /// along x and z. It has no normals.
    pub fn floor() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "floor", "mesh": 0}],
            "materials": [{
                "pbrMetallicRoughness": {"metallicFactor": 0},
                "extensions": {"KHR_materials_ior": {"ior": 1}},
            }],
            "accessors": [], "bufferViews": [], "images": [], "textures": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        let positions = file.floats("VEC3", &[-2., 0., -2., -2., 0., 2., 2., 0., -2., 2., 0., 2.]);
        let uvs = file.floats("VEC2", &[0., 0., 0., 1., 1., 0., 1., 1.]);
        let indices = file.accessor("SCALAR", BYTE, 6, &[0, 1, 2, 2, 1, 3]);
        let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
        file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width =
            if kind == "MAT4" { 16 } else { kind.trim_start_matches("VEC").parse().unwrap_or(1) };
        self.accessor(kind, FLOAT, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    /// A texture of one row, which is not filtered, in the form that a material names one.
    pub fn texture(&mut self, pixels: &[[u8; 4]], wrap: u32) -> Value {
        let view = self.view(&png(pixels));
        let source = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.json["samplers"] = json!([{"magFilter": 9728, "minFilter": 9728, "wrapS": wrap}]);
        json!({"index": self.push("textures", json!({"source": source, "sampler": 0}))})
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let whole = 28 + json.len() + self.binary.len();
        let header = [*b"glTF", word(2), word(whole), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn add_to(&self, set: &mut Set) -> Result<Placed, Error> {
        add(&self.glb(), set)
    }

    pub fn set(&self) -> (Set, Placed) {
        let mut set = Set::new();
        let placed = self.add_to(&mut set).unwrap();
        (set, placed)
    }
}

pub fn add(bytes: &[u8], set: &mut Set) -> Result<Placed, Error> {
    let nothing = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    Model::from_bytes(&set.stage.context, bytes, nothing)?.add_to(&mut set.scene, None)
}

pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.len() as u32, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}
