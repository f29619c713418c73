//! The modules of the compiler and of the CPU back end form no circle, so that each can be read
//! after those it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The names from a crate's root down to a module or an item.
type Route = Vec<String>;

/// The compiler's steps, each of which may use only those before it.
const STEPS: [&str; 6] = ["program", "lower", "optimize", "bounds", "schedule", "request"];

/// What a file names, as it is written.
#[derive(Default)]
struct Module {
    used: Vec<Route>,
    exported: Vec<Route>,
}

impl Module {
    fn parse(text: &str) -> Self {
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
        let code = product.lines().map(|line| line.split("//").next().unwrap_or(line));
        let mut code = code.collect::<Vec<_>>().join(" ");
        code = code.replace("pub(crate)", "pub").replace("pub(super)", "pub");
        code = code.replace("::", " § ");
        let mut spaced = String::new();
        for letter in code.chars() {
            match letter.is_alphanumeric() || letter == '_' {
                true => spaced.push(letter),
                false => spaced.extend([' ', letter, ' ']),
            }
        }
        let words: Vec<&str> = spaced.split_whitespace().collect();

        let (mut module, mut rest) = (Self::default(), &words[..]);
        while !rest.is_empty() {
            rest = match rest {
                ["pub", "use", tree @ ..] => read_tree(tree, Route::new(), &mut module.exported),
                [_, "§", ..] => read_tree(rest, Route::new(), &mut module.used),
                _ => &rest[1..],
            };
        }
        // A re-export is a use only if the file names the item again.
        let is_named_again = |route: &&Route| {
            let as_item = |pair: &&[&str]| pair[0] != "mod" && pair[1] == route[route.len() - 1];
            let heads = words.windows(2).filter(|pair| pair == &[route[0].as_str(), "§"]).count();
            let own = if route[0] == route[route.len() - 1] { heads } else { 0 };
            words.windows(2).filter(as_item).count() > 1 + own
        };
        module.used.extend(module.exported.iter().filter(is_named_again).cloned());
        module
    }
}

/// Reads one path, or a tree of them in braces, and returns the words after it.
fn read_tree<'a>(words: &'a [&str], mut route: Route, into: &mut Vec<Route>) -> &'a [&'a str] {
    match words {
        ["{", rest @ ..] => {
            let mut rest = rest;
            while rest[0] != "}" {
                rest =
                    if rest[0] == "," { &rest[1..] } else { read_tree(rest, route.clone(), into) };
            }
            &rest[1..]
        }
        [name, "§", rest @ ..] => {
            route.push(name.to_string());
            read_tree(rest, route, into)
        }
        [name, "as", _, rest @ ..] | [name, rest @ ..] => {
            route.push(name.to_string());
            into.push(route);
            rest
        }
        [] => words,
    }
}

struct Crate(BTreeMap<Route, Module>);

impl Crate {
    fn read(folder: &str) -> Self {
        let mut this = Self(BTreeMap::new());
        this.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        this
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let own = [parent, &[name.to_string()]].concat();
            if path.is_dir() {
                self.read_folder(&path, &own);
            } else if name != "tests" {
                let route = if matches!(name, "lib" | "mod") { parent.to_vec() } else { own };
                self.0.insert(route, Module::parse(&fs::read_to_string(&path).unwrap()));
            }
        }
    }

    /// The file that defines what `path` names in the module `from`. It is `from` for an item of
    /// another crate.
    fn resolve(&self, from: &Route, path: &[String]) -> Route {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            let export = self.0[&at].exported.iter().find(|route| route.last() == Some(name));
            match (name.as_str(), export) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                _ if self.0.contains_key(&child) => at = child,
                (_, Some(route)) if index > 0 && route.len() > 1 => {
                    return self.resolve(&at, route);
                }
                _ => break,
            }
        }
        at
    }

    /// Each pair of a module and one that it uses, cut down to the two that share a folder. So
    /// folders that use each other are a circle, even if no files are.
    fn uses(&self) -> BTreeSet<(Route, Route)> {
        let mut uses = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.used.iter().map(|path| self.resolve(from, path)) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let sibling = |route: &Route| match route.get(..=shared) {
                    Some(sibling) => sibling.to_vec(),
                    None => [&route[..], &["mod".into()]].concat(),
                };
                if *from != to {
                    uses.insert((sibling(from), sibling(&to)));
                }
            }
        }
        uses
    }

    /// The uses that lie on circles or between them.
    fn circles(&self) -> Vec<String> {
        let mut uses = self.uses();
        loop {
            let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
            let before = uses.len();
            uses.retain(|(from, to)| used.contains(from) && users.contains(to));
            if uses.len() == before {
                let text = |(from, to): &(Route, Route)| [from.join("/"), to.join("/")].join(" > ");
                return uses.iter().map(text).collect();
            }
        }
    }
}

#[test]
fn no_modules_use_each_other() {
    for folder in ["compiler/src", "simd/src"] {
        assert_eq!(Crate::read(folder).circles(), [""; 0], "in {folder}");
    }
}

#[test]
fn each_step_of_the_compiler_uses_only_earlier_ones() {
    let place = |route: &Route| STEPS.iter().position(|&step| route == &[step]);
    let mut count = 0;
    for (from, to) in Crate::read("compiler/src").uses() {
        if let (Some(user), Some(used)) = (place(&from), place(&to)) {
            assert!(used < user, "{from:?} uses {to:?}");
            count += 1;
        }
    }
    assert!(count >= STEPS.len() - 1, "each later step uses at least the program");
}

#[test]
fn a_circle_is_found_through_exports_trees_and_inline_paths() {
    let circles = |last: &str| {
        let files = [
            ("", "mod a; mod b; pub use b::Far;"),
            ("a", "mod inner; pub(crate) use inner::Near;"),
            ("a inner", "use crate::{Far as Other, b::{self}};"),
            ("b", last),
        ];
        let route = |names: &str| names.split_whitespace().map(String::from).collect();
        Crate(files.map(|(names, text)| (route(names), Module::parse(text))).into()).circles()
    };
    assert_eq!(circles("// crate::a::Near"), [""; 0]);
    assert_eq!(circles("fn far() { super::a::Near::new() }"), ["a > b", "b > a"]);
}
