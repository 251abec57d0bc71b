//! The only module that uses naga_oil.
//!
//! naga_oil never sees an author's code. It composes *outlines*: a module's imports, and empty
//! functions that call the names in question. The calls in its result are the answers. Every name
//! is encoded, so none can be one that naga_oil or naga's writer would change.

use crate::cache::Ledgers;
use crate::memo::digest;
use crate::unwind;
use indexmap::IndexSet;
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, get_preprocessor_data,
};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::fmt::Write;
use ustr::Ustr;

/// naga_oil's time grows faster than an outline does.
const QUESTIONS_PER_OUTLINE: usize = 256;

thread_local! {
    /// Making one compiles its regular expressions, which takes longer than composing does.
    static IDLE: Cell<Option<Composer>> = const { Cell::new(None) };
}

/// A name or path as it is written, and the path of the import that its first segment names.
pub(super) struct Question {
    pub import: Option<Ustr>,
    pub name: Ustr,
}

/// The segments of a path. The first may be a quoted file name, which may itself hold `::`.
pub(super) fn segments(path: &str) -> impl Iterator<Item = &str> {
    let quoted = path.strip_prefix('"').and_then(|rest| rest.find('"')).map_or(0, |end| end + 2);
    let (head, rest) = path.split_at(quoted);
    [head].into_iter().chain(rest.split("::")).filter(|segment| !segment.is_empty())
}

/// The module and the item that each question means.
pub(super) fn resolve(
    questions: &[Question],
    ledgers: &Ledgers,
) -> Result<Vec<(Ustr, Ustr)>, String> {
    let key = |q: &Question| digest(&(q.import.as_deref(), q.name.as_str()));
    let new: Vec<_> = questions.iter().filter(|q| ledgers.links.get(key(q)).is_none()).collect();
    for batch in new.chunks(QUESTIONS_PER_OUTLINE) {
        for (question, answer) in batch.iter().zip(ask(batch)?) {
            ledgers.links.put(key(question), answer);
        }
    }
    let answer = |question| ledgers.links.get(key(question)).ok_or("a name was left unanswered");
    questions
        .iter()
        .map(|q| Ok(answer(q).map(|(m, i)| (Ustr::from(&m), Ustr::from(&i)))?))
        .collect()
}

fn ask(questions: &[&Question]) -> Result<Vec<(String, String)>, String> {
    let mut words = IndexSet::new();
    let mut encode = |segments: &mut dyn Iterator<Item = &'static str>| {
        let codes = segments.map(|word| format!("s{}x", words.insert_full(word).0));
        codes.collect::<Vec<_>>()
    };
    let (mut imports, mut calls) = (IndexSet::new(), String::new());
    for question in questions {
        let mut path = encode(&mut segments(question.name.as_str()));
        if let Some(import) = question.import {
            let import = encode(&mut segments(import.as_str())).join("::");
            path[0] = format!("a{}x", imports.insert_full(import).0);
        }
        _ = writeln!(calls, "{}();", path.join("::"));
    }
    let mut outline = String::new();
    for (alias, path) in imports.iter().enumerate() {
        _ = writeln!(outline, "#import {path} as a{alias}x");
    }
    _ = write!(outline, "fn probe() {{\n{calls}}}\n");

    let decode = |path: &str| {
        let word =
            |code: &str| words.get_index(code.trim_matches(['s', 'x']).parse().ok()?).copied();
        path.split("::").filter_map(word).collect::<Vec<_>>().join("::")
    };
    let (mut modules, mut meanings) = (Vec::new(), FxHashMap::default());
    for import in get_preprocessor_data(&outline).1 {
        let mut stubs = String::new();
        for item in IndexSet::<&String>::from_iter(&import.items) {
            _ = writeln!(stubs, "fn {item}() {{}}");
            let decorated = Composer::decorated_name(Some(&import.import), item);
            meanings.insert(decorated, (decode(&import.import), decode(item)));
        }
        modules.push((import.import, stubs));
    }
    let linked = compose(&modules, &outline)?;
    let answers = callees(&linked, |name| name == "probe").map(|name| meanings.get(name).cloned());
    let answers: Option<Vec<_>> = answers.collect();
    answers.filter(|all| all.len() == questions.len()).ok_or("a call was lost".into())
}

/// A module on the way from a root to the replacements of one virtual function.
#[derive(Hash)]
pub(super) struct Importer {
    /// Indices of earlier importers, in the order of their first use.
    pub imports: Vec<usize>,
    pub replaces: bool,
}

/// Orders the replacements of one virtual function. `modules` ends with the root. The result
/// lists those that replace it, from the one that callers reach to the one that calls the
/// original.
pub(super) fn replacement_order(modules: &[Importer]) -> Result<Vec<usize>, String> {
    let mut outlines = vec![("base".to_owned(), "virtual fn hook() {}\n".to_owned())];
    for (index, module) in modules.iter().enumerate() {
        let uses: String = module.imports.iter().map(|at| format!("m{at}x::touch();\n")).collect();
        let mut outline = format!("fn touch() {{\n{uses}}}\nfn mark{index}x() {{}}\n");
        if module.replaces {
            _ = writeln!(
                outline,
                "override fn base::hook() {{\nmark{index}x();\nbase::hook();\n}}"
            );
        }
        outlines.push((format!("m{index}x"), outline));
    }
    let (_, root) = outlines.pop().unwrap_or_default();
    let linked = compose(&outlines, &format!("{root}fn probe() {{\nbase::hook();\n}}\n"))?;

    let mut order = Vec::new();
    let mut next = callees(&linked, |name| name == "probe").next();
    while let Some(function) = next.filter(|_| order.len() < modules.len()) {
        let mut calls = callees(&linked, move |name| name == function);
        let mark = calls.next().and_then(|mark| mark.strip_prefix("mark")?.split('x').next());
        order.extend(mark.and_then(|index| index.parse::<usize>().ok()));
        next = calls.next();
    }
    let is_whole = order.len() == modules.iter().filter(|module| module.replaces).count();
    if is_whole { Ok(order) } else { Err("a replacement was lost".into()) }
}

/// The names of what the function that `is_wanted` picks calls, in order.
fn callees(
    module: &oil_naga::Module,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &str> {
    let mut functions = module.functions.iter().map(|(_, function)| function);
    let caller = functions.find(|function| function.name.as_deref().is_some_and(&is_wanted));
    caller.into_iter().flat_map(|caller| caller.body.iter()).filter_map(|statement| match statement
    {
        oil_naga::Statement::Call { function, .. } => module.functions[*function].name.as_deref(),
        _ => None,
    })
}

/// `modules` are names and outlines, each after those that it imports.
fn compose(modules: &[(String, String)], root: &str) -> Result<oil_naga::Module, String> {
    unwind::guard(|| {
        let mut composer = IDLE.take().unwrap_or_else(Composer::non_validating);
        for (name, source) in modules {
            let as_name = Some(name.clone());
            let module = ComposableModuleDescriptor { source, as_name, ..Default::default() };
            composer.add_composable_module(module).map_err(|error| error.to_string())?;
        }
        let root = NagaModuleDescriptor { source: root, ..Default::default() };
        let linked = composer.make_naga_module(root).map_err(|error| error.to_string())?;
        composer.module_sets.clear();
        composer.module_index.clear();
        IDLE.set(Some(composer));
        Ok(linked)
    })?
}
