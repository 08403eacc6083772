; What JavaScript and TypeScript share.

(comment) @comment
(decorator) @attribute
[(export_statement) (expression_statement) (lexical_declaration) (variable_declaration)] @wrapper
[(arrow_function) (function_expression) (generator_function) (class_static_block) (for_statement)] @closure
(pair) @keyed
[(string) (template_string)] @opaque

(import_statement) @import
(export_statement source: (_)) @import
(variable_declarator
  value: [
    (call_expression function: (identifier) @_callee)
    (member_expression object: (call_expression function: (identifier) @_callee))
  ]
  (#eq? @_callee "require")) @import

(export_specifier name: (_) @exported)
(export_statement value: (identifier) @exported)
(assignment_expression
  left: (member_expression) @_target
  right: [
    (identifier) @exported
    (object [(shorthand_property_identifier) @exported (pair value: (identifier) @exported)])
  ]
  (#match? @_target "^(module\\.)?exports(\\.\\w+)?$"))

(class_declaration name: (_) @name) @class
(class name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(method_definition name: (_) @name) @method
(pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]
  (#set! public)) @function
(export_statement "default" @name value: (class !name body: (_) @body) (#set! public)) @class

(variable_declarator
  name: (identifier) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(variable_declarator name: (identifier) @name) @variable
(variable_declarator
  name: [
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
    (object_pattern (object_assignment_pattern left: (shorthand_property_identifier_pattern) @name))
    (array_pattern (identifier) @name)
  ]) @variable

; `exports.f = function`, `this.f = function`, `Cart.prototype.f = function`, and `a.f = a.g = function`
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#any-of? @_object "exports" "module.exports")
  (#set! public)) @function
(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")
  (#set! public)) @function
(assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]
  (#eq? @_target "module.exports")
  (#set! public)) @function
(assignment_expression
  left: (member_expression object: [(this) (identifier) @owner (member_expression) @owner] property: (_) @name)
  right: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (assignment_expression right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  ]
  (#not-eq? @owner "module")) @method
(assignment_expression
  left: (identifier) @name
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(assignment_expression
  left: (member_expression object: (identifier) @name property: (_) @_property)
  right: (object) @body
  (#eq? @_property "prototype")) @impl
(assignment_expression
  left: (member_expression object: (this) property: (_) @name)
  right: (_) @body
  (#set! hoisted)) @field

; What a call makes is exported without a variable: `export default connect(..)(Cart)`, `exports.pay = guard(..)`.
; A default export whose last argument is an object is left to the members of that.
(export_statement
  "default" @name
  value: (call_expression
    arguments: [
      (arguments . [(arrow_function) (function_expression)])
      (arguments [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)] .)
    ])
  (#set! public)
  (#set! unhashed)) @variable
(assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: (call_expression
    function: (_) @_callee
    arguments: [
      (arguments . [(arrow_function) (function_expression)])
      (arguments [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)] .)
    ]) @body
  (#eq? @_target "module.exports")
  (#not-eq? @_callee "require")
  (#set! public)
  (#set! unhashed)) @variable
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(call_expression function: (_) @_callee) (new_expression constructor: (_) @_callee)] @body
  (#any-of? @_object "exports" "module.exports")
  (#not-eq? @_callee "require")
  (#set! public)
  (#set! unhashed)) @variable
(assignment_expression
  left: (member_expression) @_target
  right: (object
    (pair
      key: (property_identifier) @name
      value: (call_expression
        function: (_) @_callee
        arguments: (arguments
          [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)] .)) @body) @variable)
  (#eq? @_target "module.exports")
  (#not-eq? @_callee "require")
  (#set! public)
  (#set! unhashed))

; A procedure of tRPC, known by what builds it or by the parameter of its resolver.
(object
  (pair
    key: (property_identifier) @name
    value: (call_expression
      function: (member_expression object: (_) @_builder property: (_) @_kind)
      arguments: (arguments . (_) @body))) @method
  (#any-of? @_kind "query" "mutation" "subscription")
  (#match? @_builder "^[\\w$.]*[pP]roc(edure|\\b)|\\.(input|output)\\(")
  (#set! unhashed))
(object
  (pair
    key: (property_identifier) @name
    value: (call_expression
      function: (member_expression property: (_) @_kind)
      arguments: (arguments . (arrow_function parameters: (_) @_parameters) @body))) @method
  (#any-of? @_kind "query" "mutation" "subscription")
  (#match? @_parameters "^\\(\\s*(\\)|\\{|opts\\b)")
  (#set! unhashed))

; A test keeps the quotes of its title, so that it is never taken for a function of that name.
(call_expression
  function: [(identifier) @_callee (member_expression object: (identifier) @_callee)]
  arguments: (arguments
    . [(string) (template_string)] @name
    [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#any-of? @_callee "describe" "it" "test" "suite")
  (#set! test)) @function

