//! The comments, strings and keywords of LLVM IR.

use crate::syntax::{Delimiter, Syntax, line, quote};

/// How LLVM IR writes them.
pub static SYNTAX: Syntax = Syntax::new(
    &[line(";"), Delimiter { escapes: false, ..quote("\"") }],
    "add addrspace addrspacecast alias align alloca and ashr atomicrmw attributes bfloat bitcast \
     br call callbr cmpxchg comdat constant datalayout declare define distinct double dso_local \
     exact external extractelement extractvalue fadd false fcmp fdiv fence float fmul fneg fpext \
     fptosi fptoui fptrunc freeze frem fsub getelementptr global half i1 i8 i16 i32 i64 i128 icmp \
     ifunc inbounds indirectbr insertelement insertvalue internal inttoptr invoke label \
     landingpad load lshr metadata mul nsw null nuw or phi poison private ptr ptrtoint resume ret \
     sdiv select sext shl shufflevector sitofp source_filename srem store sub switch tail target \
     to triple true trunc type udiv uitofp undef unreachable urem void volatile x xor \
     zeroinitializer zext",
);
