//! The engine's tests. They share one binary, because each costs a link.

mod cancel;
mod collectives;
mod datatypes;
mod disagreement;
mod errors;
mod flow_control;
mod harness;
mod limits;
mod lingering;
mod machines;
mod point_to_point;
mod reductions;
mod requests;
mod simulator;
mod wild;
mod wild_calls;
mod windows;
