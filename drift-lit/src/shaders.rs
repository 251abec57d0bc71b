//! The keys, groups and table of the library's shaders.
//!
//! The shaders of bloom, glass, particles, cloth and the like are in the table too. The library's types
//! draw with those, and their Rust is no part of the API.

#[rustfmt::skip]
#[path = "generated/shaders.rs"]
mod generated;

// The Rust that drift generates for a user's shaders names each key that shares a feature with theirs,
// and each group that they list. Users check that in, so none of those may be renamed or removed.
#[doc(hidden)]
pub use generated::*;

pub use generated::{
    BIN_LIGHTS, BinLightsGroup0, BinLightsKey, CLEAR_SLOT, ClearSlotKey, DEPTH, DepthKey, LIT,
    LitCasterGroup, LitDrawGroup, LitKey, LitMaterialGroup, LitPbrMaterialGroup, LitPbrViewGroup,
    LitViewGroup, MARK_SLOTS, MarkSlotsGroup0, MarkSlotsKey, Model, PBR, PBR_DEPTH, PBR_SKY,
    PbrDepthKey, PbrKey, PbrSkyKey, REQUEST_PAGES, RequestPagesGroup0, RequestPagesKey, SKY,
    Shadows, SkyKey, TABLE, bin_lights, clear_slot, depth, layouts, lit, mark_slots, pbr,
    pbr_depth, pbr_sky, request_pages, sky,
};
