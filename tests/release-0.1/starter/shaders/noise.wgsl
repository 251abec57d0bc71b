// A number from 0 to 1 that looks unrelated to those of the cell's neighbours.
fn hash(cell: vec2u) -> f32 {
    var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}
