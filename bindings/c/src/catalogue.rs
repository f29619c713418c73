//! The types of node, for editors.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use noiseloom::catalogue::{Key, NodeType, ValueType, node_types};

use crate::argument::giving;
use crate::info::Texts;
use crate::status::NoiseloomStatus;

/// An input or a setting, of a type of node or of a layer.
#[repr(C)]
pub struct NoiseloomKey {
    /// As in stack files.
    pub name: *const c_char,
    /// What it means, in one line of Markdown.
    pub help: *const c_char,
    /// The values that it takes, in words: "a number from 0 to 1".
    pub takes: *const c_char,
    /// 1 if it must be given, or else 0.
    pub is_required: u32,
    /// If it takes a list of tables, the keys of those.
    pub keys: *const NoiseloomKey,
    /// The length of `keys`.
    pub key_count: usize,
}

/// A type of node, such as "noise" or "clamp".
#[repr(C)]
pub struct NoiseloomNodeType {
    /// The `type` in stack files.
    pub name: *const c_char,
    /// A heading to list it under.
    pub group: *const c_char,
    /// What it computes, in one line of Markdown.
    pub help: *const c_char,
    /// Its inputs, and then its settings.
    pub keys: *const NoiseloomKey,
    /// The length of `keys`.
    pub key_count: usize,
}

/// Every type of node. The pointers stay valid.
#[repr(C)]
pub struct NoiseloomCatalogue {
    /// A later release may add types and keys, and change their order.
    pub types: *const NoiseloomNodeType,
    /// The length of `types`.
    pub type_count: usize,
}

/// What a [`NoiseloomCatalogue`] points to.
#[derive(Default)]
struct Tables {
    types: Vec<NoiseloomNodeType>,
    keys: Vec<Vec<NoiseloomKey>>,
    texts: Texts,
}

// SAFETY: its pointers lead only into its own memory, which never changes once it is built.
unsafe impl Send for Tables {}
// SAFETY: its pointers lead only into its own memory, which never changes once it is built.
unsafe impl Sync for Tables {}

impl Tables {
    fn new() -> Self {
        let mut tables = Self::default();
        tables.types = node_types().iter().map(|it| tables.node_type(it)).collect();
        tables
    }

    fn node_type(&mut self, node_type: &NodeType) -> NoiseloomNodeType {
        let NodeType { name, group, help, keys, .. } = node_type;
        let [name, group, help] = [name, group, help].map(|text| self.texts.keep(text));
        NoiseloomNodeType { name, group, help, keys: self.keys(keys), key_count: keys.len() }
    }

    fn keys(&mut self, keys: &[Key]) -> *const NoiseloomKey {
        let keys = keys.iter().map(|key| self.key(key)).collect();
        self.keys.push(keys);
        self.keys[self.keys.len() - 1].as_ptr()
    }

    fn key(&mut self, key: &Key) -> NoiseloomKey {
        let keys = if let ValueType::Tables(keys) = &key.value_type { &keys[..] } else { &[] };
        NoiseloomKey {
            name: self.texts.keep(key.name),
            help: self.texts.keep(key.help),
            takes: self.texts.keep(&key.value_type.to_string()),
            is_required: key.is_required.into(),
            keys: self.keys(keys),
            key_count: keys.len(),
        }
    }
}

/// Lists what noiseloom_node_new takes.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_catalogue(
    out: Option<&mut MaybeUninit<NoiseloomCatalogue>>,
) -> NoiseloomStatus {
    static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);
    giving(out, || {
        Ok(NoiseloomCatalogue { types: TABLES.types.as_ptr(), type_count: TABLES.types.len() })
    })
}
