//! Saving in the background.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::Database;

/// A thread that saves a database when asked. Dropping it waits for the save in hand.
pub struct Saver {
    database: Arc<Database>,
    requests: Option<SyncSender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Saver {
    /// Its thread sleeps until [`Self::save_soon`].
    pub fn new(database: Arc<Database>) -> Self {
        let (requests, asked) = sync_channel(1);
        let saved = database.clone();
        let thread = std::thread::Builder::new()
            .name("voxel-arena-save".into())
            .spawn(move || asked.into_iter().for_each(|()| saved.save_unattended()))
            .expect("the system can start threads");
        Self { database, requests: Some(requests), thread: Some(thread) }
    }

    /// Whether that is its database.
    pub fn saves(&self, database: &Arc<Database>) -> bool {
        Arc::ptr_eq(&self.database, database)
    }

    /// Never waits. Requests made during a save count as one.
    pub fn save_soon(&self) {
        self.requests.iter().for_each(|requests| _ = requests.try_send(()));
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
    }
}
