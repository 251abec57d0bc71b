// Turns a count that is on the device into the arguments of a draw. A draw of more records than the
// buffer holds would be dropped whole, so the count is clamped.

struct Counts {
    // The arguments of a draw with one slice, and of one with several.
    whole: vec4u,
    sliced: vec4u,
    asked: u32,
    room: u32,
}

@group(0) @binding(0) var<storage, read_write> counts: Counts;

@compute @workgroup_size(1)
fn main() {
    let count = min(counts.asked, counts.room);
    counts.whole.y = count;
    counts.sliced.y = count;
}
