//! Reading gzip and zlib.

use std::borrow::Cow;
use std::io;
use std::io::Read;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use fsm_template::text::{check_size, whole_input};
use fsm_template::{Diagnostic, MAX_INPUT_BYTES, Rule};

pub(super) fn decompress<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Diagnostic> {
    match *bytes {
        [0x1F, 0x8B, ..] => inflate(name, &mut MultiGzDecoder::new(bytes)).map(Cow::Owned),
        [method, flags, ..] if is_zlib_header(method, flags) => {
            inflate(name, &mut ZlibDecoder::new(bytes)).map(Cow::Owned)
        }
        _ => Ok(Cow::Borrowed(bytes)),
    }
}

fn is_zlib_header(method: u8, flags: u8) -> bool {
    method & 0x8F == 0x08 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

fn inflate(name: &str, decoder: &mut dyn Read) -> Result<Vec<u8>, Diagnostic> {
    let mut raw = Vec::new();
    decoder.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut raw).map_err(|error| {
        let message = match error.kind() {
            io::ErrorKind::UnexpectedEof => "the file is truncated: it ends too early".to_owned(),
            _ => format!("the compressed data is damaged: {error}"),
        };
        Diagnostic::new(Rule::Syntax, &whole_input(name), message)
    })?;
    check_size(name, raw.len())?;
    Ok(raw)
}
