use std::collections::BTreeSet;

use crate::frameworks::{wires_from, wires_to};
use crate::lang::tests::Fixture;
use crate::model::Span;
use crate::resolve::{Files, Resolver};

const PROTO: &str = "syntax = \"proto3\";\npackage shop.v1;\n\
                     service Cart {\n  rpc AddItem(A) returns (A);\n  rpc Get(A) returns (A);\n}\n\
                     service Wishes {\n  rpc AddItem(A) returns (A);\n}\n";

/// `<a>` marks the clients and servers of `Cart.AddItem`, and `<g>` those of `Cart.Get`. Each edge shows from both ends.
#[track_caller]
fn check(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new(&[files, &[("proto/cart.proto", PROTO), ("go.mod", "module shop\n")]].concat());
    fixture.check_wires("proto/cart.proto:Cart.AddItem", "a");
    fixture.check_wires("proto/cart.proto:Cart.Get", "g");
    let mut outgoing = BTreeSet::new();
    for file in files.iter().filter_map(|(path, _)| fixture.file(path)) {
        for wire in wires_from(&fixture, &file, Span { start: 0, end: u32::MAX }, None) {
            let target = fixture.facts(&wire.to.path).unwrap().qualified_name(wire.to.symbol);
            let is_meant = wire.to.path.as_str() == "proto/cart.proto" && target.ends_with("Cart.AddItem");
            outgoing.extend(is_meant.then(|| fixture.line(&wire.path, wire.at.start, wire.to.evidence)));
        }
    }
    assert_eq!(outgoing, fixture.marked("a"));
    fixture
}

/// What a method runs. Each of these knows of the method too.
#[track_caller]
fn servers(fixture: &Fixture, method: &str) -> Vec<String> {
    let mut resolver = Resolver::new(fixture);
    let (unit, index) = fixture.symbols(&mut resolver, method)[0];
    let wires = wires_from(fixture, &resolver.unit(unit).file, resolver.symbol((unit, index)).span, Some(index));
    let name = |wire: &crate::frameworks::Wire| {
        assert!(
            wires_to(fixture, &fixture.file(wire.to.path.as_str()).unwrap(), wire.to.symbol, &[]).wires.contains(wire)
        );
        fixture.facts(&wire.to.path).unwrap().qualified_name(wire.to.symbol)
    };
    wires.iter().map(name).collect()
}

const GO_SERVER: &str = r#"package main
import (pb "shop/gen/shop/v1"; "shop/gen/shop/v1/shopv1connect")
type server struct{ pb.UnimplementedCartServer }
type bare struct{}
type other struct{}
type asserted struct{}
var _ shopv1connect.CartHandler = (*asserted)(nil)
var _ http.Handler = &other{}
func main() { shopv1connect.NewCartHandler(&bare{}) }"#;
const GO_METHODS: &str = "package main
func (s *server) AddItem() {} // <a>
func (s *bare) Get() {} // <g>
func (s *asserted) Get() {} // <g>
func (s *other) AddItem() {}";
const GO_CLIENT: &str = r#"package web
import (pb "shop/gen/shop/v1"; "example.com/till")
type Web struct { cart pb.CartClient; wishes pb.WishesClient }
type Wide struct{ pb.CartClient }
func dial() (error, pb.CartClient) { return nil, nil }
func (w *Web) add(wide Wide) {
    w.cart.AddItem() // <a>
    w.wishes.AddItem()
    wide.AddItem() // <a>
    _, cart := dial()
    reply := cart.Get() // <g>
    reply.AddItem()
    pb.NewCartClient(nil).AddItem() // <a>
    till.NewCartClient(nil).AddItem() // <a?>
    till.NewDrawer().AddItem()
}"#;

#[test]
fn go_needs_no_generated_code() {
    let mock = "package main\nimport pb \"shop/gen/shop/v1\"\ntype fake struct{ pb.UnimplementedCartServer }\n\
                func (fake) AddItem() {} // <a>";
    let files = [("main.go", GO_SERVER), ("add.go", GO_METHODS), ("web/web.go", GO_CLIENT), ("add_test.go", mock)];
    assert_eq!(servers(&check(&files), "Cart.AddItem"), ["server.AddItem"]);
}

#[test]
fn generated_code_is_neither_client_nor_server() {
    let generated = "package shopv1\ntype Reply struct{}\nfunc (Reply) AddItem() {}\n\
                     type CartClient interface { AddItem(); Get() *Reply }\ntype WishesClient interface { AddItem() }\n\
                     func NewCartClient(any) CartClient { return nil }\nfunc forward(c CartClient) { c.AddItem() }\n\
                     type UnimplementedCartServer struct{}\nfunc (UnimplementedCartServer) AddItem() {}";
    let files = [
        ("main.go", GO_SERVER),
        ("add.go", GO_METHODS),
        ("web/web.go", GO_CLIENT),
        ("gen/shop/v1/cart_grpc.pb.go", generated),
    ];
    assert_eq!(servers(&check(&files), "Cart.AddItem"), ["server.AddItem"]);
}

#[test]
fn tonic_is_followed_through_aliases_wrappers_and_macros() {
    let code = "mod pb { tonic::include_proto!(\"shop.v1\"); }
        use pb::cart_client::CartClient as Inner;
        use pb::cart_server::Cart as Service;
        struct Api;
        impl Service for Api { async fn add_item(&self) {} } // <a>
        impl Api { fn get(&self) {} }
        struct CartClient { inner: Arc<Mutex<Inner<Channel>>>, all: HashMap<u8, Inner<Channel>> }
        impl CartClient {
            async fn add_item(&self) {
                self.inner.lock().await.add_item(); // <a>
                self.all.get(&1);
                let mut client = Inner::connect(address).await?.max_decoding_message_size(1);
                client.get(); // <g>
                unary!(Inner::add_item, render); // <a>
            }
        }
        fn by_hand(client: CartClient) { client.add_item(); }";
    assert_eq!(servers(&check(&[("src/lib.rs", code)]), "Cart.AddItem"), ["Api.add_item"]);
}

#[test]
fn python_has_stubs_servicers_and_leads() {
    let code = "import cart_pb2_grpc\nfrom azure.shop import WishesClient\n\
                class Api(cart_pb2_grpc.CartServicer):\n    def AddItem(self): ... # <a>\n\
                class Plain:\n    def Get(self): ... # <g>\n\
                cart_pb2_grpc.add_CartServicer_to_server(Plain(), server)\n\
                class Web:\n    def __init__(self):\n        self.stub = None\n\
                \x20   def open(self):\n        self.stub = cart_pb2_grpc.CartStub(channel)\n\
                \x20   def add(self, stub, cache):\n        self.stub.AddItem.future() # <a>\n\
                \x20       stub.AddItem() # <a?>\n        cache.get(1)\n        Api().AddItem()\n";
    check(&[("app.py", code)]);
    let (server, call) =
        ("class Api(pb.CartServicer):\n    def AddItem(self): ... # <a>\n", "def add(it): it.AddItem(item)");
    check(&[("api.py", server), ("web.py", &format!("{call} # <a?>"))]);
    check(&[("api.py", server), ("web.py", &call.replace("item", ""))]);
    check(&[("api.py", server), ("web.py", call), ("basket.py", "class Basket:\n    def AddItem(self): ...\n")]);
}

#[test]
fn the_way_of_a_test_runs_from_its_stub_to_the_server() {
    let server = "class Api(pb.CartServicer):\n    def AddItem(self): ... # <a>\n";
    let fixture = check(&[("api.py", server), ("test_api.py", "def test_add(): pb.CartStub(c).AddItem() # <a>\n")]);
    let name = |path, symbol| fixture.facts(path).unwrap().symbol(symbol).name.clone();
    let wires = crate::frameworks::all_wires(&fixture);
    let steps = wires.iter().map(|it| format!("{} > {}", name(&it.path, it.from.unwrap()), it.to.path));
    assert_eq!(Vec::from_iter(steps), ["AddItem > api.py", "test_add > proto/cart.proto"]);
}

#[test]
fn scripts_make_stubs_and_servers_from_descriptors() {
    let connect = "import { createClient } from '@connectrpc/connect';\nimport { Cart } from './gen/cart_pb';\n\
                   export const cart = createClient(Cart, transport);";
    let page = "import { cart } from './connect';\nimport { Cart, CartDefinition } from './gen/cart_pb';\n\
                cart.addItem({}); // <a>\n\
                function get(client: Client<typeof Cart>) { client.get({}); } // <g>\n\
                const clients = { cart: factory.create(CartDefinition, channel) };\nclients.cart.addItem(); // <a>\n\
                useQuery(Cart.method.get); // <g>\n\
                const impl: ServiceImpl<typeof Cart> = { addItem() {} }; // <a>\n\
                class Nest {\n@GrpcMethod('Cart', 'Get')\nfind() {} // <g>\n}";
    let dynamic = "const grpc = require('@grpc/grpc-js');\nconst shop = grpc.loadPackageDefinition(all).shop.v1;\n\
                   new shop.Cart(address, grpc.credentials.createInsecure()).AddItem({}); // <a>\n\
                   class Api { static put() {} } // <a>\n\
                   function main() {\n  server.addService(shop.Cart.service, {\n    addItem: Api.put.bind(this),\n\
                   get: (call, done) => {}, // <g>\n  });\n}\nconst local = { addItem() {} };\nlocal.addItem();";
    check(&[("web/connect.ts", connect), ("web/page.ts", page), ("server.js", dynamic)]);
}

#[test]
fn classes_derive_from_generated_bases() {
    let java = "package a;\nclass Api extends shop.CartGrpc.CartImplBase {\n  public void addItem() {} // <a>\n\
                private CartGrpc.CartBlockingStub stub;\n  void run() {\n    stub.withDeadlineAfter(1).addItem(); // <a>\n\
                CartGrpc.newStub(channel).get(); // <g>\n  }\n}";
    let kotlin = "package b\nclass Api : CartGrpcKt.CartCoroutineImplBase() {\n\
                  private val stub = CartGrpcKt.CartCoroutineStub(channel)\n\
                  override suspend fun addItem() { // <a>\n    stub.get() // <g>\n  }\n}\n";
    let sharp = "using Stub = Shop.Cart.CartClient;\nclass Api(Stub stub) : Cart.CartBase {\n\
                 public override void AddItem() { // <a>\n    stub.GetAsync(); // <g>\n  }\n}";
    let ruby = "class Api < Shop::Cart::Service\n  def add_item # <a>\n\
                stub = Shop::Cart::Stub.new(address)\n    stub.get(1) # <g>\n  end\nend\n";
    let cpp = "class Api final : public shop::Cart::Service {\n  void AddItem() override { // <a>\n\
               stub_->Get(); // <g>\n  }\n  std::unique_ptr<shop::Cart::Stub> stub_;\n};";
    check(&[("api.cc", cpp), ("a/Api.java", java), ("b/Api.kt", kotlin), ("Api.cs", sharp), ("api.rb", ruby)]);
}

#[test]
fn the_package_tells_versions_apart_and_copies_are_one_service() {
    let second = PROTO.replace("shop.v1", "shop.v2");
    let code = "from shop.v1 import cart_pb2_grpc as old\nfrom shop.v2 import cart_pb2_grpc as new\n\
                import cart_pb2_grpc\nold.CartStub(c).AddItem() # <a>\nnew.CartStub(c).AddItem()\n\
                cart_pb2_grpc.CartStub(c).AddItem() # <a?>\n";
    let fixture = check(&[("app.py", code), ("v2/cart.proto", &second), ("copy/cart.proto", PROTO)]);
    fixture.check_wires("copy/cart.proto:Cart.AddItem", "a");
}

#[test]
fn our_own_service_leads_to_its_daemon_client_and_examples() {
    macro_rules! own {
        ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../../../", $path)))),*] };
    }
    let files = own![
        "client/src/tools/search.rs",
        "daemon/src/rpc/search.rs",
        "docs/examples/client.mjs",
        "docs/examples/client.py",
        "proto/ctxd/v1/search.proto"
    ];
    let fixture = Fixture::new(&files);
    assert_eq!(servers(&fixture, "Search.RepoSearch"), ["Api.repo_search"]);
    let mut resolver = Resolver::new(&fixture);
    let (unit, method) = fixture.symbols(&mut resolver, "Search.RepoSearch")[0];
    let wires = wires_to(&fixture, &resolver.unit(unit).file, method, &[]).wires;
    let facts = Vec::from_iter(wires.iter().filter(|it| !it.to.evidence.is_lead()).map(|it| it.path.as_str()));
    assert_eq!(facts, files.map(|(path, _)| path)[..4]);
}
