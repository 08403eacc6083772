(comment) @comment
[(option) (field_options)] @opaque

(import) @import

(package (full_ident) @name ";" @body (#set! open-ended)) @module
(message (message_name) @name (message_body) @body) @struct
(group (message_name) @name (message_body) @body) @struct
(enum (enum_name) @name (enum_body) @body) @enum
(oneof (identifier) @name "{" @body) @enum
(extend (full_ident) @name (message_body) @body) @impl
(service (service_name) @name "{" @body) @interface
(rpc (rpc_name) @name ["{" ";"] @body) @method

; A field's number is part of its signature, and its options are not.
(field (identifier) @name ["[" ";"] @body) @field
(map_field (identifier) @name ["[" ";"] @body) @field
(oneof_field (identifier) @name ["[" ";"] @body) @field
(enum_field (identifier) @name ["[" ";"] @body) @variant
