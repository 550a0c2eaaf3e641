use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::thread;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const PROGRAM: &str = "Godot.app/godot";

fn zip_holding(name: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let executable = SimpleFileOptions::default().unix_permissions(0o755);
    zip.start_file(name, executable).unwrap();
    zip.write_all(b"engine").unwrap();
    zip.finish().unwrap().into_inner()
}

/// Answers one request on loopback, and returns the server's address.
fn serve_once(body: &[u8], declared_length: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {declared_length}\r\n\r\n");
    let response = [head.as_bytes(), body].concat();
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let request = BufReader::new(&stream).lines().map(Result::unwrap);
        request.take_while(|line| !line.is_empty()).for_each(drop);
        stream.write_all(&response).unwrap();
    });
    url
}

fn fetch_expecting(archive: &[u8], url: &str, cache: &TempDir) -> Result<PathBuf> {
    let build = Build {
        archive: "godot.zip",
        program: PROGRAM,
        sha512: &format!("{:x}", Sha512::digest(archive)),
    };
    build.fetch(url, cache.path())
}

#[track_caller]
fn assert_refused(archive: &[u8], url: &str, reason: &str) {
    let cache = TempDir::new().unwrap();
    let error = fetch_expecting(archive, url, &cache).unwrap_err();
    assert!(error.to_string().contains(reason), "{error:#}");
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}

#[test]
fn a_good_download_is_unpacked_and_then_reused() {
    let (archive, cache) = (zip_holding(PROGRAM), TempDir::new().unwrap());
    let url = serve_once(&archive, archive.len());

    let program = fetch_expecting(&archive, &url, &cache).unwrap();

    assert_eq!(fs::read(&program).unwrap(), b"engine");
    #[cfg(unix)]
    assert!(which::which(&program).is_ok(), "it is not executable");
    assert_eq!(fetch_expecting(&archive, &url, &cache).unwrap(), program);
}

#[test]
fn a_wrong_checksum_is_refused() {
    let archive = zip_holding(PROGRAM);
    let url = serve_once(&archive, archive.len());
    assert_refused(b"other bytes", &url, "SHA-512");
}

#[test]
fn a_truncated_download_is_refused() {
    let archive = zip_holding(PROGRAM);
    let url = serve_once(&archive[..archive.len() / 2], archive.len());
    assert_refused(&archive, &url, "cannot download");
}

#[test]
fn an_archive_without_the_program_is_refused() {
    let archive = zip_holding("readme");
    let url = serve_once(&archive, archive.len());
    assert_refused(&archive, &url, "does not hold");
}
