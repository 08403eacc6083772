use super::locate;
use crate::lang::tests::Fixture;
use crate::resolve::{Files, Module};

/// Each specifier, as `importer` spells it, leads to the path beside it, or to `library` or `unknown`.
#[track_caller]
fn check(configs: &[(&str, &str)], importer: &str, expected: &[(&str, &str)]) {
    let targets = expected.iter().map(|(_, path)| *path).filter(|path| path.contains('.'));
    let files: Vec<_> = targets.chain([importer]).map(|path| (path, "")).chain(configs.iter().copied()).collect();
    let fixture = Fixture::new(&files);
    for (specifier, path) in expected {
        let found = match locate(&fixture, &fixture.file(importer).unwrap(), specifier, 0) {
            Module::File(file) => file.path.to_string(),
            Module::Library => "library".into(),
            _ => "unknown".into(),
        };
        assert_eq!(found, *path, "{specifier}");
    }
}

#[test]
fn a_component_is_found_with_its_extension_or_for_want_of_a_script() {
    let expected = [
        ("./Cart.vue", "Cart.vue"),
        ("./Cart", "Cart.ts"),
        ("./Till", "Till.vue"),
        ("./shelf", "shelf/index.vue"),
        ("./tab.svelte", "tab.svelte.ts"),
        ("parts/Till.vue", "unknown"),
    ];
    check(&[], "main.ts", &expected);
}

#[test]
fn the_imports_of_the_nearest_package() {
    let manifest = r##"{"imports": {"#db": {"types": "./dist/db.d.ts", "default": "./dist/db.js"}, "#app/*": "./app/*.js",
        "#app/old/*": ["./legacy/*.js"], "#fetch": "node-fetch"}}"##;
    let configs =
        [("api/package.json", manifest), ("package.json", r##"{"imports": {"#top": "./top.js"}}"##), ("top.js", "")];
    let expected = [
        ("#db", "api/src/db.ts"),
        ("#app/cart", "api/app/cart.ts"),
        ("#app/old/cart", "api/legacy/cart.js"),
        ("#fetch", "unknown"),
        ("#top", "unknown"),
    ];
    check(&configs, "api/main.ts", &expected);
}

#[test]
fn a_tsconfig_extends_several_and_refers_to_its_neighbours() {
    let configs = [
        ("tsconfig.json", r#"{"files": [], "references": [{"path": "./tsconfig.app.json"}]}"#),
        ("tsconfig.app.json", r#"{"extends": ["./first", "./second.json", "./tsconfig.app.json"]}"#),
        ("first.json", r#"{"compilerOptions": {"paths": {"ui/*": ["./old/*"]}}}"#),
        ("second.json", r#"{"compilerOptions": {"paths": {"ui/*": ["./new/*"]}}}"#),
        ("old/knob.ts", ""),
    ];
    let uncircled = (configs[1].0, r#"{"extends": ["./first", "./second.json"]}"#);
    check(&[configs[0], uncircled, configs[2], configs[3], configs[4]], "main.ts", &[("ui/knob", "new/knob.ts")]);
    check(&configs, "main.ts", &[("absent", "library")]);
}

#[test]
fn the_aliases_of_vite() {
    let config = r#"
const here = path.dirname(fileURLToPath(import.meta.url));
const loop = join(loop, loop);
const more = { "@api": `${here}/server/api` };
export default defineConfig(() => ({
  resolve: { alias: { "@": fileURLToPath(new URL("./client", import.meta.url)), ...more, ui: "/parts", loop, odd: loop,
    react: "preact/compat", up: path.resolve(__dirname, "../common") } },
  test: { alias: [{ find: /^~(.*)$/, replacement: __dirname + "/lib/$1" }, { find: "axios", replacement: "./tests/axios.ts" }] },
}));
"#;
    let configs = [
        ("web/vite.config.ts", config),
        ("web/src/cart.ts", ""),
        ("web/tests/axios.ts", ""),
        ("web/package.json", r#"{"dependencies": {"axios": "1"}}"#),
    ];
    let expected = [
        ("@/cart", "web/client/cart.ts"),
        ("@api", "web/server/api/index.ts"),
        ("@api/pay", "web/server/api/pay.ts"),
        ("ui/Knob.vue", "web/parts/Knob.vue"),
        ("up/tax", "common/tax.js"),
        ("~round", "web/lib/round.ts"),
        ("react", "library"),
        ("axios", "library"),
        ("uikit", "library"),
    ];
    check(&configs, "web/client/main.ts", &expected);
    check(&configs, "other/main.ts", &[("@api/none", "library")]);
}

#[test]
fn the_aliases_of_webpack_and_babel() {
    let webpack = r#"
const resolve = (folder) => path.join(__dirname, "..", folder);
module.exports = { resolve: { modules: [resolve("app"), "node_modules"], alias: { cart$: resolve("shop/cart.js") } } };
config.resolve.alias["@tax"] = path.resolve(process.cwd(), "tax");
config.resolve.alias.set("views", resolve("pages")).set("api", resolve("calls"));
"#;
    let babel = r#"{"plugins": [["module-resolver", {"root": ["./native"], "alias": {"^@ui/(.+)": "./kit/\\1"}}]]}"#;
    let expected = [
        ("cart", "shop/cart.js"),
        ("cart/none", "library"),
        ("models/order", "app/models/order.js"),
        ("@tax/vat", "tax/vat.js"),
        ("views/Home", "pages/Home.vue"),
        ("api", "calls/index.js"),
        ("screens/Pay", "native/screens/Pay.js"),
    ];
    check(&[("build/webpack.base.conf.js", webpack), (".babelrc", babel)], "main.js", &expected);
}

#[test]
fn the_aliases_of_sveltekit_and_nuxt() {
    let svelte =
        [("svelte.config.js", "export default { kit: { alias: { $sea: 'src/ocean', '$sky/*': 'src/air/*' } } };")];
    let expected = [
        ("$lib", "src/lib/index.ts"),
        ("$lib/moon", "src/lib/moon.ts"),
        ("$sea/depth", "src/ocean/depth.ts"),
        ("$sky/wind", "src/air/wind.ts"),
        ("$app/state", "unknown"),
    ];
    check(&svelte, "src/routes/+page.ts", &expected);
    let nuxt = |config| [("nuxt.config.ts", config)];
    check(&nuxt(""), "pages/a.ts", &[("~/utils/tax", "utils/tax.ts"), ("@/utils/tax", "utils/tax.ts")]);
    let expected = [("~/tax", "app/tax.ts"), ("~~/tax", "tax.ts"), ("#shared/types", "shared/types/index.ts")];
    check(&nuxt(""), "app/pages/a.ts", &expected);
    check(&nuxt("export default { srcDir: 'client/' }"), "client/a.ts", &[("~/tax", "client/tax.ts")]);
}

#[test]
fn a_default_export_is_sought_under_the_aliases_of_its_file() {
    let fixture = Fixture::new(&[
        ("package.json", r##"{"imports": {"#clock": "./time.js"}}"##),
        ("vite.config.js", "export default { resolve: { alias: { watch: './time.js' } } }"),
        ("time.js", "export default function tick() {}"),
        ("a.js", "import now from '#clock';\nnow(); // <tick>"),
        ("b.js", "import then from 'watch';\nthen(); // <tick>"),
    ]);
    fixture.check("tick", "tick");
}

#[test]
fn nuxt_imports_what_its_folders_export() {
    let fixture = Fixture::new(&[
        ("nuxt.config.ts", "export default defineNuxtConfig({ imports: { dirs: ['./composables/shop'] } })"),
        ("app/composables/cart.ts", "export function useCart() {}\nfunction hidden() {}"),
        ("app/composables/shop/till.ts", "export function useTill() {}"),
        ("app/composables/deep/tab.ts", "export function useTab() {}"),
        ("app/pages/a.ts", "useCart(); // <cart>\nuseTill(); // <till>\nuseTab(); // <tab?>\nhidden(); // <hidden?>"),
        ("server/api/a.ts", "useCart(); // <cart?>"),
    ]);
    for (symbol, tag) in [("useCart", "cart"), ("useTill", "till"), ("useTab", "tab"), ("hidden", "hidden")] {
        fixture.check(symbol, tag);
    }
}
