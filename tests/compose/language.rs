//! Valid WGSL means in a module what it means in one file. These are the neighbours of the cases.

use crate::tree::{dispatch, tree};
use drift_shaders::tool::Expand;

#[test]
fn layout_attributes_survive_nesting_arrays_and_features() {
    tree(
        "#import outer::Pair
        OUT; @group(0) @binding(1) var<storage, read> words: array<Pair, 2>;
        MAIN { out[0] = words[1].b[1].gain; out[1] = words[0].tail; }
        -- outer.wgsl
        #import deep::inner::Slot
        struct Pair { a: Slot, b: array<Slot, 2>, @align(64) tail: u32 }
        -- deep/inner.wgsl
        const WIDE = 8;
        struct Slot {
        #if PADDED
            @size(WIDE * 2)
        #endif
            id: u32, gain: u32
        }
        -- features
        PADDED = {}",
    )
    .computes("", &[37, 16])
    .computes("PADDED", &[46, 16]);
}

#[test]
fn aliases_and_untyped_constants_chain_through_modules() {
    tree(
        "#import b::{Row, HALF, make}
        OUT; MAIN { let row: Row = make(); out[0] = row[1].v; out[1] = u32(HALF * 10); }
        -- b.wgsl
        alias Row = array<a::Same, a::N>; const HALF = a::N / 2.0;
        fn make() -> Row { return Row(a::Same(1u), a::Cell(2u), a::Same()); }
        -- a.wgsl
        const N = 3; struct Cell { v: u32 } alias Same = Cell;",
    )
    .computes("", &[2, 15]);
}

#[test]
fn locals_shadow_imports_only_within_their_scope() {
    tree(
        "#import lib::{x, f}
        OUT; MAIN {
            out[0] = x; let x = x + 1u; out[1] = x;
            { var f = f(x); f++; out[2] = f; }
            for (var f = 0u; f < 2u; f++) { out[3] += f + 1u; }
            out[4] = f(1u);
            loop { let f = 7u; continuing { out[5] = f; break if f == 7u; } }
            switch x { case 6u: { let lib = 2u; out[6] = lib + lib::x; } default: {} }
        }
        -- lib.wgsl
        const x = 5u; fn f(x: u32) -> u32 { return x * 2u; }",
    )
    .computes("", &[5, 6, 13, 3, 2, 7, 7]);
}

#[test]
fn output_names_capture_nothing() {
    tree(
        "#import lib::{gain as loud, clip, a}
        OUT; const lib__clip = 100u;
        fn min(x: u32) -> u32 { return x + 1000u; }
        MAIN {
            let gain = 3u; let lib__a = 20u; let lib__a_1 = 30u;
            out[0] = loud + gain; out[1] = clip(9u) + lib__clip; out[2] = min(1u);
            out[3] = a + lib__a + lib__a_1; out[4] = x::y__z + x::y::z + x__y::z;
        }
        -- lib.wgsl
        override gain: u32 = 4u; const a = 1u;
        fn clip(x: u32) -> u32 { return min(x, 5u); }
        -- x.wgsl
        const y__z = 1u;
        -- x/y.wgsl
        const z = 10u;
        -- x__y.wgsl
        const z = 100u;",
    )
    .computes("", &[7, 105, 1001, 51, 111]);
}

#[test]
fn words_with_a_meaning_of_their_own_are_not_imports() {
    tree("#import lib::{position, read, size, storage, x, local_invocation_index, function}
        OUT; @group(0) @binding(1) var<storage, read> words: array<vec2u>;
        struct S { @size(8) size: u32, position: u32 }
        fn bump(p: ptr<function, u32>) { *p += function; }
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
            var s = S(size, position); var n = i; bump(&n);
            out[0] = s.size + s.position + words[1].x + x + read + storage + local_invocation_index + n;
        }
        -- lib.wgsl
        const position = 1u; const read = 10u; const size = 100u; const storage = 1000u;
        const x = 10000u; const local_invocation_index = 100000u; const function = 1000000u;")
    .computes("", &[1_111_113]);
}

#[test]
fn every_form_of_import_finds_its_item() {
    tree(
        r#"#import a::{one, b::{two as second}, b as module};
        #import a::b three
        #import "some dir/2d.wgsl"::four
        #import a::never_declared
        #import nowhere::unused
        #import fx::max
        OUT; MAIN { out[0] = max(one + second + module::two + three + four + a::b::three, 0u); }
        -- a.wgsl
        const one = 1u;
        -- a/b.wgsl
        const two = 10u; const three = 100u;
        -- some dir/2d.wgsl
        const four = 1000u;
        -- fx/max.wgsl
        const unrelated = 0;"#,
    )
    .computes("", &[1221]);
}

#[test]
fn a_diamond_shares_its_state_and_namesakes_do_not() {
    tree("OUT; MAIN { left::add(); right::add(); out[0] = state::total; out[1] = left::own + right::own; }
        -- left.wgsl
        var<private> own: u32; fn add() { state::total += 1u; own += 1u; }
        -- right.wgsl
        var<private> own: u32; fn add() { state::total += 10u; own += 2u; }
        -- state.wgsl
        var<private> total = 100u;")
    .computes("", &[111, 3]);
}

#[test]
fn angle_brackets_and_signs_keep_their_meaning() {
    tree(
        "#import lib::{a, b}
        OUT; MAIN {
            var v: array<vec2<u32>,2>= array<vec2<u32>,(8>>2)>(vec2(a), vec2(b));
            out[0] = u32(a<b || b>a) + (v[1].x>>1u) + u32((a<b)==(b>a));
            var n = 5; n = n - -n; n-= - -1; let p = &n; out[1] = u32(*p / *p + n * *p);
            out[2] = u32(0x1.8p+1f + 1.e1 + .5 + 5e-1) + 0xe+1u;
        }
        -- lib.wgsl
        const a = 2u; const b = 8u;",
    )
    .computes("", &[6, 82, 29]);
}

#[test]
fn conditions_have_one_grammar() {
    let tree = tree(
        "OUT; MAIN {
        #if (A || N >= 4) && !(MODE == SOFT)
            out[0] = 1u;
        #elif MODE_SOFT && N != 2
            out[0] = 2u;
        #else ifdef A
            out[0] = 3u;
        #else if N < 3
            out[0] = 4u;
        #endif
        #ifndef A
            out[1] = #N + #{N}0u;
        #endif
        #ifdef N
            out[2] = u32(#{A}) + 5u;
        #endif
        #if false
        #if NEVER_DECLARED == 1
            #{NOR_THIS}
        #import no::such::thing
        #endif
        #endif
        }
        -- features
        A = {}
        N = { values = [2, 3, 4] }
        MODE = { values = [\"HARD\", \"SOFT\"] }",
    );
    tree.computes("", &[4, 22, 5]).computes("A", &[1, 0, 6]).computes("N=4", &[1, 44, 5]);
    tree.computes("MODE=SOFT,N=4", &[2]).computes("MODE=SOFT,A", &[3]);
}

#[test]
fn defines_reach_imports_and_keep_their_digits() {
    tree(
        "#define SCALE 1.5
        #define OFFSET -2
        #if BIG
        #define TAPS 8
        #define EXTRA
        #else
        #define TAPS 2
        #endif
        OUT; MAIN { out[0] = lib::f(); }
        -- lib.wgsl
        #define OWN 1000
        fn f() -> u32 {
        #ifdef EXTRA
            out_of_the_way();
        #endif
            return u32(#{SCALE} * #{TAPS}.0 -#{OFFSET}) + #{OWN}u;
        }
        fn out_of_the_way() {}
        -- features
        BIG = {}",
    )
    .computes("", &[1005])
    .computes("BIG", &[1014]);
}

#[test]
fn a_named_value_can_be_a_texel_format() {
    let tree = tree(
        "@group(0) @binding(0) var image: texture_storage_2d<#{FORMAT}, write>;
        MAIN { textureStore(image, vec2(0), vec4(1.0)); }
        -- features
        FORMAT = { values = [\"rgba8unorm\", \"rgba16float\"] }",
    );
    tree.compile();
    assert!(tree.expand("FORMAT=rgba16float").unwrap().contains("<rgba16float, write>"));
}

#[test]
fn overrides_keep_names_ids_and_sizes_across_modules() {
    let tree = tree("#import lib::{lanes, shared_sum}
        override unused_here: f32 = 1.0;
        OUT; @compute @workgroup_size(lanes * 2)
        fn main(@builtin(local_invocation_index) i: u32) { out[i] = shared_sum(i); }
        -- lib.wgsl
        @id(7) override lanes: u32 = 1u;
        var<workgroup> cells: array<u32, lanes * 2>;
        fn shared_sum(i: u32) -> u32 { cells[i] = deep::base0; workgroupBarrier(); return cells[0] + lanes; }
        -- deep.wgsl
        override base0: u32 = 10u;");
    tree.computes("", &[11, 11, 0]);
    let constants = [("7", 2.0), ("base0", 20.0), ("unused_here", 2.0)];
    assert_eq!(dispatch(&tree.expand("").unwrap(), "main", &constants)[..5], [22, 22, 22, 22, 0]);
}

#[test]
fn directives_of_modules_are_gathered_once_and_come_first() {
    let tree = tree(
        "#import a
        OUT; MAIN { out[0] = u32(a::f() + b::g()); }
        -- a.wgsl
        #define_import_path a
        diagnostic(off, derivative_uniformity);
        enable f16;
        @diagnostic(warning, derivative_uniformity) @must_use fn f() -> f16 { return 1.0h; }
        -- b.wgsl
        enable f16;
        requires readonly_and_readwrite_storage_textures;
        fn g() -> f16 { return 2.0h; }",
    );
    let wgsl = tree.computes("", &[3]).expand("").unwrap();
    assert!(wgsl.starts_with("enable f16;\n\nrequires readonly"), "{wgsl}");
    assert_eq!(
        ["enable", "derivative_uniformity", "@must_use"].map(|w| wgsl.matches(w).count()),
        [1, 2, 1]
    );
}

#[test]
fn replacements_chain_in_the_order_of_imports() {
    tree(
        "#import inner
        #if OUTER
        #import outer
        #endif
        #import base::hook
        OUT; MAIN { out[0] = base::run(); out[1] = hook(1u); }
        #if ROOT
        override fn hook(x: u32) -> u32 { return hook(x) * 10u + 4u; }
        #endif
        -- base.wgsl
        virtual fn hook(x: u32) -> u32 { return x; }
        fn run() -> u32 { return hook(9u); }
        -- inner.wgsl
        override fn base::hook(x: u32) -> u32 { return base::hook(x) * 10u + 2u; }
        -- outer.wgsl
        #import inner
        override fn base::hook(x: u32) -> u32 { return base::hook(x) * 10u + 3u; }
        -- features
        OUTER = {}
        ROOT = {}",
    )
    .computes("", &[92, 12])
    .computes("OUTER", &[923, 123])
    .computes("ROOT", &[924])
    .computes("OUTER,ROOT", &[9234, 1234]);
}

#[test]
fn an_imported_entry_point_is_a_plain_function() {
    tree("OUT; MAIN { out[0] = u32(other::main(2.0).x); }
        -- other.wgsl
        @fragment fn main(@location(0) @interpolate(flat) v: f32) -> @location(0) vec4f { return vec4(v * 3.0); }")
    .computes("", &[6]);
}

#[test]
fn what_nothing_reaches_is_left_out_and_cannot_fail() {
    let tree = tree(
        "OUT; MAIN { out[0] = lib::good(); }
        fn spare() -> u32 { return 2u; }
        -- lib.wgsl
        fn good() -> u32 { return 1u; }
        fn bad() -> u32 { return missing + broken::x + 1.5; }
        -- broken.wgsl
        #if
        fn {{{
        -- twin1.wgsl
        #define_import_path twin
        -- twin2.wgsl
        #define_import_path twin",
    );
    tree.write("binary.wgsl", [0xff, 0, 0xfe]);
    let wgsl = tree.computes("", &[1]).expand("").unwrap();
    assert!(!wgsl.contains("spare") && !wgsl.contains("bad"), "{wgsl}");
}

#[test]
fn a_name_never_depends_on_the_variant() {
    let tree = tree(
        "OUT; MAIN {
        #if BOTH
            out[1] = a::value;
        #endif
            out[0] = b::value; }
        -- a.wgsl
        const value = 1u;
        -- b.wgsl
        const value = 2u;
        -- features
        BOTH = {}",
    );
    for set in ["", "BOTH"] {
        assert!(tree.expand(set).unwrap().contains("const b__value = 2u;"));
    }
}

const RUN_TIME: &str = "OUT; MAIN {
        if #{A} { out[0] = lib::only_a(); } else if #{MODE_TOON} { out[0] = 2u; } else { out[0] = 3u; }
        out[1] = #{N} + #{MODE} * 100u + select(0u, 1000u, #{B});
        if !#{A} && #{N} > 4u { return; }
        out[2] = 1u;
    }
    -- lib.wgsl
    fn only_a() -> u32 { return 1u; }
    fn bits() -> u32 { return words[BITS_AT]; }
    override BITS_AT: u32 = 0u;
    @group(0) @binding(1) var<storage, read> words: array<u32>;
    -- drift.toml
    [shaders.main]
    source = 'main.wgsl'
    dynamic_bits = 'lib::bits'
    [shaders.main.features]
    A = { dynamic = true }
    MODE = { values = ['FLAT', 'TOON', 'INK'], dynamic = true }
    N = { values = [4, 8], dynamic = true }
    B = { mode = 'override', dynamic = true }";

#[test]
fn a_known_value_drops_the_other_branch_and_what_only_it_reached() {
    let tree = tree(RUN_TIME);
    assert!(tree.expand("A").unwrap().contains("only_a"));
    let wgsl = tree.expand("MODE=TOON").unwrap();
    assert!(!wgsl.contains("only_a") && !wgsl.contains("3u") && !wgsl.contains("if "), "{wgsl}");
}

#[test]
fn the_stand_in_computes_what_each_variant_does() {
    let tree = tree(RUN_TIME);
    let request = Expand { shader: "main".into(), stand_in: true, ..Expand::default() };
    let stand_in = request.run(&tree.build()).unwrap().wgsl;
    let table = tree.table();
    let shader = &table.shaders[0];
    assert_eq!((shader.variants.keys.len(), shader.stand_ins.keys.len()), (12, 1));
    for (key, program) in shader.variants.iter() {
        let b = key.count_ones() % 2;
        let bits = shader.features.dynamic_bits(shader.features.features[3].set(key, b));
        let own = dispatch(&table.wgsl(shader, program.text), "main", &[("B", b.into())]);
        assert_eq!(dispatch(&stand_in, "main", &[("BITS_AT", bits.into())]), own);
        assert_eq!(own[1] / 1000, b);
    }
}

#[test]
fn folding_keeps_scopes_side_effects_and_early_returns() {
    tree(
        "OUT; fn bump() -> bool { out[1]++; return true; }
        fn pick() -> u32 { if #{A} { return 1u; } return 2u; }
        MAIN {
            let x = 1u;
            if #{A} { let x = 5u; out[2] = x; }
            if bump() && #{A} { out[3] = 1u; }
            if #{A} && bump() {}
            loop { if #{A} { break; } continuing { break if !#{A}; } }
            out[0] = x + pick() * 10u;
        }
        -- features
        A = {}",
    )
    .computes("", &[21, 1, 0, 0])
    .computes("A", &[11, 2, 5, 1]);
}

#[test]
fn naga_reads_the_same_module_from_a_plain_file_and_from_its_text() {
    let tree = tree(
        "const UNUSED: vec2u = vec2(1u, 0x2u); struct Spare { a: f32 } fn spare() {}
        /* nested /* comment */ */ alias Word = u32; OUT;
        fn min(a: Word,) -> Word { switch a { case 0u, 1u, default, { return a<<1u; } } }
        MAIN { for (var i = 0u; i<2u; i+=1u) { out[i] = min(i); } ;; }",
    );
    let read = |wgsl: &str| {
        let mut module = naga::front::wgsl::parse_str(wgsl).unwrap();
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
        let (info, flags) = (validator.validate(&module), naga::back::wgsl::WriterFlags::empty());
        naga::back::wgsl::write_string(&module, &info.unwrap(), flags).unwrap()
    };
    assert_eq!(read(&tree.expand("").unwrap()), read(&tree.read("main.wgsl")));
}

#[test]
fn harmless_strays_after_a_directive_pass_as_in_naga_oil() {
    let with = |first: &str, last: &str| {
        tree(&format!("OUT; MAIN {{\n{first}\nout[0] = 1u;\n{last}\n}}\n-- features\nA = {{}}"))
    };
    with("#ifdef A {", "#endif A").computes("A", &[1]);
    with("#ifndef A;", "#endif;").computes("", &[1]);
    with("#ifdef A B", "#endif").refuses(&["found `B`"]);
    with("#ifdef A", "#endif out[1] = 1u;").refuses(&["unexpected `out`"]);
}

#[test]
fn the_words_of_wgpus_extensions_are_not_taken_for_names() {
    let table = tree(
        "enable wgpu_ray_query; enable wgpu_cooperative_matrix;
        @group(0) @binding(0) var scene: acceleration_structure;
        @group(0) @binding(1) var<storage, read_write> cells: array<lib::Cell>;
        MAIN {
            var query: ray_query;
            rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 255u, 0.1, 9.0, vec3f(), vec3f()));
            let hit: RayIntersection = rayQueryGetCommittedIntersection(&query);
            cells[0] = f32(hit.kind == RAY_QUERY_INTERSECTION_NONE);
            coopStore(coopLoad<coop_mat8x8<lib::Cell, C>>(&cells[0]), &cells[64]);
        }
        -- lib.wgsl
        alias Cell = f32;",
    )
    .table();
    let requires = &table.entry_points[0].requires;
    assert_eq!(*requires, ["EXPERIMENTAL_COOPERATIVE_MATRIX", "EXPERIMENTAL_RAY_QUERY"]);
}

#[test]
fn any_condition_or_switch_that_substitutions_decide_is_folded() {
    let tree = tree(
        "OUT; fn bump() -> bool { out[1]++; return true; }
        MAIN {
            if #{A} | (#{N} > 2) { out[0] += 1001u; }
            if (#{N}u & 1u) != 0u { out[0] += 2001u; }
            if #{N}.0 > 0.5 { out[0] += 4001u; }
            if bump() && #{A} { out[0] += 8001u; } else { out[2] = 1u; }
            switch #{N} { case 1, 2: { out[3] = 16001u; break; } case 3, default { out[3] = 5u; } }
        }
        -- features
        A = {}
        N = { values = [0, 1, 3] }",
    );
    tree.computes("", &[0, 1, 1, 5]).computes("N=1", &[6002, 1, 1, 16001]);
    tree.computes("A,N=3", &[15004, 1, 0, 5]);
    assert!(!tree.expand("").unwrap().contains("001u"));
    tree.edit("main.wgsl", "#{N} > 2", "#{N} > 02");
    tree.refuses(&["invalid numeric literal"]);
}

#[test]
fn a_stand_in_knows_a_feature_that_the_rules_fix() {
    let table = tree(
        "#if B\nfn f() -> u32 { return 1u; }\n#endif\nOUT; MAIN { if #{A} { out[0] = f(); } }
        -- features
        A = { dynamic = true }
        B = {}
        [[shaders.main.rules]]
        require = '!A || B'
        reason = 'r'",
    )
    .table();
    let shader = &table.shaders[0];
    let reads = |key| table.wgsl(shader, shader.stand_in(key).unwrap().text).contains("read_A");
    assert_eq!([reads(0b00), reads(0b10)], [false, true]);
}
