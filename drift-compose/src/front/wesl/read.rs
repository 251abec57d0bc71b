//! Reads a WESL file. The tree says how far each `@if` reaches, and from there on the file is a
//! document like one with directives.

use super::{condition, import};
use crate::base::{Fault, FaultKind, Name, NameSet, limits};
use crate::front::condition::Condition;
use crate::front::document::{CONSTANTS, Dialect, Document, Line};
use crate::syntax::{self, Node, NodeKind, Token, TokenKind, Tree};
use std::ops::Range;

fn is_condition(attribute: &str) -> bool {
    matches!(attribute, "if" | "elif" | "else")
}

/// Whether the code of a document, read as if it had directives, has an `import` or an `@if`.
pub(in crate::front) fn is_wesl(document: &Document) -> bool {
    document.code().any(|run| {
        let starts_import = |at: usize| {
            at.checked_sub(1)
                .is_none_or(|at| matches!(run[at].str(), ";" | "}" | "public" | "private"))
                && !run.get(at + 1).is_some_and(|next| next.is("::"))
        };
        run.iter().enumerate().any(|(at, token)| match token.str() {
            "import" => starts_import(at),
            "@" => run.get(at + 1).is_some_and(|name| is_condition(name.str())),
            _ => false,
        })
    })
}

/// The document of a file that has these tokens.
pub(in crate::front) fn read(tokens: &[Token]) -> Document {
    let mut document = Document { dialect: Dialect::Wesl, ..Document::default() };
    let is_directive = |token: &&Token| token.kind == TokenKind::Substitution || token.is("#");
    if let Some(token) = tokens.iter().find(is_directive) {
        document.faults.push(Fault::at(token.span, FaultKind::MixedDialects(token.text.clone())));
        return document;
    }
    let tree = syntax::parse(syntax::group(tokens));
    let mut reader = Reader { ungrouped: tokens, tree: &tree, document, depth: 0 };
    reader.siblings(&tree.root.children, true);
    note_constants(&mut reader.document);
    reader.document
}

struct Reader<'a> {
    ungrouped: &'a [Token],
    tree: &'a Tree,
    document: Document,
    /// How many chains of conditions are open.
    depth: usize,
}

impl Reader<'_> {
    fn refuse(&mut self, node: &Node, kind: FaultKind) {
        self.document.faults.push(Fault::at(self.tree.span(node), kind));
    }

    /// Reads the items, members, parameters, statements or clauses of one list, any of which a
    /// condition may mark.
    fn siblings(&mut self, nodes: &[Node], are_items: bool) {
        // Whether a chain is open, and if so whether a branch may still follow.
        let mut chain = None;
        for node in nodes {
            let attribute = self.condition_of(node, are_items);
            let word = attribute.map_or("", |attribute| self.tree.attribute_name(attribute));
            // Where a broken item ends is a guess, so no condition may take it away unreported.
            if node.kind == NodeKind::Broken {
                self.close(&mut chain);
                self.push_code(node.head().min(node.range.end - 1)..node.range.end);
                self.open(node, Ok(Condition::Any(Vec::new())));
                chain = Some(true);
                continue;
            }
            match attribute {
                None => self.close(&mut chain),
                Some(attribute) if word == "if" => {
                    self.close(&mut chain);
                    let condition = self.condition(attribute);
                    self.open(attribute, condition);
                    chain = Some(true);
                }
                Some(attribute) if chain == Some(true) => {
                    let condition = (word == "elif").then(|| self.condition(attribute));
                    chain = Some(condition.is_some());
                    self.document.lines.push(Line::ElseIf(condition));
                }
                Some(attribute) => self.refuse(attribute, FaultKind::StrayAttribute(word.into())),
            }
            self.sibling(node, attribute, are_items);
        }
        self.close(&mut chain);
    }

    /// The `@if`, `@elif` or `@else` that marks a node.
    fn condition_of<'n>(&mut self, node: &'n Node, is_item: bool) -> Option<&'n Node> {
        let tree = self.tree;
        let mut found = node.prefixes().iter().filter(|a| is_condition(tree.attribute_name(a)));
        let first = found.next()?;
        if let Some(second) = found.next() {
            self.refuse(second, FaultKind::SecondCondition);
        }
        // The parser starts a statement at any `@`, even at one inside an expression.
        let follows_another =
            matches!(tree.text(node.range.start.wrapping_sub(1)), ";" | "{" | "}" | "," | "(");
        if !is_item && (!follows_another || node.head() == node.range.end) {
            self.refuse(first, FaultKind::MisplacedCondition(tree.attribute_name(first).into()));
        }
        Some(first)
    }

    fn condition(&mut self, attribute: &Node) -> Result<Condition, Fault> {
        let condition = condition::parse(self.tree, attribute)?;
        self.document.note_mentions(&condition);
        Ok(condition)
    }

    fn open(&mut self, at: &Node, condition: Result<Condition, Fault>) {
        self.depth += 1;
        if self.depth == limits::IF_NESTING + 1 {
            let what = "`@if`s are nested too deeply";
            self.document.faults.push(Fault::past_limit(
                self.tree.span(at),
                what,
                limits::IF_NESTING,
            ));
        }
        self.document.lines.push(Line::If(condition));
    }

    fn close(&mut self, chain: &mut Option<bool>) {
        if chain.take().is_some() {
            self.depth -= 1;
            self.document.lines.push(Line::EndIf);
        }
    }

    /// Reads one of some siblings, less the `condition` that marks it and its visibility.
    fn sibling(&mut self, node: &Node, condition: Option<&Node>, is_item: bool) {
        let is_kept = |prefix: &&Node| {
            prefix.kind == NodeKind::Attribute && !is_condition(self.tree.attribute_name(prefix))
        };
        let attributes = Vec::from_iter(node.prefixes().iter().filter(is_kept));
        let block = node.child(NodeKind::Braces).filter(|_| node.kind == NodeKind::Compound);
        if node.kind == NodeKind::Import {
            let imports = match attributes.first() {
                Some(other) => Err(self.tree.tokens[other.range.start].unexpected("`import`")),
                None => import::parse(self.ungrouped(node.head()..node.range.end)),
            };
            self.document.lines.push(Line::Imports(imports));
        } else if let Some(block) = block.filter(|_| attributes.is_empty() && condition.is_some()) {
            // As in the `wesl` crate, a conditional block is no scope.
            self.siblings(&block.children, is_item);
        } else if block.is_some() && is_item && condition.is_none() {
            // Any other block is one, so nothing can reach what it declares at the top level.
        } else {
            attributes.into_iter().for_each(|attribute| self.code(attribute.range.clone()));
            self.parts(node, node.head());
        }
    }

    /// Reads a node from its token `at` on.
    fn parts(&mut self, node: &Node, mut at: usize) {
        let start = at;
        for child in node.children.iter().filter(|child| child.range.start >= start) {
            self.code(at..child.range.start);
            at = child.range.end;
            let is_list = child.kind == NodeKind::Braces
                || child.kind == NodeKind::Parentheses && node.kind == NodeKind::Function;
            if is_list {
                self.push_code(child.range.start..child.range.start + 1);
                self.siblings(&child.children, false);
                self.push_code(at - 1..at);
            } else {
                self.parts(child, child.range.start);
            }
        }
        self.code(at..node.range.end);
    }

    /// Adds tokens among which no condition may stand.
    fn code(&mut self, range: Range<usize>) {
        let pairs = self.tree.tokens[range.clone()].windows(2);
        for pair in pairs.filter(|pair| pair[0].is("@") && is_condition(pair[1].str())) {
            let kind = FaultKind::MisplacedCondition(pair[1].text.clone());
            self.document.faults.push(Fault::at(pair[0].span.to(pair[1].span), kind));
        }
        self.push_code(range);
    }

    fn push_code(&mut self, range: Range<usize>) {
        match (self.document.lines.last_mut(), &self.tree.tokens[range]) {
            (_, []) => {}
            (Some(Line::Code(run)), tokens) => run.extend_from_slice(tokens),
            (_, tokens) => self.document.lines.push(Line::Code(tokens.to_vec())),
        }
    }

    /// The tokens of `range` as the lexer gave them, with each segment of a path by itself.
    fn ungrouped(&self, range: Range<usize>) -> &[Token] {
        let before =
            |offset: u32| self.ungrouped.partition_point(|token| token.span.start < offset);
        let tokens = &self.tree.tokens;
        &self.ungrouped
            [before(tokens[range.start].span.start)..before(tokens[range.end - 1].span.end)]
    }
}

/// Notes the names that may be read from `constants` under some key. Whether each is depends on
/// which imports are live.
fn note_constants(document: &mut Document) {
    let mut heads = NameSet::from_iter([Name::from(CONSTANTS)]);
    let mut names = Vec::new();
    for import in document.written_imports() {
        match import.path.split_once("::") {
            Some((CONSTANTS, name)) => names.push(Name::from(name)),
            None if import.path == CONSTANTS => drop(heads.insert(import.name.clone())),
            _ => {}
        }
    }
    let mut paths = NameSet::default();
    for token in document.code().flatten().filter(|token| token.is_word()) {
        if let Some((_, name)) = token.str().split_once("::").filter(|(h, _)| heads.contains(*h)) {
            names.push(name.into());
            paths.insert(token.text.clone());
        }
    }
    document.mentions.extend(names);
    document.constant_paths = paths;
}
