//! From a place in a text to its author's line.

use crate::canvas::*;
use crate::project::Project;
use crate::support::gpu;
use drift_runtime::{ComputeState, SourceMap, Table};

/// Each number from 1001 up is on the line of its file that its last two digits say.
const FILES: &str = "
    [shaders.main]
    source = 'main.wgsl'
    vertex = 'corners.wesl'
    variants = 'VARIANTS'
    features = { A = {}, B = { dynamic = true } }
    -- main.wgsl
    diagnostic(off, derivative_uniformity);
    #import lib::a_function
    /* é */ @fragment fn main() -> @location(0) vec4f { var x = a_function(1003.0) +
        1004.0; if #{B} { x += 1004.5; }
    #ifdef A
        x += 1006.0;
    #else
        x -= 1008.0;
    #endif
        return vec4f(x); }
    -- lib.wgsl
    // A comment.

    fn a_function(x: f32) -> f32 { return x * 2003.0; }
    -- corners.wesl

    @vertex fn main() -> @builtin(position) vec4f { return vec4f(3002.0); }";

/// Checks the source of each marked number of `wgsl`, and counts them.
fn marks(wgsl: &str, map: &SourceMap) -> usize {
    let mut count = 0;
    for (line, text) in (1..).zip(wgsl.lines()) {
        for (at, _) in text.match_indices("00").filter(|(at, _)| text[at + 3..].starts_with('.')) {
            let number: usize = text[at - 1..at + 3].parse().unwrap();
            let file = ["main.wgsl", "lib.wgsl", "corners.wesl"][number / 1000 - 1];
            assert_eq!(
                map.locate(line, at as u32).unwrap().to_string(),
                format!("{file}:{}", number % 100)
            );
            count += 1;
        }
    }
    count
}

#[test]
fn each_token_of_a_variant_or_a_stand_in_leads_to_its_line() {
    for variants in ["all", "on-demand"] {
        let shader =
            Project::new(&format!("source_map = true{}", FILES.replace("VARIANTS", variants)))
                .main();
        for (key, count) in [("default", 4), ("A,B", 5)] {
            let key = shader.parse_key(key).unwrap();
            let (variant, stand_in) =
                (shader.variant(key).unwrap(), shader.stand_in(key).unwrap().unwrap());
            let map = variant.source_map().unwrap();
            assert_eq!(marks(&variant.wgsl(), &map), count);
            assert_eq!(marks(&stand_in.wgsl(), &stand_in.source_map().unwrap()), 5);
            assert_eq!(
                marks(&variant.vertex_wgsl().unwrap(), &variant.vertex_source_map().unwrap()),
                1
            );
            assert_eq!(map.locate(1, 999).unwrap().to_string(), "main.wgsl:1");
            assert_eq!([0, 2, 999].map(|line| map.locate(line, 1)), [None; 3]);
        }
    }
}

#[test]
fn a_table_has_a_map_only_if_it_asks() {
    let files = FILES.replace("VARIANTS", "all");
    let (plain, asking) =
        (Project::new(&files), Project::new(&format!("source_map = true{files}")));
    let bytes = |build: drift_shaders::Build| build.compile().unwrap().table_bytes().to_vec();
    assert_eq!(bytes(asking.build().source_map(false)), bytes(plain.build()));
    assert_eq!(bytes(plain.build().source_map(true)), bytes(asking.build()));
    assert_eq!(bytes(plain.build())[8], 1);
    assert!(plain.main().variant(Default::default()).unwrap().source_map().is_none());
}

#[test]
fn the_messages_of_wgpu_and_of_browsers_are_annotated() {
    let project = Project::new(&format!("source_map = true{}", FILES.replace("VARIANTS", "all")));
    let map = project.main().variant(Default::default()).unwrap().source_map().unwrap();
    for message in ["  ┌─ wgsl:4:5", "Error while parsing WGSL: :4:5 error: no", "10:20:30 4:5: no"]
    {
        assert_eq!(
            map.annotate(&format!("{message}\nmore")),
            format!("{message}\n  = written at lib.wgsl:3\nmore")
        );
    }
    assert_eq!(map.annotate("at 400:1"), "at 400:1");
}

#[test]
fn a_module_that_the_device_refuses_is_blamed_at_its_source() {
    let project = Project::new(
        "[shaders.main]\nsource = 'main.wgsl'
        -- main.wgsl
        @compute @workgroup_size(1) fn main() { _ = lib::broken(); }
        -- lib.wgsl


        fn broken() -> f32 {
            return 1234.0;
        }",
    );
    // Only a driver or a browser refuses what the build has passed, so this spoils the table.
    let built = project.build().source_map(true).compile().unwrap();
    let mut stored = drift_types::table::Table::from_bytes(built.table_bytes()).unwrap();
    stored.declarations.iter_mut().for_each(|text| *text = text.replace("1234.0", "absent"));
    let shader = Table::from_bytes(&stored.to_bytes()).unwrap().shader("main").unwrap();
    let pipelines = waiting(gpu()).compute(&shader, ComputeState::default());
    assert_says(
        pipelines.wait(Default::default()).unwrap_err(),
        &["absent", "written at lib.wgsl:4"],
    );
}
