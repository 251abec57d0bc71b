//! Derive macros for drift's GPU records; use them through drift-types.
