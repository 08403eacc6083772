(comment) @comment
; A struct inside one of these has no name, so its fields belong to no symbol.
[
  (arguments) (array_type) (call_expression) (comptime_declaration) (error_union_type) (for_statement) (if_statement)
  (initializer_list) (parameters) (pointer_type) (slice_type) (while_statement)
] @closure
(string) @opaque

(using_namespace_declaration) @import
(variable_declaration
  "const" "=" .
  [
    (builtin_function (builtin_identifier) @_builtin)
    (field_expression object: (builtin_function (builtin_identifier) @_builtin))
    (field_expression object: (field_expression object: (builtin_function (builtin_identifier) @_builtin)))
  ]
  (#any-of? @_builtin "@import" "@cImport")) @import
; `const assert = std.debug.assert;`
(variable_declaration
  "const" . (identifier) @_name . "=" . (field_expression object: (_) member: (_) @_last) (#eq? @_name @_last)) @import

; A function that returns a struct is a generic type.
(function_declaration
  name: (_) @name
  body: (block (expression_statement (return_expression [(struct_declaration) (union_declaration)])))) @struct
(function_declaration name: (_) @name) @function
; A test keeps the quotes of its title, so that it is never taken for a function of that name.
(test_declaration (string) @name (block) @body (#set! test)) @function
(test_declaration "test" @name (block) @body (#set! test) (#set! fallback)) @function

(variable_declaration
  "const" . (identifier) @name "=" .
  [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @struct
(variable_declaration
  "const" . (identifier) @name "=" . [(enum_declaration "{" @body) (error_set_declaration "{" @body)]) @enum
(variable_declaration
  "var" . (identifier) @name type: [(struct_declaration "{" @body) (union_declaration "{" @body)]) @struct
(variable_declaration "const" . (identifier) @name "="? @body) @constant
(variable_declaration "var" . (identifier) @name "="? @body) @variable

; A field whose type is written out stands for that type too.
(container_field
  name: (identifier) @name
  type: [
    (struct_declaration "{" @body) (union_declaration "{" @body)
    (nullable_type [(struct_declaration "{" @body) (union_declaration "{" @body)])
  ]
  (#set! public)) @struct
(container_field
  name: (identifier) @name
  type: [(enum_declaration "{" @body) (nullable_type (enum_declaration "{" @body))]
  (#set! public)) @enum
(container_field name: (identifier) @name type: (_) "="? @body (#set! public)) @variable

(enum_declaration (container_field name: (identifier) @name @variant) (#not-any-of? @name "_" "{"))
(union_declaration (container_field name: (identifier) @name @variant !type))
(error_set_declaration (identifier) @name @variant)
