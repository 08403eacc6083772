use crate::lang::tests::{Fixture, check_symbols};
use crate::model::Text;
use crate::syntax::facts;

const CART: &str = r#"
local tax = require("shop.tax")

local Cart = {}
Cart.__index = Cart
Cart.LIMIT = 10

--- Opens an empty cart.
function Cart.new()
  local self = setmetatable({}, Cart)
  self.items = {}
  return self
end

function Cart:total() return tax.add(0) end -- <add>

Cart.show = function(self)
  return self:total() -- <cart>
end

local function round(amount) end

return Cart
"#;

const TAX: &str = r#"
local function add(amount) return amount end
return { add = add, rates = { lookup = function() end } } -- <add>
"#;

#[test]
fn symbols_have_their_tables_for_owners() {
    let facts = facts(Some(&super::LANGUAGES[0].syntax), &Text::new(CART));
    let row = |(symbol, index): (&crate::model::Symbol, u32)| {
        let marks = [
            (symbol.is_public, " public"),
            (symbol.docs.is_some(), " documented"),
            (symbol.is_declaration, " declared"),
        ];
        let marks: String = marks.iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| *mark).collect();
        format!("{} {}{marks}", symbol.kind.as_str(), facts.qualified_name(index))
    };
    let expected = [
        "variable Cart",
        "field Cart.LIMIT public",
        "method Cart.new public documented",
        "method Cart.total public",
        "method Cart.show public",
        "function round",
    ];
    assert_eq!(Vec::from_iter(facts.symbols.iter().zip(0..).map(row)), expected);
    assert_eq!(facts.import_spans.len(), 1);
}

#[test]
fn calls_follow_modules_metatables_and_aliases() {
    let pay = r#"
local Basket = require "shop.cart"
local vat = require("shop.tax").add -- <add>
local json = require("json")
local Order = {}
function Order:total() end

local function pay(anything)
  local cart = Basket.new() -- <new>
  cart:total() -- <cart>
  Order:total() -- <order>
  anything:total() -- <cart?> <order?>
  anything["total"](anything) -- <cart"> <order">
  json.total()
  vat(1) -- <add>
  require("shop.tax").rates.lookup() -- <lookup>
  local vat = print
  vat(1)
end
"#;
    let fixture = Fixture::new(&[("lua/shop/cart.lua", CART), ("lua/shop/tax/init.lua", TAX), ("plugin/pay.lua", pay)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
    fixture.check("Cart.new", "new");
    fixture.check("add", "add");
    fixture.check("lookup", "lookup");
}

#[test]
fn a_class_that_a_call_makes_keeps_its_methods_to_itself() {
    let source = r#"
local Base = {}
function Base:new(object)
  object = object or {}
  setmetatable(object, self)
  self.__index = self
  return object
end
function Base:run() end

local Job = Base:new()
function Job:stop() self:run() end -- <run>
local Task = setmetatable({}, { __index = Base })
function Task:stop() end
local Other = class("Other")
function Other:stop() end

Job:stop() -- <job>
Task:run() -- <run>
Task:stop() -- <task>
Other:stop()
"#;
    let fixture = Fixture::new(&[("jobs.lua", source)]);
    fixture.check("Base.run", "run");
    fixture.check("Job.stop", "job");
    fixture.check("Task.stop", "task");
}

#[test]
fn a_local_counts_from_its_declaration_and_a_global_everywhere() {
    let early = r#"
local function before() log() end -- <global>
local function log() log() end -- <local>
log() -- <local>
for _, log in ipairs(all) do log() end
repeat local log = next_one() until log();
("a"):trim() -- <trim?>
"#;
    let fixture = Fixture::new(&[
        ("log.lua", "function log() end\nfunction string.trim(text) end\n"),
        ("early.lua", early),
        ("other.lua", "log() -- <global>\nstring.trim('') -- <trim?>\ntable.trim()\n"),
    ]);
    fixture.check("log.lua:log", "global");
    fixture.check("early.lua:log", "local");
    fixture.check("string.trim", "trim");
}

#[test]
fn views_have_the_lines_of_symbols_and_their_documentation() {
    #[rustfmt::skip]
    check_symbols("cart.lua", CART, &[
        "4-4 variable Cart", "6-6 field Cart.LIMIT", "8-13 method Cart.new / 8-8", "15-15 method Cart.total",
        "17-19 method Cart.show", "21-21 function round",
    ]);
}

#[test]
fn an_heir_makes_objects_of_its_own_class() {
    let source = r#"
local Object = {}
Object.__index = Object
function Object:extend(fields)
  local class = fields or {}
  setmetatable(class, self)
  return class
end
function Object:__call(...) return setmetatable({}, self) end
function Object:draw() end

local View = Object:extend { draw = nil, hide = function() end }
function View:new() end
function View:draw() View.super.draw(self) end -- <object>
local Button = View:extend()
function Button:press() self:hide() end -- <hide>

local button = Button() -- <new>
button:draw() -- <view>
Unknown()
"#;
    let fixture = Fixture::new(&[("views.lua", source)]);
    fixture.check("Object.draw", "object");
    fixture.check("View.draw", "view");
    fixture.check("View.new", "new");
    fixture.check("hide", "hide");
}

#[test]
fn a_module_is_found_in_the_folder_that_its_path_shows() {
    let module = "local M = {}\nfunction M.open() end\nreturn M\n";
    let plugin = r#"
require("ui/menu").open() -- <menu>
require("logger").open() -- <logger>
local ok, menu = pcall(require, "ui.menu")
menu.open() -- <menu>
"#;
    let fixture = Fixture::new(&[
        ("frontend/ui/menu.lua", module),
        ("frontend/logger.lua", module),
        ("plugins/a/main.lua", plugin),
        ("plugins/b/main.lua", "require('logger').open() -- <menu?> <logger?>\n"),
    ]);
    fixture.check("frontend/ui/menu.lua:open", "menu");
    fixture.check("frontend/logger.lua:open", "logger");
}

#[test]
fn a_function_that_is_put_in_a_parameter_may_replace_a_method() {
    let source = r#"
local Network = {}
function Network:connect() end
local function adapt(network)
  function network:connect() end
end
Network:connect() -- <own> <patch?>
"#;
    let fixture = Fixture::new(&[("net.lua", source)]);
    fixture.check("net.lua:3", "own");
    fixture.check("net.lua:5", "patch");
}
