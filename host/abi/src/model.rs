//! What the table says about a function or a constant.

/// One importable function, or one callback type.
#[derive(Clone, Debug)]
pub struct Function {
    /// The C name, such as `MPI_Isend_c`.
    pub name: String,
    /// The table's row that this form comes from, such as `Send`.
    pub row: &'static str,
    pub section: &'static str,
    pub form: Form,
    /// Whether counts are 64 bits wide, as in the `_c` twins.
    pub large: bool,
    pub parameters: Vec<Parameter>,
    /// `None` for an error code.
    pub result: Option<Kind>,
}

/// How a function runs the operation that its row describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The row has no other form.
    Plain,
    Blocking,
    Nonblocking,
    Persistent,
    PersistentWithInfo,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub passing: Passing,
    /// Whether the pointer leads to several values.
    pub array: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    /// A pointer that the call only reads through.
    Read,
    /// A pointer that the call may write through.
    Write,
}

/// What a value means, which decides its C type and how it is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Rank,
    Tag,
    /// An `int` that may not be negative.
    Length,
    /// Like `Length`, but an `MPI_Count` in the large form.
    Count,
    /// An `int`, and an `MPI_Count` in the large form.
    Integer,
    /// An `int`, and an `MPI_Aint` in the large form.
    Displacement,
    /// An `MPI_Aint`, and an `MPI_Count` in the large form.
    Span,
    Aint,
    LargeCount,
    Offset,
    Double,
    Void,
    Char,
    String,
    Argv,
    /// First, last and stride, as three `int`s.
    Range,
    Status,
    Handle(Handle),
    /// A function of the named callback type.
    Callback(&'static str),
    /// The named type of the tool interface.
    Tool(&'static str),
    /// C's `...`, which is a pointer in WebAssembly.
    Variadic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Comm,
    Datatype,
    Errhandler,
    File,
    Group,
    Info,
    Message,
    Op,
    Request,
    Session,
    Win,
}

impl Handle {
    pub const ALL: [Self; 11] = [
        Self::Comm,
        Self::Datatype,
        Self::Errhandler,
        Self::File,
        Self::Group,
        Self::Info,
        Self::Message,
        Self::Op,
        Self::Request,
        Self::Session,
        Self::Win,
    ];

    pub const fn c_type(self) -> &'static str {
        match self {
            Self::Comm => "MPI_Comm",
            Self::Datatype => "MPI_Datatype",
            Self::Errhandler => "MPI_Errhandler",
            Self::File => "MPI_File",
            Self::Group => "MPI_Group",
            Self::Info => "MPI_Info",
            Self::Message => "MPI_Message",
            Self::Op => "MPI_Op",
            Self::Request => "MPI_Request",
            Self::Session => "MPI_Session",
            Self::Win => "MPI_Win",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    I32,
    I64,
    F64,
}

impl Kind {
    /// The WebAssembly type of a value of this kind.
    pub fn value_type(self, large: bool) -> ValueType {
        match self {
            Self::Count | Self::Integer | Self::Span if large => ValueType::I64,
            Self::LargeCount | Self::Offset => ValueType::I64,
            Self::Double => ValueType::F64,
            _ => ValueType::I32,
        }
    }
}

impl Function {
    /// The WebAssembly types of the parameters.
    pub fn parameter_types(&self) -> impl Iterator<Item = ValueType> {
        self.parameters.iter().map(|parameter| match parameter.passing {
            Passing::Value => parameter.kind.value_type(self.large),
            Passing::Read | Passing::Write => ValueType::I32,
        })
    }

    pub fn result_type(&self) -> ValueType {
        self.result.map_or(ValueType::I32, |kind| kind.value_type(self.large))
    }

    /// Whether the function does more than answer `MPI_ERR_UNSUPPORTED_OPERATION`.
    pub fn is_supported(&self) -> bool {
        self.section != "unsupported"
    }
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    /// A C type, or `error` for an error class.
    pub c_type: &'static str,
    pub value: i64,
}
