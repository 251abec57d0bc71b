//! Written by `generate.rs`. Do not edit.

use crate::sample::{Season, Sides, records};
use drift_types::glam::*;
use drift_types::{Atomic, f16};

const THREE: usize = 3;

records! {
    S0 { a: [UVec4; 5], b: Season, c: f32, d: f32 }
    S1: ShaderType { a: Mat4, b: f32, c: f32, d: i32, e: f32 }
    S2: ShaderType { #[gpu(align = 8)] #[shader(align(8))] a: u32, b: UVec3, c: u32, d: S1, #[gpu(align = 32)] #[shader(align(32))] e: [IVec4; THREE], f: Vec2 }
    S3: ShaderType { a: S2, #[gpu(size = 12)] #[shader(size(12))] #[gpu(align = 32)] #[shader(align(32))] b: Vec2, #[gpu(size = 32)] #[shader(size(32))] c: UVec4, d: f32, e: [UVec2; 5], f: S2 }
    S4: ShaderType { a: IVec3 }
    S5: ShaderType { a: S4, b: Mat3 }
    S6 { a: UVec4, b: [UVec3; THREE] }
    S7: ShaderType { a: IVec2, b: [[f32; 1]; THREE], c: Mat3, d: Mat4 }
    S8 { a: f32 }
    S9: ShaderType { #[gpu(align = 16)] #[shader(align(16))] a: i32, b: S1, c: [[Vec2; 2]; THREE], d: Mat4, e: u32, f: i32 }
    S10: ShaderType { a: Mat4, b: IVec4 }
    S11: ShaderType { a: f32, b: S1 }
    S12: ShaderType { a: UVec4 }
    S13: ShaderType { a: f32, b: S2, #[shader(size(runtime))] c: Vec<f32> }
    S14 { a: [f32; 1], b: Vec2, c: [Mat3A; 2], d: [UVec4; 1] }
    S15: ShaderType { a: [UVec2; 1], #[shader(size(runtime))] b: Vec<Vec3> }
    #[gpu(align = 32)] S16 { a: S6, #[gpu(size = 28)] b: UVec3, c: Vec2, #[gpu(size = 16)] d: f32, #[gpu(align = 8)] e: f16, f: S7 }
    S17: ShaderType { a: Vec3, b: [Mat4; 2] }
    S18: ShaderType { a: IVec2, #[gpu(align = 8)] #[shader(align(8))] b: f32, c: Vec3, #[gpu(align = 32)] #[shader(align(32))] d: [[S4; THREE]; THREE], e: S1 }
    S19: ShaderType { #[gpu(size = 188)] #[shader(size(188))] #[gpu(align = 32)] #[shader(align(32))] a: [[S12; 5]; 2], b: S2, c: f32, #[gpu(align = 64)] #[shader(align(64))] d: S17, e: S11, #[gpu(size = 20)] #[shader(size(20))] f: IVec4 }
    S20 { a: Vec4, b: [Affine3A; 5], c: [f32; 5], d: S1, e: IVec2, f: f32 }
    S21 { a: u32, #[gpu(size = 24)] b: i32, #[gpu(align = 16)] c: f32, d: UVec4 }
    S22: ShaderType { #[gpu(size = 24)] #[shader(size(24))] a: UVec4, b: S2, c: S10, #[shader(size(runtime))] d: Vec<UVec2> }
    S23 { a: S11, b: i32, #[gpu(align = 64)] c: Mat3A, #[gpu(align = 64)] d: Mat4, e: Mat3, f: [[i32; 5]; 1] }
    S24: ShaderType { a: S18, b: S18, c: Mat4, d: [[u32; 5]; 5], e: [u32; 5] }
    S25 { a: i32, b: UVec3, c: [S1; THREE], d: Affine3A }
    S26 { #[gpu(size = 12)] a: Sides, b: Atomic<i32>, c: Vec<S2> }
    #[gpu(align = 32)] S27 { a: Vec4, b: Mat4, c: Vec3, d: [Mat3A; 1], e: Affine2 }
    S28 { a: i32, b: S12 }
    S29: ShaderType { #[gpu(align = 8)] #[shader(align(8))] a: [u32; 1], #[gpu(size = 24)] #[shader(size(24))] b: Vec3, #[gpu(size = 276)] #[shader(size(276))] c: S18 }
    S30: ShaderType { #[gpu(size = 96)] #[shader(size(96))] #[gpu(align = 64)] #[shader(align(64))] a: [Vec3; 5], #[gpu(size = 52)] #[shader(size(52))] b: Mat3 }
    #[gpu(align = 32)] S31 { a: S17, #[gpu(size = 40)] b: S4, #[gpu(align = 8)] c: u32 }
    S32 { a: Mat4 }
    S33 { #[gpu(align = 64)] a: Vec3A, b: f16, c: S2, #[gpu(align = 128)] d: S27, e: [UVec3; 5] }
    S34: ShaderType { a: IVec3, b: S11 }
    S35: ShaderType { a: f32, #[gpu(align = 16)] #[shader(align(16))] b: [Mat2; THREE], c: Vec4 }
    S36: ShaderType { a: [[Mat3; 1]; 1], b: Vec4, c: f32, d: IVec4, #[gpu(align = 32)] #[shader(align(32))] e: IVec3, f: [[UVec2; 1]; THREE] }
    S37: ShaderType { a: UVec4, b: Mat4, c: [UVec2; 2], d: [UVec3; THREE] }
    S38: ShaderType { a: f32, b: S34, #[gpu(size = 16)] #[shader(size(16))] c: f32, d: Mat3, #[shader(size(runtime))] e: Vec<S4> }
    S39: ShaderType { #[gpu(size = 36)] #[shader(size(36))] a: S12, b: [[UVec3; THREE]; THREE], #[shader(size(runtime))] c: Vec<[[S4; THREE]; 1]> }
    S40: ShaderType { a: Mat4, b: UVec3, #[gpu(size = 28)] #[shader(size(28))] c: [i32; 5], d: Mat4, e: S17 }
    S41 { a: S32, b: Vec<UVec3> }
    S42: ShaderType { #[gpu(size = 168)] #[shader(size(168))] a: [[[UVec3; 1]; 5]; 2], #[gpu(align = 16)] #[shader(align(16))] b: f32, c: Vec4, d: IVec2, e: [Vec4; 2], f: UVec3 }
    S43 { #[gpu(size = 108)] a: S10, #[gpu(size = 152)] b: S37, c: Sides, d: S27 }
    S44: ShaderType { a: UVec4, b: IVec2, #[gpu(align = 16)] #[shader(align(16))] c: i32 }
    S45: ShaderType { a: f32, b: S17, c: Vec4, d: u32, e: S9, f: [S10; 2] }
    S46 { a: Atomic<u32>, b: S5, #[gpu(align = 16)] c: [[f32; 5]; 1], d: Mat4, e: Vec3 }
    S47 { #[gpu(align = 8)] a: f32, #[gpu(size = 88)] b: S6 }
    S48: ShaderType { a: S2 }
    S49: ShaderType { a: UVec3 }
    S50 { #[gpu(align = 32)] a: S10 }
    S51 { #[gpu(size = 148)] a: S37, b: Vec4, c: Sides, d: [S12; 5] }
    S52: ShaderType { #[gpu(size = 40)] #[shader(size(40))] a: Mat2, b: S17, #[gpu(align = 8)] #[shader(align(8))] c: f32, d: f32 }
    S53 { #[gpu(align = 32)] a: Mat4, b: UVec2, c: Atomic<u32>, d: IVec4 }
    S54: ShaderType { a: [Vec3; THREE], b: u32, #[gpu(size = 148)] #[shader(size(148))] c: S17, d: [S49; 2], e: IVec4 }
    S55: ShaderType { a: [IVec3; 1], b: S2, c: IVec3, d: [f32; THREE] }
    S56: ShaderType { #[gpu(align = 64)] #[shader(align(64))] a: Vec3, #[gpu(align = 64)] #[shader(align(64))] b: Vec3, c: Vec3, d: S2, e: [f32; 5], f: Vec2 }
    S57: ShaderType { a: S30, b: Mat3, #[gpu(size = 24)] #[shader(size(24))] c: Vec3, d: [IVec2; 2] }
    S58 { #[gpu(align = 32)] a: S35, #[gpu(size = 32)] b: UVec3, c: S7, d: IVec3, e: IVec4, f: IVec2 }
    S59: ShaderType { a: IVec2, b: Mat4, #[gpu(size = 148)] #[shader(size(148))] c: S17, d: UVec4, e: [u32; 1] }
    S60: ShaderType { a: Mat2, b: S52, #[gpu(size = 40)] #[shader(size(40))] c: Vec3 }
    S61: ShaderType { a: u32, b: S7, c: Mat4, d: [Mat4; 5], #[gpu(size = 28)] #[shader(size(28))] e: Vec4, #[shader(size(runtime))] f: Vec<S17> }
    S62: ShaderType { #[gpu(align = 32)] #[shader(align(32))] a: IVec2, b: IVec2 }
    S63: ShaderType { a: [[Vec2; 5]; THREE] }
    S64 { a: u32, b: Season, c: [[u32; 5]; THREE], #[gpu(align = 8)] d: f16, e: f32, f: Vec<S28> }
    S65 { a: S52, b: Mat4 }
    S66: ShaderType { a: [[[IVec4; 1]; 2]; 5], b: [u32; 1], c: [IVec2; 1], d: S48, #[gpu(align = 32)] #[shader(align(32))] e: UVec4, f: Mat4 }
    S67 { a: f32, #[gpu(align = 64)] b: [S10; 5], c: Season, d: Mat3, e: S52, #[gpu(size = 16)] f: bool }
    S68: ShaderType { a: u32, b: IVec2, c: [Mat2; 5], d: f32 }
    S69: ShaderType { a: UVec3 }
    S70 { a: Vec3 }
    S71: ShaderType { a: UVec4 }
    #[gpu(align = 64)] S72 { #[gpu(align = 32)] a: Affine3A, b: Affine3A }
    #[gpu(align = 32)] S73 { a: Mat4, b: [S21; THREE], c: [Affine2; THREE] }
    #[gpu(align = 32)] S74 { a: S7, b: u32, #[gpu(align = 16)] c: [u32; 5], d: Affine3A, e: [UVec2; 5] }
    S75 { a: IVec2, #[gpu(size = 212)] b: S31 }
    S76: ShaderType { a: Mat4, #[gpu(size = 32)] #[shader(size(32))] b: S71, c: S2, #[shader(size(runtime))] d: Vec<S44> }
    S77 { #[gpu(align = 64)] a: Quat, b: [Quat; 5], c: [f16; 2], d: f16, e: f16 }
    S78 { a: Sides, #[gpu(align = 32)] b: [S70; 1], c: S72, #[gpu(size = 80)] d: Affine3A }
    S79: ShaderType { a: [Mat2; THREE], b: UVec2, c: S12, d: Mat3, e: i32 }
    S80 { a: f32, b: Affine2, c: S9, d: u32, e: Mat4 }
    S81 { a: UVec3, b: Sides, #[gpu(size = 28)] c: Atomic<i32>, #[gpu(size = 92)] d: S21 }
    S82: ShaderType { a: [S5; 5], b: Mat3 }
    S83: ShaderType { #[gpu(size = 76)] #[shader(size(76))] a: S5, #[gpu(size = 24)] #[shader(size(24))] b: UVec2, c: [[Vec3; 5]; 2], d: S48 }
    S84: ShaderType { a: IVec3, b: S17, #[gpu(align = 16)] #[shader(align(16))] c: IVec2, #[gpu(size = 60)] #[shader(size(60))] d: [S12; 2], e: f32, f: u32 }
    S85: ShaderType { a: f32, b: Vec3, c: S2, #[gpu(size = 24)] #[shader(size(24))] #[gpu(align = 64)] #[shader(align(64))] d: UVec3 }
    S86 { a: Sides, b: Sides, c: Mat3, d: Affine2 }
    S87 { a: Mat3A, b: IVec4, c: u32 }
    S88: ShaderType { a: S44, b: [IVec4; 1], c: Vec2, d: [UVec2; 2] }
    S89: ShaderType { a: Vec2 }
    S90: ShaderType { #[gpu(align = 64)] #[shader(align(64))] a: Mat3 }
    #[gpu(align = 64)] S91 { a: Vec3, b: [UVec3; 5], #[gpu(align = 32)] c: Affine3A, d: Vec2, e: Sides }
    S92 { a: Quat, b: [S8; 2] }
    S93 { a: Sides, b: S52, #[gpu(align = 32)] c: Mat3A, d: UVec3, e: Mat3, f: Mat2 }
    S94: ShaderType { a: UVec2, b: i32 }
    S95: ShaderType { a: Vec4, b: [S44; THREE], #[gpu(align = 16)] #[shader(align(16))] c: u32, d: u32, e: UVec2 }
    S96 { #[gpu(size = 32)] #[gpu(align = 32)] a: IVec4, b: S94 }
    S97 { a: UVec4, b: [f32; 1], c: S49, #[gpu(size = 172)] d: S81 }
    S98 { a: Vec<UVec3> }
    S99: ShaderType { #[gpu(size = 260)] #[shader(size(260))] a: S18, #[gpu(align = 64)] #[shader(align(64))] b: UVec3, c: [Mat2; THREE], #[gpu(size = 28)] #[shader(size(28))] d: Mat2 }
    S100: ShaderType { a: u32, #[gpu(size = 68)] #[shader(size(68))] b: [IVec2; 5], c: i32, #[gpu(size = 24)] #[shader(size(24))] d: S49, e: S44, #[gpu(size = 24)] #[shader(size(24))] f: f32 }
    S101 { a: f32, b: Vec<bool> }
    S102: ShaderType { a: IVec3 }
    S103 { a: Vec4, b: bool, #[gpu(align = 64)] c: Affine3A, d: S53 }
    S104: ShaderType { #[gpu(size = 180)] #[shader(size(180))] a: S95, b: [Mat4; 5], c: [Mat3; 5], #[shader(size(runtime))] d: Vec<[IVec3; THREE]> }
    S105 { #[gpu(size = 28)] a: u32, b: Vec3, #[gpu(align = 32)] c: S0, d: f32, #[gpu(align = 16)] e: i32, f: Vec<S62> }
    S106 { a: S92, b: S46, c: Vec4, #[gpu(align = 32)] d: S6, e: Vec3A, f: Vec<IVec4> }
    S107 { a: UVec2, b: [u32; 2], c: Mat3A, d: Vec3A }
    S108: ShaderType { #[shader(size(runtime))] a: Vec<[Vec3; 1]> }
    S109: ShaderType { a: f32, #[gpu(size = 60)] #[shader(size(60))] #[gpu(align = 64)] #[shader(align(64))] b: Mat3, #[gpu(size = 52)] #[shader(size(52))] c: Mat3, d: Vec4 }
    S110 { a: Atomic<i32>, b: UVec4, c: S86, d: Mat2, e: [Quat; 1] }
    S111: ShaderType { #[gpu(size = 36)] #[shader(size(36))] #[gpu(align = 32)] #[shader(align(32))] a: IVec3, b: S36, #[gpu(align = 64)] #[shader(align(64))] c: Vec3, d: IVec2, e: Mat2, #[gpu(size = 20)] #[shader(size(20))] f: Mat2 }
    S112: ShaderType { a: S11, #[gpu(size = 24)] #[shader(size(24))] #[gpu(align = 16)] #[shader(align(16))] b: [[IVec2; 1]; 1], #[gpu(size = 68)] #[shader(size(68))] #[gpu(align = 16)] #[shader(align(16))] c: [UVec2; 5], d: u32 }
    S113 { a: [f32; 5] }
    S114: ShaderType { a: Vec2, b: u32, c: Vec3, d: S95, e: Mat4, f: u32 }
    S115 { a: UVec4, #[gpu(size = 72)] b: S96, c: Atomic<u32> }
    S116: ShaderType { a: [u32; 2], b: u32, #[gpu(align = 32)] #[shader(align(32))] c: UVec3 }
    S117: ShaderType { #[gpu(size = 16)] #[shader(size(16))] a: u32 }
    S118 { #[gpu(align = 32)] a: [[Affine2; THREE]; 5], #[gpu(align = 64)] b: Vec4, #[gpu(size = 8)] c: u32, d: f16, e: S55 }
    #[gpu(align = 32)] S119 { a: [[Vec4; 1]; 1] }
    S120: ShaderType { a: Vec3 }
    #[gpu(align = 128)] S121 { a: S102, #[gpu(size = 52)] #[gpu(align = 64)] b: [Mat3; 1], c: u32, d: S49, e: UVec2, f: Vec<u32> }
    S122 { a: Mat4, #[gpu(size = 88)] #[gpu(align = 64)] b: Mat3A, c: UVec4, d: Sides, #[gpu(align = 8)] e: f16, f: Season }
    S123 { #[gpu(size = 64)] a: [UVec4; THREE], b: S77, c: [S116; 5], d: S7 }
    S124 { a: S94, b: S62, c: f16, d: Vec<Mat3> }
    S125: ShaderType { a: [[i32; 2]; THREE] }
    S126: ShaderType { a: [u32; 2], b: IVec4, c: f32, d: S102, #[shader(size(runtime))] e: Vec<IVec4> }
    S127: ShaderType { a: UVec4, b: Mat3 }
    S128: ShaderType { a: [IVec2; 5], b: [[UVec4; 2]; 1], c: IVec2, d: Vec3, #[gpu(size = 36)] #[shader(size(36))] e: UVec3 }
    S129 { a: f16, b: f16, c: S48, d: Vec<f16> }
    S130 { a: S72, b: u32, #[gpu(size = 52)] c: [Vec3A; THREE], d: [S71; 1] }
    S131 { #[gpu(size = 32)] a: u32 }
    S132: ShaderType { a: UVec3, b: S117, c: [Mat3; 1], #[gpu(align = 32)] #[shader(align(32))] d: [Mat2; 5], #[gpu(size = 32)] #[shader(size(32))] e: Vec4, #[gpu(size = 20)] #[shader(size(20))] f: UVec2 }
    S133: ShaderType { #[gpu(size = 32)] #[shader(size(32))] a: u32, b: UVec2, c: IVec2, d: S79 }
    S134: ShaderType { a: S95, b: f32, c: S30 }
    S135: ShaderType { a: S30, b: S68 }
    S136 { a: f32, b: Mat3 }
    S137 { a: f32 }
    #[gpu(align = 64)] S138 { a: f16, b: Quat, c: S69, d: UVec4, #[gpu(align = 32)] e: IVec4, #[gpu(size = 20)] f: i32 }
    S139: ShaderType { a: S79, b: f32, c: S63, d: Vec4 }
    S140 { a: UVec4, b: Mat3 }
    S141 { a: Affine2, b: S31, c: S140 }
    S142: ShaderType { a: f32, #[shader(size(runtime))] b: Vec<[u32; 1]> }
    S143: ShaderType { a: Mat4, b: [UVec3; 2], #[gpu(size = 72)] #[shader(size(72))] c: Mat4, #[gpu(size = 40)] #[shader(size(40))] d: Mat2, e: Mat4, #[gpu(align = 128)] #[shader(align(128))] f: S116 }
    S144: ShaderType { a: f32, b: [S35; 1], #[gpu(size = 12)] #[shader(size(12))] c: UVec2, d: Mat3, e: S12 }
    S145: ShaderType { a: [Vec4; THREE], b: Vec2 }
    #[gpu(align = 8)] S146 { #[gpu(size = 26)] a: f16, b: bool }
    S147 { a: f16, #[gpu(size = 32)] b: Vec3, c: f32, d: Atomic<i32> }
    S148 { a: [Atomic<i32>; THREE], b: Mat2, #[gpu(size = 140)] c: [S96; 2], d: [S5; 2], #[gpu(align = 16)] e: [Atomic<i32>; 2] }
    S149 { a: [Vec2; 5] }
    S150: ShaderType { a: [Mat2; 2], b: UVec2, c: [S102; 5], d: S69, e: UVec4, f: Vec3 }
    S151 { a: S18, b: i32, c: S48, d: S116 }
    S152: ShaderType { a: S71, b: Mat3, c: [Vec3; 2], d: S116, e: [Vec3; 5] }
    S153 { a: IVec3, #[gpu(size = 12)] b: UVec2, c: S36, d: S145, e: f16 }
    S154: ShaderType { a: S128, #[gpu(align = 8)] #[shader(align(8))] b: u32, c: UVec4 }
    S155 { a: bool, b: Mat3, c: [Mat2; 5], #[gpu(align = 32)] d: Mat3A }
    #[gpu(align = 128)] S156 { a: i32, b: S30, c: [Quat; THREE], #[gpu(size = 24)] d: f32, #[gpu(size = 196)] e: S100, f: Vec<[Sides; 5]> }
    S157 { a: IVec2, b: Atomic<u32>, c: S37, d: IVec4, e: Vec3, f: Vec<u32> }
    S158: ShaderType { #[gpu(size = 172)] #[shader(size(172))] a: S128, #[gpu(size = 24)] #[shader(size(24))] b: Mat2, c: u32, d: UVec2 }
    S159: ShaderType { a: IVec4, b: UVec4, c: u32, d: S154, e: u32 }
    S160 { a: S103 }
    S161: ShaderType { #[gpu(size = 12)] #[shader(size(12))] a: UVec2, b: Mat2, c: [IVec3; 2] }
    S162: ShaderType { #[gpu(align = 8)] #[shader(align(8))] a: f32, b: Mat4, c: S44, d: Vec4 }
    S163 { a: u32, b: S8, c: Atomic<i32>, d: Quat }
    S164: ShaderType { #[gpu(size = 32)] #[shader(size(32))] a: Vec3, b: IVec4 }
    S165 { a: Atomic<u32>, #[gpu(size = 24)] b: Vec3A, c: u32, d: Vec3A, e: IVec3, #[gpu(size = 12)] f: bool }
    S166: ShaderType { a: Mat3, b: [Vec4; 5], #[shader(size(runtime))] c: Vec<S71> }
    S167: ShaderType { a: [UVec3; THREE], b: UVec2, c: IVec4, d: S34 }
    S168 { a: Mat4, b: S30, c: f16, #[gpu(align = 8)] d: S137, e: Vec<IVec2> }
    S169: ShaderType { a: [Mat4; THREE] }
    S170: ShaderType { a: Vec4, b: S30, c: i32, d: S88, e: Vec4, f: [IVec3; 2] }
    S171: ShaderType { a: UVec2, #[gpu(size = 20)] #[shader(size(20))] b: u32, c: u32, d: [[S127; 1]; THREE] }
    S172: ShaderType { #[gpu(size = 108)] #[shader(size(108))] a: S68, b: [UVec2; 1], c: i32, d: Mat2, #[gpu(align = 128)] #[shader(align(128))] e: S116 }
    #[gpu(align = 32)] S173 { #[gpu(align = 16)] a: u32, b: f32, c: Atomic<u32> }
    S174: ShaderType { a: IVec2, b: S44, c: Mat2 }
    S175 { a: IVec2, b: Mat3, c: UVec2, #[gpu(size = 22)] #[gpu(align = 4)] d: f16 }
    S176: ShaderType { a: S11, #[gpu(size = 44)] #[shader(size(44))] b: IVec4, c: UVec3, d: UVec4, e: [UVec3; 5], f: u32 }
    S177: ShaderType { #[gpu(size = 44)] #[shader(size(44))] a: Mat2 }
    S178: ShaderType { #[gpu(size = 28)] #[shader(size(28))] a: IVec3 }
    S179: ShaderType { #[gpu(align = 16)] #[shader(align(16))] a: [Vec2; 1], b: IVec3, c: S44 }
    S180 { #[gpu(size = 32)] a: Vec2, b: S171, c: Affine3A }
    S181 { a: Affine3A, b: S96, c: Mat3 }
    S182 { a: [Vec4; 5], b: Vec2, #[gpu(size = 24)] #[gpu(align = 16)] c: Season }
    S183 { a: Vec2 }
    #[gpu(align = 64)] S184 { #[gpu(align = 32)] a: Vec3A, b: [Affine3A; 2], #[gpu(align = 32)] c: UVec4 }
    S185: ShaderType { a: UVec4, b: IVec3 }
    S186: ShaderType { #[gpu(align = 32)] #[shader(align(32))] a: [Vec2; 1] }
    S187: ShaderType { a: Mat4, b: Vec4, c: i32 }
    S188 { a: S79, b: UVec3, c: UVec2 }
    S189 { a: S182, #[gpu(align = 32)] b: S159, c: Atomic<i32> }
    S190: ShaderType { a: UVec4, b: S158, c: i32, d: Vec4, e: Mat3 }
    #[gpu(align = 32)] S191 { a: Affine3A }
    S192 { #[gpu(align = 32)] a: Mat3A, #[gpu(align = 64)] b: S188, c: i32 }
    S193 { a: f16, b: UVec3, c: IVec2 }
    S194: ShaderType { a: [IVec2; 2], b: S5, c: f32, d: Vec2, #[gpu(size = 80)] #[shader(size(80))] e: Mat4, f: [f32; 5] }
    S195: ShaderType { a: IVec4, b: S132 }
    S196 { a: f32, b: Vec3, c: [[i32; 2]; 2], d: Vec<S44> }
    #[gpu(align = 32)] S197 { a: Vec<UVec4> }
    S198: ShaderType { #[gpu(align = 32)] #[shader(align(32))] a: Mat3, #[gpu(size = 16)] #[shader(size(16))] b: IVec3, c: [IVec4; 5], d: Mat3, e: Vec3, f: UVec2 }
    S199 { a: [IVec4; 1], #[gpu(size = 24)] #[gpu(align = 8)] b: Atomic<u32> }
    S200: ShaderType { a: S69, b: IVec4, #[gpu(align = 64)] #[shader(align(64))] c: IVec3, d: Mat2, e: f32 }
    S201: ShaderType { a: IVec3, #[gpu(align = 8)] #[shader(align(8))] b: [u32; 2], c: S11, #[gpu(size = 16)] #[shader(size(16))] d: u32 }
    S202 { a: Atomic<i32>, b: Sides }
    S203: ShaderType { a: Vec4, b: UVec4, c: Vec3 }
    S204 { #[gpu(align = 64)] a: [Mat3A; THREE] }
    S205: ShaderType { a: UVec3, b: [IVec2; 1], c: Mat3, #[gpu(size = 12)] #[shader(size(12))] d: f32, e: S55, f: [UVec3; THREE] }
    S206: ShaderType { a: Mat4 }
    S207: ShaderType { a: S206 }
    S208 { a: Atomic<i32>, b: Vec3A, c: Vec<Affine3A> }
    S209 { a: Affine3A }
    S210 { a: Vec3, b: UVec2, #[gpu(size = 124)] c: S0 }
    S211 { #[gpu(align = 64)] a: Mat3, #[gpu(align = 16)] b: Atomic<u32>, c: S0, d: f16, e: S77, #[gpu(align = 64)] f: Quat }
    S212 { a: [[IVec4; 5]; 5], #[gpu(size = 32)] b: f32, c: Affine2 }
    S213 { a: Mat3A }
    S214: ShaderType { #[shader(size(runtime))] #[gpu(align = 32)] #[shader(align(32))] a: Vec<Vec4> }
    S215: ShaderType { a: Mat3, b: S128, c: S144, d: S7, e: UVec4 }
    S216 { a: S161, b: S161, c: u32, d: Season, e: [u32; 2] }
    S217 { a: S34, #[gpu(size = 8)] b: Sides, #[gpu(size = 40)] c: S117, #[gpu(align = 8)] d: f16 }
    S218: ShaderType { a: UVec4, b: [f32; 1] }
    S219: ShaderType { a: f32, #[gpu(size = 20)] #[shader(size(20))] b: UVec3, #[gpu(align = 32)] #[shader(align(32))] c: Vec2, d: u32 }
    S220 { a: Vec4, b: Affine3A, c: u32, #[gpu(align = 128)] d: S55 }
    S221: ShaderType { a: [[i32; THREE]; 5], b: S49 }
    S222: ShaderType { #[shader(size(runtime))] a: Vec<IVec3> }
    S223 { a: Vec3 }
    S224 { #[gpu(size = 8)] a: Season, b: u32, c: [Mat4; THREE], #[gpu(size = 20)] d: Atomic<u32> }
    S225: ShaderType { a: f32, b: [UVec2; 1], c: UVec3, d: Vec2, #[shader(size(runtime))] #[gpu(align = 64)] #[shader(align(64))] e: Vec<UVec4> }
    #[gpu(align = 32)] S226 { #[gpu(align = 8)] a: u32, b: IVec3, c: f32, d: S144, e: [S117; 1] }
    S227: ShaderType { #[gpu(size = 20)] #[shader(size(20))] a: IVec2 }
    #[gpu(align = 128)] S228 { a: S204, b: f16 }
    S229 { a: UVec2, b: Mat2, c: Affine3A, #[gpu(align = 64)] d: Vec<Mat4> }
    S230: ShaderType { a: Vec4, b: [f32; THREE], #[gpu(align = 16)] #[shader(align(16))] c: u32 }
    S231: ShaderType { #[gpu(size = 164)] #[shader(size(164))] a: [[S4; 2]; 5], #[gpu(align = 16)] #[shader(align(16))] b: [[UVec2; THREE]; 5], c: S2, #[gpu(size = 28)] #[shader(size(28))] d: [[IVec2; 1]; 1], #[gpu(align = 32)] #[shader(align(32))] e: UVec4, #[gpu(size = 24)] #[shader(size(24))] f: [u32; THREE] }
    S232: ShaderType { a: S2, b: Vec2, #[gpu(size = 36)] #[shader(size(36))] #[gpu(align = 32)] #[shader(align(32))] c: UVec4, d: Vec3, #[gpu(size = 36)] #[shader(size(36))] e: Vec2, f: Mat2 }
    S233: ShaderType { a: f32, #[gpu(align = 32)] #[shader(align(32))] b: IVec2, c: Mat3, #[gpu(size = 24)] #[shader(size(24))] d: Vec2, e: Vec2, #[gpu(size = 72)] #[shader(size(72))] #[gpu(align = 64)] #[shader(align(64))] f: Mat3 }
    S234: ShaderType { a: IVec2, b: Mat4, c: [Mat2; 2], #[shader(size(runtime))] d: Vec<UVec4> }
    S235: ShaderType { #[gpu(size = 36)] #[shader(size(36))] a: IVec2, b: f32, c: S161, d: i32 }
    S236: ShaderType { a: [UVec2; 1], b: f32 }
    S237 { a: Mat3, b: S162, c: S183, d: S183 }
    S238: ShaderType { #[gpu(size = 28)] #[shader(size(28))] a: f32, #[gpu(size = 80)] #[shader(size(80))] #[gpu(align = 64)] #[shader(align(64))] b: S116 }
    S239: ShaderType { #[gpu(size = 16)] #[shader(size(16))] #[gpu(align = 8)] #[shader(align(8))] a: u32, b: Mat2 }
}
