//! What `type:` takes: a language that Concord tells apart, or another of OpenGrok's names.

use concord_languages::Language;
use itertools::Itertools;

use super::refusals::unknown;
use super::{Filter, Query};
use crate::error::Result;

/// These are searched as plain text, and known by their extensions alone, unless a language has the name.
const BY_EXTENSION: [(&str, &str); 39] = [
    ("ada", "ada,adb,ads"),
    ("bzip2", "bz2"),
    ("clojure", "clj,cljs,cljc,cljx"),
    ("cobol", "cbl,cob,cpy"),
    ("csharp", "cs"),
    ("eiffel", "e"),
    ("elf", "elf,o,so"),
    ("erlang", "erl,hrl,escript"),
    ("fortran", "f,for,f77,f90,f95,f03,f08,f15"),
    ("groovy", "groovy,gradle"),
    ("gzip", "gz,tgz"),
    ("haskell", "hs,hsc"),
    ("hcl", "hcl"),
    ("jar", "jar,war,ear"),
    ("javaclass", "class"),
    ("kotlin", "kt,kts"),
    ("lisp", "lisp,lsp,el,scm"),
    ("lua", "lua"),
    ("mandoc", "mdoc,man,[1-9]"),
    ("ocaml", "ml,mli"),
    ("pascal", "pas,pp"),
    ("perl", "pl,pm,perl,ph,plx"),
    ("php", "php,php3,php4,phps,phtml"),
    ("plsql", "pls,plb,pck,pks,pkb"),
    ("powershell", "ps1,psm1"),
    ("r", "r"),
    ("ruby", "rb,ruby"),
    ("scala", "scala"),
    ("sql", "sql"),
    ("swift", "swift"),
    ("tar", "tar"),
    ("tcl", "tcl,tclx,tk,wish,exp"),
    ("terraform", "tf,tfvars"),
    ("troff", "roff,tmac,[1-9]"),
    ("uuencode", "uu"),
    ("vb", "vb,cls,frm,bas,vbs"),
    ("verilog", "v,sv,svh,vh"),
    ("yang", "yang"),
    ("zip", "zip"),
];

/// The filter that `type:name` stands for.
pub fn of_type(name: &str) -> Result<Query> {
    let languages = Language::all_named(name).map(|language| Query::Filter(Filter::Type(language)));
    let languages: Vec<_> = languages.collect();
    if !languages.is_empty() {
        return Ok(Query::any(languages));
    }
    let Some((_, extensions)) =
        BY_EXTENSION.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        let known = Language::names().into_iter().chain(BY_EXTENSION.map(|(name, _)| name));
        return Err(unknown("type", name, known.unique()));
    };
    Ok(Query::Filter(Filter::Path { pattern: format!("*.{{{extensions}}}"), exact_case: false }))
}
