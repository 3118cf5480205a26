//! The HTTP server, on a thread of its own.

mod guard;
mod limits;
mod routes;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io, thread};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::{Semaphore, oneshot};

use self::guard::Guard;
use self::limits::{MAX_CONNECTIONS, MAX_HEAD_BYTES, PATIENCE, STACK_BYTES};
use self::routes::Site;
use crate::api::Api;

/// A running server. Dropping it frees its port.
pub struct Server {
    url: String,
    running: Option<(oneshot::Sender<()>, thread::JoinHandle<()>)>,
}

impl Server {
    pub(crate) fn start(port: u16, api: Api) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            io::Error::new(
                cause.kind(),
                format!("the inspector cannot listen on port {port}: {cause}"),
            )
        })?;
        listener.set_nonblocking(true)?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let (url, (stop, stopped)) = (guard.url(), oneshot::channel());
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(4)
            .thread_stack_size(STACK_BYTES)
            .build()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(accept(listener, Arc::new(Site { guard, api })));
        let thread = thread::Builder::new().name("fsm-inspector".into()).spawn(move || {
            _ = runtime.block_on(stopped);
            // The game must not wait for an answer that is still being worked out.
            runtime.shutdown_background();
        })?;
        Ok(Self { url, running: Some((stop, thread)) })
    }

    /// The address of the page, with its token.
    #[must_use]
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file descriptors for now.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let site = Arc::clone(&site);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(
                TokioIo::new(stream),
                service_fn(move |it| Arc::clone(&site).respond(it)),
            );
        tokio::spawn(async move { drop((connection.await, permit)) });
    }
}

/// The token is a secret, and logs are not.
impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").finish_non_exhaustive()
    }
}
