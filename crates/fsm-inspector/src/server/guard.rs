//! Who may ask.
//!
//! The token keeps out other users of the computer. `Host` keeps out a site whose name has been
//! pointed at the loopback address, and `Origin` one that has the browser post across sites.

use std::io;

use hyper::Request;
use hyper::header::{HOST, ORIGIN};

pub(super) struct Guard {
    token: String,
    port: u16,
}

impl Guard {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|cause| io::Error::other(format!("no random token: {cause}")))?;
        Ok(Self { token: format!("{:032x}", u128::from_le_bytes(secret)), port })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The path after the token, or why the request is refused.
    pub(super) fn admit<'a, B>(&self, request: &'a Request<B>) -> Result<&'a str, &'static str> {
        let mut hosts = request.headers().get_all(HOST).iter();
        let host = hosts.next().filter(|_| hosts.next().is_none()).and_then(|it| it.to_str().ok());
        let host =
            host.filter(|host| self.is_ours(host)).ok_or("this is not the inspector's host")?;
        let is_foreign = |origin: &hyper::header::HeaderValue| {
            origin.as_bytes().strip_prefix(b"http://") != Some(host.as_bytes())
        };
        if request.headers().get_all(ORIGIN).iter().any(is_foreign) {
            return Err("other sites cannot use the inspector");
        }
        let parts = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let (_, path) = parts
            .filter(|(token, _)| self.is_token(token))
            .ok_or("open the whole address that was printed")?;
        Ok(path)
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// It takes as long wherever they differ.
    fn is_token(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && std::hint::black_box(differences) == 0
    }
}
