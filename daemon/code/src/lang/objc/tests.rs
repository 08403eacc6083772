use crate::lang::Language;
use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::{RelPath, Text};
use crate::syntax::facts;

const HEADER: &str = r#"// The cart of a shop.

#import <Foundation/Foundation.h>
#import "Item.h"

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, State) { StateOpen, StatePaid API_DEPRECATED("no", ios(8.0, 9.0)) } NS_SWIFT_NAME(Cart.State);
typedef void (^Done)(BOOL ok);
FOUNDATION_EXPORT NSString *const CartKey;

@protocol Priced <NSObject>
@optional
- (int)total;
@end

/// Holds items.
NS_SWIFT_NAME(Basket)
@interface Cart : NSObject <Priced> {
#pragma mark - Storage
    int count;
}
@property (nonatomic, nonnull) IBOutlet NSArray<Item *> *items SHOP_PRIVATE;
@property (copy) void (^changed)(Cart *cart);
/// Adds several.
- (void)add:(nonnull Item *)item count:(int)count NS_REQUIRES_SUPER;
+ (instancetype)shared;
@end

@interface NSString (Price)
- (int)move:(int)x :(int)y;
@end

NS_ASSUME_NONNULL_END
"#;

#[test]
fn an_outline_names_methods_by_their_selectors() {
    #[rustfmt::skip]
    check_symbols("Cart.h", HEADER, &[
        "8-8 enum State", "8-8 variant State.StateOpen", "8-8 variant State.StatePaid", "9-9 type Done",
        "10-10 variable CartKey", "12-15 interface Priced", "14-14 method Priced.total", "17-28 class Cart / 17-18",
        "21-21 field Cart.count", "23-23 field Cart.items", "24-24 field Cart.changed",
        "25-26 method Cart.add:count: / 25-25", "27-27 method Cart.shared", "30-32 impl NSString",
        "31-31 method NSString.move::",
    ]);
    let body = r#"@implementation Cart
static int made;
static int twice(int n) { return 2 * n; }
#if TARGET_OS_IPHONE
- (void)didMove
#else
- (void)viewDidMove
#endif
{
    @weakify(self)
    int local = 0;
}
RCT_EXPORT_METHOD(pay:(int)sum id:(nonnull id)card)
{
}
@end
"#;
    #[rustfmt::skip]
    check_symbols("Cart.m", body, &[
        "1-16 class Cart", "2-2 variable Cart.made", "3-3 function Cart.twice", "5-12 method Cart.didMove",
        "13-15 method Cart.pay:id:",
    ]);
}

#[test]
fn views_have_imports_module_docs_and_signatures() {
    let text = Text::new(HEADER);
    let facts = facts(Some(&Language::named("objc").unwrap().syntax), &text);
    let imports = Vec::from_iter(facts.import_spans.iter().map(|&span| text.slice(span)));
    assert_eq!(imports, ["#import <Foundation/Foundation.h>\n#import \"Item.h\""]);
    assert_eq!(facts.module_docs.map(|span| text.slice(span)), Some("// The cart of a shop."));
    let named = |name| facts.symbols.iter().find(|it| it.name == name).unwrap();
    assert_eq!(text.slice(named("Cart").signature), "@interface Cart : NSObject <Priced>");
    assert!(named("CartKey").is_declaration);
}

#[test]
fn a_file_is_objective_c_by_what_it_holds() {
    for (path, text, expected) in [
        ("a.h", HEADER, Some("objc")),
        ("a.h", "#include <vector>\n@class Cart;\n", Some("objc")),
        ("a.h", "/**\n @class Cart\n @code\n @endcode\n*/\nint total(void);\n", Some("c")),
        ("a.h", "void later(void (^work)(void));\n", Some("objc")),
        ("a.m", "int main(void) {\n}\n", Some("objc")),
        ("a.m", "function y = twice(x)\n% Doubles.\ny = 2 * x;\nend\n", None),
        ("a.m", "## import the data\nx = load('a');\nif (x) disp(x); end\n", None),
        ("a.m", "(* A package. *)\nBeginPackage[\"Shop`\"]\n", None),
    ] {
        let language = Language::detect(&RelPath::parse(path).unwrap(), &Text::new(text));
        assert_eq!(language.map(|it| it.name), expected, "{text}");
    }
}

const SHOP: &str = r#"
@protocol Priced
- (int)total;
@end
@interface Item : NSObject <Priced>
@property (getter=isSold) BOOL sold;
+ (int)total;
- (instancetype)initWithName:(NSString *)name;
@end
@interface Cart : UIView {
    Item *last;
}
@property NSArray<Item *> *items;
- (int)total;
- (Item *)itemAt:(int)row;
- (Item *)itemAt:(int)row column:(int)column;
@end
@interface Gift : Cart
@end
"#;

const BODIES: &str = r#"#import "Shop.h"
@implementation Item
- (int)total { return _sold; } // <sold> <implements>
+ (int)total { return 0; }
- (void)setSold:(BOOL)sold { }
@end
@implementation Cart
- (int)total { return [last total]; } // <item>
@end
@implementation Gift
- (int)total { // <overrides>
    return [super total]; // <cart>
}
- (void)wrap { [last total]; } // <item>
@end
"#;

#[test]
fn messages_follow_types_properties_and_categories() {
    let pay = r#"#import "Shop.h"
@interface NSString (Shop)
- (Item *)asItem;
@end
@interface UIView (Shop)
- (void)shake;
@end
void pay(Cart *cart, id<Priced> priced, id any, NSMutableString *name, UIButton *button) {
    [cart total]; // <cart>
    int sum = cart.total; // <cart>
    [[cart itemAt:1] total]; // <item> <row>
    [[cart itemAt:1 column:2] total]; // <item>
    [cart.items[0] total]; // <item>
    [[[cart items] firstObject] total]; // <item>
    for (id each in cart.items) [each total]; // <item>
    [[[Item alloc] initWithName:name] total]; // <item>
    [Item total]; // <static>
    [[name asItem] total]; // <item>
    [priced total]; // <priced>
    [any total]; // <item?> <cart?> <static?> <priced?>
    [name total];
    __weak typeof(cart) weak = cart;
    run(^(Item *item) {
        [weak total]; // <cart>
        item.sold = YES; // <sold> <setter>
        [item setSold:NO]; // <sold> <setter>
        [item isSold]; // <sold>
    });
    [button addTarget:cart action:@selector(itemAt:) forControlEvents:0]; // <row>
    SEL unknown = @selector(itemAt:); // <row?>
    NSSelectorFromString(@"itemAt:"); // <row">
    [cart shake]; // <shake>
    [button shake]; // <shake?>
}
"#;
    let fixture = Fixture::new(&[("Shop.h", SHOP), ("Shop.m", BODIES), ("Pay.m", pay)]);
    fixture.check("Shop.m:3", "item");
    fixture.check("Shop.m:4 + Shop.h:7", "static");
    fixture.check("Shop.m:8 + Shop.h:14", "cart");
    fixture.check("Priced.total", "priced");
    fixture.check("Shop.h:15", "row");
    fixture.check("Item.sold", "sold");
    fixture.check("Shop.m:5", "setter");
    fixture.check("UIView.shake", "shake");
    fixture.check_implementations("Priced.total", "implements");
    fixture.check_implementations("Shop.m:8 + Shop.h:14", "overrides");
}

#[test]
fn functions_are_shared_with_c_and_static_ones_stay_in_their_file() {
    let fixture = Fixture::new(&[
        ("tax.c", "int tax(int sum) { return sum; }\nint net(void) { return round_up(1); }"),
        (
            "A.m",
            "@implementation A\nstatic int round_up(int n) { return n; }\n- (int)tax { return round_up(tax(1)); } // <tax>\n@end",
        ),
    ]);
    fixture.check("tax.c:tax", "tax");
    assert!(fixture.uses("round_up").0.iter().filter(|it| it.ends_with("scoped")).eq(["A.m:3 scoped"]));
}

#[test]
fn each_target_has_its_own_class_of_a_name() {
    let header = "@interface App : NSObject\n- (void)run;\n@end\n";
    let user = |tag: &str| format!("#import \"App.h\"\nvoid start(App *app) {{ [app run]; }} // {tag}\n");
    let fixture = Fixture::new(&[
        ("mac/App.h", header.to_owned()),
        ("mac/main.m", user("<mac>")),
        ("ios/App.h", header.to_owned()),
        ("ios/main.m", user("")),
        ("shared/any.m", "void stop(App *app) { [app run]; } // <mac?>\n".to_owned()),
    ]);
    fixture.check("mac/App.h:run", "mac");
}

#[test]
fn the_work_grows_as_the_code_does() {
    check_linear("Cart.total", "cart", |size| {
        let methods = repeated(size, |at| format!("- (int)m{at} {{ return [self total]; }} // <cart>"));
        vec![("Shop.h".into(), SHOP.into()), ("Gift.m".into(), format!("@implementation Gift\n{methods}@end\n"))]
    });
}

#[test]
fn swift_spells_a_selector_with_a_label() {
    let language = Language::named("objc").unwrap();
    let text =
        Text::new("@interface Shop\n- (id)initWithURLString:(id)a;\n- (id)cartForID:(int)a;\n- (id)carts;\n@end\n");
    let facts = facts(Some(&language.syntax), &text);
    let spelled = [1, 2, 3].map(|method| language.semantics.special.bridged_spellings(&facts, method).join(" "));
    assert_eq!(spelled, ["Shop(urlString", "cart(forID cart(for", ""]);
}
