//! The resolver that Python, Rust, Go, Java, JavaScript and TypeScript share. The marks are explained
//! in `support/marks.rs`.

use crate::support::{Project, check_jumps};

#[test]
fn python_has_locals_closures_and_globals() {
    check_jumps(
        r#"//- t/a.py
«top»size = 1
def run(«parameter»size=‹top›size, *«rest»rest):
    «items»items = [‹each›size for «each»size in ‹rest›rest]
    ‹items›items = f"{‹parameter›size}"
    def inner():
        nonlocal items
        ‹items›items = lambda «own»items: ‹own›items
    with open(‹parameter›size) as «file»file: ‹file›file.‹field?›size
def reset():
    global size
    ‹top›size = 2
class Box:
    «field»size = 3
    double = 2 * ‹field›size
    def method(self): return ‹top›size  # ‹›size"#,
    );
}

#[test]
fn python_follows_imports_self_bases_and_types() {
    check_jumps(
        "//- t/src/shop/__init__.py
from .tills import *
//- t/src/shop/tills.py
class «base»Till:
    def __init__(self, «named»float=0):
        self.«cash»cash = float
        self.‹total›total = 0
    @property
    def «total»total(self): return Receipt()
    def «open»open(self): return self.‹cash›cash
class Receipt:
    def «print»print(self): pass
    def open(self): pass
def «make»make(): return Till(‹named›float=1)
//- t/tests/use.py
import os, shop.tills as tills
from shop import ‹make›make, Till as Base
class Quick(‹base›Base):
    def «quick»open(self): super().‹open›open(); self.‹cash›cash
def run(all: list[tills.‹base›Till], unknown):
    ‹make›make().‹total›total.‹print›print()
    for till in all: till.‹open›open()
    Quick().‹quick›open()
    os.‹›open(); unknown.‹cash?›cash",
    );
}

#[test]
fn a_variable_of_two_types_gives_a_guess() {
    check_jumps(
        "//- t/a.py
class A:
    def «a»go(self): pass
class B:
    def go(self): pass
def run(flag):
    either = A()
    if flag: either = B()
    either.‹a?›go()",
    );
}

#[test]
fn rust_has_shadowing_patterns_and_macro_arguments() {
    check_jumps(
        "//- t/src/main.rs
        enum Shape { «round»Round(Ring), Flat { «width»width: Ring }, «empty»Empty }
        struct Ring; impl Ring { fn «area»area(&self) {} }
        use Shape::*;
        fn run<«generic»T>(«first»x: ‹generic›T, shape: Option<Shape>) {
            let «second»x = ‹first›x;
            if let Some(«third»x) = shape { ‹third›x } else { ‹second›x };
            match shape.unwrap() {
                ‹round›Round(ring) => println!(\"{}\", ring.‹area›area()),
                Shape::Flat { ‹width›width } => width.‹area›area(),
                ‹empty›Empty => |«own»x| ‹own›x,
            }
        }",
    );
}

#[test]
fn rust_follows_modules_impls_traits_and_containers() {
    check_jumps(
        "//- t/Cargo.toml
        [package]
        name = 'the-shop'
        //- t/src/lib.rs
        mod «module»tills;
        pub use ‹module›tills::{drawer::Drawer as Tray, *};
        #[macro_export] macro_rules! «macro»ring { () => {} }
        //- t/src/tills.rs
        pub mod drawer;
        pub trait Count { fn «count»count(&self); fn «twice»twice(&self) {} }
        pub struct «till»Till<T> { pub «held»held: T, all: Vec<T> }
        impl<T: Count> Till<T> {
            pub fn «new»new() -> Self { Self { ‹held›held: todo!() } }
            pub fn «getter»held(&self) -> Option<&T> { self.‹held›held.‹count›count(); self.all.‹›len() }
            fn len(&self) {}
        }
        //- t/src/tills/drawer.rs
        use super::‹till›Till;
        pub struct Drawer;
        impl crate::Count for Drawer { fn «own»count(&self) { self.‹twice›twice() } }
        items! { pub fn «make»make() -> Result<Till<Drawer>, ()> {} }
        //- t/examples/use.rs
        use the_shop::{‹macro›ring, drawer};
        fn main() {
            the_shop::Till::‹new›new(); ‹macro›ring!();
            drawer::‹make›make()?.‹getter›held().map(|it| it.‹own›count());
        }",
    );
}

#[test]
fn go_follows_packages_receivers_and_embedding() {
    check_jumps(
        "//- t/go.mod
module example.org/shop
//- t/till/till.go
package till
type Base struct{ «cash»Cash int }
type «till»Till struct{ *Base; «next»Next *Till }
func «new»New() (*‹till›Till, error) { return &Till{‹next›Next: nil}, nil }
//- t/till/open.go
package till
func (t *‹till›Till) «open»Open() («result»err error) {
    other, ‹result›err := ‹new›New()
    if «inner»err := other.‹open›Open(); ‹inner›err != nil { t.‹cash›Cash++ }
}
//- t/main.go
package main
import (\"os\"; \"example.org/shop/till\")
func run(all map[string][]till.‹till›Till) {
    for _, one := range all[\"a\"] { one.‹next›Next.‹open›Open(); os.‹›Open() }
}",
    );
}

#[test]
fn java_follows_packages_and_inheritance() {
    check_jumps(
        "//- t/main/shop/Till.java
        package shop;
        public class «till»Till<T> { protected int «cash»cash; Till() {}
          void «none»open() {}
          T «held»held() {} void cash(int «parameter»cash) { this.‹cash›cash = ‹parameter›cash; } }
        //- t/main/shop/Sale.java
        package shop;
        public record Sale(int «price»price) { static void «ring»ring() {} int twice() { return ‹price›price; } }
        //- t/test/use/Use.java
        package use;
        import shop.*; import java.util.List; import static shop.Sale.‹ring›ring;
        class Use extends ‹till›Till<Sale> { void run(List<Sale> sales, String name) {
          ‹none›open(); ‹cash›cash++; ‹ring›ring();
          ‹held›held().‹price›price(); sales.forEach(it -> it.‹price›price()); name.‹›open();
          var made = new shop.‹till›Till<Sale>(); made.‹none›open(); } }",
    );
}

#[test]
fn javascript_and_typescript_follow_each_other() {
    check_jumps(
        "//- t/old.js
        function «cart»Cart() { this.«items»items = []; }
        Cart.prototype.«total»total = function () { return this.‹items›items; };
        module.exports = { Cart, «help»help() {} };
        //- t/lib/index.ts
        export * from './till.js'; export { default as Main } from './till';
        //- t/lib/till.ts
        export interface Sized { «size»size: number }
        export default class Till<T> { constructor(private «held»held: T) {}
          async «open»open(): Promise<T[]> { const run = () => this.‹held›held; } }
        //- t/use.tsx
        import { Main, type Sized } from './lib'; import * as fs from 'fs';
        const { Cart, help } = require('./old');
        async function run(till: Main<Sized>, { ‹size›size }: Sized) {
          for (const one of await till.‹open›open()) { one.‹size›size; let «inner»till; ‹inner›till; }
          { var «hoisted»late; } ‹hoisted›late; fs.‹›open();
          return <b>{new ‹cart›Cart().‹total›total() + ‹help›help()}</b>;
        }",
    );
}

#[test]
fn circles_end() {
    check_jumps(
        "//- t/a.py
from b import *
from b import loop
class A(A): pass
one = two; two = one
def again(): return again()
A().‹›gone; one.‹›gone; again().‹›gone; ‹›loop; ‹›gone
//- t/b.py
from a import *
from a import loop",
    );
}

#[test]
fn roles_callers_and_hierarchies_work_as_in_cpp() {
    let project = Project::indexed(
        "//- t/a.py
class Base:
    def go(self): self.count = 0
class Fast(Base):
    def go(self): pass
def run(it: Base):
    it.go()
    it.count += 1
    return it.count
//- t/lib.rs
trait Walk { fn step(&self); }
struct Robot;
impl Walk for Robot { fn step(&self) {} }
fn march(all: &dyn Walk) { all.step() }
//- t/Till.java
class Till { void open() {} void open(String name) {} void open(Till other) {}
  void byName(String name) { open(name); } void byTill() { open(this); } }
",
    );
    for (line, expected) in [
        ("refs Base::count --use write", "t/a.py:7:    it.count += 1\n"),
        ("callers Fast::go", "t/a.py:6:run(it: Base) [virtual]\n"),
        ("callees run", "t/a.py:6:Base::go(self)\nt/a.py:6:Fast::go(self) [virtual]\n"),
        ("callers open(String)", "t/Till.java:2:Till::byName(String name)\n"),
        ("derived Base", "t/a.py:3:Fast\n"),
        ("derived Walk", "t/lib.rs:3:Robot\n"),
        ("overrides Walk::step", "t/lib.rs:3:Robot::step\n"),
        ("callers Robot::step", "t/lib.rs:4:march(all: &dyn Walk) [virtual]\n"),
    ] {
        assert_eq!(project.run(&Vec::from_iter(line.split(' '))).out, expected, "{line}");
    }
}

#[test]
fn a_package_may_take_all_the_names_of_modules_that_import_each_other() {
    let stars: String = (0..12).map(|it| format!("from .m{it} import *\n")).collect();
    let module = |it| format!("//- t/p/m{it}.py\nfrom . import base\nbase.‹task›Task()\n");
    let modules: String = (0..12).map(module).collect();
    check_jumps(&format!(
        "//- t/p/__init__.py\n{stars}{modules}//- t/p/base.py\nclass «task»Task: pass"
    ));
}

#[test]
fn a_value_is_not_taken_for_what_only_leads_to_it() {
    check_jumps(
        r#"//- t/a.py
try: from _fast import make
except ImportError:
    def «make»make(): pass
class Base:
    def «base»run(self): pass
class Left(Base): pass
class Right(Base):
    def «right»run(self): pass
    def __enter__(self) -> "Base": pass
class Both(Left, Right): pass
«outer»all = [‹make›make() for all in ‹outer›all]
with Right() as it: it.‹base›run(); Both().‹right?›run()
//- t/a.go
package a
type A struct{}
func (A) «run»Run() {}
type Deep struct{ A }
func use(it Deep) { it.A.‹run›Run() }
//- t/A.java
class A { void «number»f(int n) {} }
class B extends A { void f(String s) {} void use(int n) { ‹number›f(n); } }
//- t/a.tsx
interface Options { «depth»depth: number }
const options: Options = { ‹depth›depth: 1 };
function use(it: any) { return it.‹depth?›depth; }"#,
    );
}

#[test]
fn a_python_annotation_is_outside_its_function() {
    check_jumps(
        "//- t/a.py
class «date»date:
    def «day»day(self): pass
class Diary:
    class «page»Page: pass
    def __init__(self): self.date = None
    def turn(self, date: ‹date›date) -> ‹page›Page:
        date.‹day›day()
class Entry:
    def date(self) -> ‹date›date: pass
class Form:
    date: ‹date›date",
    );
}

#[test]
fn python_reads_the_types_of_the_typing_module() {
    check_jumps(
        r#"//- t/a.py
import typing as t
from typing import Literal, Union
class «till»Till:
    def __init__(self, «cash»cash): self.cash = cash
    def «open»open(self) -> t.Self: pass
    def again(self: "Till", other: "T") -> "T": pass
class Door:
    def open(self): pass
    def «shut»shut(self): pass
«generic»T = t.TypeVar("T")
Bounded = t.TypeVar("Bounded", bound="Till")
def make(kind: t.Type[‹generic›T]) -> t.List[T]: pass
def read(kind: type[Bounded]): kind(‹cash›cash=1)
def run(a: t.Optional[t.List[Till]], b: "t.Dict[str, ‹till›Till]", c: t.List["‹till›Till"],
        d: Union[None, Till], e: Bounded, f: t.Any, mode: Literal["‹›read"]):
    a[0].‹open›open(); b["k"].‹open›open(); c[0].‹open›open(); d.‹open›open()
    e.‹open›open().‹open›open(); f.‹shut?›shut()
    make(Till)[0].‹open›open(); d.again(Door()).‹shut›shut()"#,
    );
}

#[test]
fn require_gives_what_a_module_exports_whole() {
    let project = check_jumps(
        "//- t/till.js
        class «till»Till { «open»open() {} }
        module.exports = ‹till›Till;
        //- t/make.js
        const Till = require('./till');
        function «make»make() { return new ‹till›Till(); }
        module.exports = ‹make›make;
        //- t/prices.js
        const prices = { «low»low() {} };
        module.exports = prices;
        //- t/use.mjs
        import make from './make.js';
        const Till = require('./till'), { low } = require('./prices');
        class Quick extends ‹till›Till {}
        ‹make›make().‹open›open(‹low›low);",
    );
    assert_eq!(project.run(&["derived", "Till"]).out, "t/use.mjs:3:Quick\n");
}

#[test]
fn typescript_gives_a_callback_the_types_of_its_parameters() {
    check_jumps(
        "//- t/a.ts
        class Door { open() {} }
        class Till { «open»open() {} }
        type Handler<T> = (count: number, it: T) => void;
        class Shop { constructor(setUp: (this: Door, till: Till) => void) {} }
        function each(name: string, visit?: Handler<Till>) {}
        new Shop((till) => till.‹open›open());
        each('a', function (count, till) { till.‹open›open(); });
        class Big extends Till { watch(door: Door) { door.onShut = () => this.‹open›open(); } }",
    );
}

#[test]
fn typescript_tells_a_constant_from_the_interface_of_its_name() {
    check_jumps(
        "//- t/a.ts
        interface Fault { code: number }
        interface Maker { «make»make(): Fault }
        declare const Fault: Maker;
        function run() { let «depth»depth; ({ ‹depth›depth } = Fault.‹make›make()); }",
    );
}

#[test]
fn rust_follows_deref_and_the_alternatives_of_a_pattern() {
    check_jumps(
        "//- t/lib.rs
        struct Door; impl Door { fn open(&self) {} }
        struct Till; impl Till { fn «open»open(&self) {} }
        struct Guard(Till);
        impl std::ops::Deref for Guard { type Target = Till; fn deref(&self) -> &Self::Target {} }
        struct Circle; impl std::ops::Deref for Circle { fn deref(&self) -> &Circle {} }
        enum Either { Left(Till), Right(Till) }
        fn run(guard: Guard, either: Either, circle: Circle) {
            guard.‹open›open(); circle.‹›gone();
            let (Either::Left(«till»till) | Either::Right(‹till›till)) = either;
            ‹till›till.‹open›open();
        }",
    );
}

#[test]
fn a_rust_field_is_written_where_a_variable_of_its_name_stands() {
    let project = check_jumps(
        "//- t/lib.rs
struct Till { cash: u32 }
fn make(«own»cash: u32) -> Till { Till { ‹own›cash } }",
    );
    assert_eq!(
        project.run(&["refs", "Till::cash", "--use", "write"]).out,
        "t/lib.rs:2:fn make(cash: u32) -> Till { Till { cash } }\n"
    );
}

#[test]
fn a_parameter_and_the_key_of_an_object_have_references_in_other_files() {
    check_jumps(
        "//- t/till.py
def ring(«cash»cash): return ‹cash›cash
//- t/use.py
from till import ring
def run(«own»cash):
    pass
    ring(‹cash›cash=‹own›cash)
//- t/prices.js
export default { «low»low: 1 };
//- t/use.js
import prices from './prices';
let «plain»low;
prices.‹low›low + ‹plain›low;",
    );
}

#[test]
fn a_python_type_is_not_taken_from_what_stands_beside_it() {
    check_jumps(
        r#"//- t/a.py
import typing as t
«global»size = 1
class Door:
    def «door»open(self): pass
    def copy(self) -> "t.Self": pass
class Gate(Door):
    def «gate»open(self): pass
    def «knock»knock(self: Door): self.‹door›open()
    size = ‹global›size
    for «each»each in (): print(‹each›each)
def run(a: t.Annotated[str, Door()], b: "the ‹›Door to open", pair: t.Tuple[Door, Gate], all: tuple[Gate, ...]):
    a.‹›open(); run(bound="‹›Door"); Gate().copy().‹gate›open(); all[1].‹gate›open()
    first, second = pair
    second.‹gate›open(); pair[0].‹knock?›knock()"#,
    );
}

#[test]
fn a_module_has_members_beside_what_it_exports_whole() {
    let project = check_jumps(
        "//- t/parse.js
        function parse() {}
        module.exports = parse;
        module.exports.«sync»sync = function () {};
        //- t/either.js
        function slow() {} function fast() {}
        if (ready) module.exports = slow; else module.exports = fast;
        //- t/use.js
        const parse = require('./parse'), either = require('./either');
        parse.‹sync›sync(either);",
    );
    let either = project.site().api("resolve?tree=t&path=use.js&line=2&column=20");
    assert_eq!(either["symbols"][0]["name"], "either.js");
}

#[test]
fn a_callback_of_an_overloaded_or_generic_function_gives_a_guess() {
    check_jumps(
        "//- t/a.ts
        class Door {}
        class Till extends Door { «open»open() {} }
        declare function on(event: 'door', take: (it: Door) => void): void;
        declare function on(event: 'till', take: (it: Till) => void): void;
        declare function each<T extends Till>(all: T[], take: (it: T) => void): void;
        on('till', (it) => it.‹open?›open()); each([], (it) => it.‹open?›open());",
    );
}

#[test]
fn rust_derefs_only_by_the_trait_and_not_for_what_may_be_derived() {
    let project = check_jumps(
        "//- t/lib.rs
struct Till; impl Till { fn «open»open(&self) {} fn ring(&self) {} }
impl Clone for Till { fn clone(&self) -> Till {} }
#[derive(Clone)] struct Guard; impl Guard { fn «own»ring(&self) {} }
impl std::ops::Deref for Guard { fn deref(&self) -> &Till {} }
struct Plain; impl Plain { fn deref(&self) -> &Till {} }
fn run(guard: Guard, plain: Plain) { guard.clone().‹own›ring(); plain.‹open?›open(); }
enum Pay { Card { sum: u32 }, Cash { sum: u32 } }
fn sum((Pay::Card { sum } | Pay::Cash { sum }): Pay) {}",
    );
    assert!(project.run(&["refs", "Cash::sum"]).out.starts_with("t/lib.rs:8:"));
}
