//! A place that depends on a subject, and how.

use std::sync::Arc;

use ctxd_code::frameworks::RPC_METHOD;

use crate::graph::{Edge, is_test};
use crate::lang::module_name;
use crate::model::{EdgeKind, Evidence, RelPath, Span, SymbolIndex};
use crate::workspace::{Definition, File};

/// A symbol, or the code of a file outside any.
pub(super) type DependentKey = (RelPath, Option<SymbolIndex>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    Use(EdgeKind),
    /// It overrides or implements the subject, so it has to keep fitting.
    Override,
    /// The subject overrode or implemented it, and does so no more.
    Base,
    /// It is a test, and itself the subject.
    Changed,
}

impl Dependence {
    pub fn as_str(self) -> &'static str {
        match self {
            Dependence::Use(kind) => kind.as_str(),
            Dependence::Override => "override",
            Dependence::Base => "base",
            Dependence::Changed => "changed",
        }
    }
}

#[derive(Clone)]
pub struct Reached {
    pub file: File,
    /// The name that is used; none if the whole file is meant.
    pub span: Option<Span>,
    pub from: Option<Definition>,
    pub link: Dependence,
    pub evidence: Evidence,
    /// The rule of a framework that makes this use.
    pub rule: Option<&'static str>,
    pub distance: u32,
    /// How many of the steps so far were routes, which do not count towards the depth.
    pub(super) routes_passed: u32,
    /// The chain of symbols from here to the subject, as in `["checkout", "Cart.total"]`.
    pub via: Arc<[String]>,
    pub target: Option<Definition>,
    /// It uses a name that is gone.
    pub is_dangling: bool,
    /// What the use resolves to now, if the name that it meant is gone.
    pub now: Option<String>,
    /// It imports a symbol from the file that the symbol has left. Correcting this import corrects all uses in its
    /// file.
    pub(super) is_stale_import: bool,
    /// Why this call no longer fits what it calls, as in "needs 1 argument more".
    pub misfit: Option<String>,
    /// Of a direct use: the place of its subject in the list.
    pub(super) subject: Option<usize>,
}

impl Reached {
    pub fn is_test(&self) -> bool {
        is_test(&self.file, self.from.as_ref())
    }

    /// Whether it is a route or a method of a remote service, which only passes a call on.
    pub(super) fn is_route(&self) -> bool {
        self.from.as_ref().is_some_and(|from| from.is_route() || from.entry_rule() == Some(RPC_METHOD))
    }

    pub fn is_import(&self) -> bool {
        self.link == Dependence::Use(EdgeKind::Import)
    }

    /// A sort key that puts first the places that are surely broken, such as uses of a name that is gone.
    pub(super) fn urgency(&self) -> (bool, bool, bool) {
        let is_broken = (self.is_dangling || self.misfit.is_some()) && !self.evidence.is_lead();
        (!self.is_stale_import, !is_broken, self.now.is_none())
    }

    /// A sort key that puts first the places that most surely depend on the subject.
    pub(super) fn certainty(&self) -> (bool, Evidence, bool) {
        (self.is_import(), self.evidence.max(Evidence::Scoped), !self.is_dangling)
    }

    pub(super) fn in_file(file: File, link: Dependence, via: Arc<[String]>) -> Reached {
        let (span, from, target, now, is_dangling, is_stale_import, misfit, subject) = Default::default();
        let (evidence, distance) = (Evidence::Scoped, 1);
        Reached {
            file,
            span,
            from,
            link,
            evidence,
            rule: None,
            distance,
            routes_passed: 0,
            via,
            target,
            is_dangling,
            now,
            is_stale_import,
            misfit,
            subject,
        }
    }

    pub(super) fn at_definition(definition: Definition, link: Dependence, via: Arc<[String]>) -> Reached {
        let whole = Reached::in_file(definition.file.clone(), link, via);
        Reached { span: Some(definition.symbol().name_span), from: Some(definition), ..whole }
    }

    pub(super) fn of_edge(
        Edge { file, span, from, kind, evidence, target, rule }: Edge,
        via: Arc<[String]>,
    ) -> Reached {
        Reached {
            span: Some(span),
            from,
            evidence,
            rule,
            target: Some(target),
            ..Reached::in_file(file, Dependence::Use(kind), via)
        }
    }

    pub(super) fn node(&self) -> DependentKey {
        (self.file.path.clone(), self.from.as_ref().map(|from| from.index))
    }

    pub(super) fn label(&self) -> String {
        self.from.as_ref().map_or_else(|| self.file.path.to_string(), |from| label(from, &self.via))
    }
}

/// The name of a symbol in a chain. It differs from the names already in `via`, though a wrapper often has the name of
/// what it wraps.
pub(super) fn label(definition: &Definition, via: &[String]) -> String {
    let name = definition.qualified_name();
    if via.contains(&name) { format!("{}.{name}", module_name(&definition.file.path)) } else { name }
}
