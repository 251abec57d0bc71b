//! A way to store lists of numbers that compresses well.

/// Stores a list as the differences between neighbours, which repeat where the values do not.
macro_rules! deltas {
    ($module:ident, $value:ty, $delta:ty) => {
        pub(crate) mod $module {
            use serde::{Deserialize, Deserializer, Serializer};

            pub fn serialize<S: Serializer>(values: &[$value], to: S) -> Result<S::Ok, S::Error> {
                let mut last = 0;
                to.collect_seq(values.iter().map(|&value| {
                    value.wrapping_sub(std::mem::replace(&mut last, value)) as $delta
                }))
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(
                from: D,
            ) -> Result<Vec<$value>, D::Error> {
                let mut last: $value = 0;
                let sums = Vec::<$delta>::deserialize(from)?.into_iter().map(|delta| {
                    last = last.wrapping_add(delta as $value);
                    last
                });
                Ok(sums.collect())
            }
        }
    };
}

deltas!(key_deltas, u128, i128);
deltas!(index_deltas, u32, i32);
