(comment) @comment
(declaration_command) @wrapper
[(if_statement) (elif_clause) (else_clause)] @branch
[(for_statement) (while_statement)] @closure
[(command) (test_command) (variable_assignment)] @opaque

(command name: (command_name) @_program (#any-of? @_program "source" ".")) @import

(function_definition name: (_) @name) @function
(variable_assignment name: (variable_name) @name) @variable
