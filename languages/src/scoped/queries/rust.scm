; Definitions
(struct_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(union_item name: (_) @name) @definition.union
(trait_item name: (_) @name) @definition.interface
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(type_item name: (_) @name type: (_) @type) @definition.typedef
(associated_type name: (_) @name) @definition.typedef
(associated_type bounds: (trait_bounds (_) @base))
(enum_variant name: (_) @name) @definition.enumerator
(field_declaration name: (_) @name type: (_) @type) @definition.field
(ordered_field_declaration_list type: (_) @part)
(const_item name: (_) @name type: (_) @type) @definition.variable
(static_item name: (_) @name type: (_) @type) @definition.variable
(function_item name: (_) @name parameters: (_) @signature) @definition.function
(function_signature_item name: (_) @name parameters: (_) @signature) @definition.function
(macro_definition name: (_) @name) @definition.macro
(mod_item name: (_) @name body: (_)) @definition.namespace
(mod_item name: (_) @name !body) @definition.module
(impl_item
  type: [
    (type_identifier) @name
    (primitive_type) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (reference_type type: [(type_identifier) @name (primitive_type) @name (generic_type type: (_) @name)])
  ] @owner) @definition.impl
(impl_item type: [(tuple_type) (array_type) (dynamic_type) (pointer_type) (unit_type) (function_type)]) @scope.impl
(impl_item trait: (_) @base)
(type_parameter name: (_) @name) @definition.generic
(const_parameter name: (_) @name) @definition.generic
(type_parameter name: (_) @name bounds: (trait_bounds (_) @bound))
(where_predicate left: (type_identifier) @name bounds: (trait_bounds (_) @bound))
(function_item return_type: (_) @result)
(function_signature_item return_type: (_) @result)
(closure_expression body: (_) @return)
(closure_expression) @scope.closure
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope.block
(else_clause) @scope.outside
((macro_invocation (token_tree) @embedded.items) (#match? @embedded.items "^[{]"))
((macro_invocation (token_tree) @embedded) (#not-match? @embedded "^[{]"))

; Variables
(self_parameter (self) @target) @parameter.receiver
(parameter pattern: (_) @target type: (_) @type) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern)] @parameter)
(let_declaration pattern: (_) @target type: (_)? @type value: (_)? @value) @bind @after
(let_condition pattern: (_) @target value: (_) @value) @bind @after
(for_expression pattern: (_) @target value: (_) @each @after) @bind
(match_expression value: (_) @value body: (_ (match_arm pattern: (match_pattern . (_) @target) @bind)))
(tuple_struct_pattern type: (_) @callee) @pattern.variant
(struct_pattern type: (_) @type) @pattern.struct
(field_pattern name: (field_identifier) @key pattern: (_) @target) @pattern.field
(field_pattern name: (shorthand_field_identifier) @key @target) @pattern.field
(slice_pattern) @pattern.list
[(ref_pattern) (reference_pattern) (mut_pattern) (or_pattern) (captured_pattern)] @pattern.same
[(tuple_pattern) (tuple_expression) (tuple_type)] @tuple

; Imports
(use_declaration argument: [(identifier) @name (scoped_identifier name: (_) @name)] @value @import)
(use_list [(identifier) @name (scoped_identifier name: (_) @name)] @value @import)
(use_as_clause path: (_) @value alias: (_) @name) @import
(scoped_use_list path: [(identifier) @name (scoped_identifier name: (_) @name)] @value list: (use_list (self))) @import
(scoped_use_list path: (_) @value list: (_) @prefix)
(use_wildcard (_) @glob)
(scoped_use_list path: (_) @glob list: (use_list (use_wildcard . "*")))
(scoped_use_list path: (_) @use.scope)
(crate) @module
(scoped_identifier path: (self) @module.here)
(scoped_type_identifier path: (self) @module.here)
(scoped_use_list path: (self) @module.here)
(use_wildcard (self) @module.here)
[(super) (scoped_identifier name: (super))] @module.above

; Expressions
([(type_identifier) (identifier)] @this (#eq? @this "Self"))
(struct_expression name: (_) @value body: (_ (field_initializer field: (_) @key.field)))
(struct_expression name: (_) @value body: (_ (shorthand_field_initializer (identifier) @key.and)))
(struct_expression name: (_) @value) @same
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(field_expression value: (_) @object field: (_) @key) @member
(scoped_identifier path: (_) @object name: (_) @key) @member.path
(scoped_type_identifier path: (_) @object name: (_) @key) @member.path
(generic_type type: (_) @callee type_arguments: (_) @arguments) @apply
(generic_type_with_turbofish type: (_) @callee type_arguments: (_) @arguments) @apply
(generic_function function: (_) @callee type_arguments: (_) @arguments) @apply
(type_binding type: (_) @value) @same
(qualified_type alias: (_) @value) @same
(bounded_type . (_) @value) @same
[(reference_type) (pointer_type) (abstract_type) (dynamic_type) (bracketed_type) (scoped_identifier !path)] @same
[(reference_expression) (parenthesized_expression) (unary_expression) (await_expression) (type_cast_expression)] @same
[(block) (unsafe_block) (else_clause)] @same
(expression_statement [(if_expression) (match_expression) (block) (unsafe_block)]) @same
(match_arm value: (_) @value) @same
(match_expression body: (_) @value) @same
(match_block) @either
(if_expression consequence: (_) @value alternative: (_) @value) @either
(index_expression . (_) @value (range_expression)) @same
[(index_expression) (try_expression)] @content
[(array_type) (array_expression)] @list
[(string_literal) (raw_string_literal) (integer_literal) (char_literal) (lifetime)] @literal
(macro_invocation macro: (_) @use.macro)
(assignment_expression left: (_) @use.write)
(compound_assignment_expr left: (_) @use.write)
[(type_identifier) (primitive_type)] @identifier.type
(token_tree [(identifier) (self) (primitive_type)] @unread)
(token_repetition (identifier) @unread)
(token_tree_pattern (identifier) @unread)
[(lifetime (identifier) @unread) (label (identifier) @unread) (attribute (identifier) @unread)]
[(identifier) (self)] @identifier
