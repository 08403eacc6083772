//! The tables in which a language describes its libraries. A type or a function is known by the package that it is
//! imported from and its name, never by the name alone.

use crate::model::Words;

pub struct Library {
    /// The packages that come with the language. A name whose import the file does not show is taken to be theirs.
    pub standard: Words,
    pub known: &'static [Known],
    /// What the methods of known types give. The first row that fits counts.
    pub methods: &'static [(On, Words, Gives)],
    /// What methods of known types pass to a closure, for each of its parameters. The number limits a row to the
    /// closure that is that argument.
    pub closures: &'static [(On, Words, Option<usize>, &'static [Gives])],
    /// The other methods that known types usually have themselves.
    pub other_methods: Words,
    /// What a loop over a map, a list or a channel goes through.
    pub iteration: Iteration,
    pub forwarding: Forwarding,
    pub making: Making,
    /// Whether any type with a method can stand for a library's interface, without declaring so.
    pub is_open_to_all: fn(interface: &str, method: &str) -> bool,
}

impl Library {
    pub const EMPTY: Library = Library {
        standard: &[],
        known: &[],
        methods: &[],
        closures: &[],
        other_methods: &[],
        iteration: Iteration::Pairs,
        forwarding: Forwarding::Dynamic,
        making: Making::ByCapital { factories: &[] },
        is_open_to_all: |_, _| false,
    };
}

/// Some types or functions of some packages.
#[derive(Debug)]
pub struct Known {
    /// Each stands for the modules inside it too. The empty one holds what needs no import.
    pub packages: Words,
    pub names: Words,
    pub shape: Option<Shape>,
    /// What a call gives, if not an object of the type.
    pub call: Option<Gives>,
}

impl Known {
    pub const fn types(packages: Words, names: Words, shape: Shape) -> Known {
        Known { packages, names, shape: Some(shape), call: None }
    }

    pub const fn functions(packages: Words, names: Words, gives: Gives) -> Known {
        Known { packages, names, shape: None, call: Some(gives) }
    }

    pub const fn called(self, gives: Gives) -> Known {
        Known { call: Some(gives), ..self }
    }

    pub(crate) fn is_in(&self, module: &str) -> bool {
        let holds =
            |package: &&str| module.strip_prefix(*package).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        self.packages.iter().any(|package| if package.is_empty() { module.is_empty() } else { holds(package) })
    }
}

/// What a type does with its type arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The language's own list or array, which holds its last type argument.
    List,
    /// It holds its first type argument, and does not have that one's members.
    Holder,
    /// The same, and it is made from what it holds.
    Cell,
    /// Keys and values.
    Map,
    Pair,
    /// A place for each type argument, or any number of a single one.
    Tuple,
    Text,
    /// It has the members of what it holds, but for these of its own.
    Pointer(Words),
    /// An operator leads to what it holds.
    Handle,
    Future,
    /// The type of a closure, which takes its type arguments in order.
    Closure,
    /// A base or a bound that gives a type no members worth the name.
    Marker,
    /// Its objects may be, or may pass for, anything.
    Anything,
    /// The type of `self`.
    Receiver,
    /// Any one of its type arguments.
    Union,
    /// Its first type argument, give or take.
    Transparent,
    /// What a call of its type argument gives.
    Called,
    /// What awaiting its type argument gives.
    Awaited,
}

/// The receivers that a row is about.
#[derive(Clone, Copy)]
pub enum On {
    /// Objects of every known type.
    Known,
    /// Objects of every library's type, known or not.
    All,
    Shape(Shape),
    Named(Words),
}

/// A value, in terms of a call's receiver and arguments.
#[derive(Clone, Copy, Debug)]
pub enum Gives {
    Unknown,
    Nothing,
    Receiver,
    /// What the receiver holds. For a function with type arguments, the first of those.
    Item,
    /// What a loop over the receiver goes through.
    Element,
    Key,
    /// The second and last thing that the receiver holds: the error of a result, the result of a function.
    Last,
    Argument,
    ArgumentItem,
    ArgumentElement,
    /// What the first argument returns when it is called.
    Returned,
    /// The elements of the receiver, if there is one, and of the arguments, side by side.
    Zipped,
    Tuple(&'static [Gives]),
    /// An object of a known type that holds these.
    In(&'static str, &'static [Gives]),
    /// An object of the receiver's type that holds these.
    InSame(&'static [Gives]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Iteration {
    /// The keys of a map, and the items of all else.
    Keys,
    /// The pairs of a map, and the items of all else.
    Pairs,
    /// The positions of a list, and the first type argument of all else.
    Positions,
}

/// How a library's object can pass a member on to one of ours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forwarding {
    /// It cannot, and without type arguments it cannot hold one of ours either.
    Closed,
    /// It cannot.
    Never,
    /// Through an operator that it defines.
    ByOperator,
    /// To its type argument, with no sign of it where the member is used.
    Implicit,
    /// To anything that it was made from.
    Dynamic,
}

/// How the calls look that make an object of a type which is not known.
#[derive(Clone, Copy)]
pub enum Making {
    /// A name with a capital is called, or one of the `factories` of such a name.
    ByCapital { factories: Words },
    /// A function's name begins with this word.
    ByPrefix(&'static str),
}
