; In addition to c.scm.
(qualified_identifier scope: (namespace_identifier) @mention)

(class_specifier name: (_) @name body: (_))
(namespace_definition name: (_) @name)
(alias_declaration name: (_) @name)
(function_declarator declarator: (qualified_identifier name: (identifier) @name))
(reference_declarator (identifier) @name)
