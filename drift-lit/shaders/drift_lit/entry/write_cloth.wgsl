// Writes a cloth's particles into its mesh. It is a shader of its own, so that neither needs more
// than the four storage buffers of a small device.

#import drift_lit::records::{ClothCorner, ClothParticle, ClothStep, ClothVertex}

@group(0) @binding(0) var<uniform> whole: ClothStep;
@group(0) @binding(1) var<storage> particles: array<ClothParticle>;
@group(0) @binding(2) var<storage> corners: array<ClothCorner>;
@group(0) @binding(3) var<storage> sources: array<ClothVertex>;
// A `MeshVertex` has no padding: 3 floats of position, 3 of normal, 4 of tangent and 2 of UV.
@group(0) @binding(4) var<storage, read_write> vertices: array<array<f32, 12>>;

fn store(index: u32, first: u32, value: vec3f) {
    vertices[index][first] = value.x;
    vertices[index][first + 1u] = value.y;
    vertices[index][first + 2u] = value.z;
}

// Where the triangles have no area, a vertex keeps the direction that it had.
fn store_direction(index: u32, first: u32, sum: vec3f) {
    if dot(sum, sum) > 1e-30 {
        store(index, first, normalize(sum));
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sources) {
        return;
    }
    let source = sources[id.x];
    let position = particles[source.particle].settled;
    var normal = vec3f();
    var tangent = vec3f();
    for (var at = source.corners.x; at < source.corners.y; at++) {
        let corner = corners[at];
        let first = particles[corner.others.x].settled - position;
        let second = particles[corner.others.y].settled - position;
        normal += cross(first, second);
        tangent += corner.tangent.x * first + corner.tangent.y * second;
    }
    store(id.x, 0u, position + whole.origin);
    store_direction(id.x, 3u, normal * whole.facing);
    store_direction(id.x, 6u, tangent - normal * (dot(normal, tangent) / max(dot(normal, normal), 1e-30)));
    vertices[id.x][9] = source.handedness * whole.facing;
}
