(import_declaration) @path

(package_declaration (_) @name)
(class_declaration name: (_) @name)
(interface_declaration name: (_) @name)
(enum_declaration name: (_) @name)
(enum_constant name: (_) @name)
(record_declaration name: (_) @name)
(annotation_type_declaration name: (_) @name)
(method_declaration name: (_) @name)
(formal_parameter type: (_) @value name: (_) @name)
(field_declaration type: (_) @value declarator: (variable_declarator name: (_) @name))
(local_variable_declaration type: (_) @value declarator: (variable_declarator name: (_) @name))
