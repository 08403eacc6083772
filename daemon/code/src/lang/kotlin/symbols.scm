[(line_comment) (block_comment)] @comment
(companion_object) @branch
[(lambda_literal) (anonymous_function) (anonymous_initializer)] @closure
[(modifiers) (function_value_parameters) (string_literal)] @opaque

(import) @import

(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration name: (_) @name (enum_class_body) @body) @enum
(class_declaration name: (_) @name (class_body)? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(type_alias type: (_) @name "=" @body) @type

(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @constructor

(property_declaration (variable_declaration (identifier) @name) . ["=" (getter) (property_delegate)]? @body) @variable
(class_parameter ["val" "var"] . (identifier) @name "="? @body) @field
(enum_entry (identifier) @name [(value_arguments) (class_body)]? @body) @variant
