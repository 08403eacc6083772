[(comment) (documentation_comment)] @comment
; No node holds all of a variable at the top of a file, so what stands before its name is joined to it in this way.
[
  (annotation) (final_builtin) (const_builtin) (inferred_type) (type_identifier) (type_arguments) (nullable_type)
  (function_type) (record_type)
] @attribute
(declaration) @wrapper
[(function_body) (function_expression)] @closure
[(formal_parameter_list) (string_literal)] @opaque

(import_or_export) @import
(part_directive) @import
(part_of_directive) @import

(class_definition name: (_) @name) @class
(class_definition (mixin_application_class . (identifier) @name)) @class
(mixin_declaration (identifier) @name (class_body) @body) @trait
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name [(argument_part) "."]? @body) @variant
(extension_type_declaration name: (_) @name) @class
(extension_declaration name: (_) @name) @impl
(extension_declaration !name "on" . (type_identifier) @name) @impl
(type_alias (type_identifier) @name . (type_parameters)? . "=" @body) @type
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list)) @type

(function_declaration signature: (_ name: (_) @name)) @function
(lambda_expression parameters: (_ name: (_) @name)) @function
(method_declaration
  (method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])) @method
(method_declaration (method_signature (operator_signature "operator" . _ @name))) @method
(method_declaration
  (method_signature
    [
      (constructor_signature (identifier) @name . (formal_parameter_list))
      (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    ]
    (initializers)? @body)) @constructor
(declaration
  [
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]
  . [(initializers) (redirection) ";"] @body) @constructor
(declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @method
(declaration (operator_signature "operator" . _ @name)) @method
(declaration (identifier_list (identifier) @name)) @field

(initialized_identifier_list (initialized_identifier . (identifier) @name "="? @body)) @variable
(static_final_declaration_list (static_final_declaration . (identifier) @name "=" @body)) @variable

; A test keeps the quotes of its title, so that it is never taken for a function of that name.
(method_invocation
  function: (identifier) @_callee
  arguments: (argument_part (arguments . (argument (string_literal) @name) . (argument (function_expression body: (_) @body))))
  (#any-of? @_callee "test" "testWidgets" "group")
  (#set! test)) @function
