(ambient_declaration) @wrapper
[(type_annotation) (type_arguments) (type_parameters)] @opaque

(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @module
(module name: (_) @name) @module

(function_signature name: (_) @name) @function
(method_signature name: (_) @name) @method
(abstract_method_signature name: (_) @name) @method
(property_signature name: (_) @name) @field
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(public_field_definition name: (_) @name) @field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name (#set! hoisted)) @field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name (#set! hoisted)) @field
(enum_assignment name: (_) @name) @variant
(enum_body name: (_) @name @variant)
