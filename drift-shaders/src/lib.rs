//! The build side of drift: composes, checks and packs every variant of a WGSL shader.
