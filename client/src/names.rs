//! Shortens the qualified name in a row of an answer, by leaving out the namespace that the row's path already tells.

/// `App\Form.PostType.build` in `src/Form/PostType.php` is `PostType.build`. What is left still names the symbol.
pub fn short_name<'a>(qualified: &'a str, path: &str) -> &'a str {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = file.split('.').next().unwrap_or(file);
    let segments: Vec<&str> = qualified.split('.').collect();
    // A heading or a key has dots too, but they do not part capitalised words.
    let is_namespace = |count: &usize| {
        let dropped = &segments[..*count];
        let is_name = |segment: &&str| segment.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '\\'));
        let is_long = dropped.len() > 1 && dropped[0].starts_with(char::is_uppercase);
        dropped.iter().all(is_name) && (is_long || dropped.iter().any(|segment| segment.contains('\\')))
    };
    let before_type = segments.iter().position(|segment| *segment == stem);
    let after_folder = || {
        let outer = &segments[..segments.len().saturating_sub(2)];
        outer.iter().rposition(|segment| folder.split(['/', '.']).any(|name| name == *segment)).map(|at| at + 1)
    };
    let after_marked = || (segments.len() > 1 && segments[0].contains('\\')).then_some(1);
    let dropped = before_type.filter(is_namespace).or_else(after_marked).or_else(after_folder).filter(is_namespace);
    &qualified[segments[..dropped.unwrap_or(0)].iter().map(|segment| segment.len() + 1).sum()..]
}

/// The same where no path is at hand. Only a name that surely has a namespace is cut, to its last two parts.
fn type_and_member(qualified: &str) -> &str {
    // The name of a file ends in lower case.
    let is_name = qualified.contains('\\') || qualified.split('.').all(|part| part.starts_with(char::is_uppercase));
    let is_long = is_name && qualified.split(['.', '\\']).count() > 3;
    match qualified.rmatch_indices('.').nth(1) {
        Some((dot, _)) if is_long && !qualified.contains([' ', '/']) => &qualified[dot + 1..],
        _ => short_name(qualified, ""),
    }
}

/// A sentence with each name in it cut by [`type_and_member`].
pub fn with_short_names(sentence: &str) -> String {
    Vec::from_iter(sentence.split(' ').map(type_and_member)).join(" ")
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(qualified: &str, path: &str, expected: &str) {
        assert_eq!(super::short_name(qualified, path), expected);
    }

    #[test]
    fn a_namespace_is_left_out() {
        check(r"App\Form.PostType.build", "src/Form/PostType.php", "PostType.build");
        check(r"App\Support.money", "src/helpers.php", "money");
        check("Shop.Core.Entities.Basket.Basket", "src/Core/Entities/Basket.cs", "Basket.Basket");
        check("Shop.Web.Orders.Handler.Run", "src/Shop.Web/Orders/Commands.cs", "Handler.Run");
        let reason = super::with_short_names(r"calls Shop.Web.Orders.Handler.Run > App\Entity.Post.title in A.B.C.cs");
        assert_eq!(reason, "calls Handler.Run > Post.title in A.B.C.cs");
    }

    #[test]
    fn what_tells_symbols_apart_stays() {
        for (qualified, path) in [
            ("Cart.total", "shop/total.py"),
            ("Outer.Inner.run", "src/Inner.java"),
            ("services.web.ports.first", "web/compose.yaml"),
            ("Step 1. Read.Setup.More", "docs/Setup.md"),
            (r"App\Form", "src/Form/PostType.php"),
            ("", "a.py"),
        ] {
            check(qualified, path, qualified);
        }
    }
}
