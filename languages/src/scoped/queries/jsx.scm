; A tag in lower case is HTML's, and no variable.
([(jsx_opening_element name: (identifier) @unread) (jsx_closing_element name: (identifier) @unread)
  (jsx_self_closing_element name: (identifier) @unread)] (#match? @unread "^[a-z]"))
