; What only JavaScript has. The rest is in ecmascript.scm.
(class_heritage (_) @base)
(field_definition property: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @body) @definition.method
(field_definition property: (_) @name value: (_)? @value) @definition.field
(assignment_expression
  left: (member_expression object: (this) @owner property: (_) @name)
  right: (_) @value
  (#not-match? @value "^(async )?function|=>")) @definition.field
(formal_parameters (_) @parameter)
