//! Reads `browsers.txt`.

const WORDS: [(&str, &str); 3] = [
    (
        "MAIN {",
        "@group(0) @binding(0) var<storage, read_write> out: array<f32>; @compute @workgroup_size(1) \
         fn main(@builtin(local_invocation_index) i: u32) { var x = out[0];",
    ),
    (
        "FRAGMENT {",
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler; \
         @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {",
    ),
    ("BOUND ", "@group(1) @binding(0) "),
];

/// Each case's WGSL, and if it is refused, some words of the error.
pub fn cases() -> Vec<(String, Option<&'static str>)> {
    let lines = include_str!("browsers.txt").lines();
    let cases = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (code, refusal) = line.split_once(" => ").map_or((line, None), |(a, b)| (a, Some(b)));
        let code = WORDS.iter().fold(code.to_owned(), |code, (from, to)| code.replace(from, to));
        (code, refusal)
    });
    let parameters = |count: usize| {
        let list = String::from_iter((0..count).map(|at| format!("p{at}: i32, ")));
        let call = "1, ".repeat(count);
        format!("fn f({list}) {{}} @compute @workgroup_size(1) fn main() {{ f({call}); }}")
    };
    cases.chain([(parameters(255), None), (parameters(256), Some("255 parameters"))]).collect()
}
