(function_definition name: (_) @name) @definition.function
(declaration_command
  ["local" "declare" "typeset"]
  [(variable_name) @target (variable_assignment name: (variable_name) @target)] @bind.hoisted)
(program [(variable_assignment name: (variable_name) @target) (declaration_command (variable_assignment name: (variable_name) @target))] @bind)
(for_statement variable: (_) @target) @bind.hoisted
(command name: (command_name (word) @callee @identifier)) @call
(variable_assignment name: (_) @use.write)
(variable_name) @identifier
