use crate::lang::tests::{Fixture, check_symbols};

const CART: &str = r#"library(R6)
#' Adds the tax.
add.tax <- function(price, rate = 0.2) {
  gross <- price * (1 + rate)
  tryCatch(gross, error = function(e) 0)
}
`%or%` = \(a, b) a
LIMIT <- 10
Cart <- R6::R6Class("Cart", public = list(
  initialize = function() self$total(), # <total>
  total = function() add.tax(1) %or% 0 # <tax> <or>
))
setGeneric("area", function(shape) 0)
setMethod("area", "Circle", function(shape) 1)
"price<-" <- function(item, value) item
"#;

#[test]
fn assignments_and_class_makers_define_symbols() {
    check_symbols(
        "cart.R",
        CART,
        &[
            "2-6 function add.tax / 2-2",
            "7-7 function %or%",
            "8-8 constant LIMIT",
            "9-12 class Cart",
            "10-10 constructor Cart.initialize",
            "11-11 method Cart.total",
            "13-13 function area",
            "14-14 method area",
            "15-15 function price<-",
        ],
    );
}

#[test]
fn a_package_shares_its_names() {
    let pay = r#"pay <- function(items, other) {
  sapply(items, add.tax) # <tax>
  cart <- Cart$new() # <new>
  cart$total() # <total>
  other$total() # <total?>
  items$add.tax
  stats::add.tax(1)
  do.call("add.tax", items) # <tax">
  price(items) <- area(1) # <price> <area>
}
shadowed <- function(add.tax) add.tax(1)
"#;
    let fixture = Fixture::new(&[
        ("DESCRIPTION", "Package: shop\n"),
        ("R/cart.R", CART),
        ("R/pay.R", pay),
        ("tests/testthat/test-tax.R", "test_that('tax', { add.tax(1) }) # <tax>\n"),
        ("scripts/attached.R", "library(shop)\nadd.tax(1) # <tax>\n"),
        ("scripts/sourced.R", "source('R/cart.R')\n1 %>% add.tax # <tax>\n"),
        ("scripts/alone.R", "add.tax(1) # <tax?>\nshop::add.tax(1) # <tax>\n"),
        ("scripts/own.R", "add.tax <- function() 0\nadd.tax()\n"),
    ]);
    for (symbol, tag) in [("3", "tax"), ("7", "or"), ("10", "new"), ("11", "total"), ("13", "area"), ("15", "price")] {
        fixture.check(&format!("R/cart.R:{symbol}"), tag);
    }
}
