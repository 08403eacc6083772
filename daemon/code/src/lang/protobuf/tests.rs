use crate::lang::tests::{Fixture, check_symbols};

const MONEY: &str = r#"syntax = "proto3";
package shop.v1;
import "google/protobuf/descriptor.proto";

// An amount in cents.
message Money {
  int64 cents = 1 [deprecated = true];
  enum Unit { UNIT_EURO = 0; }
  oneof source {
    Unit unit = 2; // <unit>
  }
  map<string, Money> parts = 3; // <money>
}
extend google.protobuf.FieldOptions { Money limit = 5000; } // <money>
service Bank {
  rpc Pay(Money) returns (stream Money); // <money>
}
"#;

#[test]
fn messages_and_services_are_listed_under_their_package() {
    check_symbols(
        "money.proto",
        MONEY,
        &[
            "2-17 module shop.v1",
            "5-13 struct shop.v1.Money / 5-5",
            "7-7 field shop.v1.Money.cents",
            "8-8 enum shop.v1.Money.Unit",
            "8-8 variant shop.v1.Money.Unit.UNIT_EURO",
            "9-11 enum shop.v1.Money.source",
            "10-10 field shop.v1.Money.source.unit",
            "12-12 field shop.v1.Money.parts",
            "14-14 impl shop.v1.google.protobuf.FieldOptions",
            "14-14 field shop.v1.google.protobuf.FieldOptions.limit",
            "15-17 interface shop.v1.Bank",
            "16-16 method shop.v1.Bank.Pay",
        ],
    );
}

#[test]
fn a_type_is_found_by_its_package() {
    let cart = r#"package shop.cart;
import "shop/money.proto";
message Cart {
  v1.Money total = 1; // <money>
  .shop.v1.Money.Unit unit = 2; // <money> <unit>
  google.type.Money other = 3;
  int32 count = 4 [(shop.v1.limit) = { cents: 9 }]; // <limit> <cents>
  message Money {}
  Money own = 5;
}"#;
    let fixture = Fixture::new(&[("proto/shop/money.proto", MONEY), ("proto/shop/cart.proto", cart)]);
    fixture.check("v1.Money", "money");
    fixture.check("Money.Unit", "unit");
    fixture.check("limit", "limit");
    fixture.check("cents", "cents");
}

#[test]
fn a_package_is_no_field() {
    let cart = "package shop.cart;\nmessage Cart {\n  bank.v1.Money bank = 1;\n}\n";
    let fixture = Fixture::new(&[("bank.proto", "package shop.bank.v1;\nmessage Money {}\n"), ("cart.proto", cart)]);
    assert_eq!(fixture.kinds("Cart.bank"), []);
}
