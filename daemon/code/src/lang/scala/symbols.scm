[(comment) (block_comment)] @comment
[(lambda_expression) (case_clause) (block) (indented_block) (instance_expression) (given_definition)] @closure
(extension_definition) @branch
[(annotation) (parameters) (string)] @opaque

(import_declaration) @import

(package_object name: (_) @name) @module
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(simple_enum_case name: (_) @name) @variant
(full_enum_case name: (_) @name) @class
(type_definition name: (_) @name "="? @body) @type

(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(given_definition name: (_) @name) @variable

(val_definition pattern: [(identifier) (operator_identifier)] @name) @variable
(val_definition pattern: [(identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(var_definition pattern: [(identifier) (operator_identifier)] @name) @variable
(var_definition pattern: [(identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(class_parameter name: (_) @name "="? @body) @field
