; What Objective-C adds to C. A method is named here by its first keyword, and gets its whole selector later.

(implementation_definition) @wrapper
[(block_literal) (message_expression) (method_parameter) (method_type) (property_attributes_declaration)] @opaque

(module_import) @import

(class_interface
  . (identifier) @name category: (_)
  [(instance_variables) (property_declaration) (method_declaration) "@end"] @body) @impl
(class_interface
  . (identifier) @name
  [(instance_variables) (property_declaration) (method_declaration) "@end"] @body
  (#set! declaration)) @class
(class_implementation . (identifier) @name category: (_) [(implementation_definition) "@end"] @body) @impl
(class_implementation . (identifier) @name [(instance_variables) (implementation_definition) "@end"] @body) @class
(protocol_declaration
  . (identifier) @name
  [(property_declaration) (method_declaration) (qualified_protocol_interface_declaration) "@end"] @body) @interface

(method_declaration (method_type) . (identifier) @name) @method
(method_declaration . (identifier) @name) @method
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @method
(method_definition . (identifier) @name (compound_statement) @body) @method
(property_declaration (struct_declaration (struct_declarator . (_) @declarator)) (#set! declaration)) @field
(instance_variable (struct_declaration (struct_declarator . (_) @declarator))) @field

; Frameworks have macros for `extern`.
(declaration
  (storage_class_specifier) @_storage
  declarator: [(identifier) (pointer_declarator)] @declarator
  (#not-eq? @_storage "static")
  (#set! declaration)) @variable

