(call
  !receiver
  method: (identifier) @_f
  arguments: (argument_list . (string . (string_content) @module .))
  (#eq? @_f "require")) @statement
(call receiver: (constant) @mention)
(scope_resolution scope: (constant) @mention)

(class name: [(constant) @name (scope_resolution name: (_) @name)])
(module name: [(constant) @name (scope_resolution name: (_) @name)])
(method name: (_) @name)
(singleton_method name: (_) @name)
(method_parameters (identifier) @name)
(assignment left: [(identifier) (constant) (instance_variable)] @name right: (_) @value)
