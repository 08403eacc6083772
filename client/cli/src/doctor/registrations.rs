//! The checks of what `ctx setup` writes: the systemd units, and each agent's entry and hooks.

use std::env;
use std::path::Path;

use ctxd_proto::home::Home;

use super::Check;
use crate::setup::agents::{self, Agent};
use crate::setup::document::Document;
use crate::setup::installation::Installation;
use crate::setup::{files, systemd};

pub fn checks(home: &Home) -> anyhow::Result<Vec<Check>> {
    let ours = match Installation::find(home) {
        Ok(ours) => ours,
        Err(error) => return Ok(vec![Check::problem("programs", error)]),
    };
    let mut checks = vec![units(&ours)?];
    let mut agents = agents::all()?;
    agents.retain(Agent::is_installed);
    if agents.is_empty() {
        checks.push(Check::note("agents", "none was found").remedy("`ctx setup other` prints an entry for any"));
    }
    checks.extend(agents.iter().map(|agent| registration(agent, &ours).unwrap_or_else(|unreadable| unreadable)));
    Ok(checks)
}

fn units(ours: &Installation) -> anyhow::Result<Check> {
    let service = files::read(&systemd::unit_path(systemd::SERVICE)?).ok().flatten();
    let service = service.filter(|text| text.starts_with(systemd::MARK));
    let remedy = "ctx setup systemd";
    Ok(match service {
        _ if !systemd::is_running() => Check::ok("systemd", "no user manager runs, so clients start the daemon"),
        Some(text) if !text.contains(&systemd::start_line(ours)) => {
            Check::problem("systemd", format!("the unit starts another program than {}", ours.daemon)).remedy(remedy)
        }
        _ if systemd::is_listening() => Check::ok("systemd", format!("{} listens", systemd::SOCKET)),
        Some(_) => Check::problem("systemd", format!("{} does not listen", systemd::SOCKET)).remedy(remedy),
        None => Check::note("systemd", "not set up, so clients start the daemon").remedy(remedy),
    })
}

fn registration(agent: &Agent, ours: &Installation) -> Result<Check, Check> {
    let open = |path: &Path| {
        let document = files::read(path).and_then(|text| Document::parse(path, &text.unwrap_or_default()));
        document.map_err(|error| {
            Check::problem(agent.title, format!("cannot read {}: {error:#}", path.display())).remedy("mend that file")
        })
    };
    let (file, remedy) = (agent.servers_file.display(), format!("ctx setup {}", agent.target.name()));
    let Some(entry) = agent.entry(&open(&agent.servers_file)?) else {
        return Ok(Check::note(agent.title, format!("ctxd is not in {file}")).remedy(remedy));
    };
    let mut programs: Vec<_> =
        entry["command"].as_str().map(|name| (name.to_owned(), &ours.bridge)).into_iter().collect();
    let mut detail = format!("registered in {file}");
    if let Some(hooks) = &agent.hooks {
        let document = open(&hooks.file)?;
        for event in [hooks.at_prompt, hooks.at_end] {
            for hook in hooks.registered(&document, event) {
                detail += &format!(", with a {event} hook");
                programs.push((hook.words[0].clone(), &ours.ctx));
            }
        }
    }
    let mut withheld = agent.filter.withheld(&entry, ours);
    withheld.retain(|name| ours.key_variable.as_deref() == Some(*name) || env::var_os(name).is_some());
    let file_of = |program: &str| which::which(program).ok()?.canonicalize().ok();
    Ok(match programs.iter().find(|(named, own)| file_of(named) != file_of(own)) {
        Some((named, _)) if file_of(named).is_none() => {
            Check::problem(agent.title, format!("it runs {named}, which is not there")).remedy(remedy)
        }
        Some((named, own)) => Check::note(agent.title, format!("it runs {named}, not {own}")).remedy(remedy),
        None if !withheld.is_empty() => {
            let detail = format!("a daemon that it starts would lack {}", withheld.join(", "));
            Check::note(agent.title, detail).remedy(remedy)
        }
        None => Check::ok(agent.title, detail),
    })
}
