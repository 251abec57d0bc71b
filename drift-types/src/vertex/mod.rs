//! Records in vertex buffers.

#[allow(missing_docs, reason = "only the derive can reach these, through a hidden module")]
pub(crate) mod build;
mod format;
mod types;

pub use format::VertexFormat;
pub use types::{Bgra8, Rgb10a2, Snorm, Unorm};

use crate::layout::{Item, Type};
use std::fmt;

/// A record in a vertex buffer, one for each vertex or for each instance. Derive it with
/// [`Vertex`](macro@crate::Vertex).
pub trait Vertex: Sized {
    /// The attributes, the stride and the step mode.
    const LAYOUT: VertexLayout;

    /// Bytes from one record to the next.
    const STRIDE: usize = Self::LAYOUT.stride;

    /// The location after its last, where the attributes of another buffer can start.
    const NEXT_LOCATION: u32 = Self::LAYOUT.next_location();

    /// Fills `out`, with padding zeroed.
    ///
    /// # Panics
    /// It may, unless `out` is exactly [`STRIDE`](Self::STRIDE) long.
    fn encode_vertex(&self, out: &mut [u8]);

    /// The contents of a vertex buffer that holds `records`.
    fn vertex_bytes(records: &[Self]) -> Vec<u8> {
        let mut bytes = vec![0; records.len() * Self::STRIDE];
        for (record, out) in records.iter().zip(bytes.chunks_exact_mut(Self::STRIDE)) {
            record.encode_vertex(out);
        }
        bytes
    }
}

/// A type that can be a field of a [`Vertex`] record.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no vertex format",
    label = "this cannot be a vertex attribute",
    note = "use a scalar, a glam type or an array of 2 to 4 scalars (2 or 4 if they have 8 or 16 \
            bits), or keep a field on the host with `#[vertex(skip)]`"
)]
pub trait VertexType {
    /// The format of the attribute, or of each column.
    const FORMAT: VertexFormat;

    /// How many locations it takes: 1, or the columns of a matrix.
    const COLUMNS: u32 = 1;

    /// Whether a value starts, in memory, with what [`encode_attribute`](Self::encode_attribute)
    /// writes. Only such types can be fields of a record that is `Pod`.
    const VERBATIM_ATTRIBUTE: bool = false;

    /// The enum or flags whose constants come with it into WGSL.
    #[doc(hidden)]
    const __CONSTANTS: Option<&'static Type> = None;

    /// Fills `out` with the columns, one straight after another.
    ///
    /// # Panics
    /// It may, unless `out` is exactly as long as they are.
    fn encode_attribute(&self, out: &mut [u8]);
}

/// The layout of one vertex buffer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VertexLayout {
    /// The name and origin of its WGSL input struct.
    pub item: Item,
    /// Bytes from one record to the next; a multiple of 4.
    pub stride: usize,
    /// Whether it holds a record for each vertex or for each instance.
    pub step_mode: StepMode,
    /// One for each location, in the order of the fields.
    pub attributes: &'static [Attribute],
}

impl VertexLayout {
    const fn next_location(&self) -> u32 {
        let (mut attributes, mut next) = (self.attributes, 0);
        while let [attribute, rest @ ..] = attributes {
            if attribute.location >= next {
                next = attribute.location + 1;
            }
            attributes = rest;
        }
        next
    }
}

/// What advances a vertex buffer to its next record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepMode {
    /// Each vertex.
    Vertex,
    /// Each instance.
    Instance,
}

/// One location of a vertex buffer. It displays as its member's name in WGSL: `normal`, or
/// `model_2` for a column.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attribute {
    /// The name of its field in WGSL.
    pub name: &'static str,
    /// Which column it is, if the field takes several locations.
    pub column: Option<u32>,
    /// The field's doc comment.
    pub docs: &'static str,
    /// The number in `@location`.
    pub location: u32,
    /// How it is stored.
    pub format: VertexFormat,
    /// Bytes from the start of the record.
    pub offset: usize,
    #[doc(hidden)]
    pub constants: Option<&'static Type>,
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.column.map_or(Ok(()), |column| write!(f, "_{column}"))
    }
}
