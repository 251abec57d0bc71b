//! A file's JSON and its buffers.
//!
//! The `gltf` crate's own readers panic on a file that lies. So this takes only its JSON types, and each
//! index and length is checked where it is used.

use crate::check;
use crate::error::Error;
use gltf::binary::Glb;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value};
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;

/// The extensions that are read.
const EXTENSIONS: [&str; 6] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const GLB_HEADER_BYTES: usize = 12;
/// Parts may share accessors, so a file can ask for far more than it holds. It gets this many numbers for
/// each byte of its buffers, and this many more.
const NUMBERS_PER_BYTE: u64 = 64;
const SPARE_NUMBERS: u64 = 1 << 24;

/// Reads what a relative path names.
pub(super) type Reader<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

pub(super) struct File<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    read: Reader<'a>,
    /// How many more numbers may be decoded.
    allowance: Cell<u64>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8], read: Reader<'a>) -> Result<Self, Error> {
        let (json, mut binary) = split(bytes)?;
        let root = parse_json(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json))?;
        let mut buffers = Vec::new();
        for (at, buffer) in root.buffers.iter().enumerate() {
            let what = format!("buffers[{at}]");
            let bytes = match &buffer.uri {
                Some(uri) => fetch(&what, uri, read)?.into(),
                None => binary
                    .take()
                    .ok_or_else(|| check::invalid(&what, "has no `uri` and no data"))?,
            };
            let (stated, held) = (buffer.byte_length.0, bytes.len() as u64);
            let cause = format_args!("is said to have {stated} bytes, and has {held}");
            check::that(stated <= held, what, cause)?;
            buffers.push(bytes);
        }
        let held: u64 = buffers.iter().map(|buffer| buffer.len() as u64).sum();
        Ok(Self {
            root,
            buffers,
            read,
            allowance: Cell::new(held * NUMBERS_PER_BYTE + SPARE_NUMBERS),
        })
    }

    /// A line for each extension that the file uses and that is not read.
    pub fn warnings(&self) -> Vec<String> {
        let unknown =
            self.root.extensions_used.iter().filter(|name| !EXTENSIONS.contains(&name.as_str()));
        unknown.map(|name| format!("the extension `{name}` is ignored")).collect()
    }

    pub fn fetch(&self, what: &str, uri: &str) -> Result<Vec<u8>, Error> {
        fetch(what, uri, self.read)
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub fn view(
        &self,
        what: impl Display,
        index: Index<gltf::json::buffer::View>,
    ) -> Result<(&[u8], Option<usize>), Error> {
        let view = item(what, &self.root.buffer_views, index)?;
        let what = format!("bufferViews[{index}]");
        let buffer = item(format_args!("{what}.buffer"), &self.root.buffers, view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let (end, held) = (start.saturating_add(view.byte_length.0), buffer.byte_length.0);
        let cause = format_args!("ends at byte {end}, and `buffers[{}]` has {held}", view.buffer);
        check::that(end <= held, what, cause)?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&self.buffers[view.buffer.value()][start as usize..end as usize], stride))
    }

    /// Refuses to decode more than the file's size can account for.
    pub fn allow(&self, what: impl Display, numbers: u64) -> Result<(), Error> {
        let left = self.allowance.get().checked_sub(numbers);
        let cause = "asks for more numbers than a file of this size can account for";
        left.map(|left| self.allowance.set(left)).ok_or_else(|| check::invalid(what, cause))
    }
}

/// The item of `list` that the index at `what` names.
pub(super) fn item<T>(what: impl Display, list: &[T], index: Index<T>) -> Result<&T, Error> {
    let missing = || {
        check::invalid(
            what,
            format_args!("is {index}, and there are {} to choose from", list.len()),
        )
    };
    list.get(index.value()).ok_or_else(missing)
}

/// One of the values that glTF has for `what`.
pub(super) fn known<T: Copy>(what: impl Display, value: &Checked<T>) -> Result<T, Error> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(check::invalid(what, "has a value that glTF does not define")),
    }
}

/// Puts the name of a part of the file before an error that the rest of the library gave for it.
pub(super) fn within<T>(part: impl Display, outcome: Result<T, Error>) -> Result<T, Error> {
    outcome.map_err(|error| match error {
        Error::Invalid { .. } => check::invalid(part, format_args!("cannot be used: {error}")),
        other => other,
    })
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and a `.glb`'s binary chunk.
fn split(bytes: &[u8]) -> Result<Chunks<'_>, Error> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let stated = bytes.get(8..).and_then(|rest| rest.first_chunk());
    let (stated, held) =
        (stated.map_or(GLB_HEADER_BYTES, |&n| u32::from_le_bytes(n) as usize), bytes.len());
    let cause = format_args!("says that the file has {stated} bytes, and it has {held}");
    check::that((GLB_HEADER_BYTES..=held).contains(&stated), "header", cause)?;
    let glb = Glb::from_slice(&bytes[..stated]);
    let glb =
        glb.map_err(|error| check::invalid("chunks", format_args!("cannot be read: {error}")))?;
    Ok((glb.json, glb.bin))
}

fn parse_json(json: &[u8]) -> Result<Root, Error> {
    // Some writers pad a chunk with zeroes, where glTF asks for spaces.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let value = gltf::json::deserialize::from_slice::<Value>(json);
    let mut value =
        value.map_err(|error| check::invalid("JSON", format_args!("cannot be read: {error}")))?;
    let version = &value["asset"]["version"];
    let cause = format_args!("is {version}, and only glTF 2 is read");
    check::that(version.as_str().is_some_and(|v| v.starts_with("2.")), "asset.version", cause)?;
    // Before the rest is typed, since an extension may make room for what is otherwise missing.
    for name in value["extensionsRequired"].as_array().into_iter().flatten() {
        let cause = format_args!("has {name}, which is not supported");
        check::that(EXTENSIONS.iter().any(|known| name == known), "extensionsRequired", cause)?;
    }
    make_whole(&mut value);
    // glTF lets a scene have no nodes and a channel no node, and the crate's types do not.
    for scene in list(&mut value, "scenes").iter_mut().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(&mut value, "animations") {
        let channels = animation.get_mut("channels").and_then(Value::as_array_mut);
        channels
            .into_iter()
            .for_each(|all| all.retain(|channel| !channel["target"]["node"].is_null()));
    }
    serde_path_to_error::deserialize(value)
        .map_err(|error| check::invalid(error.path(), format_args!("is wrong: {}", error.inner())))
}

/// glTF lets an integer be written as `4.0`. The JSON's parser has limited how deep this goes.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(all) => all.iter_mut().for_each(make_whole),
        Value::Object(all) => all.values_mut().for_each(make_whole),
        _ => {
            let whole = value.as_f64().filter(|&number| f64::from(number as u32) == number);
            whole.into_iter().for_each(|number| *value = (number as u32).into());
        }
    }
}

fn list<'v>(value: &'v mut Value, name: &str) -> &'v mut [Value] {
    value.get_mut(name).and_then(Value::as_array_mut).map_or(&mut [], |list| list)
}

fn fetch(what: &str, uri: &str, read: Reader<'_>) -> Result<Vec<u8>, Error> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        let bad = |error| {
            check::invalid(what, format_args!("has a `data:` URI that is cut or spoilt: {error}"))
        };
        return Ok(url.decode_to_vec().map_err(bad)?.0);
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let is_relative =
        path.split('/').next().is_some_and(|first| !first.is_empty() && !first.contains(':'));
    let cause = format_args!("names `{uri}`, and only relative paths and `data:` URIs are read");
    check::that(is_relative, what, cause)?;
    read(&path).map_err(|error| {
        check::invalid(what, format_args!("names `{path}`, which cannot be read: {error}"))
    })
}
