//! A call as the checker remembers it.

use std::rc::Rc;
use wasmpi_abi::{Form, Function, Passing};
use wasmpi_engine::observe::{Access, Operand};
use wasmpi_engine::{MAX_ARGUMENTS, describe_call};

pub struct Call {
    pub rank: u32,
    pub site: u32,
    pub function: usize,
    pub arguments: [i64; MAX_ARGUMENTS],
}

impl Call {
    pub fn about(&self) -> &'static Function {
        &wasmpi_abi::functions()[self.function]
    }

    pub fn name(&self) -> &'static str {
        &self.about().name
    }

    pub fn row(&self) -> &'static str {
        self.about().row
    }

    pub fn is_point_to_point(&self) -> bool {
        self.about().section == "point_to_point"
    }

    pub fn is_persistent(&self) -> bool {
        matches!(self.about().form, Form::Persistent | Form::PersistentWithInfo)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.about().parameters.iter().position(|parameter| parameter.name == name)
    }

    pub fn argument(&self, name: &str) -> Option<i32> {
        self.position(name).map(|position| self.arguments[position] as i32)
    }

    /// Whether the call may write through the parameter.
    pub fn writes(&self, name: &str) -> bool {
        self.position(name)
            .is_some_and(|position| self.about().parameters[position].passing == Passing::Write)
    }

    pub fn describe(&self) -> String {
        describe_call(self.function, &self.arguments)
    }
}

/// What an operation has shown of itself while it started.
#[derive(Clone)]
pub struct Operation {
    pub call: Rc<Call>,
    pub operands: Vec<Operand>,
    /// With `MPI_PROC_NULL` as the peer, a buffer is not used.
    pub has_sent: bool,
    pub has_sought: bool,
    pub is_broadcast_root: bool,
    pub access: Option<Rc<Access>>,
}

impl Operation {
    pub fn new(call: Rc<Call>) -> Self {
        Self {
            call,
            operands: Vec::new(),
            has_sent: false,
            has_sought: false,
            is_broadcast_root: false,
            access: None,
        }
    }

    pub fn operand(&self, name: &str) -> Option<&Operand> {
        self.operands.iter().find(|operand| operand.name == name)
    }

    /// The buffers that it really uses, each with whether it writes there.
    pub fn used(&self) -> impl Iterator<Item = (&Operand, bool)> {
        let all = self
            .operands
            .iter()
            .map(|operand| (operand, self.call.writes(operand.name) && !self.is_broadcast_root));
        all.filter(|&(_, writes)| match self.call.about().section {
            "point_to_point" => {
                if writes {
                    self.has_sought
                } else {
                    self.has_sent
                }
            }
            "one_sided" => self.access.is_some(),
            // Partitions are filled while their request is active.
            "partitioned" => false,
            _ => true,
        })
    }
}
