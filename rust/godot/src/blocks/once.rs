use std::sync::OnceLock;

/// A value that is made when it is first needed, by any of the threads whose worlds share it.
///
/// Unlike with `OnceLock` alone, no thread waits for another, and at worst two make it. Making one
/// can wait for the main thread to serve the renderer, which must then not be waiting in turn.
pub struct Once<T>(OnceLock<T>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Once<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get().unwrap_or_else(|| {
            let value = make();
            self.0.get_or_init(|| value)
        })
    }
}
