// Reads a material at a fragment.

#import drift_lit::dither::dither_keeps
#import drift_lit::groups::material::{
    albedo_map, clamp_sampler, emissive_map, layer_mask, map_sampler, material, normal_map, orm_map,
}
#import drift_lit::layers::layer_weight
#import drift_lit::maps::{MapPoint, decode_normal, map_point, read_map, repeated}
#import drift_lit::transform::{tangent_to, unit}
#import drift_lit::world_uvs::{PLANAR_WEIGHTS, WorldPoint, project, triplanar_weights, whiteout, world_point}

// Where a fragment is on its mesh and in the world.
struct Site {
    mesh: MapPoint,
    world: WorldPoint,
    normal: vec3f,
}

// Takes derivatives, so call it in uniform control flow.
fn site_of(uv: vec2f, position: vec3f, normal: vec3f) -> Site {
    return Site(map_point(uv), world_point(position), unit(normal));
}

// What the maps hold, times the material's factors.
struct Texels {
    albedo: vec3f,
    normal: vec3f,
    // Occlusion, roughness and metalness.
    orm: vec3f,
    emissive: vec3f,
}

fn add_texels(sum: Texels, more: Texels, weight: f32) -> Texels {
    return Texels(
        sum.albedo + weight * more.albedo,
        sum.normal + weight * more.normal,
        sum.orm + weight * more.orm,
        sum.emissive + weight * more.emissive,
    );
}

virtual fn read_layer(index: u32, unrepeated: MapPoint) -> Texels {
    let layer = material.layers[index];
    let at = repeated(unrepeated, layer.repeat);
    var emissive = vec3f(0.0);
    if index == material.emissive_layer {
        emissive = material.emissive * read_map(emissive_map, map_sampler, 0u, at).rgb;
    }
    return Texels(
        layer.color * read_map(albedo_map, map_sampler, index, at).rgb,
        decode_normal(read_map(normal_map, map_sampler, index, at), layer.normal_scale),
        vec3f(1.0, layer.roughness, layer.metallic) * read_map(orm_map, map_sampler, index, at).rgb,
        emissive,
    );
}

// The normal is in tangent space.
fn read_layers(at: MapPoint, mask: vec4f) -> Texels {
    var sum = Texels();
    if #{LAYERED} {
        for (var index = 0u; index < material.layer_count; index++) {
            let weight = layer_weight(mask, material.layer_count, index);
            if weight > 0.0 {
                sum = add_texels(sum, read_layer(index, at), weight);
            }
        }
    } else {
        sum = read_layer(0u, at);
    }
    sum.normal = unit(sum.normal);
    return sum;
}

fn plane_weights(normal: vec3f) -> vec3f {
    if material.triplanar != 0u {
        return triplanar_weights(normal, material.sharpness);
    }
    return PLANAR_WEIGHTS;
}

// A plane with less weight than this changes no pixel, and is not read.
const LEAST_WEIGHT: f32 = 1e-4;

// The normal is in world space.
fn read_material(site: Site, tangent: vec4f) -> Texels {
    var mask = vec4f(0.0);
    if #{LAYERED} {
        mask = read_map(layer_mask, clamp_sampler, 0u, site.mesh);
    }
    var sum = Texels();
    if #{WORLD_UVS} {
        let weights = plane_weights(site.normal);
        for (var plane = 0u; plane < 3u; plane++) {
            if weights[plane] > LEAST_WEIGHT {
                var texels = read_layers(project(plane, site.world), mask);
                texels.normal = whiteout(plane, site.normal, texels.normal);
                sum = add_texels(sum, texels, weights[plane]);
            }
        }
    } else {
        sum = read_layers(site.mesh, mask);
        let along_u = tangent_to(site.normal, tangent.xyz);
        sum.normal = mat3x3f(along_u, cross(site.normal, along_u) * tangent.w, site.normal) * sum.normal;
    }
    sum.normal = unit(sum.normal);
    return sum;
}

virtual fn base_alpha(at: MapPoint) -> f32 {
    return read_map(albedo_map, map_sampler, 0u, repeated(at, material.layers[0].repeat)).a;
}

fn alpha_at(site: Site) -> f32 {
    var alpha = 0.0;
    if #{WORLD_UVS} {
        let weights = plane_weights(site.normal);
        for (var plane = 0u; plane < 3u; plane++) {
            if weights[plane] > LEAST_WEIGHT {
                alpha += weights[plane] * base_alpha(project(plane, site.world));
            }
        }
    } else {
        alpha = base_alpha(site.mesh);
    }
    return alpha;
}

// Whether a fragment is left out, of the picture and of the shadow alike. `fade` is the style's
// opacity and, as 0 or 1, its `complement`.
fn is_hole(site: Site, pixel: vec2f, fade: vec2f) -> bool {
    // Not `hole = hole || ...` under the flag: with that, NVIDIA's Vulkan driver gave stand-ins
    // that always dithered and never cut out.
#ifdef CUTOUT
    if alpha_at(site) < material.cutoff {
        return true;
    }
#endif
    if #{DITHER_OPACITY} {
        return !dither_keeps(pixel, fade.x, fade.y != 0.0);
    }
    return false;
}
