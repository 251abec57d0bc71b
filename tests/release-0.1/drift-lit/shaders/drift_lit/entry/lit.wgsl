// Draws a lit surface.

#import drift_lit::ambient_sh::harmonics_ambient
#import drift_lit::groups::draw::draw
#import drift_lit::groups::material::{clamp_sampler, lightmap_directions, lightmap_irradiance, material}
#import drift_lit::groups::view::view
#import drift_lit::lightmap::{lightmap_uv, sample_lightmap}
#import drift_lit::records
#import drift_lit::scene::geometry::{Attributes, place, style_of}
#import drift_lit::scene::lighting::{Surface, direct_light, direction_to_eye, finish, sky_reflection}
#import drift_lit::scene::surface::{is_hole, read_material, site_of}
#import drift_lit::sky::sky_ambient
#import drift_lit::transform::{tangent_to, unit}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat, either) fade: vec2f,
    @location(4) @interpolate(flat, either) tint: vec3f,
    @location(5) tangent: vec4f,
#if MODEL == LIGHTMAP
    @location(6) page_uv: vec2f,
#endif
}

@vertex
fn vertex(
    mesh: records::MeshVertex,
#ifdef MORPHED
    @builtin(vertex_index) index: u32,
#endif
#ifdef SKINNED
    skin: records::SkinVertex,
#endif
#ifdef ANIMATED
    bone: records::BoneVertex,
#endif
#ifdef INSTANCED
    pose: records::Pose,
    instance: records::StyleInput,
#endif
#if MODEL == LIGHTMAP
    second: records::LightmapVertex,
#endif
) -> Varyings {
    let input = Attributes(
        mesh,
#ifdef MORPHED
        index,
#endif
#ifdef SKINNED
        skin,
#endif
#ifdef ANIMATED
        bone,
#endif
#ifdef INSTANCED
        pose,
        instance,
#endif
    );
    let point = place(input, view.time);
    let style = style_of(input);
    var out: Varyings;
    out.clip = view.clip_from_world * vec4f(point.position, 1.0);
    out.position = point.position;
    out.normal = point.normal;
    out.uv = mesh.uv;
    out.fade = vec2f(style.color.a, f32(style.complement));
    out.tint = style.color.rgb;
    out.tangent = point.tangent;
#if MODEL == LIGHTMAP
    let has_region = any(style.lightmap_region != vec4f(0.0));
    out.page_uv = lightmap_uv(select(material.lightmap_region, style.lightmap_region, has_region), second.uv);
#endif
    return out;
}

// What a white, matt surface with this normal reflects.
fn diffuse_ambient(in: Varyings, normal: vec3f) -> vec3f {
#if MODEL == LIGHTMAP
    return sample_lightmap(lightmap_irradiance, lightmap_directions, clamp_sampler, in.page_uv, unit(in.normal), normal);
#else
    var ambient = sky_ambient(view.sky, normal);
    if #{AMBIENT_SH} {
        ambient = harmonics_ambient(draw.ambient, normal);
    }
    return ambient;
#endif
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let site = site_of(in.uv, in.position, in.normal);
    if is_hole(site, in.clip.xy, in.fade) {
        discard;
    }
    let texels = read_material(site, in.tangent);
    let albedo = texels.albedo * in.tint;
    let metallic = texels.orm.b;

    var surface: Surface;
    surface.position = in.position;
    surface.to_eye = direction_to_eye(in.position);
    surface.plane_normal = unit(cross(site.world.along_x, site.world.along_y));
    // Unlike the winding, this tells the back of a mirrored object from its front.
    let is_back = dot(surface.plane_normal, surface.to_eye) * dot(surface.plane_normal, site.normal) < 0.0;
    surface.normal = select(texels.normal, -texels.normal, is_back);
    surface.diffuse = albedo * (1.0 - metallic);
    surface.reflectance = mix(vec3f(material.reflectance), albedo, metallic);
    surface.roughness = texels.orm.g;
    surface.transmission = material.transmission;
#if MODEL == ANISOTROPIC
    let along_u = tangent_to(texels.normal, in.tangent.xyz);
    surface.grain = material.grain.x * along_u + material.grain.y * cross(texels.normal, along_u) * sign(in.tangent.w);
    surface.anisotropy = material.anisotropy;
#endif

    var ambient = diffuse_ambient(in, surface.normal);
    if #{TRANSMISSION} {
        ambient += surface.transmission * diffuse_ambient(in, -surface.normal);
    }
    let indirect = texels.orm.r * (surface.diffuse * ambient + sky_reflection(surface));
    return finish(direct_light(surface) + indirect + texels.emissive, in.position);
}
