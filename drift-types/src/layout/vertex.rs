//! The layout of a vertex buffer.

use super::types::{Item, Type};
use super::vertex_format::VertexFormat;
use std::fmt;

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
    pub(crate) const fn next_location(&self) -> u32 {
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
