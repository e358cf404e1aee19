//! Attributes of communicators, datatypes and windows, with their callbacks.

use super::prelude::*;
use crate::objects::{Attribute, Decoration, Keyval, Window};

const ATTRIBUTE_BYTES: u64 = 256;
const COMM_KEYS: std::ops::RangeInclusive<i32> = mpi::TAG_UB..=mpi::UNIVERSE_SIZE;
const WINDOW_KEYS: std::ops::RangeInclusive<i32> = mpi::WIN_BASE..=mpi::WIN_MODEL;

fn attached<'a>(r: &'a Rank, object: i32) -> impl DoubleEndedIterator<Item = &'a Attribute> {
    r.rare.decorations.get(&object).into_iter().flat_map(Decoration::attributes)
}

pub fn attributes_of(r: &Rank, object: i32) -> Vec<Attribute> {
    attached(r, object).cloned().collect()
}

fn attach(r: &mut Rank, object: i32, attribute: Attribute) -> Result {
    let charge = r.state.budget.charge(ATTRIBUTE_BYTES)?;
    r.rare.decorations.entry(object).or_default().attach(attribute, charge);
    Ok(())
}

fn detach(r: &mut Rank, object: i32, key: i32) {
    if let Some(decoration) = r.rare.decorations.get_mut(&object) {
        decoration.detach(key);
    }
}

/// An attribute whose callback fails stays attached.
async fn delete(task: &Task, object: i32, Attribute { key, keyval, value }: Attribute) -> Result {
    if keyval.delete != mpi::COMM_NULL_DELETE_FN {
        task.call_checked(
            "attribute delete",
            keyval.delete,
            &[object, key, value, keyval.extra_state],
        )
        .await?;
    }
    task.with(|r| detach(r, object, key));
    Ok(())
}

/// Deletes an object's attributes, the newest first.
pub async fn delete_all(task: &Task, object: i32) -> Result {
    while let Some(attribute) = task.with(|r| attached(r, object).next_back().cloned()) {
        delete(task, object, attribute).await?;
    }
    Ok(())
}

/// Deletes the attributes and the name of an object that is being freed.
pub async fn strip(task: &Task, object: i32) -> Result {
    delete_all(task, object).await?;
    task.with(|r| r.rare.decorations.remove(&object));
    Ok(())
}

/// Gives a duplicate the attributes that their callbacks say it gets. If one fails, it gets none.
pub async fn copy_all(task: &Task, attributes: Vec<Attribute>, old: i32, new: i32) -> Result {
    let copy_each = async {
        for attribute in attributes {
            if let Some(value) = copied_value(task, &attribute, old).await? {
                task.with(|r| attach(r, new, Attribute { value, ..attribute }))?;
            }
        }
        Ok(())
    };
    let outcome = copy_each.await;
    if outcome.is_err() && strip(task, new).await.is_err() {
        task.with(|r| r.rare.decorations.remove(&new));
    }
    outcome
}

async fn copied_value(
    task: &Task,
    Attribute { key, keyval, value }: &Attribute,
    old: i32,
) -> Result<Option<i32>> {
    let ask = async |address| {
        let results = Out::int_at(address);
        task.with(|r| results.set_all(r, [0, 0]));
        let arguments =
            [old, *key, keyval.extra_state, *value, address as i32, (address + 4) as i32];
        task.call_checked("attribute copy", keyval.copy, &arguments).await?;
        Ok(task.with(|r| (results.at(1).get(r) != 0).then(|| results.get(r) as i32)))
    };
    match keyval.copy {
        mpi::COMM_NULL_COPY_FN => Ok(None),
        mpi::COMM_DUP_FN => Ok(Some(*value)),
        _ => task.with_scratch(8, ask).await,
    }
}

/// A key's callbacks and its attribute on the object. A freed key lasts while any object has it.
fn look_up(r: &Rank, object: &AnyObject, key: Arg) -> Result<(Rc<Keyval>, Option<Attribute>)> {
    let (decorations, number) = (&r.rare.decorations, key.value as i32);
    let attribute = decorations.get(&object.handle).and_then(|own| own.attribute(number)).cloned();
    let still_attached = || {
        let anywhere = || decorations.values().find_map(|other| other.attribute(number));
        attribute.as_ref().or_else(anywhere).map(|found| &found.keyval)
    };
    let keyval = r.rare.keyvals.get(number).or_else(still_attached);
    let keyval = keyval.filter(|keyval| keyval.kind == object.kind).cloned();
    let invalid = || {
        key.invalid(
            mpi::ERR_KEYVAL,
            format_args!("that is no key that the program made for an {}", object.kind.c_type()),
        )
    };
    Ok((keyval.ok_or_else(invalid)?, attribute))
}

pub fn comm_set_attr(r: &mut Rank, object: AnyObject, key: Arg, value: i32) -> Result<Flow> {
    let (keyval, old) = look_up(r, &object, key)?;
    r.later(async move |task| {
        if let Some(old) = old {
            delete(&task, object.handle, old).await?;
        }
        task.with(|r| attach(r, object.handle, Attribute { key: key.value as i32, keyval, value }))
    })
}

pub fn comm_delete_attr(r: &mut Rank, object: AnyObject, key: Arg) -> Result<Flow> {
    match look_up(r, &object, key)? {
        (_, Some(attribute)) => {
            r.later(async move |task| delete(&task, object.handle, attribute).await)
        }
        (_, None) => Ok(Flow::DONE),
    }
}

pub fn comm_get_attr(
    r: &mut Rank,
    object: AnyObject,
    key: Arg,
    value: Out,
    flag: Out,
) -> Result<Flow> {
    let number = key.value as i32;
    let found = match r.rare.windows.get(object.handle).cloned() {
        _ if object.kind == Handle::Comm && COMM_KEYS.contains(&number) => {
            let (own, known) = (comm_value(r, number), r.rare.attributes_address);
            let remember = |r: &mut Rank, address| r.rare.attributes_address = Some(address);
            return point_to(r, own, (known, remember), number - mpi::TAG_UB, value, flag);
        }
        Some(window) if number == mpi::WIN_BASE => {
            Some(window.regions[window.comm.rank as usize].base as i32)
        }
        Some(window) if WINDOW_KEYS.contains(&number) => {
            let (own, known) = (window_value(&window, number), window.attributes_address.get());
            let remember =
                move |_: &mut Rank, address| window.attributes_address.set(Some(address));
            return point_to(r, own, (known, remember), number - mpi::WIN_BASE, value, flag);
        }
        _ => look_up(r, &object, key)?.1.map(|attribute| attribute.value),
    };
    found.inspect(|&found| value.set(r, found));
    flag.set(r, found.is_some());
    Ok(Flow::DONE)
}

fn comm_value(r: &Rank, key: i32) -> i32 {
    let config = &r.state.config;
    match key {
        mpi::TAG_UB => i32::MAX,
        mpi::IO => mpi::ANY_SOURCE,
        mpi::HOST => mpi::PROC_NULL,
        mpi::WTIME_IS_GLOBAL => (!r.state.spans_machines()).into(),
        mpi::APPNUM => config.program_ends.partition_point(|&end| end <= r.id) as i32,
        mpi::LASTUSEDCODE => super::errors::last_used_code(r),
        _ => config.placement.ranks() as i32,
    }
}

fn window_value(window: &Window, key: i32) -> i32 {
    let region = window.regions[window.comm.rank as usize];
    match key {
        mpi::WIN_SIZE => region.bytes as i32,
        mpi::WIN_DISP_UNIT => region.unit as i32,
        mpi::WIN_CREATE_FLAVOR => window.flavor,
        _ => mpi::WIN_UNIFIED,
    }
}

/// A predefined attribute is a pointer to its number, so the number needs a home in the guest.
fn point_to(
    r: &Rank,
    number: i32,
    (known, remember): (Option<u32>, impl FnOnce(&mut Rank, u32) + 'static),
    place: i32,
    value: Out,
    flag: Out,
) -> Result<Flow> {
    r.later(async move |task| {
        let home = match known {
            Some(address) => address,
            None => task.allocate(4 * COMM_KEYS.count() as u64).await?,
        };
        task.with(|r| {
            let address = home + 4 * place as u32;
            remember(r, home);
            Out::int_at(address).set(r, number);
            value.set(r, address);
            flag.set(r, true);
        });
        Ok(())
    })
}

macro_rules! for_each_kind {
    ($($kind:ident: $create:ident, $free:ident;)+) => {$(
        pub fn $create(r: &mut Rank, copy: i32, delete: i32, keyval: Out, extra_state: i32) -> Result {
            let key = r.rare.keyvals.insert(Rc::new(Keyval { kind: Handle::$kind, copy, delete, extra_state }))?;
            keyval.set(r, key);
            Ok(())
        }

        pub fn $free(r: &mut Rank, keyval: Arg) -> Result {
            let (slot, key) = keyval.slot(r)?;
            look_up(r, &AnyObject { kind: Handle::$kind, handle: 0, handler: None }, key)?;
            r.rare.keyvals.remove(key.value as i32);
            slot.set(r, mpi::KEYVAL_INVALID);
            Ok(())
        }
    )+};
}

for_each_kind! {
    Comm: comm_create_keyval, comm_free_keyval;
    Datatype: type_create_keyval, type_free_keyval;
    Win: win_create_keyval, win_free_keyval;
}

pub use {comm_create_keyval as keyval_create, comm_free_keyval as keyval_free};
pub use {comm_delete_attr as attr_delete, comm_get_attr as attr_get, comm_set_attr as attr_put};
pub use {
    comm_delete_attr as type_delete_attr, comm_get_attr as type_get_attr,
    comm_set_attr as type_set_attr,
};
pub use {
    comm_delete_attr as win_delete_attr, comm_get_attr as win_get_attr,
    comm_set_attr as win_set_attr,
};
