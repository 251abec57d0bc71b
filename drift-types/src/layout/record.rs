//! Records, and a hash of each that is the same on every host and target. Fingerprints are kept in
//! checked-in files, so a change to the hash makes all of those stale.

use super::types::{Kind, Type};
use super::vertex::VertexLayout;

/// A type that a build script can turn into WGSL: a struct, an enum or a set of flags that
/// derives [`GpuStruct`](macro@crate::GpuStruct), or a struct that derives
/// [`Vertex`](macro@crate::Vertex). Only the derives implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a record",
    note = "derive `GpuStruct` or `Vertex` for a struct with named fields, an enum or a set of flags"
)]
pub trait Record {
    /// What it declares in WGSL.
    #[doc(hidden)]
    const DEFINITION: Definition;

    /// A hash of all that the GPU sees of it, nested records included: names, types, offsets and
    /// values. Doc comments and Rust paths are no part of it.
    const FINGERPRINT: u64 = Self::DEFINITION.fingerprint();
}

/// The two faces that a record may have.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub buffer: Option<&'static Type>,
    pub vertex: Option<&'static VertexLayout>,
}

impl Definition {
    pub const fn fingerprint(&self) -> u64 {
        let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
        if let Some(ty) = self.buffer {
            hash.ty(ty);
        }
        if let Some(layout) = self.vertex {
            hash.vertex(layout);
        }
        hash.0
    }
}

/// FNV-1a, taking a number at a step, which is cheap enough for constant evaluation.
struct Fnv(u64);

impl Fnv {
    const fn number(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x0100_0000_01b3);
    }

    const fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            self.number(*byte as u64);
            bytes = rest;
        }
    }

    const fn ty(&mut self, ty: &Type) {
        self.number(ty.size as u64);
        self.number(ty.align as u64);
        match ty.kind {
            Kind::Plain(wgsl) => self.text(wgsl),
            Kind::Array { element, len } => {
                self.text(if len.is_some() { "[n]" } else { "[]" });
                self.ty(element);
            }
            Kind::Struct(definition) => {
                self.text(definition.item.name);
                self.number(definition.fields.len() as u64);
                let mut fields = definition.fields;
                while let [field, rest @ ..] = fields {
                    self.text(field.name);
                    self.number(field.offset as u64);
                    self.ty(field.ty);
                    fields = rest;
                }
            }
            Kind::Constants(constants) => {
                self.text(constants.item.name);
                self.text(constants.scalar);
                self.number(constants.values.len() as u64);
                let mut values = constants.values;
                while let [constant, rest @ ..] = values {
                    self.text(constant.name);
                    self.number(constant.value as u64);
                    values = rest;
                }
            }
        }
    }

    const fn vertex(&mut self, layout: &VertexLayout) {
        self.text(layout.item.name);
        self.number(layout.stride as u64);
        self.number(layout.step_mode as u64);
        let mut attributes = layout.attributes;
        while let [attribute, rest @ ..] = attributes {
            self.text(attribute.name);
            self.number(attribute.column.is_some() as u64);
            self.number(attribute.location as u64);
            self.number(attribute.offset as u64);
            self.text(attribute.format.name());
            if let Some(ty) = attribute.constants {
                self.ty(ty);
            }
            attributes = rest;
        }
    }
}
