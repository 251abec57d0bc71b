//! `drift lsp` against a cold `drift check` of the same tree, both as the real command.
//!
//! `cargo bench --bench lsp -- [DIR] [--edits=N]`. With no folder, a tree is generated. The edits are
//! never saved, so a folder stays as it is.

#[path = "support/edited.rs"]
mod edited;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/editor.rs"]
mod editor;
#[path = "variants/generate.rs"]
mod generate;
#[path = "variants/measure.rs"]
mod measure;
#[path = "support/memory.rs"]
mod memory;

use drift_shaders::Build;
use drift_types::table::Table;
use editor::{Editor, capabilities, position};
use measure::{median, seconds};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// An editor with the cursor at the start of one function's body.
struct Typist {
    editor: Editor,
    file: String,
    /// Where the statement that is being typed is.
    typed: std::ops::Range<usize>,
    count: usize,
}

impl Typist {
    /// Replaces what was typed with `statement`, in which `N` is a number that is new each time.
    fn edit(&mut self, statement: &str) {
        self.count += 1;
        let text = statement.replace('N', &self.count.to_string());
        self.editor.splice(&self.file, self.typed.clone(), &text);
        self.typed.end = self.typed.start + text.len();
    }

    /// The time from an edit to its diagnostics.
    fn diagnose(&mut self, statement: &str, is_wrong: bool) -> f64 {
        seconds(|| {
            self.edit(statement);
            let found = self.editor.diagnostics(&self.file);
            assert_eq!(found.iter().any(|it| it["severity"] == 1), is_wrong, "{found:#?}");
        })
    }

    /// The times of a request at each of `offsets`, which are from the end of what is typed. Each
    /// follows an edit, at once or some way into its check.
    fn ask(&mut self, method: &str, offsets: &[usize], check_s: f64) -> Vec<f64> {
        let mut times = Vec::from_iter(offsets.iter().zip((0..4).cycle()).map(|(offset, fifths)| {
            self.edit("let edit = vec3(N); _ = edit.x;");
            std::thread::sleep(Duration::from_secs_f64(check_s * f64::from(fifths) / 5.0));
            let at = position(&self.editor.text(&self.file), self.typed.end + offset);
            let params = json!({ "textDocument": { "uri": self.editor.uri(&self.file) }, "position": at });
            seconds(|| assert_ne!(self.editor.ask(method, params), Value::Null, "{at}"))
        }));
        times.sort_by(f64::total_cmp);
        times
    }

    /// `None` off Linux.
    fn resident_megabytes(&self) -> Option<f64> {
        memory::megabytes(self.editor.server.id(), "VmRSS")
    }
}

/// The file and the name of the longest function that every variant has, so that each edit changes
/// every variant.
fn function_to_edit(editor: &mut Editor, table: &Table) -> (PathBuf, String) {
    let (module, name) =
        edited::longest_common_function(table).rsplit_once("__").expect("the function is imported");
    let found = editor.ask("workspace/symbol", json!({ "query": name }));
    let paths = found.as_array().unwrap().iter().filter(|it| it["name"] == name).map(|it| {
        let path = it["location"]["uri"].as_str().unwrap().strip_prefix(&editor.uri("")).unwrap();
        PathBuf::from(percent_encoding::percent_decode_str(path).decode_utf8().unwrap().as_ref())
    });
    let path =
        paths.max_by_key(|path| module.ends_with(path.file_stem().unwrap().to_str().unwrap()));
    (path.unwrap(), name.into())
}

/// The ends of up to 100 words, spread over `text`, that are in no comment and that `is_wanted`.
fn words(text: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<usize> {
    let (tokens, _) =
        drift_compose::syntax::lex(drift_compose::base::FileId(0), text, 0..text.len());
    let pairs = tokens
        .windows(2)
        .filter(|pair| pair[1].is_word() && is_wanted(pair[0].str(), pair[1].str()));
    let ends = Vec::from_iter(pairs.map(|pair| pair[1].span.end as usize));
    ends.iter().copied().step_by(ends.len().div_ceil(100)).collect()
}

fn main() {
    let (flags, dirs): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let edits = flags
        .iter()
        .find_map(|flag| flag.strip_prefix("--edits="))
        .map_or(1_000, |n| n.parse().unwrap());
    let scratch = tempfile::Builder::new().prefix("tree").tempdir().unwrap();
    let dir = dirs.first().map_or(scratch.path(), Path::new).canonicalize().unwrap();
    if dirs.is_empty() {
        generate::tree(&dir);
    }
    let table =
        Table::from_bytes(Build::new().manifest(&dir).compile().unwrap().table_bytes()).unwrap();
    let mut check = Command::new(env!("CARGO_BIN_EXE_drift"));
    check.args(["check", "--no-cache"]).arg(&dir);
    let cold_s = median(|_| seconds(|| assert!(check.output().unwrap().status.success())));

    let mut editor = Editor::start(&dir, capabilities());
    let (file, name) = function_to_edit(&mut editor, &table);
    let file = file.to_str().unwrap().to_owned();
    let text = editor.text(&file);
    let head = text.find(&format!("fn {name}(")).unwrap();
    let body = head + text[head..].find('{').unwrap() + 1;
    editor.set(&file, &text);
    editor.diagnostics(&file);
    let mut typist = Typist { editor, file, typed: body..body, count: 0 };

    // What is valid, a wrong type, an unknown name, and what does not parse.
    let states = [
        ("let edit = N;", false),
        ("let edit: bool = N;", true),
        ("let edit = goneN;", true),
        ("let edit = (N", true),
    ];
    let type_on = |typist: &mut Typist, count: usize| {
        states
            .iter()
            .cycle()
            .take(count)
            .for_each(|&(statement, is_wrong)| _ = typist.diagnose(statement, is_wrong));
        typist.diagnose(states[0].0, false);
        typist.resident_megabytes()
    };
    let early_mb = type_on(&mut typist, 9);
    let [valid_s, wrong_type_s, unknown_name_s, unparsed_s] =
        states.map(|(statement, is_wrong)| {
            median(|_| {
                typist.diagnose(states[0].0, false);
                typist.diagnose(statement, is_wrong)
            })
        });
    let names = words(&text[body..], |before, word| {
        matches!(before, "=" | "." | ":") && !matches!(word, "true" | "false")
    });
    let hovers = typist.ask("textDocument/hover", &names, valid_s);
    let completions = typist.ask("textDocument/completion", &names, valid_s);
    let remaining = usize::saturating_sub(edits, typist.count + 1);
    let late_mb = type_on(&mut typist, remaining);
    typist.editor.finish();

    let round = |figure: f64| format!("{figure:.2e}").parse::<f64>().unwrap();
    let of_cold = |time: f64| round(time / cold_s);
    let figures = json!({
        "variants": table.shaders.iter().map(|shader| shader.variants.keys.len()).sum::<usize>(),
        "cold_check_s": round(cold_s),
        "valid_edit_vs_cold": of_cold(valid_s),
        "wrong_type_vs_cold": of_cold(wrong_type_s),
        "unknown_name_vs_cold": of_cold(unknown_name_s),
        "unparsed_vs_cold": of_cold(unparsed_s),
        "hover_vs_cold": of_cold(hovers[hovers.len() / 2]),
        "slow_hover_vs_cold": of_cold(hovers[hovers.len() * 95 / 100]),
        "completion_vs_cold": of_cold(completions[completions.len() / 2]),
        "slow_completion_vs_cold": of_cold(completions[completions.len() * 95 / 100]),
        "edits": typist.count,
        "memory_after_10_mb": early_mb.map(round),
        "memory_growth": late_mb.zip(early_mb).map(|(late, early)| round(late / early)),
    });
    println!("{figures}");
}
