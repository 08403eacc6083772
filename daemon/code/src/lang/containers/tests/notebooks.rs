//! Jupyter notebooks.

use serde_json::json;

use super::{check_outline, check_surroundings, facts_of};
use crate::lang::tests::Fixture;
use crate::model::Parse;

const CLEAN: (&str, &str) = ("clean.py", "def tidy(rows): pass\n");

pub const SALES: &str = r##"{"cells": [
 {"cell_type": "markdown", "source": ["tidy(rows)"]},
 {"source": [
   "%matplotlib inline\n",
   "files = !ls tidy\n",
   "from clean import tidy\n",
   "def total(rows, unit=\"\u20ac\"):\n",
   "\treturn tidy(rows) # <tidy>"
  ], "cell_type": "code",
  "outputs": [{"source": "tidy(1)", "text": ["def shown(): tidy(2)\n"]}]},
 {"cell_type": "code", "source": ["%%bash\n", "tidy (\n"]},
 {"cell_type": "code", "source": "%%time\nif files:\n  !echo \\\n tidy\ntidy?\nx = (1\n% 2)\ntotal(x) # <total>"},
 {"cell_type": "code", "source": ["%timeit -n 3 tidy([]) # <tidy>"]},
 {"cell_type": "code", "source": []}
], "metadata": {"kernelspec": {"language": "python"}}}
"##;

fn notebook(cells: &[&str], language: &str) -> String {
    let cell = |source| json!({"cell_type": "code", "source": source, "outputs": [{"text": "printed"}]});
    json!({"cells": Vec::from_iter(cells.iter().map(cell)), "metadata": {"language_info": {"name": language}}})
        .to_string()
}

#[test]
fn cells_are_one_program_without_their_magics() {
    let fixture = Fixture::new(&[CLEAN, ("sales.ipynb", SALES)]);
    fixture.check("tidy", "tidy");
    fixture.check("total", "total");
    check_outline("sales.ipynb", SALES, &["variable files 5-5", "function total 7-8", "variable x 12-12"]);
}

#[test]
fn a_place_has_its_cell_and_its_line_there() {
    let (facts, text) = facts_of("sales.ipynb", SALES);
    let place = |code: &str| {
        let at = SALES.find(code).unwrap() as u32;
        (facts.cell_at(at), facts.line_in_cell(&text, at))
    };
    assert_eq!(place("unit"), (Some(2), Some(("def total(rows, unit=\"€\"):".into(), 16))));
    assert_eq!(place("total(x)"), (Some(4), Some(("total(x) # <total>".into(), 0))));
    assert_eq!(place("shown"), (None, None));
}

#[test]
fn only_cells_are_searched() {
    let compact = notebook(&["a = 1", "b = 2"], "python");
    for (source, found, missing) in [(SALES, "tidy(rows)", "shown"), (&compact, "b = 2", "printed")] {
        let (facts, text) = facts_of("a.ipynb", source);
        let searched = String::from_iter(facts.chunks.iter().map(|chunk| text.slice(chunk.span)));
        assert!(
            searched.contains(found) && !searched.contains(missing) && !searched.contains("cell_type"),
            "{searched}"
        );
    }
}

#[test]
fn a_broken_cell_spoils_no_other() {
    let (facts, _) = facts_of("a.ipynb", &notebook(&["f(", "def g(): pass"], "python"));
    assert_eq!((facts.parse, facts.symbols[0].name.as_str()), (Parse::Partial { first_error_line: 1 }, "g"));
}

#[test]
fn a_merge_conflict_is_an_error() {
    let (facts, _) = facts_of("a.ipynb", &SALES.replace("   \"files", "<<<<<<< HEAD\n   \"files"));
    assert_eq!(facts.parse, Parse::Partial { first_error_line: 5 });
}

#[test]
fn what_is_no_python_is_markup() {
    check_surroundings(
        "a.ipynb",
        &notebook(&["!here\nhere"], "python").replace("printed", "here"),
        "Markup Code Comment",
    );
    let other = notebook(&["here <- function() 1"], "R");
    check_surroundings("a.ipynb", &other, "Markup");
    assert_eq!(facts_of("a.ipynb", &other).0.parse, Parse::PlainText);
}
