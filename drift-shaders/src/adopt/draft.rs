//! A manifest that is being made, and its text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const HEADING: &str =
    "# Written by `drift adopt`, and yours to keep. Search for \"guess\" and \"bug\" first.\n";
const COMMENT_WIDTH: usize = 98;

/// A value, as TOML, and what is to be said of it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub value: String,
    pub comment: Option<String>,
    /// Whether it is a guessed number, in whose place others may be tried.
    pub is_any_number: bool,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    /// The folders that hold modules, besides the manifest's.
    pub include: Vec<String>,
    /// Each file that is left out, and why.
    pub exclude: BTreeMap<String, String>,
    pub packages: BTreeMap<String, String>,
    pub imports_include: bool,
    pub has_conditions: bool,
    pub defines: BTreeMap<String, Entry>,
    pub shaders: Vec<DraftShader>,
}

#[derive(Clone, Default)]
pub(super) struct DraftShader {
    pub name: String,
    pub source: String,
    pub is_on_demand: bool,
    pub comments: Vec<String>,
    pub features: BTreeMap<String, Entry>,
    pub defines: BTreeMap<String, Entry>,
    pub bindings: BTreeMap<String, Entry>,
    pub rules: Vec<DraftRule>,
    /// The optional numbers that it leaves unset, each with a place that tests it.
    pub unset: BTreeMap<String, String>,
    /// The names that its code tests or defines, whether or not they are features.
    pub tested: BTreeSet<String>,
    /// Why it cannot be built.
    pub failure: Option<String>,
}

#[derive(Clone)]
pub(super) struct DraftRule {
    pub require: String,
    pub reason: String,
    pub looks_like_a_bug: bool,
}

impl Entry {
    pub fn plain(value: impl ToString) -> Self {
        Self { value: value.to_string(), comment: None, is_any_number: false }
    }

    pub fn guess(value: impl ToString, what: impl std::fmt::Display) -> Self {
        Self { comment: Some(format!("guess: {what}")), ..Self::plain(value) }
    }
}

/// A TOML string.
pub(super) fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare && !name.is_empty() { name.into() } else { quoted(name) }
}

/// Writes `text` as lines of comment, whatever characters it has.
fn comment(out: &mut String, text: &str) {
    let mut line = String::from("#");
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty())
    {
        if line.len() > 1 && line.len() + word.len() > COMMENT_WIDTH {
            _ = writeln!(out, "{}", std::mem::replace(&mut line, "#".into()));
        }
        line = format!("{line} {word}");
    }
    _ = writeln!(out, "{line}");
}

fn table(out: &mut String, heading: &str, entries: &BTreeMap<String, Entry>) {
    if !entries.is_empty() {
        _ = writeln!(out, "\n[{heading}]");
    }
    for (name, Entry { value, comment: remark, .. }) in entries {
        _ = write!(out, "{} = {value}", key(name));
        _ = match remark {
            Some(remark) => writeln!(out, " # {}", remark.replace(char::is_control, " ")),
            None => writeln!(out),
        };
    }
}

impl Draft {
    pub fn text(&self) -> String {
        let mut out = String::from(HEADING);
        if !self.include.is_empty() {
            let folders = Vec::from_iter(self.include.iter().map(|folder| quoted(folder)));
            _ = writeln!(
                out,
                "\n# guess: imports start at these folders.\ninclude = [\".\", {}]",
                folders.join(", ")
            );
        }
        if !self.exclude.is_empty() {
            out += "\nexclude = [\n";
            for (path, why) in &self.exclude {
                let why = why.replace(char::is_control, " ");
                _ = writeln!(out, "    {}, # guess: {why}", quoted(&glob::Pattern::escape(path)));
            }
            out += "]\n";
        }
        if self.imports_include {
            out += "\n# guess: `#import name` is meant to bring every name of that module.\nbare_imports = \"include\"\n";
        }
        if self.has_conditions {
            out += "\n# A shader lists only the names that its own code tests.\nundeclared = \"off\"\n";
        }
        let packages =
            self.packages.iter().map(|(name, folder)| (name.clone(), Entry::plain(quoted(folder))));
        table(&mut out, "packages", &packages.collect());
        table(&mut out, "defines", &self.defines);
        self.shaders.iter().for_each(|shader| shader.write(&mut out));
        out
    }
}

impl DraftShader {
    fn write(&self, out: &mut String) {
        let (heading, source) = (format!("shaders.{}", key(&self.name)), quoted(&self.source));
        out.push('\n');
        if let Some(cause) = &self.failure {
            comment(out, &format!("This root cannot be built: {cause}"));
            _ = writeln!(out, "# [{heading}]\n# source = {source}");
            return;
        }
        for (name, at) in &self.unset {
            let advice = "give it under `defines`";
            comment(
                out,
                &format!("guess: {name} is unset. It is an optional number, as at {at}: {advice}."),
            );
        }
        self.comments.iter().for_each(|text| comment(out, text));
        _ = writeln!(out, "[{heading}]\nsource = {source}");
        if self.is_on_demand {
            *out += "variants = \"on-demand\"\n";
        }
        table(out, &format!("{heading}.defines"), &self.defines);
        table(out, &format!("{heading}.bindings"), &self.bindings);
        table(out, &format!("{heading}.features"), &self.features);
        for DraftRule { require, reason, looks_like_a_bug } in &self.rules {
            out.push('\n');
            if *looks_like_a_bug {
                comment(out, "This looks like a bug in the shader. Mend it, and delete the rule.");
            }
            _ = writeln!(
                out,
                "[[{heading}.rules]]\nrequire = {}\nreason = {}",
                quoted(require),
                quoted(reason)
            );
        }
    }
}
