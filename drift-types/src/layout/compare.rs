//! Compares a Rust type with the reflected layout of a hand-written WGSL struct.

use super::message::{Message, fault};
use super::types::{Field, Kind, Type, same};

/// The first difference between a Rust type and a WGSL struct, if there is one.
pub const fn compare(rust_name: &str, rust: &Type, wgsl: &Type) -> Option<Message> {
    let Some(cause) = types(rust, wgsl) else { return None };
    fault!("`" [Text rust_name] "` does not match the WGSL struct `" [Wgsl wgsl] "`: " [Cause &cause])
}

const fn types(rust: &Type, wgsl: &Type) -> Option<Message> {
    match (rust.kind, wgsl.kind) {
        (Kind::Plain(ours), Kind::Plain(theirs)) if same(ours, theirs) => None,
        (Kind::Constants(ours), Kind::Plain(theirs)) if same(ours.scalar, theirs) => None,
        (Kind::Array { element: ours, len }, Kind::Array { element: theirs, len: their_len })
            if same_len(len, their_len) =>
        {
            // Equal elements have equal sizes, and so equal strides.
            types(ours, theirs)
        }
        (Kind::Struct(_), Kind::Struct(_)) => structs(rust, wgsl),
        _ => fault!("it is `" [Wgsl rust] "` in Rust and `" [Wgsl wgsl] "` in WGSL"),
    }
}

const fn same_len(a: Option<usize>, b: Option<usize>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a == b,
        _ => a.is_none() && b.is_none(),
    }
}

const fn structs(rust: &Type, wgsl: &Type) -> Option<Message> {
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
        if let Some(cause) = types(ours.ty, theirs.ty) {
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
