use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};

#[test]
fn an_outline_has_each_clause_with_its_attributes() {
    let source = r#"defmodule Shop.Cart do
  @moduledoc "What is about to be bought."
  use GenServer
  @limit 3
  defstruct [:owner, items: []]
  @type t :: %__MODULE__{}
  @callback price(t) :: integer

  @doc """
  The sum of all prices.

  def is no definition here.
  """
  @spec total(t) ::
          integer
  def total(%{items: []}), do: 0
  def total(cart) when is_map(cart) do
    1
  end

  @doc false
  defp empty, do: nil
  defdelegate size(cart), to: Enum, as: :count
  defguard is_full(n) when n > @limit

  defimpl String.Chars, for: Shop.Cart do
    def to_string(_), do: ""
  end
end
defprotocol Priced do
  def price(thing)
end
"#;
    let rows = [
        "1-29 module Shop.Cart / 2-2",
        "4-4 constant Shop.Cart.limit",
        "5-5 field Shop.Cart.owner",
        "5-5 field Shop.Cart.items",
        "6-6 type Shop.Cart.t",
        "7-7 function Shop.Cart.price",
        "9-16 function Shop.Cart.total / 9-13",
        "17-19 function Shop.Cart.total",
        "21-22 function Shop.Cart.empty",
        "23-23 function Shop.Cart.size",
        "24-24 macro Shop.Cart.is_full",
        "26-28 impl Shop.Cart.Shop.Cart",
        "27-27 method Shop.Cart.Shop.Cart.to_string",
        "30-32 interface Priced",
        "31-31 method Priced.price",
    ];
    check_symbols("cart.ex", source, &rows);
}

#[test]
fn arity_tells_functions_apart() {
    let source = r#"defmodule Cart do
  def total(cart), do: total(cart, 0) # <two>
  def total(cart, tax, rounding \\ :up), do: cart
  def run(cart, other) do
    cart |> total() # <one>
    cart |> total # <one>
    cart |> Cart.total(1) # <two>
    total(cart, 1, mode: :down) # <two>
    Enum.map(cart, &total/1) # <one>
    Enum.map(cart, &__MODULE__.total/2) # <two>
    Enum.map(cart, &total(&1, 2)) # <two>
    other.total(cart) # <one?>
    apply(Cart, :total, cart) # <one?> <two?>
    Cart.total(1, 2, 3, 4) # <one?> <two?>
    Enum.total(cart)
    total = cart.total
    total
  end
end
"#;
    let fixture = Fixture::new(&[("cart.ex", source)]);
    fixture.check("cart.ex:2", "one");
    fixture.check("cart.ex:3", "two");
}

#[test]
fn aliases_and_imports_hold_from_their_line_to_the_end_of_their_scope() {
    let uses = r#"
defmodule Till do
  def early, do: Cart.total(1) # <top>
  alias Shop.{Cart, Order}
  alias Shop.Cart, as: Basket
  @cart Cart
  def late do
    Cart.total(1) # <shop>
    Basket.total(1) # <shop>
    @cart.total(1) # <shop>
    import Elixir.Cart, only: [total: 1]
    total(1) # <top>
  end
  def other do
    import Shop.Cart, except: [total: 1]
    total(1)
  end
  defdelegate total(cart, tax), to: Order
  defdelegate sum(cart), to: Cart, as: :total # <shop>
end
defmodule Shop do
  defmodule Desk do
    def total(_), do: 0
  end
  def run, do: Desk.total(1) # <desk>
end
"#;
    let fixture = Fixture::new(&[
        ("cart.ex", "defmodule Cart do\n def total(_), do: 0\nend"),
        ("shop/cart.ex", "defmodule Shop.Cart do\n def total(_), do: 0\nend"),
        ("till.ex", uses),
    ]);
    fixture.check("cart.ex:total", "top");
    fixture.check("shop/cart.ex:total", "shop");
    fixture.check("Shop.Desk.total", "desk");
}

#[test]
fn use_brings_what_its_quotes_hold() {
    let web = r#"
defmodule Web do
  defmacro __using__(which), do: apply(__MODULE__, which, [])
  def controller do
    quote do
      alias Shop.Cart
      def render(page), do: page
      unquote(helpers())
    end
  end
  def channel do
    quote do: import(Other)
  end
  defp helpers do
    quote do
      import Helpers
    end
  end
end
defmodule Helpers do
  def link(_), do: 0
end
defmodule Other do
  def link(_), do: 0
end
defmodule Shop.Cart do
  def total, do: 0
end
"#;
    let page = r#"
defmodule Page do
  use Web, :controller
  def show do
    link(1) # <link>
    Cart.total() # <total>
    render(1) # <render>
  end
end
Page.render(1) # <render>
"#;
    let fixture = Fixture::new(&[("web.ex", web), ("page.ex", page)]);
    fixture.check("Helpers.link", "link");
    fixture.check("Other.link", "none");
    fixture.check("Cart.total", "total");
    fixture.check("render", "render");
}

#[test]
fn behaviours_and_protocols_have_implementations() {
    let source = r#"
defmodule Store do
  @callback put(term) :: :ok
  defmacro __using__(_) do
    quote do
      @behaviour unquote(__MODULE__)
    end
  end
  def save(store), do: store.put(1) # <call?>
end
defmodule Disk do
  @behaviour Store
  def put(_), do: :ok # <put>
  def put(_, _), do: :ok
end
defmodule Memory do
  use Store
  def put(_), do: :ok # <put>
end
defprotocol Priced do
  def price(thing)
end
defimpl Priced, for: Disk do # <priced>
  def price(_), do: 1 # <price>
end
Priced.price(1) # <asks>
"#;
    let fixture = Fixture::new(&[("a.ex", source)]);
    fixture.check_implementations("Store.put", "put");
    fixture.check("Store.put", "call");
    fixture.check("Memory.put", "call");
    fixture.check_implementations("Priced", "priced");
    fixture.check_implementations("Priced.price", "price");
    fixture.check("Priced.price", "asks");
}

#[test]
fn fields_types_and_attributes_are_apart_from_functions() {
    let source = r#"defmodule Cart do
  @total 0
  defstruct total: @total # <attribute>
  @type total :: integer
  def total, do: 1
  @spec run(total :: t) :: t
  @spec run(t) :: Cart.total() # <type>
  def run(%Cart{total: 0} = cart) do # <field>
    %__MODULE__{cart | total: 1} # <field>
    %URI{total: 1}
    cart.total # <field?>
    Cart.total # <function>
  end
end
"#;
    let fixture = Fixture::new(&[("cart.ex", source)]);
    for (line, tag) in [(2, "attribute"), (3, "field"), (4, "type"), (5, "function")] {
        fixture.check(&format!("cart.ex:{line}"), tag);
    }
}

#[test]
fn routes_and_templates_call_functions() {
    let source = r#"
defmodule Web.Router do
  plug :guard # <guard>
  plug :guard when action == :show # <guard>
  scope "/", Web do
    get "/", Page, :index # <index>
    resources "/pages", Page, only: [:index] # <index>
    resources "/others", Page, except: [:index]
  end
  defp guard(conn, _), do: conn
end
defmodule Web.Page do
  def index(conn, _, _user), do: render(conn, :index, to: Routes.page_path(conn, :index))
  def card(assigns) do
    ~H"""
    <.card # <card>
      title={label(@a)}> # <label>
    </.card>
    <Web.Page.card /> # <card>
    <%= if label(1) do %> # <label>
      label(2) <%!-- {label(3)} --%>
    <% end %>
    """
  end
  defp label(text), do: text
end
"#;
    let fixture = Fixture::new(&[("web.ex", source)]);
    for name in ["guard", "index", "card", "label"] {
        fixture.check(name, name);
    }
}

#[test]
fn a_circle_of_uses_ends() {
    let source = "defmodule A do\n use A\n defmacro __using__(_), do: quote(do: use(A))\n def f, do: f() # <f>\nend";
    Fixture::new(&[("a.ex", source)]).check("A.f", "f");
}

#[test]
fn many_clauses_and_long_pipes_cost_no_more_for_each() {
    check_linear("A.step", "step", |size| {
        let clauses = repeated(size, |n| format!("def step({n}), do: 0"));
        let pipe = repeated(size, |_| "|> step() # <step>".into());
        vec![("a.ex".into(), format!("defmodule A do\n{clauses}def run do\n1\n{pipe}end\nend"))]
    });
}

#[test]
fn use_calls_the_using_macro_of_its_module() {
    let provider = |name| format!("defmodule {name} do\n  defmacro __using__(_), do: nil\nend\n");
    let user = "defmodule Cart do\n  use Priced # <using>\n  use Logged\nend\n";
    let files = [("priced.ex", provider("Priced")), ("logged.ex", provider("Logged")), ("cart.ex", user.into())];
    Fixture::new(&files).check("Priced.__using__", "using");
}
