// Rectangular lights, with barn doors.

#import drift_lit::records::Panel
#import drift_lit::transform::unit

// The part of a panel that a point sees, as offsets from that point.
struct Rectangle {
    corner: vec3f,
    side: vec3f,
    other_side: vec3f,
}

// The rectangle is empty from behind a one-sided panel, and where the doors hide it all.
fn visible_rectangle(panel: Panel, position: vec3f) -> Rectangle {
    let offset = position - panel.center;
    let across = vec2f(dot(offset, panel.right), dot(offset, panel.up));
    var out = dot(offset, cross(panel.up, panel.right));
    // The doors stand on the front.
    let door_depth = select(0.0, panel.door_depth, out > 0.0);
    if panel.two_sided != 0u {
        out = abs(out);
    }
    if out <= 1e-5 {
        return Rectangle();
    }
    // Look past each door's tip onto the panel. What sticks out beyond the point hides nothing.
    let depth = min(door_depth, 0.999 * out);
    let tip = panel.half_size + depth * panel.door_slope;
    let stretch = out / (out - depth);
    let low = max(-panel.half_size, across + (-tip - across) * stretch);
    let high = min(panel.half_size, across + (tip - across) * stretch);
    let size = max(high - low, vec2f(0.0));
    return Rectangle(low.x * panel.right + low.y * panel.up - offset, size.x * panel.right, size.y * panel.up);
}

fn is_empty(rectangle: Rectangle) -> bool {
    return all(rectangle.side == vec3f(0.0)) || all(rectangle.other_side == vec3f(0.0));
}

// One edge's term in Lambert's formula for the light from a polygon.
fn edge_term(normal: vec3f, start: vec3f, end: vec3f) -> f32 {
    let axis = cross(start, end - start);
    let size = length(axis);
    return select(0.0, atan2(size, dot(start, end)) * dot(axis, normal) / size, size > 1e-12);
}

// The share of a matt surface's light that the rectangle accounts for. What is below the surface's
// horizon is clipped away.
fn form_factor(rectangle: Rectangle, normal: vec3f) -> f32 {
    var sum = 0.0;
    var setting = vec3f(0.0);
    var rising = vec3f(0.0);
    var start = rectangle.corner;
    for (var edge = 0u; edge < 4u; edge++) {
        let side = select(rectangle.side, rectangle.other_side, edge % 2u == 1u);
        let end = start + select(side, -side, edge >= 2u);
        let heights = vec2f(dot(normal, start), dot(normal, end));
        if heights.x > 0.0 && heights.y > 0.0 {
            sum += edge_term(normal, start, end);
        } else if heights.x > 0.0 {
            setting = mix(start, end, heights.x / (heights.x - heights.y));
            sum += edge_term(normal, start, setting);
        } else if heights.y > 0.0 {
            rising = mix(start, end, heights.x / (heights.x - heights.y));
            sum += edge_term(normal, rising, end);
        }
        start = end;
    }
    return abs(sum + edge_term(normal, setting, rising)) / 6.2831853;
}

// The direction to the point of the rectangle that is nearest to a ray. It stands for the whole
// rectangle in a highlight.
fn nearest_to_ray(rectangle: Rectangle, ray: vec3f) -> vec3f {
    let facing = unit(cross(rectangle.side, rectangle.other_side));
    let height = dot(rectangle.corner, facing);
    let approach = max(dot(ray, facing) * sign(height), 1e-3);
    let hit = ray * (abs(height) / approach) - rectangle.corner;
    let u = saturate(dot(hit, rectangle.side) / dot(rectangle.side, rectangle.side));
    let v = saturate(dot(hit, rectangle.other_side) / dot(rectangle.other_side, rectangle.other_side));
    return unit(rectangle.corner + u * rectangle.side + v * rectangle.other_side);
}
