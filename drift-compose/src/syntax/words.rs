//! Which words WGSL keeps for itself, as wgpu's naga reads it. A test holds the lists to naga.

use super::lex::is_word_start;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The words that the specification reserves for later.
const RESERVED: &str = "
    NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
    cast catch class co_await co_return co_yield coherent column_major common compile
    compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete
    demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough
    filter final finally friend from fxgroup get goto groupshared highp impl implements import
    inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
    mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
    noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
    precise precision premerge priv protected pub public readonly ref regardless register
    reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
    static_assert static_cast std subroutine super target template this thread_local throw trait try
    type typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual
    volatile wgsl where with writeonly yield";

/// Types and type generators.
const TYPES: &str = "
    RayDesc RayIntersection acceleration_structure array atomic binding_array bool coop_mat16x16
    coop_mat8x8 f16 f32 f64 hit_object i16 i32 i64 mat2x2 mat2x2f mat2x2h mat2x3 mat2x3f mat2x3h
    mat2x4 mat2x4f mat2x4h mat3x2 mat3x2f mat3x2h mat3x3 mat3x3f mat3x3h mat3x4 mat3x4f mat3x4h
    mat4x2 mat4x2f mat4x2h mat4x3 mat4x3f mat4x3h mat4x4 mat4x4f mat4x4h ptr ray_query sampler
    sampler_comparison texture_1d texture_2d texture_2d_array texture_3d texture_cube
    texture_cube_array texture_depth_2d texture_depth_2d_array texture_depth_cube
    texture_depth_cube_array texture_depth_multisampled_2d texture_external texture_multisampled_2d
    texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d u16 u32 u64
    vec2 vec2f vec2h vec2i vec2u vec3 vec3f vec3h vec3i vec3u vec4 vec4f vec4h vec4i vec4u";

/// Address spaces, access modes and texel formats.
const ENUMERANTS: &str = "
    bgra8unorm function private push_constant r16float r16sint r16snorm r16uint r16unorm r32float
    r32sint r32uint r64uint r8sint r8snorm r8uint r8unorm read read_write rg11b10ufloat rg16float
    rg16sint rg16snorm rg16uint rg16unorm rg32float rg32sint rg32uint rg8sint rg8snorm rg8uint
    rg8unorm rgb10a2uint rgb10a2unorm rgba16float rgba16sint rgba16snorm rgba16uint rgba16unorm
    rgba32float rgba32sint rgba32uint rgba8sint rgba8snorm rgba8uint rgba8unorm storage uniform
    workgroup write";

/// Built-in functions.
const FUNCTIONS: &str = "
    abs acos acosh all any arrayLength asin asinh atan atan2 atanh atomicAdd atomicAnd
    atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore
    atomicSub atomicXor bitcast ceil clamp coopLoad coopLoadT coopMultiplyAdd coopStore coopStoreT
    cos cosh countLeadingZeros countOneBits countTrailingZeros cross debugPrintf degrees determinant
    distance dot dot4I8Packed dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp
    exp2 extractBits faceForward firstLeadingBit firstTrailingBit floor fma fract frexp fwidth
    fwidthCoarse fwidthFine getCandidateHitVertexPositions getCommittedHitVertexPositions
    hitObjectExecuteShader hitObjectGetIntersection hitObjectIsEmpty hitObjectIsHit hitObjectIsMiss
    hitObjectRecordEmpty hitObjectRecordFromQuery hitObjectRecordMiss hitObjectTraceRay insertBits
    inverseSqrt ldexp length log log2 max min mix modf normalize pack2x16float pack2x16snorm
    pack2x16unorm pack4x8snorm pack4x8unorm pack4xI8 pack4xI8Clamp pack4xU8 pack4xU8Clamp pow
    quadBroadcast quadSwapDiagonal quadSwapX quadSwapY quantizeToF16 radians
    rayQueryConfirmIntersection rayQueryGenerateIntersection rayQueryGetCandidateIntersection
    rayQueryGetCommittedIntersection rayQueryInitialize rayQueryProceed rayQueryTerminate reflect
    refract reorderThread reverseBits round saturate select sign sin sinh smoothstep sqrt step
    storageBarrier subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBarrier
    subgroupBroadcast subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul
    subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr
    subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor tan tanh
    textureAtomicAdd textureAtomicAnd textureAtomicMax textureAtomicMin textureAtomicOr
    textureAtomicXor textureBarrier textureDimensions textureGather textureGatherCompare textureLoad
    textureNumLayers textureNumLevels textureNumSamples textureSample textureSampleBaseClampToEdge
    textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad
    textureSampleLevel textureStore traceRay transpose trunc unpack2x16float unpack2x16snorm
    unpack2x16unorm unpack4x8snorm unpack4x8unorm unpack4xI8 unpack4xU8 workgroupBarrier
    workgroupUniformLoad";

/// The constants of ray queries.
const CONSTANTS: &str = "
    RAY_FLAG_CULL_BACK_FACING RAY_FLAG_CULL_FRONT_FACING RAY_FLAG_CULL_NO_OPAQUE
    RAY_FLAG_CULL_OPAQUE RAY_FLAG_FORCE_NO_OPAQUE RAY_FLAG_FORCE_OPAQUE RAY_FLAG_NONE
    RAY_FLAG_SKIP_AABBS RAY_FLAG_SKIP_CLOSEST_HIT_SHADER RAY_FLAG_SKIP_TRIANGLES
    RAY_FLAG_TERMINATE_ON_FIRST_HIT RAY_QUERY_INTERSECTION_AABB RAY_QUERY_INTERSECTION_GENERATED
    RAY_QUERY_INTERSECTION_NONE RAY_QUERY_INTERSECTION_TRIANGLE";

/// Whether `word` is a keyword of today's grammar, rather than a name.
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "alias"
            | "break"
            | "case"
            | "const"
            | "const_assert"
            | "continue"
            | "continuing"
            | "default"
            | "diagnostic"
            | "discard"
            | "else"
            | "enable"
            | "false"
            | "fn"
            | "for"
            | "if"
            | "let"
            | "loop"
            | "override"
            | "requires"
            | "return"
            | "struct"
            | "switch"
            | "true"
            | "var"
            | "while"
    )
}

/// Whether no declaration may take this name.
pub fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| RESERVED.split_whitespace().collect());
    word.starts_with("__") || is_keyword(word) || WORDS.contains(word)
}

/// Whether `text` is one word.
pub fn is_word(text: &str) -> bool {
    text.starts_with(is_word_start) && text.chars().all(unicode_ident::is_xid_continue)
}

/// The words that mean something with no declaration, as `vec3f` and `min` do.
pub fn predeclared() -> impl Iterator<Item = &'static str> {
    [TYPES, ENUMERANTS, FUNCTIONS, CONSTANTS].into_iter().flat_map(str::split_whitespace)
}

/// Whether `word` is one of [`predeclared`].
pub fn is_predeclared(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| predeclared().collect());
    WORDS.contains(word)
}

/// Whether a declaration called `word` can change what other code means without being named there,
/// as one called `uniform` does for every `var<uniform>`. `has_extensions` says whether the text
/// enables any.
pub fn is_read_by_grammar(word: &str, has_extensions: bool) -> bool {
    const OF_EXTENSIONS: &str = "A B C incoming_ray_payload ray_payload task_payload vertex_return";
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        [TYPES, ENUMERANTS, CONSTANTS, "bitcast immediate"]
            .into_iter()
            .flat_map(str::split_whitespace)
            .collect()
    });
    WORDS.contains(word) || has_extensions && OF_EXTENSIONS.split(' ').any(|other| other == word)
}

/// `text`, with each whole word for which `replacement` gives another replaced by that.
pub fn replace_words<'a>(
    text: &'a str,
    replacement: &dyn Fn(&'a str) -> Option<&'a str>,
) -> String {
    let is_apart = |c: char| !unicode_ident::is_xid_continue(c);
    String::from_iter(text.split_inclusive(is_apart).flat_map(|piece| {
        let word = piece.trim_end_matches(is_apart);
        [replacement(word).unwrap_or(word), &piece[word.len()..]]
    }))
}

#[cfg(test)]
mod tests {
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};

    /// Whether naga treats `word` otherwise than a name that it has never heard of.
    fn naga_knows(word: &str) -> bool {
        let outcome = |code: &str, name: &str| {
            let parsed = naga::front::wgsl::parse_str(&code.replace("NAME", name));
            parsed.err().map(|error| error.message().replace(&format!("`{name}`"), ""))
        };
        let probes = ["fn probe() { NAME(); }", "const probe = NAME;"];
        probes.iter().any(|probe| outcome(probe, word) != outcome(probe, "unheard_of"))
    }

    #[test]
    fn the_lists_are_nagas() {
        assert!(RESERVED.iter().all(|word| super::is_reserved(word)));
        assert!(super::RESERVED.split_whitespace().all(|word| RESERVED.contains(&word)));
        assert!(BUILTIN_IDENTIFIERS.iter().all(|word| super::is_predeclared(word)));
        for word in super::predeclared() {
            assert!(BUILTIN_IDENTIFIERS.contains(&word) || naga_knows(word), "{word}");
        }
        assert!(!naga_knows("position"));
    }
}
