//! The bytes of a table: a header, then the deflated postcard encoding of [`Table`].

use super::contents::{OnDemand, Shader, Table};
use super::features::Meanings;
use super::source_map::SourceMap;
use super::sources::{Constant, Sources};
use serde::{Deserialize, Serialize};

/// The latest version of the format. Only a table with a source map, or with features whose values
/// are types or functions, is written in it.
pub const FORMAT_VERSION: u32 = 3;
/// The version of any other table that has an on-demand shader.
const ON_DEMAND_VERSION: u32 = 2;
/// The version of every other table, which release 0.1 reads too.
const LISTED_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"DRIFTTBL";
/// The magic number, then the version, both lengths and the checksum, each a little-endian `u32`.
const HEADER_LEN: usize = 24;
const CHECKSUM_AT: usize = 20;
const COMPRESSION_LEVEL: u8 = 9;

/// Why some bytes cannot be read as a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The bytes are something else.
    #[error("this is not a drift table: it does not start with `DRIFTTBL`")]
    NotATable,
    /// The end is missing.
    #[error("the table is cut short: it has {found} bytes and needs {expected}")]
    #[non_exhaustive]
    CutShort {
        /// How many bytes there are.
        found: usize,
        /// How many the header promises, or the length of a header.
        expected: usize,
    },
    /// A later release of drift wrote it.
    #[error(
        "the table is too new: its format is version {found}, and this release of drift reads \
         up to {FORMAT_VERSION}; update drift-runtime"
    )]
    #[non_exhaustive]
    TooNew {
        /// The table's format version.
        found: u32,
    },
    /// The bytes changed after they were written.
    #[error("the table is damaged: {0}; build it again")]
    Damaged(&'static str),
}

/// What format 3 adds to a shader.
#[derive(Serialize, Deserialize)]
struct Additions {
    /// One for each feature.
    meanings: Vec<Option<Meanings>>,
    source_map: Option<SourceMap>,
}

impl Additions {
    fn are_needed(shader: &Shader) -> bool {
        let mut constants = shader.on_demand.iter().flat_map(|demand| &demand.constants);
        shader.source_map.is_some()
            || shader.features.features.iter().any(|feature| feature.meanings.is_some())
            || constants.any(|(_, constant)| matches!(constant, Constant::Meant(..)))
    }

    fn of(shader: &Shader) -> Self {
        let meanings = shader.features.features.iter().map(|feature| feature.meanings.clone());
        Self { meanings: meanings.collect(), source_map: shader.source_map.clone() }
    }

    fn add_to(self, shader: &mut Shader) {
        shader.source_map = self.source_map;
        for (feature, meanings) in shader.features.features.iter_mut().zip(self.meanings) {
            feature.meanings = meanings;
        }
    }
}

impl Table {
    /// Encodes the table. Equal tables give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let on_demand = Vec::from_iter(self.shaders.iter().map(|shader| &shader.on_demand));
        let (version, plain) = if self.shaders.iter().any(Additions::are_needed) {
            let additions = Vec::from_iter(self.shaders.iter().map(Additions::of));
            (FORMAT_VERSION, postcard::to_allocvec(&(self, &self.sources, on_demand, additions)))
        } else if on_demand.iter().any(|shader| shader.is_some()) {
            (ON_DEMAND_VERSION, postcard::to_allocvec(&(self, &self.sources, on_demand)))
        } else {
            (LISTED_VERSION, postcard::to_allocvec(self))
        };
        let plain = plain.expect("every sequence in a table has a length");
        let packed = miniz_oxide::deflate::compress_to_vec(&plain, COMPRESSION_LEVEL);
        let mut bytes = MAGIC.to_vec();
        for field in [version, packed.len() as u32, plain.len() as u32] {
            bytes.extend(field.to_le_bytes());
        }
        bytes.extend(checksum(&bytes, &packed).to_le_bytes());
        bytes.extend(packed);
        bytes
    }

    /// A checksum of what the bits of each shader's keys mean. Generated Rust holds it, so that it
    /// is never used with a table that would misread its keys.
    pub fn key_fingerprint(&self) -> u32 {
        let features = self.shaders.iter().flat_map(|shader| {
            shader.features.features.iter().map(|f| (&shader.name, &f.name, &f.values, f.shift))
        });
        let bytes = postcard::to_allocvec(&Vec::from_iter(features));
        crc32fast::hash(&bytes.expect("every sequence in a table has a length"))
    }

    /// Decodes a table, and checks that it is whole.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TableError> {
        use TableError::Damaged;

        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(TableError::NotATable);
        }
        let cut_short = |expected| TableError::CutShort { found: bytes.len(), expected };
        let (header, packed) = bytes.split_at_checked(HEADER_LEN).ok_or(cut_short(HEADER_LEN))?;
        let (fields, _) = header[MAGIC.len()..].as_chunks();
        let [version, packed_len, plain_len, sum] =
            std::array::from_fn(|index| u32::from_le_bytes(fields[index]));

        if version > FORMAT_VERSION {
            return Err(TableError::TooNew { found: version });
        }
        if packed.len() < packed_len as usize {
            return Err(cut_short(HEADER_LEN.saturating_add(packed_len as usize)));
        }
        if sum != checksum(&header[..CHECKSUM_AT], packed) {
            return Err(Damaged("its checksum does not match"));
        }
        let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, plain_len as usize)
            .map_err(|_| Damaged("it does not decompress"))?;
        Self::from_plain(&plain)
    }

    /// Decodes what a table holds once it is decompressed.
    pub fn from_plain(plain: &[u8]) -> Result<Self, TableError> {
        let undecodable = |_| TableError::Damaged("its contents do not decode");
        let (mut table, rest) = postcard::take_from_bytes::<Self>(plain).map_err(undecodable)?;
        if !rest.is_empty() {
            let ((sources, on_demand), rest): ((Sources, Vec<Option<OnDemand>>), _) =
                postcard::take_from_bytes(rest).map_err(undecodable)?;
            table.sources = sources;
            table
                .shaders
                .iter_mut()
                .zip(on_demand)
                .for_each(|(shader, own)| shader.on_demand = own);
            if !rest.is_empty() {
                let additions: Vec<Additions> = postcard::from_bytes(rest).map_err(undecodable)?;
                table
                    .shaders
                    .iter_mut()
                    .zip(additions)
                    .for_each(|(shader, own)| own.add_to(shader));
            }
        }
        table.verify().map_err(TableError::Damaged)?;
        Ok(table)
    }
}

fn checksum(header: &[u8], packed: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(packed);
    hasher.finalize()
}
