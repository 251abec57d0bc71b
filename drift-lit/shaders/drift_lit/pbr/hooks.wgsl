// The functions that a surface of your own replaces. They do nothing here.
//
// The structs may gain members, so change the value that you are given and return it.

#import drift_lit::records::MeshVertex
#import drift_lit::scene::surface::Site
#import drift_lit::transform::Point

// What is known of a vertex, besides where it is in the world.
struct Vertex {
    // As the mesh has it.
    mesh: MeshVertex,
    // From the mesh's vertex data, and otherwise white.
    color: vec4f,
    second_uv: vec2f,
    // The frame's.
    time: f32,
}

// What is known of a fragment before its material is read. Vectors are in world space.
struct Fragment {
    position: vec3f,
    // Of unit length, and on the triangle's front.
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    second_uv: vec2f,
    // The vertex's colour, times the style's tint.
    color: vec4f,
    pixel: vec2f,
    time: f32,
    // The UV and the position with their gradients, for `drift_lit::maps` and `world_uvs`.
    site: Site,
}

// What a surface is like at one fragment.
struct Look {
    albedo: vec3f,
    alpha: f32,
    // In world space.
    normal: vec3f,
    occlusion: f32,
    roughness: f32,
    metallic: f32,
    emissive: vec3f,
}

// Moves a vertex that is in world space, for the picture and for the shadow.
virtual fn move_vertex(point: Point, vertex: Vertex) -> Point {
    return point;
}

// Edits what the material has given. Its alpha cuts holes in the shadow too.
virtual fn edit_texels(look: Look, at: Fragment) -> Look {
    return look;
}

// Edits the light that leaves a fragment, before haze, exposure and tone mapping.
virtual fn edit_light(light: vec3f, look: Look, at: Fragment) -> vec3f {
    return light;
}
