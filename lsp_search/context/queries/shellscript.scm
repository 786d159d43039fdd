(function_definition name: (_) @name)
(variable_assignment name: (variable_name) @name)
(for_statement variable: (_) @name)
