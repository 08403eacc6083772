//! The artifact that a Maven or Gradle project provides, and those that it depends on, as `group:artifact`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use toml::Value;

use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging, child_text};
use crate::resolve::paths::last_part;

pub static PACKAGING: Packaging = Packaging {
    registry: "maven",
    is_manifest: |path| {
        ["pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"].contains(&path.file_name())
    },
    read: |path, text| match path.extension() {
        Some("xml") => pom(text),
        Some("toml") => version_catalog(text),
        _ => Some(build_script(path, text)),
    },
    normalize: str::to_owned,
};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

fn pom(text: &str) -> Option<Declarations> {
    static PROPERTY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{([^}]*)\}"));
    let document = roxmltree::Document::parse(text).ok()?;
    let project = document.root_element();
    let section = |name: &str| project.children().find(|child| child.has_tag_name(name));
    let inherited = |name: &str| child_text(project, name).or_else(|| child_text(section("parent")?, name));
    let property = |found: &Captures| {
        let own = found[1].strip_prefix("project.").and_then(|name| inherited(name.trim_start_matches("parent.")));
        own.or_else(|| child_text(section("properties")?, &found[1])).unwrap_or(&found[0]).to_owned()
    };
    let expand = |text: &str| PROPERTY.replace_all(text, &property).into_owned();
    let requirement = |element| {
        let name = format!("{}:{}", child_text(element, "groupId")?, child_text(element, "artifactId")?);
        Some((expand(&name), expand(child_text(element, "version").unwrap_or_default())))
    };
    let name = inherited("groupId").zip(child_text(project, "artifactId"));
    Some(Declarations {
        name: name.map(|(group, artifact)| expand(&format!("{group}:{artifact}"))),
        requires: project.descendants().filter(|it| it.has_tag_name("dependency")).filter_map(requirement).collect(),
    })
}

/// Only what the script spells out is read.
fn build_script(path: &RelPath, text: &str) -> Declarations {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"(?m)^\s*group(?:Id)?\s*=?\s*["']([\w.-]+)["']"#,
            r#"(?m)^\s*(?:artifactId|archivesBaseName|archivesName)\s*=?\s*["']([\w.-]+)["']"#,
            r#"["']([\w.-]+:[\w.-]+)(?::([^"'\s]*))?["']"#,
        ]
        .map(pattern)
    });
    let [group, artifact, coordinates] = &*PATTERNS;
    let first = |pattern: &Regex| Some(pattern.captures(text)?.get(1)?.as_str());
    let artifact = first(artifact).or(Some(last_part(path.folder())).filter(|folder| !folder.is_empty()));
    let requirement = |it: Captures| (it[1].to_owned(), it.get(2).map_or("", |version| version.as_str()).to_owned());
    Declarations {
        name: first(group).zip(artifact).map(|(group, artifact)| format!("{group}:{artifact}")),
        requires: coordinates.captures_iter(text).map(requirement).collect(),
    }
}

fn version_catalog(text: &str) -> Option<Declarations> {
    let catalog = Value::Table(text.parse().ok()?);
    let requirement = |entry: &Value| {
        if let Some((name, version)) = entry.as_str().and_then(|it| it.rsplit_once(':')) {
            return Some((name.to_owned(), version.to_owned()));
        }
        let field = |key| entry.get(key).and_then(Value::as_str);
        let name =
            field("module").map(String::from).or_else(|| Some(format!("{}:{}", field("group")?, field("name")?)));
        let referred = || catalog.get("versions")?.get(entry.get("version")?.get("ref")?.as_str()?)?.as_str();
        Some((name?, field("version").or_else(referred).unwrap_or_default().to_owned()))
    };
    let libraries = catalog.get("libraries").and_then(Value::as_table).into_iter().flat_map(|all| all.values());
    Some(Declarations { name: None, requires: libraries.filter_map(requirement).collect() })
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn a_pom_inherits_its_group_and_expands_its_properties() {
        let text = "<project xmlns='http://maven.apache.org/POM/4.0.0'><parent><groupId>io.shop</groupId></parent>\
            <artifactId>web</artifactId><properties><cart.v>2.1</cart.v></properties><dependencies><dependency>\
            <groupId>${project.groupId}</groupId><artifactId>cart</artifactId><version>${cart.v}</version>\
            <exclusions><exclusion><groupId>a</groupId><artifactId>b</artifactId></exclusion></exclusions>\
            </dependency><!-- <dependency/> --></dependencies></project>";
        check("pom.xml", text, "maven:io.shop:web < io.shop:cart 2.1");
    }

    #[test]
    fn gradle_is_read_as_far_as_it_spells_coordinates() {
        let script = "group = \"io.shop\"\ndependencies { api(\"io.shop:cart:2.1\"); api(project(\":tax\")) }";
        check("web/build.gradle.kts", script, "maven:io.shop:web < io.shop:cart 2.1");
        let catalog = "[versions]\nv = '3'\n[libraries]\na = 'io.a:a:1'\nb = { module = 'io.b:b', version.ref = 'v' }";
        check("gradle/libs.versions.toml", catalog, " < io.a:a 1, io.b:b 3");
    }
}
