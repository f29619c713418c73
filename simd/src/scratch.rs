//! Memory that a thread keeps between requests, so that the steady state allocates nothing.

use std::any::Any;
use std::cell::RefCell;

thread_local! {
    /// What is not in use. A thread-local cannot be generic, so items are found by their type.
    static KEPT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Memory that grows to what a program needs, whatever the size of the request.
pub trait Scratch: Any + Default {
    /// False once a huge program has grown it, so that the thread does not hold that for good.
    fn is_worth_keeping(&self) -> bool {
        true
    }
}

/// Runs `code` with this thread's `S`.
pub fn with_scratch<S: Scratch, R>(code: impl FnOnce(&mut S) -> R) -> R {
    let mut scratch = take::<S>();
    let result = code(&mut scratch);
    let is_worth_keeping = scratch.is_worth_keeping();
    put_back(scratch, is_worth_keeping);
    result
}

/// A thread that is shutting down has no thread-locals, and uses fresh memory.
#[inline(never)]
fn take<S: Scratch>() -> Box<S> {
    let found = KEPT.try_with(|kept| {
        let mut kept = kept.borrow_mut();
        let index = kept.iter().rposition(|item| item.is::<S>())?;
        kept.swap_remove(index).downcast().ok()
    });
    found.ok().flatten().unwrap_or_default()
}

#[inline(never)]
fn put_back(scratch: Box<dyn Any>, is_worth_keeping: bool) {
    if is_worth_keeping {
        KEPT.try_with(|kept| kept.borrow_mut().push(scratch)).ok();
    }
}

/// Makes `items` at least `len` long.
pub fn grow<T: Default>(items: &mut Vec<T>, len: usize) {
    while items.len() < len {
        items.push(T::default());
    }
}
