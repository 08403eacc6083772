//! Gives new text the indentation of the place where it goes. Pure.
//!
//! Text that has it already stays as it is. So do the lines inside a string, whose blanks are part of its value.

use crate::model::Span;

/// Spaces to a level, where a text does not show how many it uses.
const USUAL_WIDTH: usize = 4;

pub(super) fn indentation_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// `new` takes the place of `old`, or goes beside it, in `file`. `strings` are the places of the strings in `new`.
pub(super) fn fitted(new: &str, strings: &[Span], old: &str, file: &str) -> String {
    let mut start = 0;
    let mut lines = Vec::from_iter(new.split_inclusive('\n').map(|line| {
        let around = strings.get(strings.partition_point(|string| string.end < start));
        let is_code = !line.trim().is_empty() && around.is_none_or(|string| start <= string.start);
        start += line.len() as u32;
        (is_code.then(|| indentation_of(line).to_owned()), line)
    }));
    let target = old.lines().find(|line| !line.trim().is_empty()).map_or("", indentation_of);
    let mut code =
        Vec::from_iter(lines.iter_mut().filter_map(|(indentation, line)| Some((indentation.as_mut()?, *line))));
    convert(&mut code, old, file);
    shift(&mut code, target);
    let written = |(indentation, line): (Option<String>, &str)| match indentation {
        Some(indentation) => indentation + line.trim_start_matches([' ', '\t']),
        None => line.to_owned(),
    };
    lines.into_iter().map(written).collect()
}

/// From spaces to tabs or back, where the text has only the one and its place only the other.
fn convert(code: &mut [(&mut String, &str)], old: &str, file: &str) {
    // One space only aligns the star of a comment.
    let uses_tabs = |indentations: &mut dyn Iterator<Item = &str>| {
        let (tabs, spaces) = indentations.fold((0, 0), |(tabs, spaces), it: &str| {
            (tabs + usize::from(it.starts_with('\t')), spaces + usize::from(it.starts_with("  ")))
        });
        (tabs != spaces).then_some((tabs > spaces, tabs.min(spaces) == 0))
    };
    let of_text = |text: &str| uses_tabs(&mut text.lines().filter(|it| !it.trim().is_empty()).map(indentation_of));
    let given = uses_tabs(&mut code.iter().map(|(indentation, _)| indentation.as_str()));
    let wanted = of_text(old).or_else(|| Some((of_text(file)?.0, true)));
    match given.zip(wanted) {
        Some(((false, true), (true, true))) => {
            let width = level_width(code.iter().map(|(indentation, _)| indentation.len()));
            for (indentation, _) in code {
                **indentation = "\t".repeat(indentation.len() / width) + &" ".repeat(indentation.len() % width);
            }
        }
        Some(((true, true), (false, true))) => {
            let code_lines = file.lines().filter(|line| !line.trim().is_empty());
            let level = " ".repeat(level_width(code_lines.map(|line| indentation_of(line).len())));
            code.iter_mut().for_each(|(indentation, _)| **indentation = indentation.replace('\t', &level));
        }
        _ => {}
    }
}

/// The commonest step by which a line is deeper than the one before it.
fn level_width(depths: impl Iterator<Item = usize>) -> usize {
    let (mut counts, mut previous) = ([0usize; 9], 0);
    for depth in depths {
        if let Some(count) = counts.get_mut(depth.saturating_sub(previous)) {
            *count += 1;
        }
        previous = depth;
    }
    (2..counts.len()).rev().filter(|&step| counts[step] > 0).max_by_key(|&step| counts[step]).unwrap_or(USUAL_WIDTH)
}

fn shift(code: &mut [(&mut String, &str)], target: &str) {
    let Some(((first, first_line), rest)) = code.split_first_mut() else { return };
    let base = std::mem::replace(*first, target.to_owned());
    if base == target || base.is_empty() && only_first_was_trimmed(first_line, rest, target) {
        return;
    }
    for (indentation, line) in rest {
        // A directive of the preprocessor stays at the margin.
        let is_directive = ["#if", "#el", "#endif"].iter().any(|start| line.starts_with(start));
        if let Some(deeper) = indentation.strip_prefix(&base).filter(|_| !is_directive) {
            **indentation = [target, deeper].concat();
        }
    }
}

/// Whether the other lines have the place's indentation already, as when a text was copied from its first word on.
fn only_first_was_trimmed(first_line: &str, rest: &[(&mut String, &str)], target: &str) -> bool {
    let Some(shallowest) = rest.iter().map(|(indentation, _)| indentation.len()).min() else { return false };
    // After a colon, lines at the place's depth are the body of a text that was written at the margin.
    let opens_body = first_line.trim_end().ends_with(':') || first_line.contains(": #") || first_line.contains(":  #");
    let closes = |(indentation, line): &(&mut String, &str)| {
        indentation.len() == shallowest && (line.trim_start().starts_with(['}', ')', ']']) || line.trim() == "end")
    };
    let leads_in = first_line.starts_with(['@', '#', '/', '[']);
    shallowest > target.len() || shallowest == target.len() && !opens_body && (leads_in || rest.iter().any(closes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;
    use crate::model::Text;

    #[track_caller]
    fn check(language: &str, old: &str, given: &[&str], expected: &str) {
        for new in given.iter().chain([&expected]) {
            let strings = crate::syntax::string_spans(&Language::named(language).unwrap().syntax, &Text::new(*new));
            assert_eq!(fitted(new, &strings, old, old), expected, "from {new:?}");
        }
    }

    #[test]
    fn text_moves_to_the_depth_of_its_place() {
        let given =
            ["def f():\n    a\n\n    b\n", "def f():\n        a\n\n        b\n", "\tdef f():\n\t\ta\n\n\t\tb\n"];
        check("python", "    def f():\n        pass\n", &given, "    def f():\n        a\n\n        b\n");
        let given =
            ["@x\ndef f():\n    a\n", "@x\n    def f():\n        a\n", "        @x\n        def f():\n            a\n"];
        check("python", "    def f():\n        pass\n", &given, "    @x\n    def f():\n        a\n");
        let given = ["fn f() {\n    a\n}\n", "fn f() {\n        a\n    }\n"];
        check("rust", "    fn f() {}\n", &given, "    fn f() {\n        a\n    }\n");
    }

    #[test]
    fn spaces_become_tabs_where_the_file_has_those() {
        let given = ["/**\n * A.\n */\nvoid f() {\n  if (a) {\n    b();\n  }\n}\n"];
        check(
            "java",
            "\tvoid f() {\n\t}\n",
            &given,
            "\t/**\n\t * A.\n\t */\n\tvoid f() {\n\t\tif (a) {\n\t\t\tb();\n\t\t}\n\t}\n",
        );
    }

    #[test]
    fn a_string_keeps_its_value_and_a_docstring_moves() {
        let given = ["def f():\n    '''A.\n    B.'''\n    return '''x\n  y\n'''\n"];
        let expected = "    def f():\n        '''A.\n        B.'''\n        return '''x\n  y\n'''\n";
        check("python", "    def f():\n        pass\n", &given, expected);
        check(
            "go",
            "func f() {\n\ta()\n}\n",
            &["func f() {\n    a(`\n    x`)\n}\n"],
            "func f() {\n\ta(`\n    x`)\n}\n",
        );
    }
}
