//! Works out the types of expressions, for hover and completion.
//!
//! naga has types only for one variant of code that is valid. This reads them off the declarations,
//! judges nothing, and gives several where features do and none where it cannot tell.

use super::builtins;
use super::lookup::Site;
use super::snapshot::Snapshot;
use super::symbol::{Form, Symbol};
use super::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Type};
use drift_compose::base::{Name, Span};
use drift_compose::front::Value;
use drift_compose::syntax::words::is_keyword;
use drift_compose::syntax::{Node, NodeKind, TokenKind, substitution};
use drift_types::table::Values;
use rustc_hash::FxHashMap;

/// More types than this for one expression tell a reader nothing.
const MOST_TYPES: usize = 8;
/// Expressions inside each other, counted through the declarations that they name.
const MOST_DEPTH: usize = 4_096;

/// Members, indices and calls in one operand. Each member is worked out from the operand's start.
const MOST_LINKS: usize = 64;

/// It remembers the type of each declaration that it has met.
pub(crate) struct Inference<'a> {
    snapshot: &'a Snapshot,
    known: FxHashMap<Span, Vec<Type>>,
    depth: usize,
}

fn distinct(types: impl IntoIterator<Item = Type>) -> Vec<Type> {
    let mut found = Vec::new();
    for ty in types {
        if found.len() < MOST_TYPES && !found.contains(&ty) {
            found.push(ty);
        }
    }
    found
}

impl Snapshot {
    pub fn inference(&self) -> Inference<'_> {
        Inference { snapshot: self, known: FxHashMap::default(), depth: 0 }
    }
}

impl<'a> Inference<'a> {
    /// The types of a value or a member, of a function's result, or that a type's name stands for.
    pub fn of_form(&mut self, form: Form<'a>) -> Vec<Type> {
        let Form { file, view, node } = form;
        if node.kind == NodeKind::Struct {
            return vec![Type::Struct(file.id, form.name().text.clone())];
        }
        if let Some(known) = self.known.get(&form.name().span) {
            return known.clone();
        }
        // A declaration that leads back to itself finds this.
        self.known.insert(form.name().span, Vec::new());
        let (site, written) = (Site { file, view, token: node.range.start }, form.written_types());
        let mut types = Vec::from_iter(written.iter().flat_map(|ty| self.of(site, ty)));
        if written.is_empty() {
            let values = form.values().flat_map(|value| self.of(site, &value));
            types.extend(
                values.map(|ty| if form.keyword() == "const" { ty } else { ty.concrete() }),
            );
        }
        self.known.insert(form.name().span, distinct(types));
        self.known[&form.name().span].clone()
    }

    /// A declaration on one line. One that has no written type gets the type of its value.
    pub fn signature(&mut self, form: Form<'a>) -> String {
        let is_value =
            !matches!(form.node.kind, NodeKind::Function | NodeKind::Struct | NodeKind::Alias);
        let written = form.written_types();
        let Some(name) = form.view.tree.declared_name(form.node).filter(|_| is_value) else {
            return form.signature();
        };
        let head = form.spell(form.node.range.start..name + 1);
        // The first value of a `let` or a `var` in a function is plain to see.
        let shows_value = form.node.kind != NodeKind::Local || form.keyword() == "const";
        let types = match written.is_empty() {
            true => Vec::from_iter(self.of_form(form).iter().map(Type::to_string)),
            false if shows_value => return form.signature(),
            false => written.into_iter().map(|ty| form.spell(ty.range)).collect(),
        };
        let signature = form.signature();
        let value = signature.strip_prefix(&head).filter(|_| shows_value).unwrap_or_default();
        format!("{head}{}{}{value}", if types.is_empty() { "" } else { ": " }, types.join(" | "))
    }

    /// The types of what stands before the `.` at `site`.
    pub fn of_base(&mut self, site: Site<'a>) -> Vec<Type> {
        let (tree, mut start) = (&site.view.tree, site.token);
        // Goes back over names, members and brackets, to the start of the operand.
        for link in 0.. {
            let Some(last) = start.checked_sub(1) else { break };
            if link == MOST_LINKS {
                return Vec::new();
            }
            let token = &tree.tokens[last];
            if matches!(token.str(), ")" | "]") || token.kind == TokenKind::TemplateClose {
                let Some(open) = (0..last).rev().find(|&open| tree.closer(open) == last) else {
                    break;
                };
                start = open;
                let before = tree.tokens[..open].last();
                let is_applied =
                    before.is_some_and(|t| t.is_word() || t.kind == TokenKind::TemplateClose);
                if token.is(")") && !is_applied {
                    break;
                }
            } else if token.is_word() && !is_keyword(token.str()) {
                start = last;
                if last == 0 || tree.text(last - 1) != "." {
                    break;
                }
                start -= 1;
            } else {
                break;
            }
        }
        let base = site.view.expression(start..site.token);
        base.map_or_else(Vec::new, |base| self.of(site, &base))
    }

    /// The members called `name` of those of `types` that are structs.
    pub fn members(&self, types: &[Type], name: &str) -> Vec<Symbol> {
        let members = types.iter().filter_map(|ty| match ty.pointee() {
            Type::Struct(file, owner) => Some(Symbol::Member(*file, owner.clone(), name.into())),
            _ => None,
        });
        members.filter(|member| !self.snapshot.forms(member).is_empty()).collect()
    }

    /// The types of the member or the swizzle `name` of one of `types`.
    pub fn of_access(&mut self, types: &[Type], name: &str) -> Vec<Type> {
        let snapshot = self.snapshot;
        let forms = Vec::from_iter(
            self.members(types, name).iter().flat_map(|member| snapshot.forms(member)),
        );
        let builtin = types.iter().filter_map(|ty| match (ty.pointee(), name.len()) {
            (Type::Vector(..), _) if !name.chars().all(|c| "xyzwrgba".contains(c)) => None,
            (Type::Vector(_, scalar), 1) => Some(Type::Scalar(scalar.clone())),
            (Type::Vector(_, scalar), len @ 2..=4) => Some(Type::Vector(len as u8, scalar.clone())),
            (Type::Result(_, members), _) => {
                Some(members.iter().find(|(own, _)| *own == name)?.1.clone())
            }
            _ => None,
        });
        distinct(builtin.chain(forms.into_iter().flat_map(|form| self.of_form(form))))
    }

    /// The types of an expression in the view of `site`, or those that it names.
    fn of(&mut self, site: Site<'a>, node: &Node) -> Vec<Type> {
        if self.depth == MOST_DEPTH {
            return Vec::new();
        }
        self.depth += 1;
        let types = self.of_kind(Site { token: node.range.start, ..site }, node);
        self.depth -= 1;
        distinct(types)
    }

    fn of_kind(&mut self, site: Site<'a>, node: &Node) -> Vec<Type> {
        let (tree, parts) = (&site.view.tree, &node.children);
        let first = tree.text(node.range.start);
        match node.kind {
            NodeKind::Literal => vec![Type::of_literal(first)],
            NodeKind::Identifier => self.of_name(site, node, &[]),
            NodeKind::Call => self.of_name(site, &parts[0], &parts[1..]),
            NodeKind::Index => self.of(site, &parts[0]).iter().filter_map(Type::element).collect(),
            NodeKind::Access => {
                let bases = self.of(site, &parts[0]);
                self.of_access(&bases, tree.text(node.range.end - 1))
            }
            NodeKind::Binary => {
                let (left, right) = (self.of(site, &parts[0]), self.of(site, &parts[1]));
                let operator = tree.text(parts[0].range.end);
                let pairs =
                    left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
                pairs
                    .filter_map(|(left, right)| Type::of_operation(left, operator, right))
                    .collect()
            }
            _ => Vec::from_iter(self.of(site, &parts[0]).into_iter().map(|ty| match first {
                "&" => Type::Pointer(self.space_of(site, &parts[0]), Box::new(ty)),
                "*" => ty.pointee().clone(),
                _ => ty,
            })),
        }
    }

    /// The address space of the variable that an expression is a part of.
    fn space_of(&mut self, site: Site<'a>, node: &Node) -> Name {
        let tree = &site.view.tree;
        let name = node.range.clone().find(|&at| tree.tokens[at].is_word()).unwrap_or(site.token);
        let symbols = self.snapshot.meanings(Site { token: name, ..site }, tree.text(name));
        let form = symbols.iter().flat_map(|symbol| self.snapshot.forms(symbol)).next();
        match (form, form.and_then(|form| self.of_form(form).pop())) {
            (_, Some(Type::Pointer(space, _))) => space,
            (Some(form), _) if form.node.kind == NodeKind::Variable => {
                form.view.tree.text(form.node.head() + 2).into()
            }
            _ => "function".into(),
        }
    }

    /// The types of a name by itself, or of a call of it with `arguments`.
    fn of_name(&mut self, site: Site<'a>, name: &Node, arguments: &[Node]) -> Vec<Type> {
        let (snapshot, written) = (self.snapshot, site.view.tree.text(name.range.start));
        if let Some((switch, len)) = substitution(written) {
            return match &written[len..] {
                "" => self.of_switch(switch),
                suffix => vec![Type::of_literal(&format!("1{suffix}"))],
            };
        }
        let mut types = Vec::new();
        for symbol in snapshot.meanings(site, written) {
            match &symbol {
                Symbol::Builtin(_) => types.extend(self.of_builtin(site, name, arguments)),
                Symbol::Switch(switch) => types.extend(self.of_switch(switch)),
                Symbol::Value(..) => types.push(Type::scalar("bool")),
                _ => {
                    let is_hidden = |form: &Form<'_>| {
                        form.file.id == site.file.id
                            && site.file.branching.exclude(form.branch(), site.branch())
                    };
                    let forms = snapshot.forms(&symbol).into_iter().filter(|form| !is_hidden(form));
                    types.extend(forms.flat_map(|form| self.of_form(form)));
                }
            }
        }
        types
    }

    /// The type of a feature's value, or the types that its values are or return.
    fn of_switch(&mut self, name: &str) -> Vec<Type> {
        let snapshot = self.snapshot;
        let features = snapshot.features().map(|spec| &spec.feature).filter(|it| it.name == name);
        let meanings =
            Vec::from_iter(features.flat_map(|it| &it.meanings).flat_map(|all| &all.wgsl));
        if !meanings.is_empty() {
            let paths = meanings.iter().filter_map(|path| path.rsplit_once("::"));
            let items = paths.flat_map(|(module, item)| {
                snapshot
                    .project
                    .modules()
                    .named(module)
                    .iter()
                    .map(move |&file| Symbol::Item(file, item.into()))
            });
            let declared =
                items.flat_map(|item| snapshot.forms(&item)).flat_map(|form| self.of_form(form));
            return declared.chain(meanings.iter().filter_map(|wgsl| Type::spelt(wgsl))).collect();
        }
        let manifest = &self.snapshot.project.manifest;
        let features = self.snapshot.features().filter(|spec| spec.answers_to(name)).map(|spec| {
            Type::scalar(match &spec.feature {
                feature if feature.values == Values::Flag || feature.name != name => "bool",
                feature if feature.is_override || feature.dynamic => "u32",
                _ => ABSTRACT_INT,
            })
        });
        let defines =
            manifest.shaders.iter().map(|shader| &shader.defines).chain([&manifest.defines]);
        let values = defines.filter_map(|defines| defines.get(name)).filter_map(Value::spelling);
        features.chain(values.map(Type::of_literal)).collect()
    }

    /// The type that WGSL's own `name` is, or that calling it gives.
    fn of_builtin(&mut self, site: Site<'a>, name: &Node, arguments: &[Node]) -> Vec<Type> {
        let tree = &site.view.tree;
        let (word, template) = (tree.text(name.range.start), &name.children);
        let spell = |node: &Node| String::from_iter(node.range.clone().map(|at| tree.text(at)));
        let given = template.get(usize::from(word == "ptr")).map(|ty| self.of(site, ty));
        let mut values = || {
            Vec::from_iter(arguments.iter().map(|value| self.of(site, value).into_iter().next()))
        };
        match (word, given) {
            ("bitcast", given) => given.unwrap_or_default(),
            ("ptr", Some(targets)) => Vec::from_iter(
                targets
                    .into_iter()
                    .map(|ty| Type::Pointer(spell(&template[0]).into(), Box::new(ty))),
            ),
            ("array" | "binding_array", Some(elements)) => {
                let array = |element| {
                    Type::Array(word.into(), Box::new(element), template.get(1).map(spell))
                };
                elements.into_iter().map(array).collect()
            }
            ("array", None) => {
                let (element, len) =
                    (Type::common(values().iter().flatten()), arguments.len().to_string());
                Vec::from_iter(
                    element.map(|element| Type::Array(word.into(), Box::new(element), Some(len))),
                )
            }
            (_, Some(scalars)) if Type::numeric(word, Some("")).is_some() => scalars
                .iter()
                .filter_map(|scalar| Type::numeric(word, scalar.component()))
                .collect(),
            _ => Vec::from_iter(match builtins::named(word) {
                Some(function) => function.result_for(&values()),
                None if Type::numeric(word, Some("")).is_some() => Type::numeric(word, None)
                    .or_else(|| {
                        let common = Type::common(values().iter().flatten())?;
                        let is_float =
                            word.starts_with("mat") && common.component() == Some(ABSTRACT_INT);
                        Type::numeric(
                            word,
                            if is_float { Some(ABSTRACT_FLOAT) } else { common.component() },
                        )
                    }),
                None => Some(Type::Other(
                    word.into(),
                    template.iter().map(|t| spell(t).into()).collect(),
                )),
            }),
        }
    }
}
