use crate::lang::tests::{Fixture, check_symbols};
use crate::model::EdgeKind;

#[test]
fn what_looks_like_a_local_prototype_loses_no_call() {
    let source = r#"
namespace detail { int load(const char *path) { return 0; } }
namespace shop { using detail::load; }
int count(int rate) { return 0; }
namespace shop {
void run(const char *path) {
    std::string text(load(path)); // <load>
    int count(int);
    count(1); // <count>
}
}
"#;
    let fixture = Fixture::new(&[("run.cpp", source)]);
    fixture.check("run.cpp:2:load", "load");
    fixture.check("run.cpp:4:count", "count");
}

#[test]
fn an_opaque_struct_makes_no_overload() {
    let fixture = Fixture::new(&[
        ("stack.h", "typedef struct Stack Stack;\nvoid push(Stack *stack);\n"),
        ("stack.c", "#include \"stack.h\"\nstruct Stack { int size; };\nvoid push(Stack *stack) {}\n"),
        ("plain.c", "#include \"stack.h\"\nvoid plain(Stack *stack) { push(stack); } // <push>\n"),
        ("plus.cpp", "#include \"stack.h\"\nvoid plus(Stack *stack) { push(stack); } // <push>\n"),
        ("short.h", "#define PUSH push // <push\">\n#define PUSH_TO(x) push (x) // <push\">\n"),
    ]);
    fixture.check("stack.c:3:push", "push");
}

#[test]
fn an_arrow_leads_through_a_pointer_and_a_dot_does_not() {
    let source = r#"struct Cart { int size(); void reset(); };
void pay(std::unique_ptr<Cart> owned, std::optional<Cart> maybe, std::vector<Cart> *all, QPointer<Cart> odd) {
    owned.reset();
    owned->reset(); // <reset>
    maybe->size(); // <size>
    all->size();
    all->begin()->size(); // <size>
    odd->size(); // <size?>
    std::conditional<true, Cart, int>::type chosen;
    chosen.size(); // <size?>
}
"#;
    let fixture = Fixture::new(&[("pay.cpp", source)]);
    fixture.check("Cart.size", "size");
    fixture.check("Cart.reset", "reset");
}

#[test]
fn calls_of_a_constructor_that_do_not_spell_its_class() {
    let source = r#"struct Cart {
    Cart(int size);
    Cart() : Cart(1) {} // <made>
};
struct Gift : Cart {
    int count;
    Gift() : Cart(1), count(2) {} // <made> <count>
};
void pay() {
    Cart braced{1}; // <made>
    auto temporary = Cart{1}; // <made>
    auto owned = std::make_unique<Cart>(1); // <made>
    Cart *pointer{nullptr};
}
"#;
    let fixture = Fixture::new(&[("cart.cpp", source)]);
    fixture.check("cart.cpp:2:Cart", "made");
    fixture.check("cart.cpp:6:count", "count");
}

#[test]
fn each_body_that_includes_a_prototype_has_its_callers() {
    let fixture = Fixture::new(&[
        ("include/pool.h", "void give_back(void *block);\n"),
        ("include/all.h", "#include <pool.h>\n"),
        ("mm/quick.c", "#include <pool.h>\nvoid give_back(void *block) {}\n"),
        ("mm/tiny.c", "#include <all.h>\nvoid give_back(void *block) {}\n"),
        ("tools/pool.c", "void give_back(void *block) {}\n"),
        ("disk/write.c", "#include <pool.h>\nvoid done(void *page) { give_back(page); } // <linked> <tool?>\n"),
        ("disk/read.c", "void give_back(void *);\nvoid got(void *page) { give_back(page); } // <linked?> <tool?>\n"),
    ]);
    fixture.check("mm/quick.c:2", "linked");
    fixture.check("mm/tiny.c:2", "linked");
    fixture.check("tools/pool.c:1", "tool");
}

#[test]
fn each_body_of_a_member_has_its_callers() {
    let bodies = "#include \"file.h\"\nFile::File(int mode) {}\nvoid File::open() {}\nvoid disk::sync() {}\n";
    let user = "#include \"file.h\"\nvoid save() {\nFile file(1); // <made>\nfile.open(); // <open>\n\
                file.open(2);\ndisk::sync(); // <sync>\n}\n";
    let fixture = Fixture::new(&[
        (
            "file.h",
            "struct File {\nFile(int mode);\nvoid open();\nvoid open(int mode);\n};\nnamespace disk { void sync(); }\n",
        ),
        ("posix.cc", bodies),
        ("windows.cc", bodies),
        ("save.cc", user),
    ]);
    for path in ["posix.cc", "windows.cc"] {
        for (line, tag) in [(2, "made"), (3, "open"), (4, "sync")] {
            fixture.check(&format!("{path}:{line}"), tag);
        }
    }
}

#[test]
fn each_header_that_an_include_may_mean_has_its_callers() {
    let body = "static inline void poke(void) {}\n";
    let fixture = Fixture::new(&[
        ("arch/arm/include/asm/io.h", body),
        ("arch/x86/include/asm/io.h", body),
        ("arch/x86/boot/io.h", body),
        ("arch/x86/boot/main.c", "#include \"io.h\"\nvoid boot(void) { poke(); } // <boot>\n"),
        ("arch/x86/irq.c", "#include <asm/io.h>\nvoid irq(void) { poke(); } // <x86> <arm?>\n"),
        ("drivers/disk.c", "#include <asm/io.h>\nvoid disk(void) { poke(); } // <x86> <arm>\n"),
    ]);
    fixture.check("arch/arm/include/asm/io.h:1", "arm");
    fixture.check("arch/x86/include/asm/io.h:1", "x86");
    fixture.check("arch/x86/boot/io.h:1", "boot");
}

#[test]
fn statics_macros_fields_and_pointers_to_functions() {
    let header = r#"
#define TWICE(x) ((x) * 2)
typedef struct cart { int count; } cart_t;
struct order { int count; };
struct ops { int (*total)(struct cart *); };
int total(struct cart *cart);
"#;
    let cart = r#"#include "shop/cart.h"

static int clamp(int amount) { return amount; }

int total(struct cart *cart) {
    return clamp(cart->count); // <clamp> <count>
}

const struct ops cart_ops = {
    .total = total, // <total> <slot>
};
"#;
    let checkout = r#"#include <shop/cart.h>

static int clamp(int amount) { return 0; }

int pay(cart_t *cart, struct ops *ops) {
    total(cart); // <total>
    ops->total(cart); // <slot>
    dlsym(0, "total"); // <total"> <slot">
    return clamp(TWICE(cart[1].count)); // <twice> <count>
}
"#;
    let private = "static int total(void) { return 1; }\nint report(void) { return total(); }\n";
    let declared = "int total(struct cart *);\nint report(void) { return total(0); } // <total>\n";
    for report in [private, declared] {
        let fixture = Fixture::new(&[
            ("include/shop/cart.h", header),
            ("src/cart.c", cart),
            ("src/checkout.c", checkout),
            ("src/report.c", report),
            ("tests/test_cart.c", "#include <shop/cart.h>\nvoid test_total(void) { total(0); } // <total>\n"),
        ]);
        fixture.check("src/cart.c:5 + include/shop/cart.h:6", "total");
        fixture.check("src/cart.c:clamp", "clamp");
        fixture.check("ops.total", "slot");
        fixture.check("include/shop/cart.h:3:count", "count");
        fixture.check("TWICE", "twice");
    }
}

#[test]
fn namespaces_overloads_and_inherited_methods() {
    let header = r#"#pragma once
namespace shop {
class Cart {
public:
    Cart(int size);
    virtual int total() const;
    int total(const char *currency, int rate = 1) const;
};
struct Order {
    int total() const { return cart.total(); } // <cart>
    Cart cart;
};
class Gift : public Cart { // <heir>
    int wrap() { return total("EUR"); } // <currency>
};
namespace detail { int tax(int amount); }
}
"#;
    let cart = r#"#include "cart.hpp"
namespace shop {
Cart::Cart(int size) {}
int Cart::total() const { return detail::tax(1); } // <tax>
int Cart::total(const char *currency, int rate) const { return total(); } // <cart>
int detail::tax(int amount) { return amount; }
}
"#;
    let checkout = r#"#include "cart.hpp"
using namespace shop;
int tax(int amount, int rate) { return 0; }

template <typename T> void pay(std::unique_ptr<Order> order, std::vector<Cart> &carts, T anything, std::ios meter) {
    order->total(); // <order>
    for (auto &cart : carts) cart.total("EUR"); // <currency>
    Cart local(1); // <made>
    local.total(); // <cart>
    shop::detail::tax(1); // <tax>
    tax(1, 2);
    meter.total();
    anything.total(); // <cart?> <order?> <currency?>
}
"#;
    let fixture = Fixture::new(&[
        ("cart.hpp", header),
        ("cart.cpp", cart),
        ("checkout.cpp", checkout),
        ("tests/order_test.cpp", "#include \"../cart.hpp\"\nvoid adds(shop::Order o) { o.total(); } // <order>\n"),
    ]);
    fixture.check("cart.cpp:4 + cart.hpp:6", "cart");
    fixture.check("cart.cpp:5 + cart.hpp:7", "currency");
    fixture.check("cart.cpp:3 + cart.hpp:5", "made");
    fixture.check("cart.cpp:6 + cart.hpp:16:tax", "tax");
    fixture.check("Order.total", "order");
    fixture.check_implementations("cart.hpp:3", "heir");
}

#[test]
fn tuples_futures_and_computed_types_lose_no_call() {
    let source = r#"
struct Cart { void size() {} };
void run(std::tuple<int, Cart> both, std::future<Cart> later, std::tuple_element_t<0, std::tuple<Cart>> first) {
    auto [count, cart] = both;
    cart.size(); // <size>
    later.get().size(); // <size>
    first.size(); // <size?>
}
"#;
    Fixture::new(&[("cart.cpp", source)]).check("Cart.size", "size");
}

#[test]
fn a_header_that_a_wrong_guess_leads_to_gives_way_to_its_nearer_twin() {
    let fixture = Fixture::new(&[
        ("include/pool.h", "#include <cpu.h>\nvoid give_back(void *block);\n"),
        ("include/flags.h", "#include \"pool.h\"\n"),
        ("tools/include/cpu.h", "#include <pool.h>\n"),
        ("tools/include/pool.h", "#include <flags.h>\nvoid give_back(void *block);\n"),
        ("mm/quick.c", "#include <pool.h>\nvoid give_back(void *block) {}\n"),
        ("tools/lib/pool.c", "#include <pool.h>\nvoid give_back(void *block) {}\n"),
        ("disk/write.c", "#include <pool.h>\nvoid done(void *page) { give_back(page); } // <real> <tool?>\n"),
        ("tools/trace.c", "#include <pool.h>\nvoid end(void *page) { give_back(page); } // <real?> <tool>\n"),
    ]);
    fixture.check("mm/quick.c:2", "real");
    fixture.check("tools/lib/pool.c:2", "tool");
}

#[test]
fn a_macro_takes_the_calls_of_a_function_of_its_name() {
    let call = |includes: &str, tags: &str| format!("{includes}\nvoid run(void) {{ mark(1); }} // {tags}\n");
    for extension in ["c", "cpp"] {
        let sources = [
            ("mark", "#include \"mark.h\"\nvoid mark(int level) {}\n".to_owned()),
            ("plain", call("#include \"mark.h\"", "<function>")),
            ("quiet", call("#include \"all.h\"", "<quiet>")),
            ("own", call("#define mark(x) 0", "")),
            ("later", call("#include \"mark.h\"", "<function>") + "#define mark(x) 0\n"),
            ("both", call("#include \"mark.h\"\n#include \"quiet.h\"", "<quiet> <function?>")),
            ("undone", call("#include \"mark.h\"\n#include \"quiet.h\"\n#undef mark", "<quiet> <function>")),
            ("debug", call("#include \"debug.h\"", "<debug> <function>")),
            (
                "guarded",
                "#include \"mark.h\"\n#include \"quiet.h\"\nvoid go(void) { 1 + (mark)(1, 2); } // <function>".into(),
            ),
        ];
        let headers = [
            ("mark.h", "void mark(int level);\n"),
            ("quiet.h", "#ifndef QUIET_H\n#define QUIET_H\n#define mark(x) ((void)0)\n#endif\n"),
            ("all.h", "#include \"quiet.h\"\n"),
            ("debug.h", "#ifdef DEBUG\n#include \"mark.h\"\n#else\n#define mark(x)\n#endif\n"),
        ];
        let sources = sources.map(|(stem, text)| (format!("{stem}.{extension}"), text));
        let fixture = Fixture::new(&[&sources[..], &headers.map(|(path, text)| (path.into(), text.into()))].concat());
        fixture.check(&format!("mark.{extension}:2"), "function");
        fixture.check("quiet.h:mark", "quiet");
        fixture.check("debug.h:mark", "debug");
    }
}

#[test]
fn a_macro_before_a_body_defines_its_argument() {
    let source = r#"/* Closes a file. */
SYSCALL_DEFINE2(close, unsigned int, fd, struct file __user *, file)
{
    return 0;
}
SYSCALL_DEFINE0(getpid) { return 1; }
static PHP_METHOD(Cart, total) {}
TEST(CartTest, StartsEmpty) {}
TEST_CASE("adds, then removes", "[cart]") {}
int after(void) { return 2; }
"#;
    let expected = [
        "1-5 function SYSCALL_DEFINE2.close / 1-1",
        "6-6 function SYSCALL_DEFINE0.getpid",
        "7-7 method Cart.total",
        "8-8 method CartTest.StartsEmpty",
        "9-9 function TEST_CASE.adds, then removes",
        "10-10 function after",
    ];
    check_symbols("open.c", source, &expected);
    check_symbols("open.cpp", source, &expected);
    Fixture::new(&[("odd.c", "NO_NAME(__user) {}\nNO_NAME() {}\n")]);
}

#[test]
fn what_a_macro_defines_has_parameters_and_a_fixture_but_no_known_callers() {
    let source = r#"struct file { int size; };
struct disk { int size; };
struct FileTest { file opened; };
SYSCALL_DEFINE1(close, struct file *, it) { return it->size; } // <size>
TEST_F(FileTest, IsEmpty) {
    close(opened.size); // <size> <close?>
}
"#;
    let fixture = Fixture::new(&[("open.cpp", source)]);
    fixture.check("file.size", "size");
    fixture.check("close", "close");
}

#[test]
fn iterators_and_pairs_lead_to_what_they_hold() {
    let source = r#"struct Cart { int size(); };
struct Order { int size(); };
typedef std::map<Order, Cart *> Carts;
void pay(Carts carts, std::vector<Cart *>::const_iterator it, std::pair<Cart, Order> both) {
    (*it)->size(); // <size>
    Carts::iterator found = carts.begin();
    found->second->size(); // <size>
    found->first.size();
    carts.find(both.second)->second->size(); // <size>
    both.first.size(); // <size>
}
"#;
    Fixture::new(&[("pay.cpp", source)]).check("Cart.size", "size");
}

#[test]
fn a_function_of_the_file_hides_no_overload_from_a_header() {
    let user =
        "#include \"path.h\"\nvoid trim(int a) {}\nvoid run() {\ntrim(1); // <own>\ntrim(1, 2); // <shared>\n}\n";
    let fixture = Fixture::new(&[
        ("path.h", "void trim(const Path &a, int b, int c = 1);\n"),
        ("path.cc", "#include \"path.h\"\nvoid trim(const Path &a, int b, int c) {}\n"),
        ("other.cc", "void trim(int a) {}\n"),
        ("run.cc", user),
    ]);
    fixture.check("run.cc:2", "own");
    fixture.check("path.cc:2 + path.h:1", "shared");
    fixture.check("other.cc:1", "none");
}

#[test]
fn a_class_survives_macros_and_conditionals_in_its_declarations() {
    let source = r#"namespace shop LIB_VISIBILITY(default) {
LIB_BEGIN_VERSION
template <typename T> class __cart {
public:
    LIB_CONSTEXPR __cart(int size) LIB_NOEXCEPT : size(size)
#if LIB_DEBUG
      , checked(true)
#endif
    { LIB_TRY { check(); } LIB_CATCH(...) {} }
    iterator
#if __cplusplus >= 201103L
    insert(const_iterator at)
#else
    insert(iterator at)
#endif
    { if LIB_CONSTEXPR (true) return at; }
#if __cplusplus >= 201103L
    void clear() {}
    void swap(__cart &&other)
#else
    void swap(__cart &other)
#endif
    {}
    __cart &operator+=(int count) LIB_NOEXCEPT { return *this; }
    auto has(T item) -> decltype(item.id(), true) { return true; }
    friend constexpr bool same(__cart a) { return true; }
};
LIB_END_CONTAINER
LIB_END_VERSION
}
"#;
    let expected = [
        "1-30 module shop",
        "3-27 class shop.__cart",
        "5-9 constructor shop.__cart.__cart",
        "10-16 method shop.__cart.insert",
        "18-18 method shop.__cart.clear",
        "21-23 method shop.__cart.swap",
        "24-24 method shop.__cart.operator+=",
        "25-25 method shop.__cart.has",
        "26-26 method shop.__cart.same",
    ];
    check_symbols("cart.hpp", source, &expected);
}

#[test]
fn only_a_list_of_arguments_goes_to_the_overload_that_takes_one() {
    let source = r#"void warn(const char *format, va_list rest) {}
void warn(const char *format, ...) {
    va_list rest;
    warn(format, rest); // <list>
    warn("%s", name()); // <variadic>
}
"#;
    let fixture = Fixture::new(&[("warn.cpp", source)]);
    fixture.check("warn.cpp:1", "list");
    fixture.check("warn.cpp:2", "variadic");
}

#[test]
fn a_literal_is_no_object_of_the_string_class() {
    let source = r#"void say(const char *text) {}
void say(const std::string &text) {}
void run(std::string name) {
    say("hello"); // <pointer>
    say(name.c_str()); // <pointer>
    say(name); // <object>
}
"#;
    let fixture = Fixture::new(&[("say.cpp", source)]);
    fixture.check("say.cpp:1", "pointer");
    fixture.check("say.cpp:2", "object");
}

#[test]
fn fields_keep_their_types_behind_annotations_and_private_state() {
    let header = r#"struct Lock { Lock(int *count); Lock(const Lock &other); void wait(); };
struct Other { void wait(); };
class Cart {
    struct State;
    State *state;
    Lock *const lock LIB_GUARDED_BY(mutex);
    void pay(int *count);
};
"#;
    let bodies = r#"#include "cart.h"
struct Cart::State { Lock lock; };
void Cart::pay(int *count) {
    state->lock.wait(); // <wait>
    lock->wait(); // <wait>
    static Lock once(count);
}
"#;
    let fixture = Fixture::new(&[("cart.h", header), ("cart.cc", bodies)]);
    fixture.check("Lock.wait", "wait");
    fixture.check("Other.wait", "none");
    assert_eq!(Vec::from_iter(fixture.uses("Lock.Lock").0), ["cart.cc:6 scoped"]);
}

#[test]
fn a_macro_without_a_semicolon_costs_no_branch_its_definition() {
    let source = "void go(void) {}\nhidden_def (go)\n#if A\nint run(void) { go(); }\n#else\n\
                  int run(void) { go(); }\n#endif\n";
    let calls = Fixture::new(&[("run.c", source)]).kinds("run.c:1:go");
    assert_eq!(calls.iter().filter(|&&kind| kind == EdgeKind::Call).count(), 2);
}

#[test]
fn the_macros_of_qt_declare_nothing_and_hide_no_call() {
    let source = r#"class Cart : public QObject {
    Q_OBJECT
    Q_PROPERTY(int size READ size NOTIFY changed)
    Q_ENUM(Kind)
public:
    void add(Cart *other) {
        emit changed(); // <changed>
        Q_EMIT changed(); // <changed>
        emit other->changed(); // <changed>
    }
signals:
    void changed();
};
"#;
    Fixture::new(&[("cart.cpp", source)]).check("Cart.changed", "changed");
    check_symbols("cart.cpp", source, &["1-13 class Cart", "6-10 method Cart.add", "12-12 method Cart.changed"]);
}
