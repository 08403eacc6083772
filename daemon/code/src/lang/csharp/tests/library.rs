use super::check_totals;

#[test]
fn collections_and_tasks_give_what_they_hold() {
    check_totals(
        r#"
class Carts : List<Cart> { }
class Till {
    async Task Pay(Carts own, Cart[] array, Dictionary<Cart, Order> map, Task<Order> task, Lazy<Cart> lazy) {
        foreach (var cart in own) cart.Total(); // <cart>
        array[0].Total(); // <cart>
        map[array[0]].Total(); // <order>
        foreach (var pair in map) pair.Key.Total(); // <cart>
        foreach (var (_, order) in map) order.Total(); // <order>
        if (map.TryGetValue(null, out var found)) found.Total(); // <order>
        (await task.ConfigureAwait(false)).Total(); // <order>
        lazy.Value.Total(); // <cart>
        "text".Total();
    }
}
"#,
    );
}

#[test]
fn linq_is_followed_in_both_of_its_forms() {
    check_totals(
        r#"
class Sale { public Cart Cart; public List<Order> Orders; }
class Till {
    async Task Pay(List<Sale> sales, DbSet<Order> table) {
        sales.Where(sale => sale.Cart.Total() > 0); // <cart>
        sales.Select(sale => sale.Cart).First().Total(); // <cart>
        sales.SelectMany(sale => sale.Orders).Sum(order => order.Total()); // <order>
        sales.GroupBy(sale => sale.Cart).Select(group => group.Key.Total()); // <cart>
        sales.ToDictionary(sale => 1, sale => sale.Cart)[1].Total(); // <cart>
        sales.OfType<Order>().Single().Total(); // <order>
        (await table.AsNoTracking().FirstOrDefaultAsync()).Total(); // <order>
        var carts = from sale in sales
                    from order in sale.Orders
                    where order.Total() > 0 // <order>
                    let cart = sale.Cart
                    select cart;
        carts.ToList()[0].Total(); // <cart>
    }
}
"#,
    );
}

#[test]
fn containers_and_mocks_give_their_type_argument() {
    check_totals(
        r#"
using Moq;
class Till {
    void Pay(IServiceProvider services, IOptions<Order> options, Wrapper<Cart> unknown) {
        services.GetRequiredService<Cart>().Total(); // <cart>
        options.Value.Total(); // <order>
        var mock = new Mock<Cart>();
        mock.Setup(cart => cart.Total()); // <cart>
        mock.Object.Total(); // <cart>
        Substitute.For<Order>().Received().Total(); // <order>
        unknown.Inner.Total(); // <cart?> <order?>
    }
}
"#,
    );
}

#[test]
fn only_the_lambda_that_gets_an_element_is_given_one() {
    check_totals(
        r#"
class Till {
    void Pay(ConcurrentDictionary<int, Cart> map, IObservable<Cart> carts, Order order) {
        map.AddOrUpdate(1, key => null, (key, old) => old.Total()); // <cart>
        map.GetOrAdd(1, (key, state) => state.Total(), order); // <cart?> <order?>
        carts.Subscribe(
            cart => cart.Total(), // <cart>
            error => error.Total()); // <cart?> <order?>
    }
}
"#,
    );
}
