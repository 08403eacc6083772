use crate::lang::tests::{Fixture, check_symbols};

const CART: &str = r#"param([int]$Limit = 10)
$script:Rate = 0.2
$env:SHOP = "$Limit#open#"
<# Adds the tax. #>
function global:Add-Tax {
    param($Price)
    $gross = $Price * $rate # <rate>
    $Price.ForEach({ $_ })
}
class Cart : Basket {
    [int]$Count = 0
    Cart([int]$count) : base($count) { }
    [int] Total() { return Add-Tax $this.Count } # <tax> <count>
}
enum Size { Small; Large }
"#;

#[test]
fn a_name_has_no_sigil_or_scope() {
    check_symbols(
        "cart.ps1",
        CART,
        &[
            "1-1 variable Limit",
            "2-2 variable Rate",
            "4-9 function Add-Tax / 4-4",
            "10-14 class Cart",
            "11-11 field Cart.Count",
            "12-12 constructor Cart.Cart",
            "13-13 method Cart.Total",
            "15-15 enum Size",
            "15-15 variant Size.Small",
            "15-15 variant Size.Large",
        ],
    );
}

#[test]
fn a_script_sees_what_it_dot_sources_in_any_case() {
    let pay = r#". "$PSScriptRoot\..\lib\cart.ps1"
add-tax 1 | Out-Null # <tax>
"Due: $(Add-Tax 2)" # <tax>
$cart = [Cart]::new(1) # <new>
$cart.total() # <total>
function Get-Due($other, $Rate) {
    $other.Total() + $Rate # <total?>
    $script:Rate = 0 # <rate>
    Rate
}
"#;
    let fixture = Fixture::new(&[
        ("lib/cart.ps1", CART),
        ("bin/pay.ps1", pay),
        ("bin/bare.ps1", ". $PSScriptRoot/../lib/cart.ps1\nAdd-Tax 1 # <tax>\n"),
        ("bin/alone.ps1", "& ../lib/cart.ps1\nADD-TAX 1 # <tax?>\nGet-Command Add-Tax # <tax\">\n"),
        ("bin/own.ps1", "function Add-Tax { 0 }\nAdd-Tax\n"),
    ]);
    for (line, tag) in [(2, "rate"), (5, "tax"), (11, "count"), (12, "new"), (13, "total")] {
        fixture.check(&format!("lib/cart.ps1:{line}"), tag);
    }
}

#[test]
fn an_operator_before_a_name_calls_it() {
    let source = "function Add-Tax { 0 }\n& Add-Tax 1 # <tax>\n. Add-Tax # <tax>\n& ./Add-Tax\n";
    Fixture::new(&[("a.ps1", source)]).check("Add-Tax", "tax");
}
