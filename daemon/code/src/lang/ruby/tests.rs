mod rails;

use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};

#[test]
fn an_outline_has_a_row_for_each_method_that_a_call_defines() {
    let source = r#"module Shop
  # What is about to be bought.
  class Admin::Cart < Base
    LIMIT = 3
    attr_accessor :owner, :note
    delegate :name, :email, to: :owner
    has_many :items
    scope :open, -> {
      where(paid: false)
    }
    def initialize
      @prices = []
    end
    def self.empty = new
    alias_method :reset, :initialize
  end
end
"#;
    let rows = [
        "1-17 module Shop",
        "2-16 class Shop.Admin.Cart / 2-2",
        "4-4 constant Shop.Admin.Cart.LIMIT",
        "5-5 field Shop.Admin.Cart.owner",
        "5-5 field Shop.Admin.Cart.note",
        "6-6 method Shop.Admin.Cart.name",
        "6-6 method Shop.Admin.Cart.email",
        "7-7 field Shop.Admin.Cart.items",
        "8-10 method Shop.Admin.Cart.open",
        "11-13 constructor Shop.Admin.Cart.initialize",
        "12-12 field Shop.Admin.Cart.prices",
        "14-14 method Shop.Admin.Cart.empty",
        "15-15 method Shop.Admin.Cart.reset",
    ];
    check_symbols("cart.rb", source, &rows);
}

#[test]
fn a_row_shows_only_its_own_name() {
    assert_eq!(super::own_header("attr_reader :a, :b", "b").as_deref(), Some("attr_reader :b"));
    assert_eq!(super::own_header("delegate :a, :b, to: :owner", "a").as_deref(), Some("delegate :a, to: :owner"));
    assert_eq!(super::own_header("def total(a, b)", "total"), None);
}

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
class Cart
  def total; 0; end
  def show
    total # <cart>
    total = 1
    total
  end
end
class Order
  def total; 1; end
end
"#;
    let uses = r#"
def pay(anything)
  order = Order.new
  order.total # <order>
  anything.total # <cart?> <order?>
  anything.send(:total) # <cart?> <order?>
  order.send(:total) # <order>
  log(:total) # <cart"> <order">
  [Cart.new].map(&:total) # <cart> <order?>
  "a".total
end
"#;
    let fixture = Fixture::new(&[("cart.rb", definitions), ("checkout.rb", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn class_methods_are_apart_from_those_of_objects() {
    let source = r#"class Bed
  def self.weed = 0
  def weed = 1
  class << self
    def dig
      weed # <class>
      new.weed # <object>
    end
  end
  def tend
    weed # <object>
    self.class.weed # <class>
  end
end
class Raised < Bed; end
Raised.weed # <class>
Raised.new.weed # <object>
"#;
    let fixture = Fixture::new(&[("bed.rb", source)]);
    fixture.check("bed.rb:2", "class");
    fixture.check("bed.rb:3", "object");
}

#[test]
fn mixins_are_searched_in_the_order_of_ancestors() {
    let source = r#"
module Early; def soak = 1; end
module Late; def soak = 2; end
module Front
  def soak # <front>
    super # <bed?>
  end
end
class Bed
  prepend Front
  def soak = 3
end
class Pot
  include Early
  include Late
end
class Tray
  extend Early
end
Bed.new.soak # <first>
Pot.new.soak # <late>
Tray.soak # <early>
"#;
    let fixture = Fixture::new(&[("garden.rb", source)]);
    fixture.check("Early.soak", "early");
    fixture.check("Late.soak", "late");
    fixture.check("Front.soak", "first");
    fixture.check("Bed.soak", "bed");
    fixture.check_implementations("Bed.soak", "front");
}

#[test]
fn constants_are_found_by_nesting_wherever_their_file_is() {
    let uses = r#"
module Shop
  class Till
    def run
      Cart.new # <shop>
      ::Cart.new # <top>
    end
  end
end
class Shop::Desk
  def run
    Cart.new # <top>
    Shop::Cart.new # <shop>
  end
end
"#;
    let fixture = Fixture::new(&[
        ("app/models/cart.rb", "class Cart; end"),
        ("app/models/shop/cart.rb", "class Shop::Cart; end"),
        ("app/till.rb", uses),
    ]);
    fixture.check("app/models/cart.rb:1", "top");
    fixture.check("app/models/shop/cart.rb:1", "shop");
}

#[test]
fn new_and_super_run_initialize() {
    let source = r#"
class Base
  def initialize(name); end
end
class Plain < Base; end
class Own < Base
  def initialize
    super("own") # <base>
  end
end
Plain.new(1) # <base>
Own.new # <own>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("Base.initialize", "base");
    fixture.check("Own.initialize", "own");
}

#[test]
fn accessors_and_delegation_carry_values() {
    let source = r#"
class User
  def email; end
end
class Robot
  def email; end
end
class Cart
  attr_accessor :note
  attr_reader :owner
  delegate :email, to: :owner # <email>
  def initialize
    @owner = User.new
  end
end
cart = Cart.new
cart.owner.email # <email>
cart.email # <passed> <email?>
cart.note = 1 # <note>
cart.note # <note>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("User.email", "email");
    fixture.check("Cart.email", "passed");
    fixture.check("Cart.note", "note");
    fixture.check("Robot.email", "none");
}

#[test]
fn operators_are_calls() {
    let source = r#"
class Money
  def +(other) = self
  def [](part); end
  def []=(part, value); end
end
Money.new + 1 # <plus>
1 + 2
money = Money.new
money[:cents] # <get>
money[:cents] = 1 # <set>
money[:cents] ||= 1 # <get> <set>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("a.rb:3", "plus");
    fixture.check("a.rb:4", "get");
    fixture.check("a.rb:5", "set");
}

#[test]
fn a_method_outside_classes_is_that_of_the_required_file() {
    let fixture = Fixture::new(&[
        ("lib/one.rb", "def greet; end"),
        ("lib/two.rb", "def greet; end"),
        ("bin/a.rb", "require_relative '../lib/one'\ngreet # <one>"),
        ("bin/b.rb", "require 'two'\ngreet # <two>"),
        ("bin/c.rb", "greet # <one?> <two?>"),
    ]);
    fixture.check("lib/one.rb:greet", "one");
    fixture.check("lib/two.rb:greet", "two");
}

#[test]
fn circles_end() {
    let source = "class A < B; include A; def f = f.f; end # <f> <f?>\nclass B < A; end\nX = X\nX.g";
    Fixture::new(&[("a.rb", source)]).check("A.f", "f");
}

#[test]
fn many_namesakes_cost_no_more_for_each() {
    check_linear("Step0.run", "run", |size| {
        let classes = repeated(size, |n| format!("class Step{n}; def run; end; end"));
        let calls = repeated(size, |n| format!("Step{n}.new.run{}", if n == 0 { " # <run>" } else { "" }));
        vec![("steps.rb".into(), classes), ("main.rb".into(), calls)]
    });
}

#[test]
fn a_mixin_that_is_given_unseen_leaves_leads() {
    let source = r#"
module Positioned
  def move
    place # <mixin> <class?>
  end
  def place; end
  alias_method :put, :place # <mixin>
end
class Row
  acts_as_positioned
  def place
    super # <mixin?>
  end
end
Row.new.put # <mixin?>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("Positioned.place", "mixin");
    fixture.check("Row.place", "class");
}

#[test]
fn a_getter_and_its_writer_are_one() {
    let source = r#"class Cart
  def owner = 1
  attr_writer :owner
end
Cart.new.owner = 1 # <owner>
other.owner = 1 # <owner?>
"#;
    Fixture::new(&[("a.rb", source)]).check("Cart.owner", "owner");
}

#[test]
fn a_module_may_call_its_own_functions() {
    let source = r#"
module Text
  extend self
  def slug = clean # <clean>
  def clean; end
end
module Html
  module_function
  def clean; end
end
Text.clean # <clean>
Html.clean # <html>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("Text.clean", "clean");
    fixture.check("Html.clean", "html");
}

#[test]
fn a_base_that_is_not_found_may_be_ours() {
    let fixture = Fixture::new(&[
        ("lib/router.rb", "module Web\n class Router\n  def initialize; end\n  def call; end\n end\nend"),
        ("spec/a_spec.rb", "class Fake < Router; end\nFake.new.call # <call?> <new?>"),
        ("spec/b_spec.rb", "Router = Object"),
    ]);
    fixture.check("Router.call", "call");
    fixture.check("Router.initialize", "new");
}

#[test]
fn the_block_of_a_defined_method_runs_on_objects() {
    let source = r#"def log; end
class Logger
  def self.level(name)
    define_method(name) { log } # <own>
  end
  def log; end
end
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("Logger.log", "own");
    fixture.check("a.rb:1", "none");
}

#[test]
fn an_accessor_of_the_class_is_no_part_of_a_method_of_objects() {
    let source = "class A\n class << self\n  attr_reader :kind\n end\n def kind; end\n attr_writer :kind\nend";
    let facts = crate::syntax::facts(Some(&super::LANGUAGES[0].syntax), &crate::model::Text::new(source));
    let sides = [1, 2, 3].map(|member| super::SEMANTICS.special.arity(&facts, member));
    assert_eq!(sides, [Some(1), None, None]);
}

#[test]
fn a_call_that_is_delegated_under_another_name_is_a_lead() {
    let source = r#"
class User
  def email; end
end
class Robot
  def email; end
end
class Cart
  delegate :email, to: :owner, prefix: true # <email>
  def_delegator :owner, :email, :address # <email>
  def owner = User.new
end
"#;
    let uses = "Cart.new.owner_email # <email?>\nCart.new.address # <email?>\nfind.owner_email # <email?>\n";
    let fixture = Fixture::new(&[("a.rb", source), ("b.rb", uses)]);
    fixture.check("User.email", "email");
    fixture.check("Robot.email", "none");
}
