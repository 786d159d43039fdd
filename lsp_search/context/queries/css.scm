(import_statement (string_value (string_content) @mention))
(import_statement (call_expression (arguments [(plain_value) @address (string_value (string_content) @address)])))

(class_selector (class_name) @name)
(id_selector (id_name) @name)
