(comment) @comment
[(function_definition) (arguments) (for_statement) (while_statement)] @closure
(if_statement) @branch

(call function: (identifier) @_loader (#any-of? @_loader "library" "require" "source")) @import

(binary_operator
  lhs: [(identifier) (string)] @name
  operator: ["<-" "=" "<<-"]
  rhs: (function_definition body: (_) @body)) @function
(binary_operator
  lhs: (identifier) @name
  operator: ["<-" "="]
  rhs: (call function: (_) @_maker arguments: (_) @body)
  (#match? @_maker "(^|:)(R6Class|setRefClass|new_class|ggproto)$")) @class
(argument name: (identifier) @declarator value: (function_definition body: (_) @body)) @method

(call
  function: (identifier) @_maker
  arguments: (arguments . (argument value: (string) @name) . (comma)? @body)
  (#eq? @_maker "setGeneric")) @function
(call
  function: (identifier) @_maker
  arguments: (arguments . (argument value: (string) @name) (argument value: (function_definition body: (_) @body)))
  (#eq? @_maker "setMethod")) @method
(call
  function: (identifier) @_maker
  arguments: (arguments . (argument value: (string) @name) . (comma)? @body)
  (#eq? @_maker "setClass")) @class

(binary_operator lhs: (identifier) @name operator: ["<-" "="] rhs: (_) @body) @variable
(binary_operator operator: "->" rhs: (identifier) @name) @variable
