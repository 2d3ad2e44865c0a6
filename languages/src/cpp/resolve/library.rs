//! The built-in model of the standard library.

use std::sync::LazyLock;

use concord_model::FileId;

use crate::cpp::analyse::analyse;
use crate::resolve::{Symbols, Table};

/// Stands for the file of the built-in model of the standard library.
pub const LIBRARY_FILE: FileId = FileId(u32::MAX);

/// Declares what resolution needs of the standard library.
pub static LIBRARY: LazyLock<Symbols> = LazyLock::new(|| Symbols {
    file: LIBRARY_FILE,
    table: Table::new(analyse(&(trait_declarations() + include_str!("library.h"))), None),
});

/// How the names start by which the model leaves a type trait to be evaluated.
pub const TRAIT_PREFIX: &str = "__trait_";

/// The traits that give a truth value.
pub const PREDICATES: &str = "is_same is_base_of is_convertible is_constructible is_integral is_enum \
    is_floating_point is_arithmetic is_signed is_unsigned is_pointer is_array is_const is_void \
    is_reference is_lvalue_reference is_rvalue_reference is_class is_function is_trivially_copyable \
    is_trivially_copy_constructible is_trivially_move_constructible is_trivially_destructible \
    is_invocable conjunction disjunction negation";

/// The traits that give a type.
const TRANSFORMS: &str = "enable_if conditional decay remove_const remove_cv remove_cvref \
    remove_reference remove_pointer add_const add_pointer add_lvalue_reference add_rvalue_reference \
    underlying_type type_identity";

/// The traits, as C++.
fn trait_declarations() -> String {
    let head = "template <class... A>";
    let predicates = PREDICATES.split_whitespace().map(|name| {
        let value = format!("static constexpr bool value = {TRAIT_PREFIX}{name}<A...>;");
        format!("{head} struct {name} {{ {value} }}; {head} constexpr bool {name}_v = {TRAIT_PREFIX}{name}<A...>;\n")
    });
    let transforms = TRANSFORMS.split_whitespace().map(|name| {
        let ty = format!("{TRAIT_PREFIX}{name}<A...>");
        format!("{head} struct {name} {{ using type = {ty}; }}; {head} using {name}_t = {ty};\n")
    });
    format!("namespace std {{\n{}}}\n", predicates.chain(transforms).collect::<String>())
}
