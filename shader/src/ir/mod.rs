//! Typed functions without side effects: what a kernel does, in a form that any shader language
//! can print.
//!
//! A [`Function`] is a [`Body`] of [`Statement`]s. Each statement defines [`Local`]s, which later
//! statements of its block and of blocks inside that can read. Only a loop's state ever changes.
//!
//! [`trace`] builds functions from Rust code that computes with [`Float`], [`Integer`] and [`Flag`],
//! and [`print`](mod@print) writes them in a [`ShaderLanguage`].

mod bundle;
mod expression;
mod lanes;
mod language;
pub mod print;
mod prune;
pub mod trace;

pub(crate) use bundle::{Bundle, bundle};
pub use lanes::{Flag, Float, Integer, Quad};
pub use language::{Number, ShaderLanguage};

/// The type of a [`Local`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    /// 32 bits, signed and wrapping.
    Int,
    /// 32 bits, rounded after every operation.
    Float,
    /// Four `Int`s that one load gives.
    Quad,
}

/// A value inside one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    /// No other local of its module has this.
    pub number: u32,
    pub kind: Type,
}

/// What gives one value from its operands. Their types are the result's, unless a variant says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// These bits.
    Constant(u32),
    Copy,
    Add,
    Subtract,
    Multiply,
    Negate,
    Abs,
    Floor,
    /// A quotient within a few units in the last place.
    EstimateQuotient,
    /// A square root within a few units in the last place.
    EstimateRoot,
    And,
    Or,
    Xor,
    Not,
    ShiftLeft(u32),
    ShiftRight(u32),
    ShiftRightUnsigned(u32),
    /// A `Bool` from two numbers.
    Less,
    /// A `Bool` from two numbers.
    LessOrEqual,
    /// A `Bool` from two numbers.
    Equal,
    /// The second operand if the first, a `Bool`, is set, and else the third.
    Select,
    /// The nearest `Float` to an `Int`, or a `Float` without its fraction.
    Convert,
    /// The bits of an `Int` as a `Float`, or the other way.
    Reinterpret,
    /// An `Int` of a `Quad`.
    Component(usize),
    /// The `Float` at an `Int`, in the module's table with this index.
    Gather(usize),
    /// What the shader around the module provides.
    Host(Host),
}

/// A name in the text around a module. What it gives stays the same during a call of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    Variable(&'static str),
    /// A fixed element of an array or a vector.
    Element(&'static str, usize),
    /// The element of an array that the operand numbers.
    Indexed(&'static str),
    /// A function of the operands.
    Function(&'static str),
}

#[derive(Debug)]
pub enum Statement {
    Define {
        result: Local,
        operation: Operation,
        operands: Vec<Local>,
    },
    /// Calls the module's function with this index once for each site. Several sites share a loop,
    /// so that a driver, which inlines every call, compiles the function once.
    Call {
        function: usize,
        sites: Vec<CallSite>,
    },
    /// Takes the results of the first arm if `condition` is set, and else those of the second.
    Branch {
        results: Vec<Local>,
        condition: Local,
        arms: [Body; 2],
    },
    /// Sets `state` to `start`, and then to the results of `body` for each `index` in `range`. It
    /// ends early after a turn that sets `stop`.
    Loop {
        state: Vec<Local>,
        start: Vec<Local>,
        index: Local,
        range: [Local; 2],
        body: Body,
        stop: Option<Local>,
    },
}

#[derive(Debug)]
pub struct CallSite {
    pub results: Vec<Local>,
    pub arguments: Vec<Local>,
    /// Of a site in a loop: a `Bool` that is set where the call is made, and its results elsewhere.
    pub condition: Vec<Local>,
}

#[derive(Debug)]
pub struct Body {
    pub statements: Vec<Statement>,
    pub results: Vec<Local>,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Parameters,
    /// It has no statement that its results do not need.
    pub body: Body,
    /// That of its body, with every call inlined.
    pub inlined: Size,
}

#[derive(Debug)]
pub enum Parameters {
    /// Those of a function that other traced ones call.
    Locals(Vec<Local>),
    /// The declarations, in GLSL, of an *entry*, which the text around the module calls. It reads them
    /// as [`Host`] variables, and gives an array of its results, which have one type.
    Entry(&'static str),
}

/// The functions of one shader, each after those that it calls.
#[derive(Debug, Default)]
pub struct Module {
    pub functions: Vec<Function>,
    /// What [`Operation::Gather`] reads.
    pub tables: Vec<Vec<f32>>,
}

/// How long some code is. The body of a loop counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub statements: usize,
    /// The statements that compute something, unlike constants and inputs.
    pub operations: usize,
}

impl Size {
    fn plus(self, other: Self) -> Self {
        Self {
            statements: self.statements.saturating_add(other.statements),
            operations: self.operations.saturating_add(other.operations),
        }
    }
}

impl Body {
    /// `of_callee` gives what a call adds, from the index of its function.
    fn size(&self, of_callee: &dyn Fn(usize) -> Size) -> Size {
        let one = |operations| Size { statements: 1, operations };
        let size = |statement: &Statement| match statement {
            Statement::Define { operands, .. } => one(usize::from(!operands.is_empty())),
            Statement::Call { function, sites } => {
                of_callee(*function).plus(Size { statements: sites.len(), operations: 0 })
            }
            Statement::Branch { arms: [a, b], .. } => {
                one(1).plus(a.size(of_callee)).plus(b.size(of_callee))
            }
            Statement::Loop { body, .. } => one(1).plus(body.size(of_callee)),
        };
        self.statements.iter().map(size).fold(Size::default(), Size::plus)
    }
}

impl Module {
    /// The statements of its text, or those of its longest function once inlined if that has more.
    pub fn statements(&self) -> usize {
        let own = |function: &Function| function.body.size(&|_| Size::default()).statements;
        let inlined = self.functions.iter().map(|function| function.inlined.statements);
        inlined.fold(self.functions.iter().map(own).sum(), usize::max)
    }
}
