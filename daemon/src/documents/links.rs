//! The places that a name leads to, in one form for every question.

use super::cursor::whole_name;
use super::lineage::{subtypes, supertypes};
use crate::lsp::Goal;
use crate::model::Evidence;
use crate::navigate::{self, AskedName, Destination, EdgeEnd};
use crate::relations::{RelationEdge, RelationQuestion};
use crate::servers::{FileSpan, Servers};
use crate::symbols::{Group, LookupError, Target, group_of, lookup_anywhere};
use crate::unseen::Account;
use crate::workspace::{Origin, Snapshot};

#[derive(Clone, Copy, Debug)]
pub enum Course {
    Jump(Goal),
    Uses,
    Callers,
    Callees,
    Supertypes,
    Subtypes,
}

pub struct FollowedLink {
    /// Of the name.
    pub place: FileSpan,
    pub evidence: Evidence,
    pub far_end: Option<EdgeEnd>,
}

#[derive(Default)]
pub struct FollowedLinks {
    /// Known ones before leads.
    pub links: Vec<FollowedLink>,
    /// With uses: where the subject is defined.
    pub definitions: Vec<FollowedLink>,
    pub unseen: Account,
}

impl FollowedLink {
    pub fn to(snapshot: &Snapshot, Destination { place, definition, evidence }: Destination) -> FollowedLink {
        let place = FileSpan { span: whole_name(snapshot, &place), ..place };
        FollowedLink { place, evidence, far_end: definition.map(EdgeEnd::Symbol) }
    }
}

impl Course {
    /// As [`follow`] for a handle. That of a file has callees too: those of all its code.
    pub fn follow_handle(self, servers: &Servers, handle: &str) -> Result<FollowedLinks, LookupError> {
        match (lookup_anywhere(servers.snapshot(), handle)?, self) {
            (Target::File(_), Course::Callees) => calls(servers, handle, self),
            (Target::File(_), _) => Ok(FollowedLinks::default()),
            _ => follow(servers, &AskedName::find(servers.snapshot(), handle)?, self),
        }
    }
}

pub fn follow(servers: &Servers, subject: &AskedName, course: Course) -> Result<FollowedLinks, LookupError> {
    let snapshot = servers.snapshot();
    let to_all = |found: Vec<Destination>| FollowedLinks {
        links: found.into_iter().map(|it| FollowedLink::to(snapshot, it)).collect(),
        ..FollowedLinks::default()
    };
    let relatives = |found: Vec<_>| to_all(found.into_iter().map(Destination::from).collect());
    let mut found = match course {
        Course::Jump(goal) => to_all(navigate::jump(servers, subject, goal)),
        Course::Uses => uses(servers, subject)?,
        Course::Callers | Course::Callees => {
            calls(servers, &own_symbol(servers, subject)?.handle().to_string(), course)?
        }
        Course::Supertypes => relatives(supertypes(snapshot, &own_symbol(servers, subject)?)),
        Course::Subtypes => relatives(subtypes(snapshot, &own_symbol(servers, subject)?)),
    };
    if matches!(course, Course::Jump(Goal::Implementation) | Course::Subtypes) {
        found.unseen.gaps = snapshot.gaps();
    }
    found.links.sort_by_key(|link| link.evidence.is_lead());
    Ok(found)
}

/// What a name is known to mean. The uses of a guess would pass for those of the name.
fn meanings(servers: &Servers, subject: &AskedName) -> Result<Vec<Destination>, LookupError> {
    let found = navigate::jump(servers, subject, Goal::Definition);
    match found.first() {
        Some(best) if best.evidence.is_lead() => {
            Err(LookupError::new("the code does not show which symbol this name means; ask at its definition"))
        }
        _ => Ok(found),
    }
}

fn own_symbol(servers: &Servers, subject: &AskedName) -> Result<Group, LookupError> {
    let mut symbols = meanings(servers, subject)?.into_iter().filter_map(|it| it.definition);
    let own = symbols.find(|it| it.file.origin == Origin::Workspace);
    let own = own.ok_or_else(|| LookupError::new("this name is no symbol of the workspace"))?;
    Ok(group_of(servers.snapshot(), &own))
}

fn uses(servers: &Servers, subject: &AskedName) -> Result<FollowedLinks, LookupError> {
    meanings(servers, subject)?;
    let (snapshot, found) = (servers.snapshot(), navigate::usage(servers, subject)?);
    let evidence = found.definition.evidence;
    let definitions: Vec<Destination> = match &found.definition.definition {
        Some(symbol) => group_of(snapshot, symbol).fragments.into_iter().map(|it| (it, evidence).into()).collect(),
        None => vec![found.definition],
    };
    let link = |it: navigate::UseSite| FollowedLink { place: it.place, evidence: it.evidence, far_end: None };
    Ok(FollowedLinks {
        links: found.uses.into_iter().map(link).collect(),
        definitions: definitions.into_iter().map(|it| FollowedLink::to(snapshot, it)).collect(),
        unseen: found.unseen,
    })
}

fn calls(servers: &Servers, handle: &str, course: Course) -> Result<FollowedLinks, LookupError> {
    let is_incoming = matches!(course, Course::Callers);
    let question = RelationQuestion::new(if is_incoming { "callers" } else { "callees" }, 1, false);
    let answer = question.map_err(LookupError::new)?.ask(servers, handle)?;
    answer.notes.into_iter().for_each(|note| servers.note(note));
    let link = |RelationEdge { file, span, from, evidence, target, .. }| {
        let caller = from.map_or_else(|| EdgeEnd::File(file.clone()), EdgeEnd::Symbol);
        let far_end = Some(if is_incoming { caller } else { target });
        FollowedLink { place: FileSpan { file, span }, evidence, far_end }
    };
    let links = answer.links.into_iter().map(link).collect();
    Ok(FollowedLinks { links, definitions: Vec::new(), unseen: answer.unseen })
}
