//! Records as a WGSL module, and the checks in the generated Rust.

use drift_runtime::{Table, UntypedKey};
use drift_shaders::{Build, Output};
use drift_types::glam::{Mat4, UVec2, Vec3};
use drift_types::{GpuStruct, Vertex, offset_of};

/// A folder with one shader, `main`.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new(source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let manifest = "[records]\nfile = 'records.wgsl'\n[shaders.main]\nsource = 'main.wgsl'";
        std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
        std::fs::write(folder.path().join("main.wgsl"), source).unwrap();
        Self(folder)
    }

    fn compile(&self, build: Build) -> Output {
        build.manifest(self.0.path()).compile().unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn wgsl(&self, build: Build) -> String {
        let table = Table::from_bytes(self.compile(build).table_bytes()).unwrap();
        table.shader("main").unwrap().variant(UntypedKey::default()).unwrap().wgsl()
    }
}

/// A clipmap of shadow pages around the camera.
#[derive(GpuStruct)]
#[gpu(uniform, name = "shadow_virtual")]
struct ShadowVirtual {
    /// The light's rotation.
    view: Mat4,
    camera_position: Vec3,
    pixel_angle: f32,
    near: f32,
    far: f32,
    first_texel_size: f32,
    lod_bias: f32,
    first_level: u32,
    level_count: u32,
    pages_per_level: u32,
    page_size: u32,
    border: u32,
    pool_origin: UVec2,
    slots_per_axis: u32,
    first_page: u32,
    page_count: u32,
    first_slot: u32,
    slot_count: u32,
}

const READS_SHADOW: &str = "
    @group(0) @binding(0) var<uniform> map: records::shadow_virtual;
    @compute @workgroup_size(1) fn main() { _ = map.slot_count; }";

#[test]
fn shadow_virtual_has_its_offsets_and_its_text() {
    macro_rules! offsets {
        ($($field:ident $offset:literal)*) => {
            $(assert_eq!(offset_of!(ShadowVirtual, $field), $offset, stringify!($field));)*
        };
    }
    offsets! {
        view 0 camera_position 64 pixel_angle 76 near 80 far 84 first_texel_size 88 lod_bias 92
        first_level 96 level_count 100 pages_per_level 104 page_size 108 border 112 pool_origin 120
        slots_per_axis 128 first_page 132 page_count 136 first_slot 140 slot_count 144
    }
    assert_eq!((ShadowVirtual::SIZE, ShadowVirtual::ALIGN), (160, 16));

    let output = Project::new(READS_SHADOW).compile(Build::new().record::<ShadowVirtual>());
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("shadow_virtual", output.records());
    });
}

#[test]
fn the_command_line_sees_the_records_that_a_build_wrote() {
    let project = Project::new(READS_SHADOW);
    let expand = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_drift"));
        command.arg("expand").arg(project.0.path()).args(["main", "--no-cache"]).output().unwrap()
    };
    assert_eq!(expand().status.code(), Some(1));
    Build::new().manifest(project.0.path()).record::<ShadowVirtual>().write_records().unwrap();
    assert!(String::from_utf8(expand().stdout).unwrap().contains("pool_origin: vec2<u32>"));
}

#[derive(GpuStruct)]
enum Team {
    Red,
    DeepBlue = 4,
}

#[derive(Vertex)]
struct Corner {
    position: Vec3,
}

#[derive(Vertex)]
#[vertex(instance, location = Corner::NEXT_LOCATION)]
struct Pose {
    model: Mat4,
    team: Team,
}

#[test]
fn a_variant_is_refused_by_the_name_of_an_attribute_that_no_record_supplies() {
    let project = Project::new(
        "#import records::{Corner, Pose, TEAM_DEEP_BLUE, pose_model}
         @vertex fn main(corner: Corner, pose: Pose) -> @builtin(position) vec4f {
             return pose_model(pose) * vec4f(corner.position, f32(pose.team == TEAM_DEEP_BLUE));
         }",
    );
    let output = project.compile(Build::new().record::<Corner>().record::<Pose>());
    let shader = Table::from_bytes(output.table_bytes()).unwrap().shader("main").unwrap();
    let gpu = crate::support::gpu();
    let compiler = drift_runtime::Compiler::new(&gpu.adapter, &gpu.device);
    let build = |state| compiler.render(&shader, state).wait(UntypedKey::default()).map(drop);

    let corners = drift_runtime::RenderState::new("depth")
        .with_depth(wgpu::TextureFormat::Depth32Float, wgpu::CompareFunction::Less)
        .with_vertex_buffer::<Corner>();
    assert_eq!(build(corners.clone().with_vertex_buffer::<Pose>()), Ok(()));
    let error = build(corners).unwrap_err().to_string();
    assert!(error.contains("`model_0`") && error.contains("`team`"), "{error}");
}

#[derive(GpuStruct)]
struct Sky {
    haze: f32,
}

/// drift-types' `generated` compile-fail test includes the checks, which need no wgpu, and breaks
/// each of them. This keeps its copy the same as what a build writes.
#[test]
fn the_generated_checks_are_those_that_the_compile_fail_test_breaks() {
    let project = Project::new(
        "struct Fog { density: f32, color: vec3f }
         @group(0) @binding(0) var<uniform> fog: Fog;
         @compute @workgroup_size(1) fn main() { _ = fog.density; }",
    );
    let output = project.compile(Build::new().record_at::<Sky>("crate::Sky"));
    let checks = &output.rust()[output.rust().find("// If this path").unwrap()..];
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/drift-types/tests/compile_fail/generated.in");
    assert!(std::fs::read_to_string(kept).unwrap() == checks, "{kept} should be:\n{checks}");
}

#[test]
fn indirect_arguments_are_records_with_wgpus_bytes() {
    use drift_types::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};

    let project = Project::new(
        "#import records::DrawIndirectArgs
        @group(0) @binding(0) var<storage, read_write> draw: DrawIndirectArgs;
        @compute @workgroup_size(1) fn main() { draw.instance_count = 2u; }",
    );
    let built = project.compile(Build::new().record::<DrawIndirectArgs>());
    assert!(built.rust().contains("`drift_runtime::types::DrawIndirectArgs` is not the record"));

    macro_rules! same {
        ($name:ident { $($fields:tt)* }) => {
            assert_eq!($name { $($fields)* }.to_bytes(), wgpu::util::$name { $($fields)* }.as_bytes())
        };
    }
    same!(DispatchIndirectArgs { x: 1, y: 2, z: 3 });
    same!(DrawIndirectArgs {
        vertex_count: 1,
        instance_count: 2,
        first_vertex: 3,
        first_instance: 4
    });
    same!(DrawIndexedIndirectArgs {
        index_count: 1,
        instance_count: 2,
        first_index: 3,
        base_vertex: -4,
        first_instance: 5
    });
}
