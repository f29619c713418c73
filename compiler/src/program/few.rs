//! A short list of operands that is stored in its instruction.

/// From 1 to `N` items. The places after them repeat the first, so that equal lists compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Few<V, const N: usize> {
    items: [V; N],
    len: u8,
}

impl<V: Copy, const N: usize> Few<V, N> {
    /// The list of these items.
    #[inline(always)]
    pub fn new(given: &[V]) -> Self {
        let mut items = [given[0]; N];
        items[..given.len()].copy_from_slice(given);
        Self { items, len: given.len() as u8 }
    }

    /// The items.
    #[inline(always)]
    pub fn as_slice(&self) -> &[V] {
        &self.items[..self.len.into()]
    }

    /// The list of what `change` makes of each item, in their order.
    #[inline(always)]
    pub fn map<W: Copy>(&self, mut change: impl FnMut(V) -> W) -> Few<W, N> {
        let mut items = [change(self.items[0]); N];
        for place in 1..N {
            if place < self.len.into() {
                items[place] = change(self.items[place]);
            }
        }
        Few { items, len: self.len }
    }
}
