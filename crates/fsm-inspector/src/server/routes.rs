//! The files of the page, and its one call.

use std::convert::Infallible;
use std::sync::Arc;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};

use super::guard::Guard;
use super::limits::PATIENCE;
use crate::api::Api;

/// Twice the largest file that can be edited, for the escapes of JSON.
const MAX_BODY_BYTES: usize = 2 * crate::document::MAX_BYTES;

const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! files {
    ($($name:literal: $kind:expr),* $(,)?) => {
        &[$(($name, $kind, include_str!(concat!("../../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str, &str)] = files![
    "index.html": "text/html; charset=utf-8",
    "style.css": "text/css; charset=utf-8",
    "api.js": SCRIPT,
    "crowd.js": SCRIPT,
    "dialog.js": SCRIPT,
    "dom.js": SCRIPT,
    "draft.js": SCRIPT,
    "editor.js": SCRIPT,
    "fields.js": SCRIPT,
    "folding.js": SCRIPT,
    "game.js": SCRIPT,
    "machine.js": SCRIPT,
    "main.js": SCRIPT,
    "marks.js": SCRIPT,
    "outline.js": SCRIPT,
    "picture.js": SCRIPT,
    "pins.js": SCRIPT,
    "problems.js": SCRIPT,
    "sandbox.js": SCRIPT,
    "saving.js": SCRIPT,
    "selection.js": SCRIPT,
    "signals.js": SCRIPT,
    "text.js": SCRIPT,
    "viewport.js": SCRIPT,
];

/// The picture brings its styles with it. Nothing may come from anywhere else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Reply = Response<Full<Bytes>>;

pub(super) struct Site {
    pub(super) guard: Guard,
    pub(super) api: Api,
}

impl Site {
    pub(super) async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Reply, Infallible> {
        Ok(match (self.guard.admit(&request), request.method()) {
            (Err(reason), _) => refusal(StatusCode::FORBIDDEN, reason),
            (Ok("api"), &Method::POST) => self.call(request.into_body()).await,
            (Ok(path), &Method::GET) => file(if path.is_empty() { "index.html" } else { path }),
            _ => refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "only `api` takes a POST, and the rest a GET",
            ),
        })
    }

    async fn call(self: Arc<Self>, body: Incoming) -> Reply {
        let too_large = || {
            refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                &format!("a request has at most {MAX_BODY_BYTES} bytes"),
            )
        };
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return too_large();
        }
        let bytes = match tokio::time::timeout(
            PATIENCE,
            Limited::new(body, MAX_BODY_BYTES).collect(),
        )
        .await
        {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(_)) => return too_large(),
            Err(_) => {
                return refusal(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time");
            }
        };
        match tokio::task::spawn_blocking(move || self.api.call(&bytes)).await {
            Ok(Ok(json)) => reply(StatusCode::OK, "application/json", json.into()),
            Ok(Err(reason)) => refusal(StatusCode::UNPROCESSABLE_ENTITY, &reason),
            Err(panic) => refusal(StatusCode::INTERNAL_SERVER_ERROR, &panic.to_string()),
        }
    }
}

fn file(path: &str) -> Reply {
    match FILES.iter().find(|(name, ..)| *name == path) {
        Some(&(_, kind, contents)) => reply(StatusCode::OK, kind, contents.into()),
        None => refusal(StatusCode::NOT_FOUND, "there is no such file"),
    }
}

fn refusal(status: StatusCode, reason: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", reason.to_owned().into())
}

fn reply(status: StatusCode, kind: &'static str, body: Bytes) -> Reply {
    let mut reply = Response::new(Full::new(body));
    *reply.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    reply
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    reply
}
