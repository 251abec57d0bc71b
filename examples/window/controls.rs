//! The keyboard, and the flight.

use crate::exhibits::{EXHIBITS, Make};
use crate::scene::land::{ground, road_x};
use crate::scene::{Shot, VALLEY};
use drift_lit::shaders::{LitKey, Shadows};
use drift_lit::{Sphere, SunShadows, VirtualShadowSettings};
use drift_runtime::Policy;
use drift_types::glam::{Vec3, vec2};
use std::time::Duration;

type Setter = fn(LitKey, bool) -> LitKey;

const POLICIES: [(char, Policy); 3] =
    [('1', Policy::Wait), ('2', Policy::Skip), ('3', Policy::Substitute)];
const FEATURES: [(char, &str, Setter); 7] = [
    ('M', "MOVING_SUN", LitKey::with_moving_sun),
    ('L', "LAYERED", LitKey::with_layered),
    ('W', "WORLD_UVS", LitKey::with_world_uvs),
    ('H', "AMBIENT_SH", LitKey::with_ambient_sh),
    ('A', "AREA_LIGHTS", LitKey::with_area_lights),
    ('D', "DITHER_OPACITY", LitKey::with_dither_opacity),
    ('T', "TRANSMISSION", LitKey::with_transmission),
];

pub struct Controls {
    policy: Policy,
    is_on: [bool; FEATURES.len()],
    shadows: Shadows,
    night: bool,
    is_flying: bool,
    /// An index of `EXHIBITS`, or their number for the valley.
    exhibit: usize,
    pub is_exhibit_on: bool,
    seconds: f32,
    seconds_flown: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            policy: Policy::Substitute,
            is_on: [true; FEATURES.len()],
            shadows: Shadows::Map,
            night: false,
            is_flying: true,
            exhibit: EXHIBITS.len(),
            is_exhibit_on: true,
            seconds: 0.0,
            seconds_flown: 0.0,
        }
    }
}

impl Controls {
    /// Each setting of a view that has stand-ins of its own.
    pub fn view_keys() -> impl Iterator<Item = LitKey> {
        let key = |shadows, night| {
            LitKey::new().with_shadows(shadows).with_clustered(night).with_light_volume(night)
        };
        Shadows::VALUES
            .iter()
            .flat_map(move |&shadows| [false, true].map(|night| key(shadows, night)))
    }

    pub fn press(&mut self, key: char) {
        let key = key.to_ascii_uppercase();
        for (is_on, (letter, ..)) in self.is_on.iter_mut().zip(FEATURES) {
            *is_on ^= key == letter;
        }
        self.policy = POLICIES
            .iter()
            .find(|(digit, _)| *digit == key)
            .map_or(self.policy, |&(_, policy)| policy);
        match key {
            'S' => {
                self.shadows = Shadows::VALUES[(self.shadows as usize + 1) % Shadows::VALUES.len()]
            }
            'N' => self.night ^= true,
            'F' => self.is_flying ^= true,
            'E' => self.exhibit = (self.exhibit + 1) % (EXHIBITS.len() + 1),
            'O' => self.is_exhibit_on ^= true,
            _ => {}
        }
    }

    /// What is shown in place of the valley.
    pub fn exhibit(&self) -> Option<(&'static str, Make)> {
        EXHIBITS.get(self.exhibit).copied()
    }

    /// Each key, what it does, and whether that is on.
    pub fn legend(&self) -> Vec<(char, String, bool)> {
        let policies =
            POLICIES.map(|(key, policy)| (key, format!("{policy:?}"), policy == self.policy));
        if let Some((title, _)) = self.exhibit() {
            let others = [('E', "NEXT".into(), true), ('O', title.into(), self.is_exhibit_on)];
            return policies.into_iter().chain(others).collect();
        }
        let features = FEATURES
            .iter()
            .zip(self.is_on)
            .map(|(&(key, name, _), is_on)| (key, name.into(), is_on));
        let others = [
            ('S', format!("SHADOWS={:?}", self.shadows), self.shadows != Shadows::Off),
            ('N', "NIGHT".into(), self.night),
            ('F', "FLY".into(), self.is_flying),
            ('E', "EXHIBITS".into(), false),
        ];
        policies.into_iter().chain(others).chain(features).collect()
    }

    pub fn features(&self, key: LitKey) -> LitKey {
        let off = FEATURES.iter().zip(self.is_on).filter(|(_, is_on)| !is_on);
        off.fold(key, |key, ((.., set), _)| set(key, false))
    }

    pub fn advance(&mut self, time: Duration) {
        self.seconds += time.as_secs_f32();
        self.seconds_flown += if self.is_flying { time.as_secs_f32() } else { 0.0 };
    }

    /// Back and forth above the road.
    pub fn shot(&self) -> Shot {
        let road = |z: f32| ground(vec2(road_x(z), z));
        let z = 35.0 * (self.seconds_flown * 0.08).cos();
        let sway = Vec3::X * 7.0 * (self.seconds_flown * 0.19).sin();
        let (eye, target) =
            (road(z) + Vec3::Y * 6.0 - sway * 0.3, road(z - 30.0) + Vec3::Y * 2.5 + sway);
        let (still, moving) = (VALLEY, Some(Sphere { center: target, radius: 40.0 }));
        let shadows = match self.shadows {
            Shadows::Off => SunShadows::Off,
            Shadows::Map => SunShadows::Map { still, moving },
            Shadows::Virtual => {
                SunShadows::Virtual { settings: VirtualShadowSettings::default(), still, moving }
            }
        };
        let Self { night, policy, seconds: time, .. } = *self;
        Shot { eye, target, fov: 0.8, time, night, shadows, policy, ..Shot::default() }
    }
}
