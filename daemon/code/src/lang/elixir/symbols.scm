(comment) @comment
[(string) (sigil) (charlist)] @opaque

(call target: (identifier) @_word (#any-of? @_word "alias" "import" "require" "use")) @import

(call
  target: (identifier) @_word
  (arguments . [(alias) @name (dot right: (alias) @name)] (keywords)? @body)
  (do_block)? @body
  (#eq? @_word "defmodule")) @module
(call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body (#eq? @_word "defprotocol")) @interface

; An implementation has the name of its type if it names one, and else that of its protocol.
(call
  target: (identifier) @_word
  (arguments (keywords . (pair value: (alias) @name)))
  (do_block) @body
  (#eq? @_word "defimpl")) @impl
(call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body (#eq? @_word "defimpl") (#set! fallback)) @impl

(call
  target: (identifier) @_word
  (arguments
    .
    [(identifier) @name
     (call target: (identifier) @name)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_word "def" "defp" "defn" "defnp")) @function
(call
  target: (identifier) @_word
  (arguments
    .
    [(identifier) @name
     (call target: (identifier) @name)
     (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_word "defmacro" "defmacrop")) @macro
(call
  target: (identifier) @_word
  (arguments . [(identifier) @name (call target: (identifier) @name)])
  (#eq? @_word "defdelegate")) @function
(call
  target: (identifier) @_word
  (arguments . (binary_operator left: (call target: (identifier) @name) operator: "when"))
  (#any-of? @_word "defguard" "defguardp")) @macro

; The fields of a struct, and of a schema of Ecto.
(call
  target: (identifier) @_word
  (arguments
    [(list (atom) @name)
     (list (keywords (pair key: (keyword) @name)))
     (keywords (pair key: (keyword) @name))])
  (#any-of? @_word "defstruct" "defexception")) @variable
(call
  target: (identifier) @_word
  (arguments . (atom) @name)
  (#any-of? @_word "field" "belongs_to" "has_one" "has_many" "many_to_many" "embeds_one" "embeds_many")) @variable

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_word
    (arguments
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::" right: (_) @body)))
  (#any-of? @_word "type" "typep" "opaque")) @type
(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_word
    (arguments
      [(binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")
       (binary_operator left: (binary_operator left: (call target: (identifier) @name)) operator: "when")]))
  (#any-of? @_word "callback" "macrocallback")) @function
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name (arguments) @body)
  (#not-any-of? @name
    "after_compile" "after_verify" "before_compile" "behaviour" "callback" "compile" "deprecated" "derive" "describetag"
    "dialyzer" "doc" "enforce_keys" "external_resource" "fallback_to_any" "file" "impl" "macrocallback" "moduledoc"
    "moduletag" "on_definition" "on_load" "opaque" "optional_callbacks" "shortdoc" "spec" "tag" "type" "typedoc"
    "typep" "vsn")) @constant

; A test keeps the quotes of its title, so that it is never taken for a function of that name.
(call
  target: (identifier) @_word
  (arguments . (string) @name)
  (do_block) @body
  (#any-of? @_word "describe" "test" "property")
  (#set! test)) @function
