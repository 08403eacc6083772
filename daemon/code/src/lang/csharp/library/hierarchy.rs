//! What the commonest types of .NET derive from or convert to. This tells overloads and extensions apart.

use crate::model::Words;
use crate::resolve::Conformance::{self, *};
use crate::resolve::library::Shape;
use crate::resolve::{Resolver, Substitution, Unit, Value};

/// Each converts to all after it, but for the floating ones to `Decimal`.
pub const NUMBERS: Words =
    &["Char", "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"];
#[rustfmt::skip]
const OTHER_SEALED: Words = &["String", "Boolean", "Guid", "DateTime", "DateTimeOffset", "DateOnly", "TimeOnly",
    "TimeSpan", "CancellationToken", "Type", "Uri", "StringBuilder", "Void", "list"];

/// Types, and which of the types in this table they have for bases, nearest first.
#[rustfmt::skip]
const BASES: &[(Words, Words)] = &[
    (&["list"], &["IList", "IReadOnlyList", "ICollection", "IReadOnlyCollection", "IEnumerable", "Array", "Span",
        "ReadOnlySpan", "Memory", "ReadOnlyMemory"]),
    (&["List", "Collection", "ReadOnlyCollection", "ImmutableArray", "ImmutableList"],
        &["IList", "IReadOnlyList", "ICollection", "IReadOnlyCollection", "IEnumerable"]),
    (&["ObservableCollection"], &["Collection", "IList", "IReadOnlyList", "ICollection", "IReadOnlyCollection",
        "IEnumerable"]),
    (&["HashSet", "SortedSet"], &["ISet", "IReadOnlySet", "ICollection", "IReadOnlyCollection", "IEnumerable"]),
    (&["Dictionary", "SortedDictionary", "ConcurrentDictionary", "ImmutableDictionary"],
        &["IDictionary", "IReadOnlyDictionary", "ICollection", "IReadOnlyCollection", "IEnumerable"]),
    (&["IList", "ISet", "IDictionary"], &["ICollection", "IEnumerable"]),
    (&["IReadOnlyList", "IReadOnlySet", "IReadOnlyDictionary"], &["IReadOnlyCollection", "IEnumerable"]),
    (&["DbSet", "IOrderedQueryable", "IIncludableQueryable"], &["IQueryable", "IEnumerable"]),
    (&["ICollection", "IReadOnlyCollection", "IQueryable", "IOrderedEnumerable", "IGrouping"], &["IEnumerable"]),
    (&["Span"], &["ReadOnlySpan"]),
    (&["Memory"], &["ReadOnlyMemory"]),
    (&["String"], &["ReadOnlySpan", "IEnumerable"]),
    (&["DateTime"], &["DateTimeOffset"]),
    (&["MemoryStream", "FileStream"], &["Stream"]),
    (&["WebApplicationBuilder", "HostApplicationBuilder"], &["IHostApplicationBuilder"]),
    (&["WebApplication"], &["IHost", "IApplicationBuilder", "IEndpointRouteBuilder"]),
    (&["RouteGroupBuilder"], &["IEndpointRouteBuilder", "IEndpointConventionBuilder"]),
    (&["ServiceCollection"], &["IServiceCollection", "IList", "ICollection", "IEnumerable"]),
    (&["IServiceCollection"], &["IList", "ICollection", "IEnumerable"]),
    (&["ServiceProvider"], &["IServiceProvider"]),
    (&["IConfigurationSection", "IConfigurationRoot"], &["IConfiguration"]),
    (&["ClaimsPrincipal"], &["IPrincipal"]),
    (&["CultureInfo", "NumberFormatInfo", "DateTimeFormatInfo"], &["IFormatProvider"]),
    (&["StringWriter", "StreamWriter"], &["TextWriter"]),
    (&["StringReader", "StreamReader"], &["TextReader"]),
    (&["FileInfo", "DirectoryInfo"], &["FileSystemInfo"]),
    (&["StringComparer"], &["IComparer", "IEqualityComparer"]),
    (&["PropertyInfo", "MethodInfo", "FieldInfo", "Type"], &["MemberInfo"]),
    (&["IEnumerable", "ReadOnlySpan", "ReadOnlyMemory", "Stream", "Task", "ValueTask", "Func", "Action", "Object",
        "IHostApplicationBuilder", "IHost", "IApplicationBuilder", "IEndpointRouteBuilder", "IServiceProvider",
        "IConfiguration", "HttpContext", "HttpRequest", "HttpResponse", "HttpClient", "Exception", "IEnumerator",
        "IFormatProvider", "TextWriter", "TextReader", "FileSystemInfo", "IComparer", "IEqualityComparer", "MemberInfo",
        "Regex", "Encoding", "StringComparison", "ILogger"], &[]),
];

/// The types of libraries that convert to a string, a number or a date unasked.
#[rustfmt::skip]
const CONVERTING: Words = &["", "StringValues", "PathString", "LocalizedString", "RedisValue", "RedisKey",
    "RedisChannel", "StringName", "NodePath", "LayerMask", "Half", "IntPtr", "UIntPtr", "NFloat", "Nullable",
    "TypeInfo"];

/// Nothing derives from it.
pub fn is_sealed(name: &str) -> bool {
    NUMBERS.contains(&name) || OTHER_SEALED.contains(&name)
}

pub fn is_span(name: &str) -> bool {
    matches!(name, "Span" | "ReadOnlySpan")
}

/// Whether it is known what a type has for bases among the other types of which this holds.
pub fn is_described(name: &str) -> bool {
    is_sealed(name) || BASES.iter().any(|(types, _)| types.contains(&name))
}

/// How an object of one library's type suits another. None if there is no more to say than for any two.
pub fn conformance(
    resolver: &mut Resolver,
    from: &Unit,
    declared: &Value,
    given: &Value,
    learned: &mut Substitution,
) -> Option<Conformance> {
    let (Value::Library(expected, wanted), Value::Library(class, held)) = (declared, given) else { return None };
    let (base, name) = (expected.name.as_str(), class.name.as_str());
    if base == name {
        return match (wanted.len(), held.len()) {
            (wanted, held) if wanted == held => None,
            // `Task<T>` is a `Task`.
            (0, _) if expected.shape() != Some(Shape::Closure) => Some(Widened(1)),
            (_, 0) => Some(Possible),
            _ => Some(Impossible),
        };
    }
    let rank = |name| NUMBERS.iter().position(|&number| number == name);
    if let (Some(to), Some(own)) = (rank(base), rank(name)) {
        return Some(match to.checked_sub(own) {
            _ if base == "Decimal" && matches!(name, "Single" | "Double") => Impossible,
            // A signed number converts to an unsigned one, and an `int` to a smaller one, only if it is a constant.
            Some(_) if base.starts_with('U') && name.starts_with('I') => Possible,
            Some(steps) => Widened(steps as u8),
            None if name == "Int32" && base != "Char" => Possible,
            None => Impossible,
        });
    }
    let bases = BASES.iter().find(|(types, _)| types.contains(&name)).map_or(&[][..], |row| row.1);
    let is_sequence = base == "IEnumerable" && super::is_sequence(given) && !name.contains("Async");
    let is_error = base == "Exception" && name.ends_with("Exception");
    let Some(steps) = bases.iter().position(|&it| it == base).or((is_sequence || is_error).then_some(bases.len()))
    else {
        let is_other = is_described(base) && (is_described(name) || name.ends_with("Exception"));
        // The objects of Unity convert to `bool`.
        let is_unrelated = is_sealed(base) && base != "Boolean" && !CONVERTING.contains(&name);
        return Some(if is_other || is_unrelated { Impossible } else { Possible });
    };
    let held = match name {
        "String" => vec![super::object("Char")],
        _ if wanted.len() == held.len() => held.to_vec(),
        _ => vec![super::LIBRARY.element(given)],
    };
    Some(resolver.pairwise(from, wanted, &held, learned).max(Widened(steps as u8 + 1)))
}
