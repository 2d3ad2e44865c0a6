; What only TypeScript has. The rest is in ecmascript.scm.

; Definitions
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @definition.enumerator)
(type_alias_declaration name: (_) @name value: (_) @type) @definition.typedef
[(internal_module name: (_) @name body: (_) @body) (module name: (_) @name body: (_) @body)] @definition.namespace
[(internal_module body: (_) @scope.module) (module body: (_) @scope.module)]
(function_signature name: (_) @name parameters: (_) @signature) @definition.function
[(method_signature name: (_) @name parameters: (_) @signature)
 (abstract_method_signature name: (_) @name parameters: (_) @signature)] @definition.method
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @body) @definition.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(property_signature name: (_) @name type: (_)? @type) @definition.field
[(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type)
 (optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type)] @definition.component
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_parameter name: (_) @name) @definition.generic
(mapped_type_clause name: (_) @name) @definition.generic
(type_parameter name: (_) @name constraint: (_ (_) @bound))
(_ return_type: (_) @result)
(object_type) @scope.class
[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature)] @scope.closure

; Variables
((required_parameter pattern: (_) @target type: (_)? @type value: (_)? @value) @parameter (#not-eq? @target "this"))
(optional_parameter pattern: (_) @target type: (_)? @type) @parameter
(variable_declaration (variable_declarator name: (_) @target type: (_) @type) @bind.hoisted)
(lexical_declaration (variable_declarator name: (_) @target type: (_) @type) @bind)
(index_signature name: (_) @target) @bind

; Expressions
(generic_type name: (_) @callee type_arguments: (_) @arguments) @apply
(nested_type_identifier module: (_) @object name: (_) @key) @member
(nested_identifier object: (_) @object property: (_) @key) @member
((as_expression . (_) @value .) @same)
[(type_annotation) (as_expression) (non_null_expression) (parenthesized_type) (readonly_type) (type_query)] @same
(satisfies_expression . (_) @value) @same
(union_type) @either
(intersection_type) @all
(array_type) @list
(tuple_type) @tuple
(this_type) @this
[(variable_declarator type: (_) @value value: (object (pair key: (property_identifier) @key.field)))
 (as_expression (object (pair key: (property_identifier) @key.field)) (_) @value)]
((predefined_type) @literal (#not-any-of? @literal "any" "unknown"))
(type_identifier) @identifier.type
