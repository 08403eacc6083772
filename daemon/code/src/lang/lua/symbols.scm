(comment) @comment
(variable_declaration) @wrapper
[(function_definition) (for_statement) (while_statement) (repeat_statement)] @closure
[(if_statement) (elseif_statement) (else_statement)] @branch

(variable_declaration
  (assignment_statement (expression_list . (function_call name: (identifier) @_loader)))
  (#eq? @_loader "require")) @import

; An empty function has no block, and is no declaration for that.
(function_declaration name: (identifier) @name "end" @body) @function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name) "end" @body) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name) "end" @body) @function
(assignment_statement
  (variable_list . name: (identifier) @name)
  (expression_list . (function_definition parameters: (_) . [(comment) (block) "end"] @body))) @function
(assignment_statement
  (variable_list . name: (dot_index_expression table: (_) @owner field: (_) @name))
  (expression_list . (function_definition parameters: (_) . [(comment) (block) "end"] @body))) @function
(field name: (identifier) @name value: (function_definition parameters: (_) . [(comment) (block) "end"] @body)) @method

(assignment_statement (variable_list name: (identifier) @name) (expression_list) @body) @variable
(variable_declaration (variable_list name: (identifier) @name)) @variable
; `M.total = total` only gives another name to what is defined elsewhere.
(assignment_statement
  (variable_list . name: (dot_index_expression table: (_) @owner field: (_) @name))
  (expression_list
    .
    [(table_constructor) (string) (number) (true) (false) (function_call) (binary_expression)] @body)) @variable
