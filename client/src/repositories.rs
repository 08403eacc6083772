//! The note that says which other repositories an answer has read, and how current each is.

use ctxd_proto::v1 as pb;

const COMMIT_DIGITS: usize = 8;
/// Of those that the text does not speak of.
const MAX_OTHERS: usize = 8;

/// Names those that `text` speaks of first. The others are only counted once there are many.
pub fn describe(repositories: &[pb::Repository], text: &str) -> Option<String> {
    let (mut named, mut others): (Vec<_>, Vec<_>) =
        repositories.iter().partition(|it| text.contains(&format!("{}/", it.folder)));
    if others.len() <= MAX_OTHERS {
        named.append(&mut others);
    }
    let mut parts = Vec::from_iter(named.into_iter().map(one));
    let oldest = others.iter().map(|it| it.age_seconds).max();
    parts.extend(oldest.map(|oldest| format!("{} without a row above, up to {} old", others.len(), age(oldest))));
    (!parts.is_empty()).then(|| format!("read {}", parts.join("; ")))
}

fn one(repository: &pb::Repository) -> String {
    let mut details = Vec::from_iter((!repository.root.is_empty()).then(|| "linked".to_owned()));
    details
        .extend(repository.commit.get(..COMMIT_DIGITS).map(|it| format!("{it}, {} old", age(repository.age_seconds))));
    details.extend(repository.requires.iter().map(|pb::Requirement { package, version }| {
        let name = package.split_once(':').map_or(package.as_str(), |(_, name)| name);
        crate::clip(format!("asks for {name} {version}").trim_end(), 80).into_owned()
    }));
    format!("{} ({})", repository.folder, details.join(", "))
}

fn age(seconds: u32) -> String {
    match seconds {
        ..7200 => format!("{} min", seconds / 60),
        7200..172_800 => format!("{} h", seconds / 3600),
        _ => format!("{} d", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_repositories_without_a_row_are_counted() {
        let repository = |days: u32| pb::Repository {
            folder: format!("@r{days}"),
            commit: "0123456789".into(),
            age_seconds: days * 86_400,
            requires: vec![pb::Requirement { package: "cargo:cart".into(), version: "1".into() }],
            ..Default::default()
        };
        let note = describe(&Vec::from_iter((1..=20).map(repository)), "@r1/src/a.rs").unwrap();
        assert_eq!(note, "read @r1 (01234567, 24 h old, asks for cart 1); 19 without a row above, up to 20 d old");
    }
}
