(start_tag
  (tag_name) @_tag
  (attribute (attribute_name) @_key [(attribute_value) @address (quoted_attribute_value (_) @address)])
  (#any-of? @_tag "script" "link")
  (#any-of? @_key "src" "href"))
