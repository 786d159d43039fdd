(namespace_use_declaration) @path

(namespace_definition name: (_) @name)
(class_declaration name: (_) @name)
(interface_declaration name: (_) @name)
(trait_declaration name: (_) @name)
(enum_declaration name: (_) @name)
(function_definition name: (_) @name)
(method_declaration name: (_) @name)
(const_element . (name) @name)
(property_element name: (_) @name)
(simple_parameter type: (_)? @value name: (_) @name)
(property_promotion_parameter type: (_)? @value name: (_) @name)
(assignment_expression left: (variable_name) @name right: (_) @value)
