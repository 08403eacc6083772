use crate::lang::tests::Fixture;
use crate::model::RelPath;
use crate::resolve::Files;

const NOTES: &str = "import { Controller, Get, Delete as Del, UseGuards, Version } from '@nestjs/common';\n\
                     import { Post } from './own';\nclass Owner { canActivate() {} }\n\
                     @Controller({ path: 'notes', version: '1' })\nexport class Notes {\n@Get()\nlist() {}\n\
                     @UseGuards(Owner)\n@Version('2')\n@Del('/:id')\nremove() {}\n@Post('miss')\nmiss() {}\n}\n\
                     export class Loose { @Get('miss') miss() {} }\n";
const HEALTH: &str = "import { Controller, Get } from '@nestjs/common';\n\
                      @Controller()\nexport class Health { @Get(['health', 'ping']) check() {} }\n";

#[test]
fn a_controller_alone_has_no_prefix_and_no_version() {
    let expected = ["GET /notes -> Notes.list", "DELETE /notes/{id} -> Owner.canActivate, Notes.remove"];
    assert_eq!(Fixture::new(&[("src/notes.ts", NOTES)]).routes(), expected);
}

#[test]
fn an_application_adds_its_prefix_versions_and_module_paths() {
    let main = "import { NestFactory } from '@nestjs/core';\nconst app = await NestFactory.create(App);\n\
                app.setGlobalPrefix('api', { exclude: ['health'] });\napp.enableVersioning();\n";
    let modules = "import { Module } from '@nestjs/common';\nimport { RouterModule } from '@nestjs/core';\n\
                   import { Notes } from './notes';\n@Module({ controllers: [Notes] })\nclass Inner {}\n\
                   @Module({ imports: [RouterModule.register([{ path: 'a', children: [{ path: 'b', module: Inner }] }])] })\n\
                   export class App {}\n";
    let files = [
        ("one/src/app.ts", modules),
        ("one/src/health.ts", HEALTH),
        ("one/src/main.ts", main),
        ("one/src/notes.ts", NOTES),
        ("two/src/health.ts", HEALTH),
        ("two/src/main.ts", "import { NestFactory } from '@nestjs/core';\nNestFactory.create(App);\n"),
    ];
    let expected = [
        "GET /health -> Health.check",
        "GET /api/ping -> Health.check",
        "GET /api/v1/a/b/notes -> Notes.list",
        "DELETE /api/v2/a/b/notes/{id} -> Owner.canActivate, Notes.remove",
        "GET /health -> Health.check",
        "GET /ping -> Health.check",
    ];
    assert_eq!(Fixture::new(&files).routes(), expected);
}

#[test]
fn a_controller_serves_the_routes_that_it_inherits_and_does_not_override() {
    let base = "import { Get, Delete } from '@nestjs/common';\n\
                export abstract class Crud<T> { @Get() list() {} @Delete(':id') remove() {} }\n";
    let heirs = "import { Controller } from '@nestjs/common';\nimport { Crud } from './crud';\n\
                 @Controller('notes')\nexport class Notes extends Crud<string> {}\n\
                 @Controller('tags')\nexport class Tags extends Crud<string> { remove() {} }\n\
                 export class Plain extends Crud<string> {}\n";
    let expected = ["GET /notes -> Crud.list", "GET /tags -> Crud.list", "DELETE /notes/{id} -> Crud.remove"];
    assert_eq!(Fixture::new(&[("crud.ts", base), ("heirs.ts", heirs)]).routes(), expected);
}

#[test]
fn a_test_builds_its_application_without_the_prefix() {
    let test =
        "import { Test } from '@nestjs/testing';\nconst app = it.createNestApplication();\nfetch('/ping'); // <a>\n";
    let files = [
        ("src/health.ts", HEALTH),
        ("src/main.ts", "app.setGlobalPrefix('api');\nfetch('/ping'); // <a?>\n"),
        ("test/app.e2e-spec.ts", test),
    ];
    Fixture::new(&files).check_wires("GET /api/ping", "a");
}

#[test]
fn decorated_methods_are_entry_points() {
    let source = "import { Cron } from '@nestjs/schedule';\nimport { Processor } from '@nestjs/bullmq';\n\
                  import { Query } from '@nestjs/common';\nimport { Interval } from './own';\n\
                  @Processor('mail')\nclass Jobs {\n@Cron('* * * * *')\nsweep() {}\nprocess() {}\n\
                  @Interval(1)\nmiss() {}\nfind(@Query() it) {}\n}\nclass Plain { process() {} }\n";
    let facts = Fixture::new(&[("jobs.ts", source)]).facts(&RelPath::parse("jobs.ts").unwrap()).unwrap();
    let entries = facts.wiring.entries.iter().map(|it| format!("{} {}", facts.qualified_name(it.symbol), it.rule));
    assert_eq!(Vec::from_iter(entries), ["Jobs.sweep nest scheduled job", "Jobs.process nest processor"]);
}

#[test]
fn a_call_leads_to_the_class_that_is_provided() {
    let classes = "export abstract class Store { abstract save(): void; }\nexport interface Mailer { send(): void; }\n\
                   export class Sql extends Store { save() {} }\nexport class Memory extends Store { save() {} }\n\
                   export class Smtp { send() {} }\nexport class Fake { send() {} }\nexport const MAIL = Symbol('mail');\n";
    let module = "import { Store, Sql, Smtp, Fake, MAIL } from './classes';\nexport const all = [\n\
                  { provide: Store, useClass: Sql }, { provide: MAIL, useFactory: () => new Smtp() },\n\
                  { provide: 'fake', useClass: Fake }, { provide: 'either', useClass: flag ? Smtp : Fake }];\n";
    let service = "import { Inject, Injectable } from '@nestjs/common';\nimport { Store, Mailer, MAIL } from './classes';\n\
                   @Injectable()\nexport class Notes {\n@Inject('fake') private fake: Mailer;\n\
                   constructor(private store: Store, @Inject(MAIL) private mail: Mailer, @Inject('either') private any: Mailer) {}\n\
                   add(other: Store) {\nthis.store.save(); // <sql>\nthis.mail.send(); // <smtp>\nthis.fake.send(); // <fake>\n\
                   this.any.send();\nother.save();\n}\n}\n";
    let fixture = Fixture::new(&[("classes.ts", classes), ("providers.ts", module), ("notes.ts", service)]);
    for (method, tag) in [("Sql.save", "sql"), ("Memory.save", "none"), ("Smtp.send", "smtp"), ("Fake.send", "fake")] {
        fixture.check_wires(method, tag);
    }
}
