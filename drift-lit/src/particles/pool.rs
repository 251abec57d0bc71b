//! Particles that the host keeps and moves.

use crate::check;
use crate::error::Error;
use crate::records::Particle;
use drift_types::glam::{Mat4, Vec3};
use std::fmt::Arguments;

/// The living particles of [`Particles::new`](crate::Particles::new), oldest first.
#[derive(Debug)]
pub struct ParticlePool {
    living: Vec<Particle>,
    room: usize,
}

impl ParticlePool {
    pub(super) fn new(room: u32) -> Self {
        Self { living: Vec::new(), room: room as usize }
    }

    /// Adds a particle, and returns whether there was room for it. A full pool stays as it is.
    pub fn emit(&mut self, particle: Particle) -> Result<bool, Error> {
        particle.check(format_args!("particle"))?;
        let has_room = self.living.len() < self.room;
        self.living.extend(Some(particle).filter(|particle| has_room && particle.is_alive()));
        Ok(has_room)
    }

    /// Ages, moves, grows and turns each particle, and frees those whose life is over.
    /// `acceleration` is in metres a second, each second.
    pub fn advance(&mut self, seconds: f32, acceleration: Vec3) -> Result<(), Error> {
        check::not_negative("seconds", [seconds])?;
        check::finite("acceleration", acceleration.to_array())?;
        self.living.retain_mut(|particle| {
            particle.position += (particle.velocity + acceleration * (seconds / 2.0)) * seconds;
            particle.velocity += acceleration * seconds;
            particle.size = (particle.size + particle.growth * seconds).max(0.0);
            particle.rotation += particle.spin * seconds;
            particle.age += seconds;
            particle.is_alive()
        });
        Ok(())
    }

    /// Changes each particle, as for drag or a bounce. One whose age reaches its lifetime is freed.
    /// If any is left with bad data, none is changed.
    pub fn edit(&mut self, mut change: impl FnMut(&mut Particle)) -> Result<(), Error> {
        let mut edited = self.living.clone();
        for (at, particle) in edited.iter_mut().enumerate() {
            change(particle);
            particle.check(format_args!("particles[{at}]"))?;
        }
        edited.retain(Particle::is_alive);
        self.living = edited;
        Ok(())
    }

    /// Those that are alive.
    pub fn living(&self) -> &[Particle] {
        &self.living
    }

    pub(super) fn far_to_near(&self, view_from_world: Mat4) -> Vec<Particle> {
        // The camera looks along -z, so the farthest has the least.
        let toward_eye = view_from_world.row(2).truncate();
        let mut order = Vec::from_iter(self.living.iter().map(|p| (p.position.dot(toward_eye), p)));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        order.into_iter().map(|(_, &particle)| particle).collect()
    }
}

impl Particle {
    fn is_alive(&self) -> bool {
        self.age < self.lifetime
    }

    fn check(&self, what: Arguments<'_>) -> Result<(), Error> {
        check::finite(format_args!("{what}.position"), self.position.to_array())?;
        check::finite(format_args!("{what}.velocity"), self.velocity.to_array())?;
        check::not_negative(format_args!("{what}.age"), [self.age])?;
        check::positive(format_args!("{what}.lifetime"), self.lifetime)?;
        check::color(format_args!("{what}.color"), self.color.truncate())?;
        check::fraction(format_args!("{what}.color.w"), self.color.w)?;
        check::not_negative(format_args!("{what}.size"), [self.size])?;
        check::finite(format_args!("{what}.rotation"), [self.rotation])?;
        check::finite(format_args!("{what}.growth"), [self.growth])?;
        check::finite(format_args!("{what}.spin"), [self.spin])
    }
}
