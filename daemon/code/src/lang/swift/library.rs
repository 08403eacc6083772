//! What Swift's standard library, Foundation and Apple's UI frameworks hold and derive from.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["Swift"],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: OTHER_METHODS,
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

/// An import brings in all of a module, so these types are nearly always named without it.
const APPLE: Words = &["", "Swift", "Foundation", "SwiftUI", "Combine", "XCTest"];
/// The type of a closure that a library's function expects.
pub const CLOSURE: &str = "closure";
/// An optional that is asked for a member of its own.
pub const OPTIONAL: &str = "optional";
/// The static properties that, by convention, hold an object of their type.
pub const SINGLETONS: Words = &["shared", "standard", "default", "current", "main", "general", "now"];

#[rustfmt::skip]
const SEQUENCES: Words = &["Array", "ArraySlice", "ContiguousArray", "Set", "Sequence", "Collection",
    "BidirectionalCollection", "RandomAccessCollection", "MutableCollection", "RangeReplaceableCollection",
    "AnySequence", "AsyncStream", "AsyncThrowingStream", "AsyncSequence", "FetchedResults"];
const PUBLISHERS: Words = &["AnyPublisher", "PassthroughSubject", "CurrentValueSubject"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(APPLE, SEQUENCES, Shape::Holder),
    Known::types(APPLE, PUBLISHERS, Shape::Holder),
    Known::types(APPLE, &["Result", "Task"], Shape::Holder),
    Known::types(APPLE, &["Dictionary"], Shape::Map),
    Known::types(APPLE, &["String"], Shape::Text),
    Known::types(APPLE, &["Optional"], Shape::Transparent),
    Known::types(APPLE, &["Binding", "Bindable"], Shape::Pointer(&["wrappedValue", "constant", "animation"])),
    // Besides the first two, what associated types are called.
    Known::types(APPLE, &["Any", "AnyObject", "Element", "Key", "Value", "Wrapped", "Output", "Success", "Failure",
        "ID", "RawValue", "Index", "Bound", "Body", "Entry", "Coordinator"], Shape::Anything),
    Known::types(APPLE, &["Equatable", "Hashable", "Comparable", "Identifiable", "Sendable", "Codable", "Decodable",
        "Encodable", "CaseIterable", "Error", "ObservableObject", "CustomStringConvertible"], Shape::Marker),
    Known::types(&[], &[CLOSURE], Shape::Closure).called(Unknown),
    Known::types(&[], &[OPTIONAL], Shape::Cell),
    Known::functions(APPLE, &["XCTUnwrap", "min", "max"], Argument),
    Known::functions(APPLE, &["zip"], In("Array", &[Zipped])),
];

const TEXT: On = On::Shape(Shape::Text);
const MAP: On = On::Shape(Shape::Map);

/// Properties are listed as if they were methods.
#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (TEXT, &["lowercased", "uppercased", "capitalized", "trimmingCharacters", "replacingOccurrences", "appending"],
        Receiver),
    (TEXT, &["components"], In("Array", &[Receiver])),
    // It may be an optional, and the pieces of a string have other types.
    (TEXT, &["map", "flatMap", "first", "last", "prefix", "suffix", "dropFirst", "dropLast", "reversed"], Unknown),
    (On::Shape(Shape::Cell), &["map"], Returned),
    (On::Named(&["Result"]), &["get"], Item),
    (On::Named(&["Result"]), &["map"], InSame(&[Returned])),
    (On::Named(&["Task", "CurrentValueSubject"]), &["value"], Item),
    (On::Named(&["Binding", "Bindable"]), &["wrappedValue"], Item),
    (On::Named(PUBLISHERS), &["map", "compactMap"], InSame(&[Returned])),
    (On::Named(PUBLISHERS), &["first", "receive", "debounce", "removeDuplicates", "eraseToAnyPublisher"], Receiver),
    (MAP, &["keys"], In("Array", &[Key])),
    (MAP, &["values"], In("Array", &[Item])),
    (MAP, &["removeValue"], Item),
    (MAP, &["mapValues", "compactMapValues"], InSame(&[Key, Returned])),
    (On::Known, &["map", "compactMap"], In("Array", &[Returned])),
    (On::Known, &["flatMap"], Returned),
    (On::Known, &["enumerated"], In("Array", &[Tuple(&[Unknown, Element])])),
    (On::Known, &["sorted", "shuffled", "reversed"], In("Array", &[Element])),
    (On::Known, &["filter", "lazy", "prefix", "suffix", "dropFirst", "dropLast", "union", "subtracting", "intersection"],
        Receiver),
    (On::Known, &["first", "last", "randomElement", "min", "max", "popLast", "popFirst", "removeFirst", "removeLast",
        "remove"], Element),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (TEXT, &["map", "flatMap"], None, &[Unknown]),
    (On::Known, &["sort", "sorted", "min", "max"], None, &[Element, Element]),
    (On::Known, &["reduce"], None, &[Unknown, Element]),
    (MAP, &["mapValues", "compactMapValues"], None, &[Item]),
    (On::Known, &["map", "compactMap", "flatMap", "filter", "forEach", "first", "last", "firstIndex", "lastIndex",
        "contains", "allSatisfy", "removeAll", "count", "prefix", "drop", "sink"], None, &[Element]),
];

/// Also those of views, which applications often overload with labels of their own.
#[rustfmt::skip]
const OTHER_METHODS: Words = &["init", "isEmpty", "append", "insert", "joined", "split", "index", "indices", "range",
    "description", "hash", "encode", "decode", "send", "cancel", "resume", "set", "add", "post", "data", "string",
    "font", "frame", "padding", "background", "overlay", "foregroundStyle", "foregroundColor", "alert", "sheet",
    "toolbar", "task", "onChange", "present", "dismiss", "info", "debug", "error"];

/// The names by which an extension of a library's type knows the type arguments of that.
pub fn type_parameters_of(class: &str) -> Words {
    match class {
        _ if SEQUENCES.contains(&class) => &["Element"],
        "Dictionary" => &["Key", "Value"],
        "Result" => &["Success", "Failure"],
        "Optional" => &["Wrapped"],
        _ => &[],
    }
}

/// The type that a library's function takes for an argument, if its name or the label settles that.
pub fn usual_type(function: &str, label: &str) -> Option<&'static str> {
    Some(match (function, label) {
        ("font", "") => "Font",
        ("padding", "") | (_, "spacing" | "width" | "height" | "maxWidth" | "maxHeight" | "top" | "bottom") => {
            "CGFloat"
        }
        ("post" | "addObserver", "name" | "forName") => "Name",
        ("VStack" | "LazyVStack", "alignment") => "HorizontalAlignment",
        ("HStack" | "LazyHStack", "alignment") => "VerticalAlignment",
        ("ZStack" | "frame" | "overlay" | "background", "alignment") => "Alignment",
        (_, "bundle") => "Bundle",
        (_, "uiImage") => "UIImage",
        _ => return None,
    })
}

/// Nothing derives from these.
#[rustfmt::skip]
const STRUCTS: Words = &["String", "Bool", "Int", "Int32", "Int64", "UInt", "UInt8", "UInt32", "UInt64", "Double",
    "Float", "CGFloat", "Array", "Set", "Dictionary", "Data", "Date", "URL", "UUID", "URLRequest", "IndexPath",
    "CGPoint", "CGSize", "CGRect", "Result"];

/// Each base with the types that derive from it or conform to it directly. `integer` and `fraction` are literals.
#[rustfmt::skip]
const HEIRS: &[(&str, Words)] = &[
    ("Sequence", &["Collection", "AnySequence"]),
    ("Collection", &["BidirectionalCollection", "MutableCollection", "RangeReplaceableCollection", "Set", "Dictionary"]),
    ("BidirectionalCollection", &["RandomAccessCollection", "StringProtocol"]),
    ("RandomAccessCollection", &["Array", "ArraySlice", "ContiguousArray", "Data"]),
    ("MutableCollection", &["Array", "ArraySlice"]),
    ("RangeReplaceableCollection", &["Array", "ArraySlice", "String"]),
    ("StringProtocol", &["String", "Substring"]),
    ("Int", &["integer"]),
    ("Double", &["fraction", "TimeInterval"]),
    ("BinaryInteger", &["Int", "Int32", "Int64", "UInt", "UInt8", "UInt32", "UInt64"]),
    ("Equatable", &["Hashable", "Comparable"]),
    ("Hashable", &["String", "Bool", "BinaryInteger", "Double", "Date", "URL", "UUID", "NSObject"]),
    ("Comparable", &["String", "BinaryInteger", "Double", "CGFloat", "Date"]),
    ("Encodable", &["Codable"]),
    ("Decodable", &["Codable"]),
    ("Error", &["LocalizedError", "NSError"]),
    ("Publisher", PUBLISHERS),
    // `Content` is what a view modifier is given.
    ("View", &["Content", "AnyView", "EmptyView", "Text", "Image", "AsyncImage", "Label", "Button", "Link", "Menu",
        "Toggle", "Picker", "DatePicker", "Slider", "Stepper", "TextField", "SecureField", "TextEditor", "ProgressView",
        "Divider", "Spacer", "Color", "Shape", "HStack", "VStack", "ZStack", "LazyHStack", "LazyVStack", "LazyHGrid",
        "LazyVGrid", "Grid", "Group", "GroupBox", "Form", "List", "Table", "Section", "ForEach", "ScrollView",
        "ScrollViewReader", "GeometryReader", "NavigationStack", "NavigationView", "NavigationSplitView",
        "NavigationLink", "TabView", "ShareLink", "LabeledContent", "DisclosureGroup", "ViewThatFits",
        "LinearGradient", "UIViewRepresentable", "UIViewControllerRepresentable", "NSViewRepresentable"]),
    ("Shape", &["Rectangle", "RoundedRectangle", "Circle", "Capsule", "Ellipse", "Path"]),
    ("NSObject", &["UIResponder", "NSResponder", "UIImage", "UIColor", "NSImage", "NSColor", "NSManagedObject",
        "Operation", "XCTestCase"]),
    ("UIResponder", &["UIView", "UIViewController", "UIApplication"]),
    ("UIViewController", &["UITableViewController", "UICollectionViewController", "UINavigationController",
        "UITabBarController", "UISplitViewController", "UIPageViewController", "UIAlertController",
        "UIHostingController"]),
    ("UIView", &["UIControl", "UILabel", "UIImageView", "UIScrollView", "UIStackView", "UIWindow", "UITableViewCell",
        "UITableViewHeaderFooterView", "UICollectionReusableView"]),
    ("UICollectionReusableView", &["UICollectionViewCell"]),
    ("UIControl", &["UIButton", "UITextField", "UISwitch", "UISlider"]),
    ("UIScrollView", &["UITableView", "UICollectionView", "UITextView"]),
    ("NSResponder", &["NSView", "NSViewController", "NSWindow", "NSWindowController", "NSApplication"]),
    ("NSView", &["NSControl", "NSScrollView", "NSStackView", "NSTableCellView", "NSTextView"]),
    ("NSControl", &["NSButton", "NSTextField", "NSImageView", "NSTableView"]),
    ("NSTableView", &["NSOutlineView"]),
];

/// How many steps a library's type is below another, if it is known to be.
pub fn steps_up(from: &str, to: &str) -> Option<u8> {
    if from == to {
        return Some(0);
    }
    let bases = HEIRS.iter().filter(|(_, heirs)| heirs.contains(&from));
    bases.filter_map(|(base, _)| steps_up(base, to)).min().map(|steps| steps + 1)
}

/// A library's type and all that it is known to derive from.
pub fn with_bases(class: &str) -> Vec<&str> {
    let (mut all, mut next) = (vec![class], 0);
    while let Some(&heir) = all.get(next) {
        let bases = HEIRS.iter().filter(|(base, heirs)| heirs.contains(&heir) && !all.contains(base));
        all.extend(Vec::from_iter(bases.map(|(base, _)| *base)));
        next += 1;
    }
    all
}

pub fn is_struct(name: &str) -> bool {
    STRUCTS.contains(&name)
}

/// Whether the name is known to be that of a type, and not of an alias for any other.
pub fn is_described(name: &str) -> bool {
    is_struct(name) || HEIRS.iter().any(|(base, heirs)| *base == name || heirs.contains(&name))
}

/// A number as it is written can have any numeric type.
pub fn takes_literal(class: &str, literal: &str) -> bool {
    let is_float = matches!(class, "Double" | "Float" | "CGFloat" | "TimeInterval");
    literal == "fraction" && is_float || literal == "integer" && (is_float || class.contains("Int"))
}
