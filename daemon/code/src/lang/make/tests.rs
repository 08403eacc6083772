use crate::lang::tests::{Fixture, check_symbols};

const MAKEFILE: &str = "include $(TOP)/rules.mk
# The compiler's flags.
export FLAGS := -O2 \\
  -g # not $(FLAGS)
obj-$(DEBUG) += $(FLAGS:-g=) # <flags>
define compile
\t$$(CC) $$(FLAGS) $(1) # <flags>
endef
.PHONY: all # <all>
all check: cart.o | $(OUT)
ifdef FLAGS # <flags>
\t$(call compile,a) # <compile>
endif
\techo $$FLAGS a=b: all

%.o: %.c ; cc $<
cart.o: FLAGS += -Wall # <flags>
FLAGS: all # <all>
";

#[test]
fn targets_and_variables_are_listed() {
    check_symbols(
        "Makefile",
        MAKEFILE,
        &[
            "2-4 variable FLAGS / 2-2",
            "6-8 macro compile",
            "10-14 function all",
            "10-14 function check",
            "16-16 function %.o",
            "18-18 function FLAGS",
        ],
    );
}

#[test]
fn a_makefile_sees_its_own_names_and_those_of_its_includes() {
    let fixture = Fixture::new(&[
        ("Makefile", MAKEFILE),
        (
            "rules.mk",
            "OUT ?= ${FLAGS} # <flags?>\nGOALS = all # <all\">\nbuild/cart.o:\n\t$(MAKE) -C .. all # <all\">\n",
        ),
        ("docs/makefile", "include ../rules.mk\nFLAGS = -W\nall: build/cart.o # <object>\n\tsphinx $(FLAGS)\n"),
    ]);
    for (line, tag) in [(3, "flags"), (6, "compile"), (10, "all")] {
        fixture.check(&format!("Makefile:{line}"), tag);
    }
    fixture.check("rules.mk:3", "object");
}
