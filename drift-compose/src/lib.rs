//! The composer of drift: from the text of modules and a key to WGSL.
//!
//! It reads no files and starts no threads, so it runs in a build, in a game and on wasm. It is a
//! part of `drift-shaders`, which is the crate to depend on: nothing here is a stable API.
//!
//! Each folder uses only those above it.
//!
//! | Folder | Job |
//! |---|---|
//! | `base` | Spans, ids, faults and limits |
//! | `syntax` | Tokens, the tree, scopes and the printer |
//! | `front` | A file and a key to its live declarations |
//! | `link` | Paths, replacements, reachability and output names |
//! | `reflect` | Entry points and bindings, from naga. It needs the cargo feature `reflect`. |
//! | `demand` | Composes from a table at run time, and shrinks a failure to its condition |

// These are public only for drift's other crates, which depend on this exact version. Hiding them
// from rustdoc alone keeps the lint that asks for their documentation.
#[cfg_attr(doc, doc(hidden))]
pub mod base;
#[cfg_attr(doc, doc(hidden))]
pub mod demand;
#[cfg_attr(doc, doc(hidden))]
pub mod front;
#[cfg_attr(doc, doc(hidden))]
pub mod link;
#[cfg(feature = "reflect")]
#[cfg_attr(doc, doc(hidden))]
pub mod reflect;
#[cfg_attr(doc, doc(hidden))]
pub mod syntax;
