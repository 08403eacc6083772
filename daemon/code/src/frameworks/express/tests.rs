use crate::lang::tests::Fixture;

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(Fixture::new(files).routes(), expected);
}

#[test]
fn prefixes_are_composed_through_exports_and_requires() {
    let app = "const express = require('express');\nconst notes = require('./notes');\nconst app = express();\n\
               app.use('/api/notes', notes);\napp.use(['/tags', '/labels'], require('./tags'));\n\
               app.use('/bare', require('./bare'));\napp.get('env');\n";
    let notes = "const router = require('express').Router();\nconst { list, guard, wrap } = require('./work');\n\
                 router.use('/:note/tags', require('./inner').router);\n\
                 router.route('/').get(list).post(guard('admin'), wrap(list));\nrouter.use(guard);\n\
                 router.delete(['/:id', '/old{/:id}'], (req, res) => {});\nmodule.exports = router;\n";
    let work = "exports.list = () => {};\nexports.guard = () => {};\nexports.wrap = (it) => it;\n";
    let tags = "const { Router } = require('express');\nconst r = module.exports = Router();\nr.all('/', () => {});\n";
    let bare = "module.exports = require('express').Router().get('/a', () => {}).put('/b', () => {});\n";
    let inner = "exports.router = require('express').Router();\nexports.router.get('/', () => {});\n";
    let files = [("app.js", app), ("notes.js", notes), ("work.js", work), ("tags.js", tags), ("bare.js", bare)];
    let expected = [
        "GET /bare/a",
        "PUT /bare/b",
        "GET /api/notes/{note}/tags",
        "GET /api/notes -> list",
        "POST /api/notes -> guard, wrap, list",
        "DELETE /api/notes/{id} -> guard",
        "DELETE /api/notes/old/{id?} -> guard",
        "ANY /tags",
    ];
    check(&[&files[..], &[("inner.js", inner)]].concat(), &expected);
}

#[test]
fn a_router_is_followed_into_and_out_of_functions() {
    let app = "import express from 'express';\nimport { attach, make } from './routes';\nimport { API } from './paths';\n\
               const app = express(), admin = express.Router();\nattach(app, admin, client);\n\
               app.use('/admin', admin);\napp.use(API, guard, make(db));\n";
    let routes = "import { Router } from 'express';\nexport const attach = (app: any, r, client) => {\n\
                  app.get('/open', () => {});\nr.get('/closed', () => {});\nclient.get('/miss', done);\nconst routes = { register: more };\nroutes.register(app);\n};\n\
                  function more(server) { server.post('/more', () => {}); }\n\
                  export function make(db) { const it = Router(); it.get('/made', db.list); return it; }\n\
                  function unused(app) { app.get('/miss', () => {}); }\n";
    let files = [("app.ts", app), ("routes.ts", routes), ("paths.ts", "export const API = '/api';\n")];
    check(&files, &["GET /open", "GET /admin/closed", "POST /more", "GET /api/made"]);
}

#[test]
fn each_class_has_its_own_router() {
    let base = "import { Router } from 'express';\nexport class Base { router = Router(); }\n";
    let classes = "import { Router } from 'express';\nimport { Base } from './base';\n\
                   export class A extends Base { init() { this.router.get('/a', this.list.bind(this)); } list() {} }\n\
                   export class B extends Base { init() { this.router.get('/b', () => {}); } }\n\
                   export class C { constructor() { this.own = Router(); this.own.get('/c', () => {}); } }\n";
    let app = "import express from 'express';\nimport { A, B, C } from './classes';\nconst app = express(), b = new B();\n\
               app.use('/x', new A().router).use('/y', b.router).use('/z', new C().own);\n";
    let files = [("base.ts", base), ("classes.ts", classes), ("app.ts", app)];
    check(&files, &["GET /x/a -> A.list", "GET /y/b", "GET /z/c"]);
}

#[test]
fn a_router_is_named_after_its_address_with_the_fewest_parameters() {
    let source = "const { Router } = require('express');\nconst root = Router(), notes = Router();\n\
                  const unused = notes.get('/', f);\nroot.use('/users/:user/notes', notes).use('/all/notes/', notes);\n";
    check(&[("app.js", source)], &["GET /all/notes"]);
}

#[test]
fn a_table_of_mounts_is_read_row_by_row() {
    let app = "const express = require('express');\nconst app = express();\n\
               const a = express.Router(), b = express.Router(), c = express.Router();\n\
               a.get('/1', f); b.get('/2', f); c.get('/3', f);\nconst table = [{ path: '/a', route: a }];\n\
               table.forEach((row) => { app.use(row.path, row.route); });\n\
               for (const { at, b: it } of [{ at: 'b', b }]) app.use(`/v1/${at}`, it);\n\
               Object.entries({ '/c': c }).forEach(([at, it]) => app.use(at, it));\n";
    check(&[("app.js", app)], &["GET /a/1", "GET /v1/b/2", "GET /c/3"]);
}

#[test]
fn a_router_that_is_loaded_by_a_computed_name_has_an_unknown_prefix() {
    let app = "const app = require('express')();\napp.get('/own', f);\n\
               names.forEach((name) => app.use('/' + name, require('./routes/' + name)));\n";
    let notes = "const router = require('express').Router();\nrouter.get('/:id', f);\nmodule.exports = router;\n";
    check(&[("app.js", app), ("routes/notes.js", notes)], &["GET /own", "GET /{…}/{id}"]);
}

#[test]
fn an_application_that_no_call_passes_needs_the_manifest() {
    let routes = ("routes.js", "module.exports = (app, cache) => { app.get('/a', f); cache.get('/b', f); };\n");
    check(&[routes], &[]);
    check(&[routes, ("package.json", r#"{"dependencies": {"express": "5"}}"#)], &["GET /a"]);
}

#[test]
fn what_only_looks_like_a_router_has_no_routes() {
    let source = "import express from 'express';\nimport axios from 'axios';\nimport { Router } from './own';\n\
                  const app = express(), api = axios.create(), router = Router();\napi.post('/a', body);\n\
                  router.get('/b', show);\napp.get('port', fallback);\napp.get('/c', { cache: false });\n";
    check(&[("app.js", source), ("own.js", "export function Router() { return new Map(); }\n")], &[]);
}

#[test]
fn koa_hono_and_fastify_have_their_own_ways() {
    let koa = "import Router from '@koa/router';\nconst api = new Router({ prefix: '/api' }), notes = new Router();\n\
               notes.get('note', '/:id', f).del('/:id', f);\napi.use('/notes', notes.routes());\n";
    check(&[("koa.js", koa)], &["GET /api/notes/{id}", "DELETE /api/notes/{id}"]);
    let inner =
        "import Router from 'koa-router';\nconst it = new Router();\nit.get('/a', f);\nexport default it.routes();\n";
    let outer = "import Router from 'koa-router';\nimport inner from './inner';\nnew Router().use('/in', inner);\n";
    check(&[("inner.js", inner), ("outer.js", outer)], &["GET /in/a"]);
    let hono = "import { Hono } from 'hono';\nimport notes from './notes';\n\
                const app = new Hono().basePath('/api').route('/notes', notes);\napp.on(['PUT'], '/x', f);\n";
    let notes = "import { Hono } from 'hono';\nexport default new Hono().get('/:id{[0-9]+}', f).delete(g, f);\n";
    check(&[("app.ts", hono), ("notes.ts", notes)], &["PUT /api/x", "GET /api/notes/{id}", "DELETE /api/notes/{id}"]);
    let fastify = "const app = require('fastify')();\napp.register(require('./notes'), { prefix: '/notes' });\n";
    let notes = "function list() {}\nmodule.exports = async function (fastify) {\nfastify.get('/all', { schema }, list);\n\
                 fastify.route({ method: ['PUT'], url: '/:id', handler: list });\n};\n";
    check(&[("app.js", fastify), ("notes.js", notes)], &["GET /notes/all -> list", "PUT /notes/{id} -> list"]);
}
