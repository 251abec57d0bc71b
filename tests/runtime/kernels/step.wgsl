#import particles::{Clock, Particle, advanced}

@group(0) @binding(0) var<uniform> clock: Clock;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(#{SIZE})
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        particles[id.x] = advanced(particles[id.x], clock.seconds);
    }
}
