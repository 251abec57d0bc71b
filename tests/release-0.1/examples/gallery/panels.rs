//! Each feature, off beside on.

use crate::scene::court::{BRASS, DAIS, GHOST, PEARL, SCREEN, URCHIN, VINE};
use crate::scene::land::{COURT, HENGE, TREE, ground, road_x};
use crate::scene::{Shot, VALLEY};
use drift_lit::shaders::{LitKey, Model, Shadows};
use drift_lit::{Sphere, SunShadows, VirtualShadowSettings};
use drift_types::glam::{Vec3, vec2, vec3};

pub struct Panel {
    pub title: &'static str,
    pub off: Shot,
    pub on: Shot,
}

/// Looks at `target` from `offset` away, with the shadow map drawn close about it.
fn close_up(target: Vec3, offset: Vec3) -> Shot {
    let still = Sphere { center: target, radius: 25.0 + offset.length() };
    Shot {
        eye: target + offset,
        target,
        shadows: SunShadows::Map { still, moving: None },
        ..Shot::default()
    }
}

pub fn panels() -> Vec<Panel> {
    let panel = |title, on: Shot, features: fn(LitKey) -> LitKey| Panel {
        title,
        off: Shot { features, ..on },
        on,
    };
    let night = |shot| Shot { night: true, ..shot };
    let exhibit = |place: Vec3| close_up(COURT + place + Vec3::Y, vec3(-2.2, 1.7, 3.6));
    let road = |z: f32| ground(vec2(road_x(z), z));
    let tree = ground(TREE) + Vec3::Y * 3.0;

    let verge = road(24.0) + vec3(4.0, 0.2, 0.0);
    let with_movers = |moving| Shot {
        shadows: SunShadows::Map { still: VALLEY, moving },
        ..close_up(verge, vec3(1.0, 4.6, 3.4))
    };
    let shade = road(52.3);
    let under_tree = |shadows| Shot { shadows, ..close_up(shade, vec3(0.3, 3.2, 1.8)) };
    // The scene is not culled, so it is quicker to draw a few large pages.
    let settings =
        VirtualShadowSettings { page_size: 512, slots_per_axis: 7, ..Default::default() };
    vec![
        Panel {
            title: "MOVING_SUN",
            off: with_movers(None),
            on: with_movers(Some(Sphere { center: verge, radius: 9.0 })),
        },
        panel("LAYERED", close_up(road(58.0), vec3(9.0, 7.0, 13.0)), |key| key.with_layered(false)),
        panel(
            "WORLD_UVS",
            close_up(ground(HENGE + vec2(-5.2, 1.9)) + Vec3::Y * 1.2, vec3(-2.4, 0.9, 2.8)),
            |key| key.with_world_uvs(false),
        ),
        panel("INSTANCED", close_up(road(0.0), vec3(-6.0, 8.0, 17.0)), |key| {
            key.with_instanced(false).with_animated(false)
        }),
        panel(
            "ANIMATED",
            close_up(road(20.0) + vec3(-2.2, 0.8, 0.0), vec3(-3.3, 0.3, 1.2)),
            |key| key.with_animated(false),
        ),
        panel("CUTOUT", close_up(tree, vec3(-6.0, 2.0, 8.0)), |key| key.with_cutout(false)),
        panel("SHADOWS", close_up(COURT, vec3(-5.0, 9.0, 15.0)), |key| {
            key.with_shadows(Shadows::Off)
        }),
        Panel {
            title: "SHADOWS = VIRTUAL",
            off: under_tree(SunShadows::Map { still: VALLEY, moving: None }),
            on: under_tree(SunShadows::Virtual { settings, still: VALLEY, moving: None }),
        },
        panel("TRANSMISSION", close_up(tree + Vec3::Y, vec3(8.0, -1.2, 2.5)), |key| {
            key.with_transmission(false)
        }),
        panel("DITHER_OPACITY", exhibit(GHOST), |key| key.with_dither_opacity(false)),
        panel(
            "MODEL = ANISOTROPIC",
            close_up(COURT + BRASS + Vec3::Y, vec3(-3.0, 1.6, 2.0)),
            |key| key.with_model(Model::Standard),
        ),
        panel("MODEL = LIGHTMAP", night(close_up(COURT + DAIS, vec3(0.8, 3.0, 3.0))), |key| {
            key.with_model(Model::Standard)
        }),
        panel("AMBIENT_SH", night(close_up(COURT + PEARL + Vec3::Y, vec3(0.0, 1.0, 4.2))), |key| {
            key.with_ambient_sh(false)
        }),
        panel(
            "AREA_LIGHTS",
            night(close_up(COURT + SCREEN + Vec3::Z * 3.0, vec3(2.0, 6.0, 9.0))),
            |key| key.with_area_lights(false),
        ),
        panel(
            "CLUSTERED",
            night(close_up(ground(vec2(-20.0, 36.0)), vec3(0.0, 13.0, 22.0))),
            |key| key.with_clustered(false),
        ),
        panel("LIGHT_VOLUME", night(close_up(road(-5.0), vec3(8.0, 9.0, 40.0))), |key| {
            key.with_light_volume(false)
        }),
        panel("SKINNED", close_up(COURT + VINE + Vec3::Y * 1.6, vec3(-1.5, 0.6, 5.3)), |key| {
            key.with_skinned(false)
        }),
        panel("MORPHED", exhibit(URCHIN), |key| key.with_morphed(false)),
    ]
}
