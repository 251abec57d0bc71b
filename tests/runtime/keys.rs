//! Generated keys and reflection, with no device.

use crate::canvas::{assert_says, build_edited};
use crate::shaders::{self, COUNT, CountKey, PAINT, PaintKey, PaintSteps, Shade, WashKey};
use drift_runtime::__generated::Embedded;
use drift_runtime::{Error, Key, Shader, Table, TypedKey, UntypedKey};
use drift_types::reflect::Stage;

#[test]
fn the_generated_files_are_fresh() {
    const ADVICE: &str =
        "run `cargo run -- build tests/runtime/project --out tests/runtime/generated`";
    let output = build_edited(&[]);
    assert!(output.table_bytes() == include_bytes!("generated/shaders.drift"), "{ADVICE}");
    assert!(output.rust() == include_str!("generated/shaders.rs"), "{ADVICE}");
}

#[test]
fn a_key_is_const_and_survives_text() {
    const KEY: PaintKey =
        PaintKey::new().with_instanced(true).with_shade(Shade::Table).with_steps(PaintSteps::N4);
    assert_eq!((KEY.instanced(), KEY.tinted(), KEY.steps().get()), (true, false, 4));
    assert_eq!(KEY.to_string(), "INSTANCED,SHADE=TABLE,STEPS=4");
    assert_eq!(format!("{:?}", PaintKey::default()), "PaintKey(default)");
    assert_eq!(KEY.try_with("SHADE", "FLAT"), Ok(KEY.with_shade(Shade::Flat)));

    let keys = PAINT.keys().unwrap();
    assert_eq!(keys.len(), 3 * 3 * 2 * 2 * 3);
    assert!(keys.iter().all(|key| key.to_string().parse() == Ok(*key)));
}

#[test]
fn a_bad_key_says_what_would_do() {
    assert_says("TINTD".parse::<PaintKey>().unwrap_err(), &["`paint`", "`TINTD`", "TINTED"]);
    assert_says(PaintKey::new().try_with("STEPS", "3").unwrap_err(), &["`3`", "1, 2, 4"]);
    let forbidden = PaintKey::new().with_faded(true);
    assert_says(forbidden.variant().unwrap_err(), &["the fade is in each instance's style"]);
    assert_says(shaders::TABLE.shader("pain").unwrap_err(), &["`pain`", "`paint`"]);
}

#[test]
fn keys_convert_by_their_shared_features() {
    let paint = PaintKey::new().with_shade(Shade::Flat).with_instanced(true);
    assert_eq!(WashKey::from(paint), WashKey::new().with_shade(Shade::Flat));
    assert_eq!(PaintKey::from(WashKey::from(paint).with_halved(true)), paint.with_instanced(false));
}

#[test]
fn a_key_gives_its_text_and_reflection() {
    let key = PaintKey::new().with_instanced(true).with_textured(true).with_inverted(true);
    let variant = key.variant().unwrap();
    assert!(variant.wgsl().contains("textureLoad") && !variant.wgsl().contains("tint"));
    assert_eq!(variant.constants(), [("INVERTED".to_owned(), 1.0)]);
    let names = Vec::from_iter(variant.bindings().map(|(binding, _)| binding.name.as_str()));
    assert_eq!(names, ["view", "picture"]);
    let vertex = variant.entry_points().find(|entry| entry.stage == Stage::Vertex).unwrap();
    assert_eq!(vertex.name, shaders::paint::VERTEX);
    assert_eq!(
        Vec::from_iter(vertex.inputs.iter().map(|i| &i.name)),
        ["position", "offset_and_scale"]
    );

    assert!(PAINT.stand_in(key).unwrap().unwrap().wgsl().contains("tint"));
    assert!(WashKey::new().variant().unwrap().vertex_wgsl().unwrap().contains("@vertex"));
    assert_eq!(shaders::count::FILL_WORKGROUP_SIZE, [4, 1, 1]);
}

#[test]
fn a_loaded_table_says_what_the_embedded_one_does() {
    let table = Table::from_bytes(include_bytes!("generated/shaders.drift")).unwrap();
    let count = table.shader("count").unwrap();
    let doubled = count.variant(count.parse_key("DOUBLED").unwrap()).unwrap().wgsl();
    assert_eq!(doubled, COUNT.variant(CountKey::new().with_doubled(true)).unwrap().wgsl());
    assert_ne!(doubled, count.variant(UntypedKey::default()).unwrap().wgsl());

    let foreign = table.shader("paint").unwrap().parse_key("STEPS=4").unwrap();
    assert_says(count.variant(foreign).unwrap_err(), &["does not belong"]);
}

#[test]
fn a_checked_conversion_names_the_feature_that_would_be_lost() {
    let (paint, wash) =
        (PaintKey::new().with_shade(Shade::Flat), WashKey::new().with_shade(Shade::Flat));
    assert_eq!((paint.convert(), wash.convert()), (Ok(wash), Ok(paint)));
    let error = paint.with_instanced(true).convert::<WashKey>().unwrap_err();
    assert!(matches!(&error, Error::Conversion { feature, .. } if feature == "INSTANCED"));
    assert_eq!(
        error.to_string(),
        "the key of shader `paint` has INSTANCED=true, and shader `wash` always has false"
    );
    assert_says(
        paint.with_steps(PaintSteps::N4).convert::<WashKey>().unwrap_err(),
        &["STEPS=4", "always has 1"],
    );
}

#[test]
fn a_checked_conversion_holds_to_what_a_shader_fixes() {
    /// The key of `wash`, had the manifest fixed `STEPS` in it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    struct Fixed(u128);

    impl Key for Fixed {
        fn to_bits(self) -> u128 {
            self.0
        }
        fn from_bits(bits: u128) -> Self {
            Self(bits)
        }
    }

    impl TypedKey for Fixed {
        const __FIXED: &[(&str, &str)] = &[("STEPS", "2")];
        fn __shader() -> &'static Shader<Self> {
            static TABLE: Embedded =
                Embedded::new(include_bytes!("generated/shaders.drift"), 0xe23fbf98, &[]);
            static WASH: Shader<Fixed> = TABLE.shader("wash");
            &WASH
        }
    }

    let two = PaintKey::new().with_shade(Shade::Table).with_steps(PaintSteps::N2);
    assert_eq!(two.convert::<Fixed>().and_then(Fixed::convert), Ok(two));
    assert_says(PaintKey::new().convert::<Fixed>().unwrap_err(), &["STEPS=1", "fixes it at 2"]);
    assert_says(Fixed(0).convert::<CountKey>().unwrap_err(), &["STEPS=2", "`count` lacks it"]);
}

#[test]
fn bits_that_hold_no_value_read_as_the_default_and_name_no_variant() {
    let key = PaintKey::from_bits(u128::MAX);
    assert_eq!((key.shade(), key.steps()), (Shade::Off, PaintSteps::N1));
    assert_says(key.variant().unwrap_err(), &["does not belong"]);
    assert!(key.convert::<PaintKey>().is_err());
}
