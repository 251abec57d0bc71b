//! Says of each word in a declaration whether it names a local or something outside.

use super::lex::{Kind, Token};
use super::split::{attribute_end, closer, nesting};
use super::words::is_keyword;
use ustr::{Ustr, UstrMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Punctuation, a keyword, a member, or a word that only its context gives meaning.
    Other,
    /// The name of the declaration itself.
    Own,
    /// A parameter or a local, where it is declared or used.
    Local,
    /// A name from module scope, an import, or WGSL itself.
    Outer,
}

/// The locals that are in scope.
#[derive(Default)]
struct Scopes {
    /// For each open scope, its locals, and whether it is the header of a `for`.
    open: Vec<(Vec<Ustr>, bool)>,
    counts: UstrMap<usize>,
    /// Declared, but in scope only after their statement or parameter list.
    pending: Vec<Ustr>,
}

impl Scopes {
    fn commit(&mut self) {
        if let Some((locals, _)) = self.open.last_mut() {
            for name in self.pending.drain(..) {
                *self.counts.entry(name).or_default() += 1;
                locals.push(name);
            }
        }
    }

    /// Ends a block, and with it the `for` whose body it is.
    fn close(&mut self) {
        let ended = [self.open.pop(), self.open.pop_if(|(_, is_for)| *is_for)];
        for name in ended.into_iter().flatten().flat_map(|(locals, _)| locals) {
            self.counts.entry(name).and_modify(|count| *count -= 1);
        }
    }
}

/// The index of the name that the keyword at `keyword` declares.
pub(super) fn declared_name(tokens: &[Token], keyword: usize) -> usize {
    match tokens.get(keyword + 1) {
        Some(open) if open.kind == Kind::TemplateOpen => closer(tokens, keyword + 1) + 1,
        _ => keyword + 1,
    }
}

/// The role of each token of a declaration whose name, if it has one, is at `own`.
pub(super) fn roles(tokens: &[Token], own: Option<usize>, is_function: bool) -> Vec<Role> {
    let mut roles = vec![Role::Other; tokens.len()];
    let mut settled = context_words(tokens);
    if let Some(own) = own {
        (roles[own], settled[own]) = (Role::Own, true);
    }
    let mut scopes = Scopes::default();
    for (at, token) in tokens.iter().enumerate() {
        let in_body = is_function && !scopes.open.is_empty();
        match token.str() {
            _ if settled[at] => {}
            "{" | "for" => {
                scopes.open.push((Vec::new(), token.is("for")));
                scopes.commit();
            }
            "}" => scopes.close(),
            ";" => scopes.commit(),
            "let" | "var" | "const" if in_body => {
                let name = declared_name(tokens, at);
                if let Some(local) = tokens.get(name).filter(|local| local.kind == Kind::Word) {
                    (roles[name], settled[name]) = (Role::Local, true);
                    scopes.pending.push(local.text);
                }
            }
            word if token.kind != Kind::Word || is_keyword(word) => {}
            // Outside a body, only a parameter or a member stands before a colon.
            _ if !in_body && tokens.get(at + 1).is_some_and(|next| next.is(":")) => {
                if is_function {
                    roles[at] = Role::Local;
                    scopes.pending.push(token.text);
                }
            }
            _ if scopes.counts.get(&token.text).is_some_and(|&count| count > 0) => {
                roles[at] = Role::Local;
            }
            _ => roles[at] = Role::Outer,
        }
    }
    roles
}

/// Marks the words that no declaration can shadow: members, attribute names, the arguments of
/// some attributes, address spaces, access modes, texel formats and the roles of matrices.
fn context_words(tokens: &[Token]) -> Vec<bool> {
    let mut marked = vec![false; tokens.len()];
    for (at, pair) in tokens.windows(2).enumerate() {
        let opens_list = pair[1].kind == Kind::TemplateOpen;
        match (pair[0].str(), pair[1].str()) {
            ("@", "builtin" | "interpolate" | "diagnostic" | "early_depth_test") => {
                marked[at..attribute_end(tokens, at)].fill(true);
            }
            ("@" | ".", _) => marked[at + 1] |= pair[1].kind == Kind::Word,
            (name, _) if opens_list && takes_enumerants(name) => {
                let (mut depth, mut argument) = (0, 0);
                for inner in at + 2..closer(tokens, at + 1) {
                    depth += nesting(&tokens[inner]);
                    argument += usize::from(depth == 0 && tokens[inner].is(","));
                    let is_type = name == "ptr" && argument == 1
                        || name.starts_with("coop_mat") && argument == 0;
                    marked[inner] |= !is_type && tokens[inner].kind == Kind::Word;
                }
            }
            _ => {}
        }
    }
    marked
}

fn takes_enumerants(name: &str) -> bool {
    matches!(name, "var" | "ptr" | "ray_query" | "acceleration_structure")
        || name.starts_with("texture_storage_")
        || matches!(name, "coop_mat8x8" | "coop_mat16x16")
}
