//! What the server allows a client.

use std::time::Duration;

pub(super) const MAX_CONNECTIONS: usize = 64;

pub(super) const MAX_HEAD_BYTES: usize = 16 << 10;

/// How long a client may take to send the head of a request, and then its body.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// Checking a template recurses as deeply as that is nested.
pub(super) const STACK_BYTES: usize = 16 << 20;
