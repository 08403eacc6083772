use crate::lang::Language;
use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::Text;
use crate::syntax::facts;

const CART: &str = r#"//! A shopping cart.

const Cart = @This();
const std = @import("std");
const assert = std.debug.assert;

/// What was bought.
items: std.ArrayList(Item) = .empty,
state: enum { open, paid },

pub const Item = struct {
    price: u32,
    tags: []const struct { name: u8 },
    var made: u32 = 0;

    /// With tax.
    pub fn total(item: Item) u32 {
        const net = item.price;
        return net;
    }
};

pub fn Stack(comptime T: type) type {
    return struct {
        top: T,
        pub fn peek(self: @This()) T { return self.top; }
    };
}

const Event = union(enum) { added: Item, cleared };
const Error = error{Empty};
const Marker = struct {};
extern fn puts(text: [*:0]const u8) c_int;

test "an empty cart" {}
"#;

#[test]
fn an_outline_has_types_fields_and_tests() {
    #[rustfmt::skip]
    check_symbols("Cart.zig", CART, &[
        "3-3 struct Cart", "7-8 field items / 7-7", "9-9 enum state", "9-9 variant state.open",
        "9-9 variant state.paid", "11-21 struct Item", "12-12 field Item.price", "13-13 field Item.tags",
        "14-14 variable Item.made", "16-20 method Item.total / 16-16", "23-28 struct Stack", "25-25 field Stack.top",
        "26-26 method Stack.peek", "30-30 struct Event", "30-30 field Event.added", "30-30 variant Event.cleared",
        "31-31 enum Error", "31-31 variant Error.Empty", "32-32 struct Marker", "33-33 function puts",
        "35-35 function \"an empty cart\"",
    ]);
}

#[test]
fn views_have_imports_module_docs_and_signatures() {
    let text = Text::new(CART);
    let facts = facts(Some(&Language::named("zig").unwrap().syntax), &text);
    let imports = Vec::from_iter(facts.import_spans.iter().map(|&span| text.slice(span)));
    assert_eq!(imports, ["const std = @import(\"std\");\nconst assert = std.debug.assert;"]);
    assert_eq!(facts.module_docs.map(|span| text.slice(span)), Some("//! A shopping cart."));
    let named = |name| facts.symbols.iter().find(|it| it.name == name).unwrap();
    assert_eq!(text.slice(named("total").signature), "pub fn total(item: Item) u32");
    assert_eq!(text.slice(named("Item").signature), "pub const Item = struct");
    assert_eq!(["total", "price", "Event"].map(|name| named(name).is_public), [true, true, false]);
}

const SHOP: &str = r#"
pub const Item = struct {
    price: u32,
    pub fn init(price: u32) !Item { return .{ .price = price }; } // <price>
    pub fn total(self: *const Item) u32 { return self.price; } // <price>
};
pub const Order = struct {
    first: ?*Item,
    all: []const Item,
    pub fn total(self: Order) u32 { return self.first.?.total(); } // <item>
    pub fn add(self: *Order, item: Item, kind: Kind) void {}
};
pub const Kind = enum { gift, sale };
pub const Event = union(enum) { sale: Item, order: Order };
pub fn Box(comptime T: type) type {
    return struct {
        const Self = @This();
        held: T,
        pub fn init(held: T) Self { return .{ .held = held }; }
        pub fn get(self: Self) T { return self.held; }
    };
}
"#;

#[test]
fn calls_follow_types_through_pointers_payloads_and_generics() {
    let pay = r#"
const std = @import("std");
const shop = @import("../shop.zig");
const Item = shop.Item;

fn pay(order: *shop.Order, many: []const shop.Order, event: shop.Event, gpa: std.mem.Allocator, any: anytype) !void {
    _ = order.total(); // <order>
    if (!order.first.?.total()) return; // <item>
    if (order.first) |first| _ = first.total(); // <item>
    for (many, order.all[1 + 1 ..]) |one, *item| {
        _ = one.total(); // <order>
        _ = item.total(); // <item>
    }
    const made = Item.init(1) catch return; // <init>
    _ = made.total(); // <item>
    const literal: Item = try .init(1); // <init>
    order.add(.{ .price = 1 }, .sale); // <price> <sale>
    switch (event) {
        .sale => |it| _ = it.total(), // <item>
        .order => |it| _ = it.total(), // <order>
    }
    _ = shop.Box(shop.Order).init(order.*).get().total(); // <order>
    var list: std.ArrayList(*Item) = .empty;
    try list.append(gpa, .{ .price = 2 }); // <price>
    for (list.items) |it| _ = it.total(); // <item>
    var map = std.AutoHashMap(u32, shop.Order).init(gpa);
    var orders = map.valueIterator();
    while (orders.next()) |it| _ = it.total(); // <order>
    _ = (try gpa.create(Item)).total(); // <item>
    const chosen = block: { break :block many[0]; };
    _ = chosen.total(); // <order>
    _ = any.total(); // <item?> <order?>
    _ = std.mem.zeroes(Item).total(); // <item?> <order?>
    _ = std.time.Timer.start().total();
    _ = list.total();
}
"#;
    let fixture = Fixture::new(&[("src/shop.zig", SHOP), ("src/app/pay.zig", pay)]);
    fixture.check("Item.total", "item");
    fixture.check("Order.total", "order");
    fixture.check("Item.init", "init");
    fixture.check("Item.price", "price");
    fixture.check("Kind.sale", "sale");
}

#[test]
fn a_file_is_a_struct_and_a_bare_name_is_no_field() {
    let server = r#"
const Self = @This();
port: u16,
pub fn start(self: *Self) void { log(); } // <server> <log>
fn log() void {}
const Inner = struct {
    log: bool,
    fn run() void { log(); } // <log>
};
"#;
    let main = r#"
const Server = @import("Server.zig");
const begin = Server.start; // <server> <start>
var server: Server = undefined; // <server>
pub fn main() void {
    server.start(); // <start>
    begin(&server); // <start>
}
"#;
    let fixture = Fixture::new(&[("Server.zig", server), ("main.zig", main)]);
    fixture.check("Self", "server");
    fixture.check("start", "start");
    fixture.check("Server.zig:5", "log");
}

#[test]
fn modules_have_the_names_that_the_build_gives_them() {
    let build = r#"
pub fn build(b: *std.Build) void {
    const core = b.createModule(.{
        .root_source_file = b.path("lib/root.zig"),
    });
    const json = b.dependency("json", .{}).module("json");
    exe.root_module.addImport("shop", core);
    tests.root_module.addImport("shop", options.module);
    exe.root_module.addImport("json", json);
    exe.root_module.addImport("other", pick(b));
}
"#;
    let main = r#"
pub fn main() void {
    @import("shop").open(); // <open>
    @import("json").open();
    @import("other").open(); // <open?>
}
"#;
    let files = [("build.zig", build), ("lib/root.zig", "pub fn open() void {}"), ("app/main.zig", main)];
    Fixture::new(&files).check("open", "open");
}

#[test]
fn the_work_grows_as_the_code_does() {
    check_linear("Item.total", "item", |size| {
        let users = repeated(size, |at| format!("fn f{at}(it: shop.Item) u32 {{ return it.total(); }} // <item>"));
        vec![
            ("shop.zig".into(), SHOP.into()),
            ("pay.zig".into(), format!("const shop = @import(\"shop.zig\");\n{users}")),
        ]
    });
}
