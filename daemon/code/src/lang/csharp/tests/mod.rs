mod cost;
mod extensions;
mod library;
mod members;
mod names;
mod outline;
mod overloads;

use crate::lang::tests::Fixture;

/// Two types with a method of one name, so that only the type of a receiver tells which is called.
const SHOP: &str = r#"
public class Cart { public int Total() => 0; }
public class Order { public int Total() => 1; }
"#;

fn one(text: &str) -> Fixture {
    Fixture::new(&[("a.cs", text)])
}

/// Checks the calls of `Cart.Total` and `Order.Total` in a text.
#[track_caller]
fn check_totals(text: &str) {
    let fixture = Fixture::new(&[("shop.cs", SHOP), ("a.cs", text)]);
    fixture.check("shop.cs:2:Total", "cart");
    fixture.check("shop.cs:3:Total", "order");
}

/// Checks each definition whose line ends in `// = tag` against the lines that carry that tag.
#[track_caller]
fn check_definitions(files: &[(&str, &str)]) {
    let (fixture, mut count) = (Fixture::new(files), 0);
    for (path, text) in files {
        for (line, number) in text.lines().zip(1..) {
            if let Some((_, tag)) = line.rsplit_once("// = ") {
                fixture.check(&format!("{path}:{number}"), tag);
                count += 1;
            }
        }
    }
    assert!(count > 0, "no definition is tagged");
}
