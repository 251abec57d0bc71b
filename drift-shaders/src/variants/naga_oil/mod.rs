//! Has naga_oil compose a shader's own files, for a tree that relies on just what it does.
//!
//! naga_oil gives a module of naga's IR, which naga's writer turns back into text. That trip changes
//! names, which are put back, and loses some attributes, for which a shader is refused.

mod compose;
mod errors;
mod hazards;
mod imports;
mod write;

pub(super) use compose::NagaOil;
