use crate::lang::tests::{Fixture, check_symbols};

const VAULT: &str = r#"pragma solidity ^0.8.0;
interface IVault { function total() external returns (uint); }
library Sums { function add(uint a, uint b) internal returns (uint) { return a + b; } }
/// Holds funds.
contract Vault is IVault {
    struct Share { uint length; }
    enum State { Open }
    event Paid(uint amount);
    mapping(address => Share[]) shares;
    constructor(uint start) {}
    modifier owned() { _; }
    function total() public virtual returns (uint) {} // <override>
    function pay(uint amount) public {}
    function pay(uint amount, address to) public {}
    receive() external payable {}
}
"#;

#[test]
fn contracts_are_listed_with_their_members() {
    check_symbols(
        "Vault.sol",
        VAULT,
        &[
            "2-2 interface IVault",
            "2-2 method IVault.total",
            "3-3 class Sums",
            "3-3 method Sums.add",
            "4-16 class Vault / 4-4",
            "6-6 struct Vault.Share",
            "6-6 field Vault.Share.length",
            "7-7 enum Vault.State",
            "7-7 variant Vault.State.Open",
            "8-8 method Vault.Paid",
            "9-9 field Vault.shares",
            "10-10 constructor Vault.constructor",
            "11-11 method Vault.owned",
            "12-12 method Vault.total",
            "13-13 method Vault.pay",
            "14-14 method Vault.pay",
            "15-15 method Vault.receive",
        ],
    );
}

#[test]
fn members_are_found_through_imports_bases_and_declared_types() {
    let shop = r#"import {Vault as Base, IVault, Sums} from "./Vault.sol";
contract Shop is Base {
    using Sums for uint;
    constructor() Base(1) {} // <new>
    function sell(address at, uint count) public owned { // <owned>
        pay(1); // <pay>
        pay(1, at);
        emit Paid(1 + IVault(at).total()); // <paid> <total>
        Base(at).pay{value: 1}({amount: 2}); // <pay>
        new Base(2); // <new>
        shares[at][0].length; // <length>
        Share({length: 1}); // <length>
        count.add(1); // <add?>
        Sums.add(1, 2); // <add>
        uint pay = 1;
        pay + 1;
    }
}"#;
    let fixture = Fixture::new(&[("src/Vault.sol", VAULT), ("src/Shop.sol", shop)]);
    fixture.check("src/Vault.sol:13", "pay");
    fixture.check("IVault.total", "total");
    fixture.check("Vault.constructor", "new");
    for name in ["owned", "Paid", "length", "add"] {
        fixture.check(name, &name.to_lowercase());
    }
    fixture.check_implementations("IVault.total", "override");
}
