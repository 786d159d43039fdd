(using_directive !name [(identifier) (qualified_name)] @module) @statement
(using_directive name: (identifier) @alias (qualified_name) @module) @statement

(namespace_declaration name: (_) @name)
(file_scoped_namespace_declaration name: (_) @name)
(class_declaration name: (_) @name)
(struct_declaration name: (_) @name)
(record_declaration name: (_) @name)
(interface_declaration name: (_) @name)
(enum_declaration name: (_) @name)
(enum_member_declaration name: (_) @name)
(delegate_declaration name: (_) @name)
(method_declaration name: (_) @name)
(property_declaration name: (_) @name)
(variable_declarator name: (_) @name)
(parameter name: (_) @name)
