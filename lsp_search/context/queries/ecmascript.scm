; What JavaScript and TypeScript share.
(import_statement source: (string) @module) @statement
(import_statement (import_clause (identifier) @alias) source: (string) @module)
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (string) @module)
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @member alias: (_)? @alias)))
  source: (string) @module)
(export_statement source: (string) @module) @statement
(call_expression function: (import) arguments: (arguments . (string) @module))
(call_expression function: (identifier) @_f arguments: (arguments . (string) @module) (#eq? @_f "require"))
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern (shorthand_property_identifier_pattern) @member)
    (object_pattern (pair_pattern key: (_) @member value: (identifier) @alias))
  ]
  value: (call_expression function: (identifier) @_f arguments: (arguments . (string) @module))
  (#eq? @_f "require"))

(class_declaration name: (_) @name)
(function_declaration name: (_) @name)
(generator_function_declaration name: (_) @name)
(method_definition name: (_) @name (#not-eq? @name "constructor"))
(array_pattern (identifier) @name)
(shorthand_property_identifier_pattern) @name
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value)
