(comment) @comment
[(const_declaration) (type_declaration) (var_declaration)] @wrapper
(func_literal) @closure
[(parameter_list) (selector_expression) (binary_expression)] @opaque

(import_declaration) @import

(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @method

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(field_declaration name: (_) @name type: (struct_type (field_declaration_list) @body)) @field
(field_declaration name: (_) @name) @field
; An embedded field is called after its type.
(field_declaration
  !name
  type: [
    (type_identifier) @name
    (qualified_type name: (_) @name)
    (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)])
  ]) @field
(const_spec (identifier) @name (#not-eq? @name "_")) @constant
(var_spec (identifier) @name (#not-eq? @name "_")) @variable
