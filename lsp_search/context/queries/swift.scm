(import_declaration (identifier . (simple_identifier) @module @alias)) @statement

(class_declaration name: (type_identifier) @name)
(protocol_declaration name: (type_identifier) @name)
(typealias_declaration name: (type_identifier) @name)
(function_declaration name: (simple_identifier) @name)
(enum_entry name: (simple_identifier) @name)
(parameter name: (simple_identifier) @name)
(pattern bound_identifier: (simple_identifier) @name)
