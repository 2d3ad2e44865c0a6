; Definitions
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.enumerator
(method_declaration name: (_) @name parameters: (_) @signature) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @signature) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @definition.component))
(field_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.field
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.field
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(object_creation_expression type: (_) @value (class_body) @base @scope.class)
(type_parameter (type_identifier) @name) @definition.generic
(type_parameter (type_identifier) @name (type_bound (_) @bound))
(method_declaration type: (_) @result)
(lambda_expression body: (_) @return)
(lambda_expression) @scope.closure
[(block) (constructor_body) (switch_block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope.block

; Variables
(formal_parameter type: (_) @type name: (_) @target) @parameter
(spread_parameter (variable_declarator name: (_) @target)) @parameter.rest
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
((local_variable_declaration type: (_) @_type declarator: (_ name: (_) @target @after value: (_) @value)) @bind (#eq? @_type "var"))
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @target @after)) @bind
((enhanced_for_statement type: (_) @_type name: (_) @target value: (_) @each @after) @bind (#eq? @_type "var"))
(enhanced_for_statement type: (_) @type name: (_) @target value: (_) @after) @bind
(resource type: (_) @type name: (_) @target @after) @bind
(catch_formal_parameter (catch_type) @type name: (_) @target) @bind
(instanceof_expression right: (_) @type name: (_) @target @after) @bind
(type_pattern . (_) @type (identifier) @target @after) @bind

; Imports
(import_declaration (scoped_identifier name: (_) @name) @value . ";") @import
(import_declaration (_) @glob . (asterisk))
(package_declaration [(identifier) (scoped_identifier)] @glob)

; Expressions
(method_invocation object: (_) @object name: (_) @key arguments: (_) @arguments) @call
(method_invocation !object name: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @call.new
(field_access object: (_) @value field: (this)) @same
(field_access object: (_) @object field: (_) @key) @member
(method_reference . (_) @object (identifier) @key .) @member @use.address
(scoped_identifier scope: (_) @object name: (_) @key) @member.path
(scoped_type_identifier . (_) @object (type_identifier) @key .) @member.path
(generic_type . (_) @callee (type_arguments) @arguments) @apply
(cast_expression type: (_) @value) @same
[(parenthesized_expression) (wildcard) (annotated_type) (assignment_expression)] @same
(ternary_expression consequence: (_) @value alternative: (_) @value) @either
(catch_type) @either
(array_access array: (_) @value) @content
(array_type element: (_) @value) @list
(array_creation_expression type: (_) @value) @list
(this) @this
(super) @super
[(string_literal) (class_literal)] @literal
(assignment_expression left: (_) @use.write)
(update_expression (_) @use.write)
[(annotation name: (_) @use.type) (marker_annotation name: (_) @use.type)]
(annotation name: (_) @value arguments: (_ (element_value_pair key: (_) @key.field)))
(switch_label (identifier) @key.or)
[(labeled_statement (identifier) @unread) (break_statement (identifier) @unread) (continue_statement (identifier) @unread)]
[(type_identifier) (integral_type) (floating_point_type) (boolean_type)] @identifier.type
(identifier) @identifier
