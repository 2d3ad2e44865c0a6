//! A TableGen record's final fields. The values that are expected are `llvm-tblgen` 19's.

mod faults;
mod fields;
mod fronts;
mod patterns;
mod roots;

use serde_json::Value;

use crate::support::{Project, Site};

/// A target with one instruction, which has an encoding, a pattern of its own and one more.
const TARGET: &str = r#"//- t/Core.td
class Instruction {
  string Namespace = "";
  string AsmString = "";
  list<dag> Pattern = [];
  bit isCommutable = 0;
  int Size = 0;
}
class Pattern<dag from, list<dag> to> {
  dag PatternToMatch = from;
  list<dag> ResultInstrs = to;
  list<Predicate> Predicates = [];
}
class Pat<dag from, dag to> : Pattern<from, [to]>;
class PatFrags<list<dag> fragments> { list<dag> Fragments = fragments; }
def add; def or; def GPR; def null_frag;
//- t/Lark.td
class Predicate;
include "Core.td"
def HasFastAdd : Predicate;
class Binary<bits<4> opcode, string text> : Instruction {
  bits<3> rd;
  bits<3> rs;
  bits<12> Inst;
  let Inst{11-8} = opcode;
  let Inst{7-5} = rd;
  let Inst{2-0} = rs;
  let Namespace = "Lark";
  let AsmString = text # " $rd, <$rs>";
}
let isCommutable = 1 in
def ADD : Binary<0b0110, "add"> { let Pattern = [(add GPR:$rd, GPR:$rs)]; }
let Predicates = [HasFastAdd] in
def : Pat<(or GPR:$a, GPR:$b), (!cast<Instruction>("AD" # "D") $a, $b)>;
"#;

/// A site whose only file is `source`.
fn site_of(source: &str) -> Site {
    Project::indexed(&format!("//- t/a.td\n{source}")).site()
}

/// The route that gives the record called `name` in `tree`.
#[track_caller]
fn route(site: &Site, tree: &str, name: &str) -> String {
    let found = site.api(&format!("symbol?tree={tree}&name={name}"));
    format!("record?tree={tree}&symbol={}", found["symbols"][0]["id"].as_str().unwrap())
}

#[track_caller]
fn record(site: &Site, name: &str) -> Value {
    site.api(&route(site, "t", name))
}

/// A line for each element of `list`, which holds its values at the JSON `pointers`.
#[track_caller]
fn rows(list: &Value, pointers: &[&str]) -> Vec<String> {
    let row = |element: &Value| {
        let cells = pointers.iter().map(|pointer| match element.pointer(pointer).unwrap() {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        Vec::from_iter(cells).join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

/// `name value` for each field of `record`.
#[track_caller]
fn values(record: &Value) -> Vec<String> {
    rows(&record["fields"], &["/name", "/value"])
}
