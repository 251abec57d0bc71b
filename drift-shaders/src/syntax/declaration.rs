//! One top-level declaration: its formatted text, with a hole for each name that may change.

use super::fold::fold;
use super::format::format;
use super::lex::{Kind, Origin, Token};
use super::scope::{Role, declared_name, roles};
use super::split::{attribute_end, closer, nesting, skip_attributes};
use super::templates::{check_depth, discover_templates, join_paths};
use super::words::is_reserved;
use crate::diagnostic::{Fault, Span};
use drift_types::reflect::Stage;
use indexmap::IndexSet;
use std::ops::Range;
use ustr::Ustr;

/// Stages that wgpu has as experiments, and that a table cannot describe.
const OTHER_STAGES: &[&str] = &["mesh", "task", "ray_generation", "any_hit", "closest_hit", "miss"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DeclarationKind {
    /// `enable`, `requires` or `diagnostic`.
    Directive,
    Assertion,
    /// A `struct` or an `alias`.
    Type,
    Constant,
    /// `is_bound` says whether it has a `@binding`.
    Variable {
        is_bound: bool,
    },
    Override,
    Function,
    /// `virtual fn`
    Virtual,
    /// `override fn`. The declaration's name is the path of what it replaces.
    Replacement,
    EntryPoint(Stage),
}

impl DeclarationKind {
    /// Whether it is a function that others may call.
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Virtual | Self::Replacement)
    }

    /// Whether a pipeline names it, so that its name must stay as written.
    pub fn keeps_name(self) -> bool {
        matches!(self, Self::EntryPoint(_) | Self::Override)
    }
}

/// What a hole in the text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Own,
    /// An index into [`Declaration::uses`].
    Use(usize),
    Local(Ustr),
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub kind: DeclarationKind,
    /// For a directive or an assertion, its keyword.
    pub name: Token,
    /// The distinct names and paths from outside that it uses.
    pub uses: Vec<Ustr>,
    /// Formatted, with names as they were written.
    pub text: String,
    /// Mistakes that naga would miss, or put less clearly.
    pub faults: Vec<Fault>,
    holes: Vec<(Range<u32>, Name)>,
    /// Where each token starts in `text`, and its range in the file.
    marks: Vec<(u32, Range<u32>)>,
    /// For a function: where its return type and its body start in `text`.
    signature: Option<(Option<u32>, u32)>,
}

/// A declaration's text with its holes filled.
pub(crate) struct Filled {
    pub text: String,
    /// For each hole, where it ends in `text` and in the declaration's own text.
    ends: Vec<(u32, u32)>,
}

impl Declaration {
    /// Reads one of the slices that `split` gives. Outside a shader's root, an entry point
    /// becomes a plain function, so that others can call it.
    pub fn parse(tokens: &[Token], in_root: bool) -> Result<Self, Fault> {
        let tokens = discover_templates(&join_paths(tokens));
        check_depth(&tokens)?;
        let mut faults = misplaced_run_time_features(&tokens);
        let mut tokens = fold(tokens);
        let kind = classify(&mut tokens, in_root, &mut faults);
        let keyword = skip_attributes(&tokens, 0).min(tokens.len() - 1);
        let own = own_name(&tokens, keyword, kind)?;
        let is_function = tokens[keyword].is("fn");
        if tokens[keyword].is("struct")
            && let [.., last, _] = tokens[..]
            && !last.is(",")
            && !last.is("{")
        {
            tokens.insert(tokens.len() - 1, last.respelt(Kind::Punct, ","));
        }

        let (text, starts) = format(&tokens);
        let (mut uses, mut holes) = (IndexSet::new(), Vec::new());
        if kind != DeclarationKind::Directive {
            for (at, role) in roles(&tokens, own, is_function).into_iter().enumerate() {
                let word = tokens[at].text;
                let name = match role {
                    Role::Other => continue,
                    Role::Own => Name::Own,
                    Role::Local => Name::Local(word),
                    Role::Outer => Name::Use(uses.insert_full(word).0),
                };
                holes.push((starts[at]..starts[at] + word.len() as u32, name));
            }
        }
        let signature = tokens.iter().position(|token| is_function && token.is("{")).map(|body| {
            let arrow = tokens[..body].iter().position(|token| token.is("->"));
            let result = arrow.map(|arrow| skip_attributes(&tokens, arrow + 1).min(body));
            (result.map(|result| starts[result]), starts[body])
        });
        let marks = starts.iter().zip(&tokens).map(|(&at, t)| (at, t.span.start..t.span.end));
        Ok(Self {
            kind,
            name: tokens[own.unwrap_or(keyword)],
            uses: uses.into_iter().collect(),
            marks: marks.collect(),
            text,
            faults,
            holes,
            signature,
        })
    }

    /// The parameters and locals, once for each time that one is written.
    pub fn locals(&self) -> impl Iterator<Item = Ustr> {
        self.holes.iter().filter_map(|(_, name)| match name {
            Name::Local(local) => Some(*local),
            _ => None,
        })
    }

    /// Where the first use of `uses[index]` is written.
    pub fn use_span(&self, index: usize) -> Span {
        let hole = self.holes.iter().find(|(_, name)| *name == Name::Use(index));
        hole.map_or(self.name.span, |(range, _)| self.source_span(range.clone()))
    }

    /// Where it is written.
    pub fn span(&self) -> Span {
        self.source_span(0..self.text.len() as u32)
    }

    /// Whether one of its tokens starts where `span` does.
    pub fn has_token_at(&self, span: Span) -> bool {
        span.file == self.name.span.file && self.marks.iter().any(|(_, at)| at.start == span.start)
    }

    /// Where the body of this function is written.
    pub fn body_span(&self) -> Option<Span> {
        self.signature.map(|(_, body)| self.source_span(body..self.text.len() as u32))
    }

    /// The text of a function up to its body, and how many of `uses` lie in that. They are the
    /// first ones.
    pub fn signature(&self) -> (&str, usize) {
        let body = self.signature.map_or(self.text.len() as u32, |(_, body)| body);
        let holes = self.holes.iter().take_while(|(hole, _)| hole.start < body);
        let uses = holes.filter_map(|(_, name)| match name {
            Name::Use(index) => Some(index + 1),
            _ => None,
        });
        (&self.text[..body as usize], uses.max().unwrap_or(0))
    }

    /// The text with `spell`'s word in each hole. `spell` leaves a hole as written by returning
    /// `false`.
    pub fn fill(&self, spell: impl Fn(Name, &mut String) -> bool) -> Filled {
        self.fill_range(0..self.text.len() as u32, &spell)
    }

    /// The same for a function, with a body that only returns. Its callers can then be checked
    /// without it.
    pub fn fill_stub(&self, spell: impl Fn(Name, &mut String) -> bool) -> Option<Filled> {
        let (result, body) = self.signature?;
        let mut stub = self.fill_range(0..body, &spell);
        stub.text += &match result {
            Some(result) => {
                format!("{{ return {}(); }}\n", self.fill_range(result..body, &spell).text)
            }
            None => "{}\n".into(),
        };
        Some(stub)
    }

    fn fill_range(&self, range: Range<u32>, spell: &impl Fn(Name, &mut String) -> bool) -> Filled {
        let slice = |from: u32, to: u32| &self.text[from as usize..to as usize];
        let mut filled = Filled { text: String::with_capacity(range.len() * 3 / 2), ends: vec![] };
        let mut done = range.start;
        for (hole, name) in self.holes.iter().filter(|(hole, _)| range.contains(&hole.start)) {
            filled.text.push_str(slice(done, hole.start));
            done = hole.start;
            if spell(*name, &mut filled.text) {
                done = hole.end;
                filled.ends.push((filled.text.len() as u32, done));
            }
        }
        filled.text.push_str(slice(done, range.end));
        filled
    }

    /// Where a range of `filled`'s text was written.
    pub fn locate(&self, filled: &Filled, range: Range<usize>) -> Span {
        let unfill = |at: u32| {
            let passed = filled.ends.partition_point(|&(end, _)| end <= at);
            let (from, to) = passed.checked_sub(1).map_or((0, 0), |last| filled.ends[last]);
            // Inside a hole, stay inside it however short its written name is.
            let limit = filled.ends.get(passed).map_or(u32::MAX, |&(_, end)| end - 1);
            (to + (at - from)).min(limit)
        };
        self.source_span(unfill(range.start as u32)..unfill(range.end as u32))
    }

    fn source_span(&self, range: Range<u32>) -> Span {
        let mark = |at: u32| {
            &self.marks[self.marks.partition_point(|(start, _)| *start <= at).saturating_sub(1)].1
        };
        let (first, last) = (mark(range.start), mark(range.end.saturating_sub(1)));
        Span { file: self.name.span.file, start: first.start, end: last.end.max(first.end) }
    }
}

/// Says what a declaration is, and removes the words that are not WGSL.
fn classify(tokens: &mut Vec<Token>, in_root: bool, faults: &mut Vec<Fault>) -> DeclarationKind {
    let head = skip_attributes(tokens, 0).min(tokens.len() - 1);
    let attribute = |name: &str| {
        tokens[..head].windows(2).find(|pair| pair[0].is("@") && pair[1].is(name)).map(|p| p[1])
    };
    let is_modifier = tokens.get(head + 1).is_some_and(|next| next.is("fn"));
    match tokens[head].str() {
        "enable" | "requires" | "diagnostic" => DeclarationKind::Directive,
        "const_assert" => DeclarationKind::Assertion,
        "var" => DeclarationKind::Variable { is_bound: attribute("binding").is_some() },
        "virtual" | "override" if is_modifier => match tokens.remove(head).str() {
            "virtual" => DeclarationKind::Virtual,
            _ => DeclarationKind::Replacement,
        },
        "override" => DeclarationKind::Override,
        "fn" => {
            if let Some(stage) = OTHER_STAGES.iter().find_map(|stage| attribute(stage)) {
                let message = format!("drift cannot build `@{}` entry points", stage.text);
                faults.push(
                    Fault::at(stage.span, message)
                        .note("it builds the vertex, fragment and compute stages"),
                );
            }
            match Stage::ALL.iter().find(|stage| attribute(&stage.to_string()).is_some()) {
                Some(&stage) if in_root => DeclarationKind::EntryPoint(stage),
                Some(_) => {
                    demote(tokens);
                    DeclarationKind::Function
                }
                None => DeclarationKind::Function,
            }
        }
        "const" => DeclarationKind::Constant,
        _ => DeclarationKind::Type,
    }
}

/// Removes the attributes that only an entry point may have.
fn demote(tokens: &mut Vec<Token>) {
    let mut at = 0;
    while tokens.get(at).is_some_and(|token| !token.is("{")) {
        let name = tokens.get(at + 1).map_or("", Token::str);
        if tokens[at].is("@") && !matches!(name, "diagnostic" | "must_use") {
            tokens.drain(at..attribute_end(tokens, at));
        } else {
            at += 1;
        }
    }
}

/// The index of the declared name, if this kind of declaration has one.
fn own_name(
    tokens: &[Token],
    keyword: usize,
    kind: DeclarationKind,
) -> Result<Option<usize>, Fault> {
    if matches!(kind, DeclarationKind::Directive | DeclarationKind::Assertion) {
        return Ok(None);
    }
    let at = declared_name(tokens, keyword).min(tokens.len() - 1);
    let name = tokens[at];
    let message = if name.kind != Kind::Word {
        format!("expected a name, found `{}`", name.text)
    } else if kind == DeclarationKind::Replacement {
        return Ok(Some(at));
    } else if name.str().contains("::") {
        format!("`{}` is a path, and only `override fn` can declare one", name.text)
    } else if is_reserved(name.str()) {
        format!("the name `{}` is reserved in WGSL", name.text)
    } else {
        return Ok(Some(at));
    };
    Err(Fault::at(name.span, message))
}

/// Finds `override` and `dynamic` features where WGSL needs a constant.
fn misplaced_run_time_features(tokens: &[Token]) -> Vec<Fault> {
    let mut faults = Vec::new();
    if !tokens.iter().any(|token| token.origin == Origin::RunTimeFeature) {
        return faults;
    }
    let (mut depth, mut constant_until) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        let until = |ends: &[&str]| {
            at + tokens[at..].iter().position(|t| ends.contains(&t.str())).unwrap_or(0)
        };
        constant_until = constant_until.max(match token.str() {
            "const" | "const_assert" => until(&[";"]),
            "override" | "var" if depth == 0 && !tokens.get(at + 1).is_some_and(|t| t.is("fn")) => {
                tokens.len()
            }
            "case" => until(&["{"]),
            "@" => attribute_end(tokens, at),
            _ if token.kind == Kind::TemplateOpen => closer(tokens, at),
            _ => 0,
        });
        if token.origin == Origin::RunTimeFeature && at < constant_until {
            let message = "an `override` or `dynamic` feature cannot be used in a const expression";
            faults.push(Fault::at(token.span, message).help(
                "read it in a function's body with `if` or `let`, or make it a plain variant feature",
            ));
        }
    }
    faults.dedup();
    faults
}
