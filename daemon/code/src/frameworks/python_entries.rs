//! The decorators that hand a Python function to a framework: tasks, commands, listeners and hooks.

use super::common::*;
use super::python::*;
use crate::model::Words;
use crate::model::wiring::{EntryPoint, Wiring};

/// The packages, the last names of their decorators, and what those make of a function. The first row that fits counts.
#[rustfmt::skip]
const DECORATORS: &[(Words, Words, &str)] = &[
    (&["celery"], &["task", "shared_task", "periodic_task"], "celery task"),
    (&["celery"], &["connect"], "celery signal"),
    (&["dramatiq"], &["actor"], "dramatiq task"),
    (&["huey"], &["task", "periodic_task", "db_task", "db_periodic_task"], "huey task"),
    (&["rq", "django_rq"], &["job"], "rq task"),
    (&["taskiq"], &["task"], "taskiq task"),
    (&["procrastinate"], &["task"], "procrastinate task"),
    (&["django.tasks", "django_tasks"], &["task"], "django task"),
    (&["apscheduler"], &["scheduled_job"], "apscheduler job"),
    (&["typer"], &["command", "callback"], "typer command"),
    (&["click", "rich_click", "asyncclick"], &["command", "group", "result_callback"], "click command"),
    (&["flask", "quart"], &["command", "group"], "flask command"),
    (&["flask", "quart"], &["before_request", "after_request", "teardown_request", "teardown_appcontext",
        "before_app_request", "after_app_request", "teardown_app_request", "errorhandler", "app_errorhandler",
        "context_processor", "app_context_processor", "shell_context_processor", "template_filter",
        "app_template_filter", "template_global", "app_template_global", "url_defaults", "url_value_preprocessor"],
        "flask hook"),
    (&["flask", "flask_login"], &["user_loader", "request_loader", "unauthorized_handler"], "flask-login hook"),
    (&["fastapi", "starlette"], &["on_event", "middleware", "exception_handler"], "fastapi hook"),
    (&["blinker"], &["connect", "connect_via"], "blinker signal"),
    (&["sqlalchemy"], &["listens_for"], "sqlalchemy listener"),
    (&["django"], &["filter", "simple_tag", "simple_block_tag", "inclusion_tag", "tag"], "django template tag"),
];

#[rustfmt::skip]
const MARKS: Words = &[
    "celery", "dramatiq", "huey", "from rq", "django_rq", "taskiq", "procrastinate", "django.tasks", "django_tasks",
    "apscheduler", "typer", "click", "flask", "quart", "fastapi", "starlette", "blinker", "listens_for", "Library(",
    ".task",
];

pub const FRAMEWORKS: &[Framework] =
    &[Framework { name: "python entries", languages: PYTHON, marks: MARKS, read, ..Framework::NONE }];

fn read(code: Code, wiring: &mut Wiring) {
    let modules = Vec::from_iter(imported_modules(&code.facts.uses));
    let is_imported =
        Vec::from_iter(DECORATORS.iter().map(|(packages, ..)| modules.iter().any(|it| is_in(it, packages))));
    for (decorator, symbol) in code.attributes() {
        let path = code.imported(code.callee(decorator)).unwrap_or_default();
        if is_in(&path, &["django.test"]) {
            continue;
        }
        let name = if path.is_empty() { decorator.name.text() } else { last_name(&path) };
        // A decorator of an object counts where the file imports the library, or the object is named after that, as in
        // `shop.celery.app` and `celery_app`.
        let names_library = |packages: Words| path.split(['.', '_']).any(|word| packages.contains(&word));
        let is_direct = |packages: Words| is_in(&path, packages);
        let on_object =
            |packages, is_imported| decorator.receiver.is_some() && (is_imported || names_library(packages));
        let rows = || DECORATORS.iter().zip(&is_imported).filter(|((_, names, _), _)| names.contains(&name));
        let row = rows().find(|((packages, ..), _)| is_direct(packages));
        let row = row.or_else(|| rows().find(|((packages, ..), is_imported)| on_object(packages, **is_imported)));
        // Only another file shows whose queue the `app` of `@app.task` is.
        let is_task = name == "task" && decorator.receiver.is_some() && path.matches('.').count() > 1;
        let rule = row.map(|((.., rule), _)| *rule).or(is_task.then_some("registered task"));
        wiring.entries.extend(rule.map(|rule| EntryPoint { symbol, rule: rule.into() }));
    }
    wiring.entries.dedup();
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;
    use crate::model::RelPath;
    use crate::resolve::Files;

    #[track_caller]
    fn check(source: &str, expected: &[&str]) {
        let facts = Fixture::new(&[("a.py", source)]).facts(&RelPath::parse("a.py").unwrap()).unwrap();
        let entries = facts.wiring.entries.iter().map(|it| format!("{} {}", it.rule, facts.qualified_name(it.symbol)));
        assert_eq!(Vec::from_iter(entries), expected);
    }

    #[test]
    fn a_decorator_of_a_library_makes_an_entry_point() {
        check("from celery import shared_task as job\n@job(bind=True)\ndef a(): ...\n", &["celery task a"]);
        check("from shop.celery import app\n@app.task\ndef a(): ...\n", &["celery task a"]);
        check(
            "import click\n@click.group()\ndef a(): ...\n@a.command()\ndef b(): ...\n",
            &["click command a", "click command b"],
        );
        check("from shop.worker import app\n@app.task\ndef a(): ...\n", &["registered task a"]);
        check("import typer\napp = typer.Typer()\n@app.command()\ndef a(): ...\n", &["typer command a"]);
        check(
            "from django.db.models.signals import post_save\nimport django\ndef a(): ...\npost_save.connect(a)\n",
            &["django signal a"],
        );
    }

    #[test]
    fn a_namesake_from_elsewhere_makes_none() {
        check("import celery\nfrom invoke import task\n@task\ndef a(): ...\n", &[]);
        check("# click\nfrom discord import bot\n@bot.command()\ndef a(): ...\n", &[]);
    }
}
