//! Derive macros for drift's GPU records; use them through drift-types.
//!
//! A derive sees only tokens, so it computes no layout itself. It emits constants that rustc
//! evaluates with the real types, and one check for each rule, on the span that would break it.

mod attributes;
mod constants;
mod crate_path;
mod errors;
mod names;
mod record;
mod target;
mod vertex;

use proc_macro::TokenStream;
use syn::{Data, DeriveInput, Fields, parse_macro_input};

/// Lays a type out for uniform and storage buffers by implementing `GpuType`.
///
/// It takes a struct with named fields, a newtype, a fieldless enum, or a `bitflags!` type.
///
/// | `#[gpu(...)]` | On | Meaning |
/// |---|---|---|
/// | `uniform` | struct | Checks the rules of the uniform address space at compile time |
/// | `size = N`, `align = N` | struct, field | Raises the size or the alignment |
/// | `name = "..."` | type, field, variant | The name in WGSL |
/// | `skip` | field | Keeps the field on the host |
/// | `flags` | `bitflags!` type | Gives a WGSL constant for each flag |
/// | `crate = path` | type | Where `drift_types` is, if it is not a direct dependency |
#[proc_macro_derive(GpuStruct, attributes(gpu))]
pub fn derive_gpu_struct(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = errors::Errors::default();
    let expansion = match &input.data {
        Data::Enum(data) => constants::derive_enum(&input, data, &mut errors),
        Data::Struct(_) if attributes::has_word(&input.attrs, "gpu", "flags") => {
            constants::derive_flags(&input, &mut errors)
        }
        Data::Struct(data) => match &data.fields {
            Fields::Named(_) => record::derive(&input, &data.fields, &mut errors),
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                record::derive_newtype(&input, &fields.unnamed[0], &mut errors)
            }
            _ => errors.refuse(&input.ident, "a WGSL struct needs named fields"),
        },
        Data::Union(data) => errors.refuse(data.union_token, "WGSL has no unions"),
    };
    errors.append_to(expansion).into()
}

/// Lays a struct out for a vertex buffer by implementing `Vertex`.
///
/// | `#[vertex(...)]` | On | Meaning |
/// |---|---|---|
/// | `instance` | struct | The buffer holds a record for each instance |
/// | `location = N` | struct, field | The location to count on from; 0 by default |
/// | `storage` | struct | It derives `GpuStruct` too, and uses that layout |
/// | `normalized` | field | Reads integers of 8 or 16 bits as fractions |
/// | `name = "..."` | struct, field | The name in WGSL |
/// | `skip` | field | Makes no attribute of the field |
/// | `crate = path` | struct | Where `drift_types` is, if it is not a direct dependency |
#[proc_macro_derive(Vertex, attributes(vertex))]
pub fn derive_vertex(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = errors::Errors::default();
    let expansion = match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => {
            vertex::derive(&input, &data.fields, &mut errors)
        }
        _ => errors.refuse(&input.ident, "a vertex record is a struct with named fields"),
    };
    errors.append_to(expansion).into()
}
