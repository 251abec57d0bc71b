//! Draws whole frames with a painter: shadows, opaque, sky, blended and the resolve.

use crate::stage::*;
use drift_lit::shaders::Shadows;
use drift_lit::*;
use drift_types::glam::{Vec3, Vec4};

/// A half float holds 11 bits.
pub const CLOSE: f32 = 2e-3;

/// How a frame is drawn.
#[derive(Clone)]
pub struct Shot<'a> {
    pub frame: Frame<'a>,
    pub lighting: Lighting<'a>,
    pub formats: TargetFormats,
    pub bloom: Option<Bloom>,
}

pub fn shot(frame: Frame<'_>) -> Shot<'_> {
    Shot { frame, lighting: Lighting::default(), formats: TargetFormats::HDR, bloom: None }
}

impl<'a> Shot<'a> {
    pub fn lit_by(self, lighting: Lighting<'a>) -> Self {
        Self { lighting, ..self }
    }

    pub fn of(&self, objects: &[&Object]) -> Picture {
        self.on(stage(), &mut stage().view(), objects)
    }

    /// Every object casts a shadow.
    pub fn on(&self, stage: &Stage, view: &mut View, objects: &[&Object]) -> Picture {
        self.with(stage, view, objects, |pass, painter, view| {
            let draw = |pass: &mut wgpu::RenderPass<'_>, is_blended| {
                for object in objects.iter().filter(|object| object.is_blended() == is_blended) {
                    let is_drawn = painter.draw(pass, view, object).unwrap();
                    assert!(is_drawn, "{:?}", stage.context.compiler().take_failures());
                }
            };
            draw(pass, false);
            assert!(painter.draw_sky(pass).unwrap());
            draw(pass, true);
        })
    }

    pub fn with(
        &self,
        stage: &Stage,
        view: &mut View,
        casters: &[&Object],
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &Painter, &View),
    ) -> Picture {
        let mut target =
            HdrTarget::new(&stage.context, [SIZE; 2], self.formats, stage.format).unwrap();
        let painter = Painter::new(&stage.context, self.formats);
        let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
        view.update_with(&mut encoder, &self.frame.linear(), &self.lighting).unwrap();
        let cast = |pass: &mut wgpu::RenderPass<'_>| {
            casters.iter().for_each(|object| assert!(painter.draw_shadow(pass, object).unwrap()));
            Ok(true)
        };
        if view.key().shadows() != Shadows::Off {
            cast(&mut view.shadow_pass(&mut encoder, ShadowLayer::Moving)).unwrap();
        }
        view.draw_shadow_tiles(&mut encoder, |pass, _| cast(pass)).unwrap();

        let mut pass = target.clear_pass(&mut encoder, wgpu::Color::BLACK);
        view.bind_pbr(&mut pass);
        draw(&mut pass, &painter, view);
        drop(pass);
        let output = stage.target(stage.format);
        let resolve = Resolve::of(&self.frame).with_bloom(self.bloom);
        target.resolve(&mut encoder, &output, &resolve).unwrap();
        Picture { pixels: stage.read(encoder, output.texture()), camera: self.frame.camera }
    }
}

pub fn layer(color: Vec3, roughness: f32, metallic: f32) -> [Layer; 1] {
    [Layer { color, roughness, metallic, ..Layer::DEFAULT }]
}

pub fn unlit() -> MaterialOptions<'static> {
    MaterialOptions::default().with_unlit(true)
}

impl Stage {
    pub fn pbr_object(
        &self,
        vertices: &[MeshVertex],
        material: MaterialDescriptor<'_>,
        options: MaterialOptions<'_>,
    ) -> Object {
        let material = Material::with_options(&self.context, &material, &options).unwrap();
        Object::new(&self.context, &self.mesh(vertices), &material).unwrap()
    }

    /// An unlit floor of one colour, `height` metres up.
    pub fn sheet(&self, height: f32, color: Vec3, options: MaterialOptions<'_>) -> Object {
        let material = MaterialDescriptor { layers: &layer(color, 1.0, 0.0), ..matt() };
        self.pbr_object(&tile(Vec3::Y * height, HALF), material, options.with_unlit(true))
    }
}

impl Picture {
    #[track_caller]
    pub fn assert_flat(&self, color: Vec3) {
        self.assert_floor(CLOSE, |_| color);
    }

    /// The pixel that sees the floor nearest to a point.
    pub fn near(&self, x: f32, z: f32) -> Vec3 {
        let metres = |point: &Vec3| point.distance(Vec3::new(x, 0.0, z));
        let pixels = self.on_plane(Vec3::Y);
        pixels.min_by(|(a, _), (b, _)| metres(a).total_cmp(&metres(b))).unwrap().1
    }

    pub fn count(&self, is_counted: impl Fn(Vec4) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| is_counted(pixel)).count()
    }
}
