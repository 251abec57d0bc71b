//! Any text has a tree that loses no token, and any two WESL modules compose or give faults.
//!
//! It drives the composer alone, with no files and no naga, so that it runs fast.

#![no_main]

use drift_compose::base::{FileId, Name, NameMap};
use drift_compose::front::{Choice, Module, ModuleFile, PackageId, Switches, Symbol, Value};
use drift_compose::link::{Composer, Modules, Root, Session, Supplies};
use drift_compose::syntax::{self, Node};
use std::sync::Arc;

/// Children lie inside their parent, in order, and none is empty.
fn assert_nested(node: &Node) {
    let mut next = node.range.start;
    for child in &node.children {
        assert!(next <= child.range.start && !child.range.is_empty(), "{node:?}");
        next = child.range.end;
        assert_nested(child);
    }
    assert!(next <= node.range.end, "{node:?}");
}

fn module(index: u32, name: &str, text: &str) -> Module {
    let path = Name::from(format!("{name}.wesl"));
    let place = ModuleFile {
        file: FileId(index),
        shown_path: path.clone(),
        manifest_path: path.clone(),
        include_paths: vec![path.clone()],
        package: PackageId(0),
        package_name: None,
        package_paths: vec![path],
        stated_name: None,
        undeclared_is_off: true,
        imports_include: false,
    };
    Module::new(place, text, None)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = syntax::parse(syntax::group(&syntax::lex(FileId(0), text, 0..text.len()).0));
    assert_nested(&tree.root);

    let (main, lib) = text.split_once("\n--\n").unwrap_or((text, ""));
    let modules = vec![module(0, "main", main), module(1, "lib", lib)];
    let session = Arc::new(Session::new(Modules::new(modules, Vec::new(), NameMap::default())));
    for is_on in [false, true] {
        let values = [("A", Value::Bool(is_on)), ("N", Value::Number("2".into()))];
        let symbols = values.map(|(name, value)| (name.into(), Symbol::Constant(value)));
        let switches = Switches { symbols: symbols.into_iter().collect(), ..Switches::default() };
        let composer = Composer::new(Root {
            session: session.clone(),
            file: FileId(0),
            supplies: Supplies::AllStages,
            switches: Arc::new(switches),
            generated: None,
            replacements: Vec::new(),
            kept_overrides: Vec::new(),
        });
        let composed = composer.compose(Choice::variant(0));
        let is_sound =
            composed.faults.is_empty() && composed.decls.iter().all(|decl| decl.is_sound);
        let wgsl = composed.wgsl(|_| true);
        // What is sound has whole items, and no condition is left in it.
        let tokens = syntax::lex(FileId(0), &wgsl, 0..wgsl.len()).0;
        let is_clean = syntax::outline(&tokens).iter().all(|item| item.fault.is_none())
            && !tokens.windows(2).any(|pair| pair[0].is("@") && pair[1].is("elif"));
        let is_grammatical = composed
            .decls
            .iter()
            .all(|decl| syntax::first_grammar_fault(&decl.declaration.tree).is_none());
        assert!(is_clean || !is_sound || !is_grammatical, "{wgsl}");
    }
});
