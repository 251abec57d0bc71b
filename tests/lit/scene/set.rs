//! A scene with a renderer, and things to put in it.

use crate::stage::*;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Quat, Vec3};

/// A half float holds 11 bits.
pub const CLOSE: f32 = 2e-3;

pub struct Set {
    pub stage: &'static Stage,
    pub scene: Scene,
    pub renderer: Renderer,
    pub cube: Shape,
}

impl Set {
    pub fn new() -> Self {
        Self::on(stage())
    }

    pub fn on(stage: &'static Stage) -> Self {
        let context = &stage.context;
        let renderer =
            Renderer::with_formats(context, [SIZE; 2], stage.format, TargetFormats::HDR, 256);
        let (scene, cube) = (Scene::new(context), Shape::cube(context).unwrap());
        Self { stage, scene, renderer: renderer.unwrap(), cube }
    }

    pub fn material(&self, color: Vec3, options: MaterialOptions<'_>) -> Material {
        let layers = &[Layer { color, ..Layer::DEFAULT }];
        Material::with_options(
            &self.stage.context,
            &MaterialDescriptor { layers, ..matt() },
            &options,
        )
        .unwrap()
    }

    pub fn unlit(&self, color: Vec3) -> Material {
        self.material(color, MaterialOptions::default().with_unlit(true))
    }

    /// Unlit, and half clear.
    pub fn tinted_glass(&self, color: Vec3) -> Material {
        let options = MaterialOptions::default().with_unlit(true).with_alpha(0.5);
        self.material(color, options.with_alpha_mode(AlphaMode::Blend))
    }

    pub fn white(&self) -> Material {
        self.material(Vec3::ONE, MaterialOptions::default())
    }

    pub fn add_cube(&mut self, at: impl Into<Transform>, material: &Material) -> Node {
        let node = self.scene.add_mesh(None, &self.cube, material).unwrap();
        self.scene.set_transform(node, at).map(|()| node).unwrap()
    }

    /// A level square that fills the picture from above.
    pub fn add_sheet(&mut self, height: f32, material: &Material) -> Node {
        let node = self
            .scene
            .add_mesh(None, &Shape::quad(&self.stage.context).unwrap(), material)
            .unwrap();
        let level = Transform::at(Vec3::Y * height)
            .with_rotation(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
        self.scene
            .set_transform(node, level.with_scale(Vec3::splat(4.0 * HALF)))
            .map(|()| node)
            .unwrap()
    }

    /// A mesh of one or two quads.
    pub fn add_quads(&mut self, vertices: &[MeshVertex], material: &Material) -> Node {
        let shape = Shape::new(&self.stage.context, &quads(vertices)).unwrap();
        self.scene.add_mesh(None, &shape, material).unwrap()
    }

    pub fn made_of(&self, substance: Substance<'_>, material: MaterialDescriptor<'_>) -> Material {
        // With no reflection of the sky, an overcast frame shows the diffuse light alone.
        let options = MaterialOptions::default().with_reflectivity(Reflectivity::new(0.0, 1.0));
        let options = options.with_substance(substance);
        Material::with_options(&self.stage.context, &material, &options).unwrap()
    }

    pub fn add_instance(&mut self, crowd: Node, at: impl Into<Transform>) -> Node {
        let node = self.scene.add_instance(crowd, crowd).unwrap();
        self.scene.set_transform(node, at).map(|()| node).unwrap()
    }

    pub fn change(&mut self, node: Node, change: impl FnOnce(MeshOptions) -> MeshOptions) {
        self.scene.set_options(node, change(self.scene.options(node).unwrap())).unwrap();
    }

    pub fn draw<'a>(&mut self, shot: impl Into<Shot<'a>>) -> (Picture, Drawn) {
        let (shot, output) = (shot.into(), self.stage.target(self.stage.format));
        let drawn = self.renderer.draw(&mut self.scene, &shot, &output).unwrap();
        assert_eq!(drawn.skipped, 0, "{:?}", self.stage.context.compiler().take_failures());
        let encoder = self.stage.gpu.device.create_command_encoder(&Default::default());
        (
            Picture {
                pixels: self.stage.read(encoder, output.texture()),
                camera: shot.frame.camera,
            },
            drawn,
        )
    }

    /// The colour that is seen from above at a place on the floor.
    pub fn seen<'a>(&mut self, shot: impl Into<Shot<'a>>, x: f32, z: f32) -> Vec3 {
        self.draw(shot).0.near(x, z)
    }
}

#[track_caller]
pub fn assert_near(seen: Vec3, expected: Vec3) {
    assert!(
        seen.abs_diff_eq(expected, CLOSE * expected.max_element().max(1.0)),
        "{seen} is not {expected}"
    );
}

#[track_caller]
pub fn assert_refuses<T: std::fmt::Debug>(outcome: Result<T, Error>, parts: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in: {message}");
}

/// Two level squares 1 m apart. The upper follows joint 1, and a morph target moves both 1 m along z.
pub fn bendy(context: &Context) -> Shape {
    let vertices = [tile(Vec3::Y * 0.5, 0.5), tile(Vec3::Y * -0.5, 0.5)].concat();
    let follow =
        |joint| SkinVertex { joints: [joint, 0, 0, 0], weights: drift_types::glam::Vec4::X };
    let slide = [MorphVertex { position: Vec3::Z, normal: Vec3::ZERO }; 8];
    let skin = &[1, 1, 1, 1, 0, 0, 0, 0].map(follow);
    Shape::new(context, &MeshDescriptor { skin, morph_targets: &[&slide], ..quads(&vertices) })
        .unwrap()
}
