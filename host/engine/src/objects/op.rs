//! Reduction operations.

#[derive(Clone, Copy)]
pub enum Op {
    Predefined(i32),
    User(UserOp),
}

#[derive(Clone, Copy)]
pub struct UserOp {
    pub function: i32,
    pub commutes: bool,
}
