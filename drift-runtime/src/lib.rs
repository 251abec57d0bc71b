//! The run side of drift: picks a shader variant and compiles its wgpu pipeline in the background.
