//! ERB, Blade, Razor, Jinja, Django and Twig.

use super::{check_outline, check_surroundings};
use crate::lang::tests::Fixture;
use crate::model::RelPath;
use crate::resolve::{Files, Resolver};

#[track_caller]
fn check_imports(fixture: &Fixture, path: &str, expected: &[&str]) {
    let mut resolver = Resolver::new(fixture);
    let unit = resolver.load(&fixture.file(path).unwrap());
    let found = Vec::from_iter(resolver.imports(&unit).into_iter().map(|import| import.imported.path));
    assert_eq!(found, Vec::from_iter(expected.iter().map(|path| RelPath::parse(path).unwrap())));
}

pub const ERB: &str = r#"<% content_for :side do %>
  <% if @cart %>
    <%= @cart.total -%> <total?>
  <% end %>
<% end %>
<% cart = Cart.new # a remark %>
<p title="total"><%== cart.total %></p> <total>
<%# cart.total %><%% cart.total %>
"#;

#[test]
fn erb_is_ruby() {
    let fixture = Fixture::new(&[("cart.rb", "class Cart\n  def total; end\nend\n"), ("show.html.erb", ERB)]);
    fixture.check("total", "total");
    check_outline("show.html.erb", ERB, &["template show.html.erb 1-8", "block side 1-5"]);
    check_surroundings("a.erb", "here <%= here 'here' %><%# here %> here", "Markup Code String Comment Markup");
}

#[test]
fn a_view_of_rails_has_its_helpers_its_controller_and_its_partials() {
    let controller = "class CartsController\n  def show\n    @cart = Cart.new\n  end
          def secret; end\nend\n";
    let show = "<%= badge(1) %> <badge>\n<%= @cart.total %> <total>\n<%= secret %> <secret?>
        <%= render 'row', size: 1 %><%= render partial: \"shared/foot\" %><%= render 'shared/' + part %> <row\">";
    let fixture = Fixture::new(&[
        ("app/models/cart.rb", "class Cart\n  def total; end\n  def badge; end\nend\n"),
        ("app/helpers/carts_helper.rb", "module CartsHelper\n  def badge(it); end\n  def row; end\nend\n"),
        ("app/controllers/carts_controller.rb", controller),
        ("app/views/carts/show.html.erb", show),
        ("app/views/carts/_row.html.erb", "<%= @cart.total %> <total?>\n<%= row %> <row?>"),
        ("app/views/shared/_foot.html.erb", ""),
    ]);
    for (symbol, tag) in [("CartsHelper.badge", "badge"), ("Cart.badge", "none")] {
        fixture.check(symbol, tag);
    }
    ["total", "secret", "row"].iter().for_each(|name| fixture.check(name, name));
    let partials = ["app/views/carts/_row.html.erb", "app/views/shared/_foot.html.erb"];
    check_imports(&fixture, "app/views/carts/show.html.erb", &partials);
}

pub const BLADE: &str = r#"@extends('layouts.page')
@use('Shop\Cart')
@section('title', 'Cart')
@section('body')
  {{ Cart::open() }} {{-- <open> --}}
  @forelse($carts as $cart)
    <x-row :sum="$cart->total()" /> {{-- <total?> --}}
  @empty
    <b :class="total(1)">a@total(2)</b> @{{ $cart->total() }}
  @endforelse
  @if (\Shop\Cart::open(')')) @endif {{-- <open> --}}
  @php $own = new Cart(); @endphp
  {!! $own->total() !!} {{-- <total> --}}
  {{-- {{ Cart::open() }} --}} @verbatim {{ Cart::open() }} @endverbatim
@stop
<style>@media (min-width: 1px) {}</style>
"#;

#[test]
fn blade_is_php() {
    let cart = "<?php\nnamespace Shop;\nclass Cart {\n  static function open() {}\n  function total() {}\n}\n";
    let files =
        [("Cart.php", cart), ("views/show.blade.php", BLADE), ("views/layouts/page.blade.php", "@yield('body')")];
    let fixture = Fixture::new(&files);
    fixture.check("open", "open");
    fixture.check("total", "total");
    check_imports(&fixture, "views/show.blade.php", &["views/layouts/page.blade.php", "Cart.php"]);
    check_outline("show.blade.php", BLADE, &["template show.blade.php 1-16", "block title 3-3", "block body 4-15"]);
}

const CARTS: (&str, &str) = (
    "Core/Cart.cs",
    "namespace Core;\npublic class Cart { public int Total() => 0; public string Owner { get; set; } }
    public class Bill { public int Total() => 0; public string Owner { get; set; } }",
);

pub const RAZOR: &str = r#"@page "/cart"
@inject Cart Current
<p>a@Current.Total() @@Current.Total() Current.Total()</p>
@if (Current.Total() < 2) { // <total>
    <Row OnPick="Clear" Sum="@(Current.Total())"><Row/>Don't {</Row> @* <row> <clear> <total> *@
    @:It is @Current.Total(). @* <total> *@
} else {
    Bill bill = new Bill();
    <br><b @onclick="() => Clear("a")">@bill.Total() @Behind</b> @* <clear> <behind> *@
}
@code {
    void Clear(string why) { }
    RenderFragment Sum => @<b>@Current.Total()</b>; // <total>
}
"#;

#[test]
fn a_razor_component_is_a_class() {
    let fixture = Fixture::new(&[
        CARTS,
        ("Shop/Shop.csproj", "<Project><RootNamespace>Acme.Web</RootNamespace></Project>"),
        ("Shop/_Imports.razor", "@using Core\n@using Acme.Web.Parts\n"),
        ("Shop/Basket.razor", RAZOR),
        ("Shop/Basket.razor.cs", "namespace Acme.Web;\npartial class Basket { int Behind; }"),
        ("Shop/Parts/Row.razor", "<b/>"),
        ("Shop/Other/Row.razor", "<b/>"),
    ]);
    fixture.check("Cart.Total", "total");
    fixture.check("Clear", "clear");
    fixture.check("Behind", "behind");
    fixture.check("Shop/Parts/Row.razor:Row", "row");
    fixture.check("Shop/Other/Row.razor:Row", "none");
    let expected = [
        "module Shop 1-14",
        "class Shop.Basket 1-14",
        "field Shop.Basket.Current 2-2",
        "method Shop.Basket.Clear 12-12",
        "field Shop.Basket.Sum 13-13",
    ];
    check_outline("src/Shop/Basket.razor", RAZOR, &expected);
}

#[test]
fn a_component_and_its_code_are_one_class_with_the_usings_of_their_folder() {
    let code = "namespace Acme.Web;\npartial class Basket {\nvoid F() { Clear(); } // <clear>\n}";
    let fixture = Fixture::new(&[
        CARTS,
        ("Core/Texts.cs", "namespace Core;\nstatic class Texts { public static string Label(this Cart it) => \"\"; }"),
        ("Shop/Shop.csproj", "<RootNamespace>Acme.Web</RootNamespace>"),
        ("Shop/_Imports.razor", "@using Core\n"),
        ("Shop/Basket.razor", "@inject Cart Current\n@Current.Label() @* <label> *@\n@code { void Clear() {} }"),
        ("Shop/Basket.razor.cs", code),
        ("Shop/Page.razor", "<Basket/> @* <basket> *@"),
        ("Shop/Loose.cshtml", "@Model.Total() @* <total?> *@\n@ViewBag.Cart.Total() @* <total?> *@"),
    ]);
    fixture.check("Label", "label");
    fixture.check("Clear", "clear");
    fixture.check("Shop/Basket.razor:Basket", "basket");
    fixture.check("Shop/Basket.razor.cs:Basket", "basket");
    fixture.check("Cart.Total", "total");
}

#[test]
fn a_razor_view_knows_its_model() {
    let view = "@model Cart
        @{ var cart = Model; }
        <input asp-for=\"Owner\" name=\"Owner\"> @* <owner> *@
        @section Side {
          <script>if (a <b) { f(@cart.Total()) }</script> @* <total> *@
        }";
    let fixture =
        Fixture::new(&[CARTS, ("Views/_ViewImports.cshtml", "@using Core"), ("Views/Cart/Show.cshtml", view)]);
    fixture.check("Cart.Total", "total");
    fixture.check("Cart.Owner", "owner");
    fixture.check("Bill.Total", "none");
    check_outline("Views/Cart/Show.cshtml", view, &["template Cart/Show.cshtml 1-6", "block Side 4-6"]);
}

pub const JINJA: &str = r#"{% extends "shop/base.html" %}{% load prices %}
{% from "forms.html" import field as input %}{% import "forms.html" as forms %}
{% block total %}
  {{ cart.total|money:"total" }} {# <total?> <money?> #}
  {%- if cart is not money -%} {# <money?> #}
    {% money cart %} {# <money?> #}
  {% endif %}
  {{ input() }} {{ money }} total {# <field> #}
  {{ forms.field() }} {{ row(1) }} {# <field> <row> #}
{% endblock total %}
{% macro row(item) %}
  {% raw %}{{ cart.total }}{% endraw %}{% comment %}{{ a|money }}{% endcomment %}
{% endmacro %}
"#;

#[test]
fn jinja_leads_to_python_and_knows_its_macros() {
    let fixture = Fixture::new(&[
        ("cart.py", "class Cart:\n    def total(self): pass\ndef f(cart):\n    cart.total() # <total?>\n"),
        ("templatetags/prices.py", "def money(n): pass\ndef total(): pass\n"),
        ("templates/cart.html", JINJA),
        ("templates/forms.html", "{% macro field() %}{% endmacro %}"),
        ("templates/shop/base.html", "{% block total %}{% endblock %}"),
        ("templates/admin/forms.html", "{% macro field() %}{% endmacro %}"),
    ]);
    fixture.check("Cart.total", "total");
    fixture.check("money", "money");
    fixture.check("templates/forms.html:field", "field");
    fixture.check("row", "row");
    fixture.check("templates/shop/base.html:total", "none");
    let imports = ["templates/shop/base.html", "templatetags/prices.py", "templates/forms.html"];
    check_imports(&fixture, "templates/cart.html", &imports);
    check_outline("cart.html", JINJA, &["template cart.html 1-13", "block total 3-10", "macro row 11-13"]);
}

pub const TWIG: &str = r#"{% block title cart.ownerName %} {# <owner?> #}
{% block body %}
  {{ 1..total }} {{ _self.row(2|money) }} {# <row> <money?> #}
{% endblock %}
{% macro row(sum) %}{% endmacro %}
"#;

#[test]
fn twig_leads_to_getters_and_extensions() {
    let cart = "<?php\nclass Cart {\n  public $total;\n  function getOwnerName() {}\n  function money() {}\n}\n";
    let fixture = Fixture::new(&[("Cart.php", cart), ("cart.html.twig", TWIG)]);
    for (symbol, tag) in [("getOwnerName", "owner"), ("money", "money"), ("row", "row"), ("total", "none")] {
        fixture.check(symbol, tag);
    }
    let outline = ["template cart.html.twig 1-5", "block title 1-1", "block body 2-4", "macro row 5-5"];
    check_outline("cart.html.twig", TWIG, &outline);
}

#[test]
fn twig_reads_past_nested_braces_and_into_strings() {
    let page = r#"{{ f({a: {b: '}}'}}, cart.owner) }} {# <owner?> #}
        {{ "by #{cart.owner}" }} {# <owner?> #}
        {{ '#{cart.owner}' }} {{ f({ }} cart.owner
        {{ cart.owner }} {# <owner?> #}"#;
    Fixture::new(&[("Cart.php", "<?php class Cart { function getOwner() {} }"), ("a.twig", page)])
        .check("getOwner", "owner");
}

#[test]
fn a_tag_of_blade_uses_the_class_and_the_view_of_its_component() {
    let page = "<x-forms.date-field :day=\"1\" /> {{-- <field> --}}
        <x-card><x-slot:title>a</x-slot></x-card><x-menu/><x-mail::button/><x-switch/><x-list/><x-404/><x-
        <livewire:counter /> {{-- <counter> --}}
        @livewire('counter') {{-- <counter> --}}";
    let views = ["views/components/card.blade.php", "views/components/menu/index.blade.php"];
    let fixture = Fixture::new(&[
        ("DateField.php", r"<?php namespace App\View\Components\Forms; class DateField {}"),
        ("Counter.php", r"<?php namespace App\Livewire; class Counter {}"),
        ("Card.php", r"<?php namespace App\Models; class Card {}"),
        ("views/page.blade.php", page),
        ("views/card.blade.php", ""),
        (views[0], ""),
        (views[1], ""),
    ]);
    for (symbol, tag) in [("DateField", "field"), ("Counter", "counter"), ("Card", "none")] {
        fixture.check(symbol, tag);
    }
    check_imports(&fixture, "views/page.blade.php", &views);
    for view in views {
        let importers = Resolver::new(&fixture).possible_importers(&fixture.file(view).unwrap());
        assert!(importers.iter().any(|it| it.path.as_str() == "views/page.blade.php"), "{view}");
    }
    check_outline("page.blade.php", page, &["template page.blade.php 1-4"]);
}
