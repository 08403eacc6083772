(comment) @comment
[(script_block_expression) (foreach_statement) (for_statement) (while_statement)] @closure
[(if_statement) (elseif_clause) (else_clause)] @branch

(command (command_invokation_operator) @_operator (#eq? @_operator ".")) @import
(command command_name: (_) @_loader (#match? @_loader "(?i)^(using|import-module)$")) @import

(function_statement (function_name) @name "{" @body) @function
(class_statement . (simple_name) @name "{" @body) @class
(class_method_definition (simple_name) @name "{" @body) @method
(class_property_definition (variable) @name "=" @body) @field
(class_property_definition (variable) @name) @field
(enum_statement (simple_name) @name "{" @body) @enum
(enum_member (simple_name) @name) @variant

(script_parameter (variable) @name (script_parameter_default)? @body) @variable
(assignment_expression
  . (_) @declarator
  value: (_) @body
  (#not-match? @declarator "(?i)^\\$(env:|null$)")) @variable
