//! A checkout in six languages, in which a base, a re-export or a manifest in another file decides what a call means.
//! Each symbol begins a line of its own, so that a `grep` of all lines gives every handle.

/// What the versions of a file differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decides {
    Nothing,
    Base,
    Export,
    /// The name by which others import a package.
    PackageName,
    /// The folders in which imports are sought.
    SearchPath,
}

pub struct Template {
    /// Begins with a folder for its language.
    pub path: &'static str,
    pub decides: Decides,
    /// Each takes the place of `$` in one version of the file. An empty one stands for no file.
    pub choices: &'static [&'static str],
    pub text: &'static str,
}

const fn fixed(path: &'static str, text: &'static str) -> Template {
    Template { path, decides: Decides::Nothing, choices: &["$"], text }
}

const fn varied(
    path: &'static str,
    decides: Decides,
    choices: &'static [&'static str],
    text: &'static str,
) -> Template {
    Template { path, decides, choices, text }
}

const CLASSES: &[&str] = &["Alpha", "Bravo"];

#[rustfmt::skip]
pub const FILES: &[Template] = &[
    fixed("python/shop/jobs.py", "class Alpha:\n    def run(self): ...\nclass Bravo:\n    def run(self): ...\n"),
    varied("python/shop/child.py", Decides::Base, &["Alpha", "Bravo", "object"],
        "from .jobs import *\nclass Child($): ...\n"),
    varied("python/shop/__init__.py", Decides::Export, CLASSES,
        "from .jobs import $ as Basket\nfrom .child import Child\n"),
    fixed("python/test_shop.py",
        "from shop import Basket, Child\ndef test_run():\n    Basket().run()\n    Child().run()\n"),
    // In a package, `shop` no longer means the file beside the importer.
    varied("python/app/__init__.py", Decides::SearchPath, &["# A package.", ""], "$\n"),
    fixed("python/app/shop.py", "class Basket:\n    def run(self): ...\n"),
    fixed("python/app/main.py", "from shop import Basket\nBasket().run()\n"),
    fixed("python/page.html", "<p>{{ basket.run() }}</p>\n"),

    fixed("typescript/lib/jobs.ts", "export class Alpha {\nrun() {} }\nexport class Bravo {\nrun() {} }\n"),
    varied("typescript/lib/child.ts", Decides::Base, CLASSES,
        "import * as jobs from './jobs';\nexport class Child extends jobs.$ {}\n"),
    varied("typescript/lib/index.ts", Decides::Export, CLASSES,
        "export { $ as Basket } from './jobs';\nexport * from './child';\n"),
    varied("typescript/lib/package.json", Decides::PackageName, &["shop", "till"],
        r#"{"name": "$", "main": "index.ts"}"#),
    varied("typescript/tsconfig.json", Decides::SearchPath, &["lib", "spare", ""],
        r#"{"compilerOptions": {"paths": {"@app/*": ["./$/*"]}}}"#),
    fixed("typescript/spare/jobs.ts", "export class Alpha {\nrun() {} }\n"),
    fixed("typescript/main.ts", "import { Basket, Child } from './lib';\nimport * as shop from 'shop';\n\
        import { Alpha } from '@app/jobs';\n\
        new Basket().run();\nnew Child().run();\nnew shop.Basket().run();\nnew Alpha().run();\n"),

    fixed("rust/shop/src/jobs.rs", "pub trait Alpha {\nfn run(&self) {} }\npub trait Bravo {\nfn run(&self) {} }\n\
        pub fn pay(child: crate::child::Child, basket: &dyn crate::Basket) {\n\
        child.run();\nbasket.run();\n}\n"),
    varied("rust/shop/src/child.rs", Decides::Base, CLASSES, "pub struct Child;\nimpl crate::jobs::$ for Child {}\n"),
    varied("rust/shop/src/lib.rs", Decides::Export, CLASSES, "mod child;\nmod jobs;\npub use jobs::$ as Basket;\n"),
    varied("rust/shop/Cargo.toml", Decides::PackageName, &["shop", "store", ""], "[package]\nname = \"$\"\n"),
    fixed("rust/till/src/main.rs",
        "fn ring(a: &dyn shop::Basket, b: &dyn store::Basket) {\n    a.run();\n    b.run();\n}\n"),

    fixed("go/shop/jobs.go", "package shop\ntype Alpha struct{}\ntype Bravo struct{}\n\
        func (Alpha) Run() {}\nfunc (Bravo) Run() {}\ntype Job interface{\nRun() }\n\
        func Pay(child Child, basket Basket) {\n\tchild.Run()\n\tbasket.Run()\n}\n"),
    varied("go/shop/child.go", Decides::Base, CLASSES, "package shop\ntype Child struct{ $ }\n"),
    varied("go/shop/basket.go", Decides::Export, CLASSES, "package shop\ntype Basket = $\n"),
    varied("go/go.mod", Decides::PackageName, &["app", "other"], "module example.com/$\n"),
    fixed("go/main.go", "package main\nimport \"example.com/app/shop\"\nfunc main() { shop.Alpha{}.Run() }\n"),

    fixed("java/Jobs.java", "package shop;\nclass Alpha {\nvoid run() {} }\nclass Bravo {\nvoid run() {} }\n"),
    varied("java/Child.java", Decides::Base, CLASSES, "package shop;\nclass Child extends $ {}\n"),
    varied("java/Basket.java", Decides::PackageName, &["shop", "till"],
        "package $;\npublic class Basket {\npublic void run() {} }\n"),
    fixed("java/Main.java", "package shop;\nclass Main {\n    void pay(Child child, Basket basket) {\n\
        child.run();\nbasket.run();\n    }\n}\n"),

    fixed("c/alpha.h", "static inline int start(void) { return 1; }\n"),
    fixed("c/bravo.h", "static inline int start(void) { return 2; }\n"),
    fixed("c/jobs.h", "struct Alpha {\nint (*run)(void); };\nstruct Bravo {\nint (*run)(void); };\n"),
    varied("c/child.h", Decides::Base, CLASSES, "#include \"jobs.h\"\nstruct Child { struct $ base; };\n"),
    varied("c/shop.h", Decides::Export, &["alpha", "bravo"], "#include \"$.h\"\n#include \"child.h\"\n"),
    fixed("c/main.c",
        "#include \"shop.h\"\nint pay(struct Child *child) {\n    start();\n    return child->base.run();\n}\n"),
];

impl Template {
    pub fn language(&self) -> &'static str {
        self.path.split('/').next().unwrap()
    }
}
