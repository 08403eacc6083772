(comment) @comment
[(string) (concatenated_string)] @docstring
[(decorated_definition) (expression_statement)] @wrapper
[(if_statement) (elif_clause) (else_clause) (except_clause)] @branch
[
  (assert_statement) (assignment) (attribute) (augmented_assignment) (boolean_operator) (call) (comparison_operator)
  (decorator) (parameters) (raise_statement) (return_statement) (with_clause)
] @opaque

(import_statement) @import
(import_from_statement) @import
(future_import_statement) @import

(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @body) @type

(assignment right: (assignment) @chained)
(assignment left: (identifier) @name right: (lambda body: (_) @body)) @function
(assignment left: (identifier) @name right: (_)? @body) @variable
(assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)] right: (_) @body) @variable
(assignment
  left: [
    (attribute object: (identifier) @_self attribute: (_) @name)
    (pattern_list (attribute object: (identifier) @_self attribute: (_) @name))
  ]
  right: (_)? @body
  (#eq? @_self "self")
  (#set! hoisted)) @field
