//! Running other programs.

use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How long after an exit to wait for the end of the output, which a grandchild may hold open.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    let program = command.get_program().display();
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// Runs a command and returns its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    ensure!(
        output.status.success(),
        "{} failed ({}): {}",
        command.get_program().display(),
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn cannot_start(command: &Command) -> String {
    let program = command.get_program().display();
    format!("cannot start {program}; is it installed?")
}

#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) if status.success() => write!(f, "quit"),
            Self::Exited(status) => write!(f, "crashed or failed ({status})"),
            Self::TimedOut(limit) => write!(f, "hung, and was stopped after {limit:?}"),
        }
    }
}

pub enum Event {
    Line(String),
    Ended(Ending),
}

/// A child whose output and errors arrive as one ordered stream. Dropping it kills the child.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
    timeout: Option<(Instant, Duration)>,
}

impl Watched {
    /// Takes the command by value, since the pipe stays open as long as the command lives.
    pub fn spawn(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn().with_context(|| cannot_start(&command))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader)
                .split(b'\n')
                .map_while(Result::ok)
                .map(|line| String::from_utf8_lossy(&line).into_owned())
                .try_for_each(|line| sender.send(line.trim_end_matches('\r').to_owned()))
        });
        Ok(Self { child, lines, timeout: None })
    }

    /// Gives the child `limit` from now, in place of any earlier timeout.
    pub fn set_timeout(&mut self, limit: Duration) {
        self.timeout = Some((Instant::now(), limit));
    }

    pub fn next_event(&mut self) -> Result<Event> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                let line = self.lines.recv_timeout(DRAIN_TIME);
                return Ok(line.map_or(Event::Ended(Ending::Exited(status)), Event::Line));
            }
            // Checked before reading, so that a child that prints without end is stopped too.
            if let Some((_, limit)) = self.timeout.filter(|(from, limit)| from.elapsed() > *limit) {
                self.child.kill()?;
                return Ok(Event::Ended(Ending::TimedOut(limit)));
            }
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return Ok(Event::Line(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_INTERVAL),
            }
        }
    }

    /// Hands each line to `on_line` until the child ends.
    pub fn follow(mut self, mut on_line: impl FnMut(String)) -> Result<Ending> {
        loop {
            match self.next_event()? {
                Event::Line(line) => on_line(line),
                Event::Ended(ending) => return Ok(ending),
            }
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // These fail only if the child is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Watched {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        Watched::spawn(command).unwrap()
    }

    #[test]
    fn both_streams_arrive_in_order() {
        let mut lines = Vec::new();
        let child = shell("echo a; echo b >&2; printf c; exit 3");
        let ending = child.follow(|line| lines.push(line)).unwrap();
        assert_eq!(lines, ["a", "b", "c"]);
        assert!(matches!(ending, Ending::Exited(status) if status.code() == Some(3)));
    }

    #[test]
    fn silent_and_chatty_hangs_both_time_out() {
        for script in ["exec sleep 60", "while :; do echo again; done"] {
            let mut child = shell(script);
            child.set_timeout(Duration::from_millis(50));
            assert!(matches!(child.follow(drop).unwrap(), Ending::TimedOut(_)));
        }
    }
}
