//! The distribution that a project provides, and those that its manifests and requirements files ask for.

use std::sync::LazyLock;

use regex::Regex;
use toml::Value;

use super::projects::distribution_name;
use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging};
use crate::resolve::paths::last_part;

/// Each holds requirements, in lists or in tables of lists.
const LISTS: &[&str] =
    &["project.dependencies", "project.optional-dependencies", "dependency-groups", "tool.uv.dev-dependencies"];
/// Each maps names to versions. The last two are a Pipfile's.
const TABLES: &[&str] = &["tool.poetry.dependencies", "tool.poetry.dev-dependencies", "packages", "dev-packages"];

pub static PACKAGING: Packaging = Packaging {
    registry: "pypi",
    is_manifest: |path| {
        ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile"].contains(&path.file_name())
            || matches!(path.extension(), Some("txt" | "in"))
                && (path.stem().contains("requirements") || last_part(path.folder()) == "requirements")
    },
    read,
    normalize: |name| name.to_lowercase().replace(['_', '.'], "-"),
};

fn read(path: &RelPath, text: &str) -> Option<Declarations> {
    let requires = match path.file_name() {
        "pyproject.toml" | "Pipfile" => in_toml(&Value::Table(text.parse().ok()?)),
        "setup.py" => in_script(text),
        "setup.cfg" => in_settings(text),
        _ => text.lines().filter_map(requirement).collect(),
    };
    Some(Declarations { name: distribution_name(path, text), requires })
}

/// Reads `cart[fast]>=2; os_name == "posix"`, `cart @ URL` and `-e URL#egg=cart`.
fn requirement(line: &str) -> Option<(String, String)> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?([<>=!~][^;#\\)]*)|[@;#\\]|$)").expect("valid")
    });
    let named = line.split_once("#egg=").map_or(line, |(_, egg)| egg.split('&').next().unwrap_or(egg));
    let found = FORM.captures(named)?;
    let version = found.get(2).map_or("", |it| it.as_str().split(" --").next().unwrap_or_default());
    Some((found[1].to_owned(), version.trim().to_owned()))
}

fn in_toml(manifest: &Value) -> Vec<(String, String)> {
    let setting = |path: &str| path.split('.').try_fold(manifest, |table, key| table.get(key));
    let lists = LISTS.iter().filter_map(|path| setting(path));
    let lists = lists.flat_map(|it| it.as_table().map_or(vec![it], |groups| groups.values().collect()));
    let listed = lists.filter_map(Value::as_array).flatten().filter_map(|item| requirement(item.as_str()?));
    let groups = setting("tool.poetry.group").and_then(Value::as_table).into_iter().flat_map(|all| all.values());
    let tables = TABLES.iter().filter_map(|path| setting(path)).chain(groups.filter_map(|it| it.get("dependencies")));
    let mapped = tables.filter_map(Value::as_table).flatten().map(|(name, entry)| {
        (name.clone(), entry.get("version").unwrap_or(entry).as_str().unwrap_or_default().to_owned())
    });
    listed.chain(mapped).collect()
}

/// The strings of the lists and tables whose names speak of requirements.
fn in_script(text: &str) -> Vec<(String, String)> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let string = r#""[^"\n]*"|'[^'\n]*'"#;
        [
            format!(r#"(?i)(?:require|extras|depend|deps)\w*\s*=\s*(?:\{{[^}}]*|[\[(](?:{string}|[^\])])*)"#),
            format!(r"({string})(\s*:)?"),
        ]
        .map(|pattern| Regex::new(&pattern).expect("a valid pattern"))
    });
    let [list, string] = &*PATTERNS;
    let strings = list.find_iter(text).flat_map(|list| string.captures_iter(list.as_str()));
    strings.filter(|it| it.get(2).is_none()).filter_map(|it| requirement(&it[1][1..it[1].len() - 1])).collect()
}

fn in_settings(text: &str) -> Vec<(String, String)> {
    let (mut all, mut is_extras, mut is_list) = (Vec::new(), false, false);
    for line in text.lines() {
        if line.starts_with('[') {
            (is_extras, is_list) = (line.trim() == "[options.extras_require]", false);
        } else if let Some((key, value)) = line.split_once('=').filter(|_| !line.starts_with(char::is_whitespace)) {
            is_list = is_extras || ["install_requires", "tests_require"].contains(&key.trim());
            all.extend(requirement(value).filter(|_| is_list));
        } else if is_list {
            all.extend(requirement(line));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn every_way_to_ask_for_a_distribution_is_read() {
        let modern = "[project]\nname = 'My_Shop'\ndependencies = ['Cart.Core[fast] >=2,<3; os_name == \"a\"']\n\
                      [project.optional-dependencies]\na = ['tax @ git+https://a.io/tax']\n\
                      [tool.poetry.group.dev.dependencies]\nmock = { version = '^4' }";
        check("pyproject.toml", modern, "pypi:my-shop < cart-core >=2,<3, tax, mock ^4");
        let listed = "# Ours.\n-r base.txt\ncart==2 \\\n  --hash=sha256:0\n-e git+https://a.io/t#egg=tax\n./local\nmock # Tests.";
        check("requirements/dev.txt", listed, " < cart ==2, tax, mock");
        let script =
            "setup(name='shop', install_requires=['cart[a]>=2', 'tax'], extras_require={'dev': ['mock']}, a=['b'])";
        check("setup.py", script, "pypi:shop < cart >=2, tax, mock");
        let settings = "[metadata]\nname = shop\n[options]\ninstall_requires =\n  cart>=2\n  tax\npackages =\n  shop\n";
        check("setup.cfg", settings, "pypi:shop < cart >=2, tax");
    }
}
