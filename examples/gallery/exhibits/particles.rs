//! A camp fire: added flames and sparks, and lit smoke that rises and creeps along the ground.

use super::{Exhibit, Moment, Viewer, room};
use crate::scene::noise::{Dice, clouds, ramp};
use crate::scene::shapes::Shape;
use drift_lit::scene::{Scene, Shot};
use drift_lit::{
    AlphaMode, Bloom, Context, Encoding, Error, Frame, MapDescriptor, Particle, ParticleOptions,
    Particles, PointLight,
};
use drift_runtime::wgpu;
use drift_types::glam::{UVec2, Vec2, Vec3, vec3, vec4};
use std::f32::consts::TAU;

/// The seconds between emissions.
const TICK: f32 = 1.0 / 60.0;
/// How long it has burned at time 0, and the most that one frame catches up on.
const HEAD_START: f32 = 5.0;
const BREEZE: Vec3 = vec3(0.16, 0.0, -0.03);

struct CampFire {
    scene: Scene,
    smoke: Particles,
    flames: Particles,
    sparks: Particles,
    dice: Dice,
    ticks: i64,
}

pub fn make(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let (mut scene, mut dice) = (room::paved(context)?, Dice(3));
    let around = |turns: f32| vec3((turns * TAU).sin(), 0.0, (turns * TAU).cos());
    let stones = (0..13).fold(Shape::default(), |shape, at| {
        let radii = vec3(0.15, 0.11, 0.14) * dice.between(0.8, 1.2);
        shape.ball(8, around(at as f32 / 13.0) * 0.62 + Vec3::Y * 0.04, radii)
    });
    let logs = (0..5).fold(Shape::default(), |shape, at| {
        let out = around(at as f32 / 5.0 + 0.1);
        shape.limb([8, 1], out * 0.05 + Vec3::Y * 0.4, out * 0.42, |_| 0.05)
    });
    for (shape, color) in [(stones, Vec3::splat(0.3)), (logs, vec3(0.05, 0.025, 0.015))] {
        room::add(&mut scene, &shape, &room::paint(context, color, 0.9, Default::default())?)?;
    }
    let puffs = puffs(context)?;
    let puffy = ParticleOptions::default().with_map(&puffs).with_flipbook([4, 4]).with_fade_in(0.2);
    let glowing = |options: ParticleOptions<'_>, room| {
        Particles::new(context, room, &options.with_alpha_mode(AlphaMode::Add).with_unlit(true))
    };
    Ok(Box::new(CampFire {
        scene,
        smoke: Particles::new(context, 120, &puffy.clone().with_softness(0.5))?,
        flames: glowing(puffy.with_softness(0.12), 120)?,
        sparks: glowing(ParticleOptions::default(), 60)?,
        dice,
        ticks: i64::MIN,
    }))
}

/// A flipbook of 4 by 4 cells, in which a puff frays.
fn puffs(context: &Context) -> Result<wgpu::Texture, Error> {
    const CELL: u32 = 48;
    let pixels = Vec::from_iter((0..16 * CELL * CELL).map(|at| {
        let texel = UVec2::new(at % (4 * CELL), at / (4 * CELL));
        let life = (texel.y / CELL * 4 + texel.x / CELL) as f32 / 15.0;
        let uv = ((texel % CELL).as_vec2() + 0.5) / CELL as f32;
        let body = 1.0 - 2.0 * uv.distance(Vec2::splat(0.5));
        let fray = clouds(uv + Vec2::Y * 0.15 * life, 4, 3);
        let alpha = ramp(0.0, 0.6, body) * ramp(0.1 + 0.25 * life, 0.8, fray);
        [255, 255, 255, (alpha * 255.0) as u8]
    }));
    let size = [4 * CELL; 2];
    context.create_map(&MapDescriptor { encoding: Encoding::Srgb, size, slices: &[&pixels] })
}

impl CampFire {
    fn tick(&mut self) -> Result<(), Error> {
        let mut emit = |into: &mut Particles, every: i64, scatter: [f32; 2], like: Particle| {
            if self.ticks % every != 0 {
                return Ok(());
            }
            let mut roll = || self.dice.between(-1.0, 1.0);
            let particle = Particle {
                position: like.position + vec3(roll(), 0.0, roll()) * scatter[0],
                velocity: like.velocity + vec3(roll(), 0.3 * roll(), roll()) * scatter[1],
                lifetime: like.lifetime * (1.0 + 0.25 * roll()),
                rotation: TAU * roll(),
                spin: like.spin * roll(),
                ..like
            };
            into.pool()?.emit(particle).map(drop)
        };
        let rising = |height: f32, speed: f32, lifetime, [size, growth]: [f32; 2], color| {
            let (position, velocity) = (Vec3::Y * height, Vec3::Y * speed);
            Particle {
                position,
                velocity,
                lifetime,
                size,
                growth,
                color,
                spin: 0.8,
                ..Default::default()
            }
        };
        let flame = rising(0.2, 0.7, 0.85, [0.65, -0.55], vec4(3.0, 0.6, 0.06, 0.55));
        emit(&mut self.flames, 1, [0.17, 0.08], flame)?;
        let spark = rising(0.4, 0.9, 1.4, [0.03, 0.0], vec4(24.0, 8.0, 1.5, 1.0));
        emit(&mut self.sparks, 3, [0.15, 0.45], spark)?;
        let plume = rising(0.9, 0.4, 3.5, [0.45, 0.32], vec4(0.32, 0.34, 0.38, 0.7));
        emit(&mut self.smoke, 6, [0.08, 0.08], plume)?;
        let mist = rising(0.1, 0.0, 4.0, [1.1, 0.1], vec4(0.7, 0.7, 0.75, 0.45));
        emit(&mut self.smoke, 8, [1.9, 0.05], Particle { spin: 0.2, ..mist })?;
        self.smoke.pool()?.advance(TICK, BREEZE)?;
        self.flames.pool()?.advance(TICK, BREEZE + Vec3::Y)?;
        self.sparks.pool()?.advance(TICK, BREEZE * 3.0)
    }
}

impl Exhibit for CampFire {
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error> {
        let [earliest, due] = [moment.time - HEAD_START, moment.time].map(|at| (at / TICK) as i64);
        self.ticks = self.ticks.clamp(earliest, due);
        while self.ticks < due {
            self.ticks += 1;
            self.tick()?;
        }
        let flicker = 1.0 + 0.08 * ((moment.time * 11.0).sin() + (moment.time * 17.0).sin());
        let color = vec3(1.0, 0.42, 0.14) * flicker;
        let point_lights = &[PointLight { position: Vec3::Y * 0.55, color, ..Default::default() }];
        let frame = room::night(moment, vec3(0.3, 1.5, 4.6), vec3(0.2, 0.85, 0.0));
        let shot = Shot::from(Frame { point_lights, ..frame }).with_bloom(Bloom::default());
        let all = [&self.smoke, &self.flames, &self.sparks];
        viewer(&mut self.scene, &shot.with_particles(if moment.is_on { &all } else { &[] }))
    }
}
