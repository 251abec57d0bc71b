//! Tables: embedded in the program, or loaded while it runs.

use crate::composing::Composing;
use crate::error::Error;
use drift_types::layout::Type;
use drift_types::order;
use drift_types::reflect::{EntryPoint, Override};
use drift_types::table::{self as stored, TableError};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// Every variant of a manifest's shaders. Clones are cheap, and are the same table.
///
/// Generated Rust embeds one as `TABLE`, which is decoded when it is first used.
#[derive(Clone)]
pub struct Table(Storage);

#[derive(Clone)]
enum Storage {
    Embedded(&'static Embedded),
    Loaded(Arc<Contents>),
}

impl Table {
    /// Reads the bytes of a `shaders.drift` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TableError> {
        Ok(Self(Storage::Loaded(Contents::new(stored::Table::from_bytes(bytes)?, None))))
    }

    pub(crate) fn contents(&self) -> Result<&Arc<Contents>, TableError> {
        match &self.0 {
            Storage::Loaded(contents) => Ok(contents),
            Storage::Embedded(embedded) => embedded.contents(),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            self.contents().map(|c| Vec::from_iter(c.table.shaders.iter().map(|s| &s.name)));
        f.debug_tuple("Table").field(&names).finish()
    }
}

/// The value of each variant of an enum and of each flag, by its name in a table's texts.
type RecordConstants = &'static [(&'static str, i64)];

/// The type of each buffer binding, with its `layout_hash`.
type BufferLayouts = &'static [(u32, Type)];

/// The bytes of a table in the program, and what they decode to.
pub struct Embedded {
    bytes: &'static [u8],
    key_fingerprint: u32,
    libraries: &'static [&'static Table],
    record_constants: Option<RecordConstants>,
    buffer_layouts: BufferLayouts,
    contents: OnceLock<Result<Arc<Contents>, TableError>>,
}

impl Embedded {
    /// `key_fingerprint` is that of the table from which the Rust was generated. `libraries` are
    /// the tables with which it shares features or groups.
    pub const fn new(
        bytes: &'static [u8],
        key_fingerprint: u32,
        libraries: &'static [&'static Table],
    ) -> Self {
        Self {
            bytes,
            key_fingerprint,
            libraries,
            record_constants: None,
            buffer_layouts: &[],
            contents: OnceLock::new(),
        }
    }

    /// States the constants of the records that the program is compiled with.
    #[must_use]
    pub const fn with_record_constants(mut self, constants: RecordConstants) -> Self {
        self.record_constants = Some(constants);
        self
    }

    /// States the layouts that typed buffers are checked against.
    #[must_use]
    pub const fn with_buffer_layouts(mut self, layouts: BufferLayouts) -> Self {
        self.buffer_layouts = layouts;
        self
    }

    /// The table.
    pub const fn table(&'static self) -> Table {
        Table(Storage::Embedded(self))
    }

    fn contents(&self) -> Result<&Arc<Contents>, TableError> {
        let decode = || {
            let table = stored::Table::from_bytes(self.bytes)?;
            if table.key_fingerprint() != self.key_fingerprint {
                return Err(TableError::Damaged("its features are not those of its Rust"));
            }
            Ok(Contents::new(table, Some(self)))
        };
        self.contents.get_or_init(decode).as_ref().map_err(Clone::clone)
    }
}

/// Tells one decoded table from every other in the process.
pub(crate) type TableId = u64;

/// A decoded table.
pub(crate) struct Contents {
    pub id: TableId,
    pub table: stored::Table,
    pub libraries: &'static [&'static Table],
    /// `None` for a table that was loaded, or whose Rust does not state them.
    #[cfg_attr(
        not(feature = "hot-reload"),
        expect(dead_code, reason = "only a reload compares them")
    )]
    pub record_constants: Option<RecordConstants>,
    /// Empty for a table that was loaded, or whose Rust does not state them.
    pub buffer_layouts: BufferLayouts,
    declaration_hashes: OnceLock<Vec<u64>>,
    composing: Composing,
}

impl Contents {
    /// `embedded` is what the table's generated Rust states, if it has any.
    fn new(table: stored::Table, embedded: Option<&Embedded>) -> Arc<Self> {
        static TABLES: AtomicU64 = AtomicU64::new(0);
        let id = TABLES.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self {
            id,
            table,
            libraries: embedded.map_or(&[], |embedded| embedded.libraries),
            record_constants: embedded.and_then(|embedded| embedded.record_constants),
            buffer_layouts: embedded.map_or(&[], |embedded| embedded.buffer_layouts),
            declaration_hashes: OnceLock::new(),
            composing: Composing::default(),
        })
    }

    pub fn find(self: &Arc<Self>, name: &str) -> Result<ShaderRef, Error> {
        let names = || self.table.shaders.iter().map(|shader| &shader.name);
        match names().position(|known| known == name) {
            Some(index) => Ok(ShaderRef { contents: self.clone(), index }),
            None => {
                Err(Error::UnknownShader { name: name.into(), known: names().cloned().collect() })
            }
        }
    }

    pub fn shaders(self: &Arc<Self>) -> impl Iterator<Item = ShaderRef> {
        (0..self.table.shaders.len()).map(|index| ShaderRef { contents: self.clone(), index })
    }
}

/// One shader of a decoded table.
#[derive(Clone)]
pub(crate) struct ShaderRef {
    pub contents: Arc<Contents>,
    pub index: usize,
}

impl std::ops::Deref for ShaderRef {
    type Target = stored::Shader;

    fn deref(&self) -> &stored::Shader {
        &self.contents.table.shaders[self.index]
    }
}

impl ShaderRef {
    pub fn id(&self) -> (TableId, usize) {
        (self.contents.id, self.index)
    }

    pub fn table(&self) -> &stored::Table {
        &self.contents.table
    }

    pub fn key_error(&self, cause: stored::KeyError) -> Error {
        Error::Key { shader: self.name.clone(), cause }
    }

    /// Composes the variant of an on-demand `key` that the rules allow, or its stand-in, as the
    /// only program of a shader of its own.
    pub fn compose(
        &self,
        key: stored::Key,
        is_stand_in: bool,
    ) -> Result<(Self, stored::Program), String> {
        let table = self.contents.composing.compose((self.table(), self), key, is_stand_in)?;
        let only = Self { contents: Contents::new(table, None), index: 0 };
        let programs = if is_stand_in { &only.stand_ins } else { &only.variants };
        let (_, program) = programs.iter().next().ok_or("it has no text")?;
        Ok((only, program))
    }

    /// Whether its keys have stand-ins.
    pub fn has_stand_ins(&self) -> bool {
        !self.checked()[1].keys.is_empty()
    }

    /// Identifies a text by what it says, in whichever table, without putting it together.
    pub fn text_hash(&self, text: u32) -> u64 {
        let hashes = self.contents.declaration_hashes.get_or_init(|| {
            self.table().declarations.iter().map(|declaration| hash_all([declaration])).collect()
        });
        hash_all(self.declarations_of(text).map(|index| hashes[index as usize]))
    }

    /// The value of each override-mode feature that `text` reads, as wgpu takes them.
    pub fn feature_constants(&self, text: u32, key: stored::Key) -> Vec<(String, f64)> {
        let constant = |declared: &Override| {
            let feature = self.features.feature(&declared.name).filter(|f| f.is_override)?;
            Some((constant_name(declared), feature.values.shader_value(feature.get(key)) as f64))
        };
        self.overrides_of(text).filter_map(constant).collect()
    }

    /// Every form of every entry point, in any variant or stand-in.
    pub fn entry_points(&self) -> impl Iterator<Item = &EntryPoint> {
        self.entries.iter().map(|entry| self.table().entry_point(entry))
    }

    /// The entry points of a program, those of the vertex file first.
    pub fn entry_points_of(&self, program: stored::Program) -> impl Iterator<Item = &EntryPoint> {
        let entries = program.texts().flat_map(|text| self.entries_of(text));
        entries.map(|entry| self.table().entry_point(entry))
    }

    /// The overrides that a state can set: those of any text, less the features.
    pub fn plain_overrides(&self) -> impl Iterator<Item = &Override> {
        let declared = self.interfaces.iter().flat_map(|interface| &interface.overrides);
        let declared = order::distinct(declared).into_iter();
        let is_feature = |name: &str| self.features.feature(name).is_some_and(|f| f.is_override);
        declared
            .map(|&at| &self.table().overrides[at as usize])
            .filter(move |o| !is_feature(&o.name))
    }

    pub fn overrides_of(&self, text: u32) -> impl Iterator<Item = &Override> {
        self.interface(text).overrides.iter().map(|&index| &self.table().overrides[index as usize])
    }
}

/// The name by which wgpu knows an override.
pub(crate) fn constant_name(declared: &Override) -> String {
    declared.id.map_or_else(|| declared.name.clone(), |id| id.to_string())
}

fn hash_all(values: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    values.into_iter().for_each(|value| value.hash(&mut hasher));
    hasher.finish()
}
