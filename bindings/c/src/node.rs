//! Graphs built by the catalogue's names.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use noiseloom::catalogue::{Value, build};
use noiseloom::{Compile, Graph, Node};

use crate::argument::{array, given, giving, text};
use crate::stack::NoiseloomStack;
use crate::status::{Failure, NoiseloomStatus, Result, free};

/// Lists may hold themselves or share their items, so reading them is limited. No key takes values
/// that come near these.
const MOST_DEPTH: usize = 8;
const MOST_VALUES: usize = 1 << 20;

/// A node of a graph. It keeps what it reads alive, so those handles can be freed at once.
pub struct NoiseloomNode(Node);

/// What a NoiseloomValue holds.
pub type NoiseloomValueKind = u32;
/// `number`. As an input, it is a constant.
pub const NOISELOOM_VALUE_KIND_NUMBER: NoiseloomValueKind = 0;
/// `whole`. A seed of 2^63 or more is given as text.
pub const NOISELOOM_VALUE_KIND_WHOLE: NoiseloomValueKind = 1;
/// True, unless `whole` is 0.
pub const NOISELOOM_VALUE_KIND_FLAG: NoiseloomValueKind = 2;
/// `text`: a keyword or a name.
pub const NOISELOOM_VALUE_KIND_TEXT: NoiseloomValueKind = 3;
/// `node`.
pub const NOISELOOM_VALUE_KIND_NODE: NoiseloomValueKind = 4;
/// `items`, whose keys are ignored: a vector, the points of a curve, inputs or layers.
pub const NOISELOOM_VALUE_KIND_LIST: NoiseloomValueKind = 5;
/// `items` with their keys: one layer.
pub const NOISELOOM_VALUE_KIND_TABLE: NoiseloomValueKind = 6;

/// An input or a setting with its value. The noiseloom_value_ functions make one without copying
/// what it points to.
#[repr(C)]
pub struct NoiseloomValue {
    /// As in stack files. It may be NULL in a list.
    pub key: *const c_char,
    /// Which of the other fields counts.
    pub kind: NoiseloomValueKind,
    /// For a number.
    pub number: f64,
    /// For a whole number or a flag.
    pub whole: i64,
    /// For text.
    pub text: *const c_char,
    /// For a node.
    pub node: *const NoiseloomNode,
    /// For a list or a table.
    pub items: *const NoiseloomValue,
    /// The length of `items`.
    pub count: usize,
}

impl NoiseloomValue {
    fn new(key: *const c_char, kind: NoiseloomValueKind) -> Self {
        let (text, node, items) = (ptr::null(), ptr::null(), ptr::null());
        Self { key, kind, number: 0.0, whole: 0, text, node, items, count: 0 }
    }

    /// # Safety
    ///
    /// The pointers that its kind uses must be null or valid, as must those of its items.
    unsafe fn read(&self, depth: usize, values_left: &mut usize) -> Result<Value> {
        *values_left =
            values_left.checked_sub(1).filter(|_| depth < MOST_DEPTH).ok_or_else(|| {
                let limits = format!("{MOST_VALUES} values, in lists at most {MOST_DEPTH} deep");
                Failure::argument(format_args!("a node may have at most {limits}"))
            })?;
        // SAFETY: the caller's promise.
        unsafe {
            let items = || array(self.items, self.count, "values.items");
            Ok(match self.kind {
                NOISELOOM_VALUE_KIND_NUMBER => self.number.into(),
                NOISELOOM_VALUE_KIND_WHOLE => self.whole.into(),
                NOISELOOM_VALUE_KIND_FLAG => (self.whole != 0).into(),
                NOISELOOM_VALUE_KIND_TEXT => text(self.text, "values.text")?.into(),
                NOISELOOM_VALUE_KIND_NODE => {
                    given(self.node.as_ref(), "values.node")?.0.clone().into()
                }
                NOISELOOM_VALUE_KIND_LIST => {
                    let items = items()?.iter().map(|item| item.read(depth + 1, values_left));
                    Value::List(items.collect::<Result<_>>()?)
                }
                NOISELOOM_VALUE_KIND_TABLE => {
                    Value::Table(Self::read_keyed(items()?, depth + 1, values_left)?)
                }
                other => return Err(Failure::constant("values.kind", "NoiseloomValueKind", other)),
            })
        }
    }

    /// # Safety
    ///
    /// As for [`read`](Self::read), and each key must be null or valid.
    unsafe fn read_keyed(
        values: &[Self],
        depth: usize,
        values_left: &mut usize,
    ) -> Result<Vec<(String, Value)>> {
        // SAFETY: the caller's promise.
        let keyed = |value: &Self| unsafe {
            Ok((text(value.key, "values.key")?.into(), value.read(depth, values_left)?))
        };
        values.iter().map(keyed).collect()
    }
}

/// A number.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_number(key: *const c_char, number: f64) -> NoiseloomValue {
    NoiseloomValue { number, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_NUMBER) }
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_whole(key: *const c_char, whole: i64) -> NoiseloomValue {
    NoiseloomValue { whole, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_WHOLE) }
}

/// True, unless `flag` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_flag(key: *const c_char, flag: i32) -> NoiseloomValue {
    NoiseloomValue { whole: flag.into(), ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_FLAG) }
}

/// A keyword or a name.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_text(key: *const c_char, text: *const c_char) -> NoiseloomValue {
    NoiseloomValue { text, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_TEXT) }
}

/// An input.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_node(
    key: *const c_char,
    node: *const NoiseloomNode,
) -> NoiseloomValue {
    NoiseloomValue { node, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_NODE) }
}

/// A list.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_list(
    key: *const c_char,
    items: *const NoiseloomValue,
    count: usize,
) -> NoiseloomValue {
    NoiseloomValue { items, count, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_LIST) }
}

/// A table.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_value_table(
    key: *const c_char,
    items: *const NoiseloomValue,
    count: usize,
) -> NoiseloomValue {
    NoiseloomValue { items, count, ..NoiseloomValue::new(key, NOISELOOM_VALUE_KIND_TABLE) }
}

/// A node of a type in the catalogue. Keys that are left out have their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_node_new(
    type_name: *const c_char,
    values: *const NoiseloomValue,
    count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomNode>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let (type_name, values) = unsafe {
            let values = array(values, count, "values")?;
            (
                text(type_name, "type_name")?,
                NoiseloomValue::read_keyed(values, 0, &mut { MOST_VALUES })?,
            )
        };
        let (keys, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        Ok(NoiseloomNode(build(type_name, keys.iter().map(String::as_str).zip(values))?).into())
    })
}

/// An output of a stack as a node, to build on. It has none of the stack's run-time settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_node_from_stack(
    stack: Option<&NoiseloomStack>,
    output: *const c_char,
    out: Option<&mut MaybeUninit<Box<NoiseloomNode>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let output = unsafe { text(output, "output") }?;
        Ok(NoiseloomNode(NoiseloomStack::given(stack)?.graph().node(output)?).into())
    })
}

/// Frees a node.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_node_free(node: Option<Box<NoiseloomNode>>) {
    free(node);
}

/// An output of a graph.
#[repr(C)]
pub struct NoiseloomOutput {
    /// Any text but "", "x", "y" and "z".
    pub name: *const c_char,
    /// What it computes.
    pub node: *const NoiseloomNode,
}

/// Compiles a stack of these outputs, with a seed of 0 and the level of detail off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_compile(
    outputs: *const NoiseloomOutput,
    count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    giving(out, || unsafe {
        let mut builder = Graph::builder();
        for NoiseloomOutput { name, node } in array(outputs, count, "outputs")? {
            let node = given(node.as_ref(), "outputs.node")?;
            builder = builder.output(text(*name, "outputs.name")?, &node.0);
        }
        Ok(NoiseloomStack::new(builder.compile()?))
    })
}
