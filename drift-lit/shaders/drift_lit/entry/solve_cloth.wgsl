// One step of a cloth: `aim`, and then for each substep `predict`, `solve` for each batch, and `settle`.

#import drift_lit::cloth::{blown, link_correction, pushed_out, within_reach}
#import drift_lit::records::{ClothBatch, ClothCorner, ClothLink, ClothParticle, ClothStep, Collider, Joints}

@group(0) @binding(0) var<uniform> whole: ClothStep;
@group(0) @binding(1) var<uniform> batch: ClothBatch;
@group(0) @binding(2) var<uniform> joints: Joints;
@group(0) @binding(3) var<storage, read_write> particles: array<ClothParticle>;
@group(0) @binding(4) var<storage> links: array<ClothLink>;
@group(0) @binding(5) var<storage> corners: array<ClothCorner>;

@compute @workgroup_size(64)
fn aim(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    var particle = particles[id.x];
    var place = vec3f();
    for (var at = 0; at < 4; at++) {
        place += particle.weights[at] * (joints.matrices[particle.joints[at]] * vec4f(particle.rest, 1.0));
    }
    particle.last_place = particle.place - whole.shift;
    particle.settled -= whole.shift;
    particle.place = place;
    if whole.is_reset != 0u {
        particle.last_place = place;
        particle.settled = place;
        particle.velocity = vec3f();
    }
    particles[id.x] = particle;
}

// How much of the step is done at the end of this substep.
fn progress() -> f32 {
    return f32(batch.substep) / f32(whole.substep_count);
}

fn place_of(particle: ClothParticle) -> vec3f {
    return mix(particle.last_place, particle.place, progress());
}

// It writes only `position`, since its neighbours are reading `settled`.
@compute @workgroup_size(64)
fn predict(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    let particle = particles[id.x];
    var area = vec3f();
    for (var at = particle.corners.x; at < particle.corners.y; at++) {
        let others = corners[at].others;
        area += cross(particles[others.x].settled - particle.settled, particles[others.y].settled - particle.settled);
    }
    // A third of each triangle is the particle's.
    let sail = area * (particle.inverse_mass / 6.0);
    let velocity = blown(particle.velocity * whole.kept_velocity, whole.wind, sail, whole.substep) + whole.gravity * whole.substep;
    particles[id.x].position = select(place_of(particle), particle.settled + velocity * whole.substep, particle.inverse_mass > 0.0);
}

@compute @workgroup_size(64)
fn solve(@builtin(global_invocation_id) id: vec3u) {
    let at = batch.links.x + id.x;
    if at >= batch.links.y {
        return;
    }
    let link = links[at];
    let first = particles[link.ends.x].inverse_mass;
    let second = particles[link.ends.y].inverse_mass;
    let offset = particles[link.ends.y].position - particles[link.ends.x].position;
    let correction = link_correction(offset, link.rest_length, link.compliance, first + second, whole.substep);
    particles[link.ends.x].position += correction * first;
    particles[link.ends.y].position -= correction * second;
}

@compute @workgroup_size(64)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    let particle = particles[id.x];
    var position = particle.position;
    for (var at = 0u; at < whole.collider_count; at++) {
        let last = whole.last_colliders[at];
        let next = whole.colliders[at];
        let share = progress();
        position = pushed_out(position, Collider(mix(last.start, next.start, share), mix(last.radius, next.radius, share), mix(last.end, next.end, share)));
    }
    position = within_reach(position, place_of(particle), particle.reach);
    particles[id.x].velocity = (position - particle.settled) / whole.substep;
    particles[id.x].settled = position;
}
