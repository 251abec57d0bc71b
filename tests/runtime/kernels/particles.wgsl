struct Particle {
    position: vec3f,
    mass: f32,
    velocity: vec3f,
}

struct Clock {
    seconds: f32,
}

fn advanced(particle: Particle, seconds: f32) -> Particle {
    var moved = particle;
    if #{DAMPED} {
        moved.velocity *= 0.5;
    }
    moved.position += moved.velocity * seconds;
    return moved;
}
