(comment) @comment
(expression) @opaque

(block . (identifier) @name . (block_start) @body (#eq? @name "locals")) @module
; A block goes by its last label, or else by its type. Nested ones count as local.
(block (string_lit (template_literal) @name) . (block_start) @body) @variable
(block (identifier) @name . (block_start) @body) @variable
(attribute . (identifier) @name (expression) @body) @variable
