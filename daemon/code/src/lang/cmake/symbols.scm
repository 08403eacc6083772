[(line_comment) (bracket_comment)] @comment
[(foreach_loop) (while_loop)] @closure
(argument_list) @opaque

(normal_command (identifier) @_command (#match? @_command "(?i)^(include|find_package)$")) @import

(function_def (function_command (argument_list . (argument) @name)) [(body) (endfunction_command)] @body) @function
(macro_def (macro_command (argument_list . (argument) @name)) [(body) (endmacro_command)] @body) @macro

(normal_command
  (identifier) @_command
  (argument_list . (argument) @name . (_)? @body)
  (#match? @_command "(?i)^(set|option|cmake_dependent_option|find_(file|library|path|program))$")
  (#match? @name "^[\\w.+-]+$")) @variable
(normal_command
  (identifier) @_command
  (argument_list . (argument) @name . (_)? @body)
  (#match? @_command "(?i)^add_(executable|library|custom_target)$")
  (#match? @name "^[\\w.:+-]+$")) @module
