(function_call name: (identifier) @_f arguments: (arguments . (string) @module) (#eq? @_f "require"))
(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: (function_call name: (identifier) @_f arguments: (arguments . (string) @module)))
  (#eq? @_f "require"))
(dot_index_expression table: (identifier) @mention)

(function_declaration
  name: [(identifier) @name (dot_index_expression field: (_) @name) (method_index_expression method: (_) @name)])
(assignment_statement (variable_list name: (identifier) @name) (expression_list . value: (_) @value))
(parameters name: (identifier) @name)
