//! A shading library for wgpu, built on drift: lights, shadows, materials and animation.
