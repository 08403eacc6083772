; What C++ adds to C.

[(template_declaration) (friend_declaration)] @wrapper
[(template_argument_list) (template_parameter_list) (field_initializer_list)] @opaque

(using_declaration) @import

(namespace_definition !name) @private
(namespace_definition name: (_) @name) @module
(class_specifier name: (_) @declarator body: (_)) @class
(alias_declaration name: (_) @name type: (_) @body) @type
(concept_definition name: (_) @name "=" @body) @interface

(function_definition declarator: (_) @declarator (field_initializer_list) @body) @function
(function_definition declarator: (_) @declarator [(default_method_clause) (delete_method_clause)] @body) @function
(field_declaration declarator: (_) @declarator default_value: (_) @body) @variable
