[(comment) (documentation_comment)] @comment
[(lambda_expression) (anonymous_method_expression) (accessor_list)] @closure
[(attribute_list) (member_access_expression)] @opaque

(using_directive) @import

(namespace_declaration name: (_) @name) @module
(file_scoped_namespace_declaration name: (_) @name ";" @body) @module
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type

(method_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(destructor_declaration "~" @name) @method
(operator_declaration "operator" @name) @method
(conversion_operator_declaration "operator" @name) @method
(indexer_declaration "this" @name accessors: (_)? @body) @method

(property_declaration name: (_) @name accessors: (_)? @body) @field
(event_declaration name: (_) @name accessors: (_)? @body) @field
(field_declaration (variable_declaration (variable_declarator name: (_) @name "="? @body))) @field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name "="? @body))) @field
(enum_member_declaration name: (_) @name) @variant
(record_declaration (parameter_list (parameter name: (_) @name) @field))
