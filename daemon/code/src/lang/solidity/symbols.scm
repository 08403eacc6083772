(comment) @comment

(import_directive) @import

(contract_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(enum_value) @name @variant
(user_defined_type_definition name: (_) @name) @type

(function_definition name: (_) @name) @function
(modifier_definition name: (_) @name) @function
(constructor_definition "constructor" @name) @constructor
(fallback_receive_definition ["receive" "fallback"] @name) @function
(event_definition name: (_) @name ";" @body) @function
(error_declaration name: (_) @name ";" @body) @function

(struct_member name: (_) @name) @field
(state_variable_declaration name: (_) @name) @field
(constant_variable_declaration name: (_) @name) @constant
