//! Serves the page, and carries messages to and from each tab that has it open.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::Sender;
use std::time::Duration;

use romancer_base::Stock;
use romancer_game::limits::FILE_BYTES;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::event::Event;
use crate::tabs::Tab;

const PORTS_TRIED: u16 = 20;
const LONGEST_HEAD: usize = 32 << 10;
/// Enough for the largest file, as a list of numbers.
const LONGEST_MESSAGE: usize = 5 * FILE_BYTES as usize;
const PATIENCE: Duration = Duration::from_secs(10);
const TYPES: [(&str, &str); 4] = [
    (".html", "text/html"),
    (".css", "text/css"),
    (".js", "text/javascript"),
    (".svg", "image/svg+xml"),
];

pub struct Server {
    listener: TcpListener,
    port: u16,
    secret: String,
}

impl Server {
    pub fn bind(wanted: u16) -> io::Result<Self> {
        let ports = (wanted..=wanted.saturating_add(PORTS_TRIED)).chain([0]);
        let addresses = Vec::from_iter(ports.map(|port| (Ipv4Addr::LOCALHOST, port).into()));
        let listener = TcpListener::bind::<&[_]>(&addresses)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let secret = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self { port: listener.local_addr()?.port(), listener, secret })
    }

    /// A page can edit only if it has this. It is never served, so it must come in the address.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub(super) fn serve(self, stock: &'static Stock, events: &Sender<Event>) {
        for (id, stream) in self.listener.incoming().flatten().enumerate() {
            let events = events.clone();
            // A connection that fails, or has no thread, is its own browser's business.
            _ = std::thread::Builder::new().spawn(move || answer(stream, id, stock, &events));
        }
    }
}

fn read_head(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") && head.len() < LONGEST_HEAD {
        stream.read_exact(&mut byte)?;
        head.push(byte[0]);
    }
    Ok(head)
}

/// Another site can make a browser connect here, but cannot choose what it says in these two.
/// The port is not checked, as the author may have forwarded it.
fn is_own_page(host: Option<&str>, origin: Option<&str>) -> bool {
    host.is_some_and(|host| {
        let name =
            host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(host, |it| it.0);
        ["127.0.0.1", "localhost"].contains(&name)
            && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
    })
}

fn answer(
    mut stream: TcpStream,
    id: usize,
    stock: &Stock,
    events: &Sender<Event>,
) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let (head, mut headers) = (read_head(&mut stream)?, [httparse::EMPTY_HEADER; 100]);
    let mut request = httparse::Request::new(&mut headers);
    let refuse = |stream, status| respond(stream, status, "text/plain", status);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return refuse(stream, "400 Bad Request");
    }
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(std::str::from_utf8(found.value).unwrap_or_default())
    };
    if !is_own_page(header("host"), header("origin")) {
        return refuse(stream, "403 Forbidden");
    } else if request.method != Some("GET") {
        return refuse(stream, "405 Method Not Allowed");
    }
    let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default();
    if let ("/socket", Some(key)) = (path, header("sec-websocket-key")) {
        let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
        let lines = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket";
        stream
            .write_all(format!("{lines}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes())?;
        return converse(stream, id, events);
    }
    let path = if path == "/" { "/index.html" } else { path };
    match (TYPES.iter().find(|kind| path.ends_with(kind.0)), stock.0.get(&format!("studio{path}")))
    {
        (Some((_, kind)), Some(text)) => respond(stream, "200 OK", kind, text),
        _ => refuse(stream, "404 Not Found"),
    }
}

fn respond(mut stream: TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    // The chart and the map have styles of their own, and the page makes pictures of the sprites.
    let policy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; \
        frame-ancestors 'none'";
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
         Content-Security-Policy: {policy}\r\nX-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes())
}

fn converse(stream: TcpStream, id: usize, events: &Sender<Event>) -> io::Result<()> {
    stream.set_read_timeout(None)?;
    let limits = WebSocketConfig::default()
        .max_message_size(Some(LONGEST_MESSAGE))
        .max_frame_size(Some(LONGEST_MESSAGE));
    let mut writer = WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, None);
    let mut reader = WebSocket::from_raw_socket(stream, Role::Server, Some(limits));
    let (tab, mut letters) = Tab::new();
    std::thread::Builder::new().spawn(move || {
        letters.all(|letter| writer.send(Message::Binary(letter)).is_ok());
        _ = writer.get_ref().shutdown(std::net::Shutdown::Both);
    })?;
    _ = events.send(Event::Opened(id, tab));
    while let Ok(message) = reader.read() {
        if message.is_text() || message.is_binary() {
            _ = events.send(match serde_json::from_slice(&message.into_data()) {
                Ok(command) => Event::Said(id, command),
                Err(error) => Event::Garbled(id, error.to_string()),
            });
        }
    }
    _ = events.send(Event::Closed(id));
    Ok(())
}
