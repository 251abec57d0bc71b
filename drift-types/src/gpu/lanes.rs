//! Writes a padded value 16 bytes at a time.
//!
//! Written field by field, a record is bound by its number of stores: a `Vec3` and its padding take
//! three. Here it is encoded into an array that the optimiser keeps in registers, and each 16 bytes
//! of that leave in one store.

use super::value::GpuType;
use crate::layout::types::{Kind, Type};
use glam::Vec4;

/// Whether a `Vec4` can be one register. Elsewhere nothing is gained, and on x87 a move of a float may
/// change the bits of a NaN.
pub(super) const ARE_REGISTERS: bool = cfg!(any(target_feature = "sse2", target_feature = "neon"));

const LANE: usize = 16;
const MOST_LANES: usize = 16;

/// Whether elements of `ty` gain by [`encode`].
pub(super) const fn suits(ty: &Type) -> bool {
    ARE_REGISTERS
        && (ty.has_padding() || ty.size() != ty.stride())
        && ty.stride().is_multiple_of(LANE)
        && ty.stride() <= LANE * MOST_LANES
        && unrolls(ty)
}

/// Whether `ty` has only short arrays. The loop over a longer one would keep the value in memory,
/// where a wide load after narrow stores stalls.
const fn unrolls(ty: &Type) -> bool {
    if let Kind::Array { element, len } = ty.kind() {
        return matches!(len, Some(..=4)) && unrolls(element);
    }
    let mut fields = ty.fields();
    while let [field, rest @ ..] = fields {
        if !unrolls(field.ty) {
            return false;
        }
        fields = rest;
    }
    true
}

/// Fills `slot`, which is one stride long, with a `value` whose type [`suits`].
#[inline(always)]
pub(super) fn encode<T: GpuType>(value: &T, slot: &mut [u8]) {
    let mut staged = [[0.0f32; 4]; MOST_LANES];
    value.encode(&mut bytemuck::bytes_of_mut(&mut staged)[..T::SIZE]);
    // A loop might not be unrolled, and an index that varies would keep `staged` in memory.
    macro_rules! store {
        ($($lane:literal)*) => {$(
            if const { $lane * LANE < T::TYPE.stride() } {
                let [x, y, z, w] = staged[$lane];
                slot[$lane * LANE..][..LANE].copy_from_slice(bytemuck::bytes_of(&Vec4::new(x, y, z, w)));
            }
        )*};
    }
    store!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}
