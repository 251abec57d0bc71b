//! Reads a file's tree of nodes, with their cameras, lights and skins.

use super::accessors::Wanted;
use super::file::{File, item, known};
use crate::check;
use crate::error::Error;
use crate::lights::local::LocalLight;
use crate::records::PointLight;
use crate::scene::{Light, Projection, Transform};
use drift_types::glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::json::camera::Type as CameraType;
use gltf::json::extensions::scene::khr_lights_punctual::Type as LightType;
use gltf::json::{self, Index};
use std::f32::consts::PI;

/// A light that states no range ends where it has faded to this.
const DIMMEST: f32 = 1e-4;

/// A node's place in the tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub index: usize,
    pub parent: Option<usize>,
    /// False for a node outside the scene, which is there for a joint.
    pub is_in_scene: bool,
}

impl File<'_> {
    /// The nodes of the default scene and the joints of every skin, each after its parent.
    pub fn tree(&self) -> Result<Vec<Branch>, Error> {
        let (root, nodes) = (&self.root, &self.root.nodes);
        let mut parents = vec![None; nodes.len()];
        for (at, node) in nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                let what = format_args!("nodes[{at}].children");
                item(what, nodes, child)?;
                if let Some(other) = parents[child.value()].replace(at) {
                    let cause =
                        format_args!("has {child}, which is a child of `nodes[{other}]` already");
                    return Err(check::invalid(what, cause));
                }
            }
        }
        // Each node has one parent at most, so a walk from the roots misses just those under a cycle.
        let mut order = Vec::from_iter((0..nodes.len()).filter(|&at| parents[at].is_none()));
        let (mut tops, mut done) = (vec![None; nodes.len()], 0);
        while let Some(&at) = order.get(done) {
            tops[at] = parents[at].map_or(Some(at), |parent| tops[parent]);
            order.extend(nodes[at].children.iter().flatten().map(Index::value));
            done += 1;
        }
        if let Some(missed) = tops.iter().position(Option::is_none) {
            let inside = std::iter::successors(Some(missed), |&at| parents[at]).nth(nodes.len());
            let what = format!("nodes[{}]", inside.unwrap_or(missed));
            return Err(check::invalid(what, "is its own ancestor, in a cycle of children"));
        }

        let scene = root.scene.or((!root.scenes.is_empty()).then(|| Index::new(0)));
        let mut is_in_scene = vec![scene.is_none(); nodes.len()];
        if let Some(scene) = scene {
            for &node in &item("scene", &root.scenes, scene)?.nodes {
                item(format_args!("scenes[{scene}].nodes"), nodes, node)?;
                is_in_scene[node.value()] = true;
            }
        }
        for &at in &order {
            is_in_scene[at] |= parents[at].is_some_and(|parent| is_in_scene[parent]);
        }
        let mut is_needed = is_in_scene.clone();
        for (at, skin) in root.skins.iter().enumerate() {
            for &joint in &skin.joints {
                item(format_args!("skins[{at}].joints"), nodes, joint)?;
                is_needed[joint.value()] = true;
            }
        }
        for &at in order.iter().rev() {
            parents[at].into_iter().for_each(|parent| is_needed[parent] |= is_needed[at]);
        }
        let needed = order.into_iter().filter(|&at| is_needed[at]);
        Ok(needed
            .map(|index| Branch { index, parent: parents[index], is_in_scene: is_in_scene[index] })
            .collect())
    }

    /// Each joint's node and inverse bind matrix.
    pub fn skin(
        &self,
        user: &str,
        index: Index<json::Skin>,
    ) -> Result<Vec<(usize, Affine3A)>, Error> {
        let skin = item(user, &self.root.skins, index)?;
        let (what, count) = (format!("skins[{index}].inverseBindMatrices"), skin.joints.len());
        let matrices = match skin.inverse_bind_matrices {
            Some(matrices) => self.floats::<16>(&what, matrices, Wanted::All)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
        };
        let cause =
            format_args!("has {} matrices, and the skin has {count} joints", matrices.len());
        check::that(matrices.len() >= count, &what, cause)?;
        check::finite(&what, matrices.as_flattened())?;
        let matrices =
            matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix)));
        Ok(skin.joints.iter().map(Index::value).zip(matrices).collect())
    }

    pub fn camera(&self, user: &str, index: Index<json::Camera>) -> Result<Projection, Error> {
        let camera = item(user, &self.root.cameras, index)?;
        let kind = known(format_args!("cameras[{index}].type"), &camera.type_)?;
        match (kind, &camera.perspective, &camera.orthographic) {
            (CameraType::Perspective, Some(lens), _) => {
                let far = lens.zfar.unwrap_or(f32::INFINITY);
                Ok(Projection::Perspective { fov: lens.yfov, near: lens.znear, far })
            }
            (CameraType::Orthographic, _, Some(lens)) => Ok(Projection::Orthographic {
                height: 2.0 * lens.ymag.abs(),
                near: lens.znear,
                far: lens.zfar,
            }),
            _ => Err(check::invalid(
                format_args!("cameras[{index}]"),
                "lacks the values of its `type`",
            )),
        }
    }

    /// The light of a node. Lux and candela become what a white, matt surface reflects.
    pub fn light(&self, user: &str, node: &json::Node) -> Result<Option<Light>, Error> {
        let Some(own) = node.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref())
        else {
            return Ok(None);
        };
        let lights = self.root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
        let light = item(user, lights.map_or(&[][..], |all| &all.lights), own.light)?;
        let (what, color) =
            (format!("lights[{}]", own.light), Vec3::from(light.color) * light.intensity / PI);
        let range = light.range.filter(|&range| range > 0.0);
        let range = range.unwrap_or((color.max_element() / DIMMEST).sqrt().max(1.0));
        let point = PointLight { range, color, ..PointLight::default() };
        Ok(Some(match (known(format_args!("{what}.type"), &light.type_)?, &light.spot) {
            (LightType::Directional, _) => Light::Sun(color),
            (LightType::Point, _) => Light::Local(LocalLight::point(point)),
            (LightType::Spot, Some(spot)) => Light::Local(LocalLight::spot(
                point,
                Vec3::NEG_Z,
                spot.inner_cone_angle,
                spot.outer_cone_angle,
            )),
            (LightType::Spot, None) => {
                return Err(check::invalid(what, "is a spot, and has no `spot`"));
            }
        }))
    }
}

pub(super) fn transform(node: &json::Node) -> Transform {
    let Some(matrix) = node.matrix.as_ref().map(Mat4::from_cols_array) else {
        let rotation = Vec4::from(node.rotation.unwrap_or_default().0);
        return Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: Quat::from_vec4(rotation.normalize_or(rotation)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate());
    // An axis that is scaled to nothing has no direction, and takes one from the others.
    let first = x.try_normalize().or(y.cross(z).try_normalize());
    let first = first.unwrap_or_else(|| (y + z).normalize_or(Vec3::Y).any_orthonormal_vector());
    let second = y.reject_from_normalized(first).try_normalize().or(z.cross(first).try_normalize());
    let second = second.unwrap_or_else(|| first.any_orthonormal_vector());
    let axes = Mat3::from_cols(first, second, first.cross(second));
    Transform {
        translation: matrix.w_axis.truncate(),
        rotation: Quat::from_mat3(&axes).normalize(),
        scale: Vec3::new(x.dot(axes.x_axis), y.dot(axes.y_axis), z.dot(axes.z_axis)),
    }
}
