use crate::lang::tests::Fixture;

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
