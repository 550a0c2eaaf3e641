//! Keeps a client's connection open until the server has its last edits. ENet and WebSocket drop
//! the packets that arrive together with a connection's end.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use godot::classes::object::ConnectFlags;
use godot::classes::{MultiplayerPeer, SceneTree};
use godot::prelude::*;
use voxel_arena_core::sync::Leaving;

use super::network::{self, Inbox};
use crate::watch;

/// How long it stays open where no answer can be read.
const BLIND_TIME: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

thread_local! {
    static ALL: RefCell<Vec<Weak<RefCell<Linger>>>> = RefCell::default();
}

struct Linger {
    transport: Gd<MultiplayerPeer>,
    /// None if the edits have gone out all at once.
    edits: Option<(Leaving, Inbox)>,
    started: Instant,
}

/// Takes a step in each frame. A game that quits waits for the rest.
pub fn start(tree: Gd<SceneTree>, transport: Gd<MultiplayerPeer>, edits: Option<(Leaving, Inbox)>) {
    let linger = Rc::new(RefCell::new(Linger { transport, edits, started: Instant::now() }));
    ALL.with_borrow_mut(|all| {
        all.retain(|other| other.strong_count() > 0);
        all.push(Rc::downgrade(&linger));
    });
    // Not polled yet: the game may be in the middle of that.
    linger.borrow_mut().send();
    step_next_frame(tree, linger);
}

/// Whether an earlier synchronizer is still sending in this place. A join would end its session.
pub fn is_running(place: &Inbox, transport: Option<&Gd<MultiplayerPeer>>) -> bool {
    let is_here = |linger: &Linger| {
        Some(&linger.transport) == transport
            && linger.edits.as_ref().is_some_and(|(_, inbox)| inbox.is_like(place))
    };
    ALL.with_borrow(|all| all.iter().filter_map(Weak::upgrade).any(|own| is_here(&own.borrow())))
}

/// Through timers, since the tree drops those at a quit while scripts and transports still work.
fn step_next_frame(mut tree: Gd<SceneTree>, linger: Rc<RefCell<Linger>>) {
    let timer = tree.create_timer(0.0);
    let tree = tree.instance_id();
    let step = Callable::from_fn("VoxelArena.linger", move |_| {
        if linger.borrow_mut().step(false) {
            step_next_frame(Gd::from_instance_id(tree), linger.clone());
        }
    });
    timer
        .into_iter()
        .for_each(|mut t| watch::connect(&mut t, "timeout", &step, ConnectFlags::ONE_SHOT));
}

impl Linger {
    fn is_over(&self) -> bool {
        let is_late = self.started.elapsed() > BLIND_TIME;
        !network::is_connected(&self.transport)
            || self.edits.as_ref().map_or(is_late, |(leaving, _)| leaving.is_over())
    }

    /// Says whether it needs another.
    fn step(&mut self, is_quitting: bool) -> bool {
        match &self.edits {
            _ if self.is_over() => return false,
            Some((_, inbox)) if is_quitting || !inbox.is_fed_by(&self.transport) => {
                inbox.poll(&mut self.transport);
            }
            None if is_quitting => self.transport.poll(),
            _ => {}
        }
        self.send();
        !self.is_over()
    }

    fn send(&mut self) {
        if let Some((leaving, inbox)) = &mut self.edits {
            let packets = leaving.step(&inbox.take_from_server(), self.started.elapsed());
            inbox.send_to_server(&mut self.transport, packets);
        }
    }
}

impl Drop for Linger {
    fn drop(&mut self) {
        while self.step(true) {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
