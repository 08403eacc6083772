//! The NuGet package that a project builds, and those that it references.

use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging, child_text};

pub static PACKAGING: Packaging = Packaging {
    registry: "nuget",
    is_manifest: |path| {
        path.extension() == Some("csproj")
            || ["Directory.Build.props", "Directory.Packages.props", "packages.config"].contains(&path.file_name())
    },
    read,
    normalize: str::to_lowercase,
};

pub fn read(path: &RelPath, text: &str) -> Option<Declarations> {
    let document = roxmltree::Document::parse(text).ok()?;
    let property = |name| document.descendants().find_map(|it| child_text(it, name)).filter(|it| !it.contains('$'));
    let requirement = |element: roxmltree::Node| {
        let (name, version) = match element.tag_name().name() {
            "PackageReference" | "PackageVersion" => ("Include", "Version"),
            "package" => ("id", "version"),
            _ => return None,
        };
        let version = element.attribute(version).or_else(|| child_text(element, version));
        Some((element.attribute(name)?.to_owned(), version.unwrap_or_default().to_owned()))
    };
    let name = property("PackageId").or_else(|| property("AssemblyName")).unwrap_or(path.stem());
    Some(Declarations {
        name: (path.extension() == Some("csproj")).then(|| name.to_owned()),
        requires: document.descendants().filter_map(requirement).collect(),
    })
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn a_project_goes_by_its_package_id_or_else_by_its_file() {
        let references = "<ItemGroup><PackageReference Include='Shop.Cart' Version='2.1'/></ItemGroup>";
        check("Web.csproj", &format!("<Project>{references}</Project>"), "nuget:web < shop.cart 2.1");
        let named = "<Project><PropertyGroup><PackageId>Shop.Web</PackageId></PropertyGroup></Project>";
        check("Web.csproj", named, "nuget:shop.web < ");
    }
}
