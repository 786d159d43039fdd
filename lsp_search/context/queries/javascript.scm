(variable_declarator name: (identifier) @name value: (_)? @value)
(field_definition property: (_) @name value: (_)? @value)
(formal_parameters (identifier) @name)
