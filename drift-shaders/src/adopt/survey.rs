//! The names that each root's code tests or substitutes, under any key.
//!
//! No key is known yet, so this goes by words: a declaration counts as reached if one that is
//! reached has its name anywhere in it.

use drift_compose::base::{FileId, Name, Span};
use drift_compose::front::{Branches, Condition, Module};
use drift_compose::link::Modules;
use drift_compose::syntax::{Token, TokenKind};
use std::collections::{BTreeMap, BTreeSet};

/// Where a name's value is put.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Group,
    Binding,
    /// Where only a `bool` can stand.
    Condition,
    Other,
}

/// One use of a name's value.
pub(super) struct Substitution {
    pub name: Name,
    pub at: Span,
    pub place: Place,
    /// Whether it is under a test of the same name.
    pub is_guarded: bool,
}

/// What the code that a root may reach has in it.
#[derive(Default)]
pub(super) struct Survey<'a> {
    pub conditions: Vec<&'a Condition>,
    /// Every condition of its modules, also those whose code it does not reach.
    pub all_conditions: Vec<&'a Condition>,
    pub substitutions: Vec<Substitution>,
    /// The numbers in its `@group` attributes.
    pub groups: BTreeSet<u32>,
    /// The numbers in its `@binding` attributes.
    pub bindings: BTreeSet<u32>,
    /// Its binding arrays that have no length.
    pub open_arrays: BTreeSet<Name>,
    /// The names that it gives a value itself.
    pub defined: BTreeSet<Name>,
}

/// A top-level declaration, with the tokens of all its branches.
struct Item<'a> {
    name: Option<&'a Name>,
    tokens: Vec<(&'a Token, Option<usize>)>,
}

/// Cuts a file into declarations. Branches may each open a bracket that one other closes, so the
/// depth starts again at each `fn` and `struct`.
fn items<'a>(branches: &Branches<'a>) -> Vec<Item<'a>> {
    let tokens =
        branches.runs.iter().flat_map(|&(run, branch)| run.iter().map(move |t| (t, branch)));
    let (tokens, mut items) = (Vec::from_iter(tokens), Vec::new());
    let (mut start, mut after_last_end, mut depth, mut name) = (0, 0, 0usize, None);
    for (at, (token, _)) in tokens.iter().enumerate() {
        let word = token.str();
        let starts = matches!(word, "fn" | "struct")
            || depth == 0
                && matches!(
                    word,
                    "alias" | "const" | "const_assert" | "enable" | "override" | "requires" | "var"
                );
        if starts {
            if after_last_end > start {
                items.push(Item { name, tokens: tokens[start..after_last_end].to_vec() });
                start = after_last_end;
            }
            let rest = &tokens[at + 1..];
            let has_template = rest.first().is_some_and(|(next, _)| next.is("<"));
            let past = rest.iter().position(|(token, _)| !has_template || token.is(">"));
            let named = past.and_then(|past| rest.get(past + usize::from(has_template)));
            let is_named = matches!(word, "alias" | "const" | "fn" | "struct" | "var");
            (name, depth) = (named.filter(|_| is_named).map(|(token, _)| &token.text), 0);
        }
        match word {
            "{" => depth += 1,
            "}" => (depth, after_last_end) = (depth.saturating_sub(1), at + 1),
            ";" => after_last_end = at + 1,
            _ => {}
        }
    }
    items.push(Item { name, tokens: tokens[start..].to_vec() });
    items
}

/// Whether a module has an entry point under some key.
pub(super) fn is_root(module: &Module) -> bool {
    let mut pairs = module.document.code().flat_map(|run| run.windows(2));
    pairs.any(|pair| pair[0].is("@") && matches!(pair[1].str(), "vertex" | "fragment" | "compute"))
}

/// The name whose value a token of `module` stands for, if there is one.
fn substituted<'a>(
    module: &'a Module,
    branches: &Branches<'_>,
    token: &Token,
) -> impl Iterator<Item = &'a Name> {
    let is_imported = |name: &str| {
        branches.imports.iter().any(|i| i.name == name && i.path.starts_with("constants"))
    };
    let text = token.str();
    let words = match text.split_once("::") {
        _ if token.kind == TokenKind::Substitution => text.split('#').skip(1).collect(),
        Some((head, name)) if module.is_wesl() && (head == "constants" || is_imported(head)) => {
            vec![name]
        }
        None if module.is_wesl() && token.is_word() => {
            let imports = branches.imports.iter().filter(|import| import.name == text);
            imports.filter_map(|import| import.path.strip_prefix("constants::")).collect()
        }
        _ => Vec::new(),
    };
    let names = words.into_iter().filter_map(|word: &str| {
        let word = word
            .trim_start_matches(['{', ' '])
            .split(|c| !unicode_ident::is_xid_continue(c))
            .next()?;
        module.document.mentions.get(word)
    });
    Vec::from_iter(names).into_iter()
}

/// Whether the token at `at` is a whole condition, or a whole operand of a logical operator.
fn is_condition(item: &Item<'_>, at: usize) -> bool {
    let words = || item.tokens.iter().map(|(token, _)| token.str());
    let before = words().take(at).rfind(|&word| word != "(");
    let after = words().skip(at + 1).find(|&word| word != ")");
    let is_logical = |word| matches!(word, Some("&&" | "||"));
    before == Some("!")
        || (is_logical(before) || matches!(before, Some("if" | "while")))
            && (is_logical(after) || matches!(after, Some("{" | ";")))
}

impl<'a> Survey<'a> {
    pub fn of(modules: &'a Modules, root: FileId) -> Self {
        let files = modules.closure([root]).into_iter().map(|file| modules.get(file));
        let files = Vec::from_iter(files.map(|module| (module, Branches::new(&module.document))));
        let (mut by_name, mut open) = (BTreeMap::<&str, Vec<_>>::new(), Vec::new());
        let mut survey = Self::default();
        for (index, (module, branches)) in files.iter().enumerate() {
            survey.defined.extend(module.document.defines.keys().cloned());
            survey.all_conditions.extend(branches.list.iter().filter_map(|branch| branch.test));
            for item in items(branches) {
                // With directives, a substitution needs a value even in code that nothing uses.
                let is_constant = |(token, _): &(&Token, _)| token.kind == TokenKind::Substitution;
                if item.tokens.iter().any(is_constant) {
                    survey.note_substitutions(module, branches, &item);
                }
                match item.name.filter(|_| module.place.file != root && !module.has_replacements) {
                    Some(name) => by_name.entry(name).or_default().push((index, item)),
                    None => open.push((index, item)),
                }
            }
        }
        let mut live = BTreeSet::new();
        for (index, (_, branches)) in files.iter().enumerate() {
            let wildcards = branches
                .imports
                .iter()
                .filter(|import| import.name.is_empty() || files[index].0.place.imports_include);
            live.extend(wildcards.map(|import| (index, import.branch)));
        }
        while let Some((index, item)) = open.pop() {
            let (module, branches) = &files[index];
            if module.is_wesl() {
                survey.note_substitutions(module, branches, &item);
            }
            survey.note_bindings(&item);
            live.extend(item.tokens.iter().map(|(_, branch)| (index, *branch)));
            let words =
                item.tokens.windows(2).filter(|pair| pair[1].0.is_word() && !pair[0].0.is("."));
            for word in BTreeSet::from_iter(words.flat_map(|pair| pair[1].0.str().split("::"))) {
                let imports =
                    Vec::from_iter(branches.imports.iter().filter(|import| import.name == word));
                live.extend(imports.iter().map(|import| (index, import.branch)));
                let meant = imports.iter().filter_map(|import| import.path.rsplit("::").next());
                open.extend(meant.chain([word]).filter_map(|name| by_name.remove(name)).flatten());
            }
        }
        for (index, branch) in live {
            survey.conditions.extend(files[index].1.tests(branch).map(|(test, _)| test));
        }
        survey
    }

    fn note_substitutions(&mut self, module: &Module, branches: &Branches<'_>, item: &Item<'_>) {
        for (at, &(token, branch)) in item.tokens.iter().enumerate() {
            for name in substituted(module, branches, token) {
                let place =
                    match item.tokens.get(at.wrapping_sub(2)).map(|(before, _)| before.str()) {
                        Some("group") => Place::Group,
                        Some("binding") => Place::Binding,
                        _ if is_condition(item, at) => Place::Condition,
                        _ => Place::Other,
                    };
                let mut is_guarded = false;
                for (test, _) in branches.tests(branch).filter(|(_, must_hold)| *must_hold) {
                    test.for_each_test(&mut |test| {
                        is_guarded |= test.names().any(|n| n.text == *name)
                    });
                }
                self.substitutions.push(Substitution {
                    name: name.clone(),
                    at: token.span,
                    place,
                    is_guarded,
                });
            }
        }
    }

    fn note_bindings(&mut self, item: &Item<'_>) {
        let words = Vec::from_iter(item.tokens.iter().map(|(token, _)| token.str()));
        for window in words.windows(4) {
            let number = window[3].trim_end_matches(['u', 'i']).parse::<u32>().ok();
            match window[..3] {
                ["@", "group", "("] => self.groups.extend(number),
                ["@", "binding", "("] => self.bindings.extend(number),
                _ => {}
            }
        }
        let Some(at) = words.iter().position(|&word| word == "binding_array") else { return };
        let mut depth = 0;
        let has_length = words[at..].iter().take_while(|&&word| word != ";").any(|&word| {
            depth += word.matches('<').count() as isize - word.matches('>').count() as isize;
            word == "," && depth == 1
        });
        self.open_arrays
            .extend(item.name.filter(|_| !has_length && words.contains(&"var")).cloned());
    }
}
