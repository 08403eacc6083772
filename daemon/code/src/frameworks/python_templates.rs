//! The templates that the views of Django, Flask and FastAPI render.

use super::common::*;
use super::python::*;
use crate::model::Words;
use crate::model::wiring::Wiring;
use crate::syntax::lower::Node;

const DJANGO: Rule = Rule { name: "django template", follow: named_template };
const FLASK: Rule = Rule { name: "flask template", follow: named_template };
const JINJA: Rule = Rule { name: "jinja template", follow: named_template };

#[rustfmt::skip]
const OF_DJANGO: Words = &[
    "render", "render_to_string", "render_to_response", "get_template", "select_template", "TemplateResponse",
    "SimpleTemplateResponse",
];
const OF_FLASK: Words = &["render_template", "stream_template", "get_template_attribute"];

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "python templates",
    languages: PYTHON,
    marks: &["render", "_template", "template_name", "TemplateResponse", "inclusion_tag", "TemplateUsed"],
    read,
    rules: &[DJANGO, FLASK, JINJA],
    ..Framework::NONE
}];

fn read<'t>(code: Code<'t>, wiring: &mut Wiring) {
    let [has_django, has_jinja] = [&["django"], &["jinja2"]].map(|packages| imports(&code.facts.uses, packages));
    let mut add = |rule: &Rule, value: Node<'t>| {
        let alternatives = value.children().step_by(2).filter(|_| value.kind() == "conditional_expression");
        for written in one_or_many(value).into_iter().chain(alternatives) {
            let path = code.string(written).filter(|path| path.contains('.'));
            wiring.links.extend(path.map(|path| template_link(rule.name, written.span(), &path)));
        }
    };
    for call in code.calls() {
        let is_one_of =
            |names: Words, packages| imported_name(code, call, packages).is_some_and(|it| names.contains(&&*it));
        let rule = match call.name.text() {
            _ if has_django && is_one_of(OF_DJANGO, &["django"]) => DJANGO,
            "inclusion_tag" | "assertTemplateUsed" if has_django => DJANGO,
            name if OF_FLASK.contains(&name) && is_one_of(OF_FLASK, &["flask", "quart"]) => FLASK,
            "TemplateResponse" if call.receiver.is_some() => JINJA,
            "get_template" if has_jinja && call.receiver.is_some() => JINJA,
            "as_view" if has_django => {
                call.option("template_name").into_iter().for_each(|value| add(&DJANGO, value));
                continue;
            }
            _ => continue,
        };
        // The request may come first.
        let named =
            ["template_name", "template", "name"].iter().find_map(|label| call.arguments().find(|it| it.is(label)));
        for value in named.map(|it| it.value).into_iter().chain(call.unlabelled().take(2)) {
            add(&rule, value);
        }
    }
    for (field, value) in code.root.descendants().filter(|_| has_django).filter_map(sides_of_assignment) {
        let is_field = code.facts.symbol_at(field.start()).is_some_and(|it| code.facts.symbol(it).kind.is_value());
        if is_field && (field.text().ends_with("template_name") || field.text().ends_with("_template")) {
            add(&DJANGO, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn a_view_uses_the_template_that_it_names() {
        let views = "\
from django.shortcuts import render
from flask import render_template
import mako
def a(request):
    render(request, 'shop/cart.html', {'page': 'shop/cart.html'}) # <a>
    render_template('shop/cart.html') # <a>
    templates.TemplateResponse(request=request, name='shop/cart.html') # <a>
    render(request, 'bill/cart.html')
    mako.render('shop/cart.html')
class Cart(View):
    template_name = 'shop/cart.html' # <a>
";
        let page = "{% block a %}{% endblock %}";
        let files = [("views.py", views), ("templates/shop/cart.html", page), ("templates/bill/cart.html", page)];
        Fixture::new(&files).check_wires("templates/shop/cart.html:1", "a");
    }
}
