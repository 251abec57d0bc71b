//! Repeatable randomness, from which every asset is made.

use drift_types::glam::{FloatExt, IVec2, Vec2};

/// A number from 0 to 1 for each place and `seed`.
pub fn hash(at: IVec2, seed: u32) -> f32 {
    let mut bits =
        (at.x as u32).wrapping_mul(0x9e37_79b1) ^ (at.y as u32).wrapping_mul(0x85eb_ca77);
    bits = bits.wrapping_add(seed.wrapping_mul(0xc2b2_ae3d));
    for _ in 0..2 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// A stream of random numbers.
pub struct Dice(pub i32);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 += 1;
        low.lerp(high, hash(IVec2::new(self.0, 77), 5))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f32) as usize % choices.len()]
    }
}

/// Cloudy noise from 0 to 1 that repeats at each whole `uv`, with `cells` blobs to a side.
pub fn clouds(uv: Vec2, cells: i32, octaves: u32) -> f32 {
    let octave = |octave: u32| {
        let period = cells << octave;
        let at = uv * period as f32;
        let (cell, t) = (at.floor().as_ivec2(), at - at.floor());
        let t = t * t * (3.0 - 2.0 * t);
        let corner =
            |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(IVec2::splat(period)), period as u32);
        corner(0, 0).lerp(corner(1, 0), t.x).lerp(corner(0, 1).lerp(corner(1, 1), t.x), t.y)
    };
    let sum: f32 = (0..octaves).map(|index| octave(index) / (2 << index) as f32).sum();
    sum / (1.0 - 0.5f32.powi(octaves as i32))
}

/// Paving that repeats at each whole `uv`: the distance to a joint, and a number for the stone.
pub fn paving(uv: Vec2, cells: i32) -> (f32, f32) {
    let at = uv * cells as f32;
    let mut stones: [(f32, f32); 9] = std::array::from_fn(|index| {
        let cell = at.floor().as_ivec2() + IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
        let random = |seed| hash(cell.rem_euclid(IVec2::splat(cells)), seed);
        (at.distance(cell.as_vec2() + 0.15 + 0.7 * Vec2::new(random(1), random(2))), random(3))
    });
    stones.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    (stones[1].0 - stones[0].0, stones[0].1)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
pub fn ramp(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
