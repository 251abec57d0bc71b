// Each workgroup combines its share of `values` into one of `totals`.

alias Element = #{ELEMENT};

const SIZE = 256u;

@group(0) @binding(0) var<storage> values: array<Element>;
@group(0) @binding(1) var<storage, read_write> totals: array<Element>;

var<workgroup> partial: array<Element, SIZE>;

fn sum(a: Element, b: Element) -> Element {
    return a + b;
}

@compute @workgroup_size(SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // The last workgroup has fewer values. Leaving the rest out spares each operator an identity.
    let count = min(SIZE, arrayLength(&values) - group.x * SIZE);
    if lane < count {
        partial[lane] = values[group.x * SIZE + lane];
    }
    for (var step = SIZE / 2u; step > 0u; step /= 2u) {
        workgroupBarrier();
        if lane < step && lane + step < count {
            partial[lane] = #{COMBINE}(partial[lane], partial[lane + step]);
        }
    }
    if lane == 0u {
        totals[group.x] = partial[0];
    }
}
