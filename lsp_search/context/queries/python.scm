(import_statement name: (dotted_name . (identifier) @root) @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_statement . name: [(dotted_name) @module (aliased_import name: (_) @module)]) @statement
(import_from_statement module_name: (_) @module) @statement
(import_from_statement module_name: (_) @module name: (dotted_name) @member)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @member alias: (_) @alias))
; `from x import`, still being typed
(ERROR "from" . [(dotted_name) (identifier)] @module . "import")
; The `import x` on the line after it, which the parser takes for its end
(import_from_statement (ERROR "import" .) . name: [(dotted_name) @module (aliased_import name: (_) @module)])

(class_definition name: (_) @name)
(function_definition name: (_) @name)
(assignment left: [(identifier) @name (attribute attribute: (_) @name)] !type right: (_) @value)
(assignment left: [(identifier) @name (attribute attribute: (_) @name)] type: (_) @value)
(pattern_list (identifier) @name)
(for_statement left: (identifier) @name)
(named_expression name: (_) @name value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @name))
(type_alias_statement left: (type (identifier) @name))
(parameters (identifier) @name (#not-any-of? @name "self" "cls"))
(default_parameter name: (identifier) @name)
(typed_parameter . (identifier) @name type: (_) @value)
(typed_default_parameter name: (_) @name type: (_) @value)
