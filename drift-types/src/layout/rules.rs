//! The rules that depend on types, and so are checked by constant evaluation rather than by the
//! derives. Each gives the fault with its cure, and leaves naming the field to its caller.

use super::message::{Message, fault};
use super::types::{Field, Kind, Type};

impl Type {
    /// Whether it keeps the rules of the uniform address space, on every backend.
    pub const fn fits_uniform(&self) -> bool {
        uniform_type(self).is_none()
    }
}

/// Checks that a type can be a member of a struct.
pub const fn member(ty: &Type, is_last: bool) -> Option<Message> {
    match ty.kind {
        Kind::Array { len: Some(0), .. } => fault!("WGSL has no empty arrays"),
        Kind::Array { len: None, .. } if !is_last => {
            fault!("a runtime-sized array must be the last field")
        }
        Kind::Array { element, .. } if element.is_runtime_sized() => {
            fault!("an array's elements must have a fixed size, which `" [Wgsl element] "` has not")
        }
        Kind::Array { element, .. } => member(element, false),
        Kind::Struct(_) if ty.is_runtime_sized() => {
            fault!("`" [Wgsl ty] "` ends in a runtime-sized array, so it cannot be nested")
        }
        _ => None,
    }
}

/// Checks `#[gpu(size)]`.
pub const fn size(ty: &Type, size: usize) -> Option<Message> {
    if ty.is_runtime_sized() {
        fault!("a runtime-sized array cannot be given a size")
    } else if size < ty.size {
        fault!("size " [Number size] " is less than the " [Number ty.size] " bytes of `" [Wgsl ty] "`")
    } else {
        None
    }
}

/// Checks `#[gpu(align)]` against the alignment that there would be without it.
pub const fn align(natural: usize, align: usize) -> Option<Message> {
    if !align.is_power_of_two() {
        fault!("alignment " [Number align] " is not a power of two")
    } else if align < natural {
        fault!("alignment " [Number align] " is less than the " [Number natural] " that the type needs")
    } else {
        None
    }
}

/// Checks one member of a struct in the uniform address space.
pub const fn uniform_field(fields: &[Field], index: usize) -> Option<Message> {
    let field = &fields[index];
    if let Some(fault) = uniform_type(field.ty) {
        return Some(fault);
    }
    if matches!(field.ty.kind, Kind::Struct(_) | Kind::Array { .. })
        && !field.offset.is_multiple_of(16)
    {
        return fault!(
            "in a uniform, a struct or an array starts at a multiple of 16 bytes, not at "
            [Number field.offset] ". Add `#[gpu(align = 16)]` to this field"
        );
    }
    if index > 0
        && let before = &fields[index - 1]
        && let Kind::Struct(_) = before.ty.kind
        && field.offset < before.offset + before.ty.size.next_multiple_of(16)
    {
        return fault!(
            "in a uniform, nothing may share the last 16 bytes of the struct `"
            [Text before.rust_name] "` before it. Add `#[gpu(align = 16)]` to this field"
        );
    }
    None
}

const fn uniform_type(ty: &Type) -> Option<Message> {
    match ty.kind {
        Kind::Plain(wgsl) => match wgsl.as_bytes() {
            [b'a', b't', b'o', b'm', ..] => {
                fault!("a uniform cannot hold an atomic. Use a storage buffer")
            }
            // naga declares these std140 in GLSL, where columns are 16 bytes apart and not 8:
            // https://github.com/gfx-rs/wgpu/issues/4371
            [b'm', b'a', b't', _, b'x', b'2', ..] => fault!(
                "OpenGL misreads a `" [Text wgsl] "` in a uniform. Store its columns as vectors, \
                 or use a `Mat3`"
            ),
            _ => None,
        },
        Kind::Constants(_) => None,
        Kind::Array { len: None, .. } => fault!(
            "a uniform cannot hold a runtime-sized array. Give it a fixed length, or use a \
             storage buffer"
        ),
        Kind::Array { element, .. } => {
            if let Some(fault) = uniform_type(element) {
                return Some(fault);
            }
            if element.stride().is_multiple_of(16) {
                return None;
            }
            let cure = match element.kind {
                Kind::Struct(_) => "Add `#[gpu(align = 16)]` to that struct",
                _ => {
                    "Pack them into four-component vectors (`Vec4` for `[f32; 4]`), or wrap each \
                     in a record with `#[gpu(align = 16)]`"
                }
            };
            fault!(
                "in a uniform, array elements are a multiple of 16 bytes apart, but those of `"
                [Wgsl ty] "` are " [Number element.stride()] ". " [Text cure]
            )
        }
        Kind::Struct(definition) => {
            let mut index = 0;
            while index < definition.fields.len() {
                if let Some(cause) = uniform_field(definition.fields, index) {
                    let field = definition.fields[index].rust_name;
                    return fault!("`" [Wgsl ty] "::" [Text field] "`: " [Cause &cause]);
                }
                index += 1;
            }
            None
        }
    }
}

/// Checks that a field of a `Pod` record is in memory what it is on the GPU.
pub const fn pod_field(verbatim: bool, in_rust: usize, on_gpu: usize) -> Option<Message> {
    if in_rust != on_gpu {
        fault!(
            "the record is `Pod`, but this field is at byte " [Number in_rust] " in Rust and at "
            [Number on_gpu] " on the GPU. Reorder or pad the fields, or drop `Pod`"
        )
    } else if !verbatim {
        fault!(
            "the record is `Pod`, but this field's type is laid out differently on the GPU. Use \
             one that is not, such as `Mat4` or `Vec4`, or drop `Pod`"
        )
    } else {
        None
    }
}

/// Checks that a `Pod` record is as large in memory as on the GPU.
pub const fn pod_size(in_rust: usize, on_gpu: usize) -> Option<Message> {
    if in_rust == on_gpu {
        return None;
    }
    fault!(
        "the record is `Pod`, but it takes " [Number in_rust] " bytes in Rust and " [Number on_gpu]
        " on the GPU. Pad it, or drop `Pod`"
    )
}

/// Checks that a variant's discriminant fits the enum's WGSL type.
pub const fn discriminant(value: i128, signed: bool) -> Option<Message> {
    if signed || value == value as u32 as i128 {
        return None;
    }
    fault!("the value does not fit a `u32`. For negative values, give the enum `#[repr(i32)]`")
}
