; What JavaScript and TypeScript share. Each has a query of its own that comes first.

; Imports
((variable_declarator name: (identifier) @name value: (call_expression function: (identifier) @_callee) @value) @import.whole
  (#eq? @_callee "require"))
((variable_declarator
  name: (object_pattern (shorthand_property_identifier_pattern) @name @key @import)
  value: (call_expression function: (identifier) @_callee) @value)
  (#eq? @_callee "require"))
((call_expression function: (identifier) @_callee arguments: (arguments (string) @value @module)) @same (#eq? @_callee "require"))
(import_statement (import_clause (identifier) @name @import.default) source: (_) @value)
(import_statement (import_clause (namespace_import (identifier) @name) @import) source: (_) @value)
(import_statement (import_clause (named_imports) @prefix) source: (_) @value)
(export_statement (export_clause) @prefix source: (_) @value)
(export_statement (namespace_export (_) @name) @import source: (_) @value)
(export_statement "*" source: (_) @glob)
[(import_specifier name: (_) @value alias: (_) @name) (export_specifier name: (_) @value alias: (_) @name)] @import
(import_specifier name: (_) @name @value !alias) @import
(export_statement (export_clause (export_specifier name: (_) @name @value !alias) @import) source: (_))
((export_statement "default" [(identifier) @value (object) @value (new_expression) @value (_ name: (_) @value)]) @import (#set! name "default"))
((assignment_expression left: (member_expression) @_left right: (_) @glob.read) (#eq? @_left "module.exports"))
((program (expression_statement
  (assignment_expression left: (member_expression) @_left right: [(identifier) @value (_ name: (_) @value)]) @import))
  (#eq? @_left "module.exports")
  (#set! name "*"))
[(import_statement source: (_) @module) (export_statement source: (_) @module)]

; Definitions
(class_declaration name: (_) @name) @definition.class
(class name: (_) @name) @definition.class
[(function_declaration name: (_) @name parameters: (_) @signature)
 (generator_function_declaration name: (_) @name parameters: (_) @signature)] @definition.function
(method_definition "get" name: (_) @name) @definition.property
(method_definition name: [(property_identifier) (private_property_identifier) (string)] @name parameters: (_) @signature) @definition.method
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @body) @definition.function
(variable_declarator name: (identifier) @name value: (class) @body) @definition.class
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression) (generator_function)] @body) @definition.method
(pair key: (property_identifier) @name value: (_) @value) @definition.field
(object (shorthand_property_identifier) @name @value @import)
((assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @body) @definition.method
  (#eq? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @body) @definition.function
  (#any-of? @_object "exports" "module.exports"))
(assignment_expression
  left: (member_expression object: [(identifier) (this)] @owner property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @body) @definition.method
[(function_expression name: (_) @name) (generator_function name: (_) @name)] @definition.function
(return_statement (_) @return)
(arrow_function body: (_) @return)
(arrow_function) @scope.closure
[(function_expression) (generator_function) (method_definition)] @scope.function
[(object) (class)] @scope.class
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope.block

; Variables
(arrow_function parameter: (_) @parameter)
(variable_declaration (variable_declarator name: (_) @target value: (_)? @value) @bind.hoisted)
(lexical_declaration (variable_declarator name: (_) @target value: (_)? @value) @bind)
(for_in_statement kind: _ left: (_) @target operator: "of" right: (_) @each) @bind
(for_in_statement kind: _ left: (_) @target) @bind
(catch_clause parameter: (_) @target) @bind
(pair_pattern key: (_) @key value: (_) @target) @pattern.field
(shorthand_property_identifier_pattern) @key @target @pattern.field
[(assignment_pattern left: (_) @target) (object_assignment_pattern left: (_) @target)] @pattern.same
(object_pattern) @pattern.same
(rest_pattern) @pattern.rest
(array_pattern) @pattern.list

; Expressions
((member_expression object: (_) @value property: (_) @_property) @same (#eq? @_property "prototype"))
(member_expression object: (_) @object property: (_) @key) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call.new
(subscript_expression object: (_) @value) @content
[(parenthesized_expression) (await_expression) (assignment_expression)] @same
(binary_expression operator: ["||" "??"]) @either
(ternary_expression consequence: (_) @value alternative: (_) @value) @either
(array) @list
(this) @this
(super) @super
[(string) (template_string) (number) (regex)] @literal
[(assignment_expression left: (_) @use.write) (augmented_assignment_expression left: (_) @use.write)]
(update_expression argument: (_) @use.write)
[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
