use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
class Cart
  def total; 0; end
  def show
    total # <cart>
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
  anything.send(:total) # <cart"> <order">
end
"#;
    let fixture = Fixture::new(&[("cart.rb", definitions), ("checkout.rb", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}
