//! Refuses foreign host names. A hostile page can point its own name at a loopback address, and
//! would then read the code through its visitor's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};

use crate::error::{Error, Result};
use crate::site::site;

fn is_own(host: &str, names: &[String]) -> bool {
    let host = host.trim_end_matches('.');
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    address.is_ok_and(|address| address.to_canonical().is_loopback())
        || names
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|name| name.eq_ignore_ascii_case(host))
}

/// Fails unless each `Host` of the request is loopback or one of `names`.
pub fn check(request: &Request, names: &[String]) -> Result<()> {
    let mut sent = request.headers().get_all(header::HOST).into_iter();
    if sent.all(|host| {
        Authority::try_from(host.as_bytes()).is_ok_and(|host| is_own(host.host(), names))
    }) {
        return Ok(());
    }
    Err(Error::new(
        StatusCode::FORBIDDEN,
        "this server does not answer to that host name; start it with `--host NAME`",
    ))
}

/// Fails if a browser says that a page of another site sent the request. With no `names`, the
/// server's own site is the one that the request came to.
pub fn check_origin(headers: &HeaderMap, names: Option<&[String]>) -> Result<()> {
    let is_allowed = |origin: &[u8]| match names {
        Some(names) => {
            Uri::try_from(origin).is_ok_and(|it| it.host().is_some_and(|host| is_own(host, names)))
        }
        None => origin.eq_ignore_ascii_case(site(headers).as_bytes()),
    };
    if headers.get_all(header::ORIGIN).iter().all(|origin| is_allowed(origin.as_bytes())) {
        return Ok(());
    }
    Err(Error::new(StatusCode::FORBIDDEN, "this server does not answer pages of other sites"))
}
