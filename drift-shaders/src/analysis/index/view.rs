//! Trees that between them hold every branch of a file.
//!
//! Most chains of conditions hold whole statements, members or items, and all their branches can
//! stand one after another in one tree. A chain that cuts across brackets needs a tree for each.

use super::branching::{Branching, Facts};
use super::mend::mend;
use drift_compose::base::Fault;
use drift_compose::front::Branches;
use drift_compose::syntax::{
    self, Node, NodeKind, Referent, Token, TokenKind, Tree, check_depth, first_grammar_fault,
};

/// A file that needs more trees than this has no navigation in its last branches.
const MOST_VIEWS: usize = 64;

pub(crate) struct View {
    pub tree: Tree,
    pub referents: Vec<Referent>,
}

impl View {
    /// The views of a file. There is at least one.
    pub fn all(branches: &Branches<'_>, branching: &Branching) -> Vec<Self> {
        let cutting = cutting_chains(branches, branching);
        let views =
            selections(branches, branching, |chain| cutting[chain]).into_iter().map(|tokens| {
                let tree = syntax::parse(syntax::group(&mend(&tokens)));
                Self { referents: syntax::referents(&tree), tree }
            });
        views.collect()
    }

    /// The index of the token that holds the character at `offset`.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        let tokens = &self.tree.tokens;
        let at = tokens.partition_point(|token| token.span.end as usize <= offset);
        tokens.get(at).filter(|token| token.span.start as usize <= offset).map(|_| at)
    }

    /// The nodes that hold the token at `at`, from its item inwards.
    pub fn nodes_around(&self, at: usize) -> impl Iterator<Item = &Node> {
        let nodes = std::iter::successors(Some(&self.tree.root), move |node| {
            let children = &node.children;
            let next = children.get(children.partition_point(|child| child.range.end <= at));
            next.filter(|child| child.range.start <= at)
        });
        nodes.skip(1)
    }

    /// The expression that starts `range`, if one does and is within the limits.
    pub fn expression(&self, range: std::ops::Range<usize>) -> Option<Node> {
        check_depth(self.tree.tokens.get(range.clone())?).ok()?;
        syntax::expression(&self.tree, range).ok()
    }
}

/// The parameters and locals that are in scope at the token `at`, the innermost first.
pub(crate) fn locals_at(view: &View, at: usize) -> Vec<&Node> {
    let mut locals = Vec::new();
    for node in view.nodes_around(at) {
        let list = match node.kind {
            NodeKind::Function
                if node.child(NodeKind::Braces).is_some_and(|b| b.range.start <= at) =>
            {
                node.child(NodeKind::Parentheses)
            }
            NodeKind::For => node.child(NodeKind::Parentheses),
            NodeKind::Braces => Some(node),
            _ => None,
        };
        let earlier = list.iter().flat_map(|list| &list.children).take_while(|c| c.range.end <= at);
        locals.extend(earlier.filter(|c| matches!(c.kind, NodeKind::Local | NodeKind::Parameter)));
    }
    locals.reverse();
    locals
}

/// The mistakes of grammar in a file, each branch being read among others that fit it.
pub(super) fn grammar_faults(branches: &Branches<'_>, branching: &Branching) -> Vec<Fault> {
    let mut faults = Vec::new();
    for tokens in selections(branches, branching, |_| true) {
        for item in syntax::outline(&tokens) {
            let own = syntax::group(&tokens[item.range]);
            let fault = item.fault.or_else(|| check_depth(&own).err());
            faults.extend(fault.or_else(|| first_grammar_fault(&syntax::parse(own))));
        }
    }
    faults
}

/// By its first branch, whether a chain has a branch that leaves a bracket or an item unfinished.
fn cutting_chains(branches: &Branches<'_>, branching: &Branching) -> Vec<bool> {
    // For each branch: the depth of its own brackets, and whether an item lacks its body so far.
    let mut states = vec![(0isize, false); branching.list.len()];
    let mut cutting = vec![false; branching.list.len()];
    for &(run, branch) in &branches.runs {
        let Some(branch) = branch else { continue };
        let (depth, is_bodiless) = &mut states[branch];
        for token in run {
            *depth += token.nesting();
            *is_bodiless = token.is("fn") || token.is("struct") || *is_bodiless && !token.is("{");
            cutting[branching.list[branch].first] |= *depth < 0;
        }
    }
    for (branch, state) in branching.list.iter().zip(states) {
        cutting[branch.first] |= state != (0, false);
    }
    cutting
}

/// Runs of tokens that between them have every branch. Each has at most one branch of a chain that
/// `is_exclusive`, and those agree in what they test.
fn selections(
    branches: &Branches<'_>,
    branching: &Branching,
    is_exclusive: impl Fn(usize) -> bool,
) -> Vec<Vec<Token>> {
    let list = &branching.list;
    let (mut is_seen, mut selections) = (vec![false; list.len()], Vec::new());
    loop {
        let mut facts = Facts::default();
        // By its first branch, the one that is taken of each chain.
        let mut taken = vec![None; list.len()];
        for (wanted, is_seen) in is_seen.iter_mut().enumerate().filter(|(_, is_seen)| !**is_seen) {
            let path = branching.enclosing(Some(wanted)).filter(|&at| is_exclusive(list[at].first));
            let fits = |at: usize| {
                taken[list[at].first].is_none_or(|other| other == at)
                    && branching.agrees(at, &facts)
            };
            if path.clone().all(fits) {
                for at in path {
                    taken[list[at].first] = Some(at);
                    branching.assume(at, &mut facts);
                }
                *is_seen = true;
            }
        }
        let mut is_in = vec![false; list.len()];
        for (at, branch) in list.iter().enumerate() {
            if branch.outer.is_some_and(|outer| !is_in[outer]) {
                continue;
            }
            if is_exclusive(branch.first)
                && taken[branch.first].is_none()
                && branching.agrees(at, &facts)
            {
                taken[branch.first] = Some(at);
                branching.assume(at, &mut facts);
            }
            is_in[at] = !is_exclusive(branch.first) || taken[branch.first] == Some(at);
        }
        let runs = branches.runs.iter().filter(|(_, branch)| branch.is_none_or(|at| is_in[at]));
        selections.push(runs.flat_map(|(run, _)| *run).map(as_operand).collect());
        if !is_seen.contains(&false) || selections.len() == MOST_VIEWS {
            return selections;
        }
    }
}

/// A substitution stands where a name or a number may, which is all that the parser must know.
fn as_operand(token: &Token) -> Token {
    match token.kind {
        TokenKind::Substitution => token.respelt(TokenKind::Word, token.str()),
        _ => token.clone(),
    }
}
