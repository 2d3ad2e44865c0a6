; Definitions
(decorated_definition
  (decorator (identifier) @_decorator)
  definition: (function_definition name: (_) @name) @definition.property
  (#any-of? @_decorator "property" "cached_property"))
(function_definition name: (_) @name parameters: (_) @signature) @definition.function
(class_definition name: (_) @name) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(module (expression_statement (assignment left: (identifier) @name right: (lambda) @body) @definition.function))
((assignment left: (identifier) @name right: (call function: (_) @_callee)) @definition.generic (#match? @_callee "^(\\w+\\.)?TypeVar$"))
((assignment left: (identifier) @name right: (call arguments: (_ (keyword_argument name: (_) @_key value: (_) @bound)))) (#eq? @_key "bound"))
(assignment left: (attribute object: (identifier) @owner attribute: (_) @name) type: (_)? @type right: (_)? @value) @definition.field
(pattern_list (attribute object: (identifier) @owner attribute: (_) @name) @definition.field)
(lambda) @scope.closure
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block
(_ body: (_) . (for_in_clause right: (_) @scope.outside))
(default_parameter value: (_) @scope.outside)
(typed_default_parameter value: (_) @scope.outside)
[(typed_parameter type: (_) @scope.outside) (typed_default_parameter type: (_) @scope.outside)]
(function_definition return_type: (_) @scope.outside)
(function_definition return_type: (_) @result)
(return_statement (_) @return)
(lambda body: (_) @return)

; Variables
((parameters . [(identifier) @target (typed_parameter . (identifier) @target type: (_) @type)] @parameter.receiver)
  (#any-of? @target "self" "cls"))
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(default_parameter name: (_) @target) @parameter
(typed_parameter . (identifier) @target type: (_) @type) @parameter
(typed_parameter . [(list_splat_pattern) (dictionary_splat_pattern)] @target) @parameter
(typed_default_parameter name: (_) @target type: (_) @type) @parameter
(assignment left: (_) @target type: (_)? @type right: (_)? @value) @bind.hoisted
(augmented_assignment left: (identifier) @target) @bind.hoisted
(named_expression name: (_) @target value: (_) @value) @bind.hoisted
(for_statement left: (_) @target @bind.hoisted right: (_) @each)
(for_in_clause left: (_) @target right: (_) @each) @bind
((with_item (as_pattern . (_) @value alias: (as_pattern_target (_) @target)) @bind.hoisted) (#set! name "__enter__"))
(as_pattern . (_) @value alias: (as_pattern_target (_) @target)) @bind.hoisted
[(as_pattern (case_pattern) (identifier) @target) (splat_pattern (identifier) @target)] @bind.hoisted
(keyword_pattern (dotted_name . (identifier) @target .)) @bind.hoisted
(case_pattern (dotted_name . (identifier) @target .)) @bind.hoisted
[(list_splat_pattern) (dictionary_splat_pattern)] @pattern.rest
[(pattern_list) (tuple_pattern) (list_pattern) (tuple) (expression_list)] @tuple
(global_statement (identifier) @outer.global)
(nonlocal_statement (identifier) @outer)

; Imports
(import_statement name: (dotted_name . (identifier) @name @value @module)) @import
(import_statement name: (aliased_import name: (dotted_name . (identifier) @module)))
(aliased_import name: (_) @value alias: (_) @name) @import
(import_from_statement module_name: (dotted_name . (identifier) @module))
(import_from_statement module_name: (_) @value name: (_) @prefix)
(import_from_statement name: (dotted_name (identifier) @name) @value @import)
(import_from_statement module_name: (_) @glob (wildcard_import))
(import_prefix) @module
[(dotted_name) (relative_import)] @path

; Types in quotes. Words side by side are prose.
([(_ type: (type (string (string_content) @value @embedded.type) @same))
  (_ return_type: (type (string (string_content) @value @embedded.type) @same))
  (generic_type (identifier) @_generic (type_parameter (type (string (string_content) @value @embedded.type) @same)))
  (type (subscript value: (_) @_generic subscript: (string (string_content) @value @embedded.type) @same))
  (type (subscript subscript: (subscript value: (_) @_generic subscript: (string (string_content) @value @embedded.type) @same)))
  (call function: (_) @_callee arguments: (_ (keyword_argument value: (string (string_content) @value @embedded.type) @same)))]
  (#not-match? @_generic "(Annotated|Literal)$")
  (#match? @_callee "TypeVar$")
  (#not-match? @value "\\w\\s+\\w"))

; Expressions
([(type [(identifier) (attribute)] @this) (expression_statement [(identifier) (attribute)] @this)] (#match? @this "^(\\w+\\.)?Self$"))
(call function: (_) @value arguments: (argument_list (keyword_argument name: (_) @key.argument)))
((call function: (identifier) @_callee) @super (#eq? @_callee "super"))
(call function: (_) @callee arguments: (_) @arguments) @call
(attribute object: (_) @object attribute: (_) @key) @member
(member_type . (_) @object (identifier) @key) @member
(generic_type . (identifier) @callee (type_parameter) @arguments) @apply
(subscript value: (_) @value subscript: (slice)) @same
(subscript) @index
(type (binary_operator) @either)
[(type) (parenthesized_expression) (await) (named_expression)] @same
(assignment right: (_) @value) @same
[(boolean_operator) (union_type)] @either
(conditional_expression . (_) @value (_) (_) @value .) @either
[(list) (set) (list_comprehension) (set_comprehension) (generator_expression)] @list
[(string) (concatenated_string) (integer) (float) (dictionary) (dictionary_comprehension)] @literal
(assignment left: (attribute) @use.write)
(augmented_assignment left: (attribute) @use.write)
(decorator [(identifier) (attribute)] @use.call)
(identifier) @identifier
