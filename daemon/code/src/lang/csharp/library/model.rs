//! What the collections, tasks and wrappers of .NET, and of a few widely used packages, do with the values they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["System", "Microsoft"],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: OTHER_MEMBERS,
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |base, member| base == "Object" && OF_EVERY_OBJECT.contains(&member),
};

/// A project has the usual usings without writing them.
const SYSTEM: Words = &["", "System"];
const MICROSOFT: Words = &["", "Microsoft"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(SYSTEM, &["IEnumerable", "ICollection", "IList", "IReadOnlyCollection", "IReadOnlyList", "List",
        "Collection", "ReadOnlyCollection", "ObservableCollection", "ReadOnlyObservableCollection", "BindingList",
        "LinkedList", "ISet", "IReadOnlySet", "HashSet", "SortedSet", "FrozenSet", "Queue", "Stack", "ConcurrentQueue",
        "ConcurrentStack", "ConcurrentBag", "BlockingCollection", "ImmutableArray", "ImmutableList", "IImmutableList",
        "ImmutableHashSet", "IQueryable", "IOrderedQueryable", "IOrderedEnumerable", "IGrouping", "IAsyncEnumerable",
        "ParallelQuery", "Span", "ReadOnlySpan", "Memory", "ReadOnlyMemory", "ArraySegment", "IObservable"],
        Shape::List),
    Known::types(SYSTEM, &["Dictionary", "IDictionary", "IReadOnlyDictionary", "ReadOnlyDictionary", "SortedDictionary",
        "SortedList", "ConcurrentDictionary", "ImmutableDictionary", "IImmutableDictionary", "FrozenDictionary"],
        Shape::Map),
    Known::types(SYSTEM, &["Task", "ValueTask"], Shape::Future),
    Known::types(SYSTEM, &["Lazy", "ThreadLocal", "AsyncLocal", "WeakReference", "IEnumerator", "IAsyncEnumerator",
        "TaskCompletionSource", "TaskAwaiter", "LinkedListNode", "Nullable"], Shape::Cell),
    Known::types(SYSTEM, &["Func", "Action", "Predicate", "Comparison", "Converter"], Shape::Closure),
    Known::types(SYSTEM, &["Tuple", "ValueTuple", "KeyValuePair"], Shape::Tuple),
    Known::types(SYSTEM, &["Expression"], Shape::Transparent),
    Known::types(MICROSOFT, &["DbSet"], Shape::List),
    Known::types(MICROSOFT, &["IOptions", "IOptionsSnapshot", "IOptionsMonitor", "ActionResult", "EntityEntry",
        "EntityTypeBuilder", "IDbContextFactory", "Ok", "UserManager"], Shape::Cell),
    Known::types(&["Moq"], &["Mock"], Shape::Cell),
    Known::types(&["FluentValidation"], &["AbstractValidator"], Shape::Cell),
];

const SEQUENCE: Gives = In("IEnumerable", &[Element]);
const QUERIES: On = On::Named(&["IQueryable", "IOrderedQueryable", "DbSet"]);
const BOOLEAN: Gives = In("Boolean", &[]);
const STRING: Gives = In("String", &[]);
const INT: Gives = In("Int32", &[]);

/// The operators of LINQ that keep some of the elements.
#[rustfmt::skip]
const FILTERS: Words = &["Where", "Skip", "SkipWhile", "SkipLast", "Take", "TakeWhile", "TakeLast", "Distinct",
    "DistinctBy", "Concat", "Union", "UnionBy", "Intersect", "IntersectBy", "Except", "ExceptBy", "Reverse", "Append",
    "Prepend", "DefaultIfEmpty", "OrderBy", "OrderByDescending", "ThenBy", "ThenByDescending", "Order", "Include",
    "ThenInclude", "AsNoTracking", "AsTracking", "AsSplitQuery", "AsSingleQuery", "IgnoreQueryFilters", "AsParallel",
    "AsAsyncEnumerable", "WithCancellation", "FromSql", "FromSqlRaw", "TagWith"];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["ToString"], STRING),
    (On::All, &["GetType"], In("Type", &[])),
    (On::All, &["GetHashCode", "CompareTo", "IndexOf", "LastIndexOf"], INT),
    (On::All, &["Equals", "Contains", "ContainsKey", "StartsWith", "EndsWith", "Any", "All", "SequenceEqual",
        "TryGetValue", "TryParse"], BOOLEAN),
    (On::All, &["ConfigureAwait"], Receiver),
    (On::Named(&["String"]), &["Trim", "TrimStart", "TrimEnd", "ToLower", "ToUpper", "ToLowerInvariant",
        "ToUpperInvariant", "Replace", "Substring", "Remove", "Insert", "PadLeft", "PadRight", "Normalize"], STRING),
    (On::Named(&["String"]), &["Split"], In("list", &[STRING])),
    (On::Named(&["DateTime", "DateTimeOffset", "DateOnly"]), &["AddYears", "AddMonths", "AddDays", "AddHours",
        "AddMinutes", "AddSeconds", "AddMilliseconds", "ToUniversalTime", "ToLocalTime"], Receiver),
    (On::Named(&["WebApplicationBuilder"]), &["Build"], In("WebApplication", &[])),
    (On::Named(&["ServiceCollection", "IServiceCollection"]), &["BuildServiceProvider"], In("ServiceProvider", &[])),
    (On::Named(&["ServiceCollection", "IServiceCollection"]), &["AddSingleton", "AddScoped", "AddTransient",
        "AddHostedService", "AddDbContext", "Configure"], In("IServiceCollection", &[])),
    (On::All, &["MapGroup"], In("RouteGroupBuilder", &[])),
    (On::All, &["GetSection", "GetRequiredSection"], In("IConfigurationSection", &[])),
    (On::Shape(Shape::Future), &["AsTask", "WaitAsync"], Receiver),
    (On::Shape(Shape::Future), &["GetAwaiter"], In("TaskAwaiter", &[Item])),
    (On::Shape(Shape::Cell), &["GetResult", "GetValueOrDefault", "Get", "CreateDbContext"], Item),
    (On::Shape(Shape::Cell), &["CreateDbContextAsync"], In("Task", &[Item])),
    (On::Shape(Shape::Map), &["GetValueOrDefault", "GetOrAdd", "AddOrUpdate"], Item),
    (On::Named(&["DbSet"]), &["Add", "Update", "Attach", "Remove"], In("EntityEntry", &[Item])),
    (On::Named(&["DbSet"]), &["AddAsync"], In("Task", &[In("EntityEntry", &[Item])])),
    (On::Named(&["UserManager"]), &["FindByIdAsync", "FindByNameAsync", "FindByEmailAsync", "FindByLoginAsync",
        "GetUserAsync"], In("Task", &[Item])),
    (On::Named(&["UserManager"]), &["GetUsersInRoleAsync"], In("Task", &[In("IList", &[Item])])),
    (QUERIES, FILTERS, In("IQueryable", &[Element])),
    (QUERIES, &["Select"], In("IQueryable", &[Returned])),
    (On::Known, FILTERS, SEQUENCE),
    (On::Known, &["Select"], In("IEnumerable", &[Returned])),
    (On::Known, &["ConvertAll"], In("List", &[Returned])),
    (On::Known, &["AsEnumerable"], SEQUENCE),
    (On::Known, &["AsQueryable"], In("IQueryable", &[Element])),
    (On::Known, &["Zip"], In("IEnumerable", &[Zipped])),
    (On::Known, &["Chunk"], In("IEnumerable", &[In("list", &[Element])])),
    (On::Known, &["ToList", "FindAll", "GetRange"], In("List", &[Element])),
    (On::Known, &["ToArray"], In("list", &[Element])),
    (On::Known, &["ToHashSet"], In("HashSet", &[Element])),
    (On::Known, &["ToImmutableArray"], In("ImmutableArray", &[Element])),
    (On::Known, &["ToImmutableList"], In("ImmutableList", &[Element])),
    (On::Shape(Shape::List), &["AsReadOnly"], In("ReadOnlyCollection", &[Element])),
    (On::Shape(Shape::List), &["AsSpan", "Slice"], In("Span", &[Element])),
    (On::Known, &["GetEnumerator", "GetAsyncEnumerator"], In("IEnumerator", &[Element])),
    (On::Known, &["ToListAsync"], In("Task", &[In("List", &[Element])])),
    (On::Known, &["ToArrayAsync"], In("Task", &[In("list", &[Element])])),
    (On::Known, &["Count"], INT),
    (On::Known, &["CountAsync"], In("Task", &[INT])),
    (On::Known, &["AnyAsync"], In("Task", &[BOOLEAN])),
    (On::Known, &["First", "FirstOrDefault", "Last", "LastOrDefault", "Single", "SingleOrDefault", "ElementAt",
        "ElementAtOrDefault", "MinBy", "MaxBy", "Find", "FindLast", "Dequeue", "Peek", "Pop"], Element),
    (On::Known, &["FirstAsync", "FirstOrDefaultAsync", "LastAsync", "LastOrDefaultAsync", "SingleAsync",
        "SingleOrDefaultAsync", "FindAsync"], In("Task", &[Element])),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Known, &["Sort"], None, &[Element, Element]),
    (On::Known, &["Aggregate"], None, &[Unknown, Element]),
    (On::Known, &["Join", "GroupJoin"], Some(1), &[Element]),
    (On::Known, &["Join", "GroupJoin"], Some(2), &[ArgumentElement]),
    (On::Known, &["Join"], Some(3), &[Element, ArgumentElement]),
    (On::Known, &["GroupJoin"], Some(3), &[Element, In("IEnumerable", &[ArgumentElement])]),
    (On::Known, &["Zip"], Some(1), &[Element, ArgumentElement]),
    (On::Shape(Shape::Future), &["ContinueWith"], None, &[Receiver]),
    (On::Shape(Shape::Map), &["GetOrAdd", "AddOrUpdate"], Some(1), &[Key]),
    (On::Shape(Shape::Map), &["AddOrUpdate"], Some(2), &[Key, Item]),
    (On::Known, &["Subscribe"], Some(0), &[Element]),
    (On::Named(&["Mock"]), &["Setup", "SetupGet", "SetupSet", "SetupSequence", "SetupProperty", "Verify", "VerifyGet",
        "VerifySet"], Some(0), &[Item]),
    (On::Named(&["AbstractValidator"]), &["RuleFor", "RuleForEach", "When", "Unless"], Some(0), &[Item]),
    (On::Named(&["EntityTypeBuilder"]), &["Property", "HasKey", "HasAlternateKey", "HasIndex", "HasOne", "HasMany",
        "OwnsOne", "OwnsMany", "Ignore", "Navigation", "HasQueryFilter"], Some(0), &[Item]),
    (On::Known, &["Where", "Select", "SelectMany", "Any", "All", "Count", "LongCount", "Sum", "Min", "Max", "Average",
        "MinBy", "MaxBy", "First", "FirstOrDefault", "Last", "LastOrDefault", "Single", "SingleOrDefault", "OrderBy",
        "OrderByDescending", "ThenBy", "ThenByDescending", "GroupBy", "DistinctBy", "SkipWhile", "TakeWhile",
        "ToDictionary", "ToLookup", "ForEach", "Find", "FindAll", "FindIndex", "FindLast", "Exists", "TrueForAll",
        "RemoveAll", "RemoveWhere", "ConvertAll", "Include", "AnyAsync", "AllAsync", "CountAsync",
        "SumAsync", "MinAsync", "MaxAsync", "FirstAsync", "FirstOrDefaultAsync", "LastOrDefaultAsync", "SingleAsync",
        "SingleOrDefaultAsync", "ToDictionaryAsync", "ForEachAsync", "FindLastIndex", "CountBy"], None, &[Element]),
];

#[rustfmt::skip]
const OTHER_MEMBERS: Words = &["Add", "AddRange", "Insert", "Remove", "RemoveAt", "RemoveRange", "Clear", "CopyTo",
    "TryAdd", "Enqueue", "Push", "Length", "Value", "Values", "Keys", "Key", "Result", "Object", "Dispose", "Cast",
    "OfType", "Format", "ToDateTime"];

pub const OF_EVERY_OBJECT: Words =
    &["ToString", "Equals", "GetHashCode", "GetType", "ReferenceEquals", "MemberwiseClone", "HasValue", "HasFlag"];

/// What generic methods give. `Item` stands for the last type argument that the call writes.
#[rustfmt::skip]
pub const BY_TYPE_ARGUMENT: &[(Words, Gives)] = &[
    (&["GetService", "GetRequiredService", "GetKeyedService", "GetRequiredKeyedService", "Resolve", "CreateInstance",
        "GetValue", "GetCustomAttribute", "Parse", "Deserialize", "DeserializeObject", "ToObject", "Map", "Adapt",
        "GetComponent", "GetComponentInChildren", "GetComponentInParent", "AddComponent", "GetNode", "IsType",
        "IsAssignableFrom", "ShouldBeOfType", "IsAny", "Is", "Any", "For", "Of", "Fake"], Item),
    (&["GetFromJsonAsync", "ReadFromJsonAsync", "DeserializeAsync", "ThrowsAsync", "QuerySingleAsync",
        "QueryFirstAsync", "QuerySingleOrDefaultAsync", "QueryFirstOrDefaultAsync"], In("Task", &[Item])),
    (&["OfType", "Cast", "GetServices", "GetKeyedServices", "GetCustomAttributes", "GetValues", "GetComponents"],
        In("IEnumerable", &[Item])),
    (&["ProjectTo"], In("IQueryable", &[Item])),
    (&["Set"], In("DbSet", &[Item])),
    (&["Entity"], In("EntityTypeBuilder", &[Item])),
    (&["Entries"], In("IEnumerable", &[In("EntityEntry", &[Item])])),
];

/// What the lambda gets that is given to a generic method, in the same terms.
pub const PASSED_BY_TYPE_ARGUMENT: &[(Words, Gives)] =
    &[(&["Configure", "PostConfigure", "Is", "Of"], Item), (&["Entity"], In("EntityTypeBuilder", &[Item]))];

/// Static methods, by the name of their class.
#[rustfmt::skip]
pub const STATIC_METHODS: &[(&str, Words, Gives)] = &[
    ("Task", &["FromResult"], In("Task", &[Argument])),
    ("Options", &["Create"], In("IOptions", &[Argument])),
    ("Enumerable", &["Range"], In("IEnumerable", &[INT])),
    ("Enumerable", &["Repeat"], In("IEnumerable", &[Argument])),
    ("Assert", &["Single"], ArgumentElement),
    ("WebApplication", &["CreateBuilder", "CreateSlimBuilder"], In("WebApplicationBuilder", &[])),
    ("Host", &["CreateApplicationBuilder"], In("HostApplicationBuilder", &[])),
    ("Path", &["Combine", "Join", "GetFileName", "GetDirectoryName", "GetExtension", "GetFullPath",
        "GetFileNameWithoutExtension", "GetTempPath"], STRING),
    ("File", &["ReadAllText"], STRING),
    ("Uri", &["EscapeDataString", "UnescapeDataString"], STRING),
    ("CultureInfo", &["GetCultureInfo", "CreateSpecificCulture"], In("CultureInfo", &[])),
    ("Convert", &["ToInt32"], INT),
];

/// How the static methods of numbers, dates and their kin begin that give a value of their own type.
pub const MAKERS: Words = &["Parse", "From", "New", "SpecifyKind", "ToUpper", "ToLower"];

/// The static properties and constants of those that do.
#[rustfmt::skip]
pub const OWN_CONSTANTS: Words = &["Empty", "MinValue", "MaxValue", "Zero", "One", "NaN", "Epsilon", "Now", "UtcNow",
    "Today", "UnixEpoch", "None", "PositiveInfinity", "NegativeInfinity"];

/// The members of wrappers that give what is held.
pub const HELD_PROPERTIES: Words = &["Value", "CurrentValue", "Current", "Result", "Object", "Entity"];

/// Properties that have the same type on most of the objects of ASP.NET that have them.
pub const PROPERTY_TYPES: &[(&str, &str)] = &[
    ("Configuration", "IConfiguration"),
    ("ServiceProvider", "IServiceProvider"),
    ("RequestServices", "IServiceProvider"),
    ("ApplicationServices", "IServiceProvider"),
    ("HttpContext", "HttpContext"),
    ("User", "ClaimsPrincipal"),
    ("Request", ""),
    ("Response", ""),
    ("Context", ""),
    ("Url", ""),
];

/// Static classes that no inherited or generated member is likely to be named after.
#[rustfmt::skip]
pub const STATIC_CLASSES: Words = &["System", "Microsoft", "Assert", "Console", "Math", "Convert", "Enum", "Array",
    "Enumerable", "Directory", "Encoding", "Regex", "JsonSerializer", "Activator", "StringComparison", "CultureInfo",
    "ArgumentNullException", "Debug", "Interlocked", "GC", "It", "Times", "Arg", "Substitute"];
