(import (qualified_identifier)) @path

(package_header (qualified_identifier) @name)
(class_declaration name: (_) @name)
(object_declaration name: (_) @name)
(function_declaration name: (_) @name)
(type_alias type: (identifier) @name)
(enum_entry (identifier) @name)
(class_parameter (identifier) @name . (_) @value)
(parameter (identifier) @name . (_) @value)
(property_declaration (variable_declaration (identifier) @name) . (_)? @value)
