//! The arguments of one call, laid out in the guest as the ABI table describes them.

use super::guest::{ARRAY_LENGTH, Guest, Slot, Token};
use super::record::{Decision, Record};
use super::values::{self, Shape};
use crate::harness::random::{below, one_in, pick};
use fastrand::Rng;
use wasmpi_abi::{Function, Kind, Parameter, Passing, ValueType};

const STATUS_WORDS: usize = 8;

pub struct Call {
    pub arguments: Vec<i64>,
    pub slots: Vec<Slot>,
}

struct Writer<'a> {
    guest: &'a mut Guest,
    function: &'a Function,
    shape: Shape,
    slots: Vec<Slot>,
}

/// Each argument is wild with a chance of `wildness` in 256.
pub fn generate(guest: &mut Guest, function: &Function, record: Record, wildness: u8) -> Call {
    let shape = Shape::new(&mut record.decide(Decision::Shape), guest);
    let mut writer = Writer { guest, function, shape, slots: Vec::new() };
    let argument = |index| {
        let mut random = record.argument(index);
        let is_wild = random.u8(..) < wildness;
        writer.argument(&mut random, index, is_wild)
    };
    Call { arguments: (0..function.parameters.len()).map(argument).collect(), slots: writer.slots }
}

impl Writer<'_> {
    fn is_wide(&self, parameter: &Parameter) -> bool {
        parameter.kind.value_type(self.function.large) != ValueType::I32
    }

    fn value(&self, random: &mut Rng, parameter: &Parameter, index: usize, is_wild: bool) -> i64 {
        match is_wild {
            true => values::wild(random, self.guest, parameter.kind, self.is_wide(parameter)),
            false => values::plausible(random, self.guest, self.shape, parameter, index as i64),
        }
    }

    fn argument(&mut self, random: &mut Rng, index: usize, is_wild: bool) -> i64 {
        let parameter = &self.function.parameters[index];
        let is_buffer = parameter.kind == Kind::Void && Token::of(parameter).is_none();
        match (parameter.passing, parameter.kind) {
            (Passing::Value, _) => self.value(random, parameter, 0, is_wild),
            _ if is_wild && (is_buffer || one_in(random, 3)) => {
                values::wild_pointer(random, self.guest)
            }
            _ if is_buffer => self.value(random, parameter, 0, false),
            (Passing::Write, Kind::Status) if one_in(random, 4) => 0,
            (Passing::Write, Kind::Char) => self.guest.place(&[0; 1100]).into(),
            (_, Kind::Char) => {
                let repeats = if is_wild { pick(random, &[0, 30, 64, 256, 300]) } else { 1 };
                let mut text = values::text(random, parameter).repeat(repeats).into_bytes();
                text.truncate(1100);
                text.push(0);
                self.guest.place(&text).into()
            }
            _ => self.numbers(random, index, is_wild).into(),
        }
    }

    /// Places what a pointer leads to. If it is wild, one element is or all are.
    fn numbers(&mut self, random: &mut Rng, index: usize, is_wild: bool) -> u32 {
        let parameter = &self.function.parameters[index];
        let words = match parameter.kind {
            Kind::Status => STATUS_WORDS,
            Kind::Range => 3,
            _ => 1,
        };
        let length = words * if parameter.array { ARRAY_LENGTH } else { 1 };
        let is_made = Token::made_by(self.function, index).is_some();
        let odd = (!one_in(random, 3)).then(|| below(random, length.min(5)));
        let number = |at| match parameter.kind {
            _ if is_made => 0,
            _ if is_wild && odd.is_none_or(|odd| odd == at) => {
                self.value(random, parameter, at, true)
            }
            // The count's upper half and what follows.
            Kind::Status if at % STATUS_WORDS > 3 => 0,
            _ => self.value(random, parameter, at, false),
        };
        let numbers: Vec<i64> = (0..length).map(number).collect();
        let width = if self.is_wide(parameter) { 8 } else { 4 };
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width));
        let address = self.guest.place(&bytes.collect::<Vec<_>>());
        if let Some(token) = Token::of(parameter).filter(|_| parameter.passing == Passing::Write) {
            let slot = |(at, &before): (u32, &i64)| Slot {
                token,
                address: address + 4 * at,
                before: before as i32,
            };
            self.slots.extend((0_u32..).zip(&numbers).map(slot));
        }
        address
    }
}
