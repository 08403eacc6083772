(comment) @comment
[(if) (unless) (elsif) (else) (singleton_class)] @branch
[(method_parameters) (string)] @opaque

(call
  !receiver
  method: (identifier) @_callee
  (#any-of? @_callee "require" "require_relative" "load" "autoload")) @import

(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] "end" @body) @module
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] "end" @body) @class
(method name: (_) @name "end"? @body) @function
(singleton_method name: (_) @name "end"? @body) @method
(alias name: (_) @name alias: (_) @body) @function

(assignment left: (constant) @name right: (_) @body) @constant
(assignment left: (instance_variable) @name right: (_) @body (#set! hoisted)) @field
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_callee "attr_reader" "attr_writer" "attr_accessor")) @variable

; The associations and scopes of a model.
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_callee "belongs_to" "has_one" "has_many" "has_and_belongs_to_many")) @variable
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . (simple_symbol) @name . [(lambda body: (_) @body) (call block: (_) @body)])
  (#eq? @_callee "scope")) @function

; Calls that define methods. A prefix gives them names that the text does not spell.
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list (simple_symbol) @name) @_arguments
  (#eq? @_callee "delegate")
  (#match? @_arguments "\\bto\\b")
  (#not-match? @_arguments "\\bprefix(:| +=>)")) @function
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . (_) (simple_symbol) @name)
  (#eq? @_callee "def_delegators")) @function
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . (_) (simple_symbol) @name .)
  (#eq? @_callee "def_delegator")) @function
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_callee "alias_method" "define_method" "define_singleton_method")) @function

; A task of Rake. One that defines something is none, as what it defines is not its own.
(call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list . [(simple_symbol) @name (pair key: [(simple_symbol) (hash_key_symbol)] @name)])
  block: (_) @body
  (#eq? @_callee "task")
  (#not-match? @body "\\b(def|class|module|alias)\\s|\\b[A-Z]\\w*\\s*=[^=~>]")) @block

; A test keeps the quotes of its title, so that it is never taken for a method of that name.
(call
  method: (identifier) @_callee
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#any-of? @_callee "describe" "context" "it" "test" "scenario" "specify")
  (#set! test)) @function
