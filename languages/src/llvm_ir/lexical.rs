//! The comments, strings and keywords of LLVM IR.

use std::borrow::Cow;

use crate::syntax::{BLOCK, Delimiter, Syntax, line, quote};

/// How LLVM IR writes them. `# ` starts a comment in the YAML of machine IR, and nothing in IR.
pub static SYNTAX: Syntax = Syntax::new(
    &[line(";"), BLOCK, line("# "), Delimiter { escapes: false, ..quote("\"") }],
    "acq_rel acquire add addrspace addrspacecast afn alias align alloca and appending arcp ashr \
     asm atomic atomicrmw attributes available_externally bfloat bitcast blockaddress br call \
     callbr caller catch catchpad catchret catchswitch cleanup cleanuppad cleanupret cmpxchg \
     code_model comdat common constant contract datalayout declare define disjoint distinct \
     dllexport dllimport double dso_local dso_local_equivalent dso_preemptable exact extern_weak \
     external externally_initialized extractelement extractvalue fadd false fast fcmp fdiv fence \
     filter float fmul fneg fp128 fpext fptosi fptoui fptrunc freeze frem from fsub gc \
     getelementptr global half hidden icmp ifunc inbounds indirectbr inrange insertelement \
     insertvalue internal inttoptr invoke label landingpad linkonce linkonce_odr load \
     local_unnamed_addr lshr metadata module monotonic mul musttail ninf nnan nneg no_cfi none \
     notail nsw nsz null nusw nuw opaque or partition personality phi poison ppc_fp128 prefix \
     private prologue protected ptr ptrauth ptrtoaddr ptrtoint reassoc release resume ret \
     samesign sdiv section select seq_cst sext shl shufflevector sitofp source_filename splat \
     srem store sub switch syncscope tail target thread_local to token triple true trunc type \
     udiv uitofp undef unnamed_addr unordered unreachable unwind urem uselistorder \
     uselistorder_bb va_arg void volatile vscale weak weak_odr within x x86_amx x86_fp80 x86_mmx \
     xor zeroinitializer zext",
);

/// Whether `word` is a keyword after the code `before`. So are `i24` and `#dbg_value`.
pub fn is_keyword(before: &str, word: &str) -> bool {
    let is_integer_type = word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
    let is_debug_record = before.ends_with('#') && word.starts_with("dbg_");
    is_integer_type || is_debug_record || SYNTAX.is_keyword(word)
}

/// `text`, with spaces in place of its block comments, so that it can be read a line at a time.
pub fn without_block_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("/*") {
        return text.into();
    }
    let mut code = String::with_capacity(text.len());
    for region in SYNTAX.regions(text).filter(|region| text[region.range.start..].starts_with("/*"))
    {
        code += &text[code.len()..region.range.start];
        code.extend(text[region.range].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    code += &text[code.len()..];
    code.into()
}
