//! A bounded queue with one producer and one consumer, neither of which can be cloned.

use std::sync::Arc;

use crossbeam_queue::ArrayQueue;

/// `[COMMAND_ID, CHUNK_ID, VOXEL_INDEX, NEW_VALUE]`.
pub(super) type Slot = [u32; 4];

pub(super) struct Producer(Arc<ArrayQueue<Slot>>);
pub(super) struct Consumer(Arc<ArrayQueue<Slot>>);

pub(super) fn ring(slots: usize) -> (Producer, Consumer) {
    let queue = Arc::new(ArrayQueue::new(slots));
    (Producer(queue.clone()), Consumer(queue))
}

impl Producer {
    /// How many pushes will succeed. Only this half can make that fewer.
    pub fn room(&self) -> usize {
        self.0.capacity() - self.0.len()
    }

    /// Takes one slot of the [`Self::room`].
    pub fn push(&mut self, slot: Slot) {
        self.0.push(slot).expect("the producer checks for room first");
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(usize, Slot)>()
    }
}

impl Consumer {
    /// What is in the ring now. Later pushes wait for the next call, so that it always ends.
    pub fn drain(&mut self) -> impl Iterator<Item = Slot> {
        (0..self.0.len()).map_while(|_| self.0.pop())
    }
}
