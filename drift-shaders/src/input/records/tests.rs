use super::{Records, assertions, relative_path};
use drift_types::glam::{Mat4, Vec3, Vec4};
use drift_types::layout::Kind;
use drift_types::{GpuStruct, Record, Vertex, f16};

#[derive(GpuStruct)]
enum Falloff {
    Linear,
    InverseSquare = 4,
}

#[derive(GpuStruct)]
struct Light {
    color: Vec3,
    falloff: Falloff,
}

#[derive(GpuStruct)]
struct Scene {
    lights: [Light; 2],
}

mod other {
    #[derive(drift_types::GpuStruct)]
    pub struct Light {
        pub power: f32,
    }

    #[derive(drift_types::GpuStruct)]
    #[gpu(name = "FALLOFF_LINEAR")]
    pub struct Clash {
        pub power: f32,
    }
}

fn only<T: Record>() -> Records {
    let mut records = Records::default();
    records.add::<T>(None);
    records
}

fn text<T: Record>() -> String {
    only::<T>().to_wgsl("records", &[]).unwrap()
}

#[test]
fn nested_records_are_declared_but_only_named_ones_are_asserted() {
    let text = text::<Scene>();
    for expected in
        ["struct Light {", "lights: array<Light, 2>,", "FALLOFF_INVERSE_SQUARE: u32 = 4;"]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    let asserted: Vec<_> = assertions(&text).collect();
    assert_eq!(asserted, [("crate::input::records::tests::Scene", Scene::FINGERPRINT)]);
    let saved_on_windows = text.replace('\n', "\r\n");
    assert_eq!(assertions(&saved_on_windows).collect::<Vec<_>>(), asserted);
}

#[test]
fn order_and_repetition_change_nothing() {
    let (mut a, mut b) = (only::<Scene>(), only::<Light>());
    a.add::<Light>(None);
    b.add::<Scene>(None);
    b.add::<Light>(None);
    assert_eq!(a.to_wgsl("records", &[]), b.to_wgsl("records", &[]));
    assert!(Records::default().is_empty() && !a.is_empty());
}

#[test]
fn a_library_record_is_imported_or_aliased() {
    let library = only::<Light>().to_wgsl("lit::records", &[]).unwrap();
    let libraries = [("lit::records", &*library)];
    let nested = only::<Scene>().to_wgsl("records", &libraries).unwrap();
    assert!(nested.contains("#import lit::records::Light\n") && !nested.contains("struct Light"));
    let named = only::<Light>().to_wgsl("records", &libraries).unwrap();
    assert!(named.contains("alias Light = lit::records::Light;"), "{named}");
    let namesake = only::<other::Light>().to_wgsl("records", &libraries).unwrap();
    assert!(namesake.contains("struct Light") && !namesake.contains("lit::records"));
}

#[test]
fn a_shared_name_is_an_error_that_names_both() {
    let mut records = only::<Scene>();
    records.add::<other::Light>(None);
    let error = records.to_wgsl("records", &[]).unwrap_err();
    assert!(
        error.contains("tests::Light` and `crate::input::records::tests::other::Light`"),
        "{error}"
    );

    let mut records = only::<Falloff>();
    records.add::<other::Clash>(None);
    let error = records.to_wgsl("records", &[]).unwrap_err();
    assert!(error.contains("Falloff` and") && error.contains("`FALLOFF_LINEAR`"), "{error}");

    #[derive(GpuStruct)]
    #[gpu(name = "Light")]
    struct Wrapper {
        inner: Light,
    }
    assert!(only::<Wrapper>().to_wgsl("records", &[]).unwrap_err().contains("Wrapper`"));
}

#[test]
fn a_column_cannot_take_the_name_of_a_field() {
    #[derive(Vertex)]
    struct Pose {
        model: Mat4,
        model_1: Vec4,
    }
    assert!(only::<Pose>().to_wgsl("records", &[]).unwrap_err().contains("`model_1`"));
}

#[test]
fn paths_are_those_that_the_crate_sees() {
    let Kind::Struct(definition) = Scene::TYPE.kind() else { panic!() };
    let seen = |path: &'static str, in_executable| {
        let mut item = definition.item;
        (item.rust_path, item.in_executable) = (path, in_executable);
        relative_path(path, item)
    };
    assert_eq!(seen("build_script_build::gpu::Sky", false), "crate::gpu::Sky");
    assert_eq!(seen("regen::regen::Sky<regen::Sun, 4>", true), "crate::regen::Sky<crate::Sun, 4>");
    assert_eq!(seen("game_types::Sky", false), "game_types::Sky");

    let mut records = Records::default();
    records.add::<Scene>(Some("crate::Scene"));
    let text = records.to_wgsl("records", &[]).unwrap();
    assert_eq!(assertions(&text).next().unwrap().0, "crate::Scene");
    records.add::<Light>(Some("not\na path"));
    assert!(records.to_wgsl("records", &[]).unwrap_err().contains("not a Rust path"));
}

#[test]
fn f16_is_enabled_only_where_it_is_used() {
    #[derive(GpuStruct)]
    struct Half {
        weight: f16,
    }
    assert!(text::<Half>().contains("enable f16;"));
    assert!(!text::<Scene>().contains("f16;"));
}

#[test]
fn no_doc_comment_can_end_early() {
    #[derive(GpuStruct)]
    #[doc = "one\rtwo\u{2028}three"]
    struct Documented {
        value: f32,
    }
    assert!(text::<Documented>().contains("/// one\n/// two\n/// three\nstruct"));
}
