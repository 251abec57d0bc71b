// Reads the library's maps, each at its own UV set, transform and sampler.

#import drift_lit::groups::material::{albedo_map, emissive_map, map_sampler, material, normal_map, orm_map}
#import drift_lit::groups::pbr_material::{emissive_sampler, normal_sampler, orm_sampler, pbr_material}
#import drift_lit::maps::{MapPoint, decode_normal, map_point, read_map, repeated}
#import drift_lit::pbr::hooks::{Fragment, Look}
#import drift_lit::records::Placement
#import drift_lit::scene::surface

// That of the fragment, for the functions below, whose signatures cannot grow.
var<private> second_uv: MapPoint;

fn placed(placement: Placement, first_uv: MapPoint, repeat: f32) -> MapPoint {
    var at = first_uv;
    if #{VERTEX_DATA} {
        if placement.is_second_uv != 0u {
            at = second_uv;
        }
        let linear = mat2x2f(placement.axes.xy, placement.axes.zw);
        at = MapPoint(linear * at.uv + placement.offset, linear * at.along_x, linear * at.along_y);
    }
    return repeated(at, repeat);
}

override fn surface::read_layer(index: u32, at: MapPoint) -> surface::Texels {
    let layer = material.layers[index];
    var emissive = vec3f(0.0);
    if index == material.emissive_layer {
        let place = placed(pbr_material.emissive, at, layer.repeat);
        emissive = material.emissive * read_map(emissive_map, emissive_sampler, 0u, place).rgb;
    }
    var orm = read_map(orm_map, orm_sampler, index, placed(pbr_material.orm, at, layer.repeat)).rgb;
    if #{VERTEX_DATA} {
        if pbr_material.has_own_occlusion != 0u {
            orm.r = read_map(orm_map, orm_sampler, index, placed(pbr_material.occlusion, at, layer.repeat)).r;
        }
    }
    let bump = read_map(normal_map, normal_sampler, index, placed(pbr_material.normal, at, layer.repeat));
    return surface::Texels(
        layer.color * read_map(albedo_map, map_sampler, index, placed(pbr_material.albedo, at, layer.repeat)).rgb,
        decode_normal(bump, layer.normal_scale),
        vec3f(1.0, layer.roughness, layer.metallic) * orm,
        emissive,
    );
}

override fn surface::base_alpha(at: MapPoint) -> f32 {
    return read_map(albedo_map, map_sampler, 0u, placed(pbr_material.albedo, at, material.layers[0].repeat)).a;
}

// The maps times the material's factors. A surface that replaces this, and does not call it, needs
// none of the library's maps in its group.
virtual fn read_maps(at: Fragment) -> Look {
    second_uv = map_point(at.second_uv);
    let texels = surface::read_material(at.site, at.tangent);
    let orm = texels.orm;
    return Look(texels.albedo, surface::alpha_at(at.site), texels.normal, orm.r, orm.g, orm.b, texels.emissive);
}

// What `read_maps` would give if the material had no maps, for a replacement to start from.
fn plain_look(at: Fragment) -> Look {
    let layer = material.layers[0];
    return Look(layer.color, 1.0, at.normal, 1.0, layer.roughness, layer.metallic, material.emissive);
}
