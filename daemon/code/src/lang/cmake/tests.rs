use crate::lang::Language;
use crate::lang::tests::{Fixture, check_symbols};
use crate::model::{RelPath, Text};

const TOP: &str = r#"include(Warnings)
# Whether to build the tools.
option(WITH_TOOLS "Build them" ON)
set(sources a.c)
function(add_tool name)
  set(SOURCES ${name}.c)
  add_executable(${name} ${SOURCES})
endfunction()
macro(stop)
endmacro()
add_library(shop ${sources}) # <sources>
"#;

#[test]
fn commands_variables_and_targets_are_listed() {
    check_symbols(
        "CMakeLists.txt",
        TOP,
        &[
            "2-3 constant WITH_TOOLS / 2-2",
            "4-4 variable sources",
            "5-8 function add_tool",
            "9-10 macro stop",
            "11-11 module shop",
        ],
    );
}

#[test]
fn the_command_tells_what_a_word_is() {
    let tools = r#"if(WITH_TOOLS AND shop) # <tools>
  add_tool(till) # <add>
  ADD_TOOL(till) # <add?>
  list(APPEND sources ${SOURCES}) # <sources>
  target_link_libraries(till PRIVATE shop) # <shop>
  message("$<TARGET_FILE:shop> ${add_tool}") # <shop>
  install(FILES shop) # <shop">
endif()
set(own 1)
"#;
    let fixture = Fixture::new(&[
        ("CMakeLists.txt", TOP),
        ("tools/CMakeLists.txt", tools),
        ("docs/CMakeLists.txt", "message(${own}) # <own?>\nforeach(sources a)\nendforeach()\n"),
    ]);
    for (symbol, tag) in [("WITH_TOOLS", "tools"), ("add_tool", "add"), ("sources", "sources"), ("shop", "shop")] {
        fixture.check(symbol, tag);
    }
    fixture.check("own", "own");
}

#[test]
fn a_template_for_a_header_is_no_script() {
    assert_eq!(Language::detect(&RelPath::parse("config.h.cmake").unwrap(), &Text::new("")), None);
}

#[test]
fn a_variable_leaves_its_folder_or_macro() {
    let flags =
        "set(FLAGS a)\nset(LIBS a)\nmacro(add)\n  set(FLAGS b) # <flags>\n  message(${FLAGS}) # <flags>\nendmacro()\n";
    let fixture = Fixture::new(&[
        ("cmake/Flags.cmake", flags),
        ("core/CMakeLists.txt", "set(LIBS m PARENT_SCOPE)\noption(FAST \"\" ON)\n"),
        ("app/CMakeLists.txt", "message(${LIBS}) # <libs?>\nif(FAST) # <fast>\nendif()\n"),
    ]);
    for (symbol, tag) in [("FLAGS", "flags"), ("core/CMakeLists.txt:LIBS", "libs"), ("FAST", "fast")] {
        fixture.check(symbol, tag);
    }
}
