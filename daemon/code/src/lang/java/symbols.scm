[(line_comment) (block_comment)] @comment
[(modifiers) (string_literal) (field_access)] @opaque

(import_declaration) @import

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum

(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor

(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body)) @field
(constant_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body)) @constant
(enum_constant name: (_) @name arguments: (_)? @body) @variant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
