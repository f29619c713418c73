//! Imports: what they mean, what they may read, and their faults.

use std::path::{Path, PathBuf};
use std::{fs, io};

use noiseloom_graph::limits::{MAX_FILE_BYTES, MAX_IMPORT_DEPTH, MAX_IMPORTS};
use noiseloom_graph::stored::Stored;
use noiseloom_graph::{Graph, Loader, Node, Noise, Param, x, y};
use tempfile::TempDir;

use crate::{assert_same, graph_of, load, round_trip};

const LIBRARY: &str = "version = 1
seed = 99
lod = 'auto'
params.tall = { default = 2, range = [0, 9] }
nodes.base = { type = 'noise', seed = 5 }
nodes.height = { type = 'expr', value = 'base * tall', range = [-9, 9] }
functions.above = { arguments = ['a'], value = 'height + a' }
";

/// A file that has `imports` on line 3 and its output's `value` on line 4.
fn importing(imports: &str, value: &str) -> String {
    format!(
        "version = 1\noutput = 'out'\nimports = {{ {imports} }}\n\
         nodes.out = {{ type = 'expr', value = '{value}' }}\n"
    )
}

fn height(param: &str) -> Node {
    Noise::open_simplex2().seed(5) * Param::new(param, 2.0, 0.0..=9.0)
}

struct Files(TempDir);

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        let new = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| new.write(name, text));
        new
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn load(&self, name: &str) -> Graph {
        Graph::load(self.path(name)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The error, with paths from the folder.
    fn fault(&self, name: &str) -> String {
        let error = Graph::load(self.path(name)).unwrap_err().to_string();
        error.replace(self.path("").to_str().unwrap(), "").replace('\\', "/")
    }
}

#[test]
fn an_import_gives_its_nodes_functions_and_parameters_and_not_its_seed() {
    let main = importing("lib = './lib/höhe.toml'", "lib.above(x) - lib.height * lib.tall + base")
        + "nodes.base = { type = 'lib.above', a = 'y' }";
    let saved_on_windows = format!("\u{feff}{LIBRARY}").replace('\n', "\r\n");
    let graph =
        Files::new(&[("a.toml", &main), ("lib/höhe.toml", &saved_on_windows)]).load("a.toml");
    let (height, tall) = (height("lib.tall"), Param::new("lib.tall", 2.0, 0.0..=9.0));
    assert_same(&graph, &graph_of(&height + x() - &height * tall + (&height + y())));
    assert_eq!(graph.idle_settings(), []);

    // The folder is gone by now, so the saved file and an artifact's graph must stand alone.
    assert!(!round_trip(&graph).contains("imports"));
    let mut bytes = Vec::new();
    graph.write(&mut bytes);
    assert_same(&Graph::read(&mut &bytes[..]).unwrap(), &graph);
}

#[test]
fn a_file_that_is_imported_twice_is_one_file() {
    let files = Files::new(&[
        ("a.toml", &importing("b = 'lib/b.toml', lib = 'lib/sub/../c.toml'", "b.out + lib.height")),
        ("lib/b.toml", &importing("c = 'c.toml'", "c.height")),
        ("lib/c.toml", LIBRARY),
        ("only.toml", &importing("b = 'lib/b.toml'", "b.out")),
    ]);
    assert_same(&files.load("a.toml"), &graph_of(height("lib.tall") + height("lib.tall")));
    assert_same(&files.load("only.toml"), &graph_of(height("b.c.tall")));
}

#[test]
fn any_named_node_can_be_an_output() {
    let files = Files::new(&[("a.toml", &importing("lib = 'b.toml'", "x")), ("b.toml", LIBRARY)]);
    let graph =
        Loader::new().output("lib.height").output("out").load(files.path("a.toml")).unwrap();
    let builder = Graph::builder().output("out", x());
    let expected = builder.output_with_range("lib.height", height("lib.tall"), -9.0..=9.0);
    assert_same(&graph, &expected.build().unwrap());

    let alone = Loader::new().output("height").parse(LIBRARY).unwrap();
    assert_eq!(
        (Vec::from_iter(alone.output_names()), alone.idle_settings()),
        (vec!["height"], vec![])
    );
    assert!(files.fault("b.toml").ends_with("missing key `output`"));
    for name in ["hight", "tall", "x"] {
        let error = Loader::new().output(name).parse(LIBRARY).unwrap_err();
        assert_eq!(error.unknown_output(), Some(name));
        assert!(error.message().ends_with("it has \"base\", \"height\""), "{error}");
    }
}

#[test]
fn a_name_with_a_dot_is_still_a_name() {
    let text = importing("", "a.b + `a.b`") + "nodes.'a.b'.type = 'y'";
    assert_same(&load(&text), &graph_of(y() + y()));
}

#[test]
fn text_imports_only_through_a_resolver() {
    let main = importing("a = 'lib/a.toml', again = 'lib/./a.toml'", "a.out");
    let error = Graph::from_toml(&main).unwrap_err();
    assert!(error.line() == Some(3) && error.message().contains("`from_toml` reads no files"));

    let mut asked = Vec::new();
    let resolver = |path: &Path| {
        asked.push(path.to_owned());
        Ok(if asked.len() == 1 {
            importing("b = '../../b.toml'", "b.height")
        } else {
            LIBRARY.into()
        })
    };
    assert_same(&Graph::from_toml_with(&main, resolver).unwrap(), &graph_of(height("a.b.tall")));
    assert_eq!(asked, ["lib/a.toml", "../b.toml"].map(Path::new));
    let error = Graph::from_toml_with(&main, |_| Err(io::Error::other("not packed"))).unwrap_err();
    assert_eq!(error.to_string(), "line 3, column 17: cannot import \"lib/a.toml\": not packed");
}

#[test]
fn a_file_reads_only_in_or_below_its_own_folder() {
    let files =
        Files::new(&[("b.toml", LIBRARY), ("in/b.toml", LIBRARY), ("in/sub/c.toml", LIBRARY)]);
    let absolute = files.path("in/b.toml").to_str().unwrap().replace('\\', "/");
    for (path, cause) in [
        ("../b.toml", "in or below its own folder"),
        ("sub/../../b.toml", "in or below its own folder"),
        ("../in/b.toml", "in or below its own folder"),
        (&absolute, "in or below its own folder"),
        ("C:/b.toml", "in or below its own folder"),
        ("sub\\c.toml", "write a path with /"),
        ("sub", "not a regular file"),
        ("", "the path is empty"),
    ] {
        files.write("in/a.toml", importing(&format!("lib = '{path}'"), "x"));
        let fault = files.fault("in/a.toml");
        assert!(
            fault.starts_with("in/a.toml, line 3, column 19: cannot") && fault.contains(cause),
            "{fault}"
        );
    }
    // The folder is that of the file that imports, not that of the first.
    files.write("top.toml", importing("a = 'in/a.toml'", "x"));
    files.write("in/a.toml", importing("lib = '../b.toml'", "x"));
    assert!(
        files.fault("top.toml").ends_with("own folder; imported at top.toml, line 3, column 17")
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder_and_pipes_are_not_opened() {
    use std::os::unix::fs::symlink;

    let files = Files::new(&[("b.toml", LIBRARY), ("in/sub/b.toml", LIBRARY)]);
    for (link, target) in
        [("in/out", "../b.toml"), ("in/up", ".."), ("in/near", "sub/b.toml"), ("a", "in/a.toml")]
    {
        symlink(target, files.path(link)).unwrap();
    }
    let mkfifo = std::process::Command::new("mkfifo").arg(files.path("in/pipe")).status();
    assert!(mkfifo.unwrap().success());
    for (path, cause) in [
        ("out", "a link leads elsewhere"),
        ("up/b.toml", "a link leads elsewhere"),
        ("pipe", "not a regular file"),
    ] {
        files.write("in/a.toml", importing(&format!("lib = '{path}'"), "x"));
        assert!(files.fault("in/a.toml").contains(cause), "{path}");
    }
    files.write("in/a.toml", importing("lib = 'near', same = 'sub/b.toml'", "same.height"));
    for name in ["in/a.toml", "a"] {
        assert_same(&files.load(name), &graph_of(height("lib.tall")));
    }
}

#[test]
fn a_fault_in_an_import_has_the_chain_of_places() {
    let files = Files::new(&[
        ("a.toml", &importing("b = 'lib/b.toml'", "b.out")),
        ("lib/b.toml", &importing("c = 'c.toml'", "1 + c.f(0)")),
    ]);
    let from_a = "; imported at a.toml, line 3, column 17";
    let missing = files.fault("a.toml");
    assert!(missing.starts_with("lib/b.toml, line 3, column 17: cannot import \"c.toml\": "));
    assert!(missing.ends_with(from_a), "{missing}");
    let mut loader = Loader::new();
    assert!(loader.load(files.path("a.toml")).is_err());
    assert_eq!(loader.imports(), ["lib/b.toml", "lib/c.toml"].map(|name| files.path(name)));

    let from_b = "; imported at lib/b.toml, line 3, column 17";
    let function = "version = 1\nfunctions.f = { arguments = ['a'], value = 'a' }\n";
    for (text, start, link) in [
        (&b"version = 2"[..], "line 1, column 11: unknown version", from_b),
        (b"version = 1\n# \xf6", "line 2, column 3: the file is not UTF-8", from_b),
        (b"version = 1\nnodes = [", "line 2, column 10: ", from_b),
        (b"version = 1\nnodes.y.type = 'x'", "line 2, column 7: \"y\" cannot", from_b),
        (format!("{function}output = 'no'").as_bytes(), "line 3, column 10: unknown node", from_b),
        (
            format!("{function}nodes.n.type = 'out'").as_bytes(),
            "line 3, column 16: unknown type",
            from_b,
        ),
        (
            format!("{function}imports.b = 'b.toml'").as_bytes(),
            "line 3, column 13: imports form a cycle",
            from_b,
        ),
        (
            function.replace("= 'a' }", "= 'a + out' }").as_bytes(),
            "line 2, column 49: unknown name \"out\"",
            "; called at lib/b.toml, line 4, column 43",
        ),
    ] {
        files.write("lib/c.toml", text);
        let fault = files.fault("a.toml");
        assert!(fault.starts_with(&format!("lib/c.toml, {start}")), "{fault}");
        assert!(fault.ends_with(&format!("{link}{from_a}")), "{fault}");
    }
}

#[test]
fn a_misspelt_name_in_an_import_gets_the_nearest() {
    for (value, cause) in [
        ("lib.hight", "nearest known name is \"height\" (in \"lib.hight\")"),
        ("lib.abov(1)", "nearest known function is \"above\""),
        ("lob.above(1)", "nearest known import is \"lib\""),
    ] {
        let error = Graph::from_toml_with(&importing("lib = 'a'", value), |_| Ok(LIBRARY.into()))
            .unwrap_err();
        assert!(error.line() == Some(4) && error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_idle_setting_of_an_import_is_placed_in_its_file() {
    let library = "version = 1\n\nnodes.n = { type = 'terrace', value = 'x', step = 0 }";
    let main = importing("lib = 'b.toml'", "terrace(lib.n, 0)");
    let files = Files::new(&[("a.toml", &main), ("b.toml", library)]);
    let idle = files.load("a.toml").idle_settings();
    let places = Vec::from_iter(idle.iter().map(|it| (it.path().unwrap(), it.line(), it.node())));
    let [a, b] = ["a.toml", "b.toml"].map(|name| files.path(name));
    assert_eq!(places, [(&*a, Some(4), Some("out")), (&*b, Some(3), Some("lib.n"))]);
}

#[test]
fn imports_are_refused_just_past_their_limits() {
    // Each file imports the next twice, which would double the work if it were read twice.
    let ladder = |depth: usize| {
        let file = |index: usize| match index < depth {
            true => importing(&format!("a = '{0}', b = './{0}'", index + 1), "a.out + b.out"),
            false => importing("", "x"),
        };
        Graph::from_toml_with(&file(0), |path| Ok(file(path.to_str().unwrap().parse().unwrap())))
    };
    let expected = (0..MAX_IMPORT_DEPTH).fold(x(), |node, _| &node + &node);
    assert_same(&ladder(MAX_IMPORT_DEPTH).unwrap(), &graph_of(expected));
    let error = ladder(MAX_IMPORT_DEPTH + 1).unwrap_err();
    assert!(
        error.message().ends_with("the limit of 16") && error.chain().len() == MAX_IMPORT_DEPTH
    );

    let wide = |count: usize, bytes: usize| {
        let imports = Vec::from_iter((0..count).map(|index| format!("i{index} = '{index}'")));
        let main = importing(&imports.join(", "), "x");
        let library = format!("version = 1{}", " ".repeat(bytes.saturating_sub(main.len() + 11)));
        Graph::from_toml_with(&main, |_| Ok(library.clone())).map(drop).map_err(|it| it.to_string())
    };
    assert_eq!((wide(MAX_IMPORTS, 0), wide(1, MAX_FILE_BYTES)), (Ok(()), Ok(())));
    assert!(wide(MAX_IMPORTS + 1, 0).unwrap_err().ends_with("the limit of 256 imports"));
    assert!(wide(1, MAX_FILE_BYTES + 1).unwrap_err().ends_with("the limit of 1 MiB"));
}
