; C, and what C++ shares with it.

(comment) @comment
[(declaration) (type_definition) (field_declaration)] @wrapper
[(preproc_if) (preproc_ifdef) (preproc_elif) (preproc_elifdef) (preproc_else)] @branch
(compound_statement) @closure
[
  (argument_list) (binary_expression) (expression_statement) (initializer_list) (parameter_list)
  (parenthesized_expression) (preproc_def) (preproc_function_def) (return_statement)
] @opaque

(preproc_include) @import

(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(function_definition declarator: (_) @declarator (#set! fallback)) @function

(struct_specifier name: (_) @declarator body: (_)) @struct
(union_specifier name: (_) @declarator body: (_)) @struct
(enum_specifier name: (_) @declarator body: (_)) @enum
(enumerator name: (_) @name) @variant

; A type without a tag goes by the name that `typedef` gives it.
(type_definition
  type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)]
  . declarator: (_) @declarator) @struct
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @declarator) @enum
(type_definition declarator: (_) @declarator) @type

(declaration
  (storage_class_specifier) @_storage
  declarator: (_) @declarator
  (#eq? @_storage "extern")
  (#set! declaration)) @variable
(declaration declarator: (_) @declarator) @variable
(field_declaration declarator: (_) @declarator) @variable
