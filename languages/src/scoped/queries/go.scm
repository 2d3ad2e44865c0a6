; Definitions
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec type: [(slice_type) (array_type) (map_type)] @base)
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.typedef
(function_declaration name: (_) @name parameters: (_) @signature) @definition.function
(method_declaration
  receiver: (parameter_list (_ type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  parameters: (_) @signature) @definition.method
(method_elem name: (_) @name parameters: (_) @signature) @definition.method
(field_declaration name: (_) @name type: (_) @type) @definition.field
(field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)] @type) @definition.embedded
(field_declaration !name type: [(type_identifier) (qualified_type) (generic_type)] @base)
(interface_type (type_elem [(type_identifier) (qualified_type)] @base))
(type_parameter_declaration name: (_) @name) @definition.generic
(type_parameter_declaration name: (_) @name type: (_ (_) @bound))
(_ result: (_) @result)
[(field_declaration type: (struct_type) @scope.class) (var_spec type: (struct_type) @scope.class) (_ element: (struct_type) @scope.class) (composite_literal type: (struct_type) @scope.class)]
[(func_literal) (function_type)] @scope.closure
; The body of a function shares the scope of its parameters.
[(statement_list (block) @scope.block) (if_statement (block) @scope.block) (for_statement (block) @scope.block)]
[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)] @scope.block
[(expression_case) (type_case) (default_case) (communication_case)] @scope.block

; Variables
(parameter_declaration name: (_) @target type: (_) @type) @parameter
(variadic_parameter_declaration name: (_) @target) @parameter.rest @value
(var_spec name: (identifier) @target type: (_) @type) @bind
(var_spec . name: (identifier) @target . value: (expression_list) @value) @bind
(var_spec name: (identifier) @target) @bind
(const_spec name: (identifier) @target type: (_)? @type) @bind
(short_var_declaration
  left: (expression_list . (identifier) @target)
  right: (expression_list . [(index_expression) (type_assertion_expression) (unary_expression)] @value .)) @bind @after
(short_var_declaration left: (_) @target right: (_) @value) @bind @after
(receive_statement left: (_) @target ":=") @bind @after
(range_clause left: (expression_list . (identifier) @target) ":=") @bind @after
(range_clause left: (expression_list . (_) . (identifier) @target) ":=" right: (_) @held) @bind @after
(type_switch_statement alias: (_) @target value: (_) @after) @bind
[(expression_list) (parameter_list)] @tuple

; Imports
(import_spec name: (package_identifier) @name path: (_) @value) @import
(import_spec name: (dot) path: (_) @glob)
(import_spec !name path: (_) @value) @import
(import_spec path: (_) @module)

; Expressions
(composite_literal type: (_) @value body: (literal_value (keyed_element . (literal_element (identifier) @key.or))))
(composite_literal type: (_) @held body: (literal_value (literal_element (literal_value (keyed_element . (literal_element (identifier) @key.or))))))
(keyed_element . (literal_element (identifier) @key.or))
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @value)) @same (#any-of? @_callee "new" "make" "append"))
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(selector_expression operand: (_) @object field: (_) @key) @member
(qualified_type package: (_) @object name: (_) @key) @member
(generic_type type: (_) @callee type_arguments: (_) @arguments) @apply
(composite_literal type: (_) @value) @same
(type_conversion_expression type: (_) @value) @same
(slice_expression operand: (_) @value) @same
(unary_expression operator: "<-") @content
[(pointer_type) (parenthesized_type) (parenthesized_expression) (unary_expression) (type_assertion_expression)] @same
[(parameter_declaration) (type_elem)] @same
(index_expression operand: (_) @value) @content
(_ element: (_) @value) @list
(channel_type value: (_) @value) @list
(variadic_parameter_declaration type: (_) @value) @list
(map_type value: (_) @value) @map
[(interpreted_string_literal) (raw_string_literal) (int_literal)] @literal
(assignment_statement left: (_) @use.write)
[(inc_statement (_) @use.write) (dec_statement (_) @use.write)]
(package_clause (_) @unread)
(type_identifier) @identifier.type
[(identifier) (package_identifier)] @identifier
