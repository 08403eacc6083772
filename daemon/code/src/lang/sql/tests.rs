use crate::lang::Language;
use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::{Parse, Text};
use crate::syntax::facts;

const SCHEMA: &str = r#"-- Who buys. Grüße.
CREATE TABLE IF NOT EXISTS public.Users (
  id int PRIMARY KEY,
  key varchar(9) DEFAULT 'a;b',
  CONSTRAINT short CHECK (id < 9) -- <id>
);
CREATE TABLE "orders" (id int, buyer int REFERENCES users (id)); -- <users> <id>
CREATE UNIQUE INDEX by_buyer ON orders (buyer); -- <buyer>
CREATE OR REPLACE FUNCTION total(who int) RETURNS int AS $body$
BEGIN
  CREATE TEMP TABLE scratch (n int);
  RETURN (SELECT count(*) FROM orders WHERE buyer = who); -- <buyer>
END $body$ LANGUAGE plpgsql;
DO $$ BEGIN
  CREATE TYPE size AS ENUM ('s');
END $$;
ALTER TABLE users ADD COLUMN IF NOT EXISTS email text, ADD CONSTRAINT one UNIQUE (key); -- <users>
CREATE TABLE audit.users (id int);
"#;

#[test]
fn what_a_script_creates_is_listed() {
    check_symbols(
        "schema.sql",
        SCHEMA,
        &[
            "1-6 struct public.Users / 1-1",
            "3-3 field public.Users.id",
            "4-4 field public.Users.key",
            "7-7 struct orders",
            "7-7 field orders.id",
            "7-7 field orders.buyer",
            "8-8 variable by_buyer",
            "9-13 function total",
            "15-15 type size",
            "17-17 field users.email",
            "18-18 struct audit.users",
            "18-18 field audit.users.id",
        ],
    );
}

#[test]
fn each_dialect_ends_a_routine_its_own_way() {
    let mysql = "CREATE TABLE `a` (`b` text COMMENT 'it\\'s', KEY c (b));\nDELIMITER $$\n\
                 CREATE DEFINER=`me`@`%` PROCEDURE p()\nBEGIN\n  SELECT 1;\nEND$$\nDELIMITER ;\n\
                 /*!50001 CREATE VIEW v AS SELECT 1 */;\n";
    check_symbols("a.sql", mysql, &["1-1 struct a", "1-1 field a.b", "3-6 function p", "8-8 struct v"]);
    let sql_server = "CREATE PROC [dbo].[Pay Up] @n int AS\nSELECT 1;\nSELECT 2;\nGO\nCREATE VIEW v AS SELECT 1\n";
    check_symbols("a.sql", sql_server, &["1-3 function dbo.Pay Up", "5-5 struct v"]);
    let sqlite = "CREATE TRIGGER t AFTER INSERT ON a BEGIN\n SELECT CASE 1 WHEN 1 THEN 2 END;\nEND;\nSELECT 1;\n";
    check_symbols("a.sql", sqlite, &["1-3 function t"]);
    let dump = "\\connect shop\nCOPY a (b) FROM stdin;\nit's\n\\.\nCREATE TABLE {{ .Schema }}.c ();\n";
    check_symbols("a.sql", dump, &["5-5 struct c"]);
}

#[test]
fn a_name_means_a_table_or_a_column_in_any_case() {
    let queries = "SELECT u.ID, -- <id>
  o.id,
  buyer, -- <buyer>
  id, -- <id?>
  total(1) -- <total>
FROM USERS u, -- <users>
  orders AS o WHERE u.email = 'users'; -- <email>
SELECT id FROM audit.users;
WITH users AS (SELECT 1) SELECT * FROM users;
SELECT extract(year FROM buyer), total FROM orders; -- <buyer>
INSERT INTO orders (buyer) -- <buyer>
  SELECT 1;
SELECT buyer FROM elsewhere; -- <buyer?>
";
    let fixture = Fixture::new(&[("db/schema.sql", SCHEMA), ("db/queries.sql", queries)]);
    for (symbol, tag) in
        [("Users", "users"), ("Users.id", "id"), ("buyer", "buyer"), ("total", "total"), ("email", "email")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn a_table_that_several_scripts_create_is_a_lead() {
    let table = "CREATE TABLE carts (id int);";
    let query = "SELECT id FROM carts; -- <carts?>";
    let fixture = Fixture::new(&[("db/one.sql", table), ("db/two.sql", table), ("report.sql", query)]);
    fixture.check("db/one.sql:carts", "carts");
    fixture.check("db/one.sql:carts.id", "carts");
}

#[test]
fn an_open_quote_is_reported() {
    let facts = facts(Some(&Language::named("sql").unwrap().syntax), &Text::new("CREATE TABLE a (b int);\nSELECT 'c"));
    assert_eq!((facts.symbols.len(), facts.parse), (2, Parse::Partial { first_error_line: 2 }));
}

#[test]
fn many_tables_with_one_column_cost_no_more_each() {
    check_linear("t0.id", "id", |size| {
        let tables = repeated(size, |n| format!("CREATE TABLE t{n} (id int);"));
        let queries = repeated(size, |n| format!("SELECT id FROM t{n}; {}", if n == 0 { "-- <id>" } else { "" }));
        vec![("tables.sql".into(), tables), ("queries.sql".into(), queries)]
    });
}

#[test]
fn a_name_after_a_call_is_an_alias() {
    let source = "CREATE TABLE carts (id int, total int);
SELECT sum(id) total FROM carts;
SELECT rank() OVER (ORDER BY id) total, id FROM carts;
SELECT DISTINCT ON (id) total FROM carts; -- <total>
SELECT TOP (5) total FROM carts; -- <total>
SELECT max(id), total FROM carts; -- <total>
";
    Fixture::new(&[("a.sql", source)]).check("carts.total", "total");
}

#[test]
fn a_quote_that_is_escaped_within_a_word_ends_no_string() {
    for value in [r"'don\'t'", r"E'don\'t'", r"'C:\'"] {
        check_symbols("a.sql", &format!("INSERT INTO a VALUES ({value});\nCREATE TABLE b ();\n"), &["2-2 struct b"]);
    }
}
