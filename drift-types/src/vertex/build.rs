//! Lays out and checks a vertex record during constant evaluation, for the derive.

use crate::layout::message::{Message, fault};
use crate::layout::vertex::{Attribute, StepMode, VertexLayout};
use crate::layout::vertex_format::VertexFormat;
use crate::layout::{Item, Type};

/// A field, which may take several locations.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Its first column.
    first: Attribute,
    columns: u32,
    column_stride: usize,
    /// What `#[vertex(location)]` asks for.
    wanted_location: Option<u32>,
    /// Whether the offset is the one that it has in a storage buffer.
    placed: bool,
}

impl Slot {
    pub const fn new(
        name: &'static str,
        docs: &'static str,
        format: VertexFormat,
        columns: u32,
        constants: Option<&'static Type>,
        location: Option<u32>,
        normalized: bool,
    ) -> Self {
        let format = match format.normalized() {
            Some(format) if normalized => format,
            _ => format,
        };
        Self {
            first: Attribute {
                name,
                column: None,
                docs,
                location: 0,
                format,
                offset: 0,
                constants,
            },
            columns,
            column_stride: format.size(),
            wanted_location: location,
            placed: false,
        }
    }

    /// Puts it where the storage layout of `record` has the field.
    pub const fn in_storage(mut self, record: &Type, rust_name: &str) -> Self {
        if let Some(field) = record.field(rust_name) {
            self.first.offset = field.offset;
            self.placed = true;
            if self.columns > 1 {
                self.column_stride = field.ty.size() / self.columns as usize;
            }
        }
        self
    }

    pub const fn offset(&self) -> usize {
        self.first.offset
    }

    pub const fn end(&self) -> usize {
        self.first.offset + self.column_stride * self.columns as usize
    }
}

/// Gives each field its offset and its first location.
pub const fn place<const N: usize>(mut slots: [Slot; N], mut location: u32) -> [Slot; N] {
    let (mut index, mut end) = (0, 0usize);
    while index < N {
        let slot = &mut slots[index];
        if !slot.placed {
            slot.first.offset = end.next_multiple_of(slot.first.format.align());
        }
        if let Some(wanted) = slot.wanted_location {
            location = wanted;
        }
        slot.first.location = location;
        location += slot.columns;
        end = slot.end();
        index += 1;
    }
    slots
}

pub const fn count_attributes(mut slots: &[Slot]) -> usize {
    let mut count = 0;
    while let [slot, rest @ ..] = slots {
        count += slot.columns as usize;
        slots = rest;
    }
    count
}

/// One attribute for each column. `N` is what [`count_attributes`] gives.
pub const fn attributes<const N: usize>(mut slots: &[Slot]) -> [Attribute; N] {
    let mut attributes = [slots[0].first; N];
    let mut index = 0;
    while let [slot, rest @ ..] = slots {
        let mut column = 0;
        while column < slot.columns {
            attributes[index] = Attribute {
                column: if slot.columns > 1 { Some(column) } else { None },
                location: slot.first.location + column,
                offset: slot.first.offset + slot.column_stride * column as usize,
                ..slot.first
            };
            column += 1;
            index += 1;
        }
        slots = rest;
    }
    attributes
}

pub const fn packed_stride(slots: &[Slot]) -> usize {
    slots[slots.len() - 1].end().next_multiple_of(4)
}

pub const fn layout(
    item: Item,
    stride: usize,
    instance: bool,
    attributes: &'static [Attribute],
) -> VertexLayout {
    let step_mode = if instance { StepMode::Instance } else { StepMode::Vertex };
    VertexLayout { item, stride, step_mode, attributes }
}

/// Checks a field's offset, and its locations against those of the fields before it.
pub const fn check_slot(slots: &[Slot], index: usize) -> Option<Message> {
    let Slot { first, columns, .. } = slots[index];
    if columns == 0 {
        return fault!("an attribute cannot be an empty array");
    }
    if !first.offset.is_multiple_of(first.format.align()) {
        return fault!(
            "this attribute cannot start at byte " [Number first.offset]
            ". Add `#[gpu(align = 4)]` to it"
        );
    }
    let mut earlier = slots.split_at(index).0;
    while let [other, rest @ ..] = earlier {
        let start = other.first.location;
        if start < first.location + columns && first.location < start + other.columns {
            let shared = if start > first.location { start } else { first.location };
            return fault!("location " [Number shared as usize] " is taken by `" [Text other.first.name] "`");
        }
        earlier = rest;
    }
    None
}

pub const fn check_normalized(format: VertexFormat) -> Option<Message> {
    if format.normalized().is_some() {
        return None;
    }
    fault!("only integers of 8 or 16 bits can be normalized, and this is `" [Text format.name()] "`")
}

/// Checks that a storage layout can be that of a vertex buffer.
pub const fn check_storage(record: &Type) -> Option<Message> {
    if record.is_runtime_sized() {
        return fault!("a vertex record cannot end in a runtime-sized array");
    }
    let stride = record.size();
    if stride.is_multiple_of(4) {
        return None;
    }
    fault!("a vertex stride is a multiple of 4, not " [Number stride] ". Add `#[gpu(align = 4)]`")
}
