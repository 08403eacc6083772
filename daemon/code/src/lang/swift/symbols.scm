[(comment) (multiline_comment)] @comment
[(lambda_literal) (statements)] @closure
[(modifiers) (parameter) (line_string_literal)] @opaque

(import_declaration) @import

(class_declaration declaration_kind: "extension" name: (user_type (type_identifier) @name .) @owner) @impl
(class_declaration declaration_kind: "extension" name: (_) @name (#set! fallback)) @impl
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (_) @name "=" @body) @type
(associatedtype_declaration "associatedtype" . (_) @name (#set! declaration)) @type

(function_declaration "func" . name: _ @name) @function
(protocol_function_declaration "func" . name: _ @name) @method
(init_declaration "init" @name) @constructor
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method

(property_declaration
  name: (pattern (simple_identifier) @name)
  [(computed_property) (willset_didset_block)]? @body) @variable
(protocol_property_declaration name: (pattern (simple_identifier) @name) (#set! declaration)) @field
(enum_entry name: (simple_identifier) @name) @variant
