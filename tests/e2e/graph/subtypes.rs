//! Receivers whose declared type is a base of the one that has the method.

use super::check;
use crate::support::Project;

#[test]
fn python_tests_of_type_narrow_until_an_assignment() {
    let source = r#"
class Cart:
    def total(self): ...
class Gift(Cart):
    def total(self): ...
class Refused(ValueError):
    def show(self): ...

def asserted(cart: Cart, gift: Gift):
    assert isinstance(cart, Gift) and isinstance(gift, Cart)
    cart.total()  # <gift>
    gift.total()  # <gift>
    [cart.total() for cart in [Cart()]]  # <cart> <gift?>

def left_early(cart: Cart, error: Exception):
    if cart:
        if not isinstance(cart, Gift):
            return
        cart.total()  # <gift>
    cart.total()  # <cart> <gift?>
    isinstance(error, Refused) and error.show()  # <show>
    if isinstance(error, (Refused, KeyError)):
        error.show()  # <show>
    error.show()  # <show?>

def assigned(thing):
    if isinstance(thing, str):
        thing = Cart()
        thing.total()  # <cart> <gift?>
    match thing:
        case Gift() as gift:
            gift.total()  # <gift>
            thing.total()  # <gift>
"#;
    let project = Project::start().with_files(&[("shop.py", source)]);
    check(&project, "Cart.total", "cart");
    check(&project, "Gift.total", "gift");
    check(&project, "Refused.show", "show");
}

#[test]
fn a_call_through_a_base_of_a_library_is_a_lead() {
    let python = r#"
import threading
class Worker(threading.Thread):
    def go(self):
        self.prepare()  # <prepare?>
class Packer(Worker):
    def prepare(self): ...
    def start(self): ...
def launch(thread: threading.Thread, timer: threading.Event):
    thread.start()  # <start?>
    timer.start()
"#;
    let java = r#"
class Job implements Runnable {
    public void run() {}
    void launch(Runnable job, Process other) {
        job.run(); // <run?>
        other.run();
    }
}
"#;
    let rust = r#"
struct Carts;
impl Iterator for Carts { fn next(&mut self) {} }
fn first(carts: Box<dyn Iterator<Item = u8>>, bytes: Vec<u8>) {
    carts.next(); // <next?>
    bytes.iter().next();
}
"#;
    let go = r#"package shop
import ("io"; "os")
type Till struct{}
func (Till) Close() {}
func shut(closer io.ReadCloser, file *os.File) {
	closer.Close() // <close?>
	file.Close()
}
"#;
    let project =
        Project::start().with_files(&[("work.py", python), ("Job.java", java), ("src/lib.rs", rust), ("till.go", go)]);
    check(&project, "Packer.prepare", "prepare");
    check(&project, "Packer.start", "start");
    check(&project, "Job.run", "run");
    check(&project, "src/lib.rs:3:next", "next");
    check(&project, "Till.Close", "close");
}
