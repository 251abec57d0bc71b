//! What the derives and the generated Rust call, and no program should. Users check generated Rust
//! in, so whatever a release's emitter has named here must stay.

pub use crate::layout::compare::{assert_fits, compare, index_of_type, misfit};
pub use crate::layout::message::Message;

pub mod rules {
    pub use crate::layout::rules::*;
}

pub mod vertex {
    pub use crate::vertex::build::*;
}

use crate::gpu::{BytesError, GpuType};
use crate::layout::message::fault;
use crate::layout::{Constant, Constants, Definition, Field, Item, Kind, Record, Struct, Type};
use std::marker::PhantomData;

/// Says where a fault is.
pub const fn blame(place: &str, cause: Option<Message>) -> Option<Message> {
    let Some(cause) = cause else { return None };
    fault!("`" [Text place] "`: " [Cause &cause])
}

pub const fn item(
    name: &'static str,
    docs: &'static str,
    rust_path: &'static str,
    in_executable: bool,
) -> Item {
    Item { name, docs, rust_path, in_executable }
}

/// A field that has no offset yet. A size or an alignment that breaks a rule is passed over
/// here, so that it is reported once, on its own span.
pub const fn field(
    name: &'static str,
    rust_name: &'static str,
    docs: &'static str,
    ty: &'static Type,
    size: usize,
    align: usize,
) -> Field {
    let size = if size > ty.size() { size } else { ty.size() };
    Field { name, rust_name, docs, ty, offset: 0, size, align: raise(ty.align(), align) }
}

const fn raise(natural: usize, align: usize) -> usize {
    if align > natural && align.is_power_of_two() { align } else { natural }
}

/// Gives each field its offset.
pub const fn place<const N: usize>(mut fields: [Field; N]) -> [Field; N] {
    let (mut index, mut end) = (0, 0usize);
    while index < N {
        let field = &mut fields[index];
        field.offset = end.next_multiple_of(field.align);
        end = field.offset + field.size;
        index += 1;
    }
    fields
}

pub const fn structure(item: Item, fields: &'static [Field], uniform: bool) -> Struct {
    Struct { item, fields, uniform }
}

/// The largest alignment and the end of the last of `fields`.
pub const fn extent(mut fields: &[Field]) -> (usize, usize) {
    let (mut align, mut end) = (1, 0);
    while let [field, rest @ ..] = fields {
        align = raise(align, field.align);
        end = field.offset + field.size;
        fields = rest;
    }
    (align, end)
}

pub const fn struct_type(definition: &'static Struct, size: usize, align: usize) -> Type {
    let (natural, end) = extent(definition.fields);
    let align = raise(natural, align);
    let end = if size > end { size } else { end };
    Type::new(Kind::Struct(definition), end.next_multiple_of(align), align)
}

/// Checks `#[gpu(size)]` on a struct.
pub const fn struct_size(ty: &Type, size: usize) -> Option<Message> {
    if ty.is_runtime_sized() {
        fault!("a struct that ends in a runtime-sized array cannot be given a size")
    } else if size != ty.size() {
        fault!(
            "size " [Number size] " must hold the fields and be a multiple of the alignment, "
            [Number ty.align()] ". The next that does is " [Number ty.size()]
        )
    } else {
        None
    }
}

/// The length of a record whose last field ends at `end`.
#[inline(always)]
pub fn byte_len<R: GpuType>(is_runtime_sized: bool, end: usize) -> usize {
    if is_runtime_sized { end.next_multiple_of(R::ALIGN).max(R::SIZE) } else { R::SIZE }
}

pub const fn constant(name: &'static str, docs: &'static str, value: i64) -> Constant {
    Constant { name, docs, value }
}

pub const fn constants(item: Item, scalar: &'static str, values: &'static [Constant]) -> Constants {
    Constants { item, scalar, values }
}

pub const fn constants_type(constants: &'static Constants) -> Type {
    Type::new(Kind::Constants(constants), 4, 4)
}

#[inline]
pub fn encode_flags<F: bitflags::Flags<Bits: Into<u32>>>(flags: &F, out: &mut [u8]) {
    flags.bits().into().encode(out);
}

pub fn decode_flags<F: bitflags::Flags<Bits: TryFrom<u32>>>(
    ty: &'static str,
    bytes: &[u8],
) -> Result<F, BytesError> {
    let bits = u32::decode(bytes)?;
    let invalid = BytesError::InvalidValue { ty, value: bits.into() };
    bits.try_into().map(F::from_bits_retain).or(Err(invalid))
}

pub const fn offset_of(mut ty: &Type, mut path: &[&str]) -> Option<usize> {
    let mut offset = 0;
    while let [name, rest @ ..] = path {
        let name = if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name };
        let Some(field) = ty.field(name) else { return None };
        offset += field.offset;
        (ty, path) = (field.ty, rest);
    }
    Some(offset)
}

/// Whether a library's generated Rust lists a record's declaration.
pub const fn lists(mut fingerprints: &[u64], wanted: u64) -> bool {
    while let [first, rest @ ..] = fingerprints {
        if *first == wanted {
            return true;
        }
        fingerprints = rest;
    }
    false
}

/// Whether the first of `candidates` that is a record declares what has this fingerprint. It holds
/// if none is, since a record that its library keeps private cannot be checked.
pub const fn declares(mut candidates: &[Option<Definition>], wanted: u64) -> bool {
    while let [first, rest @ ..] = candidates {
        if let Some(Definition { buffer, vertex }) = *first {
            return (Definition { buffer, vertex: None }).fingerprint() == wanted
                || (Definition { buffer: None, vertex }).fingerprint() == wanted;
        }
        candidates = rest;
    }
    true
}

/// Constructors for layouts that were reflected from WGSL. Their offsets and sizes are naga's,
/// so they need no alignment.
pub mod reflected {
    use super::*;

    pub const fn plain(wgsl: &'static str, size: usize) -> Type {
        Type::plain(wgsl, size, 1)
    }

    pub const fn array(element: &'static Type, stride: usize, len: Option<usize>) -> Type {
        let size = match len {
            Some(len) => stride * len,
            None => stride,
        };
        Type::new(Kind::Array { element, len }, size, 1)
    }

    pub const fn member(name: &'static str, offset: usize, ty: &'static Type) -> Field {
        Field { offset, ..field(name, name, "", ty, 0, 0) }
    }

    pub const fn members(name: &'static str, fields: &'static [Field]) -> Struct {
        structure(item(name, "", "", false), fields, false)
    }

    pub const fn sized(definition: &'static Struct, size: usize) -> Type {
        Type::new(Kind::Struct(definition), size, 1)
    }
}

/// Asks whether a concrete type has a trait. An inherent item exists only where its bound holds,
/// and is then preferred to the one of the same name in [`Fallback`].
pub struct Probe<T>(PhantomData<T>);

impl<T: bytemuck::Pod> Probe<T> {
    pub const IS_POD: bool = true;
}

impl<T: bytemuck::Pod + GpuType> Probe<T> {
    #[inline]
    pub fn dense_bytes(values: &[T]) -> Option<&[u8]> {
        const { <[T; 1]>::VERBATIM && !T::TYPE.has_padding() }.then(|| bytemuck::cast_slice(values))
    }
}

impl<T: Record> Probe<T> {
    pub const DEFINITION: Option<Definition> = Some(T::DEFINITION);
}

impl<T: Default> Probe<T> {
    pub fn host_field(_field: &'static str) -> Result<T, BytesError> {
        Ok(T::default())
    }
}

pub trait Fallback<T> {
    const IS_POD: bool = false;
    const DEFINITION: Option<Definition> = None;

    #[inline]
    fn dense_bytes(_values: &[T]) -> Option<&[u8]> {
        None
    }

    fn host_field(field: &'static str) -> Result<T, BytesError> {
        Err(BytesError::HostField { field })
    }
}

impl<T> Fallback<T> for Probe<T> {}
