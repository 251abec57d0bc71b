//! When and in what order a mesh is drawn.

use super::bounds::Bounds;
use crate::check;
use crate::error::Error;
use crate::records::ShadowLayer;

/// How a scene treats a mesh, a crowd, a sprite or a record mesh. None of it is inherited, and the
/// instances of a crowd have the crowd's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// A view draws it if their masks share a bit. The default is 1.
    pub layers: u32,
    /// Among the opaque, and again among the blended, the lower is drawn first. The default is 0.
    pub order: i32,
    /// The layer of the sun's map that it casts into, if it casts shadows. The default is none. A
    /// `Still` caster may change, but then that whole layer is drawn again.
    pub shadow: Option<ShadowLayer>,
    /// Whether a view that cannot see its box leaves it out. The default is true.
    pub culling: bool,
    /// The metres, 0 or more, by which its box in the world is grown for culling.
    pub margin: f32,
    /// A box in its node's space, even under a skin, that takes the place of the one that the scene works out.
    pub bounds: Option<Bounds>,
    /// Whether each view of a crowd that is not blended draws only the instances that it can see.
    pub instance_culling: bool,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self {
            layers: 1,
            order: 0,
            shadow: None,
            culling: true,
            margin: 0.0,
            bounds: None,
            instance_culling: false,
        }
    }
}

impl MeshOptions {
    setters!(with_layers => layers: u32, with_order => order: i32, with_margin => margin: f32);
    setters!(with_culling => culling: bool, with_instance_culling => instance_culling: bool);
    setters!(with_shadow => shadow: Option<ShadowLayer>);
    setters!(with_bounds => bounds: Option<Bounds>);

    pub(super) fn check(&self) -> Result<(), Error> {
        check::not_negative("options.margin", [self.margin])?;
        let Some(bounds @ Bounds { min, max }) = self.bounds else { return Ok(()) };
        check::finite("options.bounds", [min.to_array(), max.to_array()].as_flattened())?;
        let cause = format_args!("goes from {min} to {max}, which is empty");
        check::that(!bounds.is_empty(), "options.bounds", cause)
    }
}
