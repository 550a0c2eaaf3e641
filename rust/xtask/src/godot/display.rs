//! Somewhere for Godot to open a window.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::process::{Event, Watched};

const XVFB_START_TIMEOUT: Duration = Duration::from_secs(60);

pub fn is_present() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub enum Display {
    Desktop,
    Virtual { name: String, _server: Watched },
}

impl Display {
    /// The user's display, else a virtual one if Xvfb is installed.
    pub fn open() -> Result<Option<Self>> {
        if is_present() {
            return Ok(Some(Self::Desktop));
        }
        let Ok(xvfb) = which::which("Xvfb") else {
            return Ok(None);
        };
        // Not through `xvfb-run`, which races with other runs for a display number, and which
        // leaves a hung Godot behind when it is killed.
        let mut command = Command::new(xvfb);
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x1024x24".split(' '));
        let mut server = Watched::spawn(command)?;
        server.set_timeout(XVFB_START_TIMEOUT);
        let mut complaints = Vec::new();
        loop {
            match server.next_event()? {
                Event::Line(number) if number.parse::<u32>().is_ok() => {
                    return Ok(Some(Self::Virtual { name: format!(":{number}"), _server: server }));
                }
                Event::Line(line) => complaints.push(line),
                Event::Ended(ending) => bail!("Xvfb {ending}\n{}", complaints.join("\n")),
            }
        }
    }

    pub fn attach(&self, command: &mut Command) {
        if let Self::Virtual { name, .. } = self {
            command.env("DISPLAY", name);
        }
    }
}
