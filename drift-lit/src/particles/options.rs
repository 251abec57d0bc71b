//! How particles look.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::material_options::AlphaMode;
use crate::records::ParticleLook;
use crate::shaders::LitParticlesGroup;
use drift_runtime::wgpu;
use drift_types::glam::{UVec2, Vec2};
use std::ops::Range;

/// The most columns or rows of a flipbook. An `f32` still counts its cells exactly.
const WIDEST_FLIPBOOK: u32 = 4096;

/// How [`Particles`](crate::Particles) look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleOptions<'a> {
    /// Colour and alpha, as from [`Context::create_map`]. With none, a particle is a soft disc.
    pub map: Option<&'a wgpu::Texture>,
    /// The columns and the rows of cells in the map, which a particle shows in turn over its life,
    /// row by row from the top left. The default is one cell.
    pub flipbook: [u32; 2],
    /// `Blend`, which is the default, or `Add`.
    pub alpha_mode: AlphaMode,
    /// Whether their colour is their light. By default it is an albedo, which the view's lights shade.
    pub unlit: bool,
    /// The share of its life over which a particle appears. The default is 0.
    pub fade_in: f32,
    /// The share of its life over which it vanishes. The default is 1.
    pub fade_out: f32,
    /// The metres of depth over which it appears as it leaves the eye. The default is 0.1 to 0.5.
    pub near_fade: Option<Range<f32>>,
    /// The metres in front of the scene over which it vanishes. The default is 0, a hard edge.
    pub softness: f32,
}

impl Default for ParticleOptions<'_> {
    fn default() -> Self {
        Self {
            map: None,
            flipbook: [1; 2],
            alpha_mode: AlphaMode::Blend,
            unlit: false,
            fade_in: 0.0,
            fade_out: 1.0,
            near_fade: Some(0.1..0.5),
            softness: 0.0,
        }
    }
}

impl<'a> ParticleOptions<'a> {
    setters!(with_map => map: Option<&'a wgpu::Texture>);
    setters!(with_flipbook => flipbook: [u32; 2], with_softness => softness: f32);
    setters!(with_alpha_mode => alpha_mode: AlphaMode, with_unlit => unlit: bool);
    setters!(with_fade_in => fade_in: f32, with_fade_out => fade_out: f32);
    setters!(with_near_fade => near_fade: Option<Range<f32>>);

    fn record(&self) -> Result<ParticleLook, Error> {
        for (at, &cells) in self.flipbook.iter().enumerate() {
            check::within(format_args!("options.flipbook[{at}]"), cells, 1..=WIDEST_FLIPBOOK)?;
        }
        let has_cells = self.map.is_some() || self.flipbook == [1; 2];
        check::that(has_cells, "options.flipbook", "needs an `options.map` to hold its cells")?;
        let mode = self.alpha_mode;
        let cause = format_args!("is `{mode:?}`, and must be `Blend` or `Add`");
        check::that(
            matches!(mode, AlphaMode::Blend | AlphaMode::Add),
            "options.alpha_mode",
            cause,
        )?;
        check::fraction("options.fade_in", self.fade_in)?;
        check::fraction("options.fade_out", self.fade_out)?;
        self.near_fade.iter().try_for_each(|fade| check::distances("options.near_fade", fade))?;
        check::not_negative("options.softness", [self.softness])?;
        let near_fade = self.near_fade.clone().unwrap_or_default();
        Ok(ParticleLook {
            flipbook: UVec2::from(self.flipbook).as_vec2(),
            age_fade: Vec2::new(self.fade_in, self.fade_out),
            near_fade: Vec2::new(near_fade.start, near_fade.end),
            softness: self.softness,
            is_added: mode == AlphaMode::Add,
            is_disc: self.map.is_none(),
            ..ParticleLook::default()
        })
    }
}

/// Options that have been checked and uploaded.
#[derive(Debug)]
pub(super) struct Look {
    pub record: ParticleLook,
    pub is_unlit: bool,
    pub group: wgpu::BindGroup,
}

impl Look {
    pub fn new(context: &Context, options: &ParticleOptions<'_>) -> Result<Self, Error> {
        let record = options.record()?;
        let uniform = context.gpu.uniform("particles", &record)?;
        let white = &context.neutral.white_map;
        let group = context.compiler().bind_group(&LitParticlesGroup {
            look: uniform.as_entire_buffer_binding(),
            particle_map: &context.map_view("options.map", options.map, 1, white)?,
            particle_sampler: &context.neutral.clamp_sampler,
        })?;
        Ok(Self { record, is_unlit: options.unlit, group })
    }
}
