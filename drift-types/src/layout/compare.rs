//! Compares a Rust type with a layout that was reflected from WGSL.

use super::message::{Message, Part, fault};
use super::types::{Field, Kind, Type, same};

/// The first difference between a Rust type and a WGSL struct, if there is one.
pub const fn compare(rust_name: &str, rust: &Type, wgsl: &Type) -> Option<Message> {
    let Some(cause) = types(rust, wgsl, Atomics::Differ) else { return None };
    fault!("`" [Text rust_name] "` does not match the WGSL struct `" [Wgsl wgsl] "`: " [Cause &cause])
}

/// Why a buffer of `rust` cannot be bound to a variable that has one of the types `forms`, unless
/// it can. The length of the outermost array is left for a check of the buffer's size.
pub const fn misfit(rust: &Type, forms: &[Type]) -> Option<Message> {
    let [first, others @ ..] = forms else { return None };
    let mut others = others;
    while let [form, rest @ ..] = others {
        if contents(rust, form).is_none() {
            return None;
        }
        others = rest;
    }
    let Some(cause) = contents(rust, first) else { return None };
    fault!("is given a buffer of `" [Wgsl rust] "`, which has another layout: " [Cause &cause])
}

/// Stops the compile if the binding `name`, which has one of the types `forms`, cannot take a
/// buffer of `rust`.
pub const fn assert_fits(name: &str, rust: Option<&Type>, forms: &[Type]) {
    if let Some(rust) = rust
        && let Some(cause) = misfit(rust, forms)
    {
        let parts = [Part::Text("`"), Part::Text(name), Part::Text("` "), Part::Cause(&cause)];
        panic!("{}", Message::new(&parts).as_str());
    }
}

/// The index of `rust` among the WGSL `types` of `feature`. It stops the compile if it is none, or
/// if structs of several modules have its name.
pub const fn index_of_type(feature: &str, rust: &Type, types: &[&str]) -> usize {
    let (spelt, mut index) = (Message::new(&[Part::Wgsl(rust)]), 0);
    let (mut found, mut count) = (0, 0);
    while index < types.len() {
        if same(spelt.as_str(), types[index]) {
            (found, count) = (index, count + 1);
        }
        index += 1;
    }
    let (cause, cure) = match count {
        1 => return found,
        0 => ("` is not among the `types` of the feature `", ""),
        _ => ("` names several `types` of the feature `", "; set it by its enum"),
    };
    let parts = [
        Part::Text("`"),
        Part::Cause(&spelt),
        Part::Text(cause),
        Part::Text(feature),
        Part::Text("` in drift.toml"),
        Part::Text(cure),
    ];
    panic!("{}", Message::new(&parts).as_str())
}

/// Whether `atomic<u32>` is another type than `u32`. In a buffer they are the same bytes.
#[derive(Clone, Copy)]
enum Atomics {
    Differ,
    ArePlain,
}

impl Atomics {
    const fn same(self, a: &str, b: &str) -> bool {
        const fn plain(wgsl: &str) -> &str {
            match wgsl.as_bytes() {
                b"atomic<u32>" => "u32",
                b"atomic<i32>" => "i32",
                _ => wgsl,
            }
        }
        same(a, b) || matches!(self, Self::ArePlain) && same(plain(a), plain(b))
    }
}

const fn contents(rust: &Type, wgsl: &Type) -> Option<Message> {
    match (rust.kind, wgsl.kind, wgsl.fields()) {
        (Kind::Array { element: ours, len }, Kind::Array { element: theirs, len: other }, _)
            if len.is_none() || other.is_none() =>
        {
            types(ours, theirs, Atomics::ArePlain)
        }
        // WGSL often wraps a lone array or number in a struct, which changes no byte.
        (Kind::Plain(_) | Kind::Array { .. } | Kind::Constants(_), _, [only]) => {
            contents(rust, only.ty)
        }
        _ => types(rust, wgsl, Atomics::ArePlain),
    }
}

const fn types(rust: &Type, wgsl: &Type, atomics: Atomics) -> Option<Message> {
    match (rust.kind, wgsl.kind) {
        (Kind::Plain(ours), Kind::Plain(theirs)) if atomics.same(ours, theirs) => None,
        (Kind::Constants(ours), Kind::Plain(theirs)) if atomics.same(ours.scalar, theirs) => None,
        (Kind::Array { element: ours, len }, Kind::Array { element: theirs, len: their_len })
            if same_len(len, their_len) =>
        {
            // Equal elements have equal sizes, and so equal strides.
            types(ours, theirs, atomics)
        }
        (Kind::Struct(_), Kind::Struct(_)) => structs(rust, wgsl, atomics),
        _ => fault!("it is `" [Wgsl rust] "` in Rust and `" [Wgsl wgsl] "` in WGSL"),
    }
}

const fn same_len(a: Option<usize>, b: Option<usize>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a == b,
        _ => a.is_none() && b.is_none(),
    }
}

const fn structs(rust: &Type, wgsl: &Type, atomics: Atomics) -> Option<Message> {
    let mut fields = wgsl.fields();
    while let [theirs, rest @ ..] = fields {
        if find(rust, theirs.name).is_none() && !is_padding(theirs, rust) {
            return fault!("field `" [Text theirs.name] "` is in WGSL but not in Rust");
        }
        fields = rest;
    }
    let mut fields = rust.fields();
    while let [ours, rest @ ..] = fields {
        fields = rest;
        let Some(theirs) = find(wgsl, ours.name) else {
            if is_padding(ours, wgsl) {
                continue;
            }
            return fault!("field `" [Text ours.name] "` is in Rust but not in WGSL");
        };
        if let Some(cause) = types(ours.ty, theirs.ty, atomics) {
            return fault!("field `" [Text ours.name] "`: " [Cause &cause]);
        }
        if ours.offset != theirs.offset {
            return fault!(
                "field `" [Text ours.name] "` is at byte " [Number ours.offset] " in Rust and at "
                [Number theirs.offset] " in WGSL"
            );
        }
    }
    if rust.size != wgsl.size {
        return fault!("it takes " [Number rust.size] " bytes in Rust and " [Number wgsl.size] " in WGSL");
    }
    None
}

const fn find(ty: &Type, name: &str) -> Option<&'static Field> {
    let mut fields = ty.fields();
    while let [field, rest @ ..] = fields {
        if same(field.name, name) {
            return Some(field);
        }
        fields = rest;
    }
    None
}

/// Whether `field` is named as padding, and covers nothing but padding in `other`.
const fn is_padding(field: &Field, other: &Type) -> bool {
    let mut fields = other.fields();
    while let [next, rest @ ..] = fields {
        let overlaps =
            next.offset < field.offset + field.ty.size && field.offset < next.offset + next.ty.size;
        if overlaps && !has_padding_name(next) {
            return false;
        }
        fields = rest;
    }
    has_padding_name(field)
}

const fn has_padding_name(field: &Field) -> bool {
    matches!(field.name.as_bytes(), [b'_', ..] | [b'p', b'a', b'd', ..])
}
