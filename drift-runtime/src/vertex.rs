//! Vertex buffer layouts, and matching them to a variant's inputs.

use drift_types::reflect::{Location, Scalar};
use drift_types::vertex::StepMode;
use drift_types::{Vertex, VertexFormat};

/// The layout of a vertex buffer, owned.
///
/// [`RenderState::with_vertex_buffer`](crate::RenderState::with_vertex_buffer) makes these for you.
/// Make one yourself to use a record in a pipeline of your own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexBuffer {
    stride: wgpu::BufferAddress,
    step_mode: wgpu::VertexStepMode,
    attributes: Vec<wgpu::VertexAttribute>,
}

impl VertexBuffer {
    /// The layout of a buffer of `V` records.
    pub fn of<V: Vertex>() -> Self {
        let attributes = V::LAYOUT.attributes.iter().filter_map(|attribute| {
            Some(wgpu::VertexAttribute {
                format: format(attribute.format)?,
                offset: attribute.offset as u64,
                shader_location: attribute.location,
            })
        });
        Self {
            stride: V::STRIDE as u64,
            step_mode: match V::LAYOUT.step_mode {
                StepMode::Vertex => wgpu::VertexStepMode::Vertex,
                StepMode::Instance => wgpu::VertexStepMode::Instance,
            },
            attributes: attributes.collect(),
        }
    }

    #[cfg(feature = "hot-reload")]
    pub(crate) fn supplies(&self, location: u32) -> bool {
        self.attributes.iter().any(|attribute| attribute.shader_location == location)
    }

    /// The same in wgpu's words.
    pub fn layout(&self) -> wgpu::VertexBufferLayout<'_> {
        let Self { stride, step_mode, ref attributes } = *self;
        wgpu::VertexBufferLayout { array_stride: stride, step_mode, attributes }
    }
}

impl From<wgpu::VertexBufferLayout<'_>> for VertexBuffer {
    fn from(layout: wgpu::VertexBufferLayout<'_>) -> Self {
        let wgpu::VertexBufferLayout { array_stride, step_mode, attributes } = layout;
        Self { stride: array_stride, step_mode, attributes: attributes.to_vec() }
    }
}

/// `buffers` with only the attributes that `inputs` read, and `None` for a buffer with none left.
pub(crate) fn select(
    buffers: &[VertexBuffer],
    inputs: &[Location],
) -> Result<Vec<Option<VertexBuffer>>, String> {
    let faults = Vec::from_iter(inputs.iter().filter_map(|input| fault(buffers, input)));
    if !faults.is_empty() {
        return Err(faults.join("; "));
    }
    let prune = |buffer: &VertexBuffer| {
        let mut buffer = buffer.clone();
        buffer
            .attributes
            .retain(|a| inputs.iter().any(|input| input.location == a.shader_location));
        (!buffer.attributes.is_empty()).then_some(buffer)
    };
    let mut slots = Vec::from_iter(buffers.iter().map(prune));
    while slots.pop_if(|slot| slot.is_none()).is_some() {}
    Ok(slots)
}

fn fault(buffers: &[VertexBuffer], input: &Location) -> Option<String> {
    let mut supplies = buffers.iter().enumerate().flat_map(|(slot, buffer)| {
        let here = buffer.attributes.iter().filter(|a| a.shader_location == input.location);
        here.map(move |attribute| (slot, attribute.format))
    });
    let name = format!("the attribute `{}` at @location({})", input.name, input.location);
    match (supplies.next(), supplies.next()) {
        (None, _) => Some(format!("no vertex buffer supplies {name}")),
        (Some((first, _)), Some((second, _))) => {
            Some(format!("vertex buffers {first} and {second} both supply {name}"))
        }
        (Some((slot, format)), None) => (!feeds(format, input.scalar)).then(|| {
            format!("{name} is of {}, but vertex buffer {slot} has {format:?}", input.scalar)
        }),
    }
}

/// Whether a shader may read `given` as `scalar`. wgpu judges the formats that drift has no name for.
fn feeds(given: wgpu::VertexFormat, scalar: Scalar) -> bool {
    let known = VertexFormat::ALL.iter().find(|&&known| format(known) == Some(given));
    known.is_none_or(|known| match scalar {
        Scalar::U32 | Scalar::U16 | Scalar::U64 => known.scalar() == Scalar::U32,
        Scalar::I32 | Scalar::I16 | Scalar::I64 => known.scalar() == Scalar::I32,
        _ => known.scalar() == Scalar::F32,
    })
}

fn format(format: VertexFormat) -> Option<wgpu::VertexFormat> {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match format {
                $(VertexFormat::$name => Some(wgpu::VertexFormat::$name),)*
                _ => None,
            }
        };
    }
    same_name! {
        Uint8 Uint8x2 Uint8x4 Sint8 Sint8x2 Sint8x4 Unorm8 Unorm8x2 Unorm8x4 Snorm8 Snorm8x2
        Snorm8x4 Uint16 Uint16x2 Uint16x4 Sint16 Sint16x2 Sint16x4 Unorm16 Unorm16x2 Unorm16x4
        Snorm16 Snorm16x2 Snorm16x4 Float16 Float16x2 Float16x4 Float32 Float32x2 Float32x3
        Float32x4 Uint32 Uint32x2 Uint32x3 Uint32x4 Sint32 Sint32x2 Sint32x3 Sint32x4
        Unorm10_10_10_2 Unorm8x4Bgra
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_is_one_of_wgpu_of_the_same_size() {
        for &ours in VertexFormat::ALL {
            assert_eq!(
                format(ours).map(|theirs| theirs.size()),
                Some(ours.size() as u64),
                "{ours:?}"
            );
        }
    }
}
