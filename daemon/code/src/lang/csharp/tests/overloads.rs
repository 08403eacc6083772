use super::check_definitions;

#[test]
fn the_number_and_the_labels_of_arguments_choose() {
    let source = r#"
class Oven {
    void Heat() { } // = none
    void Heat(int degrees, bool fan = false) { } // = degrees
    void Heat(string dish, params int[] steps) { } // = steps
    void Run() {
        Heat(); // <none>
        Heat(180); // <degrees>
        Heat(fan: true, degrees: Find()); // <degrees>
        Heat("pie"); // <steps>
        Heat("pie", 1, 2, 3); // <steps>
        Heat(Find()); // <degrees?> <steps?>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn the_narrowest_type_that_fits_chooses() {
    let source = r#"
class Item { }
class Book : Item { }
class Till {
    void Add(Item item) { } // = item
    void Add(Book book) { } // = book
    void Add(long count) { } // = long
    void Add(object any) { } // = object
    void Add(IEnumerable<Item> items) { } // = items
    void Run(Item item, Book book, List<Book> books) {
        Add(item); // <item>
        Add(book); // <book>
        Add(1 + 2); // <long>
        Add("text"); // <object>
        Add(books); // <items>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn type_arguments_and_lambdas_choose() {
    let source = r#"
class Bus {
    void Send(string text) { } // = text
    void Send<T>(T message) { } // = generic
    void On(Action run) { } // = bare
    void On(Action<int> run) { } // = counted
    void Run() {
        Send("a"); // <text>
        Send(1); // <generic>
        Send<string>("a"); // <generic>
        On(() => { }); // <bare>
        On(count => { }); // <counted>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn constructors_are_chosen_like_methods() {
    let cart = r#"
class Cart {
    public Cart(int size) { } // = size
    public Cart(string name) // = name
        : this(1) { } // <size>
}
"#;
    let uses = r#"
class Basket : Cart {
    Basket() : base("a") { } // <name>
    Cart Made() => new Cart(1); // <size>
    Cart Implied() => new("a"); // <name>
}
class Bag() : Cart(2); // <size>
class Till { public void Keep(Cart cart) { } }
"#;
    let unnamed = "class Shop { void Run(Till till) => till.Keep(new(3)); } // <size>";
    check_definitions(&[("Cart.cs", cart), ("Basket.cs", uses), ("Shop.cs", unnamed)]);
}

#[test]
fn a_method_group_is_known_only_without_overloads() {
    let source = r#"
class Api {
    static void List() { } // = list
    static void Find(int id) { } // = id
    static void Find(string name) { } // = name
    void Map(IEndpointRouteBuilder app) {
        app.MapGet("/", List); // <list>
        app.MapGet("/", Find); // <id?> <name?>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn a_method_of_every_object_is_not_an_overload_of_ours() {
    let source = r#"
class Money {
    public string ToString(int digits) => ""; // = digits
    void Show(Money money) {
        money.ToString(2); // <digits>
        money.ToString(); // <digits?>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn what_a_lambda_gives_chooses_where_its_parameters_do_not() {
    let source = r#"
class Job {
    public void Stop() { } // = stop
    public int Count() => 0; // = count
}
class Runner {
    void Start(Action<Job> work) { } // = action
    T Start<T>(Func<Job, T> work) => default; // = function
    void Run() {
        Start(job => job.Stop()); // <action> <stop>
        Start(job => job.Count()); // <function> <count>
        Start(job => Find(job)); // <action?> <function?>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn a_type_parameter_takes_only_what_it_can_be_inferred_from() {
    let source = r#"
class Log {
    void Write<T>(T value) { } // = generic
    void Write(ReadOnlySpan<object> values) { } // = span
    R Post<T, R>(T body) => default; // = both
    bool Post<T>(T body) => true; // = one
    void Run(Span<object> span) {
        Write(1); // <generic>
        Write(span); // <span>
        Write([1, 2]); // <span>
        Post("a"); // <one>
        Post<string, int>("a"); // <both>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn the_values_of_libraries_choose_as_far_as_their_types_are_known() {
    let source = r#"
class Keys : Controller {
    void Push(ConsoleKey key) { } // = key
    void Push(string text) { } // = text
    void Push(long ticks) { } // = ticks
    void Challenge(string scheme) { } // = challenge
    void Run(string text) {
        Push(ConsoleKey.Enter); // <key>
        Push(text.Trim()); // <text>
        Push(Uri.EscapeDataString(text)); // <text>
        Push(TimeSpan.TicksPerHour); // <key?> <text?> <ticks?>
        Challenge(new AuthenticationProperties()); // <challenge?>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}
