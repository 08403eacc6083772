[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
; Also an opened macro block.
(foreign_mod_item) @branch
(closure_expression) @closure
[(token_tree) (parameters) (macro_rule) (enum_variant) (field_expression)] @opaque

(use_declaration) @import
(extern_crate_declaration) @import

(mod_item name: (_) @name) @module
(struct_item name: (_) @name body: (ordered_field_declaration_list) (#set! bodiless)) @struct
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name type: (_) @body) @type
(associated_type name: (_) @name (#set! declaration)) @type
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name . ["{" "(" "["] @body) @macro
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name body: (_) (#set! bodiless)) @variant
(enum_variant name: (_) @name) @variant

(impl_item
  type: [
    (type_identifier) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (reference_type type: [(type_identifier) @name (generic_type type: (type_identifier) @name)])
    (dynamic_type trait: (type_identifier) @name)
  ]) @impl
(impl_item type: (_) @name (#set! fallback)) @impl
