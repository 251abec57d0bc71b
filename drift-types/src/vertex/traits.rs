//! The traits of vertex records and of their fields.

use crate::layout::types::Type;
use crate::layout::vertex::VertexLayout;
use crate::layout::vertex_format::VertexFormat;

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
