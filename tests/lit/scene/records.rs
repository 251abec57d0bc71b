//! Record meshes.

use super::set::*;
use crate::stage::*;
use drift_lit::scene::*;
use drift_lit::*;
use drift_runtime::Table;
use drift_types::Vertex;
use drift_types::glam::{Vec3, vec3};
use std::path::Path;

#[derive(Clone, Copy, Vertex)]
#[vertex(instance, location = MeshVertex::NEXT_LOCATION)]
struct Spark {
    place: Vec3,
    color: Vec3,
}

const WGSL: &str = "
#import drift_lit::groups::{draw::draw, view::view}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f, @location(4) place: vec3f, @location(5) color: vec3f) -> Varyings {
    return Varyings(view.clip_from_world * vec4(draw.transform * vec4(corner + place, 1.0), 1.0), color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4(in.color, 1.0);
}";

fn sparks() -> RecordShader {
    let mut folders =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|folder| folder.join("drift-lit"));
    let library =
        toml::Value::from(folders.find(|folder| folder.is_dir()).unwrap().to_str().unwrap());
    let manifest = format!(
        "libraries.drift-lit.path = {library}\n[shaders.sparks]\nsource = 'sparks.wgsl'\ngroups = ['lit_pbr_view', 'lit_draw']"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
    std::fs::write(folder.path().join("sparks.wgsl"), WGSL).unwrap();
    let built = drift_shaders::Build::new().manifest(folder.path()).compile().unwrap();
    let shader = Table::from_bytes(built.table_bytes()).unwrap().shader("sparks").unwrap();
    RecordShader::new(&shader, Default::default())
}

#[test]
fn a_record_mesh_grows_draws_its_count_and_needs_bounds_to_be_culled_or_picked() {
    let mut set = Set::new();
    let node = set.scene.add_record_mesh::<Spark>(None, &set.cube, sparks(), 4).unwrap();
    set.add_cube(vec3(1.5, 0.0, 1.5), &set.unlit(Vec3::ONE));
    set.scene.set_transform(node, Vec3::X * 100.0).unwrap();
    let spark = |x: f32, color| Spark { place: vec3(x - 100.0, 0.0, 0.0), color };
    let records = set.scene.records(node).unwrap();
    let rooms = [4, 5, 20]
        .map(|count| records.write(&vec![spark(9.0, Vec3::ONE); count]).map(|()| records.room()));
    assert_eq!(rooms, [Ok(4), Ok(8), Ok(20)]);
    records.set_count(99);
    assert_eq!(records.count(), 20);
    records.write(&[spark(-1.0, Vec3::X), spark(0.5, Vec3::Y)]).unwrap();
    assert_refuses(records.write(&[MeshVertex::default()]), &["MeshVertex", "Spark"]);

    let places = |set: &mut Set| {
        let picture = set.draw(dark()).0;
        [(-1.0, 0.0), (0.5, 0.0), (1.5, 1.5)].map(|(x, z)| picture.near(x, z))
    };
    assert_eq!(places(&mut set), [Vec3::X, Vec3::Y, Vec3::ONE]);
    set.scene.records(node).unwrap().set_count(1);
    assert_eq!(places(&mut set), [Vec3::X, Vec3::ZERO, Vec3::ONE]);

    let ray = Ray { origin: vec3(100.0, 5.0, 0.0), direction: Vec3::NEG_Y };
    assert_eq!(set.scene.pick(ray), Ok(Vec::new()));
    set.change(node, |options| options.with_bounds(Bounds::around(Vec3::ZERO, Vec3::ONE)));
    assert_eq!(places(&mut set), [Vec3::ZERO, Vec3::ZERO, Vec3::ONE]);
    assert_eq!(set.scene.pick(ray).unwrap()[0].distance, 4.0);
}
