//! Keeps the cost of one look-up bounded where a scope has very many functions of one name, as a visitor has.
//!
//! Up to [`MAX_NAMESAKES`], every one is weighed against a call's arguments. Of more, only those are that the most
//! telling argument may fit, and if these are still too many the name is left open, so that the call is a lead.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Candidates, Lookup, Overloading, Resolver, ScopeRef, UnitId, Value, Want};
use crate::model::Name;
use crate::model::uses::{BindingKind, Expr};

pub(crate) const MAX_NAMESAKES: usize = 64;

/// How many of the first parameters are tried for the one that tells a crowd apart.
const MAX_TELLING_POSITION: usize = 4;

/// Where a look-up searches, with whatever else its candidates depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum SearchArea {
    Scope(ScopeRef),
    Type { class: ScopeRef, is_static: bool, sees_tests: bool },
    Namespace { unit: UnitId, path: Option<Name>, is_own: bool },
}

pub(super) type CrowdKey = (SearchArea, Name, Want);

pub(super) struct Crowd {
    all: Candidates,
    by_parameter: ByParameter,
}

/// The places in a crowd of its functions, by the type of one parameter.
struct ByParameter {
    position: usize,
    /// Where that is a type of ours.
    by_class: FxHashMap<ScopeRef, Vec<usize>>,
    others: Vec<usize>,
}

impl ByParameter {
    /// About how many functions an argument leaves at worst.
    fn most_left(&self) -> usize {
        self.others.len() + self.by_class.values().map(Vec::len).max().unwrap_or(0)
    }
}

/// What is left of a look-up's candidates.
#[derive(Default)]
pub(super) struct Thinned {
    pub candidates: Candidates,
    /// Some were left out that the name may mean.
    pub is_open: bool,
}

impl Crowd {
    /// Where all are signatures of one function or assignments to one variable, the first ones and the last will do.
    fn ends(&self) -> Thinned {
        let ends = self.all[..MAX_NAMESAKES - 1].iter().chain(self.all.last());
        let is_variable = matches!(self.all[0].1.kind, BindingKind::Variable | BindingKind::Assigned { .. });
        Thinned { candidates: ends.cloned().collect(), is_open: !is_variable }
    }
}

impl Resolver<'_> {
    /// The candidates that `gather` finds in `area`, for which it is asked only once if they are many.
    pub(super) fn thinned(
        &mut self,
        lookup: Lookup,
        area: SearchArea,
        gather: impl FnOnce(&mut Self) -> Candidates,
    ) -> Thinned {
        let key = || (area.clone(), Name::from(lookup.name), lookup.want);
        let crowd = match (!self.crowds.is_empty()).then(|| self.crowds.get(&key()).cloned()).flatten() {
            Some(known) => known,
            None => match gather(self) {
                candidates if candidates.len() <= MAX_NAMESAKES => return Thinned { candidates, is_open: false },
                all => {
                    let crowd = Rc::new(self.crowd_of(all));
                    self.crowds.insert(key(), crowd.clone());
                    crowd
                }
            },
        };
        if lookup.from.rules.overloading == Overloading::Signatures || crowd.all[0].1.kind != BindingKind::Function {
            return crowd.ends();
        }
        let ByParameter { position, by_class, others } = &crowd.by_parameter;
        let Some(argument) = self.argument(lookup.name, *position) else {
            return Thinned { candidates: crowd.all.clone(), is_open: false };
        };
        let classes: Vec<ScopeRef> = match argument.plain() {
            Value::Object(class, _) => self.ancestors(*class).iter().flat_map(Value::classes).collect(),
            Value::Library(..) | Value::Function(..) | Value::Tuple(_) => Vec::new(),
            _ => return Thinned { candidates: Vec::new(), is_open: true },
        };
        let fitting = classes.iter().filter_map(|class| by_class.get(class)).flatten();
        let mut places: Vec<usize> = fitting.chain(others).copied().take(MAX_NAMESAKES + 1).collect();
        places.sort_unstable();
        if !(1..=MAX_NAMESAKES).contains(&places.len()) {
            return Thinned { candidates: Vec::new(), is_open: true };
        }
        Thinned { candidates: places.into_iter().map(|at| crowd.all[at].clone()).collect(), is_open: false }
    }

    fn crowd_of(&mut self, all: Candidates) -> Crowd {
        let mut by_parameter = self.by_parameter(&all, 0);
        for position in 1..MAX_TELLING_POSITION {
            if by_parameter.most_left() > MAX_NAMESAKES {
                let other = self.by_parameter(&all, position);
                by_parameter = std::cmp::min_by_key(by_parameter, other, ByParameter::most_left);
            }
        }
        Crowd { all, by_parameter }
    }

    fn by_parameter(&mut self, all: &Candidates, position: usize) -> ByParameter {
        let (mut by_class, mut others) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (at, (unit, binding)) in all.iter().enumerate() {
            let parameter = match self.value(unit, binding.value) {
                Value::Function(function, context) => self.parameter(function, &context, position),
                _ => Value::Unknown,
            };
            match parameter.plain() {
                Value::Object(class, _) => by_class.entry(*class).or_default().push(at),
                _ => others.push(at),
            }
        }
        ByParameter { position, by_class, others }
    }

    /// One argument of the use of `name` that is being resolved: an empty tuple if it is called with none, and unknown
    /// if it is not called or has too few. None if the look-up serves no such use, and so needs all candidates.
    fn argument(&mut self, name: &str, position: usize) -> Option<Value> {
        let (unit, expr) = self.asking.map(|(unit, expr)| (self.unit(unit), expr))?;
        let (Expr::Name { name: spelled, .. } | Expr::Member { name: spelled, .. }) = unit.uses().expr(expr) else {
            return None;
        };
        (unit.uses().names.get(spelled) == name).then(|| match unit.arguments_of(expr) {
            Some([]) => Value::Tuple(Rc::default()),
            Some(all) if position < all.len() => self.value(&unit, all[position]),
            _ => Value::Unknown,
        })
    }
}
