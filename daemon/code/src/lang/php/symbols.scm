(comment) @comment
(expression_statement) @wrapper
[(anonymous_function) (arrow_function)] @closure
[(attribute_list) (encapsed_string) (string)] @opaque

(namespace_use_declaration) @import
(require_expression) @import
(require_once_expression) @import
(include_expression) @import
(include_once_expression) @import

(namespace_definition name: (_) @name !body (#set! open-ended)) @module
(namespace_definition name: (_) @name) @module
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum

(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method

(property_declaration (property_element name: (variable_name (name) @name) default_value: (_)? @body)) @field
(property_promotion_parameter name: (variable_name (name) @name) (#set! hoisted)) @field
(const_declaration (const_element . (name) @name "=" @body)) @constant
(enum_case name: (_) @name) @variant
(function_call_expression
  function: (name) @_define
  arguments: (arguments . (argument [(string . (string_content) @name .) (encapsed_string . (string_content) @name .)]) . "," @body)
  (#eq? @_define "define")) @constant
