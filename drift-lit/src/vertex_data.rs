//! What vertices have beyond the sixteen locations of the vertex buffers.

use crate::check;
use crate::error::Error;
use crate::records::{SkinVertex, VertexPart};
use drift_types::glam::{Vec2, Vec4};

/// More of a mesh, for [`Mesh::with_data`](crate::Mesh::with_data). Each list is empty, or has an
/// entry for each vertex. Only the `pbr` shaders read it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct VertexData<'a> {
    /// Linear colours, which multiply the albedo and the alpha.
    pub colors: &'a [Vec4],
    /// The UVs of [`UvSet::Second`](crate::UvSet::Second).
    pub second_uvs: &'a [Vec2],
    /// Joints five to eight, for a mesh that has a `skin`.
    pub more_skin: &'a [SkinVertex],
}

impl<'a> VertexData<'a> {
    setters!(with_colors => colors: &'a [Vec4], with_second_uvs => second_uvs: &'a [Vec2]);
    setters!(with_more_skin => more_skin: &'a [SkinVertex]);

    fn lists(&self) -> [(&str, usize, VertexPart); 3] {
        [
            ("colors", self.colors.len(), VertexPart::Color),
            ("second_uvs", self.second_uvs.len(), VertexPart::SecondUv),
            ("more_skin", self.more_skin.len(), VertexPart::Joints),
        ]
    }

    /// The bits of the lists that it has.
    pub(crate) fn parts(&self) -> u32 {
        self.lists().iter().filter(|(_, len, _)| *len > 0).map(|&(.., part)| part as u32).sum()
    }

    pub(crate) fn check(&self, vertex_count: usize) -> Result<(), Error> {
        for (field, len, _) in self.lists().into_iter().filter(|&(_, len, _)| len > 0) {
            check::len(format_args!("data.{field}"), len, vertex_count, "one for each vertex")?;
        }
        for (at, color) in self.colors.iter().enumerate() {
            check::not_negative(format_args!("data.colors[{at}]"), color.to_array())?;
        }
        for (at, uv) in self.second_uvs.iter().enumerate() {
            check::finite(format_args!("data.second_uvs[{at}]"), uv.to_array())?;
        }
        for (at, vertex) in self.more_skin.iter().enumerate() {
            let what = format_args!("data.more_skin[{at}].weights");
            check::not_negative(what, vertex.weights.to_array())?;
        }
        Ok(())
    }

    /// Appends it to the texels of the morph targets, as `drift_lit::pbr::vertex_data` reads it.
    pub(crate) fn append_to(&self, texels: &mut Vec<Vec4>, vertex_count: usize) {
        if self.parts() == 0 {
            return;
        }
        texels.push(Vec4::ZERO);
        texels[0].w = self.parts() as f32;
        for at in 0..vertex_count {
            texels.extend(self.colors.get(at));
            texels.extend(self.second_uvs.get(at).map(|uv| uv.extend(0.0).extend(0.0)));
            if let Some(SkinVertex { joints, weights }) = self.more_skin.get(at) {
                texels.extend([Vec4::from(joints.map(f32::from)), *weights]);
            }
        }
    }
}
