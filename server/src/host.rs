//! Refuses foreign host names. A hostile page can point its own name at a loopback address, and
//! would then read the code through its visitor's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};

use crate::error::{Error, Result};

/// Fails unless each `Host` of the request is loopback or one of `names`.
pub fn check(request: &Request, names: &[String]) -> Result<()> {
    let is_own = |host: &str| {
        let host = host.trim_end_matches('.');
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.to_canonical().is_loopback())
            || names
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|name| name.eq_ignore_ascii_case(host))
    };
    let mut sent = request.headers().get_all(header::HOST).into_iter();
    if sent.all(|host| Authority::try_from(host.as_bytes()).is_ok_and(|host| is_own(host.host()))) {
        return Ok(());
    }
    Err(Error::new(
        StatusCode::FORBIDDEN,
        "this server does not answer to that host name; start it with `--host NAME`",
    ))
}
