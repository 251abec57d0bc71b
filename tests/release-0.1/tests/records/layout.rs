//! Offsets and bytes, against naga and encase.

use crate::corpus;
use crate::round_trip::compose;
use drift_types::layout::{Kind, Type};

#[test]
fn bytes_are_those_of_encase() {
    let cases = corpus::cases();
    let compared = cases.iter().filter_map(|case| Some((case, case.encase_bytes.as_ref()?)));
    assert!(cases.len() >= 200 && compared.clone().count() >= 100);
    for (case, theirs) in compared {
        assert_eq!(&case.bytes, theirs, "{}", case.name);
    }
}

#[test]
fn reading_and_writing_again_gives_the_same_bytes_with_padding_zeroed() {
    for case in corpus::cases() {
        assert_eq!((case.rewrite)(&case.bytes), case.bytes, "{}", case.name);
    }
}

#[test]
fn offsets_sizes_and_strides_are_those_of_naga() {
    let cases = corpus::cases();
    let module = naga::front::wgsl::parse_str(&compose(&cases, "storage")).unwrap();
    for case in &cases {
        let name = format!("source_{}", case.name);
        let mut globals = module.global_variables.iter().map(|(_, global)| global);
        let global = globals.find(|global| global.name.as_ref() == Some(&name)).unwrap();
        compare(case.name, &case.ty, &module, global.ty);
    }
}

fn compare(path: &str, ours: &Type, module: &naga::Module, theirs: naga::Handle<naga::Type>) {
    let theirs = &module.types[theirs].inner;
    assert_eq!(ours.size(), theirs.size(module.to_ctx()) as usize, "the size of {path}");
    match (ours.kind(), theirs) {
        (Kind::Struct(_), naga::TypeInner::Struct { members, .. }) => {
            for field in ours.fields() {
                let path = format!("{path}.{}", field.name);
                let member =
                    members.iter().find(|m| m.name.as_deref() == Some(field.name)).unwrap();
                assert_eq!(field.offset, member.offset as usize, "the offset of {path}");
                compare(&path, field.ty, module, member.ty);
            }
        }
        (Kind::Array { element, .. }, &naga::TypeInner::Array { base, stride, .. }) => {
            assert_eq!(element.stride(), stride as usize, "the stride of {path}");
            compare(&format!("{path}[]"), element, module, base);
        }
        (Kind::Plain(_) | Kind::Constants(_), _) => {}
        _ => panic!("{path} is {theirs:?} in WGSL"),
    }
}
